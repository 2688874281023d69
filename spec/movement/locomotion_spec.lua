local Character = require("spec.fixtures.character")
local Locomotion = require("characterController.movement.locomotion")
local Math = require("characterController").Math

describe("the move input", function()
  local hero
  before_each(function()
    hero = Character.onPlain({ walkSpeed = 3 }).hero
  end)

  it("is turned by the yaw exactly as a mode would turn it", function()
    hero.input:setMove(0.3, -0.7)
    for yaw = -720, 720, 7.3 do
      hero.input:setLook(yaw)
      local cos, sin = Math.cos(yaw * (math.pi / 180)), Math.sin(yaw * (math.pi / 180))
      local x, z = 0.3 * cos + 0.7 * sin, -0.3 * sin + 0.7 * cos
      assert.same({ x, z }, { Locomotion.direction(hero) })
      assert.same({ x * 3, z * 3 }, { Locomotion.wish(hero) })
    end
  end)

  it("is a positive zero at rest, whatever the yaw", function()
    hero.input:setLook(130)
    local x, z = Locomotion.wish(hero)
    assert.same({ math.huge, math.huge }, { 1 / x, 1 / z })
  end)

  it("names a yaw that a script has spoilt", function()
    hero.state.yaw = 0 / 0
    assert.error_matches(function()
      Locomotion.wish(hero)
    end, "yaw: expected a finite number")
  end)
end)
