--- Argument checks for the Lua modules. Their errors point at the script's line, however deep the check is.
require("characterController.noJit")()

local nearestKey = require("characterController.native").nearestKey
local pairs = require("characterController.internal.base.pairs")

local Check = {}

local type, getinfo = type, debug and debug.getinfo
local LIBRARY = getinfo and getinfo(1, "S").source:match("^(.*)internal[/\\]base[/\\]check")

--- The level, for `error` in the caller, of the first function outside the library.
---@return integer
local function scriptLevel()
  local level = 3
  local frame = LIBRARY and getinfo(level, "S")
  while frame and (frame.what == "C" or frame.source:sub(1, #LIBRARY) == LIBRARY) do
    level = level + 1
    frame = getinfo(level, "S")
  end
  return level - 1
end

--- Raises `message:format(...)`, or `message` as it is when nothing follows it.
---@param message string
---@param ... any
function Check.fail(message, ...)
  error(select("#", ...) > 0 and message:format(...) or message, scriptLevel())
end

--- The result of a call that gives a value, or nil and a message.
---@generic T
---@param value T?
---@param problem any
---@return T
function Check.orFail(value, problem)
  if not value then
    Check.fail(problem)
  end
  return value
end

--- A value as an error shows it. It runs no metamethod.
---@param value any
---@return string
function Check.describe(value)
  local kind = type(value)
  if kind == "string" then
    return ("%q"):format(#value > 60 and value:sub(1, 60) .. "..." or value)
  elseif kind == "number" then
    return value ~= value and "nan" or ("%.10g"):format(value)
  end
  return kind == "boolean" and tostring(value) or kind
end

---@param name string
---@param wanted string
---@param value any
---@return string
function Check.mismatch(name, wanted, value)
  return ("%s: expected %s, got %s"):format(name, wanted, Check.describe(value))
end

--- An amount and its limit, with more decimals if they would otherwise read the same.
---@param amount number
---@param limit number
---@param decimals? integer 2 by default.
---@return string amount
---@return string limit
function Check.apart(amount, limit, decimals)
  local format = ("%%.%df"):format(decimals or 2)
  if format:format(amount) == format:format(limit) then
    format = ("%%.%df"):format((decimals or 2) + 1)
  end
  return format:format(amount), format:format(limit)
end

--- The one of `known` that `key` is a near miss of, if any is.
---@param key any
---@param known table<string, any> A set.
---@return string?
function Check.nearest(key, known)
  local names = {}
  for name in pairs(known) do
    names[#names + 1] = name
  end
  table.sort(names)
  return type(key) == "string" and key:find("^[^%z]+$") and nearestKey(key, names) or nil
end

--- Such as `action: unknown name "jmup"; did you mean "jump"?`.
---@param name string
---@param what string
---@param key any
---@param known table<string, any> A set.
---@return string
function Check.unknown(name, what, key, known)
  local nearest = Check.nearest(key, known)
  local hint = nearest and ('; did you mean "%s"?'):format(nearest) or ""
  return ("%s: unknown %s %s%s"):format(name, what, Check.describe(key), hint)
end

---@param value any
---@return boolean
function Check.isFinite(value)
  return type(value) == "number" and value - value == 0
end

--- `value`, or `default` if it is nil. Unlike `or`, it leaves a wrong `false` to be refused.
---@generic T
---@param value T?
---@param default T
---@return T
function Check.default(value, default)
  if value == nil then
    return default
  end
  return value
end

--- A finite number, from `low` to `high` if they are given.
---@param name string
---@param value any
---@param low? number
---@param high? number
---@return number
function Check.number(name, value, low, high)
  if type(value) ~= "number" or value - value ~= 0 then
    Check.fail(Check.mismatch(name, "a finite number", value))
  elseif (low and value < low) or (high and value > high) then
    local wanted = high and ("a number from %.10g to %.10g"):format(low, high) or ("%.10g or more"):format(low)
    Check.fail(Check.mismatch(name, wanted, value))
  end
  return value
end

--- A whole number of 0 or more.
---@param name string
---@param value any
---@return integer
function Check.count(name, value)
  if Check.number(name, value, 0) % 1 ~= 0 then
    Check.fail(Check.mismatch(name, "a whole number", value))
  end
  return value
end

---@generic T
---@param name string
---@param value T
---@param kind type
---@return T
function Check.type(name, value, kind)
  if type(value) ~= kind then
    Check.fail(Check.mismatch(name, "a " .. kind, value))
  end
  return value
end

--- The components of a vector, each no further than `limit` from 0 if that is given.
---@param name string
---@param value any
---@param limit? number
---@return number x
---@return number y
---@return number z
function Check.vector(name, value, limit)
  local kind = type(value)
  if kind ~= "table" and kind ~= "userdata" and kind ~= "cdata" then
    Check.fail(Check.mismatch(name, "a vector", value))
  end
  local x, y, z, low = value.x, value.y, value.z, limit and -limit
  local areNumbers = type(x) == "number" and type(y) == "number" and type(z) == "number"
  -- Naming the components costs more than the rest, so one that is well inside the limit is spared it.
  if areNumbers and 1.0 * x * x + 1.0 * y * y + 1.0 * z * z < (limit and 1.0 * limit * limit or math.huge) then
    return x + 0.0, y + 0.0, z + 0.0
  end
  return Check.number(name .. ".x", x, low, limit) + 0.0,
    Check.number(name .. ".y", y, low, limit) + 0.0,
    Check.number(name .. ".z", z, low, limit) + 0.0
end

--- A table with no key but those in `known`.
---@param name string
---@param value any
---@param known table<string, any> A set.
function Check.keys(name, value, known)
  for key in pairs(Check.type(name, value, "table")) do
    if known[key] == nil then
      Check.fail(Check.unknown(name, "key", key, known))
    end
  end
end

--- The same, with each value of the type that `types` names.
---@param name string
---@param value any
---@param types table<string, type>
function Check.fields(name, value, types)
  for key, item in pairs(Check.type(name, value, "table")) do
    if type(item) ~= types[key] then
      Check.keys(name, value, types)
      Check.type(name .. "." .. key, item, types[key])
    end
  end
end

--- A list of strings.
---@param name string
---@param value any
---@return string[]
function Check.names(name, value)
  for key, item in pairs(Check.type(name, value, "table")) do
    if type(key) ~= "number" then
      Check.fail("%s: expected a list, got a table with the key %s", name, Check.describe(key))
    end
    Check.type(("%s[%s]"):format(name, key), item, "string")
  end
  return value
end

--- A name or a list of names, as a list.
---@param name string
---@param value any
---@return string[]
function Check.nameOrNames(name, value)
  if type(value) ~= "table" and type(value) ~= "string" and value ~= nil then
    Check.fail(Check.mismatch(name, "a name or a list of names", value))
  end
  return type(value) == "table" and Check.names(name, value) or { value }
end

--- One of the names in `known`.
---@param name string
---@param value any
---@param known table<string, any> A set.
function Check.choice(name, value, known)
  if type(value) == "table" and known[value] == nil then
    Check.fail(Check.mismatch(name, "a string", value))
  elseif value == nil or known[value] == nil then
    Check.fail(Check.unknown(name, "name", value, known))
  end
end

---@param character any
---@return Character
function Check.character(character)
  if type(character) ~= "table" or character._core == nil then
    Check.fail(Check.mismatch("character", "a character from sim:spawn", character))
  end
  return character
end

--- The method, behind a check that its `self` has that key.
---@param key string
---@param name string What an error calls an instance.
---@param method function
---@return function
function Check.guarded(key, name, method)
  return function(self, ...)
    if type(self) ~= "table" or not self[key] then
      Check.fail(Check.mismatch("self", ("%s (call its methods with a colon)"):format(name), self))
    end
    return method(self, ...)
  end
end

--- Makes a method that is called with a dot say so, rather than fail on its shifted arguments. It guards every function
--- of a class but `new` and the given others.
---@param class table
---@param name string What an error calls an instance.
---@param ... string
function Check.guardMethods(class, name, ...)
  local plain = { new = true }
  for _, key in ipairs({ ... }) do
    plain[key] = true
  end
  for key, method in pairs(class) do
    if type(method) == "function" and not plain[key] then
      class[key] = Check.guarded(key, name, method)
    end
  end
end

return Check
