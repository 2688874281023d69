local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

local function kinds(run)
  local list = {}
  for i, event in ipairs((run:events("jumped"))) do
    list[i] = event.kind
  end
  return table.concat(list, " ")
end

Character.atEachRate(describe, "the wall kick", function(rate)
  --- In the air, `gap` metres from a wall ahead.
  local function start(gap, tuning)
    local course = Testing.course():floor(0.3 + gap):wall({ height = 40 })
    return course:run({ tickRate = rate, tuning = tuning or { wallKick = {} }, position = { x = 0, y = 20, z = 0 } })
  end

  it("is one jump for one press, before an air jump, and stays airborne", function()
    local run = start(0.1, { wallKick = {}, airJumps = 1 }):press("jump"):wait(0.5)
    assert.equal("wall", kinds(run))
    assert.peaksAt(run, 1.1)
    assert.emits(run, "modeChanged", 0)
    assert.equal("wall air", kinds(run:release("jump"):tap("jump"):tick(1)))
  end)

  it("needs its table and a wall in reach, on any side", function()
    assert.equal("", kinds(start(0.1, {}):tap("jump"):wait(0.3)))
    assert.equal("", kinds(start(0.16):tap("jump"):wait(0.3)))
    assert.equal("wall", kinds(start(0.14):look(130, 0):tap("jump"):wait(0.3)))
  end)

  it("buffers a press made just before the wall", function()
    assert.equal("wall", kinds(start(0.3, { wallKick = {}, airControlFactor = 9 }):move(0, 1):tap("jump"):wait(0.3)))
  end)

  it("waits for its cooldown", function()
    local run = start(0.1, { wallKick = { pushSpeed = 0, cooldown = 0.5 } })
    assert.equal("wall", kinds(run:tap("jump"):wait(0.2):tap("jump"):wait(0.4)))
    assert.equal("wall wall", kinds(run:tap("jump"):tick(1)))
  end)

  for _, model in ipairs({ "blend", "momentum", "strafe" }) do
    it("holds its push against the stick in the " .. model .. " model", function()
      local run = start(0.1, { wallKick = {}, airModel = model, airControlFactor = 2 }):move(0, 1):tap("jump")
      assert.near(5, run:wait(0.2).hero.velocity.z, 1e-4)
      assert.is_true(run:wait(0.4).hero.velocity.z < 3)
    end)
  end

  it("comes after a coyote jump", function()
    local wall = Bodies.block("wall", { 0.35, -10, -10 }, { 1.35, 10, 10 })
    local run = Testing.course():add(wall):run({ tickRate = rate, tuning = { wallKick = {} } })
    run:move(0, 1):waitFor("modeChanged"):tap("jump"):wait(0.2):tap("jump"):tick(1)
    assert.equal("coyote wall", kinds(run))
    assert.near(-4, run.hero.velocity.z, 0.01)
  end)

  it("does not work on steep ground", function()
    local run = Testing.course():ramp(5, 60):run({ tickRate = rate, tuning = { wallKick = {} } }):move(0, 1)
    for _ = 1, 20 do
      run:tap("jump"):wait(0.1)
    end
    assert.not_matches("wall", kinds(run))
  end)

  it("climbs a shaft", function()
    local back = Bodies.block("back", { -4.5, 0, 1.6 }, { 4.5, 40, 2.6 })
    local run = Testing.course():floor(0.4):wall({ height = 40 }):add(back)
    run = run:run({ tickRate = rate, tuning = { wallKick = {} } })
    for _ = 1, 30 do
      run:tap("jump"):wait(0.1)
    end
    assert.is_true(run.hero.position.y > 8, run.hero.position.y)
  end)
end)

describe("a transition that only acts", function()
  local function always()
    return true
  end

  it("makes no mode to be in", function()
    local hero = Testing.course():run({ tuning = { wallKick = {} } }).hero
    assert.error_matches(function()
      hero:setMode("wallKick")
    end, '"wallKick" only acts in other modes')
  end)

  it("cannot also lead somewhere", function()
    local mode = { name = "both", transitions = { { from = "any", to = "auto", when = always, run = always } } }
    assert.error_matches(function()
      Testing.course():run({ modes = { mode } })
    end, "expected `to` or `run`, got both")
  end)
end)
