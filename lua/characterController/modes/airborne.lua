--- Jumping and falling.
require("characterController.noJit")()

local Explain = require("characterController.movement.explain")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")

---@type Mode
return {
  name = "airborne",
  crouches = true,
  update = function(character, dt)
    Jump.update(character)
    Locomotion.fall(character, dt, Jump.gravityScale(character))
  end,
  explain = Explain.jumpDuring("airborne"),
  transitions = { { to = "auto", given = "support" } },
}
