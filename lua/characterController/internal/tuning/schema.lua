--- Every tuning key's type, range, unit, default and description: the core's keys and those that modes declare.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Values = require("characterController.internal.tuning.values")
local coreKeys = require("characterController.internal.tuning.keys")

---@class TuningDeclaration
---@field type "number"|"integer"|"boolean"|"string"|"choice"|"vector"|"direction"|"numberOrVector"|"set"|"table"|"data"
---@field description? string
---@field default? any Without one the key is absent until a layer sets it, and `false` makes it absent again.
---@field min? number For a vector, the limits hold on each axis.
---@field max? number
---@field unit? string
---@field choices? string[] For a choice. The first is the default unless there is another.
---@field fields? table<string, TuningDeclaration> For a table.

---@class Schema
---@field fields table<string, TuningDeclaration>
---@field owners table<string, string> The mode that declared each key that is not the core's.
local Schema = {}

local PROPERTIES = Data.set({ "type", "description", "default", "min", "max", "unit", "choices", "fields" })

local function checkChoices(name, choices)
  if type(choices) ~= "table" or #choices == 0 then
    Check.fail(Check.mismatch(name, "a list of one or more strings", choices))
  end
  for i, choice in ipairs(choices) do
    Check.type(("%s[%d]"):format(name, i), choice, "string")
  end
end

local checkFields

local function checkDeclaration(name, declaration)
  Check.keys(name, declaration, PROPERTIES)
  Check.choice(name .. ".type", declaration.type, Values.TYPES)
  Check.type(name .. ".description", declaration.description or "", "string")
  Check.type(name .. ".unit", declaration.unit or "", "string")
  local min = declaration.min ~= nil and Check.number(name .. ".min", declaration.min) or nil
  if declaration.max ~= nil then
    Check.number(name .. ".max", declaration.max, min)
  end
  if declaration.type == "choice" then
    checkChoices(name .. ".choices", declaration.choices)
    declaration.default = declaration.default or declaration.choices[1]
  elseif declaration.type == "table" then
    checkFields(name .. ".fields", declaration.fields)
  end
  if declaration.default ~= nil then
    local _, message = Values.TYPES[declaration.type](declaration, declaration.default, name .. ".default")
    if message then
      Check.fail(message)
    end
  end
end

function checkFields(name, fields)
  for key, declaration in pairs(Check.type(name, fields, "table")) do
    if type(key) ~= "string" or not key:find("^[%a_][%w_]*$") then
      Check.fail(Check.mismatch(name, "keys that are names", key))
    end
    checkDeclaration(name .. "." .. key, declaration)
  end
end

local function declare(schema, mode)
  local name = ("mode %s: tuning"):format(Check.describe(mode.name))
  local problem = Data.problem(Check.type(name, mode.tuning, "table"), name)
  if problem then
    Check.fail(problem)
  end
  local fields = Data.copy(mode.tuning)
  checkFields(name, fields)
  for key, declaration in pairs(fields) do
    if schema.fields[key] then
      local owner = schema.owners[key] and "mode " .. Check.describe(schema.owners[key]) or "the core"
      Check.fail("%s.%s: already declared by %s", name, key, owner)
    end
    schema.fields[key], schema.owners[key] = declaration, mode.name
  end
end

--- Raises an error when a declaration is bad, or when a key is declared twice.
---@param modes? { name: string, tuning?: table<string, TuningDeclaration> }[]
---@return Schema
function Schema.new(modes)
  local schema = { fields = Data.copy(coreKeys), owners = {} }
  for _, mode in ipairs(modes or {}) do
    if mode.tuning ~= nil then
      declare(schema, mode)
    end
  end
  return schema
end

return Schema
