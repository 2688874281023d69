--- A set of modes, and what they declare. It never changes: adding or removing a mode makes another.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Schema = require("characterController.internal.tuning.schema")
local checkMode = require("characterController.internal.tick.checkMode")

--- A transition, and those of lower priority behind it.
---@class TransitionChain: Transition
---@field next TransitionChain|false

---@class Registry
---@field modes table<string, Mode>
---@field list Mode[] In order of name.
---@field schema Schema
---@field actions table<string, true>
---@field events table<string, true> Those of a character.
---@field simulationEvents table<string, true> Those, and the simulation's own.
---@field ownActions string[]
---@field package compiled table<Settings, table<string, TransitionChain>>
local Registry = {}
Registry.__index = Registry

local ACTIONS = { "jump", "run", "crouch", "dash", "traverse", "fly", "ascend" }

---@param set table<string, true>
---@param names? string[]
local function include(set, names)
  for _, name in ipairs(names or {}) do
    set[name] = true
  end
end

---@param modes Mode[]
---@param actions string[] The game's own.
---@return Registry
function Registry.new(modes, actions)
  local self = setmetatable({
    modes = {},
    list = Data.without(modes),
    actions = Data.set(ACTIONS),
    events = Data.set(Events.ORDER),
    ownActions = Data.copy(Check.names("options.actions", actions)),
    compiled = setmetatable({}, { __mode = "k" }),
  }, Registry)
  table.sort(self.list, function(a, b)
    return Data.precedes(a.name, b.name)
  end)
  include(self.actions, actions)
  for _, mode in ipairs(self.list) do
    self.modes[mode.name] = mode
    include(self.actions, mode.actions)
    include(self.events, mode.events)
  end
  self.schema, self.simulationEvents = Schema.new(self.list), Data.copy(self.events)
  include(self.simulationEvents, Events.OF_SIMULATION)
  return self
end

---@param mode Mode
---@return Registry
function Registry:with(mode)
  checkMode(mode)
  local list = Data.without(self.list, self.modes[mode.name])
  list[#list + 1] = mode
  return Registry.new(list, self.ownActions)
end

---@param name string
---@return Registry
function Registry:without(name)
  Check.choice("mode", name, self.modes)
  return Registry.new(Data.without(self.list, self.modes[name]), self.ownActions)
end

--- Keeps a list in order of priority, and of arrival among equals.
---@param list? Transition[]
---@param transition Transition
local function insertByPriority(list, transition)
  if list then
    local place = #list + 1
    while place > 1 and list[place - 1].priority < transition.priority do
      place = place - 1
    end
    table.insert(list, place, transition)
  end
end

---@param byMode table<string, Transition[]>
---@param mode Mode
---@param declared Transition
local function addTransition(byMode, mode, declared)
  local to = not declared.run and (declared.to or mode.name) or nil
  local transition = { to = to, run = declared.run, priority = declared.priority or 0, when = declared.when }
  if to and to ~= "auto" and not byMode[to] then
    return
  end
  local from = declared.from or mode.name
  local sources = from == "any" and byMode or Data.set(type(from) == "table" and from or { from })
  for source in pairs(sources) do
    insertByPriority(source ~= transition.to and byMode[source] or nil, transition)
  end
end

---@return false
local function never()
  return false
end

--- A list is asked twice a tick, and following links costs less than a `for` loop.
---@param list Transition[]
---@return TransitionChain
local function chain(list)
  ---@type TransitionChain|false
  local first = false
  for i = #list, 1, -1 do
    first = { when = list[i].when, to = list[i].to, run = list[i].run, next = first }
  end
  return first or { when = never, next = false }
end

--- The transitions out of each mode that this tuning switches on. A mode that is off costs a tick nothing.
---@param modes Mode[]
---@param settings Settings
---@return table<string, Transition[]>
local function listTransitions(modes, settings)
  local byMode, enabled = {}, {}
  for _, mode in ipairs(modes) do
    enabled[mode] = not mode.enabled or mode.enabled(settings)
    byMode[mode.name] = enabled[mode] and mode.update and {} or nil
  end
  if next(byMode) == nil then
    Check.fail("a character needs a mode, and this would leave it none")
  end
  for _, mode in ipairs(modes) do
    for _, declared in ipairs(enabled[mode] and mode.transitions or {}) do
      addTransition(byMode, mode, declared)
    end
  end
  return byMode
end

---@param settings Settings
---@return table<string, TransitionChain> By the mode that they leave.
function Registry:transitionsFor(settings)
  if not self.compiled[settings] then
    local chains = {}
    for name, list in pairs(listTransitions(self.list, settings)) do
      chains[name] = chain(list)
    end
    self.compiled[settings] = chains
  end
  return self.compiled[settings]
end

return Registry
