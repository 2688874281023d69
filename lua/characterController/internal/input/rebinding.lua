--- The mapper's methods that show and change bindings at run time.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Controls = require("characterController.internal.input.controls")
local Data = require("characterController.internal.base.data")
local Fault = require("characterController.internal.input.fault")
local Map = require("characterController.internal.input.map")

---@class InputMapper
local Rebinding = {}

--- A player's changes, by action. Each list stands in for the maps' bindings in one built-in scheme.
---@alias InputRebinds table<string, { type: InputActionType, schemes: table<string, InputBinding[]> }>

---@class InputListenOptions
---@field part? string The part of a composite to change, such as "up".
---@field scheme? string Takes only this scheme's devices.
---@field cancel? string[] Controls that give up. By default Escape and a pad's Start.
---@field done? fun(control: string?) Called at the end, with nil if nothing was bound.

local LISTEN_KEYS = Data.set({ "part", "scheme", "cancel", "done" })

--- A copy of `rebinds` in which the action has these lists.
---@param rebinds InputRebinds
---@param action InputAction
---@param lists table<string, InputBinding[]> By scheme.
---@return InputRebinds
local function withRebind(rebinds, action, lists)
  local changed, schemes = {}, {}
  for name, rebind in pairs(rebinds) do
    changed[name] = rebind
  end
  local old = rebinds[action.name]
  for scheme in pairs(Controls.schemes) do
    schemes[scheme] = lists[scheme] or (old and old.type == action.type and old.schemes[scheme]) or nil
  end
  changed[action.name] = { type = action.type, schemes = schemes }
  return changed
end

local function actionOf(router, name)
  Check.choice("action", name, router.layout.actions)
  return router.layout.actions[name]
end

local function checkPart(action, part)
  if part ~= nil and action.type == "button" then
    Check.fail("part: %q is a button, which has no parts", action.name)
  elseif part ~= nil then
    Check.choice("part", part, Data.set(Map.parts[action.type]))
  end
end

local function bindingsIn(action, scheme)
  local bindings = {}
  for _, binding in ipairs(action.bindings) do
    bindings[#bindings + 1] = binding.scheme == scheme and binding or nil
  end
  return bindings
end

--- The scheme's bindings with one part of the first composite changed.
local function withPart(action, control, part)
  local bindings = bindingsIn(action, control.scheme)
  local index = 1
  while bindings[index] and bindings[index].controls.control do
    index = index + 1
  end
  local data = Data.copy(bindings[index] and bindings[index].data or {})
  data[part] = control.name
  bindings[index] = Map.parseBinding({ "bindings" }, data, action.type)
  return bindings
end

--- A binding of the control that keeps the scale and other options of the one it stands in for.
local function inheriting(action, control)
  local binding = Map.parseBinding({ "bindings" }, control.name, action.type)
  for _, old in ipairs(bindingsIn(action, control.scheme)) do
    if old.controls.control and old.controls.control.kind == control.kind then
      local data = Data.copy(old.data)
      data.control = control.name
      return Map.parseBinding({ "bindings" }, data, action.type)
    end
  end
  return binding
end

local function listsFor(action, bindings, part)
  if part or type(bindings) ~= "table" then
    local control = Controls.parse({ "bindings" }, bindings)
    return { [control.scheme] = part and withPart(action, control, part) or { inheriting(action, control) } }
  elseif next(bindings) == nil then
    Fault.raise({ "bindings" }, "the list is empty; unbind removes bindings")
  end
  local lists = {}
  for _, binding in ipairs(Map.parseBindings({ "bindings" }, bindings[1] and bindings or { bindings }, action.type)) do
    lists[binding.scheme] = lists[binding.scheme] or {}
    table.insert(lists[binding.scheme], binding)
  end
  return lists
end

--- Replaces an action's bindings in each built-in scheme that the new ones use: a new key leaves the pad alone.
---@param action string
---@param bindings InputBindingData|InputBindingData[]
---@param part? string Changes only this part of a composite; `bindings` is then one control.
function Rebinding:rebind(action, bindings, part)
  local router = self.router
  local target = actionOf(router, action)
  checkPart(target, part)
  router:configure(nil, withRebind(router.rebinds, target, Fault.insist(listsFor, target, bindings, part)))
  router:deliver()
end

--- Leaves an action with no bindings, in one built-in scheme or in all.
---@param action string
---@param scheme? string
function Rebinding:unbind(action, scheme)
  local router, lists = self.router, {}
  if scheme ~= nil then
    Check.choice("scheme", scheme, Controls.schemes)
  end
  for name in pairs(Controls.schemes) do
    lists[name] = (scheme or name) == name and {} or nil
  end
  router:configure(nil, withRebind(router.rebinds, actionOf(router, action), lists))
  router:deliver()
end

--- Goes back to the maps' bindings, for one action or for all.
---@param action? string
function Rebinding:resetBindings(action)
  local router, kept = self.router, {}
  if action ~= nil then
    actionOf(router, action)
    for name, rebind in pairs(router.rebinds) do
      kept[name] = name ~= action and rebind or nil
    end
  end
  router:configure(nil, kept)
  router:deliver()
end

local function devicesOf(router, scheme)
  if scheme ~= nil then
    Check.choice("scheme", scheme, router.layout.schemes)
  end
  return router.layout.schemes[scheme] or Controls.schemeOf
end

--- Copies of an action's bindings, for a prompt or a settings screen.
---@param action string
---@param scheme? string Gives only those on this scheme's devices.
---@return InputBindingOptions[]
function Rebinding:getBindings(action, scheme)
  local devices, found = devicesOf(self.router, scheme), {}
  for _, binding in ipairs(actionOf(self.router, action).bindings) do
    local usable = false
    for _, control in pairs(binding.controls) do
      usable = usable or devices[control.device]
    end
    found[#found + 1] = usable and Data.copy(binding.data) or nil
  end
  return found
end

local function uses(action, name)
  for _, binding in ipairs(action.bindings) do
    for _, control in pairs(binding.controls) do
      if control.name == name then
        return true
      end
    end
  end
  return false
end

--- The names of the actions, sorted. With a control, only those bound to it, which shows conflicts.
---@param control? string
---@return string[]
function Rebinding:getActions(control)
  local name, found = control ~= nil and Fault.insist(Controls.parse, { "control" }, control).name, {}
  for _, action in ipairs(self.router.layout.order) do
    found[#found + 1] = (not name or uses(action, name)) and action.name or nil
  end
  return found
end

local function parseCancel(list)
  local place, names = { "options", "cancel" }, {}
  Fault.keys(place, list, {}, true)
  for index, name in ipairs(list) do
    names[Controls.parse(Fault.at(place, index), name).name] = true
  end
  return names
end

--- The function that is offered controls, and the one that ends the wait.
local function newCapture(router, action, options)
  local part, done, devices = options.part, options.done, devicesOf(router, options.scheme)
  local cancel = Fault.insist(parseCancel, Check.default(options.cancel, { "key:escape", "pad:start" }))
  local function finish(rebinds, name)
    router.capture, router.stopCapture = nil, nil
    router:configure(nil, rebinds)
    if done then
      table.insert(router.queue, function()
        done(name)
      end)
    end
  end
  local function offer(control)
    local target = router.layout.actions[action.name]
    if cancel[control.name] or not target or target.type ~= action.type then
      finish()
    elseif devices[control.device] and Map.fits(control, part and "button" or action.type) then
      finish(withRebind(router.rebinds, target, listsFor(target, control.name, part)), control.name)
    end
    return not router.capture
  end
  return offer, finish
end

--- Binds the next control that suits the action. Until then every action is at rest.
---@param action string
---@param options? InputListenOptions
function Rebinding:listen(action, options)
  local router = self.router
  local target = actionOf(router, action)
  options = Check.default(options, {}) --[[@as InputListenOptions]]
  Check.keys("options", options, LISTEN_KEYS)
  checkPart(target, options.part)
  if options.done ~= nil then
    Check.type("options.done", options.done, "function")
  end
  local capture, stop = newCapture(router, target, options)
  if router.stopCapture then
    router.stopCapture()
  end
  router.capture, router.stopCapture, router.mouseX, router.mouseY = capture, stop, 0, 0
  router:settle()
end

--- Gives up listening, if the mapper is.
function Rebinding:stopListening()
  if self.router.stopCapture then
    self.router.stopCapture()
    self.router:deliver()
  end
end

---@return boolean
function Rebinding:isListening()
  return self.router.capture ~= nil
end

return Rebinding
