local Bodies = require("spec.fixtures.bodies")
local Moves = require("spec.fixtures.moves")
local Space = require("spec.fixtures.space")

local vector = Space.vector

local SCENE = {
  mode = "pounding",
  bodies = { Bodies.floor() },
  position = vector(0, 10, 0),
  enter = function(run)
    run:move(0, 1):tap("pound"):tick()
  end,
  finish = function(run)
    local function heightAt(seconds)
      return run:wait(seconds - run.hero.state.time).feet().y
    end
    local hover, drop = heightAt(1 / 6), heightAt(0.5)
    local drift = run:waitFor("pounded").feet():horizontalLength()
    local peak = 0
    for _, frame in ipairs(run:move(0, 0):clear():press("jump"):waitFor("landed").frames) do
      peak = math.max(peak, run.feet(frame).y)
    end
    return { hover = hover, drop = drop, drift = drift, peak = peak }
  end,
  figures = {
    hover = { 10, 1e-4 },
    drop = { 10 - 25 * 0.3, 0.001 },
    drift = { 0, 0.001 },
    peak = { 1.1 * 1.3 ^ 2, 0.005 },
  },
}

describe("the ground pound", function()
  Moves.check(it, assert, SCENE)

  it("names what it hit, once, and a later jump is an ordinary one", function()
    local run = Moves.enter(SCENE):move(0, 0):wait(1)
    assert.emits(run, "pounded", 1)
    assert.equal("floor", run:events("pounded")[1].id)
    assert.peaksAt(run:clear():press("jump"):wait(1), 1.1)
  end)

  it("goes on down when the floor is removed, and ends in water", function()
    local run = Moves.enter(
      SCENE,
      { bodies = { Bodies.floor(), Bodies.sensor("sea", { -9, -30, -9 }, { 9, -2, 9 }, { swim = true }) } }
    )
    run.world:remove("floor")
    assert.hasModes(run:wait(1), { "airborne", "pounding", "swimming" })
  end)

  it("is thrown up by a spring", function()
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(100, { surface = { bounce = 12 } }) } }):waitFor("pounded")
    assert.peaksAt(run:clear():wait(0.8), 12 ^ 2 / 40, 0.25)
  end)

  it("hits a lift that is going down", function()
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(100, { motion = "kinematic" }) } })
    run.world:setVelocity("floor", vector(0, -5, 0))
    assert.equal("floor", run:waitFor("pounded").hero.support)
  end)
end)
