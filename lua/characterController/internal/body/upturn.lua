--- Turns a character to another `up`, and keeps it on its own side of every floor and wall.
local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local View = require("characterController.internal.body.view")
local Volumes = require("characterController.internal.body.volumes")
local turnUp = require("characterController.native").turnUp

local Upturn = {}

--- Where the whole capsule has no room it is left shorter, and grows again as it does after a crouch.
---@param core CharacterCore
---@param up? Vec3 Nil gives the world's axes back.
function Upturn.turn(core, up)
  local state = core.state
  local old, dx, dy, dz = Axes.of(state), 0, 0, 0
  Axes.setUp(state, up)
  if core.despawned then
    return
  elseif not (state.noclip or core.sim.world:isClosed()) then
    dx, dy, dz, state.height = turnUp(state.position, old.y, Capsule.config(core), { world = core.sim.world }, core.id)
  end
  Capsule.shift(core, dx, dy, dz)
  Volumes.shiftWay(core, dx, dy, dz)
  View.noteUpturn(core, old, dx, dy, dz)
end

return Upturn
