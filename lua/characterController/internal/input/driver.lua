--- Writes to a character's input buffer. It writes only changes, so an idle mapper leaves the buffer to others.
---@class InputDriver
---@field character? Character
---@field private pressed table<string, true?>
---@field private right number
---@field private forward number
local Driver = {}
Driver.__index = Driver

---@param character? Character Without one, nothing is written.
---@return InputDriver
function Driver.new(character)
  return setmetatable({ character = character, pressed = {}, right = 0, forward = 0 }, Driver)
end

--- Makes the buffer agree with the devices again.
---@param actions table<string, any> Those that the mapper has.
function Driver:resync(actions)
  local character = self.character
  if character and not character.despawned then
    local buffer = character.input
    for action in pairs(actions) do
      if buffer:knows(action) then
        (self.pressed[action] and buffer.press or buffer.release)(buffer, action)
      end
    end
    buffer:setMove(self.right, self.forward)
  end
end

--- A restore brings back the keys of its time. They stand until the first tick that is no resimulation.
---@param sim Simulation
function Driver.resyncAll(sim)
  if sim.restored and not sim.resimulating then
    sim.restored = false
    for driver, router in pairs(sim.drivers) do
      driver:resync(router.layout.actions)
    end
  end
end

local function bufferOf(driver)
  local character = driver.character
  if character then
    Driver.resyncAll(character.sim)
  end
  return character and not character.despawned and character.input
end

---@param action string
---@param down boolean
function Driver:button(action, down)
  local buffer, wasPressed = bufferOf(self), self.pressed[action]
  self.pressed[action] = nil
  if not buffer or not buffer:knows(action) then
    return
  elseif down then
    self.pressed[action] = true
    buffer:press(action)
  elseif wasPressed then
    buffer:release(action)
  end
end

---@param right number
---@param forward number
function Driver:move(right, forward)
  local buffer = bufferOf(self)
  if buffer and (right ~= self.right or forward ~= self.forward) then
    self.right, self.forward = right, forward
    buffer:setMove(right, forward)
  end
end

---@param right number Degrees.
---@param up number
function Driver:look(right, up)
  local buffer = bufferOf(self)
  if buffer and (right ~= 0 or up ~= 0) then
    buffer:look(-right, up)
  end
end

--- Takes back everything that this driver holds.
function Driver:letGo()
  for action in pairs(self.pressed) do
    self:button(action, false)
  end
  self:move(0, 0)
end

return Driver
