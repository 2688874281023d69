local Character = require("spec.fixtures.character")
local Probe = require("characterController.movement.probe")
local cc = require("characterController")

describe("a common slip is named, at the script's line:", function()
  local sim, hero
  before_each(function()
    hero = Character.among({})
    sim = hero.sim
  end)

  local function refuses(message, call, ...)
    local arguments = { ... }
    local _, problem = pcall(function()
      call(arguments[1], arguments[2])
    end)
    assert.equal(message, problem:match("mistakes_spec.lua:%d+: (.*)"))
  end

  it("a method called with a dot", function()
    local hint = " (call its methods with a colon), got "
    refuses("self: expected a simulation" .. hint .. "nil", sim.tick)
    refuses("self: expected a simulation" .. hint .. "table", sim.spawn, { id = "other" })
    refuses("self: expected a character" .. hint .. "table", hero.teleport, { x = 0, y = 0, z = 0 })
    refuses("self: expected a character's input" .. hint .. "0", hero.input.setMove, 0, 1)
    refuses("self: expected a mapper" .. hint .. '"w"', cc.Input.new().key, "w", true)
    refuses("self: expected a recorder" .. hint .. "nil", cc.Recording.record(sim).stop)
  end)

  it("a character in place of its id", function()
    refuses("id: expected a string, got table", sim.despawn, sim, hero)
  end)

  it("a probe without a direction", function()
    refuses("direction: expected a vector, got nil", Probe.wall, hero)
  end)
end)
