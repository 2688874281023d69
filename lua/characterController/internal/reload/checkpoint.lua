--- Lets a call into a mode be undone.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Shape = require("characterController.internal.snapshot.shape")
local Support = require("characterController.internal.body.support")

local Checkpoint = {}

--- Returns a function that puts the character back as it is now, without the events queued since.
---@param character Character
---@return fun()
function Checkpoint.take(character)
  local state = Data.copy(character.state)
  local pending = character._core.pending and Data.without(character._core.pending --[[@as table]])
  return function()
    Data.assign(character.state, state)
    character._core.pending = pending
    Support.refresh(character._core)
    character._core.mode = character.sim:getMode(state.mode) or character._core.mode
  end
end

--- What a mode left in the state that would break later ticks, if anything.
---@param character Character
---@param modeName string
---@return string?
function Checkpoint.damage(character, modeName)
  local state = character.state
  for _, name in ipairs({ "position", "motion" }) do
    for _, axis in ipairs({ "x", "y", "z" }) do
      local value = type(state[name]) == "table" and state[name][axis] or nil
      if not Check.isFinite(value) then
        return Check.mismatch(("state.%s.%s"):format(name, axis), "a finite number", value)
      end
    end
  end
  local misfit = Shape.problem(state, Shape.STATE)
  return misfit and "state" .. misfit or (Data.problem(state.modeData[modeName] or {}, "modeData"))
end

return Checkpoint
