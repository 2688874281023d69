--- The versions of one file of code: a mode, or the jump logic. The simulation gets each with its functions guarded,
--- and a version that fails gives way to the one before it.
require("characterController.noJit")()

local Checkpoint = require("characterController.internal.reload.checkpoint")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Guard = require("characterController.internal.reload.guard")
local JumpSlot = require("characterController.internal.tick.jumpSlot")
local Save = require("characterController.internal.snapshot.save")
local Trial = require("characterController.internal.reload.trial")

--- What the file replaced is a version too, with only `module` and `guarded`.
---@class Version: TriedVersion
---@field module table As the file returned it.
---@field guarded table As the simulation has it.
---@field enter? WatchedFunction
---@field entered? table<CharacterCore, true> Those who have the data that its `enter` sets up.
---@field failedIn? table<Simulation, true> Other simulations that borrow it, such as a history's rerun.
---@field previous? Version
---@field accepted? boolean Whether the simulation has taken it.
---@field failed? boolean

---@class Versions
---@field name? string The mode's, once one has been accepted.
---@field kind "mode"|"jump"
---@field private sim Simulation
---@field private path string
---@field private newest? Version
---@field private current? Version The newest that has not failed.
---@field private installed? Version
local Versions = {}
Versions.__index = Versions

local FUNCTIONS = {
  mode = { "enter", "resume", "update", "exit", "explain", "enabled", "capsule", "filter" },
  jump = JumpSlot.FUNCTIONS,
}

-- A mode's keys that are asked about a tuning, and not about a character. A capsule or a filter may also be a table.
local OF_TUNING = { enabled = true, capsule = true, filter = true }

local WEAK_KEYS = { __mode = "k" }

-- How many versions are kept to go back to.
local MOST_KEPT = 6

local function shallowCopy(source)
  return setmetatable(Data.shallow(source), debug.getmetatable(source)) -- A mode may inherit from another.
end

local function doNothing() end

---@param version Version
---@param sim Simulation
---@return boolean?
local function hasFailedIn(version, sim)
  return version.failed or version.failedIn and version.failedIn[sim]
end

---@param version? Version
---@param sim Simulation
---@return Version?
local function lastGood(version, sim)
  while version and hasFailedIn(version, sim) do
    version = version.previous
  end
  return version
end

--- Drops the oldest version that never ran, or else the oldest, but never the one that the file replaced.
---@param newest Version
local function forgetOne(newest)
  local kept, version = {}, newest --[[@as Version?]]
  while version do
    kept[#kept + 1], version = version, version.previous
  end
  if #kept <= MOST_KEPT then
    return
  end
  local dropped = #kept - 1
  for place = 2, #kept - 1 do
    dropped = not kept[place].proven and place or dropped
  end
  kept[dropped - 1].previous = kept[dropped + 1]
end

--- The declarations of both, at every depth. Where both declare a value, those of `newer` hold.
---@param older? table<string, TuningDeclaration>
---@param newer? table<string, TuningDeclaration>
---@return table<string, TuningDeclaration>
local function unite(older, newer)
  local united = Data.shallow(older or {})
  for key, declaration in pairs(newer or {}) do
    local oldFields = united[key] and united[key].fields
    united[key] = Data.shallow(declaration)
    united[key].fields = declaration.fields and unite(oldFields, declaration.fields)
  end
  return united
end

---@param sim Simulation
---@param path string
---@param kind "mode"|"jump"
---@return Versions
function Versions.new(sim, path, kind)
  return setmetatable({ sim = sim, path = path, kind = kind }, Versions)
end

--- Whether the last version that was accepted has failed since.
---@return boolean
function Versions:hasFailed()
  return self.newest ~= nil and self.newest.failed == true
end

--- Installs the last good version, if the simulation still has one that failed.
function Versions:settle()
  local sim, good = self.sim, self.current
  if not good or self.installed == good then
    return
  end
  self.installed = good
  if self.kind == "jump" then
    sim.jumpSlot = JumpSlot.new(good.module, good.guarded)
  elseif not pcall(sim.addMode, sim, good.guarded) then
    -- Some character's tuning already uses the keys of the version that failed, so those stay beside the old ones.
    local mode, failed = shallowCopy(good.guarded), sim.registry.modes[self.name]
    mode.tuning = unite(mode.tuning, failed and failed.tuning)
    pcall(sim.addMode, sim, mode)
  end
end

--- A failure in a simulation that only borrows the version says nothing of this one: a rerun lacks the data that
--- cannot be saved, and the game's hooks.
---@private
---@param version Version
---@param sim Simulation The one that it failed in.
---@param message string
function Versions:reject(version, sim, message)
  version.rejected = true
  if sim ~= self.sim then
    version.failedIn[sim] = true
    Events.warn(sim, message .. " (only in this replay, which goes on without that version)")
  elseif not version.failed then
    version.failed = true
    self.current = lastGood(self.current, sim)
    local outcome = self.current and "rolled back to the last good version" or "halted until the next save"
    sim:report("reloadFailed", { path = self.path, message = ("%s (%s)"):format(message, outcome) })
  end
end

--- Gives a character in the middle of the mode the data that this version's `enter` would have added. It keeps what it
--- has, and whatever else `enter` does to it is undone.
---@param enter WatchedFunction
---@param character Character
local function catchUp(enter, character)
  local checkpoint = Checkpoint.take(character._core)
  Trial.callAlone(enter, character)
  checkpoint:undoButNewData()
  checkpoint:release()
end

--- As `Trial.callAlone`. A version is not blamed for data that another set up, before a reload or in a snapshot.
---@private
---@param version Version
---@param watched WatchedFunction
---@param character Character
function Versions:attemptFairly(version, watched, character, ...)
  local core = character._core
  local succeeded, result, isPlain = Trial.callAlone(watched, character, ...)
  if succeeded or version.entered[core] or character.mode ~= self.name or not version.enter then
    return succeeded, result, isPlain
  end
  version.entered[core] = true
  local checkpoint = Checkpoint.take(core)
  catchUp(version.enter, character)
  succeeded, result, isPlain = Trial.callAlone(watched, character, ...)
  if not succeeded then
    checkpoint:undo()
  end
  checkpoint:release()
  return succeeded, result, isPlain
end

--- Calls a function of `version` outside a trial. If that version has failed, or fails now, the last good one's
--- function of that name runs instead.
---@private
---@param version Version
---@param watched WatchedFunction
---@param subject table The character; for a key of `OF_TUNING`, its tuning.
function Versions:call(version, watched, subject, ...)
  local name = watched.name
  local sim = OF_TUNING[name] and self.sim or subject.sim
  if not hasFailedIn(version, sim) then
    local succeeded, result, isPlain
    if OF_TUNING[name] then
      succeeded, result = Guard.call(self.path, watched.fn, subject)
    else
      succeeded, result, isPlain = self:attemptFairly(version, watched, subject, ...)
      if not isPlain then
        Save.warnIfUnsavable(subject._core)
      end
    end
    if succeeded then
      version.proven = version.proven or name == "update"
      return result
    elseif not version.accepted then
      error({ path = self.path, message = result }) -- The simulation has changed nothing yet, and refuses the mode.
    end
    self:reject(version, sim, result)
  end
  if not OF_TUNING[name] and sim == self.sim then -- Those run while tuning changes: no time to change the schema.
    self:settle()
  end
  local good = lastGood(self.current, sim)
  local hasLeft = self.kind == "mode" and name == "update" and subject.mode ~= self.name
  if good and good.guarded[name] and not hasLeft then
    local fallback = good.guarded[name]
    return type(fallback) == "table" and OF_TUNING[name] and fallback or fallback(subject, ...)
  end
  return name == "enabled" and good ~= nil
end

--- What the simulation calls in place of a function of `version`.
---@private
---@param version Version
---@param watched WatchedFunction
---@return function
function Versions:guard(version, watched)
  local name = watched.name
  local guarded = Trial.guard(watched, function(...)
    return self:call(version, watched, ...)
  end)
  if name ~= "enter" and name ~= "resume" then
    return guarded
  end
  return function(character, from)
    version.entered[character._core] = name == "enter" or nil
    return guarded(character, from)
  end
end

--- A version of a checked module, whose `guarded` copy is for the simulation. Until it is accepted, an error in its
--- `enabled` is raised as `{ path, message }`.
---@param module table
---@param text string What it was loaded from.
---@return Version
function Versions:prepare(module, text)
  local version = { module = module, guarded = shallowCopy(module), path = self.path, text = text }
  version.rejected, version.proven = false, false
  version.entered, version.failedIn = setmetatable({}, WEAK_KEYS), setmetatable({}, WEAK_KEYS)
  if self.kind == "mode" then
    version.guarded.resume = module.resume or doNothing -- It is how a restore shows.
  end
  function version.hasFailedIn(sim)
    return hasFailedIn(version, sim)
  end
  function version.reject(sim, message)
    self:reject(version, sim, message)
  end
  local function wrap(owner, name)
    local fn = owner[name]
    if fn and not (OF_TUNING[name] and type(fn) == "table") then
      local watched = { version = version, name = name, fn = fn }
      owner[name] = self:guard(version, watched)
      version.enter = name == "enter" and watched or version.enter
    end
  end
  for _, name in ipairs(FUNCTIONS[self.kind]) do
    wrap(version.guarded, name)
  end
  if self.kind == "mode" and module.transitions then
    version.guarded.transitions = {}
    for i, transition in ipairs(module.transitions) do
      version.guarded.transitions[i] = shallowCopy(transition)
      wrap(version.guarded.transitions[i], "when")
      wrap(version.guarded.transitions[i], "run")
    end
  end
  return version
end

--- Notes that the simulation is about to take a version.
---@param version Version
---@param replaced? table What the simulation has now. For the file's first version, that is the last resort.
function Versions:accept(version, replaced)
  version.accepted, version.previous = true, self.current
  if not self.newest and replaced then
    version.previous = { module = replaced, guarded = replaced } --[[@as any]]
  end
  forgetOne(version)
  Trial.distrust(self.sim)
  self.newest, self.current, self.installed = version, version, version
  self.name = self.kind == "mode" and version.module.name or nil
end

return Versions
