--- Stacks tuning: the defaults, a preset, and a character's spawn, file and set layers. Characters with equal tuning
--- share one table of settings and one view of it.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Presets = require("characterController.internal.tuning.presets")
local Values = require("characterController.internal.tuning.values")
local newCharacterConfig = require("characterController.native").newCharacterConfig

local Layers = {}

local ORDER = { "spawn", "file", "set" }
local RIVALS = { jumpHeight = "jumpSpeed", jumpSpeed = "jumpHeight" }
local FREE = { type = "data" }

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
local function sharedSettings(schema, overrides, build)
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
function Layers.share(layers)
  local key = fingerprint(layers)
  layers = stacks[key] or layers
  stacks[key] = layers
  return layers
end

---@param settings Settings
---@return Settings
function Layers.viewOf(settings)
  local shared = getmetatable(settings)
  shared.view = shared.view or deepView(settings)
  return shared.view
end

--- The resolver's config for these settings.
---@param settings Settings
---@return ConfigObject
function Layers.configOf(settings)
  local shared = getmetatable(settings)
  shared.config = shared.config or newCharacterConfig(settings)
  return shared.config
end

local function isSet(value)
  return value and value ~= Values.UNSET
end

--- Vectors and lists are single values; other tables merge.
local function merges(declaration, old, new)
  if type(old) ~= "table" or type(new) ~= "table" then
    return false
  end
  return declaration.type == "table" or (declaration.type == "data" and old[1] == nil and new[1] == nil)
end

--- A set replaces the one beneath it, unless it takes a name out with `false`: then it edits that one.
---@param set table<string, boolean>
---@return boolean
local function edits(set)
  for _, member in pairs(set) do
    if not member then
      return true
    end
  end
  return false
end

--- An edit of nothing, or of another edit, is still an edit, for the layers beneath.
---@param old table<string, boolean>|false|nil
---@param new table<string, boolean>
---@return table<string, boolean>
local function stackSet(old, new)
  if old == nil or not edits(new) then
    return Data.shallow(new)
  end
  local set, stillEdits = Data.shallow(old or {}), old and edits(old)
  for name, member in pairs(new) do
    set[name] = member
    if not (member or stillEdits) then
      set[name] = nil
    end
  end
  return set
end

--- Writes checked changes into `target`. Without `fields`, they are free data.
local function overlay(fields, target, changes)
  for key, value in pairs(changes) do
    local declaration = fields and fields[key] or FREE
    if value == Values.UNSET then
      target[key] = nil
    elseif value and declaration.type == "set" then
      target[key] = stackSet(target[key], value)
    elseif type(value) == "table" then
      target[key] = overlay(declaration.fields, merges(declaration, target[key], value) and target[key] or {}, value)
    else
      target[key] = value
    end
  end
  return target
end

local function stack(schema, target, changes)
  for key, rival in pairs(RIVALS) do
    if isSet(changes[key]) then
      target[rival] = nil
    end
  end
  return overlay(schema.fields, target, changes)
end

---@return table? copy
---@return string? message
---@return string? key
local function read(schema, changes)
  local checked, message, key = Values.readFields(schema.fields, changes)
  if not checked then
    return nil, message, key
  elseif isSet(checked.jumpHeight) and isSet(checked.jumpSpeed) then
    return nil, "jumpSpeed: give jumpHeight or jumpSpeed, not both", "jumpSpeed"
  elseif isSet(checked.preset) and not Presets.get(checked.preset) then
    return nil, Check.unknown("preset", "name", checked.preset, Presets.names()), "preset"
  end
  return checked
end

--- A copy of `layer` with `changes` checked and merged in.
---@param schema Schema
---@param layer? table
---@param changes any
---@param name? string Goes in front of messages.
---@return table? layer
---@return string? message
---@return string? key The dotted path of the value at fault.
function Layers.merge(schema, layer, changes, name)
  if type(changes) ~= "table" then
    return nil, Check.mismatch(name or "tuning", "a table", changes)
  end
  local checked, message, key = read(schema, changes)
  if not checked then
    return nil, name and name .. ": " .. message or message, key
  end
  return stack(schema, Data.copy(layer or {}), checked)
end

--- The layers, topmost first, down through the presets. Each is checked anew, as the schema may have changed.
---@return table[]? list
---@return string? message
---@return string? key
local function gather(schema, layers)
  local list, preset, seen = {}, nil, {}
  for _, name in ipairs(ORDER) do
    local layer, message, key = read(schema, layers[name] or {})
    if not layer then
      return nil, message, key
    elseif layer.preset ~= nil then
      preset = layer.preset
    end
    table.insert(list, 1, layer)
  end
  while type(preset) == "string" do
    local layer, message = read(schema, Presets.get(preset))
    if not layer or seen[preset] then
      return nil, ("preset %s: %s"):format(Check.describe(preset), message or "it extends itself"), "preset"
    end
    seen[preset], list[#list + 1], preset = true, layer, layer.preset
  end
  return list
end

local function fill(fields, overrides)
  local settings = {}
  for key, declaration in pairs(fields) do
    local value = Data.copy(declaration.default)
    if merges(declaration, value, overrides[key]) then
      overlay(declaration.fields, value, overrides[key])
    elseif declaration.type == "set" and overrides[key] then
      value = stackSet(value or false, overrides[key])
    elseif overrides[key] ~= nil then
      value = overrides[key]
    end
    if value or declaration.type == "boolean" then
      settings[key] = declaration.type == "table" and fill(declaration.fields, value) or value
    end
  end
  return settings
end

local function build(fields, overrides)
  local settings = fill(fields, overrides)
  if settings.jumpSpeed then
    settings.jumpHeight = nil
  end
  return settings
end

--- Of two keys that disagree, the one that the higher layer set.
local function blame(list, first, second)
  for _, layer in ipairs(list) do
    if layer[first] or layer[second] then
      return layer[first] and first or second
    end
  end
  return first
end

--- What the resolver has against the plane of these settings.
---@param settings Settings
---@return string?
local function planeProblem(settings)
  local fits, problem = pcall(Layers.configOf, settings)
  return not fits and tostring(problem):gsub("^.-config%.", "") or nil
end

---@return string? message
---@return string? key
local function conflict(settings, list)
  local key, rule
  if settings.height < 2 * settings.radius then
    key = blame(list, "height", "radius")
    rule = ("height (%.10g) must be at least twice radius (%.10g)"):format(settings.height, settings.radius)
  elseif settings.skinWidth >= settings.radius then
    key = blame(list, "skinWidth", "radius")
    rule = ("skinWidth (%.10g) must be less than radius (%.10g)"):format(settings.skinWidth, settings.radius)
  end
  local problem = not key and settings.plane and planeProblem(settings)
  if problem then
    return problem, blame(list, "plane", "up")
  end
  return key and key .. ": " .. rule, key
end

---@param a table
---@param b table
---@return boolean
local function agreesButForPlane(a, b)
  for key, value in pairs(a) do
    if key ~= "plane" and value ~= b[key] and fingerprint(value) ~= fingerprint(b[key]) then
      return false
    end
  end
  return true
end

--- A short cut for `Layers.resolve`, as a game that follows a curve moves its plane on every tick. It gives nil unless
--- the two top layers differ only in where the plane is, and the new one is valid.
---@param settings Settings What the layers came to with `old` on top.
---@param old? table
---@param new? table
---@return Settings?
function Layers.movePlane(settings, old, new)
  if not (old and new and old.plane and new.plane and agreesButForPlane(old, new) and agreesButForPlane(new, old)) then
    return nil
  end
  local moved = setmetatable(Data.shallow(settings), {})
  moved.plane = Data.shallow(settings.plane)
  for key, value in pairs(settings.plane) do
    moved.plane[key] = new.plane[key] or (new.plane[key] == old.plane[key] and value)
    if not moved.plane[key] then
      return nil
    end
  end
  return not planeProblem(moved) and moved or nil
end

--- The complete settings and their read-only view; or nil, a message and the key at fault. Equal layers give the same
--- two tables, so the settings must never be changed.
---@param schema Schema
---@param layers { spawn?: table, file?: table, set?: table }
---@return table? settings
---@return any viewOrMessage
---@return string? key
function Layers.resolve(schema, layers)
  local list, message, key = gather(schema, layers)
  if not list then
    return nil, message, key
  end
  local overrides = {}
  for i = #list, 1, -1 do
    stack(schema, overrides, list[i])
  end
  local settings, view = sharedSettings(schema, overrides, build)
  message, key = conflict(settings, list)
  if message then
    return nil, message, key
  end
  return settings, view
end

return Layers
