local AirUses = require("characterController.movement.airUses")
local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Motion = require("characterController.movement.motion")
local Testing = require("characterController.testing")

local vector = Character.vector

describe("Motion.move", function()
  --- The state's motion after one move of 0.1 s through the air, toward 4 m/s.
  local function motionAfter(tuning, ...)
    local hero = Character.among({}, { tuning = tuning })
    Motion.move(hero, 0.1, 4, 0, ...)
    return hero.state.motion
  end

  it("has full control under full gravity by default", function()
    assert.same(vector(4, -2, 0), motionAfter())
  end)

  it("takes its options by name as it does in order", function()
    local named = motionAfter(nil, { gravityScale = 0.5, airControl = 0.5 })
    assert.same(named, motionAfter(nil, 0.5, 0.5))
    assert.same(vector(2, -1, 0), named)
  end)

  it("keeps no option for the next move", function()
    motionAfter(nil, { gravityScale = 0, airControl = 0, flatBase = true })
    assert.same(vector(4, -2, 0), motionAfter(nil, {}))
  end)

  it("stays level over an edge with a flat base", function()
    local function heightAfter(options)
      local hero = Character.among({ Bodies.block("ledge", { -2, -1, -2 }, { 0, 0, 2 }) })
      Motion.move(hero, 0.1, 2, 0, options)
      return hero.position.y
    end
    assert.near(0, heightAfter({ flatBase = true }), 1e-3)
    assert.is_true(heightAfter() < -0.05)
  end)

  for what, tuning in pairs({
    ["the world's"] = {},
    ["a strength"] = { gravity = 7, up = vector(1, 1, 0) },
    ["a vector"] = { gravity = vector(0, -3, 4), up = vector(0, 3, -4) },
  }) do
    it("falls by what Frame.gravity gives, which is " .. what, function()
      local hero = Character.among({}, { tuning = tuning })
      hero.sim.world:setGravity(vector(0, -9, 0))
      local _, pull = Frame.gravity(hero)
      assert.near(-(tuning.gravity == 7 and 7 or tuning.gravity and 5 or 9), pull, 1e-9)
      Motion.move(hero, 0.1, 0, 0)
      assert.near(pull * 0.1, hero.state.motion.y, 1e-6)
    end)
  end

  it("refuses a misspelt option", function()
    Character.refusesAtCall(function()
      Motion.move(Character.among({}), 0.1, 0, 0, { gravityscale = 0 })
    end, 'did you mean "gravityScale"')
  end)
end)

describe("Motion.takeOver", function()
  local function walkedOff()
    local run = Testing.course():gap(20):run({ tuning = { coyoteTime = 0.2 } })
    return run:move(0, 1):waitFor("modeChanged").hero
  end

  it("ends a jump, so that letting go no longer cuts the rise", function()
    local run = Character.onPlain({ jumpHeight = 2 }):press("jump"):tick()
    Motion.takeOver(run.hero)
    assert.peaksAt(run:release("jump"):waitFor("landed"), 2)
  end)

  it("ends a coyote time that is running, unless it keeps the ground", function()
    local hero = walkedOff()
    Motion.takeOver(hero, { keepGround = true })
    assert.equal("coyote", Jump.available(hero))
    Motion.takeOver(hero)
    assert.is_nil(Jump.available(hero))
  end)

  local ROLLING = {
    name = "rolling",
    enter = function(character)
      Motion.takeOver(character, { hold = true })
    end,
    update = Locomotion.walk,
  }

  it("gives no coyote time at an edge during the mode, and does once it has ended on the ground", function()
    for lastMode, available in pairs({ rolling = false, auto = "coyote" }) do
      local run = Testing.course():gap(20):run({ tuning = { coyoteTime = 0.2 }, modes = { ROLLING } })
      run.hero:setMode("rolling")
      run.hero:setMode(lastMode)
      assert.equal(available, Jump.available(run:move(0, 1):waitFor("supportChanged").hero) or false)
    end
  end)

  it("takes a hold that ends with the mode", function()
    local run = Testing.course():floor(20):run({ modes = { ROLLING } })
    run.hero:setMode("rolling")
    run.sim:addMode({ name = "rolling", update = Locomotion.walk })
    run.hero:setMode("auto")
    run.hero:setMode("rolling")
    run.hero:addVelocity(vector(1, 0, 0))
    assert.equal(1, run.hero.velocity.x)
  end)

  it("gives air uses back only when asked", function()
    local hero = walkedOff()
    AirUses.spend(hero, "jump")
    Motion.takeOver(hero)
    assert.equal(1, AirUses.count(hero, "jump"))
    Motion.takeOver(hero, { refill = true })
    assert.equal(0, AirUses.count(hero, "jump"))
  end)

  it("drops a knockback and holds against a weak push", function()
    local run = Character.onPlain()
    run.hero:addVelocity(vector(5, 0, 0))
    Motion.takeOver(run.hero, { hold = true })
    run.hero:addVelocity(vector(1, 0, 0))
    assert.endsAt(run:wait(0.5), { x = 0 })
  end)

  it("puts the character at rest on another support", function()
    local hero = walkedOff()
    Motion.takeOver(hero, { support = "start" })
    assert.same({ "start", false, vector(0, 0, 0) }, { hero.support, hero.grounded, hero.state.motion })
  end)
end)

describe("a launch by a script", function()
  Character.atEachRate(describe, "keeps its horizontal speed", function(rate)
    local function leap(character)
      Jump.launch(character, 6, "long")
      character.state.motion.z = -13
      Locomotion.coast(character, 2)
    end

    it("between ticks", function()
      local run = Character.onPlain(nil, rate):move(0, 1)
      leap(run.hero)
      assert.movesAt(run:wait(0.1), 13)
    end)

    it("from a hook before the move", function()
      local run = Character.onPlain(nil, rate):move(0, 1)
      local remove = run.hero:before("movement", leap)
      run:tick()
      remove()
      assert.movesAt(run:wait(0.1), 13)
    end)
  end)
end)

describe("Motion.advance", function()
  it("tells whether it met a wall, and whether it met a ceiling", function()
    local hero = Character.among({
      Bodies.floor(),
      Bodies.block("wall", { 1, 0, -5 }, { 2, 3, 5 }),
      Bodies.block("roof", { -5, 2, -5 }, { 5, 3, 5 }),
    })
    assert.same({ false, false }, { Motion.advance(hero, 0.1, 1, 0) })
    assert.same({ true, false }, { Motion.advance(hero, 0.1, 10, 0, { flatBase = true }) })
    hero.state.motion.y = 8
    assert.same({ false, true }, { Motion.advance(hero, 0.1, -1, 0, 0) })
  end)
end)
