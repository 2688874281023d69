--- Merges maps and rebinds into what is in force.
local Controls = require("characterController.internal.input.controls")
local Data = require("characterController.internal.base.data")
local Fault = require("characterController.internal.input.fault")

local Layout = {}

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

--- Raises a fault if two maps disagree.
---@param maps table[]
---@param enabled table<string, boolean> By map name; the map's own choice counts where there is none.
---@param rebinds InputRebinds
---@return InputLayout
function Layout.new(maps, enabled, rebinds)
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

return Layout
