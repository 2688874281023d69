--- A jump off a wall. It acts within the airborne mode, so no character is ever in it.
require("characterController.noJit")()

local Bodies = require("characterController.movement.bodies")
local Declare = require("characterController.movement.declare")
local Explain = require("characterController.movement.explain")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Math = require("characterController.math")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")
local Timer = require("characterController.movement.timer")

local NAME = "wallKick"
local FROM = { "airborne", "sliding" }

-- A wall within 15 degrees of the character's plane is a backdrop, which it has no way to push off from.
local BACKDROP = Math.sin(math.rad(15))

-- Metres past the reach within which a refusal names the wall, and the steps in which it is looked for.
local NEAR_MISS, SEARCH_STEP = 0.5, 0.1

-- In a corner, rounding must not choose the wall. So it is looked for from this many metres along the heading, turned
-- by this many degrees for a heading that points right into the corner.
local TIE_BREAK, TIE_TURN = 2e-4, 10

--- The level direction away from the nearest wall within reach, on any side.
---@param character Character
---@param reach? number The tuning's by default.
---@return number? x
---@return number? z
---@return Hit? wall
local function awayFromWall(character, reach)
  local state = character.state
  local radius = state.radius + (reach or character.settings.wallKick.reach)
  local headX, headZ = Locomotion.heading(character)
  local leanX, leanZ = Frame.turn(headX * TIE_BREAK, -headZ * TIE_BREAK, TIE_TURN)
  local hit =
    Probe.overlap(character, Frame.offset(character, leanX, 0, leanZ), radius, math.max(state.height, 2 * radius))
  local x, z = Probe.awayFrom(character, hit)
  if not (x and z) then
    return nil
  end
  local awayX, awayZ = Frame.alongPlane(character, x, z)
  if awayX * x + awayZ * z < BACKDROP then
    return nil
  end
  return awayX, awayZ, hit
end

--- Why the character cannot kick now; nil when it can.
---@param character Character
---@return "groundJump"|"layer"|"cooldown"|"noWall"|nil reason
---@return number? amount The seconds still to wait.
local function refusal(character)
  local state, jump = character.state, Jump.available(character)
  if jump == "ground" or jump == "coyote" then
    return "groundJump"
  elseif Motion.replaced(character) then
    return "layer" -- That layered move would swallow the push.
  end
  local data = state.modeData[NAME]
  local wait = Timer.wait(character, data and data.kickedAt, character.settings.wallKick.cooldown)
  if wait then
    return "cooldown", wait
  end
  return not awayFromWall(character) and "noWall" or nil
end

--- Keeps the velocity along the wall, and never slows a character that is already leaving it.
---@param character Character
local function kick(character)
  local state, tuning = character.state, character.settings.wallKick
  local motion, x, z, wall = state.motion, awayFromWall(character)
  ---@cast wall Hit
  Bodies.pushOff(character, wall.id, wall.material)
  local leaving = motion.x * x + motion.z * z
  local push = math.max(tuning.pushSpeed * Modifiers.speed(character) - leaving, 0)
  motion.x, motion.z = motion.x + x * push, motion.z + z * push
  Jump.launch(character, Jump.speed(character) * tuning.jumpMultiplier, "wall")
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
      return Explain.outOfReach(NAME, "wall kick", reach, wall.id, further - wall.distance)
    end
  end
  return Explain.outOfReach(NAME, "wall kick", reach)
end

---@param character Character
---@param refuse Refuse
local function explain(character, refuse)
  local tuning = character.settings.wallKick
  if character.input:isBuffered("jump", tuning.buffer) and character:isLike(FROM) then
    local reason, wait = refusal(character)
    if wait then
      refuse(Explain.cooldown(NAME, "wall kick", wait, tuning.cooldown))
    elseif reason == "noWall" then
      refuse(outOfReach(character))
    end
  end
end

local TUNING, isEnabled = Declare.ability("wallKick", {
  pushSpeed = Declare.number(5, 0, 1000, "m/s", "The speed away from the wall."),
  jumpMultiplier = Declare.number(1, 0, 10, nil, "Scales a jump's take-off speed for the kick."),
  reach = Declare.number(0.15, 0.001, 5, "m", "The widest gap between the capsule and the wall."),
  coastTime = Declare.number(0.25, 0, 10, "s", "How long air control is off after a kick."),
  cooldown = Declare.number(0.2, 0, 3600, "s", "The wait from one kick to the next."),
  buffer = Declare.number(0.15, 0, 10, "s", "How long a press waits for a wall."),
})

---@type Mode
return {
  name = NAME,
  tuning = TUNING,
  enabled = isEnabled,
  explain = explain,
  transitions = {
    {
      from = FROM,
      priority = 10,
      run = kick,
      pressed = "jump",
      buffer = "wallKick.buffer",
      when = function(character)
        return not refusal(character)
      end,
    },
  },
}
