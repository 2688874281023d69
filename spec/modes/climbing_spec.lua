local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Garbage = require("spec.fixtures.garbage")
local Testing = require("characterController.testing")

local vector = Character.vector

local function ladder(top, thickness)
  return Bodies.sensor("ladder", { -0.5, 0, -2 }, { 0.5, top, -2 + (thickness or 0.2) }, { climb = true })
end

Character.atEachRate(describe, "climbing", function(rate)
  -- A wall 4 m high at z = -2.
  local function tower(body, position, yaw)
    local course = Testing.course():add(Bodies.block("floor", { -30, -1, -2 }, { 30, 0, 30 }))
    course:add(Bodies.block("roof", { -30, 0, -40 }, { 30, 4, -2 })):add(body or ladder(4))
    return course:run({ tuning = { climb = {}, swim = {} }, tickRate = rate, position = position, yaw = yaw })
  end

  it("is off until tuned on", function()
    local run = tower()
    run.hero:setTuning({ climb = false })
    assert.hasModes(run:move(0, 1):wait(1), { "grounded" })
  end)

  for _, size in ipairs({ { 4, 0.2 }, { 4, 0.05 }, { 5, 1 } }) do
    local name = (" of a ladder %g m high and %g m thick"):format(size[1], size[2])

    it("goes up and off the top" .. name, function()
      local run = tower(ladder(size[1], size[2]), nil, 10):move(0, 1):wait(3.5)
      assert.endsAt(run, "roof")
      assert.hasModes(run, { "grounded", "climbing", "grounded" })
    end)

    it("gets on at the top, forward or backward, and off at the bottom" .. name, function()
      for yaw, forward in pairs({ [0] = -1, [180] = 1 }) do
        local run = tower(ladder(size[1], size[2]), vector(0, 4, -3), yaw):move(0, forward):wait(1.2)
        assert.are.same({ "climbing", -2.5 }, { run.last.mode, run.last.velocity.y })
        assert.hasModes(run:clear():wait(2), { "climbing", "grounded" })
        assert.movesAt(run, 4)
      end
    end)
  end

  it("gets off on a ledge that the volume ends under", function()
    assert.endsAt(tower(ladder(3.5)):move(0, 1):wait(3.5), "roof")
  end)

  it("gets off over a coping, but waits under a balcony", function()
    local function under(overhang)
      local run = tower()
      run.world:add(Bodies.block("coping", { -9, 4, -40 }, { 9, 4.1, -2 + overhang }))
      return run:move(0, 1):wait(4)
    end
    for _, overhang in ipairs({ 0.02, 0.05, 0.3 }) do
      assert.endsAt(under(overhang), "coping")
    end
    assert.hasModes(under(0.5), { "grounded", "climbing" })
  end)

  it("hangs still, and takes the multiplier", function()
    local run = tower():move(0, 1):wait(1):move(0, 0)
    local y = run.last.position.y
    assert.endsAt(run:wait(0.5), { y = y }, 1e-9)
    run.world:add(Bodies.sensor("web", { -9, 0, -9 }, { 9, 9, 9 }, { speedMultiplier = 0.5 }))
    assert.is_near(1.25, run:move(0, 1):wait(0.2).last.velocity.y, 1e-6)
  end)

  it("leaves alone a character that walks past", function()
    assert.hasModes(tower(nil, vector(2, 0, -1.65), 90):move(0, 1):wait(1), { "grounded" })
  end)

  it("jumps off, and does not take hold again at once", function()
    local run = tower():move(0, 1):wait(1):clear():tap("jump"):wait(0.35)
    assert.hasModes(run, { "climbing", "airborne" })
    assert.emits(run, "jumped", 1)
    assert.reaches(run, { z = -1.4 })
  end)

  it("lets go on crouch", function()
    assert.endsAt(tower():move(0, 1):wait(1):move(0, 0):tap("crouch"):wait(1), { y = 0 })
  end)

  it("waits at a top that leads nowhere", function()
    local run = tower(ladder(2)):move(0, 1):wait(3)
    assert.hasModes(run, { "grounded", "climbing" })
    assert.endsAt(run, { y = 1.9 }, 0.11)
    assert.are.equal(0, run.last.velocity.y)
  end)

  it("leads out of water", function()
    local run = tower()
    run.world:add(Bodies.sensor("water", { -9, 0, -2 }, { 9, 2, 9 }, { swim = true }))
    assert.hasModes(run:move(0, 1):wait(4), { "grounded", "swimming", "climbing", "grounded" })
  end)

  it("follows a free ladder that moves", function()
    local rope = Bodies.sensor("rope", { -0.1, 0, 9.9 }, { 0.1, 9, 10.1 }, { climb = true })
    rope.motion = "kinematic"
    local run = tower(rope, vector(0, 0, 11)):move(0, 1):wait(1):move(0, 0):tick()
    local from = run.last.position
    run.world:setVelocity("rope", vector(3, 1, 2))
    assert.endsAt(run:wait(1), { x = from.x + 3, y = from.y + 1, z = from.z + 2 }, 0.001)
  end)
end)

describe("climbing", function()
  it("works under another up, and hangs with no garbage", function()
    local floor, roof =
      Bodies.block("floor", { -9, -1, -9 }, { 9, 0, 9 }), Bodies.block("roof", { -9, 0, -40 }, { 9, 4, -2 })
    local hero = Character.amongZUp({ floor, roof, ladder(4) }, { tuning = { climb = {} } })
    hero.input:setMove(0, 1)
    Character.wait(hero, 1)
    hero.input:setMove(0, 0)
    assert.are.same({ "climbing", 0 }, { hero.mode, Garbage.perTick(hero.sim) })
    hero.input:setMove(0, 1)
    Character.wait(hero, 3)
    assert.are.equal("roof", hero.support)
  end)
end)
