local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Data = require("characterController.internal.base.data")
local Expect = require("spec.fixtures.expect")
local Format = require("characterController.internal.recording.format")
local Materials = require("spec.fixtures.materials")
local Recordings = require("spec.fixtures.recordings")
local Tables = require("spec.fixtures.tables")
local cc = require("characterController")

local at, run = Recordings.at, Recordings.run

local function reopened(recording)
  return assert(cc.Recording.decode(assert(recording:encode())))
end

local function traits(world)
  local bodies = {}
  for _, id in ipairs({ "floor", "pool", "gate", "bars" }) do
    bodies[id] = world:getDefinition(id)
  end
  return bodies
end

describe("a recording of changes in place", function()
  -- Each changes where the walk goes.
  local CHANGES = {
    [10] = { "setSurface", "floor", { speedMultiplier = 0.5 } },
    [20] = { "setVolume", "pool", { speedMultiplier = 1.5 } },
    [50] = { "setEnabled", "gate", false },
    [60] = { "setSurface", "floor" },
    [90] = { "setFilter", "bars", 0x80000000, 0 },
    [100] = { "setVolume", "pool" },
  }

  local function scene(frame)
    local hero = Materials.heroAmong({
      Bodies.floor(100, { surface = { traction = 2 } }),
      Bodies.sensor("pool", { -9, 0, -19 }, { 9, 9, 9 }, {}),
      Bodies.block("gate", { -9, 0, -2 }, { 9, 3, -1.5 }),
      Bodies.block("bars", { -9, 0, -3.5 }, { 9, 3, -3 }),
    }, frame)
    hero.input:setMove(0, 1)
    return hero.sim, hero
  end

  local function changer(sim)
    return function()
      local change = CHANGES[sim.ticks]
      if change then
        sim.world[change[1]](sim.world, change[2], change[3], change[4])
      end
    end
  end

  local function addChangingMode(sim)
    sim:addMode({ name = "changing", transitions = { { from = "grounded", when = changer(sim), run = error } } })
  end

  for up, frame in pairs(Materials.FRAMES) do
    it(("replays them from between ticks and from hooks, with %s up"):format(up), function()
      for _, stage in ipairs({ false, "readInput", "movement" }) do
        local sim = scene(frame)
        local recorder = cc.Recording.record(sim)
        local _ = stage and sim:before(stage, changer(sim)) or sim:beforeTick(changer(sim))
        run(sim, 120)
        local result = Recordings.replayExactly(recorder:stop(), sim)
        assert.same(traits(sim.world), traits(result.sim.world))
      end
    end)
  end

  for who, install in pairs({
    ["a script"] = function(sim)
      return sim:beforeTick(changer(sim))
    end,
    ["a mode"] = addChangingMode,
  }) do
    it(("undoes those of %s to play in the same world, and leaves other edits"):format(who), function()
      local sim = scene()
      local remove, before = install(sim), traits(sim.world)
      local recorder = cc.Recording.record(sim)
      run(sim, 120)
      local recording, after = reopened(recorder:stop()), traits(sim.world)
      local _ = remove and remove()
      sim.world:setSurface("gate", { bounce = 1 })
      before.gate.surface, after.gate.surface = { bounce = 1 }, { bounce = 1 }
      local player = recording:play(sim)
      assert.same(before, traits(sim.world))
      run(sim, 120)
      assert.is_nil(player.difference)
      assert.same(after, traits(sim.world))
    end)
  end

  it("leaves those of a mode to the mode", function()
    local sim = scene()
    addChangingMode(sim)
    local recorder = cc.Recording.record(sim)
    run(sim, 120)
    local recording = recorder:stop()
    Recordings.replayExactly(recording, sim, { setup = addChangingMode })
    local function addIdleMode(other)
      other:addMode({ name = "changing", transitions = { { from = "grounded", when = function() end, run = error } } })
    end
    assert.is_table(recording:replay({ setup = addIdleMode }).difference)
  end)

  it("changes nothing when it cannot be played", function()
    local sim = scene()
    local recorder = cc.Recording.record(sim)
    run(sim, 120, changer(sim))
    local recording, after = reopened(recorder:stop()), traits(sim.world)
    recording.start.snapshot = "damaged"
    Character.refuses(function()
      recording:play(sim)
    end, "snapshot")
    assert.same(after, traits(sim.world))
  end)

  it("is in a history, also once they have rolled out of it", function()
    local sim = scene()
    local history = cc.Recording.history(sim, { seconds = 0.25 })
    for _ = 1, 15 do
      run(sim, 10, changer(sim))
      assert.same(traits(sim.world), traits(Recordings.replayExactly(history:getRecording(), sim).sim.world))
    end
  end)

  it("has a rollback across them", function()
    local sim = scene()
    local recorder, snapshot = cc.Recording.record(sim), sim:snapshot()
    run(sim, 70, changer(sim))
    sim:restore(snapshot)
    run(sim, 70, changer(sim))
    Recordings.replayExactly(recorder:stop(), sim)
  end)

  it("is not given one from before it began by a recorder that ran already", function()
    local sim = scene()
    cc.Recording.record(sim)
    sim.world:remove("gate")
    local recorder = cc.Recording.record(sim)
    run(sim, 1)
    assert.not_equal("remove", recorder:stop().entries[1][1][1])
  end)
end)

describe("a recording of shared shapes", function()
  local function prop(strips)
    local list = {}
    for i = 1, strips do
      list[i] = { i % 3 > 0 and "a material with a long name " .. i % 3, 0.1 - i / 10, -i / 10, 0.1, 0.1 }
    end
    local mesh =
      Materials.strips(list, { surfaces = { ["a material with a long name 1"] = { speedMultiplier = 0.5 } } })
    mesh.id = nil
    for i = 1, #mesh.vertices, 3 do
      mesh.vertices[i] = mesh.vertices[i] + 0.25 -- As in a real model: LuaJIT stores whole numbers shorter.
    end
    return cc.Shape.new(mesh)
  end

  local function record(shape, count)
    local sim, hero = Recordings.flat()
    for i = 1, count do
      sim.world:add({ id = "prop" .. i, shape = shape, position = at(50 * i - 50, 0, 0), scale = at(-1, 1, 1.1) })
    end
    local recorder = cc.Recording.record(sim)
    hero.input:setMove(0, 1)
    run(sim, 30)
    sim.world:add({ id = "late", shape = shape, position = at(0, 0.1, -2) })
    run(sim, 30)
    return recorder:stop(), sim
  end

  it("stores each once, and shares it again", function()
    local shape = prop(500)
    local recording, sim = record(shape, 1000)
    local world = Recordings.replayExactly(recording, sim).sim.world
    assert.equal(world:getDefinition("prop1").shape, world:getDefinition("prop1000").shape)
    assert.equal(world:getDefinition("prop1").shape, world:getDefinition("late").shape)
    assert.same(shape:getDefinition(), world:getDefinition("late").shape:getDefinition())
    Expect.atMost("bytes for each further body", (#recording:encode() - #record(shape, 1):encode()) / 999, 400)
    assert.equal(recording:encode(), reopened(recording):encode())
  end)

  it("never takes a file to be smaller than it is, nor much larger", function()
    local recording = record(prop(2000), 3)
    local size, heads = Format.sizeOfStart(recording.start), {}
    Expect.atMost("bytes reckoned", size, 1.3 * #recording:encode())
    for _, entries in ipairs(recording.entries) do
      size = size + Format.ENTRY_BYTES
      for _, entry in ipairs(entries) do
        size = size + Format.ENTRY_BYTES + Format.sizeOfEntry(entry, heads)
      end
    end
    Expect.atLeast("bytes reckoned", size, #recording:encode())
  end)

  it("keeps one that the game, or a replay's script, releases", function()
    local shape = prop(50)
    local recording, sim = record(shape, 1)
    shape:release()
    for _, each in ipairs({ recording, reopened(recording) }) do
      each:newSimulation().world:getDefinition("prop1").shape:release()
      assert.is_nil(each:replay().difference)
      Recordings.replayExactly(each, sim)
    end
  end)

  it("has every kind of shape, and the new keys of a body", function()
    local sim = Recordings.flat()
    local user = { name = "chest", loot = { 1, 2.5, { deep = true } }, [7] = false }
    local bodies = {
      Materials.strips(
        { { "ice", 1, 2 }, { false, 2, 3 } },
        { surfaces = { ice = { traction = 0.1 } }, scale = at(2, 1, -1) }
      ),
      { id = "box", shape = cc.Shape.new({ shape = "box", size = at(1, 2, 3) }), motion = "dynamic", scale = 2 },
      { id = "ball", shape = cc.Shape.start(Bodies.ball()) },
      {
        id = "hill",
        shape = cc.Shape.new({ shape = "heightfield", heights = { 0, 1, 2, 3 }, columns = 2, cellSize = 1 }),
      },
      { id = "prop", shape = prop(3), surfaces = { other = { bounce = 2 } } },
    }
    for _, body in ipairs(bodies) do
      sim.world:add(Tables.with(body, { user = user, enabled = false }))
    end
    local recorder = cc.Recording.record(sim)
    run(sim, 2)
    local copy = Recordings.replayExactly(recorder:stop(), sim).sim.world
    local function describe(world, id)
      local body = world:getDefinition(id)
      return Tables.with(body, { shape = type(body.shape) == "userdata" and body.shape:getDefinition() or nil })
    end
    for _, body in ipairs(bodies) do
      assert.same(describe(sim.world, body.id), describe(copy, body.id))
      assert.same(user, copy:getUser(body.id))
    end
  end)

  describe("is refused as corrupt", function()
    for cause, edit in pairs({
      ["a shape's file"] = { file = "/level.obj" },
      ["indices"] = { indices = { 1, 2, 99 } },
      ["a triangle's material"] = { materials = { 9 } },
      ["materials"] = { materialNames = 3 },
      ["a body's shape"] = false,
    }) do
      it("for " .. cause, function()
        local data = Data.decode(record(prop(2), 1):encode():match("\n(.*)"))
        data.shapes[1] = edit and Tables.with(data.shapes[1], edit) or nil
        local body = Data.encode(data)
        local recording, message =
          cc.Recording.decode(("characterController recording 1 %d %s\n"):format(#body, Data.hash(body)) .. body)
        assert.is_nil(recording)
        assert.matches("^recording: the recording is corrupt: " .. cause, message)
      end)
    end
  end)
end)

describe("a recording in a world with another simulation's characters", function()
  it("warns that it leaves them out", function()
    local sim = Recordings.flat()
    local other, warnings = cc.Simulation.new({ world = sim.world }), {}
    sim:on("warning", function(event)
      warnings[#warnings + 1] = event.message:match('leaves out "(.-)"')
    end)
    other:spawn({ id = "early", position = at(5, 0, 0) })
    cc.Recording.record(sim)
    other:spawn({ id = "late", position = at(9, 0, 0) })
    sim:spawn({ id = "own", position = at(-5, 0, 0) })
    run(sim, 2)
    assert.same({ "early", "late" }, warnings)
  end)
end)
