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
