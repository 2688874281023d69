local Expect = require("spec.fixtures.expect")
local PlatformRig = require("spec.fixtures.platform_rig")
local vector = require("spec.fixtures.space").vector

local near, everywhere = Expect.near, PlatformRig.everywhere(it)

local DECK = { -5, 5, -0.5, 0 }

local function jump(rig, hero)
  rig:wait(0.1)
  hero.input:press("jump")
  rig:tick()
end

--- The most that the feet get over a body's top, from now until `seconds` have passed.
local function peakOver(rig, hero, body, top, seconds)
  local peak = 0
  rig:wait(seconds, function()
    peak = math.max(peak, rig:aboard(hero, body).y - top)
  end)
  return peak
end

--- Floor, roof and two walls.
local function cab(rig, linear, headroom)
  rig:mover("roof", { -5, 5, headroom, headroom + 0.1 }, linear)
  rig:mover("front", { 5, 5.1, 0, headroom }, linear)
  rig:mover("rear", { -5.1, -5, 0, headroom }, linear)
  return rig:mover("deck", DECK, linear)
end

describe("a standing jump", function()
  for _, model in ipairs({ "blend", "momentum", "strafe" }) do
    everywhere("lands where it began on a deck, in the air model " .. model, function(rig)
      local deck, hero = rig:mover("deck", DECK, vector(8, 4, -3)), rig:spawn(0, 0, 0, { airModel = model })
      jump(rig, hero)
      near("the peak", peakOver(rig, hero, deck, 0.25, 1), 1.1, 0.005)
      near("the place", (rig:aboard(hero, deck) - vector(0, 0.25, 0)):length(), 0, 0.002)
    end)
  end

  everywhere("lands where it began on a belt", function(rig)
    rig:floor({ conveyor = rig:direction(3, 0, 0) })
    local hero = rig:spawn(0, 0, 0)
    jump(rig, hero)
    rig:wait(1)
    near("x", rig:feet(hero).x, 3 * rig.sim.ticks * rig.dt, 0.002)
  end)

  everywhere("finds nothing beneath it once the deck's mask leaves the character out", function(rig)
    rig:mover("deck", DECK, vector(6, 0, 0))
    local hero = rig:spawn(0, 0, 0, { detachGrace = 1 })
    jump(rig, hero)
    rig.sim.world:setFilter("deck", 1, 2)
    rig:wait(0.2)
    near("the time alone", hero.state.departure.alone, 0.2, 0.001)
  end)

  everywhere("clears a fixed hurdle that the deck passes under, and lands where it began", function(rig)
    local deck, hero = rig:mover("deck", DECK, vector(6, 0, 0)), rig:spawn(0, 0, 0, { detachGrace = 0 })
    rig:box("hurdle", { 2, 3.2, 0.05, 0.3 })
    jump(rig, hero)
    rig:wait(1)
    near("x", rig:aboard(hero, deck).x, 0, 0.002)
  end)

  everywhere("from a loose crate in a rising lift is a full jump", function(rig)
    local lift = rig:mover("lift", DECK)
    rig:box("crate", { -1, 1, 0, 0.5, -1, 1 }, { motion = "dynamic", mass = 200 })
    local hero = rig:spawn(0, 0.5, 0)
    rig:wait(1, function()
      lift.linear = lift.linear + vector(0, 4 * rig.dt, 0)
    end)
    jump(rig, hero)
    near("the peak", peakOver(rig, hero, lift, 0.75, 0.6), 1.1, 0.05)
  end)

  everywhere("flies on when the deck stops dead or turns back", function(rig)
    local deck, hero = rig:mover("deck", { -20, 20, -0.5, 0 }, vector(8, 0, 0)), rig:spawn(0, 0, 0)
    jump(rig, hero)
    deck.linear = vector(-8, 0, 0)
    rig:wait(0.1)
    near("the speed within the grace", rig:velocity(hero).x, 8, 1e-4)
    rig:wait(0.4)
    near("the speed that blend leaves", rig:velocity(hero).x, 8 * math.exp(-3 * 0.38), 0.3)
  end)

  everywhere("is not dragged along by a deck that speeds up", function(rig)
    local deck, hero = rig:mover("deck", DECK, vector(4, 0, 0)), rig:spawn(0, 0, 0, { airModel = "momentum" })
    jump(rig, hero)
    local from = rig:feet(hero).x
    rig:wait(0.5, function()
      deck.linear = deck.linear + vector(10 * rig.dt, 0, 0)
    end)
    near("the way", rig:feet(hero).x - from, 2, 0.002)
  end)
end)

describe("a jump from a lift", function()
  local function flight(rig, z, speed)
    local lift = rig:mover("lift" .. z, { -2, 2, -0.5, 0, z - 2, z + 2 }, vector(0, speed, 0))
    return rig:spawn(0, 0, z, { preset = "platformer", maxFallSpeed = 5 }), lift
  end

  everywhere("is cut, repeated and falls by the speed relative to it", function(rig)
    local heroes, lifts = {}, {}
    for i, speed in ipairs({ 0, 12, -12 }) do
      heroes[i], lifts[i] = flight(rig, 10 * i, speed)
    end
    local function compare()
      for i = 2, 3 do
        near("the height", rig:aboard(heroes[i], lifts[i]).y, rig:aboard(heroes[1], lifts[1]).y, 1e-4)
      end
    end
    for _, step in ipairs({ { "press", 0.1 }, { "release", 0.2 }, { "press", 1.5 } }) do
      for _, hero in ipairs(heroes) do
        hero.input[step[1]](hero.input, "jump")
      end
      rig:wait(step[2], compare)
    end
    assert.same({ 6, 3 }, { #rig.events.jumped, #rig.events.landed })
  end)

  everywhere("keeps the lift's rise when it is cut after the grace", function(rig)
    rig:mover("lift", DECK, vector(0, 10, 0))
    local hero = rig:spawn(0, 0, 0, { jumpCutMultiplier = 0, detachGrace = 0.05 })
    jump(rig, hero)
    rig.world:remove("lift")
    rig:wait(0.2)
    hero.input:release("jump")
    rig:tick()
    near("the rise", rig:velocity(hero).y, 10 - 20 * rig.dt, 1e-4)
  end)

  everywhere("lands on a floor that the lift has sunk through", function(rig)
    rig:floor()
    rig:mover("lift", { -1, 1, 2.5, 3 }, vector(0, -12, 0))
    local hero = rig:spawn(0, 3, 0)
    jump(rig, hero)
    rig:wait(0.5, function()
      Expect.atLeast("y", rig:feet(hero).y, -0.002)
    end)
    assert.same({ "floor", 1 }, { hero.support, #rig.events.landed })
    local start = 12 - math.sqrt(2 * 20 * 1.1)
    near("the speed", rig.events.landed[1].speed, math.sqrt(start ^ 2 + 40 * 1.8), 20 * rig.dt)
  end)
end)

describe("a jumper that a deck has thrown", function()
  everywhere("stops dead against a fixed wall, and does not bounce", function(rig)
    rig:mover("deck", { -20, 20, -0.5, 0 }, vector(12, 0, 0))
    rig:box("wall", { 3, 3.02, 0.05, 9 })
    local hero = rig:spawn(0, 0, 0, { airModel = "momentum" })
    jump(rig, hero)
    rig:wait(0.2)
    rig:wait(0.3, function()
      near("x", rig:feet(hero).x, 2.7, 0.002)
      near("the speed", rig:velocity(hero).x, 0, 1e-3)
    end)
  end)

  everywhere("keeps pace with the next car of the train", function(rig)
    rig:mover("first", { -5, 0.5, -0.5, 0 }, vector(0, 0, 9))
    local car, hero = rig:mover("second", { 1.3, 9, -0.5, 0 }, vector(0, 0, 9)), rig:spawn(0, 0, 0)
    hero.input:setMove(1, 0)
    jump(rig, hero)
    rig:wait(0.8)
    assert.equal("second", hero.support)
    near("z", rig:aboard(hero, car).z, 0, 0.002)
  end)

  everywhere("is predicted as it then flies", function(rig)
    rig:mover("deck", { -20, 20, -0.5, 0 }, vector(6, 0, 0))
    local hero = rig:spawn(0, 0, 0)
    jump(rig, hero)
    local foreseen = hero:predict(0.5).position
    rig:wait(0.5)
    near("the miss", (rig:feet(hero) - rig.placement:localPoint(foreseen)):length(), 0, 1e-6)
  end)
end)

describe("a standing jump lands where it began when the host", function()
  local schedules = {
    ["steps the world on every other tick"] = { 0, 2 },
    ["steps it for an uneven time"] = { 0.4, 1.7, 0.9 },
    ["has paused it"] = { 0 },
  }
  for what, lengths in pairs(schedules) do
    for _, roofed in ipairs({ false, true }) do
      it(what .. (roofed and ", under a roof" or ", on an open deck"), function()
        local rig, linear = PlatformRig.new(60, { hostSteps = true }), vector(8, -5, 3)
        local _, hero = roofed and cab(rig, linear, 4) or rig:mover("deck", DECK, linear), rig:spawn(0, 0, 0)
        jump(rig, hero)
        local peak = 0
        for tick = 1, 60 do
          rig.world:step(lengths[tick % #lengths + 1] * rig.dt)
          rig.sim:tick()
          local aboard = rig:feet(hero) - rig.world:getTransform("deck")
          near("the drift", vector(aboard.x, 0, aboard.z):length(), 0, 0.002)
          peak = math.max(peak, aboard.y - 0.25)
        end
        near("the peak", peak, 1.1, 0.005)
      end)
    end
  end
end)

describe("at the edge of the world", function()
  local EDGE = 1e6

  it("a jumper stops there, and the tick goes on", function()
    for _, axis in ipairs({ "x", "y" }) do
      local way = vector(0, 0, 0)
      way[axis] = 1
      local rig = PlatformRig.new(60, { origin = way * (EDGE - 12) })
      rig:mover("deck", DECK, way * 40)
      local hero, furthest = rig:spawn(0, 0, 0), 0
      jump(rig, hero)
      rig:wait(1, function()
        furthest = math.max(furthest, hero.position[axis])
      end)
      assert.equal(EDGE, furthest)
    end
  end)

  it("a character can be spawned in the air", function()
    local rig = PlatformRig.new(60, {})
    local hero = rig:spawn(EDGE, EDGE, EDGE, { eyeHeight = 3 })
    rig:wait(0.5)
    near("the fall", EDGE - hero.position.y, 2.5, 1e-3)
  end)
end)

describe("a flyer", function()
  for _, noclip in ipairs({ false, true }) do
    everywhere("hovers over one spot of a deck, with noclip " .. tostring(noclip), function(rig)
      local deck, hero = rig:mover("deck", DECK, vector(9, -2, 3)), rig:spawn(0, 0, 0, { fly = { noclip = noclip } })
      rig:wait(0.1)
      hero.input:press("fly")
      hero.input:press("ascend")
      rig:wait(0.2)
      hero.input:release("ascend")
      rig:wait(2)
      near("the place", (rig:aboard(hero, deck) - vector(0, 1.85, 0)):length(), 0, 0.002)
    end)
  end

  everywhere("comes to rest in the world once it has left the deck behind", function(rig)
    rig:floor()
    rig:mover("deck", { -1, 1, 1, 2 }, vector(0, 0, 0.3))
    local hero = rig:spawn(0, 2, 0, { fly = {} })
    rig:wait(0.1)
    hero.input:press("fly")
    hero.input:setMove(1, 0)
    rig:wait(0.5)
    hero.input:setMove(0, 0)
    rig:wait(2)
    near("the speed", rig:velocity(hero):length(), 0, 1e-3)
  end)
end)

describe("in a cab", function()
  everywhere("a head meets the roof as it does at rest", function(rig)
    cab(rig, vector(0, 8, 0), 2.2)
    local hero, bonks = rig:spawn(0, 0, 0), {}
    hero:on("bonked", function(event)
      table.insert(bonks, event.speed)
    end)
    jump(rig, hero)
    rig:wait(1)
    assert.equal(1, #bonks)
    near("the bonk", bonks[1], math.sqrt(40 * 0.7), 20 * rig.dt)
    near("the landing", rig.events.landed[1].speed, math.sqrt(40 * 0.4), 0.01)
  end)

  everywhere("a jump is predicted as at rest", function(rig)
    cab(rig, vector(15, -9, 0), 4)
    local hero = rig:spawn(0, 0, 0)
    rig:wait(0.1)
    local landing = hero:predict(2, { press = "jump" }, { untilLanding = true }).landing
    near("the time", landing.time, math.sqrt(44) / 10, rig.dt)
    near("the miss", (rig.placement:localPoint(landing.position) - rig:feet(hero)):length(), 0, 0.002)
  end)

  everywhere("a teleport into the air falls straight down", function(rig)
    local deck, hero = cab(rig, vector(15, 3, 0), 4), rig:spawn(0, 0, 0)
    rig:wait(0.1)
    hero:teleport(rig:point(deck.centre.x + 1, deck.centre.y + 1.25, 0))
    rig:wait(0.6)
    near("x", rig:aboard(hero, deck).x, 1, 0.002)
    near("the landing", rig.events.landed[1].speed, math.sqrt(40), 0.01)
  end)

  everywhere("a jump off a platform of its own comes to rest in the cab", function(rig)
    local deck = cab(rig, vector(0, 0, 15), 6)
    local tray = rig:mover("tray", { -1, 1, 1, 1.2 }, vector(2, 0, 15))
    local hero = rig:spawn(0, 1.2, 0)
    jump(rig, hero)
    rig.world:remove(tray.id)
    rig:wait(1.2)
    near("z", rig:aboard(hero, deck).z, 0, 0.002)
  end)
end)

describe("an obstacle that moves", function()
  everywhere("gives no speed to one whom it only makes room for", function(rig)
    rig:mover("block", { 0.1, 3, -20, 9 }, vector(0, 0, 0.5))
    local hero = rig:spawn(0, 0, 0, { airModel = "momentum" })
    rig:wait(0.3)
    near("x", rig:feet(hero).x, -0.2, 0.002)
  end)

  everywhere("leaves a head that bumps it its own rise", function(rig)
    rig:floor()
    rig:mover("roof", { -5, 5, 1.9, 2 }, vector(0, 2, 0))
    local hero, rise = rig:spawn(0, 0, 0), nil
    hero:on("bonked", function()
      rise = rise or rig:velocity(hero).y
    end)
    jump(rig, hero)
    rig:wait(0.3)
    near("the rise", rise, 2, 20 * rig.dt)
  end)

  for _, speed in ipairs({ -9, -1, 2 }) do
    everywhere(("at %d m/s leaves a jumper its own speed"):format(speed), function(rig)
      local wall = rig:mover("wall", { 0.5, 0.6, -20, 9 }, vector(speed, 0, 0))
      local hero = rig:spawn(0, 0, 0, { airModel = "momentum" })
      hero:addVelocity(rig:direction(5, 0, 0))
      rig:wait(0.2)
      rig:wait(0.3, function()
        near("the speed", rig:velocity(hero).x, speed, 1e-3)
        near("the gap", rig:aboard(hero, wall).x, -0.35, 0.002)
      end)
    end)
  end

  everywhere("is followed evenly by a walker on the friction model", function(rig)
    rig:floor()
    rig:mover("wall", { 0.5, 0.6, 0, 9 }, vector(2, 0, 0))
    local hero = rig:spawn(0, 0, 0, { groundModel = "friction" })
    hero.input:setMove(1, 0)
    rig:wait(0.5)
    rig:wait(0.5, function()
      near("the speed", rig:velocity(hero).x, 2, 1e-3)
    end)
  end)
end)
