--- Pulling up onto a ledge, in two phases: "rise" to the lip, and "over" it. The ledge is the character's support
--- meanwhile, so it carries and turns the character as a platform does.
local Data = require("characterController.internal.base.data")
local ExplainJump = require("characterController.movement.explainJump")
local Frame = require("characterController.movement.frame")
local Hold = require("characterController.movement.hold")
local Ledge = require("characterController.movement.ledge")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")
local Support = require("characterController.movement.support")
local Words = require("characterController.movement.words")

local NAME = "mantling"
local FROM = { "grounded", "airborne", "sliding", "dashing", "swimming", "climbing" }

-- Metres past the tuning's limits within which a refusal still measures a wall's distance and its height.
local NEAR_MISS, TALLEST = 1, 10

local OBSTACLES = {
  noTop = "mantle refused: %s has no top to stand on",
  noRoom = "mantle refused: no room on top of %s",
  blocked = "mantle refused: the way onto %s is blocked",
}

-- Metres off its route at which the character loses its hold: the ledge was teleported, or something held it back.
local MOST_ASTRAY = 0.05

---@return number
local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

--- Turns a vector by a quaternion, or back when `sign` is -1.
---@param q Quat
local function rotate(q, sign, x, y, z)
  local tx, ty, tz, w = 2 * (q.y * z - q.z * y), 2 * (q.z * x - q.x * z), 2 * (q.x * y - q.y * x), q.w * sign
  return x + w * tx + q.y * tz - q.z * ty, y + w * ty + q.z * tx - q.x * tz, z + w * tz + q.x * ty - q.y * tx
end

---@return Vec3
local function ontoLedge(origin, rotation, point)
  local x, y, z = rotate(rotation, -1, point.x - origin.x, point.y - origin.y, point.z - origin.z)
  return { x = x, y = y, z = z }
end

--- The world point that lies `along` metres down the route, with the ledge where it is now.
---@return Vec3
local function pointAt(data, origin, rotation, along)
  local from, to, share = data.start, data.corner, along / data.rise
  if along > data.rise then
    from, to, share = data.corner, data.top, (along - data.rise) / (data.length - data.rise)
  end
  local x, y, z = from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, from.z + (to.z - from.z) * share
  x, y, z = rotate(rotation, 1, x, y, z)
  return { x = origin.x + x, y = origin.y + y, z = origin.z + z }
end

--- The ledge along the move input, or else the one that is faced; or why there is none.
---@param character Character
---@return LedgeRoute?
---@return LedgeRefusal?
---@return LedgeFace?
local function findRoute(character)
  local tuning = character.settings.mantle
  local x, z = Locomotion.heading(character)
  local route, reason, face = Ledge.find(character, x, z, tuning.reach, tuning.maxHeight)
  local faceX, faceZ = Locomotion.facing(character)
  if reason == "noWall" and (faceX ~= x or faceZ ~= z) then
    return Ledge.find(character, faceX, faceZ, tuning.reach, tuning.maxHeight)
  end
  return route, reason, face
end

---@param state CharacterState
local function halt(state)
  local motion = state.motion
  motion.x, motion.y, motion.z, state.knockback, state.inherited = 0.0, 0.0, 0.0, nil, nil
end

---@param character Character
local function enter(character)
  local state, route = character.state, findRoute(character)
  if not route then
    return
  end
  character.input:consume("traverse")
  Motion.liftOff(character)
  Support.change(character, route.id)
  halt(state)
  Hold.take(character)
  state.jumping = false
  local data, origin, rotation = character:modeData(NAME), character.sim.world:getTransform(route.id)
  data.ledge, data.phase, data.progress, data.along = route.id, "rise", 0.0, 0.0
  data.start = ontoLedge(origin, rotation, state.position)
  data.corner, data.top = ontoLedge(origin, rotation, route.corner), ontoLedge(origin, rotation, route.top)
  data.rise = distance(data.start, data.corner)
  data.length = data.rise + distance(data.corner, data.top)
end

--- Where this tick's part of the route ends; nil when the ledge is gone or the way is not free.
---@param character Character
---@param along number
---@return Vec3?
local function nextPlace(character, data, along)
  local world, feet = character.sim.world, character.state.position
  if character.state.support ~= data.ledge or not world:has(data.ledge) then
    return nil
  end
  local origin, rotation = world:getTransform(data.ledge)
  if distance(feet, pointAt(data, origin, rotation, data.along)) > MOST_ASTRAY then
    return nil
  end
  local place = pointAt(data, origin, rotation, along)
  -- A tick that spans both phases goes round the lip, not through it.
  local via = data.along < data.rise and along > data.rise and pointAt(data, origin, rotation, data.rise) or feet
  local free = Ledge.isFree(character, feet, via) and Ledge.isFree(character, via, place)
  local overlap = free and Probe.overlap(character, place)
  return free and not (overlap and overlap.distance > character.settings.skinWidth) and place or nil
end

--- Ends the mantle. A character that still hangs on the ledge drops from rest.
---@param character Character
local function letGo(character)
  local state = character.state
  local data = state.modeData[NAME]
  if data and state.support == data.ledge and not state.grounded then
    halt(state)
    Motion.liftOff(character)
  end
  state.modeData[NAME] = nil
end

---@param character Character
local function standUp(character)
  local ground = Probe.ground(character)
  local drop = ground and ground.distance <= character.state.radius and ground.distance or 0
  local feet = Frame.offset(character, 0, -drop, 0)
  Motion.place(character, feet.x, feet.y, feet.z)
  character.state.modeData[NAME] = nil
end

---@param character Character
---@param dt number
local function update(character, dt)
  local state, data = character.state, character:modeData(NAME)
  local gain = dt * Modifiers.progress(character) / character.settings.mantle.duration
  local progress = math.min((data.progress or 0) + gain, 1)
  local along = data.ledge and data.length * progress * progress * (3 - 2 * progress)
  local place = along and nextPlace(character, data, along)
  if not place then
    letGo(character)
    Locomotion.fall(character, dt)
    return
  end
  local feet, motion = state.position, state.motion
  local dx, dy, dz = place.x - feet.x, place.y - feet.y, place.z - feet.z
  Motion.shift(character, dx, dy, dz)
  motion.x, motion.y, motion.z = Frame.toLocal(character, dx / dt, dy / dt, dz / dt)
  data.progress, data.along, data.phase = progress, along, along < data.rise and "rise" or "over"
  if progress > 1 - 1e-9 then
    standUp(character)
  end
end

---@param character Character
---@param reason LedgeRefusal
---@param face? LedgeFace
---@return Refusal
local function describe(character, reason, face)
  local tuning = character.settings.mantle
  if not face then
    local x, z = Locomotion.heading(character)
    local wall = Probe.wall(character, { x = x, z = z }, tuning.reach + NEAR_MISS)
    return Words.outOfReach("mantle", "mantle", tuning.reach, wall and wall.id, wall and wall.distance)
  end
  local limit = tuning.maxHeight
  local height = Ledge.top(character, face, 0, limit + TALLEST)
  local refusal = { what = "mantle", reason = reason, id = face.id, text = OBSTACLES[reason]:format(face.id) }
  if reason == "noTop" and height and height > limit then
    refusal.reason, refusal.amount, refusal.limit = "tooHigh", height, limit
    refusal.text = ("mantle refused: %s m high, mantle.maxHeight is %s"):format(Words.apart(height, limit))
  end
  return refusal
end

---@param character Character
---@param refuse Refuse
local function explain(character, refuse)
  ExplainJump.barred(NAME, character, refuse)
  if not character.input:isBuffered("traverse", character.settings.mantle.buffer) then
    return
  elseif not Data.set(FROM)[character.state.mode] then
    return refuse(Words.wrongMode("mantle", character))
  end
  local _, reason, face = findRoute(character)
  if reason then
    refuse(describe(character, reason, face))
  end
end

---@type Mode
return {
  name = NAME,
  crouches = true,
  keepsSize = true, -- The route is only known to be free for the size that it was found with.
  actions = { "traverse" },
  tuning = {
    mantle = {
      type = "table",
      description = "Switches the mantle on.",
      fields = {
        maxHeight = {
          type = "number",
          default = 1.2,
          min = 0,
          max = 100,
          unit = "m",
          description = "The highest ledge, from the feet to its lip.",
        },
        reach = {
          type = "number",
          default = 0.5,
          min = 0.001,
          max = 10,
          unit = "m",
          description = "The widest gap between the capsule and the ledge.",
        },
        duration = {
          type = "number",
          default = 0.5,
          min = 0,
          max = 10,
          unit = "s",
          description = "How long a mantle takes.",
        },
        buffer = {
          type = "number",
          default = 0.15,
          min = 0,
          max = 10,
          unit = "s",
          description = "How long a press waits for a ledge.",
        },
      },
    },
  },
  enabled = function(tuning)
    return tuning.mantle
  end,
  enter = enter,
  update = update,
  exit = letGo,
  explain = explain,
  transitions = {
    {
      from = FROM,
      priority = 70,
      when = function(character)
        return character.input:isBuffered("traverse", character.settings.mantle.buffer) and findRoute(character)
      end,
    },
    {
      to = "auto",
      when = function(character)
        local data = character.state.modeData[NAME]
        return not (data and data.ledge)
      end,
    },
  },
}
