--- A mode to edit while you play: hold G to rise on a jetpack.
local Locomotion = require("characterController.movement.locomotion")
local Motion = require("characterController.movement.motion")

local WEIGHTLESS = { gravityScale = 0 }

local THRUST = 18 -- m/s²
local TOP_SPEED = 5 -- m/s

---@param character Character
---@return boolean
local function isThrusting(character)
  return character.input:isDown("thrust")
end

---@param character Character
---@return boolean
local function isCoasting(character)
  return not isThrusting(character)
end

---@type Mode
return {
  name = "jetpack",
  like = "airborne",
  actions = { "thrust" },
  enabled = function(tuning)
    return tuning.user.jetpack
  end,
  enter = function(character)
    Motion.liftOff(character)
    Motion.takeOver(character)
  end,
  update = function(character, dt)
    local motion = character.state.motion
    motion.y = math.min(motion.y + THRUST * dt, TOP_SPEED)
    local x, z = Locomotion.wish(character)
    Motion.move(character, dt, x, z, WEIGHTLESS)
  end,
  transitions = {
    { from = { "grounded", "airborne", "sliding" }, priority = 1, when = isThrusting },
    { to = "auto", when = isCoasting },
  },
}
