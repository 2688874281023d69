local Monitor = require("characterController.internal.recording.monitor")
local Recordings = require("spec.fixtures.recordings")
local cc = require("characterController")

local at = Recordings.at

describe("a recorded tick", function()
  local function nothing() end

  --- The hero jumps beside a turning platform, which carries a rider.
  local function play(prepare)
    local sim, hero = Recordings.flat()
    sim.world:add({ id = "disc", shape = "box", size = at(4, 0.4, 4), position = at(9, 0.2, 0), motion = "kinematic" })
    sim:spawn({ id = "rider", position = at(10, 0.4, 0) })
    prepare(sim, hero)
    local recorder = cc.Recording.record(sim)
    Recordings.run(sim, 40, function(tick)
      hero.input:setMove(0, tick % 7 / 7)
      if tick == 10 then
        sim.world:setVelocity("disc", at(0, 0, 0), at(0, 90, 0))
        hero.input:press("jump")
      end
    end)
    return recorder:stop(), sim
  end

  local function countStops(prepare)
    local beforeStage, stops = Monitor.beforeStage, 0
    function Monitor.beforeStage(...)
      stops = stops + 1
      return beforeStage(...)
    end
    local finished, problem = pcall(play, prepare)
    Monitor.beforeStage = beforeStage
    assert(finished, problem)
    return stops
  end

  local function sortedEntries(recording)
    local lines = {}
    for tick, entries in ipairs(recording.entries) do
      for _, entry in ipairs(entries) do
        lines[#lines + 1] = tick .. " " .. table.concat(entry, " ")
      end
    end
    table.sort(lines)
    return lines
  end

  it("stops no turn in which no script can run", function()
    assert.equal(0, countStops(nothing))
  end)

  it("holds the same entries without stops as with them, and replays", function()
    local recording, sim = play(nothing)
    local stopped = play(function(hooked)
      hooked:after("presentation", nothing)
    end)
    assert.is_true(math.abs(sim:get("rider").state.yaw) > 30)
    assert.same(sortedEntries(stopped), sortedEntries(recording))
    Recordings.replayExactly(recording, sim)
  end)

  for script, prepare in pairs({
    ["a simulation's hook"] = function(sim)
      sim:after("presentation", nothing)
    end,
    ["one character's hook"] = function(_, hero)
      hero:after("presentation", nothing)
    end,
    ["a game's mode"] = function(sim)
      sim:addMode({ name = "resting", update = nothing })
      sim:removeMode("flying")
    end,
    ["a game's jump logic"] = function(sim)
      sim:setJump(setmetatable({}, { __index = sim.builtInJump }))
    end,
    ["a detector"] = function(sim)
      sim:setDetector(nothing)
    end,
  }) do
    it("stops every turn under " .. script, function()
      assert.equal(80, countStops(prepare))
    end)
  end

  it("holds what a listener does after such turns, and what a hook does that comes and goes", function()
    local sim, hero = Recordings.flat()
    local recorder, remove = cc.Recording.record(sim), nil
    hero:on("jumped", function()
      hero:addVelocity(at(2, 0, 0))
      remove = hero:before("movement", function()
        hero:addVelocity(at(0, 0, 3))
        remove()
      end)
    end)
    Recordings.run(sim, 3)
    hero.input:press("jump")
    Recordings.run(sim, 10)
    assert.is_true(hero.position.x > 0 and hero.position.z > 0)
    Recordings.replayExactly(recorder:stop(), sim)
  end)
end)
