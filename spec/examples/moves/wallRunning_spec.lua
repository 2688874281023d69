local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Moves = require("spec.fixtures.moves")
local Space = require("spec.fixtures.space")

local vector = Space.vector

local function wall(fields)
  return Bodies.block("wall", { 0.8, 0, -40 }, { 2, 8, 5 }, fields)
end

local SCENE = {
  mode = "wallRunning",
  bodies = { Bodies.floor(), wall() },
  tuning = { walkSpeed = 6 },
  enter = function(run)
    Moves.waitForMode(run:move(0.3, 1):tap("jump"), "wallRunning")
  end,
  finish = function(run)
    local from = run.feet()
    local rise = run:wait(0.5).feet().y - from.y
    local to = Moves.waitForMode(run, "airborne").feet()
    return { rise = rise, length = from.z - to.z, drop = from.y - to.y }
  end,
  figures = { rise = { 3 * 0.5 - 5 * 0.5 ^ 2 / 2, 0.002 }, length = { 8 * 1.2, 0.02 }, drop = { 0, 0.01 } },
}

describe("the wall run", function()
  Moves.check(it, assert, SCENE)

  it("runs one wall once in a flight, and again after a landing", function()
    local run = Moves.waitForMode(Moves.enter(SCENE), "grounded")
    assert.hasModes(run, { "grounded", "airborne", "wallRunning", "airborne", "grounded" })
    assert.equal("wallRunning", run:tap("jump"):wait(0.2).hero.mode)
  end)

  for _, rate in ipairs(Moves.RATES) do
    it(("leaps with one jump to the facing wall, and runs on that, at %d Hz"):format(rate), function()
      local facing = Bodies.block("facing", { -3, 0, -40 }, { -1.5, 8, 5 })
      local run = Moves.enter(SCENE, { bodies = { Bodies.floor(), wall(), facing } }, rate)
      run:wait(0.3):clear():move(-0.3, 1):tap("jump"):tick()
      Expect.vector(run.velocity(), { x = -5, z = -8 }, 0.01)
      assert.hasModes(run:wait(0.6), { "wallRunning", "airborne", "wallRunning" })
      assert.emits(run, "jumped", 1)
    end)

    it(("leaps within coyote time after the stick has left the wall, and once, at %d Hz"):format(rate), function()
      local function jumpsAfter(seconds)
        local run = Moves.enter(SCENE, { tuning = { walkSpeed = 6, wallKick = false } }, rate):wait(0.4):clear()
        run:move(-1, 0):wait(seconds):tap("jump"):tick():tap("jump"):tick()
        return #run:events("jumped")
      end
      assert.same({ 1, 0 }, { jumpsAfter(2 / 30), jumpsAfter(0.3) })
    end)

    it(("follows a curved wall, and flies straight off the end of a flat one, at %d Hz"):format(rate), function()
      local tower = { id = "tower", shape = "cylinder", radius = 12, height = 20, position = vector(12.6, 0, -2) }
      local run = Moves.enter(SCENE, { bodies = { Bodies.floor(), tower } }, rate):clear():wait(0.8)
      assert.hasModes(run, { "wallRunning" })
      local short = Bodies.block("wall", { 0.8, 0, -6 }, { 2, 8, 5 })
      run = Moves.waitForMode(Moves.enter(SCENE, { bodies = { Bodies.floor(), short } }, rate), "airborne")
      assert.near(-6 - 8 / rate, run.feet().z, 8 / rate + 0.05) -- It takes one whole move to miss the wall.
      Expect.atMost("the speed round the corner", run.velocity().x, 1.5)
    end)
  end

  it("does not start head-on, or on a slope", function()
    assert.hasModes(Moves.start(SCENE):move(1, 0):tap("jump"):wait(1), { "grounded", "airborne", "grounded" })
    local bank = Bodies.box("bank", vector(2, 20, 80), vector(2, 0, 0), { rotation = Space.rotation("z", -20) })
    local run = Moves.start({ bodies = { Bodies.floor(), bank } }):move(0.7, 0.7):tap("jump"):wait(1)
    assert.always(run, function(frame)
      return frame.mode ~= "wallRunning"
    end)
  end)

  it("does not start at a post that it brushes", function()
    local post = Bodies.block("post", { 0.5, 0, -2 }, { 0.7, 8, -1.8 })
    local run = Moves.start({ bodies = { Bodies.floor(), post }, tuning = SCENE.tuning }):move(0.15, 1):tap("jump")
    run:waitFor(function()
      return run.hero.wall
    end)
    assert.hasModes(run:wait(1), { "grounded", "airborne", "grounded" })
  end)

  it("ends when the stick is let go, at a wall ahead, and when the wall is removed", function()
    assert.equal("airborne", Moves.enter(SCENE):move(0, 0):tick().hero.mode)
    local run = Moves.enter(SCENE)
    run.world:add(Bodies.block("end", { -5, 0, -5 }, { 5, 8, -4 }))
    assert.near(-3.7, Moves.waitForMode(run, "airborne").feet().z, 0.01)
    run = Moves.enter(SCENE)
    run.world:remove("wall")
    assert.equal("airborne", run:tick().hero.mode)
  end)

  it("stays on a wall that draws away", function()
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(), wall({ motion = "kinematic" }) } }):clear()
    run.world:setVelocity("wall", vector(3, 0, 0))
    assert.hasModes(run:wait(1), { "wallRunning" })
    assert.near(3.5, run.feet().x, 0.01)
  end)
end)
