local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local Velocity = require("characterController.movement.velocity")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local vector, DT = Space.vector, 1 / 60
local UP, DOWN = vector(0, 1, 0), vector(0, -1, 0)

local function shelf(fields)
  local body = Bodies.block("shelf", { -4, 0.5, -4 }, { 4, 1, 4 }, fields)
  body.oneWay = true
  return body
end

describe("a one-way body in a world", function()
  it("keeps the key in its definition, which adds the same body again", function()
    local world = Worlds.of({ shelf(), Bodies.floor() })
    assert.is_nil(world:getDefinition("floor").oneWay)
    assert.is_true(Worlds.of({ world:getDefinition("shelf") }):getDefinition("shelf").oneWay)
  end)

  it("is refused as a sensor, or with a key that is no boolean", function()
    local world = Worlds.of({})
    assert.error_matches(function()
      world:add(shelf({ sensor = true }))
    end, "oneWay: expected a solid body")
    assert.error_matches(function()
      world:add(Bodies.ball({ id = "shelf", oneWay = "yes" }))
    end, "oneWay")
    assert.is_false(world:has("shelf"))
    assert.error_matches(function()
      world:raycast(Space.ZERO, UP, 1, { oneWay = "above" })
    end, "filter.oneWay")
  end)

  for name, body in pairs({ box = shelf(), mesh = Bodies.toMesh(shelf()) }) do
    it("is to a query what its filter says, as a " .. name, function()
      local world = Worlds.of({ body })
      local function hits(filter)
        return {
          world:raycast(vector(0, 3, 0), DOWN, 9, filter) ~= nil,
          world:sweepCapsule(vector(0, 9, 0), 0.3, 1.8, DOWN, 20, filter) ~= nil,
          world:raycast(Space.ZERO, UP, 9, filter) ~= nil,
          world:raycast(vector(0, 0.7, 0), DOWN, 9, filter) ~= nil,
          world:sweepCapsule(vector(0, -9, 0), 0.3, 1.8, UP, 20, filter) ~= nil,
          world:sweepCapsule(vector(-9, 0.8, 0), 0.3, 1.8, vector(1, 0, 0), 20, filter) ~= nil,
          world:overlapCapsule(Space.ZERO, 0.3, 1.8, filter) ~= nil,
        }
      end
      assert.same({ true, true, true, true, true, true, true }, hits())
      assert.same({ true, true, false, false, false, false, false }, hits({ oneWay = "top" }))
      assert.same({ false, false, false, false, false, false, false }, hits({ oneWay = "none" }))
      Expect.near("distance", world:raycast(Space.ZERO, UP, 9, { oneWay = "top", up = DOWN }).distance, 0.5, 1e-9)
    end)
  end

  it("has no top inside a closed mesh, however that is wound or split", function()
    local slab = Bodies.toMesh(shelf())
    local vertices, indices = {}, {}
    for i, index in ipairs(slab.indices) do
      for axis = 2, 0, -1 do
        table.insert(vertices, slab.vertices[3 * index - axis])
      end
      indices[i] = i
    end
    for i = 1, #indices, 9 do
      indices[i], indices[i + 1] = indices[i + 1], indices[i]
    end
    slab.vertices, slab.indices = vertices, indices
    local world = Worlds.of({ slab })
    for _, x in ipairs({ -3, 3 }) do
      assert.is_nil(world:raycast(vector(x, 0.7, 1), DOWN, 9, { oneWay = "top" }))
      Expect.near("distance", world:raycast(vector(x, 2, 1), DOWN, 9, { oneWay = "top" }).distance, 1, 1e-9)
    end
  end)

  it("holds a loose body", function()
    local world = Worlds.of({ shelf(), Bodies.ball({ id = "ball", motion = "dynamic", position = vector(0, 3, 0) }) })
    world:step(2)
    Expect.near("height", world:getTransform("ball").y, 2, 0.01)
  end)

  it("is obeyed by Velocity.resolve, which stays pure", function()
    local state = { world = Worlds.of({ Bodies.floor(), shelf() }), grounded = false }
    local position, velocity = Space.ZERO, vector(0, 8, 0)
    for _ = 1, 60 do
      local results = { Velocity.resolve(position, velocity, Space.ZERO, {}, state, DT) }
      assert.equal(results[2], (select(2, Velocity.resolve(position, velocity, Space.ZERO, {}, state, DT))))
      position, velocity = position + vector(results[1], results[2], results[3]), vector(0, results[5], 0)
      state.grounded = results[7] ~= nil
      assert.is_nil(results[8] or results[9])
    end
    Expect.near("height", position.y, 1, 0.001)
  end)

  it("is obeyed by a crowd, and lifts those of it that it reaches from below", function()
    for _, speed in ipairs({ 1, 40 }) do
      local world = Worlds.of({ Bodies.floor(), shelf({ motion = "kinematic" }) })
      local crowd = cc.Crowd.new({ world = world, threads = 1 })
      crowd:add(0, 0, 0)
      crowd:setVelocity(crowd:add(2, 0, 0), 0, 8, 0)
      for tick = 1, 120 do
        world:setVelocity("shelf", vector(0, tick > 60 and speed or 0, 0))
        world:step(DT)
        crowd:step(DT)
      end
      Expect.near("the one under it", select(2, crowd:getPosition(1)), 0, 0.001)
      Expect.near("the one that jumped", select(2, crowd:getPosition(2)), 1 + speed, 0.001)
    end
  end)
end)
