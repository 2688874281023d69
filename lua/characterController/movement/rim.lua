--- Keeps a level move through the air from catching on the rims of a gap.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")
local Ledge = require("characterController.movement.ledge")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")
local Probes = require("characterController.internal.body.probes")
local View = require("characterController.internal.body.view")

local Rim = {}

-- Metres. A smaller rise is rounding.
local LEAST_RISE = 0.001

--- Raises the feet if there is headroom. The eyes and the model follow smoothly, as on a step.
---@param character Character
---@param rise number
local function raise(character, rise)
  if rise > LEAST_RISE and not Probe.ceiling(character, rise) then
    Motion.shift(character, Frame.toWorld(character, 0, rise, 0))
    character.state.eye = character.state.eye - rise
    View.noteStep(character._core, rise)
  end
end

--- Lifts a round foot that has sunk over an edge to where a flat one would stand.
---@param character Character
function Rim.standLevel(character)
  local state = character.state
  local ground, feet = state.ground, state.position
  local x, y, z = Frame.toLocal(character, ground.x - feet.x, ground.y - feet.y, ground.z - feet.z)
  local onPlane = y + (ground.nx * x + ground.nz * z + state.radius) / ground.ny - state.radius
  raise(character, math.min(onPlane, y))
end

--- In the air, rises to the top of a rim that the next move would hit, if that is within a step over the feet.
---@param character Character
---@param x number The next move, along the character's axes.
---@param z number
function Rim.stepUp(character, x, z)
  x, z = Check.number("dx", x), Check.number("dz", z)
  local length, feet, step = math.sqrt(x * x + z * z), character.state.position, character.settings.stepHeight
  local route = length > 0 and Ledge.find(character, x / length, z / length, length, step)
  if route then
    local top = route.top
    local _, rise = Frame.toLocal(character, top.x - feet.x, top.y - feet.y, top.z - feet.z)
    raise(character, math.min(rise - Probes.CLEARANCE, step))
  end
end

return Rim
