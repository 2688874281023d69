--- A simulation's own jump logic, and how calls on `movement.jump` reach it.
local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")

local JumpSlot = {}

---@class JumpLogic
---@field update fun(character: Character)
---@field available fun(character: Character): string?
---@field speed fun(character: Character): number
---@field launch fun(character: Character, speed: number, kind: string)
---@field gravityScale fun(character: Character): number

---@class JumpSlot
---@field module JumpLogic
---@field calls JumpLogic The module, or the same behind a watch's guard.
---@field running table<string, boolean> Which of its functions are running now.

JumpSlot.FUNCTIONS = { "update", "available", "speed", "launch", "gravityScale" }

--- Raises an error unless the module has every function.
---@param module any
---@param guarded? JumpLogic
---@return JumpSlot
function JumpSlot.new(module, guarded)
  Check.type("jump", module, "table")
  for _, name in ipairs(JumpSlot.FUNCTIONS) do
    Check.type("jump." .. name, module[name], "function")
  end
  return { module = module, calls = guarded or module, running = {} }
end

---@param slot JumpSlot
---@param name string
local function call(slot, name, character, speed, kind)
  slot.running[name] = true
  local finished, result = xpcall(slot.calls[name], Callbacks.addTraceback, character, speed, kind)
  slot.running[name] = false
  if not finished then
    error(result, 0)
  end
  return result
end

--- Makes each function of a module give way to the simulation's, if that has another. A function of that one which
--- calls back gets the module's own, so it can build on it and cannot go round for ever.
---@param module JumpLogic
function JumpSlot.makeReplaceable(module)
  JumpSlot.new(module)
  for _, name in ipairs(JumpSlot.FUNCTIONS) do
    local own = module[name]
    module[name] = function(character, speed, kind)
      local slot = character.sim.jumpSlot
      if slot and slot.module ~= module and not slot.running[name] then
        return call(slot, name, character, speed, kind)
      end
      return own(character, speed, kind)
    end
  end
end

return JumpSlot
