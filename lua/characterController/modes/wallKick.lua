--- A jump off a wall. It acts within the airborne mode, so no character is ever in it.
local Bodies = require("characterController.movement.bodies")
local Buffer = require("characterController.internal.tick.buffer")
local Data = require("characterController.internal.base.data")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")
local Words = require("characterController.movement.words")

local NAME = "wallKick"
local FROM = { "airborne", "sliding" }

-- A face that leans more than 15 degrees is a slope or a roof: kicks must not climb steep ground.
local MOST_LEAN = math.sin(math.rad(15))

-- Metres past the reach within which a refusal names the wall, and the steps in which it is looked for.
local NEAR_MISS, SEARCH_STEP = 0.5, 0.1

--- The level direction away from the nearest wall within reach, on any side.
---@param character Character
---@param reach? number The tuning's by default.
---@return number? x
---@return number? z
---@return Hit? wall
local function awayFromWall(character, reach)
  local state = character.state
  local radius = state.radius + (reach or character.settings.wallKick.reach)
  local hit = Probe.overlap(character, state.position, radius, math.max(state.height, 2 * radius))
  if not hit or character.sim.byId[hit.id] then
    return nil
  end
  local normal = hit.normal
  local x, y, z = Frame.toLocal(character, normal.x, normal.y, normal.z)
  if math.abs(y) > MOST_LEAN then
    return nil
  end
  local length = math.sqrt(x * x + z * z)
  return x / length, z / length, hit
end

--- Why the character cannot kick now; nil when it can.
---@param character Character
---@return "groundJump"|"cooldown"|"noWall"|nil reason
---@return number? amount The seconds still to wait.
local function refusal(character)
  local state, jump = character.state, Jump.available(character)
  if jump == "ground" or jump == "coyote" then
    return "groundJump"
  end
  local data = state.modeData[NAME]
  local wait = data and data.kickedAt + character.settings.wallKick.cooldown - state.time or 0
  if wait > Buffer.ROUNDING then
    return "cooldown", wait
  end
  return not awayFromWall(character) and "noWall" or nil
end

--- What a kick takes of the wall's velocity, by the rules for leaving a support.
---@param character Character
---@param id string
---@return number x
---@return number y
---@return number z
local function inheritedFrom(character, id)
  local rule, x, y, z, dynamic = Bodies.rule(character, id, "inheritVelocity"), Bodies.velocity(character, id)
  if rule == "none" then
    return 0, 0, 0
  end
  return x, rule == "full" and not dynamic and y or 0, z
end

--- Keeps the velocity along the wall, and never slows a character that is already leaving it.
---@param character Character
local function kick(character)
  local state, tuning = character.state, character.settings.wallKick
  local motion, x, z, wall = state.motion, awayFromWall(character)
  ---@cast wall Hit
  Motion.liftOff(character)
  local wallX, wallY, wallZ = inheritedFrom(character, wall.id)
  local leaving = (motion.x - wallX) * x + (motion.z - wallZ) * z
  local push = math.max(tuning.pushSpeed * Modifiers.speed(character) - leaving, 0)
  motion.x, motion.z = motion.x + x * push, motion.z + z * push
  Jump.launch(character, Jump.speed(character) * tuning.jumpMultiplier, "wall")
  motion.y = motion.y + wallY
  Locomotion.coast(character, tuning.coastTime)
  character:modeData(NAME).kickedAt = state.time
end

---@param character Character
---@return Refusal
local function outOfReach(character)
  local reach = character.settings.wallKick.reach
  for further = reach + SEARCH_STEP, reach + NEAR_MISS, SEARCH_STEP do
    local _, _, wall = awayFromWall(character, further)
    if wall and further - wall.distance >= reach then
      return Words.outOfReach(NAME, "wall kick", reach, wall.id, further - wall.distance)
    end
  end
  return Words.outOfReach(NAME, "wall kick", reach)
end

---@param character Character
---@param refuse Refuse
local function explain(character, refuse)
  local tuning = character.settings.wallKick
  if character.input:isBuffered("jump", tuning.buffer) and Data.set(FROM)[character.state.mode] then
    local reason, wait = refusal(character)
    if wait then
      refuse(Words.cooldown(NAME, "wall kick", wait, tuning.cooldown))
    elseif reason == "noWall" then
      refuse(outOfReach(character))
    end
  end
end

return {
  name = NAME,
  tuning = {
    wallKick = {
      type = "table",
      description = "Switches the wall kick on.",
      fields = {
        pushSpeed = {
          type = "number",
          default = 5,
          min = 0,
          max = 1000,
          unit = "m/s",
          description = "The speed away from the wall.",
        },
        jumpMultiplier = {
          type = "number",
          default = 1,
          min = 0,
          max = 10,
          description = "Scales a jump's take-off speed for the kick.",
        },
        reach = {
          type = "number",
          default = 0.15,
          min = 0.001,
          max = 5,
          unit = "m",
          description = "The widest gap between the capsule and the wall.",
        },
        coastTime = {
          type = "number",
          default = 0.25,
          min = 0,
          max = 10,
          unit = "s",
          description = "How long air control is off after a kick.",
        },
        cooldown = {
          type = "number",
          default = 0.2,
          min = 0,
          max = 3600,
          unit = "s",
          description = "The wait from one kick to the next.",
        },
        buffer = {
          type = "number",
          default = 0.15,
          min = 0,
          max = 10,
          unit = "s",
          description = "How long a press waits for a wall.",
        },
      },
    },
  },
  enabled = function(tuning)
    return tuning.wallKick
  end,
  explain = explain,
  transitions = {
    {
      from = FROM,
      priority = 10,
      run = kick,
      when = function(character)
        return character.input:isBuffered("jump", character.settings.wallKick.buffer) and not refusal(character)
      end,
    },
  },
}
