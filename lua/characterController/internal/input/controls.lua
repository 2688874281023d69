--- The controls that can be bound, by names such as "key:space" and "pad:leftxy".
local Fault = require("characterController.internal.input.fault")
local Keys = require("characterController.internal.input.keys")

local Controls = {}

---@alias InputDevice "keyboard"|"mouse"|"gamepad"|"touch"

---@class InputControl
---@field name string
---@field device InputDevice
---@field scheme string The built-in scheme that has its device.
---@field kind "button"|"axis"|"stick"|"motion"|"virtual"
---@field x string The raw value that it reads.
---@field y? string A second one, if it has two directions.
---@field sign? integer The half of an axis that it is.

local DEVICES = { key = "keyboard", mouse = "mouse", pad = "gamepad", virtual = "touch" }

--- Every device, with its built-in scheme.
Controls.schemeOf = { keyboard = "keyboardMouse", mouse = "keyboardMouse", gamepad = "gamepad", touch = "touch" }

--- The built-in schemes, with their devices.
Controls.schemes = {
  keyboardMouse = { keyboard = true, mouse = true },
  gamepad = { gamepad = true },
  touch = { touch = true },
}

---@return InputControl
local function create(prefix, name, kind)
  local device, full = DEVICES[prefix], prefix .. ":" .. name
  return { name = full, device = device, scheme = Controls.schemeOf[device], kind = kind, x = full }
end

---@type table<string, InputControl>
local fixed = {}

local function declare(prefix, kind, names)
  for name in names:gmatch("%S+") do
    fixed[prefix .. ":" .. name] = create(prefix, name, kind)
  end
end

declare("mouse", "button", "left right middle x1 x2 wheelup wheeldown wheelleft wheelright")
for number = 6, 32 do
  declare("mouse", "button", tostring(number))
end
declare("mouse", "motion", "motion wheel")
declare("pad", "button", "a b x y back guide start leftstick rightstick leftshoulder rightshoulder")
declare("pad", "button", "dpup dpdown dpleft dpright misc1 paddle1 paddle2 paddle3 paddle4 touchpad")
declare("pad", "button", "triggerleft triggerright")
for _, side in ipairs({ "left", "right" }) do
  declare("pad", "stick", side .. "xy")
  local stick = fixed["pad:" .. side .. "xy"]
  stick.x, stick.y = "pad:" .. side .. "x", "pad:" .. side .. "y"
  for _, axis in ipairs({ side .. "x", side .. "y" }) do
    declare("pad", "axis", axis)
    for suffix, sign in pairs({ ["+"] = 1, ["-"] = -1 }) do
      declare("pad", "button", axis .. suffix)
      local half = fixed["pad:" .. axis .. suffix]
      half.x, half.sign = "pad:" .. axis, sign
    end
  end
  fixed["pad:" .. side .. "trigger"] = fixed["pad:trigger" .. side]
end
for number, name in ipairs({ "left", "right", "middle", "x1", "x2" }) do
  fixed["mouse:" .. number] = fixed["mouse:" .. name]
end

--- The control of this name, in any of its spellings.
---@param name string
---@return InputControl?
function Controls.find(name)
  local prefix, rest = name:match("^(%a+):(.+)$")
  if prefix == "key" then
    local key, known = Keys.normalize(rest)
    return known and create(prefix, key, "button") or nil
  elseif prefix == "virtual" and not rest:find("%c") then
    local control = create(prefix, rest, "virtual")
    control.y = name .. "\ty"
    return control
  end
  return fixed[name]
end

local function knownNames()
  local names = {}
  for name in pairs(fixed) do
    names[name] = true
  end
  for key in pairs(Keys.named) do
    names["key:" .. key] = true
  end
  return names
end

--- The control of this name; a fault if there is none.
---@param place InputPlace
---@param name any
---@return InputControl
function Controls.parse(place, name)
  Fault.expect(type(name) == "string", place, 'a control such as "key:space"', name)
  local control = Controls.find(name)
  if not control then
    local prefix = name:match("^(%a+):")
    local unprefixed = Controls.find("key:" .. name) or fixed["pad:" .. name]
    if unprefixed then
      Fault.raise(place, ("unknown control %q; did you mean %q?"):format(name, unprefixed.name))
    end
    Fault.expect(DEVICES[prefix], place, 'a control that starts with "key:", "mouse:", "pad:" or "virtual:"', name)
    Fault.choice(place, "control", name, knownNames())
  end
  return control --[[@as InputControl]]
end

return Controls
