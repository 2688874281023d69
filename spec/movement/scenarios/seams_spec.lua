local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local vector, sin, tan = Space.vector, Space.sin, Space.tan

-- Each builds the piece between z0 and z1 of a barrier that faces -x.
local BARRIERS = {
  ["wall panels"] = function(scene, z0, z1)
    for y = 0, 3.5, 0.7 do
      scene:box(0, 1, y, y + 0.7, z0, z1)
    end
  end,
  ["overlapping panels"] = function(scene, z0, z1)
    scene:box(0, 0.05, 0, 4, z0 - 0.2, z1)
  end,
  ["kerb stones too high to climb"] = function(scene, z0, z1)
    scene:box(0, 2, 0, scene.config.stepHeight + 0.05, z0, z1)
  end,
  ["pieces of a steep slope"] = function(scene, z0, z1)
    scene:profile({ { 0, 0 }, { 4, 0 }, { 4, 4 * tan(scene.config.maxSlopeAngle + 10) } }, z0, z1)
  end,
  ["pieces of a wedge ceiling"] = function(scene, z0, z1)
    local height = scene.config.height
    scene:profile({ { -1, height + 0.6 }, { 1, height - 0.6 }, { 1, height + 0.6 } }, z0, z1)
  end,
}

local function inPieces(scene, build)
  for z = -1.5, 6, 0.5 do
    build(scene, z, z + 0.5)
  end
end

local function keepsSpeedAlongZ(speed)
  return function(walker)
    Expect.near("speed along the seams", walker.move.z / walker.dt, speed, speed * 0.01)
    Expect.near("vz", walker.velocity.z, speed, speed * 0.01)
  end
end

local function tile(scene, y0, y1)
  for x = -1.4, 2.8, 0.7 do
    for z = -1.4, 2.8, 0.7 do
      scene:box(x, x + 0.7, y0, y1, z, z + 0.7)
    end
  end
end

describe("seams", function()
  for name, build in pairs(BARRIERS) do
    for _, gait in ipairs({ { 5, 15 }, { 6, 60 }, { 50, 45 } }) do
      local speed, heading = gait[1], gait[2]
      scenario(("slides along %s at %g m/s, heading %d"):format(name, speed, heading), function(scene)
        inPieces(scene, build)
        local along = speed * sin(heading)
        Expect.onFloor(scene:approach(0.01):walk(math.min(0.8, 4 / along), speed, heading, keepsSpeedAlongZ(along)))
      end)
    end
  end

  scenario("jumps along wall panels to its full height", function(scene)
    inPieces(scene, BARRIERS["wall panels"])
    local walker = scene:approach(0)
    walker:walk(0.1, 4, 45)
    walker:jump(1.5)
    local trace = walker:land(1, 4, 45, keepsSpeedAlongZ(4 * sin(45)))
    Expect.near("apex", trace.highest, 1.5, 0.004)
    Expect.atMost("bonks", trace.bonks, 0)
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  for _, heading in ipairs({ 0, 45 }) do
    scenario(("walks over floor tiles and their corners, heading %d"):format(heading), function(scene)
      tile(scene, -0.3, 0)
      local trace = scene:stand(0, 0):walk(0.8, 3, heading, function(walker)
        Expect.near(
          "normal.y",
          walker.groundHit and scene.placement:localDirection(walker.groundHit.normal).y or 0,
          1,
          1e-5
        )
      end)
      Expect.unhindered(trace)
      Expect.atMost("bump", trace.highest - trace.lowest, 0.0005)
    end)
  end

  scenario("walks up a tessellated ramp at the limit", function(scene, config)
    local limit = config.maxSlopeAngle
    scene:tessellated(vector(0, 0, -3), vector(6, 6 * tan(limit), 0), vector(0, 0, 6), 20)
    Expect.unhindered(scene:stand(1.5, 1.5 * tan(limit), 0, limit):walk(0.7, 4, 20))
  end)

  scenario("slides straight down a tessellated steep slope", function(scene, config)
    local degrees = config.maxSlopeAngle + 5
    scene:floor()
    scene:tessellated(vector(0, 0, -3), vector(4, 4 * tan(degrees), 0), vector(0, 0, 6), 20)
    local walker = scene:placeOver(degrees, 2, 2 * tan(degrees), 0.07)
    walker:land()
    Expect.near("y", walker.position.y, 0, 0.002)
    Expect.near("z", walker.position.z, 0.07, 0.002)
  end)

  scenario("keeps its run when it bonks on ceiling tiles", function(scene, config)
    tile(scene, config.height + 0.05, config.height + 0.4)
    local walker = scene:approach(-config.radius)
    local trace = walker:walk(0.8, 3, 50, function()
      keepsSpeedAlongZ(3 * sin(50))(walker)
      if walker.grounded then
        walker:jump(1)
      end
    end)
    Expect.atLeast("bonks", trace.bonks, 3)
  end)
end)
