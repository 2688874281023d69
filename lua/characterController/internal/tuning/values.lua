--- Checks tuning values against their declarations.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local pairs = require("characterController.internal.base.pairs")

local Values = {}

--- As a value, it takes the key out of the layer that is being changed.
Values.UNSET = setmetatable({}, { __name = "Tuning.unset" })

---@param default? number
---@param min number
---@param max number
---@param unit? string
---@param description string
---@return TuningDeclaration
function Values.declareNumber(default, min, max, unit, description)
  return { type = "number", default = default, min = min, max = max, unit = unit, description = description }
end

---@param default? integer
---@param min number
---@param max number
---@param description string
---@return TuningDeclaration
function Values.declareInteger(default, min, max, description)
  return { type = "integer", default = default, min = min, max = max, description = description }
end

---@param declaration TuningDeclaration
---@return string
local function range(declaration)
  local min, max = declaration.min, declaration.max
  if min and max then
    return (" from %.10g to %.10g"):format(min, max)
  end
  return min and (" of %.10g or more"):format(min) or max and (" of %.10g or less"):format(max) or ""
end

local function inRange(declaration, value)
  return Check.isFinite(value) and value >= (declaration.min or value) and value <= (declaration.max or value)
end

local function refuse(path, wanted, value)
  return nil, Check.mismatch(path, wanted, value), path
end

local function index(value, key)
  return value[key]
end

--- One for each type. Each takes a declaration, a value and its path, and returns a copy or nil, message, path.
---@type table<string, fun(declaration: TuningDeclaration, value: any, path: string): any, string?, string?>
local readers = {}
Values.TYPES = readers

function readers.number(declaration, value, path)
  if not inRange(declaration, value) then
    return refuse(path, (range(declaration) == "" and "a finite number" or "a number") .. range(declaration), value)
  end
  return value
end

function readers.integer(declaration, value, path)
  if not inRange(declaration, value) or value % 1 ~= 0 then
    return refuse(path, "an integer" .. range(declaration), value)
  end
  return math.floor(value)
end

for _, kind in ipairs({ "boolean", "string" }) do
  readers[kind] = function(_, value, path)
    if type(value) ~= kind then
      return refuse(path, "a " .. kind, value)
    end
    return value
  end
end

function readers.choice(declaration, value, path)
  if not Data.set(declaration.choices)[value] then
    return refuse(path, ('one of "%s"'):format(table.concat(declaration.choices, '", "')), value)
  end
  return value
end

function readers.vector(declaration, value, path)
  if type(value) == "string" or not pcall(index, value, "x") then
    return refuse(path, declaration.type == "numberOrVector" and "a number or a vector" or "a vector", value)
  end
  local vector = {}
  for _, axis in ipairs({ "x", "y", "z" }) do
    local component, message, where = readers.number(declaration, value[axis], path .. "." .. axis)
    if not component then
      return nil, message, where
    end
    vector[axis] = component
  end
  return vector
end

function readers.direction(declaration, value, path)
  local vector, message, where = readers.vector(declaration, value, path)
  if vector and vector.x == 0 and vector.y == 0 and vector.z == 0 then
    return nil, path .. ": expected a vector with a length, got all zeros", path
  end
  return vector, message, where
end

function readers.set(_, value, path)
  if type(value) ~= "table" then
    return refuse(path, "a set such as { crate = true }", value)
  end
  local set = {}
  for name, member in pairs(value) do
    if type(name) ~= "string" then
      return refuse(path, "names as keys, as in { crate = true }", name)
    elseif type(member) ~= "boolean" then
      return refuse(Data.path(path, name), "a boolean", member)
    end
    set[name] = member
  end
  return set
end

function readers.numberOrVector(declaration, value, path)
  return readers[type(value) == "number" and "number" or "vector"](declaration, value, path)
end

local function copyData(value)
  if type(value) ~= "table" or value == Values.UNSET then
    return value
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = copyData(item)
  end
  return copy
end

function readers.data(_, value, path)
  if type(value) ~= "table" then
    return refuse(path, "a table", value)
  end
  local message, where = Data.problem(value, path)
  if message then
    return nil, message, where
  end
  return copyData(value)
end

--- Sorted, so that the same mistakes always give the same message.
local function sortedKeys(value)
  local keys = {}
  for key in pairs(value) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    return Data.path(nil, a) < Data.path(nil, b)
  end)
  return keys
end

--- Whether a key of `value` may be what Lua makes of `speed = 6,5`: a whole number in a list, beside a field.
local function looksLikeFraction(value, key)
  return key == 1 and Check.isFinite(value[1]) and value[1] % 1 == 0 and #sortedKeys(value) > #value
end

local function unknown(fields, value, key, path)
  if looksLikeFraction(value, key) then
    return nil, ("%s: unknown key; is there a decimal comma before %.14g?"):format(path, value[1]), path
  end
  local nearest = Check.nearest(key, fields)
  return nil, path .. (nearest and (": did you mean %s? (unknown key)"):format(nearest) or ": unknown key"), path
end

--- A checked copy of a table whose keys are declared in `fields`.
---@param fields table<string, TuningDeclaration>
---@param value table
---@param parent? string
---@return table? copy
---@return string? message
---@return string? path
function Values.readFields(fields, value, parent)
  local copy = {}
  for _, key in ipairs(sortedKeys(value)) do
    local declaration, item, path = fields[key], value[key], Data.path(parent, key)
    if not declaration then
      return unknown(fields, value, key, path)
    elseif item == Values.UNSET or (item == false and declaration.default == nil) then
      copy[key] = item
    else
      local checked, message, where = readers[declaration.type](declaration, item, path)
      if message then
        return nil, message, where
      end
      copy[key] = checked
    end
  end
  return copy
end

function readers.table(declaration, value, path)
  if type(value) ~= "table" then
    return refuse(path, declaration.default and "a table" or "a table, or false to switch it off", value)
  end
  return Values.readFields(declaration.fields, value, path)
end

return Values
