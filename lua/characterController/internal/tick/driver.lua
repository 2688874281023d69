--- Writes to a character's input buffer. It writes only changes, so an idle mapper leaves the buffer to others.
require("characterController.noJit")()

local Buffer = require("characterController.internal.tick.buffer")
local View = require("characterController.internal.body.view")

---@class InputDriver
---@field character? Character
---@field private pressed table<string, true?>
---@field private right number
---@field private forward number
---@field private turn? fun(seconds: number) Turns the look as the sticks ask, if that is done tick by tick.
---@field private turnedAt? number The character's time when it last did,
---@field private turnedYaw number and how far.
---@field private turnedPitch number
local Driver = {}
Driver.__index = Driver

---@param character? Character Without one, nothing is written.
---@param turn? fun(seconds: number)
---@return InputDriver
function Driver.new(character, turn)
  local driver = { character = character, pressed = {}, right = 0, forward = 0, turnedYaw = 0, turnedPitch = 0 }
  driver.turn = turn
  return setmetatable(driver, Driver)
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

--- A restore brings back the keys of its time. They stand until the first tick that is no resimulation, and
--- whose input no command has settled.
---@param sim Simulation
---@param capturing? Character One whose command is about to be made anew.
function Driver.resyncAll(sim, capturing)
  if sim.restored and not sim.resimulating then
    sim.restored = false
    for driver, router in pairs(sim.drivers) do
      driver.turnedAt = nil
      if driver.character ~= capturing and Buffer.isCommanded(driver.character.input) then
        sim.restored = true
      else
        driver:resync(router.layout.actions)
      end
    end
  end
end

--- Makes the sticks' turn of the coming tick, once.
---@private
function Driver:turnOnce()
  local character = self.character --[[@as Character]]
  local state = character._core.state
  if self.turn and self.turnedAt ~= state.time and not Buffer.isCommanded(character.input) then
    local yaw, pitch = state.yaw, state.pitch
    self.turn(character.sim.dt)
    self.turnedAt, self.turnedYaw, self.turnedPitch = state.time, state.yaw - yaw, state.pitch - pitch
  end
end

--- For the start of each of its character's ticks.
function Driver:beginTick()
  local character = self.character
  if character and not character.sim.resimulating then
    self:turnOnce()
    View.spreadLook(character._core, self.turnedYaw, self.turnedPitch)
    self.turnedYaw, self.turnedPitch = 0, 0
  end
end

--- Writes now what it would at the start of the next tick, so that a command holds it.
---@param character Character The one that captures.
function Driver:writeAhead(character)
  if character == self.character and not character.sim.resimulating then
    Driver.resyncAll(character.sim, character)
    self:turnOnce()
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
