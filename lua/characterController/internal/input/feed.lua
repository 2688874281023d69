--- The mapper's methods that take a host's raw device events.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Controls = require("characterController.internal.input.controls")
local Fault = require("characterController.internal.input.fault")
local Math = require("characterController.math")

---@class InputMapper
local Feed = {}

local DELIBERATE_TILT = 0.5 -- Less may be drift.
local DELIBERATE_PIXELS = 8 -- Less may be a knock on the desk.
local AXIS_LIMIT = 1.001 -- SDL2's -32768 / 32767 is just past -1.
local MOTION_LIMIT = 1e6

local function named(argument, prefix, name)
  return Fault.insist(Controls.parse, { argument }, prefix .. Check.type(argument, name, "string"))
end

local function namedButton(prefix, name)
  local control = named("button", prefix, name)
  if control.kind ~= "button" or control.sign then
    Check.fail(Check.mismatch("button", "a button", name))
  end
  return control
end

local function level(down)
  return Check.type("down", down, "boolean") and 1 or 0
end

local function checkId(argument, id)
  if id == nil or id ~= id then
    Check.fail(Check.mismatch(argument, "an id", id))
  end
end

local function checkMotion(dx, dy)
  Check.number("dx", dx, -MOTION_LIMIT, MOTION_LIMIT)
  Check.number("dy", dy, -MOTION_LIMIT, MOTION_LIMIT)
end

local function isTilted(x, y)
  return x * x + y * y >= DELIBERATE_TILT * DELIBERATE_TILT
end

--- Sets a control's raw value. `readings` are the ways to bind it, if there is more than itself.
local function set(router, source, control, x, y, readings)
  local values = source.values
  local oldX, oldY = values[control.x] or 0, values[control.y] or 0
  if x == oldX and y == oldY then
    return
  end
  values[control.x] = x
  if control.y then
    values[control.y] = y
  end
  if isTilted(x, y) and (not isTilted(oldX, oldY) or x * oldX + y * oldY < 0) then
    router:use(readings or { control }, source.kind == "pad" and source.id or nil)
  end
  router:refresh(true)
end

local function setOnHost(router, control, x, y)
  set(router, router.devices:source("host"), control, x, y)
  router:deliver()
end

local function setOnPad(router, pad, control, value, readings)
  checkId("pad", pad)
  if router.pad == nil or router.pad == pad then
    set(router, router.devices:source("pad", pad), control, value, 0, readings)
    router:deliver()
  end
end

--- A key went down or up. Repeats, and keys that cannot be bound, do nothing.
---@param key string As LÖVE or SDL2 names it.
---@param down boolean
function Feed:key(key, down)
  local control, value = Controls.find("key:" .. Check.type("key", key, "string")), level(down)
  if control then
    setOnHost(self.router, control, value, 0)
  end
end

---@param button integer|"left"|"right"|"middle"|"x1"|"x2" Numbers are LÖVE's: 2 is the right button.
---@param down boolean
function Feed:mouseButton(button, down)
  local name = type(button) == "number" and ("%.10g"):format(button) or button
  setOnHost(self.router, namedButton("mouse:", name), level(down), 0)
end

local MOUSE_MOTION, MOUSE_WHEEL = assert(Controls.find("mouse:motion")), assert(Controls.find("mouse:wheel"))

---@param dx number Pixels to the right.
---@param dy number Pixels down.
function Feed:mouseMotion(dx, dy)
  checkMotion(dx, dy)
  local router = self.router
  router:motion(MOUSE_MOTION, dx, -dy)
  router.mouseX, router.mouseY = router.mouseX + dx, router.mouseY + dy
  if Math.length(router.mouseX, router.mouseY) >= DELIBERATE_PIXELS then
    router:use({ MOUSE_MOTION })
  end
  router:deliver()
end

local function tapWheel(router, amount, negative, positive)
  if amount ~= 0 then
    local source, control = router.devices:source("host"), Controls.find(amount < 0 and negative or positive)
    set(router, source, control, 1, 0, { control, MOUSE_WHEEL })
    set(router, source, control, 0, 0)
  end
end

--- The wheel turned. It is a motion, and also one tap of a button such as "mouse:wheelup".
---@param dx number To the right.
---@param dy number Away from the user.
function Feed:mouseWheel(dx, dy)
  checkMotion(dx, dy)
  self.router:motion(MOUSE_WHEEL, dx, dy)
  tapWheel(self.router, dx, "mouse:wheelleft", "mouse:wheelright")
  tapWheel(self.router, dy, "mouse:wheeldown", "mouse:wheelup")
  self.router:deliver()
end

---@param pad any Whatever tells the pad from others: an instance id, a LÖVE Joystick.
---@param button string
---@param down boolean
function Feed:padButton(pad, button, down)
  setOnPad(self.router, pad, namedButton("pad:", button), level(down))
end

---@param pad any
---@param axis string
---@param value number From -1 to 1, with down positive as in SDL2 and LÖVE; a trigger from 0 to 1.
function Feed:padAxis(pad, axis, value)
  local control, readings = named("axis", "pad:", axis), nil
  value = math.max(-1, math.min(1, Check.number("value", value, -AXIS_LIMIT, AXIS_LIMIT)))
  if control.kind == "axis" then
    local name = control.name
    value = name:sub(-1) == "y" and -value or value
    readings = { control, Controls.find(name .. (value < 0 and "-" or "+")), Controls.find(name:sub(1, -2) .. "xy") }
  elseif not control.name:find("trigger") then
    Check.fail(Check.mismatch("axis", "an axis or a trigger", axis))
  end
  setOnPad(self.router, pad, control, value, readings)
end

local function forget(router, kind, id)
  checkId(kind, id)
  router.devices:remove(function(source)
    return source.kind == kind and source.id == id
  end)
  router:settle()
end

--- A pad was unplugged: all that it held is released.
---@param pad any
function Feed:padRemoved(pad)
  forget(self.router, "pad", pad)
end

--- Releases every control. Call it when the window loses focus.
function Feed:releaseAll()
  self.router.devices.sources = {}
  self.router:settle()
end

---@param name string Bound as "virtual:NAME".
---@param down boolean
function Feed:virtualButton(name, down)
  setOnHost(self.router, named("name", "virtual:", name), level(down), 0)
end

--- Holds a virtual stick or slider. Anything past length 1 is full tilt.
---@param name string
---@param x number Right.
---@param y? number Up.
function Feed:virtualAxis(name, x, y)
  Check.number("x", x, -MOTION_LIMIT, MOTION_LIMIT)
  Check.number("y", y or 0, -MOTION_LIMIT, MOTION_LIMIT)
  setOnHost(self.router, named("name", "virtual:", name), x, y or 0)
end

---@param name string
---@param dx number Right.
---@param dy number Up.
function Feed:virtualMotion(name, dx, dy)
  checkMotion(dx, dy)
  local control = named("name", "virtual:", name)
  self.router:motion(control, dx, dy)
  if dx ~= 0 or dy ~= 0 then
    self.router:use({ control })
  end
  self.router:deliver()
end

--- The size of the screen in the units of touches. It starts at 1 by 1.
---@param width number
---@param height number
function Feed:setScreenSize(width, height)
  Check.number("width", width, 1)
  self.router.width, self.router.height = width, Check.number("height", height, 1)
end

local function smallestAreaAt(areas, x, y)
  local best, bestSize = nil, math.huge
  for name, area in pairs(areas) do
    local edges = area.edges
    local size = (edges[3] - edges[1]) * (edges[4] - edges[2])
    local inside = x >= edges[1] and y >= edges[2] and x <= edges[3] and y <= edges[4]
    if inside and (size < bestSize or (size == bestSize and name < best)) then
      best, bestSize = name, size
    end
  end
  return best
end

local function checkTouch(finger, x, y)
  checkId("finger", finger)
  Check.number("x", x, -MOTION_LIMIT, MOTION_LIMIT)
  Check.number("y", y, -MOTION_LIMIT, MOTION_LIMIT)
end

--- A finger came down. It belongs to the touch area under it until it lifts.
---@param finger any
---@param x number From the left.
---@param y number From the top.
function Feed:touchPressed(finger, x, y)
  checkTouch(finger, x, y)
  local router = self.router
  forget(router, "finger", finger)
  local name = smallestAreaAt(router.layout.areas, x / router.width, y / router.height)
  if name then
    local source, area = router.devices:source("finger", finger), router.layout.areas[name]
    source.area, source.areaName, source.x, source.y = area, name, x, y
    if area.type == "button" then
      set(router, source, area.control, 1, 0)
    else
      router:use({ area.control })
    end
    router:deliver()
  end
end

---@param finger any
---@param x number
---@param y number
function Feed:touchMoved(finger, x, y)
  checkTouch(finger, x, y)
  local router = self.router
  local source = router.devices:find("finger", finger)
  if not source then
    return
  end
  local area = router.layout.areas[source.areaName]
  local right, up = (x - source.x) / router.height, (source.y - y) / router.height
  if area.type == "stick" then
    set(router, source, area.control, right / area.radius, up / area.radius)
  elseif area.type == "drag" then
    source.x, source.y = x, y
    router:motion(area.control, right, up)
  end
  router:deliver()
end

---@param finger any
function Feed:touchReleased(finger)
  forget(self.router, "finger", finger)
end

return Feed
