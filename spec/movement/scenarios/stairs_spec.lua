local Expect = require("spec.fixtures.expect")
local Scenario = require("spec.fixtures.resolver.scenario")
local Space = require("spec.fixtures.space")

local scenario = Scenario.declare
local cos, tan = Space.cos, Space.tan

local COUNT = 6

-- The side view of one stair whose foot is at (x, y).
local STAIRS = {
  square = function(x, y, rise)
    return { { x, y }, { 20, y }, { 20, y + rise }, { x, y + rise } }
  end,
  ["steep-faced"] = function(x, y, rise)
    return { { x, y }, { 20, y }, { 20, y + rise }, { x + rise / tan(70), y + rise } }
  end,
  bevelled = function(x, y, rise)
    return { { x, y }, { 20, y }, { 20, y + rise }, { x + rise * 0.15, y + rise }, { x, y + rise * 0.85 } }
  end,
  open = function(x, y, rise, tread)
    return { { x, y + rise * 0.8 }, { x + tread, y + rise * 0.8 }, { x + tread, y + rise }, { x, y + rise } }
  end,
}

--- Builds a flight and a landing, and returns the flight's length and height.
local function flight(scene, stair)
  local rise = 0.9 * math.min(scene.config.stepHeight, scene.config.groundSnapDistance)
  local tread = math.max(0.28, 1.2 * rise)
  for i = 0, COUNT - 1 do
    scene:profile(stair(i * tread, i * rise, rise, tread))
  end
  scene:box(COUNT * tread, 20, 0, COUNT * rise)
  return COUNT * tread, COUNT * rise
end

describe("stairs", function()
  for _, speed in ipairs({ 1, 7 }) do
    scenario(
      ("starts up treads so short that it meets the second first, at %g m/s"):format(speed),
      function(scene, config)
        local rise, tread = 0.3 * config.radius, 0.2 * config.radius
        config.stepHeight = 1.2 * rise
        for i = 0, COUNT - 1 do
          scene:box(i * tread, 20, 0, (i + 1) * rise)
        end
        local walker = scene:approach()
        Expect.unhindered(walker:walkTo(COUNT * tread + 0.1, speed))
        Expect.near("y", walker.position.y, COUNT * rise, 0.002)
      end
    )
  end

  for name, stair in pairs(STAIRS) do
    for _, gait in ipairs({ { 2, 0 }, { 8, 0 }, { 6, 55 } }) do
      local speed, heading = gait[1], gait[2]
      scenario(
        ("goes up and down %s stairs at %g m/s, heading %d"):format(name, speed, heading),
        function(scene, config)
          local length, height = flight(scene, stair)
          local walker = scene:approach()
          Expect.unhindered(walker:walkTo(length + 0.1, speed, heading, function()
            Expect.atLeast("rise in a tick going up", walker.move.y, -0.001)
          end))
          Expect.near("y at the top", walker.position.y, height, 0.002)
          Expect.unhindered(walker:walkTo(-config.radius - 0.1, speed, heading + 180, function()
            Expect.atMost("rise in a tick going down", walker.move.y, 0.001)
          end))
          Expect.near("y at the bottom", walker.position.y, 0, 0.002)
        end,
        Scenario.canStep
      )
    end

    scenario(("stops anywhere on %s stairs and sets off again"):format(name), function(scene)
      local length = flight(scene, stair)
      local walker = scene:approach()
      for _, share in ipairs({ 0.13, 0.3, 0.47, 0.64, 0.53, 0.41 }) do
        Expect.unhindered(walker:walkTo(length * share, 2))
        Expect.atRest(walker)
      end
    end, Scenario.canStep)
  end

  scenario("climbs while pressed against a side wall", function(scene, config)
    local length, height = flight(scene, STAIRS.square)
    scene:box(-5, 20, 0, 12, config.radius + 0.05, 3)
    local walker = scene:approach()
    Expect.grounded(walker:walkTo(length + 0.1, 5, 50, function()
      Expect.near("speed along the wall", walker.move.x / scene.dt, 5 * cos(50), 0.05)
    end))
    Expect.near("y", walker.position.y, height, 0.002)
  end, Scenario.canStep)

  scenario("lands on stairs and stays there", function(scene)
    local length, height = flight(scene, STAIRS.square)
    for share = 0.4, 0.6, 0.04 do
      local walker = scene:place(length * share, height + 0.1)
      walker:land()
      Expect.atRest(walker)
    end
  end, Scenario.canStep)
end)
