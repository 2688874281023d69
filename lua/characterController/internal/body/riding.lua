--- How a character follows bodies that move. Its support carries it, and others push or crush it, in the world's step.
--- A body that it only holds, such as a ladder, is followed in its mode's move.
local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Events = require("characterController.internal.body.events")
local Native = require("characterController.native")
local Support = require("characterController.internal.body.support")

local Riding = {}

local STILL = { x = 0, y = 0, z = 0 }
local resolveState = {}

--- Turns the view with a body, if `inheritRotation` says so.
---@param core CharacterCore
---@param surface Surface|false|nil The body's.
---@param turn number Degrees.
function Riding.turnView(core, surface, turn)
  if Support.rule(core, surface, "inheritRotation") == "yaw" then
    core.state.yaw, core.turned = core.state.yaw + turn, core.turned + turn
  end
end

---@param core CharacterCore
---@param crusher? Hit
local function noteCrush(core, crusher)
  local state = core.state
  if crusher and not state.crushed then
    Events.emit(core, "crushed", { id = crusher.id, normal = crusher.normal, depth = crusher.distance })
  end
  state.crushed = crusher and true
end

--- Moves the character as `support` has moved from the given pose.
---@param core CharacterCore
---@param support? string
---@param position? Vec3
---@param rotation? Quat
---@param unpushed boolean Whether no other body pushes it.
---@return number turn
---@return Hit? crusher
local function carry(core, support, position, rotation, unpushed)
  local state, config = core.state, Capsule.config(core)
  resolveState.world = core.sim.world
  local dx, dy, dz, turn, crusher =
    Native.ride(state.position, support, position, rotation, config, resolveState, core.id, unpushed)
  resolveState.world = nil
  if dx ~= 0 or dy ~= 0 or dz ~= 0 then
    Capsule.shift(core, dx, dy, dz)
    local ground = state.ground
    ground.x, ground.y, ground.z = ground.x + dx, ground.y + dy, ground.z + dz
  end
  return turn, crusher
end

--- Carries and pushes the character by the world's last step.
---@param core CharacterCore
---@param bodiesChanged boolean Whether one was added, removed or teleported since the last tick.
function Riding.update(core, bodiesChanged)
  local state = core.state
  if bodiesChanged and state.support and not Support.isIntact(core) then
    Support.forget(core)
  end
  local ride = state.ride
  local support = ride and state.support or nil
  local turn, crusher = carry(core, support, ride and ride.position, ride and ride.rotation, core.context.paused)
  if ride then
    Support.read(core)
    Riding.turnView(core, core.surface, turn)
  end
  noteCrush(core, crusher)
end

--- The lowest character of those under this one.
---@param core CharacterCore
---@return Character?
local function bottomOf(core)
  local byId, bottom = core.sim.byId, nil
  for _ = 1, #core.sim.cores do -- A bound, should two stand on each other.
    local below = byId[(bottom or core).state.support]
    if not below then
      return bottom
    end
    bottom = below
  end
  return nil
end

--- Once all have been carried, one that stands on another character follows it.
---@param core CharacterCore
function Riding.followStack(core)
  local bottom = core.sim.byId[core.state.support] and bottomOf(core)
  if bottom and bottom.state.ride and not core.despawned then
    local from, to = bottom.state.previous, bottom.state.position
    local centre, rotation = core.sim.world:getTransform(bottom.id)
    centre.x, centre.y, centre.z = centre.x + from.x - to.x, centre.y + from.y - to.y, centre.z + from.z - to.z
    carry(core, bottom.id, centre, rotation, true)
  end
end

--- Any body's velocity at the feet, along the character's axes. It is zero while the world is paused.
---@param core CharacterCore
---@param id string
---@return number x
---@return number y
---@return number z
---@return boolean? dynamic
function Riding.velocityOf(core, id)
  local _, _, _, _, _, _, _, _, x, y, z, dynamic = Native.readSupport(core.sim.world, id, core.state.position)
  if not x or core.context.paused then
    return 0, 0, 0
  end
  x, y, z = Axes.toLocal(core.state, x, y, z)
  return x, y, z, dynamic
end

--- How far a point at `x, y, z` from a centre goes round it in a tick. `spin` is in degrees a second.
---@param spin Vec3
---@param dt number
---@return number x
---@return number y
---@return number z
local function swing(spin, dt, x, y, z)
  local rate = math.sqrt(spin.x * spin.x + spin.y * spin.y + spin.z * spin.z)
  if rate == 0 then
    return 0, 0, 0
  end
  local ax, ay, az, angle = spin.x / rate, spin.y / rate, spin.z / rate, math.rad(rate * dt)
  local tx, ty, tz = ay * z - az * y, az * x - ax * z, ax * y - ay * x
  local along, inward = math.sin(angle), 1 - math.cos(angle)
  return tx * along + (ay * tz - az * ty) * inward,
    ty * along + (az * tx - ax * tz) * inward,
    tz * along + (ax * ty - ay * tx) * inward
end

--- The velocity that takes the feet where their point on the body went in this tick, along the arc, and the body's turn
--- about up. All is zero while a support carries the character or the world is paused. A loose body does not turn it.
---@param core CharacterCore
---@param id? string
---@param dt number
---@return number x
---@return number y
---@return number z
---@return number turn Degrees.
function Riding.follow(core, id, dt)
  local world, feet = core.sim.world, core.state.position
  if not id or core.state.ride or core.context.paused then
    return 0, 0, 0, 0
  end
  local _, cx, cy, cz, _, _, _, _, _, _, _, dynamic = Native.readSupport(world, id, feet)
  if not cx then
    return 0, 0, 0, 0
  end
  local linear, angular = world:getVelocity(id)
  local spin = dynamic and STILL or angular
  local x, y, z = swing(spin, dt, feet.x - cx + linear.x * dt, feet.y - cy + linear.y * dt, feet.z - cz + linear.z * dt)
  local _, turn = Axes.toLocal(core.state, spin.x, spin.y, spin.z)
  x, y, z = Axes.toLocal(core.state, linear.x + x / dt, linear.y + y / dt, linear.z + z / dt)
  return x, y, z, turn * dt
end

--- Turns a vector by a quaternion, or back when `sign` is -1.
---@param q Quat
local function rotate(q, sign, x, y, z)
  local tx, ty, tz, w = 2 * (q.y * z - q.z * y), 2 * (q.z * x - q.x * z), 2 * (q.x * y - q.y * x), q.w * sign
  return x + w * tx + q.y * tz - q.z * ty, y + w * ty + q.z * tx - q.x * tz, z + w * tz + q.x * ty - q.y * tx
end

--- A world point in a body's own frame, where it stays however the body moves.
---@param world World
---@param id string
---@param point Vec3
---@return Vec3 pin
function Riding.pin(world, id, point)
  local origin, rotation = world:getTransform(id)
  local x, y, z = rotate(rotation, -1, point.x - origin.x, point.y - origin.y, point.z - origin.z)
  return { x = x, y = y, z = z }
end

--- Where a pin is in the world now.
---@param world World
---@param id string
---@param pin Vec3
---@return Vec3
function Riding.locate(world, id, pin)
  local origin, rotation = world:getTransform(id)
  local x, y, z = rotate(rotation, 1, pin.x, pin.y, pin.z)
  return { x = origin.x + x, y = origin.y + y, z = origin.z + z }
end

return Riding
