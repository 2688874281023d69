--- The bytes of a command, which is one tick's input. It uses only arithmetic that is exact in a double, so every
--- interpreter and machine agrees. Numbers of several bytes have their highest byte first.
---
---   1       the version (3 bits), a serial number (3), whether the move is a world move (1), the pitch's sign (1)
---   2, 3    the move's two parts
---   4, 5    the yaw
---   6-10    the pitch's size (14 bits), and a digit for each built-in action (26)
---   ...     only with other actions: a fingerprint of their names (2 bytes), and a byte for every two digits
---   last 2  the check
local Check = require("characterController.internal.base.check")

local CommandFormat = {}

local byte, char, floor = string.byte, string.char, math.floor

---@class Command
---@field serial integer It tells a repeated command from a second one with the same presses.
---@field world boolean Whether the move is along the axes.
---@field x number
---@field z number
---@field yaw number
---@field pitch number
---@field digits integer[] For each action of the layout: twice its presses or `CONSUMED`, and 1 more if it is held.

--- The actions of a simulation, in the order in which a command has them.
---@class CommandLayout
---@field actions string[]
---@field fingerprint string
---@field size integer

local VERSION, SHORTEST, BUILT_IN = 1, 12, 7

--- More presses than this between two ticks are a paused game's, and would replay as a burst.
CommandFormat.MOST_PRESSES = 4

--- In place of a count of presses: there is none, and a script has used up the last.
CommandFormat.CONSUMED = CommandFormat.MOST_PRESSES + 1

CommandFormat.SERIALS = 8

local DIGITS = 2 * (CommandFormat.CONSUMED + 1)
local PITCH_PLACE = 2 ^ 26

-- Steps in a degree, and in a full move. Halves, thirds, quarters, fifths and tenths of both are whole steps.
local ANGLE_STEPS, MOVE_STEPS = 180, 120

-- Steps. Rounding leaves a move of length 1 within 0.71 of a full one, and all of those count as full.
local FULL_MOVE = MOVE_STEPS - 0.75

-- Steps. What rounding leaves of an angle stays under a half, so that it alone never changes the next rounding.
local MOST_LEFT = 0.499999

-- The largest prime of two bytes. No change of one byte is a multiple of it, so the check finds them all.
local PRIME = 65521

--- The first `count` bytes as one number, modulo the prime.
---@param bytes string
---@param count integer
---@return integer
local function remainder(bytes, count)
  local rest = count % PRIME
  for i = 1, count - 1, 2 do
    local high, low = byte(bytes, i, i + 1)
    rest = (rest * 65536 + high * 256 + low) % PRIME
  end
  return count % 2 == 1 and (rest * 256 + byte(bytes, count)) % PRIME or rest
end

---@param number number
---@param count integer
---@return string
local function bytesOf(number, count)
  return count == 0 and "" or bytesOf(floor(number / 256), count - 1) .. char(floor(number % 256))
end

--- The bytes, followed by their check.
---@param bytes string
---@return string
function CommandFormat.seal(bytes)
  return bytes .. bytesOf(remainder(bytes, #bytes), 2)
end

---@param actions string[] The built-in ones, and then the others in order of name.
---@return CommandLayout
function CommandFormat.layout(actions)
  local names = table.concat(actions, "\0", BUILT_IN + 1)
  local fingerprint = #actions > BUILT_IN and bytesOf(remainder(names, #names), 2) or ""
  local size = SHORTEST + #fingerprint + math.ceil((#actions - BUILT_IN) / 2)
  return { actions = actions, fingerprint = fingerprint, size = size }
end

---@param number number
---@return integer
local function round(number)
  return number < 0 and -floor(0.5 - number) or floor(number + 0.5)
end

--- The nearest angle that a command holds, and the degrees that this leaves over.
---@param degrees number
---@return number rounded
---@return number left
function CommandFormat.roundAngle(degrees)
  local steps = math.fmod(degrees, 360) * ANGLE_STEPS
  local whole = round(steps)
  return whole / ANGLE_STEPS, math.max(-MOST_LEFT, math.min(steps - whole, MOST_LEFT)) / ANGLE_STEPS
end

---@param i integer
---@param j integer
---@return number x
---@return number z
---@return boolean settled Whether that move rounds to these steps again.
local function moveOf(i, j)
  local square = i * i + j * j
  if square < FULL_MOVE * FULL_MOVE then
    return i / MOVE_STEPS, j / MOVE_STEPS, true
  end
  local length = math.sqrt(square)
  local x, z = i / length, j / length
  return x, z, (x * MOVE_STEPS - i) ^ 2 <= 0.25 and (z * MOVE_STEPS - j) ^ 2 <= 0.25
end

--- Each pass comes nearer to the length of a full move, so there are only a few.
---@param x number
---@param z number
---@return integer
---@return integer
local function stepsOf(x, z)
  local i, j = round(x * MOVE_STEPS), round(z * MOVE_STEPS)
  local nextX, nextZ, settled = moveOf(i, j)
  if settled then
    return i, j
  end
  return stepsOf(nextX, nextZ)
end

---@param layout CommandLayout
---@param command Command
---@return string
function CommandFormat.write(layout, command)
  local digits, builtIn, others = command.digits, 0, ""
  for i = BUILT_IN, 1, -1 do
    builtIn = builtIn * DIGITS + digits[i]
  end
  for i = BUILT_IN + 1, #layout.actions, 2 do
    others = others .. char(digits[i] + (layout.actions[i + 1] and digits[i + 1] * DIGITS or 0))
  end
  local i, j = stepsOf(command.x, command.z)
  local yaw, pitch = round(command.yaw * ANGLE_STEPS) % (360 * ANGLE_STEPS), round(command.pitch * ANGLE_STEPS)
  local first = VERSION * 32 + command.serial * 4 + (command.world and 2 or 0) + (pitch < 0 and 1 or 0)
  local head = char(first, i + MOVE_STEPS, j + MOVE_STEPS, floor(yaw / 256), yaw % 256)
  return CommandFormat.seal(head .. bytesOf(math.abs(pitch) * PITCH_PLACE + builtIn, 5) .. layout.fingerprint .. others)
end

--- The serial number of a command that has been read.
---@param bytes string
---@return integer
function CommandFormat.serialOf(bytes)
  return floor((byte(bytes) or 0) / 4) % CommandFormat.SERIALS
end

--- Raises an error unless the bytes are a whole command of this version, for these actions.
---@param layout CommandLayout
---@param bytes any
local function checkFrame(layout, bytes)
  if type(bytes) ~= "string" then
    Check.fail(Check.mismatch("command", "a string from input:capture", bytes))
  end
  local size = #bytes
  local first, high, low = byte(bytes), byte(bytes, size - 1, size)
  local sealed = size >= SHORTEST and remainder(bytes, size - 2) == high * 256 + low
  if size ~= layout.size and not sealed then
    local fault = size < layout.size and "short" or "long"
    Check.fail("command: it is too %s: expected %d bytes from input:capture, got %d", fault, layout.size, size)
  elseif first < VERSION * 32 or first >= (VERSION + 1) * 32 then
    local version, cause = floor(first / 32), sealed and "it has" or "it is damaged, or has"
    Check.fail("command: %s version %d of the format, and this release reads version %d", cause, version, VERSION)
  elseif not sealed then
    Check.fail("command: it is damaged: the check does not match")
  elseif size ~= layout.size or size > SHORTEST and bytes:sub(11, 12) ~= layout.fingerprint then
    Check.fail("command: it was captured with other actions than these: %s", table.concat(layout.actions, ", "))
  end
end

--- Fills in the digits of the actions from `first` to `last`.
---@param digits integer[]
---@param first integer
---@param last integer
---@param number integer
local function readDigits(digits, first, last, number)
  for i = first, last do
    digits[i], number = number % DIGITS, number < DIGITS and 0 or floor(number / DIGITS)
  end
  if number > 0 then
    Check.fail("command: it asks for more presses than a player can make")
  end
end

--- Fills `command`, or raises an error.
---@param layout CommandLayout
---@param bytes any
---@param command Command
function CommandFormat.read(layout, bytes, command)
  checkFrame(layout, bytes)
  local first, i, j, yawHigh, yawLow, a, b, c, d, e = byte(bytes, 1, 10)
  local x, z, settled = moveOf(i - MOVE_STEPS, j - MOVE_STEPS)
  local yaw, pitch = yawHigh * 256 + yawLow, a * 64 + (b - b % 4) / 4
  if not settled then
    Check.fail("command: it asks for a move that is longer than 1")
  elseif yaw >= 360 * ANGLE_STEPS then
    Check.fail("command: it asks for a yaw of 360 degrees or more")
  elseif pitch > 90 * ANGLE_STEPS then
    Check.fail("command: it asks for a pitch past 90 degrees")
  end
  local digits, count = command.digits, #layout.actions
  readDigits(digits, 1, BUILT_IN, ((b % 4 * 256 + c) * 256 + d) * 256 + e)
  for action = BUILT_IN + 1, count, 2 do
    readDigits(digits, action, math.min(action + 1, count), byte(bytes, SHORTEST + (action - BUILT_IN + 1) / 2))
  end
  command.world, command.x, command.z = first % 4 >= 2, x, z
  command.yaw, command.pitch = yaw / ANGLE_STEPS, (first % 2 == 1 and 0 - pitch or pitch) / ANGLE_STEPS
end

return CommandFormat
