--- Climbing, in a `climb` volume. Moving toward the ladder goes up, and away from it down.
require("characterController.noJit")()

local Bodies = require("characterController.movement.bodies")
local Clamber = require("characterController.movement.clamber")
local Declare = require("characterController.movement.declare")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")
local Timer = require("characterController.movement.timer")
local Volumes = require("characterController.movement.volumes")

---@class Climb: Clambering
---@field x? number The direction into the ladder's wall, if it has one.
---@field z number
---@field overhang number How far a climber from the top must still move out to clear the edge.
---@field hugs boolean Whether going up also draws the climber to the wall.
---@field touched? boolean Whether it has reached the wall.
---@field done? boolean
---@field leftAt? number All that is kept between climbs.

-- Input across the ladder under this share of the input along it is a slanted view, and no wish to move sideways.
local STRAIGHT = 0.7

local FRESH = { z = 0, overhang = 0, hugs = false }
local WEIGHTLESS = { gravityScale = 0 }

-- Metres from the capsule within which a wall is the one that the ladder is on.
local WALL_REACH = 1.25

-- The cosine of the widest angle at which the input still heads for the ladder.
local HEADING = 0.5

-- Seconds after walking off the top in which the ladder catches the character, and metres under the feet at which its
-- wall is then looked for.
local CATCH_TIME, UNDER_FEET = 0.5, 0.05

-- Metres under the ground's plane at which the feet are over an edge.
local SUNK = 0.002

-- Metres within which two heights count as equal, so that rounding never decides between them.
local TIE = 0.001

-- The share of its speed under which a climber is held back.
local STALLED = 0.5

--- The level direction into the wall that a ray from the axis meets, and the distance to that wall.
---@param character Character
---@return number? x
---@return number z
---@return number distance
local function wallAlong(character, height, x, z)
  local from, reach = Frame.offset(character, 0, height, 0), character.state.radius + WALL_REACH
  local hit = Probe.ray(character, from, { x = x, y = 0, z = z }, reach)
  if hit and hit.distance > 0 then
    local nx, _, nz = Frame.normalOf(character, hit)
    local length = math.sqrt(nx * nx + nz * nz)
    if length > HEADING then
      return -nx / length, -nz / length, -hit.distance * (nx * x + nz * z) / length
    end
  end
  return nil, 0, 0
end

--- Whether the character is walking out over an edge: the round foot still rests on ground behind the axis.
---@param character Character
---@return boolean
local function overEdge(character)
  local position, ground = character.state.position, character.state.ground
  local dx, dy, dz = Frame.toLocal(character, position.x - ground.x, position.y - ground.y, position.z - ground.z)
  local x, z = Locomotion.direction(character)
  return dx * x + dz * z > 0 and dx * ground.nx + dy * ground.ny + dz * ground.nz < -SUNK
end

--- Whether the character is walking off the ladder's top, or just has. A walk can clear a thin volume with no fall.
---@param character Character
---@return boolean
local function comesFromTop(character)
  local state = character.state
  if (state.modifiers.ladderBottom or 0) > TIE - state.height / 2 then
    return false
  elseif state.grounded then
    return overEdge(character)
  end
  return state.coyote and state.time - state.groundSince <= CATCH_TIME and state.motion.y <= 0
end

--- The wall behind the ladder, as `wallAlong` gives it; nil for a ladder that stands free. It looks where the character
--- is going first, or from the top where it came from, and then all round.
---@param character Character
---@return number? x
---@return number z
---@return number distance
local function findWall(character)
  local state = character.state
  local x, z = Locomotion.direction(character)
  if x == 0 and z == 0 then
    x, z = Locomotion.facing(character)
  end
  local fromTop = comesFromTop(character)
  local length, height = math.sqrt(x * x + z * z) * (fromTop and -1 or 1), fromTop and -UNDER_FEET or state.height / 2
  x, z = x / length, z / length
  for _ = 1, 4 do
    local wallX, wallZ, distance = wallAlong(character, height, x, z)
    if wallX then
      return wallX, wallZ, distance
    end
    x, z = -z, x
  end
  return nil, 0, 0
end

--- Why a character in a `climb` volume does not take hold; nil when it does.
---@param character Character
---@return string?
local function refusal(character)
  local state = character.state
  local modifiers = state.modifiers --[[@as VolumeModifiers]]
  local data = state.modeData.climbing
  local x, z = Locomotion.direction(character)
  local length, top = math.sqrt(x * x + z * z), modifiers.ladderTop or math.huge
  if data and data.leftAt and state.time - data.leftAt < character.settings.climb.regrabDelay then
    return "just let go"
  elseif comesFromTop(character) then
    return nil
  elseif length == 0 then
    return "not heading for it"
  end
  local wallX, wallZ = findWall(character)
  local nearerTop = top + TIE < -(modifiers.ladderBottom or 0)
  if state.grounded and nearerTop and not (wallX and top > state.height + TIE) then
    return "standing at its top"
  end
  if not wallX then
    wallX, wallZ = Locomotion.facing(character)
  end
  return x * wallX + z * wallZ < HEADING * length and "not heading for it" or nil
end

---@param character Character
---@return boolean
local function onLadder(character)
  local modifiers = character.state.modifiers
  return modifiers ~= nil and modifiers.climb == true
end

---@param character Character
---@return boolean
local function takesHold(character)
  return onLadder(character) and not refusal(character)
end

-- Away from a ladder it reads only the volumes, so a sleeping character need not ask it.
Declare.restful(takesHold, { readsData = false })

---@param character Character
---@return boolean?
local function letsGo(character)
  local data = character:modeData("climbing")
  return not data.path and (data.done or not onLadder(character))
end

---@param character Character
local function holdLadder(character)
  local modifiers = character.state.modifiers
  if modifiers and modifiers.ladder then
    Bodies.hold(character, modifiers.ladder)
  end
end

---@param character Character
local function enter(character)
  local state = character.state
  character:setModeData("climbing", nil)
  local data = character:modeData("climbing", FRESH)
  if onLadder(character) then
    local x, z, distance = findWall(character)
    data.x, data.z, data.hugs, data.overhang = x, z, x ~= nil, x and math.max(state.radius - distance, 0) or 0
  end
  if not data.x then
    -- A free ladder is climbed along the facing, which may still be on its way to the input.
    local x, z = Locomotion.direction(character)
    Locomotion.face(character, x, z, math.huge)
  end
  Motion.takeOver(character, { hold = true, refill = true })
  holdLadder(character)
  character.input:consume("jump")
end

--- The climber's speed up the ladder and to the right of it, for a ladder in the direction `x, z`.
---@param character Character
---@return number up
---@return number side
local function wish(character, x, z)
  local speed = character.settings.climb.speed * Modifiers.speed(character)
  local wishX, wishZ = Locomotion.direction(character)
  local up, side = wishX * x + wishZ * z, wishZ * x - wishX * z
  if math.abs(side) < STRAIGHT * math.abs(up) then
    return up / math.abs(up) * math.sqrt(up * up + side * side) * speed, 0
  end
  return (math.abs(up) > 1e-6 and up or 0) * speed, side * speed
end

--- A move up that leaves the volume is taken back, so that the climber waits at the top instead of dropping.
---@param character Character
---@return boolean heldBack
local function holdOn(character, x, y, z)
  Volumes.sense(character)
  if onLadder(character) then
    return false
  end
  local position = character.state.position
  Motion.shift(character, x - position.x, y - position.y, z - position.z)
  return true
end

--- The direction into the ladder: that of its wall, or else the facing.
---@param character Character
---@param data Climb
---@return number x
---@return number z
local function intoLadder(character, data)
  if data.x then
    return data.x, data.z
  end
  return Locomotion.facing(character)
end

---@param character Character
---@param data Climb
---@param dt number
local function climb(character, data, dt)
  local state = character.state
  local position, motion = state.position, state.motion
  local x, z = intoLadder(character, data)
  local up, side = wish(character, x, z)
  local out = up < 0 and math.min(data.overhang / dt, -up) or 0
  local toward = up > 0 and data.hugs and up or -out
  local heldX, heldY, heldZ = position.x, position.y, position.z
  data.overhang, motion.y = data.overhang - out * dt, up
  local wall, ceiling = Motion.advance(character, dt, x * toward - z * side, z * toward + x * side, WEIGHTLESS)
  if up <= 0 or side ~= 0 and not data.hugs then
    data.tried, data.done = nil, state.grounded and up <= 0 and out == 0 and data.overhang <= 0
    return
  end
  local atTop = holdOn(character, heldX, heldY, heldZ)
  if atTop then
    motion.x, motion.y, motion.z, data.hugs = 0.0, 0.0, 0.0, false
  end
  local exitHeight = character.settings.climb.exitHeight
  if atTop or (data.touched and not wall and not ceiling) then
    Clamber.tryExit(character, data, x, z, -state.height, state.radius + exitHeight)
  elseif motion.y < STALLED * up then
    -- Something is over the head, which may be the lip of the ledge that the ladder leads to.
    Clamber.tryExit(character, data, x, z, 0, math.min(state.modifiers.ladderTop or 0, state.height) + exitHeight)
  end
  data.touched = data.touched or wall
end

---@param character Character
---@param data Climb
---@param dt number
local function jumpOff(character, data, dt)
  local away, x, z = character.settings.climb.jumpOffSpeed, intoLadder(character, data)
  Jump.launch(character, Jump.speed(character), "ladder")
  data.done = true
  Motion.advance(character, dt, -x * away, -z * away)
end

---@param character Character
---@param dt number
local function update(character, dt)
  local data = character:modeData("climbing") --[[@as Climb]]
  if data.path then
    Locomotion.face(character, data.path.x, data.path.z)
    Clamber.followExit(character, data, dt)
    data.done = true
    return
  elseif character.state.time > character.state.modeSince then
    -- A wall that was found in this tick has made its turn already.
    Bodies.turn(character, data)
  end
  holdLadder(character)
  Locomotion.face(character, intoLadder(character, data))
  if character.input:wasPressed("jump") then
    jumpOff(character, data, dt)
  else
    climb(character, data, dt)
    data.done = data.done or character.input:wasPressed("crouch")
  end
end

local TUNING, isEnabled = Declare.ability("climb", {
  speed = Declare.number(2.5, 0, 500, "m/s", "The speed at full tilt."),
  jumpOffSpeed = Declare.number(4, 0, 500, "m/s", "How fast a jump leaves the ladder."),
  regrabDelay = Declare.number(0.4, 0, 10, "s", "How long after letting go no ladder is taken."),
  exitHeight = Declare.number(0.6, 0, 100, "m", "The highest ledge to get off on, over the volume's top."),
})

---@type Mode
return {
  name = "climbing",
  holdsWalls = true,
  endsFlight = true,
  tuning = TUNING,
  enabled = isEnabled,
  enter = enter,
  resume = function(character)
    Clamber.resume(character:modeData("climbing", FRESH))
    -- The data may be from a version of the mode that held nothing.
    if not character.state.held then
      holdLadder(character)
    end
  end,
  exit = Timer.noteExit,
  update = update,
  transitions = {
    { from = { "grounded", "airborne", "sliding", "dashing", "swimming" }, when = takesHold, priority = 60 },
    { to = "auto", when = letsGo, priority = 60 },
  },
}
