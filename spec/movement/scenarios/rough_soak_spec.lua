-- Steady walks over random rough ground, judged for jitter, flicker and snags. Set SOAK_SEEDS for a longer soak.
local Expect = require("spec.fixtures.expect")
local Random = require("spec.fuzz.random")
local Rough = require("spec.fixtures.resolver.rough")
local Scenario = require("spec.fixtures.resolver.scenario")

local scenario = Scenario.declare

local SEEDS = tonumber(os.getenv("SOAK_SEEDS") or 4)
local WALKS = 12
local HALF = Rough.HALF

local function setOut(scene, random, config)
  config.flatBase = random:chance(0.25)
  return scene:stand(-4 * config.radius, 0, random:between(-2, 2) * config.radius)
end

describe("steady walks over rough ground", function()
  for seed = 1, SEEDS do
    for name, build in pairs({ ["a noisy hillside"] = Rough.hillside, rubble = Rough.rubble }) do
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
          Rough.expectRestOrProgress(walker, speed, heading)
          walker:walk(0.1)
          Rough.expectRestOrProgress(walker, 0, 0)
        end
      end)
    end

    scenario("never snag on litter that is lower than a step with seed " .. seed, function(scene, config)
      local random = Random.new(seed)
      scene:floor()
      Rough.litter(scene, random, config)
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
