local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Garbage = require("spec.fixtures.garbage")
local Motion = require("characterController.movement.motion")
local Native = require("characterController.native")
local Random = require("spec.fuzz.random")
local Simulation = require("characterController.simulation")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")

local vector = Character.vector

local GAMES = tonumber(os.getenv("CC_TWIN_GAMES")) or 6

--- Another copy of the simulation's modules, in which these native functions are replaced.
local function simulationWith(replaced)
  local loaded = {}
  for name, module in pairs(package.loaded) do
    if name:find("^characterController") then
      loaded[name], package.loaded[name] = module, nil
    end
  end
  package.loaded["characterController.native"] = Tables.with(Tables.with({}, Native), replaced)
  local copy = require("characterController.simulation")
  Tables.with(package.loaded, loaded)
  return copy
end

describe("the carry and the search for sensors", function()
  local QUERIES = { "ride", "takeBlows", "isNearSensor", "findSensors", "findTouched", "pushBody", "burdenCharacter" }
  local calls, counters = {}, {}
  for _, name in ipairs(QUERIES) do
    counters[name] = function(...)
      calls[name] = (calls[name] or 0) + 1
      return Native[name](...)
    end
  end
  local Counted = simulationWith(counters)

  local function cube(id, x, fields)
    return Bodies.box(id, vector(1, 1, 1), vector(x, 0.5, 0), fields)
  end

  --- The calls in a second in which the hero walks to a wall or along it, with `act` before each tick.
  local function callsAmong(bodies, act, isAtWall)
    table.insert(bodies, Bodies.floor(400))
    table.insert(bodies, Bodies.block("wall", { -2, 0, -20 }, { -0.4, 3, 20 }))
    local sim = Counted.new({ world = Worlds.of(bodies) })
    sim:spawn().input:setMove(isAtWall and -1 or 0, isAtWall and 0 or 1)
    for tick = 1, 90 do
      calls = tick == 31 and {} or calls
      if act then
        act(sim.world, tick)
      end
      sim:tick()
    end
    return calls
  end

  local function farThings()
    return { cube("mud", 9, { sensor = true }), cube("lift", 12, { motion = "kinematic" }) }
  end

  it("ask nothing for a character that is far from a sensor, a moving platform and many crates", function()
    for _, isAtWall in ipairs({ false, true }) do
      local bodies = farThings()
      for i = 1, 50 do
        table.insert(bodies, cube("crate" .. i, 20 + 2 * i, { motion = "dynamic" }))
      end
      local function drive(world)
        world:setVelocity("lift", vector(0, 0, 3))
      end
      assert.same({}, callsAmong(bodies, drive, isAtWall))
    end
  end)

  it("ask nothing while far bodies come, go, are teleported and are changed", function()
    local function alter(world, tick)
      if world:has("guest") then
        world:remove("guest")
      else
        world:add(cube("guest", 30))
      end
      world:setTransform("lift", vector(12, tick, 0))
      world:setVolume("mud", { speedMultiplier = tick })
    end
    assert.same({}, callsAmong(farThings(), alter))
  end)

  it("ask only about the kind of thing that is near", function()
    local room = Bodies.sensor("room", { -9, -1, -30 }, { 5, 5, 9 })
    assert.same({ findSensors = 60 }, callsAmong({ room, cube("crate", 20, { motion = "dynamic" }) }))
    local deck = Bodies.block("deck", { -0.3, -1, -30 }, { 5, 0.1, 9 }, { motion = "kinematic" })
    local far = { deck, cube("crate", 20, { motion = "dynamic" }), cube("mud", 30, { sensor = true }) }
    assert.same({ ride = 60 }, callsAmong(far))
  end)
end)

describe("a game has the same states and events as when everything counts as near", function()
  local function yes()
    return true
  end
  local Thorough = simulationWith({
    isNearMovingBody = yes,
    isNearLooseBody = yes,
    isNearSensor = yes,
    findSensors = function(...)
      return false, select(2, Native.findSensors(...)) -- No digest, so nothing counts as the same.
    end,
    surveyVicinities = function(world, _, steps, into)
      return Native.surveyVicinities(world, -1, steps, into)
    end,
  })

  local KINDS = {
    { sensor = true },
    { sensor = true, volume = { speedMultiplier = 0.7 } },
    { sensor = true, volume = { swim = true }, motion = "kinematic" },
    { surface = { conveyor = vector(2, 0, 1) } },
    { motion = "kinematic" },
    { motion = "kinematic", oneWay = true },
    { motion = "dynamic", mass = 5 },
    { motion = "dynamic", mass = 300 },
  }

  local function play(Library, seed)
    local random, world, log, ids = Random.new(seed), Worlds.of({ Bodies.floor(400) }), {}, {}
    local function within(most)
      return random:between(-most, most)
    end
    local function spot()
      return vector(within(7), 1 + within(1), within(7))
    end
    local function add()
      local size = vector(1.05 + within(1), 0.55 + within(0.5), 1.05 + within(1))
      local body = Bodies.box(nil, size, spot(), random:pick(KINDS))
      ids[#ids + 1] = world:add(body)
      if body.motion then
        local speed = random:pick({ 0, 1, 8, 90 })
        world:setVelocity(ids[#ids], vector(within(speed), 0, within(speed)), vector(0, within(20 * speed), 0))
      end
    end
    local function alter()
      local deed, index = random:integer(1, 4), random:integer(1, #ids)
      if deed == 1 then
        world:remove(table.remove(ids, index))
        add()
      elseif deed == 2 then
        world:setEnabled(ids[index], not world:isEnabled(ids[index]))
      else
        world:setTransform(ids[index], spot())
      end
    end
    for _ = 1, 40 do
      add()
    end

    local sim = Library.new({ world = world, stepWorld = seed % 3 > 0 })
    for _ = 1, 5 do
      sim:spawn({ position = spot(), tuning = { swim = {} } })
    end
    for _, name in ipairs({ "entered", "exited", "crushed" }) do
      sim:on(name, function(event)
        log[#log + 1] = name .. event.id
      end)
    end
    local function meddle()
      if random:chance(0.05) then
        alter()
      end
    end
    if seed % 2 == 0 then
      sim:after("movement", meddle)
    else
      sim:afterTick(meddle)
    end
    for _ = 1, 150 do
      for _, character in ipairs(sim:getCharacters()) do
        local deed = random:integer(1, 100)
        if deed < 8 then
          character.input:setMove(within(1), within(1))
        elseif deed < 14 then
          character.input[deed < 10 and "press" or "release"](character.input, random:pick({ "jump", "crouch" }))
        elseif deed == 14 then
          character:addVelocity(vector(within(90), 2, within(90)))
        elseif deed < 17 then
          character:teleport(spot())
        end
      end
      for _ = 2, sim.stepWorld and 0 or random:integer(1, 4) do
        world:step(sim.dt)
      end
      sim:tick()
      log[#log + 1] = sim:hash()
    end
    return log
  end

  for seed = 1, GAMES do
    it("in game " .. seed, function()
      assert.same(play(Thorough, seed), play(Simulation, seed))
    end)
  end
end)

describe("the tick after a far body is added replays exactly for a character that", function()
  local hero, sim
  before_each(function()
    local lift = Bodies.box("lift", vector(1, 1, 1), vector(30, 1, 0), { motion = "kinematic" })
    hero = Character.among({ Bodies.floor(), lift, Bodies.block("roof", { 5, 1.4, -5 }, { 15, 1.6, 5 }) })
    sim = hero.sim
  end)

  local function assertReplays()
    sim.world:add(Bodies.box("far", vector(1, 1, 1), vector(-30, 1, 0)))
    local snapshot = sim:snapshot()
    sim:tick()
    local hash = sim:hash()
    sim:restore(snapshot)
    sim:tick()
    assert.equal(hash, sim:hash())
  end

  it("has been shifted into a roof", function()
    sim:tick()
    Motion.shift(hero, 10, 0, 0)
    Character.wait(hero, 1)
    assertReplays()
  end)

  it("is in the volume of a detector that has just been taken away", function()
    sim:setDetector(function(_, report)
      report("fog", "shallow", { speedMultiplier = 0.5 })
    end)
    hero.input:setMove(0, 1)
    Character.wait(hero, 0.2)
    sim:setDetector(nil)
    assertReplays()
  end)
end)

describe("a steady tick makes no garbage for a character that", function()
  local function deck()
    return Bodies.floor(400, { motion = "kinematic", surface = { traction = 0.9 } })
  end

  local function crate(y, z)
    return Bodies.box("crate", vector(1, 1, 1), vector(0, y, z), { motion = "dynamic", mass = 20 })
  end

  local function assertNoGarbage(hero)
    assert.equal(0, Garbage.perTick(hero.sim))
  end

  it("walks in a volume", function()
    local hero =
      Character.among({ Bodies.floor(), Bodies.sensor("mud", { -9, -1, -40 }, { 9, 3, 9 }, { swim = false }) })
    hero.input:setMove(0, 1)
    Character.wait(hero, 1)
    assertNoGarbage(hero)
    assert.equal("mud", hero.state.modifiers.volume)
  end)

  it("rides a platform, and then jumps on it", function()
    local hero = Character.among({ deck() }, { gravity = vector(0, -2, 0) })
    hero.sim.world:setVelocity("floor", vector(3, 0, 0), vector(0, 10, 0))
    Character.wait(hero, 1)
    assertNoGarbage(hero)
    hero.input:press("jump")
    Character.wait(hero, 0.1)
    assertNoGarbage(hero)
    assert.equal("floor", hero.state.departure.body)
  end)

  it("is pushed along by a wall", function()
    local wall = Bodies.block("wall", { -2, 0, -9 }, { -1, 3, 9 }, { motion = "kinematic" })
    local hero = Character.among({ Bodies.floor(), wall })
    hero.sim.world:setVelocity("wall", vector(2, 0, 0))
    Character.wait(hero, 1)
    assertNoGarbage(hero)
    assert.is_true(hero.position.x > 1.5)
  end)

  it("pushes a crate", function()
    local hero = Character.among({ Bodies.floor(), crate(0.5, -1) })
    hero.input:setMove(0, 1)
    Character.wait(hero, 1)
    assertNoGarbage(hero)
    assert.is_table(hero.state.push)
  end)

  it("stands on a crate", function()
    local hero = Character.among({ Bodies.floor(), crate(0.5, 0) }, { position = vector(0, 1, 0) })
    Character.wait(hero, 1)
    assertNoGarbage(hero)
    assert.equal("crate", hero.state.weight.id)
  end)
end)
