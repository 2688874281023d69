local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Garbage = require("spec.fixtures.garbage")

local vector = Character.vector

Character.atEachRate(describe, "flying", function(rate)
  local function flying(fly, height)
    return Character.onPlain({ fly = fly }, rate, height):tap("fly"):tick()
  end

  it("is off until tuned on", function()
    assert.hasModes(flying(nil):wait(0.1), { "grounded" })
  end)

  it("toggles, hovers, and outlasts a teleport", function()
    local run = flying({}, 5):wait(0.5)
    assert.endsAt(run, { y = 5 }, 1e-9)
    run.hero:teleport(vector(0, 2, -5))
    assert.hasModes(run:wait(0.1):tap("fly"):wait(1), { "airborne", "flying", "airborne", "grounded" })
  end)

  it("follows the pitch at its speed, with the multiplier", function()
    local run = flying({}):look(0, 30):move(0, 1):wait(1.5)
    assert.is_near(4, run.last.velocity.y, 0.001)
    assert.is_near(8, run.hero.stats.speed, 0.001)
    run.world:add(Bodies.sensor("fog", { -99, 0, -99 }, { 99, 99, 99 }, { speedMultiplier = 0.25 }))
    assert.is_near(4, run:press("run"):wait(1.5).hero.stats.speed, 0.001)
  end)

  it("goes up on ascend and jump, and down on crouch", function()
    for action, speed in pairs({ ascend = 8, jump = 8, crouch = -8 }) do
      assert.is_near(speed, flying({}, 50):press(action):wait(1.5).last.velocity.y, 0.001)
    end
  end)

  it("collides, and lands once", function()
    local run = flying({}, 1)
    run.world:add(Bodies.block("wall", { -9, 0, -9 }, { 9, 9, -8 }))
    assert.endsAt(run:press("crouch"):move(0, 1):wait(2), { y = 0, z = -7.7 }, 0.011)
    assert.emits(run, "landed", 1)
  end)

  it("passes through solids and moving bodies as noclip", function()
    local run = flying({ noclip = true })
    run.world:add(Bodies.block("ram", { -3, 0, -6 }, { -1, 2, -4 }, { motion = "kinematic" }))
    run.world:setVelocity("ram", vector(5, 0, 0))
    assert.endsAt(run:wait(1), { x = 0, y = 0 }, 1e-9)
    assert.reaches(run:press("crouch"):wait(1), { y = -5 })
  end)

  it("comes out of solids when noclip ends", function()
    for _, leave in ipairs({ { tap = "fly" }, { fly = { noclip = false } } }) do
      local run = flying({ noclip = true })
      for i = -3, 3 do
        for j = -3, 3 do
          run.world:add(Bodies.block(nil, { 2 * i - 1, 0, 2 * j - 1 }, { 2 * i + 1, 9, 2 * j + 1 }))
        end
      end
      run.hero:teleport(vector(0.2, 3, 0.1))
      if leave.tap then
        run:tap(leave.tap)
      else
        run.hero:setTuning(leave)
      end
      assert.is_nil(run.world:overlapCapsule(run:tick().last.position, 0.28, 1.8, { ignore = { hero = true } }))
    end
  end)
end)

describe("flying", function()
  it("follows another up, and makes no garbage", function()
    local hero = Character.amongZUp({}, { tuning = { fly = {} } })
    hero.input:press("fly")
    hero.input:press("ascend")
    Character.wait(hero, 2)
    assert.is_near(8, hero.velocity.z, 0.001)
    assert.are.equal(0, Garbage.perTick(hero.sim))
  end)
end)
