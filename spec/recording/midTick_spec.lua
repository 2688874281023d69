local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Garbage = require("spec.fixtures.garbage")
local Recordings = require("spec.fixtures.recordings")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local at, run, replayExactly = Recordings.at, Recordings.run, Recordings.replayExactly

local STAGES = { "readInput", "preMovement", "grounding", "movement", "postMovement", "presentation" }
local IDS = { "a", "b", "c" }

--- Three that walk side by side, so that a stage too many or too few shows.
local function walkers()
  local sim = cc.Simulation.new({ world = Worlds.of({ Bodies.floor() }) })
  for place, id in ipairs(IDS) do
    sim:spawn({ id = id, position = at(3 * place, 0, 0), yaw = 10 }).input:setMove(0, 1)
  end
  return sim
end

--- A `setup` whose hook does the deed in one character's turn of the second tick.
local function hookOf(id, side, stage, deed)
  return function(sim)
    sim[side](sim, stage, function(character)
      if character.id == id and sim.ticks == 2 then
        deed(sim)
      end
    end)
  end
end

local function record(sim, options)
  local recorder = cc.Recording.record(sim, options)
  run(sim, 4)
  return recorder:stop()
end

local function respawn(sim, id)
  sim:despawn(id)
  return sim:spawn({ id = id, position = at(-5, 1, 0) })
end

describe("a replay, with the hook or without it,", function()
  local DEEDS = {
    despawns = function(sim, id)
      sim:despawn(id)
    end,
    ["despawns and spawns again"] = respawn,
    ["pushes one, and despawns"] = function(sim, id)
      sim:get(id == "a" and "c" or "a"):addVelocity(at(0, 3, 0))
      sim:despawn(id)
    end,
  }

  for what, deed in pairs(DEEDS) do
    for _, stage in ipairs(STAGES) do
      for _, side in ipairs({ "before", "after" }) do
        it(("matches where a hook %s %s %s any character"):format(side, stage, what), function()
          for _, actor in ipairs({ "b", "c" }) do
            for _, target in ipairs(IDS) do
              local sim = walkers()
              local setup = hookOf(actor, side, stage, function(into)
                deed(into, target)
              end)
              setup(sim)
              local recording = record(sim)
              assert.equal(4, #replayExactly(recording, sim).paths[target == "a" and "b" or "a"].new)
              replayExactly(recording, sim, { setup = setup })
            end
          end
        end)
      end
    end
  end

  it("matches where one hook spawns and steers a character, and the next stops it", function()
    local function setup(sim)
      hookOf("a", "after", "movement", function()
        sim:spawn({ id = "new" }).input:setMove(1, 0)
      end)(sim)
      hookOf("b", "after", "movement", function()
        sim:get("new").input:setMove(0, 0)
      end)(sim)
    end
    local sim = walkers()
    setup(sim)
    local recording = record(sim)
    replayExactly(recording, sim)
    replayExactly(recording, sim, { setup = setup })
  end)
end)

describe("a script that spawns and despawns one id, and also runs in the replay,", function()
  local PLACES = {
    afterTick = function(sim, deed)
      sim:afterTick(function()
        return sim.ticks == 2 and deed(sim)
      end)
    end,
    ["a hook"] = function(sim, deed)
      hookOf("a", "after", "movement", deed)(sim)
    end,
  }
  local DEEDS = {
    ["respawns it"] = function(sim)
      return respawn(sim, "b")
    end,
    ["moves it, respawns it twice and pushes it"] = function(sim)
      sim:get("b"):teleport(at(20, 0, 0))
      respawn(sim, "b"):addVelocity(at(5, 0, 0))
      local last = respawn(sim, "b")
      last:addVelocity(at(0, 3, 0))
      return last
    end,
    ["spawns it for a moment"] = function(sim)
      sim:despawn(sim:spawn().id)
      return sim:spawn({ position = at(-5, 1, 0) })
    end,
  }

  for where, attach in pairs(PLACES) do
    for what, deed in pairs(DEEDS) do
      it(("keeps a live handle, and hears of each call once, if in %s it %s"):format(where, what), function()
        local handle, heard
        local function setup(sim)
          heard = {}
          attach(sim, function()
            for _, name in ipairs({ "spawned", "despawned" }) do
              sim:on(name, function(event)
                heard[#heard + 1] = name .. " " .. event.id
              end)
            end
            handle = deed(sim)
          end)
        end
        local sim = walkers()
        setup(sim)
        local recording, first = record(sim), heard
        replayExactly(recording, sim)
        local result = replayExactly(recording, sim, { setup = setup })
        assert.equal(result.sim:get(handle.id), handle)
        assert.same(first, heard)
      end)
    end
  end

  it("has its character put where the recording has it", function()
    local handle
    local function setupAt(x)
      return hookOf("a", "after", "movement", function(sim)
        sim:despawn("b")
        handle = sim:spawn({ id = "b", position = at(x, 1, 0), yaw = x })
      end)
    end
    local sim = walkers()
    setupAt(-5)(sim)
    local result = replayExactly(record(sim), sim, { setup = setupAt(-9) })
    assert.equal(result.sim:get("b"), handle)
  end)

  it("has a later respawn of the recording's played, after one of its own that the recording lacks", function()
    local sim = walkers()
    hookOf("c", "after", "movement", function()
      respawn(sim, "b")
    end)(sim)
    local handle
    local setup = hookOf("c", "before", "movement", function(into)
      handle = respawn(into, "b")
    end)
    replayExactly(record(sim), sim, { setup = setup })
    assert.is_true(handle.despawned)
  end)
end)

describe("a turn that an error cuts short", function()
  local function fail(sim)
    sim:get("a"):addVelocity(at(0, 3, 0))
    error("no", 0)
  end

  --- Returns how many of the ticks raised an error.
  local function runOn(sim)
    local errors = 0
    for _ = 1, 4 do
      errors = errors + (pcall(sim.tick, sim) and 0 or 1)
    end
    return errors
  end

  local function recordFailure(setup, options)
    local sim = walkers()
    setup(sim)
    local recorder = cc.Recording.record(sim, options)
    assert.equal(1, runOn(sim))
    return recorder:stop(), sim
  end

  --- Returns how many of the ticks raised an error, and a recording of them.
  local function playAgain(recording, sim)
    local hash, player = sim:hash(), recording:play(sim)
    local recorder = cc.Recording.record(sim)
    function player.onOutcome() end -- So that it leaves the input as it was recorded.
    local errors = runOn(sim)
    assert.same({ hash }, { sim:hash(), player.difference })
    return errors, recorder:stop()
  end

  for _, stage in ipairs(STAGES) do
    for _, side in ipairs({ "before", "after" }) do
      it(("ends at the same place in a replay, if it is a hook's %s %s"):format(side, stage), function()
        for _, id in ipairs(IDS) do
          local recording, sim = recordFailure(hookOf(id, side, stage, fail))
          local replayed = replayExactly(recording, sim).sim
          assert.equal(1, (playAgain(recording, sim)))
          local errors, again = playAgain(recording, replayed)
          assert.equal(0, errors)
          replayExactly(again, sim)
        end
      end)
    end
  end

  it("ends there for a character that the recording leaves out", function()
    replayExactly(recordFailure(hookOf("c", "before", "movement", fail), { characters = { "a" } }))
  end)

  it("hides no listener's call from the recording, if it is a mode's in the last turn", function()
    local function when(character)
      return character.id == "c" and character.sim.ticks == 2 and error("no", 0)
    end
    local recording, sim = recordFailure(function(sim)
      sim:addMode({ name = "faulty", update = print, transitions = { { from = "grounded", when = when } } })
      sim:get("a"):on("jumped", function()
        sim:get("b"):addVelocity(at(0, 3, 0))
      end)
      sim:afterTick(function()
        return sim.ticks == 1 and sim:get("a").input:press("jump")
      end)
    end)
    assert.is_true(sim:get("b").position.y > 0)
    assert.equal(1, (playAgain(recording, sim)))
  end)
end)

describe("a recording of some characters", function()
  local function push(sim)
    sim:get("b"):addVelocity(at(0, 3, 0))
  end

  it("has a call before the stage of one that is left out", function()
    local sim = walkers()
    hookOf("c", "before", "movement", function()
      sim:get("b"):teleport(at(9, 0, -0.85))
      sim.world:remove("floor")
    end)(sim)
    replayExactly(record(sim, { characters = { "b" } }), sim)
  end)

  for when, id in pairs({ first = "A", last = "z" }) do
    it("has a call from the hook of one that the replay lacks, and that moved " .. when, function()
      local sim = walkers()
      hookOf(id, "before", "movement", push)(sim)
      local recorder = cc.Recording.record(sim, { characters = { "b" } })
      sim:spawn({ id = id, position = at(-5, 0, 0) })
      run(sim, 4)
      local result = recorder:stop():replay()
      assert.is_nil(result.sim:get(id))
      assert.is_nil(result.difference)
      assert.is_true(result.sim:get("b").position.y > 0)
    end)
  end

  it("makes no garbage where the hook of one that is left out moves a platform", function()
    local function garbageUnder(start)
      local sim, up = walkers(), at(0, 1, 0)
      sim.world:add(Bodies.box("lift", at(1, 1, 1), at(30, 9, 30), { motion = "kinematic" }))
      sim:get("a"):before("movement", function()
        sim.world:setVelocity("lift", up)
      end)
      start(sim, { characters = { "b" } })
      return Garbage.perCall(function()
        sim:tick()
      end, 60, 60)
    end
    Expect.atMost("bytes", garbageUnder(cc.Recording.record), garbageUnder(function() end))
  end)
end)

describe("a character that a mode spawns under its own id", function()
  local function setup(sim)
    sim:addMode({
      name = "dying",
      update = function(character)
        respawn(sim, character.id)
      end,
    })
  end

  for what, forward in pairs({ ["starts with no input in a replay"] = 0, ["has the same move recorded anew"] = 1 }) do
    it(what, function()
      local sim = walkers()
      setup(sim)
      local recorder = cc.Recording.record(sim)
      sim:get("b"):setMode("dying")
      sim:tick()
      sim:get("b").input:setMove(0, forward)
      run(sim, 3)
      assert.equal(-5, sim:get("b").position.x)
      replayExactly(recorder:stop(), sim, { setup = setup })
    end)
  end
end)
