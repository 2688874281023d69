--- What a mode is, and a set of them with what they declare. A set never changes: adding or removing a mode makes
--- another.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Schema = require("characterController.internal.tuning.schema")

---@class Transition
---@field when fun(character: Character): any Asked before and after each move, so it must change nothing.
---@field from? string|string[] Or "any". This mode by default.
---@field to? string Or "auto": grounded, sliding or airborne, as the character is. This mode by default.
---@field run? fun(character: Character) In place of `to`: it acts, and the character stays in its mode.
---@field priority? number The highest that holds is taken. 0 by default.

---@class Mode
---@field name string
---@field update fun(character: Character, dt: number) Left out by one that only has `run` transitions.
---@field enter? fun(character: Character, from: string?)
---@field exit? fun(character: Character, to: string)
---@field explain? fun(character: Character, refuse: Refuse) Says what it refused, in whichever mode the character is.
---@field transitions? Transition[]
---@field enabled? fun(tuning: Settings): any
---@field crouches? boolean Whether the crouch action crouches in this mode.
---@field holdsWalls? boolean Whether it presses against walls on purpose, so that `explain` names no obstacle.
---@field keepsSize? boolean Whether a change of the capsule's size waits until this mode ends.
---@field outlastsTeleport? boolean Whether a teleport keeps the character in this mode.
---@field tuning? table<string, table> The tuning keys that it adds.
---@field actions? string[] The input actions that it adds.
---@field events? string[] The events that it adds.

---@class Registry
---@field modes table<string, Mode>
---@field list Mode[] In order of name.
---@field kin table<string, table<string, true>> For each mode, its own name and those of the modes that it is like.
---@field schema Schema
---@field actions table<string, true>
---@field events table<string, true> Those of a character.
---@field simulationEvents table<string, true> Those, and the simulation's own.
---@field ownActions string[]
---@field package compiled table<Settings, table<string, Transition[]>>
local Registry = {}
Registry.__index = Registry

local ACTIONS = { "jump", "run", "crouch", "dash", "traverse", "fly", "ascend" }

local FIELDS = {
  name = "string",
  update = "function",
  enter = "function",
  exit = "function",
  explain = "function",
  transitions = "table",
  enabled = "function",
  crouches = "boolean",
  holdsWalls = "boolean",
  keepsSize = "boolean",
  outlastsTeleport = "boolean",
  tuning = "table",
  actions = "table",
  events = "table",
}

local TRANSITION_FIELDS = { when = true, from = true, to = true, run = true, priority = true }

---@param name string
---@param transition any
local function checkTransition(name, transition)
  Check.keys(name, transition, TRANSITION_FIELDS)
  Check.type(name .. ".when", transition.when, "function")
  Check.type(name .. ".to", Check.default(transition.to, ""), "string")
  Check.number(name .. ".priority", Check.default(transition.priority, 0))
  if transition.run ~= nil then
    Check.type(name .. ".run", transition.run, "function")
  end
  if transition.run and transition.to then
    Check.fail("%s: expected `to` or `run`, got both", name)
  elseif transition.from == nil and transition.to == nil and not transition.run then
    Check.fail("%s: expected `from`, `to` or both, got neither", name)
  elseif transition.from ~= nil and type(transition.from) ~= "string" then
    Check.names(name .. ".from", transition.from)
  end
end

--- Whether it only acts in other modes, so that no character is ever in it.
---@param transitions any
---@return boolean
local function onlyActs(transitions)
  if type(transitions) ~= "table" then
    return false
  end
  for _, transition in pairs(transitions) do
    if type(transition) ~= "table" or not (transition.run and transition.from) then
      return false
    end
  end
  return next(transitions) ~= nil
end

---@param mode any
function Registry.checkMode(mode)
  Check.keys("mode", mode, FIELDS)
  for field, kind in pairs(FIELDS) do
    if mode[field] ~= nil or field == "name" or (field == "update" and not onlyActs(mode.transitions)) then
      Check.type("mode." .. field, mode[field], kind)
    end
  end
  if mode.name == "" or mode.name == "any" or mode.name == "auto" then
    Check.fail(Check.mismatch("mode.name", 'a name other than "", "any" and "auto"', mode.name))
  end
  Check.names("mode.actions", mode.actions or {})
  Check.names("mode.events", mode.events or {})
  for key, transition in pairs(mode.transitions or {}) do
    Check.type("a key of mode.transitions", key, "number")
    checkTransition(("mode.transitions[%s]"):format(key), transition)
  end
end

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
    kin = {},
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
    self.modes[mode.name], self.kin[mode.name] = mode, { [mode.name] = true }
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
  Registry.checkMode(mode)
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
---@return table<string, Transition[]> By the mode that they leave.
function Registry:transitionsFor(settings)
  self.compiled[settings] = self.compiled[settings] or listTransitions(self.list, settings)
  return self.compiled[settings]
end

return Registry
