--- A short, level burst of speed along the move input, or else the facing.
local AirUses = require("characterController.movement.airUses")
local Buffer = require("characterController.internal.tick.buffer")
local Data = require("characterController.internal.base.data")
local ExplainJump = require("characterController.movement.explainJump")
local Hold = require("characterController.movement.hold")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Rim = require("characterController.movement.rim")
local Support = require("characterController.movement.support")
local Words = require("characterController.movement.words")

local NAME = "dashing"
local FROM = { "grounded", "airborne", "sliding" }

--- Why the character cannot dash now; nil when it can.
---@param character Character
---@return "cooldown"|"airCount"|nil reason
---@return number? amount The seconds still to wait.
local function refusal(character)
  local state, tuning = character.state, character.settings.dash
  local data = state.modeData[NAME]
  local wait = data and data.endedAt and data.endedAt + tuning.cooldown - state.time or 0
  if wait > Buffer.ROUNDING then
    return "cooldown", wait
  end
  return not state.grounded and AirUses.count(character, "dash") >= tuning.airCount and "airCount" or nil
end

--- The velocity of the support that was left. It lasts the whole dash, even past `detachGrace`.
---@param state CharacterState
---@return number x
---@return number z
local function carried(state)
  local inherited = state.inherited
  return inherited and inherited.x or 0, inherited and inherited.z or 0
end

---@param character Character
local function enter(character)
  local state, tuning, data = character.state, character.settings.dash, character:modeData(NAME)
  character.input:consume("dash")
  if state.grounded then
    Rim.standLevel(character)
  else
    AirUses.spend(character, "dash")
    Support.inherited(character) -- Forgets one whose grace is over.
    state.knockback = nil -- In the air it is part of the velocity that the dash replaces.
  end
  data.x, data.z = Locomotion.heading(character)
  data.left, data.speed, data.keepSpeed = tuning.duration, tuning.speed, tuning.keepSpeed
  state.motion.y, state.jumping = 0.0, false
  Hold.take(character)
end

---@param character Character
---@param dt number
local function update(character, dt)
  local data = character:modeData(NAME)
  -- The last tick covers only what is left, so the distance is the same at every tick rate.
  local speed = data.speed * Modifiers.speed(character) * math.min(data.left / dt, 1)
  local x, z = carried(character.state)
  x, z = x + data.x * speed, z + data.z * speed
  if not character.state.support then
    Rim.stepUp(character, x * dt, z * dt)
  end
  -- A round foot would sink at the rim of a gap, and fly on too low for the other side.
  Motion.move(character, dt, x, z, 0, nil, true)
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
    local carriedX, carriedZ = carried(state)
    motion.x, motion.z = x * rest + data.x * kept + carriedX, z * rest + data.z * kept + carriedZ
  end
  state.modeData[NAME] = { endedAt = state.time }
end

---@param character Character
---@param refuse Refuse
local function explain(character, refuse)
  local tuning = character.settings.dash
  ExplainJump.barred(NAME, character, refuse)
  if not character.input:isBuffered("dash", tuning.buffer) then
    return
  end
  local reason, wait = refusal(character)
  if not Data.set(FROM)[character.state.mode] then
    refuse(Words.wrongMode("dash", character))
  elseif wait then
    refuse(Words.cooldown("dash", "dash", wait, tuning.cooldown))
  elseif reason then
    local text = ("dash refused: no air dashes left, dash.airCount is %d"):format(tuning.airCount)
    refuse({ what = "dash", reason = reason, limit = tuning.airCount, text = text })
  end
end

---@type Mode
return {
  name = NAME,
  crouches = true,
  actions = { "dash" },
  tuning = {
    dash = {
      type = "table",
      description = "Switches the dash on.",
      fields = {
        speed = { type = "number", default = 14, min = 0, max = 1000, unit = "m/s", description = "The dash's speed." },
        duration = {
          type = "number",
          default = 0.2,
          min = 0,
          max = 10,
          unit = "s",
          description = "How long one dash lasts.",
        },
        cooldown = {
          type = "number",
          default = 0.5,
          min = 0,
          max = 3600,
          unit = "s",
          description = "The wait from the end of one dash to the next.",
        },
        airCount = {
          type = "integer",
          default = 1,
          min = 0,
          max = 1000,
          description = "Dashes that may start in the air before the next landing.",
        },
        buffer = {
          type = "number",
          default = 0.15,
          min = 0,
          max = 10,
          unit = "s",
          description = "How long a press waits until a dash is possible.",
        },
        keepSpeed = {
          type = "number",
          default = 0,
          min = 0,
          max = 1,
          description = "The share of the dash's velocity that is left when it ends.",
        },
      },
    },
  },
  enabled = function(tuning)
    return tuning.dash
  end,
  enter = enter,
  update = update,
  exit = exit,
  explain = explain,
  transitions = {
    {
      from = FROM,
      priority = 40,
      when = function(character)
        return character.input:isBuffered("dash", character.settings.dash.buffer) and not refusal(character)
      end,
    },
    {
      to = "auto",
      when = function(character)
        return character:modeData(NAME).left <= Buffer.ROUNDING
      end,
    },
  },
}
