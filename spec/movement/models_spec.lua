local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

local onPlain, vector = Character.onPlain, Character.vector

for _, ground in ipairs({ "direct", "friction" }) do
  for _, air in ipairs({ "blend", "momentum", "strafe" }) do
    Character.atEachRate(describe, ground .. " and " .. air, function(rate)
      local function start(tuning)
        tuning.groundModel, tuning.airModel = ground, air
        return onPlain(tuning, rate)
      end

      it("reach walkSpeed within 1%, and keep it through a jump", function()
        for _, speed in ipairs({ 0, 0.5, 4, 12 }) do
          local run = start({ walkSpeed = speed }):move(0, 1):wait(2)
          assert.movesAt(run, speed)
          assert.always(run:clear():press("jump"):wait(1), function(frame)
            return math.abs(frame.speed - speed) <= speed / 100
          end, "keep its speed")
        end
      end)

      it("reach jumpHeight within 1%, standing and running", function()
        for _, height in ipairs({ 0.4, 1.1, 3 }) do
          assert.peaksAt(start({ jumpHeight = height }):press("jump"):wait(1), height)
          assert.peaksAt(start({ jumpHeight = height }):move(1, 1):press("run"):wait(0.5):press("jump"):wait(1), height)
        end
      end)

      it("run, crouch and follow the stick", function()
        local run = start({})
        assert.movesAt(run:move(1, 1):wait(1.5), 4)
        assert.movesAt(run:move(0, 0.5):wait(1.5), 2)
        assert.movesAt(run:move(0, 1):press("run"):wait(1.5), 7.2)
        assert.movesAt(run:press("crouch"):wait(1.5), 2)
        assert.movesAt(run:move(0, 0):wait(1.5), 0)
      end)

      it("take a knockback on the ground and in the air", function()
        local run = start({}):tick()
        run.hero:addVelocity(vector(6, 0, 0))
        assert.endsAt(run:wait(3), { x = 1 }, 0.11) -- 6 m/s, fading by 6 a second.
        assert.staysGrounded(run)
        run:clear().hero:addVelocity(vector(6, 10, 0))
        assert.peaksAt(run:wait(1.2), 2.5)
        assert.reaches(run, { x = 2.5 })
      end)

      it("store no speed against a wall", function()
        local tuning = { groundModel = ground, airModel = air }
        local run = Testing.course():floor(1):wall({ id = "wall" }):run({ tuning = tuning, tickRate = rate })
        run:move(0, 1):wait(1).hero:addVelocity(vector(0, 0, -20))
        run:move(0, 0):tick(2).world:remove("wall")
        assert.endsAt(run:wait(0.5), { z = -0.7 }, 0.02)
      end)
    end)
  end
end

Character.atEachRate(describe, "the model", function(rate)
  local function takeOff(tuning)
    return onPlain(tuning, rate):move(0, 1):tick(2):press("jump"):tick()
  end

  it("direct starts and stops in one tick", function()
    local run = onPlain({}, rate)
    assert.movesAt(run:move(0, 1):tick(), 4)
    assert.movesAt(run:move(0, 0):tick(), 0)
  end)

  it("friction takes time to start and to stop", function()
    local run = onPlain({ groundModel = "friction" }, rate):move(0, 1):wait(1 / 30)
    assert.movesAt(run, 1.2, 1.1)
    assert.movesAt(run:wait(2):move(0, 0):wait(1 / 30), 3, 0.9)
  end)

  it("friction glides on without friction, and stays put without acceleration", function()
    assert.movesAt(onPlain({ groundModel = "friction", friction = 0 }, rate):move(0, 1):wait(1):move(0, 0):wait(1), 4)
    assert.endsAt(onPlain({ groundModel = "friction", acceleration = 0 }, rate):move(0, 1):wait(1), { z = -5 })
  end)

  it("blend follows the resolver's rule", function()
    local run = takeOff({}):move(0, 0):wait(0.3)
    assert.near(-4 * (1 - 3 / rate) ^ (0.3 * rate), run.hero.velocity.z, 1e-3)
    assert.movesAt(takeOff({ airControlFactor = 0 }):move(1, -1):wait(0.3), 4)
  end)

  it("momentum keeps the take-off velocity, and steers by airControlFactor x speed a second", function()
    assert.movesAt(takeOff({ airModel = "momentum" }):move(0, 0):wait(0.5), 4)
    local run = takeOff({ airModel = "momentum", airControlFactor = 0.5 }):move(0, -1):wait(0.5)
    assert.near(-3, run.hero.velocity.z, 0.03)
  end)

  it("strafe caps only the speed along the wished direction", function()
    local run = takeOff({ airModel = "strafe", airSpeedLimit = 1 }):move(1, 0):wait(0.5)
    assert.near(1, run.hero.velocity.x, 0.01)
    assert.near(-4, run.hero.velocity.z, 0.01)
    assert.near(2, takeOff({ airModel = "strafe" }):move(1, 0):wait(0.2).hero.velocity.x, 0.02)
  end)

  it("keeps a knockback apart from the input, and for good without damping", function()
    local run = onPlain({ externalDamping = 0 }, rate):move(0, 1):tick()
    run.hero:addVelocity(vector(3, 0, 0))
    assert.movesAt(run:wait(1), 5)
    assert.movesAt(run:move(0, 0):wait(0.5), 3)
  end)
end)
