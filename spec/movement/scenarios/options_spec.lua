local Expect = require("spec.fixtures.expect")
local Scenario = require("spec.fixtures.resolver.scenario")
local Space = require("spec.fixtures.space")

local scenario = Scenario.declare

describe("flatBase", function()
  local function onLedge(scene, config, overhang)
    scene:floor()
    scene:box(-9, 0, 0, 3)
    local walker = scene:place(overhang * config.radius, 3.05, 0)
    walker:land()
    return walker
  end

  scenario("is off by default, so the foot sinks at an edge", function(scene, config)
    Expect.near("y", onLedge(scene, config, 0.8).position.y, 3 - 0.4 * config.radius, 0.002)
  end)

  scenario("lands and stays level with a ledge, far over its edge", function(scene, config)
    config.flatBase = true
    local walker = onLedge(scene, config, 0.9)
    Expect.atRest(walker)
    Expect.near("y", walker.position.y, 3, 0.001)
    Expect.unhindered(walker:walk(0.3, 2, 90))
    Expect.unhindered(walker:walk(0.5, 2, 180))
    Expect.near("y", walker.position.y, 3, 0.001)
  end)

  scenario("walks level until its radius has left the ledge, then falls", function(scene, config)
    config.flatBase = true
    local walker = onLedge(scene, config, -1)
    walker:walk(8, 0.5, 0, function()
      Expect.that(not walker.grounded or math.abs(walker.position.y - 3) < 0.001, "sank on the edge")
      return not walker.grounded
    end)
    Expect.near("x", walker.position.x, config.radius, 0.5 * scene.dt + 0.001)
    walker:land()
    Expect.near("y", walker.position.y, 0, 0.001)
  end)

  scenario("takes a step up and down, standing only at its two heights", function(scene, config)
    config.flatBase = true
    local top = math.min(config.stepHeight, config.groundSnapDistance) - 0.002
    scene:box(0, 20, 0, top)
    local walker = scene:approach()
    local function isLevel()
      local y = walker.position.y
      Expect.atMost("height off both levels", math.min(math.abs(y), math.abs(y - top)), 0.001)
    end
    Expect.unhindered(walker:walkTo(1.5, 3, 0, isLevel))
    Expect.near("y", walker.position.y, top, 0.001)
    Expect.unhindered(walker:walkTo(-1.5, 3, 180, isLevel))
  end, Scenario.canStep)

  scenario("rolls over a crest without a bump", function(scene, config)
    config.flatBase = true
    local rise = 4 * Space.tan(25)
    scene:profile({ { 0, 0 }, { 12, 0 }, { 12, rise }, { 4, rise } })
    local walker = scene:approach()
    Expect.unhindered(walker:walkTo(6, 3, 0, function()
      Expect.atMost("rise in a tick", math.abs(walker.move.y), 3 * scene.dt * Space.tan(25) + 0.001)
    end))
  end)
end)

describe("slopeSpeed = surface", function()
  for _, heading in ipairs({ 0, 50, 90, 180 }) do
    scenario(("keeps the speed along a slope and the heading %d"):format(heading), function(scene, config)
      config.slopeSpeed = "surface"
      scene:slope(25, 20)
      local walker = scene:stand(8, 8 * Space.tan(25), 0, 25)
      local wanted = Space.along(heading, 1)
      Expect.grounded(walker:walk(0.5, 4, heading, function()
        Expect.near("speed", walker.move:length() / scene.dt, 4, 0.004)
        Expect.near("drift", walker.move:cross(wanted).y / scene.dt, 0, 0.004)
      end))
    end)
  end
end)

describe("cornerCorrection", function()
  --- Jumps straight up with the head this share of the radius under a ceiling's edge.
  local function jumpUnderEdge(scene, config, clipped)
    scene:floor()
    scene:box(0, 9, config.height + 0.3, config.height + 0.5)
    local walker = scene:stand((clipped - 1) * config.radius, 0, 0)
    walker:jump(1 + config.radius)
    return walker:land(), walker
  end

  scenario("is off by default", function(scene, config)
    Expect.atLeast("bonks", jumpUnderEdge(scene, config, 0.3).bonks, 1)
  end)

  scenario("slips past an edge clipped by less, gaining no speed", function(scene, config)
    config.cornerCorrection = 0.32 * config.radius
    local trace, walker = jumpUnderEdge(scene, config, 0.3)
    Expect.atMost("bonks", trace.bonks, 0)
    Expect.near("peak", trace.highest, 1 + config.radius, 0.005)
    Expect.near("x", walker.position.x, -config.radius, 0.001)
  end)

  scenario("bonks on an edge clipped by more", function(scene, config)
    config.cornerCorrection = 0.28 * config.radius
    Expect.atLeast("bonks", jumpUnderEdge(scene, config, 0.3).bonks, 1)
  end)

  scenario("bonks when a wall leaves no room to slip", function(scene, config)
    config.cornerCorrection = 0.5 * config.radius
    scene:box(-9, -1.8 * config.radius, 0, 9)
    local trace, walker = jumpUnderEdge(scene, config, 0.3)
    Expect.atLeast("bonks", trace.bonks, 1)
    Expect.near("x", walker.position.x, -0.7 * config.radius, 0.001)
  end)
end)
