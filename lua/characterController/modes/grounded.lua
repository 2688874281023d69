--- Walking, running and crouching on ground that gives footing.
local Declare = require("characterController.movement.declare")
local Explain = require("characterController.movement.explain")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")

---@param character Character
---@param dt number
local function update(character, dt)
  Jump.update(character)
  Locomotion.advanceOnGround(character, dt)
end

---@param character Character
---@return boolean
local function hasLostFooting(character)
  return not character.state.grounded
end

-- A sleeping character calls neither. In a copy that reads the time or the game, take these two lines out.
Declare.restful(update, { readsData = false })
Declare.restful(hasLostFooting, { readsData = false })

---@type Mode
return {
  name = "grounded",
  crouches = true,
  update = update,
  explain = Explain.jumpDuring("grounded"),
  transitions = { { to = "auto", when = hasLostFooting } },
}
