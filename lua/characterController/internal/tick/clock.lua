--- When a simulation's ticks run: one at a time, as frames fall due, or again after a restore.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Context = require("characterController.internal.tick.context")
local Correction = require("characterController.internal.body.correction")
local Driver = require("characterController.internal.tick.driver")
local Events = require("characterController.internal.body.events")
local LateEvents = require("characterController.internal.body.lateEvents")
local Native = require("characterController.native")
local Proxy = require("characterController.internal.tick.proxy")
local Roster = require("characterController.internal.tick.roster")
local Tick = require("characterController.internal.tick.tick")

local Clock = {}

-- A share of a tick. Frame times that add up to whole ticks must not lose one to rounding.
local ROUNDING = 1e-6

--- Raises an error unless the simulation is between ticks, in the present.
---@param sim Simulation
---@param deed? string
function Clock.checkReady(sim, deed)
  if sim.ticking or sim.predicting then
    Check.fail("the simulation is inside a tick: a hook or a listener cannot %s", deed or "run another")
  end
  local problem = sim.rewound and "the world is rewound: wait until sim:rewind has returned"
    or Native.worldProblem(sim.world)
  if problem then
    Check.fail("%s", problem)
  end
end

--- It waits for a tick, as modes may name each other in any order of adding.
---@param sim Simulation
local function warnOfSlips(sim)
  sim.proofread = sim.registry
  for _, message in ipairs(sim.registry:findSlips()) do
    Events.warn(sim, message)
  end
end

---@param sim Simulation
local function checkCanTick(sim)
  Clock.checkReady(sim)
  if sim.busy then
    Check.fail("a function of beforeTick or afterTick cannot run a tick")
  end
end

---@param sim Simulation
local function runEveryone(sim)
  sim.liveTicks = sim.dueTick
  if sim.proxies[1] then
    Proxy.age(sim.proxies, sim.dt)
  end
  Tick.run(sim)
end

---@param sim Simulation
local function runTick(sim)
  Clock.checkReady(sim)
  Driver.resyncAll(sim)
  Context.call(sim.context, "tick", runEveryone, sim)
end

---@param sim Simulation
local function runWithCallbacks(sim)
  local failure = sim.proofread ~= sim.registry and Callbacks.try(nil, warnOfSlips, sim) or nil
  failure = Callbacks.callAll(sim.aroundTick, "before", sim, failure)
  local finished, problem = pcall(runTick, sim)
  failure = failure or not finished and { problem } or nil
  if sim.news[1] then
    failure = Roster.announce(sim, failure)
  end
  Callbacks.raise(Callbacks.callAll(sim.aroundTick, "after", sim, failure))
end

---@param sim Simulation
function Clock.tick(sim)
  checkCanTick(sim)
  sim.busy, sim.dueTick = true, sim.liveTicks + (sim.resimulating and 0 or 1)
  local finished, problem = pcall(runWithCallbacks, sim)
  sim.busy = false
  if not finished then
    error(problem, 0)
  end
end

---@param sim Simulation
local function pollWatches(sim)
  sim.reloader:poll()
  -- Backwards, as a watch may leave the list when it is polled.
  for i = #sim.watches, 1, -1 do
    local watch = sim.watches[i]
    if watch then
      watch:poll()
    end
  end
end

---@param sim Simulation
---@param seconds number
---@return integer ticks
---@return number dropped
function Clock.advance(sim, seconds)
  Check.number("frameSeconds", seconds, 0)
  checkCanTick(sim)
  pollWatches(sim)
  sim.frames, sim.frameBegan = sim.frames + 1, sim.liveTicks
  -- An error leaves whole ticks undone. They count toward `maxFrame`, or a run of errors would pile them up.
  local undone = math.max(math.floor(sim.owed + ROUNDING), 0)
  local due = seconds + undone * sim.dt
  local ticks, dropped = 0, math.max(due - sim.maxFrame, 0)
  sim.owed = sim.owed - undone + math.min(due, sim.maxFrame) * sim.tickRate
  while sim.owed >= 1 - ROUNDING do
    sim.owed, ticks = sim.owed - 1, ticks + 1
    sim:tick()
  end
  sim.alpha = math.max(sim.owed, 0)
  if dropped > 0 then
    sim:report("longFrame", { dropped = dropped })
  end
  return ticks, dropped
end

--- The frame stays where it is between the last two ticks.
---@param sim Simulation
---@param ticks integer
---@param prepare function|false
local function replay(sim, ticks, prepare)
  local muted, resimulating, alpha = sim.muted, sim.resimulating, sim.alpha
  sim.muted, sim.resimulating = true, true
  local failure = Callbacks.try(nil, function()
    for _ = 1, ticks do
      if prepare then
        prepare(sim.ticks + 1)
      end
      sim:tick()
    end
  end)
  sim.muted, sim.resimulating, sim.alpha = muted, resimulating, alpha
  LateEvents.noteResimulation(sim)
  Callbacks.raise(failure)
end

---@param sim Simulation
---@param ticks integer
---@param beforeEachTick? fun(tick: integer)
function Clock.resimulate(sim, ticks, beforeEachTick)
  checkCanTick(sim)
  Check.count("ticks", ticks)
  local prepare = beforeEachTick ~= nil and Check.type("beforeEachTick", beforeEachTick, "function")
  if sim.loadedAt == sim.liveTicks then
    Correction.around(sim.everyone, replay, sim, ticks, prepare)
  else
    replay(sim, ticks, prepare)
  end
end

return Clock
