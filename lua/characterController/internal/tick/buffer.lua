--- What a player or an AI wants of one character. Writes are kept until the next tick reads them.
local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local State = require("characterController.internal.body.state")
local limitInput = require("characterController.native").limitInput

---@class InputBuffer
---@field package core CharacterCore
local Buffer = {}
Buffer.__index = Buffer

local NAME = "a character's input"

-- More presses than this between two ticks are a paused game's, and would replay as a burst.
local MOST_QUEUED = 4

---@param core CharacterCore
---@return InputBuffer
function Buffer.new(core)
  return setmetatable({ core = core }, Buffer)
end

--- Lets a tick see the writes since the last: one press of each action, and a tap as down for this tick.
---@param state CharacterState
function Buffer.latch(state)
  local input = state.input
  for action in pairs(input.down) do
    input.down[action] = input.held[action]
  end
  input.changed = false
  for action, presses in pairs(input.queued) do
    input.down[action], input.pressedAt[action] = true, state.time
    input.queued[action] = presses > 1 and presses - 1 or nil
    input.changed = true
  end
end

--- A misspelt action would otherwise read as one that is never pressed.
---@param buffer InputBuffer
---@param action string
---@return CharacterState
local function stateFor(buffer, action)
  local actions = buffer.core.sim.registry.actions
  if not actions[action] then
    Check.choice("action", action, actions)
  end
  return buffer.core.state
end

--- Whether the simulation has this action.
---@param action string
---@return boolean
function Buffer:knows(action)
  return self.core.sim.registry.actions[action] ~= nil
end

-- A call with a dot lacks its last argument, so `setMove`, which games call on every tick, needs its guard only here.
local refuseMove = Check.guarded("setMove", NAME, function(_, right, forward)
  Check.number("right", right)
  Check.number("forward", forward)
end)

--- Relative to the yaw, and kept until changed. A length over 1 is cut to 1.
---@param right number
---@param forward number
function Buffer:setMove(right, forward)
  local input = forward and self.core.state.input
  if not (input and right == input.right and forward == input.forward) then
    local x, z = limitInput(right, forward)
    if not (x and z) then
      return refuseMove(self, right, forward)
    end
    input.right, input.forward = x, z
  end
  if input.world then
    input.world = nil
  end
end

--- A move along the character's axes, which stays the same when the view turns. It is kept until this or `setMove` is
--- called again. A length over 1 is cut to 1.
---@param x number
---@param z number
function Buffer:setWorldMove(x, z)
  local cutX, cutZ = limitInput(Check.number("x", x), Check.number("z", z))
  Buffer.putWorldMove(self.core.state, cutX --[[@as number]], cutZ --[[@as number]])
end

--- The same with no check and no cut.
---@param state CharacterState
---@param x number
---@param z number
function Buffer.putWorldMove(state, x, z)
  local world = state.input.world or {}
  state.input.world, world.x, world.z = world, x, z
  Axes.setYaw(state, state.yaw)
end

--- Relative to the yaw, however it was given.
---@return number right
---@return number forward
function Buffer:getMove()
  local input = self.core.state.input
  return input.right, input.forward
end

--- Holds an action until `release`. Pressing one that is held does nothing, so key repeat is harmless.
---@param action string
function Buffer:press(action)
  local input = stateFor(self, action).input
  if not input.held[action] then
    input.held[action], input.changed = true, true
    input.queued[action] = math.min((input.queued[action] or 0) + 1, MOST_QUEUED)
  end
end

---@param action string
function Buffer:release(action)
  local input = self.core.state.input
  if input.held[action] then
    input.held[action], input.changed = nil, true
  else
    Check.choice("action", action, self.core.sim.registry.actions)
  end
end

--- Takes effect at once, so that a camera does not wait for a tick. The pitch stops at straight up and down.
---@param yaw number Degrees; positive turns left.
---@param pitch? number Degrees; positive looks up. Kept if left out.
function Buffer:setLook(yaw, pitch)
  local state = self.core.state
  yaw, pitch = Check.number("yaw", yaw), Check.number("pitch", Check.default(pitch, state.pitch))
  state.pitch = math.max(-90, math.min(pitch, 90)) + 0.0
  Axes.setYaw(state, yaw + 0.0)
end

---@param dYaw number
---@param dPitch? number
function Buffer:look(dYaw, dPitch)
  local state = self.core.state
  self:setLook(state.yaw + Check.number("dYaw", dYaw), state.pitch + Check.number("dPitch", Check.default(dPitch, 0)))
end

--- Whether the action is down in this tick.
---@param action string
---@return boolean
function Buffer:isDown(action)
  return stateFor(self, action).input.down[action] == true
end

--- Whether it was pressed in this tick or the last `seconds`, and not consumed.
---@param action string
---@param seconds number
---@return boolean
function Buffer:isBuffered(action, seconds)
  local state = stateFor(self, action)
  Check.number("seconds", seconds, 0)
  local pressedAt = state.input.pressedAt[action]
  return pressedAt ~= nil and state.time - pressedAt <= seconds + State.ROUNDING
end

--- Whether it was pressed in this tick, and not consumed.
---@param action string
---@return boolean
function Buffer:wasPressed(action)
  local state = stateFor(self, action)
  return state.input.pressedAt[action] == state.time
end

--- Uses up the last press, so that it does one thing.
---@param action string
function Buffer:consume(action)
  stateFor(self, action).input.pressedAt[action] = nil
end

Check.guardMethods(Buffer, NAME, "latch", "putWorldMove", "setMove")

return Buffer
