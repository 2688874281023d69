local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")

local vector, block, refusesAtCall = Character.vector, Bodies.block, Character.refusesAtCall
local DOWN = vector(0, -1, 0)

describe("World queries", function()
  local world
  before_each(function()
    world = Worlds.activeFloor()
  end)
  after_each(function()
    world:close()
  end)

  local function below(filter)
    return world:raycast(vector(1, 10, 2), DOWN, 20, filter)
  end

  it("sweep and overlap a capsule", function()
    assert.near(3, world:sweepCapsule(vector(0, 3, 0), 0.3, 1.8, DOWN, 5).distance, 1e-3)
    assert.is_nil(world:sweepCapsule(vector(0, 3, 0), 0.3, 1.8, DOWN, 2))
    assert.near(0.1, world:overlapCapsule(vector(0, -0.1, 0), 0.3, 1.8).distance, 1e-3)
    assert.is_nil(world:overlapCapsule(vector(0, -0.1, 0), 0.3, 1.8, { ignore = { floor = true } }))
  end)

  it("filter by mask, group, id and sensor", function()
    world:add(block("shelf", { -5, 1, -10 }, { 5, 2, 10 }, { group = 2, mask = 4 }))
    world:add(block("mist", { -5, 3, -10 }, { 5, 4, 10 }, { sensor = true }))
    assert.equal("shelf", below().id)
    assert.equal("floor", below({ mask = -3 }).id)
    assert.equal("floor", below({ group = 1 }).id)
    assert.equal("floor", below({ ignore = { shelf = true, floor = false, ghost = true } }).id)
    assert.equal("mist", below({ sensors = true }).id)
    assert.is_nil(below({ mask = 0 }))
  end)

  it("ignore any number of bodies", function()
    local ignore = {}
    for i = 1, 300 do
      ignore[world:add(block(nil, { -5, i / 100, -10 }, { 5, 4, 10 }))] = true
    end
    assert.equal("floor", below({ ignore = ignore }).id)
  end)

  it("refuse bad arguments", function()
    refusesAtCall(function()
      world:raycast(DOWN, DOWN)
    end, "distance: expected a finite number, got nil")
    refusesAtCall(function()
      world:raycast(DOWN, DOWN, 1, { masks = 1 })
    end, 'filter: unknown key "masks"; did you mean "mask"?')
    refusesAtCall(function()
      world:raycast(DOWN, DOWN, 1, { ignore = { "floor" } })
    end, "filter.ignore: expected ids as keys")
    refusesAtCall(function()
      world:overlapCapsule(DOWN, 1)
    end, "height: expected a finite number, got nil")
  end)

  describe("give a hit that", function()
    it("outlives its body and its world", function()
      local id = world:add(block(("x"):rep(255), { -5, 1, -10 }, { 5, 2, 10 }))
      local hit = below()
      world:close()
      collectgarbage()
      assert.equal(id, hit.id)
      Expect.vector(hit.point, vector(1, 2, 2))
      Expect.vector(hit.normal, vector(0, 1, 0))
      assert.near(8, hit.distance, 1e-4)
    end)

    it("reads, iterates and prints like a table", function()
      local hit = below()
      local fields = { id = "floor", point = hit.point, normal = hit.normal, distance = hit.distance }
      assert.same(fields, hit:toTable())
      assert.same(fields, Tables.with({}, hit))
      assert.same({}, { hit._sliding, hit._blocked, hit.other, hit[1] })
      assert.matches('hit "floor" at (1, ', tostring(hit), 1, true)
    end)

    it("cannot be changed", function()
      local hit = below()
      refusesAtCall(function()
        hit.id = "other"
      end, "hit: it is read-only")
      refusesAtCall(function()
        hit.toTable(world)
      end, "self: expected a hit")
    end)
  end)
end)
