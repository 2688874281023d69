--- Plain data: tables of numbers, strings, booleans and such tables, without cycles.
local pairs = require("characterController.internal.base.pairs")

local Data = {}

---@generic T
---@param value T
---@return T
function Data.copy(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = type(item) == "table" and Data.copy(item) or item
  end
  return copy
end

--- A copy that shares the tables inside.
---@generic T: table
---@param source T
---@return T
function Data.shallow(source)
  local copy = {}
  for key, item in pairs(source) do
    copy[key] = item
  end
  return copy
end

---@param map table<string, any>
---@return string[]
function Data.sortedKeys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

--- Makes `target` equal to `source`. Tables that both have are kept, so views of them stay live.
---@param target table
---@param source table
function Data.assign(target, source)
  for key in pairs(target) do
    if source[key] == nil then
      target[key] = nil
    end
  end
  for key, item in pairs(source) do
    if type(item) ~= "table" then
      target[key] = item
    elseif type(target[key]) == "table" then
      Data.assign(target[key], item)
    else
      target[key] = Data.copy(item)
    end
  end
end

---@generic T
---@param list T[]
---@return table<T, true>
function Data.set(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

--- A copy of a list without one item. Lists that may be in use are replaced like this, never edited.
---@generic T
---@param list T[]
---@param unwanted? T
---@return T[]
function Data.without(list, unwanted)
  local kept = {}
  for _, item in ipairs(list) do
    kept[#kept + 1] = item ~= unwanted and item or nil
  end
  return kept
end

--- Orders strings by their bytes: `<` follows the locale, which two machines may not share.
---@param a string
---@param b string
---@return boolean
function Data.precedes(a, b)
  local i = 1
  while i <= #a and a:byte(i) == b:byte(i) do
    i = i + 1
  end
  return (a:byte(i) or -1) < (b:byte(i) or -1)
end

return Data
