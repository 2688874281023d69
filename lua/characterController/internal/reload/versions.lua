--- The versions of one mode file. The simulation gets each with its functions guarded, and a version that fails gives
--- way to the one before it.
local Checkpoint = require("characterController.internal.reload.checkpoint")
local Guard = require("characterController.internal.reload.guard")

---@class ModeVersion
---@field mode table As the file returned it.
---@field guarded table As the simulation has it.
---@field previous? ModeVersion
---@field failed? boolean

---@class ModeVersions
---@field name? string
---@field private sim Simulation
---@field private path string
---@field private current? ModeVersion The newest that has not failed.
---@field private installed? ModeVersion
---@field private installing? boolean
local Versions = {}
Versions.__index = Versions

local CALLBACKS = { "enter", "update", "exit", "explain", "enabled" }

local function shallowCopy(source)
  local copy = {}
  for key, value in pairs(source) do
    copy[key] = value
  end
  return setmetatable(copy, debug.getmetatable(source)) -- A mode may inherit from another.
end

---@param version? ModeVersion
---@return ModeVersion?
local function lastGood(version)
  while version and version.failed do
    version = version.previous
  end
  return version
end

---@param sim Simulation
---@param path string
---@return ModeVersions
function Versions.new(sim, path)
  return setmetatable({ sim = sim, path = path }, Versions)
end

---@private
---@return boolean registered
---@return any problem
function Versions:register(mode)
  self.installing = true
  local registered, problem = pcall(self.sim.addMode, self.sim, mode)
  self.installing = false
  return registered, problem
end

--- Registers the last good version, if the simulation still has one that failed.
function Versions:settle()
  local failed, good = self.installed, self.current
  if not failed or not good or failed == good or self.installing then
    return
  end
  self.installed = good
  if not self:register(good.guarded) then
    -- Some character's tuning already uses the keys of the version that failed, so those stay.
    local mode = shallowCopy(good.guarded)
    mode.tuning = failed.mode.tuning
    self:register(mode)
  end
end

---@private
function Versions:reject(version, message)
  if version.failed then
    return
  end
  version.failed = true
  self.current = lastGood(self.current)
  local outcome = self.current and "rolled back to the last good version" or "halted until the next save"
  self.sim:report("reloadFailed", { path = self.path, message = ("%s (%s)"):format(message, outcome) })
end

--- Calls one of a mode's functions for a character, which is left as it was if that fails.
---@private
---@return boolean succeeded
---@return any resultOrMessage
function Versions:attempt(version, fn, character, argument)
  local undo = Checkpoint.take(character)
  local succeeded, result = Guard.call(self.path, fn, character, argument)
  local damage = succeeded and Checkpoint.damage(character, version.mode.name)
  if damage then
    succeeded, result = false, ("%s:%d: %s"):format(self.path, Guard.lineOf(self.path, fn), damage)
  end
  if not succeeded then
    undo()
  end
  return succeeded, result
end

--- Calls a function of `version`. If that has failed, or fails now, the last good version's `name` runs instead.
---@private
---@param subject table The character; for `enabled`, its tuning.
function Versions:call(version, name, fn, subject, argument)
  if not version.failed then
    local succeeded, result
    if name == "enabled" then
      succeeded, result = Guard.call(self.path, fn, subject)
    else
      succeeded, result = self:attempt(version, fn, subject, argument)
    end
    if succeeded then
      return result
    elseif self.installing and name == "enabled" then
      error({ located = result }) -- The simulation has changed nothing yet, and refuses the mode.
    end
    self:reject(version, result)
  end
  if name ~= "enabled" then -- That one runs while tuning changes, which is no time to change the schema.
    self:settle()
  end
  local good = self.current
  if good and good.guarded[name] and (name ~= "update" or subject.mode == self.name) then
    return good.guarded[name](subject, argument)
  end
  return name == "enabled" and good ~= nil
end

--- A copy of the mode with guarded functions. What is malformed is left for the simulation to refuse.
---@private
function Versions:guard(version)
  local function wrap(owner, name)
    local fn = owner[name]
    if type(fn) == "function" then
      owner[name] = function(subject, argument)
        return self:call(version, name, fn, subject, argument)
      end
    end
  end
  local mode = shallowCopy(version.mode)
  for _, name in ipairs(CALLBACKS) do
    wrap(mode, name)
  end
  if type(mode.transitions) == "table" then
    mode.transitions = shallowCopy(mode.transitions)
    for i, transition in ipairs(mode.transitions) do
      if type(transition) == "table" then
        mode.transitions[i] = shallowCopy(transition)
        wrap(mode.transitions[i], "when")
        wrap(mode.transitions[i], "run")
      end
    end
  end
  return mode
end

--- Registers a new version. When the simulation refuses it, this gives false and its error, which is
--- `{ located = message }` if the file's own code failed.
---@param mode table
---@return boolean added
---@return any problem
function Versions:add(mode)
  local version = { mode = mode, previous = self.current }
  local original = not self.name and type(mode.name) == "string" and self.sim:getMode(mode.name)
  if original then
    version.previous = { mode = original, guarded = original }
  end
  version.guarded = self:guard(version)
  local added, problem = self:register(version.guarded)
  if added then
    self.current, self.installed, self.name = lastGood(version), version, mode.name
  end
  return added, problem
end

return Versions
