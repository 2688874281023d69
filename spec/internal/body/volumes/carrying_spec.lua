local PlatformRig = require("spec.fixtures.platform_rig")
local Space = require("spec.fixtures.space")

local vector, everywhere = Space.vector, PlatformRig.everywhere(it)

local VELOCITIES = { vector(20, 0, 0), vector(0, 0, 20), vector(0, -20, 0), vector(-9, 13, -12) }

local function volume(rig, id, bounds, kind)
  return rig:box(id, bounds, { motion = "kinematic", sensor = true, volume = { [kind] = true } })
end

--- A deck with a tower at z = -1, which has a ladder of two pieces, and at z = 3 a pool with a coping on its far side.
local function build(rig, velocity)
  local deck = rig:mover("deck", { -9, 9, -4, 0, -9, 3 })
  rig:mover("tower", { -3, 3, 0, 3, -9, -1 })
  volume(rig, "lower", { -0.5, 0.5, 0, 1.5, -1, -0.8 }, "climb")
  volume(rig, "upper", { -0.5, 0.5, 1.5, 3, -1, -0.8 }, "climb")
  rig:mover("bed", { -9, 9, -5, -4, 3, 7 })
  volume(rig, "deep", { -9, 9, -4, -1, 3, 7 }, "swim")
  volume(rig, "shallow", { -9, 9, -1, -0.25, 3, 7 }, "swim")
  rig:mover("bank", { -9, 9, -4, 0.75, 7, 19 })
  rig:mover("coping", { -9, 9, 0.75, 0.85, 6.95, 19 })
  for _, pose in ipairs(rig.movers) do
    pose.linear = velocity
  end
  return deck
end

-- Each cue is the seconds, the move input and an action to tap.
local PLAYS = {
  ["up a ladder, and down it from the top"] = {
    from = { 0, 0, 0 },
    cues = { { 1.9, 0, 1 }, { 0.2, 0, 0 }, { 2.2, 0, -1 } },
    modes = "grounded climbing grounded climbing grounded",
  },
  ["off a ladder by a jump, and by a drop"] = {
    from = { 0, 0, 0 },
    cues = { { 0.6, 0, 1 }, { 1, 0, 0, "jump" }, { 1, 0, 1 }, { 1, 0, 0, "crouch" } },
    modes = "grounded climbing airborne grounded climbing airborne grounded",
  },
  ["into water, up, and out on the bank"] = {
    from = { 0, 0, 2 },
    cues = { { 0.6, 0, -1 }, { 3.5, 0, 0 }, { 2.6, 0.4, 0.9 } },
    modes = "grounded airborne swimming grounded",
  },
  ["from a spawn in water over a coping"] = {
    from = { 0, -1.6, 6 },
    cues = { { 1, 0, -1 }, { 1, 0, -0.1, "traverse" } },
    modes = "airborne swimming mantling grounded",
  },
}

local function perform(rig, play, velocity)
  local deck, path = build(rig, velocity), {}
  local hero =
    rig:spawn(play.from[1], play.from[2], play.from[3], { climb = {}, swim = {}, mantle = { maxHeight = 2.6 } })
  local modes = { hero.mode }
  hero:on("modeChanged", function(event)
    modes[#modes + 1] = event.to
  end)
  for _, cue in ipairs(play.cues) do
    hero.input:setMove(cue[2], cue[3])
    if cue[4] then
      hero.input:press(cue[4])
      hero.input:release(cue[4])
    end
    rig:wait(cue[1], function()
      path[#path + 1] = rig:aboard(hero, deck)
    end)
  end
  assert.equal(play.modes, table.concat(modes, " "))
  return path
end

describe("in a vehicle at 20 m/s, as at rest, a character goes", function()
  for name, play in pairs(PLAYS) do
    everywhere(name, function(rig)
      local atRest = perform(rig, play, Space.ZERO)
      for _, velocity in ipairs(VELOCITIES) do
        local moving = PlatformRig.new(rig.sim.tickRate, rig.variant)
        for tick, place in ipairs(perform(moving, play, velocity)) do
          assert(
            (place - atRest[tick]):length() < 0.01,
            ("at %s, tick %d: %s, not %s"):format(velocity, tick, place, atRest[tick])
          )
        end
        moving.world:close()
      end
    end)
  end
end)

describe("water", function()
  everywhere("that turns takes its swimmer round", function(rig)
    local pool = volume(rig, "pool", { -9, 9, -5, 0, -9, 9 }, "swim")
    local hero = rig:spawn(4, -1.4, 0, { swim = {} })
    local place = rig:aboard(hero, pool)
    pool.spin = 45
    rig:wait(2)
    assert.near(0, (rig:aboard(hero, pool) - place):length(), 0.01)
    assert.near(90, hero.yaw, 0.01)
  end)

  everywhere("that flows past brings one who falls in up to its speed", function(rig)
    volume(rig, "river", { -50, 50, -9, 0 }, "swim").linear = vector(3, 0, 0)
    local hero = rig:spawn(0, 0.1, 0, { swim = {} })
    rig:wait(0.4)
    assert.near(1, rig:velocity(hero).x, 0.9)
    rig:wait(3)
    assert.near(3, rig:velocity(hero).x, 1e-3)
  end)

  it("that is teleported leaves its swimmer, also across a rollback", function()
    local rig = PlatformRig.new(60, {})
    volume(rig, "pool", { -9, 9, -5, 0 }, "swim").linear = vector(6, 0, 0)
    local hero = rig:spawn(0, -1.4, 0, { swim = {} })
    rig:wait(0.5)
    local saved, hash = rig.sim:snapshot(), rig.sim:hash()
    rig:wait(0.5)
    rig.sim:restore(saved)
    assert.equal(hash, rig.sim:hash())
    rig.world:setTransform("pool", vector(0, -2.5, 0))
    rig:wait(0.5)
    assert.near(6, hero.position.x, 1e-3)
  end)
end)
