local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local vector = Space.vector

local HALF = 7 -- The yard reaches this far each way, inside walls with no thickness.
local SPEEDS = { 0.4, 4, 4, 9, 40 }
local WALKERS, LEGS, TICKS_PER_LEG = 3, 10, 36

--- A generator of its own (Park and Miller's), so that a seed means the same level everywhere.
local function generator(seed)
  local state = seed * 7919
  return function(low, high)
    state = state * 48271 % 2147483647
    return low + (high - low) * state / 2147483647
  end
end

local function pick(random, list)
  return list[math.floor(random(1, #list + 1))]
end

local function anyTurn(random, tilt)
  return Space.rotation("y", random(0, 360)) * Space.rotation("z", random(-tilt, tilt))
end

local function block(tilt, tallest)
  return function(scene, random, at)
    local half = vector(random(0.05, 1.5), random(0.02, tallest), random(0.05, 1.5))
    scene:turnedBox(half * -1, half, anyTurn(random, tilt), at)
  end
end

local CLUTTER = {
  block(0, 0.5),
  block(0, 2.5),
  block(25, 0.4),
  block(90, 1.5),
  function(scene, random, at)
    block(40, 0.2)(scene, random, at + vector(0, scene.config.height + random(-0.2, 0.6), 0))
  end,
  function(scene, random, at)
    local shape, radius = pick(random, { "sphere", "capsule", "cylinder" }), random(0.1, 0.9)
    scene:round(shape, at + vector(0, random(-0.3, 0.6), 0), radius, 2 * radius + random(0.1, 3), anyTurn(random, 90))
  end,
  function(scene, random, at)
    local function corner()
      return at + vector(random(-2, 2), random(-0.3, 1.8), random(-2, 2))
    end
    scene:sheet({ corner(), corner(), corner() })
  end,
}

local function buildYard(scene, random)
  scene:box(-20, 20, -0.05, 0)
  for heading = 0, 270, 90 do
    local middle, side, up = Space.along(heading, HALF), Space.along(heading + 90, HALF + 1), vector(0, 200, 0)
    scene:sheet({ middle - side, middle + side, middle + side + up, middle - side + up })
  end
  for _ = 1, 36 do
    pick(random, CLUTTER)(scene, random, vector(random(-HALF, HALF), 0, random(-HALF, HALF)))
  end
end

local function isTrapped(walker)
  for heading = 0, 345, 15 do
    if walker:preview(Space.along(heading, 3)):length() > 0.3 * walker.dt then
      return false
    end
  end
  local velocity = walker.velocity
  walker:jump(1)
  local rise = walker:preview(Space.ZERO).y
  walker.velocity = velocity
  return rise < 0.3 * walker.dt
end

--- Returns a check for each tick of one constant input. Depth and speed are judged by the walker itself.
local function watchLeg()
  local hanging, reversals, lastMove = 0, 0, Space.ZERO
  return function(walker)
    local at, move = walker.position, walker.move
    Expect.that(math.max(math.abs(at.x), math.abs(at.z)) < HALF and at.y > -0.02, "through: left the yard")
    hanging = not walker.grounded and move:length() < 0.005 * walker.dt and hanging + 1 or 0
    Expect.that(hanging < 20, "hung: motionless without footing")
    local reversed = move:length() > 0.0005 and move:dot(lastMove) < -0.5 * move:length() * lastMove:length()
    reversals, lastMove = reversed and reversals + 1 or 0, move
    Expect.that(reversals < 6, "jitter: to and fro by %.4f m", move:length())
  end
end

local function roam(walker, random)
  local path = 0
  for _ = 1, LEGS do
    if walker.grounded and random(0, 1) < 0.3 then
      walker:jump(random(0.2, 1.5))
    end
    local seconds = math.max(0.3, TICKS_PER_LEG * walker.dt)
    path = path + walker:walk(seconds, pick(random, SPEEDS), random(0, 360), watchLeg()).path
    Expect.that(not (walker.grounded and isTrapped(walker)), "trapped: no heading and no jump moves it")
  end
  return path
end

local function dropIn(scene, random)
  local reach = HALF - scene.config.radius
  for _ = 1, 500 do
    local walker = scene:place(random(-reach, reach), random(0.05, 2), random(-reach, reach))
    if walker:depth() == 0 then
      return walker
    end
  end
  error("the yard has no room for the capsule")
end

-- Set SOAK_SEEDS for a longer soak.
describe("random walks through clutter", function()
  for seed = 1, tonumber(os.getenv("SOAK_SEEDS") or 8) do
    scenario("is never inside, through, sped, hung, trapped or jittering with seed " .. seed, function(scene)
      local random, path = generator(seed), 0
      buildYard(scene, random)
      for _ = 1, WALKERS do
        path = path + roam(dropIn(scene, random), random)
      end
      Expect.atLeast("distance covered", path, 5)
    end)
  end
end)
