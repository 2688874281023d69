--- Input mapping: actions declared as data, fed by a host's raw device events.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Controls = require("characterController.internal.input.controls")
local Data = require("characterController.internal.base.data")
local Driver = require("characterController.internal.tick.driver")
local Fault = require("characterController.internal.input.fault")
local Map = require("characterController.internal.input.map")
local Router = require("characterController.internal.input.router")

local Input = {}

---@type InputMap
local DEFAULT_MAP = {
  name = "default",
  actions = {
    move = {
      { up = "key:w", down = "key:s", left = "key:a", right = "key:d" },
      { up = "key:up", down = "key:down", left = "key:left", right = "key:right" },
      "pad:leftxy",
      { up = "pad:dpup", down = "pad:dpdown", left = "pad:dpleft", right = "pad:dpright" },
      "virtual:move",
    },
    look = {
      { control = "mouse:motion", scale = 0.1 }, -- Degrees a pixel.
      { control = "pad:rightxy", scale = { x = 180, y = 120 } }, -- Degrees a second.
      { control = "virtual:look", scale = 180 }, -- Degrees a screen height; fed as a stick, degrees a second.
    },
    jump = { "key:space", "pad:a", "virtual:jump" },
    run = { "key:lshift", "key:rshift", "pad:leftstick", "virtual:run" },
    crouch = { "key:lctrl", "key:c", "pad:b", "virtual:crouch" },
    dash = { "key:q", "pad:rightshoulder", "virtual:dash" },
    traverse = { "key:e", "pad:x", "virtual:traverse" },
    fly = { "key:f", "pad:y", "virtual:fly" },
    ascend = { "key:space", "pad:a", "pad:triggerright", "virtual:jump", "virtual:ascend" },
  },
  touch = {
    move = { type = "stick", area = { 0, 0, 0.5, 1 } },
    look = { type = "drag", area = { 0.5, 0, 1, 1 } },
    jump = { type = "button", area = { 0.85, 0.7, 1, 1 } },
  },
}

--- Turns raw device events into actions, for the game to read and for a character to follow.
---@class InputMapper
---@field router InputRouter Internal.
---@field watches Watch[] Internal.
---@field mapFiles MapFile[] Internal.
---@field private stickLook "tick"|"frame"
---@field private unhook? function
local Mapper = {}
Mapper.__index = Mapper

for _, part in ipairs({
  (require("characterController.internal.input.feed")),
  (require("characterController.internal.input.files")),
  (require("characterController.internal.input.rebinding")),
}) do
  for name, method in pairs(part) do
    Mapper[name] = method
  end
end

---@class InputOptions
---@field character? Character The character to drive.
---@field maps? InputMap[] The default map if left out.
---@field scheme? string Takes only this scheme's devices.
---@field pad? any Takes only this pad.
---@field stickLook? "tick"|"frame" Whether a stick turns the character in each tick, or in each `update`.

local OPTIONS = Data.set({ "character", "maps", "scheme", "pad", "stickLook" })

---@param options? InputOptions
---@return InputMapper
function Input.new(options)
  options = Check.default(options, {}) --[[@as InputOptions]]
  Check.keys("options", options, OPTIONS)
  local stickLook, maps = Check.default(options.stickLook, "tick"), Check.default(options.maps, { DEFAULT_MAP })
  Check.choice("options.stickLook", stickLook, { tick = true, frame = true })
  Fault.insist(Fault.keys, { "options", "maps" }, maps, {}, true)
  local mapper = setmetatable({ router = Router.new(), watches = {}, mapFiles = {}, stickLook = stickLook }, Mapper)
  for _, map in ipairs(maps) do
    mapper:addMap(map)
  end
  mapper:setScheme(options.scheme)
  mapper:setPad(options.pad)
  if options.character ~= nil then
    mapper:attach(options.character)
  end
  return mapper
end

--- A fresh copy of the default map, yours to change.
---@return InputMap
function Input.defaultMap()
  return Data.copy(DEFAULT_MAP)
end

--- Stops driving the character, and releases what the mapper held on it.
function Mapper:detach()
  local router = self.router
  local character = router.driver.character
  if character then
    router.driver:letGo()
    character.sim.drivers[router.driver] = nil
    router.driver = Driver.new()
    for _, watch in ipairs(self.watches) do
      character.sim.watches = Data.without(character.sim.watches, watch)
    end
  end
  if self.unhook then
    self.unhook()
    self.unhook = nil
  end
end

--- Drives this character, in place of any other. A held move carries over; a held button must be pressed again.
---@param character Character
function Mapper:attach(character)
  if type(character) ~= "table" or not (character.input and character.sim) then
    Check.fail(Check.mismatch("character", "a character", character))
  elseif character.despawned then
    Check.fail("character: %s has been despawned", Check.describe(character.id))
  end
  self:detach()
  local router = self.router
  local turn = self.stickLook == "tick" and function(seconds)
    router:turn(seconds)
  end or nil
  local driver = Driver.new(character, turn)
  router.driver, character.sim.drivers[driver] = driver, router
  self.unhook = turn and character:before("readInput", function()
    driver:beginTick()
  end)
  for _, watch in ipairs(self.watches) do
    table.insert(character.sim.watches, watch)
  end
  router:settle()
end

--- Adds a map after the others, or in the place of the one with its name.
---@param map InputMap
function Mapper:addMap(map)
  local parsed = Fault.insist(Map.parse, Check.type("map", map, "table"))
  Fault.insist(Router.putMaps, self.router, { { map = parsed, oldName = parsed.name } })
  self.router:deliver()
end

local function mapNamed(router, name)
  local maps = {}
  for _, map in ipairs(router.maps) do
    maps[map.name] = map
  end
  Check.choice("map", name, maps)
  return maps[name]
end

---@param name string
function Mapper:removeMap(name)
  local router = self.router
  Fault.insist(Router.configure, router, Data.without(router.maps, mapNamed(router, name)))
  router.enabled[name] = nil
  router:deliver()
end

local function setEnabled(router, name, enabled)
  mapNamed(router, name)
  router.enabled[name] = enabled
  router:configure()
  router:deliver()
end

---@param name string
function Mapper:enableMap(name)
  setEnabled(self.router, name, true)
end

--- Its actions stay readable, and are at rest unless another map binds them.
---@param name string
function Mapper:disableMap(name)
  setEnabled(self.router, name, false)
end

---@param name string
---@return boolean
function Mapper:isMapEnabled(name)
  local map, chosen = mapNamed(self.router, name), self.router.enabled[name]
  return chosen or (chosen == nil and map.enabled)
end

--- Takes only this scheme's devices; with nil, all devices.
---@param scheme? string
function Mapper:setScheme(scheme)
  local router = self.router
  if scheme ~= nil then
    Check.choice("scheme", scheme, router.layout.schemes)
  end
  router.scheme = scheme
  router:configure()
  router:deliver()
end

--- The scheme that was set, or else the built-in one of the device last used.
---@return string?
function Mapper:getScheme()
  return self.router.scheme or Controls.schemeOf[self.router.lastDevice]
end

--- Takes only this pad; with nil, all pads.
---@param pad any
function Mapper:setPad(pad)
  self.router.pad = pad
  self.router.devices:remove(function(source)
    return source.kind == "pad" and pad ~= nil and source.id ~= pad
  end)
  self.router:settle()
end

---@return InputDevice? device Nil until one is used.
---@return any pad Which pad, if it was one.
function Mapper:getLastDevice()
  return self.router.lastDevice, self.router.lastPad
end

--- Calls `listener` with each such event, and returns a function that stops it.
---@param name "pressed"|"released"|"deviceChanged"|"reloaded"|"reloadFailed"
---@param listener fun(event: table)
---@return fun()
function Mapper:on(name, listener)
  local listeners = self.router.listeners
  Check.choice("event", name, listeners)
  Check.type("listener", listener, "function")
  local function entry(event)
    listener(event)
  end
  table.insert(listeners[name], entry)
  return function()
    listeners[name] = Data.without(listeners[name], entry)
  end
end

--- Ends a frame for `wasPressed`, `wasReleased` and `getDelta`. Call it after the frame's device events.
---@param seconds number
function Mapper:update(seconds)
  Check.number("seconds", seconds, 0)
  local router = self.router
  for _, watch in ipairs(router.driver.character and {} or self.watches) do
    watch:poll()
  end
  router:endFrame(seconds)
  if self.stickLook == "frame" then
    router:turn(seconds)
  end
end

---@return InputActionState
local function stateOf(router, action)
  Check.choice("action", action, router.states)
  return router.states[action]
end

--- Whether a button is held, or another action is away from rest.
---@param action string
---@return boolean
function Mapper:isDown(action)
  return stateOf(self.router, action).down
end

--- Whether it went down between the last two updates.
---@param action string
---@return boolean
function Mapper:wasPressed(action)
  return stateOf(self.router, action).frame.pressed
end

--- Whether it came up between the last two updates.
---@param action string
---@return boolean
function Mapper:wasReleased(action)
  return stateOf(self.router, action).frame.released
end

--- What the action is held at. A button gives 0 or 1, and a delta its rate a second.
---@param action string
---@return number x Right.
---@return number y Up or forward.
function Mapper:getValue(action)
  local state = stateOf(self.router, action)
  return state.x, state.y
end

--- How far a delta action moved between the last two updates.
---@param action string
---@return number x Right.
---@return number y Up.
function Mapper:getDelta(action)
  local state = stateOf(self.router, action)
  if state.type ~= "delta" then
    Check.fail('action: %q has the type %q, not "delta"; use getValue', action, state.type)
  end
  return state.frame.dx, state.frame.dy
end

Check.guardMethods(Mapper, "a mapper")

return Input
