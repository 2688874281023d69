local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Crowds = require("spec.fixtures.crowds")
local Expect = require("spec.fixtures.expect")
local Garbage = require("spec.fixtures.garbage")
local Probe = require("characterController.movement.probe")
local cc = require("characterController")

local DT, vector = 1 / 60, Character.vector
local EAST, DOWN, BALL = vector(1, 0, 0), vector(0, -1, 0), { shape = "sphere", radius = 0.2 }

local function names(hits)
  local list = {}
  for i, hit in ipairs(hits) do
    list[i] = hit.id .. (hit.index or "")
  end
  return table.concat(list, " ")
end

describe("a crowd with an id", function()
  local crowd, world

  local function shoot(filter, z)
    return world:raycastAll(vector(0, 1, z or 0), EAST, 20, filter)
  end

  before_each(function()
    crowd, world = Crowds.among({ Bodies.floor() }, { { 6, 0, 0 }, { 3, 0, 0 }, { 9, 0, 0 } }, { id = "horde" })
  end)

  after_each(Crowds.closeAll)

  it("is hit by every query, with the member's index", function()
    local _, _, _, _, _, _, _, wall = cc.Velocity.resolve(
      vector(2, 0, 0),
      EAST,
      vector(600, 0, 0),
      {},
      { world = world, grounded = true },
      DT
    )
    local hero = cc.Simulation.new({ world = world }):spawn({ position = vector(0, 0, 5) })
    for query, case in pairs({
      raycast = { world:raycast(vector(0, 1, 0), EAST, 20), 2.7 },
      sweep = { world:sweep(BALL, vector(0, 1, 0), nil, EAST, 20), 2.5 },
      sweepCapsule = { world:sweepCapsule(vector(1, 0.1, 0), 0.3, 1.8, EAST, 20), 1.4 },
      overlap = { world:overlap(BALL, vector(2.6, 1, 0))[1], 0.1 },
      overlapCapsule = { world:overlapCapsule(vector(2.5, 0.1, 0), 0.3, 1.8), 0.1 },
      probe = { Probe.ray(hero, vector(0, 1, 0), EAST, 20), 2.7 },
      resolve = { wall },
    }) do
      local hit = case[1]
      assert.same({ "horde", 2 }, { hit.id, hit.index }, query)
      Expect.vector(hit.normal, vector(-1, 0, 0), 1e-3)
      Expect.near(query, case[2] or hit.point.x, query == "resolve" and 2.7 or hit.distance, 1e-3)
    end
  end)

  it("gives an index only to its members' hits", function()
    assert.equal(2, shoot()[1]:toTable().index)
    assert.matches("index 2", tostring(shoot()[1]))
    assert.is_nil(world:raycast(vector(0, 1, 0), DOWN, 2).index)
  end)

  it("is listed a member at a time, by distance and then by index", function()
    crowd:add(3, 0, 0)
    assert.equal("horde2 horde4 horde1 horde3", names(shoot()))
    local box = { shape = "box", size = vector(30, 1, 1) }
    assert.equal("floor horde1 horde2 horde3 horde4", names(world:overlap(box, vector(0, 0.2, 0))))
  end)

  it("obeys filters, in group 1 unless its config has one", function()
    assert.same({ 0, 3, 0 }, { #shoot({ ignore = { horde = true } }), #shoot({ mask = 1 }), #shoot({ mask = 2 }) })
    crowd:setConfig({ group = 2, mask = 5 })
    assert.same({ 0, 3 }, { #shoot({ mask = 1 }), #shoot({ mask = 2 }) })
    assert.same({ 0, 3 }, { #shoot({ group = 2 }), #shoot({ group = 4 }) })
    assert.same({ 2, 5 }, { world:getFilter("horde") })
  end)

  it("is seen as it is at once, after each call that changes it", function()
    local saved = crowd:save()
    crowd:remove(2)
    assert.equal("horde1 horde2", names(shoot()))
    crowd:setPosition(2, 1, 0, 0)
    assert.equal("horde2 horde1", names(shoot()))
    crowd:resize(3)
    assert.equal("horde3 horde2 horde1", names(shoot()))
    crowd:setPositions({ 1, 0, 5, 2, 0, 0, 3, 0, 0 })
    assert.equal("horde2 horde3", names(shoot()))
    crowd:resize(2)
    crowd:setConfig({ radius = 0.5 })
    assert.near(1.5, shoot()[1].distance, 1e-9)
    crowd:load(saved)
    assert.equal("horde2 horde1 horde3", names(shoot()))
    crowd:setMoveInput(1, 0, 0, 6)
    Crowds.run(crowd, world, 60)
    assert.equal("horde1", names(shoot(nil, select(3, crowd:getPosition(1)))))
  end)

  it("stands along its config's up", function()
    crowd:setConfig({ up = vector(0, 0, 2) })
    assert.near(3.2, world:raycast(vector(3, 0, 5), vector(0, 0, -1), 9, { mask = 1, up = EAST }).distance, 1e-9)
  end)

  it("is found where its positions say through random changes", function()
    local seed = 7
    local function random(most)
      seed = seed * 16807 % 2147483647
      return seed % most + 1
    end
    for round = 1, 1500 do
      local choice = random(20)
      if choice <= 9 or #crowd == 0 then
        crowd:add(random(4000) / 100, 0, random(4000) / 100)
      elseif choice <= 14 then
        crowd:setPosition(random(#crowd), random(4000) / 100, 0, random(4000) / 100)
      elseif choice <= 19 then
        crowd:remove(random(#crowd))
      elseif round % 4 == 0 then
        crowd:step(DT)
      end
      local z, expected, found = random(4000) / 100 + 0.005, {}, {}
      for index = 1, #crowd do
        expected[index] = math.abs(select(3, crowd:getPosition(index)) - z) < 0.3 or nil
      end
      for _, hit in ipairs(world:raycastAll(vector(-5, 1, z), EAST, 60)) do
        found[hit.index] = true
      end
      assert.same(expected, found)
    end
  end)

  it("adds nothing to the world's ids, revision or snapshots", function()
    local sim = cc.Simulation.new({ world = world })
    local revision, snapshot = world:getRevision(), sim:snapshot()
    crowd:resize(50)
    crowd:step(DT)
    assert.same({ "floor" }, world:getIds())
    crowd:close()
    assert.same({ revision, snapshot }, { world:getRevision(), sim:snapshot() })
  end)

  it("makes no garbage", function()
    local function frame()
      crowd:setPosition(1, 6, 1, 0)
      crowd:step(DT)
    end
    assert.equal(0, Garbage.perCall(frame, 1, 100))
  end)

  it("steps as one without an id does, on any number of threads", function()
    local function outcome(options)
      local bodies =
        { Bodies.floor(), Bodies.box("disc", vector(6, 0.2, 6), vector(0, 0, 0), { motion = "kinematic" }) }
      local mob, place = Crowds.among(bodies, {}, options)
      place:setVelocity("disc", EAST, vector(0, 40, 0))
      cc.Simulation.new({ world = place }):spawn({ position = vector(0, 0.1, 0) })
      for i = 1, 60 do
        mob:setMoveInput(mob:add(i % 8 * 0.7, 0.1, i % 5 * 0.7), -(i % 3), 0, -1)
      end
      mob:add(0, 0.1, 0)
      Crowds.run(mob, place, 40)
      return mob:save()
    end
    local plain = outcome({})
    assert.is_true(plain == outcome({ id = "horde" }))
    assert.is_true(plain == outcome({ id = "horde", threads = 3 }))
  end)

  it("blocks another crowd at any speed, which stays unseen without an id", function()
    local other = Crowds.inWorld(world, { { 1, 0, 0 } })
    other:setMoveInput(1, 900, 0, 0)
    Crowds.run(other, world, 5)
    assert.near(2.4, other:getPosition(1), 2e-3)
    assert.equal("horde2 horde1 horde3", names(shoot()))
  end)

  describe("and its id", function()
    it("keeps it from bodies, characters and crowds until it is closed", function()
      local sim = cc.Simulation.new({ world = world })
      local function addBody()
        world:add(Bodies.ball({ id = "horde", position = vector(0, 9, 0) }))
      end
      Character.refuses(addBody, 'duplicate id "horde"')
      Character.refuses(function()
        sim:spawn({ id = "horde" })
      end, "horde")
      Character.refuses(function()
        world:remove("horde")
      end, "crowd:close")
      assert.equal(3, #shoot())
      crowd:close()
      assert.same({ 0, false }, { #shoot(), world:has("horde") })
      addBody()
    end)

    for message, id in pairs({
      ['duplicate id "horde"'] = "horde",
      ['duplicate id "floor"'] = "floor",
      ["options.id: expected from 1 to 255 bytes, got 256"] = ("x"):rep(256),
      ["options.id: expected"] = 7,
    }) do
      it("is refused with " .. message, function()
        Character.refusesAtCall(function()
          cc.Crowd.new({ world = world, id = id })
        end, message)
        assert.equal(3, #shoot())
      end)
    end

    it("stays in its world when the game drops it, and is collected with that", function()
      local seen, place = setmetatable({}, { __mode = "v" }), cc.World.new()
      seen[1] = cc.Crowd.new({ world = place, id = "mob", threads = 1 })
      seen[1]:add(0, 0, 0)
      collectgarbage()
      assert.equal("mob", place:raycast(vector(0, 9, 0), DOWN, 9).id)
      place = nil -- luacheck: ignore 311
      collectgarbage()
      collectgarbage()
      assert.is_nil(seen[1])
    end)

    it("outlives its world", function()
      world:close()
      crowd:remove(crowd:add(1, 2, 3) - 1)
      crowd:setConfig({})
      assert.same({ 1, 2, 3 }, { crowd:getPosition(3) })
      Character.refuses(function()
        crowd:save()
      end, "expected an open world")
    end)
  end)

  describe("and a character", function()
    local sim, hero

    local function run(ticks)
      for _ = 1, ticks do
        crowd:step(DT)
        sim:tick()
      end
    end

    before_each(function()
      sim = cc.Simulation.new({ world = world, rewind = 1 })
      hero = sim:spawn({ id = "hero", position = vector(0, 0, -2) })
    end)

    for _, speed in ipairs({ 4, 300 }) do
      it(("blocks it at %d m/s, and tells it who did"):format(speed), function()
        local touched = {}
        hero:on("touched", function(event)
          touched[event.id] = event.index
        end)
        hero:teleport(vector(1, 0, 0))
        hero:setTuning({ walkSpeed = speed })
        hero.input:setWorldMove(1, 0)
        run(40)
        assert.near(2.4, hero.position.x, 2e-3)
        assert.same({ "horde", 2 }, { hero.wall.id, hero.wall.index })
        assert.same({ horde = 2 }, touched)
        assert.matches("a character of the crowd horde is in the way", tostring(hero:explain()))
        assert.near(3, crowd:getPosition(2), 1e-6)
      end)
    end

    it("is among its contacts a member at a time", function()
      crowd:setPositions({ 0.6, 0, -2, 9, 0, 0, -0.6, 0, -2 })
      run(2)
      assert.equal("floor horde1 horde3", names(hero:getContacts()))
    end)

    it("bears it on a head, through a restore, and drops it on closing", function()
      hero:teleport(vector(6, 2, 0))
      run(30)
      local snapshot = sim:snapshot()
      sim:restore(snapshot)
      run(1)
      assert.same({ "horde", 1 }, { hero.support, hero.ground.index })
      assert.near(1.8, hero.position.y, 2e-3)
      crowd:close()
      Character.wait(hero, 1)
      assert.equal("floor", hero.support)
    end)

    it("takes it along on the head of a member who rides", function()
      world:add(Bodies.box("ferry", vector(4, 0.2, 4), vector(6, 0, 0), { motion = "kinematic" }))
      crowd:setPosition(1, 6, 0.1, 0)
      hero:teleport(vector(6, 2, 0))
      run(30)
      world:setVelocity("ferry", vector(0, 0, 2))
      run(60)
      Expect.vector(hero.position, vector(6, 1.9, 2), 0.02)
    end)

    it("does not pull its camera in", function()
      local camera = cc.Camera.thirdPerson(hero, { distance = 4 })
      run(1)
      local free = { camera:update(DT) }
      crowd:setPosition(1, 0, 0, -0.5)
      assert.same(free, { camera:update(DT) })
    end)

    it("is named by a replay that lacks it, and replays right where it is stepped", function()
      local warnings = {}
      sim:on("warning", function(event)
        table.insert(warnings, event.message)
      end)
      hero:teleport(vector(1, 0, 0))
      local saved, recorder = crowd:save(), cc.Recording.record(sim)
      hero.input:setWorldMove(1, 0)
      run(40)
      local recording = assert(cc.Recording.decode(recorder:stop():encode()))
      assert.matches('leaves out the crowd "horde"', warnings[1])
      assert.matches('among the crowd "horde", which the replay lacks', recording:replay().difference.message)
      local function setup(replay)
        local copy = Crowds.inWorld(replay.world, {}, { id = "horde" })
        copy:load(saved)
        replay:beforeTick(function()
          copy:step(DT)
        end)
      end
      assert.is_nil(recording:replay({ setup = setup }).difference)
    end)

    describe("in the past", function()
      local function at(tick, z)
        return names(sim:rewind(tick, function()
          return shoot(nil, z)
        end))
      end

      it("shows its members where they were, between two ticks too", function()
        crowd:setConfig({ airControlFactor = 100 })
        crowd:setMoveInput(2, 0, 0, 60)
        run(10)
        crowd:remove(1)
        run(5)
        assert.same({ "horde2", "", "horde2", "" }, { at(4, 4), at(4, 4.5), at(4.5, 4.5), at(4.5, 4) })
        assert.same({ "horde1 horde3", "horde1" }, { at(10, 0), at(10.5, 0) })
        assert.equal("horde2", names(shoot(nil, 15)))
        assert.equal(0, #sim:rewind(4, function()
          return shoot({ ignore = { horde = true } }, 4)
        end))
      end)

      it("shows none of a crowd that came later", function()
        run(2)
        Crowds.inWorld(world, { { 1, 0, 0 } }, { id = "mob" })
        run(1)
        assert.same({ "horde2 horde1 horde3", "mob1 horde2 horde1 horde3" }, { at(2), at(3) })
      end)

      it("blocks a replayed character as it did", function()
        hero:teleport(vector(2, 0, 0))
        hero.input:setWorldMove(1, 0)
        run(10)
        local state = hero:saveState()
        crowd:setMoveInput(2, 1, 0, 0)
        run(20)
        local present = hero:saveState()
        crowd:resize(0)
        hero:loadState(state)
        hero:resimulate(20)
        assert.is_true(hero:saveState() == present)
      end)

      it("refuses changes inside a rewind, and skips them inside a replay", function()
        run(3)
        local saved, empty = crowd:save(), Crowds.inWorld(world, {}):save()
        for _, call in ipairs({
          { "step", DT },
          { "add", 1, 1, 1 },
          { "remove", 1 },
          { "resize", 9 },
          { "jump", 1, 5 },
          { "load", empty },
          { "setConfig", { radius = 0.1 } },
          { "setBlocking", false },
          { "setPosition", 1, 1, 1, 1 },
          { "setMoveInputs", { 1, 1, 1, 1, 1, 1, 1, 1, 1 } },
        }) do
          local function change()
            crowd[call[1]](crowd, table.unpack(call, 2))
          end
          Character.refuses(function()
            sim:rewind(2, change)
          end, "rewound")
          hero:resimulate(1, change)
          assert.is_true(crowd:save() == saved, call[1])
        end
        assert.near(2.7, shoot()[1].distance, 1e-9)
      end)
    end)
  end)
end)
