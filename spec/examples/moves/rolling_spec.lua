local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Moves = require("spec.fixtures.moves")
local Space = require("spec.fixtures.space")

local vector = Space.vector

local SCENE = {
  mode = "rolling",
  bodies = {
    Bodies.floor(),
    Bodies.block("beam", { -3, 0.75, -2.2 }, { 3, 3, -2 }),
    Bodies.block("foe", { -1, 0, -3 }, { 1, 2, -2.5 }, { group = Moves.TARGET }),
  },
  enter = function(run)
    run:tap("roll"):tick()
  end,
  finish = function(run)
    local midway, low = -run:wait(1 / 3 - run.hero.state.time).feet().z, run.hero.height
    return { midway = midway, low = low, gone = -run:wait(0.5).feet().z, height = run.hero.height }
  end,
  figures = { midway = { 4 * 0.8, 0.001 }, low = { 0.7, 0 }, gone = { 4, 0.001 }, height = { 1.8, 0 } },
}

local OPEN = { bodies = { Bodies.floor() } }

describe("the roll", function()
  Moves.check(it, assert, SCENE)

  for _, facing in ipairs({ "move", "view", "manual" }) do
    it(("goes along the stick and cannot be steered, with facing = %s"):format(facing), function()
      local run = Moves.start({ bodies = OPEN.bodies, tuning = { facing = facing } }):move(1, 0):tap("roll"):tick()
      assert.endsAt(Moves.waitForMode(run:move(0, 1):look(50, 0), "grounded"), { x = 4, z = 0 })
    end)
  end

  it("is stopped by a wall, and by a foe once it is over", function()
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(), Bodies.block("wall", { -3, 0, -3 }, { 3, 2, -2 }) } })
    assert.endsAt(run:wait(1), { z = -1.7 })
    assert.endsAt(Moves.enter(SCENE):wait(1):move(0, -1):wait(1), { z = -3.3 })
  end)

  it("stays low under a roof until it has walked out", function()
    local run =
      Moves.enter(SCENE, { bodies = { Bodies.floor(), Bodies.block("roof", { -3, 0.75, -5 }, { 3, 3, -1 }) } })
    Expect.atMost("height", run:wait(1).hero.height, 0.75)
    assert.equal(1.8, run:move(0, 1):wait(1.5).hero.height)
  end)

  it("falls off an edge, and goes its whole way", function()
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(2) } })
    assert.near(-4, Moves.waitForMode(run, "airborne").feet().z, 0.001)
    Expect.atMost("height", run.feet().y, -1)
  end)

  it("is cut short by a jump", function()
    local run = Moves.enter(SCENE, OPEN):wait(0.2):tap("jump"):tick()
    local z = run.feet().z
    assert.equal("airborne", run.hero.mode)
    assert.endsAt(run:wait(1), { y = 0, z = z })
  end)

  it("runs on at full speed, also where speed has to build up", function()
    local run = Moves.enter(SCENE, { bodies = OPEN.bodies, tuning = { groundModel = "friction" } }):move(0, 1)
    assert.movesAt(Moves.waitForMode(run, "grounded"):tick(), 4)
  end)

  it("goes its whole way along a plane", function()
    local run = Moves.start({ bodies = OPEN.bodies, tuning = { plane = { normal = vector(0, 0, 1) } } })
    assert.endsAt(run:move(1, 1):tap("roll"):tick():move(0, 0):wait(1), { x = 4, z = 0 })
  end)

  it("goes as far on a moving deck", function()
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(100, { motion = "kinematic" }) } })
    run.world:setVelocity("floor", vector(5, 1, 0))
    assert.endsAt(run:wait(1), { x = 5, y = 1, z = -4 })
  end)
end)
