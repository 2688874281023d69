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
---@field before string The key under which the hooks before it are kept,
---@field after string and those after it.

--- The hooks between two stages, in their order.
---@class Stop
---@field [integer] { callback: Hook? }
---@field last Stage|false
---@field coming Stage|false

--- Where a turn stops: before the stage of each name, and at its `finish`.
---@alias Stops table<StageName|"finish", Stop|false>

---@class Hooked
---@field hooks Callbacks|false
---@field stops Stops|false A character's count only while it has hooks, and include those of its simulation.

local NONE = Callbacks.NONE

---@type Stage[], table<StageName, Stage>
local STAGES, BY_NAME = {}, {}
for i, name in ipairs({ "readInput", "preMovement", "grounding", "movement", "postMovement", "presentation" }) do
  STAGES[i] = { name = name, before = "before " .. name, after = "after " .. name }
  BY_NAME[name] = STAGES[i]
end

--- The simulation's hooks come first.
---@param stop Stop
---@param key string|false
---@param shared Callbacks
---@param own Callbacks
local function append(stop, key, shared, own)
  for _, entries in ipairs({ shared[key] or NONE, own[key] or NONE }) do
    for _, entry in ipairs(entries) do
      stop[#stop + 1] = entry
    end
  end
end

--- It fills the table in place, so that a turn that is under way meets the change.
---@param stops Stops
---@param context TickContext
---@param own Callbacks
---@return Stops
local function fillStops(stops, context, own)
  local shared, observed = context.hooks or NONE, context.observed
  for i = 1, #STAGES + 1 do
    local last, coming = STAGES[i - 1] or false, STAGES[i] or false
    local stop = { last = last, coming = coming }
    append(stop, last and last.after, shared, own)
    append(stop, coming and coming.before, shared, own)
    local isObserved = observed == "stages" or observed == "turns" and not (last and coming)
    stops[coming and coming.name or "finish"] = (stop[1] or isObserved) and stop
  end
  return stops
end

---@param context TickContext
---@param core CharacterCore
local function gatherOwn(context, core)
  -- A prediction's copy starts out with the table of the real character.
  core.stops = core.hooks and fillStops(context.hooked[core] and core.stops or {}, context, core.hooks)
  context.hooked[core] = core.hooks and true or nil
end

---@param context TickContext
local function gatherAll(context)
  context.stops = (context.hooks or context.observed) and fillStops(context.stops or {}, context, NONE)
  for core in pairs(context.hooked) do
    gatherOwn(context, core)
  end
end

---@param owner CharacterCore|TickContext
local function gather(owner)
  if owner.context then
    gatherOwn(owner.context, owner --[[@as CharacterCore]])
  else
    gatherAll(owner --[[@as TickContext]])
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

--- For the start of a tick, as the observer or its player may have come or gone.
---@param context TickContext
function Hooks.followObserver(context)
  local observed = context.observer and (context.observer.player and "stages" or "turns")
  if observed ~= context.observed then
    context.observed = observed
    gatherAll(context)
  end
end

--- Hands the turn to the scripts, and tells the observer of that.
---@param core CharacterCore
---@param stop Stop
---@return boolean ended Whether the character has been despawned, which ends its turn.
function Hooks.run(core, stop)
  local context = core.context
  if context.observer and stop.last then
    context.observer:afterStage(core, stop.last)
  end
  for i = 1, #stop do
    local hook = stop[i].callback
    if hook and not core.despawned then
      hook(core.handle, context.dt)
    end
  end
  if context.observer and stop.coming then
    context.observer:beforeStage(core, stop.coming)
  end
  return core.despawned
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
