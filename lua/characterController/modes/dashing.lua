--- A short, level burst of speed along the move input, or else the facing.
require("characterController.noJit")()

local AirUses = require("characterController.movement.airUses")
local Declare = require("characterController.movement.declare")
local Explain = require("characterController.movement.explain")
local Frame = require("characterController.movement.frame")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Rim = require("characterController.movement.rim")
local Support = require("characterController.movement.support")
local Timer = require("characterController.movement.timer")

local NAME = "dashing"
local FROM = { "grounded", "airborne", "sliding" }

-- A round foot would sink at the rim of a gap, and fly on too low for the other side.
local LEVEL = { gravityScale = 0, flatBase = true }

--- Why the character cannot dash now; nil when it can.
---@param character Character
---@return "cooldown"|"airCount"|nil reason
---@return number? amount The seconds still to wait.
local function refusal(character)
  local state, tuning = character.state, character.settings.dash
  local data = state.modeData[NAME]
  local wait = Timer.wait(character, data and data.endedAt, tuning.cooldown)
  if wait then
    return "cooldown", wait
  end
  return not state.grounded and AirUses.count(character, "dash") >= tuning.airCount and "airCount" or nil
end

---@param character Character
local function enter(character)
  local state, tuning, data = character.state, character.settings.dash, character:modeData(NAME)
  character.input:consume("dash")
  if state.grounded then
    Rim.standLevel(character)
  else
    AirUses.spend(character, "dash")
  end
  data.x, data.z = Locomotion.heading(character)
  data.left, data.speed, data.keepSpeed = tuning.duration, tuning.speed, tuning.keepSpeed
  state.motion.y = 0.0
  Motion.takeOver(character, { hold = true, keepGround = true })
end

--- A dash that has lost its countdown ends.
---@param character Character
local function resume(character)
  local tuning, x, z = character.settings.dash or {}, Locomotion.heading(character)
  character:modeData(NAME, { x = x, z = z, left = 0, speed = tuning.speed or 0, keepSpeed = tuning.keepSpeed or 0 })
end

---@param character Character
---@param dt number
local function update(character, dt)
  local data = character:modeData(NAME)
  -- The last tick covers only the time that is left, so the distance is the same at every tick rate.
  local speed = data.speed * Modifiers.speed(character) * math.min(data.left / dt, 1)
  data.x, data.z = Frame.alongPlane(character, data.x, data.z)
  local x, z = data.x * speed, data.z * speed
  Locomotion.face(character, data.x, data.z, math.huge)
  if not character.state.support then
    Rim.stepUp(character, x * dt, z * dt)
  end
  Motion.advance(character, dt, x, z, LEVEL)
  Support.renewGrace(character)
  data.left = character.state.blocked and 0 or data.left - dt
end

--- Hands over at the speed that the input asks for, unless a wall or a teleport has stopped the character.
---@param character Character
local function exit(character)
  local state, data = character.state, character:modeData(NAME)
  local motion = state.motion
  if not state.blocked and (motion.x ~= 0 or motion.z ~= 0) then
    local x, z = Locomotion.wish(character)
    local kept, rest = data.speed * Modifiers.speed(character) * data.keepSpeed, 1 - data.keepSpeed
    motion.x, motion.z = x * rest + data.x * kept, z * rest + data.z * kept
  end
  character:setModeData(NAME, { endedAt = state.time })
end

---@param character Character
---@param refuse Refuse
local function explain(character, refuse)
  local tuning = character.settings.dash
  Explain.noJumpDuring(NAME, character, refuse)
  if not character.input:isBuffered("dash", tuning.buffer) then
    return
  end
  local reason, wait = refusal(character)
  if not character:isLike(FROM) then
    refuse(Explain.wrongMode("dash", character))
  elseif wait then
    refuse(Explain.cooldown("dash", "dash", wait, tuning.cooldown))
  elseif reason then
    local text = ("dash refused: no air dashes left, dash.airCount is %d"):format(tuning.airCount)
    refuse({ what = "dash", reason = reason, limit = tuning.airCount, text = text })
  end
end

local TUNING, isEnabled = Declare.ability("dash", {
  speed = Declare.number(14, 0, 1000, "m/s", "The dash's speed."),
  duration = Declare.number(0.2, 0, 10, "s", "How long one dash lasts."),
  cooldown = Declare.number(0.5, 0, 3600, "s", "The wait from the end of one dash to the next."),
  airCount = Declare.integer(1, 0, 1000, "Dashes that may start in the air before the next landing."),
  buffer = Declare.number(0.15, 0, 10, "s", "How long a press waits until a dash is possible."),
  keepSpeed = Declare.number(0, 0, 1, nil, "The share of the dash's velocity that is left when it ends."),
})

---@type Mode
return {
  name = NAME,
  crouches = true,
  actions = { "dash" },
  tuning = TUNING,
  enabled = isEnabled,
  enter = enter,
  resume = resume,
  update = update,
  exit = exit,
  explain = explain,
  transitions = {
    {
      from = FROM,
      priority = 40,
      pressed = "dash",
      buffer = "dash.buffer",
      when = function(character)
        return not refusal(character)
      end,
    },
    { to = "auto", when = Declare.timeUp(NAME) },
  },
}
