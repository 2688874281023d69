local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Probe = require("characterController.movement.probe")

describe("Probe.beside", function()
  local function brush(among, forward)
    local hero = among({ Bodies.floor(), Bodies.block("wall", { 0.3, 0, -2 }, { 1, 3, 9 }) })
    hero.input:setMove(0.6, forward)
    hero.sim:tick()
    return hero
  end

  for what, among in pairs({ ["+Y"] = Character.among, ["+Z"] = Character.amongZUp }) do
    it("gives the ways along a wall and out of it, with " .. what .. " up", function()
      Expect.vector(Probe.beside(brush(among, 0.8)), { x = 0, z = -1, outX = -1, outZ = 0, speed = 3.2 })
      Expect.vector(Probe.beside(brush(among, -0.8)), { x = 0, z = 1, outX = -1, outZ = 0, speed = 3.2 })
    end)
  end

  it("gives none that ends too soon, or that is not touched", function()
    local hero = brush(Character.among, 0.8)
    assert.equal("wall", Probe.beside(hero, 1).id)
    assert.is_nil(Probe.beside(hero, 3))
    hero.input:setMove(-1, 0)
    hero.sim:tick()
    assert.is_nil(Probe.beside(hero))
  end)
end)
