local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local sin, cos = Space.sin, Space.cos

describe("walls and corners", function()
  for _, speed in ipairs({ 0.1, 4, 200 }) do
    scenario(("stops against a wall at %g m/s"):format(speed), function(scene, config)
      scene:box(0, 0.01, 0, 5)
      local walker = scene:approach(0.02)
      Expect.onFloor(walker:walk(0.4, speed))
      Expect.near("x", walker.position.x, -config.radius, config.skinWidth + 0.0005)
      Expect.atMost("speed", walker.velocity:length(), 0.001)
      Expect.blocked(walker)
      Expect.near("normal", scene.placement:localDirection(walker.wallHit.normal).x, -1, 1e-4)
      Expect.pinned(walker, speed)
    end)

    scenario(("is not _blocked while it slides at %g m/s"):format(speed), function(scene)
      scene:box(0, 1, 0, 5)
      local walker = scene:approach(0)
      walker:walk(0.3, speed, 20)
      Expect.near("vz", walker.velocity.z, speed * sin(20), speed * 0.001)
      Expect.that(walker.wallHit and not walker.wallHit._blocked, "expected a wallHit without _blocked")
    end)
  end

  for _, opening in ipairs({ 5, 20, 60, 90, 135, 176 }) do
    for _, speed in ipairs({ 3, 80 }) do
      scenario(("is pinned in a corner of %d degrees at %g m/s"):format(opening, speed), function(scene, config)
        scene:wall(180 - opening / 2, -1)
        scene:wall(180 + opening / 2, 1)
        local apex = config.radius / sin(opening / 2)
        local walker = scene:approach(apex - config.radius + 0.3)
        Expect.onFloor(walker:walk(0.5, speed, 1))
        Expect.near("x", walker.position.x, -apex, config.skinWidth / sin(opening / 2) + 0.001)
        Expect.blocked(walker)
        Expect.pinned(walker, speed, 1)
      end)
    end

    scenario(("jumps to its full height in a corner of %d degrees"):format(opening), function(scene, config)
      scene:wall(180 - opening / 2, -1)
      scene:wall(180 + opening / 2, 1)
      local walker = scene:approach(config.radius / sin(opening / 2) - config.radius + 0.1)
      walker:walk(0.1, 4)
      walker:jump(0.8)
      Expect.near("apex", walker:land(1, 4).highest, 0.8, 0.004)
      Expect.near("y", walker.position.y, 0, 0.002)
    end)
  end

  for _, bend in ipairs({ -10, -0.5, 0.5, 10 }) do
    scenario(("slides past a bend of %g degrees in a wall"):format(bend), function(scene, config)
      scene:wall(180, -1)
      scene:wall(bend, 1)
      local walker = scene:approach(0.5, -config.radius - 0.01)
      local trace = walker:walk(1, 4, 30)
      Expect.onFloor(trace)
      Expect.atLeast("slowest speed", trace.slowest, 4 * cos(30 - math.min(bend, 0)) * 0.98)
    end)
  end
end)
