local Fixture = require("spec.fixtures.fixture")
local Walls = require("characterController.movement.walls")

local FEET, AHEAD = Fixture.vec(0, 0, 0), { x = 2, z = 0 }

describe("Walls.cast", function()
  local world
  before_each(function()
    world = Fixture.floorWorld()
    world:add(Fixture.block("wall", 3, 4, 0, 3))
  end)
  after_each(function()
    world:close()
  end)

  it("finds the first wall within the distance", function()
    local hit = Walls.cast(FEET, AHEAD, 5, { radius = 0.5 }, { grounded = true })
    assert.equal("wall", hit.id)
    assert.near(2.5, hit.distance, 0.011)
    Fixture.assertVector(Fixture.vec(-1, 0, 0), hit.normal)
    assert.is_nil(Walls.cast(FEET, AHEAD, 2, {}, { grounded = true }))
    assert.is_nil(Walls.cast(FEET, AHEAD, 5, {}, { grounded = true }, "wall"))
  end)

  it("takes a kerb for a step only when grounded", function()
    world:add(Fixture.block("kerb", 1, 3, 0, 0.28))
    assert.equal("wall", Walls.cast(FEET, AHEAD, 5, {}, { grounded = true }).id)
    assert.equal("kerb", Walls.cast(FEET, AHEAD, 5, {}, {}).id)
  end)

  it("names a bad argument", function()
    Fixture.assertRefused("direction.z: expected a finite number, got nil", function()
      Walls.cast(FEET, { x = 1 }, 1, {}, {})
    end)
    Fixture.assertRefused("distance: expected", function()
      Walls.cast(FEET, AHEAD, -1, {}, {})
    end)
  end)
end)
