--- Follows a character's input and view, so that the writes of scripts show.
require("characterController.noJit")()

local Log = require("characterController.internal.recording.log")

local Input = {}

local headOf, note = Log.headOf, Log.note

--- What was last seen. False stands for nil, so that no table has to grow again.
---@class SeenInput
---@field right number|false False while the move is given along the axes.
---@field forward number|false
---@field x number|false That move, if it is.
---@field z number|false
---@field yaw number|false
---@field pitch number|false
---@field command string|false
---@field commandAt number|false
---@field settled InputState|false The state's input, unless the next tick had buttons to take in.
---@field held table<string, boolean>
---@field queued table<string, integer|false>
---@field presses integer How many actions had a press that was not consumed,
---@field pressed string[] which they were,
---@field pressedAt number[] and since when.
---@field move Head
---@field worldMove Head
---@field look Head
---@field heads table The others, for `Log.headOf`.

---@param id string
---@return SeenInput
function Input.new(id)
  ---@type table<string, any>
  local seen = { held = {}, queued = {}, presses = 0, pressed = {}, pressedAt = {}, heads = {} }
  for _, key in ipairs({ "right", "forward", "x", "z", "yaw", "pitch", "command", "commandAt", "settled" }) do
    seen[key] = false
  end
  for _, kind in ipairs({ "move", "worldMove", "look" }) do
    seen[kind] = Log.newHead(kind, id)
  end
  return seen
end

---@param seen SeenInput
---@param core CharacterCore
---@param log? Log
local function followButtons(seen, core, log)
  local input, actions = core.state.input, core.sim.registry.actionList
  for i = 1, #actions do
    local action = actions[i]
    local held, queued = input.held[action] or false, input.queued[action] or false
    if log and held ~= (seen.held[action] or false) then
      note(log, headOf(seen.heads, "hold", core.id, action), held and 1 or 0)
    end
    if log and queued ~= (seen.queued[action] or false) then
      note(log, headOf(seen.heads, "queue", core.id, action), queued or 0)
    end
    seen.held[action], seen.queued[action] = held, queued
  end
  seen.settled = not input.changed and input
end

---@param seen SeenInput
---@param core CharacterCore
---@param log? Log
local function followPresses(seen, core, log)
  local pressedAt, actions, presses = core.state.input.pressedAt, core.sim.registry.actionList, 0
  for i = 1, log and seen.presses or 0 do
    if pressedAt[seen.pressed[i]] ~= seen.pressedAt[i] then
      note(log --[[@as Log]], headOf(seen.heads, "consume", core.id, seen.pressed[i]))
    end
  end
  for i = 1, #actions do
    local action = actions[i]
    if pressedAt[action] then
      presses = presses + 1
      seen.pressed[presses], seen.pressedAt[presses] = action, pressedAt[action]
    end
  end
  seen.presses = presses
end

---@param seen SeenInput
---@param core CharacterCore
---@param log? Log
local function followCommand(seen, core, log)
  local input = core.state.input
  local command, time = input.command or false, input.commandAt or false
  if log and (command ~= seen.command or time ~= seen.commandAt) then
    Log.noteEntry(log, { "lastCommand", core.id, time or 0, command or "" })
  end
  seen.command, seen.commandAt = command, time
end

--- Brings `seen` up to date, and adds to the log the entries that would make the same changes.
---@param seen SeenInput
---@param core CharacterCore
---@param log? Log None for the library's own changes, which a replay makes by itself.
function Input.follow(seen, core, log)
  local state = core.state
  local input = state.input
  local world = input.world
  if world then
    if world.x ~= seen.x or world.z ~= seen.z then
      seen.right, seen.x, seen.z = false, world.x, world.z
      if log then
        note(log, seen.worldMove, world.x, world.z)
      end
    end
  elseif input.right ~= seen.right or input.forward ~= seen.forward then
    seen.x, seen.right, seen.forward = false, input.right, input.forward
    if log then
      note(log, seen.move, input.right, input.forward)
    end
  end
  if state.yaw ~= seen.yaw or state.pitch ~= seen.pitch then
    seen.yaw, seen.pitch = state.yaw, state.pitch
    if log then
      note(log, seen.look, state.yaw, state.pitch)
    end
  end
  if input.command or seen.command then
    followCommand(seen, core, log)
  end
  -- A write to a button sets `changed`, a tick makes presses only while that is set, and a load brings a new table.
  if input.changed or input ~= seen.settled then
    followButtons(seen, core, log)
    return followPresses(seen, core, log)
  end
  for i = 1, seen.presses do
    if input.pressedAt[seen.pressed[i]] ~= seen.pressedAt[i] then
      return followPresses(seen, core, log)
    end
  end
end

return Input
