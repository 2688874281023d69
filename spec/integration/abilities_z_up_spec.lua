local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

describe("the abilities with Z up", function()
  --- Forward is +Y, where a wall of this height stands 0.6 m from the origin.
  local function start(height)
    local wall = Bodies.block("wall", { -2, 0, -2.6 }, { 2, height, -0.6 })
    local tuning = { dash = {}, mantle = {}, wallKick = {} }
    return Testing.record(Character.amongZUp({ Bodies.floor(), wall }, { tuning = tuning }))
  end

  it("dash", function()
    assert.endsAt(start(1):look(180, 0):tap("dash"):wait(0.5), { x = 0, y = -2.8, z = 0 })
  end)

  it("mantle", function()
    assert.endsAt(start(1.2):tap("traverse"):wait(0.6), { x = 0, y = 0.92, z = 1.2 })
  end)

  it("kick", function()
    local run = start(9):move(0, 1):wait(0.3):tap("jump"):wait(0.2):tap("jump"):tick(1)
    assert.near(-5, run.hero.velocity.y, 1e-3)
    assert.is_true(run.hero.velocity.z > 6)
  end)
end)
