--- Follows a body that a character holds or kicks, and does not stand on. Velocities are along the character's axes.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Carrier = require("characterController.internal.body.carrier")
local Check = require("characterController.internal.base.check")
local Departure = require("characterController.internal.body.departure")
local Footing = require("characterController.internal.body.footing")
local Native = require("characterController.native")
local Support = require("characterController.internal.body.support")

local Bodies = {}

--- The body's velocity at the feet. It is zero while the world is paused.
---@param character Character
---@param id string
---@return number x
---@return number y
---@return number z
---@return boolean? dynamic
function Bodies.velocity(character, id)
  Check.type("id", id, "string")
  if character._core.context.paused then
    return 0.0, 0.0, 0.0
  end
  return Carrier.velocityOf(character._core, id)
end

--- The body carries and turns the character until the mode ends, and `state.motion` is relative to it.
---@param character Character
---@param id? string Nil lets go, and so does an id that names no enabled body.
function Bodies.hold(character, id)
  local core = character._core
  local held, exists = core.state.held, id ~= nil and Support.exists(core.sim.world, Check.type("id", id, "string"))
  if exists and id ~= held then
    Carrier.hold(core, id --[[@as string]])
  elseif held and not exists then
    Footing.letGo(core)
  end
end

--- Leaves the ground and any body that is held, and takes this body's velocity as from a support. `state.motion` is
--- then relative to what was taken, and the whole velocity is unchanged.
---@param character Character
---@param id string
---@param material? string Where the body is touched, which decides its surface.
function Bodies.pushOff(character, id, material)
  Check.type("material", Check.default(material, ""), "string")
  Support.checkBody(character.sim.world, "id", id)
  Footing.liftOff(character._core)
  Bodies.hold(character, nil)
  Departure.pushOff(character._core, id, material)
end

--- Turns a level direction as far as the body that carries the character turned in this tick.
---@param character Character
---@param direction { x?: number, z: number } Left alone if it has no `x`.
function Bodies.turn(character, direction)
  local ride = character.state.ride
  if Check.type("direction", direction, "table").x and ride and ride.turn then
    direction.x, direction.z = Axes.turn(direction.x, -direction.z, ride.turn)
  end
end

--- A world point in the body's own frame, where it stays however the body moves.
---@param character Character
---@param id string
---@param point Vec3
---@return Vec3 pin
function Bodies.pin(character, id, point)
  Support.checkBody(character.sim.world, "id", id)
  Check.vector("point", point)
  return Native.pinPoint(character.sim.world, id, point)
end

--- Where such a pin is in the world now.
---@param character Character
---@param id string
---@param pin Vec3
---@return Vec3
function Bodies.locate(character, id, pin)
  Support.checkBody(character.sim.world, "id", id)
  local x, y, z = Native.locatePin(character.sim.world, id, Check.vector("pin", pin))
  return { x = x, y = y, z = z }
end

return Bodies
