local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Data = require("characterController.internal.base.data")
local Loose = require("spec.fixtures.loose")
local Random = require("spec.fuzz.random")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")

local body, position, run, speed, turn, vec = Loose.body, Loose.position, Loose.run, Loose.speed, Loose.turn, Loose.vec
local isAtRest, settle = Loose.isAtRest, Loose.settle
local GRAVITY, ON_ITS_SIDE = 20, turn("x", 90)

local function worldOf(floor, ...)
  local world = Worlds.of(Loose.FLOORS[floor] or { floor })
  for _, definition in ipairs({ ... }) do
    world:add(definition)
  end
  return world
end

--- Four walls of triangles round a square.
local function fence(world, half)
  for _, side in ipairs({ -half, half }) do
    world:add(Bodies.toMesh(Bodies.box(nil, vec(0.01, 200, 2 * half), vec(side, 99, 0))))
    world:add(Bodies.toMesh(Bodies.box(nil, vec(2 * half, 200, 0.01), vec(0, 99, side))))
  end
  return world
end

local function anyVector(random, most)
  return vec(random:between(-most, most), random:between(-most, most), random:between(-most, most))
end

local function anyRotation(random)
  return Tables.with(anyVector(random, 1), { w = random:between(-1, 1) })
end

local function assertInside(world, half, id)
  local at = position(world, id)
  assert.is_true(math.abs(at.x) < half and math.abs(at.z) < half and at.y > -0.05, (id or "it") .. " got out")
end

for _, rate in ipairs(Character.RATES) do
  describe("a loose body at " .. rate .. " Hz", function()
    local function throwEach(world, check)
      for index, shape in ipairs(Data.sortedKeys(Loose.SHAPES)) do
        for _, fastest in ipairs({ 0, 30 }) do
          local random = Random.new(rate + 1000 * index + fastest)
          local velocity = anyVector(random, fastest)
          world:add(body(shape, { position = vec(0.3, 2, -0.7), rotation = anyRotation(random) }))
          world:setVelocity("it", Tables.with(velocity, { y = -math.abs(velocity.y) }), anyVector(random, 30 * fastest))
          assertInside(settle(world, 30, rate), 4)
          check(shape)
          world:remove("it")
        end
      end
    end

    for floor in pairs(Loose.FLOORS) do
      it("comes to rest on a " .. floor .. " floor, whether dropped or thrown", function()
        local world = fence(worldOf(floor), 4)
        throwEach(world, function(shape)
          -- The drawn surface of a round shape lies inside the true one, by up to 2% of its radius.
          local allowance = 0.0015 + 0.02 * (Loose.SHAPES[shape].radius or 0)
          assert.near(allowance / 2, Loose.span(world, 2), allowance / 2 + 0.0005, shape)
        end)
      end)

      it("slides and rolls over a " .. floor .. " floor without a bump", function()
        for shape, height in pairs({ crate = 0.5, card = 0.001, plate = 0.01, marble = 0.008, log = 0.2 }) do
          local rotation = shape == "log" and ON_ITS_SIDE or nil
          local world = worldOf(floor, body(shape, { position = vec(-4, height, 0.03), rotation = rotation }))
          world:setVelocity("it", vec(5, 0, 0))
          run(world, 1.5, rate, function()
            assert.near(height, position(world).y, 0.0003, shape)
          end)
          assert.near(0.03, position(world).z, 0.001, shape)
          if shape == "marble" or shape == "log" then
            assert.near(3.1, speed(world), 0.2, shape)
          else
            assert.near(-4 + 5 * 5 / (2 * 0.25 * GRAVITY), position(world).x, 0.05, shape)
          end
        end
      end)
    end

    it("comes to rest on top of rough ground", function()
      local world = worldOf(Loose.grid(45, 0.2, function(x, z)
        return 0.04 * math.sin(7 * x + 3 * z * z) * math.cos(5 * z + x * x)
      end))
      throwEach(fence(world, 4), function(shape)
        local at = position(world)
        local ground = world:raycast(vec(at.x, 1, at.z), vec(0, -1, 0), 2, { ignore = { it = true } })
        assert.is_true(at.y > ground.point.y - 0.001, shape)
      end)
    end)

    it("stays where it is laid", function()
      for shape, radius in pairs({ can = 0.033, barrel = 0.3, pencil = 0.004, ball = 0.11 }) do
        local from = vec(2.35, radius, -1.1)
        local world = worldOf("fine mesh", body(shape, { position = from, rotation = ON_ITS_SIDE }))
        assert.near(0, Loose.distance(from, position(run(world, 3, rate))), 0.0005, shape)
      end
    end)

    it("rolls down a slope that is steeper than its rolling friction, on which a crate stays", function()
      for _, degrees in ipairs({ 1, 2, 20 }) do
        local slope, angle = turn("z", -degrees), math.rad(degrees)
        local world = worldOf(
          Tables.with(Loose.grid(1, 100), { rotation = slope }),
          body("ball", { position = vec(0, 0.11 / math.cos(angle), 0) }),
          body("crate", { id = "crate", friction = 1, rotation = slope, position = vec(0, 0.5 / math.cos(angle), 3) })
        )
        local acceleration = 5 / 7 * GRAVITY * math.max(math.sin(angle) - 0.02 * math.cos(angle), 0)
        assert.near(2 * acceleration, speed(run(world, 2, rate)), 0.01)
        assert.near(0, position(world, "crate").x, 0.001)
      end
    end)

    it("slides onto a ramp without catching on its foot", function()
      local ramp = Loose.grid(40, 0.5, function(x)
        return 0.2 * math.max(x, 0)
      end)
      local world, highest = worldOf(ramp, body("crate", { friction = 0, position = vec(-2, 0.5, 0.1) })), 0
      world:setVelocity("it", vec(6, 0, 0))
      run(world, 3, rate, function()
        highest = math.max(highest, position(world).y)
      end)
      assert.near(0.5 + 6 * 6 / (2 * GRAVITY), highest, 0.06)
    end)

    it("lands on a fast deck as it does on a still one", function()
      local function landing(velocity)
        local deck = Bodies.toMesh(Bodies.floor(20, { motion = "kinematic" }))
        local world = worldOf(deck, body("plate", { position = vec(0, 1, 0), rotation = turn("x", 10) }))
        world:setVelocity("floor", velocity)
        world:setVelocity("it", velocity)
        local at, deckAt = position(run(world, 3, rate)), position(world, "floor")
        return vec(at.x - deckAt.x, at.y - deckAt.y, at.z - deckAt.z)
      end
      assert.near(0, Loose.distance(landing(vec(0, 0, 0)), landing(vec(15, -12, 5))), 0.001)
    end)

    it("keeps its place on a turntable", function()
      local world = worldOf(Bodies.floor(10, { motion = "kinematic" }), body("crate", { position = vec(3, 0.5, 0) }))
      world:setVelocity("floor", vec(0, 0, 0), vec(0, 30, 0))
      world:setVelocity("it", vec(0, 0, -3 * math.rad(30)), vec(0, 30, 0))
      assert.near(0, Loose.distance(vec(3, 0.5, 0), position(run(world, 12, rate))), 0.01)
    end)

    it("is woken and struck by a thin, fast bat", function()
      local bat = Bodies.box("bat", vec(0.02, 2, 4), vec(-5, 0.5, 0), { motion = "kinematic" })
      local world = worldOf("solid", bat, body("ball", { position = vec(0, 0.11, 0) }))
      run(world, 2, rate):setVelocity("bat", vec(50, 0, 0))
      assert.near(20.12, position(run(world, 0.5, rate)).x, 0.005)
    end)

    it("stands in a stack", function()
      for shape, stack in pairs({ crate = { 10, 1 }, can = { 5, 0.12 }, plate = { 12, 0.02 }, die = { 6, 0.016 } }) do
        local world, count, height = worldOf("coarse mesh"), stack[1], stack[2]
        for i = 1, count do
          local at = vec(0.03 * height * math.sin(i), (i - 0.5) * height, 0)
          world:add(body(shape, { id = i == count and "it" or "b" .. i, position = at, rotation = turn("y", 7 * i) }))
        end
        local from = position(world)
        assert.near(0, Loose.distance(from, position(settle(world, 5, rate))), 0.005, shape)
      end
    end)

    it("bears one that is a thousand times as heavy", function()
      for _, mass in ipairs({ 100, 1000 }) do
        for _, side in ipairs({ 0.5, 1, 2 }) do
          local light = body("crate", { id = "light", size = vec(side, 1, side), mass = 1, position = vec(0, 0.5, 0) })
          local world = worldOf("solid", light, body("crate", { mass = mass, position = vec(0.1, 1.7, 0) }))
          assert.near(0, Loose.distance(vec(0.1, 1.5, 0), position(settle(world, 5, rate))), 0.005)
        end
      end
    end)

    it("is not thrown aside by bumps that are small beside it", function()
      local random = Random.new(rate)
      local world = worldOf(Loose.grid(40, 0.25, function()
        return random:between(0, 0.1)
      end))
      for _ = 1, 10 do
        local from = Tables.with(anyVector(random, 2), { y = random:between(5.2, 5.6) })
        world:add(body("boulder", { radius = 5, position = from }))
        world:setVelocity("it", vec(0, -30, 0))
        assert.is_true(speed(run(world, 0.1, rate)) < 2.5)
        world:remove("it")
      end
    end)

    it("is not knocked through a wall", function()
      local can = body("can", { position = vec(3.9, 0.06, 0) })
      local world = fence(worldOf("solid", can, body("crate", { id = "ram", position = vec(0, 0.5, 0) })), 4)
      settle(world, 2, rate):setVelocity("ram", vec(40, 0, 0))
      assertInside(run(world, 1, rate), 4)
    end)

    it("falls past an edge that it just misses", function()
      local ledge = Bodies.block("ledge", { -5, -1, -5 }, { 0, 0, 5 })
      local world = worldOf(ledge, body("ball", { position = vec(0.115, 3.3, 0) }))
      world:setVelocity("it", vec(0, -30, 0))
      assert.near(0.115, position(run(world, 0.3, rate)).x, 1e-6)
    end)
  end)
end

describe("a loose body", function()
  it("stays in a pen with a pile of every other shape", function()
    local world, random = fence(worldOf("coarse mesh"), 2.5), Random.new(1)
    for round = 1, 2 do
      for index, shape in ipairs(Data.sortedKeys(Loose.SHAPES)) do
        local at = Tables.with(anyVector(random, 1), { y = 20 * round + index - 19 })
        world:add(body(shape, { id = shape .. round, position = at, rotation = anyRotation(random) }))
      end
    end
    run(world, 5)
    for shape in pairs(Loose.SHAPES) do
      assertInside(world, 2.5, shape .. 1)
      assertInside(world, 2.5, shape .. 2)
    end
  end)

  it("leaves an overlap without being thrown", function()
    for _, shape in ipairs({ "crate", "can", "ball", "log" }) do
      local world = worldOf("fine mesh", body(shape, { position = vec(0.03, 0.02, 0.01), rotation = ON_ITS_SIDE }))
      run(world, 1, 60, function()
        assert.near(0, speed(world), 0.1, shape)
      end)
      assert.is_true(Loose.span(world, 2) > -0.001, shape)
      world = run(Worlds.of({ body(shape), body(shape, { id = "twin" }) }, vec(0, 0, 0)), 1)
      local width = 2 * (Loose.SHAPES[shape].radius or 0.5)
      assert.near(width, Loose.distance(position(world), position(world, "twin")), 0.003, shape)
    end
  end)

  it("comes up out of a mesh that passes through its very centre", function()
    for _, shape in ipairs({ "crate", "barrel", "plate", "ball", "log" }) do
      local world = worldOf(Loose.grid(10, 1), body(shape, { position = vec(-3, 0, -3) }))
      assert.is_true(Loose.span(run(world, 1), 2) > -0.001, shape)
    end
  end)

  it("falls asleep in a wall that is too tall to solve exactly", function()
    local world, brick = worldOf("solid"), { shape = "box", size = vec(1, 0.5, 0.5) }
    for row = 0, 11 do
      for column = 0, 5 - row % 2 do
        local at = vec(column + row % 2 / 2, 0.25 + row / 2, 0)
        world:add(body(brick, { id = row .. "," .. column, position = at }))
      end
    end
    assert.near(0, Loose.distance(vec(2.5, 5.75, 0), position(settle(world, 4), "11,2")), 0.02)
  end)

  it("stands in a stack when every other step is a sliver", function()
    for _, sliver in ipairs({ 1e-5, 1e-8 }) do
      local world = worldOf("solid")
      for i = 1, 6 do
        world:add(body("crate", { id = "b" .. i, position = vec(0.02 * i, 1.05 * i - 0.5, 0) }))
      end
      run(world, 5, 60, function()
        world:step(sliver)
      end)
      assert.is_true(isAtRest(world, "b6"))
      assert.near(0, Loose.distance(vec(0.12, 5.5, 0), position(world, "b6")), 0.02)
    end
  end)

  it("is not pressed through a mesh", function()
    local press = Bodies.box("press", vec(3, 1, 3), vec(0, 1, 0), { motion = "kinematic" })
    local world = worldOf("coarse mesh", press, body("plate", { position = vec(0, 0.01, 0) }))
    for _, rise in ipairs({ -0.5, 0, 1 }) do
      world:setVelocity("press", vec(0, rise, 0))
      run(world, 1)
    end
    assert.near(0.01, position(world).y, 0.001)
  end)

  it("turns about its centre of mass, wherever a hull has its origin", function()
    local world = Worlds.of({ body("cone") }, vec(0, 0, 0))
    world:setVelocity("it", vec(1, 0, 0), vec(0, 0, 180))
    assert.near(0, Loose.distance(vec(1, 2 * 0.5 / 4, 0), position(run(world, 1))), 1e-4)
  end)

  it("tips off a ledge when its centre of mass is beyond that, and not otherwise", function()
    for centre, falls in pairs({ [-0.03] = false, [0.03] = true }) do
      local ledge = Bodies.toMesh(Bodies.block("ledge", { -5, -1, -5 }, { 0, 0, 5 }))
      local keg = body("keg", { position = vec(centre - 0.25, 0.201, 0), rotation = turn("z", -90) })
      assert.equal(falls, position(run(worldOf(ledge, keg), 3)).y < 0)
    end
  end)

  it("takes the product of two frictions", function()
    local crate = body("crate", { friction = 0.25, position = vec(0, 0.5, 0) })
    local world = worldOf(Bodies.floor(100, { friction = 0.4 }), crate)
    world:setVelocity("it", vec(3, 0, 4))
    assert.near(5 - 0.1 * GRAVITY, speed(run(world, 1)), 0.001)
  end)

  it("is slowed by its rolling friction whatever it weighs, and rolls for ever without", function()
    for _, mass in ipairs({ 0.01, 5000 }) do
      for _, friction in ipairs({ 0, 0.02, 0.1 }) do
        local ball = body("boulder", { mass = mass, rollingFriction = friction, position = vec(0, 1, 0) })
        local world = worldOf("solid", ball)
        world:setVelocity("it", vec(3, 0, 0), vec(0, 0, -math.deg(3)))
        assert.near(3 - 5 / 7 * friction * GRAVITY, speed(run(world, 1)), 0.005)
      end
    end
  end)

  it("stops spinning on the spot", function()
    local world = worldOf("solid", body("ball", { position = vec(0, 0.11, 0) }))
    world:setVelocity("it", vec(0, 0, 0), vec(0, 720, 0))
    assert.is_true(isAtRest(run(world, 3), "it"))
  end)

  it("is damped alike at any rate, and not at all by default", function()
    for _, rate in ipairs(Character.RATES) do
      local damped = body("crate", { id = "damped", linearDamping = 0.5, angularDamping = 2, position = vec(0, 9, 0) })
      local world = Worlds.of({ body("crate"), damped }, vec(0, 0, 0))
      world:setVelocity("it", vec(4, 0, 0), vec(0, 90, 0))
      world:setVelocity("damped", vec(4, 0, 0), vec(0, 90, 0))
      run(world, 1, rate)
      for id, wanted in pairs({ it = { 4, 90 }, damped = { 4 * math.exp(-0.5), 90 * math.exp(-2) } }) do
        local linear, angular = world:getVelocity(id)
        assert.near(wanted[1], linear.x, 0.001)
        assert.near(wanted[2], angular.y, 0.001)
      end
    end
  end)

  for key, bad in pairs({ rollingFriction = -1, linearDamping = 1001, angularDamping = "fast" }) do
    it("is refused with a bad " .. key, function()
      local world = worldOf("solid")
      assert.error_matches(function()
        world:add(body("ball", { [key] = bad }))
      end, key .. ": expected a .*number")
      assert.is_false(world:has("it"))
    end)
  end
end)

describe("a sleeper", function()
  local function heightAfterSwap(old, new, at)
    local world = settle(worldOf(old, body("crate", { size = vec(0.2, 0.2, 0.2), position = at })), 3)
    world:remove("floor")
    world:add(new)
    return position(run(world, 1)).y
  end

  it("falls into a crater that leaves the terrain's bounds as they were", function()
    local function withPitAt(pit)
      return Loose.grid(20, 1, function(x)
        return math.abs(x - pit) < 2 and -3 or 0
      end)
    end
    assert.near(-2.9, heightAfterSwap(withPitAt(7), withPitAt(0), vec(0, 0.1, 0)), 0.001)
  end)

  it("falls off the corner of a cube that becomes a ball", function()
    local cube, ball = Bodies.box("floor", vec(2, 2, 2), vec(0, 0, 0)), { id = "floor", shape = "sphere", radius = 1 }
    assert.is_true(heightAfterSwap(cube, ball, vec(0.85, 1.1, 0.85)) < -2)
  end)
end)
