local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

Character.atEachRate(describe, "the dash", function(rate)
  local function start(dash, course, position)
    course = course or Testing.course():floor(40)
    return course:run({ tickRate = rate, tuning = { dash = dash }, position = position })
  end
  local function dashes(run)
    local count = 0
    for _, event in ipairs((run:events("modeChanged"))) do
      count = count + (event.to == "dashing" and 1 or 0)
    end
    return count
  end

  it("is off without its table", function()
    assert.endsAt(start(nil):tap("dash"):wait(0.5), { z = 0 })
  end)

  it("covers speed times duration along the facing, also in a part of a tick", function()
    local run = start({ speed = 10, duration = 0.213 }):tap("dash"):wait(1)
    assert.endsAt(run, { x = 0, z = -2.13 }, 1e-4)
    assert.hasModes(run, { "grounded", "dashing", "grounded" })
  end)

  it("follows the move input at full speed, and cannot be steered", function()
    local run = start({}):move(0.2, 0):tap("dash"):tick(1):move(0, 0):look(90, 0):wait(1)
    assert.endsAt(run, { x = 2.8, z = 0 }, 1e-4)
  end)

  it("drops a press early in the cooldown and buffers a late one", function()
    local run = start({}):tap("dash"):wait(0.4):tap("dash"):wait(0.2)
    assert.equal(1, dashes(run))
    run:tap("dash"):wait(0.06)
    assert.equal(1, dashes(run))
    assert.equal(2, dashes(run:wait(0.1)))
  end)

  it("is level in the air, and counted until landing", function()
    local run = start({ airCount = 2, cooldown = 0 }, nil, { x = 0, y = 10, z = 0 })
    assert.endsAt(run:tap("dash"):wait(0.2), { y = 10, z = -2.8 }, 1e-4)
    run:tap("dash"):wait(0.3):tap("dash"):waitFor("landed")
    assert.equal(2, dashes(run))
    assert.equal(3, dashes(run:tap("jump"):wait(0.1):tap("dash"):wait(0.1)))
  end)

  it("takes stairs", function()
    local run = start({}, Testing.course():floor(0.5):stairs(5):floor(5)):tap("dash"):wait(0.5)
    assert.staysGrounded(run)
    assert.endsAt(run, { y = 0.9, z = -2.8 })
  end)

  --- A rim 0.5 m ahead, a gap, and a floor that is `rise` higher.
  local function overGap(width, rise, tuning, z)
    local course = Testing.course():add(Bodies.block("near", { -9, -1, -0.5 }, { 9, 0, 9 }))
    course:add(Bodies.block("far", { -9, -1, -30 }, { 9, rise, -0.5 - width }))
    tuning = tuning or {}
    tuning.dash = {}
    return course:run({ tickRate = rate, tuning = tuning, position = { x = 0, y = 0, z = z or 0 } })
  end

  it("crosses a gap between level floors without a dip", function()
    for _, tuning in ipairs({ {}, { stepHeight = 0 }, { radius = 0.5 } }) do
      for _, width in ipairs({ 0.4, 0.7, 0.9, 1.5, 2.2 }) do
        local run = overGap(width, 0, tuning):tap("dash"):wait(0.2)
        assert.endsAt(run, { y = 0, z = -2.8 }, 0.001)
        assert.always(run, function(frame)
          return math.abs(frame.position.y) < 0.001
        end, "stay level")
      end
    end
  end)

  it("crosses from the very rim, where the round foot has sunk", function()
    for _, width in ipairs({ 0.65, 1.5 }) do
      local run = overGap(width, 0, { stepHeight = 0 }, -0.76):wait(0.3)
      assert.is_true(run.hero.grounded and run.hero.position.y < -0.1)
      assert.endsAt(run:tap("dash"):wait(0.2), { y = 0, z = -3.56 }, 0.001)
    end
  end)

  it("takes a far rim up to a step higher, and no more", function()
    for _, rise in ipairs({ 0.05, 0.15, 0.3 }) do
      local run = overGap(1.5, rise):tap("dash"):wait(0.2)
      assert.endsAt(run, { y = rise, z = -2.8 }, 0.001)
      assert.endsAt(run, "far")
    end
    local run = overGap(1.5, 0.305):tap("dash"):wait(0.2)
    assert.peaksAt(run, 0)
    assert.emits(run, "blocked", 1)
  end)

  it("leaves the foot round afterwards", function()
    local run = overGap(9, 0, nil, 2.06):tap("dash"):wait(0.5)
    assert.endsAt(run, { y = -0.12, z = -0.74 }, 0.002)
  end)

  it("ends at a wall ahead, and slides along a slanted one", function()
    local course = Testing.course():floor(1):wall()
    local run = start({}, course):tap("dash"):wait(0.14)
    assert.equal("grounded", run.hero.mode)
    assert.endsAt(run, { z = -0.7 })
    assert.endsAt(start({}, course):look(-45, 0):tap("dash"):wait(0.5), { x = 2.8 * math.sqrt(0.5), z = -0.7 })
  end)

  it("does not throw the character up steep ground", function()
    local run = start({}, Testing.course():floor(1):ramp(5, 55), { x = 0, y = 0.5, z = 0 })
    assert.peaksAt(run:tap("dash"):wait(1), 0, 0.02)
  end)

  it("keeps the share of its speed that is asked for", function()
    local run = start({ keepSpeed = 0.5 }, nil, { x = 0, y = 10, z = 0 }):tap("dash"):wait(0.2)
    assert.near(-7, run.hero.velocity.z, 1e-6)
  end)

  it("is scaled by the surface", function()
    local course = Testing.course():floor(20, { surface = { speedMultiplier = 0.5 } })
    assert.endsAt(start({}, course, { x = 0, y = 0, z = -1 }):tap("dash"):wait(0.5), { z = -2.4 })
  end)

  it("ends at a teleport, and when it is switched off", function()
    local run = start({ keepSpeed = 1 }):tap("dash"):wait(0.1)
    run.hero:teleport({ x = 0, y = 3, z = 0 })
    assert.endsAt(run:wait(1), { y = 0, z = 0 })
    run:tap("dash"):wait(0.1).hero:setTuning({ dash = false })
    assert.equal("grounded", run.hero.mode)
  end)
end)
