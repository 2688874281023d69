local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Moves = require("spec.fixtures.moves")
local Space = require("spec.fixtures.space")

local vector = Space.vector

local ANCHOR, ROPE = vector(0, 10, -4), 5

--- The character's middle starts 4 m before the anchor and 3 m under it, at rest.
local SCENE = {
  mode = "swinging",
  bodies = { Moves.anchor("anchor", ANCHOR) },
  position = vector(0, 7 - 0.9, 0),
  tuning = { swing = { drag = 0.001 } },
  enter = function(run)
    run:tap("grab"):tick()
  end,
  finish = function(run)
    local fastest, furthest, stretch = 0, 0, 0
    for _, frame in ipairs(run:wait(5.2).frames) do
      local feet = run.feet(frame)
      fastest, furthest = math.max(fastest, frame.speed), math.min(furthest, frame.time > 4 and feet.z or 0)
      stretch = math.max(stretch, math.abs((feet + vector(0, 0.9, 0) - ANCHOR):length() - ROPE))
    end
    return { fastest = fastest, furthest = furthest, stretch = stretch, place = run.feet().z }
  end,
  -- It falls 2 m, and swings as far out on the other side. A swing of this width there and back takes 3.32 s.
  figures = {
    fastest = { math.sqrt(2 * 20 * 2), 0.03 },
    furthest = { -8, 0.02 },
    stretch = { 0, 0.001 },
    place = { -7.73, 0.1 },
  },
}

describe("the rope swing", function()
  Moves.check(it, assert, SCENE)

  for _, rate in ipairs(Moves.RATES) do
    it(("flies on at the swing's speed after a jump, at %d Hz"):format(rate), function()
      local run = Moves.enter(SCENE, nil, rate):wait(5 / 6 - 1 / rate):tap("jump"):tick()
      assert.same({ "airborne", "rope" }, { run.hero.mode, run:events("jumped")[1].kind })
      Expect.vector(run:wait(0.5 - 1 / rate).velocity(), { y = 4 - 10, z = -8.94 }, 0.1)
    end)
  end

  it("keeps the swing's rise when the jump is only tapped", function()
    local run = Moves.enter(SCENE, { tuning = { jumpCutMultiplier = 0.3 } }):wait(1.2)
    local rise = run.velocity().y
    Expect.atLeast("the rise", rise, 2)
    assert.near(rise + 4 - 2, run:tap("jump"):wait(0.1).velocity().y, 0.2)
  end)

  it("is pumped higher by the stick, and dies down without it", function()
    local function reachAfter(pumps)
      local run, furthest = Moves.enter(SCENE, { tuning = {} }), 0
      for tick = 1, 360 do
        run:move(0, pumps and (run.velocity().z < 0 and 1 or -1) or 0):tick()
        furthest = math.min(furthest, tick > 200 and run.feet().z or 0)
      end
      return furthest
    end
    Expect.atMost("pumped", reachAfter(true), -8.5)
    Expect.atLeast("left alone", reachAfter(false), -7.5)
  end)

  it("ropes no anchor that is too far, below or hidden, and takes the one in sight", function()
    local bodies = { Moves.anchor("far", vector(0, 16, -4)), Moves.anchor("below", vector(0, 5, -1)), SCENE.bodies[1] }
    table.insert(bodies, Bodies.block("screen", { -0.5, 7, -2.2 }, { 0.5, 12, -2 }))
    assert.equal("airborne", Moves.start({ bodies = bodies, position = SCENE.position }):tap("grab"):tick().hero.mode)
    table.insert(bodies, Moves.anchor("aside", vector(3, 10, -2)))
    assert.equal("aside", Moves.enter(SCENE, { bodies = bodies }).hero.state.modeData.swinging.id)
  end)

  it("goes along with an anchor that moves", function()
    local run = Moves.enter(SCENE, { bodies = { Moves.anchor("anchor", ANCHOR, { motion = "kinematic" }) } })
    run.world:setVelocity("anchor", vector(6, 0, 0))
    assert.near(ROPE, (run:wait(2).feet() + vector(-12, 0.9, 0) - ANCHOR):length(), 0.001)
  end)

  it("drops with no jerk when the anchor is removed or teleported", function()
    for _, method in ipairs({ "remove", "setTransform" }) do
      local run = Moves.enter(SCENE)
      run.world[method](run.world, "anchor", vector(0, 30, 0))
      assert.equal("airborne", run:tick().hero.mode)
      Expect.atMost("speed", run.velocity():length(), 1)
    end
  end)

  it("is stopped by a wall, and ends on the ground", function()
    local run = Moves.enter(SCENE)
    run.world:add(Bodies.block("wall", { -5, 0, -4 }, { 5, 7, -3 }))
    assert.near(-2.7, run:wait(3).feet().z, 0.01)
    assert.equal("swinging", run.hero.mode)
    run = Moves.enter(SCENE)
    run.world:add(Bodies.block("ground", { -5, 0, -9 }, { 5, 4.5, 5 }))
    assert.equal("grounded", run:wait(1).hero.mode)
  end)
end)
