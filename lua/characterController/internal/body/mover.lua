--- Changes a character's place and velocity: a move through the resolver, a teleport, or a push.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Callbacks = require("characterController.internal.base.callbacks")
local Capsule = require("characterController.internal.body.capsule")
local Carrier = require("characterController.internal.body.carrier")
local Check = require("characterController.internal.base.check")
local Contacts = require("characterController.internal.body.contacts")
local Crush = require("characterController.internal.body.crush")
local Departure = require("characterController.internal.body.departure")
local Events = require("characterController.internal.body.events")
local Extra = require("characterController.internal.body.extra")
local Footing = require("characterController.internal.body.footing")
local Knockback = require("characterController.internal.body.knockback")
local MoveOptions = require("characterController.internal.body.moveOptions")
local Moves = require("characterController.internal.body.moves")
local Native = require("characterController.native")
local OneWay = require("characterController.internal.body.oneWay")
local Plane = require("characterController.internal.body.plane")
local Probes = require("characterController.internal.body.probes")
local Push = require("characterController.internal.body.push")
local Ramps = require("characterController.internal.body.ramps")
local State = require("characterController.internal.body.state")
local Support = require("characterController.internal.body.support")
local Volumes = require("characterController.internal.body.volumes")

local Mover = {}

local lastHits, touch = Native.lastHits, Footing.touch

-- The share of its wanted speed under which a blocked character is still blocked.
local STALLED = 0.05

-- Metres over the ground within which a character is put down standing.
local PLACED_ON_GROUND = 0.002

-- m/s. Less is rounding, such as turned axes leave of a level push.
local TRACE = 1e-9

---@param event Event
---@param hit Hit
local function copyNormal(event, hit)
  local normal, _, _, _, _, x, y, z = event.normal or {}, Native.unpackHit(hit)
  event.normal, normal.x, normal.y, normal.z = normal, x, y, z
end

--- A ceiling that layered moves go on pressing the character to is not met anew.
---@param core CharacterCore
---@param ceiling Hit
---@param riseSpeed number
local function bonk(core, ceiling, riseSpeed)
  local _, carried = Carrier.velocity(core.state)
  local _, receding = Carrier.velocityOf(core, ceiling.id)
  -- Another character's body has no velocity, and is taken to ride along.
  local isCharacter = core.sim.byId[ceiling.id] or ceiling.index
  local speed = isCharacter and riseSpeed or math.max(riseSpeed + (carried - receding), 0.0)
  local last = not core.sim.predicting and core.bonk or {} -- A prediction's copy starts out with the real one's.
  core.bonk, last.time, last.y, last.id, last.speed = last, core.state.time, core.state.position.y, ceiling.id, speed
  local moves, time = core.state.moves, core.state.time
  local isNew = not (moves and moves.bonkedAt and time - moves.bonkedAt < core.context.dt + State.ROUNDING)
  if isNew then
    local event = Events.add(core, "bonked")
    event.speed, event.id = speed, ceiling.id
    copyNormal(event, ceiling)
  end
  if moves then
    moves.bonkedAt = time
  end
end

---@param core CharacterCore
---@param isObstacle boolean Whether the wall is one.
local function tellWatchers(core, isObstacle)
  local _, wall, ceiling = lastHits()
  for _, watcher in ipairs(core.contactWatchers.contact or Callbacks.NONE) do
    watcher.callback(isObstacle and wall or nil, ceiling)
  end
end

--- Pushes that were too weak for a walker do lift one that moves with less weight, such as a flyer.
---@param core CharacterCore
---@param gravityScale number
local function spendUpdraught(core, gravityScale)
  local state = core.state
  if state.updraught > Footing.tickOfGravity(core, gravityScale) + TRACE then
    state.motion.y = state.motion.y + state.updraught
  end
  state.updraught = nil
end

--- The options of a move, with all that moves the character besides its own motion.
---@param core CharacterCore
---@param dt number
---@param x number
---@param z number
---@param options FullMoveOptions
---@return FullMoveOptions
---@return number x The wanted velocity, as a layered move leaves it.
---@return number z
local function withAids(core, dt, x, z, options)
  local state, extra = core.state, nil
  if state.updraught then
    spendUpdraught(core, options.gravityScale)
  end
  if core.surface or state.knockback or state.moves then
    extra, x, z, options = Extra.gather(core, dt, x, z, options)
  end
  local carrier = state.ride or state.departure
  options.frame, options.deflection = carrier and carrier.velocity or false, state.deflection or false
  options.extra = extra or false
  return options, x, z
end

--- Takes in a wall, or the lack of one.
---@param core CharacterCore
---@param wall? Hit
---@param dt number
---@param x number The wanted velocity.
---@param z number
---@param length number The level distance that the move made.
local function meetWall(core, wall, dt, x, z, length)
  local state, stalled, obstacle = core.state, STALLED * dt, wall
  Contacts.noteMove(core, wall)
  if wall and core.context.dynamic > 0 then
    obstacle = not Push.against(core, wall, x, z, dt) and wall or nil
  elseif state.push then
    state.push = nil
  end
  local blocked = obstacle and state.wall.blocked
  if obstacle and blocked and not state.blocked then
    local event = Events.add(core, "blocked")
    event.id = obstacle.id
    copyNormal(event, obstacle)
  end
  -- A wall that trembles, as a jammed crate does, goes on blocking and is not met anew.
  blocked = blocked or state.blocked and length * length < (x * x + z * z) * (stalled * stalled) or nil
  if blocked ~= state.blocked then
    state.blocked, core.aloof = blocked, false -- Its body is told in the next carry.
  end
  if core.contactWatchers then
    tellWatchers(core, obstacle ~= nil)
  end
end

--- One resolve, and all that follows from its hits. `Motion.move` describes the arguments.
---@param core CharacterCore
---@param dt number
---@param x number
---@param z number
---@param gravityScale? number
---@param airControl? number|false
---@param flatBase? boolean
---@return Hit? wall Both are lent, until the next move.
---@return Hit? ceiling
function Mover.move(core, dt, x, z, gravityScale, airControl, flatBase)
  local state, options = core.state, nil
  core.asleep = false -- A script may move a sleeper into a wall, which changes no pulse.
  if flatBase or not core.unaided then
    if core.proxy then
      Check.fail('"%s" is a proxy, which makes no moves of its own', core.id)
    end
    options, x, z = withAids(core, dt, x, z, MoveOptions.complete(core, gravityScale, airControl, flatBase))
    gravityScale, airControl = options.gravityScale, options.airControl
  end
  local riseSpeed = state.motion.y

  local ground, wall, ceiling, dx, dy, dz, length, fallSpeed, nearsSensor =
    core.resolve(state, dt, x, z, gravityScale, airControl, options)
  if core.noSensor then
    core.noSensor = not nearsSensor and state.time
  end

  if not state.support then
    if state.drop then
      OneWay.follow(core, ground)
    end
    if core.unaided or not core.mode.endsFlight then
      state.airTime = state.airTime + dt
    end
  end
  local walked = length
  if options then
    state.deflection = nil
    if options.extra then
      walked, x, riseSpeed, z = Extra.settle(core, wall, dt, dx, dz)
    end
  end
  if core.keepsRise and state.grounded and riseSpeed <= 0 then
    local asked = options and options.extra and Extra.unlayeredSpeed() or math.sqrt(x * x + z * z)
    ground = not Ramps.takeOff(core, dt, asked, dx, dy, dz, gravityScale or 1) and ground or nil
  end

  if ground then
    touch(core, ground, dx, dy, dz, fallSpeed, walked)
  elseif state.support and riseSpeed > 0 then
    Footing.liftOff(core)
  elseif state.support then
    Footing.walkOff(core)
  end
  if wall or ceiling or not core.unhindered then
    meetWall(core, wall, dt, x, z, length)
    if not ceiling then
      state.lifted = nil
    elseif not Push.overhead(core, ceiling, riseSpeed, dy, dt, gravityScale or 1) then
      bonk(core, ceiling, riseSpeed)
    end
    core.unhindered = not (state.wall or state.blocked or state.push or state.lifted)
    return wall, ceiling
  end
end

--- The hits of the move that a character has just made, as copies that a script may keep.
---@param core CharacterCore
---@return Hit? groundHit None if a ramp has launched it.
---@return Hit? wallHit
---@return Hit? ceilHit
function Mover.hits(core)
  if not Native.hasMovedLast(core.state) then
    Check.fail("the last move was not this character's: ask for the hits right after its move")
  end
  local ground, wall, ceiling = lastHits()
  return core.state.support and ground or nil, wall, ceiling
end

--- Plays the layered moves with no resolve, for a mode that shifts the character. They stop at the first solid,
--- unless it has `noclip`.
---@param core CharacterCore
---@param dt number
---@param limit? fun(x: number, y: number, z: number): number, number, number The part of their move that is allowed.
---@return number x How far it went, in world space.
---@return number y
---@return number z
function Mover.shiftByMoves(core, dt, limit)
  local state = core.state
  local velocity, x, y, z = state.moves.velocity, Moves.play(core, dt)
  if limit then
    x, y, z = limit(x, y, z)
  end
  x, z = Plane.confine(core, x, z)
  local length = math.sqrt(x * x + y * y + z * z)
  local collides = length > TRACE * dt and not state.noclip
  local hit = collides and Probes.sweep(core, state.position, { x = x, y = y, z = z }, length)
  local share = hit and hit.distance / length or 1
  velocity.x, velocity.y, velocity.z = x * share / dt, y * share / dt, z * share / dt
  x, y, z = Axes.toWorld(state, x * share, y * share, z * share)
  Capsule.shift(core, x, y, z)
  return x, y, z
end

--- Plays the layered moves by themselves, as no move of the mode's took them along.
---@param core CharacterCore
---@param dt number
local function playAlone(core, dt)
  local state = core.state
  local motion = state.motion
  local x, y, z = motion.x, motion.y, motion.z
  if state.noclip then
    Mover.shiftByMoves(core, dt)
    return
  end
  motion.y = 0.0
  Mover.move(core, dt, 0.0, 0.0, 0, nil, true) -- Weightless, and on a flat base.
  motion.x, motion.y, motion.z = x, y, z
end

--- Keeps the velocity that this tick began with, for the acceleration.
---@param state CharacterState
local function noteVelocityChange(state)
  local past, velocity = state.past, state.velocity
  if past.velocityChangedAt ~= state.time then
    past.velocityChangedAt, past.x, past.y, past.z = state.time, velocity.x, velocity.y, velocity.z
  end
end

--- Ends a tick's movement while layered moves run. They also move a character whose mode stays still or only shifts it.
---@param core CharacterCore
---@param from? Vec3 Where the feet were before the mode's update, if a layered move ran then.
function Mover.finishMoves(core, from)
  local state = core.state
  local moves, replacing = state.moves, Moves.replacing(state)
  ---@cast moves Moves
  local played, spent, before = moves.played, moves.spent, state.past
  noteVelocityChange(state)
  if spent then
    before.x, before.y, before.z = before.x + spent.x, before.y + spent.y, before.z + spent.z
  end
  if played == 0 and replacing then
    local feet, start = state.position, from or state.position
    local x, y, z = Axes.toLocal(state, start.x - feet.x, start.y - feet.y, start.z - feet.z)
    Capsule.shift(core, Axes.toWorld(state, x, replacing.mix == "replace" and y or 0, z))
    Extra.dropOwnVelocity(state, replacing.mix)
  end
  if moves.list[1] and played < core.context.dt - State.ROUNDING then
    playAlone(core, core.context.dt - played)
  end
  Moves.endTick(core)
end

--- The character's own velocity with that of knockback, layered moves and its carrier, in world space.
---@param core CharacterCore
---@return number x
---@return number y
---@return number z
local function wholeVelocity(core)
  local state = core.state
  local motion, knockback, moves, plane = state.motion, state.knockback, state.moves, core.settings.plane
  local x, y, z, isCarried = motion.x, motion.y, motion.z, state.ride or state.departure or core.surface
  local isAffected = plane
    or state.axes
    or MoveOptions.areModified(state.modifiers)
    or state.updraught
    or state.deflection
  core.unmodified = not (plane or core.surface or state.modifiers)
  core.unaided = not (isCarried or knockback or moves or isAffected or not core.mode or core.mode.endsFlight)
  if knockback and state.grounded then
    x, z = x + knockback.x, z + knockback.z
  end
  if moves then
    x, y, z = x + moves.velocity.x, y + moves.velocity.y, z + moves.velocity.z
  end
  if isCarried then
    local groundX, groundY, groundZ = Support.velocity(core)
    x, y, z = x + groundX, y + groundY, z + groundZ
  end
  if plane then
    x, z = Plane.confine(core, x, z)
  end
  return Axes.toWorld(state, x, y, z)
end

--- Writes `state.velocity`.
---@param core CharacterCore
function Mover.publish(core)
  local state = core.state
  local motion, velocity = state.motion, state.velocity
  local x, y, z = motion.x, motion.y, motion.z
  if not core.unaided then
    x, y, z = wholeVelocity(core)
  end
  if x ~= velocity.x or y ~= velocity.y or z ~= velocity.z then
    noteVelocityChange(state)
    velocity.x, velocity.y, velocity.z = x, y, z
  end
end

--- Upward pushes launch the character once those of a tick outdo its weight. Until then the ground takes them.
---@param core CharacterCore
---@param y number
local function pushUp(core, y)
  local state = core.state
  local modifiers, sum = state.modifiers, y + (state.updraught or 0)
  local launches = sum > Footing.tickOfGravity(core, modifiers and modifiers.gravityMultiplier or 1) + TRACE
  if launches then
    Footing.liftOff(core)
    Footing.endJump(state)
  end
  state.updraught = state.grounded and sum or nil
  state.motion.y = state.motion.y + (state.grounded and 0 or sum)
end

--- Adds a velocity in world space.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
function Mover.addVelocity(core, x, y, z)
  local state, size = core.state, math.abs(x) + math.abs(y) + math.abs(z)
  x, y, z = Axes.toLocal(state, x, y, z)
  if y > (state.axes and size * TRACE or 0) then
    pushUp(core, y)
  elseif not state.grounded then
    state.motion.y = state.motion.y + y
  end
  Knockback.add(core, Plane.confine(core, x, z))
  Mover.publish(core)
end

--- Takes away all of the character's own velocity, and that of a body that it has left behind.
---@param core CharacterCore
function Mover.stop(core)
  local state = core.state
  local motion = state.motion
  motion.x, motion.y, motion.z, state.knockback, state.updraught = 0.0, 0.0, 0.0, nil, nil
  if state.departure and state.departure.alone > 0 then
    Departure.drop(core)
  end
end

--- Puts the feet at a world point, at rest: standing, if there is ground right under them.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
function Mover.place(core, x, y, z)
  Volumes.breakWay(core, x, y, z)
  Contacts.breakWay(core)
  OneWay.endDrop(core)
  local state = core.state
  local ground, position = Probes.ground(core, { x = x, y = y, z = z }), state.position
  if state.held then
    Footing.letGo(core)
  end
  position.x, position.y, position.z = x, y, z
  if ground and ground.distance <= PLACED_ON_GROUND then
    state.grounded = false
    Footing.touch(core, ground)
    Support.refresh(core)
  else
    Footing.liftOff(core)
    state.departure = nil
    Departure.drop(core)
  end
  Mover.stop(core)
  Footing.endJump(state)
  state.airTime = 0.0
  state.blocked, state.coastUntil, state.push, state.lifted = nil, nil, nil, nil
  Crush.forget(core)
  Capsule.place(core)
  Mover.publish(core)
end

return Mover
