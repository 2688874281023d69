local Expect = require("spec.fixtures.expect")
local PlatformRig = require("spec.fixtures.platform_rig")
local vector = require("spec.fixtures.space").vector

local near, everywhere = Expect.near, PlatformRig.everywhere(it)

local DECK = { -5, 5, -0.5, 0 }

describe("a rider", function()
  everywhere("drifts under 1 cm in ten turns of a turntable, and turns with it", function(rig)
    local disc =
      rig:add("disc", { shape = "cylinder", radius = 4, height = 1, motion = "kinematic" }, vector(0, -0.5, 0))
    local hero = rig:spawn(3, 0, 0)
    disc.spin = 360
    rig:wait(10, rig:keepsPlace(hero, disc, 0.01))
    near("the yaw", hero.yaw, 3600, 0.01)
    near("the speed", rig:velocity(hero):length(), 6 * math.pi, 0.01)
  end)

  everywhere("keeps within 2 mm on a lift that reverses at once", function(rig)
    local lift, hero = rig:mover("lift", DECK), rig:spawn(1, 0, 1)
    local check = rig:keepsPlace(hero, lift, 0.002)
    for _, speed in ipairs({ 3, -3, 10, -10, 30, -30, 0 }) do
      lift.linear = vector(0, speed, 0)
      rig:wait(0.2, check)
      near("the velocity", rig:velocity(hero).y, speed, 1e-4)
    end
    assert.equal(0, #rig.events.landed + #rig.events.supportChanged + #rig.events.crushed)
  end)

  everywhere("keeps within 2 mm on a lift that moves diagonally at 10 m/s", function(rig)
    local lift, hero = rig:mover("lift", DECK), rig:spawn(1, 0, 1)
    local check = rig:keepsPlace(hero, lift, 0.002)
    for _, way in ipairs({ vector(1, 1, 1), vector(1, -1, 0), vector(-1, 1, 0) }) do
      lift.linear = way:unit() * 10
      rig:wait(1, check)
    end
  end)

  everywhere("stays in place on a deck that rocks", function(rig)
    local deck, hero = rig:mover("deck", DECK), rig:spawn(3, 0, 0)
    local check = rig:keepsPlace(hero, deck, 0.03)
    deck.axis = "z"
    for _ = 1, 5 do
      for _, spin in ipairs({ 40, -40, -40, 40 }) do
        deck.spin = spin
        rig:wait(0.5, check)
      end
    end
    near("x", rig:feet(hero).x, 3, 0.002)
    near("the yaw", hero.yaw, 0, 1e-6)
  end)

  everywhere("slides off a deck that tips past the slope limit", function(rig)
    local deck, hero = rig:mover("deck", DECK), rig:spawn(1, 0, 0)
    deck.axis, deck.spin = "z", 30
    rig:wait(1.4)
    assert.equal("grounded", hero.mode)
    rig:wait(0.4)
    assert.equal("sliding", hero.mode)
  end)

  everywhere("walks at its own speed over the deck", function(rig)
    local deck, hero = rig:mover("deck", DECK, vector(-7, 2, 3)), rig:spawn(0, 0, 0)
    hero.input:setMove(1, 0)
    rig:wait(1)
    near("x", rig:aboard(hero, deck).x, 4, 0.002)
    near("the velocity", (rig:velocity(hero) - vector(-3, 2, 3)):length(), 0, 1e-4)
  end)

  for what, speed in pairs({ still = 0, creeping = -0.1 }) do
    everywhere("is stopped by a thin wall that is " .. what, function(rig)
      rig:mover("deck", { -30, 5, -0.5, 0 }, vector(20, 0, 0))
      local wall = rig:box("wall", { 2, 2.02, 0.1, 3 }, { motion = speed ~= 0 and "kinematic" or nil })
      local hero = rig:spawn(0, 0, 0)
      wall.linear = vector(speed, 0, 0)
      rig:wait(1, function()
        Expect.atMost("x", rig:feet(hero).x, wall.centre.x - 0.3)
      end)
      near("x", rig:feet(hero).x, 1.7 + speed, 0.01)
      assert.equal("deck", hero.support)
      assert.equal(0, #rig.events.crushed)
    end)
  end

  everywhere("leans on a wall that travels with the deck", function(rig)
    local deck = rig:mover("deck", DECK, vector(12, 0, 0))
    rig:mover("bow", { 1, 1.05, 0, 3 }, deck.linear)
    rig:mover("stern", { -1.05, -1, 0, 3 }, deck.linear)
    local hero = rig:spawn(0, 0, 0)
    for _, way in ipairs({ 1, -1 }) do
      hero.input:setMove(way, 0)
      rig:wait(0.5)
      near("x", rig:aboard(hero, deck).x, 0.7 * way, 0.01)
      rig:wait(0.3, rig:keepsPlace(hero, deck, 0.002))
    end
    assert.equal(0, #rig.events.crushed)
  end)

  everywhere("keeps its place in a tight row of riders", function(rig)
    local deck, checks = rig:mover("deck", DECK, vector(10, 3, 0)), {}
    for i = 1, 4 do
      checks[i] = rig:keepsPlace(rig:spawn(0.61 * i, 0, 0), deck, 0.002)
    end
    deck.spin = 90
    rig:wait(1, function()
      for _, check in ipairs(checks) do
        check()
      end
    end)
  end)

  for _, speed in ipairs({ 1, 12 }) do
    everywhere(("is left on a floor that the lift sinks through at %d m/s, and picked up"):format(speed), function(rig)
      rig:floor()
      local lift, hero = rig:mover("lift", { -1, 1, 0.5, 1 }, vector(0, -speed, 0)), rig:spawn(0, 1, 0)
      rig:wait(2 / speed, function()
        Expect.atLeast("y", rig:feet(hero).y, -0.002)
        assert.is_true(hero.grounded)
      end)
      assert.equal("floor", hero.support)
      lift.linear = vector(0, speed, 0)
      rig:wait(2 / speed)
      near("y", rig:feet(hero).y, 1, 0.002)
      assert.equal("lift", hero.support)
      assert.equal(0, #rig.events.crushed)
    end)
  end

  everywhere("rides past a landing that it only stands beside", function(rig)
    rig:box("landing", { 1, 5, 2, 2.2 })
    local lift, hero = rig:mover("lift", { -1, 1, -0.5, 0 }, vector(0, 4, 0)), rig:spawn(0.69, 0, 0)
    local check = rig:keepsPlace(hero, lift, 0.002)
    rig:wait(1, check)
    lift.linear = vector(0, -4, 0)
    rig:wait(1, check)
  end)

  for _, rule in ipairs({ "horizontal", "full", "none" }) do
    everywhere(("jumps clear of a descending lift when it inherits %s"):format(rule), function(rig)
      local lift = rig:mover("lift", DECK, vector(0, -8, 0))
      local hero, highest = rig:spawn(0, 0, 0, { inheritVelocity = rule }), 0
      rig:wait(0.2)
      hero.input:press("jump")
      rig:wait(0.5, function()
        highest = math.max(highest, rig:aboard(hero, lift).y - 0.25)
        assert.is_false(hero.grounded)
      end)
      Expect.atLeast("the jump", highest, 1.09)
      assert.equal(1, #rig.events.jumped)
    end)
  end

  everywhere("lands on a lift that rises to meet it", function(rig)
    local lift, hero = rig:mover("lift", { -5, 5, -0.05, 0 }, vector(0, 15, 0)), rig:spawn(0, 5, 0)
    rig:wait(1)
    near("y", rig:aboard(hero, lift).y, 0.025, 0.002)
    assert.equal(1, #rig.events.landed)
  end)

  for _, speed in ipairs({ -5, 3, 15 }) do
    everywhere(("lands from a jump on a lift at %d m/s as on still ground"):format(speed), function(rig)
      rig:mover("lift", DECK, vector(0, speed, 0))
      local hero = rig:spawn(0, 0, 0, { inheritVelocity = "full" })
      rig:wait(0.2)
      hero.input:press("jump")
      rig:wait(0.9)
      local takeOff, landed = math.sqrt(2 * 20 * 1.1), rig.events.landed
      assert.equal(1, #landed)
      near("the time in the air", landed[1].airTime, takeOff / 10, 3 * rig.dt)
      near("the speed", landed[1].speed, takeOff, 20 * 3 * rig.dt)
    end)
  end

  everywhere("walks on a stopped kinematic body as on a static one", function(rig)
    local heroes = {}
    for i, motion in ipairs({ "static", "kinematic" }) do
      local z = 20 * i
      rig:box("deck" .. i, { -5, 9, -1, 0, z - 5, z + 5 }, { motion = motion })
      rig:box("step" .. i, { 1, 3, 0, 0.25, z - 5, z + 5 }, { motion = motion })
      rig:box("wall" .. i, { 6, 7, 0, 3, z - 5, z + 5 }, { motion = motion })
      heroes[i] = rig:spawn(0, 0, z)
      heroes[i].input:setMove(1, 0.2)
    end
    local function compare()
      near("the gap", (rig:feet(heroes[2]) - rig:feet(heroes[1]) - vector(0, 0, 20)):length(), 0, 1e-4)
      assert.equal(heroes[1].mode, heroes[2].mode)
    end
    rig:wait(1, compare)
    heroes[1].input:press("jump")
    heroes[2].input:press("jump")
    rig:wait(1, compare)
    near("x", rig:feet(heroes[2]).x, 5.7, 0.01)
  end)

  local LOSSES = {
    removed = function(rig)
      rig.world:remove("deck")
    end,
    teleported = function(rig)
      rig.movers = {}
      rig.world:setTransform("deck", rig:point(50, 20, 0))
    end,
  }
  for how, lose in pairs(LOSSES) do
    for _, when in ipairs({ "between ticks", "by a hook" }) do
      everywhere(("drops straight down when its support is %s %s"):format(how, when), function(rig)
        rig:mover("deck", DECK, vector(5, 1, 0), { conveyor = rig:direction(0, 0, 1) })
        local hero = rig:spawn(0, 0, 0, { inheritVelocity = "full" })
        rig:wait(0.2)
        if when == "by a hook" then
          local unhook = hero:before("movement", function()
            lose(rig)
          end)
          rig:tick()
          unhook()
        else
          lose(rig)
          rig:tick()
        end
        local from = rig:feet(hero)
        near("x", from.x, 1, 5.01 * rig.dt)
        rig:wait(0.5)
        near("the drift", (rig:feet(hero) - from):horizontalLength(), 0, 1e-4)
        Expect.atMost("y", rig:feet(hero).y, -2)
        assert.equal(1, #rig.events.supportChanged)
        assert.equal("airborne", hero.mode)
      end)
    end
  end
end)
