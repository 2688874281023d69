local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local tan = Space.tan

describe("ground snap", function()
  for _, speed in ipairs({ 1, 25 }) do
    scenario(("follows a drop just within reach at %g m/s"):format(speed), function(scene, config)
      local drop = config.groundSnapDistance - 0.003
      scene:floor()
      scene:box(-5, 0, 0, drop)
      local walker = scene:stand(-0.1, drop)
      Expect.unhindered(walker:walkTo(config.radius + 0.1, speed))
      Expect.near("y", walker.position.y, 0, 0.002)
    end)

    scenario(("falls off a ledge out of reach at %g m/s"):format(speed), function(scene, config)
      local drop = config.groundSnapDistance + config.radius + config.stepHeight + 0.1
      scene:floor()
      scene:box(-5, 0, 0, drop)
      local walker = scene:stand(-0.1, drop)
      Expect.atLeast("ticks in the air", walker:walkTo(config.radius + 0.1, speed).airTicks, 1)
      walker:land()
      Expect.near("y", walker.position.y, 0, 0.002)
    end)
  end

  scenario("stands on a ledge with its axis past the edge, and reports the top's normal", function(scene, config)
    scene:box(-5, 0, -3, 0)
    local walker = scene:stand(config.radius * 0.3, 0)
    Expect.atRest(walker)
    Expect.near("normal.y", scene.placement:localDirection(walker.groundHit.normal).y, 1, 1e-4)
  end)

  scenario("still walks a floor and climbs a ramp with a snap distance of 0", function(scene, config)
    config.groundSnapDistance = 0
    scene:slope(20, 10)
    Expect.unhindered(scene:approach():walkTo(2, 4))
  end)

  scenario("is not lifted onto a deck overhead at 200 m/s", function(scene, config)
    scene:box(0, 45, config.height + 0.05, config.height + 0.1)
    local trace = scene:approach():walkTo(30, 200)
    Expect.onFloor(trace)
    Expect.unhindered(trace)
  end)

  for _, speed in ipairs({ 30, 200 }) do
    scenario(("keeps its ground before a ledge above a step at %g m/s"):format(speed), function(scene, config)
      scene:box(0, 40, 0, config.stepHeight + 0.05)
      local walker = scene:approach()
      Expect.onFloor(walker:walk(0.15, speed))
      Expect.atMost("x", walker.position.x, 0)
    end)
  end

  scenario("does not stick to a ramp that it jumps from", function(scene, config)
    scene:slope(config.maxSlopeAngle - 5, 20)
    local walker = scene:stand(3, 3 * tan(config.maxSlopeAngle - 5), 0, config.maxSlopeAngle)
    local start = walker.position
    walker:jump(0.5)
    Expect.near("apex", walker:land().highest - start.y, 0.5, 0.004)
    Expect.atMost("drift", (walker.position - start):length(), 0.002)
  end)
end)
