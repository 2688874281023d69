--- Makes a method that is called with a dot say so, rather than fail on its shifted arguments.
local Check = require("characterController.internal.base.check")

---@param key string
---@param method function
---@param name string
---@return function
local function guarded(key, method, name)
  return function(self, ...)
    if type(self) ~= "table" or not self[key] then
      Check.fail(Check.mismatch("self", ("%s (call its methods with a colon)"):format(name), self))
    end
    return method(self, ...)
  end
end

--- Guards every function of a class but `new` and the given others that take no `self`.
---@param class table
---@param name string What an error calls an instance.
---@param ... string
return function(class, name, ...)
  local plain = { new = true }
  for _, key in ipairs({ ... }) do
    plain[key] = true
  end
  for key, method in pairs(class) do
    if type(method) == "function" and not plain[key] then
      class[key] = guarded(key, method, name)
    end
  end
end
