local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Moves = require("spec.fixtures.moves")
local Space = require("spec.fixtures.space")

local vector = Space.vector

local function dummy(position, fields)
  local body = Bodies.ball(fields)
  body.id, body.radius, body.position, body.group = "dummy", 0.5, position, Moves.TARGET
  return body
end

--- The dummy is 5 m away, and the lunge stops 0.5 + 0.3 + 0.3 m short of its centre.
local SCENE = {
  mode = "lunging",
  bodies = { Bodies.floor(), dummy(vector(3, 0.9, -4)) },
  enter = function(run)
    run:tap("lunge"):tick()
  end,
  finish = function(run)
    local midway = run:wait(1 / 6 - run.hero.state.time).feet():length()
    local feet = run:wait(0.5).feet()
    assert.emits(run, "lunged", 1)
    return { midway = midway, x = feet.x, z = feet.z, facing = run.hero.facing, speed = run.velocity():length() }
  end,
  figures = {
    midway = { 3.9 * (1 - (1 - 1 / 6 / 0.3) ^ 2), 0.001 },
    x = { 3.9 * 0.6, 0.001 },
    z = { -3.9 * 0.8, 0.001 },
    facing = { -math.deg(math.atan(3 / 4)), 0.01 },
    speed = { 0, 0.001 },
  },
}

describe("the lunge", function()
  Moves.check(it, assert, SCENE)

  for _, rate in ipairs(Moves.RATES) do
    it(("reaches a target that moves, at %d Hz"):format(rate), function()
      local bodies = { Bodies.floor(), dummy(vector(0, 0.9, -5), { motion = "kinematic" }) }
      local run = Moves.enter(SCENE, { bodies = bodies }, rate)
      run.world:setVelocity("dummy", vector(6, 0, -3))
      local middle = run:waitFor("lunged").feet() + vector(0, 0.9, 0)
      assert.near(1.1, (middle - Space.copy((run.world:getTransform("dummy")))):length(), 0.001)
    end)
  end

  it("reaches a target in the air, and then falls", function()
    local run = Moves.enter(SCENE, { bodies = { Bodies.floor(), dummy(vector(0, 3.9, -4)) } }):waitFor("lunged")
    Expect.vector(run.feet(), { y = 3.9 * 0.6, z = -3.9 * 0.8 }, 0.001)
    assert.endsAt(run:wait(1), { y = 0, z = -3.9 * 0.8 })
  end)

  it("reaches a low target, and another character", function()
    assert.emits(Moves.enter(SCENE, { bodies = { Bodies.floor(), dummy(vector(0, 0.2, -5)) } }):wait(1), "lunged", 1)
    local run = Moves.start({ bodies = { Bodies.floor() } })
    run.sim:spawn({ id = "foe", position = vector(0, 0, -6), group = Moves.TARGET })
    assert.endsAt(run:tap("lunge"):waitFor("lunged"), { z = -6 + 0.9 })
    assert.equal("foe", run:events("lunged")[1].id)
  end)

  it("does not start without a target ahead", function()
    local run = Moves.start(SCENE):move(0, -1):tap("lunge"):tick()
    assert.equal("grounded", run.hero.mode)
  end)

  it("is stopped by a low wall, and does not arrive", function()
    local run = Moves.enter(SCENE)
    run.world:add(Bodies.block("fence", { -9, 0, -2.2 }, { 9, 0.7, -2 }))
    assert.endsAt(run:wait(1), { y = 0, z = -1.7 })
    assert.emits(run, "lunged", 0)
  end)

  it("stops where it is when the target is removed or teleported", function()
    for _, method in ipairs({ "remove", "setTransform" }) do
      local run = Moves.enter(SCENE):tick(3)
      local feet = run.feet()
      run.world[method](run.world, "dummy", vector(0, 0.9, -40))
      assert.endsAt(run:wait(1), { x = feet.x, z = feet.z })
      assert.emits(run, "lunged", 0)
    end
  end)
end)
