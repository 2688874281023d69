--- Changes a character's place and velocity: a move through the resolver, a teleport, or a push.
local Axes = require("characterController.internal.body.axes")
local Callbacks = require("characterController.internal.base.callbacks")
local Capsule = require("characterController.internal.body.capsule")
local Events = require("characterController.internal.body.events")
local Footing = require("characterController.internal.body.footing")
local Knockback = require("characterController.internal.body.knockback")
local Probes = require("characterController.internal.body.probes")
local Push = require("characterController.internal.body.push")
local Support = require("characterController.internal.body.support")
local moveCharacter = require("characterController.native").moveCharacter

local Mover = {}

-- The share of its wanted speed under which a blocked character is still blocked.
local STALLED = 0.05

-- Metres over the ground within which a character is put down standing.
local PLACED_ON_GROUND = 0.002

-- Every move fills this one record, so that a tick makes no garbage.
local move = {} --[[@as Move]]

---@return number x
---@return number z
local function alongWall(x, z, nx, nz)
  local into = math.min(x * nx + z * nz, 0) / math.max(nx * nx + nz * nz, 1e-12)
  return x - nx * into, z - nz * into
end

--- The resolver saw one velocity, with the knockback and the belt in it. This keeps the character's own part.
---@param state CharacterState
---@param wall? Hit
local function keepOwnPart(state, wall, x, z)
  local knockback = state.knockback
  if wall then
    local nx, _, nz = Axes.normalOf(state, wall)
    x, z = alongWall(x, z, nx, nz)
    if knockback then
      knockback.x, knockback.z = alongWall(knockback.x, knockback.z, nx, nz)
    end
  end
  state.motion.x, state.motion.z = x, z
end

--- Takes in a wall hit, or the lack of one, and pushes what can be pushed.
---@param core CharacterCore
---@param wall? Hit
---@return Hit? obstacle The wall, unless it yields.
local function meetWall(core, wall)
  local state, pushing = core.state, wall and core.context.dynamic > 0
  state.push = pushing and state.push or nil
  local yields = wall and pushing and Push.against(core, wall, move.x, move.z, move.dt)
  local obstacle = not yields and wall or nil
  local blocked = obstacle and obstacle._blocked
  if obstacle and blocked and not state.blocked then
    Events.emit(core, "blocked", { id = obstacle.id, normal = obstacle.normal })
  end
  -- A wall that trembles, as a jammed crate does, goes on blocking and is not met anew.
  local stalled = move.dx * move.dx + move.dz * move.dz < (move.x ^ 2 + move.z ^ 2) * (STALLED * move.dt) ^ 2
  state.blocked = blocked or (stalled and state.blocked) or nil
  return obstacle
end

---@param core CharacterCore
---@param wall? Hit
---@param ceiling? Hit
local function meetObstacles(core, wall, ceiling)
  local state, obstacle = core.state, meetWall(core, wall)
  if ceiling then
    core.bonk = { time = state.time, y = state.position.y, id = ceiling.id, speed = move.rising }
    Events.emit(core, "bonked", { speed = move.rising, id = ceiling.id, normal = ceiling.normal })
  end
  for _, watcher in ipairs(core.contactWatchers and core.contactWatchers.contact or Callbacks.NONE) do
    watcher.callback(obstacle, ceiling)
  end
end

--- One resolve, and all that follows from its hits. `Motion.move` describes the arguments.
---@param core CharacterCore
---@param dt number
---@param x number
---@param z number
---@param gravityScale number With the volume's multiplier.
---@param airControl? number
---@param flatBase? boolean
---@return Hit? groundHit
---@return Hit? wallHit
---@return Hit? ceilHit
function Mover.move(core, dt, x, z, gravityScale, airControl, flatBase)
  local state = core.state
  local wantedX, wantedZ = x, z
  if core.surface or state.knockback then
    local beltX, beltZ = Support.conveyor(core)
    local knockX, knockZ = Knockback.fade(core, dt)
    wantedX, wantedZ = x + beltX + knockX, z + beltZ + knockZ
  end
  move.dt, move.x, move.z, move.airControl, move.flatBase = dt, wantedX, wantedZ, airControl or false, flatBase or false
  move.gravityScale, move.slopeLimit = gravityScale, Capsule.slopeLimit(core)

  local ground, wall, ceiling = moveCharacter(core.sim.world, core.id, core.config, state, move)

  if wantedX ~= x or wantedZ ~= z then
    keepOwnPart(state, wall, x, z)
  end
  if ground then
    Footing.touch(core, ground, move)
  elseif state.support and move.rising > 0 then
    Footing.liftOff(core)
  elseif state.support then
    Footing.walkOff(core)
  end
  if wall or ceiling or state.blocked or state.push then
    meetObstacles(core, wall, ceiling)
  end
  return ground, wall, ceiling
end

--- Writes `state.velocity`: the character's own with the knockback and the support's, in world space.
---@param core CharacterCore
function Mover.publish(core)
  local state = core.state
  local motion, velocity = state.motion, state.velocity
  local x, y, z = motion.x, motion.y, motion.z
  if state.knockback and state.grounded then
    x, z = x + state.knockback.x, z + state.knockback.z
  end
  if state.ride or core.surface then
    local groundX, groundY, groundZ = Support.velocity(core)
    x, y, z = x + groundX, y + groundY, z + groundZ
  end
  if state.axes then
    x, y, z = Axes.toWorld(state, x, y, z)
  end
  velocity.x, velocity.y, velocity.z = x, y, z
end

--- Adds a velocity in world space. An upward one leaves the ground.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
function Mover.addVelocity(core, x, y, z)
  local state, size = core.state, math.abs(x) + math.abs(y) + math.abs(z)
  x, y, z = Axes.toLocal(state, x, y, z)
  -- Turned axes leave a trace of a level push in Y.
  if y > (state.axes and size * 1e-9 or 0) then
    Footing.liftOff(core)
    Footing.endJump(state)
  end
  Knockback.add(state, x, z)
  state.motion.y = state.motion.y + (state.grounded and 0 or y)
  Mover.publish(core)
end

--- Takes away all of the character's own velocity.
---@param state CharacterState
function Mover.stop(state)
  local motion = state.motion
  motion.x, motion.y, motion.z, state.knockback, state.inherited = 0.0, 0.0, 0.0, nil, nil
end

--- Puts the feet at a world point, at rest: standing, if there is ground right under them.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
function Mover.place(core, x, y, z)
  local state = core.state
  local ground, position = Probes.ground(core, { x = x, y = y, z = z }), state.position
  position.x, position.y, position.z = x, y, z
  if ground and ground.distance <= PLACED_ON_GROUND then
    state.grounded = false
    Footing.touch(core, ground)
    Support.refresh(core)
  else
    Footing.liftOff(core)
  end
  Mover.stop(state)
  Footing.endJump(state)
  state.blocked, state.crushed, state.coastUntil, state.push = nil, nil, nil, nil
  Capsule.place(core)
  Mover.publish(core)
end

return Mover
