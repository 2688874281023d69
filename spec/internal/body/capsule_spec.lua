local Expect = require("spec.fixtures.expect")
local Space = require("spec.fixtures.space")
local Stage = require("spec.fixtures.stage")

local near, everywhere = Expect.near, Stage.everywhere(it)

local function rayAt(stage, height, filter)
  return stage.world:raycast(stage:point(-5, height, 0), stage:direction(1, 0, 0), 20, filter)
end

--- Where a walker ends that sets out for a character 2 m away.
local function walkAt(stage, tuning, otherTuning)
  stage:floor()
  local hero, other = stage:spawn(0, 0, 0, tuning, "hero"), stage:spawn(2, 0, 0, otherTuning, "other")
  hero.input:setMove(1, 0)
  stage:wait(0.4)
  return hero, other
end

describe("a character's body", function()
  everywhere("blocks another, and is not moved by it", function(stage)
    local hero, other = walkAt(stage)
    stage:wait(0.3)
    near("the walker", stage:feet(hero).x, 1.4, 0.01)
    near("the other", stage:feet(other).x, 2, 1e-4)
    assert.equal("other", stage.events.blocked[1].id)
  end)

  everywhere("never overlaps one that runs at it", function(stage)
    stage:floor()
    local a, b = stage:spawn(-3, 0, 0, { walkSpeed = 30 }), stage:spawn(3, 0, 0, { walkSpeed = 30 })
    a.input:setMove(1, 0)
    b.input:setMove(-1, 0)
    stage:wait(0.2, function()
      Expect.atLeast("the gap", stage:feet(b).x - stage:feet(a).x, 0.59)
    end)
  end)

  everywhere("parts from one spawned in the same place", function(stage)
    stage:floor()
    local a, b = stage:spawn(0, 0, 0), stage:spawn(0, 0, 0)
    stage:wait(0.5)
    Expect.atLeast("the gap", (stage:feet(b) - stage:feet(a)):horizontalLength(), 0.59)
    assert.is_true(a.grounded and b.grounded)
  end)

  everywhere("can be stood on, until it is despawned", function(stage)
    stage:floor()
    local below, above = stage:spawn(0, 0, 0, nil, "below"), stage:spawn(0, 2, 0)
    stage:wait(0.5)
    assert.equal("below", above.support)
    near("the one below", stage:feet(below):length(), 0, 1e-3)
    stage.sim:despawn("below")
    stage:wait(0.6)
    assert.equal("floor", above.support)
  end)

  everywhere("takes those on its head along on a platform, whichever moves first", function(stage)
    local lift = stage:mover("lift", { -5, 5, -0.5, 0 }, Space.vector(2, 3, 0))
    local stack = { stage:spawn(0, 0, 0, nil, "b"), stage:spawn(0, 1.8, 0, nil, "c"), stage:spawn(0, 3.6, 0, nil, "a") }
    stage:wait(1)
    for i, character in ipairs(stack) do
      near(character.id, (stage:aboard(character, lift) - Space.vector(0, 1.8 * i - 1.55, 0)):length(), 0, 0.002)
    end
  end)

  everywhere("is hit by rays at once after a spawn, a crouch, a teleport and no more after a despawn", function(stage)
    stage:floor()
    local hero = stage:spawn(0, 0, 0, nil, "hero")
    assert.equal("hero", rayAt(stage, 1.4).id)
    near("the distance", rayAt(stage, 1.4).distance, 4.7, 1e-4)
    hero.input:press("crouch")
    stage:tick()
    assert.is_nil(rayAt(stage, 1.05))
    near("the distance", rayAt(stage, 0.5).distance, 4.7, 1e-4)
    hero:teleport(stage:point(3, 0, 0))
    near("the distance", rayAt(stage, 0.5).distance, 7.7, 1e-4)
    assert.is_nil(rayAt(stage, 0.5, { ignore = { hero = true } }))
    stage.sim:despawn("hero")
    assert.is_nil(rayAt(stage, 0.5))
  end)

  local PASSES = {
    ["masks out its group"] = { { mask = 1 }, { group = 2 } },
    ["is in a group that it masks out"] = { { group = 2 }, { mask = 1 } },
    ["ignores it"] = { { ignore = { other = true } }, { ignore = { hero = true } } },
  }
  for how, tunings in pairs(PASSES) do
    everywhere("lets through one that " .. how, function(stage)
      local hero, other = walkAt(stage, tunings[1], tunings[2])
      stage:wait(0.6)
      near("the walker", stage:feet(hero).x, 4, 1e-3)
      near("the other", stage:feet(other).x, 2, 1e-4)
    end)
  end

  everywhere("takes a new group at once", function(stage)
    local hero, other = walkAt(stage, { mask = 1 })
    other:setTuning({ group = 4 })
    assert.equal("other", rayAt(stage, 1, { mask = 4 }).id)
    stage:wait(0.5)
    near("the walker", stage:feet(hero).x, 3.4, 0.01)
  end)

  everywhere("passes through a carried object only while it ignores it", function(stage)
    stage:floor()
    stage:mover("parcel", { 1, 2, 0, 2 })
    local hero = stage:spawn(0, 0, 0, { ignore = { parcel = true } })
    hero.input:setMove(1, 0)
    stage:wait(1)
    near("x", stage:feet(hero).x, 4, 1e-3)
    hero:setTuning({ ignore = { parcel = false } })
    hero.input:setMove(-1, 0)
    stage:wait(1)
    near("x", stage:feet(hero).x, 2.3, 0.01)
  end)

  everywhere("is not carried by a support that it has come to ignore", function(stage)
    local deck, hero = stage:mover("deck", { -5, 5, -0.5, 0 }), stage:spawn(0, 0, 0)
    hero:setTuning({ ignore = { deck = true } })
    deck.spin = 90
    stage:wait(0.5)
    Expect.atMost("y", stage:feet(hero).y, -2)
    near("the yaw", hero.yaw, 0, 1e-6)
  end)
end)
