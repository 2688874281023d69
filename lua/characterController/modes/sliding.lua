--- On ground too steep to stand on. The character can steer across it, and cannot jump.
require("characterController.noJit")()

local Explain = require("characterController.movement.explain")
local Locomotion = require("characterController.movement.locomotion")

---@type Mode
return {
  name = "sliding",
  crouches = true,
  update = function(character, dt)
    Locomotion.fall(character, dt)
  end,
  explain = Explain.jumpDuring("sliding"),
  transitions = { { to = "auto", unless = "sliding" } },
}
