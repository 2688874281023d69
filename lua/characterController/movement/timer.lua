--- Timers on a character's own clock, `state.time`. A span of whole ticks never depends on how their sum is rounded.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local ROUNDING = require("characterController.internal.body.state").ROUNDING

local Timer = {}

--- Whether a countdown has run out.
---@param seconds number What is left of it.
---@return boolean
function Timer.isOver(seconds)
  return Check.number("seconds", seconds) <= ROUNDING
end

--- Whether at most `seconds` have passed since a time.
---@param character Character
---@param since? number Nil for never.
---@param seconds number
---@return boolean
function Timer.within(character, since, seconds)
  return since ~= nil
    and character.state.time - Check.number("since", since) <= Check.number("seconds", seconds) + ROUNDING
end

--- The seconds still to wait for a cooldown that began at a time; nil once it is over.
---@param character Character
---@param since? number Nil for never.
---@param seconds number
---@return number?
function Timer.wait(character, since, seconds)
  local left = since and Check.number("since", since) + Check.number("seconds", seconds) - character.state.time or 0
  return not Timer.isOver(left) and left or nil
end

--- Serves as a mode's `exit`. It replaces the mode's data with the time, as `leftAt`.
---@param character Character
function Timer.noteExit(character)
  character:setModeData(character.state.mode, { leftAt = character.state.time })
end

--- The seconds still to wait since `noteExit` saw the character leave a mode; nil once they are over.
---@param character Character
---@param mode string
---@param seconds number
---@return number?
function Timer.waitAfter(character, mode, seconds)
  local data = character.state.modeData[Check.type("mode", mode, "string")]
  return Timer.wait(character, data and data.leftAt, seconds)
end

return Timer
