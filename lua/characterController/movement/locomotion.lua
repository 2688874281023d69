--- Turns the move input into a move, through the model that the tuning selects.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Facing = require("characterController.internal.body.facing")
local Math = require("characterController.math")
local Memo = require("characterController.internal.base.memo")
local Models = require("characterController.movement.models")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Mover = require("characterController.internal.body.mover")
local Plane = require("characterController.internal.body.plane")
local Probe = require("characterController.movement.probe")
local Support = require("characterController.movement.support")

local Locomotion = {}

local move, sqrt, turn = Mover.move, math.sqrt, Axes.turn

-- The seconds of walking over which a climb is measured, and the metres by which a slope may be uneven.
local LOOK_AHEAD, ROUGHNESS = 0.15, 0.1

-- A slope ahead counts as at most this many times as steep as the one underfoot, so gentle ground stays gentle.
local MOST_STEEPENING = 2

local DOWN = { x = 0, y = -1, z = 0 }

--- The move input turned by the yaw. Its length is 1 at most.
---@param character Character
---@return number x
---@return number z
function Locomotion.direction(character)
  return Axes.direction(character.state)
end

--- The way that the body faces, of length 1.
---@param character Character
---@return number x
---@return number z
function Locomotion.facing(character)
  return Axes.facing(character.state)
end

--- Under `facing = "move"`, the body turns toward a level direction in this tick, and not toward the move input.
---@param character Character
---@param x number
---@param z number
---@param rate? number Degrees a second: the tuning's `turnRate` by default, and `math.huge` for at once.
function Locomotion.face(character, x, z, rate)
  local core = character._core
  rate = rate == math.huge and rate or Check.number("rate", Check.default(rate, core.settings.turnRate), 0)
  Facing.steer(core, Check.number("x", x), Check.number("z", z), rate)
end

--- The move input does not turn the body in this tick.
---@param character Character
function Locomotion.holdFacing(character)
  Facing.hold(character._core)
end

--- The way of the move input, or else the facing, of length 1.
---@param character Character
---@return number x
---@return number z
function Locomotion.heading(character)
  return Axes.heading(character.state)
end

--- Switches air control off for a time, or until landing, so that a launch keeps its speed.
---@param character Character
---@param seconds number
function Locomotion.coast(character, seconds)
  character.state.coastUntil = character.state.time + Check.number("seconds", seconds, 0)
end

--- The share of this tick in which air control works.
---@param state CharacterState
---@param dt number
---@return number
local function steeredShare(state, dt)
  local share = (state.time - state.coastUntil) / dt
  if share >= 1 then
    state.coastUntil = nil
  end
  return math.max(0, math.min(share, 1))
end

--- `Locomotion.wish`, for a caller that has looked these up already.
---@param core CharacterCore
---@param state CharacterState
---@param settings Settings
---@return number x
---@return number z
local function wish(core, state, settings)
  local input, speed = state.input, settings.walkSpeed
  if state.crouching then
    speed = speed * settings.crouchMultiplier
  elseif input.down.run then
    speed = speed * settings.runMultiplier
  end
  local x, z = turn(input.right, input.forward, state.yaw)
  if core.unmodified then
    return x * speed, z * speed
  elseif core.surface or state.modifiers then
    speed = speed * Modifiers.speed(core.handle)
  end
  if settings.plane then
    x, z = Plane.confine(core, x, z)
  end
  return x * speed, z * speed
end

--- The horizontal velocity that the input asks for. Crouching overrides running.
---@param character Character
---@return number x
---@return number z
function Locomotion.wish(character)
  local core = character._core
  return wish(core, core.state, core.settings)
end

--- The horizontal velocity to go on at. On the ground `slopeSpeed = "surface"` has shortened `state.motion`.
---@param character Character
---@return number x
---@return number z
function Locomotion.velocity(character)
  local motion, ground = character.state.motion, character.state.ground
  local square = motion.x * motion.x + motion.z * motion.z
  if character.settings.slopeSpeed ~= "surface" or square == 0 or not character.state.grounded then
    return motion.x, motion.z
  end
  local stretch = sqrt(1 + Math.square((motion.x * ground.nx + motion.z * ground.nz) / ground.ny) / square)
  return motion.x * stretch, motion.z * stretch
end

--- The velocity to move at. On ground that takes grip away, the direct model slips as the friction model does.
---@param character Character
---@param dt number
---@param x number The wish.
---@param z number
---@return number x
---@return number z
local function withFriction(character, dt, x, z)
  local settings = character.settings
  local grip = Modifiers.acceleration(character)
  if settings.groundModel ~= "friction" and grip >= 1 then
    return x, z
  end
  local vx, vz = Locomotion.velocity(character)
  -- Leaning on a body builds up speed as walking does, or the push would depend on the tick rate.
  local held = character.state.push
  if held and held.x * x + held.z * z > 0 then
    vx, vz = vx + held.x, vz + held.z
  end
  return Models.friction(vx, vz, x, z, settings.acceleration * grip, settings.friction * grip, dt)
end

--- How fast a level velocity climbs a plane with this normal.
---@return number
local function climbOn(nx, ny, nz, x, z)
  return -(x * nx + z * nz) / ny
end

--- The mean rate of a walk that starts to climb at `climb`. A step or a wall on the way makes it no steeper.
---@param character Character
---@param x number The walk's velocity.
---@param z number
---@param climb number
---@return number
local function climbAhead(character, x, z, climb)
  local state = character.state
  local from, height = Axes.offset(state, 0, ROUGHNESS, 0, state.ground), climb * MOST_STEEPENING * LOOK_AHEAD
  local way = { x = x * LOOK_AHEAD, y = height, z = z * LOOK_AHEAD }
  if Probe.ray(character, from, way, Math.length(way.x, way.y, way.z)) then
    return climb
  end
  local ahead = Probe.ray(character, Axes.offset(state, way.x, way.y, way.z, from), DOWN, height + ROUGHNESS)
  if not ahead then
    return 0.0
  end
  local nx, ny, nz = Axes.normalOf(state, ahead)
  local isWalkable = ny > Memo.slopeCosine(character.settings.maxSlopeAngle)
  local steepest = isWalkable and math.max(climbOn(nx, ny, nz, x, z), climb) or climb
  local mean = (height + ROUGHNESS - ahead.distance) / LOOK_AHEAD
  local isStep = (mean - steepest) * LOOK_AHEAD > ROUGHNESS
  return isStep and steepest or mean
end

--- How fast a walk from here would climb, by the slope just ahead. So one that soon ends, such as the side of a stone,
--- counts for less, and one that steepens for more. It is negative downhill.
---@param character Character
---@return number
function Locomotion.climbRate(character)
  local state = character.state
  if not state.grounded or state.blocked then
    return 0.0
  end
  local x, z = withFriction(character, character.sim.dt, Locomotion.wish(character))
  local ground, knockback, beltX, beltZ = state.ground, state.knockback, Support.conveyor(character)
  x, z = x + beltX + (knockback and knockback.x or 0), z + beltZ + (knockback and knockback.z or 0)
  local climb = climbOn(ground.nx, ground.ny, ground.nz, x, z)
  return climb > 0 and climbAhead(character, x, z, climb) or climb
end

--- Moves by the ground model, unless the character has been launched with `coast`.
---@param character Character
---@param dt number
function Locomotion.walk(character, dt)
  local core = character._core
  local state, settings = core.state, core.settings
  if state.coastUntil and (state.motion.y > 0 or not state.grounded) then
    return Locomotion.fall(character, dt)
  end
  local x, z = wish(core, state, settings)
  if settings.groundModel == "friction" or not core.unmodified and (core.surface or state.modifiers) then
    x, z = withFriction(character, dt, x, z)
  end
  move(core, dt, x, z)
end

--- Moves by the air model.
---@param character Character
---@param dt number
---@param gravityScale? number
function Locomotion.fall(character, dt, gravityScale)
  local core = character._core
  local settings, state = core.settings, core.state
  if state.grounded and state.motion.y > 0 then
    Motion.liftOff(character)
  end
  local x, z = wish(core, state, settings)
  local grip = not core.unmodified and (core.surface or state.modifiers) and Modifiers.acceleration(character) or 1
  if state.coastUntil then
    grip = grip * steeredShare(state, dt)
  end
  local model, airControl = settings.airModel, nil
  if model == "blend" then
    airControl = settings.airControlFactor * grip
  elseif model == "momentum" then
    x, z = Models.momentum(state.motion.x, state.motion.z, x, z, settings.airControlFactor * grip, dt)
  else
    local limit = settings.airSpeedLimit or sqrt(x * x + z * z)
    x, z = Models.strafe(state.motion.x, state.motion.z, x, z, settings.airAcceleration * grip, limit, dt)
  end
  move(core, dt, x, z, gravityScale, airControl)
end

return Locomotion
