local Space = require("spec.fixtures.space")
local Stage = require("spec.fixtures.stage")

local vector, everywhere = Space.vector, Stage.everywhere(it)

local function tap(hero, action)
  hero.input:press(action)
  hero.input:release(action)
end

describe("a dash from a platform", function()
  local function onDeck(stage, depth, tuning)
    local deck = stage:mover("deck", { -20, 20, -1, 0, -depth, depth }, vector(10, 0, 0))
    tuning.dash, tuning.airModel, tuning.airControlFactor = {}, "momentum", 0
    local hero = stage:spawn(0, 0, 0, tuning)
    stage:wait(0.1)
    return hero, deck
  end

  everywhere("keeps its velocity over the edge, and afterwards", function(stage)
    local hero, deck = onDeck(stage, 0.5, {})
    tap(hero, "dash")
    stage:wait(0.5, function()
      assert.near(10, stage:velocity(hero).x, 1e-3)
      assert.near(0, stage:aboard(hero, deck).x, 1e-3)
    end)
    assert.equal("airborne", hero.mode)
  end)

  everywhere("keeps it within detachGrace of a jump, and lands where it was aimed", function(stage)
    local hero, deck = onDeck(stage, 9, {})
    tap(hero, "jump")
    stage:wait(0.1)
    tap(hero, "dash")
    stage:wait(1)
    assert.near(-2.8, stage:aboard(hero, deck).z, 1e-3)
    -- The tick of the landing moves with the deck only in part.
    assert.near(0, stage:aboard(hero, deck).x, 10 * stage.dt)
    assert.near(10, stage:velocity(hero).x, 1e-3)
  end)

  everywhere("takes none with inheritVelocity none", function(stage)
    local hero = onDeck(stage, 0.5, { inheritVelocity = "none" })
    tap(hero, "dash")
    stage:wait(0.3)
    assert.near(0, stage:velocity(hero).x, 1e-3)
  end)
end)

describe("a kick off a wall that moves", function()
  --- The velocity after a kick off a wall ahead, which the character moves along with.
  local function kick(stage, linear, tuning, surface)
    tuning.wallKick, tuning.airModel, tuning.gravity, tuning.jumpSpeed = {}, "momentum", 0, 6
    local hero = stage:spawn(0, 0, 0, tuning)
    stage:mover("wall", { -9, 9, -9, 9, -1.4, -0.4 }, linear, surface)
    hero:addVelocity(stage:direction(linear.x, 0, linear.z))
    tap(hero, "jump")
    stage:wait(0.1)
    return stage:velocity(hero)
  end

  for _, speed in ipairs({ 2, 8, -8 }) do
    everywhere(("leaves one at %d m/s by pushSpeed"):format(speed), function(stage)
      assert.near(0, (kick(stage, vector(3, 1, speed), {}) - vector(3, 6, speed + 5)):length(), 1e-3)
    end)
  end

  everywhere("takes the wall's rise with inheritVelocity full", function(stage)
    assert.near(8, kick(stage, vector(0, 2, 0), { inheritVelocity = "full" }).y, 1e-3)
  end)

  everywhere("takes nothing from a surface that hands on none", function(stage)
    assert.near(5, kick(stage, vector(0, 0, 2), {}, { inheritVelocity = "none" }).z, 1e-3)
  end)
end)

describe("a ladder that turns", function()
  local function hang(stage, tuning)
    local tower = stage:mover("tower", { -2, 2, -9, 4, -2, 2 })
    local volume = { motion = "kinematic", sensor = true, volume = { climb = true } }
    local ladder = stage:box("ladder", { -0.5, 0.5, -9, 4, -2.4, 2.4 }, volume)
    tuning.climb = {}
    local hero = stage:spawn(0, 0, 2.35, tuning)
    hero.input:setMove(0, 1)
    stage:wait(0.2)
    hero.input:setMove(0, 0)
    stage:tick()
    tower.spin, ladder.spin = 90, 90
    return hero, tower
  end

  everywhere("carries and turns its climber, who then climbs on and off the top", function(stage)
    local hero, tower = hang(stage, {})
    local place = stage:aboard(hero, tower)
    stage:wait(6)
    assert.near(0, (stage:aboard(hero, tower) - place):length(), 0.01)
    assert.near(540, hero.yaw, 0.01)
    hero.input:setMove(0, 1)
    stage:wait(0.5)
    assert.near(place.y + 1.25, stage:aboard(hero, tower).y, 0.001)
    stage:wait(1.4)
    assert.same({ "grounded", "tower" }, { hero.mode, hero.support })
    assert.near(0, stage:aboard(hero, tower).x, 0.1)
    assert.near(711, hero.yaw, 0.01)
  end)

  everywhere("leaves the yaw alone with inheritRotation none", function(stage)
    local hero = hang(stage, { inheritRotation = "none" })
    stage:wait(2)
    local height = stage:feet(hero).y
    hero.input:setMove(0, -1)
    stage:wait(0.2)
    assert.equal(0, hero.yaw)
    assert.near(height + 0.5, stage:feet(hero).y, 0.001)
  end)
end)

describe("a raft", function()
  for name, motion in pairs({
    ["moves away"] = { vector(0, 0, -1.5), 0 },
    ["comes on"] = { vector(0, 0, 1.5), 0 },
    ["passes and rises"] = { vector(2, 0.2, 0), 0 },
    ["turns"] = { vector(0, 0, -1), 20 },
  }) do
    everywhere("is boarded at the first try as it " .. name, function(stage)
      stage:box("sea", { -30, 30, -20, 0, -30, 30 }, { sensor = true, volume = { swim = true } })
      local raft = stage:mover("raft", { -5, 5, -1.5, 0.2, -6.6, -0.6 }, motion[1])
      local hero = stage:spawn(0, -1.4, 0, { swim = {} })
      raft.spin = motion[2]
      hero.input:setMove(0, 1)
      repeat
        stage:tick()
      until hero:modeData("swimming").path or stage.sim.ticks * stage.dt > 2
      hero.input:setMove(0, 0)
      local from = stage:aboard(hero, raft)
      stage:wait(1.1)
      assert.same({ "grounded", "raft" }, { hero.mode, hero.support })
      -- Two radii in, and what a raft that comes on pushes it back in one tick.
      assert.near(0.6, (stage:aboard(hero, raft) - from):horizontalLength(), 0.06)
    end)
  end
end)
