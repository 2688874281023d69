local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")

local vector, wait = Character.vector, Character.wait

local function shows(hero, wanted, tolerance)
  for name, value in pairs(wanted) do
    assert.is.near(value, hero.stats[name], tolerance or 0.001, name)
  end
end

local function onFloor(tuning, fields, rate)
  return Character.among({ Bodies.floor(100, fields) }, { tuning = tuning, tickRate = rate })
end

describe("a character's figures", function()
  Character.atEachRate(describe, "in a walk", function(rate)
    it("give the speed along the facing, and the distance", function()
      local hero = onFloor({ facing = "manual" }, nil, rate)
      hero:setFacing(90)
      hero.input:setMove(-0.6, 0.8)
      wait(hero, 1)
      shows(hero, { forwardSpeed = 2.4, sideSpeed = 3.2, upSpeed = 0, acceleration = 0, turnRate = 0, distance = 4 })
    end)

    it("give the acceleration, along the facing too", function()
      local hero = onFloor({ groundModel = "friction", acceleration = 10, friction = 0 }, nil, rate)
      hero.input:setMove(0.6, -0.8)
      wait(hero, 0.1)
      shows(hero, { acceleration = 10, forwardAcceleration = -8, sideAcceleration = 6 }, 0.01)
    end)

    it("give the body's rate of turning", function()
      local hero = onFloor({ facing = "move", turnRate = 300 }, nil, rate)
      hero.input:setMove(1, 0)
      wait(hero, 0.1)
      shows(hero, { turnRate = -300 })
      wait(hero, 0.5)
      shows(hero, { turnRate = 0 })
    end)
  end)

  it("take a turn of the view for the body's, by the short way", function()
    local hero = Character.among({ Bodies.floor() }, { yaw = 179 })
    hero.input:setLook(-179)
    hero.sim:tick()
    shows(hero, { turnRate = 120 })
    hero.sim:tick()
    shows(hero, { turnRate = 0 })
  end)

  it("are the same under another up", function()
    local hero = Character.amongZUp({ Bodies.floor() }, { yaw = 30 })
    hero.input:setMove(0.6, 0.8)
    wait(hero, 1)
    shows(hero, { forwardSpeed = 3.2, sideSpeed = 2.4, distance = 4 })
    hero.input:press("jump")
    wait(hero, 0.2)
    shows(hero, { acceleration = 20, forwardAcceleration = 0, upSpeed = hero.velocity.z, distance = 4 })
  end)

  it("leave out what a platform or a belt does", function()
    local deck, belt =
      onFloor(nil, { motion = "kinematic" }), onFloor(nil, { surface = { conveyor = vector(3, 0, 0) } })
    deck.sim.world:setVelocity("floor", vector(3, 1, 0), vector(0, 30, 0))
    for _, hero in ipairs({ deck, belt }) do
      wait(hero, 1)
      shows(hero, { forwardSpeed = 0, sideSpeed = 0, upSpeed = 0, turnRate = 0, distance = 0 })
      hero.input:setMove(0, 1)
      wait(hero, 1)
      shows(hero, { forwardSpeed = 4, sideSpeed = 0, distance = 4 })
    end
  end)

  it("count no distance against a wall, or for knockback", function()
    local wall = Bodies.block("wall", { 1.3, 0, -9 }, { 2, 3, 9 })
    local hero = Character.among({ Bodies.floor(), wall })
    hero.input:setMove(1, 0)
    wait(hero, 1)
    hero.input:setMove(0, 0)
    hero:addVelocity(vector(-5, 0, 0))
    wait(hero, 1)
    shows(hero, { distance = 1 }, 0.01)
    local held = Character.among({ Bodies.floor(100, { surface = { conveyor = vector(3, 0, 0) } }), wall })
    wait(held, 1)
    shows(held, { distance = 0 })
  end)

  it("say on which side a wall is", function()
    local hero = Character.among({ Bodies.floor(), Bodies.block("wall", { 0.5, 0, -9 }, { 2, 3, 9 }) })
    shows(hero, { wallSide = 0 })
    hero.input:setWorldMove(1, -1)
    wait(hero, 0.5)
    shows(hero, { wallSide = 1 })
    hero:setFacing(180)
    shows(hero, { wallSide = -1 })
  end)

  it("count the distance of root motion", function()
    local hero = onFloor()
    hero:move(vector(0.5, 0, 0))
    hero:addMove({ duration = 0.5, displacement = vector(2, 0, 0) })
    wait(hero, 0.25)
    shows(hero, { sideSpeed = 4 })
    wait(hero, 0.5)
    shows(hero, { distance = 2.5 })
  end)

  it("are not fooled by a teleport", function()
    for _, options in ipairs({ {}, { keepVelocity = true } }) do
      local hero = onFloor()
      hero.input:setMove(0, 1)
      wait(hero, 1)
      hero:teleport(vector(20, 0, 0), 90, options)
      shows(hero, { acceleration = 0, turnRate = 0, distance = 4 })
      hero.input:setMove(0, options.keepVelocity and 1 or 0)
      hero.sim:tick()
      shows(hero, { acceleration = 0, turnRate = 0 })
      shows(hero, { distance = 4 }, 0.07)
    end
  end)

  it("tell which pose to take, and list only their numbers", function()
    local hero = onFloor()
    assert.is_false(hero.stats.crouching)
    hero.input:press("crouch")
    wait(hero, 0.1)
    assert.are.same({ "grounded", true, true }, { hero.stats.mode, hero.stats.grounded, hero.stats.crouching })
    for _, value in getmetatable(hero.stats).__pairs(hero.stats) do
      assert.is_number(value)
    end
  end)

  it("come back with a rollback", function()
    local hero = onFloor({ facing = "move", groundModel = "friction", acceleration = 10 })
    hero.input:setMove(1, -1)
    wait(hero, 0.1)
    local snapshot, before = hero.sim:snapshot(), {}
    for _, name in ipairs({ "acceleration", "turnRate", "distance", "forwardSpeed" }) do
      before[name] = hero.stats[name]
      assert.is_true(math.abs(before[name]) > 0.01, name)
    end
    wait(hero, 1)
    hero.sim:restore(snapshot)
    shows(hero, before, 0)
  end)
end)
