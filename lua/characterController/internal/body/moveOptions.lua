--- A move's options, with what the character's volume, ground and mode add to them.
require("characterController.noJit")()

local Capsule = require("characterController.internal.body.capsule")

local MoveOptions = {}

-- Every move fills this one record, so that a tick makes no garbage.
---@type FullMoveOptions
local full = { gravityScale = 1, airControl = false, slopeLimit = 0, flatBase = false, unguarded = false }

---@param core CharacterCore
---@param gravityScale? number
---@param airControl? number|false
---@param flatBase? boolean
---@return FullMoveOptions
function MoveOptions.complete(core, gravityScale, airControl, flatBase)
  local modifiers = core.state.modifiers
  full.gravityScale = (gravityScale or 1) * (modifiers and modifiers.gravityMultiplier or 1)
  full.unguarded = core.mode.endsFlight or modifiers and modifiers.climb and core.settings.climb ~= nil or false
  full.airControl, full.flatBase, full.slopeLimit = airControl or false, flatBase or false, Capsule.slopeLimit(core)
  return full
end

--- Whether a volume may add to the options.
---@param modifiers? VolumeModifiers
---@return any
function MoveOptions.areModified(modifiers)
  return modifiers and (modifiers.gravityMultiplier or modifiers.climb)
end

--- Those of a move that gravity has no part in. Its flat base keeps it from sinking round the rim of a gap.
---@param core CharacterCore
---@param airControl? number|false
---@return FullMoveOptions
function MoveOptions.weightless(core, airControl)
  return MoveOptions.complete(core, 0, airControl, true)
end

return MoveOptions
