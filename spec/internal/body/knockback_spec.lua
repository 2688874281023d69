local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

local vector, block = Character.vector, Bodies.block

Character.atEachRate(describe, "addVelocity", function(rate)
  local function start(course, y, tuning)
    tuning.airModel, tuning.airControlFactor = "momentum", 0
    return course:run({ tickRate = rate, tuning = tuning, position = vector(0, y, 0) })
  end
  local function atSea(y, tuning)
    local sea = Bodies.sensor("sea", { -50, -50, -50 }, { 50, 0, 50 }, { swim = true })
    local run = start(Testing.course():add(sea), y, tuning)
    run.world:remove("start")
    return run
  end
  local function wall(height)
    return Testing.course():add(Bodies.floor()):add(block("wall", { -9, 0, -9 }, { 9, height, -0.3 }))
  end
  local function dash(y)
    return start(Testing.course():add(Bodies.floor()), y, { dash = {} }):tap("dash"):tick(1)
  end

  -- Each starts a move that goes on for at least 0.15 s with no input.
  local HOLDS = {
    ["a ground dash"] = function()
      return dash(0)
    end,
    ["an air dash"] = function()
      return dash(5)
    end,
    ["a mantle"] = function()
      return start(wall(1), 0, { mantle = {} }):tap("traverse"):wait(0.1)
    end,
    ["a climb"] = function()
      local course = wall(9):add(Bodies.sensor("ladder", { -1, 0, -0.3 }, { 1, 9, 0 }, { climb = true }))
      return start(course, 0, { climb = {} }):move(0, 1):wait(1):move(0, 0):tick(1)
    end,
  }
  local function clamber()
    local run = atSea(-1.4, { swim = {} })
    run.world:add(block("bank", { -9, -9, -9 }, { 9, 0.6, -0.3 }))
    return run:tick(1):tap("jump"):wait(0.4)
  end

  local function blow(run, seconds)
    for _ = 1, seconds * rate do
      run.hero:addVelocity(vector(10 / rate, 10 / rate, 10 / rate))
      run:tick(1)
    end
    return run
  end

  for name, hold in pairs(HOLDS) do
    it("throws the character out of " .. name, function()
      local run = hold()
      local from = run.last.position
      run:clear().hero:addVelocity(vector(3, 6, 10))
      assert.endsAt(run:wait(0.3), { x = from.x + 0.9, y = from.y + 0.9, z = from.z + 3 }, 0.001)
      assert.equal("airborne", run.hero.mode)
    end)

    it("ends " .. name .. " by a level push", function()
      local run = hold()
      run.hero:addVelocity(vector(0, 0, 2))
      assert.near(2, run.hero.velocity.z, 1e-6)
      assert.equal(run.hero.grounded and "grounded" or "airborne", run.hero.mode)
    end)

    it("leaves " .. name .. " alone as a wind", function()
      local calm, windy = hold():wait(0.1), blow(hold(), 0.1)
      assert.same({ calm.last.mode, calm.last.position }, { windy.last.mode, windy.last.position })
    end)
  end

  it("adds up the pushes of one tick, and not those of several", function()
    local run = HOLDS["a climb"]()
    for _ = 1, 3 do
      run:tick(1).hero:addVelocity(vector(0, 0, 1.5))
      assert.equal("climbing", run.hero.mode)
    end
    run.hero:addVelocity(vector(0, 0, 1.5))
    assert.same({ "airborne", 3 }, { run.hero.mode, run.hero.velocity.z })
  end)

  it("ends a move from interruptSpeed on", function()
    local run = HOLDS["a mantle"]()
    run.hero:setTuning({ interruptSpeed = 20 })
    run.hero:addVelocity(vector(0, 10, 10))
    assert.endsAt(run:wait(0.5), "wall")
  end)

  it("does not come back when a later air dash lands", function()
    local run =
      start(Testing.course():add(block("shelf", { -9, -1, -20 }, { 9, 0.1, -1 })), 0.1, { dash = {}, gravity = 0 })
    run.hero:addVelocity(vector(0, 0, -8))
    assert.endsAt(run:tap("dash"):wait(0.5), { z = -2.8 }, 0.001)
  end)

  it("throws a swimmer off a bank, and a wind does not", function()
    local run = clamber()
    run.hero:addVelocity(vector(0, 0, 10))
    assert.endsAt(run:wait(0.1), { z = 1 }, 0.001)
    assert.endsAt(blow(clamber(), 0.4):wait(0.2), "bank")
  end)

  it("carries a swimmer and a flyer by the speed over their drag", function()
    local swimmer = atSea(-20, { swim = { floatSpeed = 0 } }):tick(1)
    local flyer = atSea(-20, { fly = { response = 4 } }):tap("fly"):tick(1)
    for _, run in ipairs({ swimmer, flyer }) do
      run.hero:addVelocity(vector(4, 4, 0))
      assert.endsAt(run:wait(3), { x = 1, y = -19 }, 3 / rate)
    end
  end)

  it("lifts a swimmer at the surface, who then settles again", function()
    local run = atSea(-1.4, { swim = {} }):wait(0.1)
    run.hero:addVelocity(vector(0, 4, 0))
    assert.peaksAt(run:wait(4), 0.33, 0.02)
    assert.endsAt(run, { y = -1.4 }, 0.001)
  end)

  it("does not come back when a flyer touches down", function()
    local run = Character.onPlain({ fly = {} }, rate, 1):tap("fly"):tick(1)
    run.hero:addVelocity(vector(8, 0, 0))
    run:wait(2):clear():move(1, 0):press("crouch"):wait(1)
    assert.is_true(run.hero.grounded)
    assert.always(run, function(frame)
      return frame.velocity.x <= 8 * math.sqrt(0.5) + 0.001
    end, "keep to its speed")
  end)
end)
