--- What a character moves along with: a support that can move, a body that its mode holds, or in the air the velocity
--- that it left one with. The carry at the start of a tick makes that move, so `state.motion` is relative to it, and
--- neither a mode nor the resolver can tell a steady vehicle from a house.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local State = require("characterController.internal.body.state")
local findMember = require("characterController.native").findMember
local readMotion = require("characterController.native").readMotion
local readSupport = require("characterController.native").readSupport
local supportCharacter = require("characterController.native").supportCharacter

local Carrier = {}

-- m/s. A smaller change of velocity is the rounding between two parts of a vehicle, and must not tip a speed of zero.
local ROUNDING = 1e-6

--- The body that carries a character, as it was when last read.
---@class Ride
---@field id string
---@field position Vec3
---@field rotation Quat
---@field velocity Vec3 At the feet.
---@field dynamic boolean
---@field turn? number Degrees about up by which it turned in this tick.

--- Makes a body the ride, if it is one that can move.
---@param core CharacterCore
---@param id string|false|nil
---@return Ride?
local function readRide(core, id)
  if not id then
    return nil
  end
  local state = core.state
  local placement, x, y, z, qx, qy, qz, qw, vx, vy, vz, dynamic = readSupport(core.sim.world, id, state.position)
  if not x then
    return nil
  end
  local ride = state.ride and state.ride.id == id and state.ride
    or { id = id, position = {}, rotation = {}, velocity = {} }
  local position, rotation, velocity = ride.position, ride.rotation, ride.velocity
  position.x, position.y, position.z, velocity.x, velocity.y, velocity.z = x, y, z, vx, vy, vz
  rotation.x, rotation.y, rotation.z, rotation.w, ride.dynamic = qx, qy, qz, qw, dynamic
  core.ridePlacement = placement
  return ride
end

--- Whether a ride other than the support has been teleported, disabled, removed or replaced since it was read.
---@param core CharacterCore
---@return boolean
function Carrier.hasLeapt(core)
  local state = core.state
  local id = state.ride and state.ride.id
  return id ~= nil and id ~= state.support and readSupport(core.sim.world, id, state.position) ~= core.ridePlacement
end

--- The support, or for one who stands on another character, the body that that one moves with.
---@param core CharacterCore
---@return string|false|nil
local function underfoot(core)
  local below = core.sim.byId[core.state.support]
  if not below then
    return core.state.support
  end
  local ride, departure = below.state.ride, below.state.departure
  return ride and ride.id or departure and departure.body
end

--- The same for one who stands on a member of a crowd.
---@param core CharacterCore
---@return string|false|nil
local function underMember(core)
  local state = core.state
  return state.support and select(2, findMember(core.sim.world, state.support, state.position))
end

--- Brings `state.ride` up to date. A support that can move comes before a body that is held.
---@param core CharacterCore
function Carrier.read(core)
  local state = core.state
  state.ride = readRide(core, underfoot(core)) or readRide(core, underMember(core)) or readRide(core, state.held)
  if (core.unaided or core.aloof) and (state.ride or state.held or core.sim.byId[state.support]) then
    State.unsettle(core)
  end
end

--- Tells the world what the character moves with, for the loose bodies and the characters that meet it.
---@param core CharacterCore
function Carrier.announce(core)
  supportCharacter(core.sim.world, core.id, State.movesWith(core.state))
end

--- The carrier's velocity in world space; nil when there is no carrier.
---@param state CharacterState
---@return Vec3?
function Carrier.frame(state)
  local carrier = state.ride or state.departure
  return carrier and carrier.velocity
end

--- The same along the character's axes.
---@param state CharacterState
---@return number x
---@return number y
---@return number z
function Carrier.velocity(state)
  local carrier = state.ride or state.departure
  if not carrier then
    return 0.0, 0.0, 0.0
  end
  local frame = carrier.velocity
  return Axes.toLocal(state, frame.x, frame.y, frame.z)
end

---@return number
local function change(old, new)
  return math.abs(old - new) > ROUNDING and old - new or 0.0
end

--- After a change of carrier, keeps the whole velocity as it was. The ground decides the rise of one who stands.
---@param state CharacterState
---@param x number The old carrier's velocity, along the character's axes.
---@param y number
---@param z number
function Carrier.rebase(state, x, y, z)
  local motion, newX, newY, newZ = state.motion, Carrier.velocity(state)
  motion.x, motion.z = motion.x + change(x, newX), motion.z + change(z, newZ)
  motion.y = state.grounded and motion.y or motion.y + change(y, newY)
end

--- A body carries the character from now on, until its mode ends.
---@param core CharacterCore
---@param id string
function Carrier.hold(core, id)
  local state = core.state
  local x, y, z = Carrier.velocity(state)
  state.held, state.departure, state.deflection = id, nil, nil
  Carrier.read(core)
  Carrier.rebase(state, x, y, z)
  Carrier.announce(core)
end

--- Any body's velocity at the feet, along the character's axes, and that of its belt.
---@param core CharacterCore
---@param id string
---@param material? string Where the belt is looked for.
---@return number x
---@return number y
---@return number z
---@return boolean? dynamic Nil for a static body and for a character.
---@return number? beltX This and the rest are in world space, and nil if it has no belt.
---@return number beltY
---@return number beltZ
function Carrier.velocitiesOf(core, id, material)
  local state = core.state
  local x, y, z, dynamic, beltX, beltY, beltZ = readMotion(core.sim.world, id, state.position, material)
  if not x then
    x, y, z = 0.0, 0.0, 0.0
  elseif state.axes then
    x, y, z = Axes.toLocal(state, x, y, z)
  end
  return x, y, z, dynamic, beltX, beltY, beltZ
end

--- The same without the belt.
---@param core CharacterCore
---@param id string
---@return number x
---@return number y
---@return number z
---@return boolean? dynamic
function Carrier.velocityOf(core, id)
  local x, y, z, dynamic = Carrier.velocitiesOf(core, id)
  return x, y, z, dynamic
end

--- How a body moves; nil for a static one, a character and one that is gone.
---@param core CharacterCore
---@param id string
---@return "kinematic"|"dynamic"|nil
function Carrier.motionOf(core, id)
  local _, _, _, dynamic = Carrier.velocitiesOf(core, id)
  return dynamic ~= nil and (dynamic and "dynamic" or "kinematic") or nil
end

return Carrier
