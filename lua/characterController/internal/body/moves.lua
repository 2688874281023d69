--- Layered moves and root motion: what scripts lay over a mode's own move, and how far that goes in each tick.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Carrier = require("characterController.internal.body.carrier")
local Check = require("characterController.internal.base.check")
local Events = require("characterController.internal.body.events")
local Facing = require("characterController.internal.body.facing")
local Footing = require("characterController.internal.body.footing")
local Math = require("characterController.math")
local MoveDefinition = require("characterController.internal.body.moveDefinition")
local Plane = require("characterController.internal.body.plane")
local State = require("characterController.internal.body.state")

local Moves = {}

--- A definition that has been checked. Root motion is one with no id, that lasts a tick.
---@class LayeredMove: MoveDefinition
---@field id integer|false
---@field mix Mix
---@field turn number
---@field elapsed number
---@field pace? number With `to`: the speed that would have taken it straight there.
---@field lifts? true Whether it adds a rise that takes a standing character off the ground.

--- `state.moves`, which is nil unless one runs or ran in the last tick.
---@class Moves
---@field list LayeredMove[] The oldest first.
---@field played number The seconds of this tick that they have been played for.
---@field velocity Vec3 What they added to the last move, along the character's axes.
---@field spent? Vec3 The same in world space, if the last tick ended them all. It is then no part of `state.velocity`.
---@field replaced? Mix That of the one which replaced the mode's move in the last tick.
---@field aloft? true Whether one that lifts has taken the character off the ground, and bears its weight.
---@field bonkedAt? number The time at which they last pressed the character to a ceiling.

--- The velocity that a belt and knockback add to a move, along the character's axes.
---@alias Shoved { x: number, z: number }

local MOST_MOVES = 64

-- How many times its pace a move `to` a point goes at most, to make up for being held back.
local CATCH_UP = 2

local NONE, NO_SHOVE = {}, { x = 0.0, z = 0.0 }

local sqrt, min = math.sqrt, math.min

--- Whether a move rises by more than a clip's jitter: by a step's least height, or by what gravity would undo.
---@param core CharacterCore
---@param move MoveDefinition
---@return boolean
local function rises(core, move)
  local highest = 0
  for _, way in ipairs(move.path or { move.displacement or move.velocity }) do
    local y = move.space == "body" and way.y or select(2, Axes.toLocal(core.state, way.x, way.y, way.z))
    highest = math.max(highest, move.velocity and y * move.duration or y)
  end
  return highest > min(Footing.LOWEST_STEP, math.abs(Footing.tickOfGravity(core, 1)) * move.duration)
end

---@param core CharacterCore
---@param move MoveDefinition
---@param id integer|false
local function append(core, move, id)
  local state = core.state
  State.unsettle(core)
  ---@cast move LayeredMove
  move.id, move.elapsed, move.lifts = id, 0.0, move.mix == "add" and rises(core, move) or nil
  state.moves = state.moves or { list = {}, played = 0.0, velocity = { x = 0.0, y = 0.0, z = 0.0 } }
  table.insert(state.moves.list, move)
end

--- The id that the next move gets.
---@param state CharacterState
---@return integer
function Moves.nextId(state)
  return math.floor(state.movesAdded or 0) + 1
end

---@param core CharacterCore
---@param definition any
---@return integer id
function Moves.add(core, definition)
  local state, move, count = core.state, MoveDefinition.read(definition), 0
  ---@cast move LayeredMove
  local speed = MoveDefinition.topSpeed(core, move)
  move.pace = move.to and speed
  for _, other in ipairs(state.moves and state.moves.list or NONE) do
    count = count + (other.id and 1 or 0)
  end
  if count >= MOST_MOVES then
    Check.fail("move: at most %d layers run on a character", MOST_MOVES)
  end
  state.movesAdded = Moves.nextId(state)
  append(core, move, state.movesAdded)
  return state.movesAdded
end

--- A displacement in the body's space, for a body at this yaw.
---@return number x
---@return number y
---@return number z
local function turned(yaw, x, y, z)
  x, z = Axes.turn(x, -z, yaw)
  return x, y, z
end

--- Calls with the same mix and space add up, each from where the one before has turned the body.
---@param core CharacterCore
---@param displacement any
---@param options any
function Moves.addRootMotion(core, displacement, options)
  local state, move = core.state, MoveDefinition.readRootMotion(displacement, options)
  local list, sum = state.moves and state.moves.list or NONE, move.displacement --[[@as Vec3]]
  for i, earlier in ipairs(list) do
    if not earlier.id and earlier.elapsed == 0 and earlier.mix == move.mix and earlier.space == move.space then
      local before = earlier.displacement --[[@as Vec3]]
      local x, y, z = turned(move.space == "body" and earlier.turn or 0, sum.x, sum.y, sum.z)
      sum.x, sum.y, sum.z, move.turn = before.x + x, before.y + y, before.z + z, earlier.turn + move.turn
      Check.vector("the resulting displacement", sum, State.MOST_TRAVEL)
      Check.number("the resulting turn", move.turn, -MoveDefinition.MOST_TURN, MoveDefinition.MOST_TURN)
      table.remove(list, i)
      break
    end
  end
  move.duration = core.context.dt
  append(core, move, false)
end

--- Ends the moves for which `ends` holds.
---@param core CharacterCore
---@param reason "finished"|"removed"|"interrupted"
---@param ends fun(move: LayeredMove, argument: any): any
---@param argument? any
---@return boolean any
local function finish(core, reason, ends, argument)
  local moves = core.state.moves
  local list, kept = moves and moves.list or NONE, 0
  local count = #list
  for i = 1, count do
    local move = list[i]
    list[i] = nil
    if not ends(move, argument) then
      kept = kept + 1
      list[kept] = move
    elseif move.id then
      Events.emit(core, "moveEnded", { id = move.id, reason = reason })
    end
  end
  -- In the middle of a tick the record stays, so that one added now is not played for that time again.
  core.state.moves = moves and (kept > 0 or moves.played > 0) and moves or nil
  return kept < count
end

local function hasId(move, id)
  return move.id == id
end

local function isOver(move)
  return move.elapsed >= move.duration
end

local function isMixed(move, mixes)
  return mixes[move.mix]
end

---@param state CharacterState
---@param id integer?
---@return boolean
function Moves.has(state, id)
  for _, move in ipairs(state.moves and state.moves.list or NONE) do
    if move.id == id then
      return not isOver(move)
    end
  end
  return false
end

---@param core CharacterCore
---@param id integer
---@return boolean removed
function Moves.remove(core, id)
  return Moves.has(core.state, id) and finish(core, "removed", hasId, id)
end

--- The kinds of move that `interrupt` can end: all, those that replace any velocity, and those that replace the rise.
Moves.ALL, Moves.REPLACING, Moves.WEIGHTLESS =
  MoveDefinition.MIXES, { replace = true, replaceHorizontal = true }, { replace = true }

---@param core CharacterCore
---@param mixes table<Mix, true>
function Moves.interrupt(core, mixes)
  finish(core, "interrupted", isMixed, mixes)
end

--- The move that replaces the mode's: the newest that would.
---@param state CharacterState
---@return LayeredMove?
function Moves.replacing(state)
  local list = state.moves and state.moves.list or NONE
  for i = #list, 1, -1 do
    if list[i].mix ~= "add" then
      return list[i]
    end
  end
end

---@param moves Moves
---@return boolean
function Moves.anyLifts(moves)
  for _, move in ipairs(moves.list) do
    if move.lifts then
      return true
    end
  end
  return false
end

--- The point of a path at this share of its time.
---@param path Vec3[]
---@param share number
---@return number x
---@return number y
---@return number z
local function pointOn(path, share)
  local along = share * (#path - 1)
  local index = min(math.floor(along), #path - 2)
  local from, to, part = path[index + 1], path[index + 2], along - index
  return from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part, from.z + (to.z - from.z) * part
end

--- The next piece of the way to a point. It aims anew, so a glancing wall does not make it miss, and it undoes what
--- carries the character, so that the way through the world is straight.
---@param core CharacterCore
---@param move LayeredMove
---@param time number
---@param span number The seconds of the tick in which it does, which may be more at its end.
---@param shove Shoved
---@return number x
---@return number y
---@return number z
local function toward(core, move, time, span, shove)
  local state, left = core.state, move.duration - move.elapsed
  local to, feet = move.to, state.position
  ---@cast to Vec3
  local x, y, z = Axes.toLocal(state, to.x - feet.x, to.y - feet.y, to.z - feet.z)
  -- This tick's carry has been made, and its shove is yet to come.
  local carriedX, carriedY, carriedZ = Carrier.velocity(state)
  -- At a wall it makes its rise first: a straight way to the top of a step is under the lip until its very end.
  local rising = state.wall and y > 0 and time or left
  x, y, z = (x + carriedX * span) / left, (y + carriedY * span) / rising, (z + carriedZ * span) / left
  x, z = Plane.confine(core, x, z)
  local most, level = CATCH_UP * move.pace, sqrt(x * x + z * z)
  local cut = level > most and most / level or 1
  x, y, z = x * cut, math.max(-most, min(y, most)), z * cut
  return x * time - (carriedX + shove.x) * span, y * time - carriedY * span, z * time - (carriedZ + shove.z) * span
end

--- How far a move goes in its next `time`, along the character's axes.
---@param core CharacterCore
---@param move LayeredMove
---@param time number
---@param span number The seconds of the tick in which it does, which may be more at its end.
---@param shove Shoved
---@return number x
---@return number y
---@return number z
local function advance(core, move, time, span, shove)
  if move.to then
    return toward(core, move, time, span, shove)
  end
  local done, share = move.elapsed / move.duration, time / move.duration
  -- A way that is laid out from the start is not bent by the move's own turn.
  local x, y, z, yaw = 0, 0, 0, -move.turn * done
  if move.path then
    local fromX, fromY, fromZ = pointOn(move.path, done)
    x, y, z = pointOn(move.path, min(done + share, 1))
    x, y, z = x - fromX, y - fromY, z - fromZ
  elseif move.displacement then
    x, y, z = move.displacement.x * share, move.displacement.y * share, move.displacement.z * share
  elseif move.velocity then
    -- A velocity is bent. This is the chord of the arc, so the arc is the same at any tick rate.
    yaw = move.space == "body" and move.turn * share / 2 or 0
    local angle = math.rad(yaw)
    local chord = angle ~= 0 and time * Math.sin(angle) / angle or time
    x, y, z = move.velocity.x * chord, move.velocity.y * time, move.velocity.z * chord
  end
  if move.space == "body" then
    return turned(Facing.of(core) + yaw, x, y, z)
  end
  return Axes.toLocal(core.state, x, y, z)
end

--- Plays the moves for `dt`, or for what is left of the tick, and turns the body. One that a newer one replaces only
--- loses the time.
---@param core CharacterCore
---@param dt number
---@param shove? Shoved
---@return number x Their displacement, along the character's axes.
---@return number y
---@return number z
function Moves.play(core, dt, shove)
  local moves, winner = core.state.moves, Moves.replacing(core.state)
  ---@cast moves Moves
  local span = min(dt, core.context.dt - moves.played)
  local x, y, z, turn = 0.0, 0.0, 0.0, 0.0
  moves.played = moves.played + span
  for _, move in ipairs(span > 0 and moves.list or NONE) do
    local left = move.duration - move.elapsed
    local time = left < span + State.ROUNDING and left or span
    -- Root motion in both spaces is one move, as its calls add up.
    if time > 0 and (move.mix == "add" or winner and move.id == winner.id and move.mix == winner.mix) then
      local dx, dy, dz = advance(core, move, time, span, shove or NO_SHOVE)
      x, y, z = x + dx, y + (move.mix == "replaceHorizontal" and 0 or dy), z + dz
      turn = turn + move.turn * (time / move.duration)
      if move.id and move.turn ~= 0 then
        Facing.hold(core) -- The move input would turn the body straight back.
      end
    end
    move.elapsed = time == left and move.duration or move.elapsed + time
  end
  if turn ~= 0 then
    Facing.turn(core, turn)
  end
  return x, y, z
end

--- Ends the moves that have run their time.
---@param core CharacterCore
function Moves.endTick(core)
  local state = core.state
  local moves, replacing = state.moves, Moves.replacing(state)
  ---@cast moves Moves
  local velocity, ran = moves.velocity, moves.list[1]
  finish(core, "finished", isOver)
  local spent = ran and not moves.list[1]
  moves.played, moves.replaced, moves.spent = 0.0, replacing and replacing.mix, spent and {} or nil
  if spent then
    moves.spent.x, moves.spent.y, moves.spent.z = Axes.toWorld(state, velocity.x, velocity.y, velocity.z)
    velocity.x, velocity.y, velocity.z = 0.0, 0.0, 0.0
  end
  state.moves = ran and moves or nil
end

return Moves
