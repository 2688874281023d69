local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Random = require("spec.fuzz.random")
local Walls = require("characterController.movement.walls")
local Worlds = require("spec.fixtures.worlds")

local FEET, AHEAD = Character.vector(0, 0, 0), { x = 2, z = 0 }

describe("Walls.cast", function()
  local world
  before_each(function()
    world = Worlds.activeFloor()
    world:add(Bodies.block("wall", { 3, 0, -10 }, { 4, 3, 10 }))
  end)
  after_each(function()
    world:close()
  end)

  it("finds the first wall within the distance", function()
    local hit = Walls.cast(FEET, AHEAD, 5, { radius = 0.5 }, { grounded = true })
    assert.equal("wall", hit.id)
    assert.near(2.5, hit.distance, 0.011)
    Expect.vector(hit.normal, Character.vector(-1, 0, 0))
    assert.is_nil(Walls.cast(FEET, AHEAD, 2, {}, { grounded = true }))
    assert.is_nil(Walls.cast(FEET, AHEAD, 5, {}, { grounded = true }, "wall"))
  end)

  it("takes a kerb for a step only when grounded", function()
    world:add(Bodies.block("kerb", { 1, 0, -10 }, { 3, 0.28, 10 }))
    assert.equal("wall", Walls.cast(FEET, AHEAD, 5, {}, { grounded = true }).id)
    assert.equal("kerb", Walls.cast(FEET, AHEAD, 5, {}, {}).id)
  end)

  it("finds the same over one floor, where an open way is not walked, as over two", function()
    local random, hits, misses = Random.new(1), 0, 0
    for i = 1, 30 do
      local size = Character.vector(random:between(0.1, 1), random:between(0.05, 2), random:between(0.1, 1))
      local place = Character.vector(random:between(-9, 3), random:between(-0.1, 2), random:between(-6, 6))
      world:add(Bodies.box("box" .. i, size, place))
    end
    local function castAll()
      local found, draw = {}, Random.new(2)
      for i = 1, 1500 do
        local feet = Character.vector(draw:between(-9, 3), draw:pick({ 0, 0, -0.1, 0.005, 0.2 }), draw:between(-6, 6))
        local way, state = { x = draw:between(-1, 1), z = draw:between(-1, 1) }, { grounded = draw:chance(0.7) }
        local hit = Walls.cast(feet, way, draw:between(0, 2), { flatBase = draw:chance(0.5) }, state)
        found[i] = hit and hit.distance or false
        hits, misses = hits + (hit and 1 or 0), misses + (hit and 0 or 1)
      end
      return found
    end
    local overOne = castAll()
    world:add(Bodies.block("carpet", { -50, -1, -50 }, { 50, 0, 50 }))
    assert.same(overOne, castAll())
    assert.is_true(hits > 300 and misses > 300)
  end)

  it("finds a wall below a ledge that the walk goes down", function()
    world:add(Bodies.block("ledge", { -1, 0, -10 }, { 0, 0.15, 10 }))
    world:add(Bodies.block("rail", { 1, 0, -10 }, { 2, 0.13, 10 }))
    assert.equal(
      "rail",
      Walls.cast(Character.vector(-0.5, 0.15, 0), AHEAD, 2, { stepHeight = 0.01 }, { grounded = true }).id
    )
  end)

  it("names a bad argument", function()
    Character.refusesAtCall(function()
      Walls.cast(FEET, { x = 1 }, 1, {}, {})
    end, "direction.z: expected a finite number, got nil")
    Character.refusesAtCall(function()
      Walls.cast(FEET, AHEAD, -1, {}, {})
    end, "distance: expected")
  end)
end)
