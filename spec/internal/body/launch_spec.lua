local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local Locomotion = require("characterController.movement.locomotion")
local Recordings = require("spec.fixtures.recordings")
local Testing = require("characterController.testing")
local cc = require("characterController")

local vector = Character.vector

local KEEP = { keep = "horizontal" }

--- Launches at 6 m/s to the right and 10 m/s up, which peaks 2.5 m higher after half a second.
local function expectFlight(scene)
  local from = scene:feet()
  scene.hero:launch(scene:vector(6, 10, 0))
  Expect.vector(scene:velocity(), vector(6, 10, 0))
  assert.equal("airborne", scene.hero.mode)
  Expect.vector(scene:wait(0.5):feet() - from, vector(3, 2.5, 0), 0.002)
end

Layout.inEachForm(describe, "a launch", function(lay)
  local function onFloor(tuning, height)
    return lay({ Bodies.floor() }, { tuning = tuning, position = vector(0, height or 0, 0) })
  end

  for _, airModel in ipairs({ "blend", "momentum", "strafe" }) do
    it("is not steered until the landing in the " .. airModel .. " model", function()
      local scene = onFloor({ airModel = airModel }):move(-1, 1):wait(0.2)
      expectFlight(scene)
      Expect.vector(scene:wait(0.4):velocity(), { x = 6, z = 0 })
      scene:waitFor("landed"):move(0, 0):wait(0.1):press("jump"):wait(0.1):move(0, 1):wait(0.3)
      Expect.atMost("the next jump's steering", scene:velocity().z, -0.3)
    end)
  end

  it("is the same from any fall", function()
    for _, seconds in ipairs({ 0, 0.3, 1 }) do
      expectFlight(onFloor(nil, 30):wait(seconds))
    end
  end)

  it("replaces knockback, and leaves no skid", function()
    local scene = onFloor()
    scene.hero:addVelocity(scene:vector(9, 0.01, 9))
    expectFlight(scene)
    local landed = scene:waitFor("landed"):feet()
    Expect.vector(scene:wait(0.5):feet(), landed)
  end)

  it("is not cut by letting go of jump", function()
    local scene = onFloor({ jumpCutMultiplier = 0.2 }):press("jump"):wait(0.1):release("jump")
    expectFlight(scene)
  end)

  it("gives no coyote jump, and drops a press that was waiting", function()
    local free = onFloor()
    free.hero:launch(free:vector(0, 10, 0))
    assert.same({}, free:press("jump"):wait(0.2).events.jumped)
    expectFlight(onFloor({ airJumps = 1 }):press("jump"))
    local scene = onFloor({ airJumps = 1 }, 0.9):press("jump"):tick():release("jump"):wait(0.6):press("jump"):tick()
    scene.hero:setTuning({ airJumps = 2 })
    expectFlight(scene)
  end)

  it("ends a dash", function()
    local scene = onFloor({ dash = {}, interruptSpeed = 100 }):press("dash"):wait(0.1)
    assert.equal("dashing", scene.hero.mode)
    expectFlight(scene)
  end)

  it("ends a mantle", function()
    local ledge = Bodies.block("ledge", { -1, 0, -3 }, { 1, 1, -0.5 })
    local scene = lay({ Bodies.floor(), ledge }, { tuning = { mantle = {} } }):press("traverse"):wait(0.1)
    assert.equal("mantling", scene.hero.mode)
    expectFlight(scene)
  end)

  it("ends a climb", function()
    local ladder = Bodies.sensor("ladder", { -1, 0, -1 }, { 1, 9, 1 }, { climb = true })
    local scene = lay({ Bodies.floor(), ladder }, { tuning = { climb = {} } }):move(0, 1):wait(0.5)
    assert.equal("climbing", scene.hero.mode)
    expectFlight(scene)
  end)

  it("ends a layer that replaces the velocity", function()
    local scene = onFloor()
    scene.hero:addMove({ duration = 2, velocity = scene:vector(0, 0, 3), mix = "replace" })
    expectFlight(scene:wait(0.1))
    assert.equal("interrupted", scene.events.moveEnded[1].reason)
  end)

  it("throws a swimmer out of the water", function()
    local pool = Bodies.sensor("pool", { -30, 0, -30 }, { 30, 4, 30 }, { swim = true })
    local scene = lay({ Bodies.floor(), pool }, { tuning = { swim = {} }, position = vector(0, 2.5, 0) }):wait(1)
    scene.hero:launch(scene:vector(4, 15, 0))
    assert.equal("swimming", scene.hero.mode)
    local leaving = scene:waitFor("modeChanged"):velocity()
    Expect.near("level speed", scene:wait(0.3):velocity().x, leaving.x, 1e-4)
    Expect.atLeast("height", scene:feet().y, 4.5)
  end)

  it("leaves a flyer flying, and free to steer a later fall", function()
    local scene = onFloor({ fly = {} }, 30):press("fly"):wait(0.1)
    scene.hero:launch(scene:vector(6, 10, 0))
    Expect.vector(scene:velocity(), vector(6, 10, 0))
    assert.equal("flying", scene:wait(2).hero.mode)
    scene:release("fly"):press("fly"):tick():move(0, 1):wait(0.5)
    Expect.atMost("steering", scene:velocity().z, -2)
  end)

  it("gives air control back after `coast`", function()
    local scene = onFloor()
    scene.hero:launch(scene:vector(6, 10, 0), { coast = 0.3 })
    Expect.near("while coasting", scene:wait(0.3):velocity().x, 6, 1e-4)
    Expect.near("afterwards", scene:wait(0.5):velocity().x, 6 * math.exp(-1.5), 0.2)
  end)

  it("gives air control back on ground that cannot be landed on", function()
    local scene = lay({ Bodies.floor(100, { surface = { slideOnly = true } }) })
    scene.hero:launch(scene:vector(0, 5, 0))
    Expect.atMost("steering", scene:move(0, 1):wait(1.5):velocity().z, -2)
  end)

  it("keeps the level velocity and air control with `keep`", function()
    local scene = onFloor():move(0, 1):wait(0.2)
    scene.hero:addVelocity(scene:vector(2, 0, 0))
    scene.hero:launch(scene:vector(50, 10, 50), KEEP)
    Expect.vector(scene:velocity(), vector(2, 10, -4))
    Expect.atLeast("steering", scene:move(0, -1):wait(0.8):velocity().z, 2)
    Expect.near("peak", scene.peak, 2.5, 0.002)
  end)

  it("is relative to a moving support", function()
    local scene = lay({ Bodies.floor(100, { motion = "kinematic" }) })
    scene.world:setVelocity("floor", scene:vector(3, 2, 0))
    scene:wait(0.2).hero:launch(scene:vector(0, 10, -2))
    Expect.vector(scene:velocity(), vector(3, 12, -2))
    local feet = scene:wait(0.5):feet() - scene:seen(scene.world:getTransform("floor"))
    Expect.vector(feet, vector(0, 3, -1), 0.002)
  end)

  for _, rise in ipairs({ 0, -5 }) do
    it(("skids along the ground when it rises at %d m/s"):format(rise), function()
      local scene = onFloor()
      scene.hero:launch(scene:vector(12, rise, 0))
      assert.is_false(scene.hero.grounded)
      Expect.vector(scene:wait(3):feet(), vector(12 / scene.hero.tuning.externalDamping, 0, 0), 0.005)
    end)
  end

  it("skids as far after a hop down a slope", function()
    local scene = lay(Testing.course():ramp(30, -3).bodies, { position = vector(0, 0, -1) }):wait(0.3)
    scene.hero:launch(scene:vector(0, 0, -12))
    Expect.near("z", scene:wait(3):feet().z, -3, 0.005)
  end)

  it("flies level off an edge", function()
    local scene = lay({ Bodies.block("pillar", { -1, -1, -1 }, { 0, 0, 1 }) })
    scene.hero:launch(scene:vector(12, 0, 0))
    Expect.vector(scene:wait(0.5):feet(), vector(6, -2.5, 0), 0.002)
  end)

  it("is the same from a listener, a hook at any stage and a mode", function()
    local function expectArc(scene)
      scene:waitFor(function()
        return scene:feet().y > 1.5 and scene:velocity().y > 0
      end)
      Expect.vector(scene:waitFor("landed"):velocity(), { z = 0 })
      Expect.near("peak", scene.peak, 2.5, 0.002)
      Expect.near("range", scene:feet().x, 6, 0.31)
    end
    local function once(scene)
      local done = false
      return function()
        if not done then
          done = true
          scene.hero:launch(scene:vector(6, 10, 0))
        end
      end
    end
    local scene = onFloor(nil, 1)
    scene.hero:on("landed", once(scene))
    expectArc(scene)
    for _, stage in ipairs({ "readInput", "preMovement", "grounding", "movement", "postMovement", "presentation" }) do
      scene = onFloor()
      scene.hero:after(stage, once(scene))
      expectArc(scene)
    end
    scene = onFloor()
    local launch = once(scene)
    local function update(character, dt)
      launch()
      Locomotion.walk(character, dt)
    end
    scene.sim:addMode({ name = "leaping", update = update })
    scene.hero:setMode("leaping")
    expectArc(scene)
  end)

  it("rolls back, and is predicted", function()
    local scene = onFloor():move(0, 1)
    scene.hero:launch(scene:vector(6, 10, 0))
    local predicted = scene:wait(0.2).hero:predict(1).position
    Expect.vector(scene:rollsBack(1).hero.position, predicted, 0)
  end)
end)

describe("a launch", function()
  it("is recorded, from a listener too", function()
    local sim, hero = Recordings.flat()
    local recorder = cc.Recording.record(sim)
    hero:on("landed", function()
      hero:launch(vector(0, 4, 0), KEEP)
    end)
    hero.input:press("jump")
    hero:launch(vector(3, 6, 0), { coast = 0.2 })
    Recordings.run(sim, 100, function(tick)
      hero.input[tick % 10 == 0 and "press" or "release"](hero.input, "jump")
    end)
    Recordings.replayExactly(recorder:stop(), sim)
  end)

  it("stays in a plane", function()
    local scene = Layout.new({}, { tuning = { plane = { normal = vector(0, 0, 1), point = vector(0, 0, 0) } } })
    scene.hero:launch(vector(3, 4, 5))
    Expect.vector(scene:velocity(), vector(3, 4, 0))
  end)

  it("names bad input, and changes nothing", function()
    local sim, hero = Recordings.flat()
    local hash, up = sim:hash(), vector(0, 5, 0)
    for message, arguments in pairs({
      ["velocity: expected a vector"] = { 5 },
      ["velocity.y: expected a finite number"] = { vector(0, 0 / 0, 0) },
      ["velocity.x: expected a number from"] = { vector(1e9, 0, 0) },
      ["options: expected a table"] = { up, false },
      ['did you mean "coast"'] = { up, { cost = 1 } },
      ["options.coast: expected 0 or more"] = { up, { coast = -1 } },
      ['options.keep: expected "horizontal", got "vertical"'] = { up, { keep = "vertical" } },
    }) do
      Character.refuses(function()
        hero:launch(arguments[1], arguments[2])
      end, message)
    end
    assert.equal(hash, sim:hash())
  end)
end)

local function pad(fields)
  fields = fields or {}
  fields.surface = fields.surface or { bounce = 10 }
  return Bodies.block("pad", { -20, -1, -20 }, { 20, 0, -1 }, fields)
end

Layout.inEachForm(describe, "a bouncing surface", function(lay)
  local function over(height, tuning, fields)
    return lay({ pad(fields) }, { position = vector(0, height, -5), tuning = tuning })
  end

  local function nextPeak(scene)
    scene:waitFor("bounced").peak = 0
    return scene:wait(0.8).peak
  end

  it("throws to the same height from any fall, and from a spawn on it", function()
    for _, height in ipairs({ 0, 0.1, 3, 40 }) do
      local scene = over(height)
      Expect.near("first peak", nextPeak(scene), 2.5, 0.002)
      Expect.near("second peak", nextPeak(scene), 2.5, 0.002)
    end
  end)

  it("raises `landed` and `bounced`, and leaves the character in the air", function()
    local scene = over(5):waitFor("bounced")
    assert.same({ "pad", 10 }, { scene.events.bounced[1].id, scene.events.bounced[1].speed })
    Expect.near("speed of the fall", scene.events.landed[1].speed, math.sqrt(200), 0.01)
    assert.same({ "airborne", false, 0 }, { scene.hero.mode, scene.hero.grounded, #scene.events.jumped })
  end)

  it("launches one who steps on it, with the speed of the walk", function()
    local scene = lay({ pad(), Bodies.block("floor", { -5, -1, -1 }, { 5, 0, 5 }) }):move(0, 1):waitFor("bounced")
    Expect.vector(scene:velocity(), vector(0, 10, -4))
  end)

  it("is not replaced by a buffered jump, nor cut by the button", function()
    local scene = over(0.1, { airJumps = 1, jumpCutMultiplier = 0.1 })
    scene.hero.state.airUses = { jump = 1 }
    scene:press("jump"):tick():release("jump")
    Expect.near("peak", nextPeak(scene), 2.5, 0.002)
    assert.equal(0, #scene.events.jumped)
    assert.equal("air", scene:press("jump"):tick().events.jumped[1].kind)
  end)

  it("is not jumped from after a spawn on it", function()
    Expect.near("peak", over(0):press("jump"):wait(0.7).peak, 2.5, 0.002)
  end)

  it("adds the velocity of a body that moves", function()
    local scene = over(1, { airModel = "momentum" }, { motion = "kinematic" })
    scene.world:setVelocity("pad", scene:vector(2, 1, 0))
    Expect.vector(scene:waitFor("bounced"):velocity(), vector(0, 11, 0))
  end)

  it("ends a dash, and keeps its speed", function()
    local scene = lay({ pad(), Bodies.block("floor", { -5, -1, -1 }, { 5, 0, 5 }) }, { tuning = { dash = {} } })
    Expect.vector(scene:press("dash"):waitFor("bounced"):velocity(), vector(0, 10, -14))
    Expect.near("peak", scene:wait(0.8).peak, 2.5, 0.002)
  end)

  it("works without footing", function()
    Expect.near("peak", nextPeak(over(1, nil, { surface = { bounce = 10, slideOnly = true } })), 2.5, 0.002)
  end)

  it("rolls back, and is predicted", function()
    local scene = over(1):move(0.5, 0)
    local predicted = scene.hero:predict(2)
    assert.equal("pad", predicted.landing.id)
    Expect.vector(scene:rollsBack(2).hero.position, predicted.position, 0)
  end)
end)

describe("a bouncing surface", function()
  it("does nothing with a speed of 0, or on a face too steep to land on", function()
    local still = Layout.new({ pad({ surface = { bounce = 0 } }) }, { position = vector(0, 1, -5) }):wait(1)
    assert.is_true(still.hero.grounded)
    local ball = Layout.new({ Bodies.ball({ surface = { bounce = 10 } }) }, { position = vector(1.1, 2, 0) })
    assert.equal("sliding", ball:waitFor("supportChanged").hero.mode)
    assert.same({}, ball:wait(1).events.bounced)
  end)

  it("is kept in a definition and in a recording", function()
    local sim, hero = Recordings.flat()
    local recorder = cc.Recording.record(sim)
    sim.world:add(Bodies.block("pad", { -2, 0, -9 }, { 2, 0.1, -1 }, { surface = { bounce = 7 } }))
    assert.equal(7, sim.world:getDefinition("pad").surface.bounce)
    hero.input:setMove(0, 1)
    Recordings.run(sim, 40)
    Expect.atLeast("height", hero.position.y, 1)
    Recordings.replayExactly(recorder:stop(), sim)
  end)

  it("is refused with a bad speed", function()
    for _, speed in ipairs({ -1, 1001, "high", 0 / 0 }) do
      Character.refuses(function()
        cc.World.new():add(pad({ surface = { bounce = speed } }))
      end, "surface.bounce: expected")
    end
  end)
end)
