local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Data = require("characterController.internal.base.data")
local Layout = require("spec.fixtures.layout")
local Scratch = require("spec.fixtures.scratch")
local Testing = require("characterController.testing")

local block, vector, NOTHING = Bodies.block, Character.vector, "nothing was refused"

local function approach()
  return Testing.course():floor(1)
end

local function walk(course, tuning, rate)
  return course:run({ tuning = tuning, tickRate = rate }):move(0, 1):wait(1)
end

local function says(run, text)
  assert.equal(text, (run.hero:explain()))
end

local function meshBlock(id, bottom, top)
  local vertices = {}
  for corner = 0, 7 do
    table.insert(vertices, corner % 2 == 0 and -5 or 5)
    table.insert(vertices, corner % 4 < 2 and bottom or top)
    table.insert(vertices, corner < 4 and -1 or -4)
  end
  local indices = {}
  for _, q in ipairs({ { 1, 2, 4, 3 }, { 5, 6, 8, 7 }, { 1, 2, 6, 5 }, { 3, 4, 8, 7 } }) do
    table.move({ q[1], q[2], q[3], q[1], q[3], q[4] }, 1, 6, #indices + 1, indices)
  end
  return { id = id, shape = "mesh", vertices = vertices, indices = indices }
end

Character.atEachRate(describe, "explain, on a walk", function(rate)
  for text, course in pairs({
    [NOTHING] = approach():step(0.3, 1):ramp(9, 40),
    ["step refused: 0.34 m high, stepHeight is 0.30"] = approach():step(0.34, 3),
    ["step refused: 0.304 m high, stepHeight is 0.300"] = approach():step(0.304, 3),
    ["step refused: 1.25 m high, stepHeight is 0.30"] = approach():step(1.25, 3),
    ["step refused: 0.50 m high, stepHeight is 0.30"] = approach():ramp(1, 25):step(0.5, 3),
    ["step refused: 0.45 m high, stepHeight is 0.30"] = approach():ramp(1, -25):step(0.45, 3),
    ["step refused: 0.90 m high, stepHeight is 0.30"] = approach()
      :floor(5)
      :add(meshBlock("lower", 0, 0.4))
      :add(meshBlock("upper", 0.4, 0.9)),
    ["step refused: 1.70 m of headroom under beam, the capsule needs 1.80"] = Testing.course()
      :ceiling(9, 1.9, { id = "beam" })
      :floor(1)
      :step(0.2, 3),
    ["step refused: 1.30 m of headroom under beam, the capsule needs 1.80"] = approach()
      :ceiling(9, 1.5, { id = "beam" })
      :step(0.2, 3),
    ["gap refused: 1.20 m of headroom under beam, the capsule needs 1.80"] = approach()
      :ceiling(3, 1.2, { id = "beam" })
      :floor(3),
    ["gap refused: 1.70 m of headroom under beam, the capsule needs 1.80"] = approach()
      :ceiling(3, 1.7, { id = "beam" })
      :floor(3),
    ["gap refused: 0.50 m wide, the capsule needs 0.60"] = approach()
      :floor(5)
      :add(block("left", { -3, 0, -3 }, { -0.25, 3, -1 }))
      :add(block("right", { 0.25, 0, -3 }, { 3, 3, -1 })),
    ["slope refused: 52.0 degrees, maxSlopeAngle is 45.0"] = approach():ramp(3, 52),
    ["move refused: keep is in the way"] = approach():wall({ id = "keep" }),
  }) do
    it("says " .. text, function()
      says(walk(course, nil, rate), text)
    end)
  end
end)

describe("explain", function()
  it("gives records too, and follows the input", function()
    local run = walk(approach():step(0.34, 3, { id = "kerb" }))
    local text, refusals = run.hero:explain()
    assert.near(0.34, refusals[1].amount, 1e-4)
    refusals[1].amount = nil
    assert.same({ { what = "step", reason = "tooHigh", limit = 0.3, id = "kerb", text = text } }, refusals)
    says(run:move(1, 1):tick(), text)
    assert.same({ NOTHING, {} }, { run:move(0, 0):tick().hero:explain() })
  end)

  it("measures along the character's up", function()
    local course = Testing.course():add(block("deck", { 19, -9, -9 }, { 20, 9, 9 }))
    course:add(block("kerb", { 20, -9, -9 }, { 20.4, 9, -1 }))
    local run = course:run({ position = vector(20, 0, 0), tuning = { up = vector(1, 0, 0), gravity = 20 } })
    says(run:move(0, 1):wait(1), "step refused: 0.40 m high, stepHeight is 0.30")
  end)

  it("names a character in the way, and a wall that knockback meets", function()
    local run = approach():floor(5):run()
    run.sim:spawn({ id = "guard", position = vector(0, 0, -1) })
    says(run:move(0, 1):wait(0.5), "move refused: the character guard is in the way")
    run = approach():wall({ id = "keep" }):run({ yaw = 180 })
    run.hero:addVelocity(vector(0, 0, -20))
    says(run:waitFor("blocked"), "move refused: keep is in the way")
  end)

  it("reports a bonk for one tick", function()
    local run = Testing.course():add(block("beam", { -1, 2.4, -1 }, { 1, 3, 1 })):run():press("jump"):waitFor("bonked")
    says(run, ("rise stopped: hit beam at %.2f m/s"):format(run:events("bonked")[1].speed))
    says(run:tick(), NOTHING)
  end)

  it("reports a crush", function()
    local ram = block("ram", { -2, 2, -2 }, { 2, 3, 2 }, { motion = "kinematic" })
    local run = approach():add(ram):run()
    run.world:setVelocity("ram", vector(0, -1, 0))
    says(run:wait(0.4), "crushed: 0.20 m deep in ram")
  end)

  it("measures the room that the capsule lacks", function()
    local run = approach():ceiling(9, 1.42, { id = "beam" }):floor(9):run():press("crouch"):move(0, 1):wait(1)
    says(run, NOTHING)
    says(run:release("crouch"):tick(), "cannot stand: 1.42 m of headroom under beam")
    run = approach():add(block("beam", { -1, 2, -1 }, { 1, 3, 1 })):run()
    run.hero:setTuning({ height = 2.5 })
    says(run:tick(), "cannot grow: 2.00 m of headroom under beam")
    run = approach():add(block("post", { 0.4, 0, -1 }, { 1, 3, 1 })):run()
    run.hero:setTuning({ radius = 0.5 })
    says(run:tick(), "cannot grow: 0.40 m of room beside post, radius is 0.50")
  end)

  it("changes nothing", function()
    local course = approach():step(0.2, 1):ceiling(1, 2.2):floor(1):step(2, 3)
    local function play(asks)
      local sim = require("characterController").Simulation.new({ world = course:build() })
      local hero, refused = sim:spawn({ tuning = { preset = "platformer", mantle = {} } }), 0
      hero.input:setMove(0.1, 1)
      for tick = 1, 300 do
        local action = ({ "jump", "dash", "crouch", "traverse", "fly" })[tick % 5 + 1]
        hero.input[tick % 7 < 3 and "press" or "release"](hero.input, action)
        sim:tick()
        refused = refused + (asks and #select(2, hero:explain()) or 0)
      end
      return Data.copy(hero.state), refused
    end
    local state, refused = play(true)
    assert.same(play(false), state)
    assert.is_true(refused > 100)
  end)

  it("refuses a despawned character", function()
    local run = approach():run()
    run.sim:despawn("hero")
    Character.refuses(function()
      run.hero:explain()
    end, "has been despawned")
  end)

  it("shows in a failure of the kit, under the first tick and the marked one", function()
    local _, failure = pcall(assert.reaches, walk(approach():step(0.34, 3, { id = "goal" })), "goal")
    local _, count = tostring(failure):gsub("\n +%^ step refused: 0.34 m high", "")
    assert.equal(2, count)
  end)
end)

describe("explain, of a jump,", function()
  it("says how long ago coyote time ended", function()
    local run = approach():run({ tuning = { coyoteTime = 0.11 } }):move(0, 1):waitFor("modeChanged")
    says(run:tick(7):tap("jump"):tick(), "jump refused: coyote time ended 23 ms ago")
  end)

  it("counts air jumps, and sees the buffer run out and the landing come too late", function()
    local run = Character.onPlain({ airJumps = 1 }):tap("jump"):tick(2):tap("jump"):tick()
    says(run, NOTHING)
    says(run:tick(19):tap("jump"):tick(), "jump refused: no air jumps left, airJumps is 1")
    says(run:tick(10), "jump refused: pressed 167 ms ago, jumpBuffer is 150 ms")
    says(run:tick(), NOTHING)
    local waited = run:waitFor("landed").last.tick - 23
    says(run, ("jump refused: pressed %.0f ms ago, jumpBuffer is 150 ms"):format(waited * 1000 / 60))
  end)

  it("blames steep or slippery ground", function()
    local run = Testing.course():ramp(9, 60):run({ position = vector(0, 9.1, -5) }):wait(0.3):tap("jump"):tick()
    local why = "60.0 degrees, maxSlopeAngle is 45.0"
    says(run, ("slope refused: %s\njump refused: the ground slopes %s"):format(why, why))
    run = Testing.course():floor(9, { id = "ice", surface = { slideOnly = true } }):run({ position = vector(0, 0, -3) })
    says(run:tap("jump"):tick(), "slope refused: ice is slideOnly\njump refused: ice is slideOnly")
  end)

  it("blames what takes its speed away", function()
    local mud = Testing.course():floor(9, { id = "mud", surface = { jumpMultiplier = 0 } })
    says(walk(mud):tap("jump"):tick(), "jump refused: the jumpMultiplier of mud is 0")
    says(Character.onPlain({ jumpHeight = 0 }):tap("jump"):tick(), "jump refused: jumpHeight is 0")
  end)
end)

describe("explain, of an ability,", function()
  it("says that it is off", function()
    for action, mode in pairs({ dash = "dashing", traverse = "mantling", fly = "flying" }) do
      local run = approach():run():tap(action):tick()
      says(run, ("%s refused: %s is switched off by the tuning"):format(action, mode))
      says(run:tick(), NOTHING)
    end
  end)

  it("covers the dash", function()
    local run = Character.onPlain({ dash = {} }):tap("dash"):tick()
    says(run, NOTHING)
    says(run:tap("dash"):tap("jump"):tick(), "jump refused: not while dashing\ndash refused: not while dashing")
    says(run:tick(15):tap("dash"):tick(), "dash refused: cooldown ends in 400 ms")
    run = Character.onPlain({ dash = { airCount = 0 } }, 60, 9):tap("dash"):tick()
    says(run, "dash refused: no air dashes left, dash.airCount is 0")
  end)

  it("covers the wall kick", function()
    local function kick(z)
      local course = approach():wall({ id = "keep", height = 20 })
      return course:run({ tuning = { wallKick = {} }, position = vector(0, 9, z) }):tap("jump"):tick()
    end
    local noJump = "jump refused: no air jumps left, airJumps is 0\n"
    says(kick(-0.45), noJump .. "wall kick refused: keep is 0.25 m away, wallKick.reach is 0.15")
    says(kick(1), noJump .. "wall kick refused: no wall within 0.15 m")
    says(kick(-0.65):tap("jump"):tick(), noJump .. "wall kick refused: cooldown ends in 183 ms")
  end)

  for text, course in pairs({
    ["1.50 m high, mantle.maxHeight is 1.20"] = Testing.course():floor(0.5):step(1.5, 3),
    ["ledge is 0.70 m away, mantle.reach is 0.50"] = approach():step(1, 3, { id = "ledge" }),
    ["no wall within 0.50 m"] = approach(),
    ["no room on top of ledge"] = Testing.course():floor(0.5):ceiling(3, 2.2):step(1, 3, { id = "ledge" }),
    ["ledge has no top to stand on"] = Testing.course()
      :floor(0.5)
      :step(1, 3, { id = "ledge", surface = { slideOnly = true } }),
    ["the way onto ledge is blocked"] = Testing.course():ceiling(0.2, 2):floor(0.4):step(1, 3, { id = "ledge" }),
  }) do
    it("covers the mantle: " .. text, function()
      says(course:run({ tuning = { mantle = {} } }):tap("traverse"):tick(), "mantle refused: " .. text)
    end)
  end
end)

describe("a script's own mode", function()
  local SOURCE = [[return { name = "jet", actions = { "burn" }, update = function() end,
    explain = function(character, refuse)
      if character.input:isDown("burn") then refuse(%s) end
    end }]]
  local NO_FUEL = SOURCE:format('{ what = "burn", reason = "fuel", text = "burn refused: no fuel" }')

  it("explains itself", function()
    says(approach():run({ modes = { load(NO_FUEL)() } }):press("burn"):tick(), "burn refused: no fuel")
  end)

  it("is told what a refusal lacks", function()
    local run = approach():run({ modes = { load(SOURCE:format('{ what = "burn" }'), "@jet_spec.lua")() } })
    Character.refuses(function()
      run:press("burn"):tick()
    end, "refusal.reason: expected a string, got nil")
  end)

  it("falls back to the last good version of its file", function()
    local run, file, failures = approach():run(), Scratch.new(NO_FUEL), 0
    finally(function()
      file:remove()
    end)
    run.sim:on("reloadFailed", function()
      failures = failures + 1
    end)
    run.sim:watchMode(file.path)
    file:save(SOURCE:format("nil + 1"))
    run:press("burn").sim:advance(1 / 60)
    says(run, "burn refused: no fuel")
    assert.equal(1, failures)
  end)
end)

Layout.inEachForm(describe, "explain", function(lay)
  local function said(scene)
    return (scene.hero:explain())
  end

  it("measures the drop that the edge guard stops at, and is silent along the edge", function()
    local roof = block("roof", { -9, 0, -2 }, { 9, 2, 9 })
    local scene = lay({ Bodies.floor(), roof }, { position = vector(0, 2, 0), tuning = { edgeGuard = "crouching" } })
    assert.equal(NOTHING, said(scene:press("crouch"):move(0, 1):wait(0.5)))
    local text = "move refused: edgeGuard stops at a drop of 2.00 m, stepHeight is 0.30"
    assert.equal(text, said(scene:wait(1)))
    assert.equal(text, said(scene:move(1, 1):wait(0.2)))
    assert.equal(NOTHING, said(scene:move(1, 0):wait(0.2)))
    scene:move(0, 0).hero:addVelocity(scene:vector(0, 0, -5))
    assert.equal(text, said(scene:tick()))
  end)

  it("names input across a plane, and a wall between the feet and the plane", function()
    local scene = lay({ Bodies.floor(), block("keep", { 1, 0, -9 }, { 2, 3, 9 }) })
    scene.hero:setTuning({ plane = { normal = scene:vector(1, 0, 0) } })
    assert.equal("move refused: the input points 45 degrees out of the plane", said(scene:move(1, 1):tick()))
    assert.equal(NOTHING, said(scene:move(0, 1):tick()))
    scene.hero:setTuning({ plane = { point = scene:vector(2, 0, 0) } })
    assert.equal("plane not reached: 1.30 m away, keep is in the way", said(scene:tick()))
  end)

  it("blames a replacing layer for the jump and the input that it refuses", function()
    local scene = lay({ Bodies.floor() })
    scene.hero:addMove({ velocity = scene:vector(1, 0, 0), duration = 1, mix = "replace" })
    assert.equal("jump refused: a layered move replaces the velocity", said(scene:press("jump"):tick()))
    assert.equal("move refused: a layered move replaces the velocity", said(scene:move(0, 1):wait(0.5)))
  end)

  it("says that a launch cannot be steered, and that a bounce can", function()
    local scene = lay({ Bodies.floor(100, { surface = { bounce = 8 } }) }):move(0, 1)
    scene.hero:launch(scene:vector(0, 5, 0))
    assert.equal("move refused: no air control until the launch has landed", said(scene:wait(0.2)))
    assert.equal(NOTHING, said(scene:wait(0.6)))
  end)

  it("says for how long a timed coast goes on", function()
    local scene = lay({ Bodies.floor() }):move(0, 1)
    scene.hero:launch(scene:vector(0, 9, 0), { coast = 0.5 })
    assert.equal("move refused: no air control for another 300 ms", said(scene:wait(0.2)))
    assert.equal(NOTHING, said(scene:wait(0.3)))
  end)

  it("takes a pad that it steps onto for no obstacle", function()
    for top = 0.05, 0.25, 0.05 do
      local pad = block("pad", { -2, 0, -3 }, { 2, top, -1 }, { surface = { bounce = 12 } })
      assert.equal(NOTHING, said(lay({ Bodies.floor(), pad }):move(0, 1):waitFor("bounced")))
    end
  end)

  it("says how far a slow turn has to go", function()
    local scene = lay({ Bodies.floor() }, { tuning = { facing = "move", turnRate = 100 } }):move(1, 0)
    assert.equal("turn held back: 40 degrees to go, turnRate is 100", said(scene:wait(0.5)))
    assert.equal(NOTHING, said(scene:wait(0.5)))
  end)

  it("measures the headroom against a mode's capsule", function()
    local tall = { name = "tall", capsule = { height = 2.5 }, update = function() end }
    local scene = lay({ Bodies.floor(), block("beam", { -9, 2, -9 }, { 9, 3, 9 }) }, { modes = { tall } })
    scene.hero:setMode("tall")
    assert.equal("cannot grow: 2.00 m of headroom under beam", said(scene:tick()))
  end)

  it("says by how much the feet missed the top of a one-way body", function()
    local scene = lay({ Bodies.floor(), block("shelf", { -9, 1, -9 }, { 9, 1.3, 9 }, { oneWay = true }) })
    scene:press("jump"):waitFor(function()
      return scene:velocity().y <= 0
    end)
    local text = "land refused: shelf is one-way, and its top is %.2f m above the feet"
    assert.equal(text:format(1.3 - scene:feet().y), said(scene))
    scene:add(block("mat", { -9, 0.1, -9 }, { 9, 0.2, -2 }, { oneWay = true }))
    text = "step refused: mat is one-way, and its top is 0.20 m above the feet"
    assert.equal(text, said(scene:wait(1):move(0, 1):wait(1)))
  end)

  it("takes a one-way body for no obstacle", function()
    local shelf = block("shelf", { -9, 1, -3 }, { 9, 1.2, -1 }, { oneWay = true })
    local scene = lay({ Bodies.floor(), shelf, block("keep", { -9, 0, -4 }, { 9, 5, -3 }) })
    assert.equal(NOTHING, said(scene:move(0, 1):wait(0.4)))
    assert.equal("move refused: keep is in the way", said(scene:wait(1)))
    assert.equal(NOTHING, said(scene:move(0, 0):press("crouch"):wait(0.1):release("crouch"):wait(0.1)))
  end)
end)
