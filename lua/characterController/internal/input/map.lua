--- Maps and their bindings: checks them, and merges them into the form that a mapper reads.
require("characterController.noJit")()

local Controls = require("characterController.internal.input.controls")
local Data = require("characterController.internal.base.data")
local Fault = require("characterController.internal.input.fault")

local Map = {}

---@alias InputActionType "button"|"axis"|"vector"|"delta"

---@class InputBindingOptions
---@field control? string
---@field up? string
---@field down? string
---@field left? string
---@field right? string
---@field negative? string
---@field positive? string
---@field threshold? number How far a trigger or stick goes to press a button.
---@field deadZone? number
---@field invert? boolean|"x"|"y"
---@field scale? number|{ x: number, y: number }

---@alias InputBindingData string|InputBindingOptions

--- One control, or a composite of buttons, and how its value is shaped.
---@class InputBinding
---@field data InputBindingOptions As declared, in the kept spelling.
---@field controls table<string, InputControl> By part, or under "control".
---@field scheme string
---@field threshold number
---@field deadZone number
---@field scaleX number
---@field scaleY number

local DIRECTIONS = { "up", "down", "left", "right" }

--- The parts of a composite, by the type of its action.
Map.parts = { button = {}, axis = { "negative", "positive" }, vector = DIRECTIONS, delta = DIRECTIONS }

local KINDS = {
  button = { button = true, virtual = true, wanted = "a button, a trigger or half an axis" },
  axis = { button = true, axis = true, virtual = true, wanted = "an axis, a trigger or a button" },
  vector = { stick = true, virtual = true, wanted = "a stick, or a table of up, down, left and right" },
  delta = { stick = true, motion = true, virtual = true, wanted = "a motion, a stick, or a table of directions" },
}

local BINDING_KEYS = { button = Data.set({ "control", "threshold" }) }
for _, actionType in ipairs({ "axis", "vector", "delta" }) do
  BINDING_KEYS[actionType] = Data.set(Map.parts[actionType])
  for _, key in ipairs({ "control", "deadZone", "invert", "scale" }) do
    BINDING_KEYS[actionType][key] = true
  end
end

local INVERSIONS = { [false] = { 1, 1 }, [true] = { -1, -1 }, x = { -1, 1 }, y = { 1, -1 } }
local PAD_DEAD_ZONE = 0.2
local MAX_SCALE = 1e4

--- Whether a control can by itself drive an action of this type.
---@param control InputControl
---@param actionType InputActionType
---@return boolean
function Map.fits(control, actionType)
  return KINDS[actionType][control.kind] == true
end

local function parseControl(place, name, actionType)
  local control = Controls.parse(place, name)
  Fault.expect(Map.fits(control, actionType), place, KINDS[actionType].wanted, name)
  return control
end

local function parseControls(place, data, actionType)
  local controls, scheme = {}, nil
  for _, part in ipairs(Map.parts[actionType]) do
    if data[part] ~= nil then
      local at = Fault.at(place, part)
      local control = parseControl(at, data[part], "button")
      scheme = scheme or control.scheme
      Fault.expect(control.scheme == scheme, at, ("a %s control like the other parts"):format(scheme), data[part])
      controls[part] = control
    end
  end
  if not scheme then
    controls.control = parseControl(Fault.at(place, "control"), data.control, actionType)
  elseif data.control ~= nil then
    Fault.raise(place, "a binding has either a control or parts, not both")
  end
  return controls, scheme or controls.control.scheme
end

local function parseScale(place, data)
  local scale, at = data.scale, Fault.at(place, "scale")
  local x, y = 1, 1
  if type(scale) == "table" then
    Fault.keys(at, scale, { x = true, y = true })
    x, y = scale.x, scale.y
    Fault.number(Fault.at(at, "x"), x, -MAX_SCALE, MAX_SCALE)
    Fault.number(Fault.at(at, "y"), y, -MAX_SCALE, MAX_SCALE)
  elseif scale ~= nil then
    Fault.number(at, scale, -MAX_SCALE, MAX_SCALE)
    x, y = scale, scale
  end
  local signs = INVERSIONS[data.invert or false]
  Fault.expect(signs, Fault.at(place, "invert"), 'true, false, "x" or "y"', data.invert)
  return x * signs[1], y * signs[2]
end

local function optionalNumber(place, data, key, low, high)
  if data[key] ~= nil then
    Fault.number(Fault.at(place, key), data[key], low, high)
  end
  return data[key]
end

local function isPadAnalog(control)
  return control.device == "gamepad" and (control.kind ~= "button" or control.sign or control.name:find("trigger"))
end

---@param place InputPlace
---@param data any
---@param actionType InputActionType
---@return InputBinding
function Map.parseBinding(place, data, actionType)
  if type(data) ~= "table" then
    data = { control = parseControl(place, data, actionType).name }
  end
  Fault.keys(place, data, BINDING_KEYS[actionType])
  local binding = { deadZone = 0 }
  binding.controls, binding.scheme = parseControls(place, data, actionType)
  binding.scaleX, binding.scaleY = parseScale(place, data)
  binding.threshold = optionalNumber(place, data, "threshold", 0.01, 1) or 0.5
  local deadZone = optionalNumber(place, data, "deadZone", 0, 0.99)
  binding.data = Data.copy(data)
  for part, control in pairs(binding.controls) do
    binding.data[part] = control.name
    binding.deadZone = deadZone or (isPadAnalog(control) and PAD_DEAD_ZONE) or binding.deadZone
    if deadZone and control.kind == "motion" then
      Fault.raise(Fault.at(place, "deadZone"), control.name .. " is a motion, which has no dead zone")
    end
  end
  return binding
end

---@param place InputPlace
---@param list any
---@param actionType InputActionType
---@param otherKeys? table<string, any> What the list may have besides bindings.
---@return InputBinding[]
function Map.parseBindings(place, list, actionType, otherKeys)
  Fault.keys(place, list, otherKeys or {}, true)
  local bindings = {}
  for index, data in ipairs(list) do
    bindings[index] = Map.parseBinding(Fault.at(place, index), data, actionType)
  end
  return bindings
end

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
  Fault.choice(Fault.at(place, "type"), "type", actionType, Map.parts)
  Fault.expect(actionType == (required or actionType), Fault.at(place, "type"), ('"%s"'):format(required), actionType)
  checkFlag(Fault.at(place, "replace"), data.replace)
  local bindings = Map.parseBindings(place, data, actionType, ACTION_KEYS)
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

---@class InputAction
---@field name string
---@field type InputActionType
---@field enabled boolean Whether an enabled map declares it.
---@field bindings InputBinding[] Those of the enabled maps, or of all maps if it is disabled.

---@class InputLayout
---@field actions table<string, InputAction>
---@field order InputAction[] By name, so that events come in a fixed order.
---@field schemes table<string, table<InputDevice, boolean>>
---@field areas table<string, table> The touch areas of the enabled maps.

local function mergeAction(action, declared, enabled)
  if action.enabled and not enabled then
    return
  elseif declared.replace or enabled ~= action.enabled then
    action.bindings = {}
  end
  action.enabled = enabled
  for _, binding in ipairs(declared.bindings) do
    table.insert(action.bindings, binding)
  end
end

local function mergeMap(layout, map, enabled)
  for name, declared in pairs(map.actions) do
    local action = layout.actions[name] or { name = name, type = declared.type, enabled = false, bindings = {} }
    if action.type ~= declared.type then
      local clash = "maps disagree on its type: %q in map %q, %q in an earlier one"
      Fault.raise({ "actions", name }, clash:format(declared.type, map.name, action.type))
    end
    layout.actions[name] = action
    mergeAction(action, declared, enabled)
  end
  for name, devices in pairs(map.schemes) do
    layout.schemes[name] = devices
  end
  for name, area in pairs(enabled and map.touch or {}) do
    layout.areas[name] = area
  end
end

local function applyRebind(action, rebind)
  local bindings = {}
  for _, scheme in ipairs(Fault.names({}, rebind.schemes)) do
    for _, binding in ipairs(rebind.schemes[scheme]) do
      bindings[#bindings + 1] = binding
    end
  end
  for _, binding in ipairs(action.bindings) do
    bindings[#bindings + 1] = not rebind.schemes[binding.scheme] and binding or nil
  end
  action.bindings = bindings
end

--- Merges maps and rebinds into what is in force. Raises a fault if two maps disagree.
---@param maps table[]
---@param enabled table<string, boolean> By map name; the map's own choice counts where there is none.
---@param rebinds InputRebinds
---@return InputLayout
function Map.merge(maps, enabled, rebinds)
  local layout = { actions = {}, order = {}, schemes = Data.copy(Controls.schemes), areas = {} }
  for _, map in ipairs(maps) do
    mergeMap(layout, map, enabled[map.name] or (enabled[map.name] == nil and map.enabled))
  end
  for index, name in ipairs(Fault.names({}, layout.actions)) do
    local action, rebind = layout.actions[name], rebinds[name]
    layout.order[index] = action
    if rebind and rebind.type == action.type then
      applyRebind(action, rebind)
    end
  end
  return layout
end

return Map
