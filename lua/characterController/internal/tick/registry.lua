--- What a mode is, and a set of them with what they declare. A set never changes: adding or removing a mode makes
--- another.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Form = require("characterController.internal.body.form")
local Schema = require("characterController.internal.tuning.schema")
local Transitions = require("characterController.internal.tick.transitions")

---@class Mode
---@field name string
---@field update? fun(character: Character, dt: number) Left out by one that only has `run` transitions.
---@field like? string|string[] Modes whose transitions apply to this one too.
---@field enter? fun(character: Character, from: string?)
---@field resume? fun(character: Character) Brings its data up to date, after a restore or a replacement of the mode.
---@field exit? fun(character: Character, to: string)
---@field explain? fun(character: Character, refuse: Refuse) Says what it refused, in whichever mode the character is.
---@field transitions? Transition[]
---@field enabled? fun(tuning: Settings): any
---@field capsule? ModeCapsule|fun(tuning: Settings): ModeCapsule? The capsule's size in this mode.
---@field filter? ModeFilter|fun(tuning: Settings): ModeFilter? What the character collides with in this mode.
---@field crouches? boolean Whether the crouch action crouches in this mode.
---@field endsFlight? boolean Whether the time in it, and before it, is left out of a landing's `airTime`.
---@field holdsWalls? boolean Whether it presses against walls on purpose, so that `explain` names no obstacle.
---@field keepsSize? boolean Whether a change of the capsule's size waits until this mode ends.
---@field outlastsTeleport? boolean Whether a teleport keeps the character in this mode.
---@field tuning? table<string, table> The tuning keys that it adds.
---@field actions? string[] The input actions that it adds.
---@field events? string[] The events that it adds.

--- What the modes that one tuning switches on come to, by their names.
---@class CompiledModes
---@field transitions table<string, CompiledTransition[]> Those that leave each.
---@field forms table<string, Settings|false> False for one that asks for no capsule and no filter.

---@class Registry
---@field modes table<string, Mode>
---@field list Mode[] In order of name.
---@field kin table<string, table<string, true>> For each mode, its own name and those of the modes that it is like.
---@field schema Schema
---@field actions table<string, true>
---@field actionList string[] As a command has them: the built-in ones, and then the others in order of name.
---@field otherActions string The names of those others, by which two ends know that they have the same.
---@field events table<string, true> Those of a character.
---@field simulationEvents table<string, true> Those, and the simulation's own.
---@field added table<string, true> The modes that a game has ever added or replaced.
---@field removed table<string, true> The modes that were taken out on purpose.
---@field ownActions string[]
---@field isExtended boolean Whether a game has ever added or replaced a mode.
---@field package compiled table<Settings, CompiledModes>
local Registry = {}
Registry.__index = Registry

-- Commands hold them in this order.
local ACTIONS = { "jump", "run", "crouch", "dash", "traverse", "fly", "ascend" }

local FIELDS = {
  name = "string",
  update = "function",
  enter = "function",
  resume = "function",
  exit = "function",
  explain = "function",
  transitions = "table",
  enabled = "function",
  crouches = "boolean",
  endsFlight = "boolean",
  holdsWalls = "boolean",
  keepsSize = "boolean",
  outlastsTeleport = "boolean",
  tuning = "table",
  actions = "table",
  events = "table",
}

local KEYS = Data.shallow(FIELDS)
KEYS.like, KEYS.capsule, KEYS.filter = true, true, true

---@param mode any
function Registry.checkMode(mode)
  Check.keys("mode", mode, KEYS)
  for field, kind in pairs(FIELDS) do
    if mode[field] ~= nil or field == "name" or (field == "update" and not Transitions.onlyAct(mode.transitions)) then
      Check.type("mode." .. field, mode[field], kind)
    end
  end
  if mode.name == "" or mode.name == "any" or mode.name == "auto" then
    Check.fail(Check.mismatch("mode.name", 'a name other than "", "any" and "auto"', mode.name))
  end
  Check.nameOrNames("mode.like", mode.like)
  Form.check(mode)
  Check.names("mode.actions", mode.actions or {})
  Check.names("mode.events", mode.events or {})
  Transitions.check(mode)
end

---@param set table<string, true>
---@param names? string[]
local function include(set, names)
  for _, name in ipairs(names or {}) do
    set[name] = true
  end
end

--- Adds a name, those that its mode is like, and so on.
---@param kin table<string, true>
---@param modes table<string, Mode>
---@param name string
---@return table<string, true> kin
local function addKin(kin, modes, name)
  if not kin[name] then
    kin[name] = true
    for _, other in ipairs(Check.nameOrNames("like", modes[name] and modes[name].like)) do
      addKin(kin, modes, other)
    end
  end
  return kin
end

---@param actions table<string, true>
---@return string[] list
---@return string others
local function listActions(actions)
  local list, builtIn = Data.without(ACTIONS), Data.set(ACTIONS)
  for _, action in ipairs(Data.sortedKeys(actions)) do
    list[#list + 1] = not builtIn[action] and action or nil
  end
  return list, table.concat(list, "\0", #ACTIONS + 1)
end

---@param modes Mode[]
---@param actions string[] The game's own.
---@return Registry
function Registry.new(modes, actions)
  local self = setmetatable({
    modes = {},
    kin = {},
    added = {},
    removed = {},
    isExtended = false,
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
  for name in pairs(self.modes) do
    self.kin[name] = addKin({}, self.modes, name)
  end
  self.actionList, self.otherActions = listActions(self.actions)
  self.schema, self.simulationEvents = Schema.new(self.list), Data.copy(self.events)
  include(self.simulationEvents, Events.OF_SIMULATION)
  return self
end

--- With these modes added, each in place of any that has its name.
---@param modes Mode[]
---@return Registry
function Registry:with(modes)
  local byName, added, list = Data.shallow(self.modes), Data.shallow(self.added), {}
  for _, mode in ipairs(modes) do
    Registry.checkMode(mode)
    byName[mode.name], added[mode.name] = mode, true
  end
  for _, mode in pairs(byName) do
    list[#list + 1] = mode
  end
  local registry = Registry.new(list, self.ownActions)
  registry.added, registry.removed, registry.isExtended = added, self.removed, true
  for _, mode in ipairs(modes) do
    Transitions.checkPresses(mode, registry.actions)
  end
  return registry
end

---@param name string
---@return Registry
function Registry:without(name)
  Check.choice("mode", name, self.modes)
  local registry = Registry.new(Data.without(self.list, self.modes[name]), self.ownActions)
  registry.added, registry.removed, registry.isExtended = self.added, Data.shallow(self.removed), self.isExtended
  registry.removed[name] = true
  return registry
end

--- A message for each `like`, `from` and `to` that can never apply, or that names no mode and nearly does. Any other
--- unknown name is taken for a mode that the game may or may not add.
---@return string[]
function Registry:findSlips()
  local slips = {}
  ---@param keyword? string The one that this field takes beside the names of modes.
  local function look(mode, field, names, keyword)
    local place, known = ("mode %s: %s"):format(Check.describe(mode.name), field), Data.set({ keyword })
    for name in pairs(self.modes) do
      known[name] = true
    end
    for _, name in ipairs(Check.nameOrNames(field, names)) do
      if name ~= keyword and (name == "any" or name == "auto" or self.modes[name] and not self.modes[name].update) then
        slips[#slips + 1] = ('%s: no character is ever in "%s", so this has no effect'):format(place, name)
      elseif not (known[name] or self.removed[name]) and Check.nearest(name, known) then
        slips[#slips + 1] = Check.unknown(place, "mode", name, known)
      end
    end
  end
  for _, mode in ipairs(self.list) do
    look(mode, "like", mode.like)
    for index, transition in ipairs(mode.transitions or {}) do
      look(mode, ("transitions[%d].from"):format(index), transition.from, "any")
      look(mode, ("transitions[%d].to"):format(index), transition.to, "auto")
    end
  end
  return slips
end

--- A mode that this tuning leaves off costs a tick nothing.
---@param registry Registry
---@param settings Settings
---@return CompiledModes
local function compile(registry, settings)
  local enabled, forms = {}, {}
  for _, mode in ipairs(registry.list) do
    if not mode.enabled or mode.enabled(settings) then
      enabled[#enabled + 1], forms[mode.name] = mode, Form.of(mode, settings)
    end
  end
  return { transitions = Transitions.compile(enabled, registry.kin, settings), forms = forms }
end

---@param registry Registry
---@param settings Settings
---@return CompiledModes
local function compiledFor(registry, settings)
  registry.compiled[settings] = registry.compiled[settings] or compile(registry, settings)
  return registry.compiled[settings]
end

--- It raises an error if the modes do not fit the tuning.
---@param settings Settings
---@return table<string, CompiledTransition[]> By the mode that they leave.
function Registry:transitionsFor(settings)
  return compiledFor(self, settings).transitions
end

--- For settings that are known to switch on the same modes as `like`.
---@param settings Settings
---@param like Settings
function Registry:shareTransitions(settings, like)
  self.compiled[settings] = { transitions = self:transitionsFor(like), forms = {} }
end

--- The form of a character with this tuning in the mode of this name.
---@param settings Settings
---@param name string
---@return Settings
function Registry:formOf(settings, name)
  local compiled, mode = compiledFor(self, settings), self.modes[name]
  if compiled.forms[name] == nil and compiled.transitions[name] then
    compiled.forms[name] = Form.of(mode, settings)
  end
  return compiled.forms[name] or settings
end

return Registry
