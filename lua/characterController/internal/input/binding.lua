--- A binding: one control, or a composite of buttons, and how its value is shaped.
local Controls = require("characterController.internal.input.controls")
local Data = require("characterController.internal.base.data")
local Fault = require("characterController.internal.input.fault")

local Binding = {}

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
Binding.parts = { button = {}, axis = { "negative", "positive" }, vector = DIRECTIONS, delta = DIRECTIONS }

local KINDS = {
  button = { button = true, virtual = true, wanted = "a button, a trigger or half an axis" },
  axis = { button = true, axis = true, virtual = true, wanted = "an axis, a trigger or a button" },
  vector = { stick = true, virtual = true, wanted = "a stick, or a table of up, down, left and right" },
  delta = { stick = true, motion = true, virtual = true, wanted = "a motion, a stick, or a table of directions" },
}

local KEYS = { button = Data.set({ "control", "threshold" }) }
for _, actionType in ipairs({ "axis", "vector", "delta" }) do
  KEYS[actionType] = Data.set(Binding.parts[actionType])
  for _, key in ipairs({ "control", "deadZone", "invert", "scale" }) do
    KEYS[actionType][key] = true
  end
end

local INVERSIONS = { [false] = { 1, 1 }, [true] = { -1, -1 }, x = { -1, 1 }, y = { 1, -1 } }
local PAD_DEAD_ZONE = 0.2
local MAX_SCALE = 1e4

--- Whether a control can by itself drive an action of this type.
---@param control InputControl
---@param actionType InputActionType
---@return boolean
function Binding.fits(control, actionType)
  return KINDS[actionType][control.kind] == true
end

local function parseControl(place, name, actionType)
  local control = Controls.parse(place, name)
  Fault.expect(Binding.fits(control, actionType), place, KINDS[actionType].wanted, name)
  return control
end

local function parseControls(place, data, actionType)
  local controls, scheme = {}, nil
  for _, part in ipairs(Binding.parts[actionType]) do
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
function Binding.parse(place, data, actionType)
  if type(data) ~= "table" then
    data = { control = parseControl(place, data, actionType).name }
  end
  Fault.keys(place, data, KEYS[actionType])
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
function Binding.parseList(place, list, actionType, otherKeys)
  Fault.keys(place, list, otherKeys or {}, true)
  local bindings = {}
  for index, data in ipairs(list) do
    bindings[index] = Binding.parse(Fault.at(place, index), data, actionType)
  end
  return bindings
end

local function pull(devices, control)
  return control and math.max(0, (devices:read(control))) or 0
end

--- What the binding's controls are held at: cut to length 1, less the dead zone, then scaled.
---@param binding InputBinding
---@param devices InputDevices
---@return number x
---@return number y
function Binding.read(binding, devices)
  local controls = binding.controls
  local x, y
  if controls.control then
    x, y = devices:read(controls.control)
  else
    x = pull(devices, controls.right or controls.positive) - pull(devices, controls.left or controls.negative)
    y = pull(devices, controls.up) - pull(devices, controls.down)
  end
  local length, deadZone = math.sqrt(x * x + y * y), binding.deadZone
  if length <= deadZone then
    return 0, 0
  end
  local factor = (math.min(length, 1) - deadZone) / (1 - deadZone) / length
  return x * factor * binding.scaleX, y * factor * binding.scaleY
end

return Binding
