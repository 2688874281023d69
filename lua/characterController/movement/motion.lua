--- Moves a character with the resolver, and keeps the result. Every mode moves through this.
local Body = require("characterController.internal.body.body")
local Check = require("characterController.internal.base.check")
local Contacts = require("characterController.internal.body.contacts")
local Footing = require("characterController.internal.body.footing")
local Frame = require("characterController.movement.frame")
local Hold = require("characterController.movement.hold")
local Knockback = require("characterController.internal.body.knockback")
local Modifiers = require("characterController.movement.modifiers")
local Probe = require("characterController.movement.probe")
local Shared = require("characterController.internal.tuning.shared")
local Support = require("characterController.movement.support")
local stride = require("characterController.native").stride
local unpackHit = require("characterController.native").unpackHit

local Motion = {}

--- The edge of the world, in metres. A character stops there, so that a long fall cannot break a tick.
Motion.MAX_COORDINATE = 1e6

-- Metres that added velocity may cover in a tick, on each axis: well inside what one resolve takes.
local MOST_ADDED = 250

-- Metres over the ground within which a character is put down standing.
local PLACED_ON_GROUND = 0.002

---@return number x
---@return number z
local function alongWall(x, z, nx, nz)
  local into = math.min(x * nx + z * nz, 0) / math.max(nx * nx + nz * nz, 1e-12)
  return x - nx * into, z - nz * into
end

--- The resolver saw one velocity, with the knockback and the belt in it. This gives the character's own part.
---@param character Character
---@param wall? Hit
---@return number x
---@return number z
local function ownPart(character, wall, x, z)
  if not wall then
    return x, z
  end
  local _, _, _, _, nx, ny, nz = unpackHit(wall)
  local knockback = character.state.knockback
  nx, _, nz = Frame.toLocal(character, nx, ny, nz)
  if knockback then
    knockback.x, knockback.z = alongWall(knockback.x, knockback.z, nx, nz)
  end
  return alongWall(x, z, nx, nz)
end

--- Moves the feet with no test for collision. The move is in world space.
---@param character Character
---@param dx number
---@param dy number
---@param dz number
function Motion.shift(character, dx, dy, dz)
  local position, edge = character.state.position, Motion.MAX_COORDINATE
  position.x = math.max(-edge, math.min(position.x + dx, edge))
  position.y = math.max(-edge, math.min(position.y + dy, edge))
  position.z = math.max(-edge, math.min(position.z + dz, edge))
  Body.place(character)
end

--- Moves by one tick under gravity, from `state.motion`, and raises the events of what it meets.
---@param character Character
---@param dt number
---@param x number The horizontal velocity to move at, along the character's axes and relative to its support.
---@param z number
---@param gravityScale? number 1 by default.
---@param airControl? number If given, in the air the velocity only blends toward `x, z`, by this factor.
---@param flatBase? boolean Moves with a flat base, whatever the tuning says.
---@return Hit? groundHit
---@return Hit? wallHit
---@return Hit? ceilHit
function Motion.move(character, dt, x, z, gravityScale, airControl, flatBase)
  local state, settings, sim = character.state, character.settings, character.sim
  local position, motion = state.position, state.motion
  local wantedX, wantedZ, swayed = x, z, character.surface or state.knockback
  if swayed then
    local beltX, beltZ = Support.conveyor(character)
    local knockX, knockZ = Knockback.fade(character, dt)
    wantedX, wantedZ = x + beltX + knockX, z + beltZ + knockZ
  end
  if state.modifiers then
    gravityScale = (gravityScale or 1) * Modifiers.gravity(character)
  end
  -- stylua: ignore
  local px, py, pz, dx, dy, dz, vx, vy, vz, rising, falling, ground, wall, ceiling,
    dip, cx, cy, cz, nx, ny, nz = stride(
    sim.world, character.id, flatBase and Shared.flatConfigOf(settings) or character.config,
    position.x, position.y, position.z, motion.x, motion.y, motion.z, wantedX, wantedZ,
    settings.gravity or sim.gravity, gravityScale, airControl, settings.maxFallSpeed,
    state.radius, state.height, swayed and Body.slopeLimit(character) or settings.maxSlopeAngle,
    state.grounded, state.support, dt, state.axes
  )
  if swayed and (wantedX ~= x or wantedZ ~= z) then
    vx, vz = ownPart(character, wall, x, z)
  end
  -- One by one, as a multiple assignment copies each value first.
  position.x = px
  position.y = py
  position.z = pz
  motion.x = vx
  motion.y = vy
  motion.z = vz
  if dip and character.stamp and not swayed then
    Footing.walkOn(character, dy, dip, cx, cy, cz, nx, ny, nz)
  elseif ground then
    Contacts.meetGround(character, ground, dx, dy, dz, falling)
  elseif state.support then
    state.coyote = state.coyote and rising <= 0
    Footing.leave(character)
  end
  if wall or ceiling or state.blocked or state.push then
    local obstacle = Contacts.meetWall(character, wall, dt, wantedX, wantedZ, dx * dx + dz * dz)
    Contacts.meetObstacles(character, obstacle, ceiling, rising)
  end
  return ground, wall, ceiling
end

--- The character's own velocity with the knockback and the support's, in world space.
---@param character Character
---@return number x
---@return number y
---@return number z
local function wholeVelocity(character)
  local state = character.state
  local x, y, z = state.motion.x, state.motion.y, state.motion.z
  if state.knockback and state.grounded then
    x, z = x + state.knockback.x, z + state.knockback.z
  end
  if state.ride or character.surface then
    local groundX, groundY, groundZ = Support.velocity(character)
    x, y, z = x + groundX, y + groundY, z + groundZ
  end
  return Frame.toWorld(character, x, y, z)
end

--- Writes `state.velocity` from its parts.
---@param character Character
function Motion.publish(character)
  local state = character.state
  local velocity, motion = state.velocity, state.motion
  if state.knockback or state.ride or state.axes or character.surface then
    velocity.x, velocity.y, velocity.z = wholeVelocity(character)
  else
    velocity.x = motion.x
    velocity.y = motion.y
    velocity.z = motion.z
  end
end

--- Leaves the ground with no coyote time, as a launch does.
---@param character Character
function Motion.liftOff(character)
  Footing.leave(character)
  character.state.coyote = false
end

--- For `Character:addVelocity`.
---@param character Character
---@param x number In world space.
---@param y number
---@param z number
function Motion.addVelocity(character, x, y, z)
  local state, limit = character.state, MOST_ADDED * character.sim.tickRate
  local velocity, size = state.velocity, math.abs(x) + math.abs(y) + math.abs(z)
  Check.vector("the resulting velocity", { x = velocity.x + x, y = velocity.y + y, z = velocity.z + z }, limit)
  x, y, z = Frame.toLocal(character, Hold.strain(character, x, y, z))
  -- Turned axes leave a trace of a level push in Y.
  if y > (state.axes and size * 1e-9 or 0) then
    Motion.liftOff(character)
    state.jumping = false
  end
  Knockback.add(state, x, z)
  state.motion.y = state.motion.y + (state.grounded and 0 or y)
  Motion.publish(character)
end

--- Puts the feet somewhere, at rest: standing, if there is ground right under them.
---@param character Character
---@param x number In world space.
---@param y number
---@param z number
function Motion.place(character, x, y, z)
  local state = character.state
  local ground = Probe.ground(character, { x = x, y = y, z = z })
  local position, motion = state.position, state.motion
  position.x, position.y, position.z = x, y, z
  if ground and ground.distance <= PLACED_ON_GROUND then
    state.grounded = false
    Footing.touch(character, ground, 0, 0, 0)
    Support.refresh(character)
  else
    Motion.liftOff(character)
  end
  motion.x, motion.y, motion.z, state.knockback, state.inherited = 0.0, 0.0, 0.0, nil, nil
  state.jumping, state.blocked, state.crushed, state.coastUntil, state.push = false, nil, nil, nil, nil
  Body.place(character)
  Motion.publish(character)
end

return Motion
