--- Turns a character to another `up`, and keeps it on its own side of every floor and wall.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Footing = require("characterController.internal.body.footing")
local Memo = require("characterController.internal.base.memo")
local Probes = require("characterController.internal.body.probes")
local View = require("characterController.internal.body.view")
local Volumes = require("characterController.internal.body.volumes")
local turnUp = require("characterController.native").turnUp

local Upturn = {}

--- Takes in the ground's normal, given in world space. One that has become a wall or a ceiling holds nobody.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
local function reviewGround(core, x, y, z)
  local state, settings = core.state, core.settings
  x, y, z = Axes.toLocal(state, x, y, z)
  if y > Memo.slopeCosine(settings.maxSlopeAngle) then
    state.ground.nx, state.ground.ny, state.ground.nz = x, y, z
    return
  end
  local below = Probes.ground(core)
  if not below or below._sliding or below.distance > settings.groundSnapDistance then
    Footing.walkOff(core)
  end
end

--- Where the whole capsule has no room it is left shorter, and grows again as it does after a crouch.
---@param core CharacterCore
---@param up? Vec3 Nil gives the world's axes back.
function Upturn.turn(core, up)
  local state = core.state
  local old, dx, dy, dz = Axes.of(state), 0, 0, 0
  local nx, ny, nz = Axes.toWorld(state, state.ground.nx, state.ground.ny, state.ground.nz)
  Axes.setUp(state, up)
  if core.despawned then
    return
  elseif not state.noclip then
    local height = state.height
    dx, dy, dz, state.height = turnUp(state.position, old.y, Capsule.config(core), { world = core.sim.world }, core.id)
    state.eye = state.height < height and math.max(state.eye - (height - state.height), 0.0) or state.eye
  end
  Capsule.shift(core, dx, dy, dz)
  Volumes.shiftWay(core, dx, dy, dz)
  View.noteUpturn(core, old, dx, dy, dz)
  if state.grounded then
    reviewGround(core, nx, ny, nz)
  end
end

return Upturn
