local Character = require("spec.fixtures.character")
local Recordings = require("spec.fixtures.recordings")
local cc = require("characterController")

local vector = Character.vector

describe("another simulation of a world that shows its past", function()
  local sim, hero, other, guest, changes, before

  local function describeOther()
    local world = sim.world
    return { other:hash(), world:getIds(), world:getTransform("guest") }
  end

  before_each(function()
    local world = Recordings.flat().world
    sim = cc.Simulation.new({ world = world, rewind = 1 })
    other = cc.Simulation.new({ world = world, stepWorld = false })
    hero = sim:spawn({ id = "walker", position = vector(3, 0, 0) })
    guest = other:spawn({ id = "guest", position = vector(6, 0, 0) })
    Recordings.run(sim, 5)
    before = describeOther()
    changes = {
      teleport = function()
        guest:teleport(vector(9, 0, 0))
      end,
      despawn = function()
        other:despawn("guest")
      end,
      spawn = function()
        other:spawn({ id = "newcomer" })
      end,
    }
  end)

  it("is refused every change inside a rewind, and no longer after it", function()
    for _, change in pairs(changes) do
      Character.refuses(function()
        sim:rewind(2, change)
      end, "the world is rewound")
    end
    assert.same(before, describeOther())
    other:despawn("guest")
    assert.is_false(sim.world:has("guest"))
  end)

  it("changes nothing while a character is replayed", function()
    hero:resimulate(1, function()
      changes.teleport()
      changes.despawn()
      Character.refuses(changes.spawn, "resimulate cannot spawn")
    end)
    assert.same(before, describeOther())
  end)
end)
