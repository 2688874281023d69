--- The controls that can be bound, by names such as "key:space" and "pad:leftxy", and what each is held at.
require("characterController.noJit")()

local Fault = require("characterController.internal.input.fault")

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

--- Every key whose name is more than its character.
---@type table<string, true>
local NAMED_KEYS = {}

local KEY_NAMES = [[
  space return return2 escape backspace tab clear up down left right home end pageup pagedown insert delete
  capslock numlock scrolllock lshift rshift lctrl rctrl lalt ralt lgui rgui mode printscreen sysreq pause
  menu application power help execute select stop again undo cut copy paste find cancel prior separator
  kp. kp, kp/ kp* kp- kp+ kp= kpenter kp00 kp000 nonus# nonusbackslash currencyunit currencysubunit
  mute volumeup volumedown audionext audioprev audiostop audioplay audiomute mediaselect eject sleep
  www mail calculator computer appsearch apphome appback appforward appstop apprefresh appbookmarks
  acsearch achome acback acforward acstop acrefresh acbookmarks brightnessup brightnessdown
]]
for name in KEY_NAMES:gmatch("%S+") do
  NAMED_KEYS[name] = true
end
for prefix, range in pairs({ f = { 1, 24 }, kp = { 0, 9 }, international = { 1, 9 }, lang = { 1, 9 } }) do
  for number = range[1], range[2] do
    NAMED_KEYS[prefix .. number] = true
  end
end

-- SDL2 names some modifiers after the platform's keyboard.
local MODIFIERS =
  { shift = "shift", ctrl = "ctrl", alt = "alt", option = "alt", gui = "gui", command = "gui", windows = "gui" }
local ALIASES = { [" "] = "space", enter = "return", modeswitch = "mode" }
for name, short in pairs(MODIFIERS) do
  ALIASES["left" .. name], ALIASES["right" .. name] = "l" .. short, "r" .. short
end

--- The kept spelling of a name, which is LÖVE's and not SDL2's, and whether it is a key: a named one, or any single
--- character.
---@param name string
---@return string name
---@return boolean known
local function normalizeKey(name)
  local plain = name:lower():gsub(" ", ""):gsub("^keypad", "kp")
  plain = ALIASES[name] or ALIASES[plain] or plain
  return plain, NAMED_KEYS[plain] or plain:find("^[!-~\194-\244][\128-\191]*$") ~= nil
end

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
    local key, known = normalizeKey(rest)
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
  for key in pairs(NAMED_KEYS) do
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

--- What is physically held. Each pad and each finger is a source of its own, as is the rest together.
---@class InputDevices
---@field sources table[]
---@field allowed? table<InputDevice, boolean> The devices that are read; all of them if nil.
local Devices = {}
Devices.__index = Devices

---@return InputDevices
function Controls.newDevices()
  return setmetatable({ sources = {} }, Devices)
end

---@param kind "host"|"pad"|"finger"
---@param id any
---@return table?
function Devices:find(kind, id)
  for _, source in ipairs(self.sources) do
    if source.kind == kind and source.id == id then
      return source
    end
  end
end

--- The source, which is added if it is new.
---@param kind "host"|"pad"|"finger"
---@param id any
---@return table
function Devices:source(kind, id)
  local source = self:find(kind, id)
  if not source then
    source = { kind = kind, id = id, values = {} }
    table.insert(self.sources, source)
  end
  return source
end

--- Forgets the sources that `isGone` picks, and all that they held.
---@param isGone fun(source: table): any
function Devices:remove(isGone)
  for index = #self.sources, 1, -1 do
    if isGone(self.sources[index]) then
      table.remove(self.sources, index)
    end
  end
end

---@param device InputDevice
---@return boolean
function Devices:allows(device)
  return not self.allowed or self.allowed[device] == true
end

--- A control's value on the source that has it furthest from rest.
---@param control InputControl
---@return number x
---@return number y
function Devices:read(control)
  local bestX, bestY = 0, 0
  if not self:allows(control.device) then
    return 0, 0
  end
  for _, source in ipairs(self.sources) do
    local x, y = source.values[control.x] or 0, source.values[control.y] or 0
    if control.sign then
      x = math.max(0, x * control.sign)
    end
    if x * x + y * y > bestX * bestX + bestY * bestY then
      bestX, bestY = x, y
    end
  end
  return bestX, bestY
end

return Controls
