local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local vector, sin, tan = Space.vector, Space.sin, Space.tan

--- A ceiling through (0, y) that comes down towards +x at `degrees`.
local function slopedCeiling(scene, y, degrees)
  scene:turnedBox(vector(-12, 0, -20), vector(12, 1, 20), Space.rotation("z", -degrees), vector(0, y, 0))
end

local function stopsRising(walker)
  if walker.ceilHit then
    Expect.atMost("vy on a bonk", walker.velocity.y, 1e-12)
  end
end

describe("ceilings", function()
  for _, height in ipairs({ 1, 1000 }) do
    scenario(("ends a jump of %g m at a thin ceiling and keeps the run"):format(height), function(scene, config)
      scene:box(-9, 9, config.height + 0.3, config.height + 0.31)
      local walker = scene:approach()
      walker:walk(0.05, 4)
      walker:jump(height)
      local trace = walker:land(0.5, 4, 0, stopsRising)
      Expect.near("bonks", trace.bonks, 1, 0)
      Expect.atMost("apex", trace.highest, 0.3 + config.skinWidth)
      Expect.atLeast("slowest speed", trace.slowest, 3.96)
    end)
  end

  for _, degrees in ipairs({ 10, 25 }) do
    scenario(("is not thrown sideways by a ceiling sloped at %d degrees"):format(degrees), function(scene, config)
      slopedCeiling(scene, config.height + 0.4, degrees)
      local walker = scene:approach(-config.radius)
      walker:jump(2)
      local trace = walker:land(1, 0, 0, function()
        stopsRising(walker)
        Expect.atMost("horizontal speed", walker.velocity:horizontalLength(), 0.01)
      end)
      Expect.atLeast("bonks", trace.bonks, 1)
    end)
  end

  for _, degrees in ipairs({ 3, 20, 45, 75 }) do
    for _, speed in ipairs({ 3, 100 }) do
      scenario(
        ("is pinned, not pressed down, by a wedge of %d degrees at %g m/s"):format(degrees, speed),
        function(scene, config)
          slopedCeiling(scene, config.height, degrees)
          local walker = scene:approach()
          Expect.onFloor(walker:walk(0.7, speed))
          Expect.near(
            "x",
            walker.position.x,
            -config.radius * tan(degrees / 2),
            config.skinWidth / sin(degrees) + 0.001
          )
          Expect.pinned(walker, speed)
        end
      )
    end

    scenario(("hops into a wedge of %d degrees without sinking or sticking"):format(degrees), function(scene, config)
      slopedCeiling(scene, config.height, degrees)
      local walker = scene:approach(1)
      local trace = walker:walk(1, 5, 0, function()
        if walker.grounded then
          walker:jump(1)
        end
      end)
      Expect.atLeast("lowest point", trace.lowest, -0.002)
      walker.velocity = Space.ZERO
      walker:land(1, 5)
      Expect.onFloor(walker:walk(0.3, 5))
      Expect.pinned(walker, 5)
    end)
  end

  scenario("is pinned where a ramp rises to a ceiling", function(scene, config)
    scene:slope(20, 9)
    scene:box(-9, 9, config.height + 0.5, 9)
    local walker = scene:approach()
    Expect.grounded(walker:walk(1, 4))
    Expect.near("y", walker.position.y, 0.5, config.skinWidth + 0.001)
    Expect.pinned(walker, 4)
  end)

  scenario("bonks on an edge just over its axis", function(scene, config)
    scene:box(-0.01, 9, config.height + 0.3, 9)
    local walker = scene:approach(-config.radius)
    walker:jump(1)
    Expect.atLeast("bonks", walker:land(1, 0, 0, stopsRising).bonks, 1)
    Expect.near("x", walker.position.x, 0, 0.002)
  end)

  scenario("jumps past an edge that it clears by 2 mm", function(scene, config)
    scene:box(0, 9, config.height + 0.3, 9)
    local walker = scene:approach(0.002)
    walker:jump(1.5)
    local trace = walker:land()
    Expect.atMost("bonks", trace.bonks, 0)
    Expect.near("apex", trace.highest, 1.5, 0.004)
  end)

  for _, share in ipairs({ 0.3, 0.7, 0.95 }) do
    scenario(
      ("neither hangs nor gains height on an edge %g of the radius from its axis"):format(share),
      function(scene, config)
        scene:box(0, 9, config.height + 0.2, 9)
        local walker = scene:approach((share - 1) * config.radius)
        walker:jump(1.5)
        Expect.atMost("apex", walker:land(1, 0, 0, stopsRising).highest, 1.502)
        Expect.near("y", walker.position.y, 0, 0.002)
      end
    )
  end
end)
