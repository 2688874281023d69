local Character = require("spec.fixtures.character")
local Data = require("characterController.internal.base.data")
local Testing = require("characterController.testing")

local onPlain, refuses, vector = Character.onPlain, Character.refuses, Character.vector

describe("a character", function()
  it("stands from the start when it is spawned on the ground", function()
    local run = onPlain():wait(1)
    assert.hasModes(run, { "grounded" })
    assert.same({ "plain", {} }, { run.hero.support, (run:events()) })
    assert.endsAt(run, vector(0, 0, -5), 1e-6)
  end)

  it("faces -Z at yaw 0, and turns left with a positive yaw", function()
    assert.endsAt(onPlain():move(0, 1):wait(1), { x = 0, z = -9 })
    assert.endsAt(onPlain():move(1, 0):wait(1), { x = 4, z = -5 })
    assert.endsAt(onPlain():look(90):move(0, 1):wait(1), { x = -4, z = -5 })
    assert.endsAt(onPlain():look(90):move(1, 0):wait(1), { x = 0, z = -9 })
  end)

  it("has a live position and velocity, which cannot be written", function()
    local run = onPlain()
    local hero = run.hero
    local position, velocity = hero.position, hero.velocity
    run:move(1, 0):wait(1)
    assert.near(4, position.x, 1e-4)
    assert.near(4, velocity.x, 1e-4)
    for _, case in ipairs({
      { position, "x" },
      { velocity, "y" },
      { hero, "position" },
      { hero, "yaw" },
      { hero.tuning, "walkSpeed" },
      { hero, "tuning" },
    }) do
      refuses(function()
        case[1][case[2]] = 1
      end, "read-only")
    end
  end)

  it("is teleported at rest, with a yaw or with its own", function()
    local run = onPlain():tap("jump"):wait(0.1)
    run.hero:addVelocity(vector(5, 0, 0))
    run.hero:teleport(vector(20, 0, 20), 45)
    assert.same({ true, 45 }, { run.hero.grounded, run.hero.yaw })
    assert.endsAt(run:wait(0.5), vector(20, 0, 20), 1e-6)
    run.hero:teleport(vector(20, 9, 20))
    assert.same({ "airborne", 45 }, { run.hero.mode, run.hero.yaw })
    assert.emits(run:clear():tap("jump"):wait(0.2), "jumped", 0)
  end)

  it("does not share tuning with another", function()
    local tuning = { walkSpeed = 2 }
    local run = onPlain(tuning)
    local other = run.sim:spawn({ position = vector(9, 0, 0), tuning = tuning })
    tuning.walkSpeed = 9
    other:setTuning({ walkSpeed = 1 })
    assert.movesAt(run:move(0, 1):tick(), 2)
  end)

  it("takes jumpHeight or jumpSpeed, whichever was set last", function()
    local run = onPlain({ jumpSpeed = 8 })
    run.hero:setTuning({ jumpHeight = 0.5 })
    assert.peaksAt(run:tap("jump"):wait(1), 0.5)
    run.hero:setTuning({ jumpSpeed = 10 })
    assert.peaksAt(run:clear():tap("jump"):wait(1), 2.5)
  end)

  for message, call in pairs({
    ["position.y: expected a finite number, got nan"] = { "teleport", vector(0, 0 / 0, 0) },
    ["position.x: expected a number from"] = { "teleport", vector(1e9, 0, 0) },
    ['yaw: expected a finite number, got "90"'] = { "teleport", vector(1, 1, 1), "90" },
    ["into: expected a vector, got 0.5"] = { "renderPosition", 0.5 },
    ["velocity: expected a vector, got 5"] = { "addVelocity", 5 },
    ["velocity.y: expected a number from"] = { "addVelocity", vector(1, 1e30, 0) },
    ["runMultiplier"] = { "setTuning", { walkSpeed = 1, runMultiplier = -1 } },
    ['did you mean "airborne"?'] = { "setMode", "airborn" },
    ['did you mean "jumped"?'] = { "emit", "jumpd" },
  }) do
    it(("refuses a bad %s and stays as it was: %s"):format(call[1], message), function()
      local hero = onPlain():tick().hero
      local before = Data.copy(hero.state)
      refuses(function()
        hero[call[1]](hero, call[2], call[3])
      end, message)
      assert.same(before, hero.state)
      assert.equal(4, hero.tuning.walkSpeed)
    end)
  end
end)

Character.atEachRate(describe, "gravity", function(rate)
  it("follows the world's whole vector, live", function()
    local run = onPlain({ airModel = "momentum" }, rate, 100):wait(1)
    assert.endsAt(run, { y = 90 })
    run.world:setGravity(vector(2, 20, -4))
    assert.endsAt(run:wait(1), vector(1, 80, -7))
  end)

  it("is the tuning's when it has one: a strength, a vector or zero", function()
    assert.endsAt(onPlain({ gravity = -4 }, rate, 100):wait(1), { y = 98 })
    assert.endsAt(onPlain({ gravity = 0 }, rate, 100):wait(1), { y = 100 })
    local run = onPlain({ gravity = vector(2, -4, 0), airModel = "strafe" }, rate, 100)
    run.world:setGravity(vector(0, -50, 9))
    assert.endsAt(run:wait(1), vector(1, 98, -5))
  end)

  it("lifts a standing character when it points up", function()
    local run = onPlain({}, rate):tick()
    run.world:setGravity(vector(0, 4, 0))
    assert.endsAt(run:wait(1), { y = 2 })
  end)
end)

describe("an endless fall sideways", function()
  it("never outruns the resolver", function()
    local run = onPlain({ gravity = vector(900, 0, 0), airModel = "momentum" }, 30, 5):wait(60)
    assert.movesAt(run, 500 * 30)
  end)
end)

describe("stats", function()
  it("give speeds and the times on and off the ground", function()
    local run = onPlain({ jumpSpeed = 8 }):move(0, 1):wait(1)
    local stats = run.hero.stats
    assert.near(1, stats.timeGrounded, 1e-6)
    assert.same({ 0, 0 }, { stats.timeAirborne, stats.groundGap })
    run:press("jump"):wait(0.25)
    local figures = { speed = 5, horizontalSpeed = 4, verticalSpeed = 3, timeGrounded = 0, groundGap = 1.375 }
    for name, wanted in pairs(figures) do
      assert.near(wanted, stats[name], 1e-3, name)
    end
    assert.near(0.25, stats.timeAirborne, 1.01 / 60)
  end)

  it("give the slope's angle, also of one too steep", function()
    for _, angle in ipairs({ 25, 60 }) do
      local position = vector(0, 15 * math.tan(math.rad(angle)) + 0.5, -15)
      assert.near(
        angle,
        Testing.course():ramp(20, angle):run({ position = position }):wait(0.5).hero.stats.slopeAngle,
        0.01
      )
    end
  end)

  it("give an endless gap over nothing", function()
    assert.equal(math.huge, Testing.course():run({ position = vector(0, 0, -9) }):tick().hero.stats.groundGap)
  end)
end)
