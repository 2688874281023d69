--- Plain data as bytes and back. Equal data gives equal bytes, on any machine and in Lua 5.4 and LuaJIT alike.
local Check = require("characterController.internal.base.check")
local Native = require("characterController.native")

local Codec = {}

--- Raises an error that names the path of anything that is not plain data. Whole numbers decode as integers.
---@param value any
---@param name? string What an error calls the value.
---@param keepFloats? boolean Keeps 1.0 apart from 1, as Lua 5.4's arithmetic does. LuaJIT then writes only floats.
---@return string
function Codec.encode(value, name, keepFloats)
  local bytes, problem = Native.encode(value, name or "value", keepFloats)
  if not bytes then
    Check.fail("%s", problem)
  end
  return bytes --[[@as string]]
end

--- The value, or nil and a message. It takes any bytes.
Codec.decode = Native.decode

--- 16 hex digits. It finds accidents, not forgeries.
Codec.hash = Native.hash

return Codec
