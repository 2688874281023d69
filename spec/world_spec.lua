local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Tables = require("spec.fixtures.tables")
local World = require("characterController.world")
local Worlds = require("spec.fixtures.worlds")

local vector, ball, refusesAtCall = Character.vector, Bodies.ball, Character.refusesAtCall

describe("World", function()
  local world
  before_each(function()
    world = Worlds.activeFloor()
  end)
  after_each(function()
    world:close()
  end)

  it("is exported by the top module", function()
    assert.equal(World, require("characterController").World)
  end)

  it("has a gravity of its own", function()
    local moon = World.new({ gravity = vector(0, -1.6, 0) })
    assert.same(vector(0, -20, 0), world:getGravity())
    world:setGravity(vector(1, 2, 3))
    assert.same(vector(1, 2, 3), world:getGravity())
    assert.same(vector(0, -1.6, 0), moon:getGravity())
  end)

  it("refuses bad options", function()
    refusesAtCall(function()
      World.new({ gravty = 1 })
    end, 'options: unknown key "gravty"; did you mean "gravity"?')
    refusesAtCall(function()
      World.new({ gravity = 20 })
    end, "gravity: expected a vector with x, y and z, got 20")
    refusesAtCall(function()
      World.new(true)
    end, "options: expected a table, got true")
    refusesAtCall(function()
      world.add(ball())
    end, "self: expected a world (call its methods with a colon), got table")
  end)

  it("keeps the active world alive and lets the others go", function()
    local seen = setmetatable({ World.new(), World.new() }, { __mode = "v" })
    seen[1]:activate()
    collectgarbage()
    assert.is_not_nil(seen[1])
    assert.equal(seen[1], World.active())
    assert.is_nil(seen[2])
  end)

  it("closes when its variable goes out of scope #lua54", function()
    -- Loaded from text because the formatter cannot parse Lua 5.4's attributes.
    assert.is_false(assert(load("local scoped <close> = ...; return scoped:isClosed()"))(world))
    assert.is_true(world:isClosed())
    assert.is_nil(World.active())
    assert.matches("closed", tostring(world))
  end)

  it("refuses every use once closed", function()
    world:close()
    local allowed = { new = true, active = true, close = true, isClosed = true }
    for name, method in pairs(World) do
      if not allowed[name] then
        refusesAtCall(function()
          method(world, "floor")
        end, "world: expected an open world, got a closed one")
      end
    end
  end)

  it("lists, finds and removes bodies by id", function()
    assert.equal("a", world:add(ball({ id = "a" })))
    assert.same({ "a", "floor" }, world:getIds())
    local madeUp = world:add(ball())
    assert.is_true(world:has(madeUp))
    assert.not_equal(madeUp, world:add(ball()))
    world:remove("a")
    assert.is_false(world:has("a"))
    assert.equal(3, #world:getIds())
  end)

  it("names an unknown id", function()
    for name in
      ("remove getTransform setTransform moveTo getVelocity setVelocity getSurface getTriangles"):gmatch("%a+")
    do
      refusesAtCall(function()
        world[name](world, "ghost", vector(0, 0, 0))
      end, 'id: expected the id of a body in this world, got "ghost"')
    end
    refusesAtCall(function()
      world:has(7)
    end, "id: expected a string, got 7")
  end)

  it("teleports a body, and keeps its rotation unless given one", function()
    local turn = { x = 0, y = 0.6, z = 0, w = 0.8 }
    world:setTransform("floor", vector(1, 2, 3), turn)
    world:setTransform("floor", vector(4, 5, 6))
    local position, rotation = world:getTransform("floor")
    assert.same(vector(4, 5, 6), position)
    Expect.vector(rotation, turn)
    refusesAtCall(function()
      world:setTransform("floor", vector(0, 0, 0), vector(0, 0, 0))
    end, "rotation.w: expected a finite number, got nil")
    assert.same(position, (world:getTransform("floor")))
  end)

  it("moves kinematic bodies to a pose or at a velocity", function()
    world:add(ball({ id = "lift", motion = "kinematic" }))
    world:moveTo("lift", vector(0, 2, 0))
    Expect.vector(world:getTransform("lift"), vector(0, 0, 0))
    world:step(0.5)
    Expect.vector(world:getTransform("lift"), vector(0, 2, 0))
    world:setVelocity("lift", vector(2, 0, 0), vector(0, 180, 0))
    world:step(0.5)
    local position, rotation = world:getTransform("lift")
    Expect.vector(position, vector(1, 2, 0))
    Expect.vector(rotation, { y = math.sqrt(0.5), w = math.sqrt(0.5) })
    assert.same({ vector(2, 0, 0), vector(0, 180, 0) }, { world:getVelocity("lift") })
    refusesAtCall(function()
      world:moveTo("floor", vector(0, 0, 0))
    end, "expected a kinematic body")
  end)

  it("drops a dynamic body on the floor", function()
    world:add(ball({ id = "ball", motion = "dynamic", mass = 3, friction = 1, position = vector(0, 3, 0) }))
    for _ = 1, 120 do
      world:step(1 / 60)
    end
    assert.near(1, world:getTransform("ball").y, 0.05)
    refusesAtCall(function()
      world:step("1")
    end, 'dt: expected a finite number, got "1"')
  end)

  it("notices when reading an argument closes it or removes the body", function()
    local removing = Tables.watched(vector(0, 0, 0), function()
      if world:has("floor") then
        world:remove("floor")
      end
    end)
    refusesAtCall(function()
      world:setTransform("floor", removing)
    end, 'got "floor"')
    for _, use in ipairs({
      function(v)
        world:setGravity(v)
      end,
      function(v)
        world:add(ball({ position = v }))
      end,
      function(v)
        world:setVelocity("floor", v)
      end,
      function(v)
        world:raycast(v, v, 1)
      end,
      function(v)
        world:sweepCapsule(v, 0.3, 1.8, v, 1)
      end,
      function(v)
        world:overlapCapsule(v, 0.3, 1.8)
      end,
    }) do
      world = Worlds.activeFloor()
      assert.error_matches(function()
        use(Tables.watched(vector(0, 1, 0), function()
          world:close()
        end))
      end, "got a closed one")
    end
  end)
end)
