local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Marks = require("characterController.movement.marks")
local Space = require("spec.fixtures.space")

local vector = Character.vector
local AHEAD, GROUP = { x = 0, z = -1 }, 4

local function target(id, x, z, fields)
  local body = Bodies.box(id, vector(1, 1, 1), vector(x, 0.9, z), fields)
  body.group = GROUP
  return body
end

describe("movement.marks", function()
  for what, among in pairs({ ["+Y"] = Character.among, ["+Z"] = Character.amongZUp }) do
    it("gives the sight of a target along the character's axes, with " .. what .. " up", function()
      local sight = Marks.target(among({ target("dummy", 0, -5) }), GROUP, AHEAD, 8)
      assert.same({ "dummy", false }, { sight.id, sight.hidden })
      Expect.vector(sight, { x = 0, y = 0, z = -1, distance = 5, gap = 4.5 - 0.3 })
    end)
  end

  it("takes the target that is most nearly ahead, and none that is behind, too far or of another group", function()
    local unmarked = Bodies.box("crate", vector(1, 1, 1), vector(-2, 0.9, -4))
    local hero = Character.among({ target("behind", 0, 2), target("far", 0, -9), unmarked })
    assert.is_nil(Marks.target(hero, GROUP, AHEAD, 8))
    hero.sim.world:add(target("aside", 3, -3))
    hero.sim.world:add(target("ahead", 0.5, -6, { sensor = true }))
    assert.equal("ahead", Marks.target(hero, GROUP, AHEAD, 8).id)
  end)

  it("passes over a hidden target", function()
    local screen = Bodies.block("screen", { -1, 0, -2 }, { 1, 3, -1.9 })
    local hero = Character.among({ target("hidden", 0, -4), target("aside", 3, -3), screen })
    assert.is_true(Marks.sight(hero, "hidden").hidden)
    assert.equal("aside", Marks.target(hero, GROUP, AHEAD, 8).id)
  end)

  it("aims at the middle of another character, and never at its own", function()
    local hero = Character.among({}, { group = GROUP })
    assert.is_nil(Marks.target(hero, GROUP, AHEAD, 8))
    hero.sim:spawn({ id = "foe", position = vector(0, 0, -3), group = GROUP })
    Expect.vector(Marks.target(hero, GROUP, AHEAD, 8), { y = 0, z = -1, gap = 3 - 0.6 })
  end)

  it("has no sight of a body that is gone, and a direction to one at its very middle", function()
    local hero = Character.among({ target("here", 0, 0, { sensor = true }) })
    assert.is_nil(Marks.sight(hero, "gone"))
    assert.is_nil(Marks.sight(hero, nil))
    Expect.vector(Marks.sight(hero, "here"), { x = 0, y = 1, z = 0, distance = 0 })
  end)

  it("gives a rail's axis and the way onto it, and passes over other shapes", function()
    local rail = { id = "rail", shape = "cylinder", radius = 0.1, height = 9, group = GROUP }
    rail.position, rail.rotation = vector(0.2, -0.3, 3), Space.rotation("x", 90)
    local hero = Character.among({ rail, Bodies.ball({ group = GROUP, sensor = true }) })
    local found = Marks.rail(hero, GROUP, 0.4)
    Expect.vector(found, { x = 0, y = 0, z = -1 })
    Expect.vector(found.offset, { x = 0.2, y = -0.2, z = 0 })
    assert.is_nil(Marks.rail(hero, GROUP, 0.2))
    hero.state.motion.z = 1
    Expect.vector(Marks.rail(hero, GROUP, 0.4), { z = 1 })
  end)

  it(
    "gives a rope no pull while it is slack, the weight when it is taut, and a slow one when it is too short",
    function()
      local hero, overhead = Character.among({}), { x = 0, y = 1, z = 0, distance = 5 }
      local weight = 20 * hero.sim.dt / 2
      assert.equal(0, Marks.ropePull(hero, overhead, 6))
      assert.near(weight, Marks.ropePull(hero, overhead, 5), 1e-9)
      assert.near(weight + 1, Marks.ropePull(hero, overhead, 3), 1e-9)
    end
  )

  it("finds a rail that is a shared shape", function()
    local shape = require("characterController").Shape.new({ shape = "capsule", radius = 0.1, height = 9 })
    local hero =
      Character.among({ { id = "rail", shape = shape, group = GROUP, position = vector(0.3, 0, 0), sensor = true } })
    assert.equal("rail", Marks.rail(hero, GROUP, 0.5).id)
  end)
end)
