local Presets = require("characterController.internal.tuning.presets")
local Tuning = require("characterController").Tuning
local newSimulation = require("spec.fixtures.reloading")

describe("Tuning", function()
  it("parses a script into its own keys", function()
    assert.are.same({ walkSpeed = 0 }, Tuning.parse("\239\187\191return {\r\n walkSpeed = 0 }\r\n"))
  end)

  it("names the line of an unknown key and of a bad value", function()
    local _, unknown = Tuning.parse("return {\n  height = 2,\n  walkspeed = 5,\n}", "tuning.lua")
    assert.are.equal("tuning.lua:3: walkspeed: did you mean walkSpeed? (unknown key)", unknown)
    local _, bad = Tuning.parse("local t = {}\nt.maxSlopeAngle = 91\nreturn t", "a")
    assert.are.equal("a:2: maxSlopeAngle: expected a number from 0 to 90, got 91", bad)
  end)

  it("checks over a base, and against a simulation's modes", function()
    assert.are.equal("height", select(3, Tuning.check({ height = 0.4 })))
    assert.is_true(Tuning.check({ height = 0.4 }, { base = { radius = 0.2 } }))
    local sim = newSimulation()
    sim:addMode({ name = "m", update = print, tuning = { pace = { type = "integer", default = 2 } } })
    assert.are.equal("pace", select(3, Tuning.check({ pace = 1 })))
    assert.is_true(Tuning.check({ pace = 1 }, { sim = sim }))
    assert.are.equal(2, Tuning.defaults({ sim = sim }).pace)
  end)

  it("gives defaults that are the caller's own", function()
    Tuning.defaults().walkSpeed = 9
    assert.are.equal(4, Tuning.defaults().walkSpeed)
  end)

  it("keeps a character within the resolver's limits at the top of every range", function()
    for _, models in ipairs({ { "direct", "blend" }, { "friction", "momentum" }, { "friction", "strafe" } }) do
      local tuning = { groundModel = models[1], airModel = models[2], gravity = { x = 1000, y = -1000, z = 1000 } }
      for _, entry in ipairs(Tuning.describe()) do
        if entry.type == "number" and not entry.mode and entry.unit ~= "m" then
          tuning[entry.key] = entry.max
        end
      end
      local sim = require("characterController").Simulation.new({ world = newSimulation().world, tickRate = 30 })
      local hero = sim:spawn({ tuning = tuning })
      hero.input:setMove(1, 0)
      hero.input:press("run")
      for _ = 1, 1800 do
        sim:tick()
      end
      assert.is_true(hero.position.x > 1000)
    end
  end)

  describe("presets", function()
    before_each(function()
      Tuning.registerPreset("light", { walkSpeed = 6, jumpSpeed = 9, airJumps = 1 })
      Tuning.registerPreset("lighter", { preset = "light", airJumps = 2 })
    end)
    after_each(function()
      Presets.register("light", nil)
      Presets.register("lighter", nil)
    end)

    it("extend each other, under every other layer", function()
      local hero = newSimulation():spawn({ tuning = { jumpHeight = 2 } })
      hero:setTuning({ preset = "lighter" })
      local tuning = hero.tuning
      assert.are.same({ 6, 2, 2 }, { tuning.walkSpeed, tuning.airJumps, tuning.jumpHeight, tuning.jumpSpeed })
      hero:setTuning({ preset = Tuning.unset })
      assert.are.equal(4, hero.tuning.walkSpeed)
    end)

    it("are listed, copied out and suggested", function()
      assert.matches("light lighter", table.concat(Tuning.getPresetNames(), " "))
      Tuning.getPreset("light").walkSpeed = 1
      assert.are.equal(6, Tuning.getPreset("light").walkSpeed)
      local _, message = Tuning.parse("\nreturn { preset = 'lihgt' }", "t")
      assert.are.equal('t:2: preset: unknown name "lihgt"; did you mean "light"?', message)
    end)

    it("refuse a circle and stay as they were", function()
      assert.has_error(function()
        Tuning.registerPreset("light", { preset = "lighter" })
      end, 'preset "light": it extends itself')
      assert.are.equal(6, Tuning.defaults({ base = { preset = "lighter" } }).walkSpeed)
    end)
  end)
end)
