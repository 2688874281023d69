local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Crowds = require("spec.fixtures.crowds")
local Expect = require("spec.fixtures.expect")
local cc = require("characterController")

local DT, vector, feet, run = 1 / 60, Character.vector, Crowds.feet, Crowds.run
local STILL, BELT = vector(0, 0, 0), { conveyor = vector(3, 9, 0) }

--- A deck whose top is at the origin.
local function deck(fields)
  fields = fields or {}
  fields.motion = fields.motion or "kinematic"
  return Bodies.box("deck", vector(10, 1, 10), vector(0, -0.5, 0), fields)
end

local function onDeck(linear, fields, places, options)
  local crowd, world = Crowds.among({ deck(fields) }, places or { { 0, 0, 0 } }, options)
  world:setVelocity("deck", linear)
  return crowd, world
end

describe("a crowd's characters", function()
  after_each(Crowds.closeAll)

  for _, blocking in ipairs({ true, false }) do
    for name, speed in pairs({ ferry = vector(20, 0, -5), lift = vector(0, 30, 0), descent = vector(1, -30, 0) }) do
      it(("ride a %s shoulder to shoulder with no drift, blocking %s"):format(name, tostring(blocking)), function()
        local crowd, world = onDeck(speed, nil, { { 0, 0, 0 }, { 0.6, 0, 0 }, { -0.6, 0, 0 } }, { blocking = blocking })
        for _ = 1, 300 do
          run(crowd, world, 1)
          assert.same({ true, true, true }, crowd:getGrounded())
        end
        for index, x in ipairs({ 0, 0.6, -0.6 }) do
          Expect.vector(feet(crowd, index), vector(x + 5 * speed.x, 5 * speed.y, 5 * speed.z), 1e-3)
        end
        assert.same({ 0, 0, 0 }, { crowd:getVelocity(1) })
      end)
    end
  end

  it("go round with a turntable", function()
    local crowd, world = onDeck(STILL, nil, { { 3, 0, 0 } })
    world:setVelocity("deck", STILL, vector(0, 360, 0))
    run(crowd, world, 615)
    Expect.vector(feet(crowd, 1), vector(0, 0, -3), 1e-3)
  end)

  it("ride under another up, and on a body that is moved to a pose", function()
    local wall = Bodies.box("deck", vector(10, 10, 1), vector(0, 0, -0.5), { motion = "kinematic" })
    local crowd, world = Crowds.among({ wall }, { { 0, 0, 0 } }, { config = { up = vector(0, 0, 1) } })
    for tick = 1, 60 do
      world:moveTo("deck", vector(tick / 10, 0, tick % 20 / 10 - 0.5))
      run(crowd, world, 1)
    end
    Expect.vector(feet(crowd, 1), vector(6, 0, 0), 1e-3)
  end)

  for order, steps in pairs({
    ["after the crowd"] = "cw",
    ["three times in one of the crowd's steps"] = "wwwc",
    ["in every third of the crowd's steps"] = "wccc",
  }) do
    it("ride, and land where they jumped, when the world is stepped " .. order, function()
      local crowd, world = onDeck(vector(6, -2, 0))
      for round = 1, 80 do
        assert.is_true(round ~= 10 or crowd:jump(1, 6))
        for step in steps:gmatch(".") do
          (step == "w" and world or crowd):step(DT)
        end
      end
      crowd:step(DT)
      local centre = world:getTransform("deck")
      Expect.vector(feet(crowd, 1), vector(centre.x, centre.y + 0.5, 0), 1e-3)
    end)
  end

  it("walk relative to the deck, and keep its velocity when they walk off", function()
    local crowd, world = onDeck(vector(5, 0, 0), nil, { { 0, 0, 4 } })
    crowd:setMoveInput(1, 0, 0, 2)
    run(crowd, world, 120)
    assert.is_false((crowd:getFlags(1)))
    Expect.vector(feet(crowd, 1), { x = 10, z = 8 }, 0.05)
  end)

  for rule, x in pairs({ full = 3, none = 0.6 }) do
    it("take what a surface hands on: " .. rule, function()
      local crowd, world = onDeck(vector(6, 0, 0), { surface = { inheritVelocity = rule } })
      run(crowd, world, 5)
      crowd:jump(1, 9)
      run(crowd, world, 25)
      assert.near(x, crowd:getPosition(1), 1e-3)
    end)
  end

  it("lose that velocity to a wall, and on landing", function()
    local crowd, world = onDeck(vector(6, 0, 0), nil, { { 0, 0, 0 }, { 0, 0, 3 } })
    world:add(Bodies.block("fence", { 2, 0.1, -1 }, { 2.1, 1, 1 }))
    world:add(Bodies.block("quay", { 2, 0.1, 2 }, { 30, 0.5, 4 }))
    run(crowd, world, 5)
    crowd:jump(1, 3)
    crowd:jump(2, 7)
    run(crowd, world, 90)
    assert.near(1.7, crowd:getPosition(1), 0.01)
    local landed = feet(crowd, 2)
    run(crowd, world, 10)
    Expect.vector(feet(crowd, 2), vector(landed.x, 0.5, 3))
  end)

  for what, change in pairs({
    teleported = { "setTransform", vector(50, -0.5, 0) },
    disabled = { "setEnabled", false },
    removed = { "remove" },
  }) do
    it("fall straight down from a deck that is " .. what, function()
      local crowd, world = onDeck(vector(6, 0, 0))
      run(crowd, world, 10)
      world[change[1]](world, "deck", change[2])
      run(crowd, world, 30)
      Expect.vector(feet(crowd, 1), vector(1, -2.5, 0), 1e-3)
    end)
  end

  it("keep their own rides when one is removed, and leave them when they are put elsewhere", function()
    local crowd, world = onDeck(vector(6, 0, 0), nil, { { 20, 0, 0 }, { 0, 0, 2 }, { 0, 0, 0 } })
    run(crowd, world, 10)
    crowd:remove(1)
    crowd:setPosition(2, 0, 9, 0)
    run(crowd, world, 10)
    Expect.vector(feet(crowd, 1), vector(2, 0, 0))
    assert.equal(0, (crowd:getPosition(2)))
  end)

  it("ride on each other's heads", function()
    local crowd, world = onDeck(STILL, nil, { { 0, 0, 0 }, { 0, 1.9, 0 } })
    run(crowd, world, 20)
    world:setVelocity("deck", vector(6, 2, 0))
    run(crowd, world, 60)
    Expect.vector(feet(crowd, 2), vector(6, 3.8, 0), 2e-3)
  end)

  it("ride beside a spawned character, and neither holds the other back", function()
    local crowd, world = onDeck(STILL, nil, { { 1, 0, 0 }, { -1, 0, 0 } }, { id = "horde" })
    local sim = cc.Simulation.new({ world = world })
    local hero = sim:spawn()
    world:setVelocity("deck", vector(12, 0, 0))
    for _ = 1, 60 do
      sim:tick()
      crowd:step(DT)
    end
    Expect.vector(vector(hero.position.x, crowd:getPosition(1), (crowd:getPosition(2))), vector(12, 13, 11), 1e-3)
  end)

  for _, speed in ipairs({ 1, 120 }) do
    it(("are pushed ahead of a thin wall at %d m/s"):format(speed), function()
      local wall = Bodies.box("wall", vector(0.02, 3, 9), vector(-0.5, 1.5, 0), { motion = "kinematic" })
      local crowd, world = Crowds.among({ Bodies.floor(400), wall }, { { 0, 0, 0 } })
      world:setVelocity("wall", vector(speed, 0, 0))
      run(crowd, world, 60)
      crowd:step(DT)
      Expect.vector(feet(crowd, 1), vector(speed - 0.19, 0, 0), 0.011)
    end)
  end

  it("ride a sliding crate, which pushes one who is in its way", function()
    local crate = Bodies.box("crate", vector(3, 1, 3), vector(0, 0.5, 0), { motion = "dynamic", friction = 0 })
    local crowd, world = Crowds.among({ Bodies.floor(), crate }, { { 0, 1, 0 }, { 5, 0, 0 } }, { id = "horde" })
    world:setVelocity("crate", vector(4, 0, 0))
    run(crowd, world, 120)
    Expect.vector(feet(crowd, 1), vector(8, 1, 0), 1e-3)
    Expect.vector(feet(crowd, 2), vector(9.8, 0, 0), 1e-3)
  end)

  it("move as they did where nothing is near that moves", function()
    local function path(bodies)
      local crowd, world = Crowds.among(bodies, { { 20, 1, 0 }, { 22, 0, 0.1 } })
      crowd:setMoveInput(1, 3, 0, 0)
      run(crowd, world, 60)
      return { crowd:getPositions(), crowd:getVelocities() }
    end
    assert.same(path({ Bodies.floor() }), path({ Bodies.floor(), deck({ surface = BELT }) }))
  end)

  describe("on a belt", function()
    it("go along at its level speed, in a jump too, and walk relative to it", function()
      local belt = deck({ motion = "static", surface = BELT })
      local crowd, world = Crowds.among({ belt }, { { 0, 0, 0 }, { 0.7, 0, 0 }, { 0, 0, 2 } })
      crowd:setMoveInput(3, -3, 0, 0)
      run(crowd, world, 10)
      crowd:jump(1, 5)
      run(crowd, world, 50)
      for index, place in ipairs({ vector(3, 0, 0), vector(3.7, 0, 0), vector(0, 0, 2) }) do
        Expect.vector(feet(crowd, index), place, 1e-3)
      end
    end)

    it("obey setSurface from the next step, with no step of the world", function()
      local crowd, world = Crowds.among({ deck({ motion = "static" }) }, { { 0, 0, 0 } })
      for _, surface in ipairs({ {}, BELT, {} }) do
        world:setSurface("deck", surface)
        for _ = 1, 20 do
          crowd:step(DT)
        end
      end
      assert.near(1, crowd:getPosition(1), 1e-3)
    end)

    it("add it to the velocity of its deck", function()
      local crowd, world = onDeck(vector(0, 1, 2), { surface = BELT })
      run(crowd, world, 60)
      Expect.vector(feet(crowd, 1), vector(3, 1, 2), 1e-3)
    end)

    it("go by the material under their feet", function()
      local mesh = {
        shape = "mesh",
        vertices = { 0, 0, 0, 20, 0, 0, 0, 0, -20, 20, 0, -20 },
        indices = { 1, 2, 3, 2, 4, 3 },
        materials = { "belt", "stone" },
        surfaces = { belt = BELT },
      }
      local crowd, world = Crowds.among({ mesh }, { { 8, 0, -10 } })
      run(crowd, world, 120)
      assert.near(10, crowd:getPosition(1), 0.06)
    end)
  end)
end)
