local Character = require("spec.fixtures.character")
local Ground = require("characterController.movement.ground")
local Worlds = require("spec.fixtures.worlds")

local vector = Character.vector

describe("Ground.cast", function()
  local world
  before_each(function()
    world = Worlds.activeFloor()
  end)
  after_each(function()
    world:close()
  end)

  it("looks groundSnapDistance down when grounded", function()
    local hit = Ground.cast(vector(0, 0.25, 0), {}, { grounded = true })
    assert.equal("floor", hit.id)
    assert.near(0.25, hit.distance, 1e-3)
    assert.is_nil(hit._sliding)
    assert.is_nil(Ground.cast(vector(0, 0.25, 0), { groundSnapDistance = 0.2 }, { grounded = true }))
  end)

  it("looks 100 m down when not", function()
    assert.near(99, Ground.cast(vector(0, 99, 0), {}, {}).distance, 1e-3)
    assert.is_nil(Ground.cast(vector(0, 101, 0), {}, {}))
  end)

  it("marks ground above maxSlopeAngle", function()
    world:setTransform("floor", vector(0, 0, 0), { x = 0, y = 0, z = 0.5, w = math.sqrt(0.75) })
    assert.is_true(Ground.cast(vector(0, 5, 0), {}, {})._sliding)
    assert.is_nil(Ground.cast(vector(0, 5, 0), { maxSlopeAngle = 65 }, {})._sliding)
  end)

  it("skips selfId", function()
    assert.is_nil(Ground.cast(vector(0, 1, 0), {}, {}, "floor"))
  end)

  it("names a missing argument", function()
    Character.refusesAtCall(function()
      Ground.cast(vector(0, 0, 0), {})
    end, "state: expected a table, got nil")
  end)
end)
