local Expect = require("spec.fixtures.expect")
local PlatformRig = require("spec.fixtures.platform_rig")
local Space = require("spec.fixtures.space")

local vector = Space.vector
local near, everywhere = Expect.near, PlatformRig.everywhere(it)

local SKIN = 0.01

describe("a moving body", function()
  for _, speed in ipairs({ 0.5, 4, 40 }) do
    everywhere(("2 cm thin pushes an idle character at %g m/s"):format(speed), function(rig)
      rig:floor()
      local wall, hero = rig:mover("wall", { -0.52, -0.5, 0, 3 }, vector(speed, 0, 0)), rig:spawn(0, 0, 0)
      rig:wait(1, function()
        Expect.atLeast("x", rig:feet(hero).x, wall.centre.x + 0.31 - SKIN)
        assert.is_true(hero.grounded)
      end)
      wall.linear = vector(0, 0, 0)
      rig:wait(0.2)
      near("x", rig:feet(hero).x, speed - 0.2, SKIN)
      assert.equal(0, #rig.events.crushed)
    end)

    everywhere(("crushes against a thin wall at %g m/s, never through it"):format(speed), function(rig)
      rig:floor()
      rig:box("wall", { 0.5, 0.52, 0, 9 })
      local ram, hero = rig:mover("ram", { -9, -0.5, 0, 9 }, vector(speed, 0, 0)), rig:spawn(0, 0, 0)
      local function check()
        Expect.atMost("x", rig:feet(hero).x, 0.2 + SKIN)
        near("y", rig:feet(hero).y, 0, SKIN)
      end
      rig:wait(math.max(1.5 / speed, 0.1), check)
      assert.equal(1, #rig.events.crushed)
      assert.equal("ram", rig.events.crushed[1].id)
      ram.linear = vector(-speed, 0, 0)
      rig:wait(math.max(1.5 / speed, 0.1), check)
      hero.input:setMove(0, 1)
      rig:wait(0.2)
      near("the speed", rig:velocity(hero).z, -4, 1e-3)
    end)

    everywhere(("crushes against a thin floor at %g m/s, never through it"):format(speed), function(rig)
      rig:box("floor", { -9, 9, -0.02, 0 })
      rig:mover("press", { -5, 5, 2, 12 }, vector(0, -speed, 0))
      local hero = rig:spawn(0, 0, 0)
      rig:wait(math.max(2 / speed, 0.1), function()
        near("y", rig:feet(hero).y, 0, SKIN)
      end)
      assert.equal(1, #rig.events.crushed)
      assert.equal("press", rig.events.crushed[1].id)
    end)

    everywhere(("crushes its rider against a thin ceiling at %g m/s, never through it"):format(speed), function(rig)
      rig:box("ceiling", { -9, 9, 2, 2.02 })
      rig:mover("lift", { -5, 5, -10, 0 }, vector(0, speed, 0))
      local hero = rig:spawn(0, 0, 0)
      rig:wait(math.max(1.8 / speed, 0.1), function()
        Expect.atMost("y", rig:feet(hero).y, 0.2 + SKIN)
      end)
      assert.equal(1, #rig.events.crushed)
      assert.equal("lift", rig.events.crushed[1].id)
    end)
  end

  everywhere("crushes between itself and another", function(rig)
    rig:floor()
    rig:mover("left", { -3, -1, 0, 5 }, vector(1, 0, 0))
    rig:mover("right", { 1, 3, 0, 5 }, vector(-1, 0, 0))
    local hero = rig:spawn(0, 0, 0)
    rig:wait(0.6)
    assert.equal(0, #rig.events.crushed)
    rig:wait(0.3)
    assert.equal(1, #rig.events.crushed)
    near("y", rig:feet(hero).y, 0, SKIN)
  end)

  everywhere("sweeps a character round with a fast thin arm", function(rig)
    rig:floor()
    local arm, hero = rig:mover("arm", { -6, 6, 0, 3, -0.01, 0.01 }), rig:spawn(3, 0, -0.5)
    arm.spin = 300
    rig:wait(0.2, function()
      Expect.atMost("the side", rig:aboard(hero, arm).z, -0.31 + SKIN)
    end)
  end)

  everywhere("pushes a row of characters without crushing them", function(rig)
    rig:floor()
    rig:mover("wall", { -1, -0.5, 0, 3 }, vector(2, 0, 0))
    local first, second = rig:spawn(0, 0, 0), rig:spawn(0.7, 0, 0)
    rig:wait(2)
    near("the first", rig:feet(first).x, 3.8, 0.02)
    near("the second", rig:feet(second).x, 4.4, 0.1)
    assert.equal(0, #rig.events.crushed)
  end)

  everywhere("leaves alone a character that ignores it", function(rig)
    rig:floor()
    rig:mover("wall", { -1, -0.5, 0, 3 }, vector(20, 0, 0))
    local hero = rig:spawn(0, 0, 0, { ignore = { wall = true } })
    rig:wait(0.3)
    near("x", rig:feet(hero).x, 0, 1e-6)
  end)

  it("pushes once for each step of the world, however many ticks follow it", function()
    local rig = PlatformRig.new(60, { hostSteps = true })
    rig:floor()
    rig:mover("wall", { -0.02, 0, 0, 3 }, vector(120, 0, 0))
    rig:tick()
    local hero = rig:spawn(1, 0, 0)
    rig.sim:tick()
    near("x", rig:feet(hero).x, 1, 1e-6)
  end)
end)

describe("a squeeze", function()
  local function staysAt(rig, character, x, y)
    return function()
      near("the distance from its place", (rig:feet(character) - vector(x, y, 0)):length(), 0, SKIN)
    end
  end

  local function turn(rig, pose, axis, degrees)
    pose.rotation = Space.rotation(axis, degrees)
    rig.world:setTransform(pose.id, rig.placement:worldPoint(pose.centre), rig.placement.turn * pose.rotation)
  end

  --- A check that the character goes at no more than a run, or twice the speed of what squeezes it.
  local function neverLeaps(rig, character, speed)
    local last = rig:feet(character)
    return function()
      local feet = rig:feet(character)
      Expect.atMost("the speed", (feet - last):length() / rig.dt, math.max(2 * speed, 6) * 1.1)
      last = feet
    end
  end

  for _, case in ipairs({
    { thickness = 3, lowest = 0.1, speed = 1 },
    { thickness = 3, lowest = -0.5, speed = 25 },
    { thickness = 0.05, lowest = 0.1, speed = 2 },
    { thickness = 0.05, lowest = -0.5, speed = 5 },
    { thickness = 0.5, lowest = 1, speed = 10 },
  }) do
    local what = ("%g m thick that comes down to %g m at %g m/s"):format(case.thickness, case.lowest, case.speed)
    everywhere("leaves a character on its floor under a press " .. what, function(rig)
      rig:floor()
      local press, hero = rig:mover("press", { -0.8, 0.8, 2, 2 + case.thickness }), rig:spawn(0, 0, 0)
      for _, share in ipairs({ -1, 0, 1 }) do
        press.linear = vector(0, share * case.speed, 0)
        rig:wait((2 - case.lowest) / case.speed, staysAt(rig, hero, 0, 0))
      end
      press.linear = vector(0, 0, 0)
      rig:wait(0.1, staysAt(rig, hero, 0, 0))
      assert.equal(1, #rig.events.crushed)
      assert.is_nil(hero.state.crushed)
      assert.equal("floor", hero.support)
    end)
  end

  everywhere("does not shoot a character out from under a press that is nearly level", function(rig)
    rig:floor()
    local press, hero = rig:mover("press", { -3, 3, 2, 3 }, vector(0, -2, 0)), rig:spawn(0, 0, 0)
    turn(rig, press, "z", 3)
    rig:wait(0.7)
    near("the way that it went", rig:feet(hero):length(), 0, 0.2)
    assert.equal(1, #rig.events.crushed)
  end)

  for _, case in ipairs({
    { degrees = 3, speed = 0.3, crushes = true },
    { degrees = 10, speed = 4, crushes = true },
    { degrees = 20, speed = 1 },
    { degrees = 20, speed = 12, crushes = true },
    { degrees = 35, speed = 12 },
  }) do
    local what = ("a press at %d degrees and %g m/s"):format(case.degrees, case.speed)
    everywhere((case.crushes and "holds a character under " or "is none for one who slips from ") .. what, function(rig)
      rig:floor()
      local press, hero = rig:mover("press", { -3, 3, 2.2, 3.2 }, vector(0, -case.speed, 0)), rig:spawn(0, 0, 0)
      turn(rig, press, "z", case.degrees)
      rig:wait(2 / case.speed, neverLeaps(rig, hero, case.speed))
      assert.equal(case.crushes and 1 or 0, #rig.events.crushed)
      assert.equal(case.crushes or false, rig:feet(hero):length() < 0.3)
    end)
  end

  for _, speed in ipairs({ 1, 4, 12 }) do
    for _, edge in ipairs({ 0.02, 0.1, 0.2 }) do
      everywhere(("by an edge %g m aside at %g m/s crushes or nudges, not both"):format(edge, speed), function(rig)
        rig:floor()
        rig:mover("press", { -3, -edge, 2, 5 }, vector(0, -speed, 0))
        local hero = rig:spawn(0, 0, 0)
        rig:wait(1.6 / speed, neverLeaps(rig, hero, speed))
        assert.equal(rig:feet(hero).x > 0.3 - edge - SKIN and 0 or 1, #rig.events.crushed)
        assert.is_true(edge < 0.2 or #rig.events.crushed == 0)
      end)
    end
  end

  everywhere("by a door that shuts against a wall keeps one whom it has crushed", function(rig)
    rig:floor()
    rig:box("wall", { -9, 9, 0, 3, -1, 0 })
    local door, hero = rig:mover("door", { -2, 2, 0, 3, -0.03, 0.03 }), rig:spawn(0.8, 0, 0.4)
    turn(rig, door, "y", -90)
    door.spin = 180
    rig:wait(0.5)
    assert.equal(#rig.events.crushed == 1, rig:feet(hero).x < 2)
  end)

  everywhere("does not slide a lift's rider along a slanted ceiling", function(rig)
    turn(rig, rig:box("ceiling", { -3, 3, 2.2, 2.7 }), "z", 10)
    rig:mover("lift", { -5, 5, -3, 0 }, vector(0, 4, 0))
    local hero = rig:spawn(0, 0, 0)
    rig:wait(0.2)
    assert.equal(1, #rig.events.crushed)
    rig:wait(0.3, staysAt(rig, hero, rig:feet(hero).x, rig:feet(hero).y))
  end)

  everywhere("leaves a character where it is when a thin bar goes through it and back", function(rig)
    rig:floor()
    rig:box("wall", { 0.3, 0.32, 0, 3 })
    local bar, hero = rig:mover("bar", { -0.52, -0.5, 0, 0.6 }), rig:spawn(0, 0, 0)
    for _, speed in ipairs({ 15, -15 }) do
      bar.linear = vector(speed, 0, 0)
      rig:wait(0.1, staysAt(rig, hero, 0, 0))
    end
  end)

  everywhere("lets a character walk out by the side, and not back in", function(rig)
    rig:floor()
    local press, hero = rig:mover("press", { -1, 1, 2, 5 }, vector(0, -3, 0)), rig:spawn(0, 0, 0)
    rig:wait(0.5)
    press.linear = vector(0, 0, 0)
    hero.input:setMove(1, 0)
    rig:wait(0.5)
    staysAt(rig, hero, 2, 0)()
    hero.input:setMove(-1, 0)
    rig:wait(0.5)
    staysAt(rig, hero, 1.3, 0)()
  end)

  everywhere("leaves a rider on its lift once that has come down from the ceiling", function(rig)
    rig:box("ceiling", { -9, 9, 2, 3 })
    local lift, hero = rig:mover("lift", { -5, 5, -3, 0 }, vector(0, 3, 0)), rig:spawn(0, 0, 0)
    rig:wait(0.1)
    rig:wait(0.5, staysAt(rig, hero, 0, 0.2))
    lift.linear = vector(0, -3, 0)
    rig:wait(0.5, staysAt(rig, hero, 0, 0.2))
    rig:wait(0.5)
    staysAt(rig, hero, 0, -1.2)()
    assert.equal("lift", hero.support)
    assert.equal(1, #rig.events.crushed)
  end)

  everywhere("keeps a character on a deck that moves", function(rig)
    local deck = rig:mover("deck", { -5, 5, -0.2, 0 }, vector(8, 2, 0))
    local press, hero = rig:mover("press", { -2, 2, 2, 5 }, vector(8, -1, 0)), rig:spawn(0, 0, 0)
    local check = rig:keepsPlace(hero, deck, SKIN)
    rig:wait(0.6, check)
    press.linear = vector(8, 5, 0)
    rig:wait(0.7, check)
    assert.equal(1, #rig.events.crushed)
  end)

  everywhere("ends with a teleport", function(rig)
    rig:floor()
    local press, hero = rig:mover("press", { -1, 1, 2, 2.5 }, vector(0, -3, 0)), rig:spawn(0, 0, 0)
    rig:wait(0.5)
    press.linear = vector(0, 0, 0)
    hero:teleport(rig:point(0, 1.2, 0))
    rig:wait(0.5)
    assert.equal("press", hero.support)
  end)

  for _, speed in ipairs({ 0.3, 2, 12, 20 }) do
    for _, radius in ipairs({ 0.1, 0.25, 0.4 }) do
      everywhere(("is none up a kerb at %g m/s, with a radius of %g"):format(speed, radius), function(rig)
        rig:floor()
        rig:box("kerb", { 0.5, 50, 0, 0.25 })
        rig:mover("wall", { -1.5, -radius, 0.4, 3 }, vector(speed, 0, 0))
        local hero = rig:spawn(0, 0, 0, { radius = radius })
        rig:wait(math.max(0.6 / speed, 0.2))
        near("y", rig:feet(hero).y, 0.25, 0.001)
        assert.equal(0, #rig.events.crushed)
      end)
    end

    everywhere(("is none for one who slides clear along a slanted wall at %g m/s"):format(speed), function(rig)
      rig:floor()
      local side = { shape = "box", size = vector(30, 3, 0.2) }
      rig:add("side", side, vector(0, 1.5, 0.5))
      rig.world:setTransform("side", rig:point(0, 1.5, 0.5), rig.placement.turn * Space.rotation("y", 30))
      local wall, hero = rig:mover("wall", { -1, -0.3, 0, 3, -20, 20 }, vector(speed, 0, 0)), rig:spawn(0, 0, 0)
      rig:wait(math.max(0.6 / speed, 0.2))
      near("x", rig:feet(hero).x, wall.centre.x + 0.65, SKIN)
      assert.equal(0, #rig.events.crushed)
    end)
  end

  for _, speed in ipairs({ 1, 6 }) do
    everywhere(("is none against a crate that slides, at %g m/s, until that meets a wall"):format(speed), function(rig)
      rig:floor()
      rig:box("end", { 4.5, 5, 0, 3 })
      rig:box("crate", { 0.5, 1.5, 0, 1, -0.5, 0.5 }, { motion = "dynamic", mass = 10 })
      local wall, hero = rig:mover("wall", { -4, -0.3, 0, 3 }, vector(speed, 0, 0)), rig:spawn(0, 0, 0)
      rig:wait(2.8 / speed)
      near("x", rig:feet(hero).x, wall.centre.x + 2.15, SKIN)
      assert.equal(0, #rig.events.crushed)
      rig:wait(0.8 / speed)
      assert.equal(1, #rig.events.crushed)
    end)
  end

  it("is over for all in a row once the crate that was driven through them lies clear", function()
    local rig, row = PlatformRig.new(60, {}), {}
    rig:floor()
    rig:box("end", { 3, 5, 0, 4 })
    rig:box("left", { -9, 9, 0, 4, -5, -0.4 })
    rig:box("right", { -9, 9, 0, 4, 0.4, 5 })
    rig:box("crate", { 2, 2.6, 0, 0.6, -0.3, 0.3 }, { motion = "dynamic", mass = 2 })
    local ram = rig:mover("ram", { -6, -2, 0, 4 }, vector(5, 0, 0))
    for i = 1, 3 do
      row[i] = rig:spawn(0.62 * i - 1.12, 0, (-1) ^ i * 0.1)
    end
    rig:wait(0.9)
    Expect.atLeast("crushes", #rig.events.crushed, 1)
    ram.linear = vector(-5, 0, 0)
    rig:wait(1.4)
    for _, character in ipairs(row) do
      assert.is_nil(character.state.crushed)
    end
  end)

  everywhere("is none for one spawned in a platform, who is taken out of it", function(rig)
    rig:mover("deck", { -5, 5, -3, 0 }, vector(1, 0, 0))
    local hero = rig:spawn(0, -0.5, 0)
    rig:wait(0.3)
    near("y", rig:feet(hero).y, 0, SKIN)
    assert.equal(0, #rig.events.crushed)
  end)

  it("lasts through a restore and a prediction", function()
    local rig = PlatformRig.new(60, { mesh = true })
    rig:floor()
    local press, hero = rig:mover("press", { -5, 5, 2, 5 }, vector(0, -3.8, 0)), rig:spawn(0, 0, 0)
    rig:wait(0.5)
    press.linear = vector(0, 0, 0)
    rig:tick()
    local snapshot = rig.sim:snapshot()
    near("the predicted y", hero:predict(0.5).position.y, 0, SKIN)
    hero:teleport(vector(20, 0, 0))
    rig:tick()
    rig.sim:restore(snapshot)
    rig:wait(0.2, staysAt(rig, hero, 0, 0))
  end)
end)
