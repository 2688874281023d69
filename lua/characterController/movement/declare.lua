--- Short forms of what a mode or a jump module declares.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local JumpSlot = require("characterController.internal.tick.jumpSlot")
local Sleep = require("characterController.internal.tick.sleep")
local Timer = require("characterController.movement.timer")
local Values = require("characterController.internal.tuning.values")

local Declare = { number = Values.declareNumber, integer = Values.declareInteger, jump = JumpSlot.makeReplaceable }

--- A mode's `tuning` and `enabled`, for one that is off until the tuning has a table under `key`.
---@param key string
---@param fields table<string, TuningDeclaration>
---@return table<string, TuningDeclaration> tuning
---@return fun(tuning: Settings): table? enabled
function Declare.ability(key, fields)
  local description = ("Switches `%s` on."):format(Check.type("key", key, "string"))
  local function enabled(tuning)
    return tuning[key]
  end
  return { [key] = { type = "table", description = description, fields = Check.type("fields", fields, "table") } },
    enabled
end

--- A transition's `when` that holds while a press of the action waits, as one of `jump` does, for `jumpBuffer`.
---@param action string
---@return fun(character: Character): boolean
function Declare.pressed(action)
  Check.type("action", action, "string")
  return function(character)
    return character.input:isBuffered(action, character.settings.jumpBuffer)
  end
end

--- A transition's `when` that holds once the countdown `left` in a mode's data has run out. A missing one ends that
--- mode, and not one that is only like it.
---@param mode string
---@return fun(character: Character): boolean
function Declare.timeUp(mode)
  Check.type("mode", mode, "string")
  return function(character)
    local data = character.state.modeData[mode]
    if data and data.left then
      return Timer.isOver(data.left)
    end
    return character.state.mode == mode
  end
end

--- Lets a character sleep that would call this `update`, `when` or jump module. While the character stands still, the
--- code must read no clock and nothing but the character and the bodies near it, and change nothing but its state.
---@generic T: function|table
---@param code T
---@param options? { readsData?: boolean } Whether it reads the modes' data; true by default.
---@return T code
function Declare.restful(code, options)
  if type(code) ~= "function" and not (type(code) == "table" and code.available) then
    Check.fail(Check.mismatch("code", "a function or a jump module", code))
  end
  options = Check.default(options, {})
  Check.fields("options", options, { readsData = "boolean" })
  Sleep.allow(code, options.readsData ~= false)
  return code
end

return Declare
