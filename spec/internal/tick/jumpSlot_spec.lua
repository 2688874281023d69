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

  it("makes its change once, though it calls itself through its own table", function()
    local own = jumpWith({})
    function own.speed(character)
      return Jump.speed(character) + 1
    end
    function own.update(character)
      if character.input:wasPressed("jump") then
        own.launch(character, own.speed(character), "ground")
      end
    end
    run.sim:setJump(own)
    run.sim:setJump(own)
    assert.equal(6, takeOffSpeed(run))
  end)

  it("also serves a prediction that it makes itself", function()
    local updates, predicted = 0, 0
    run.sim:setJump(jumpWith({
      update = function(character)
        if character.sim.predicting then
          predicted = predicted + 1
        else
          updates = updates + 1
          character:predict(0.1)
        end
      end,
    }))
    run:tick()
    assert.same({ 1, 6 }, { updates, predicted })
  end)

  for text, fields in pairs({
    ["allows none now"] = { available = function() end },
    ["gives it no speed"] = {
      speed = function()
        return 0
      end,
    },
  }) do
    it("is named by explain when it " .. text, function()
      run.sim:setJump(jumpWith(fields))
      assert.staysGrounded(run:press("jump"):tick())
      assert.equal("jump refused: the game's jump logic " .. text, (run.hero:explain()))
    end)
  end

  it("leaves explain the built-in reason where that holds", function()
    run.sim:setJump(DOUBLED)
    run:tap("jump"):wait(0.2):tap("jump"):tick()
    assert.matches("no air jumps left", (run.hero:explain()))
  end)

  it("must give a number for a speed", function()
    run.sim:setJump(jumpWith({ speed = function() end }))
    Character.refusesAtCall(function()
      Jump.speed(run.hero)
    end, "the jump logic's speed: expected a finite number, got nil")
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
