--- What is physically held. Each pad and each finger is a source of its own, as is the rest together.
---@class InputDevices
---@field sources table[]
---@field allowed? table<InputDevice, boolean> The devices that are read; all of them if nil.
local Devices = {}
Devices.__index = Devices

---@return InputDevices
function Devices.new()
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

return Devices
