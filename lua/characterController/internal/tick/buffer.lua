--- What a player or an AI wants of one character. Writes are kept until the next tick reads them.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Correction = require("characterController.internal.body.correction")
local State = require("characterController.internal.body.state")
local limitInput = require("characterController.native").limitInput
local packCommand = require("characterController.native").packCommand
local unpackCommand = require("characterController.native").unpackCommand

--- What only the end that captures knows is kept here, as both ends must have the same state.
---@class InputBuffer
---@field package core CharacterCore
---@field package yawLeft? number Degrees that rounding has left over, which the next capture adds.
---@field package pitchLeft? number
---@field package consumedAt? table<string, number> When a script last used up each action's press between two ticks.
---@field package commandedAt? number When a command was last captured or applied.
local Buffer = {}
Buffer.__index = Buffer

local NAME = "a character's input"

local WRITES = { "setMove", "setWorldMove", "press", "release", "setLook", "look", "consume", "apply", "capture" }

-- More presses than this between two ticks are a paused game's, and would replay as a burst.
local MOST_QUEUED = 4

-- A command has a digit for each action: twice its presses, and 1 more if it is held. `CONSUMED` stands in for the
-- presses when there are none and a script has used up the last. Its serial number tells a second command with the same
-- presses from a repeat of the first.
local CONSUMED, SERIALS = MOST_QUEUED + 1, 8

-- Scratch space, with no meaning between calls.
---@type integer[]
local digits = {}

---@param core CharacterCore
---@return InputBuffer
function Buffer.new(core)
  local buffer, original = setmetatable({ core = core }, Buffer), core.input
  if original then -- This one is a prediction's.
    buffer.yawLeft, buffer.pitchLeft = original.yawLeft, original.pitchLeft
  end
  return buffer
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

---@param state CharacterState
---@param yaw number
---@param pitch number
local function putLook(state, yaw, pitch)
  state.pitch = math.max(-90, math.min(pitch, 90)) + 0.0
  Axes.setYaw(state, yaw + 0.0)
end

--- Takes effect at once, so that a camera does not wait for a tick. The pitch stops at straight up and down.
---@param yaw number Degrees; positive turns left.
---@param pitch? number Degrees; positive looks up. Kept if left out.
function Buffer:setLook(yaw, pitch)
  local state = self.core.state
  putLook(state, Check.number("yaw", yaw), Check.number("pitch", Check.default(pitch, state.pitch)))
  if self.core.corrections then
    Correction.endLook(self.core)
  end
  if self.yawLeft then
    self.yawLeft, self.pitchLeft = 0, pitch and 0 or self.pitchLeft
  end
end

---@param dYaw number
---@param dPitch? number
function Buffer:look(dYaw, dPitch)
  local state = self.core.state
  local yaw = Check.number("yaw", state.yaw + Check.number("dYaw", dYaw))
  putLook(state, yaw, state.pitch + Check.number("dPitch", Check.default(dPitch, 0)))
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
  return Buffer.isWaiting(stateFor(self, action), action, Check.number("seconds", seconds, 0))
end

--- The same with no check.
---@param state CharacterState
---@param action string
---@param seconds number
---@return boolean
function Buffer.isWaiting(state, action, seconds)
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

---@param buffer InputBuffer
---@param action string
local function noteConsumed(buffer, action)
  buffer.consumedAt = buffer.consumedAt or {}
  buffer.consumedAt[action] = buffer.core.state.time
end

--- Uses up the last press, so that it does one thing.
---@param action string
function Buffer:consume(action)
  local pressedAt = stateFor(self, action).input.pressedAt
  -- Both ends run what happens in a tick, so only a call between ticks belongs in a command.
  if pressedAt[action] and not self.core.sim.ticking then
    noteConsumed(self, action)
  end
  pressedAt[action] = nil
end

--- Writes the actions that `digits` has.
---@param buffer InputBuffer
---@param input InputState
---@param actions string[]
---@param repeated boolean Whether a tick has had its presses already.
---@return boolean pressing Whether they do more than hold and release.
local function putActions(buffer, input, actions, repeated)
  local held, queued, given, pressing = input.held, input.queued, digits, false
  for i = 1, #actions do
    local digit = given[i]
    if digit > 0 or held[actions[i]] or queued[actions[i]] then
      local action = actions[i]
      local isHeld, presses = digit % 2 == 1 or nil, repeated and queued[action] or nil
      if digit > 1 and not repeated then
        presses, input.pressedAt[action] = digit < 2 * CONSUMED and math.floor(digit / 2) or nil, nil
        if not presses then
          noteConsumed(buffer, action)
        end
      end
      -- A button that is held and was not down has been pressed in a command that got lost.
      presses = presses or isHeld and not input.down[action] and 1 or nil
      if isHeld ~= held[action] or presses ~= queued[action] then
        held[action], queued[action], input.changed = isHeld, presses, true
      end
      pressing = pressing or digit > 1
    end
  end
  return pressing
end

-- A server calls `apply` for every player on every tick, so it too has its guard only here.
local refuseCommand = Check.guarded("apply", NAME, function(_, command, problem)
  if not problem or type(command) ~= "string" then
    Check.fail(Check.mismatch("command", "a string from input:capture", command))
  end
  Check.fail("command: %s", problem)
end)

--- Makes a string from `capture` the next tick's input. A bad one raises an error and changes nothing. The same one
--- again, in place of one that was lost, holds the same buttons and presses none.
---@param command string
function Buffer:apply(command)
  local core = command and self.core
  if not core then
    return refuseCommand(self, command)
  end
  local state, registry = core.state, core.sim.registry
  local input, actions = state.input, registry.actionList
  local problem, world, x, z, yaw, pitch, _, idle = unpackCommand(registry.otherActions, #actions, digits, command)
  if problem then
    return refuseCommand(self, command, problem)
  end
  local last, now = input.command, state.time
  local repeated = command == last and input.commandAt ~= now
  local pressing = (not idle or next(input.held) or next(input.queued)) and putActions(self, input, actions, repeated)
  if (pressing or last) and not repeated then
    input.command, input.commandAt = pressing and command or nil, pressing and now or nil
  end
  if world then
    input.world = input.world or {}
    input.world.x, input.world.z = x, z
  else
    input.right, input.forward = x, z
    if input.world then
      input.world = nil
    end
  end
  state.pitch, self.commandedAt = pitch, now
  Axes.replaceYaw(state, yaw)
end

--- The serial number of a command with presses. It counts ticks, and is never that of an earlier tick's last command.
---@param core CharacterCore
---@return integer
local function serialFor(core)
  local state, registry = core.state, core.sim.registry
  local _, _, _, _, _, _, last = unpackCommand(registry.otherActions, #registry.actionList, {}, state.input.command)
  if last and state.input.commandAt == state.time then
    return last
  end
  local serial = math.floor(math.min(math.abs(state.time) * core.sim.tickRate + 0.5, 0x10000000000000)) % SERIALS
  return serial == last and (serial + 1) % SERIALS or serial
end

--- Fills in `digits`.
---@param buffer InputBuffer
---@param actions string[]
---@return boolean pressing
local function takeActions(buffer, actions)
  local state, consumedAt, pressing = buffer.core.state, buffer.consumedAt, false
  local input = state.input
  for i, action in ipairs(actions) do
    local presses = input.queued[action] and math.floor(math.max(0, math.min(input.queued[action], MOST_QUEUED))) or 0
    if presses == 0 and input.held[action] and not input.down[action] then
      presses = 1
    elseif presses == 0 and consumedAt and consumedAt[action] == state.time and not input.pressedAt[action] then
      presses = CONSUMED
    end
    digits[i], pressing = 2 * presses + (input.held[action] and 1 or 0), pressing or presses > 0
  end
  return pressing
end

---@param buffer InputBuffer
---@return string command
---@return number yawLeft
---@return number pitchLeft
local function pack(buffer)
  local core = buffer.core
  local state, registry = core.state, core.sim.registry
  local input, world, actions = state.input, state.input.world, registry.actionList
  local serial = takeActions(buffer, actions) and serialFor(core) or 0
  local x, z = world and world.x or input.right, world and world.z or input.forward
  local yaw, pitch = state.yaw + (buffer.yawLeft or 0), state.pitch + (buffer.pitchLeft or 0)
  return packCommand(registry.otherActions, #actions, digits, serial, world ~= nil, x, z, yaw, pitch)
end

--- The next tick's input as a short string. The character's own input is rounded to what that holds, so it runs the
--- same tick as one that is given the string.
---@return string
function Buffer:capture()
  for driver in pairs(self.core.sim.drivers) do
    driver:writeAhead(self.core.handle)
  end
  local command, yawLeft, pitchLeft = pack(self)
  self.yawLeft, self.pitchLeft = yawLeft, pitchLeft
  self:apply(command)
  return command
end

--- Whether a command has settled the coming tick's input, so that no mapper may add to it.
---@param buffer InputBuffer
---@return boolean
function Buffer.isCommanded(buffer)
  return buffer.commandedAt == buffer.core.state.time
end

--- What rounding has left of the look, for a snapshot; nil if nothing.
---@param buffer InputBuffer
---@return { yaw: number, pitch: number }?
function Buffer.save(buffer)
  local yaw, pitch = buffer.yawLeft or 0, buffer.pitchLeft or 0
  return (yaw ~= 0 or pitch ~= 0) and { yaw = yaw, pitch = pitch } or nil
end

--- For when the character's state has been replaced.
---@param buffer InputBuffer
---@param left? { yaw: number, pitch: number } From `save`.
function Buffer.load(buffer, left)
  buffer.yawLeft, buffer.pitchLeft = left and left.yaw, left and left.pitch
  buffer.consumedAt, buffer.commandedAt = nil, nil
end

Check.guardMethods(
  Buffer,
  NAME,
  "latch",
  "putWorldMove",
  "isWaiting",
  "setMove",
  "apply",
  "isCommanded",
  "save",
  "load"
)

--- Methods for buffers whose writes must ask first. They go in `Buffer.__index` for as long as that is so, and at other
--- times cost nothing.
---@param mayChange fun(sim: Simulation, core: CharacterCore): boolean
---@return table
function Buffer.methodsAsking(mayChange)
  local methods = setmetatable({}, { __index = Buffer })
  for _, name in ipairs(WRITES) do
    local write = Buffer[name]
    methods[name] = function(self, first, second)
      -- The method itself refuses a call with a dot.
      if getmetatable(self) ~= Buffer or mayChange(self.core.sim, self.core) then
        return write(self, first, second)
      elseif name == "capture" then
        return (pack(self))
      end
    end
  end
  return methods
end

return Buffer
