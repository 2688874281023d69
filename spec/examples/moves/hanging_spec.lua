local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Moves = require("spec.fixtures.moves")
local Space = require("spec.fixtures.space")

local vector = Space.vector

local function wall(fields)
  return Bodies.block("wall", { -3, 0, -4 }, { 3, 2.4, -1 }, fields)
end

local SCENE = {
  mode = "hanging",
  bodies = { Bodies.floor(), wall() },
  enter = function(run)
    Moves.waitForMode(run:move(0, 1):wait(0.5):tap("jump"), "hanging"):move(0, 0):wait(0.5)
  end,
  finish = function(run)
    local height, shimmy = run.feet().y, run:move(1, 0):wait(1).feet().x
    local last = run:wait(2).feet().x
    local top = Moves.waitForMode(run:move(0, 0):tap("jump"), "grounded"):wait(0.3).feet()
    return { height = height, shimmy = shimmy, last = last, topY = top.y, topZ = top.z }
  end,
  figures = {
    height = { 2.4 - 1.5, 0.002 },
    shimmy = { 1.5, 0.005 },
    last = { 2.93, 0.03 },
    topY = { 2.4, 0.002 },
    topZ = { -1.3, 0.01 },
  },
}

describe("the ledge hang", function()
  Moves.check(it, assert, SCENE)

  it("faces the wall while it shimmies", function()
    assert.near(0, Moves.enter(SCENE):move(-1, 0):wait(0.5).hero.facing, 0.01)
  end)

  it("lets go at a crouch, although the stick is toward the wall", function()
    local run = Moves.enter(SCENE):clear():move(0, 1):tap("crouch"):wait(1)
    assert.hasModes(run, { "hanging", "airborne", "grounded" })
  end)

  it("catches nothing with the stick at rest, or on a wall with no lip in reach", function()
    local idle = Moves.start(SCENE):move(0, 1):wait(0.5):move(0, 0):tap("jump"):wait(1)
    assert.hasModes(idle, { "grounded", "airborne", "grounded" })
    local low, high = Bodies.toMesh(wall()), Bodies.toMesh(Bodies.block("upper", { -3, 2.4, -4 }, { 3, 6, -1 }))
    local sheer = Moves.start({ bodies = { Bodies.floor(), low, high } }):move(0, 1):wait(0.5):tap("jump"):wait(1)
    assert.hasModes(sheer, { "grounded", "airborne", "grounded" })
  end)

  it("catches a thin shelf from a fall of 40 m at 30 Hz", function()
    local shelf = Bodies.block("shelf", { -3, 2.3, -4 }, { 3, 2.4, -0.31 })
    local run = Moves.start({ bodies = { shelf }, position = vector(0, 40, 0) }, 30):wait(1.8):move(0, 0.01):wait(1.2)
    assert.equal("hanging", run.hero.mode)
    assert.near(0.9, run.hero.position.y, 0.002)
  end)

  it("keeps hanging when there is no room to mantle", function()
    local roof = Bodies.block("roof", { -3, 3.2, -4 }, { 3, 4, -1 })
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(), wall(), roof } }):clear():tap("jump"):wait(1)
    assert.hasModes(run, { "hanging" })
  end)

  it("uses up the press that starts a mantle", function()
    assert.equal("nothing was refused", (Moves.enter(SCENE):tap("traverse"):tick().hero:explain()))
  end)

  it("shimmies round a tower", function()
    local tower = { id = "tower", shape = "cylinder", radius = 2, height = 4.8, position = vector(0, 0, -3) }
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(), tower } }):clear():move(1, 0):wait(1.5)
    assert.hasModes(run, { "hanging" })
    assert.near(2.3, (run.feet() - tower.position):horizontalLength(), 0.02)
    Expect.atLeast("the turn", run.hero.facing, 40)
  end)

  it("goes along with a wall that moves and turns, and mantles onto it", function()
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(), wall({ motion = "kinematic" }) } })
    run.world:setVelocity("wall", vector(2, 1, 0), vector(0, 90, 0))
    Expect.vector(run:wait(1).feet(), { x = 2 + 1.8, y = 1.9, z = -2.5 }, 0.01)
    assert.equal("wall", run:tap("traverse"):wait(1).hero.support)
  end)

  it("drops when the wall is removed or teleported", function()
    for _, method in ipairs({ "remove", "setTransform" }) do
      local run = Moves.enter(SCENE)
      run.world[method](run.world, "wall", vector(20, 0, 0))
      assert.endsAt(run:wait(1), { x = 0, y = 0, z = -0.7 })
    end
  end)
end)
