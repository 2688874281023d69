--- Tells whether a value from outside is plain data of a size that is safe to walk.
local Check = require("characterController.internal.base.check")
local pairs = require("characterController.internal.base.pairs")

local Plain = {}

local DEEPEST, MOST_VALUES, MOST_BYTES = 32, 50000, 4 * 1024 * 1024
local SCALARS = { number = true, string = true, boolean = true }

--- A key's dotted path, such as `dash.speed`.
---@param parent? string
---@param key any
---@return string
function Plain.path(parent, key)
  local name = type(key) == "string" and key:sub(1, 60) or Check.describe(key)
  return parent and parent .. "." .. name or name
end

---@return string? problem
---@return string? path
local function visit(value, path, depth, walk)
  if walk.open[value] then
    return "the table contains itself", path
  elseif depth > DEEPEST then
    return ("tables are nested more than %d deep"):format(DEEPEST), path
  end
  walk.open[value] = true
  for key, item in pairs(value) do
    walk.values = walk.values + 1
    walk.bytes = walk.bytes + (type(key) == "string" and #key or 0) + (type(item) == "string" and #item or 0)
    if walk.values > MOST_VALUES or walk.bytes > MOST_BYTES then
      return ("too much data: the limits are %d values and 4 MiB of text"):format(MOST_VALUES), path
    elseif not SCALARS[type(key)] then
      return "expected keys that are strings, numbers or booleans, got " .. type(key), path
    elseif type(item) == "table" then
      local problem, where = visit(item, Plain.path(path, key), depth + 1, walk)
      if problem then
        return problem, where
      end
    elseif not SCALARS[type(item)] then
      return "expected plain data, got " .. type(item), Plain.path(path, key)
    end
  end
  walk.open[value] = nil
end

--- Nothing when the table is plain data. Otherwise, a message and the path of the value at fault.
---@param value table
---@param name? string
---@return string? message
---@return string? path
function Plain.problem(value, name)
  local problem, path = visit(value, name, 1, { open = {}, values = 0, bytes = 0 })
  return problem and (path and path .. ": " .. problem or problem), path
end

return Plain
