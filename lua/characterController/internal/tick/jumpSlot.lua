--- A simulation's own jump logic, and how calls on `movement.jump` reach it.
require("characterController.noJit")()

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

JumpSlot.FUNCTIONS = { "update", "available", "speed", "launch", "gravityScale" }

--- The functions whose result must be a finite number, each with what an error calls that.
local GIVES_NUMBER = { speed = "the jump logic's speed", gravityScale = "the jump logic's gravityScale" }
JumpSlot.GIVES_NUMBER = GIVES_NUMBER

-- The functions that this module has put in place of a jump module's own.
local wrappers = setmetatable({}, { __mode = "k" })

-- Until some simulation has a slot, no wrapper needs to look for one.
local anyReplaced = false

--- Calls `run` as the jump function of this name. Meanwhile a call of that name goes to no other module, so one
--- module can build on another's function and cannot go round for ever.
---@param name string
---@param run function
---@param character Character
function JumpSlot.callAs(name, run, character, speed, kind)
  local running = character._core.context.runningJump
  local wasRunning = running[name]
  running[name] = true
  local finished, result = xpcall(run, Callbacks.addTraceback, character, speed, kind)
  running[name] = wasRunning
  if not finished then
    error(result, 0)
  end
  return GIVES_NUMBER[name] and Check.number(GIVES_NUMBER[name], result) or result
end

--- Wraps each function that the module has itself, unless that has been done. The wrapper notes that it is running,
--- also when the module calls it through its own table.
---@param module JumpLogic
---@param givesWay boolean Whether the wrapper passes a call on to the simulation's jump logic, if that is another.
local function wrap(module, givesWay)
  Check.type("jump", module, "table")
  for _, name in ipairs(JumpSlot.FUNCTIONS) do
    Check.type("jump." .. name, module[name], "function")
  end
  for _, name in ipairs(JumpSlot.FUNCTIONS) do
    local own = rawget(module, name)
    if own and not wrappers[own] then
      module[name] = function(character, speed, kind)
        local slot = anyReplaced and character.sim.jumpSlot
        if not slot or character._core.context.runningJump[name] then
          return own(character, speed, kind)
        end
        local run = givesWay and slot.module ~= module and slot.calls[name] or own
        return JumpSlot.callAs(name, run, character, speed, kind)
      end
      wrappers[module[name]] = true
    end
  end
end

--- Raises an error unless the module has every function.
---@param module any
---@param guarded? JumpLogic
---@return JumpSlot
function JumpSlot.new(module, guarded)
  wrap(module, false)
  anyReplaced = true
  return { module = module, calls = guarded or module }
end

--- Makes each function of a module give way to the simulation's, if that has another.
---@param module JumpLogic
function JumpSlot.makeReplaceable(module)
  wrap(module, true)
end

return JumpSlot
