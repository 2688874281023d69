--- Checks one map, and turns it into the form that a mapper keeps.
local Binding = require("characterController.internal.input.binding")
local Controls = require("characterController.internal.input.controls")
local Data = require("characterController.internal.base.data")
local Fault = require("characterController.internal.input.fault")

local Map = {}

---@class InputActionData
---@field type? InputActionType "button" unless the action is `move` or `look`.
---@field replace? boolean Drops the bindings of earlier maps.
---@field [integer] InputBindingData

---@class InputTouchArea
---@field type "button"|"stick"|"drag"
---@field area number[] Left, top, right and bottom, as fractions of the screen.
---@field radius? number A stick's full tilt, in screen heights.

---@class InputMap
---@field name? string Only a file may leave it out.
---@field enabled? boolean Whether it starts enabled.
---@field actions? table<string, InputActionData>
---@field schemes? table<string, InputDevice[]>
---@field touch? table<string, InputTouchArea>

local MAP_KEYS = Data.set({ "name", "enabled", "actions", "schemes", "touch" })
local ACTION_KEYS = Data.set({ "type", "replace" })
local AREA_KEYS = Data.set({ "type", "area", "radius" })
local AREA_TYPES = Data.set({ "button", "stick", "drag" })
local CHARACTER_TYPES = { move = "vector", look = "delta" }

local function checkFlag(place, value)
  Fault.expect(value == nil or type(value) == "boolean", place, "true or false", value)
end

local function parseAction(place, data, name)
  Fault.expect(type(data) == "table", place, "a list of bindings", data)
  local actionType, required = data.type, CHARACTER_TYPES[name]
  if actionType == nil then
    actionType = required or "button"
  end
  Fault.choice(Fault.at(place, "type"), "type", actionType, Binding.parts)
  Fault.expect(actionType == (required or actionType), Fault.at(place, "type"), ('"%s"'):format(required), actionType)
  checkFlag(Fault.at(place, "replace"), data.replace)
  local bindings = Binding.parseList(place, data, actionType, ACTION_KEYS)
  return { type = actionType, replace = data.replace, bindings = bindings }
end

local function parseScheme(place, devices, name)
  if Controls.schemes[name] then
    Fault.raise(place, "a built-in scheme cannot be redefined")
  end
  Fault.keys(place, devices, {}, true)
  for index, device in ipairs(devices) do
    Fault.choice(Fault.at(place, index), "device", device, Controls.schemeOf)
  end
  return Data.set(devices)
end

local function parseArea(place, data, name)
  Fault.keys(place, data, AREA_KEYS)
  Fault.choice(Fault.at(place, "type"), "type", data.type, AREA_TYPES)
  local at, edges = Fault.at(place, "area"), data.area
  Fault.keys(at, edges, {}, true)
  for index = 1, 4 do
    Fault.number(Fault.at(at, index), edges[index], 0, 1)
  end
  if #edges > 4 or edges[1] >= edges[3] or edges[2] >= edges[4] then
    Fault.raise(at, "expected { left, top, right, bottom }, with left < right and top < bottom")
  end
  local radius = data.radius == nil and 0.1 or data.radius
  Fault.number(Fault.at(place, "radius"), radius, 0.001, 1)
  local control = Controls.parse(place, "virtual:" .. name)
  return { type = data.type, edges = Data.copy(edges), radius = radius, control = control }
end

local function parseSection(data, key, parse)
  local section = {}
  for _, name in ipairs(data[key] == nil and {} or Fault.names({ key }, data[key])) do
    section[name] = parse({ key, name }, data[key][name], name)
  end
  return section
end

--- Raises a fault if the map is not valid. The result shares no table with `data`.
---@param data any
---@param defaultName? string
---@return table
function Map.parse(data, defaultName)
  Fault.keys({}, data, MAP_KEYS)
  local name = data.name == nil and defaultName or data.name
  Fault.expect(type(name) == "string" and name ~= "", { "name" }, "the map's name", name)
  checkFlag({ "enabled" }, data.enabled)
  return {
    name = name,
    enabled = data.enabled ~= false,
    actions = parseSection(data, "actions", parseAction),
    schemes = parseSection(data, "schemes", parseScheme),
    touch = parseSection(data, "touch", parseArea),
  }
end

return Map
