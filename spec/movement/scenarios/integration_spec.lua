local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local vector, tan = Space.vector, Space.tan

describe("integration", function()
  for _, speed in ipairs({ 0.1, 4, 200 }) do
    scenario(("walks a floor at exactly %g m/s from the first tick"):format(speed), function(scene)
      local walker = scene:approach()
      local start = walker.position
      local trace = walker:walk(0.2, speed, 25)
      Expect.unhindered(trace)
      Expect.onFloor(trace)
      local wanted = Space.along(25, speed)
      Expect.atMost("drift", (walker.position - start - wanted * (trace.ticks * scene.dt)):length(), 0.002)
      Expect.atMost("velocity error", (walker.velocity - wanted):length(), 0.001)
      Expect.atRest(walker)
    end)
  end

  scenario("blends towards the input in the air, and falls as gravity says", function(scene, config)
    local walker, blend = scene:place(0, 0), config.airControlFactor * 10 * scene.dt
    walker.velocity = vector(0, 0, 3)
    local ticks = walker:walk(0.5, 5).ticks
    Expect.near("vx", walker.velocity.x, 5 * (1 - (1 - blend) ^ ticks), 0.001)
    Expect.near("vz", walker.velocity.z, 3 * (1 - blend) ^ ticks, 0.001)
    Expect.near("y", walker.position.y, -config.gravity * (ticks * scene.dt) ^ 2 / 2, 0.001)
  end)

  scenario("does not overshoot the input however strong the air control", function(scene, config)
    config.airControlFactor = 100
    local walker = scene:place(0, 0)
    walker:walk(scene.dt, 5)
    Expect.near("vx", walker.velocity.x, 5, 0.001)
  end)

  for _, height in ipairs({ 0.05, 2 }) do
    scenario(("peaks at %g m, unsnapped on the way up and down"):format(height), function(scene, config)
      local walker = scene:approach()
      walker:jump(height)
      local trace = walker:land()
      Expect.near("apex", trace.highest, height, config.gravity * scene.dt ^ 2 / 8 + 0.001)
      Expect.near("time in the air", trace.ticks * scene.dt, math.sqrt(8 * height / config.gravity), scene.dt + 0.003)
    end)
  end

  scenario("moves nothing when dt is 0", function(scene)
    scene:slope(20, 10)
    local walker = scene:stand(3, 3 * tan(20), 0, 20)
    walker.dt = 0
    walker:jump(1)
    Expect.atMost("move", walker:preview(vector(4, 0, 0)):length(), 0)
  end)
end)
