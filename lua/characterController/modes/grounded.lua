--- Walking, running and crouching on ground that gives footing.
local Explain = require("characterController.movement.explain")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")

---@type Mode
return {
  name = "grounded",
  crouches = true,
  update = function(character, dt)
    Jump.update(character)
    Locomotion.walk(character, dt)
  end,
  explain = Explain.jumpDuring("grounded"),
  transitions = {
    {
      to = "auto",
      when = function(character)
        return not character.state.grounded
      end,
    },
  },
}
