local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")

local vector = Character.vector

Character.atEachRate(describe, "a running jump", function(rate)
  --- The widest gap under a jump along +x, on a slope that rises that way, and the speed that it left with.
  local function jumpUp(degrees, tuning, tapped, surface)
    local fields = { rotation = Space.rotation("z", degrees), surface = surface }
    local slope = Bodies.box("slope", vector(200, 0.01, 20), vector(0, 0, 0), fields)
    local hero = Character.among({ slope }, { tickRate = rate, tuning = tuning, position = vector(0, 0.5, 0) })
    local gap, speed = 0, nil
    hero:on("jumped", function(event)
      speed = event.speed
    end)
    hero.input:setMove(1, 0)
    hero.input:press("run")
    Character.wait(hero, 1)
    hero.input:press("jump")
    if tapped then
      hero.input:release("jump")
    end
    for _ = 1, rate do
      hero.sim:tick()
      gap = math.max(gap, hero.stats.groundGap)
    end
    return gap, speed, hero.tuning
  end

  for _, preset in ipairs({ "first-person", "platformer", "explorer", "arena" }) do
    it("clears every walkable slope by a fifth of its height, tuned as " .. preset, function()
      for _, degrees in ipairs({ 10, 20, 30, 40, 45, 55 }) do
        for _, slopeSpeed in ipairs({ "horizontal", "surface" }) do
          local gap, _, tuning = jumpUp(degrees, { preset = preset, maxSlopeAngle = 56, slopeSpeed = slopeSpeed })
          Expect.atLeast(("the gap at %d degrees"):format(degrees), gap, tuning.jumpHeight / 5)
        end
      end
    end)
  end

  it("clears a belt that runs uphill", function()
    Expect.atLeast("the gap", (jumpUp(35, {}, false, { conveyor = vector(4, 0, 0) })), 1.1 / 5)
  end)

  it("clears a steep slope by a fifth of its own height when it is cut", function()
    local tuning = { jumpCutMultiplier = 0.5 }
    Expect.atLeast("the gap", (jumpUp(40, tuning, true)), jumpUp(0, tuning, true) / 5)
  end)

  --- A mesh whose height along +x is `profile`.
  local function hillside(profile)
    local vertices, indices = {}, {}
    for i = 0, 200 do
      local x = i / 10 - 8
      for _, value in ipairs({ x, profile(x), -5, x, profile(x), 5 }) do
        table.insert(vertices, value)
      end
      for _, corner in ipairs(i < 200 and { 1, 2, 3, 2, 4, 3 } or {}) do
        table.insert(indices, 2 * i + corner)
      end
    end
    return { id = "hill", shape = "mesh", vertices = vertices, indices = indices }
  end

  --- The widest gap under one jump from `x`, and the speed that it left with.
  local function jumpFrom(x, profile)
    local hero = Character.among(
      { hillside(profile) },
      { tickRate = rate, position = vector(-6, profile(-6) + 0.2, 0) }
    )
    local gap, speed = 0, nil
    hero:on("jumped", function(event)
      speed = event.speed
    end)
    hero.input:setMove(1, 0)
    hero.input:press("run")
    for _ = 1, 2 * rate do
      if hero.position.x >= x then
        hero.input:press("jump")
      end
      hero.sim:tick()
      gap = speed and math.max(gap, hero.stats.groundGap) or gap
    end
    return gap, speed
  end

  it("clears a slope that steepens or ripples, wherever it starts", function()
    local profiles = {
      function(x)
        return x * (x < 0 and 0.55 or 0.95)
      end,
      function(x)
        return 0.75 * x + 0.1 * math.sin(2 * x)
      end,
      function(x)
        return 0.8 * x + 0.02 * math.sin(7 * x)
      end,
    }
    for i, profile in ipairs(profiles) do
      for x = -2, 0.5, 0.25 do
        Expect.atLeast(("the gap on slope %d from %g"):format(i, x), (jumpFrom(x, profile)), 1.1 / 5)
      end
    end
  end)

  it("is not thrown higher by a step or a cliff on the slope", function()
    local function speedBefore(rise)
      return select(
        2,
        jumpFrom(-0.9, function(x)
          return 0.7 * x + (x > 0 and rise or 0)
        end)
      )
    end
    assert.near(speedBefore(0), speedBefore(0.5), 1e-3)
    assert.near(speedBefore(0), speedBefore(5), 1e-3)
  end)

  it("is not thrown higher by the side of a stone", function()
    local stone = Bodies.box("stone", vector(0.6, 0.01, 4), vector(0, 0.2, 0), { rotation = Space.rotation("z", 40) })
    local options = { tickRate = rate, tuning = { jumpSpeed = 7 }, position = vector(-0.2, 0.3, 0) }
    local hero, speed = Character.among({ Bodies.floor(), stone }, options), nil
    hero:on("jumped", function(event)
      speed = event.speed
    end)
    Character.wait(hero, 0.3)
    assert.near(40, hero.stats.slopeAngle, 0.1)
    hero.input:setMove(1, 0)
    hero.input:press("run")
    hero.input:press("jump")
    hero.sim:tick()
    assert.equal(7, speed)
  end)

  it("leaves at the tuning's speed downhill, on the level and on a gentle slope", function()
    for _, degrees in ipairs({ -30, 0, 10, 20 }) do
      assert.equal(7, select(2, jumpUp(degrees, { jumpSpeed = 7 })))
    end
  end)
end)
