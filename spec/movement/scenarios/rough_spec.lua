local Expect = require("spec.fixtures.expect")
local Scenario = require("spec.fixtures.resolver.scenario")
local Space = require("spec.fixtures.space")

local scenario = Scenario.declare
local vector, tan = Space.vector, Space.tan

local function lowerThanAStep(config)
  return math.min(config.stepHeight, config.groundSnapDistance, config.radius) * 0.6
end

local function stud(scene, height)
  local half = height / 2
  local base = { vector(-half, 0, -half), vector(half, 0, -half), vector(half, 0, half), vector(-half, 0, half) }
  scene:pyramid(base, vector(0, height, 0))
end

describe("bumps", function()
  for _, aside in ipairs({ 0, 0.3, 0.7 }) do
    scenario(("rolls over a stud with a stride ending %g radii from its point"):format(aside), function(scene, config)
      stud(scene, lowerThanAStep(config))
      scene:floor()
      local stride = config.radius / 4
      local walker = scene:stand(-8 * stride, 0, aside * config.radius)
      Expect.unhindered(walker:walkTo(8 * stride, stride / scene.dt))
      Expect.near("y", walker.position.y, 0, 0.002)
    end, Scenario.canStep)
  end

  scenario("stops anywhere on a stud and sets off again", function(scene, config)
    stud(scene, lowerThanAStep(config))
    scene:floor()
    local walker = scene:stand(-2 * config.radius, 0, 0)
    for _, share in ipairs({ -0.5, -0.2, 0, 0.3, -0.3, 1.5 }) do
      Expect.unhindered(walker:walkTo(share * config.radius, 0.5))
      Expect.atRest(walker)
    end
  end, Scenario.canStep)

  scenario("crosses the toe of a spire that rises beside the way", function(scene, config)
    local degrees, radius = config.maxSlopeAngle + 10, config.radius
    local far = 3 / tan(degrees)
    scene:pyramid({ vector(0, 0, 0), vector(-far, 0, far), vector(far, 0, far) }, vector(0, 3, far))
    scene:floor()
    local walker = scene:stand(-3 * radius, 0, -0.9 * radius * tan(degrees / 2))
    local trace = walker:walkTo(3 * radius, 2)
    Expect.unhindered(trace)
    Expect.atLeast("highest point", trace.highest, 0.005 * radius)
  end, function(config)
    return config.stepHeight >= config.radius
  end)

  scenario("does not mount a cliff that it walks along", function(scene, config)
    scene:slope(config.maxSlopeAngle + 5, 20)
    Expect.onFloor(scene:approach(0):walk(1.5, 4, 86))
  end)

  scenario("steps onto a stone that is level with its foot on ground that falls away steeply", function(scene, config)
    local degrees = config.maxSlopeAngle - 2
    scene:slope(-degrees, 9, vector(-3, 3 * tan(degrees), 0))
    scene:box(0, 9, -0.02, config.radius * tan(degrees))
    local walker = scene:stand(-2.9, 2.9 * tan(degrees), 0, degrees)
    Expect.unhindered(walker:walkTo(1, 3))
  end, function(config)
    return config.stepHeight >= 0.1
  end)
end)

describe("dead ends", function()
  --- A steep bank that rises along +x, and a ledge on it that ends at z = 0.
  local function ledgeOnBank(scene, config)
    local degrees = config.maxSlopeAngle + 8
    scene:floor()
    scene:slope(degrees, 20)
    local top = 1.2 * config.radius + config.stepHeight
    scene:box(-9, 9, 0, top, -9, 0)
    return scene:stand(-1, top, -config.radius)
  end

  scenario("walks off the end of a ledge beside a bank that it only brushes", function(scene, config)
    local walker = ledgeOnBank(scene, config)
    walker:walk(1, 4)
    walker:walk(1.5, 4, 85)
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  scenario("stays on that ledge while it pushes up the bank, and is free when it turns", function(scene, config)
    local walker = ledgeOnBank(scene, config)
    config.groundSnapDistance, config.stepHeight = 0.05, math.min(config.stepHeight, 0.05)
    Expect.grounded(walker:walk(12 * config.radius + 4, 1.5, 10))
    Expect.blocked(walker)
    Expect.still(walker:walk(0.2, 1.5, 10))
    walker:walk(1.5, 4, 110)
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  scenario("creeps off a ledge, however slowly", function(scene, config)
    scene:floor()
    local drop = config.groundSnapDistance + config.stepHeight + 1.5 * config.radius
    scene:box(-9, 0, 0, drop)
    local walker = scene:stand(-0.1, drop)
    walker:walkTo(config.radius - 0.03, 1)
    walker:walk(1.5, 0.05)
    walker:land()
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  for _, depth in ipairs({ 1.6, 10 }) do
    scenario(("drops %g radii down a shaft that it barely fits"):format(depth), function(scene, config)
      config.groundSnapDistance, config.stepHeight = 0.05, 0.05
      scene:floor()
      scene:box(-9, 0, 0, depth * config.radius)
      scene:box(2 * config.radius + 0.005, 9, 0, 20)
      local walker = scene:stand(-0.1, depth * config.radius)
      walker:walk(2.5, 2)
      Expect.near("y", walker.position.y, 0, 0.002)
    end)
  end

  scenario("slides off the end of a ledge along a wall that it pushes nearly head on", function(scene, config)
    scene:floor()
    scene:box(-9, 0, 0, 3, -9, 0)
    scene:box(0, 9, 0, 20)
    local walker = scene:stand(-config.radius - 0.01, 3, 0)
    walker:walk(4 * config.radius + 1.5, 4, 5)
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  scenario("drops into a chute that leads back under the ledge", function(scene, config)
    local width = 3 * config.radius
    local depth = config.height + 2 * config.radius + config.stepHeight
    scene:box(-9, 0, -0.1, 0)
    scene:box(width, 9, -depth, 9)
    local bottom = -depth - 9 * tan(config.maxSlopeAngle + 10)
    scene:profile({ { width, -depth }, { width - 9, bottom }, { width, bottom } })
    local walker = scene:stand(-0.1, 0)
    walker:walk(2.5, 2)
    Expect.atMost("x", walker.position.x, 0)
    Expect.atMost("y", walker.position.y, -depth)
  end)

  scenario("is not held on a cliff by a claim to be grounded and a push uphill", function(scene, config)
    local degrees = config.maxSlopeAngle + 10
    scene:floor()
    scene:slope(degrees, 20)
    local walker = scene:place(4 / tan(degrees), 4 + config.radius * (1 / Space.cos(degrees) - 1))
    walker.grounded = true
    walker:walk(2, 4)
    Expect.near("y", walker.position.y, 0, 0.002)
  end)
end)

describe("flatBase on rough ground", function()
  scenario("stands still beside a corner that several faces share", function(scene, config)
    config.flatBase = true
    local r = config.radius
    local corner = vector(0, 0, 0)
    scene:sheet({ corner, vector(-r, 0.1 * r, 0.1 * r), vector(0.05 * r, -0.25 * r, -0.6 * r) })
    scene:sheet({ corner, vector(-0.6 * r, 0.2 * r, 0.8 * r), vector(-0.2 * r, 0.15 * r, 0.5 * r) })
    for heading = -80, 80, 20 do
      local at = Space.along(heading, 0.45 * r)
      local walker = scene:place(at.x, 0.5 * r, at.z)
      walker:land()
      walker:walk(0.1)
      Expect.atRest(walker)
    end
  end)

  scenario("is not lifted onto a kerb that it only touches", function(scene, config)
    config.flatBase = true
    scene:floor()
    scene:box(0, 9, 0, config.radius * 0.98)
    local walker = scene:place(-config.radius + 0.0003, 0, 0)
    walker.grounded = true
    Expect.onFloor(walker:walk(0.2))
  end)

  scenario("starts up a step under a ceiling as far as a round base does", function(scene, config)
    local top = config.stepHeight / 2
    scene:box(0, 9, 0, top)
    scene:box(-9, 9, config.height + top / 2, 9)
    local round, flat = scene:approach(), scene:approach()
    round:walkTo(1, 1)
    config.flatBase = true
    flat:walkTo(1, 1)
    Expect.near("x", flat.position.x, round.position.x, 0.002)
  end, Scenario.canStep)
end)

describe("a jump under a slanted up", function()
  for _, run in ipairs({ { 0.05, 8 }, { 0.3, 20 }, { 0.6, 40 } }) do
    for name, half in pairs({ ["a wide floor"] = 50, ["a narrow block"] = 2.5 }) do
      local height, speed = run[1], run[2]
      scenario(("peaks at %g m from %s at %g m/s"):format(height, name, speed), function(scene, config)
        scene:box(-half, half, -2 * half, 0, -half, half)
        local walker = scene:stand(0, 0)
        scene.dt, walker.dt = 1 / 30, 1 / 30
        walker.velocity = vector(speed, 0, 0)
        walker:jump(height)
        Expect.near("peak", walker:walk(0.4, speed).highest, height, config.gravity * walker.dt ^ 2 / 8 + 0.001)
      end, function(_, variant)
        return variant.tilt
      end)
    end
  end
end)

describe("a ceiling that the head touches", function()
  scenario("is no step for a ball that has nothing under it", function(scene, config)
    config.height = 2 * config.radius
    config.stepHeight = config.height
    local y = config.height
    scene:sheet({ vector(-9, y, -9), vector(9, y, -9), vector(9, y, 9), vector(-9, y, 9) })
    local walker = scene:place(0, 0)
    walker.grounded = true
    Expect.atMost("highest point", walker:walk(0.1, 2).highest, 0.001)
  end)
end)

describe("a sliver of a ledge that the foot stands against", function()
  scenario("does not hide the floor", function(scene, config)
    local r = config.radius
    local top, depth = r / 2, math.min(0.02, r / 10) / 2
    config.stepHeight = r
    local reach = math.sqrt(r * r - (r - top) ^ 2)
    scene:floor()
    scene:box(0, 5, 0, top)
    scene:box(depth, 5, top, top + 1.4 * depth)
    for i = -4, 4 do
      local walker = scene:place(-reach + i * 1e-6, 0, 0)
      walker.grounded = true
      Expect.unhindered(walker:walk(0.1, 1, 90))
      Expect.near("y", walker.position.y, 0, 0.002)
    end
  end)
end)
