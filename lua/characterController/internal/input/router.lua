--- The inside of a mapper: it carries changes of controls and of bindings through to actions and the character.
require("characterController.noJit")()

local Controls = require("characterController.internal.input.controls")
local Data = require("characterController.internal.base.data")
local Driver = require("characterController.internal.tick.driver")
local Fault = require("characterController.internal.input.fault")
local Map = require("characterController.internal.input.map")

--- An action's value. It is worked out afresh from what is held, so that none can be left stuck.
---@class InputActionState
---@field type InputActionType
---@field down boolean
---@field x number
---@field y number
---@field held table<string, "pressing"|"waiting"> By control. One that was down before it was bound waits.
---@field pending InputFrame What has happened since the last update.
---@field frame InputFrame What happened before it.

---@alias InputFrame { pressed: boolean, released: boolean, dx: number, dy: number }

-- A trigger lets go below this share of its threshold, so that noise there does not press it again.
local RELEASE_SHARE = 0.8

---@param actionType InputActionType
---@return InputActionState
local function newState(actionType)
  return {
    type = actionType,
    down = false,
    x = 0,
    y = 0,
    held = {},
    pending = { pressed = false, released = false, dx = 0, dy = 0 },
    frame = { pressed = false, released = false, dx = 0, dy = 0 },
  }
end

local function pull(devices, control)
  return control and math.max(0, (devices:read(control))) or 0
end

--- What the binding's controls are held at: cut to length 1, less the dead zone, then scaled.
---@param binding InputBinding
---@param devices InputDevices
---@return number x
---@return number y
local function readBinding(binding, devices)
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

local function readButton(state, bindings, devices, mayPress)
  local held, down = {}, false
  for _, binding in ipairs(bindings) do
    local control = binding.controls.control
    local before = state.held[control.name]
    if devices:read(control) >= binding.threshold * (before and RELEASE_SHARE or 1) then
      held[control.name] = before or (mayPress and "pressing" or "waiting")
      down = down or held[control.name] == "pressing"
    end
  end
  state.held, state.down, state.x = held, down, down and 1 or 0
end

local function readAnalog(state, bindings, devices)
  local x, y = 0, 0
  for _, binding in ipairs(bindings) do
    local bindingX, bindingY = readBinding(binding, devices)
    x, y = x + bindingX, state.type == "axis" and 0 or y + bindingY
  end
  local excess = state.type == "delta" and 1 or math.max(1, math.sqrt(x * x + y * y))
  state.x, state.y, state.down = x / excess, y / excess, x ~= 0 or y ~= 0
end

--- Brings a state up to date, and tells whether it went down or came up.
---@param state InputActionState
---@param bindings InputBinding[]
---@param devices InputDevices
---@param mayPress boolean False when the bindings changed, not the controls.
---@return "pressed"|"released"|nil
local function refreshState(state, bindings, devices, mayPress)
  local wasDown = state.down
  if state.type == "button" then
    readButton(state, bindings, devices, mayPress)
  else
    readAnalog(state, bindings, devices)
  end
  if state.down == wasDown then
    return nil
  end
  local edge = state.down and "pressed" or "released"
  state.pending[edge] = true
  return edge
end

--- Adds a control's motion to a state, and gives it as its bindings scale it.
---@param state InputActionState
---@param bindings InputBinding[]
---@param control InputControl
---@param dx number
---@param dy number
---@return number x
---@return number y
local function addMotion(state, bindings, control, dx, dy)
  local x, y = 0, 0
  for _, binding in ipairs(bindings) do
    if binding.data.control == control.name then
      x, y = x + dx * binding.scaleX, y + dy * binding.scaleY
    end
  end
  state.pending.dx, state.pending.dy = state.pending.dx + x, state.pending.dy + y
  return x, y
end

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
    layout = Map.merge({}, {}, {}),
    states = {},
    devices = Controls.newDevices(),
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
  local edge = refreshState(state, bindings, router.devices, mayPress)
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
    router.states[name] = router.states[name] or newState(action.type)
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
  local layout = Map.merge(maps, enabled, rebinds)
  if self.scheme and not layout.schemes[self.scheme] then
    Fault.raise({ "schemes" }, ("%q is in use and cannot be removed"):format(self.scheme))
  end
  self.maps, self.rebinds, self.enabled = maps, rebinds, enabled
  adopt(self, layout)
  self:refresh(false)
  return true
end

--- Puts each map in the place of the one called `oldName`, or else after the others: all of them, or none and a fault.
---@param changes { map: table, oldName: string }[]
---@return true
function Router:putMaps(changes)
  local maps, enabled, positions, taken = {}, Data.copy(self.enabled), {}, {}
  for index, map in ipairs(self.maps) do
    maps[index], positions[map.name] = map, index
  end
  for _, change in ipairs(changes) do
    maps[positions[change.oldName] or #maps + 1] = change.map
    positions[change.oldName], enabled[change.oldName] = nil, nil
  end
  for _, change in ipairs(changes) do
    enabled[change.map.name] = self.enabled[change.oldName]
  end
  for _, map in ipairs(maps) do
    if taken[map.name] then
      Fault.raise({ "name" }, ("another map is called %q"):format(map.name))
    end
    taken[map.name] = true
  end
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
      local x, y = addMotion(self.states[action.name], bindingsOf(self, action), control, dx, dy)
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

--- Ends a frame: what has happened to each action since the last one becomes readable.
---@param seconds number
function Router:endFrame(seconds)
  for _, state in pairs(self.states) do
    local frame, pending = state.pending, state.frame
    if state.type == "delta" then
      frame.dx, frame.dy = frame.dx + state.x * seconds, frame.dy + state.y * seconds
    end
    pending.pressed, pending.released, pending.dx, pending.dy = false, false, 0, 0
    state.frame, state.pending = frame, pending
  end
end

return Router
