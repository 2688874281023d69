--- The upward speed that a character has from running up a ramp.
require("characterController.noJit")()

local Ramps = require("characterController.internal.body.ramps")
local Support = require("characterController.movement.support")

local Ramp = {}

--- The rise of the ramp under the feet at the last move's speed, right up to its lip; or in the air, what is left of
--- the rise that `rampLaunch` kept. Stairs and pebbles give none.
---@param character Character
---@return number
function Ramp.rise(character)
  local state = character.state
  local motion, knockback = state.motion, state.knockback
  if not state.grounded then
    return state.coyote and character.settings.rampLaunch > 0 and math.max(motion.y, 0.0) or 0.0
  end
  local x, z = Support.conveyor(character)
  x, z = x + motion.x + (knockback and knockback.x or 0), z + motion.z + (knockback and knockback.z or 0)
  return state.blocked and 0.0 or Ramps.riseAt(character._core, x, z)
end

return Ramp
