--- What a transition is: how a mode's are checked, and put in the order in which a tick asks them.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local isWaiting = require("characterController.internal.tick.buffer").isWaiting

local Transitions = {}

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

local FIELDS = Data.set({ "when", "given", "unless", "pressed", "buffer", "from", "to", "run", "priority" })
local FLAGS = Data.set({ "grounded", "sliding", "support" })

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
  Check.keys(name, transition, FIELDS)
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
  Check.nameOrNames(name .. ".from", transition.from)
end

--- Whether a mode's transitions only act in other modes, so that no character is ever in it.
---@param transitions any
---@return boolean
function Transitions.onlyAct(transitions)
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

---@param mode Mode
function Transitions.check(mode)
  for key, transition in pairs(mode.transitions or {}) do
    Check.type("a key of mode.transitions", key, "number")
    checkTransition(("mode.transitions[%s]"):format(key), transition)
  end
end

--- A misspelt action would otherwise be one that is never pressed.
---@param mode Mode
---@param actions table<string, true>
function Transitions.checkPresses(mode, actions)
  for index, transition in ipairs(mode.transitions or {}) do
    if transition.pressed then
      Check.choice(("mode.transitions[%d].pressed"):format(index), transition.pressed, actions)
    end
  end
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
    from = Check.nameOrNames("from", declared.from or mode.name),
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
function Transitions.isAsked(transition, state)
  local action = transition.pressed
  if action and not (state.input.pressedAt[action] and isWaiting(state, action, transition.buffer)) then
    return false
  end
  local flag = transition.flag
  return not flag or (not state[flag]) == transition.negated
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
          return when(character) and not (Transitions.isAsked(back, character._core.state) and back.when(character))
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

--- The transitions among the modes that a tuning switches on.
---@param modes Mode[]
---@param kin table<string, table<string, true>>
---@param settings Settings
---@return table<string, CompiledTransition[]> By the mode that they leave.
function Transitions.compile(modes, kin, settings)
  local byMode, transitions = {}, {}
  for _, mode in ipairs(modes) do
    byMode[mode.name] = mode.update and {} or nil
  end
  if next(byMode) == nil then
    Check.fail("a character needs a mode, and this would leave it none")
  end
  for _, mode in ipairs(modes) do
    for _, declared in ipairs(mode.transitions or {}) do
      local transition = complete(mode, declared, settings)
      if not transition.to or transition.to == "auto" or byMode[transition.to] then
        transitions[#transitions + 1] = transition
      end
    end
  end
  for name in pairs(byMode) do
    byMode[name] = leaving(name, kin, transitions)
  end
  return byMode
end

return Transitions
