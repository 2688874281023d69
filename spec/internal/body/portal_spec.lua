local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")

local vector, wait = Character.vector, Character.wait

local KEEP = { keepVelocity = true }

local function falling(make)
  local hero = (make or Character.among)({ Bodies.floor() }, { position = vector(0, 30, 0) })
  hero:addVelocity(make and vector(0, 5, -8) or vector(0, -8, -5))
  return hero
end

describe("a teleport that keeps the velocity", function()
  it("turns it by the change of yaw", function()
    local hero = falling()
    hero.input:setLook(350)
    hero:teleport(vector(9, 20, 0), 80, KEEP)
    Expect.vector(hero.velocity, vector(-5, -8, 0))
    hero:teleport(vector(0, 20, 0), nil, KEEP)
    Expect.vector(hero.velocity, vector(-5, -8, 0))
    hero:teleport(vector(0, 20, 0), nil, { keepVelocity = false })
    Expect.vector(hero.velocity, vector(0, 0, 0))
  end)

  it("turns it about another up", function()
    local hero = falling(Character.amongZUp)
    hero:teleport(vector(9, 0, 20), 90, KEEP)
    Expect.vector(hero.velocity, vector(-5, 0, -8))
  end)

  it("turns a body of its own as far as the view", function()
    local hero = Character.among({ Bodies.floor() }, { tuning = { facing = "move" } })
    hero.input:setMove(1, 0)
    wait(hero, 0.5)
    hero:teleport(vector(9, 0, 0), 90, KEEP)
    assert.is_true(hero.grounded)
    assert.is.near(0, hero.facing, 1e-6)
    Expect.vector(hero.velocity, vector(0, 0, -4))
  end)

  it("leaves a jump, its cut and knockback as they would have gone", function()
    local function play(through)
      local hero = Character.among({ Bodies.floor() }, { tuning = { jumpCutMultiplier = 0.3 } })
      hero:addVelocity(vector(6, 0, 0))
      for _, step in ipairs({ "knows", "press", "release" }) do
        hero.input[step](hero.input, "jump")
        wait(hero, 0.05)
        if through then
          hero:teleport(vector(hero.position.x, hero.position.y, hero.position.z + 5), nil, KEEP)
        end
      end
      wait(hero, 2)
      return hero.position.x
    end
    assert.is.near(play(false), play(true), 1e-4)
  end)

  it("lets a launch coast on, whether it flies or skims", function()
    for _, rise in ipairs({ 0.5, 6 }) do
      local reached = {}
      for i = 1, 2 do
        local hero = Character.among({ Bodies.floor() })
        hero:launch(vector(8, rise, 0))
        hero.sim:tick()
        if i == 2 then
          hero:teleport(vector(hero.position.x, hero.position.y, 5), nil, KEEP)
        end
        wait(hero, 2)
        reached[i] = hero.position.x
      end
      assert.is.near(reached[1], reached[2], 1e-4)
    end
  end)

  it("lands one who falls onto ground right at the exit", function()
    local hero, speed = falling(), nil
    hero:on("landed", function(event)
      speed = event.speed
    end)
    hero:teleport(vector(0, 0, 0), nil, KEEP)
    hero.sim:tick()
    assert.is.near(8, speed, 0.5)
  end)

  it("keeps the whole velocity from one deck to another", function()
    local deck = Bodies.block("deck", { -5, 9, -5 }, { 5, 10, 5 }, { motion = "kinematic" })
    local hero = Character.among({ Bodies.floor(), deck }, { position = vector(0, 10, 0) })
    hero.sim.world:setVelocity("deck", vector(3, 0, 0))
    wait(hero, 0.2)
    hero:teleport(vector(-2, 10, 0), nil, KEEP)
    Expect.vector(hero.velocity, vector(3, 0, 0))
    hero:teleport(vector(0, 3, 0), 180, KEEP)
    Expect.vector(hero.velocity, vector(-3, 0, 0))
  end)

  it("plays the same after a rollback", function()
    local hero = falling()
    local before, hashes = hero.sim:snapshot(), {}
    for i = 1, 2 do
      hero.sim:restore(before)
      hero:teleport(vector(9, 3, 0), 40, KEEP)
      hero.sim:restore(hero.sim:snapshot())
      wait(hero, 1)
      hashes[i] = hero.sim:hash()
    end
    assert.are.equal(hashes[1], hashes[2])
    assert.is_true(hero.position.x < 8.5)
  end)

  it("refuses bad options, and changes nothing", function()
    local hero = falling()
    local hash = hero.sim:hash()
    for message, options in pairs({
      ['did you mean "keepVelocity"'] = { keepVelocty = true },
      ["options.keepVelocity: expected a boolean"] = { keepVelocity = 1 },
      ["options: expected a table"] = true,
    }) do
      Character.refuses(function()
        hero:teleport(vector(1, 1, 1), 0, options)
      end, message)
    end
    assert.are.equal(hash, hero.sim:hash())
  end)
end)
