local Shapes = require("characterController.testing.shapes")
local World = require("characterController.world")
local refuses = require("spec.fixtures.character").refuses

describe("Shapes", function()
  it("makes a block from its corners", function()
    local block = Shapes.block("a", { 1, 2, 3 }, { 2, 4, 6 })
    assert.are.same({ { x = 1, y = 2, z = 3 }, { x = 1.5, y = 3, z = 4.5 } }, { block.size, block.position })
  end)

  it("makes a ramp that rises along the yaw", function()
    local world = World.new()
    world:add(Shapes.ramp("a", { top = { 0, 2, 0 }, height = 2, width = 1, angle = 30, yaw = 90 }))
    local hit = world:raycast({ x = 1, y = 5, z = 0 }, { x = 0, y = -1, z = 0 }, 9)
    assert.is.near(2 - math.tan(math.rad(30)), hit.point.y, 1e-5)
  end)

  it("names what is wrong", function()
    refuses(function()
      Shapes.block("a", { 1, 2 }, { 2, 4, 6 })
    end, "low[3]: expected a finite number, got nil")
  end)
end)
