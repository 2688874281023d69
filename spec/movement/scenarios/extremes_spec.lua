local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local vector, sin, cos, tan = Space.vector, Space.sin, Space.cos, Space.tan

local HUGE = 10000

-- Dense meshes are slow to build, and are meshes whatever the variant.
local function coarseTicks(_, variant)
  return variant.rate <= 50
end

describe("huge solids", function()
  scenario("walks level on a floor 20 km wide", function(scene)
    scene:box(-HUGE, HUGE, -50, 0, -HUGE, HUGE)
    local walker = scene:stand(1234.5, 0, 1234)
    local trace = walker:walk(0.5, 4, 70)
    Expect.onFloor(trace)
    Expect.unhindered(trace)
    Expect.atRest(walker)
  end)

  scenario("walks and rests on one sloping triangle 20 km wide", function(scene)
    local rise = HUGE * tan(25)
    scene:sheet({ vector(-HUGE, -rise, -HUGE), vector(-HUGE, -rise, HUGE), vector(HUGE, rise, 0) })
    local walker = scene:stand(0, 0, 0, 25)
    Expect.unhindered(walker:walk(0.5, 4, 30))
    Expect.atRest(walker)
  end)

  scenario("slides along a wall 20 km long", function(scene)
    scene:box(0, HUGE, -HUGE, HUGE, -HUGE, HUGE)
    local walker = scene:approach()
    Expect.onFloor(walker:walk(0.5, 4, 45))
    Expect.near("vz", walker.velocity.z, 4 * sin(45), 0.01)
  end)

  scenario("climbs a kerb 20 km long", function(scene, config)
    scene:box(0, HUGE, -1, config.stepHeight - 0.002, -HUGE, HUGE)
    Expect.unhindered(scene:approach():walkTo(0.5, 4, 30))
  end)
end)

describe("dense geometry", function()
  scenario("walks a floor of 20,000 triangles under its feet, up to a plain wall", function(scene, config)
    local r = config.radius
    scene:tessellated(vector(-3 * r, 0, -r), vector(3 * r, 0, 0), vector(0, 0, 2 * r), 100)
    scene:box(0, 1, 0, 5)
    local walker = scene:stand(-2 * r, 0)
    Expect.onFloor(walker:walk(8 * scene.dt, r / 4 / scene.dt))
    Expect.near("x", walker.position.x, -r, config.skinWidth + 0.0005)
  end, coarseTicks)

  scenario("slides along a wall of 20,000 triangles within its reach", function(scene, config)
    local r = config.radius
    scene:tessellated(vector(0, 0, -r), vector(0, config.height, 0), vector(0, 0, 3 * r), 100)
    local walker, speed = scene:approach(0.01), r / 4 / scene.dt
    Expect.onFloor(walker:walk(6 * scene.dt, speed, 45, function()
      Expect.near("speed along the wall", walker.move.z / scene.dt, speed * sin(45), speed * 0.01)
    end))
    Expect.near("x", walker.position.x, -r, config.skinWidth + 0.0005)
  end, coarseTicks)

  scenario("finds the one nearer wall among 1,500 bodies", function(scene, config)
    for i = 1, 1500 do
      local x = i == 777 and 0 or 0.03
      scene:addBody({ shape = "box", size = vector(1, 8, 1 + i / 1000) }, vector(x + 0.5, 0, 0))
    end
    local walker = scene:approach()
    Expect.onFloor(walker:walk(4 * scene.dt, 10))
    Expect.near("x", walker.position.x, -config.radius, config.skinWidth + 0.0005)
  end, coarseTicks)
end)

describe("moves of nearly 1 km in one call", function()
  scenario("covers the whole way over a tessellated floor", function(scene)
    scene:tessellated(vector(-10, 0, -10), vector(1020, 0, 0), vector(0, 0, 20), 30)
    local walker = scene:stand(0, 0)
    Expect.onFloor(walker:walk(scene.dt, 990 / scene.dt))
    Expect.near("x", walker.position.x, 990, 0.01)
  end)

  scenario("stops at a sheet near the end", function(scene, config)
    scene:box(-10, 1010, -1, 0)
    scene:sheet({ vector(950, -1, -9), vector(950, -1, 9), vector(950, 20, 0) })
    local walker = scene:stand(0, 0)
    Expect.onFloor(walker:walk(scene.dt, 990 / scene.dt))
    Expect.near("x", walker.position.x, 950 - config.radius, config.skinWidth + 0.0005)
  end)

  scenario("slides the whole way along a wall", function(scene, config)
    scene:box(-10, 1010, -1, 0)
    scene:box(-10, 1010, 0, 5, config.radius + 1, 9)
    local walker = scene:stand(0, 0)
    Expect.onFloor(walker:walk(scene.dt, 990 / scene.dt, 10))
    Expect.near("x", walker.position.x, 990 * cos(10), 0.05)
  end)

  for name, direction in pairs({ falling = -1, rising = 1 }) do
    scenario("stops at a sheet when " .. name, function(scene, config)
      local y = 950 * direction
      scene:sheet({ vector(-9, y, -9), vector(9, y, -9), vector(0, y, 9) })
      local walker = scene:place(0, 0)
      walker.velocity = vector(0, direction * 990 / scene.dt, 0)
      walker:walk(scene.dt)
      Expect.near("y", walker.position.y, y - math.max(0, direction) * config.height, config.skinWidth + 0.005)
      Expect.that(direction < 0 and walker.grounded or walker.ceilHit, "the sheet was not reported")
    end)
  end
end)
