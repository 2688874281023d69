--- The body that a character stands on: its surface, how it moves, and what the character takes from it on leaving.
local Buffer = require("characterController.internal.tick.buffer")
local Events = require("characterController.internal.body.events")
local Frame = require("characterController.movement.frame")
local readSupport = require("characterController.native").readSupport
local supportCharacter = require("characterController.native").supportCharacter

local Support = {}

--- A support that can move, as it was when last read.
---@class Ride
---@field position Vec3
---@field rotation Quat
---@field velocity Vec3 At the feet.
---@field dynamic boolean

--- Velocity taken from a support, which air control leaves alone for `detachGrace`.
---@class Inherited
---@field x number
---@field z number
---@field since number

--- Notes the support's pose and velocity.
---@param character Character
---@return integer? stamp Nil when there is no such body.
function Support.read(character)
  local state = character.state
  if not state.support then
    state.ride = nil
    return nil
  end
  local stamp, x, y, z, qx, qy, qz, qw, vx, vy, vz, dynamic =
    readSupport(character.sim.world, state.support, state.position)
  local ride = x and (state.ride or { position = {}, rotation = {}, velocity = {} })
  state.ride = ride
  if ride then
    local position, rotation, velocity = ride.position, ride.rotation, ride.velocity
    position.x, position.y, position.z, velocity.x, velocity.y, velocity.z = x, y, z, vx, vy, vz
    rotation.x, rotation.y, rotation.z, rotation.w, ride.dynamic = qx, qy, qz, qw, dynamic
  end
  return stamp
end

--- Reads the support afresh, with its surface.
---@param character Character
function Support.refresh(character)
  local stamp = Support.read(character)
  character.stamp = stamp or false
  supportCharacter(character.sim.world, character.id, character.state.support)
  character.surface = stamp and character.sim.world:getSurface(character.state.support --[[@as string]]) or false
end

--- False once the support has been teleported, removed or replaced: it then carries nobody and hands on no velocity.
---@param character Character
---@return boolean
function Support.isIntact(character)
  local state = character.state
  return readSupport(character.sim.world, state.support --[[@as string]], state.position) == character.stamp
end

--- Stops riding the support, until a move finds it under the feet again.
---@param character Character
function Support.forget(character)
  Support.refresh(character)
  character.state.ride, character.stamp = nil, false
end

---@param character Character
---@param id string|false
function Support.change(character, id)
  local state = character.state
  Events.emit(character, "supportChanged", { from = state.support or nil, to = id or nil })
  state.support = id
  Support.refresh(character)
end

--- The belt's velocity along the character's axes.
---@param character Character
---@return number x
---@return number z
function Support.conveyor(character)
  local belt = character.surface and character.state.grounded and character.surface.conveyor
  if not belt then
    return 0.0, 0.0
  end
  local x, _, z = Frame.toLocal(character, belt.x, belt.y, belt.z)
  return x, z
end

--- The velocity of the ground under the feet, belt included, along the character's axes.
---@param character Character
---@return number x
---@return number y
---@return number z
function Support.velocity(character)
  local beltX, beltZ = Support.conveyor(character)
  local ride = character.state.ride
  if not ride then
    return beltX, 0.0, beltZ
  end
  local x, y, z = Frame.toLocal(character, ride.velocity.x, ride.velocity.y, ride.velocity.z)
  return x + beltX, y, z + beltZ
end

--- `inheritVelocity` or `inheritRotation`: the surface's, or else the tuning's.
---@param character Character
---@param key string
---@return string
function Support.rule(character, key)
  return character.surface and character.surface[key] or character.settings[key]
end

--- Adds what the character takes with it to its own velocity. A loose body's bounces are never taken.
---@param character Character
function Support.inherit(character)
  local state, rule = character.state, Support.rule(character, "inheritVelocity")
  local x, y, z = Support.velocity(character)
  if rule == "none" or (x == 0 and y == 0 and z == 0) or not Support.isIntact(character) then
    return
  end
  local motion = state.motion
  motion.x, motion.z, state.inherited = motion.x + x, motion.z + z, { x = x, z = z, since = state.time }
  if rule == "full" and not (state.ride and state.ride.dynamic) then
    motion.y = motion.y + y
  end
end

--- The inherited velocity that is still in its grace.
---@param character Character
---@return number x
---@return number z
function Support.inherited(character)
  local state = character.state
  local inherited = state.inherited
  if inherited and state.time - inherited.since <= character.settings.detachGrace + Buffer.ROUNDING then
    return inherited.x, inherited.z
  end
  state.inherited = nil
  return 0.0, 0.0
end

return Support
