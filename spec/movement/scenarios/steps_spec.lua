local Expect = require("spec.fixtures.expect")
local Scenario = require("spec.fixtures.resolver.scenario")
local Space = require("spec.fixtures.space")

local scenario = Scenario.declare
local vector, tan = Space.vector, Space.tan

local function stepsWellOverTheSkin(config)
  return config.stepHeight >= 0.1
end

--- The lowest obstacle that must be refused: one lower than the skin may be walked through.
local function tooHigh(config)
  return math.max(config.stepHeight + 0.0025, 2 * config.skinWidth)
end

-- Each builds an obstacle from x = 0 with a flat top at `top`, and returns the x at which that top begins.
local FACES = {
  square = function(scene, top)
    scene:box(0, 40, 0, top)
    return 0
  end,
  steep = function(scene, top)
    local run = top / tan(scene.config.maxSlopeAngle + 8)
    scene:profile({ { 0, 0 }, { 40, 0 }, { 40, top }, { run, top } })
    return run
  end,
  raked = function(scene, top)
    local run = top / tan(88)
    scene:profile({ { 0, 0 }, { 40, 0 }, { 40, top }, { run, top } })
    return run
  end,
  bevelled = function(scene, top)
    local run = top / 3 / tan(scene.config.maxSlopeAngle + 8)
    scene:profile({ { 0, 0 }, { 40, 0 }, { 40, top }, { run, top }, { 0, top * 2 / 3 } })
    return run
  end,
  overhanging = function(scene, top)
    scene:box(0, 40, top * 0.8, top)
    return 0
  end,
}

local GAITS = { { 0.3, 0 }, { 5, 0 }, { 6, 75 }, { 60, 20 } }

local function expectClimb(walker, top, edge, speed, heading)
  local trace = walker:walkTo(edge + 0.05, speed, heading)
  Expect.unhindered(trace)
  Expect.near("y", walker.position.y, top, 0.002)
end

describe("steps", function()
  for face, build in pairs(FACES) do
    for _, gait in ipairs(GAITS) do
      local speed, heading = gait[1], gait[2]
      local how = ("at %g m/s, heading %d"):format(speed, heading)

      scenario(("climbs a step 2 mm under the limit, %s, %s"):format(face, how), function(scene, config)
        local top = config.stepHeight - 0.002
        local edge = build(scene, top)
        expectClimb(scene:approach(0.02), top, edge, speed, heading)
      end, Scenario.canStep)

      scenario(("refuses a step just over the limit, %s, %s"):format(face, how), function(scene, config)
        local edge = build(scene, tooHigh(config))
        local walker = scene:approach(0.02)
        Expect.onFloor(walker:walkTo(edge + 0.1, speed, heading))
        Expect.atMost("x", walker.position.x, edge)
        Expect.that(walker.wallHit, "no wallHit")
      end)
    end
  end

  scenario("climbs a thin rail and comes down behind it", function(scene, config)
    scene:box(0, 0.02, 0, math.min(config.stepHeight, config.groundSnapDistance) * 0.9)
    local walker = scene:approach()
    Expect.unhindered(walker:walkTo(config.radius + 0.2, 3))
    Expect.near("y", walker.position.y, 0, 0.002)
  end, Scenario.canStep)

  scenario("climbs a step by its corner", function(scene, config)
    local top = config.stepHeight - 0.002
    scene:turnedBox(vector(0, 0, 0), vector(9, top, 9), Space.rotation("y", 45), Space.ZERO)
    expectClimb(scene:approach(), top, 0.2, 3)
  end, Scenario.canStep)

  scenario("is not lifted by a step beside it when idle", function(scene, config)
    scene:box(0, 5, 0, config.stepHeight * 0.9)
    local walker = scene:approach(0.001)
    Expect.onFloor(walker:walk(0.2))
    Expect.onFloor(walker:walk(0.3, 4, 90))
  end, Scenario.canStep)

  scenario("does not add a step to a jump", function(scene, config)
    local top = 0.5 + config.radius + config.stepHeight * 0.5
    scene:box(0, 5, 0, top)
    local walker = scene:approach(0)
    walker:jump(0.5)
    Expect.atMost("apex", walker:land(2, 3).highest, 0.502)
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  scenario("does not use a sliver of a ledge to climb a wall", function(scene, config)
    scene:box(0, 5, 0, config.stepHeight * 0.9)
    scene:box(0.002, 5, 0, 6)
    local walker = scene:approach()
    Expect.atMost("highest point", walker:walk(0.6, 4).highest, config.stepHeight)
    Expect.blocked(walker)
    Expect.pinned(walker, 4)
  end, Scenario.canStep)

  scenario("does not step onto a top that is too steep", function(scene, config)
    local lip = config.stepHeight / 2
    scene:profile({ { 0, 0 }, { 4, 0 }, { 4, lip + 4 * tan(config.maxSlopeAngle + 5) }, { 0, lip } })
    Expect.onFloor(scene:approach():walk(0.6, 4))
  end, Scenario.canStep)

  for _, tilt in ipairs({ -20, -5, 5, 20 }) do
    local function tiltedSlab(scene, lip)
      scene:turnedBox(vector(0, -0.01, -9), vector(4, 0, 9), Space.rotation("z", tilt), vector(0, lip, 0))
    end

    scenario(("refuses a slab tilted by %d degrees whose lip is over the limit"):format(tilt), function(scene, config)
      tiltedSlab(scene, tooHigh(config))
      local walker = scene:approach()
      Expect.onFloor(walker:walkTo(1, 7))
      Expect.atMost("x", walker.position.x, 0)
    end)

    scenario(("climbs a slab tilted by %d degrees whose lip is under the limit"):format(tilt), function(scene, config)
      tiltedSlab(scene, config.stepHeight - 0.002)
      Expect.unhindered(scene:approach():walkTo(1, 4))
    end, Scenario.canStep)
  end

  for _, degrees in ipairs({ -15, 15 }) do
    --- A ramp through the origin that goes on `rise` higher from x = 0.
    local function steppedRamp(scene, rise)
      local fall = 6 * tan(degrees)
      scene:profile({ { -6, -5 }, { 0, -5 }, { 0, 0 }, { -6, -fall } })
      scene:profile({ { 0, -5 }, { 6, -5 }, { 6, rise + fall }, { 0, rise } })
      return scene:stand(-1.5, -1.5 * tan(degrees), 0, degrees)
    end

    for _, share in ipairs({ 0.5, 0.95 }) do
      scenario(("climbs %g of the limit on a ramp of %d degrees"):format(share, degrees), function(scene, config)
        Expect.unhindered(steppedRamp(scene, config.stepHeight * share):walkTo(1, 4))
      end, stepsWellOverTheSkin)
    end

    scenario(("refuses a step over the limit on a ramp of %d degrees"):format(degrees), function(scene, config)
      -- Going downhill, a top within four fifths of the limit above the foot's own contact is always climbed.
      local furthestContact = config.radius * (1 + Space.sin(math.abs(degrees)))
      local walker =
        steppedRamp(scene, math.max(config.stepHeight * 1.1, config.stepHeight * 0.81 - furthestContact * tan(degrees)))
      Expect.grounded(walker:walkTo(1, 4))
      Expect.atMost("x", walker.position.x, 0)
    end, stepsWellOverTheSkin)
  end

  scenario("climbs under a ceiling with 3 mm to spare", function(scene, config)
    local top = config.stepHeight / 2
    scene:box(0, 9, 0, top)
    scene:box(-9, 9, top + config.height + 0.003, 9)
    expectClimb(scene:approach(), top, 0.5, 4)
  end, Scenario.canStep)

  scenario("stops still at a step with too little headroom", function(scene, config)
    scene:box(0, 9, 0, config.stepHeight * 0.8)
    scene:box(-9, 9, config.height + config.stepHeight * 0.4, 9)
    local walker = scene:approach()
    local trace = walker:walkTo(1, 4)
    Expect.grounded(trace)
    Expect.atLeast("lowest point", trace.lowest, -0.002)
    Expect.atMost("x", walker.position.x, 0)
    Expect.pinned(walker, 4)
  end, stepsWellOverTheSkin)

  for _, share in ipairs({ 0.1, 0.5 }) do
    scenario(("slides along a high step with %g of the headroom for it"):format(share), function(scene, config)
      config.stepHeight = 1.9 * config.radius
      local top = config.stepHeight - 0.01
      scene:box(0, 9, 0, top)
      scene:box(-9, 9, config.height + top * share, 9)
      local walker = scene:approach()
      local from = walker.position.z
      Expect.grounded(walker:walk(1, 4, 30))
      Expect.near("the way along it", math.abs(walker.position.z - from), 2, 0.02)
    end)
  end
end)
