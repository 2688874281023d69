--- Short forms of the declarations of tuning keys.
local Declare = {}

---@param default? number
---@param min number
---@param max number
---@param unit? string
---@param description string
---@return TuningDeclaration
function Declare.number(default, min, max, unit, description)
  return { type = "number", default = default, min = min, max = max, unit = unit, description = description }
end

return Declare
