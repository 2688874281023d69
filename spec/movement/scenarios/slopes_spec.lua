local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local vector, cos, tan = Space.vector, Space.cos, Space.tan

describe("walkable slopes", function()
  for _, heading in ipairs({ 0, 50, 90, 140, 180 }) do
    scenario(("keeps speed and heading %d on exactly the limit"):format(heading), function(scene, config)
      local limit = config.maxSlopeAngle
      scene:slope(limit, 20)
      local walker = scene:stand(4, 4 * tan(limit), 0, limit)
      Expect.unhindered(walker:walk(0.4, 4, heading, function()
        Expect.atMost("velocity error", (walker.velocity - Space.along(heading, 4)):length(), 0.005)
        Expect.atMost("drift", (walker.move - Space.along(heading, 4 * scene.dt)):horizontalLength(), 1e-4)
        Expect.near("normal.y", scene.placement:localDirection(walker.groundHit.normal).y, cos(limit), 0.001)
      end))
      Expect.near("y", walker.position.y, walker.position.x * tan(limit) + config.radius * (1 / cos(limit) - 1), 0.003)
      Expect.atRest(walker)
    end)
  end

  for _, speed in ipairs({ 0.1, 5, 200 }) do
    scenario(("walks from a floor onto exactly the limit at %g m/s"):format(speed), function(scene, config)
      scene:slope(config.maxSlopeAngle, 60)
      scene:floor()
      local foot = -config.radius * tan(config.maxSlopeAngle / 2)
      Expect.unhindered(scene:stand(foot - 0.03, 0):walk(math.min(0.8, 15 / speed), speed))
    end)
  end

  scenario("crosses a sharp ridge and a valley at the limit", function(scene, config)
    local rise = 2 * tan(config.maxSlopeAngle)
    for x = 0, 4, 4 do
      scene:profile({ { x, 0 }, { x + 4, 0 }, { x + 2, rise } })
    end
    local trace = scene:approach():walkTo(9, 5)
    Expect.unhindered(trace)
    Expect.atMost("highest point", trace.highest, rise + 0.002)
  end)

  scenario("lands from a long fall without skidding", function(scene, config)
    scene:slope(config.maxSlopeAngle - 1, 20)
    local walker = scene:place(3, 20)
    walker.velocity = vector(0, -60, 0)
    walker:land()
    Expect.near("x", walker.position.x, 3, 0.002)
    Expect.atRest(walker)
  end)

  scenario("climbs along a wall that cuts the slope obliquely", function(scene)
    scene:slope(20, 20)
    scene:wall(30, -1)
    local walker = scene:stand(1, tan(20), 2.2, 20)
    Expect.grounded(walker:walk(1.2, 4, -10))
    Expect.near("speed along the wall", walker.velocity:dot(Space.along(30, 1)), 4 * cos(40), 0.02)
  end)
end)
