--- Events wait until every character has moved, so a listener sees a finished tick and may change anything.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local LateEvents = require("characterController.internal.body.lateEvents")

local Events = {}

---@alias EventName
---| "jumped" # `speed`, and `kind`: "ground", "coyote", "air" or an ability's.
---| "landed" # `speed` of the fall, `id` and `material` of the ground, and `airTime`.
---| "bounced" # `speed` of the launch, and `id` and `material` of the surface.
---| "modeChanged" # `from` and `to`.
---| "supportChanged" # `from` and `to`, either of which may be nil.
---| "stepped" # `height`, `id` and `material`.
---| "bonked" # `speed`, `id` and `normal`.
---| "blocked" # `id` and `normal`.
---| "untouched" # `id`.
---| "touched" # `id`, `normal`, `point`, `material` and a crowd member's `index`.
---| "crouchChanged" # `crouching`.
---| "exited" # `id` of the volume.
---| "entered" # `id` of the volume.
---| "crushed" # `id`, `normal` and `depth`.
---| "moveEnded" # `id` and `reason`: "finished", "removed" or "interrupted".

---@class Event
---@field name string
---@field character? Character
---@field tick? integer The one that it happened in.
---@field late? true Whether that was a replayed one.
---@field [string] any

---@class Listened
---@field listeners? Callbacks|false

--- The order in which one character's events of one tick are delivered. A mode's own come last.
Events.ORDER = {
  "jumped",
  "landed",
  "bounced",
  "modeChanged",
  "supportChanged",
  "stepped",
  "bonked",
  "blocked",
  "untouched",
  "touched",
  "crouchChanged",
  "exited",
  "entered",
  "crushed",
  "moveEnded",
}

Events.OF_SIMULATION = { "longFrame", "reloaded", "reloadFailed", "warning", "spawned", "despawned" }

-- With no listener, their messages go to standard error.
local NEVER_LOST = { reloadFailed = true, warning = true }

local RANKS = {}
for rank, name in ipairs(Events.ORDER) do
  RANKS[name] = rank
end
-- These two keep the order that they happened in, as a volume may be entered and left in one tick.
RANKS.entered = RANKS.exited

-- Events that nobody has taken are used again, each under its old name, as are the lists that they waited in.
---@type table<string, Event[]>, Event[][], table<Event, true?>
local spareEvents, spareLists, isReusable = {}, {}, setmetatable({}, { __mode = "k" })

---@param owner Listened
---@param known table<string, true>
---@param name string
---@param listener fun(event: Event)
---@return fun()
function Events.listen(owner, known, name, listener)
  Check.choice("event", name, known)
  return Callbacks.add(owner, "listeners", name, Check.type("listener", listener, "function"))
end

--- Queues `event` for the end of the tick.
---@param core CharacterCore
---@param name string
---@param event table
function Events.emit(core, name, event)
  event.name, event.character = name, core.handle
  local pending, rank = core.pending or table.remove(spareLists) or {}, RANKS[name] or math.huge
  local place = #pending + 1
  while place > 1 and (RANKS[pending[place - 1].name] or math.huge) > rank do
    place = place - 1
  end
  table.insert(pending, place, event)
  core.pending = pending
end

--- Queues an event, and returns it to be filled. It may be an old one of this name, so write every field.
---@param core CharacterCore
---@param name EventName
---@return Event
function Events.add(core, name)
  local event = spareEvents[name] and table.remove(spareEvents[name]) or {}
  isReusable[event] = true
  Events.emit(core, name, event)
  return event
end

--- Whether an event that is delivered now may be kept by somebody: by a listener, or by a replay for its frames.
---@param core CharacterCore
---@param name string
---@return any
local function isTaken(core, name)
  local own, shared = core.listeners, core.sim.listeners
  return own and own[name] or shared and shared[name] or core.context.observed == "stages"
end

--- Calls every listener, even after one has raised an error.
---@param owner Listened
---@param event Event
---@param failure? Failure The first so far.
---@return Failure? failure
local function call(owner, event, failure)
  return Callbacks.callAll(owner.listeners, event.name, event, failure)
end

--- Calls a character's listeners and then the simulation's, unless an earlier listener has put a stop to that.
---@param core CharacterCore
---@param event Event
---@param failure? Failure The first so far.
---@return Failure? failure
local function tell(core, event, failure)
  if core.despawned or core.sim.muted then
    return failure
  end
  return call(core.sim, event, call(core, event, failure))
end

--- Tells the events that a character has queued, and keeps what is left for the next ones.
---@param core CharacterCore
---@param events Event[]
---@param failure? Failure The first so far.
---@return Failure? failure
local function tellAll(core, events, failure)
  for i = 1, #events do
    local event = events[i]
    local name = event.name
    LateEvents.note(core, event)
    if isReusable[event] and not isTaken(core, name) then
      spareEvents[name], event.character = spareEvents[name] or {}, nil
      table.insert(spareEvents[name], event)
    else
      isReusable[event], event.tick = nil, core.sim.ticks
      failure = tell(core, event, failure)
    end
    events[i] = nil
  end
  table.insert(spareLists, events)
  return failure
end

--- Delivers what a correction has left owing, and then what is queued. What listeners queue for a character that has
--- had its turn waits for the next tick.
---@param cores CharacterCore[]
---@param failure? Failure The first so far.
---@return Failure? failure
function Events.deliver(cores, failure)
  local sim = cores[1] and cores[1].sim
  if sim and sim.silence and not sim.replayed then
    for _, event in ipairs(LateEvents.collect(sim)) do
      failure = tell(event.character._core, event, failure)
    end
  end
  for i = 1, #cores do
    local core = cores[i]
    local pending = core.pending
    if pending then
      core.pending = false
      if sim.muted then
        LateEvents.withhold(core, pending)
      else
        failure = tellAll(core, pending, failure)
      end
    end
  end
  return failure
end

--- Delivers an event of the simulation at once.
---@param sim Simulation
---@param name string
---@param event table
function Events.report(sim, name, event)
  event.name, event.tick = name, sim.ticks
  if NEVER_LOST[name] and not (sim.listeners and sim.listeners[name]) and io then
    io.stderr:write(tostring(event.message), "\n")
  end
  Callbacks.raise(call(sim, event))
end

--- Tells of a slip that stops nothing, unless it has been told before.
---@param sim Simulation
---@param message string
function Events.warn(sim, message)
  if not sim.warned[message] then
    sim.warned[message] = true
    Events.report(sim, "warning", { message = message })
  end
end

return Events
