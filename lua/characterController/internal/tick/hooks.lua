--- What runs between the stages of a character's turn: the hooks of scripts, and the observer. Both are gathered into
--- stops whenever they change, so that a turn passes a place where nothing runs with one test.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")

local Hooks = {}

---@alias StageName "readInput"|"preMovement"|"grounding"|"movement"|"postMovement"|"presentation"
---@alias Hook fun(character: Character, dt: number)

---@class Stage
---@field name StageName
---@field place integer Among the stages.
---@field before string The key under which the hooks before it are kept,
---@field after string and those after it.

--- The hooks between two stages, in four lists: after the last and before the coming one, each the simulation's and
--- then the character's.
---@class Stop
---@field [integer] { callback: Hook? }[]
---@field from integer The first list that has any,
---@field to integer and the last.
---@field last Stage|false
---@field coming Stage|false

--- Where a character's turn stops: before the stage of each name, and at its `finish`. By number it keeps every stop
--- that it has had.
---@alias Stops table<StageName|"finish"|integer, Stop|false>

---@class Hooked
---@field hooks Callbacks|false

local NONE = Callbacks.NONE

---@type Stage[], table<StageName, Stage>
local STAGES, BY_NAME = {}, {}
for i, name in ipairs({ "readInput", "preMovement", "grounding", "movement", "postMovement", "presentation" }) do
  STAGES[i] = { name = name, place = i, before = "before " .. name, after = "after " .. name }
  BY_NAME[name] = STAGES[i]
end

--- The first stage comes after none, and none comes after the last.
---@param stage Stage|false
---@return Stage?
function Hooks.stageAfter(stage)
  return STAGES[stage and stage.place + 1 or 1]
end

--- It changes the tables in place, so that a turn that is under way meets the change, even in the stop that it is at.
---@param core CharacterCore
---@param stops Stops
local function fillStops(core, stops)
  local shared, own, observed = core.context.hooks or NONE, core.hooks or NONE, core.context.observed
  for i = 1, #STAGES + 1 do
    local last, coming = STAGES[i - 1] or false, STAGES[i] or false
    local after, before = last and last.after, coming and coming.before
    local a, b, c, d = shared[after], own[after], shared[before], own[before]
    local isNeeded = a or b or c or d or observed == "stages" or observed == "turns" and not (last and coming)
    local stop = stops[i] or isNeeded and { NONE, NONE, NONE, NONE, from = 1, to = 0, last = last, coming = coming }
    if stop then
      stop[1], stop[2], stop[3], stop[4] = a or NONE, b or NONE, c or NONE, d or NONE
      stop.from, stop.to = a and 1 or b and 2 or c and 3 or 4, d and 4 or c and 3 or b and 2 or 1
    end
    stops[i], stops[coming and coming.name or "finish"] = stop, isNeeded and stop
  end
end

--- For a character's first turn that may have a stop. They are kept up to date from then on.
---@param core CharacterCore
---@return Stops
function Hooks.makeStops(core)
  local stops = {}
  fillStops(core, stops)
  core.stops, core.context.hooked[core] = stops, true
  return stops
end

---@param context TickContext
local function gatherAll(context)
  context.stopsAll = (context.hooks or context.observed and context.observed ~= "ticks") and true
  for core in pairs(context.hooked) do
    fillStops(core, core.stops --[[@as Stops]])
  end
end

---@param owner CharacterCore|TickContext
local function gather(owner)
  if not owner.context then
    gatherAll(owner --[[@as TickContext]])
  elseif owner.stops then
    fillStops(owner --[[@as CharacterCore]], owner.stops)
  end
end

--- Returns a function that removes the hook.
---@param owner CharacterCore|TickContext
---@param side "before"|"after"
---@param stage StageName
---@param hook Hook
---@return fun()
function Hooks.add(owner, side, stage, hook)
  Check.choice("stage", stage, BY_NAME)
  local remove = Callbacks.add(owner, "hooks", BY_NAME[stage][side], Check.type("hook", hook, "function"))
  gather(owner)
  return function()
    remove()
    gather(owner)
  end
end

--- Whether any of the game's code may run in the turns of these characters, or between them.
---@param sim Simulation
---@param cores CharacterCore[]
---@return boolean
local function mayRunScripts(sim, cores)
  for i = 1, #cores do
    if cores[i].hooks then
      return true
    end
  end
  return (sim.context.hooks or sim.registry.isExtended or sim.jumpSlot or sim.detector) and true or false
end

--- For the start of a tick, as the observer, its player or the scripts may have come or gone.
---@param sim Simulation
---@param cores CharacterCore[]
function Hooks.followObserver(sim, cores)
  local context = sim.context
  local observer = context.observer
  local observed = observer and (observer.player and "stages" or mayRunScripts(sim, cores) and "turns" or "ticks")
  if observed ~= context.observed then
    context.observed = observed
    gatherAll(context)
  end
end

--- Hands the turn to the scripts, and tells the observer of that.
---@param core CharacterCore
---@param stop Stop
---@return boolean ended Whether the character has been despawned, or the observer has ended its turn.
function Hooks.run(core, stop)
  local context = core.context
  if context.observer and stop.last then
    context.observer:afterStage(core, stop.last)
  end
  local list = stop.from
  while list <= stop.to do -- A hook may add to a later list.
    local entries = stop[list]
    for i = 1, #entries do
      local hook = entries[i].callback
      if hook and not core.despawned then
        hook(core.handle, context.dt)
      end
    end
    list = list + 1
  end
  return context.observer and stop.coming and context.observer:beforeStage(core, stop.coming) or core.despawned
end

--- Ends the turn of a character that a mode has despawned in this stage.
---@param core CharacterCore
---@param stage StageName
---@return true ended
function Hooks.cutShort(core, stage)
  local observer = core.context.observer
  if observer then
    observer:afterStage(core, BY_NAME[stage])
  end
  return true
end

return Hooks
