--- Plain data: tables of numbers, strings, booleans and such tables, without cycles.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Native = require("characterController.native")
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

--- In the same order in every locale.
---@param map table<string, any>
---@return string[]
function Data.sortedKeys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, Data.precedes)
  return keys
end

--- Gives `target` the fields of `source`, and no others.
Data.overwrite = Native.overwrite

--- Gives `target` a copy of each field of `defaults` that it lacks or has with another type, at every depth.
---@param target table
---@param defaults table
function Data.fill(target, defaults)
  for key, value in pairs(defaults) do
    if type(target[key]) ~= type(value) then
      target[key] = Data.copy(value)
    elseif type(value) == "table" then
      Data.fill(target[key], value)
    end
  end
end

--- A shallow copy of `root` and of each table in it, by the original. It is safe on whatever a script has stored: it
--- goes round no cycle, and into no table that has a metatable, such as another character.
---@param root table
---@return table<table, table>
function Data.shallowCopies(root)
  local copies, waiting = { [root] = {} }, { root }
  while waiting[1] do
    local original = table.remove(waiting)
    local copy = copies[original]
    for key, item in next, original do
      copy[key] = item
      if type(item) == "table" and not copies[item] and getmetatable(item) == nil then
        copies[item], waiting[#waiting + 1] = {}, item
      end
    end
  end
  return copies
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

local DEEPEST, MOST_VALUES, MOST_BYTES = 32, 50000, 4 * 1024 * 1024
local SCALARS = { number = true, string = true, boolean = true }

--- A key's dotted path, such as `dash.speed`.
---@param parent? string
---@param key any
---@return string
function Data.path(parent, key)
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
      local problem, where = visit(item, Data.path(path, key), depth + 1, walk)
      if problem then
        return problem, where
      end
    elseif not SCALARS[type(item)] then
      return "expected plain data, got " .. type(item), Data.path(path, key)
    end
  end
  walk.open[value] = nil
end

--- Nothing when the table is plain data. Otherwise, a message and the path of the value at fault.
---@param value table
---@param name? string
---@return string? message
---@return string? path
function Data.problem(value, name)
  local problem, path = visit(value, name, 1, { open = {}, values = 0, bytes = 0 })
  return problem and (path and path .. ": " .. problem or problem), path
end

local function refuse(view, key)
  Check.fail("%s is read-only: %s", Check.describe(key), getmetatable(view).advice)
end

local function iterate(view)
  return next, getmetatable(view).__index, nil
end

--- A live, read-only view of `source`. `advice` tells someone who writes to it what to do instead.
---@generic T: table
---@param source T
---@param advice string
---@return T
function Data.readonly(source, advice)
  return setmetatable({}, { __index = source, __newindex = refuse, __pairs = iterate, advice = advice })
end

--- Equal data gives equal bytes, on any machine and in Lua 5.4 and LuaJIT alike.
--- Raises an error that names the path of anything that is not plain data. Whole numbers decode as integers.
---@param value any
---@param name? string What an error calls the value.
---@param keepFloats? boolean Keeps 1.0 apart from 1, as Lua 5.4's arithmetic does. LuaJIT then writes only floats.
---@return string
function Data.encode(value, name, keepFloats)
  return Check.orFail(Native.encode(value, name or "value", keepFloats))
end

--- The hash of plain data. It leaves out the sign of a zero and the bits of a NaN, which differ between platforms.
---@param value any
---@param name string What an error calls the value.
---@return string
function Data.hashOf(value, name)
  return Native.hash(Check.orFail(Native.encode(value, name, false, true)))
end

--- The value, or nil and a message. It takes any bytes.
Data.decode = Native.decode

--- 16 hex digits. It finds accidents, not forgeries.
Data.hash = Native.hash

return Data
