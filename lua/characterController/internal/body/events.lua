--- Events wait until every character has moved, so a listener sees a finished tick and may change anything.
local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")

local Events = {}

---@alias EventName
---| "jumped" # `speed`, and `kind`: "ground", "coyote", "air" or an ability's.
---| "landed" # `speed` of the fall, `id` of the ground and `airTime`.
---| "modeChanged" # `from` and `to`.
---| "supportChanged" # `from` and `to`, either of which may be nil.
---| "stepped" # `height` and `id`.
---| "bonked" # `speed`, `id` and `normal`.
---| "blocked" # `id` and `normal`.
---| "crouchChanged" # `crouching`.
---| "exited" # `id` of the volume.
---| "entered" # `id` of the volume.
---| "crushed" # `id`, `normal` and `depth`.

---@class Event
---@field name string
---@field character? Character
---@field tick? integer
---@field [string] any

---@class Listened
---@field listeners? Callbacks|false

--- The order in which one character's events of one tick are delivered. A mode's own come last.
Events.ORDER = {
  "jumped",
  "landed",
  "modeChanged",
  "supportChanged",
  "stepped",
  "bonked",
  "blocked",
  "crouchChanged",
  "exited",
  "entered",
  "crushed",
}

Events.OF_SIMULATION = { "longFrame", "reloaded", "reloadFailed" }

local RANKS = {}
for rank, name in ipairs(Events.ORDER) do
  RANKS[name] = rank
end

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
---@param character Character
---@param name string
---@param event table
function Events.emit(character, name, event)
  event.name, event.character = name, character
  local pending, rank = character.pending or {}, RANKS[name] or math.huge
  local place = #pending + 1
  while place > 1 and (RANKS[pending[place - 1].name] or math.huge) > rank do
    place = place - 1
  end
  table.insert(pending, place, event)
  character.pending = pending
end

--- Calls every listener, even after one has raised an error.
---@param owner Listened
---@param event Event
---@param failure? table|false The first error so far, in a list.
---@return table|false|nil failure
local function call(owner, event, failure)
  local entries = owner.listeners and owner.listeners[event.name] or Callbacks.NONE
  for i = 1, #entries do
    local listener = entries[i].callback
    if listener then
      local finished, problem = pcall(listener, event)
      failure = failure or (not finished and { problem })
    end
  end
  return failure
end

--- Delivers what is queued. What listeners queue for a character that has had its turn waits for the next tick.
---@param characters Character[]
---@param failure? table|false The first error so far, in a list.
---@return table|false|nil failure
function Events.deliver(characters, failure)
  for i = 1, #characters do
    local character = characters[i]
    local pending = character.pending
    if pending then
      character.pending = false
      for _, event in ipairs(pending) do
        if not (character.despawned or character.sim.muted) then
          event.tick = character.sim.ticks
          failure = call(character.sim, event, call(character, event, failure))
        end
      end
    end
  end
  return failure
end

---@param sim Simulation
---@param name string
---@param event table
function Events.report(sim, name, event)
  event.name, event.tick = name, sim.ticks
  if name == "reloadFailed" and not (sim.listeners and sim.listeners[name]) and io then
    io.stderr:write(tostring(event.message), "\n")
  end
  local failure = call(sim, event)
  if failure then
    error(failure[1], 0)
  end
end

return Events
