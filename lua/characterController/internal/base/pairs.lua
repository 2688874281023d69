--- `pairs` that honours `__pairs`, as LuaJIT's does not. Without it a read-only view passes for an empty table.
require("characterController.noJit")()

local honoured = pairs(setmetatable({}, { __pairs = type })) == "table"

---@generic K, V
---@param value table<K, V>
---@return fun(value: table<K, V>, key?: K): K, V
---@return table<K, V>
local function withMetamethod(value)
  local metatable = getmetatable(value)
  return (type(metatable) == "table" and rawget(metatable, "__pairs") or pairs)(value)
end

return honoured and pairs or withMetamethod
