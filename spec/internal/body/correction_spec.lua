local Bodies = require("spec.fixtures.bodies")
local Camera = require("characterController.camera")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Simulation = require("characterController.simulation")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")

local vector = Character.vector

local function spawn(tuning, rate, proxy)
  local sim = Simulation.new({ world = Worlds.of({ Bodies.floor(200) }), rewind = 0.5, tickRate = rate })
  return sim:spawn({ id = "hero", proxy = proxy, tuning = Tables.with({ correctionTime = 0.2 }, tuning) }), sim
end

--- The state of a character with this tuning that stands at `x`.
local function stateAt(x, yaw, tuning, rate)
  local hero = spawn(tuning, rate)
  hero:teleport(vector(x, 0, 0), yaw)
  hero.sim:tick()
  return hero:saveState()
end

local function drawn(hero)
  local all = { feet = hero:renderPosition(), model = hero:modelPosition(), eyes = hero:eyePosition() }
  all.middle, all.tilt = hero.sim:renderTransform(hero.id)
  all.angles =
    { facing = hero:renderFacing() % 360, yaw = hero:renderLook() % 360, pitch = select(2, hero:renderLook()) }
  all.camera = Camera.firstPerson(hero):update(0).forward
  return all
end

local function expectDrawn(hero, wanted)
  for name, value in pairs(drawn(hero)) do
    Expect.vector(value, wanted[name], 1e-9)
  end
end

--- A walker in the middle of a frame, with the state and the snapshot of eight ticks ago.
local function walker(tuning)
  local hero, sim = spawn(tuning)
  hero.input:setMove(0, 1)
  sim:advance(4 * sim.dt)
  local state, snapshot = hero:saveState(), sim:snapshot()
  sim:advance(8.4 * sim.dt)
  return hero, sim, state, snapshot
end

describe("correctionTime", function()
  it("is 0 by default, and a load then shows at once", function()
    local hero = Character.among({ Bodies.floor() })
    hero:loadState(stateAt(2))
    assert.same({ 0, 2 }, { hero.tuning.correctionTime, hero:renderPosition().x })
  end)

  Character.atEachRate(describe, "eases a load", function(rate)
    it("evenly, from where it was drawn to the very truth", function()
      local hero, sim = spawn({ facing = "manual" }, rate)
      hero:teleport(vector(0, 0, 0), 20)
      sim:advance(1.3 * sim.dt)
      local before = drawn(hero)
      hero:loadState(stateAt(2, 340, { facing = "manual" }, rate))
      expectDrawn(hero, before)
      for frame = 1, 28 do
        sim:advance(0.2 / 29)
        Expect.near("x", hero:renderPosition().x, 2 * frame / 29, 1e-6)
        Expect.near("facing", hero:renderFacing(), 380 - 40 * frame / 29, 1e-6)
      end
      sim:advance(0.2 / 29)
      assert.same({ 2, 340, 340 }, { hero:eyePosition().x, hero:renderFacing(), (hero:renderLook()) })
    end)
  end)

  it("eases a game that runs whole ticks", function()
    local hero, sim = spawn()
    hero:loadState(stateAt(2))
    Character.wait(hero, 0.1)
    Expect.near("x", hero:renderPosition().x, 1, 1e-9)
    Character.wait(hero, 0.1)
    assert.same({ 2, 2 }, { hero:renderPosition().x, sim:renderTransform("hero").x })
  end)

  it("eases a change of up and of height", function()
    local source = spawn({ up = vector(1, 2, 0), gravity = 0 })
    source.input:press("crouch")
    source.input:setLook(70, 40)
    Character.wait(source, 0.5)
    local hero, sim = spawn()
    local before = drawn(hero)
    hero:loadState(source:saveState())
    expectDrawn(hero, before)
    hero:setTuning({ up = vector(1, 2, 0), gravity = 0 })
    Character.wait(hero, 0.1)
    Expect.near("tilt", math.asin(hero:renderTilt().z), math.asin(source:renderTilt().z) / 2, 1e-6)
    sim:advance(0.15)
    assert.same(source:renderTilt(), hero:renderTilt())
  end)

  local REPLAYS = {
    ["a character's replay"] = function(hero, state, _, steer)
      hero:loadState(state)
      hero:renderPosition()
      hero:resimulate(8, steer)
    end,
    ["a simulation's replay of a loaded state"] = function(hero, state, _, steer)
      hero:loadState(state)
      hero.sim:resimulate(8, steer)
    end,
    ["a simulation's"] = function(hero, _, snapshot, steer)
      hero.sim:restore(snapshot)
      hero:renderPosition()
      hero.sim:resimulate(8, steer)
    end,
  }
  for name, replay in pairs(REPLAYS) do
    it("shows nothing of " .. name .. " that changes nothing", function()
      local hero, sim, state, snapshot = walker()
      local twin = walker()
      replay(hero, state, snapshot)
      for _ = 1, 5 do
        assert.same(drawn(twin), drawn(hero))
        sim:advance(0.01)
        twin.sim:advance(0.01)
      end
    end)

    it("eases only the error that " .. name .. " has at the present", function()
      local hero, sim, state, snapshot = walker()
      local plain = walker({ correctionTime = 0 })
      local before = drawn(hero)
      replay(hero, state, snapshot, function(tick)
        hero.input:setMove(tick % 8 == 6 and 1 or 0, tick % 8 == 6 and 0 or 1)
      end)
      expectDrawn(hero, before)
      sim:advance(0.1)
      plain.sim:advance(0.1)
      Expect.vector(hero:renderPosition(), vector(2 / 60, 0, plain:renderPosition().z + 2 / 60), 1e-5)
    end)
  end

  it("adds up corrections that overlap, and each ends on time", function()
    local hero, sim = spawn()
    sim:advance(0.1)
    hero:loadState(stateAt(2))
    sim:advance(0.1)
    hero:loadState(stateAt(6))
    Expect.near("x", hero:renderPosition().x, 1, 1e-6)
    sim:advance(0.1)
    Expect.near("x", hero:renderPosition().x, 4, 1e-6)
    hero:loadState(hero:saveState())
    sim:advance(0.1)
    assert.equal(6, hero:renderPosition().x)
  end)

  it("goes by the frames when a restore moves the ticks", function()
    local hero, sim = spawn()
    local snapshot = sim:snapshot()
    hero:teleport(vector(4, 0, 0))
    sim:advance(0.25)
    sim:restore(snapshot)
    sim:advance(0.05)
    Expect.near("x", hero:renderPosition().x, 3, 1e-6)
  end)

  it("eases a load that comes with a tick", function()
    for _, when in ipairs({ "beforeTick", "afterTick" }) do
      local hero, sim = spawn()
      sim[when](sim, function()
        if sim.ticks == 3 then
          hero:loadState(stateAt(2))
        end
      end)
      local x = 0
      for _ = 1, 40 do
        sim:advance(1 / 144)
        Expect.near("a frame's way", hero:renderPosition().x - x, 1 / 28.8, 1 / 28.8 + 1e-6)
        x = hero:renderPosition().x
      end
      assert.equal(2, x)
    end
  end)

  it("is cut by a teleport, also by one that only the replay makes", function()
    local hero = spawn()
    hero:loadState(stateAt(2))
    hero:teleport(vector(9, 0, 0))
    assert.equal(9, hero:renderPosition().x)
    local other, _, state = walker()
    other:loadState(state)
    other:resimulate(8, function(tick)
      if tick == 7 then
        other:teleport(vector(50, 0, 0))
      end
    end)
    assert.equal(50, other:renderPosition().x)
  end)

  it("shows the player's own turn at once, and gives the look up to setLook", function()
    local hero = spawn()
    hero:loadState(stateAt(2, 30))
    hero.input:look(5, 0)
    Expect.near("yaw", hero:renderLook(), 5, 1e-9)
    hero.input:setLook(10)
    assert.same({ 10, 0 }, { hero:renderLook(), hero:renderPosition().x })
  end)

  it("shows in no state, hash, prediction or hook", function()
    local hero, sim = spawn()
    local plain = spawn()
    plain:setTuningLayer("file", { correctionTime = 0 })
    local seen
    hero:after("presentation", function()
      seen = hero:eyePosition().x
    end)
    for _, each in ipairs({ hero, plain }) do
      each:loadState(stateAt(2))
      each.sim:tick()
    end
    assert.same({ plain:saveState(), plain.sim:hash() }, { hero:saveState(), sim:hash() })
    assert.same({ plain:predict(0.1), 2 }, { hero:predict(0.1), seen })
    Expect.atMost("x", hero:renderPosition().x, 1)
  end)

  it("draws a proxy evenly between the states that it is sent that often", function()
    local source, proxy = spawn(), spawn({ correctionTime = 0.05 }, nil, true)
    source.input:setMove(1, 0)
    for frame = 0, 35 do
      if frame % 6 == 0 then
        Character.wait(source, 0.05)
        proxy:loadState(source:saveState())
      end
      proxy.sim:advance(frame == 0 and 0.05 / 6 + proxy.sim.dt or 0.05 / 6)
      if frame >= 6 then
        Expect.near("x", proxy:renderPosition().x, (frame + 1) * 0.2 / 6, 1e-5)
      end
    end
  end)
end)

describe("a load that is further off than correctionDistance", function()
  it("is cut, and so is its replay", function()
    local hero, server = walker(), walker()
    server:teleport(vector(40, 0, 0), 180)
    hero:loadState(server:saveState())
    hero:resimulate(8)
    Expect.vector(hero:renderPosition(), hero.position, 0.1)
    assert.near(180, hero:renderLook() % 360, 1e-9)
  end)

  it("is eased if the tuning allows that far", function()
    local hero = spawn({ correctionDistance = 50 })
    hero:loadState(stateAt(40))
    assert.near(0, hero:renderPosition().x, 1e-9)
  end)

  it("is not one that only takes back a fast character's own way", function()
    local hero, sim = spawn({ correctionDistance = 1, walkSpeed = 40 })
    hero.input:setMove(0, 1)
    sim:advance(0.25)
    local state = hero:saveState()
    sim:advance(0.25)
    local before = drawn(hero)
    hero:loadState(state)
    hero:resimulate(15, function()
      hero.input:setMove(0, 0.97)
    end)
    expectDrawn(hero, before)
  end)
end)
