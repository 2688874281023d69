local Character = require("spec.fixtures.character")
local Jump = require("characterController.movement.jump")

local function jumpWith(fields)
  return setmetatable(fields, { __index = Jump })
end

local DOUBLED = jumpWith({
  speed = function(character)
    return 2 * Jump.speed(character)
  end,
})

local function takeOffSpeed(run)
  return run:clear():press("jump"):waitFor("landed"):release("jump"):events("jumped")[1].speed
end

describe("a simulation's own jump logic", function()
  local run

  before_each(function()
    run = Character.onPlain({ jumpSpeed = 5 })
  end)

  it("serves that simulation alone, until nil gives the built-in one back", function()
    run.sim:setJump(DOUBLED)
    assert.equal(10, takeOffSpeed(run))
    assert.equal(5, takeOffSpeed(Character.onPlain({ jumpSpeed = 5 })))
    run.sim:setJump(nil)
    assert.equal(5, takeOffSpeed(run))
  end)

  it("answers calls on movement.jump, and a prediction's", function()
    local plain = run.hero:predict(2, { press = { "jump" } }, { untilLanding = true }).time
    run.sim:setJump(DOUBLED)
    assert.equal(10, Jump.speed(run.hero))
    assert.near(2 * plain, run.hero:predict(2, { press = { "jump" } }, { untilLanding = true }).time, 0.04)
  end)

  it("is what explain asks", function()
    run.sim:setJump(jumpWith({ available = function() end }))
    run:press("jump"):tick()
    assert.staysGrounded(run)
    assert.matches("jump refused", (run.hero:explain()))
  end)

  it("goes on being used after one of its functions has raised an error", function()
    local fails = true
    run.sim:setJump(jumpWith({
      speed = function()
        assert(not fails, "slip")
        return 7
      end,
    }))
    assert.error_matches(function()
      Jump.speed(run.hero)
    end, "slip")
    fails = false
    assert.equal(7, takeOffSpeed(run))
  end)

  it("is refused when it lacks a function, and the last one stays", function()
    run.sim:setJump(DOUBLED)
    Character.refusesAtCall(function()
      run.sim:setJump({ update = print })
    end, "jump.available: expected a function")
    assert.equal(10, takeOffSpeed(run))
  end)
end)
