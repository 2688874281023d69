local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Moves = require("spec.fixtures.moves")
local Space = require("spec.fixtures.space")

local vector = Space.vector

--- Ground through the origin that goes down toward -Z.
local function hill(degrees, fields)
  local rotation = Space.rotation("x", -degrees)
  local body = Bodies.box("hill", vector(60, 2, 200), rotation:apply(vector(0, -1, 0)), fields)
  body.rotation = rotation
  return body
end

local function startAt8(run)
  run:move(0, 1):wait(0.5):press("crouch"):tick()
end

local SCENE = {
  mode = "crouchSliding",
  bodies = { hill(25) },
  position = vector(0, 0.031, 0),
  tuning = { walkSpeed = 8, crouchMultiplier = 0.2 },
  enter = startAt8,
  finish = function(run)
    local gone = -run:wait(1.5 - run.hero.state.time).feet().z - 4
    return { gone = gone, speed = -run.velocity().z, height = run.hero.height }
  end,
}
local GAIN = 20 * Space.sin(25) * Space.cos(25) - 4
SCENE.figures = { gone = { 8 + GAIN / 2, 0.02 }, speed = { 8 + GAIN, 0.07 }, height = { 1, 0 } }

local LEVEL = { bodies = { Bodies.floor() }, position = Space.ZERO }

describe("the crouch slide", function()
  Moves.check(it, assert, SCENE)

  for _, rate in ipairs(Moves.RATES) do
    it(("slows from 8 to 2 m/s in 7.5 m on the level, and then walks, at %d Hz"):format(rate), function()
      local run = Moves.waitForMode(Moves.enter(SCENE, LEVEL, rate), "grounded")
      assert.near(-4 - 7.5, run.feet().z, 0.07)
      assert.hasModes(run:clear():wait(1), { "grounded" })
    end)

    it(("gains as much under slopeSpeed = surface, at %d Hz"):format(rate), function()
      local run = Moves.enter(SCENE, { tuning = { walkSpeed = 8, slopeSpeed = "surface" } }, rate):wait(1 - 1 / rate)
      assert.near(8 + GAIN, -run.velocity().z / Space.cos(25), 0.1)
    end)
  end

  it("dies quickly uphill, and has a top speed downhill", function()
    local run = Moves.enter(SCENE, { bodies = { hill(-25) } })
    assert.equal("grounded", run:wait(0.6).hero.mode)
    assert.movesAt(Moves.enter(SCENE):wait(4), 20)
  end)

  it("does not start from a walk, and ends when the character stands up", function()
    local run = Moves.start(LEVEL)
    startAt8(run)
    assert.hasModes(run:wait(0.5), { "grounded" })
    assert.equal("grounded", Moves.enter(SCENE):release("crouch"):tick().hero.mode)
  end)

  it("bends toward the stick without gaining speed", function()
    local run = Moves.enter(SCENE, LEVEL):move(1, 0):wait(0.5)
    Expect.atLeast("the speed to the right", run.velocity().x, 2)
    assert.movesAt(run, 6, 0.1)
  end)

  it("keeps its speed through a jump, and slides on after it", function()
    local run = Moves.enter(SCENE, LEVEL):clear():tap("jump"):wait(0.5)
    assert.movesAt(run, 8, 0.15)
    assert.hasModes(run:wait(0.3), { "crouchSliding", "airborne", "grounded", "crouchSliding" })
  end)

  it("goes under a low roof, and stops at a wall", function()
    local run = Moves.enter(SCENE, LEVEL)
    run.world:add(Bodies.block("roof", { -2, 1.1, -7 }, { 2, 3, -5 }))
    run.world:add(Bodies.block("wall", { -2, 0, -10 }, { 2, 3, -9 }))
    assert.endsAt(Moves.waitForMode(run, "grounded"), { z = -8.7 })
  end)

  it("slides as far on a moving deck, and falls when that is removed", function()
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(100, { motion = "kinematic" }) }, position = Space.ZERO })
    run.world:setVelocity("floor", vector(5, 0, 0))
    Expect.vector(run:wait(1 - 1 / 60).feet(), { x = 5 - 5 / 60, z = -4 - 6 }, 0.01)
    run.world:remove("floor")
    assert.equal("airborne", run:tick().hero.mode)
  end)
end)
