--- The volumes that a character is in, for a detector or a mode. Their effect is in `state.modifiers`.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Internal = require("characterController.internal.body.volumes")

local Volumes = {}

--- The default detector: it reports the world's sensors, the smallest first. The volumes are the world's own tables,
--- so never write to one.
---@type Detector
function Volumes.detectSensors(character, report)
  Internal.detectSensors(character._core, report)
end

--- The eyes over the feet, inside the capsule and without the camera's smoothing.
---@param character Character
---@return number
function Volumes.eyeHeight(character)
  return Internal.eyeHeight(character._core)
end

--- Brings `state.modifiers` up to date after a move, without waiting for the end of the tick. It raises no events.
---@param character Character
function Volumes.sense(character)
  Internal.sense(character._core)
end

--- Whether the character would be deep enough to swim if it were this tall. It changes nothing.
---@param character Character
---@param height number
---@return boolean
function Volumes.wouldSwim(character, height)
  return Internal.wouldSwim(character._core, Check.number("height", height, 0))
end

return Volumes
