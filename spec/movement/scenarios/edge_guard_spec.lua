local Expect = require("spec.fixtures.expect")
local Random = require("spec.fuzz.random")
local Rough = require("spec.fixtures.resolver.rough")
local Scenario = require("spec.fixtures.resolver.scenario")
local Space = require("spec.fixtures.space")

local vector = Space.vector

local SEEDS = tonumber(os.getenv("SOAK_SEEDS") or 3)

local function scenario(name, script, appliesTo)
  Scenario.declare(name, function(scene, config)
    config.edgeGuard = true
    script(scene, config)
  end, appliesTo)
end

local function expectAtEdge(what, past, config)
  Expect.near(what, past, config.radius / 16, 0.002)
end

describe("the edge guard", function()
  for _, speed in ipairs({ 0.5, 5, 80 }) do
    scenario(("stops at a drop just deeper than a step, at %g m/s"):format(speed), function(scene, config)
      scene:box(-9, 0, -3, 0)
      scene:box(0, 9, -3, -config.stepHeight - 0.005)
      local walker = scene:stand(-0.3, 0, 0)
      local trace = walker:walk(1, speed)
      Expect.grounded(trace)
      Expect.that(trace.wallTicks == 0, "an edge is no wall")
      expectAtEdge("x", walker.position.x, config)
      Expect.near("y", walker.position.y, 0, config.radius / 400)
      Expect.atMost("speed", walker.velocity:length(), 1e-3)
      Expect.pinned(walker, speed, 0)
    end)
  end

  for _, heading in ipairs({ 5, 45, 85 }) do
    scenario(("slides along an edge that it meets at %d degrees"):format(heading), function(scene)
      scene:box(-9, 0, -1, 0)
      local walker = scene:stand(-0.05, 0, 0)
      Expect.grounded(walker:walk(1, 6, heading))
      local along = 6 * Space.sin(heading)
      Expect.near("z", walker.position.z, along, 0.02)
      Expect.vector(walker.velocity, { x = 0, z = along }, 0.02)
    end)
  end

  scenario("comes to rest in the corner of a platform, and between an edge and a wall", function(scene, config)
    scene:box(-9, 0, -1, 0, -9, 2)
    scene:turnedBox(vector(-9, 0, -1), vector(9, 5, 0), Space.rotation("y", 20), vector(0, 0, -3))
    for _, heading in ipairs({ 30, -60 }) do
      local walker = scene:stand(-1.5, 0, 0)
      Expect.grounded(walker:walk(2, 6, heading))
      Expect.near("x", walker.position.x, 0, config.radius / 15)
      Expect.atLeast("the way along the edge", math.abs(walker.position.z), 1.7)
      Expect.still(walker:walk(0.3, 6, heading))
    end
  end)

  scenario("follows the rim of a disc to its furthest point", function(scene, config)
    scene:round("cylinder", vector(0, -1, 0), 2, 2)
    local walker = scene:stand(0, 0, 1.9)
    Expect.grounded(walker:walk(3, 6))
    expectAtEdge("past the rim", walker.position:horizontalLength() - 2, config)
    Expect.near("z", walker.position.z, 0, 0.1)
    Expect.still(walker:walk(0.3, 6))
  end)

  scenario("keeps to the walkable top of a ball, and slides round it", function(scene)
    scene:round("sphere", vector(0, -3, 0), 3)
    local walker = scene:stand(0, 0, 0)
    Expect.grounded(walker:walk(1.5, 4, 90))
    Expect.grounded(walker:walk(4, 4, 0))
    Expect.near("z", walker.position.z, 0, 0.3)
    Rough.expectRestOrProgress(walker, 4, 0)
  end)

  scenario("stops at the brink of a long steep slope", function(scene, config)
    scene:profile({ { -9, -9 }, { 9 / Space.tan(70), -9 }, { 0, 0 }, { -9, 0 } })
    local walker = scene:stand(-1, 0, 0)
    Expect.grounded(walker:walk(1, 5, 20))
    expectAtEdge("x", walker.position.x, config)
  end)

  scenario("goes down and up a ramp along its open side, and stops at its ends", function(scene, config)
    local slope = config.maxSlopeAngle - 5
    scene:turnedBox(vector(-3, -0.05, -3), vector(3, 0, 0), Space.rotation("z", slope), Space.ZERO)
    local walker = scene:stand(0, 0, -0.2, slope)
    for _, way in ipairs({ { 150, -1 }, { 30, 1 } }) do
      Expect.grounded(walker:walk(2, 5, way[1]))
      Expect.near("x", walker.position.x, way[2] * 3 * Space.cos(slope), config.radius)
      Expect.near("z", walker.position.z, 0, config.radius / 4)
      Expect.still(walker:walk(0.3, 5, way[1]))
    end
  end)

  for _, tread in ipairs({ 0.5, 2 }) do
    scenario(("takes stairs with treads of %g radii, whatever the snap"):format(tread), function(scene, config)
      local run, rise = tread * config.radius, math.min(config.stepHeight, 0.8 * config.radius)
      config.groundSnapDistance = 0
      scene:box(-9, 0, -9, 0)
      for i = 1, 6 do
        scene:box((i - 1) * run, i < 6 and i * run or 30, -9, -i * rise)
      end
      local walker = scene:stand(-1, 0, 0)
      walker:walkTo(6 * run + 2, 3)
      Expect.near("y", walker.position.y, -6 * rise, 0.002)
      walker:walkTo(-2, 3)
      Expect.near("y", walker.position.y, 0, 0.002)
    end, Scenario.canStep)
  end

  for _, share in ipairs({ 0.5, 1 }) do
    scenario(("goes down square, bevelled and round steps of %g of the limit"):format(share), function(scene, config)
      local rise = share * config.stepHeight
      scene:box(-9, 0, -9, 0)
      scene:profile({ { 0, -9 }, { 3 + rise / Space.tan(70), -2 * rise }, { 3, -rise }, { 0, -rise } })
      scene:box(0, 6, -9, -2 * rise)
      scene:round("cylinder", vector(6, -3 * rise, 0), rise, 40, Space.rotation("x", 90))
      scene:box(0, 30, -9, -3 * rise)
      for _, heading in ipairs({ 0, 40 }) do
        local walker = scene:stand(-1, 0, 0)
        Expect.grounded(walker:walkTo(9, 4, heading))
        Expect.near("y", walker.position.y, -3 * rise, 0.002)
      end
    end, Scenario.canStep)
  end

  scenario("goes over the crest of a walkable slope, and on at its foot", function(scene, config)
    scene:floor()
    scene:profile({ { -9, 0 }, { 1 / Space.tan(config.maxSlopeAngle - 1), 0 }, { 0, 1 }, { -9, 1 } })
    Expect.unhindered(scene:stand(-1, 1, 0):walk(1.5, 4, 20))
  end)

  scenario("does not slow a walk over rolling hills", function(scene, config)
    local height = 0.3 * Space.tan(config.maxSlopeAngle)
    local function wave(at)
      return height * math.sin(2 * at)
    end
    scene:heightfield(24, 0.5, wave, wave)
    for heading = 0, 300, 60 do
      Expect.unhindered(scene:stand(0, 0.5, 0):walk(0.8, 5, heading))
    end
  end)

  scenario("walks over a gap that the foot spans, and stops at one that it does not", function(scene, config)
    scene:box(-9, 0, -1, 0)
    scene:box(config.radius, 3, -1, 0)
    scene:box(3 + 2 * config.radius, 9, -1, 0)
    local walker = scene:stand(-1, 0, 0)
    Expect.grounded(walker:walk(2, 4))
    expectAtEdge("x", walker.position.x - 3, config)
  end, function(config)
    return config.stepHeight > config.radius / 5
  end)

  scenario("lets one that has landed on an edge go along it and back, but no further out", function(scene, config)
    scene:box(-9, 0, -1, 0)
    local walker = scene:stand(0.7 * config.radius, 0, 0)
    Expect.grounded(walker:walk(1, 4, 45))
    Expect.vector(walker.position, { x = 0.7 * config.radius, z = 4 * Space.sin(45) }, 0.02)
    walker:walk(0.5, 4, 180)
    Expect.near("y", walker.position.y, 0, 0.001)
  end)

  scenario("lets a jump leave", function(scene)
    scene:floor()
    scene:box(-9, 0, 0, 3)
    local walker = scene:stand(-1, 3, 0)
    walker:walk(0.5, 5)
    walker:jump(1)
    walker:land(3, 5)
    Expect.near("y", walker.position.y, 0, 0.001)
  end)

  scenario("stops at a slanted edge within a plane", function(scene, config)
    local placement = scene.placement
    config.plane = { normal = placement:worldDirection(vector(0, 0, 1)), point = placement.origin }
    scene:turnedBox(vector(-20, -1, -20), vector(0, 0, 20), Space.rotation("y", 45), Space.ZERO)
    local walker = scene:stand(-1, 0, 0)
    Expect.grounded(walker:walk(1, 5))
    expectAtEdge("past the edge", walker.position.x * Space.cos(45), config)
    Expect.near("z", walker.position.z, 0, 2e-5)
    Expect.pinned(walker, 5, 0)
  end)

  for seed = 1, SEEDS do
    scenario("keeps a walker on a ragged, uneven island with seed " .. seed, function(scene, config)
      local random, radius = Random.new(seed), config.radius
      scene:box(-2 * radius, 2 * radius, -1, 0, -2 * radius, 2 * radius)
      for _ = 1, 14 do
        local at = vector(random:between(-7, 7), 0, random:between(-7, 7)) * radius
        local half = vector(random:between(0.3, 5), 0.5, random:between(0.3, 3)) * radius
        local turn = Space.rotation("y", random:between(0, 180)) * Space.rotation("z", random:between(0, 8))
        scene:turnedBox(half * -1, half, turn, at + vector(0, -half.y - random:between(0, config.stepHeight), 0))
      end
      config.flatBase = random:chance(0.3)
      local walker = scene:place(0, radius, 0)
      walker:land()
      for _ = 1, 20 do
        local speed, heading = random:between(5, 60) * radius, random:between(0, 360)
        walker:walk(0.4, speed, heading)
        Rough.expectRestOrProgress(walker, speed, heading)
        Expect.atLeast("y", walker.position.y, -config.stepHeight - 2 * radius)
      end
    end)

    scenario("does not snag on litter that is lower than a step with seed " .. seed, function(scene, config)
      local random = Random.new(seed)
      scene:floor()
      Rough.litter(scene, random, config)
      for _ = 1, 8 do
        local walker, goal =
          scene:stand(-4 * config.radius, 0, random:between(-2, 2) * config.radius), 12 * config.radius
        walker:walk(2, 20 * config.radius, random:between(-15, 15), function()
          return walker.position.x > goal
        end)
        Expect.atLeast("x", walker.position.x, goal)
      end
    end, Scenario.canStep)
  end
end)
