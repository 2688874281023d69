--- Moving freely in three dimensions, as in flight or under water. Everything is along the character's axes.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")
local Knockback = require("characterController.internal.body.knockback")
local Math = require("characterController.math")
local Memo = require("characterController.internal.base.memo")
local Modifiers = require("characterController.movement.modifiers")

local Drift = {}

local exp = Memo.newExp()

-- m/s from the wanted velocity at which easing ends, so that a character comes to rest.
local ARRIVED = 1e-4

--- The input as a direction of length 1 at most. Forward follows `pitch`, unless the move is from `setWorldMove`.
--- `ascend` and `jump` go up, and `crouch` down.
---@param character Character
---@param pitch number Degrees.
---@return number x
---@return number y
---@return number z
function Drift.direction(character, pitch)
  local input = character.state.input
  local down = input.down
  pitch = input.world and 0 or pitch
  local x, z = Frame.turn(input.right, input.forward * Math.cos(math.rad(pitch)), character.state.yaw)
  local y = input.forward * Math.sin(math.rad(pitch))
  y = y + ((down.ascend or down.jump) and 1 or 0) - (down.crouch and 1 or 0)
  local length = math.max(math.sqrt(x * x + y * y + z * z), 1)
  return x / length, y / length, z / length
end

--- A mode's speed, with running and the modifiers.
---@param character Character
---@param tuning { speed: number, runMultiplier: number }
---@return number
function Drift.speed(character, tuning)
  local speed = Check.number("tuning.speed", Check.type("tuning", tuning, "table").speed)
  return speed * (character.state.input.down.run and tuning.runMultiplier or 1) * Modifiers.speed(character)
end

---@return number
local function ease(from, to, left)
  local lag = (from - to) * left
  return (left == 1 or math.abs(lag) > ARRIVED) and to + lag or to
end

--- The share of a difference in velocity that one tick of easing leaves.
---@param character Character
---@param dt number
---@param rate number 1/s, before the volume's multiplier.
---@return number
function Drift.remainder(character, dt, rate)
  local modifiers = character.state.modifiers
  rate = Check.number("rate", rate, 0) * (modifiers and modifiers.accelerationMultiplier or 1)
  return exp(-rate * Check.number("dt", dt, 0))
end

--- Eases `state.motion` toward a velocity.
---@param character Character
---@param dt number
---@param rate number 1/s, before the volume's multiplier.
---@param x number
---@param y number
---@param z number
function Drift.steer(character, dt, rate, x, y, z)
  x, y, z = Check.number("x", x), Check.number("y", y), Check.number("z", z)
  local motion, left = character.state.motion, Drift.remainder(character, dt, rate)
  Knockback.wear(character.state, left)
  motion.x, motion.y, motion.z = ease(motion.x, x, left), ease(motion.y, y, left), ease(motion.z, z, left)
end

return Drift
