local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local vector, cos, tan = Space.vector, Space.cos, Space.tan

--- Bunny-hops into whatever is ahead, which must never give footing nor more height than one jump's energy.
local function expectNoRatchet(walker, heading)
  local trace = walker:walk(2.5, 4, heading, function()
    if walker.grounded then
      Expect.atMost("height of footing", walker.position.y, 0.002)
      walker:jump(0.8)
    end
  end)
  Expect.atMost("highest point", trace.highest, 0.8 + 4 ^ 2 / (2 * walker.config.gravity))
  Expect.atLeast("landings", trace.ticks - trace.airTicks, 2)
end

--- Two faces whose crease rises along +x, itself above the limit.
local function innerCorner(scene, config)
  local degrees = math.deg(math.atan(tan(config.maxSlopeAngle + 3) / cos(45)))
  scene:slope(degrees, 10, nil, 45)
  scene:slope(degrees, 10, nil, -45)
end

--- Four faces just above the limit, with a ridge between two of them, gentler than it, pointing at the walker.
local function pyramid(scene, config)
  local base = { vector(0, 0, 0), vector(6, 0, 6), vector(12, 0, 0), vector(6, 0, -6) }
  scene:pyramid(base, vector(6, 6 * cos(45) * tan(config.maxSlopeAngle + 3), 0))
end

describe("steep slopes", function()
  for _, excess in ipairs({ 0.5, 20 }) do
    for _, speed in ipairs({ 0.5, 6, 200 }) do
      scenario(("refuses %g degrees over the limit at %g m/s"):format(excess, speed), function(scene, config)
        scene:slope(config.maxSlopeAngle + excess, 20)
        local walker = scene:approach(0)
        Expect.onFloor(walker:walk(0.1 + config.radius / speed, speed))
        Expect.pinned(walker, speed)
      end)
    end

    scenario(("is not climbed by jumps at %g degrees over the limit"):format(excess), function(scene, config)
      scene:slope(config.maxSlopeAngle + excess, 20)
      expectNoRatchet(scene:approach(), 15)
    end)

    for _, push in ipairs({ 0, 8 }) do
      scenario(
        ("slides down %g degrees over the limit against a push of %g m/s"):format(excess, push),
        function(scene, config)
          local degrees = config.maxSlopeAngle + excess
          scene:floor()
          scene:slope(degrees, 20)
          local walker = scene:placeOver(degrees, 2 / tan(degrees), 2)
          local slid = false
          local trace = walker:land(3, push, 0, function()
            slid = slid or walker.sliding
            Expect.that(walker.groundHit or not slid, "groundHit came and went during the slide")
            Expect.atMost("rise in a tick", walker.move.y, 1e-4)
          end)
          Expect.atLeast("ticks with _sliding", trace.slideTicks, trace.ticks / 2)
          Expect.near("y", walker.position.y, 0, 0.002)
        end
      )
    end
  end

  for name, build in pairs({ ["an inner corner"] = innerCorner, ["the ridge of a pyramid"] = pyramid }) do
    scenario("does not walk up " .. name, function(scene, config)
      build(scene, config)
      Expect.onFloor(scene:approach():walk(1, 5))
    end)

    scenario("does not jump up " .. name, function(scene, config)
      build(scene, config)
      expectNoRatchet(scene:approach(), 0)
    end)
  end

  scenario("slides out of an inner corner", function(scene, config)
    innerCorner(scene, config)
    scene:floor()
    local walker = scene:placeOver(config.maxSlopeAngle + 3, 2, 2 * tan(config.maxSlopeAngle + 3) + config.radius)
    walker:land()
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  scenario("does not walk from a walkable slope onto a steep one", function(scene, config)
    scene:slope(15, 10, vector(-5, -5 * tan(15), 0))
    scene:slope(config.maxSlopeAngle + 5, 10)
    local walker = scene:stand(-1.5, -1.5 * tan(15), 0, 15)
    local trace = walker:walk(0.8, 4)
    Expect.grounded(trace)
    Expect.atMost("highest point", trace.highest, config.radius * (1 / cos(15) - 1))
    Expect.pinned(walker, 4)
  end)

  scenario("walks off a plateau and slides down its flank", function(scene, config)
    local run = 4 / tan(config.maxSlopeAngle + 10)
    scene:floor()
    scene:profile({ { -5, 0 }, { run, 0 }, { 0, 4 }, { -5, 4 } })
    local walker = scene:stand(-0.1, 4)
    walker:walk(2, 1.5, 0, function()
      return not walker.grounded
    end)
    walker:land()
    Expect.near("y", walker.position.y, 0, 0.002)
  end)
end)
