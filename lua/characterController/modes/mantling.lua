--- Pulling up onto a ledge, in two phases: "rise" to the lip, and "over" it. The ledge is the character's support
--- meanwhile, so it carries and turns the character as a platform does.
require("characterController.noJit")()

local Bodies = require("characterController.movement.bodies")
local Clamber = require("characterController.movement.clamber")
local Declare = require("characterController.movement.declare")
local Explain = require("characterController.movement.explain")
local Frame = require("characterController.movement.frame")
local Ledge = require("characterController.movement.ledge")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")

local NAME = "mantling"
local FROM = { "grounded", "airborne", "sliding", "dashing", "swimming", "climbing" }

-- Metres past the tuning's limits within which a refusal still measures a wall's distance and its height.
local NEAR_MISS, TALLEST = 1, 10

local OBSTACLES = {
  noTop = "mantle refused: %s has no top to stand on",
  noRoom = "mantle refused: no room on top of %s",
  blocked = "mantle refused: the way onto %s is blocked",
}

---@class Mantle: Clambering
---@field progress? number From 0 to 1.
---@field x? number The direction into the wall.
---@field z? number

--- The ledge along the move input, or else the one that is faced; or why there is none.
---@param character Character
---@return LedgeRoute?
---@return LedgeRefusal?
---@return LedgeFace?
local function findRoute(character)
  local tuning = character.settings.mantle
  local x, z = Locomotion.heading(character)
  local route, reason, face = Ledge.find(character, x, z, tuning.reach, tuning.maxHeight)
  if reason == "noWall" then
    local faceX, faceZ = Locomotion.facing(character)
    if faceX ~= x or faceZ ~= z then
      return Ledge.find(character, faceX, faceZ, tuning.reach, tuning.maxHeight)
    end
  end
  return route, reason, face
end

---@param character Character
local function enter(character)
  local route, _, face = findRoute(character)
  if route and face then
    character.input:consume("traverse")
    Motion.takeOver(character, { support = route.id, material = route.material, hold = true })
    Clamber.startRoute(character, character:modeData(NAME, { progress = 0.0, x = face.inX, z = face.inZ }), route)
  end
end

--- Ends the mantle. A character that still hangs on the ledge drops from rest.
---@param character Character
local function letGo(character)
  local state = character.state
  local data = state.modeData[NAME]
  if data and state.support == data.ledge and not state.grounded then
    Motion.stop(character)
    Motion.liftOff(character)
  end
  character:setModeData(NAME, nil)
end

---@param character Character
local function standUp(character)
  local ground = Probe.ground(character)
  local drop = ground and ground.distance <= character.state.radius and ground.distance or 0
  local feet = Frame.offset(character, 0, -drop, 0)
  Motion.place(character, feet.x, feet.y, feet.z)
  character:setModeData(NAME, nil)
end

--- Turns toward the wall, which turns with the ledge.
---@param character Character
---@param data Mantle
local function faceWall(character, data)
  if character.state.time > character.state.modeSince then
    Bodies.turn(character, data)
  end
  Locomotion.face(character, data.x or 0, data.z or 0)
end

---@param character Character
---@param dt number
local function update(character, dt)
  local data = character:modeData(NAME) --[[@as Mantle]]
  local gain = dt * Modifiers.progress(character) / character.settings.mantle.duration
  local progress = math.min((data.progress or 0) + gain, 1)
  -- It eases in and out, as a pull does.
  local along = data.ledge and data.length * progress * progress * (3 - 2 * progress)
  if not (along and Clamber.followRoute(character, data, along, dt)) then
    letGo(character)
    Locomotion.fall(character, dt)
    return
  end
  faceWall(character, data)
  data.progress = progress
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
    return Explain.outOfReach("mantle", "mantle", tuning.reach, wall and wall.id, wall and wall.distance)
  end
  local limit = tuning.maxHeight
  local height = Ledge.top(character, face, 0, limit + TALLEST)
  local refusal = { what = "mantle", reason = reason, id = face.id, text = OBSTACLES[reason]:format(face.id) }
  if reason == "noTop" and height and height > limit then
    refusal.reason, refusal.amount, refusal.limit = "tooHigh", height, limit
    refusal.text = ("mantle refused: %s m high, mantle.maxHeight is %s"):format(Explain.apart(height, limit))
  end
  return refusal
end

---@param character Character
---@param refuse Refuse
local function explain(character, refuse)
  Explain.noJumpDuring(NAME, character, refuse)
  if not character.input:isBuffered("traverse", character.settings.mantle.buffer) then
    return
  elseif not character:isLike(FROM) then
    return refuse(Explain.wrongMode("mantle", character))
  end
  local _, reason, face = findRoute(character)
  if reason then
    refuse(describe(character, reason, face))
  end
end

local TUNING, isEnabled = Declare.ability("mantle", {
  maxHeight = Declare.number(1.2, 0, 100, "m", "The highest ledge, from the feet to its lip."),
  reach = Declare.number(0.5, 0.001, 10, "m", "The widest gap between the capsule and the ledge."),
  duration = Declare.number(0.5, 0, 10, "s", "How long a mantle takes."),
  buffer = Declare.number(0.15, 0, 10, "s", "How long a press waits for a ledge."),
})

---@type Mode
return {
  name = NAME,
  crouches = true,
  holdsWalls = true,
  endsFlight = true,
  keepsSize = true, -- The route is only known to be free for the size that it was found with.
  actions = { "traverse" },
  tuning = TUNING,
  enabled = isEnabled,
  enter = enter,
  resume = function(character)
    Clamber.resume(character.state.modeData[NAME] or {})
  end,
  update = update,
  exit = letGo,
  explain = explain,
  transitions = {
    { from = FROM, priority = 70, pressed = "traverse", buffer = "mantle.buffer", when = findRoute },
    {
      to = "auto",
      when = function(character)
        local data = character.state.modeData[NAME]
        return not (data and data.ledge)
      end,
    },
  },
}
