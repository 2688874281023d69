local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Moves = require("spec.fixtures.moves")
local Space = require("spec.fixtures.space")

local vector = Space.vector

local function level(fields)
  return Moves.rail("level", vector(0, 5, 1), vector(0, 5, -8), fields)
end

--- A level rail, one that drops 3 m, and one that bends left by 20 degrees.
local function track(fields)
  local bend = vector(-Space.sin(20), 0, -Space.cos(20))
  return {
    level(fields),
    Moves.rail("slope", vector(0, 5, -8), vector(0, 2, -18), fields),
    Moves.rail("bend", vector(0, 2, -18), vector(0, 2, -18) + bend * 10, fields),
  }
end

local SCENE = {
  mode = "grinding",
  bodies = track(),
  position = vector(0.15, 6, 0),
  enter = function(run)
    Moves.waitForMode(run, "grinding")
  end,
  finish = function(run)
    local from = run.feet()
    local feet = run:wait(0.5).feet()
    local velocity = run:wait(1.8).velocity()
    assert.hasModes(run:clear():wait(0.5), { "grinding", "airborne" })
    local heading = math.deg(math.atan(velocity.x / velocity.z))
    return { gone = from.z - feet.z, x = feet.x, y = feet.y, speed = velocity:length(), heading = heading }
  end,
  figures = {
    gone = { 4, 0.001 },
    x = { 0, 0.001 },
    y = { 5.1, 0.001 },
    speed = { math.sqrt(8 ^ 2 + 2 * 20 * 3), 0.2 },
    heading = { 20, 0.1 },
  },
}

describe("the rail grind", function()
  Moves.check(it, assert, SCENE)

  for what, fields in pairs({ solid = {}, sensor = { sensor = true } }) do
    for _, rate in ipairs(Moves.RATES) do
      it(("rides %s rails from a high fall without a break, at %d Hz"):format(what, rate), function()
        local run = Moves.enter(SCENE, { bodies = track(fields), position = vector(0, 15, 0) }, rate)
        assert.hasModes(run:clear():wait(2.4), { "grinding" })
        assert.emits(run, "landed", 0)
      end)
    end
  end

  it("goes the way that the character comes, keeps a higher speed, and faces along the rail", function()
    local run = Moves.start({ bodies = { level() }, position = vector(0, 5.6, -7.5) })
    run.hero:launch(vector(0, 0, 12))
    Moves.waitForMode(run, "grinding"):wait(0.4)
    Expect.vector(run.velocity(), { x = 0, z = 12 }, 0.01)
    assert.near(180, run.hero.facing % 360, 0.01)
  end)

  it("hops, and comes down on the rail again", function()
    local long = Moves.rail("long", vector(0, 5, 1), vector(0, 5, -30))
    local run = Moves.enter(SCENE, { bodies = { long } }):wait(0.5):clear():tap("jump"):wait(1)
    assert.hasModes(run, { "grinding", "airborne", "grinding" })
    assert.peaksAt(run, 1.1)
  end)

  it("keeps a rail's rise when the jump is only tapped", function()
    local uphill = Moves.rail("uphill", vector(0, 4.5, 1), vector(0, 10.5, -7))
    local run = Moves.enter(SCENE, { bodies = { uphill }, tuning = { jumpCutMultiplier = 0.1 } }):wait(0.4)
    Expect.atLeast("the rise", run:tap("jump"):tick(2).velocity().y, 8 * 0.6 - 1)
  end)

  it("catches a rail that runs along a wall which the character brushes", function()
    local wall = Bodies.block("wall", { 0.35, 0, -20 }, { 2, 20, 5 })
    local run = Moves.start({ bodies = { level(), wall }, position = vector(0, 7, 0) }):move(1, 0)
    assert.hasModes(Moves.waitForMode(run, "grinding"):clear():wait(0.5), { "grinding" })
  end)

  it("flies over a short gap onto the next rail", function()
    local beyond = Moves.rail("beyond", vector(0, 4.8, -9.5), vector(0, 4.8, -30))
    local run = Moves.enter(SCENE, { bodies = { level(), beyond } }):clear():wait(2)
    assert.hasModes(run, { "grinding", "airborne", "grinding" })
    assert.movesAt(run, 8)
  end)

  it("goes along with a rail that moves, and drops when it is removed", function()
    local run = Moves.enter(SCENE, { bodies = { level({ motion = "kinematic" }) } }):wait(0.3)
    run.world:setVelocity("level", vector(4, 2, 0))
    Expect.vector(run:wait(0.5).feet(), { x = 2, y = 6.1 }, 0.002)
    run.world:remove("level")
    assert.equal("airborne", run:tick().hero.mode)
  end)

  it("ends at a wall across the rail", function()
    local run = Moves.enter(SCENE, { bodies = { level(), Bodies.block("wall", { -2, 0, -5 }, { 2, 9, -4 }) } })
    assert.endsAt(run:wait(2), { y = 5.1, z = -3.7 })
    assert.equal("grounded", run.hero.mode)
  end)
end)
