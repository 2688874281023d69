local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Simulation = require("characterController.simulation")
local Space = require("spec.fixtures.space")
local Testing = require("characterController.testing")
local cc = require("characterController")

local onPlain, vector = Character.onPlain, Character.vector

Character.atEachRate(describe, "the view", function(rate)
  --- The eyes' fastest rise or fall, over frames that are shorter than a tick.
  local function fastestEye(run, seconds)
    run.sim:advance(0)
    local fastest, last = 0, run.hero:eyePosition().y
    for _ = 1, seconds * 500 do
      run.sim:advance(1 / 500)
      local now = run.hero:eyePosition().y
      fastest, last = math.max(fastest, math.abs(now - last) * 500), now
    end
    return fastest
  end

  it("moves evenly at a frame rate that fits no tick", function()
    local run = onPlain({}, rate):move(1, 0)
    run.sim:advance(0.1)
    local last = run.hero:renderPosition().x
    for _ = 1, 100 do
      run.sim:advance(1 / 144)
      local now = run.hero:renderPosition().x
      assert.near(4 / 144, now - last, 1e-5)
      last = now
    end
  end)

  it("does not slide through a teleport", function()
    local run = onPlain({}, rate):move(1, 0)
    run.sim:advance(0.101)
    run.hero:teleport(vector(50, 0, 50))
    assert.same(vector(50, 0, 50), run.hero:renderPosition())
    assert.same(vector(50, 1.65, 50), run.hero:eyePosition())
  end)

  it("keeps the eyes under a ceiling that is added or teleported through the head", function()
    local run = onPlain({}, rate):wait(0.1)
    local world = run.sim.world
    world:add(Bodies.block("slab", { -20, 1.3, -20 }, { 20, 3.3, 20 }))
    assert.near(1.2, run:tick().hero:eyePosition().y, 1e-4)
    world:setTransform("slab", vector(0, 9, 0))
    assert.near(1.65, run:wait(1).hero:eyePosition().y, 1e-4)
    world:setTransform("slab", vector(0, 2.5, 0))
    assert.near(1.4, run:tick().hero:eyePosition().y, 1e-4)
  end)

  it("lowers the eyes smoothly with the head", function()
    local run = onPlain({}, rate):press("crouch")
    assert.is_true(fastestEye(run, 1) < 0.8 * 14)
    assert.near(0.85, run.hero:eyePosition().y, 1e-4)
    run.hero:setTuning({ eyeSmoothing = 0 })
    assert.near(1.65, run:release("crouch"):tick().hero:eyePosition().y, 1e-6)
  end)

  for _, height in ipairs({ 0.28, -0.28 }) do
    it(("smooths a step of %g m"):format(height), function()
      local course = Testing.course():floor(1):step(height, 20)
      local run = course:run({ tickRate = rate }):move(0, 1)
      local smooth = fastestEye(run, 1.5)
      local raw = fastestEye(course:run({ tickRate = rate, tuning = { eyeSmoothing = 0 } }):move(0, 1), 1.5)
      assert.is_true(smooth < 0.28 * 14 and smooth < raw * 0.7, smooth .. " against " .. raw)
      assert.near(1.65 + height, run.hero:eyePosition().y, 1e-4)
    end)
  end

  it("does not lag on a ramp or in a jump", function()
    local run = Testing.course():ramp(20, 30):run({ tickRate = rate }):move(0, 1):wait(1.5)
    assert.near(1.65, run.hero:eyePosition().y - run.hero.position.y, 1e-3)
    assert.near(1.65, run:press("jump"):wait(0.1).hero:eyePosition().y - run.hero.position.y, 1e-3)
  end)
end)

describe("the eyes of a capsule that waits to grow", function()
  it("neither sink nor rise out of it", function()
    local run = Testing.course():ceiling(4, 2):floor(20):run({ position = vector(0, 0, -2) })
    run.hero:setTuning({ height = 2.5 })
    assert.near(1.65, run:wait(1).hero:eyePosition().y, 1e-4)
    run.hero:setTuning({ eyeHeight = 2.3 })
    assert.near(1.8, run:wait(1).hero:eyePosition().y, 1e-4)
    assert.near(2.3, run:move(0, 1):wait(2).hero:eyePosition().y, 1e-4)
  end)
end)

Character.atEachRate(describe, "the eyes", function(rate)
  --- Checks at many frames in each tick that they are clear of the body "roof".
  local function watch(hero, seconds)
    local roof = hero.sim.world:getTriangles("roof")
    local low, high = math.huge, -math.huge
    for i = 1, #roof, 3 do
      low, high = math.min(low, roof[i]), math.max(high, roof[i])
    end
    for _ = 1, seconds * 1000 do
      hero.sim:advance(0.001)
      local eye = hero:eyePosition()
      local over = eye.y - (hero.sim:renderTransform("roof").y - 0.5)
      assert(eye.x < low or eye.x > high or over < -0.02, ("they are %.3f m into the roof"):format(over))
    end
  end

  for speed, length in pairs({ [4] = 9, [12] = 9, [40] = 0.05 }) do
    it(("stay under a roof %g m long after a late crouch at %g m/s"):format(length, speed), function()
      local roof = Bodies.block("roof", { 1.3, 1.05, -3 }, { 1.3 + length, 2.05, 3 })
      local tuning = { walkSpeed = speed, crouchMultiplier = 1, eyeSmoothing = 2 }
      local hero = Character.among({ Bodies.floor(), roof }, { tickRate = rate, tuning = tuning })
      hero.input:setMove(1, 0)
      hero.input:press("crouch")
      watch(hero, 0.6)
      assert.is_true(hero.position.x > 2)
    end)
  end

  it("stay under a roof when the tuning has them over the head", function()
    local roof = Bodies.block("roof", { 1, 1.2, -3 }, { 9, 2.2, 3 })
    local hero = Character.among({ Bodies.floor(), roof }, { tickRate = rate, tuning = { height = 1 } })
    assert.near(1.65, hero:eyePosition().y, 1e-9)
    hero.input:setMove(1, 0)
    watch(hero, 1)
  end)

  it("stay under the roof of a crawlspace that the character was put in, until it is out", function()
    local roof = Bodies.block("roof", { -20, 1.2, -20 }, { 20, 21.2, 20 })
    local hero = Character.among({ Bodies.floor(), Bodies.toMesh(roof) }, { tickRate = rate })
    hero.sim:advance(0.2)
    assert.near(1.1, hero:eyePosition().y, 0.01)
    hero.sim.world:remove("roof")
    Character.wait(hero, 1)
    assert.near(1.65, hero:eyePosition().y, 1e-4)
  end)

  it("stay under a press", function()
    local roof = Bodies.block("roof", { -3, 2, -3 }, { 3, 3, 3 }, { motion = "kinematic" })
    local hero = Character.among({ Bodies.floor(), roof }, { tickRate = rate })
    hero.sim.world:setVelocity("roof", vector(0, -1, 0))
    watch(hero, 1)
  end)
end)

describe("as up turns at a steady rate, the camera", function()
  local function upAt(seconds)
    return vector(Space.sin(60 * seconds), Space.cos(60 * seconds), 0)
  end

  for when, attach in pairs({
    ["in a hook"] = function(hero, turn)
      hero:before("preMovement", turn)
    end,
    ["before each tick"] = function(hero, turn)
      hero.sim:beforeTick(turn)
    end,
    ["after each tick"] = function(hero, turn)
      hero.sim:afterTick(turn)
    end,
  }) do
    it("tilts and moves evenly, with up set " .. when, function()
      local hero = Character.among({ Bodies.floor() }, { tuning = { gravity = vector(0, 0, 0) } })
      local rig, last, lastStep = cc.Camera.firstPerson(hero), nil, nil
      attach(hero, function()
        hero:setTuning({ up = upAt(hero.sim.ticks / 60) })
      end)
      hero.sim:advance(0.15)
      for _ = 1, 80 do
        hero.sim:advance(1 / 144)
        local view = rig:update(1 / 144)
        local now = { up = Space.copy(view.up), eye = Space.copy(view.position) }
        local step = last and now.eye - last.eye
        if lastStep then
          assert.near(60 / 144, math.deg(math.asin(now.up:cross(last.up):length())), 1e-6)
          assert.near(0, (step - lastStep):length(), 3e-4)
        end
        last, lastStep = now, step
      end
    end)
  end
end)

describe("renderTilt", function()
  it("takes the character's up to the world's, whichever way that is", function()
    local hero = Character.among({})
    for _, up in ipairs({ vector(0, -1, 0), vector(1, 0, 0), vector(-1, -2, 3), vector(0, 1, 0), vector(0, -1, -1) }) do
      hero:setTuning({ up = up })
      local tilt = setmetatable(hero:renderTilt(), getmetatable(Space.UNTURNED))
      assert.near(0, (tilt:apply(vector(0, 1, 0)) - Space.copy(up):unit()):length(), 1e-9)
    end
  end)

  it("shows a new up at once after a teleport", function()
    local hero = Character.among({})
    hero.sim:advance(0.02)
    hero:setTuning({ up = vector(0, -1, 0) })
    hero:teleport(vector(0, 0, 0))
    assert.near(0, hero:renderTilt().w, 1e-9)
  end)
end)

describe("a stick that turns the character in each tick", function()
  it("turns and tilts the view evenly between them", function()
    local hero = Character.among({ Bodies.floor() })
    local mapper, yaws, pitches = cc.Input.new({ character = hero }), {}, {}
    mapper:padAxis(0, "rightx", 0.6)
    mapper:padAxis(0, "righty", 0.6)
    hero.sim:advance(0.05)
    for frame = 1, 20 do
      hero.sim:advance(1 / 144)
      yaws[frame], pitches[frame] = hero:renderLook()
    end
    for _, angles in ipairs({ yaws, pitches }) do
      assert.is_true(math.abs(angles[2] - angles[1]) > 0.1)
      for frame = 3, 20 do
        assert.near(angles[2] - angles[1], angles[frame] - angles[frame - 1], 1e-6)
      end
    end
  end)
end)

describe("low eyes", function()
  it("do not crouch below the feet", function()
    assert.near(0, onPlain({ eyeHeight = 0.5 }):press("crouch"):wait(1).hero:eyePosition().y, 1e-4)
  end)
end)

describe("on a platform that moves and turns, between ticks,", function()
  local hero, sim

  before_each(function()
    local deck = { id = "deck", shape = "cylinder", radius = 4, height = 1, motion = "kinematic" }
    hero = Character.among({ deck }, { position = Character.vector(0, 0.5, 0) })
    sim = hero.sim
    sim.world:setVelocity("deck", Character.vector(6, 0, 0), Character.vector(0, 90, 0))
    sim:advance(0.1)
  end)

  it("renderTransform keeps the platform under its rider, and both move evenly", function()
    local last = sim:renderTransform("deck").x
    for _ = 1, 50 do
      sim:advance(1 / 144)
      local x = sim:renderTransform("deck").x
      assert.near(6 / 144, x - last, 1e-6)
      assert.near(x, hero:renderPosition().x, 1e-4)
      assert.near(x, sim:renderTransform(hero.id).x, 1e-4)
      last = x
    end
  end)

  it("renderLook turns evenly, in step with the drawn platform", function()
    local last = hero:renderLook()
    for _ = 1, 50 do
      sim:advance(1 / 144)
      local yaw, _, rotation = hero:renderLook(), sim:renderTransform("deck")
      assert.near(90 / 144, yaw - last, 1e-4)
      assert.near(math.deg(2 * math.asin(rotation.y)), yaw, 1e-3)
      last = yaw
    end
  end)

  it("renderLook shows the player's own turn at once", function()
    sim:advance(1 / 144)
    local before = hero:renderLook()
    hero.input:look(30, -10)
    local yaw, pitch = hero:renderLook()
    assert.near(before + 30, yaw, 1e-9)
    assert.equal(-10, pitch)
  end)

  it("renderTransform stays in step when the host steps the world at its own rate", function()
    local hosted = Simulation.new({ world = sim.world, stepWorld = false })
    local start = sim.world:getTransform("deck")
    sim:despawn(hero.id)
    local rider, owed = hosted:spawn({ position = Character.vector(start.x, 0.5, 0) }), 0
    for frame = 1, 50 do
      owed = owed + 120 / 144
      if owed >= 1 - 1e-9 then
        owed = owed - 1
        sim.world:step(1 / 120)
      end
      hosted:advance(1 / 144)
      if frame > 10 then
        assert.near(rider:renderPosition().x, hosted:renderTransform("deck").x, 1e-4)
      end
    end
  end)

  it("renderTransform names a body that there is not", function()
    assert.matches("absent", select(2, pcall(sim.renderTransform, sim, "absent")))
  end)
end)

Character.atEachRate(describe, "the model's position", function(rate)
  --- Walks on, and returns how far the model was under and over the feet at most, and its largest move in a frame.
  local function walk(hero, seconds, axis)
    local under, over, jolt = 0, 0, 0
    hero.input:setMove(0, 1)
    hero.sim:advance(0)
    local last = hero:modelPosition()[axis or "y"]
    for _ = 1, seconds * 120 do
      hero.sim:advance(1 / 120)
      local model, feet = hero:modelPosition()[axis or "y"], hero:renderPosition()[axis or "y"]
      under, over = math.max(under, feet - model), math.max(over, model - feet)
      jolt, last = math.max(jolt, math.abs(model - last)), model
    end
    return under, over, jolt
  end

  local function onStep(make)
    local step = Bodies.block("step", { -5, 0, -2 }, { 5, 0.25, -1 })
    return (make or Character.among)({ Bodies.floor(), step }, { tickRate = rate })
  end

  it("eases up and down a step, under another up too", function()
    for axis, make in pairs({ y = Character.among, z = Character.amongZUp }) do
      local hero = onStep(make)
      local under, over, jolt = walk(hero, 2, axis)
      assert.is_true(under > 0.08 and over > 0.08 and jolt < 0.03)
      assert.are.same(hero:renderPosition(), hero:modelPosition())
    end
  end)

  it("keeps to slopes and a lift", function()
    local hills = Testing.course():floor(1):ramp(3, 35):run({ tickRate = rate }).hero
    local lifted = Character.among({ Bodies.floor(100, { motion = "kinematic" }) }, { tickRate = rate })
    lifted.sim.world:setVelocity("floor", vector(0, 3, 0))
    for _, hero in ipairs({ hills, lifted }) do
      local under, over = walk(hero, 0.9)
      hero.input:setLook(180)
      local underBack, overBack = walk(hero, 0.9)
      assert.is_true(math.max(under, over, underBack, overBack) < 0.001)
    end
  end)

  it("is off by no more than a round foot's roll at a crest", function()
    local course = Testing.course():floor(1):ramp(2, 35):floor(1):ramp(2, -35):floor(9)
    assert.is_true(math.max(walk(course:run({ tickRate = rate }).hero, 2)) < 0.3 * (1 - Space.cos(35)))
  end)

  it("is not moved by a crouch or a jump", function()
    local hero = onPlain({}, rate).hero
    for _, action in ipairs({ "crouch", "jump" }) do
      hero.input:press(action)
      local under, over = walk(hero, 0.3)
      hero.input:release(action)
      assert.are.same({ 0, 0 }, { under, over })
    end
  end)

  it("comes back with a rollback, and does not lag across a teleport", function()
    local hero, into = onStep(), {}
    walk(hero, 0.3)
    local snapshot, model = hero.sim:snapshot(), hero:modelPosition()
    assert.is_true(model.y < 0.24)
    hero:teleport(vector(9, 0, 0))
    assert.are.equal(into, hero:modelPosition(into))
    assert.are.same(vector(9, 0, 0), into)
    hero.sim:restore(snapshot)
    assert.are.same(model, hero:modelPosition())
  end)
end)
