--- The inside of a mapper: it carries changes of controls and of bindings through to actions and the character.
local Actions = require("characterController.internal.input.actions")
local Data = require("characterController.internal.base.data")
local Devices = require("characterController.internal.input.devices")
local Driver = require("characterController.internal.input.driver")
local Fault = require("characterController.internal.input.fault")
local Layout = require("characterController.internal.input.layout")

---@class InputRouter
---@field maps table[]
---@field enabled table<string, boolean>
---@field rebinds InputRebinds
---@field layout InputLayout
---@field states table<string, InputActionState>
---@field devices InputDevices
---@field driver InputDriver
---@field listeners table<string, function[]>
---@field queue function[] Calls to the game. They wait until the state is whole, since they may change it or raise.
---@field scheme? string
---@field pad any
---@field lastDevice? InputDevice
---@field lastPad any
---@field mouseX number The mouse's travel since a device was last noted.
---@field mouseY number
---@field width number
---@field height number
---@field capture? fun(control: InputControl): boolean Takes controls while the mapper listens for one.
---@field stopCapture? function
local Router = {}
Router.__index = Router

local NONE = {}

---@return InputRouter
function Router.new()
  return setmetatable({
    maps = {},
    enabled = {},
    rebinds = {},
    layout = Layout.new({}, {}, {}),
    states = {},
    devices = Devices.new(),
    driver = Driver.new(),
    listeners = { pressed = {}, released = {}, deviceChanged = {}, reloaded = {}, reloadFailed = {} },
    queue = {},
    mouseX = 0,
    mouseY = 0,
    width = 1,
    height = 1,
  }, Router)
end

---@param event table
function Router:emit(event)
  for _, listener in ipairs(self.listeners[event.name]) do
    table.insert(self.queue, function()
      listener(event)
    end)
  end
end

function Router:deliver()
  while self.queue[1] do
    table.remove(self.queue, 1)()
  end
end

local function bindingsOf(router, action)
  return action.enabled and not router.capture and action.bindings or NONE
end

local function refreshAction(router, name, bindings, mayPress)
  local state = router.states[name]
  local edge = Actions.refresh(state, bindings, router.devices, mayPress)
  if name == "move" then
    router.driver:move(state.x, state.y)
  elseif edge and state.type == "button" then
    router.driver:button(name, state.down)
  end
  if edge then
    router:emit({ name = edge, action = name })
  end
end

---@param mayPress boolean False when the bindings changed, not the controls.
function Router:refresh(mayPress)
  for _, action in ipairs(self.layout.order) do
    refreshAction(self, action.name, bindingsOf(self, action), mayPress)
  end
end

--- Refreshes after anything but a press, and tells the game.
function Router:settle()
  self:refresh(false)
  self:deliver()
end

local function adopt(router, layout)
  for _, old in ipairs(router.layout.order) do
    local new = layout.actions[old.name]
    if not new or new.type ~= old.type then
      refreshAction(router, old.name, NONE, false)
      router.states[old.name] = nil
    end
  end
  for name, action in pairs(layout.actions) do
    router.states[name] = router.states[name] or Actions.newState(action.type)
  end
  router.layout, router.devices.allowed = layout, layout.schemes[router.scheme]
  router.devices:remove(function(source)
    local area = source.area and layout.areas[source.areaName]
    return source.area and not (area and area.type == source.area.type)
  end)
end

--- Puts new maps or rebinds in force, or raises a fault and changes nothing. The caller delivers the events.
---@param maps? table[]
---@param rebinds? InputRebinds
---@param enabled? table<string, boolean>
---@return true
function Router:configure(maps, rebinds, enabled)
  maps, rebinds, enabled = maps or self.maps, rebinds or self.rebinds, enabled or self.enabled
  local layout = Layout.new(maps, enabled, rebinds)
  if self.scheme and not layout.schemes[self.scheme] then
    Fault.raise({ "schemes" }, ("%q is in use and cannot be removed"):format(self.scheme))
  end
  self.maps, self.rebinds, self.enabled = maps, rebinds, enabled
  adopt(self, layout)
  self:refresh(false)
  return true
end

--- Adds a map, or puts it in the place of the one called `oldName`.
---@param map table
---@param oldName string
---@return true
function Router:putMap(map, oldName)
  local maps, position = {}, #self.maps + 1
  for index, other in ipairs(self.maps) do
    maps[index] = other
    if other.name == oldName then
      position = index
    elseif other.name == map.name then
      Fault.raise({ "name" }, ("another map is called %q"):format(map.name))
    end
  end
  maps[position] = map
  local enabled = Data.copy(self.enabled)
  enabled[oldName] = nil
  enabled[map.name] = self.enabled[oldName]
  return self:configure(maps, nil, enabled)
end

--- Notes a deliberate use of a control, and offers it, then its other readings, to whoever listens for one.
---@param controls InputControl[]
---@param pad any
function Router:use(controls, pad)
  local device = controls[1].device
  if not self.devices:allows(device) then
    return
  end
  self.mouseX, self.mouseY = 0, 0
  if device ~= self.lastDevice or pad ~= self.lastPad then
    self.lastDevice, self.lastPad = device, pad
    self:emit({ name = "deviceChanged", device = device, pad = pad, scheme = self.scheme or controls[1].scheme })
  end
  for _, control in ipairs(self.capture and controls or NONE) do
    if self.capture(control) then
      return
    end
  end
end

---@param control InputControl
---@param dx number Right.
---@param dy number Up.
function Router:motion(control, dx, dy)
  for _, action in ipairs(self.devices:allows(control.device) and self.layout.order or NONE) do
    if action.type == "delta" then
      local x, y = Actions.addMotion(self.states[action.name], bindingsOf(self, action), control, dx, dy)
      if action.name == "look" then
        self.driver:look(x, y)
      end
    end
  end
end

--- Turns the character by what sticks and keys ask for over this time.
---@param seconds number
function Router:turn(seconds)
  local look = self.states.look
  if look then
    self.driver:look(look.x * seconds, look.y * seconds)
  end
end

return Router
