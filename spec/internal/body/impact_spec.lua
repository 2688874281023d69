local Expect = require("spec.fixtures.expect")
local PlatformRig = require("spec.fixtures.platform_rig")
local vector = require("spec.fixtures.space").vector

local near, everywhere = Expect.near, PlatformRig.everywhere(it)

local function loose(rig, id, bounds, mass, friction)
  rig:box(id, bounds, { motion = "dynamic", mass = mass, friction = friction })
end

local function ball(rig, id, centre, radius, mass)
  rig:add(id, { shape = "sphere", radius = radius, motion = "dynamic", mass = mass }, centre)
end

local function place(rig, id)
  return rig.placement:localPoint((rig.world:getTransform(id)))
end

local function velocity(rig, id)
  return rig.placement:localDirection((rig.world:getVelocity(id)))
end

local function highest(rig, character, seconds)
  local top = -math.huge
  rig:wait(seconds, function()
    top = math.max(top, rig:feet(character).y)
  end)
  return top
end

local function countBonks(character)
  local seen = { count = 0 }
  character:on("bonked", function()
    seen.count = seen.count + 1
  end)
  return seen
end

local function walker(rig, tuning)
  local hero = rig:spawn(0, 0, 0, tuning)
  hero.input:setMove(1, 0)
  return hero
end

describe("a character's feet", function()
  for name, add in pairs({
    football = function(rig)
      ball(rig, "it", vector(1, 0.11, 0), 0.11, 0.45)
    end,
    ["tennis ball"] = function(rig)
      ball(rig, "it", vector(1, 0.033, 0), 0.033, 0.06)
    end,
    ["stone ball"] = function(rig)
      ball(rig, "it", vector(1, 0.14, 0), 0.14, 30)
    end,
    ["low carton"] = function(rig)
      loose(rig, "it", { 1, 1.8, 0, 0.2, -0.4, 0.4 }, 2)
    end,
  }) do
    everywhere("kick a " .. name, function(rig)
      rig:floor()
      add(rig)
      local hero = walker(rig)
      near("the highest y", highest(rig, hero, 1), 0, 0.001)
      Expect.atLeast("its way", place(rig, "it"):horizontalLength(), 2.5)
      Expect.atLeast("the walker's", rig:feet(hero).x, 2.5)
      assert.equal(0, #rig.events.blocked)
    end)
  end

  for name, case in pairs({
    ["a light pallet"] = { bounds = { 1, 2.2, 0, 0.15, -0.4, 0.4 }, mass = 15 },
    ["a heavy block"] = { bounds = { 1, 1.5, 0, 0.15, -0.25, 0.25 }, mass = 300 },
    ["a small block of its own mass"] = { bounds = { 1, 1.5, 0, 0.15, -0.25, 0.25 }, mass = 80 },
    ["a box, when pushing is off"] = { bounds = { 1, 1.5, 0, 0.15, -0.25, 0.25 }, mass = 5, force = 0 },
  }) do
    everywhere("step onto " .. name, function(rig)
      rig:floor()
      loose(rig, "it", case.bounds, case.mass)
      local start, hero = place(rig, "it"), walker(rig, { pushForce = case.force })
      near("the highest y", highest(rig, hero, 1), 0.15, 0.01)
      near("its way", (place(rig, "it") - start):length(), 0, 0.02)
      near("the walker's", rig:feet(hero).x, 4, 0.05)
    end)
  end

  everywhere("step over a box that is jammed against a stair", function(rig)
    rig:floor()
    rig:box("stair", { 2, 20, 0, 0.25 })
    loose(rig, "it", { 1, 1.4, 0, 0.15, -0.2, 0.2 }, 3)
    local hero = walker(rig)
    rig:wait(1.5)
    Expect.atLeast("x", rig:feet(hero).x, 4)
  end)

  everywhere("walk along the tops of light crates", function(rig)
    rig:floor()
    for i = 0, 4 do
      loose(rig, "crate" .. i, { i - 0.5, i + 0.49, 0, 1, -0.5, 0.5 }, 10)
    end
    local hero = rig:spawn(0, 1, 0)
    hero.input:setMove(1, 0)
    rig:wait(1)
    near("the distance from the last", (rig:feet(hero) - vector(4, 1, 0)):length(), 0, 0.05)
  end)

  everywhere("push both of two crates side by side", function(rig)
    rig:floor()
    loose(rig, "left", { 1, 2, 0, 1, -1.01, -0.01 }, 10)
    loose(rig, "right", { 1, 2, 0, 1, 0.01, 1.01 }, 10)
    walker(rig)
    local left, right
    repeat
      rig:tick()
      left, right = velocity(rig, "left").x, velocity(rig, "right").x
    until math.max(left, right) > 0.1 or rig.sim.ticks > 100
    Expect.atLeast("the left one's speed", left, 0.1)
    near("the right one's", right, left, 0.01)
  end)
end)

describe("a character's head", function()
  local function jumpUnder(rig, mass, gap, tuning)
    rig:floor()
    local hero = rig:spawn(0, 0, 0, tuning)
    loose(rig, "box", { -0.15, 0.15, 1.81 + gap, 2.11 + gap, -0.15, 0.15 }, mass)
    hero.input:press("jump")
    return hero, countBonks(hero)
  end

  for _, gap in ipairs({ 0, 0.6 }) do
    everywhere(("takes a carton %g m over it along on a full jump"):format(gap), function(rig)
      local hero, bonks = jumpUnder(rig, 0.1, gap)
      near("the peak", highest(rig, hero, 1), 1.1, 0.03)
      assert.equal(0, bonks.count)
      assert.equal(0, #rig.events.crushed)
    end)
  end

  for _, mass in ipairs({ 10, 79, 81 }) do
    everywhere(("shares a jump's momentum with %d kg"):format(mass), function(rig)
      near("the peak", highest(rig, jumpUnder(rig, mass, 0), 1), 1.1 * (80 / (80 + mass)) ^ 2, 0.06)
    end)
  end

  everywhere("bonks on a carton that is jammed under a ceiling", function(rig)
    rig:box("ceiling", { -5, 5, 2.4, 3 })
    local hero, bonks = jumpUnder(rig, 0.5, 0)
    Expect.atMost("the peak", highest(rig, hero, 0.45), 0.31)
    assert.equal(1, bonks.count)
    assert.is_true(hero.grounded)
  end)

  everywhere("bonks on a carton when pushing is off", function(rig)
    local hero, bonks = jumpUnder(rig, 0.1, 0, { pushForce = 0 })
    Expect.atMost("the peak", highest(rig, hero, 0.5), 0.02)
    assert.equal(1, bonks.count)
  end)

  for mass, stands in pairs({ [0.1] = true, [15] = true, [60] = false }) do
    everywhere(("%s up from a crouch under %g kg"):format(stands and "stands" or "does not stand", mass), function(rig)
      rig:floor()
      local hero = rig:spawn(0, 0, 0)
      hero.input:press("crouch")
      rig:tick()
      loose(rig, "box", { -0.15, 0.15, hero.state.height + 0.02, hero.state.height + 0.32, -0.15, 0.15 }, mass)
      rig:wait(0.2)
      hero.input:release("crouch")
      rig:wait(0.4)
      assert.equal(not stands, hero.crouching)
    end)
  end

  for _, mass in ipairs({ 79, 81 }) do
    everywhere(("bears %d kg"):format(mass), function(rig)
      rig:floor()
      rig:spawn(0, 0, 0)
      loose(rig, "box", { -0.15, 0.15, 2.5, 2.8, -0.15, 0.15 }, mass)
      rig:wait(0.6)
      near("its height", place(rig, "box").y, 1.96, 0.02)
      assert.equal(0, #rig.events.crushed)
    end)
  end
end)

describe("a body that hits a character", function()
  --- The speeds of both, just after the blow of a crate that slides at 10 m/s.
  local function strike(rig, mass)
    rig:floor()
    local hero = rig:spawn(0, 0, 0)
    loose(rig, "crate", { -2, -1, 0, 1, -0.5, 0.5 }, mass, 0)
    rig.world:setVelocity("crate", rig:direction(10, 0, 0))
    repeat
      rig:tick()
    until velocity(rig, "crate").x < 9.99 or rig.sim.ticks > 100
    return velocity(rig, "crate").x, hero
  end

  for mass, kept in pairs({ [40] = 2, [79] = 4.24, [81] = 4.33, [159] = 6.35, [161] = 6.38, [2000] = 9.61 }) do
    everywhere(("keeps %g of 10 m/s at %d kg, and knocks the character back"):format(kept, mass), function(rig)
      local speed, hero = strike(rig, mass)
      near("the crate's speed", speed, kept, 0.05)
      near("the character's", rig:velocity(hero).x, kept, kept * 0.2)
      assert.equal(0, #rig.events.crushed)
    end)
  end

  for _, mass in ipairs({ 80, 160 }) do
    everywhere(("drives it about as far at a little under %d kg as at a little over"):format(mass), function(rig)
      rig:floor()
      local struck = {}
      for i, z in ipairs({ -2, 2 }) do
        struck[i] = rig:spawn(0, 0, z)
        loose(rig, "crate" .. i, { -2, -1, 0, 1, z - 0.5, z + 0.5 }, mass + z / 2)
        rig.world:setVelocity("crate" .. i, rig:direction(10, 0, 0))
      end
      rig:wait(2)
      Expect.atLeast("the way", rig:feet(struck[1]).x, 0.8)
      near("the other's", rig:feet(struck[2]).x, rig:feet(struck[1]).x, 0.06 + 10 * rig.dt)
    end)
  end

  everywhere("pins it to a wall without a crush, unless it is very heavy", function(rig)
    rig:floor()
    rig:box("wall", { 0.3, 1, 0, 3 })
    for id, z in pairs({ light = -2, heavy = 2 }) do
      rig:spawn(0, 0, z)
      loose(rig, id, { -2, -1, 0, 1, z - 0.5, z + 0.5 }, id == "light" and 100 or 2000)
      rig.world:setVelocity(id, rig:direction(6, 0, 0))
    end
    rig:wait(1)
    near("the light one's x", place(rig, "light").x, -0.8, 0.05)
    assert.equal(1, #rig.events.crushed)
    assert.equal("heavy", rig.events.crushed[1].id)
  end)

  everywhere("sinks into one who is pinned the further the heavier it is", function(rig)
    rig:floor()
    rig:box("wall", { 0.3, 1, 0, 3 })
    for id, mass in pairs({ barely = 161, well = 250 }) do
      local z = id == "well" and 2 or -2
      rig:spawn(0, 0, z)
      loose(rig, id, { -2, -1, 0, 1, z - 0.5, z + 0.5 }, mass)
      rig.world:setVelocity(id, rig:direction(5, 0, 0))
    end
    rig:wait(1)
    near("the depth of 161 kg", place(rig, "barely").x + 0.8, 0, 0.01 + 4 * rig.dt)
    near("the depth of 250 kg", place(rig, "well").x + 0.8, 0.2, 0.12)
  end)

  for mass, fall in pairs({ [161] = 0.016, [200] = 0.5, [400] = 1.5 }) do
    everywhere(("sinks %g m through it in half a second at %d kg"):format(fall, mass), function(rig)
      rig:floor()
      rig:spawn(0, 0, 0)
      loose(rig, "crate", { -0.4, 0.4, 1.8, 2.3, -0.4, 0.4 }, mass)
      rig:wait(0.5)
      -- A step moves the crate before the character brakes it, which leaves it one tick of gravity.
      near("its fall", 2.05 - place(rig, "crate").y, fall, 0.02 + 20 * rig.dt * 0.5)
    end)
  end

  for mass, kept in pairs({ [5] = 0, [79] = 4.24, [159] = 6.35, [161] = 6.38 }) do
    everywhere(("gives one who falls %g of 10 m/s from below at %d kg"):format(kept, mass), function(rig)
      local hero = rig:spawn(0, 20, 0)
      loose(rig, "crate", { -0.5, 0.5, 18.5, 19, -0.5, 0.5 }, mass)
      rig.world:setVelocity("crate", rig:direction(0, 10, 0))
      rig:wait(0.3)
      near("the speed", rig:velocity(hero).y, kept - 20 * 0.3, 0.15 + 20 * rig.dt)
    end)
  end

  everywhere("gives no blow when both ride one deck", function(rig)
    local deck = rig:mover("deck", { -5, 5, -1, 0 }, vector(12, 0, 0))
    local hero = rig:spawn(0, 0, 0)
    loose(rig, "crate", { -1.31, -0.31, 0, 1, -0.5, 0.5 }, 100)
    rig.world:setVelocity("crate", rig:direction(12, 0, 0))
    rig:wait(1, rig:keepsPlace(hero, deck, 0.005))
  end)
end)

describe("a character's weight", function()
  local function seesaw(rig)
    rig:floor()
    rig:box("pivot", { -0.15, 0.15, 0, 0.5 }, { friction = 1 })
    loose(rig, "plank", { -2.5, 2.5, 0.5, 0.6, -0.5, 0.5 }, 20, 1)
  end

  everywhere("tips a seesaw, no faster than a fall", function(rig)
    seesaw(rig)
    local hero = rig:spawn(2.2, 0.6, 0)
    rig:wait(1.5, function()
      Expect.atLeast("y", rig:feet(hero).y, 0.59 - 10 * (rig.sim.ticks * rig.dt) ^ 2)
    end)
    near("y", rig:feet(hero).y, 0.17, 0.03)
    assert.equal("plank", hero.support)
  end)

  for mass, tips in pairs({ [50] = true, [120] = false }) do
    everywhere(("%s %d kg on a seesaw's other end"):format(tips and "lifts" or "does not lift", mass), function(rig)
      seesaw(rig)
      loose(rig, "crate", { -2.3, -1.7, 0.6, 0.9, -0.3, 0.3 }, mass, 1)
      rig:wait(1)
      local hero = rig:spawn(2, 1.1, 0)
      rig:wait(3)
      near("y", rig:feet(hero).y, tips and 0.21 or 1.08, 0.06)
    end)
  end

  everywhere("includes that of someone on its head", function(rig)
    seesaw(rig)
    loose(rig, "crate", { -2.3, -1.7, 0.6, 0.9, -0.3, 0.3 }, 120, 1)
    rig:wait(1)
    local hero = rig:spawn(2, 1.1, 0)
    rig:wait(0.5)
    rig:spawn(2, 2.9, 0)
    rig:wait(5)
    near("y", rig:feet(hero).y, 0.21, 0.06)
  end)

  everywhere("is none at a pushMass of 0", function(rig)
    seesaw(rig)
    local hero = rig:spawn(2.2, 0.6, 0, { pushMass = 0 })
    rig:wait(1)
    near("y", rig:feet(hero).y, 0.6, 0.005)
  end)

  for name, case in pairs({
    crate = { bounds = { -0.7, 0.3, 0, 1, -0.5, 0.5 }, mass = 10 },
    ["light plank"] = { bounds = { -2.8, 0.2, 0, 0.03, -0.15, 0.15 }, mass = 1 },
    carton = { bounds = { -0.2, 0.3, 0, 0.3, -0.2, 0.2 }, mass = 0.2 },
  }) do
    everywhere(("leaves a %s calm, and lets it sleep"):format(name), function(rig)
      rig:floor()
      loose(rig, "it", case.bounds, case.mass)
      local hero = rig:spawn(0, case.bounds[4], 0)
      rig:wait(4, function()
        near("the drift", (rig:feet(hero) - vector(0, case.bounds[4], 0)):length(), 0, 0.005)
        assert.is_true(hero.grounded)
      end)
      local rest = place(rig, "it")
      rig:wait(0.5)
      assert.equal(0, (place(rig, "it") - rest):length())
      assert.equal(0, velocity(rig, "it"):length())
    end)
  end

  everywhere("does not hurry a crate that falls", function(rig)
    loose(rig, "crate", { -0.3, 0.7, -1, 0, -0.5, 0.5 }, 2)
    loose(rig, "twin", { 4, 5, -1, 0, -0.5, 0.5 }, 2)
    rig:spawn(0, 0, 0)
    rig:wait(1)
    near("its height", place(rig, "crate").y, place(rig, "twin").y, 0.1)
  end)

  it("tips a seesaw the same way after a restore, and is not felt in a prediction", function()
    local rig = PlatformRig.new(60, {})
    seesaw(rig)
    local hero = rig:spawn(1, 0.6, 0)
    rig:spawn(1.8, 0.6, 0.1)
    rig:wait(0.1)
    local snapshot = rig.sim:snapshot()
    rig:wait(1)
    local hash = rig.sim:hash()
    rig.sim:restore(snapshot)
    hero:predict(1, { move = { -1, 0 } })
    rig:wait(1)
    assert.equal(hash, rig.sim:hash())
  end)
end)
