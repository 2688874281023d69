local PlatformRig = require("spec.fixtures.platform_rig")
local Space = require("spec.fixtures.space")

local vector, everywhere = Space.vector, PlatformRig.everywhere(it)

local function tap(hero, action)
  hero.input:press(action)
  hero.input:release(action)
end

describe("a dash from a platform", function()
  local function onDeck(rig, depth, tuning)
    local deck = rig:mover("deck", { -20, 20, -1, 0, -depth, depth }, vector(10, 0, 0))
    tuning.dash, tuning.airModel, tuning.airControlFactor = {}, "momentum", 0
    local hero = rig:spawn(0, 0, 0, tuning)
    rig:wait(0.1)
    return hero, deck
  end

  everywhere("keeps its velocity over the edge, and afterwards", function(rig)
    local hero, deck = onDeck(rig, 0.5, {})
    tap(hero, "dash")
    rig:wait(0.5, function()
      assert.near(10, rig:velocity(hero).x, 1e-3)
      assert.near(0, rig:aboard(hero, deck).x, 1e-3)
    end)
    assert.equal("airborne", hero.mode)
  end)

  everywhere("keeps it in a jump, and lands where it was aimed", function(rig)
    local hero, deck = onDeck(rig, 9, {})
    tap(hero, "jump")
    rig:wait(0.1)
    tap(hero, "dash")
    rig:wait(1)
    assert.near(-2.8, rig:aboard(hero, deck).z, 1e-3)
    assert.near(0, rig:aboard(hero, deck).x, 1e-3)
    assert.near(10, rig:velocity(hero).x, 1e-3)
  end)

  everywhere("takes none with inheritVelocity none", function(rig)
    local hero = onDeck(rig, 0.5, { inheritVelocity = "none" })
    tap(hero, "dash")
    rig:wait(0.3)
    assert.near(0, rig:velocity(hero).x, 1e-3)
  end)
end)

describe("a kick off a wall that moves", function()
  --- The velocity after a kick off a wall ahead, which the character moves along with.
  local function kick(rig, linear, tuning, surface)
    tuning.wallKick, tuning.airModel, tuning.gravity, tuning.jumpSpeed = {}, "momentum", 0, 6
    local hero = rig:spawn(0, 0, 0, tuning)
    rig:mover("wall", { -9, 9, -9, 9, -1.4, -0.4 }, linear, surface)
    hero:addVelocity(rig:direction(linear.x, 0, linear.z))
    tap(hero, "jump")
    rig:wait(0.1)
    return rig:velocity(hero)
  end

  for _, speed in ipairs({ 2, 8, -8 }) do
    everywhere(("leaves one at %d m/s by pushSpeed"):format(speed), function(rig)
      assert.near(0, (kick(rig, vector(3, 1, speed), {}) - vector(3, 7, speed + 5)):length(), 1e-3)
    end)
  end

  everywhere("leaves the wall's rise with inheritVelocity horizontal", function(rig)
    assert.near(6, kick(rig, vector(0, 2, 0), { inheritVelocity = "horizontal" }).y, 1e-3)
  end)

  everywhere("takes nothing from a surface that hands on none", function(rig)
    assert.near(5, kick(rig, vector(0, 0, 2), {}, { inheritVelocity = "none" }).z, 1e-3)
  end)
end)

describe("a ladder that turns", function()
  local function hang(rig, tuning)
    local tower = rig:mover("tower", { -2, 2, -9, 4, -2, 2 })
    local volume = { motion = "kinematic", sensor = true, volume = { climb = true } }
    local ladder = rig:box("ladder", { -0.5, 0.5, -9, 4, -2.4, 2.4 }, volume)
    tuning.climb = {}
    local hero = rig:spawn(0, 0, 2.35, tuning)
    hero.input:setMove(0, 1)
    rig:wait(0.2)
    hero.input:setMove(0, 0)
    rig:tick()
    tower.spin, ladder.spin = 90, 90
    return hero, tower
  end

  everywhere("carries and turns its climber, who then climbs on and off the top", function(rig)
    local hero, tower = hang(rig, {})
    local place = rig:aboard(hero, tower)
    rig:wait(6)
    assert.near(0, (rig:aboard(hero, tower) - place):length(), 0.01)
    assert.near(540, hero.yaw, 0.01)
    hero.input:setMove(0, 1)
    rig:wait(0.5)
    assert.near(place.y + 1.25, rig:aboard(hero, tower).y, 0.001)
    rig:wait(1.4)
    assert.same({ "grounded", "tower" }, { hero.mode, hero.support })
    assert.near(0, rig:aboard(hero, tower).x, 0.1)
    assert.near(711, hero.yaw, 0.01)
  end)

  everywhere("leaves the yaw alone with inheritRotation none", function(rig)
    local hero = hang(rig, { inheritRotation = "none" })
    rig:wait(2)
    local height = rig:feet(hero).y
    hero.input:setMove(0, -1)
    rig:wait(0.2)
    assert.equal(0, hero.yaw)
    assert.near(height + 0.5, rig:feet(hero).y, 0.001)
  end)
end)

describe("a raft", function()
  for name, motion in pairs({
    ["moves away"] = { vector(0, 0, -1.5), 0 },
    ["comes on"] = { vector(0, 0, 1.5), 0 },
    ["passes and rises"] = { vector(2, 0.2, 0), 0 },
    ["turns"] = { vector(0, 0, -1), 20 },
  }) do
    everywhere("is boarded at the first try as it " .. name, function(rig)
      rig:box("sea", { -30, 30, -20, 0, -30, 30 }, { sensor = true, volume = { swim = true } })
      local raft = rig:mover("raft", { -5, 5, -1.5, 0.2, -6.6, -0.6 }, motion[1])
      local hero = rig:spawn(0, -1.4, 0, { swim = {} })
      raft.spin = motion[2]
      hero.input:setMove(0, 1)
      repeat
        rig:tick()
      until hero:modeData("swimming").path or rig.sim.ticks * rig.dt > 2
      hero.input:setMove(0, 0)
      local from = rig:aboard(hero, raft)
      rig:wait(1.1)
      assert.same({ "grounded", "raft" }, { hero.mode, hero.support })
      -- Two radii in, and what a raft that comes on pushes it back in one tick.
      assert.near(0.6, (rig:aboard(hero, raft) - from):horizontalLength(), 0.06)
    end)
  end
end)
