-- Steady walks over random rough ground, judged for jitter, flicker and snags. Set SOAK_SEEDS for a longer soak.
local Expect = require("spec.fixtures.expect")
local Random = require("spec.fuzz.random")
local Scenario = require("spec.fixtures.resolver.scenario")
local Space = require("spec.fixtures.space")

local scenario, vector = Scenario.declare, Space.vector

local SEEDS = tonumber(os.getenv("SOAK_SEEDS") or 4)
local WALKS = 12
local HALF = 10 -- Radii that the rough ground reaches each way.

local function anyTurn(random)
  return Space.rotation("y", random:between(0, 360)) * Space.rotation("z", random:between(0, 90))
end

--- A hillside that rises along +x at about the slope limit, with faces on either side of it.
local function hillside(scene, random, config)
  local cell, points = config.radius * 2, {}
  for i = 0, HALF do
    points[i] = {}
    for j = 0, HALF do
      local height = i == 0 and -cell or (i - 1) * cell * Space.tan(config.maxSlopeAngle - 3)
      points[i][j] = vector((i - 1) * cell, height + random:between(-0.2, 0.2) * cell, (j - HALF / 2) * cell)
      if i > 0 and j > 0 then
        scene:sheet({ points[i][j], points[i - 1][j], points[i - 1][j - 1] })
        scene:sheet({ points[i][j], points[i - 1][j - 1], points[i][j - 1] })
      end
    end
  end
end

--- Half-buried boxes and barrels, up to three times the foot's size.
local function rubble(scene, random, config)
  for _ = 1, 60 do
    local size = random:between(0.5, 3) * config.radius
    local at = vector(random:between(0, HALF), random:between(-0.5, 0.7), random:between(-HALF, HALF) / 2)
    if random:chance(0.6) then
      local half = vector(size, size, size) * 0.5
      scene:turnedBox(half * -1, half, anyTurn(random), at * config.radius)
    else
      scene:round("cylinder", at * config.radius, size / 2, size, anyTurn(random))
    end
  end
end

--- Spikes, fins and corners of boxes, none of them as high as a step.
local function litter(scene, random, config)
  local highest = 0.8 * math.min(config.stepHeight, config.groundSnapDistance)
  for _ = 1, 40 do
    local at = vector(random:between(0, HALF), 0, random:between(-HALF, HALF) / 2) * config.radius
    local base, turn = {}, random:between(0, 360)
    for i = 1, 3 do
      base[i] = at + Space.along(turn + 120 * i, random:between(0.05, 0.8) * config.radius)
    end
    scene:pyramid(base, at + vector(0, random:between(0.1, 1) * highest, 0))
  end
end

local function setOut(scene, random, config)
  config.flatBase = random:chance(0.25)
  return scene:stand(-4 * config.radius, 0, random:between(-2, 2) * config.radius)
end

--- Holds the input for a second more, in which a walker that is held up must not go to and fro, nor flicker.
local function expectRestOrProgress(walker, speed, heading)
  local from, lastMove, grounded = walker.position, Space.ZERO, walker.grounded
  local reversals, losses = 0, 0
  local trace = walker:walk(1, speed, heading, function()
    if walker.move:length() > 0.0005 then
      reversals, lastMove = reversals + (walker.move:dot(lastMove) < 0 and 1 or 0), walker.move
    end
    losses, grounded = losses + (grounded and not walker.grounded and 1 or 0), walker.grounded
    return walker.move:length() == 0 or (walker.position - from):length() > 3 * walker.config.radius
  end)
  local gained = (walker.position - from):length()
  Expect.that(reversals < 3 or gained > trace.path / 3, "jitter: %d reversals in %.3f m", reversals, gained)
  Expect.that(losses < 3 or gained > walker.config.radius, "flicker: lost the ground %d times", losses)
end

describe("steady walks over rough ground", function()
  for seed = 1, SEEDS do
    for name, build in pairs({ ["a noisy hillside"] = hillside, rubble = rubble }) do
      scenario(("end in rest or in progress on %s with seed %d"):format(name, seed), function(scene, config)
        local random = Random.new(seed)
        scene:floor()
        build(scene, random, config)
        for _ = 1, WALKS do
          local walker = setOut(scene, random, config)
          local speed, heading = random:between(8, 25) * config.radius, random:between(-20, 20)
          walker:walk(1.2, speed, heading, function()
            return walker.move:length() == 0 or walker.position.x > 1.5 * HALF * config.radius
          end)
          expectRestOrProgress(walker, speed, heading)
          walker:walk(0.1)
          expectRestOrProgress(walker, 0, 0)
        end
      end)
    end

    scenario("never snag on litter that is lower than a step with seed " .. seed, function(scene, config)
      local random = Random.new(seed)
      scene:floor()
      litter(scene, random, config)
      for _ = 1, WALKS do
        local walker, goal = setOut(scene, random, config), (HALF + 2) * config.radius
        local speed = random:between(10, 40) * config.radius
        walker:walk(2 * (goal - walker.position.x) / speed, speed, random:between(-15, 15), function()
          return walker.position.x > goal
        end)
        Expect.that(walker.position.x > goal, "snag: held up")
      end
    end, Scenario.canStep)
  end
end)
