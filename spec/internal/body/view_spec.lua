local Character = require("spec.fixtures.character")
local Simulation = require("characterController.simulation")
local Testing = require("characterController.testing")

local onPlain, vector = Character.onPlain, Character.vector

Character.atEachRate(describe, "the view", function(rate)
  --- The eyes' fastest rise or fall, over frames that are shorter than a tick.
  local function fastestEye(run, seconds)
    run.sim:advance(0)
    local fastest, last = 0, run.hero:eyePosition().y
    for _ = 1, seconds * 500 do
      run.sim:advance(1 / 500)
      local now = run.hero:eyePosition().y
      fastest, last = math.max(fastest, math.abs(now - last) * 500), now
    end
    return fastest
  end

  it("moves evenly at a frame rate that fits no tick", function()
    local run = onPlain({}, rate):move(1, 0)
    run.sim:advance(0.1)
    local last = run.hero:renderPosition().x
    for _ = 1, 100 do
      run.sim:advance(1 / 144)
      local now = run.hero:renderPosition().x
      assert.near(4 / 144, now - last, 1e-5)
      last = now
    end
  end)

  it("does not slide through a teleport", function()
    local run = onPlain({}, rate):move(1, 0)
    run.sim:advance(0.101)
    run.hero:teleport(vector(50, 0, 50))
    assert.same(vector(50, 0, 50), run.hero:renderPosition())
    assert.same(vector(50, 1.65, 50), run.hero:eyePosition())
  end)

  it("lowers the eyes smoothly with the head", function()
    local run = onPlain({}, rate):press("crouch")
    assert.is_true(fastestEye(run, 1) < 0.8 * 14)
    assert.near(0.85, run.hero:eyePosition().y, 1e-4)
    run.hero:setTuning({ eyeSmoothing = 0 })
    assert.near(1.65, run:release("crouch"):tick().hero:eyePosition().y, 1e-6)
  end)

  for _, height in ipairs({ 0.28, -0.28 }) do
    it(("smooths a step of %g m"):format(height), function()
      local course = Testing.course():floor(1):step(height, 20)
      local run = course:run({ tickRate = rate }):move(0, 1)
      local smooth = fastestEye(run, 1.5)
      local raw = fastestEye(course:run({ tickRate = rate, tuning = { eyeSmoothing = 0 } }):move(0, 1), 1.5)
      assert.is_true(smooth < 0.28 * 14 and smooth < raw * 0.7, smooth .. " against " .. raw)
      assert.near(1.65 + height, run.hero:eyePosition().y, 1e-4)
    end)
  end

  it("does not lag on a ramp or in a jump", function()
    local run = Testing.course():ramp(20, 30):run({ tickRate = rate }):move(0, 1):wait(1.5)
    assert.near(1.65, run.hero:eyePosition().y - run.hero.position.y, 1e-3)
    assert.near(1.65, run:press("jump"):wait(0.1).hero:eyePosition().y - run.hero.position.y, 1e-3)
  end)
end)

describe("the eyes of a capsule that waits to grow", function()
  it("neither sink nor rise out of it", function()
    local run = Testing.course():ceiling(4, 2):floor(20):run({ position = vector(0, 0, -2) })
    run.hero:setTuning({ height = 2.5 })
    assert.near(1.65, run:wait(1).hero:eyePosition().y, 1e-4)
    run.hero:setTuning({ eyeHeight = 2.3 })
    assert.near(1.8, run:wait(1).hero:eyePosition().y, 1e-4)
    assert.near(2.3, run:move(0, 1):wait(2).hero:eyePosition().y, 1e-4)
  end)
end)

describe("low eyes", function()
  it("do not crouch below the feet", function()
    assert.near(0, onPlain({ eyeHeight = 0.5 }):press("crouch"):wait(1).hero:eyePosition().y, 1e-4)
  end)
end)

describe("on a platform that moves and turns, between ticks,", function()
  local hero, sim

  before_each(function()
    local deck = { id = "deck", shape = "cylinder", radius = 4, height = 1, motion = "kinematic" }
    hero = Character.among({ deck }, { position = Character.vector(0, 0.5, 0) })
    sim = hero.sim
    sim.world:setVelocity("deck", Character.vector(6, 0, 0), Character.vector(0, 90, 0))
    sim:advance(0.1)
  end)

  it("renderTransform keeps the platform under its rider, and both move evenly", function()
    local last = sim:renderTransform("deck").x
    for _ = 1, 50 do
      sim:advance(1 / 144)
      local x = sim:renderTransform("deck").x
      assert.near(6 / 144, x - last, 1e-6)
      assert.near(x, hero:renderPosition().x, 1e-4)
      assert.near(x, sim:renderTransform(hero.id).x, 1e-4)
      last = x
    end
  end)

  it("renderLook turns evenly, in step with the drawn platform", function()
    local last = hero:renderLook()
    for _ = 1, 50 do
      sim:advance(1 / 144)
      local yaw, _, rotation = hero:renderLook(), sim:renderTransform("deck")
      assert.near(90 / 144, yaw - last, 1e-4)
      assert.near(math.deg(2 * math.asin(rotation.y)), yaw, 1e-3)
      last = yaw
    end
  end)

  it("renderLook shows the player's own turn at once", function()
    sim:advance(1 / 144)
    local before = hero:renderLook()
    hero.input:look(30, -10)
    local yaw, pitch = hero:renderLook()
    assert.near(before + 30, yaw, 1e-9)
    assert.equal(-10, pitch)
  end)

  it("renderTransform stays in step when the host steps the world at its own rate", function()
    local hosted = Simulation.new({ world = sim.world, stepWorld = false })
    local start = sim.world:getTransform("deck")
    sim:despawn(hero.id)
    local rider, owed = hosted:spawn({ position = Character.vector(start.x, 0.5, 0) }), 0
    for frame = 1, 50 do
      owed = owed + 120 / 144
      if owed >= 1 - 1e-9 then
        owed = owed - 1
        sim.world:step(1 / 120)
      end
      hosted:advance(1 / 144)
      if frame > 10 then
        assert.near(rider:renderPosition().x, hosted:renderTransform("deck").x, 1e-4)
      end
    end
  end)

  it("renderTransform names a body that there is not", function()
    assert.matches("absent", select(2, pcall(sim.renderTransform, sim, "absent")))
  end)
end)
