local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Motion = require("characterController.movement.motion")
local PlatformRig = require("spec.fixtures.platform_rig")
local vector = require("spec.fixtures.space").vector

local near, everywhere = Expect.near, PlatformRig.everywhere(it)

local DECK = { -5, 5, -0.5, 0 }
local TAKE_OFF = math.sqrt(2 * 20 * 1.1)

local function jumpFrom(rig, linear, tuning, surface)
  local deck, hero = rig:mover("deck", DECK, linear, surface), rig:spawn(0, 0, 0, tuning)
  rig:wait(0.1)
  hero.input:press("jump")
  rig:tick()
  return hero, deck
end

describe("leaving a support", function()
  for rule, taken in pairs({ horizontal = vector(6, 0, -1), full = vector(6, 2, -1), none = vector(0, 0, 0) }) do
    local function check(rig, hero)
      local own = vector(0, TAKE_OFF - 20 * rig.dt, 0)
      near("the velocity", (rig:velocity(hero) - own - taken):length(), 0, 1e-4)
    end

    everywhere("takes the velocity that the tuning says: " .. rule, function(rig)
      check(rig, (jumpFrom(rig, vector(6, 2, -1), { inheritVelocity = rule })))
    end)

    everywhere("takes the velocity that the surface says: " .. rule, function(rig)
      local tuning = { inheritVelocity = rule == "none" and "full" or "none" }
      check(rig, (jumpFrom(rig, vector(6, 2, -1), tuning, { inheritVelocity = rule })))
    end)
  end

  for _, model in ipairs({ "blend", "momentum", "strafe" }) do
    everywhere("keeps it for detachGrace once the deck is gone, in the air model " .. model, function(rig)
      local hero = jumpFrom(rig, vector(6, 0, 0), { airModel = model, detachGrace = 0.3 })
      rig:wait(0.4)
      rig.world:remove("deck")
      rig:wait(0.3, function()
        near("the speed", rig:velocity(hero).x, 6, 1e-4)
      end)
      rig:wait(0.2)
      near("the speed", rig:velocity(hero).x, model == "blend" and 6 * (1 - 3 * rig.dt) ^ (0.2 / rig.dt) or 6, 1e-3)
    end)
  end

  everywhere("comes down where it jumped, and boards with no skid", function(rig)
    local hero, deck = jumpFrom(rig, vector(9, 0, 0), { airModel = "momentum", groundModel = "friction" })
    rig:wait(1.5, function()
      near("x", rig:aboard(hero, deck).x, 0, 0.002)
      near("the speed", rig:velocity(hero).x, 9, 1e-3)
    end)
    assert.equal(1, #rig.events.landed)
  end)

  everywhere("takes the velocity also when it walks off", function(rig)
    rig:mover("deck", { -1, 1, -0.5, 0 }, vector(0, 0, 5))
    local hero = rig:spawn(0, 0, 0, { airModel = "momentum" })
    hero.input:setMove(1, 0)
    rig:wait(0.4)
    assert.is_nil(hero.support)
    near("the speed", rig:velocity(hero).z, 5, 0.1)
  end)

  everywhere("turns by inheritRotation, the surface's before the tuning's", function(rig)
    local cases = { { "yaw", nil, 90 }, { "none", nil, 0 }, { "yaw", "none", 0 }, { "none", "yaw", 90 } }
    for i, case in ipairs(cases) do
      rig:mover("deck" .. i, { -5, 5, 5 * i - 1, 5 * i }, nil, { inheritRotation = case[2] }).spin = 90
      case.hero = rig:spawn(2, 5 * i, 0, { inheritRotation = case[1] })
    end
    rig:wait(1)
    for _, case in ipairs(cases) do
      near("the yaw", case.hero.yaw, case[3], 1e-3)
      near("z", rig:feet(case.hero).z, -2, 0.002)
    end
  end)
end)

describe("a surface", function()
  for _, model in ipairs({ "direct", "friction" }) do
    local function standOn(rig, surface)
      rig:floor(surface)
      return rig:spawn(0, 0, 0, { groundModel = model })
    end

    everywhere("with little traction is slow to start and to stop on, in the model " .. model, function(rig)
      local hero = standOn(rig, { traction = 0.1 })
      hero.input:setMove(1, 0)
      rig:wait(0.5)
      near("the speed", rig:velocity(hero).x, 2, 0.01)
      rig:wait(1)
      hero.input:setMove(0, 0)
      rig:wait(1)
      near("the speed", rig:velocity(hero).x, 4 * math.exp(-0.8), 0.03)
    end)

    everywhere("scales speed, acceleration and the jump in the model " .. model, function(rig)
      local hero = standOn(rig, { speedMultiplier = 0.5, accelerationMultiplier = 0.25, jumpMultiplier = 2 })
      hero.input:setMove(1, 0)
      rig:wait(0.1)
      near("the speed", rig:velocity(hero).x, 1, 0.01)
      rig:wait(0.5)
      near("the speed", rig:velocity(hero).x, 2, 1e-3)
      hero.input:press("jump")
      rig:tick()
      near("the take-off", rig.events.jumped[1].speed, 2 * TAKE_OFF, 1e-6)
    end)

    everywhere("conveys at a velocity that counts once in the model " .. model, function(rig)
      rig:floor({ conveyor = rig:direction(3, 0, 0) })
      local hero = rig:spawn(0, 0, 0, { groundModel = model, airModel = "momentum" })
      local function check()
        near("the speed", rig:velocity(hero).x, 3, 1e-3)
        near("x", rig:feet(hero).x, 3 * rig.sim.ticks * rig.dt, 0.002)
      end
      for _ = 1, 3 do
        rig:wait(0.2, check)
        hero.input:press("jump")
        rig:wait(0.8, check)
        hero.input:release("jump")
      end
      assert.equal(3, #rig.events.landed)
    end)
  end

  everywhere("adds its belt to its body's motion and to the walk", function(rig)
    rig:mover("deck", DECK, vector(2, 0, 0), { conveyor = rig:direction(3, 0, 0) })
    local hero = rig:spawn(0, 0, 0)
    hero.input:setMove(-1, 0)
    rig:wait(1)
    near("x", rig:feet(hero).x, 1, 0.002)
    near("the speed", rig:velocity(hero).x, 1, 1e-3)
  end)

  everywhere("that is slideOnly gives no footing on a gentle slope", function(rig)
    local slope = rig:mover("slope", { -20, 20, -1, 0 }, nil, { slideOnly = true })
    slope.axis, slope.spin = "z", 15 / rig.dt
    rig:tick()
    slope.spin = 0
    local hero = rig:spawn(0, 0.2, 0)
    rig:wait(0.3)
    hero.input:press("jump")
    rig:wait(1.5, function()
      assert.equal("sliding", hero.mode)
    end)
    Expect.atMost("x", rig:feet(hero).x, -1)
    assert.equal(0, #rig.events.jumped)
  end)

  everywhere("that is slideOnly can be crossed and left for firm ground", function(rig)
    rig:box("slick", { -5, 1, -1, 0 }, { surface = { slideOnly = true } })
    rig:box("firm", { 1, 20, -1, 0 })
    local hero = rig:spawn(0, 0, 0)
    hero.input:setMove(1, 0)
    rig:wait(0.1)
    assert.equal("sliding", hero.mode)
    rig:wait(1.5)
    assert.same({ "grounded", "firm" }, { hero.mode, hero.support })
  end)
end)

describe("a character that slides off an edge", function()
  for _, field in ipairs({ "support", "sliding" }) do
    it(("takes a transition that waits for the end of its `%s`"):format(field), function()
      local hero = Character.among({ Bodies.floor(1, { surface = { slideOnly = true } }) })
      hero.sim:addMode({
        name = "skating",
        update = function(character, dt)
          Motion.move(character, dt, 3, 0)
        end,
        transitions = { { to = "auto", unless = field } },
      })
      hero.sim:tick()
      hero:setMode("skating")
      Character.wait(hero, 0.1)
      assert.equal("skating", hero.mode)
      Character.wait(hero, 0.9)
      assert.equal("airborne", hero.mode)
    end)
  end
end)
