--- Puts a character somewhere new, for a spawn and a teleport.
require("characterController.noJit")()

local Carrier = require("characterController.internal.body.carrier")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Facing = require("characterController.internal.body.facing")
local Mover = require("characterController.internal.body.mover")
local Proxy = require("characterController.internal.tick.proxy")
local State = require("characterController.internal.body.state")
local View = require("characterController.internal.body.view")
local Volumes = require("characterController.internal.body.volumes")
local noteLeap = require("characterController.native").noteLeap

local Placing = {}

---@param core CharacterCore
---@param position any
---@param yaw any For the view and the body. Without one, each keeps its own.
---@param turns? boolean Whether the body only turns as far as the view does.
---@return number turn The view's.
function Placing.put(core, position, yaw, turns)
  local x, y, z = Check.vector("position", position, State.MAX_COORDINATE)
  local view = Check.number("yaw", Check.default(yaw, core.state.yaw)) + 0.0
  local turn = Facing.between(core.state.yaw, view)
  local place = core.proxy and Proxy.put or Mover.place
  place(core, x, y, z)
  Facing.place(core, view, yaw and not turns and view or Facing.of(core) + turn)
  View.cut(core)
  noteLeap(core.sim.world, core.id)
  return turn
end

---@param core CharacterCore
---@param position any
---@param yaw any
---@param keepsVelocity boolean
function Placing.teleportProxy(core, position, yaw, keepsVelocity)
  local velocity = Data.shallow(core.state.velocity)
  local turn = Placing.put(core, position, yaw, keepsVelocity)
  if keepsVelocity then
    Proxy.keepVelocity(core, velocity, turn)
  end
end

--- Senses the volumes at a new place. At rest in water or on a ladder means moving with it, as it does on a deck.
---@param core CharacterCore
function Placing.arrive(core)
  Volumes.sense(core)
  local state, mode = core.state, core.mode
  local id = state.modifiers and (state.modifiers.water or state.modifiers.ladder)
  if id and not (state.support or mode and mode.outlastsTeleport) and Carrier.motionOf(core, id) then
    Carrier.hold(core, id)
    Mover.stop(core)
    Mover.publish(core)
  end
end

return Placing
