--- What a drawer remembers of past ticks. It is kept by tick number, so a simulation that goes back shows no future.
local Callbacks = require("characterController.internal.base.callbacks")

---@class DebugRecord
---@field path table<integer, number[]> A ring. Each entry is a tick's number, then where its move began and ended.
---@field pathTicks integer
---@field contactTick? integer
---@field wall? Hit
---@field ceiling? Hit
---@field stop fun()

local Recorder = {}

---@param character Character
---@param pathTicks integer
---@return DebugRecord
function Recorder.start(character, pathTicks)
  local record, sim = { path = {}, pathTicks = pathTicks }, character.sim
  local stopContacts = Callbacks.add(character, "observers", "contact", function(wall, ceiling)
    -- A mode may move more than once in a tick.
    if record.contactTick == sim.ticks then
      wall, ceiling = wall or record.wall, ceiling or record.ceiling
    end
    record.contactTick, record.wall, record.ceiling = sim.ticks, wall, ceiling
  end)
  local stopPath = character:after("presentation", function()
    local from, to, slot = character.state.previous, character.state.position, sim.ticks % pathTicks
    local move = record.path[slot] or {}
    move[1], move[2], move[3], move[4], move[5], move[6], move[7] = sim.ticks, from.x, from.y, from.z, to.x, to.y, to.z
    record.path[slot] = move
  end)
  function record.stop()
    stopContacts()
    stopPath()
  end
  return record
end

return Recorder
