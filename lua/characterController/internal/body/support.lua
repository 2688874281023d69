--- The body that a character stands on: its surface, how it moves, and what the character takes from it on leaving.
local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Events = require("characterController.internal.body.events")
local State = require("characterController.internal.body.state")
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
---@param core CharacterCore
---@return integer? placement Nil when there is no such body.
function Support.read(core)
  local state = core.state
  if not state.support then
    state.ride = nil
    return nil
  end
  local placement, x, y, z, qx, qy, qz, qw, vx, vy, vz, dynamic =
    readSupport(core.sim.world, state.support, state.position)
  local ride = x and (state.ride or { position = {}, rotation = {}, velocity = {} })
  state.ride = ride
  if ride then
    local position, rotation, velocity = ride.position, ride.rotation, ride.velocity
    position.x, position.y, position.z, velocity.x, velocity.y, velocity.z = x, y, z, vx, vy, vz
    rotation.x, rotation.y, rotation.z, rotation.w, ride.dynamic = qx, qy, qz, qw, dynamic
  end
  return placement
end

--- Reads the support afresh, with its surface.
---@param core CharacterCore
function Support.refresh(core)
  local placement = Support.read(core)
  core.placement = placement or false
  supportCharacter(core.sim.world, core.id, core.state.support)
  core.surface = placement and core.sim.world:getSurface(core.state.support --[[@as string]]) or false
end

--- False once the support has been teleported, removed or replaced: it then carries nobody and hands on no velocity.
---@param core CharacterCore
---@return boolean
function Support.isIntact(core)
  local state = core.state
  return readSupport(core.sim.world, state.support --[[@as string]], state.position) == core.placement
end

--- Stops riding the support, until a move finds it under the feet again.
---@param core CharacterCore
function Support.forget(core)
  Support.refresh(core)
  core.state.ride, core.placement = nil, false
end

--- Raises an error unless a script's `id` names a body.
---@param world World
---@param name string What the error calls it.
---@param id any
function Support.checkBody(world, name, id)
  if not world:has(Check.type(name, id, "string")) then
    Check.fail("%s: the world has no body %s", name, Check.describe(id))
  end
end

---@param core CharacterCore
---@param id string|false
function Support.change(core, id)
  local state = core.state
  Events.emit(core, "supportChanged", { from = state.support or nil, to = id or nil })
  state.support = id
  Support.refresh(core)
end

--- The belt's velocity along the character's axes.
---@param core CharacterCore
---@return number x
---@return number z
function Support.conveyor(core)
  local belt = core.surface and core.state.grounded and core.surface.conveyor
  if not belt then
    return 0.0, 0.0
  end
  local x, _, z = Axes.toLocal(core.state, belt.x, belt.y, belt.z)
  return x, z
end

--- The velocity of the ground under the feet, belt included, along the character's axes.
---@param core CharacterCore
---@return number x
---@return number y
---@return number z
function Support.velocity(core)
  local beltX, beltZ = Support.conveyor(core)
  local ride = core.state.ride
  if not ride then
    return beltX, 0.0, beltZ
  end
  local x, y, z = Axes.toLocal(core.state, ride.velocity.x, ride.velocity.y, ride.velocity.z)
  return x + beltX, y, z + beltZ
end

--- `inheritVelocity` or `inheritRotation`: a body's surface's, or else the tuning's.
---@param core CharacterCore
---@param surface Surface|false|nil
---@param key string
---@return string
function Support.rule(core, surface, key)
  return surface and surface[key] or core.settings[key]
end

--- What a character takes with it of a body's velocity. A loose body's bounces are never taken.
---@param rule string `inheritVelocity`.
---@param dynamic? boolean
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Support.inheritable(rule, dynamic, x, y, z)
  if rule == "none" then
    return 0, 0, 0
  end
  return x, rule == "full" and not dynamic and y or 0, z
end

--- Adds what the character takes from its support to its own velocity.
---@param core CharacterCore
function Support.inherit(core)
  local state, rule = core.state, Support.rule(core, core.surface, "inheritVelocity")
  local x, y, z = Support.velocity(core)
  if rule == "none" or (x == 0 and y == 0 and z == 0) or not Support.isIntact(core) then
    return
  end
  x, y, z = Support.inheritable(rule, state.ride and state.ride.dynamic, x, y, z)
  local motion = state.motion
  motion.x, motion.y, motion.z = motion.x + x, motion.y + y, motion.z + z
  state.inherited = { x = x, z = z, since = state.time }
end

--- The inherited velocity that is still in its grace.
---@param core CharacterCore
---@return number x
---@return number z
function Support.inherited(core)
  local state = core.state
  local inherited = state.inherited
  if inherited and state.time - inherited.since <= core.settings.detachGrace + State.ROUNDING then
    return inherited.x, inherited.z
  end
  state.inherited = nil
  return 0.0, 0.0
end

return Support
