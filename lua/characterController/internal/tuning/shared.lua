--- Lets characters with equal tuning share one table of settings and one view of it.
local Data = require("characterController.internal.base.data")
local newConfig = require("characterController.native").newConfig

local Shared = {}

local WEAK_VALUES = { __mode = "v" }
local caches = setmetatable({}, { __mode = "k" })

--- A string that two values have in common only when they are equal.
local function fingerprint(value)
  if type(value) == "number" then
    return ("%.17g "):format(value) .. tostring(value) -- The second part tells 1 from 1.0.
  elseif type(value) ~= "table" then
    return type(value) == "string" and #value .. '"' .. value or tostring(value)
  end
  local entries = {}
  for key, item in pairs(value) do
    entries[#entries + 1] = fingerprint(key) .. "=" .. fingerprint(item)
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end

local function length(view)
  return #getmetatable(view).__index
end

local function deepView(source)
  local mirror = {}
  for key, item in pairs(source) do
    mirror[key] = type(item) == "table" and deepView(item) or item
  end
  local view = Data.readonly(mirror, "use setTuning")
  getmetatable(view).__len = length
  return view
end

--- The settings for these overrides and their view. `build` makes the settings when nobody holds them already.
---@param schema Schema
---@param overrides table
---@param build fun(fields: table, overrides: table): table
---@return table settings
---@return table view
function Shared.settings(schema, overrides, build)
  caches[schema] = caches[schema] or setmetatable({}, WEAK_VALUES)
  local cache, key = caches[schema], fingerprint(overrides)
  local settings = cache[key]
  if not settings then
    settings = build(schema.fields, overrides)
    -- The two keep each other alive, so holding either keeps the entry.
    local view = deepView(settings)
    getmetatable(view).settings = setmetatable(settings, { view = view })
    cache[key] = settings
  end
  return settings, getmetatable(settings).view
end

local stacks = setmetatable({}, WEAK_VALUES)

--- One table for all equal sets of layers, which are replaced and never edited.
---@generic T: table
---@param layers T
---@return T
function Shared.layers(layers)
  local key = fingerprint(layers)
  layers = stacks[key] or layers
  stacks[key] = layers
  return layers
end

---@param settings Settings
---@return Settings
function Shared.viewOf(settings)
  return getmetatable(settings).view
end

--- The resolver's config for these settings.
---@param settings Settings
---@return ConfigObject
function Shared.configOf(settings)
  local shared = getmetatable(settings)
  shared.config = shared.config or newConfig(settings)
  return shared.config
end

return Shared
