-- These ask only what any engine gives, so they also run on examples/own_physics.
local Bodies = require("spec.fixtures.bodies")
local Loose = require("spec.fixtures.loose")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local body, position, run, vec = Loose.body, Loose.position, Loose.run, Loose.vec

local FLOORS = {
  box = Bodies.floor,
  mesh = function()
    return Bodies.toMesh(Bodies.floor())
  end,
  instance = function()
    local square = { -1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1 }
    local shape = cc.Shape.new({ shape = "mesh", vertices = square, indices = { 1, 3, 2, 1, 4, 3 } })
    return { id = "floor", shape = shape, scale = vec(-20, 1, 30) }
  end,
}

for name, floor in pairs(FLOORS) do
  describe("a stack of crates asleep on a floor (" .. name .. ")", function()
    local world

    local function assertHeights(lower, upper)
      run(world, 1)
      assert.near(lower, position(world, "lower").y, 0.005)
      assert.near(upper, position(world, "upper").y, 0.005)
    end

    before_each(function()
      world = Worlds.of({
        floor(),
        Bodies.block("cellar", { -9, -5, -9 }, { 9, -4, 9 }),
        body("crate", { id = "lower", position = vec(0, 0.5, 0) }),
        body("crate", { id = "upper", position = vec(0, 1.5, 0) }),
      })
      run(world, 2)
    end)

    it("falls when the floor is disabled", function()
      world:setEnabled("floor", false)
      assertHeights(-3.5, -2.5)
    end)

    it("falls when the floor's mask leaves it out", function()
      world:setFilter("floor", 1, 0)
      assertHeights(-3.5, -2.5)
    end)

    it("falls when its own masks leave the floor out", function()
      world:setFilter("floor", 4, 1)
      assertHeights(0.5, 1.5)
      world:setFilter("lower", 1, 1)
      world:setFilter("upper", 1, 1)
      assertHeights(-3.5, -2.5)
    end)

    it("falls onto a lower floor that takes this one's place", function()
      local lowered = floor()
      lowered.position = vec(0, position(world, "floor").y - 1, 0)
      world:remove("floor")
      world:add(lowered)
      assertHeights(-0.5, 0.5)
    end)

    it("stays when the floor is disabled and enabled between two steps", function()
      world:setEnabled("floor", false)
      world:setEnabled("floor", true)
      assertHeights(0.5, 1.5)
    end)

    it("drops the upper crate through a disabled one, which stays where it is until it is enabled", function()
      world:setEnabled("lower", false)
      assertHeights(0.5, 0.5)
      world:setEnabled("floor", false)
      assertHeights(0.5, -3.5)
      world:setEnabled("lower", true)
      assertHeights(-2.5, -3.5)
    end)
  end)
end
