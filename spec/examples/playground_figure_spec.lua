local Playground = require("spec.fixtures.playground")
local cc = require("characterController")

local ANKLE = 0.08

local function between(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

describe("the playground's figure #lua54", function()
  local sim, hero, cast

  Playground.install(setup, teardown)

  local function spawn(tuning, floor)
    sim = cc.Simulation.new({ world = cc.World.new() })
    floor = floor or {}
    floor.shape, floor.size = "box", floor.size or { x = 200, y = 1, z = 200 }
    floor.position = floor.position or { x = 0, y = -0.5, z = 0 }
    sim.world:add(floor)
    hero, cast = sim:spawn({ tuning = tuning }), require("game.cast").new(sim)
  end

  --- Gives the bones' positions as the last frame has them.
  local function run(frames, rate)
    for _ = 1, frames do
      sim:advance(1 / (rate or 60))
      cast:update(1 / (rate or 60))
    end
    local places = {}
    for name, bone in pairs(cast:bonesOf(hero)) do
      places[name] = bone.position
    end
    return places
  end

  for name, case in pairs({
    ["a stroll"] = { tuning = { walkSpeed = 1.2 } },
    ["a walk"] = {},
    ["a run"] = { hold = "run" },
    ["a crouch"] = { hold = "crouch" },
    ["a sidestep"] = { tuning = { walkSpeed = 2 }, move = { 1, 0 } },
    ["a walk backward"] = { tuning = { walkSpeed = 2 }, move = { 0, -1 } },
    ["a giant's walk"] = { tuning = { height = 3.6, radius = 0.6 }, scale = 2 },
  }) do
    for _, rate in ipairs({ 60, 144 }) do
      it(("keeps a planted foot still in %s at %d frames a second"):format(name, rate), function()
        spawn(case.tuning)
        hero.input:setMove(table.unpack(case.move or { 0, 1 }))
        if case.hold then
          hero.input:press(case.hold)
        end
        local before, planted, down = run(2 * rate, rate).leftFoot, 0, ANKLE * (case.scale or 1) + 1e-4
        for _ = 1, 2 * rate do
          local foot = run(1, rate).leftFoot
          if foot.y < down and before.y < down then
            planted = planted + 1
            assert.is.near(0, between(foot, before) * rate, 0.05)
          end
          before = foot
        end
        assert.is_true(planted > 0.3 * rate and planted < 1.5 * rate)
      end)
    end
  end

  it("stands still on a belt that carries it", function()
    spawn({}, { surface = { conveyor = { x = 3, y = 0, z = 0 } } })
    run(60)
    for _ = 1, 30 do
      local bones = run(1)
      assert.is.near(ANKLE, bones.leftFoot.y, 1e-3)
      assert.is.near(0.24, bones.rightFoot.x - bones.leftFoot.x, 1e-3)
    end
  end)

  it("faces its move, and leans into a start and into a turn", function()
    spawn({ facing = "move", turnRate = 180 })
    run(30)
    hero.input:setMove(0, 1)
    local starting, going = run(7), run(90)
    assert.is_true(starting.hips.z - starting.head.z > going.hips.z - going.head.z + 0.05)
    hero.input:setMove(-1, 0)
    local turning = run(28)
    assert.is_true(turning.head.z > turning.hips.z + 0.03)
    local turned = run(90)
    assert.is.near(-0.2, turned.rightThigh.z - turned.leftThigh.z, 1e-3)
  end)

  it("ducks in a crouch, and gives at the knees by how hard it lands", function()
    spawn({})
    local standing = run(30).hips.y
    local function lowestAfterFall(height)
      hero:teleport({ x = 0, y = height, z = 0 })
      local lowest = math.huge
      for _ = 1, 120 do
        lowest = math.min(lowest, run(1).hips.y)
      end
      return lowest
    end
    local soft, hard = lowestAfterFall(0.5), lowestAfterFall(4)
    assert.is_true(soft < standing - 0.05 and hard < soft - 0.1)
    hero.input:press("crouch")
    assert.is_true(run(60).head.y < hero.height - 0.3)
  end)

  it("stands along another up", function()
    spawn(
      { up = { x = 1, y = 0, z = 0 }, gravity = 20 },
      { size = { x = 1, y = 9, z = 9 }, position = { x = -0.5, y = 0, z = 0 } }
    )
    local bones = run(30)
    assert.is.near(ANKLE, bones.leftFoot.x, 1e-3)
    assert.is.near(1.45, bones.head.x, 0.02)
  end)

  it("has a pose of its own for each mode, from the stats alone, and reaches it with no jump", function()
    local Animator, Skeleton, seen = require("figure.animator"), require("figure.skeleton"), {}
    local modes = { "airborne", "sliding", "dashing", "mantling", "swimming", "climbing", "flying" }
    for _, move in ipairs(require("moves").LIST) do
      table.insert(modes, move.name)
    end
    for _, mode in ipairs(modes) do
      local stats = { mode = "grounded", grounded = true, forwardSpeed = 3, sideSpeed = 0, upSpeed = 0, distance = 0 }
      stats.turnRate, stats.slopeAngle, stats.wallSide, stats.timeGrounded, stats.timeInMode = 0, 0, 0, 9, 0
      local animator, head = Animator.new(), nil
      for frame = 1, 480 do
        if frame == 240 then
          stats.mode, stats.grounded = mode, false
        end
        animator:update(stats, 1 / 240, 1)
        local now = Skeleton.solve(animator.pose).head.position
        assert.is_true(between(now, head or now) < (frame == 240 and 0.05 or 0.2), mode)
        head = now
      end
      local hand = Skeleton.solve(animator.pose).rightHand.position
      for other, place in pairs(seen) do
        assert.is_true(between(hand, place) > 0.02, mode .. " looks like " .. other)
      end
      seen[mode] = hand
    end
  end)
end)
