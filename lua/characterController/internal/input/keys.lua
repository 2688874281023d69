--- Key names. LÖVE's spelling is the one that is kept, and SDL2's is turned into it.
local Keys = {}

--- Every key whose name is more than its character.
---@type table<string, true>
Keys.named = {}

local NAMES = [[
  space return return2 escape backspace tab clear up down left right home end pageup pagedown insert delete
  capslock numlock scrolllock lshift rshift lctrl rctrl lalt ralt lgui rgui mode printscreen sysreq pause
  menu application power help execute select stop again undo cut copy paste find cancel prior separator
  kp. kp, kp/ kp* kp- kp+ kp= kpenter kp00 kp000 nonus# nonusbackslash currencyunit currencysubunit
  mute volumeup volumedown audionext audioprev audiostop audioplay audiomute mediaselect eject sleep
  www mail calculator computer appsearch apphome appback appforward appstop apprefresh appbookmarks
  acsearch achome acback acforward acstop acrefresh acbookmarks brightnessup brightnessdown
]]
for name in NAMES:gmatch("%S+") do
  Keys.named[name] = true
end
for prefix, range in pairs({ f = { 1, 24 }, kp = { 0, 9 }, international = { 1, 9 }, lang = { 1, 9 } }) do
  for number = range[1], range[2] do
    Keys.named[prefix .. number] = true
  end
end

-- SDL2 names some modifiers after the platform's keyboard.
local MODIFIERS =
  { shift = "shift", ctrl = "ctrl", alt = "alt", option = "alt", gui = "gui", command = "gui", windows = "gui" }
local ALIASES = { [" "] = "space", enter = "return", modeswitch = "mode" }
for name, short in pairs(MODIFIERS) do
  ALIASES["left" .. name], ALIASES["right" .. name] = "l" .. short, "r" .. short
end

--- The kept spelling of a name, and whether it is a key: a named one, or any single character.
---@param name string
---@return string name
---@return boolean known
function Keys.normalize(name)
  local plain = name:lower():gsub(" ", ""):gsub("^keypad", "kp")
  plain = ALIASES[name] or ALIASES[plain] or plain
  return plain, Keys.named[plain] or plain:find("^[!-~\194-\244][\128-\191]*$") ~= nil
end

return Keys
