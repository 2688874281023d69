local Simulation = require("characterController.simulation")
local World = require("characterController.world")

describe("World:getDefinition", function()
  for shape, geometry in pairs({
    box = { size = { x = 1, y = 0.3, z = 7 } },
    sphere = { radius = 0.7 },
    capsule = { radius = 0.3, height = 1.7 },
    cylinder = { radius = 0.3, height = 0.1 },
    hull = { vertices = { 0, 0, 0, 0.1, 0.1, 0.1, 1, 0, 0, 0, 1, 0, 0, 0, 1 } },
    mesh = { vertices = { 0, 0, 0, 1, 0.1, 0, 0, 0, 1 }, indices = { 1, 3, 2 } },
    heightfield = { heights = { 0, 0.1, 0.2, 0.3, 0.4, 0.5 }, columns = 3, cellSize = 0.7 },
  }) do
    it("gives back a " .. shape, function()
      local world, body = World.new(), geometry
      body.id, body.shape, body.motion, body.sensor = "it", shape, "kinematic", true
      body.position, body.rotation = { x = 1, y = 2, z = 3 }, { x = 0.1, y = 0.2, z = 0.3, w = 0.4 }
      body.group, body.mask, body.mass, body.friction = 2, 0xfffffff0, 3, 0.25
      body.rollingFriction, body.linearDamping, body.angularDamping = 0.125, 0.5, 2
      body.surface, body.volume = { conveyor = { x = 1, y = 0, z = 0 } }, { swim = true }
      world:add(body)
      assert.same(body, world:getDefinition("it"))
    end)
  end

  it("has the pose that the body has now", function()
    local world, turn = World.new(), { x = 0, y = 3, z = 0, w = 1 }
    world:add({ id = "it", shape = "sphere", radius = 1, motion = "kinematic" })
    world:setTransform("it", { x = 1, y = 0, z = 0 }, turn)
    assert.same(turn, world:getDefinition("it").rotation)
    world:setVelocity("it", { x = 1, y = 0, z = 0 }, { x = 0, y = 10, z = 0 })
    world:step(1)
    local body = world:getDefinition("it")
    assert.same({ world:getTransform("it") }, { body.position, body.rotation })
  end)

  it("is nil for a character, and refuses an unknown id", function()
    local world = World.new()
    Simulation.new({ world = world }):spawn({ id = "hero" })
    assert.is_nil(world:getDefinition("hero"))
    assert.matches("expected the id of a body", select(2, pcall(world.getDefinition, world, "nobody")))
  end)
end)
