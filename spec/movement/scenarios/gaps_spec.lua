local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local cos = Space.cos

local function doorway(scene, width)
  scene:box(0, 1, 0, 5, width / 2, 9)
  scene:box(0, 1, 0, 5, -9, -width / 2)
end

local function crack(scene, width)
  scene:box(-9, -width / 2, -9, 0)
  scene:box(width / 2, 9, -9, 0)
end

describe("gaps", function()
  for _, speed in ipairs({ 2, 100 }) do
    scenario(("passes a doorway 2 mm larger all round at %g m/s"):format(speed), function(scene, config)
      doorway(scene, 2 * config.radius + 0.004)
      scene:box(0, 1, config.height + 0.002, 5)
      local trace = scene:approach():walkTo(1.5, speed)
      Expect.onFloor(trace)
      Expect.atLeast("slowest speed", trace.slowest, speed * 0.99)
    end)

    scenario(("is pinned by a doorway just too narrow at %g m/s"):format(speed), function(scene, config)
      doorway(scene, 2 * (config.radius - config.skinWidth) - 0.004)
      local walker = scene:approach(0.1, 0.01)
      Expect.onFloor(walker:walkTo(1, speed))
      Expect.atMost("x", walker.position.x, 0)
      Expect.pinned(walker, speed)
    end)

    scenario(("is pinned by a lintel just too low at %g m/s"):format(speed), function(scene, config)
      scene:box(0, 1, config.height - config.skinWidth - 0.004, 5)
      local walker = scene:approach()
      Expect.onFloor(walker:walkTo(1, speed))
      Expect.atMost("x", walker.position.x, 0)
      Expect.pinned(walker, speed)
    end)
  end

  scenario("is guided into a tight doorway by its jamb", function(scene, config)
    doorway(scene, 2 * config.radius + 0.004)
    local walker = scene:approach(0.1, config.radius / 2)
    Expect.onFloor(walker:walk(1.2, 4))
    Expect.atLeast("x", walker.position.x, 1)
  end)

  scenario("keeps its speed along a tight corridor while pushing at one side", function(scene, config)
    doorway(scene, 2 * config.radius + 0.004)
    local walker = scene:approach(-config.radius)
    Expect.onFloor(walker:walkTo(0.8, 3, 50, function()
      Expect.near("speed along the corridor", walker.move.x / scene.dt, 3 * cos(50), 0.02)
    end))
  end)

  scenario("walks over a crack in the floor", function(scene, config)
    crack(scene, config.radius / 2)
    Expect.unhindered(scene:stand(-0.6, 0):walkTo(0.6, 2))
  end)

  scenario("is held by a shaft just too narrow, and jumps out", function(scene, config)
    crack(scene, 1.8 * config.radius)
    local walker = scene:place(0.02 * config.radius, 0.2)
    walker:land()
    walker:walk(0.2)
    Expect.atRest(walker)
    walker:jump(config.radius + 0.3)
    Expect.atLeast("apex", walker:land().highest, 0.29)
  end)

  scenario("falls freely down a shaft just wide enough", function(scene, config)
    crack(scene, 2 * config.radius + 0.004)
    local walker = scene:place(0, 0.1)
    local trace = walker:walk(0.7)
    Expect.near("y", walker.position.y, 0.1 - config.gravity * (trace.ticks * scene.dt) ^ 2 / 2, 0.002)
  end)
end)
