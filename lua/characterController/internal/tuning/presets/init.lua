--- Named tunings that others extend. The shipped ones are modules in this folder, so they need no file access.
require("characterController.noJit")()

local Presets = {}

--- The modules in this folder, by preset name.
---@type table<string, string>
local SHIPPED = {
  ["first-person"] = "characterController.internal.tuning.presets.firstPerson",
  platformer = "characterController.internal.tuning.presets.platformer",
  explorer = "characterController.internal.tuning.presets.explorer",
  arena = "characterController.internal.tuning.presets.arena",
}

--- Other spellings, which are not listed.
local ALIASES = { firstPerson = "first-person" }

local registered = {}

---@param name string
---@param tuning? table Nil takes the registration back.
function Presets.register(name, tuning)
  registered[name] = tuning
end

---@param name string
---@return table?
function Presets.get(name)
  name = not registered[name] and ALIASES[name] or name
  return registered[name] or SHIPPED[name] and require(SHIPPED[name])
end

---@return table<string, true>
function Presets.names()
  local names = {}
  for _, source in ipairs({ SHIPPED, registered }) do
    for name in pairs(source) do
      names[name] = true
    end
  end
  return names
end

--- Gives a layer that release 0.1 stored the facing that its preset had then, so that it plays as it did.
---@param layer table
function Presets.upgradeLayer(layer)
  ---@type table?, table<table, true>
  local preset, seen = layer, {}
  while preset and preset.facing == nil and not seen[preset] do
    seen[preset], preset = true, type(preset.preset) == "string" and Presets.get(preset.preset) or nil
  end
  if preset and preset.facing and preset ~= layer then
    layer.facing = "view"
  end
end

return Presets
