--- A custom mode: hold jump while falling to glide. `glide = {}` in the tuning switches it on.
local Locomotion = require("characterController.movement.locomotion")
local Motion = require("characterController.movement.motion")

local WEIGHTLESS = { gravityScale = 0 }

---@param character Character
---@return boolean
local function canGlide(character)
  return character.input:isDown("jump") and not character.support and character.state.motion.y < 0
end

---@param character Character
---@return boolean
local function mustStop(character)
  return not canGlide(character)
end

---@type Mode
return {
  name = "gliding",
  like = "airborne", -- So a glider can swim, climb, dash, mantle and kick off a wall.
  tuning = {
    glide = {
      type = "table",
      description = "Gliding.",
      fields = {
        sinkSpeed = { type = "number", default = 1.5, min = 0.1, max = 50, unit = "m/s", description = "The fall." },
      },
    },
  },
  enabled = function(tuning)
    return tuning.glide
  end,
  enter = function(character)
    Motion.takeOver(character) -- The jump is over, and so is the coyote time of a walk off an edge.
  end,
  update = function(character, dt)
    local x, z = Locomotion.wish(character)
    character.state.motion.y = -character.settings.glide.sinkSpeed
    Motion.move(character, dt, x, z, WEIGHTLESS)
  end,
  transitions = { { from = "airborne", when = canGlide }, { to = "auto", when = mustStop } },
}
