--- A copy of a character's input and view, against which the writes of scripts show.
local Data = require("characterController.internal.base.data")

local Input = {}

---@class InputCopy
---@field input InputState
---@field yaw number
---@field pitch number

--- Makes `to` hold the input and the view of `from`.
---@param to InputCopy|CharacterState
---@param from InputCopy|CharacterState
function Input.assign(to, from)
  Data.assign(to.input, from.input)
  to.yaw, to.pitch = from.yaw, from.pitch
end

--- Brings the character's copy in `copies` up to date.
---@param copies table<string, InputCopy>
---@param character Character
function Input.remember(copies, character)
  local copy = copies[character.id] or { input = {} }
  copies[character.id] = copy
  Input.assign(copy, character.state)
end

--- The actions whose values differ, sorted so that equal runs give equal files.
---@param old table<string, any>
---@param new table<string, any>
---@return string[]
local function changedActions(old, new)
  local actions = {}
  for action, value in pairs(new) do
    actions[#actions + 1] = old[action] ~= value and action or nil
  end
  for action in pairs(old) do
    actions[#actions + 1] = new[action] == nil and action or nil
  end
  table.sort(actions)
  return actions
end

--- Adds the entries that turn `copy` into the character's input.
---@param entries Entry[]
---@param copy InputCopy
---@param character Character
function Input.addChanges(entries, copy, character)
  local id, state = character.id, character.state
  local old, new = copy.input, state.input
  if new.world then
    if not (old.world and old.world.x == new.world.x and old.world.z == new.world.z) then
      entries[#entries + 1] = { "worldMove", id, new.world.x, new.world.z }
    end
  elseif old.world or old.right ~= new.right or old.forward ~= new.forward then
    entries[#entries + 1] = { "move", id, new.right, new.forward }
  end
  if copy.yaw ~= state.yaw or copy.pitch ~= state.pitch then
    entries[#entries + 1] = { "look", id, state.yaw, state.pitch }
  end
  if new.changed then
    for _, action in ipairs(changedActions(old.held, new.held)) do
      entries[#entries + 1] = { "hold", id, action, new.held[action] and 1 or 0 }
    end
    for _, action in ipairs(changedActions(old.queued, new.queued)) do
      entries[#entries + 1] = { "queue", id, action, new.queued[action] or 0 }
    end
  end
  if old.command ~= new.command or old.commandAt ~= new.commandAt then
    entries[#entries + 1] = { "lastCommand", id, new.commandAt or 0, new.command or "" }
  end
  if next(old.pressedAt) then
    for _, action in ipairs(changedActions(old.pressedAt, new.pressedAt)) do
      entries[#entries + 1] = { "consume", id, action }
    end
  end
end

return Input
