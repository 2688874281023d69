local Bodies = require("spec.fixtures.bodies")
local Carry = require("characterController.internal.tick.carry")
local Character = require("spec.fixtures.character")
local Simulation = require("characterController.simulation")
local Twins = require("spec.fixtures.twins")
local Worlds = require("spec.fixtures.worlds")

local vector = Character.vector

local GAMES = tonumber(os.getenv("CC_TWIN_GAMES")) or 6

local FAR = {
  ["a sensor"] = { sensor = true },
  ["a static body"] = {},
  ["a rocket"] = { motion = "kinematic" },
}

local function withVelocity(hero, id, velocity)
  hero.sim.world:setVelocity(id, velocity)
  return hero
end

--- Each makes a character, and may give what happens before each tick.
local SCENES = {
  ["is carried into mud"] = function()
    local deck = Bodies.floor(40, { motion = "kinematic" })
    local hero = Character.among({ deck, Bodies.sensor("mud", { 1, -1, -9 }, { 9, 9, 9 }, { speedMultiplier = 0.3 }) })
    hero.input:setMove(0, 1)
    return withVelocity(hero, "floor", vector(9, 0, 0))
  end,
  ["swims in water that a host steps twice a tick"] = function()
    local tank = Bodies.sensor("tank", { -9, -9, -9 }, { 9, 1.5, 9 }, { swim = true })
    tank.motion = "kinematic"
    local hero = withVelocity(Character.among({ tank }, { tuning = { swim = {} } }), "tank", vector(3, 1, 0))
    return hero, function()
      hero.sim.world:step(hero.sim.dt)
    end
  end,
  ["leaves a belt, and is steered by a hook"] = function()
    local hero = Character.among({ Bodies.floor(40, { surface = { conveyor = vector(3, 0, 0) } }) })
    Character.wait(hero, 0.1)
    hero.input:press("jump")
    hero:before("readInput", function()
      hero.input:setLook(hero.position.x * 90)
    end)
    return hero
  end,
  ["has its up turned by a hook"] = function()
    local hero = Character.among({ Bodies.floor() })
    hero:before("readInput", function()
      hero:setTuning({ up = vector(hero.state.time / 9, 1, 0) })
    end)
    return hero
  end,
  ["flies through a ceiling"] = function()
    local roof = Bodies.block("roof", { -9, 1, -9 }, { 9, 2, -1 })
    local hero = Character.among({ roof }, { tuning = { fly = { noclip = true } } })
    hero:setMode("flying")
    hero.input:setMove(0, 1)
    return hero
  end,
}

describe("a character's state is the same whether or not, far away,", function()
  for what, fields in pairs(FAR) do
    for name, newScene in pairs(SCENES) do
      it(("%s comes and goes while it %s"):format(what, name), function()
        local function play(isBusy)
          local hero, prepare = newScene()
          local world, states = hero.sim.world, {}
          for tick = 1, 30 do
            if isBusy and world:has("far") then
              world:remove("far")
            elseif isBusy then
              world:add(Bodies.box("far", vector(1, 1, 1), vector(900, 0, 0), fields))
            end
            if prepare then
              prepare()
            end
            hero.sim:tick()
            states[tick] = hero:saveState()
          end
          return states
        end
        assert.same(play(false), play(true))
      end)
    end
  end
end)

describe("a character's state is the same to the last bit", function()
  local function jumpAbout(hero, tick)
    hero.input[tick % 40 < 20 and "press" or "release"](hero.input, "jump")
    hero.input:setMove(0.3, 0.1)
  end

  it("with a fast rocket far away, when it jumps off a deck near another that moves", function()
    local function play(speed)
      local hero = Character.among({
        Bodies.floor(40, { motion = "kinematic" }),
        Bodies.box("crane", vector(1, 1, 1), vector(0, 6, 0), { motion = "kinematic" }),
        Bodies.box("rocket", vector(1, 1, 1), vector(900, 0, 0), { motion = "kinematic" }),
      })
      hero.sim.world:setVelocity("floor", vector(1.1, 0, 1e-12))
      withVelocity(withVelocity(hero, "crane", vector(-1.7, 0.1, 9)), "rocket", vector(speed, 0, 0))
      local states = {}
      for tick = 1, 80 do
        jumpAbout(hero, tick)
        hero.sim:tick()
        states[tick] = hero:saveState()
      end
      return states
    end
    assert.same(play(0), play(600))
  end)

  local function checkReplays(body, velocity, steer)
    local sim = Simulation.new({ world = Worlds.of({ Bodies.floor(), body }), rewind = 0.5 })
    local hero, states = withVelocity(sim:spawn({ id = "hero" }), body.id, velocity), {}
    for tick = 1, 45 do
      steer(hero, tick)
      sim:tick()
      states[tick] = hero:saveState()
      if tick > 8 then
        hero:loadState(states[tick - 8])
        hero:resimulate(8, function(replayed)
          steer(hero, replayed)
        end)
        assert.equal(states[tick], hero:saveState())
      end
    end
  end

  it("after a replay of a jump that a one-way body goes past", function()
    for x = -14, -6, 0.5 do
      local raft = Bodies.box("raft", vector(1, 0.1, 9), vector(x, 2, 0), { motion = "kinematic", oneWay = true })
      checkReplays(raft, vector(36, 0, 0), jumpAbout)
    end
  end)

  it("after a replay in which it stops pushing a crate", function()
    local crate = Bodies.box("crate", vector(1, 1, 1), vector(0, 0.5, -1.2), { motion = "dynamic", mass = 20 })
    checkReplays(crate, vector(0, 0, 0), function(hero, tick)
      hero.input:setMove(0, tick < 30 and 1 or -1)
    end)
  end)
end)

describe("a ladder that is teleported", function()
  it("leaves its climber behind, after a load or a restore too", function()
    local ladder = Bodies.sensor("ladder", { -1, 0, -1 }, { 1, 9, 0.5 }, { climb = true })
    ladder.motion = "kinematic"
    local wall = Bodies.block("wall", { -2, 0, -2 }, { 2, 9, -0.4 })
    local hero = Character.among({ Bodies.floor(), ladder, wall }, { tuning = { climb = {} } })
    local sim = hero.sim
    hero.input:setMove(0, 1)
    Character.wait(hero, 1)
    assert.equal("climbing", hero.mode)
    sim.world:setTransform("ladder", vector(50, 4.5, 0))
    local state, snapshot = hero:saveState(), sim:snapshot()
    sim:tick()
    local wanted = hero:saveState()
    assert.near(0, hero.position.x, 1e-6)
    hero:loadState(state)
    sim:tick()
    assert.equal(wanted, hero:saveState())
    sim:restore(snapshot)
    sim:tick()
    assert.equal(wanted, hero:saveState())
  end)
end)

describe("a client has the bytes of a server that has more, when it predicts and when it replays,", function()
  for seed = 1, GAMES do
    it("in game " .. seed, function()
      assert.is_nil(Twins.play(seed * 7919, 300))
    end)
  end
end)

describe("a character that is replayed alone", function()
  local function countCarries(x)
    local ferry = Bodies.box("ferry", vector(1, 1, 1), vector(x, 1, 0), { motion = "kinematic" })
    local sim = Simulation.new({ world = Worlds.of({ Bodies.floor(), ferry }), rewind = 0.5 })
    local hero = withVelocity(sim:spawn(), "ferry", vector(-1, 0, 0))
    local before = hero:saveState()
    Character.wait(hero, 20 * sim.dt)
    local after, carries = hero:saveState(), spy.on(Carry, "run")
    hero:loadState(before)
    hero:resimulate(20)
    carries:revert()
    assert.equal(after, hero:saveState())
    return #carries.calls, hero.position.x
  end

  it("is carried in no tick but its first while a ferry is far away", function()
    assert.same({ 1, 0 }, { countCarries(9) })
  end)

  it("is pushed by one that comes near meanwhile", function()
    assert.is_true(select(2, countCarries(1)) < -0.1)
  end)
end)
