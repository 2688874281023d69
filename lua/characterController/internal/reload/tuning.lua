--- Keeps characters' file layers equal to tuning scripts. A simulation reads and runs each script once for all.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Layers = require("characterController.internal.tuning.layers")
local Sandbox = require("characterController.internal.reload.sandbox")
local Watch = require("characterController.internal.reload.watch")

--- One script and the characters that follow it. This is what the simulation polls.
---@class TuningFeed
---@field sim Simulation
---@field path string
---@field file Watch
---@field watches table<Character, TuningWatch> By character.
---@field text string
---@field data table
---@field problem? string Why the file, as it is now, gives no table.
local Feed = {}
Feed.__index = Feed

--- One character's watch of a tuning script.
---@class TuningWatch: Watch
---@field package feed TuningFeed
---@field package character Character
---@field package outcome? true|string What `poll` has yet to tell: a reload, or why there was none.
local TuningWatch = {}
TuningWatch.__index = TuningWatch

local function newFeed(sim, path)
  local feed = setmetatable({ sim = sim, path = path, watches = {} }, Feed)
  feed.file = Watch.new(path, function(text)
    local data, message = Sandbox.load(text, path)
    if data then
      feed.text, feed.data = text, data
    end
    return data ~= nil, message
  end)
  return feed
end

--- Gives the script to one character. `blamed` keeps the messages made so far, as finding a line takes time.
---@return true|string outcome
function Feed:apply(character, blamed)
  if self.problem then
    return self.problem
  end
  local layer, message, key = Layers.merge(self.sim.registry.schema, nil, self.data)
  local applied
  if layer then
    applied, message, key = character:setTuningLayer("file", layer)
  end
  if applied then
    return true
  end
  ---@cast message string
  blamed[message] = blamed[message] or Sandbox.blame(self.text, self.path, key, message)
  return blamed[message]
end

--- Reads the file and applies a change. Returns whether there was one.
---@return boolean
function Feed:refresh()
  for character, watch in pairs(self.watches) do
    if character.despawned then
      watch:close()
    end
  end
  local loaded, problem = self.file:poll()
  if loaded == false then
    return false
  end
  self.problem = problem
  local blamed = {}
  for character, watch in pairs(self.watches) do
    watch.outcome = self:apply(character, blamed)
  end
  return true
end

--- Refreshes, and reports each different outcome once.
function Feed:poll()
  if not self:refresh() then
    return
  end
  local messages, seen = {}, {}
  for _, watch in pairs(self.watches) do
    if watch.outcome ~= true and not seen[watch.outcome] then
      messages[#messages + 1] = watch.outcome
    end
    seen[watch.outcome], watch.outcome = true, nil
  end
  if seen[true] then
    self.sim:report("reloaded", { path = self.path })
  end
  table.sort(messages)
  for _, message in ipairs(messages) do
    self.sim:report("reloadFailed", { path = self.path, message = message })
  end
end

--- True when the script was reloaded, false when nothing changed, and nil and a message when the new text was refused.
---@return boolean? reloaded
---@return string? message
function TuningWatch:poll()
  if not self.closed then
    self.feed:refresh()
  end
  local outcome = self.outcome
  self.outcome = nil
  if type(outcome) == "string" then
    return nil, outcome
  end
  return outcome == true
end

--- Stops watching. The character keeps the values.
function TuningWatch:close()
  if self.closed then
    return
  end
  local feed = self.feed
  self.closed, self.outcome, feed.watches[self.character] = true, nil, nil
  if not next(feed.watches) then
    feed.file:close()
    feed.sim.watches = Data.without(feed.sim.watches, feed)
  end
end

---@return TuningFeed?
local function findFeed(sim, matches)
  for _, feed in ipairs(sim.watches) do
    if getmetatable(feed) == Feed and matches(feed) then
      return feed
    end
  end
end

--- The simulation's feed for a path, or a new one, up to date with the file.
---@return TuningFeed
local function currentFeed(sim, path)
  local function hasPath(feed)
    return feed.path == path
  end
  local feed = findFeed(sim, hasPath)
  if feed then
    feed:poll()
    feed = findFeed(sim, hasPath) -- It is gone if its characters were.
  end
  if not feed then
    feed = newFeed(sim, path)
    feed:refresh()
  end
  return feed
end

local TuningReload = {}

--- Applies the script now and whenever it changes, in place of the one that the character watched before.
--- If it is unusable now, this raises an error and the character stays as it was.
---@param character Character
---@param path string
---@return TuningWatch
function TuningReload.watch(character, path)
  Check.type("path", path, "string")
  local sim = character.sim
  local feed = currentFeed(sim, path)
  local outcome = feed:apply(character, {})
  if outcome ~= true then
    Check.fail(outcome --[[@as string]])
  end

  local oldFeed = findFeed(sim, function(other)
    return other.watches[character]
  end)
  if oldFeed == feed then
    feed.watches[character].closed = true
  elseif oldFeed then
    oldFeed.watches[character]:close()
  end
  if not next(feed.watches) then
    table.insert(sim.watches, feed)
  end
  feed.watches[character] =
    setmetatable({ path = path, closed = false, feed = feed, character = character }, TuningWatch)
  return feed.watches[character]
end

return TuningReload
