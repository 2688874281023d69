local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

local onPlain, vector = Character.onPlain, Character.vector

Character.atEachRate(describe, "a jump", function(rate)
  local function offLedge(tuning)
    local run = Testing.course():floor(1):step(-30, 50):run({ tuning = tuning, tickRate = rate })
    return run:move(0, 1):waitFor(function(frame)
      return not frame.grounded
    end)
  end

  it("leaves at jumpSpeed", function()
    assert.peaksAt(onPlain({ jumpSpeed = 8 }, rate):press("jump"):wait(1), 1.6)
  end)

  it("keeps its height under any gravity", function()
    assert.peaksAt(onPlain({ gravity = 9.81 }, rate):press("jump"):wait(1), 1.1)
    local run = onPlain({}, rate)
    run.world:setGravity(vector(0, -5, 0))
    assert.peaksAt(run:press("jump"):wait(2), 1.1)
  end)

  it("happens once for a held button", function()
    local run = onPlain({ airJumps = 1 }, rate):press("jump"):wait(2)
    assert.emits(run, "jumped", 1)
    assert.hasModes(run, { "grounded", "airborne", "grounded" })
  end)

  it("lands at the speed that it left with", function()
    local run = onPlain({ jumpSpeed = 8 }, rate):press("jump"):waitFor("landed")
    assert.near(8, run:events("landed")[1].speed, 20 / rate)
  end)

  it("is allowed within coyoteTime of a ledge, at full height", function()
    local run = offLedge():wait(0.07):clear():press("jump"):wait(1)
    assert.peaksAt(run, 1.1)
    assert.emits(offLedge():wait(0.14):press("jump"):wait(0.5), "jumped", 0)
    assert.emits(offLedge({ coyoteTime = 0 }):press("jump"):wait(0.5), "jumped", 0)
  end)

  it("gives no coyote time after a jump", function()
    assert.emits(onPlain({}, rate):tap("jump"):tick(2):tap("jump"):wait(1.5), "jumped", 1)
  end)

  for _, case in ipairs({ { 0.15, 0.1, 1 }, { 0.15, 0.2, 0 }, { 0, 0.05, 0 } }) do
    it(("with a buffer of %g s, pressed %g s before landing, happens %d time(s)"):format(table.unpack(case)), function()
      local run = onPlain({ jumpBuffer = case[1] }, rate, 2.5):wait(0.5 - case[2]):tap("jump"):wait(2)
      assert.emits(run, "jumped", case[3])
    end)
  end

  it("needs neither buffer nor coyote time on the ground", function()
    assert.peaksAt(onPlain({ jumpBuffer = 0, coyoteTime = 0 }, rate):tap("jump"):wait(1), 1.1)
  end)

  it("is repeated in the air airJumps times, until the next landing", function()
    local run = onPlain({ airJumps = 2 }, rate)
    for _ = 1, 2 do
      run:clear()
      for _ = 1, 4 do
        run:tap("jump"):wait(1 / 3)
      end
      assert.emits(run:waitFor("landed"):wait(0.2), "jumped", 3)
      assert.peaksAt(run, 3.3)
    end
  end)

  it("spends no air jump within coyote time", function()
    assert.emits(offLedge({ airJumps = 1 }):tap("jump"):wait(0.3):tap("jump"):wait(0.3), "jumped", 2)
  end)

  it("is cut once on release", function()
    local run = onPlain({ jumpSpeed = 8, jumpCutMultiplier = 0.5 }, rate):press("jump"):wait(0.1):release("jump")
    assert.peaksAt(run:wait(1), 0.7 + 3 ^ 2 / 40)
    assert.peaksAt(run:clear():press("jump"):wait(1), 1.6)
  end)

  it("is stopped dead by a cut of zero", function()
    local run = onPlain({ jumpSpeed = 8, jumpCutMultiplier = 0 }, rate):press("jump"):wait(0.1):release("jump")
    assert.peaksAt(run:wait(1), 0.7)
  end)

  it("does not lend its cut to a knockback", function()
    local run = onPlain({ jumpCutMultiplier = 0.2 }, rate):press("jump"):waitFor("landed"):clear()
    run.hero:addVelocity(vector(0, 10, 0))
    assert.peaksAt(run:wait(0.1):release("jump"):wait(1), 2.5)
  end)

  it("falls faster by fallMultiplier, and rises as before", function()
    assert.peaksAt(onPlain({ fallMultiplier = 3 }, rate):press("jump"):wait(1), 1.1)
    assert.endsAt(onPlain({ fallMultiplier = 3 }, rate, 50):wait(0.5), { y = 50 - 7.5 })
  end)

  it("never falls faster than maxFallSpeed", function()
    local run = onPlain({ maxFallSpeed = 7 }, rate, 50):wait(1)
    assert.always(run, function(frame)
      return frame.velocity.y >= -7.001
    end)
    assert.endsAt(run:wait(1), { y = run.frames[rate].position.y - 7 })
  end)

  it("ends at a ceiling", function()
    local run = Testing.course():ceiling(9, 2.3):floor(9):run({ tickRate = rate, position = vector(0, 0, -4) })
    assert.peaksAt(run:press("jump"):wait(1), 0.5, 0.02)
    assert.emits(run, "bonked", 1)
  end)

  it("is refused on ground that is too steep", function()
    local run = Testing.course():ramp(20, 60):run({ tickRate = rate, position = vector(0, 27, -15) }):wait(0.5):clear()
    for _ = 1, 5 do
      run:tap("jump"):wait(0.1)
    end
    assert.hasModes(run, { "sliding" })
    assert.emits(run, "jumped", 0)
  end)

  it("gains no height on a steep slope, however often it is tried", function()
    local run = Testing.course():floor(1):ramp(20, 55):run({ tickRate = rate }):move(0, 1)
    for _ = 1, 50 do
      run:tap("jump"):wait(0.1)
    end
    assert.is_not.reaches(run, { y = 1.3 })
  end)

  it("of zero height stays on the ground", function()
    assert.staysGrounded(onPlain({ jumpHeight = 0 }, rate):press("jump"):wait(0.5))
  end)
end)
