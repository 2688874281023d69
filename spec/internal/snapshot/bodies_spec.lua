local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Files = require("spec.fixtures.level_files")
local FirstFormat = require("spec.fixtures.first_format")
local Recordings = require("spec.fixtures.recordings")
local Scenes = require("spec.fixtures.scene_files")
local ScriptedGame = require("spec.fixtures.scripted_game")
local Tables = require("spec.fixtures.tables")
local cc = require("characterController")

local vector, run = Character.vector, Recordings.run

local EXACT, UNIT = { bodies = "exact" }, vector(1, 1, 1)

local function box(id, x, fields)
  return Bodies.box(id, UNIT, vector(x, 0.5, 0), Tables.with({ motion = "kinematic" }, fields))
end

--- A kinematic heightfield of about so many numbers.
local function terrain(id, samples, height)
  local heights = {}
  for i = 1, samples do
    heights[i] = height or math.sin(i)
  end
  return { id = id, shape = "heightfield", heights = heights, columns = 10, cellSize = 1, motion = "kinematic" }
end

local function definitions(world)
  local all = {}
  for _, id in ipairs(world:getIds()) do
    local body = world:getDefinition(id)
    if body then
      body.shape = type(body.shape) == "userdata" and body.shape:getDefinition() or body.shape
      all[id] = { body, world:getVelocity(id) }
    end
  end
  return all
end

--- One of each kind of shape, with every key of a body among them.
local function addOneOfEach(world)
  local painted = Bodies.toMesh(box("mesh", 12, { scale = vector(-1, 2, 1), oneWay = true }))
  painted.materials, painted.surfaces = {}, { ice = { traction = 0.1 } }
  for i = 1, 12 do
    painted.materials[i] = i > 4 and "ice" or i > 2 and "wood"
  end
  local shape = cc.Shape.new({ shape = "mesh", vertices = painted.vertices, indices = painted.indices })
  local corners = { 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0.1, 0.1, 0.1 }
  local user = { name = "a\0b", [2.5] = -7, [true] = { 1e300, 0.1, false, {} } }
  for _, body in ipairs({
    box("box", 3, { rotation = { x = 0, y = 0.707, z = 0, w = 0.707 }, user = user, group = 6, mask = 9 }),
    box("water", 6, { sensor = true, volume = { swim = true, gravityMultiplier = -0.5 }, enabled = false }),
    box("static", 9, { motion = "static", rollback = true, surface = { conveyor = UNIT, inheritVelocity = "none" } }),
    Bodies.ball({ position = vector(-4, 3, 0), motion = "dynamic", mass = 3, friction = 0.9, linearDamping = 0.2 }),
    { id = "pill", shape = "capsule", radius = 0.3, height = 1 / 0.7, position = vector(-7, 3, 0), motion = "dynamic" },
    { id = "log", shape = "cylinder", radius = 1, height = 2, position = vector(-11, 3, 0), motion = "kinematic" },
    { id = "hull", shape = "hull", vertices = corners, position = vector(-15, 1, 0), motion = "dynamic" },
    { id = "copy", shape = shape, scale = vector(2, -1, 3), position = vector(16, 3, 0), motion = "kinematic" },
    { id = "bead", shape = cc.Shape.new(Bodies.ball()), scale = 2, position = vector(22, 3, 0), motion = "dynamic" },
    Tables.with(terrain("hill", 40), { position = vector(0, -9, 0) }),
    painted,
  }) do
    world:add(body)
  end
  shape:release()
  world:setVelocity("log", vector(0, 0, 1), vector(0, 30, 0))
end

describe("a body's rollback", function()
  local sim, hero, world
  before_each(function()
    sim, hero = Recordings.flat()
    world = sim.world
    sim:tick()
  end)

  it("is on for what moves, and is in a definition where it is unusual", function()
    for motion, usual in pairs({ static = false, kinematic = true, dynamic = true }) do
      for _, given in ipairs({ "nothing", true, false }) do
        local snapshot, body = sim:snapshot(), box(nil, 5, { motion = motion })
        local rolls = given == true or given == "nothing" and usual
        if given ~= "nothing" then
          body.rollback = given
        end
        local id = world:add(body)
        assert.same(rolls ~= usual and { rolls } or {}, { world:getDefinition(id).rollback })
        sim:restore(snapshot)
        assert.equal(not rolls, world:has(id))
      end
    end
    Character.refuses(function()
      world:add(box("bad", 5, { rollback = 1 }))
    end, "rollback: expected")
  end)

  for _, motion in ipairs({ "static", "kinematic", "dynamic" }) do
    it(("puts back all that the setters change of a %s body"):format(motion), function()
      world:add(box("it", 5, { motion = motion, rollback = true, sensor = true, surface = { traction = 2 } }))
      local snapshot, before, hash = sim:snapshot(), definitions(world), sim:hash()
      for _, change in ipairs({
        { "setEnabled", false },
        { "setSurface", { bounce = 3 } },
        { "setSurface" },
        { "setVolume", { swim = true } },
        { "setFilter", 4, 2 },
        { "setTransform", vector(7, 8, 9), { x = 1, y = 1, z = 0, w = 0 } },
      }) do
        world[change[1]](world, "it", change[2], change[3])
        local revision = world:getRevision()
        assert.not_equal(hash, sim:hash())
        sim:restore(snapshot)
        assert.same({ before, hash, snapshot }, { definitions(world), sim:hash(), sim:snapshot() })
        assert.is_true(world:getRevision() ~= revision or change[1] == "setTransform" and motion ~= "static")
        assert.equal("it", world:raycast(vector(5, 5, 0), vector(0, -1, 0), 9, { sensors = true }).id)
      end
    end)
  end

  it("takes back adds and removes of every kind of body, to and fro", function()
    local empty, without = sim:snapshot(), definitions(world)
    addOneOfEach(world)
    run(sim, 25)
    local full, with = sim:snapshot(), definitions(world)
    run(sim, 30)
    local later = sim:hash()
    for _ = 1, 2 do
      sim:restore(empty)
      assert.same(without, definitions(world))
      collectgarbage()
      sim:restore(full)
      assert.same({ with, full }, { definitions(world), sim:snapshot() })
      run(sim, 30)
      assert.equal(later, sim:hash())
    end
  end)

  it("gives an instance back its own shape", function()
    local shape = cc.Shape.new(Bodies.ball())
    world:add({ id = "it", shape = shape, motion = "kinematic", position = vector(5, 5, 5) })
    local snapshot = sim:snapshot()
    world:remove("it")
    sim:restore(snapshot)
    assert.equal(shape, world:getDefinition("it").shape)
  end)

  it("exchanges a body whose id has gone to another body or to a character, and back", function()
    world:add(box("it", 5))
    local first = sim:snapshot()
    world:remove("it")
    world:add(Bodies.ball({ id = "it", motion = "dynamic", position = vector(5, 3, 0) }))
    local second = sim:snapshot()
    world:remove("it")
    local character = sim:spawn({ id = "it", position = vector(5, 0, 0) })
    local third = sim:snapshot()
    for _, case in ipairs({ { first, "box" }, { second, "sphere" }, { third }, { first, "box" } }) do
      sim:restore(case[1])
      assert.same({ case[2], case[2] ~= nil }, { (world:getDefinition("it") or {}).shape, character.despawned })
      assert.equal(case[1], sim:snapshot())
    end
  end)

  it("leaves an id to a body that does not roll back, which an exact restore refuses", function()
    world:add(box("it", 5))
    local snapshot = sim:snapshot()
    world:remove("it")
    world:add(box("it", 9, { motion = "static" }))
    world:add(box("rocket", 12))
    Character.refuses(function()
      sim:restore(snapshot, EXACT)
    end, "snapshot.bodies.it: it cannot be added: a body that does not roll back has its id")
    assert.is_true(world:has("rocket"))
    sim:restore(snapshot)
    assert.same({ 9, false }, { world:getTransform("it").x, world:has("rocket") })
  end)

  it("changes nothing when a character is refused, or another simulation's has a body's id", function()
    sim:addMode({ name = "own", update = function() end })
    hero:setMode("own")
    world:add(box("old", 5))
    local snapshot = sim:snapshot()
    sim:removeMode("own")
    world:remove("old")
    world:add(box("new", 9))
    local before = sim:snapshot()
    Character.refuses(function()
      sim:restore(snapshot)
    end, 'no mode "own"')
    cc.Simulation.new({ world = world }):spawn({ id = "old", position = vector(20, 0, 0) })
    Character.refuses(function()
      sim:restore(snapshot)
    end, "snapshot.bodies.old: it cannot be added: a character has its id")
    assert.equal(before, sim:snapshot())
  end)

  it("makes up the same ids in a replay, and gives a static body none that a restore needs", function()
    local before = sim:snapshot()
    local rocket, decal, shell = world:add(box(nil, 5)), world:add(Bodies.ball()), world:add(box(nil, 9))
    local after = sim:snapshot()
    assert.same({ "#1", "#2", "#3" }, { rocket, decal, shell })
    sim:restore(before)
    local replayed = { world:add(box(nil, 5)), world:add(Bodies.ball()), world:add(box(nil, 9)) }
    assert.same({ "#1", "#4", "#3" }, replayed)
    sim:restore(before)
    assert.equal("#5", world:add(Bodies.ball()))
    sim:restore(after)
    assert.same({ 5, 9 }, { world:getTransform(rocket).x, world:getTransform(shell).x })
  end)

  it("brings back a removed stack asleep, with its rider", function()
    for i = 1, 2 do
      world:add(box("crate" .. i, 5, { motion = "dynamic", mass = 200, position = vector(5, i - 0.5, 0) }))
    end
    hero:teleport(vector(5, 2, 0))
    run(sim, 200)
    local snapshot, before = sim:snapshot(), definitions(world)
    run(sim, 20)
    local hash = sim:hash()
    world:remove("crate1")
    world:remove("crate2")
    run(sim, 20)
    sim:restore(snapshot)
    run(sim, 20)
    assert.same({ hash, before, "crate2" }, { sim:hash(), definitions(world), hero.support })
  end)

  it("gives back the hash of a moment in which a box had just taken the id of the mesh underfoot", function()
    world:add(Bodies.toMesh(box("deck", 5)))
    hero:teleport(vector(5, 1, 0))
    run(sim, 5)
    world:remove("deck")
    world:add(box("deck", 5))
    local snapshot, hash = sim:snapshot(), sim:hash()
    sim:tick()
    local later = sim:hash()
    sim:restore(snapshot)
    assert.equal(hash, sim:hash())
    sim:tick()
    assert.equal(later, sim:hash())
    assert.is_nil(hero.ground.triangle)
  end)

  it("replays a game exactly whose rockets, doors and crates come and go", function()
    local function play(tick)
      local roll = ScriptedGame.noise(tick, 99)
      ScriptedGame.drive(sim, tick)
      local ids = world:getIds()
      if roll < 0.15 then
        local body = box(nil, roll * 80 - 6, { motion = roll < 0.07 and "dynamic" or "kinematic" })
        world:setVelocity(world:add(tick % 2 == 0 and roll >= 0.07 and Bodies.toMesh(body) or body), vector(1, 0, -3))
      elseif roll < 0.28 and ids[1]:find("^#") then
        world:remove(ids[1])
      elseif roll > 0.95 then
        world:setEnabled("lift", not world:isEnabled("lift"))
      elseif roll > 0.9 then
        world:setSurface("turntable", tick % 2 == 0 and { conveyor = vector(1, 0, 0) } or nil)
      end
      sim:tick()
    end
    sim = ScriptedGame.new()
    world = sim.world
    local snapshots, hashes, TICKS = {}, {}, 300
    for tick = 1, TICKS do
      snapshots[tick] = sim:snapshot()
      play(tick)
      hashes[tick] = sim:hash()
    end
    for rollback = 1, 150 do
      local first = 1 + math.floor(ScriptedGame.noise(rollback, 1) * (TICKS - 8))
      sim:restore(snapshots[first])
      for tick = first, first + 7 do
        play(tick)
      end
      assert.equal(hashes[first + 7], sim:hash())
    end
  end)

  it("leaves a body that does not roll back out of the hash, whatever is done to it", function()
    local plain, busy = ScriptedGame.new(), ScriptedGame.new()
    for tick = 1, 400 do
      local id = busy.world:add(box(nil, 500, { motion = tick % 3 == 0 and "kinematic" or "static", rollback = false }))
      busy.world:setTransform(id, vector(600, tick, 0))
      busy.world:setSurface("floor", nil)
      busy.world:setTransform("floor", vector(0, -0.5, 0))
      assert.equal(plain:hash(), busy:hash())
      ScriptedGame.run(plain, 1)
      ScriptedGame.run(busy, 1)
      busy.world:remove(id)
    end
  end)

  for what, body in pairs({
    ["a belt"] = { motion = "static", surface = { conveyor = vector(3, 0, 0) }, size = vector(2, 1.2, 9) },
    ["a rising tide"] = { sensor = true, volume = { swim = true, speedMultiplier = 0.5 }, size = vector(40, 1, 40) },
  }) do
    it("lets no distant static body alter what those do who jump about in " .. what, function()
      local function play(meddles)
        sim = Recordings.flat()
        sim.world:add(box("it", 0, Tables.with({ position = vector(0, -0.5, 0) }, body)))
        if body.sensor then
          sim.world:setVelocity("it", vector(0, 0.7, 0))
        end
        for i = 1, 3 do
          sim:spawn({ position = vector(0.7 * i - 1.4, 0.1, 0.7), tuning = { swim = {} } })
        end
        run(sim, 150, function(tick)
          if meddles then
            sim.world:remove(sim.world:add(Bodies.ball({ position = vector(900, 0, 0) })))
          end
          for i, character in ipairs(sim:getCharacters()) do
            character.input:setMove(-character.position.x, character.position.z)
            character.input[(tick + 9 * i) % 40 < 5 and "press" or "release"](character.input, "jump")
          end
        end)
        return sim:hash()
      end
      assert.equal(play(false), play(true))
    end)
  end

  it("keeps the shapes of removed bodies up to its limit, and says so beyond", function()
    world:add(terrain("ship", 9000))
    local snapshot = sim:snapshot()
    world:remove("ship")
    local function removeShapes(first, last)
      for i = first, last do
        world:remove(world:add(terrain("other", 20, i)))
      end
    end
    removeShapes(1, 4095)
    sim:restore(snapshot)
    world:remove("ship")
    removeShapes(4096, 8191)
    Character.refuses(function()
      sim:restore(snapshot)
    end, "snapshot.bodies.ship: it cannot be added: the snapshot does not carry its heightfield")
  end)

  it("refuses unknown options", function()
    for message, options in pairs({
      ["options: expected a table"] = "exact",
      ['options: unknown key "body"'] = { body = "exact" },
      ["options.bodies"] = { bodies = true },
    }) do
      Character.refuses(function()
        sim:restore(sim:snapshot(), options)
      end, message)
    end
  end)

  describe("in another world", function()
    local other
    before_each(function()
      other = Recordings.flat()
      other:tick()
    end)

    it("adds and removes nothing, though the two were alike, and puts back what both have", function()
      world:add(box("door", 5))
      other.world:add(box("door", 5))
      assert.equal(sim:hash(), other:hash())
      other:snapshot()
      world:setEnabled("door", false)
      world:add(box("rocket", 9))
      other.world:add(box("cart", 12))
      other:restore(sim:snapshot())
      assert.same({ "cart", "door", "floor", "hero" }, other.world:getIds())
      assert.is_false(other.world:isEnabled("door"))
    end)

    it("makes the bodies the snapshot's when it is exact", function()
      addOneOfEach(world)
      run(sim, 25)
      other.world:add(box("cart", 30))
      other.world:add(box("log", 33))
      other:restore(sim:snapshot(), EXACT)
      assert.same(definitions(world), definitions(other.world))
      for _, each in ipairs({ sim, other }) do
        each.world:add(box(nil, 40))
        run(each, 30)
      end
      assert.equal(sim:hash(), other:hash())
    end)

    it("finds a large shape among its own, and is refused whole without it", function()
      world:add(terrain("ship", 9000))
      world:add(box("rocket", 9))
      local snapshot, before = sim:snapshot(), other:snapshot()
      assert.is_true(#snapshot < #before + 100)
      Character.refuses(function()
        other:restore(snapshot, EXACT)
      end, "snapshot.bodies.ship: it cannot be added")
      assert.equal(before, other:snapshot())
      other.world:remove(other.world:add(terrain("wreck", 9000)))
      other:restore(snapshot, EXACT)
      assert.equal(sim:hash(), other:hash())
    end)

    it("takes only the movement from format 1, which defines no body", function()
      world:add(box("door", 5))
      world:add(box("rocket", 9))
      other.world:add(box("door", 7, { surface = { traction = 2 } }))
      local snapshot = FirstFormat.snapshot(sim)
      other:restore(snapshot)
      assert.same({ 5, 2 }, { other.world:getTransform("door").x, other.world:getSurface("door").traction })
      Character.refuses(function()
        other:restore(snapshot, EXACT)
      end, "snapshot.bodies.rocket: it cannot be added: a snapshot of format 1")
      Character.refuses(function()
        other:restore(FirstFormat.snapshot(sim, function(list)
          list[7] = 0
        end))
      end, "snapshot.bodies.door: rotation: expected a quaternion of length 1")
    end)
  end)

  describe("costs an idle door", function()
    local function costOf(addDoor)
      local before = #sim:snapshot()
      for i = 1, 200 do
        addDoor("door" .. i, 3 * i)
      end
      run(sim, 2)
      return (#sim:snapshot() - before) / 200
    end

    it("a few bytes with its id, also once it has moved", function()
      assert.is_true(costOf(function(id, x)
        world:moveTo(world:add(box(id, x)), vector(x, 2.5, 7.2))
      end) < 14)
    end)

    it("no more if it is a mesh like the others", function()
      assert.is_true(costOf(function(id, x)
        world:add(Bodies.toMesh(box(id, x)))
      end) < 14)
    end)

    it("little more if each of a level's is a mesh of its own", function()
      sim = Recordings.flat()
      assert.is_true(costOf(function(id, x)
        sim.world:add(Bodies.toMesh(box(id, x, { size = vector(1, 2, x / 999) })))
      end) < 24)
    end)
  end)

  describe("in a recording", function()
    local function playRollbacks(recorder)
      world:add(box("door", 5))
      world:add(terrain("ship", 9000))
      world:setVelocity(world:add(box("cart", 0, { rollback = false, position = vector(-3, 0.5, 0) })), vector(2, 0, 0))
      world:setTransform("ship", vector(0, -9, 0))
      run(sim, 5)
      local early, other = sim:snapshot(), Recordings.flat()
      addOneOfEach(other.world)
      world:remove("ship")
      recorder = recorder(sim)
      hero.input:setMove(1, 0)
      for _, act in ipairs({
        function()
          world:remove("door")
          world:add(box(nil, 2))
        end,
        function()
          sim:restore(early)
        end,
        function()
          sim:restore(other:snapshot())
        end,
        function()
          sim:restore(other:snapshot(), EXACT)
        end,
        function()
          sim:restore(early)
        end,
      }) do
        act()
        run(sim, 20)
      end
      return recorder:stop()
    end

    it("is replayed in a new world and in its own", function()
      local recording = playRollbacks(cc.Recording.record)
      local result = Recordings.replayExactly(recording, sim)
      assert.same(definitions(world), definitions(result.sim.world))
      local hash = sim:hash()
      world:add(box("later", 1))
      assert.is_nil(recording:replay({ sim = sim }).difference)
      assert.equal(hash, sim:hash())
    end)

    it("is replayed from the middle by a history", function()
      for _, seconds in ipairs({ 0.4, 0.9, 1.2 }) do
        sim, hero = Recordings.flat()
        world = sim.world
        local recording = playRollbacks(function()
          return cc.Recording.history(sim, { seconds = seconds })
        end)
        Recordings.replayExactly(recording, sim)
      end
    end)

    it("leaves a replay to make up the ids that the game would", function()
      world:remove(world:add(box(nil, 5)))
      local recorder = cc.Recording.record(sim)
      world:remove(world:add(box(nil, 5)))
      sim:tick()
      assert.equal("#3", recorder:stop():replay().sim.world:add(box(nil, 5)))
    end)

    it("cannot start among the bodies of the past", function()
      local keeper = cc.Simulation.new({ world = world, rewind = 1 })
      run(keeper, 3)
      keeper:rewind(1, function()
        Character.refuses(function()
          cc.Recording.record(keeper)
        end, "the world is rewound")
      end)
    end)

    it("names no world, so that equal runs give equal files", function()
      local first = playRollbacks(cc.Recording.record):encode()
      sim, hero = Recordings.flat()
      world = sim.world
      sim:tick()
      assert.is_true(first == playRollbacks(cc.Recording.record):encode())
    end)
  end)

  if Files.readerIsBuilt then
    describe("in a level", function()
      local function node(name, x, extras)
        extras = Tables.with({ motion = "kinematic" }, extras)
        return { name = name, mesh = Scenes.cube(), translation = { x, 5, 0 }, extras = extras }
      end

      it("is an extra, and the level still owns a body that has come back", function()
        local before = sim:snapshot()
        local level = Scenes.add(world, {
          node("gate", 5, { motion = "static", rollback = true }),
          node("fan", 9, { rollback = 0 }),
          node("lift", 13),
        })
        local after = sim:snapshot()
        sim:restore(before)
        assert.same({ "fan", "floor", "hero" }, world:getIds())
        sim:restore(after)
        level.remove()
        assert.same({ "floor", "hero" }, world:getIds())
        sim:restore(after)
        assert.same({ "floor", "gate", "hero", "lift" }, world:getIds())
      end)

      it("undoes play, and not a reload", function()
        local level = Scenes.add(world, { node("kept", 5), node("moved", 9), node("iced", 13), node("gone", 17) })
        world:setTransform("iced", vector(13, 8, 0))
        local snapshot = sim:snapshot()
        world:remove("kept")
        local iced = node("iced", 13, { surface = { traction = 0 } })
        level.reload(Scenes.glb({ node("kept", 5), node("moved", 10), iced, node("new", 21) }))
        sim:restore(snapshot)
        assert.same({ "floor", "hero", "iced", "kept", "moved", "new" }, world:getIds())
        local places = { world:getTransform("moved").x, world:getTransform("iced").y }
        assert.same({ { 10, 8 }, 0 }, { places, world:getSurface("iced").traction })
        snapshot = sim:snapshot()
        world:remove("new")
        sim:restore(snapshot)
        assert.is_true(world:has("new"))
      end)
    end)
  end
end)
