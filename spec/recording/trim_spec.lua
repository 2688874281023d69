-- The methods of a recording that a viewer such as the playground needs.
local cc = require("characterController")

local function never()
  return false
end

describe("a recording, for a viewer,", function()
  local sim, hero

  local function tickAndStop(recorder)
    sim:tick()
    sim:tick()
    return recorder:stop()
  end

  before_each(function()
    sim = cc.Simulation.new({ world = cc.World.new() })
    sim.world:add({ id = "rock", shape = "sphere", radius = 1, position = { x = 9, y = 0, z = 0 } })
    hero = sim:spawn({ id = "hero" })
  end)

  it("names the characters that it starts with", function()
    sim:spawn({ id = "bot", position = { x = 3, y = 0, z = 0 } })
    local whole, part = cc.Recording.record(sim), cc.Recording.record(sim, { characters = { hero } })
    sim:spawn({ id = "ann", position = { x = -3, y = 0, z = 0 } })
    local recording = assert(cc.Recording.decode(tickAndStop(whole):encode()))
    assert.same({ "ann", "bot", "hero" }, recording.characters)
    assert.same({ "bot", "hero" }, recording.startCharacters)
    assert.same({ "hero" }, part:stop().startCharacters)
  end)

  it("makes a simulation with the bodies of its start, to play it in", function()
    local recorder = cc.Recording.record(sim)
    sim.world:remove("rock")
    local recording = tickAndStop(recorder)
    local fresh = recording:newSimulation()
    assert.same({ "rock" }, fresh.world:getIds())
    local player = recording:play(fresh)
    fresh:tick()
    fresh:tick()
    assert.same({ "hero" }, fresh.world:getIds())
    assert.is_true(player.finished)
    assert.is_nil(player.difference)
  end)

  it("makes no simulation without its world", function()
    assert.error_matches(function()
      cc.Recording.record(sim, { world = false }):stop():newSimulation()
    end, "does not carry its world")
  end)

  describe("without its unused modes", function()
    before_each(function()
      sim:addMode({ name = "hovering", actions = { "hover" }, update = function() end })
    end)

    it("replays with no setup, although an action of such a mode was pressed, and leaves the original", function()
      local recorder = cc.Recording.record(sim)
      hero.input:press("hover")
      hero:setMode("auto")
      local recording = tickAndStop(recorder)
      local bytes = assert(recording:withoutUnusedModes(sim):encode())
      assert.is_nil(assert(cc.Recording.decode(bytes)):replay().difference)
      assert.error_matches(function()
        recording:replay()
      end, 'needs the mode "hovering"')
    end)

    it("still needs a mode that a character was in", function()
      hero:setMode("hovering")
      local recording = tickAndStop(cc.Recording.record(sim)):withoutUnusedModes(sim)
      assert.error_matches(function()
        recording:replay()
      end, 'needs the mode "hovering"')
    end)

    it("still needs a mode that acts in others", function()
      sim:addMode({ name = "boost", transitions = { { from = "any", when = never, run = never } } })
      local recording = tickAndStop(cc.Recording.record(sim)):withoutUnusedModes(sim)
      assert.error_matches(function()
        recording:replay()
      end, 'needs the mode "boost"')
    end)

    describe("and a mode that acts in others only while the tuning switches it on,", function()
      local function replayUnder(tuning)
        local transitions = { { from = "any", when = never, run = never } }
        local function enabled(settings)
          return settings.airJumps > 0
        end
        sim:addMode({ name = "boost", enabled = enabled, transitions = transitions })
        hero:setTuning(tuning)
        return tickAndStop(cc.Recording.record(sim)):withoutUnusedModes(sim):replay()
      end

      it("does not need it if it was off", function()
        assert.is_nil(replayUnder({ walkSpeed = 6, preset = "explorer" }).difference)
      end)

      for by, tuning in pairs({ ["a key"] = { airJumps = 1 }, ["a preset"] = { preset = "platformer" } }) do
        it("needs it if it was switched on by " .. by, function()
          assert.error_matches(function()
            replayUnder(tuning)
          end, 'needs the mode "boost"')
        end)
      end
    end)

    -- stylua: ignore
    for when, record in pairs({
      ["from the start"] = function() hero:setTuning({ glide = {} }) return cc.Recording.record(sim) end,
      ["on the way"] = function() return cc.Recording.record(sim), hero:setTuning({ glide = {} }) end,
      ["at a spawn"] = function() return cc.Recording.record(sim), sim:spawn({ tuning = { glide = {} } }) end,
    }) do
      it("still needs a mode whose key the tuning sets " .. when, function()
        sim:addMode(dofile("examples/glide/gliding.lua"))
        local recording = tickAndStop((record())):withoutUnusedModes(sim)
        assert.error_matches(function()
          recording:replay()
        end, 'needs the mode "gliding"')
      end)
    end

    it("refuses what is no simulation", function()
      assert.error_matches(function()
        cc.Recording.record(sim):stop():withoutUnusedModes(hero)
      end, "sim: expected a simulation")
    end)
  end)
end)
