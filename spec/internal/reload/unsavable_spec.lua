local Scratch = require("spec.fixtures.scratch")
local cc = require("characterController")
local newSimulation = require("spec.fixtures.reloading")

local PATH = "characters.hero.state.modeData.ai.target"

-- A mode that counts its ticks, and whose `enter` stores what the game has put on the character.
local AI = [[
return { name = "ai", like = "grounded",
  enter = function(c) c:modeData("ai", { ticks = 0 }).target = c.wanted end,
  update = function(c) c:modeData("ai").ticks = c:modeData("ai").ticks + 1 %s end }]]

describe("data that cannot be saved:", function()
  local sim, reports, hero, warnings, file
  before_each(function()
    sim, reports = newSimulation()
    hero, warnings, file = sim:spawn({ id = "hero" }), {}, Scratch.new(AI:format(""))
    sim:on("warning", function(event)
      warnings[#warnings + 1] = { event.tick, event.message }
    end)
  end)
  after_each(function()
    file:remove()
  end)

  local function otherCharacter()
    local other = sim:spawn({ position = { x = 5, y = 0, z = 0 } })
    other.onHit = print
    return other
  end

  local function play(ticks)
    for _ = 1, ticks do
      sim:advance(sim.dt)
    end
  end

  local function assertWarnedOnce(tick)
    assert.same({ 1, tick, {} }, { #warnings, warnings[1][1], reports })
    assert.matches(PATH, warnings[1][2], 1, true)
  end

  for what, make in pairs({
    ["another character"] = otherCharacter,
    ["a function"] = function()
      return print
    end,
    ["a cycle"] = function()
      local node = {}
      node.left, node.right = node, node
      return node
    end,
  }) do
    it(what .. " that the game stores under a watched mode gets one warning, and play goes on", function()
      sim:watchMode(file.path)
      hero:setMode("ai")
      local target = make()
      hero:modeData("ai").target = target
      play(100)
      assertWarnedOnce(1)
      assert.equal(100, hero:modeData("ai").ticks)
      assert.equal(target, hero:modeData("ai").target)
    end)

    it(what .. " that a watched mode stores gets one warning, and play goes on", function()
      sim:watchMode(file.path)
      hero.wanted = make()
      hero:setMode("ai")
      play(100)
      assertWarnedOnce(0)
      assert.equal(100, hero:modeData("ai").ticks)
    end)

    it(what .. " gets one warning from a history, which keeps the rest", function()
      sim:addMode(dofile(file.path))
      local history = cc.Recording.history(sim, { seconds = 1 })
      hero.wanted = make()
      hero:setMode("ai")
      play(200)
      assertWarnedOnce(30) -- At its next snapshot.
      local function setup(into)
        into:addMode(sim:getMode("ai"))
      end
      local result = assert(cc.Recording.decode(assert(history:getRecording():encode()))):replay({ setup = setup })
      assert.same({ { ticks = 200 } }, { result.sim:get("hero"):modeData("ai"), result.difference })
    end)

    it(what .. " is named by a snapshot and by a recorder, which refuse it", function()
      hero:modeData("ai").target = make()
      for _, call in ipairs({ sim.snapshot, cc.Recording.record }) do
        assert.matches(PATH, select(2, pcall(call, sim)), 1, true)
      end
      assert.is_false(sim.context.observer)
    end)
  end

  it("a watched mode that misses it in a rerun stays in force in the game", function()
    sim:watchMode(file:save(AI:format("local _ = c:modeData('ai').target.position")).path)
    hero.wanted = otherCharacter()
    hero:setMode("ai")
    local heard = {}
    local function setup(rerun)
      rerun:on("warning", function(event)
        heard[#heard + 1] = event.message
      end)
    end
    local history = cc.Recording.history(sim, { setup = setup })
    play(10)
    assert.equal(10, history:rerun().ticks)
    play(10)
    assert.same({ 20, {}, 1 }, { hero:modeData("ai").ticks, reports, #heard })
    assert.matches(":3: attempt to index .*target.* %(only in this replay", heard[1])
  end)
end)
