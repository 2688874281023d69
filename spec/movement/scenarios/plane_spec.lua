-- The plane is z = 0 of each scene, which the variants turn, tilt and move far from the origin.
local Expect = require("spec.fixtures.expect")
local Random = require("spec.fuzz.random")
local Rough = require("spec.fixtures.resolver.rough")
local Scenario = require("spec.fixtures.resolver.scenario")
local Space = require("spec.fixtures.space")

local scenario, vector = Scenario.declare, Space.vector

local SEEDS = tonumber(os.getenv("SOAK_SEEDS") or 3)

local function lock(scene, z)
  local placement = scene.placement
  scene.config.plane =
    { normal = placement:worldDirection(vector(0, 0, 3)), point = placement:worldPoint(vector(7, 2, z or 0)) }
end

local function inPlane(walker)
  Expect.near("z", walker.position.z, 0, 2e-5)
  Expect.near("the speed across", walker.velocity.z, 0, 1e-4)
end

local function expectStopped(walker, speed)
  walker:walk(2, speed, 0, inPlane)
  Expect.blocked(walker)
  Expect.atMost("speed", walker.velocity:length(), 1e-6)
  Expect.pinned(walker, speed, 0)
end

describe("a plane", function()
  scenario("takes from the input, the velocity and gravity what lies across it", function(scene)
    lock(scene)
    local walker = scene:approach()
    walker:walk(0.2, 4, 60, inPlane)
    Expect.near("speed", walker.velocity.x, 2, 1e-4)
    walker.velocity = vector(1, 5, 9)
    walker:land(3, 4, 90, inPlane)
  end)

  for _, slant in ipairs({ 3, 20, 45, 80 }) do
    scenario(("has a walker stopped by a wall at %d degrees to it"):format(slant), function(scene, config)
      lock(scene)
      scene:floor()
      scene:turnedBox(vector(-30, -1, -0.1), vector(30, 8, 0), Space.rotation("y", -slant), Space.ZERO)
      local touching = -config.radius / Space.sin(slant)
      local walker = scene:stand(touching - 1, 0, 0)
      expectStopped(walker, 5)
      walker:walk(0.5, 5)
      Expect.near("x", walker.position.x, touching, 0.01)
      walker:jump(1)
      walker:land(3, 5, 0, inPlane)
      Expect.near("x after a jump", walker.position.x, touching, 0.01)
    end)
  end

  for _, share in ipairs({ 0.1, 0.6, 0.95 }) do
    scenario(("has a walker stopped by a post that is %g of the way aside"):format(share), function(scene, config)
      lock(scene)
      scene:floor()
      local apart = config.radius + 0.5
      scene:round("cylinder", vector(0, 2, share * apart), 0.5, 6)
      local walker = scene:stand(-3, 0, 0)
      expectStopped(walker, 30)
      walker:walk(0.5, 5)
      Expect.near("x", walker.position.x, -apart * math.sqrt(1 - share * share), 0.005)
    end)
  end

  scenario("lets a walker brush along a wall of pieces that lies beside it", function(scene, config)
    lock(scene)
    for x = -2, 8 do
      scene:box(x, x + 1, 0, 4, config.radius, 3)
    end
    Expect.unhindered(scene:approach():walk(1, 5, 0, inPlane))
  end)

  scenario("holds a character on a steep slope that falls across it, and lets it walk and jump", function(scene)
    lock(scene)
    scene:slope(70, 20, vector(0, -10 * Space.sin(70), -10 * Space.cos(70)), 90)
    local walker = scene:placeOver(70, 0, 1, 0)
    walker:land(3, 0, 0, inPlane)
    Expect.atRest(walker)
    Expect.grounded(walker:walk(1, 3, 0, inPlane))
    Expect.near("x", walker.position.x, 3, 0.1)
    walker:jump(1)
    Expect.atLeast("ticks in the air", walker:land(3, 0, 0, inPlane).airTicks, 5)
  end)

  scenario("slides a character down a steep slope that falls askew, within the plane", function(scene)
    lock(scene)
    scene:floor()
    scene:slope(75, 20, Space.ZERO, 40)
    local walker = scene:placeOver(75, 1, 4, 0)
    Expect.atLeast("ticks of sliding", walker:land(3, 0, 0, inPlane).slideTicks, 1)
    Expect.near("y", walker.position.y, 0, 0.002)
  end)

  scenario("lets the round foot run along an edge that lies beside the axis", function(scene, config)
    lock(scene)
    scene:box(-9, 9, -1, 0, 0.6 * config.radius, 5)
    local walker = scene:stand(-2, 0, 0)
    Expect.unhindered(walker:walk(1, 4, 0, inPlane))
    Expect.atRest(walker)
  end)

  scenario("takes a step that lies askew", function(scene, config)
    lock(scene)
    scene:turnedBox(vector(0, 0, -20), vector(20, config.stepHeight - 0.002, 20), Space.rotation("y", 50), Space.ZERO)
    local walker = scene:approach(2)
    Expect.unhindered(walker:walk(1.5, 4, 0, inPlane))
    Expect.near("y", walker.position.y, config.stepHeight - 0.002, 0.001)
  end, Scenario.canStep)

  scenario("ends a jump under a roof that is pitched across it", function(scene, config)
    lock(scene)
    scene:turnedBox(vector(-9, 0, -3), vector(9, 0.2, 3), Space.rotation("x", 70), vector(0, 3 * config.height, 0))
    local walker = scene:approach()
    walker:jump(4 * config.height)
    Expect.atMost("highest", walker:land(5, 0, 0, inPlane).highest, 2 * config.height)
  end)

  for turn, slips in pairs({ [0] = true, [30] = true, [90] = false }) do
    scenario(("corrects a corner within it or not at all, at %d degrees"):format(turn), function(scene, config)
      lock(scene)
      config.cornerCorrection = config.radius / 2
      local low, high = vector(0.8 * config.radius, config.height + 0.3, -9), vector(9, config.height + 0.4, 9)
      scene:turnedBox(low, high, Space.rotation("y", turn), Space.ZERO)
      scene:floor()
      local walker = scene:stand(0, 0, 0)
      walker:jump(2)
      Expect.that((walker:land(3, 0, 0, inPlane).highest > 1.9) == slips, "the jump went otherwise")
    end)
  end

  scenario("frees a capsule from a post, a slanted wall and a thin disc, within it", function(scene, config)
    lock(scene)
    scene:floor()
    scene:round("cylinder", vector(0, 2, 0.5 + config.radius / 2), 0.5, 6)
    scene:turnedBox(vector(0, 0, -3), vector(1, 6, 3), Space.rotation("y", 50), vector(10, 0, 0))
    scene:round("cylinder", vector(20, 1, 0), 3, 0.4, Space.rotation("x", 90))
    for _, x in ipairs({ 0.05, 10 - config.radius, 20 }) do
      local walker = scene:place(x, 0, 0)
      walker.overlapping = true
      walker:walk(0.05, 0, 0, inPlane)
      Expect.atMost("depth", walker:depth(), config.skinWidth)
    end
  end)

  scenario("takes a character that is off it straight there", function(scene)
    local walker = scene:approach(1, -3)
    local x = walker.position.x
    lock(scene)
    walker.overlapping = true
    Expect.grounded(walker:walk(scene.dt, 0, 0, inPlane))
    Expect.near("x", walker.position.x, x, 1e-4)
  end)

  scenario("pushes nobody into a wall that is in the way, and is reached past its end", function(scene, config)
    scene:box(-9, 2, 0, 5, 1, 1.05)
    local walker = scene:approach()
    lock(scene, 4)
    walker.overlapping = true
    walker:walk(0.1)
    Expect.atRest(walker)
    Expect.near("z", walker.position.z, 1 - config.radius, 0.001)
    Expect.grounded(walker:walk(1.5, 4, 0, function()
      Expect.atMost("depth", walker:depth(), 0.001)
    end))
    Expect.near("z", walker.position.z, 4, 2e-5)
  end)

  scenario("gives way to a wall that lies along it and overlaps the capsule", function(scene, config)
    lock(scene)
    scene:floor()
    scene:box(-40, 40, 0, 9, config.radius / 2, 3)
    local walker = scene:place(0, 0, 0)
    walker.overlapping = true
    walker:walk(0.1)
    walker.overlapping = false
    Expect.atRest(walker)
    Expect.unhindered(walker:walk(0.5, 4))
    Expect.near("z", walker.position.z, -config.radius / 2, 0.001)
  end)

  for seed = 1, SEEDS do
    for name, build in pairs({ ["a noisy hillside"] = Rough.hillside, rubble = Rough.rubble }) do
      scenario(("is kept on %s with seed %d, with no jitter and no trap"):format(name, seed), function(scene, config)
        local random, radius = Random.new(seed), config.radius
        scene:floor()
        build(scene, random, config)
        for _ = 1, 6 do
          local z = random:between(-3, 3) * radius
          lock(scene, z)
          config.flatBase, config.cornerCorrection = random:chance(0.25), random:chance(0.5) and radius / 2 or 0
          local walker = scene:place(random:between(-4, Rough.HALF) * radius, 30 * radius, z)
          local function stays()
            Expect.near("z", walker.position.z, z, 2e-5)
          end
          walker:land(20, 0, 0, stays)
          for _ = 1, 3 do
            local speed, heading =
              math.min(random:between(8, 40) * radius, 8), random:between(-40, 40) + (random:chance(0.3) and 180 or 0)
            walker:walk(0.4, speed, heading, stays)
            Rough.expectRestOrProgress(walker, speed, heading)
            walker:land(20, 0, 0, stays)
            local height = walker.position.y
            walker:jump(radius)
            local jump = walker:land(20, 0, 0, stays)
            Expect.that(jump.highest > height + 1e-4 or jump.bonks > 0, "stuck: a jump did not rise")
          end
        end
      end)
    end
  end
end)
