local Expect = require("spec.fixtures.expect")
local Scenario = require("spec.fixtures.resolver.scenario")
local Space = require("spec.fixtures.space")

local scenario = Scenario.declare
local vector, sin, cos = Space.vector, Space.sin, Space.cos

local function prism(sides)
  return function(scene, radius)
    local base = {}
    for i = 1, sides do
      base[i] = vector(radius, 0, 0) + Space.along(180 + 360 * i / sides, radius)
    end
    scene:extrusion(base, vector(0, 5, 0))
  end
end

local function upright(shape)
  return function(scene, radius)
    scene:round(shape, vector(radius, 1, 0), radius, 12)
  end
end

local PILLARS = {
  cylinder = upright("cylinder"),
  capsule = upright("capsule"),
  ["pillar of 5 sides"] = prism(5),
  ["pillar of 32 sides"] = prism(32),
}

local function expectToRound(walker, radius)
  local passed = radius + walker.config.radius
  local trace = walker:walk(4, 4, 0, function()
    Expect.atLeast("progress in a tick", walker.move.x, 0)
    return walker.position.x > passed
  end)
  Expect.onFloor(trace)
  Expect.atLeast("x", walker.position.x, passed)
  Expect.atLeast("ticks with a wallHit", trace.wallTicks, 1)
  Expect.near("sidestep", walker.position.z, passed, 0.06 * radius + 0.06)
end

describe("pillars", function()
  for name, build in pairs(PILLARS) do
    for _, radius in ipairs({ 0.03, 1.5 }) do
      scenario(("slides round a %s of radius %g"):format(name, radius), function(scene, config)
        build(scene, radius)
        expectToRound(scene:approach(0.1, 0.3 * (radius + config.radius)), radius)
      end)
    end

    scenario(("is pinned between a %s and a wall"):format(name), function(scene, config)
      build(scene, 0.5)
      scene:box(-9, 9, 0, 5, 0.5 + config.radius * 1.5, 9)
      local walker = scene:approach(0.2, 0.5)
      Expect.onFloor(walker:walk(1, 4))
      Expect.blocked(walker)
      Expect.pinned(walker, 4)
    end)
  end

  scenario("slides round a sphere", function(scene, config)
    scene:round("sphere", vector(1, config.height / 2, 0), 1)
    expectToRound(scene:approach(0.1, 0.4), 1)
  end)

  scenario("rests on top of a sphere, and slides off where it is too steep", function(scene, config)
    scene:floor()
    scene:round("sphere", vector(0, 3, 0), 2)
    local function over(degrees)
      local reach = 2 + config.radius
      local walker = scene:place(reach * sin(degrees), 3.01 + reach * cos(degrees) - config.radius)
      walker:land()
      return walker
    end
    local resting = over(config.maxSlopeAngle - 2)
    Expect.atLeast("y", resting.position.y, 3)
    Expect.atRest(resting)
    Expect.near("y", over(config.maxSlopeAngle + 2).position.y, 0, 0.002)
  end)

  scenario("steps onto a low cylinder", function(scene, config)
    scene:round("cylinder", vector(2, 0, 0), 2, 2 * config.stepHeight - 0.004)
    local walker = scene:approach(0.1, 0.5)
    Expect.unhindered(walker:walkTo(1, 4))
    Expect.near("y", walker.position.y, config.stepHeight - 0.002, 0.002)
  end, Scenario.canStep)
end)

describe("lying logs", function()
  for _, shape in ipairs({ "cylinder", "capsule" }) do
    local function log(scene, radius)
      scene:round(shape, vector(radius, radius, 0), radius, 20, Space.rotation("x", 90))
    end

    scenario("steps over a low " .. shape, function(scene, config)
      local radius = 0.45 * math.min(config.stepHeight, config.groundSnapDistance)
      log(scene, radius)
      local trace = scene:approach():walkTo(2 * radius + config.radius + 0.1, 2, 20)
      Expect.unhindered(trace)
      Expect.near("highest point", trace.highest, 2 * radius, 0.01)
    end, Scenario.canStep)

    scenario("slides along a high " .. shape, function(scene, config)
      log(scene, config.stepHeight + 0.1)
      local walker = scene:approach()
      Expect.onFloor(walker:walk(0.8, 4, 40))
      Expect.atMost("x", walker.position.x, config.stepHeight + 0.1)
      Expect.near("vz", walker.velocity.z, 4 * sin(40), 0.02)
    end)

    scenario("walks the length of a " .. shape, function(scene)
      log(scene, 0.4)
      local walker = scene:stand(0.45, 0.8)
      Expect.unhindered(walker:walk(0.5, 4, 90))
      Expect.atRest(walker)
    end)
  end
end)
