--- Counts that start again on landing, such as air jumps.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")

local AirUses = {}

---@param character Character
---@param name string
---@return integer
function AirUses.count(character, name)
  local uses = character.state.airUses
  return uses and uses[name] or 0
end

---@param character Character
---@param name string
function AirUses.spend(character, name)
  Check.type("name", name, "string")
  local state = character.state
  state.airUses = state.airUses or {}
  state.airUses[name] = AirUses.count(character, name) + 1
end

return AirUses
