--- Faults in a map. Each carries the keys that lead to it, so that a file's line can be found.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")

local Fault = {}

---@alias InputPlace any[] The keys from the top of a table to one of its values.

---@param place InputPlace
---@param key any
---@return InputPlace
function Fault.at(place, key)
  local inner = {}
  for index, outer in ipairs(place) do
    inner[index] = outer
  end
  inner[#inner + 1] = key
  return inner
end

--- Such as `actions.jump[2]`.
---@param place InputPlace
---@return string
local function spell(place)
  local text = ""
  for _, key in ipairs(place) do
    local dot = text == "" and "" or "."
    text = text .. (type(key) == "string" and dot .. key or ("[%s]"):format(Check.describe(key)))
  end
  return text == "" and "top level" or text
end

---@param place InputPlace
---@param message string
function Fault.raise(place, message)
  error({ place = place, message = spell(place) .. ": " .. message })
end

---@param holds any
---@param place InputPlace
---@param wanted string
---@param value any
function Fault.expect(holds, place, wanted, value)
  if not holds then
    error({ place = place, message = Check.mismatch(spell(place), wanted, value) })
  end
end

---@param place InputPlace
---@param what string
---@param value any
---@param known table<string, any> A set.
function Fault.choice(place, what, value, known)
  if known[value] == nil then
    error({ place = place, message = Check.unknown(spell(place), what, value, known) })
  end
end

---@param place InputPlace
---@param value any
---@param low number
---@param high number
function Fault.number(place, value, low, high)
  local holds = Check.isFinite(value) and value >= low and value <= high
  Fault.expect(holds, place, ("a number from %.10g to %.10g"):format(low, high), value)
end

--- A table with no keys but those in `known` and, if it may be a list, 1 to its length.
---@param place InputPlace
---@param value any
---@param known table<string, any> A set.
---@param isList? boolean
function Fault.keys(place, value, known, isList)
  Fault.expect(type(value) == "table", place, isList and "a list" or "a table", value)
  local listed = {}
  for index in ipairs(isList and value or {}) do
    listed[index] = true
  end
  for key in pairs(value) do
    if known[key] == nil and not listed[key] then
      error({ place = Fault.at(place, key), message = Check.unknown(spell(place), "key", key, known) })
    end
  end
end

--- The keys, sorted, of a table whose keys are all names.
---@param place InputPlace
---@param value any
---@return string[]
function Fault.names(place, value)
  Fault.expect(type(value) == "table", place, "a table", value)
  local names = {}
  for name in pairs(value) do
    Fault.expect(type(name) == "string" and name ~= "", place, "names as keys", name)
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

--- Gives what `action` returns, or nil and the message and place of its fault. Other errors pass through.
---@param action function
---@param ... any
---@return any result
---@return string? message
---@return InputPlace? place
function Fault.try(action, ...)
  local ok, result = pcall(action, ...)
  if ok then
    return result
  elseif type(result) ~= "table" or not result.place then
    error(result, 0)
  end
  return nil, result.message, result.place
end

--- Gives what `action` returns, or raises its fault at the script's line.
---@param action function
---@param ... any
---@return any
function Fault.insist(action, ...)
  local result, message = Fault.try(action, ...)
  if message then
    Check.fail(message)
  end
  return result
end

return Fault
