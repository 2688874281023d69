local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local PlatformRig = require("spec.fixtures.platform_rig")
local Recording = require("characterController.recording")
local Simulation = require("characterController.simulation")
local Space = require("spec.fixtures.space")
local Worlds = require("spec.fixtures.worlds")

local vector, refuses = Character.vector, Character.refuses

local WINDOW = 8

--- Plays, and after every tick replays the last few from the state that was saved then. Each replayed tick must give
--- the bytes that it gave at first. `steer(tick)` writes the input, and `tick(tick)` runs the simulation.
local function playAndReplay(hero, ticks, steer, tick)
  local sim = hero.sim
  local states, commands, start = { [sim.ticks] = hero:saveState() }, {}, sim.ticks
  for now = start + 1, start + ticks do
    steer(now - start)
    commands[now] = hero.input:capture()
    tick(now - start)
    states[now] = hero:saveState()
    local hash, from = sim:hash(), math.max(now - WINDOW, start)
    hero:loadState(states[from])
    hero:resimulate(now - from, function(replayed)
      assert(hero:saveState() == states[replayed - 1], ("tick %d differs, at tick %d"):format(replayed - 1, now))
      hero.input:apply(commands[replayed])
    end)
    assert(hero:saveState() == states[now], ("tick %d differs"):format(now))
    assert.equal(hash, sim:hash())
  end
end

local function hop(hero, pressed)
  hero.input[pressed and "press" or "release"](hero.input, "jump")
end

describe("resimulating one character", function()
  PlatformRig.everywhere(it)("is exact on a platform that moves, turns and changes its course", function(rig)
    local ferry = rig:mover("ferry", { -8, 8, -1, 0, -8, 8 }, Space.vector(3, 1, 0))
    ferry.spin = 50
    local hero = rig:spawn(2, 0, 0)
    playAndReplay(hero, 30, function(tick)
      hero.input:setMove(0.3, 0.5)
      hop(hero, tick == 14)
    end, function(tick)
      ferry.linear = Space.vector(3, 1, tick * rig.dt * 4)
      rig:tick()
    end)
    assert.equal(1, #rig.events.jumped)
  end)

  local world, sim, hero

  local function walk()
    hero.input:setMove(0, 1)
  end

  local function tickWith(changes)
    return function(tick)
      if changes[tick] then
        changes[tick]()
      end
      sim:tick()
    end
  end

  before_each(function()
    world = Worlds.of({ Bodies.floor() })
    sim = Simulation.new({ world = world, rewind = 0.5 })
    hero = sim:spawn({ id = "m" })
  end)

  it("meets a platform that has been teleported or removed since, and none that came later", function()
    world:add(Bodies.block("raft", { -9, 1, -9 }, { 9, 2, 9 }, { motion = "kinematic" }))
    world:setVelocity("raft", vector(2, 0, 0))
    hero:teleport(vector(0, 2, 0))
    -- stylua: ignore
    playAndReplay(hero, 70, walk, tickWith({
      [10] = function() world:setTransform("raft", vector(1, 1.5, 0)) end,
      [25] = function() world:remove("raft") end,
      [32] = function() world:add(Bodies.block("lid", { -9, 4, -9 }, { 9, 5, 9 }, { motion = "kinematic" })) end,
    }))
    assert.equal("floor", hero.support)
  end)

  it("meets a door, a belt, a one-way deck and gravity as each tick had them", function()
    world:add(Bodies.block("door", { -2, 0, -1.2 }, { 2, 3, -1 }, { rollback = true }))
    world:add(Bodies.block("belt", { -9, 0, -9 }, { 9, 0.1, -1.5 }, { rollback = true }))
    world:add(Bodies.block("deck", { -9, 1, -9 }, { 9, 1.1, 9 }, { rollback = true, oneWay = true }))
    -- stylua: ignore
    playAndReplay(hero, 70, function(tick) walk() hop(hero, tick == 50) end, tickWith({
      [10] = function() world:remove("deck") end,
      [25] = function() assert.equal("door", hero.wall.id) world:setEnabled("door", false) end,
      [45] = function() world:setSurface("belt", { conveyor = vector(3, 0, 0) }) end,
      [55] = function() world:setGravity(vector(0, -5, 0)) end,
    }))
    Expect.atLeast("the belt's carry", hero.position.x, 0.1)
  end)

  it("is pushed by a wall as it was", function()
    world:add(Bodies.block("ram", { -3, 0, -9 }, { -1, 3, 9 }, { motion = "kinematic" }))
    world:setVelocity("ram", vector(9, 0, 0))
    playAndReplay(hero, 30, walk, tickWith({}))
    Expect.atLeast("x", hero.position.x, 3)
  end)

  it("bumps into characters that move before it and after it as it did", function()
    local bumped = {}
    for id, x in pairs({ a = -0.35, z = 0.35 }) do
      sim:spawn({ id = id, position = vector(x, 0, -1.5) }).input:setMove(0, 0.2)
    end
    hero:on("touched", function(event)
      bumped[event.id] = true
    end)
    playAndReplay(hero, 50, walk, tickWith({}))
    assert.is_true(bumped.a and bumped.z)
  end)

  it("pushes a crate as it did, and does not push it again", function()
    world:add(Bodies.box("crate", vector(1, 1, 1), vector(0, 0.5, -1.2), { motion = "dynamic", mass = 20 }))
    playAndReplay(hero, 60, walk, tickWith({}))
    Expect.atMost("the crate's z", world:getTransform("crate").z, -2)
  end)

  it("takes a correction to the present", function()
    local function played(knocks)
      local other = Simulation.new({ world = Worlds.of({ Bodies.floor() }), rewind = 1 }):spawn()
      other.sim.world:add(Bodies.block("disc", { -9, 0, -9 }, { 9, 0.1, 9 }, { motion = "kinematic" }))
      other.sim.world:setVelocity("disc", vector(1, 0, 0), vector(0, 40, 0))
      other:teleport(vector(3, 0.1, 0))
      local states = {}
      for tick = 1, 30 do
        other:addVelocity(vector(0, knocks and tick == 15 and 4 or 0, 0))
        other.sim:tick()
        states[tick] = other:saveState()
      end
      return other, states
    end
    local client, guessed = played(false)
    local _, truth = played(true)
    assert.not_equal(truth[30], guessed[30])
    client:loadState(truth[18])
    client:resimulate(12)
    assert.equal(truth[30], client:saveState())
  end)

  it("numbers the ticks, runs hooks and no listeners, and leaves the clock as it was", function()
    sim:advance(10.5 / 60)
    local given, hooked, alpha = {}, {}, sim.alpha
    sim:beforeTick(error)
    sim:on("jumped", error)
    sim:spawn({ id = "bystander", position = vector(9, 0, 0) })
    sim:after("movement", function(character)
      hooked[#hooked + 1] = { character.id, sim.ticks, sim.resimulating }
    end)
    hero:resimulate(2, function(tick)
      given[#given + 1] = tick
      hop(hero, true)
    end)
    assert.same({ 9, 10 }, given)
    assert.same({ { "m", 9, true }, { "m", 10, true } }, hooked)
    assert.same({ 10, alpha, false, false }, { sim.ticks, sim.alpha, sim.muted, sim.resimulating })
  end)

  it("drops what its hooks do to anything else, which has been done already", function()
    local other = sim:spawn({ id = "other", position = vector(9, 0, 0) })
    local state = hero:saveState()
    hero:after("movement", function()
      local rocket = world:add(Bodies.ball({ motion = "kinematic", position = vector(0, 50, 0) }))
      world:setVelocity(rocket, vector(0, 0, 9))
      other:addVelocity(vector(0, 0, 1))
      hero:addVelocity(vector(1, 0, 0))
    end)
    Character.wait(hero, 0.1)
    local hash, ids = sim:hash(), world:getIds()
    hero:loadState(state)
    hero:resimulate(6, function()
      sim:despawn("other")
    end)
    assert.equal(hash, sim:hash())
    assert.same(ids, world:getIds())
  end)

  it("reaches the present in spite of an error, and then raises it", function()
    walk()
    local state = hero:saveState()
    Character.wait(hero, 0.1)
    local hash = sim:hash()
    hero:loadState(state)
    refuses(function()
      hero:resimulate(6, function(tick)
        assert(tick ~= 2, "lost a command")
      end)
    end, "lost a command")
    assert.equal(hash, sim:hash())
    sim:tick()
  end)

  it("is refused with a reason, and then changes nothing", function()
    Character.wait(hero, 1)
    local hash = sim:hash()
    for _, ticks in ipairs({ 31, -1, 1.5, "2" }) do
      refuses(function()
        hero:resimulate(ticks)
      end, "ticks")
    end
    refuses(function()
      hero:resimulate(2, "steer")
    end, "beforeEachTick")
    assert.equal(hash, sim:hash())
    for _, call in ipairs({ sim.tick, sim.spawn, sim.snapshot }) do
      refuses(function()
        hero:resimulate(1, function()
          call(sim)
        end)
      end, "resimulate")
    end
    hero:before("movement", function()
      hero:resimulate(1)
    end)
    refuses(function()
      sim:tick()
    end, "inside a tick")
    refuses(function()
      Character.among({}):resimulate(1)
    end, "`rewind`")
  end)

  it("is recorded", function()
    world:add(Bodies.block("raft", { -9, 0, -9 }, { 9, 0.1, 9 }, { motion = "kinematic" }))
    world:setVelocity("raft", vector(2, 0, 0))
    local recorder = Recording.record(sim)
    local state = hero:saveState()
    Character.wait(hero, 0.2)
    hero:loadState(state)
    hero:resimulate(12, walk)
    Character.wait(hero, 0.2)
    assert.is_nil(recorder:stop():replay().difference)
  end)
end)
