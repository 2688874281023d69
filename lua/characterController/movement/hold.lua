--- For a mode that sets the whole velocity itself, and so would lose what `addVelocity` adds. While it has a hold, weak
--- pushes do nothing, and a strong one ends the mode and then applies in full.
local Machine = require("characterController.internal.tick.machine")

local Hold = {}

--- The sum of the pushes that came at `time`. It is kept as `heldAgainst` in the data of the mode.
---@class Strain: Vec3
---@field time number

--- Takes a hold for the current mode.
---@param character Character
function Hold.take(character)
  character:modeData(character.state.mode).heldAgainst = { x = 0.0, y = 0.0, z = 0.0, time = character.state.time }
end

--- Gives it up while the mode goes on.
---@param character Character
function Hold.release(character)
  character:modeData(character.state.mode).heldAgainst = nil
end

--- What comes through of a push: all of it with no hold, and else nothing until those of one tick break the hold.
---@param character Character
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Hold.strain(character, x, y, z)
  local state = character.state
  local data = state.modeData[state.mode]
  local hold = data and data.heldAgainst --[[@as Strain?]]
  if not hold then
    return x, y, z
  elseif hold.time == state.time then
    x, y, z = x + hold.x, y + hold.y, z + hold.z
  end
  if x * x + y * y + z * z < character.settings.interruptSpeed ^ 2 then
    hold.x, hold.y, hold.z, hold.time = x, y, z, state.time
    return 0.0, 0.0, 0.0
  end
  Hold.release(character)
  Machine.switch(character, Machine.AUTO)
  return x, y, z
end

return Hold
