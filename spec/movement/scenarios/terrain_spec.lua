local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local vector, sin, tan = Space.vector, Space.sin, Space.tan

local function flat()
  return 0
end

describe("heightfields", function()
  for _, speed in ipairs({ 3, 12 }) do
    scenario(("walks over rolling ground at %g m/s"):format(speed), function(scene)
      local function roll(at)
        return 0.2 * math.cos(1.3 * at)
      end
      scene:heightfield(25, 0.5, roll, roll)
      local walker = scene:stand(-3, 0.4, -2)
      Expect.unhindered(walker:walkTo(3, speed, 33))
      Expect.atRest(walker)
    end)
  end

  scenario("slides along the foot of a cliff", function(scene, config)
    scene:heightfield(21, 0.5, function(x)
      return math.max(0, x) * tan(config.maxSlopeAngle + 10)
    end, flat)
    local walker = scene:stand(-config.radius, 0, -2)
    Expect.onFloor(walker:walk(1, 5, 50, function()
      Expect.near("speed along the cliff", walker.move.z / scene.dt, 5 * sin(50), 0.04)
    end))
  end)

  scenario("stops a fall of 200 m/s on a vertex", function(scene)
    scene:heightfield(5, 1, flat, flat)
    local walker = scene:place(0, 30)
    walker.velocity = vector(0, -200, 0)
    walker:land()
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  scenario("falls off the rim", function(scene, config)
    scene:heightfield(5, 1, flat, flat)
    local walker = scene:stand(1.5, 0)
    walker:walk(1, 5)
    Expect.atMost("y", walker.position.y, -config.radius)
  end)
end)
