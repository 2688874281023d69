--- Input mapping: actions declared as data, fed by a host's raw device events.
local Data = require("characterController.internal.base.data")
local Mapper = require("characterController.internal.input.mapper")

local Input = {}

---@param options? InputOptions
---@return InputMapper
function Input.new(options)
  return Mapper.new(options)
end

--- A fresh copy of the default map, yours to change.
---@return InputMap
function Input.defaultMap()
  return Data.copy((require("characterController.internal.input.default")))
end

return Input
