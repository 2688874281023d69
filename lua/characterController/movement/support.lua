--- The body that a character stands on. Velocities are along the character's axes.
local Internal = require("characterController.internal.body.support")

local Support = {}

--- The velocity of the ground under the feet, belt included.
---@param character Character
---@return number x
---@return number y
---@return number z
function Support.velocity(character)
  return Internal.velocity(character._core)
end

--- The belt's part of that.
---@param character Character
---@return number x
---@return number z
function Support.conveyor(character)
  return Internal.conveyor(character._core)
end

--- The velocity that the character took from its last support, for as long as `detachGrace` lasts. Asking after that
--- forgets it.
---@param character Character
---@return number x
---@return number z
function Support.inherited(character)
  return Internal.inherited(character._core)
end

--- Makes a body the support, which then carries the character.
---@param character Character
---@param id string|false
function Support.change(character, id)
  if id ~= false then
    Internal.checkBody(character.sim.world, "id", id)
  end
  Internal.change(character._core, id)
end

return Support
