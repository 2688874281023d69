--- Keeps a world's bodies equal to a level file, and to the buffers that it names.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Files = require("characterController.internal.base.files")
local LargeFile = require("characterController.internal.reload.largeFile")
local Levels = require("characterController.levels")
local Native = require("characterController.native")
local Past = require("characterController.internal.tick.past")

---@class LevelWatch
---@field path string
---@field level Level The same table through every reload.
---@field closed boolean
---@field package sim Simulation
---@field package entry { poll: function } What the simulation polls.
---@field package files table<string, LargeFile> Those that the last attempt opened, or tried to, by path.
---@field package tried table<LargeFile, FileContents> What each held then.
---@field package loaded FileContents The level file, as it is in the world.
---@field package refusal? string Why the files on disk are not in the world.
---@field package loading? boolean
---@field package compared { seconds: number, ticks: integer } When its files in doubt were last read.
local LevelWatch = {}
LevelWatch.__index = LevelWatch

local HALF_WRITTEN = "%s: it ends %s, so it seems half written; if it is whole, %s"

-- Where only its bytes can show a save, a level of more than this is read only so often. That leaves the reload and a
-- slow frame the rest of a second.
local SMALL_BYTES, SECONDS_BETWEEN_READS = 64 * 1024, 0.75

--- Looks at a file just before it is read, so that a save during the reading counts as a new one.
---@param watch LevelWatch
---@param path string
local function noteFile(watch, path)
  local file = watch.files[path] or LargeFile.new(path)
  watch.files[path], watch.tried[file] = file, watch.tried[file] or file.contents
  if file.problem then
    error(("%s: cannot be watched: %s"):format(path, file.problem), 0)
  end
end

--- Whether this poll should leave a large level's bytes unread. Either the clock or the game's own time ends that.
---@param watch LevelWatch
---@return boolean
local function isSparing(watch)
  local sim, compared, now, size = watch.sim, watch.compared, Native.getSteadySeconds(), 0
  for file in pairs(watch.tried) do
    size = size + file.contents.size
  end
  local waited = math.max(now - compared.seconds, (sim.liveTicks - compared.ticks) * sim.dt)
  if size > SMALL_BYTES and waited < SECONDS_BETWEEN_READS then
    return true
  end
  compared.seconds, compared.ticks = now, sim.liveTicks
  return false
end

--- The start of an OBJ file is a valid one, so the reader cannot tell that it is half written.
---@param watch LevelWatch
---@return boolean
local function isObj(watch)
  return watch.path:lower():find("%.obj$") ~= nil
end

--- Whether a file has new bytes, and whether one was saved at all. Neither is true while one is being written.
---@param watch LevelWatch
---@return boolean changed
---@return boolean saved
local function findSaves(watch)
  local changed, saved, sparing = false, false, isSparing(watch)
  for file, tried in pairs(watch.tried) do
    if not file:refresh(sparing) then
      return false, false
    end
    changed = changed or file.contents.digest ~= tried.digest
    saved = saved or file.contents.version ~= tried.version
  end
  return changed, saved
end

--- Whether an OBJ file ends as an exporter's does: with a whole line of a face, an edge or a point.
---@param contents FileContents
---@return boolean endsLine
---@return boolean endsElement
local function readEnding(contents)
  local keyword
  for word in contents.tail:gmatch("[\r\n][ \t]*(%a+)") do
    keyword = word
  end
  return contents.tail:find("[\r\n]$") ~= nil, keyword == "f" or keyword == "l" or keyword == "p"
end

--- An OBJ file that no longer ends as it did seems to have been left unfinished. A line that is added by hand may lack
--- its break, so that counts only in a file that has shrunk.
---@param watch LevelWatch
---@return string? sign
local function findCut(watch)
  local old, new = watch.loaded, watch.files[watch.path].contents
  if not isObj(watch) or new.size == 0 then
    return nil
  end
  local endedLine, endedElement = readEnding(old)
  local endsLine, endsElement = readEnding(new)
  return endedLine and not endsLine and new.size < old.size and "in the middle of a line"
    or endedElement and not endsElement and "before the faces of an object"
    or nil
end

--- Swaps in the files as they are now.
---@param watch LevelWatch
---@param isNew boolean False when the same bytes have been saved again, which shows that they are all there is.
---@return string? problem
local function swap(watch, isNew)
  watch.tried = {}
  local noted, fault = pcall(noteFile, watch, watch.path)
  if not noted then
    return tostring(fault)
  end
  local cut = isNew and findCut(watch)
  if cut then
    local readable, cause = pcall(Levels.load, watch.path)
    local remedy = watch.files[watch.path].contents.isTimed and "save it again" or "end it with a face and a line break"
    return readable and HALF_WRITTEN:format(watch.path, cut, remedy) or tostring(cause)
  end
  watch.loading = true
  local swapped, problem = pcall(watch.level.reload)
  watch.loading = nil
  for path, file in pairs(watch.files) do
    watch.files[path] = watch.tried[file] and file
  end
  if swapped then
    watch.loaded = watch.files[watch.path].contents
    return nil
  end
  local message = tostring(problem)
  return message:find(watch.path, 1, true) and message or ("%s: %s"):format(watch.path, message)
end

--- True when the level was reloaded, false when nothing changed, and nil and a message when the save was refused.
--- Inside a tick or the past it does nothing, and the save waits for a later poll.
---@return boolean? reloaded
---@return string? message
function LevelWatch:poll()
  local sim = self.sim
  if self.level.removed or sim.world:isClosed() then
    self:close()
  end
  if self.closed or self.loading or sim.ticking or sim.predicting or Past.isShown(sim) then
    return false
  end
  local changed, saved = findSaves(self)
  -- The same bytes may do better now, as the game's `body` has a say.
  if self.closed or not (changed or saved and self.refusal) then
    return false
  elseif isObj(self) and Files.hasWriter(self.path) then -- Only now, as asking keeps writers out for a moment.
    return false
  end
  local told = not changed and self.refusal
  self.refusal = swap(self, changed)
  if not self.refusal then
    return true
  elseif self.refusal == told then
    return false
  end
  return nil, self.refusal
end

--- Stops watching. The level stays.
function LevelWatch:close()
  self.closed, self.sim.watches = true, Data.without(self.sim.watches, self.entry)
end

Check.guardMethods(LevelWatch, "a watch")

---@param watch LevelWatch
local function report(watch)
  local reloaded, message = watch:poll()
  if reloaded ~= false then
    watch.sim:report(reloaded and "reloaded" or "reloadFailed", { path = watch.path, message = message })
  end
end

--- The game's options for `addLevel`, with the watch told of each file.
---@param watch LevelWatch
---@param options any
---@return table
local function withWatch(watch, options)
  options = Data.shallow(Check.type("options", Check.default(options, {}), "table"))
  if options.data ~= nil then
    Check.fail("options.data: a watched level is read from its file; give new bytes to level.reload instead")
  end
  local onFile = options.onFile ~= nil and Check.type("options.onFile", options.onFile, "function")
  function options.onFile(path)
    noteFile(watch, path)
    if onFile then
      onFile(path)
    end
  end
  return options
end

--- Adds the level, or raises an error if it is unusable now.
---@param sim Simulation
---@param path string
---@param options? table
---@return LevelWatch
local function start(sim, path, options)
  local watch = setmetatable({ path = Check.type("path", path, "string"), closed = false, sim = sim }, LevelWatch)
  watch.compared = { seconds = Native.getSteadySeconds(), ticks = sim.liveTicks }
  watch.files, watch.tried = {}, {}
  local added, level = pcall(sim.world.addLevel, sim.world, path, withWatch(watch, options))
  if not added and type(level) == "string" and not level:find("^%a?:?[^:]*:%d+: ") then
    Check.fail("%s", level)
  elseif not added then
    error(level, 0) -- The game's own, which has its line.
  end
  ---@cast level Level
  watch.level, watch.loaded = level, watch.files[path].contents
  watch.entry = {
    poll = function()
      report(watch)
    end,
  }
  table.insert(sim.watches, watch.entry)
  return watch
end

return { start = start }
