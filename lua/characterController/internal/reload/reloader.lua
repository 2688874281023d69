--- Keeps a simulation equal to the files that it watches: tuning scripts, modes and the jump logic.
---
--- A poll reads them all before it applies any. Files that share a tuning key depend on each other, so they apply
--- together or not at all. A file that was refused joins every later attempt, as what it lacked may have come.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Past = require("characterController.internal.tick.past")
local Source = require("characterController.internal.reload.source")
local Transaction = require("characterController.internal.reload.transaction")
local Versions = require("characterController.internal.reload.versions")

local NONE = {}

--- True for a reload, or the message of a refusal.
---@alias ReloadOutcome true|string

--- A simulation reads and runs a file once, however many characters watch it.
---@class WatchedFile
---@field kind "tuning"|"mode"|"jump"
---@field path string
---@field reader Watch
---@field watches FileWatch[] One for each character; one in all for a file of code.
---@field versions Versions For a file of code.
---@field text string As last read.
---@field appliedText string As last applied.
---@field loaded table What the text gives. It is empty when there is a problem.
---@field problem? string
---@field located table<string, string> The text's refusals so far, each with its line.
---@field news ReloadOutcome[] What the simulation has yet to report.

--- What a script holds.
---@class FileWatch
---@field path string
---@field closed boolean
---@field core CharacterCore For a tuning script.
---@field package reloader Reloader
---@field package file WatchedFile
---@field package refused? boolean Whether the text on disk is not in force.
---@field package outcome? ReloadOutcome What `poll` has yet to tell.
local FileWatch = {}
FileWatch.__index = FileWatch

---@class Reloader
---@field package sim Simulation
---@field package files WatchedFile[] Those of code first.
---@field private versions table<string, Versions> Of each file of code, for when it is watched again.
---@field private registry Registry The simulation's at the last poll.
local Reloader = {}
Reloader.__index = Reloader

---@param sim Simulation
---@return Reloader
function Reloader.new(sim)
  return setmetatable({ sim = sim, files = {}, versions = {}, registry = sim.registry }, Reloader)
end

--- Whether the file has changed. If so, it has been loaded.
---@param file WatchedFile
---@return boolean
local function read(file)
  local text, problem = file.reader:read()
  if text == false then
    return false
  end
  file.text, file.problem, file.located, file.news = text or "", problem, {}, {}
  if text then
    Transaction.load(file)
  end
  return true
end

---@param watch FileWatch
---@param outcome ReloadOutcome
---@param quietly? boolean Whether the simulation does not report it.
local function tell(watch, outcome, quietly)
  local file = watch.file
  watch.outcome, watch.refused = outcome, outcome ~= true
  file.appliedText = outcome == true and file.text or file.appliedText
  if not quietly then
    file.news = Data.without(file.news, outcome)
    table.insert(file.news, outcome)
  end
end

---@param file WatchedFile
---@param outcome ReloadOutcome
---@param quietly? boolean
local function tellAll(file, outcome, quietly)
  for _, watch in ipairs(file.watches) do
    tell(watch, outcome, quietly)
  end
end

---@param file WatchedFile
---@return boolean
local function isRefused(file)
  for _, watch in ipairs(file.watches) do
    if watch.refused then
      return true
    end
  end
  return file.kind ~= "tuning" and file.versions:hasFailed()
end

--- The tuning keys of a mode file: those that it declares now, and those of the version in force.
---@param sim Simulation
---@param file WatchedFile
---@return table<string, any>
local function keysOf(sim, file)
  local keys = Data.shallow(not file.problem and file.loaded.tuning or {})
  for key, owner in pairs(sim.registry.schema.owners) do
    keys[key] = owner == file.versions.name and owner or keys[key]
  end
  return keys
end

--- Whether a file is a mode with a key that the other declares or names. It goes by the other's text, old and new,
--- which may not even compile.
---@param sim Simulation
---@param file WatchedFile
---@param other WatchedFile
---@return boolean
local function lendsKey(sim, file, other)
  local declared = other.kind == "mode" and keysOf(sim, other) or {}
  local text = other.text .. "\n" .. other.appliedText
  for key in pairs(file.kind == "mode" and keysOf(sim, file) or {}) do
    if declared[key] or text:find("%f[%w_]" .. tostring(key):gsub("%W", "%%%0") .. "%f[^%w_]") then
      return true
    end
  end
  return false
end

--- Splits files into those that depend on each other, in their order.
---@param sim Simulation
---@param files WatchedFile[] Those of code first.
---@return WatchedFile[][]
local function groupsOf(sim, files)
  local leaders, groups, byLeader = {}, {}, {}
  local function leaderOf(index)
    return leaders[index] and leaderOf(leaders[index]) or index
  end
  for later, file in ipairs(files) do
    for earlier = 1, later - 1 do
      local a, b = leaderOf(earlier), leaderOf(later)
      if a ~= b and (lendsKey(sim, files[earlier], file) or lendsKey(sim, file, files[earlier])) then
        leaders[math.max(a, b)] = math.min(a, b)
      end
    end
  end
  for index, file in ipairs(files) do
    local leader = leaderOf(index)
    if leader == index then
      byLeader[leader] = {}
      table.insert(groups, byLeader[leader])
    end
    table.insert(byLeader[leader], file)
  end
  return groups
end

--- The sets of a group's files to try, in turn: all; all but one that was refused before; only those that have changed.
---@param group WatchedFile[]
---@param changed table<WatchedFile, boolean>
---@return WatchedFile[][]
local function choicesFrom(group, changed)
  local choices, fresh = { group }, {}
  for _, file in ipairs(group) do
    if changed[file] then
      table.insert(fresh, file)
    else
      table.insert(choices, Data.without(group, file))
    end
  end
  choices[#choices + 1] = #choices > 2 and fresh or nil
  return choices
end

--- Gives a tuning script to each character that can take it, under the modes in force.
---@param file WatchedFile
---@param isNew boolean If not, only those that refused it are asked, and they say nothing if they refuse again.
---@param refusal? string To give in place of a character's own.
local function applyTuning(file, isNew, refusal)
  for _, watch in ipairs(file.watches) do
    local core = watch.core
    if (isNew or watch.refused) and not core.despawned then
      local layers, message = Transaction.layersFor(file, core, core.sim.registry.schema)
      if layers then
        local _, problem = core.handle:setTuningLayer("file", layers.file)
        tell(watch, problem or true)
      elseif isNew then
        tell(watch, refusal or message --[[@as string]])
      end
    end
  end
end

--- Refuses the files that have changed, for the fault of one.
---@param group WatchedFile[]
---@param changed table<WatchedFile, boolean>
---@param culprit WatchedFile
---@param message string
local function refuse(group, changed, culprit, message)
  local waiting = {}
  for _, file in ipairs(group) do
    if changed[file] and file ~= culprit then
      tellAll(file, ("%s: it waits for %s"):format(file.path, message), true)
      waiting[#waiting + 1] = file.path
    end
  end
  tellAll(
    culprit,
    waiting[1] and ("%s (this also holds back %s)"):format(message, table.concat(waiting, ", ")) or message
  )
end

---@param sim Simulation
---@param group WatchedFile[] Those of code first.
---@param changed table<WatchedFile, boolean>
local function applyGroup(sim, group, changed)
  local culprit, message, hasNewCode
  for _, files in ipairs(choicesFrom(group, changed)) do
    if files[1] and files[1].kind ~= "tuning" then
      local apply, atFault, why = Transaction.plan(sim, files)
      if apply then
        for _, file in ipairs(files) do
          tellAll(file, true)
        end
        return apply()
      elseif not changed[culprit] then
        culprit, message = atFault, why
      end
    end
  end
  for _, file in ipairs(group) do
    hasNewCode = hasNewCode or changed[file] and file.kind ~= "tuning"
  end
  if hasNewCode then
    return refuse(group, changed, culprit --[[@as WatchedFile]], message --[[@as string]])
  end
  for _, file in ipairs(group) do
    if file.kind == "tuning" then
      applyTuning(file, changed[file], file == culprit and message or nil)
    end
  end
end

--- Reads every file, and applies what has changed.
---@package
function Reloader:refresh()
  local sim, changed = self.sim, NONE
  for _, file in ipairs(self.files) do
    for _, watch in ipairs(file.watches) do
      if watch.core and watch.core.despawned then
        watch:close()
      end
    end
    if file.kind ~= "tuning" then
      file.versions:settle()
    end
    if read(file) then
      changed = Data.shallow(changed)
      changed[file] = true
    end
  end
  local anyChanged = changed ~= NONE
  if not anyChanged and self.registry == sim.registry then
    return
  end
  local candidates = {}
  for _, file in ipairs(self.files) do
    local retried = not changed[file] and (anyChanged or file.kind == "tuning") and isRefused(file)
    if retried and file.kind ~= "tuning" and file.text ~= "" then
      Transaction.load(file) -- Code may depend on more than its own text.
    end
    candidates[#candidates + 1] = (changed[file] or retried) and file or nil
  end
  for _, group in ipairs(groupsOf(sim, candidates)) do
    applyGroup(sim, group, changed)
  end
  self.registry = sim.registry
end

--- Refreshes, and reports each different outcome of each file once.
function Reloader:poll()
  if not self.files[1] then
    return
  end
  self:refresh()
  for _, file in ipairs(self.files) do
    for _, watch in ipairs(file.watches) do
      watch.outcome = nil
    end
    while file.news[1] do
      local outcome = table.remove(file.news, 1)
      local message = outcome ~= true and outcome or nil
      self.sim:report(message and "reloadFailed" or "reloaded", { path = file.path, message = message })
    end
  end
end

--- True when the file was reloaded, false when nothing changed, and nil and a message when the new text was refused.
---@return boolean? reloaded
---@return string? message
function FileWatch:poll()
  if not (self.closed or Past.isShown(self.reloader.sim)) then
    self.reloader:refresh()
    self.file.news = self.file.news[1] and {} or self.file.news
  end
  local outcome = self.outcome
  self.outcome = nil
  if type(outcome) == "string" then
    return nil, outcome
  end
  return outcome == true
end

--- Stops watching. What was applied stays.
function FileWatch:close()
  local file, reloader = self.file, self.reloader
  self.closed, self.outcome, file.watches = true, nil, Data.without(file.watches, self)
  if not file.watches[1] then
    file.reader:close()
    reloader.files = Data.without(reloader.files, file)
  end
end

Check.guardMethods(FileWatch, "a watch")

---@private
---@param kind "tuning"|"mode"|"jump"
---@param path string
---@return WatchedFile
function Reloader:open(kind, path)
  local file = { kind = kind, path = path, reader = Source.watch(path), watches = {} }
  if kind ~= "tuning" then
    file.versions = Versions.new(self.sim, path, kind --[[@as "mode"|"jump"]])
  end
  read(file)
  return file
end

--- Starts a watch of a file that has just been applied, and closes those that it takes the place of.
---@private
---@param file WatchedFile
---@param core? CharacterCore
---@param isReplaced fun(watch: FileWatch): boolean
---@return FileWatch
function Reloader:start(file, core, isReplaced)
  local watch = setmetatable({ path = file.path, closed = false, core = core, reloader = self, file = file }, FileWatch)
  local files = Data.without(self.files)
  if not file.watches[1] then
    self.files = Data.without(files)
    table.insert(self.files, file.kind == "tuning" and #files + 1 or 1, file)
  end
  file.appliedText = file.text
  table.insert(file.watches, watch)
  for _, other in ipairs(files) do
    for _, old in ipairs(other.watches) do
      if old ~= watch and isReplaced(old) then
        old:close()
      end
    end
  end
  return watch
end

--- Applies a script now and whenever it changes, in place of the one that the character watched before. If it is
--- unusable now, this raises an error and the character stays as it was.
---@param core CharacterCore
---@param path string
---@return FileWatch
function Reloader:watchTuning(core, path)
  local function find()
    for _, file in ipairs(self.files) do
      if file.kind == "tuning" and file.path == path then
        return file
      end
    end
  end
  if find() then
    self:refresh()
  end
  local file = find() or self:open("tuning", path) -- It is gone if its characters were.
  local layers, message = Transaction.layersFor(file, core, self.sim.registry.schema)
  if not layers then
    Check.fail("%s", message)
  end
  core.handle:setTuningLayer("file", layers and layers.file)
  return self:start(file, core, function(watch)
    return watch.core == core
  end)
end

--- Installs a file's mode or jump logic now and whenever the file changes. It raises an error if that is unusable now.
---@param kind "mode"|"jump"
---@param path string
---@return FileWatch
function Reloader:watchCode(kind, path)
  local file = self:open(kind, path)
  -- New versions would keep the old ones as their last resort, and so on without end.
  local key = table.concat({ kind, path, kind == "mode" and not file.problem and file.loaded.name or "" }, "\0")
  file.versions = self.versions[key] or file.versions
  local apply, _, message = Transaction.plan(self.sim, { file })
  if not apply then
    Check.fail("%s", message)
  end
  ---@cast apply function
  self.versions[key] = file.versions
  apply()
  return self:start(file, nil, function(watch)
    return watch.file.kind == kind and (kind == "jump" or watch.path == path)
  end)
end

return Reloader
