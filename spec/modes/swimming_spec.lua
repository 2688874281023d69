local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Garbage = require("spec.fixtures.garbage")
local Testing = require("characterController.testing")

local vector = Character.vector

-- The feet under the surface when floating: the eyes' 1.65 m less the freeboard.
local FLOATING = 1.4

local function water(level, volume)
  return Bodies.sensor("water", { -20, -20, -40 }, { 20, level, 5 }, volume or { swim = true })
end

Character.atEachRate(describe, "swimming", function(rate)
  -- The surface is at y = 0, and the bank begins at z = -10.
  local function pool(bank, y, z, swim)
    local course = Testing.course():step(-8, 10):step(8 + bank, 30, { id = "bank" }):add(water(0))
    return course:run({
      tuning = { swim = swim ~= false and (swim or {}) },
      tickRate = rate,
      position = vector(0, y, z),
    })
  end

  it("is off until tuned on", function()
    assert.endsAt(pool(0.3, 1, -5, false):wait(2), { y = -8 })
  end)

  it("slows a plunge, and comes to rest with the eyes out", function()
    local run = pool(0.3, 4, -5):wait(10)
    assert.hasModes(run, { "airborne", "swimming" })
    assert.is_not.emits(run, "landed")
    assert.endsAt(run, { y = -FLOATING }, 0.001)
    assert.are.same({ "medium", 0 }, { run.hero.depth, run.last.velocity.y })
  end)

  it("stays at the surface when swimming up, or looking a little down", function()
    local run = pool(0.3, -4, -5):press("jump"):wait(3):release("jump"):look(90, -20):move(0, 1):wait(2)
    assert.hasModes(run, { "airborne", "swimming" })
    assert.always(run, function(frame)
      return frame.position.y <= -FLOATING + 1e-4
    end, "stay in the water")
    assert.endsAt(run, { y = -FLOATING }, 0.001)
    assert.movesAt(run, 3)
  end)

  it("dives along the pitch, with the multiplier", function()
    local run = pool(0.3, -FLOATING, -5):look(90, -30):move(0, 1):wait(2)
    assert.is_near(-1.5, run.last.velocity.y, 0.01)
    run.world:add(Bodies.sensor("weeds", { -19, -9, -9 }, { 9, 0, 0 }, { speedMultiplier = 0.5 }))
    assert.is_near(1.5, run:wait(2).hero.stats.speed, 0.01)
  end)

  it("keeps its depth with no floatSpeed", function()
    assert.endsAt(pool(0.3, -4, -5, { floatSpeed = 0 }):wait(1), { y = -4 }, 1e-9)
  end)

  it("wades in and out by ramps, with one change of mode each way", function()
    local course = Testing.course():ramp(8, -25):floor(3):ramp(8, 25):floor(20, { id = "bank" }):add(water(-0.2))
    local run = course:run({ tuning = { swim = {} }, tickRate = rate }):move(0, 1):wait(8)
    assert.hasModes(run, { "grounded", "swimming", "grounded" })
    assert.endsAt(run, "bank")
  end)

  it("climbs out by pushing at a bank up to exitHeight", function()
    for _, bank in ipairs({ -0.3, 0, 0.6 }) do
      local run = pool(bank, -FLOATING, -8):move(0, 1):wait(3)
      assert.endsAt(run, "bank")
      assert.hasModes(run, { "airborne", "swimming", "grounded" })
    end
    assert.endsAt(pool(0.62, -FLOATING, -8):move(0, 1):wait(3), { y = -FLOATING, z = -9.7 }, 0.011)
  end)

  it("climbs out over a coping that overhangs its head", function()
    local run = pool(0.45, -FLOATING, -8)
    run.world:add(Bodies.block("coping", { -9, 0.45, -40 }, { 9, 0.55, -9.9 }))
    assert.endsAt(run:move(0, 1):wait(3), "coping")
  end)

  it("climbs out by jumping beside a bank", function()
    local run = pool(0.3, -FLOATING, -9.4):wait(0.1):tap("jump"):wait(2)
    assert.endsAt(run, "bank")
    assert.is_not.emits(run, "jumped")
  end)

  for _, crouchMode in ipairs({ "hold", "toggle" }) do
    local function crouchIn(level)
      local course = Testing.course():floor(20):add(water(level))
      return course:run({ tuning = { swim = {}, crouchMode = crouchMode }, tickRate = rate }):press("crouch"):wait(0.5)
    end

    it("stays crouched in water that it would wade in, with crouchMode " .. crouchMode, function()
      for _, level in ipairs({ 0.55, 0.7, 0.89 }) do
        local run = crouchIn(level)
        assert.hasModes(run, { "grounded" })
        assert.emits(run, "crouchChanged", 1)
        assert.are.equal(1, run.hero.height)
      end
    end)

    it("swims from a crouch once the water is deep enough to, with crouchMode " .. crouchMode, function()
      local run = crouchIn(0.7)
      run.world:remove("water")
      run.world:add(water(0.91))
      assert.hasModes(run:wait(0.5), { "grounded", "swimming" })
    end)
  end

  it("falls when the water goes", function()
    local run = pool(0.3, -FLOATING, -5):wait(0.1)
    run.world:remove("water")
    assert.are.equal("airborne", run:tick().last.mode)
  end)
end)

describe("swimming", function()
  it("floats with no garbage, and climbs out, under another up", function()
    local hero = Character.amongZUp(
      { water(0), Bodies.block("bank", { -9, -9, -40 }, { 9, 0.3, -2 }) },
      { tuning = { swim = {} }, position = vector(0, -3, 0) }
    )
    Character.wait(hero, 5)
    assert.is_near(-FLOATING, hero.position.z, 0.001)
    assert.are.equal(0, Garbage.perTick(hero.sim))
    hero.input:setMove(0, 1)
    Character.wait(hero, 3)
    assert.are.equal("bank", hero.support)
  end)
end)
