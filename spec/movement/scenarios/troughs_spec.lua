local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local scenario = require("spec.fixtures.resolver.scenario").declare

local cos, tan = Space.cos, Space.tan

-- The headings in which each hollow's faces rise.
local HOLLOWS = {
  ["a trough"] = { 90, 270 },
  ["a pit of three faces"] = { 10, 130, 250 },
  ["a pit of eight faces"] = { 0, 45, 90, 135, 180, 225, 270, 315 },
}

local function fallInto(scene, headings, degrees)
  for _, heading in ipairs(headings) do
    scene:slope(degrees, 12, nil, heading)
  end
  local bottom = scene.config.radius * (1 / cos(degrees) - 1)
  local walker = scene:place(0.03, bottom + 0.8, 0.08)
  walker:land()
  walker:walk(0.2)
  Expect.near("resting height", walker.position.y, bottom, scene.config.skinWidth / cos(degrees))
  return walker
end

describe("steep faces that hold the capsule", function()
  for name, headings in pairs(HOLLOWS) do
    for _, excess in ipairs({ 2, 20 }) do
      scenario(
        ("rests in %s %d degrees over the limit, and jumps from it"):format(name, excess),
        function(scene, config)
          local walker = fallInto(scene, headings, config.maxSlopeAngle + excess)
          Expect.atRest(walker)
          local bottom = walker.position.y
          walker:jump(0.6)
          Expect.near("apex", walker:land().highest - bottom, 0.6, 0.005)
        end
      )
    end

    scenario("keeps its footing whichever way it pushes in " .. name, function(scene, config)
      local walker = fallInto(scene, headings, config.maxSlopeAngle + 25)
      for heading = 0, 359, 23 do
        Expect.grounded(walker:walk(0.1, 4, heading))
      end
    end)

    scenario("does not walk up the side of " .. name, function(scene, config)
      local walker = fallInto(scene, headings, config.maxSlopeAngle + 10)
      local bottom = walker.position.y
      local trace = walker:walk(0.5, 4, headings[1])
      Expect.grounded(trace)
      Expect.atMost("climb", trace.highest - bottom, 0.01)
      Expect.still(walker:walk(0.2, 4, headings[1]))
    end)
  end

  for _, heading in ipairs({ 0, 30 }) do
    scenario(("walks along a trough with a heading of %d"):format(heading), function(scene, config)
      local walker = fallInto(scene, HOLLOWS["a trough"], config.maxSlopeAngle + 15)
      Expect.grounded(walker:walk(0.5, 4, heading, function()
        Expect.near("speed along the trough", walker.move.x / scene.dt, 4 * cos(heading), 0.04)
      end))
    end)
  end

  scenario("rests between a steep face and a wall, and walks along them", function(scene, config)
    local degrees = config.maxSlopeAngle + 10
    scene:slope(degrees, 12)
    scene:box(-1, 0, -1, 12)
    local walker = scene:placeOver(degrees, config.radius + 0.3, (config.radius + 0.3) * tan(degrees))
    walker:land()
    walker:walk(0.2)
    Expect.atRest(walker)
    local trace = walker:walk(0.3, 4, 90)
    Expect.grounded(trace)
    Expect.atLeast("slowest speed", trace.slowest, 3.96)
  end)
end)
