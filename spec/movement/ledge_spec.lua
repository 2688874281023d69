local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Ledge = require("characterController.movement.ledge")
local Space = require("spec.fixtures.space")

describe("Ledge.findGrip", function()
  local function wall()
    return Bodies.block("wall", { -1, 0, -3 }, { 1, 2, -0.5 })
  end

  for what, among in pairs({ ["+Y"] = Character.among, ["+Z"] = Character.amongZUp }) do
    it("measures a lip squarely from a slanted look, with " .. what .. " up", function()
      local grip = Ledge.findGrip(among({ wall() }), Space.sin(30), -Space.cos(30), 0.3, 1.5, 2.1)
      assert.equal("wall", grip.id)
      Expect.vector(grip, { x = 0, z = -1, gap = 0.2, height = 2 }, 0.001)
    end)
  end

  it("finds none out of reach, outside the heights, at a glancing angle or past the ledge's end", function()
    local hero = Character.among({ wall() })
    assert.is_nil(Ledge.findGrip(hero, 0, -1, 0.1, 1.5, 2.1))
    assert.is_nil(Ledge.findGrip(hero, 0, -1, 0.3, 1.5, 1.9))
    assert.is_nil(Ledge.findGrip(hero, 0, -1, 0.3, 2.1, 2.5))
    assert.is_nil(Ledge.findGrip(hero, Space.sin(55), -Space.cos(55), 1, 1.5, 2.1))
    assert.truthy(Ledge.findGrip(hero, 0, -1, 0.5, 1.5, 2.1, 0.9))
    assert.is_nil(Ledge.findGrip(hero, 0, -1, 0.5, 1.5, 2.1, 1.25))
  end)

  it("needs no room on top", function()
    local hero = Character.among({ wall(), Bodies.block("upper", { -1, 2, -3 }, { 1, 9, -0.6 }) })
    assert.is_nil((Ledge.find(hero, 0, -1, 0.3, 2.1)))
    assert.near(2, Ledge.findGrip(hero, 0, -1, 0.3, 1.5, 2.1).height, 0.001)
  end)
end)
