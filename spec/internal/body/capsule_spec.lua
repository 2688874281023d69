local Expect = require("spec.fixtures.expect")
local PlatformRig = require("spec.fixtures.platform_rig")
local Space = require("spec.fixtures.space")

local near, everywhere = Expect.near, PlatformRig.everywhere(it)

local function rayAt(rig, height, filter)
  return rig.world:raycast(rig:point(-5, height, 0), rig:direction(1, 0, 0), 20, filter)
end

--- Where a walker ends that sets out for a character 2 m away.
local function walkAt(rig, tuning, otherTuning)
  rig:floor()
  local hero, other = rig:spawn(0, 0, 0, tuning, "hero"), rig:spawn(2, 0, 0, otherTuning, "other")
  hero.input:setMove(1, 0)
  rig:wait(0.4)
  return hero, other
end

describe("a character's body", function()
  everywhere("blocks another, and is not moved by it", function(rig)
    local hero, other = walkAt(rig)
    rig:wait(0.3)
    near("the walker", rig:feet(hero).x, 1.4, 0.01)
    near("the other", rig:feet(other).x, 2, 1e-4)
    assert.equal("other", rig.events.blocked[1].id)
  end)

  everywhere("never overlaps one that runs at it", function(rig)
    rig:floor()
    local a, b = rig:spawn(-3, 0, 0, { walkSpeed = 30 }), rig:spawn(3, 0, 0, { walkSpeed = 30 })
    a.input:setMove(1, 0)
    b.input:setMove(-1, 0)
    rig:wait(0.2, function()
      Expect.atLeast("the gap", rig:feet(b).x - rig:feet(a).x, 0.59)
    end)
  end)

  everywhere("parts from one spawned in the same place", function(rig)
    rig:floor()
    local a, b = rig:spawn(0, 0, 0), rig:spawn(0, 0, 0)
    rig:wait(0.5)
    Expect.atLeast("the gap", (rig:feet(b) - rig:feet(a)):horizontalLength(), 0.59)
    assert.is_true(a.grounded and b.grounded)
  end)

  everywhere("can be stood on, until it is despawned", function(rig)
    rig:floor()
    local below, above = rig:spawn(0, 0, 0, nil, "below"), rig:spawn(0, 2, 0)
    rig:wait(0.5)
    assert.equal("below", above.support)
    near("the one below", rig:feet(below):length(), 0, 1e-3)
    rig.sim:despawn("below")
    rig:wait(0.6)
    assert.equal("floor", above.support)
  end)

  everywhere("takes those on its head along on a platform, whichever moves first", function(rig)
    local lift = rig:mover("lift", { -5, 5, -0.5, 0 }, Space.vector(2, 3, 0))
    local stack = { rig:spawn(0, 0, 0, nil, "b"), rig:spawn(0, 1.8, 0, nil, "c"), rig:spawn(0, 3.6, 0, nil, "a") }
    rig:wait(1)
    for i, character in ipairs(stack) do
      near(character.id, (rig:aboard(character, lift) - Space.vector(0, 1.8 * i - 1.55, 0)):length(), 0, 0.002)
    end
  end)

  everywhere("is hit by rays at once after a spawn, a crouch, a teleport and no more after a despawn", function(rig)
    rig:floor()
    local hero = rig:spawn(0, 0, 0, nil, "hero")
    assert.equal("hero", rayAt(rig, 1.4).id)
    near("the distance", rayAt(rig, 1.4).distance, 4.7, 1e-4)
    hero.input:press("crouch")
    rig:tick()
    assert.is_nil(rayAt(rig, 1.05))
    near("the distance", rayAt(rig, 0.5).distance, 4.7, 1e-4)
    hero:teleport(rig:point(3, 0, 0))
    near("the distance", rayAt(rig, 0.5).distance, 7.7, 1e-4)
    assert.is_nil(rayAt(rig, 0.5, { ignore = { hero = true } }))
    rig.sim:despawn("hero")
    assert.is_nil(rayAt(rig, 0.5))
  end)

  local PASSES = {
    ["masks out its group"] = { { mask = 1 }, { group = 2 } },
    ["is in a group that it masks out"] = { { group = 2 }, { mask = 1 } },
    ["ignores it"] = { { ignore = { other = true } }, { ignore = { hero = true } } },
  }
  for how, tunings in pairs(PASSES) do
    everywhere("lets through one that " .. how, function(rig)
      local hero, other = walkAt(rig, tunings[1], tunings[2])
      rig:wait(0.6)
      near("the walker", rig:feet(hero).x, 4, 1e-3)
      near("the other", rig:feet(other).x, 2, 1e-4)
    end)
  end

  everywhere("takes a new group at once", function(rig)
    local hero, other = walkAt(rig, { mask = 1 })
    other:setTuning({ group = 4 })
    assert.equal("other", rayAt(rig, 1, { mask = 4 }).id)
    rig:wait(0.5)
    near("the walker", rig:feet(hero).x, 3.4, 0.01)
  end)

  everywhere("passes through a carried object only while it ignores it", function(rig)
    rig:floor()
    rig:mover("parcel", { 1, 2, 0, 2 })
    local hero = rig:spawn(0, 0, 0, { ignore = { parcel = true } })
    hero.input:setMove(1, 0)
    rig:wait(1)
    near("x", rig:feet(hero).x, 4, 1e-3)
    hero:setTuning({ ignore = { parcel = false } })
    hero.input:setMove(-1, 0)
    rig:wait(1)
    near("x", rig:feet(hero).x, 2.3, 0.01)
  end)

  everywhere("is not carried by a support that it has come to ignore", function(rig)
    local deck, hero = rig:mover("deck", { -5, 5, -0.5, 0 }), rig:spawn(0, 0, 0)
    hero:setTuning({ ignore = { deck = true } })
    deck.spin = 90
    rig:wait(0.5)
    Expect.atMost("y", rig:feet(hero).y, -2)
    near("the yaw", hero.yaw, 0, 1e-6)
  end)
end)
