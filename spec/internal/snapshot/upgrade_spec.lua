local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Save = require("characterController.internal.snapshot.save")

local vector = Character.vector

describe("a state as release 0.1 stored it", function()
  local function onDeck()
    local deck = Bodies.block("deck", { -9, -1, -9 }, { 9, 0, 9 }, { motion = "kinematic" })
    local hero = Character.among({ deck }, { id = "hero" })
    hero.sim.world:setVelocity("deck", vector(8, 0, -2))
    Character.wait(hero, 0.1)
    return hero
  end

  --- Restores the hero's present into another simulation, by way of the old form. Then both play on.
  local function playBoth(hero, makeOld)
    local data, copy = Save.open(hero.sim:snapshot()), onDeck()
    makeOld(data.characters.hero.state)
    data.characters.hero.state.airTime = nil
    copy.sim:restore(Save.seal(data))
    local airTimes = {}
    for i, character in ipairs({ hero, copy }) do
      character:on("landed", function(event)
        airTimes[i] = event.airTime
      end)
      Character.wait(character, 1)
    end
    for _, axis in ipairs({ "x", "y", "z" }) do
      assert.near(hero.position[axis], copy.position[axis], 1e-6)
    end
    return airTimes[1], airTimes[2]
  end

  it("rides on", function()
    playBoth(onDeck(), function(state)
      state.ride.id, state.ride.turn = nil, nil
    end)
  end)

  it("goes on with a jump from a moving deck", function()
    local hero = onDeck()
    hero.input:press("jump")
    Character.wait(hero, 0.05)
    local airTime, restored = playBoth(hero, function(state)
      state.motion.x, state.motion.z = state.motion.x + 8, state.motion.z - 2
      state.inherited, state.departure = { x = 8, z = -2, since = state.groundSince }, nil
    end)
    assert.near(airTime, restored, 1e-9)
  end)
end)
