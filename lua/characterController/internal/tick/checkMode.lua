--- What a mode is, and the check that a table is one.
local Check = require("characterController.internal.base.check")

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
---@field keepsSize? boolean Whether a change of the capsule's size waits until this mode ends.
---@field outlastsTeleport? boolean Whether a teleport keeps the character in this mode.
---@field tuning? table<string, table> The tuning keys that it adds.
---@field actions? string[] The input actions that it adds.
---@field events? string[] The events that it adds.

local FIELDS = {
  name = "string",
  update = "function",
  enter = "function",
  exit = "function",
  explain = "function",
  transitions = "table",
  enabled = "function",
  crouches = "boolean",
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
return function(mode)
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
