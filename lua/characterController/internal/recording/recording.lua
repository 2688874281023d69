--- Recorded ticks. A recording never changes.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Files = require("characterController.internal.base.files")
local Format = require("characterController.internal.recording.format")
local Player = require("characterController.internal.recording.player")
local Replay = require("characterController.internal.recording.replay")
local guardMethods = require("characterController.internal.base.methods")

---@class Recording
---@field ticks integer
---@field tickRate number
---@field seconds number
---@field characters string[] The ids of those that it records, sorted.
---@field hasWorld boolean Whether it can be replayed by itself.
---@field start Start
---@field entries Entry[][] By tick.
local Recording = {}
Recording.__index = Recording

---@param start Start
---@param entries Entry[][]
---@return Recording
function Recording.new(start, entries)
  local ids = Data.copy(start.recorded)
  for _, list in ipairs(entries) do
    for _, entry in ipairs(list) do
      if entry[1] == "mode" then
        ids[entry[2]] = true
      end
    end
  end
  return setmetatable({
    ticks = #entries,
    tickRate = start.tickRate,
    seconds = #entries / start.tickRate,
    characters = Data.sortedKeys(ids),
    hasWorld = start.bodies ~= nil,
    start = start,
    entries = entries,
  }, Recording)
end

--- Reads what `encode` gave. It runs no code.
---@param bytes string
---@param name? string What messages call it.
---@return Recording?
---@return string? message
function Recording.decode(bytes, name)
  name = Check.type("name", Check.default(name, "recording"), "string")
  local start, entries = Format.decode(Check.type("bytes", bytes, "string"))
  if not start then
    return nil, ("%s: %s"):format(name, entries)
  end
  return Recording.new(start, entries), nil
end

---@param path string
---@return Recording?
---@return string? message
function Recording.load(path)
  local bytes, problem = Files.read(Check.type("path", path, "string"), Format.MOST_BYTES)
  if not bytes then
    return nil, problem
  end
  return Recording.decode(bytes, path)
end

--- The bytes of its file; or nil and a message, if it is too large for one.
---@return string? bytes
---@return string? message
function Recording:encode()
  return Format.encode(self.start, self.entries)
end

--- Writes its file. If that fails, a file that was at the path is left as it was.
---@param path string
---@return true? saved
---@return string? message
function Recording:save(path)
  Check.type("path", path, "string")
  local bytes, problem = self:encode()
  if not bytes then
    return nil, ("%s: %s"):format(path, problem)
  end
  return Files.replace(path, bytes)
end

--- Runs it from end to end.
---@param options? ReplayOptions
---@return ReplayResult
function Recording:replay(options)
  return Replay.run(self, options)
end

--- Takes a simulation back to the start, and drives it through its next ticks.
---@param sim Simulation
---@param options? PlayOptions
---@return Player
function Recording:play(sim, options)
  return Player.new(self, sim, options)
end

guardMethods(Recording, "a recording", "decode", "load")

return Recording
