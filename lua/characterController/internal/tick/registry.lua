--- What a mode is, and a set of them with what they declare. A set never changes: adding or removing a mode makes
--- another.
require("characterController.noJit")()

local Buffer = require("characterController.internal.tick.buffer")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Form = require("characterController.internal.body.form")
local Schema = require("characterController.internal.tuning.schema")

---@alias StateFlag "grounded"|"sliding"|"support"

---@class Transition
---@field when? fun(character: Character): any Asked before and after each move, so it must change nothing.
---@field given? StateFlag It holds, and `when` is asked, only while this field of the state is set,
---@field unless? StateFlag or while this one is not.
---@field pressed? string An action. It holds, and `when` is asked, only while a press of that waits.
---@field buffer? number|string The seconds for which a press waits, or the tuning key that has them. 0 by default.
---@field from? string|string[] Or "any". This mode by default.
---@field to? string Or "auto": grounded, sliding or airborne, as the character is. This mode by default.
---@field run? fun(character: Character) In place of `to`: it acts, and the character stays in its mode.
---@field priority? number The highest that holds is taken. 0 by default.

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

--- A transition with its defaults filled in, for one tuning.
---@class CompiledTransition
---@field when fun(character: Character): any
---@field flag StateFlag|false Its `given` or its `unless`,
---@field negated boolean and whether that is the latter.
---@field pressed string|false
---@field buffer number
---@field from string[]
---@field to? string
---@field run? fun(character: Character)
---@field priority number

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

local TRANSITION_FIELDS = Data.set({ "when", "given", "unless", "pressed", "buffer", "from", "to", "run", "priority" })
local FLAGS = Data.set({ "grounded", "sliding", "support" })

--- A name or a list of names, as a list.
---@param label string What an error calls it.
---@param names any
---@return string[]
local function listOf(label, names)
  if type(names) ~= "table" and type(names) ~= "string" and names ~= nil then
    Check.fail(Check.mismatch(label, "a name or a list of names", names))
  end
  return type(names) == "table" and Check.names(label, names) or { names }
end

---@param name string
---@param transition table
local function checkCondition(name, transition)
  local pressed, buffer = transition.pressed, transition.buffer
  if transition.given ~= nil and transition.unless ~= nil then
    Check.fail("%s: expected `given` or `unless`, got both", name)
  end
  Check.choice(name .. ".given", Check.default(transition.given, "grounded"), FLAGS)
  Check.choice(name .. ".unless", Check.default(transition.unless, "grounded"), FLAGS)
  if transition.when ~= nil or not (pressed or transition.given or transition.unless) then
    Check.type(name .. ".when", transition.when, "function")
  end
  Check.type(name .. ".pressed", Check.default(pressed, ""), "string")
  if buffer ~= nil and not pressed then
    Check.fail("%s: expected `pressed` with `buffer`, got `buffer` alone", name)
  elseif type(buffer) ~= "string" then
    Check.number(name .. ".buffer", Check.default(buffer, 0), 0)
  end
end

---@param name string
---@param transition any
local function checkTransition(name, transition)
  Check.keys(name, transition, TRANSITION_FIELDS)
  checkCondition(name, transition)
  Check.type(name .. ".to", Check.default(transition.to, ""), "string")
  Check.number(name .. ".priority", Check.default(transition.priority, 0))
  if transition.run ~= nil then
    Check.type(name .. ".run", transition.run, "function")
  end
  if transition.run and transition.to then
    Check.fail("%s: expected `to` or `run`, got both", name)
  elseif transition.from == nil and transition.to == nil and not transition.run then
    Check.fail("%s: expected `from`, `to` or both, got neither", name)
  end
  listOf(name .. ".from", transition.from)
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
  Check.keys("mode", mode, KEYS)
  for field, kind in pairs(FIELDS) do
    if mode[field] ~= nil or field == "name" or (field == "update" and not onlyActs(mode.transitions)) then
      Check.type("mode." .. field, mode[field], kind)
    end
  end
  if mode.name == "" or mode.name == "any" or mode.name == "auto" then
    Check.fail(Check.mismatch("mode.name", 'a name other than "", "any" and "auto"', mode.name))
  end
  listOf("mode.like", mode.like)
  Form.check(mode)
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

--- Adds a name, those that its mode is like, and so on.
---@param kin table<string, true>
---@param modes table<string, Mode>
---@param name string
---@return table<string, true> kin
local function addKin(kin, modes, name)
  if not kin[name] then
    kin[name] = true
    for _, other in ipairs(listOf("like", modes[name] and modes[name].like)) do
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

--- A misspelt action would otherwise be one that is never pressed.
---@param registry Registry
---@param mode Mode
local function checkPresses(registry, mode)
  for index, transition in ipairs(mode.transitions or {}) do
    if transition.pressed then
      Check.choice(("mode.transitions[%d].pressed"):format(index), transition.pressed, registry.actions)
    end
  end
end

--- With these modes added, each in place of any that has its name.
---@param modes Mode[]
---@return Registry
function Registry:with(modes)
  local byName, list = Data.shallow(self.modes), {}
  for _, mode in ipairs(modes) do
    Registry.checkMode(mode)
    byName[mode.name] = mode
  end
  for _, mode in pairs(byName) do
    list[#list + 1] = mode
  end
  local registry = Registry.new(list, self.ownActions)
  registry.removed, registry.isExtended = self.removed, true
  for _, mode in ipairs(modes) do
    checkPresses(registry, mode)
  end
  return registry
end

---@param name string
---@return Registry
function Registry:without(name)
  Check.choice("mode", name, self.modes)
  local registry = Registry.new(Data.without(self.list, self.modes[name]), self.ownActions)
  registry.removed, registry.isExtended = Data.shallow(self.removed), self.isExtended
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
    for _, name in ipairs(listOf(field, names)) do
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

--- Keeps a list in order of priority, and of arrival among equals.
---@param list CompiledTransition[]
---@param transition CompiledTransition
local function insertByPriority(list, transition)
  local place = #list + 1
  while place > 1 and list[place - 1].priority < transition.priority do
    place = place - 1
  end
  table.insert(list, place, transition)
end

---@param mode Mode
---@param buffer number|string Seconds, or a tuning key such as "dash.buffer".
---@param settings Settings
---@return number
local function secondsOf(mode, buffer, settings)
  if type(buffer) == "number" then
    return buffer
  end
  local value = settings --[[@as any]]
  for key in buffer:gmatch("[^.]+") do
    value = type(value) == "table" and value[key] or nil
  end
  return Check.number(('mode "%s": the tuning key "%s" of a `buffer`'):format(mode.name, buffer), value, 0)
end

local function always()
  return true
end

---@param mode Mode
---@param declared Transition
---@param settings Settings
---@return CompiledTransition
local function complete(mode, declared, settings)
  return {
    when = declared.when or always,
    flag = declared.given or declared.unless or false,
    negated = declared.unless ~= nil,
    pressed = declared.pressed or false,
    buffer = secondsOf(mode, declared.buffer or 0, settings),
    from = listOf("from", declared.from or mode.name),
    to = not declared.run and (declared.to or mode.name) or nil,
    run = declared.run,
    priority = declared.priority or 0,
  }
end

---@param transition CompiledTransition
---@param names table<string, true>
---@return boolean
local function isFrom(transition, names)
  for _, from in ipairs(transition.from) do
    if names[from] then
      return true
    end
  end
  return false
end

--- Whether a transition's conditions hold, but for its `when`.
---@param transition CompiledTransition
---@param state CharacterState
---@return boolean
function Registry.isAsked(transition, state)
  local flag, action = transition.flag, transition.pressed
  return (not flag or (not state[flag]) == transition.negated)
    and (not action or Buffer.isWaiting(state, action, transition.buffer))
end

--- Two modes that are like a third share each other's ways in, and would swap for as long as both hold. So a shared
--- transition waits while a stronger one would lead straight back.
---@param shared CompiledTransition
---@param name string The mode that shares it.
---@param kin table<string, table<string, true>>
---@param transitions CompiledTransition[]
---@return CompiledTransition
local function unlessLedBack(shared, name, kin, transitions)
  local guarded, isEarlier = Data.shallow(shared), true
  for _, back in ipairs(transitions) do
    isEarlier = isEarlier and back ~= shared
    if back.to == name and isFrom(back, kin[shared.to] or {}) then
      local outranks = back.priority > shared.priority or (back.priority == shared.priority and isEarlier)
      local when = guarded.when
      if outranks or isFrom(back, { [shared.to] = true }) then
        function guarded.when(character)
          return when(character) and not (Registry.isAsked(back, character._core.state) and back.when(character))
        end
      end
    end
  end
  return guarded
end

--- The transitions that leave a mode. Among equal priorities, its own come before those that it has by being like
--- another.
---@param name string
---@param kin table<string, table<string, true>>
---@param transitions CompiledTransition[]
---@return CompiledTransition[]
local function leaving(name, kin, transitions)
  local list, itself = {}, { [name] = true, any = true }
  for _, transition in ipairs(transitions) do
    if transition.to ~= name and isFrom(transition, itself) then
      insertByPriority(list, transition)
    end
  end
  for _, transition in ipairs(transitions) do
    if transition.to ~= name and isFrom(transition, kin[name]) and not isFrom(transition, itself) then
      insertByPriority(list, unlessLedBack(transition, name, kin, transitions))
    end
  end
  return list
end

--- A mode that this tuning leaves off costs a tick nothing.
---@param registry Registry
---@param settings Settings
---@return CompiledModes
local function compile(registry, settings)
  local enabled, byMode, transitions, forms = {}, {}, {}, {}
  for _, mode in ipairs(registry.list) do
    if not mode.enabled or mode.enabled(settings) then
      enabled[#enabled + 1], byMode[mode.name] = mode, mode.update and {} or nil
      forms[mode.name] = Form.of(mode, settings)
    end
  end
  if next(byMode) == nil then
    Check.fail("a character needs a mode, and this would leave it none")
  end
  for _, mode in ipairs(enabled) do
    for _, declared in ipairs(mode.transitions or {}) do
      local transition = complete(mode, declared, settings)
      if not transition.to or transition.to == "auto" or byMode[transition.to] then
        transitions[#transitions + 1] = transition
      end
    end
  end
  for name in pairs(byMode) do
    byMode[name] = leaving(name, registry.kin, transitions)
  end
  return { transitions = byMode, forms = forms }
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
