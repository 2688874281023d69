--- The body that a character stands on. Velocities are along the character's axes.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Internal = require("characterController.internal.body.support")

local Support = {}

--- The velocity of what carries the character, with that of a belt under its feet.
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

--- Starts `detachGrace` again, for a move that must keep the velocity of the platform that it left.
---@param character Character
function Support.renewGrace(character)
  local departure = character.state.departure
  if departure then
    departure.alone = 0.0
  end
end

--- Makes a body the support, which then carries the character.
---@param character Character
---@param id string|false
---@param material? string Where the character is on it, which decides its surface until the next move.
function Support.change(character, id, material)
  Check.type("material", Check.default(material, ""), "string")
  if id ~= false then
    Internal.checkBody(character.sim.world, "id", id)
  end
  Internal.change(character._core, id, nil, id and material or nil)
end

return Support
