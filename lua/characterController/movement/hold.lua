--- For a mode that sets the whole velocity itself, and so would lose what `addVelocity` adds. While it has a hold, weak
--- pushes do nothing, and a strong one ends the mode and then applies in full.
require("characterController.noJit")()

local Machine = require("characterController.internal.tick.machine")

local Hold = {}

--- Takes a hold for the current mode. It lives in that mode's data.
---@param character Character
function Hold.take(character)
  Machine.takeHold(character._core)
end

--- Gives it up while the mode goes on.
---@param character Character
function Hold.release(character)
  Machine.releaseHold(character._core)
end

return Hold
