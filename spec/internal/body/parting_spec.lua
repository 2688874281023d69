local Expect = require("spec.fixtures.expect")
local PlatformRig = require("spec.fixtures.platform_rig")
local vector = require("spec.fixtures.space").vector

local near, everywhere = Expect.near, PlatformRig.everywhere(it)

local function heap(rig, count, y)
  local all = {}
  for i = 1, count do
    all[i] = rig:spawn(0, y or 0, 0)
  end
  return all
end

local function leastDistance(rig, all)
  local feet, least = {}, math.huge
  for i, character in ipairs(all) do
    feet[i] = rig:feet(character)
    for j = 1, i - 1 do
      least = math.min(least, (feet[i] - feet[j]):horizontalLength())
    end
  end
  return least
end

--- A check that nobody has left the floor, or gone further than `speed` takes it since the last.
local function walksAtMost(rig, all, speed)
  local last = {}
  return function()
    for i, character in ipairs(all) do
      local feet = rig:feet(character)
      near("y", feet.y, 0, 0.001)
      Expect.atMost("the speed", (feet - (last[i] or feet)):length() / rig.dt, speed)
      last[i] = feet
    end
  end
end

local function expectParting(rig, count, walled)
  rig:floor()
  if walled then
    rig:box("wall", { 0.3, 0.32, 0, 3, -50, 50 })
  end
  local all = heap(rig, count)
  rig:wait(2, walksAtMost(rig, all, 6))
  Expect.atLeast("the least distance", leastDistance(rig, all), 0.599)
  for _, character in ipairs(all) do
    Expect.atMost("x", rig:feet(character).x, walled and 0.001 or 5)
    near("the speed", rig:velocity(character):length(), 0, 1e-6)
  end
end

describe("characters on one spot", function()
  for place, walled in pairs({ ["in the open"] = false, ["against a wall"] = true }) do
    for _, count in ipairs({ 2, 8 }) do
      everywhere(("part and stay on the floor: %d %s"):format(count, place), function(rig)
        expectParting(rig, count, walled)
      end)
    end

    for _, rate in ipairs({ 30, 60 }) do
      it(("part and stay on the floor: 100 %s at %d Hz"):format(place, rate), function()
        expectParting(PlatformRig.new(rate, { mesh = true }), 100, walled)
      end)
    end
  end

  for _, prefix in ipairs({ "a", "b", "c" }) do
    it(("part in a corner: 100 at 30 Hz, with ids from %s1"):format(prefix), function()
      local rig, all = PlatformRig.new(30, {}), {}
      rig:floor()
      rig:box("east", { 0.3, 2, 0, 3, -50, 50 })
      rig:box("south", { -50, 50, 0, 3, 0.3, 2 })
      for i = 1, 100 do
        all[i] = rig:spawn(0, 0, 0, nil, prefix .. i)
      end
      rig:wait(2, walksAtMost(rig, all, 6))
      Expect.atLeast("the least distance", leastDistance(rig, all), 0.599)
    end)
  end

  everywhere("part along a corridor, on a deck that moves", function(rig)
    rig:mover("deck", { -20, 20, -1, 0 }, vector(9, 0, 0))
    rig:mover("left", { -20, 20, 0, 3, -1, -0.35 }, vector(9, 0, 0))
    rig:mover("right", { -20, 20, 0, 3, 0.35, 1 }, vector(9, 0, 0))
    local all = heap(rig, 6)
    rig:wait(2)
    Expect.atLeast("the least distance", leastDistance(rig, all), 0.599)
    assert.equal(0, #rig.events.crushed)
  end)

  everywhere("part as they fall, and none lands on a head", function(rig)
    rig:floor()
    local all = heap(rig, 8, 1)
    rig:wait(1.5)
    walksAtMost(rig, all, 0)()
    Expect.atLeast("the least distance", leastDistance(rig, all), 0.599)
  end)

  everywhere("come to rest in a room too small for them", function(rig)
    rig:floor()
    local sides = { { -1, -0.5, 0, 3 }, { 0.5, 1, 0, 3 }, { -1, 1, 0, 3, -1, -0.5 }, { -1, 1, 0, 3, 0.5, 1 } }
    for i, side in ipairs(sides) do
      rig:box("side" .. i, side)
    end
    local all = heap(rig, 4)
    rig:wait(2)
    rig:wait(0.3, walksAtMost(rig, all, 0.01))
  end)

  it("part the same way after a restore", function()
    local rig = PlatformRig.new(60, {})
    rig:floor()
    heap(rig, 30)
    rig:wait(0.1)
    local snapshot = rig.sim:snapshot()
    rig:wait(0.5)
    local hash = rig.sim:hash()
    rig.sim:restore(snapshot)
    rig:wait(0.5)
    assert.equal(hash, rig.sim:hash())
  end)
end)

describe("a character with another on its head", function()
  for _, offset in ipairs({ -0.1, 0, 0.05, 0.3 }) do
    everywhere(("walks away from one that stands %g m ahead"):format(offset), function(rig)
      rig:floor()
      local below, above = rig:spawn(0, 0, 0, nil, "below"), rig:spawn(offset, 1.85, 0)
      rig:wait(0.3)
      assert.equal("below", above.support)
      below.input:setMove(1, 0)
      rig:wait(1)
      near("x", rig:feet(below).x, 4, 0.01)
      assert.equal("floor", above.support)
    end)
  end

  everywhere("lifts it up a step", function(rig)
    rig:floor()
    rig:box("step", { 0.3, 9, 0, 0.2 })
    local below, above = rig:spawn(0, 0, 0, nil, "below"), rig:spawn(0.15, 1.8, 0)
    rig:wait(0.3)
    below.input:setMove(0.25, 0)
    rig:wait(0.3)
    near("the one below", rig:feet(below).y, 0.2, 0.01)
    Expect.atLeast("the one above", rig:feet(above).y, 1.9)
  end)
end)

describe("a row of characters", function()
  for _, speed in ipairs({ 1, 3, 15 }) do
    for order, ids in pairs({ ["from the wall"] = { "a", "b", "c", "d" }, ["to it"] = { "d", "c", "b", "a" } }) do
      everywhere(("keeps its order before a wall at %g m/s, with ids %s"):format(speed, order), function(rig)
        rig:floor()
        local wall, row = rig:mover("wall", { -1, -0.5, 0, 3 }, vector(speed, 0, 0)), {}
        for i, id in ipairs(ids) do
          row[i] = rig:spawn(0.65 * (i - 1), 0, 0, nil, id)
        end
        rig:wait(1, walksAtMost(rig, row, speed * 1.05))
        for i, character in ipairs(row) do
          near(character.id, rig:feet(character).x, wall.centre.x + 0.55 + 0.6 * (i - 1), 0.01)
        end
        assert.equal(0, #rig.events.crushed)
      end)
    end
  end

  local function crushWithCrate(rig, speed)
    rig:floor()
    rig:box("end", { 3, 5, 0, 3 })
    rig:box("left", { -9, 9, 0, 3, -1, -0.4 })
    rig:box("right", { -9, 9, 0, 3, 0.4, 1 })
    rig:box("crate", { 2, 2.6, 0, 1, -0.3, 0.3 }, { motion = "dynamic", mass = 50 })
    local wall = rig:mover("wall", { -6, -1, 0, 3 }, vector(speed, 0, 0))
    local row = { rig:spawn(-0.5, 0, 0.05), rig:spawn(0.2, 0, -0.1), rig:spawn(0.9, 0, 0) }
    local check = walksAtMost(rig, row, 2 * speed + 6 + 0.1 / rig.dt)
    rig:wait(3.9 / speed, check)
    wall.linear = vector(0, 0, 0)
    rig:wait(0.3, check)
  end

  for _, speed in ipairs({ 2, 5 }) do
    everywhere(("is not thrown about by a crate that is crushed with it at %g m/s"):format(speed), function(rig)
      crushWithCrate(rig, speed)
    end)
  end

  -- The slightest change throws a crushed crate another way, and only some of those ways could lift a character.
  it("stays on its floor whichever way that crate is thrown", function()
    for nudge = 1, 24 do
      local rig = PlatformRig.new(240, { moveTo = true, hostSteps = true })
      crushWithCrate(rig, 5 + nudge * 1e-7)
      rig.world:close()
    end
  end)

  everywhere("is pressed together in a dead end, and parts when the wall draws back", function(rig)
    rig:floor()
    rig:box("end", { 2, 3, 0, 3 })
    rig:box("left", { -9, 3, 0, 3, -1, -0.35 })
    rig:box("right", { -9, 3, 0, 3, 0.35, 1 })
    local wall = rig:mover("wall", { -5, -0.5, 0, 3 }, vector(2, 0, 0))
    local row = { rig:spawn(0, 0, 0), rig:spawn(0.7, 0, 0), rig:spawn(1.4, 0, 0) }
    local check = walksAtMost(rig, row, 8)
    rig:wait(0.9, check)
    assert.equal(0, #rig.events.crushed)
    wall.linear = vector(-2, 0, 0)
    rig:wait(1.5, check)
    Expect.atLeast("the least distance", leastDistance(rig, row), 0.599)
  end)
end)
