local Bodies = require("characterController.movement.bodies")
local Expect = require("spec.fixtures.expect")
local Motion = require("characterController.movement.motion")
local PlatformRig = require("spec.fixtures.platform_rig")
local vector = require("spec.fixtures.space").vector

local near, everywhere = Expect.near, PlatformRig.everywhere(it)

local DECK, LANE = { -5, 5, -0.5, 0 }, { -40, 40, -0.2, 0, -0.5, 0.5 }

describe("a carry", function()
  for _, speed in ipairs({ 2, 25, 60 }) do
    for _, id in ipairs({ "a bystander", "the bystander" }) do
      everywhere(("at %d m/s stops at %s, who is not moved"):format(speed, id), function(rig)
        rig:mover("deck", LANE, vector(speed, 0, 0))
        rig:box("perch", { 0.9, 1.1, -0.2, 0.01, -0.1, 0.1 })
        local hero, other = rig:spawn(0, 0, 0, {}, "rider"), rig:spawn(1, 0.01, 0, {}, id)
        rig:wait(0.4 / speed + 0.1)
        near("the gap", (rig:feet(hero) - rig:feet(other)):horizontalLength(), 0.6, 0.002)
        Expect.atMost("the rider", rig:feet(hero).x, 0.5)
        near("the bystander", rig:feet(other).x, 1, 0.002)
        assert.equal(0, #rig.events.crushed)
      end)
    end
  end

  for _, mass in ipairs({ 10, 500 }) do
    everywhere(("never passes through a crate of %d kg"):format(mass), function(rig)
      rig:mover("deck", LANE, vector(25, 0, 0))
      rig:box("perch", { 1.5, 9, -0.2, 0.01 })
      rig:box("crate", { 1.5, 1.7, 0.01, 1.5, -1, 1 }, { motion = "dynamic", mass = mass })
      rig:box("stop", { 1.7, 1.72, 1.2, 1.5, 0.8, 1 })
      local hero = rig:spawn(0, 0, 0)
      rig:wait(0.3, function()
        Expect.atMost("x", rig:feet(hero).x, rig.placement:localPoint((rig.world:getTransform("crate"))).x)
      end)
    end)
  end

  everywhere("does not take the riders of two decks through each other", function(rig)
    rig:mover("east", { -40, 0, -0.2, 0, -0.5, 0 }, vector(20, 0, 0))
    rig:mover("west", { 0, 40, -0.2, 0, 0.001, 0.5 }, vector(-20, 0, 0))
    local first, second = rig:spawn(-2, 0, -0.0001), rig:spawn(2, 0, 0.0011)
    rig:wait(0.1)
    Expect.atLeast("the gap", rig:feet(second).x - rig:feet(first).x, 0.59)
  end)

  everywhere("keeps the riders of one vehicle in their places, on any part of it and in the air", function(rig)
    local deck, heroes = rig:mover("deck", { -5, 0.9, -0.5, 0 }, vector(20, 0, 0)), {}
    rig:mover("bow", { 0.9, 5, -0.5, 0 }, deck.linear)
    for i = 1, 4 do
      heroes[i] = rig:spawn(0.61 * i - 0.61, 0, 0)
    end
    heroes[2].input:press("jump")
    heroes[4].input:press("jump")
    rig:wait(1, function()
      for i, hero in ipairs(heroes) do
        near("x", rig:aboard(hero, deck).x, 2.05 + 0.61 * (i - 1), 0.002)
      end
    end)
  end)

  for _, speed in ipairs({ 2, 10, 25 }) do
    for _, ids in ipairs({ { "a", "b", "c" }, { "c", "b", "a" } }) do
      everywhere(("at %d m/s lines riders up behind %s, whom a wall stops"):format(speed, ids[1]), function(rig)
        rig:mover("deck", LANE, vector(speed, 0, 0))
        rig:box("wall", { 3, 3.1, 0.05, 3 })
        local row = { rig:spawn(2, 0, 0, {}, ids[1]), rig:spawn(1, 0, 0, {}, ids[2]), rig:spawn(0, 0, 0, {}, ids[3]) }
        rig:wait(1.5 / speed + 0.05, function()
          for i = 2, 3 do
            Expect.atLeast("the gap", (rig:feet(row[i - 1]) - rig:feet(row[i])):length(), 0.598)
          end
        end)
        near("the last", rig:feet(row[3]).x, 1.5, 0.01)
      end)
    end
  end

  everywhere("is not held down into a rising lift by one who falls on the rider", function(rig)
    local lift, hero = rig:mover("lift", { -5, 5, -0.05, 0 }, vector(0, 20, 0)), rig:spawn(0, 0, 0)
    rig:spawn(0, 3, 0)
    rig:wait(0.5, function()
      near("y", rig:aboard(hero, lift).y, 0.025, 0.011)
    end)
    assert.equal(0, #rig.events.crushed)
  end)

  everywhere("takes along one who stands on a rider, who jumps and comes down on the same head", function(rig)
    local deck = rig:mover("deck", DECK, vector(12, 2, 0))
    rig:spawn(0, 0, 0, {}, "below")
    local hero = rig:spawn(0, 1.8, 0, {}, "above")
    rig:wait(0.2)
    near("the speed", rig:velocity(hero).x, 12, 1e-4)
    hero.input:press("jump")
    rig:wait(1)
    assert.same({ "below", 1 }, { hero.support, #rig.events.landed })
    near("x", rig:aboard(hero, deck).x, 0, 0.002)
  end)
end)

describe("a body that a mode holds", function()
  local function hang(rig, linear)
    local rope = rig:box("rope", { -1, 1, -3, 3, -1, 1 }, { motion = "kinematic", sensor = true })
    rope.linear = linear
    rig.sim:addMode({
      name = "hanging",
      update = function(character, dt)
        Bodies.hold(character, "rope")
        Motion.stop(character)
        Motion.move(character, dt, 0, 0, 0)
      end,
    })
    local hero = rig:spawn(0.5, 0, 0, { airModel = "momentum" })
    hero:setMode("hanging")
    rig:tick()
    return hero, rope
  end

  everywhere("carries and turns the character", function(rig)
    local hero, rope = hang(rig, vector(9, -4, 2))
    local place = rig:aboard(hero, rope)
    rope.spin = 90
    rig:wait(1)
    near("the drift", (rig:aboard(hero, rope) - place):length(), 0, 0.002)
    near("the yaw", hero.yaw, 90, 0.01)
  end)

  everywhere("hands on its velocity when the mode ends", function(rig)
    local hero = hang(rig, vector(9, 4, 0))
    hero:setMode("auto")
    rig:wait(0.5)
    near("the velocity", (rig:velocity(hero) - vector(9, -6, 0)):length(), 0, 1e-4)
  end)

  everywhere("takes nobody along when it is teleported", function(rig)
    local hero = hang(rig, vector(0, 0, 0))
    rig.movers = {}
    rig.world:setTransform("rope", rig:point(50, 20, 0))
    rig:wait(0.1)
    near("x", rig:feet(hero).x, 0.5, 1e-6)
  end)

  everywhere("may be removed", function(rig)
    local hero = hang(rig, vector(3, 0, 0))
    rig.world:remove("rope")
    rig:wait(0.1)
    assert.is_nil(hero.state.held)
    near("x", rig:feet(hero).x, 0.5, 1e-6)
  end)
end)
