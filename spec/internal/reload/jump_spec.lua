local Scratch = require("spec.fixtures.scratch")
local newSimulation = require("spec.fixtures.reloading")

local ROLLED_BACK = " (rolled back to the last good version)"

-- What the default tuning takes off at.
local BUILT_IN = 44 ^ 0.5

--- Jump logic that builds on the built-in, with `body` as its `speed`, on line 2.
local function withSpeed(body)
  return ([[
local Jump = require("characterController.movement.jump")
return setmetatable({ speed = function(c) %s end }, { __index = Jump })]]):format(body)
end

describe("watched jump logic", function()
  local sim, reports, hero, file
  before_each(function()
    sim, reports = newSimulation()
    hero, file = sim:spawn(), Scratch.new(withSpeed("return Jump.speed(c) + 1"))
    sim:watchJump(file.path)
  end)
  after_each(function()
    file:remove()
  end)

  --- How much faster than the built-in the next jump is.
  local function extraSpeed()
    local speed
    local stop = hero:on("jumped", function(event)
      speed = event.speed
    end)
    hero:teleport({ x = 0, y = 0, z = 0 })
    hero.input:release("jump")
    hero.input:press("jump")
    sim:advance(sim.dt)
    stop()
    return math.floor(speed - BUILT_IN + 0.5)
  end

  it("applies at once, and again on a save", function()
    assert.equal(1, extraSpeed())
    file:save(withSpeed("return Jump.speed(c) + 2"))
    assert.same({ 2, { "reloaded" } }, { extraSpeed(), reports })
  end)

  it("refuses a file that lacks a function", function()
    file:save("\nreturn { update = print }")
    assert.same({ 1, { file.path .. ":2: jump.available: expected a function, got nil" } }, { extraSpeed(), reports })
  end)

  for body, message in pairs({
    ["error('no')"] = "no",
    ["return nil"] = "speed: expected it to return a finite number, got nil",
    ["while true do end"] = "it runs too long; is there an endless loop?",
  }) do
    for _, caller in ipairs({ "built-in", "watched" }) do
      it(("gives the last good jump, in the same tick, for `%s` under a %s mode"):format(body, caller), function()
        if caller == "watched" then
          sim:watchMode("lua/characterController/modes/grounded.lua")
        end
        file:save(withSpeed(body))
        assert.same({ 1, 1 }, { extraSpeed(), extraSpeed() })
        assert.same({ "reloaded", file.path .. ":2: " .. message .. ROLLED_BACK }, reports)
      end)
    end
  end

  it("names the line of a function that `Declare.jump` has wrapped", function()
    file:save([[
local Jump = {}
for name, fn in pairs(require("characterController.movement.jump")) do Jump[name] = fn end
function Jump.speed() end
require("characterController.movement.declare").jump(Jump)
return Jump]])
    assert.equal(1, extraSpeed())
    assert.matches(file.path .. ":3: speed: expected it to return", reports[2], 1, true)
  end)

  it("falls back on the built-in when its first version fails", function()
    sim = newSimulation()
    hero = sim:spawn()
    sim:watchJump(file:save(withSpeed("error('no')")).path)
    assert.equal(0, extraSpeed())
  end)
end)

describe("jump logic that was set", function()
  it("still applies after a watched mode was cut short inside it", function()
    local sim, reports = newSimulation()
    local Jump, waits = require("characterController.movement.jump"), true
    local function speed()
      return waits and coroutine.yield() or 9
    end
    local file = Scratch.new("return { name = 'a', update = require('characterController.movement.jump').speed }")
    sim:setJump(setmetatable({ speed = speed }, { __index = Jump }))
    sim:watchMode(file.path)
    file:remove()
    local hero = sim:spawn()
    hero:setMode("a")
    sim:tick()
    waits = false
    assert.same({ 9, 1 }, { Jump.speed(hero), #reports })
  end)
end)
