--- The last ticks of a simulation that has a `rewind`: keeping them, and showing one to the world's queries.
require("characterController.noJit")()

local Buffer = require("characterController.internal.tick.buffer")
local Check = require("characterController.internal.base.check")
local Context = require("characterController.internal.tick.context")
local Native = require("characterController.native")
local State = require("characterController.internal.body.state")

local Past = {}

--- When in a tick the world is kept: after its step, after the carry, and when the characters have moved.
---@alias Phase integer
Past.STEPPED, Past.CARRIED, Past.DONE = 1, 2, 3

---@class Past
---@field ticks integer How far back it reaches.
---@field bodies WorldPast
---@field surveys table<integer, table> What each tick knew of the world, in a ring.
---@field present table The simulation's own, while a replay has put it aside.

local STEPPED, reachPhase = Past.STEPPED, Native.reachPhase

local MOST_SECONDS = 60

--- The simulation whose past a world is showing. Every simulation of that world sees it.
---@type table<World, Simulation?>
local showing = {}

---@param seconds any
---@param tickRate number
---@return Past|false
function Past.new(seconds, tickRate)
  local ticks = math.ceil((Check.number("options.rewind", seconds, 0, MOST_SECONDS) - State.ROUNDING) * tickRate)
  return ticks > 0 and { ticks = ticks, bodies = Native.newPast(ticks + 1), surveys = {}, present = {} }
end

--- The first and the last tick that can be shown; nothing if none can. After a restore, later ones may still be kept.
---@param sim Simulation
---@return integer?
---@return integer?
local function span(sim)
  if sim.past then
    local first, last = Native.spanOfPast(sim.world, sim.past.bodies)
    if first and first <= sim.ticks and last >= sim.ticks - (sim.ticking and 1 or 0) then
      return first, math.min(last, sim.ticks)
    end
  end
end

---@param sim Simulation
---@return integer
function Past.oldestTick(sim)
  return span(sim) or sim.ticks
end

--- For before the world steps. The first tick, and one after a leap in time, keeps what it starts from.
---@param sim Simulation
function Past.prepare(sim)
  if not span(sim) then
    Past.forget(sim) -- A leap of one tick would join on to ticks that did not lead to it.
    for phase = Past.STEPPED, Past.DONE do
      reachPhase(sim.world, sim.past.bodies, sim.ticks, phase)
    end
  end
end

--- For when the ticks that are kept did not lead to the present.
---@param sim Simulation
function Past.forget(sim)
  if sim.past then
    Native.forgetPast(sim.world, sim.past.bodies)
  end
end

--- The tick has come to this phase. One that runs for the first time keeps the world, and a replay gets it back.
---@param sim Simulation
---@param phase Phase
function Past.reach(sim, phase)
  local past = sim.past --[[@as Past]]
  reachPhase(sim.world, past.bodies, sim.ticks, phase)
  if phase == STEPPED then
    local place = sim.ticks % past.ticks + 1
    if sim.replayed then
      Context.copySurvey(sim.context, past.surveys[place])
      if sim.context.dynamic > 0 and not sim.context.paused then
        Native.setPushed(sim.world, sim.replayed.id, nil) -- As the world's step did.
      end
    else
      past.surveys[place] = Context.copySurvey(past.surveys[place] or {}, sim.context)
    end
  end
end

---@param sim Simulation
function Past.checkPresent(sim)
  if (showing[sim.world] or sim).rewound then
    Check.fail("the world is rewound: change it once sim:rewind has returned")
  end
end

--- Whether a call may change a character, or else the simulation. While a character is replayed, all else has had its
--- changes already. Inside `rewind` this raises an error.
---@param sim Simulation
---@param core? CharacterCore
---@return boolean
function Past.mayChange(sim, core)
  if core and (core == sim.replayed and not sim.rewound or core.context ~= sim.context) then
    return true -- The one that is replayed, or a prediction's copy.
  end
  Past.checkPresent(sim)
  return not (showing[sim.world] or sim).replayed
end

--- For a change that cannot be left out of a replay, as it gives something back or is not made tick by tick.
---@param sim Simulation
---@param deed string
function Past.checkMayChange(sim, deed)
  if not Past.mayChange(sim) then
    Check.fail("a character's resimulate cannot %s: ask character.sim.resimulating first", deed)
  end
end

--- Whether the world is in its past, for any simulation.
---@param sim Simulation
---@return boolean
function Past.isShown(sim)
  return showing[sim.world] ~= nil
end

--- Calls `fn` with the world as it is now, for what describes the present. Inside `rewind` that is not what it shows.
---@param sim Simulation
---@param fn function
---@param ... any
---@return any ...
function Past.inPresent(sim, fn, ...)
  local viewer = showing[sim.world]
  if viewer and Native.worldProblem(sim.world) then
    return Native.inPast(sim.world, viewer.past.bodies, false, nil, fn, ...)
  end
  return fn(...)
end

local GUARDED_INPUT = Buffer.methodsAsking(Past.mayChange)

---@param world World
---@param outer? Simulation
---@param methods table
local function hide(world, outer, methods, ...)
  showing[world], Buffer.__index = outer, methods
  return ...
end

--- Calls `fn` with the world as it was after a tick, and gives what `pcall` would.
---@param sim Simulation
---@param tick? number Nil for the present.
---@param replayer? string The id of a character that stays itself.
---@param fn function
---@param ... any
---@return boolean finished
---@return any ...
function Past.try(sim, tick, replayer, fn, ...)
  local world, outer, methods = sim.world, showing[sim.world], Buffer.__index
  showing[world], Buffer.__index = sim, GUARDED_INPUT
  return hide(world, outer, methods, pcall(Native.inPast, world, sim.past.bodies, tick, replayer, fn, ...))
end

---@param sim Simulation
---@param wasRewound boolean
local function leave(sim, wasRewound, finished, ...)
  sim.rewound = wasRewound
  if not finished then
    error((...), 0)
  end
  return ...
end

--- For `Simulation:rewind`.
---@param sim Simulation
---@param tick number
---@param fn function
---@return any ...
function Past.rewind(sim, tick, fn)
  if not sim.past then
    Check.fail("the simulation keeps no past: give Simulation.new a `rewind`, in seconds")
  end
  local first, last = span(sim)
  Check.number("tick", tick, first or sim.ticks, sim.ticks)
  Check.type("fn", fn, "function")
  local wasRewound = sim.rewound
  sim.rewound = true
  -- A tick that is under way, or that nothing has been kept of, is the present.
  local shown = last and (tick < sim.ticks or last == sim.ticks) and math.min(tick, last) or nil
  return leave(sim, wasRewound, Past.try(sim, shown, nil, fn))
end

return Past
