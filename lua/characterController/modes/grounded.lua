--- Walking, running and crouching on ground that gives footing.
require("characterController.noJit")()

local Declare = require("characterController.movement.declare")
local Explain = require("characterController.movement.explain")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")

---@param character Character
---@param dt number
local function update(character, dt)
  Jump.update(character)
  Locomotion.walk(character, dt)
end

-- A sleeping character does not call it. In a copy that reads the time or the game, take this line out.
Declare.restful(update, { readsData = false })

---@type Mode
return {
  name = "grounded",
  crouches = true,
  update = update,
  explain = Explain.jumpDuring("grounded"),
  transitions = { { to = "auto", unless = "grounded" } },
}
