local Vehicle = require("spec.fixtures.vehicle")

local SEEDS, SECONDS, TOLERANCE = 24, 20, 0.01

-- stylua: ignore
local EXPECTED = {
  "grounded", "airborne", "sliding", "dashing", "mantling", "climbing", "swimming", "flying",
  "ground", "coyote", "air", "wall", "ladder", "landed", "stepped", "bonked", "blocked", "entered",
  "bounced", "moveEnded", "touched",
}

describe("a closed vehicle at a steady velocity", function()
  it("gives the path and the events that it gives at rest, with every ability", function()
    local seen = {}
    for seed = 1, SEEDS do
      assert.is_nil(Vehicle.play(seed, SECONDS, TOLERANCE, seen))
    end
    for _, name in ipairs(EXPECTED) do
      assert(seen[name], "no seed came to " .. name)
    end
  end)

  it("does so across a rollback on every tick", function()
    local function rollBack(_, moving)
      moving.sim:restore(moving.sim:snapshot())
    end
    for seed = 1, 4 do
      assert.is_nil(Vehicle.play(seed, SECONDS / 2, TOLERANCE, {}, { watch = rollBack, rate = 30 }))
    end
  end)
end)
