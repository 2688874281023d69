local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local Space = require("spec.fixtures.space")
local Tables = require("spec.fixtures.tables")
local Testing = require("characterController.testing")

local vector = Character.vector

local SPEED, SLOPE = 8, Space.tan(30)
local RISE, LIP = SPEED * SLOPE, 3 * SLOPE

--- A ramp of 30 degrees, with its lip at z = -4.
local function ramp()
  return Testing.course():floor(1):ramp(3, 30)
end

local function flies(scene)
  return not scene.hero.grounded
end

Layout.inEachForm(describe, "rampLaunch", function(lay)
  local function runAlong(course, tuning, position)
    tuning = Tables.with({ walkSpeed = SPEED, rampLaunch = 1 }, tuning)
    return lay(course.bodies, { tuning = tuning, position = position }):move(0, 1)
  end

  --- The flight is the parabola that leaves the lip at this velocity.
  local function expectFlight(scene, rise, speed)
    local feet = scene:waitFor(flies):wait(0.1):feet()
    local time = (-4 - feet.z) / (speed or SPEED)
    Expect.near("height", feet.y, LIP + rise * time - 10 * time * time, speed and 0.03 or 0.003)
    Expect.near("rise", scene:velocity().y, rise - 20 * time, speed and 0.15 or 0.01)
  end

  for _, share in ipairs({ 0.5, 1 }) do
    it(("keeps %g of the rise, into the air and onto flatter ground"):format(share), function()
      for _, course in ipairs({ ramp(), ramp():floor(30), ramp():ramp(20, -20), ramp():step(-0.2, 30) }) do
        for _, start in ipairs({ 0, 0.13, 0.27 }) do
          expectFlight(runAlong(course, { rampLaunch = share }, vector(0, 0, start)), share * RISE)
        end
      end
    end)
  end

  it("flies from a lip onto ground that still rises", function()
    local scene = runAlong(Testing.course():floor(1):ramp(3, 40):ramp(1, 20)):wait(1)
    local top = 3 * Space.tan(40) + (SPEED * Space.tan(40)) ^ 2 / 40
    Expect.near("peak", scene.peak, top + 0.3 / Space.cos(20) - 0.3, 0.003)
  end)

  it("flies off the side of a ramp", function()
    local scene = runAlong(Testing.course({ width = 6 }):floor(1):ramp(9, 30)):move(1, 1):wait(1)
    Expect.near("peak", scene.peak, 2 * SLOPE + RISE ^ 2 / 80 + 0.3 / Space.cos(30) - 0.3, 0.003)
  end)

  it("is the same with a flat base", function()
    expectFlight(runAlong(ramp():floor(30), { flatBase = true }), RISE)
  end)

  it("leaves along the ramp at a speed that is kept on the surface", function()
    local tuning = { slopeSpeed = "surface", airControlFactor = 0 }
    expectFlight(runAlong(ramp():floor(30), tuning), SPEED * Space.sin(30), SPEED * Space.cos(30))
  end)

  it("is relative to a ramp that moves", function()
    local course = ramp()
    for index, body in ipairs(course.bodies) do
      body.id, body.motion = "part" .. index, "kinematic"
    end
    local scene = runAlong(course)
    for _, body in ipairs(course.bodies) do
      scene.world:setVelocity(body.id, scene:vector(0, 0, -5))
    end
    Expect.near("peak", scene:wait(1).peak, LIP + RISE ^ 2 / 40, 0.003)
  end)

  it("is off by default", function()
    local scene = lay(ramp():floor(30).bodies, { tuning = { walkSpeed = SPEED } }):move(0, 1):wait(1)
    assert.same({}, scene.events.landed)
  end)

  local pebble = Bodies.ball({ radius = 0.25, position = vector(0, -0.1, -3) })
  local onRamp = Bodies.ball({ radius = 0.25, position = vector(0, 3 * Space.tan(15) - 0.2, -4) })
  for name, course in pairs({
    stairs = Testing.course():floor(1):stairs(10):floor(30),
    ["a pebble"] = Testing.course():floor(30):add(pebble),
    ["a pebble on a ramp"] = Testing.course():floor(1):ramp(30, 15):add(onRamp),
    ["a bevel"] = Testing.course():floor(1):ramp(0.2, 40):floor(30),
    ["a seam in a ramp"] = ramp():gap(0.03):ramp(20, 30),
    ["a slight crease"] = ramp():ramp(20, 28),
    ["a ramp that steepens"] = ramp():ramp(20, 40),
    ["a ramp that ends at a wall"] = ramp():wall(),
    ["the foot of a descent"] = Testing.course():floor(1):ramp(3, -30):floor(30),
  }) do
    it("does nothing at " .. name, function()
      for _, start in ipairs({ 0, 0.13, 0.27 }) do
        local scene = runAlong(course, nil, vector(0, 0, start))
        for _ = 1, scene.sim.tickRate do
          assert.is_true(scene:tick().hero.grounded)
        end
      end
    end)
  end

  it("lifts nobody into a roof", function()
    local scene = runAlong(ramp():ceiling(9, 1.85):floor(30)):wait(1)
    Expect.atMost("peak", scene:feet().y, LIP + 0.06)
    assert.same({}, scene.events.crushed)
    Expect.atMost("progress", scene:feet().z, -7)
  end)

  it("throws nobody past an edge guard", function()
    assert.is_true(runAlong(ramp(), { edgeGuard = "always" }):wait(2).hero.grounded)
  end)

  it("leaves a dash level", function()
    local scene = runAlong(ramp():floor(30), { dash = { duration = 0.5 } }):press("dash"):wait(0.5)
    Expect.atMost("peak", scene.peak, LIP + 0.003)
  end)

  it("keeps coyote time, and such a jump never slows the flight", function()
    local scene = runAlong(ramp(), { jumpSpeed = 2 }):waitFor(flies)
    local rise = scene:velocity().y
    local jumped = scene:press("jump"):tick().events.jumped[1]
    assert.equal("coyote", jumped.kind)
    Expect.atLeast("speed", jumped.speed, rise)
  end)

  it("rolls back, and is predicted", function()
    local scene = runAlong(ramp():floor(30)):wait(0.4)
    local predicted = scene.hero:predict(1)
    assert.is_table(predicted.landing)
    Expect.vector(scene:rollsBack(1).hero.position, predicted.position, 0)
  end)
end)

Layout.inEachForm(describe, "slopeJump", function(lay)
  local function jumpAt(course, z, tuning)
    local scene = lay(course.bodies, { tuning = Tables.with({ jumpSpeed = 6 }, tuning) }):move(0, 1)
    scene:waitFor(function()
      return scene:feet().z <= z
    end)
    return scene:press("jump"):tick().events.jumped[1].speed, scene
  end

  it("adds its share of the rise, up to the lip", function()
    for _, share in ipairs({ 0, 0.5, 1 }) do
      for _, z in ipairs({ -2, -3.7 }) do
        Expect.near("speed", jumpAt(ramp(), z, { slopeJump = share }), 6 + share * 4 * SLOPE, 0.01)
      end
    end
  end)

  it("never gives less than clears the slope", function()
    local course = Testing.course():floor(1):ramp(20, 40)
    local speed = jumpAt(course, -3, { slopeJump = 0.1, walkSpeed = 10 })
    Expect.near("speed", speed, 10 * Space.tan(40) + 3, 0.01)
  end)

  it("changes nothing on the level, on stairs and downhill", function()
    local function start()
      return Testing.course():floor(1)
    end
    for _, course in ipairs({ start():floor(9), start():stairs(20), start():ramp(9, -30) }) do
      Expect.near("speed", jumpAt(course, -3, { slopeJump = 1 }), 6, 0.001)
    end
  end)

  it("is spared by the cut, across a rollback too", function()
    local _, scene = jumpAt(ramp(), -3, { slopeJump = 1, jumpCutMultiplier = 0 })
    scene:release("jump"):rollsBack(0.1)
    Expect.near("rise", scene:velocity().y, 4 * SLOPE - 2, 0.01)
  end)
end)
