-- What starts a flight, and how much of it a landing reports.
local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

local onPlain, vector = Character.onPlain, Character.vector

Character.atEachRate(describe, "an upward push on every tick", function(rate)
  local function blow(run, ...)
    for _, strength in ipairs({ ... }) do
      run.hero:before("preMovement", function(character, dt)
        character:addVelocity(vector(0, strength * dt, 0))
      end)
    end
    return run
  end

  for _, strength in ipairs({ 0.1, 5, 19 }) do
    it(("of %g m/s^2 leaves a walker on the ground"):format(strength), function()
      local run = blow(onPlain({}, rate), strength):move(0, 1):wait(1)
      assert.staysGrounded(run)
      assert.emits(run, "landed", 0)
    end)
  end

  it("makes a jump higher, as less gravity would", function()
    assert.peaksAt(blow(onPlain({}, rate), 5):wait(0.2):press("jump"):wait(1.5), 1.1 * 20 / 15, 0.05)
  end)

  it("leaves the jump's cut and coyote time alone", function()
    local run = blow(onPlain({ jumpSpeed = 8, jumpCutMultiplier = 0 }, rate), 1)
    assert.peaksAt(run:press("jump"):wait(0.1):release("jump"):wait(1), 0.7, 0.02)
    run = blow(Testing.course():floor(1):step(-30, 50):run({ tickRate = rate }), 5):move(0, 1)
    run:waitFor(function(frame)
      return not frame.grounded
    end)
    assert.emits(run:wait(0.05):press("jump"):tick(), "jumped", 1)
  end)

  it("lifts once the pushes of a tick together outdo gravity", function()
    assert.reaches(blow(onPlain({}, rate), 15, 15):wait(1), { y = 4.5 })
  end)

  it("lifts a flyer off the floor however weak it is", function()
    assert.reaches(blow(onPlain({ fly = {} }, rate):tap("fly"):tick(), 5):wait(1), { y = 0.3 })
  end)
end)

Character.atEachRate(describe, "a landing's airTime", function(rate)
  local function airTime(run)
    return run:clear():waitFor("landed"):events("landed")[1].airTime
  end

  local function fallTime(run)
    return math.sqrt(run.hero.position.y / 10)
  end

  it("is the whole of a jump with an air dash in it", function()
    local run = onPlain({ dash = {} }, rate):press("jump"):wait(0.3):tap("dash"):wait(0.2)
    local left = fallTime(run)
    assert.near(0.5 + left, airTime(run), 2 / rate)
  end)

  it("starts at a teleport", function()
    local run = onPlain({}, rate, 500):wait(3)
    run.hero:teleport(vector(0, 2.5, 0))
    assert.near(0.5, airTime(run), 1.5 / rate)
  end)

  for _, noclip in ipairs({ false, true }) do
    it("starts when flying ends, with noclip " .. tostring(noclip), function()
      local run = onPlain({ fly = { noclip = noclip } }, rate, 9):wait(0.5):tap("fly"):wait(3)
      local left = fallTime(run)
      assert.near(left, airTime(run:tap("fly")), 1.5 / rate)
    end)
  end

  for mode, volume in pairs({ swimming = { swim = true }, climbing = { climb = true } }) do
    it("starts when the character stops " .. mode, function()
      local run = onPlain({ swim = { floatSpeed = 0 }, climb = {} }, rate, 9):wait(0.3)
      run.world:add(Bodies.sensor("volume", { -9, 0, -19 }, { 9, 20, 9 }, volume))
      run:move(0, 1):wait(0.1):move(0, 0):wait(3)
      assert.equal(mode, run.hero.mode)
      run.world:remove("volume")
      local left = fallTime(run)
      assert.near(left, airTime(run), 2.5 / rate)
    end)
  end

  it("leaves out a slide", function()
    local run = Testing.course():floor(9):ramp(20, 60):run({ tickRate = rate, position = vector(0, 10.8, -15) })
    local reported = airTime(run)
    assert.is_true(#run.frames / rate > 1 and reported < 0.3)
  end)
end)
