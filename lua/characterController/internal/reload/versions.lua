--- The versions of one file of code: a mode, or the jump logic. The simulation gets each with its functions guarded,
--- and a version that fails gives way to the one before it.
local Check = require("characterController.internal.base.check")
local Checkpoint = require("characterController.internal.reload.checkpoint")
local Data = require("characterController.internal.base.data")
local Guard = require("characterController.internal.reload.guard")
local JumpSlot = require("characterController.internal.tick.jumpSlot")

---@class Version
---@field module table As the file returned it.
---@field guarded table As the simulation has it.
---@field entered table<CharacterCore, true> Those for whom its `enter` has run.
---@field previous? Version
---@field accepted? boolean Whether the simulation has taken it.
---@field proven? boolean Whether its `update` has ever run to its end.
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

local FUNCTIONS = { mode = { "enter", "resume", "update", "exit", "explain", "enabled" }, jump = JumpSlot.FUNCTIONS }
local GIVES_NUMBER = { speed = true, gravityScale = true }

-- How many versions are kept to go back to.
local MOST_KEPT = 6

local function shallowCopy(source)
  return setmetatable(Data.shallow(source), debug.getmetatable(source)) -- A mode may inherit from another.
end

---@param version? Version
---@return Version?
local function lastGood(version)
  while version and version.failed do
    version = version.previous
  end
  return version
end

--- Drops the oldest version that never ran, or else the oldest, but never the one that the file replaced.
---@param newest Version
local function forgetOne(newest)
  local count, version, oldest, unproven = 2, newest, nil, nil
  while version.previous and version.previous.previous do
    oldest, unproven = version, not version.previous.proven and version or unproven
    count, version = count + 1, version.previous
  end
  local after = count > MOST_KEPT and (unproven or oldest)
  if after then
    after.previous = after.previous.previous
  end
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
  local sim, failed, good = self.sim, self.installed, self.current
  if not failed or not good or failed == good then
    return
  end
  self.installed = good
  if self.kind == "jump" then
    sim.jump = JumpSlot.new(good.module, good.guarded)
  elseif not pcall(sim.addMode, sim, good.guarded) then
    -- Some character's tuning already uses the keys of the version that failed, so those stay.
    local mode = shallowCopy(good.guarded)
    mode.tuning = failed.module.tuning
    pcall(sim.addMode, sim, mode)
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

--- Calls a function for a character, which is left as it was if that fails.
---@private
---@param name string
---@param fn function
---@param character Character
---@return boolean succeeded
---@return any resultOrMessage
function Versions:attempt(name, fn, character, ...)
  local checkpoint = Checkpoint.take(character._core)
  local succeeded, result = Guard.call(self.path, fn, character, ...)
  local damage = succeeded and checkpoint:findDamage(self.name)
  if succeeded and GIVES_NUMBER[name] and not Check.isFinite(result) then
    damage = Check.mismatch(name, "it to return a finite number", result)
  end
  if damage then
    succeeded, result = false, ("%s:%d: %s"):format(self.path, Guard.lineOf(self.path, fn), damage)
  end
  if not succeeded then
    checkpoint:undo()
  end
  return succeeded, result
end

--- Gives a character in the middle of the mode the data that this version's `enter` would have added. It keeps what it
--- has, and whatever else `enter` does to it is undone.
---@private
---@param version Version
---@param character Character
function Versions:catchUp(version, character)
  local checkpoint, fresh = Checkpoint.take(character._core), {}
  if self:attempt("enter", version.module.enter, character) then
    for name, data in pairs(character.state.modeData) do
      fresh[name] = not Data.problem(data) and Data.copy(data) or nil
    end
  end
  checkpoint:undo()
  Data.fill(character.state.modeData, fresh)
end

--- As `attempt`. A version is not blamed for data that an earlier one set up.
---@private
---@param version Version
---@param character Character
function Versions:attemptFairly(version, name, fn, character, ...)
  local core = character._core
  version.entered[core] = version.entered[core] or name == "enter" or nil
  local succeeded, result = self:attempt(name, fn, character, ...)
  if succeeded or version.entered[core] or character.mode ~= self.name or not version.module.enter then
    return succeeded, result
  end
  version.entered[core] = true
  local checkpoint = Checkpoint.take(core)
  self:catchUp(version, character)
  succeeded, result = self:attempt(name, fn, character, ...)
  if not succeeded then
    checkpoint:undo()
  end
  return succeeded, result
end

--- Calls a function of `version`. If that has failed, or fails now, the last good version's `name` runs instead.
---@private
---@param version Version
---@param subject table The character; for `enabled`, its tuning.
function Versions:call(version, name, fn, subject, ...)
  if not version.failed then
    local succeeded, result
    if name == "enabled" then
      succeeded, result = Guard.call(self.path, fn, subject)
    else
      succeeded, result = self:attemptFairly(version, name, fn, subject, ...)
    end
    if succeeded then
      version.proven = version.proven or name == "update"
      return result
    elseif not version.accepted then
      error({ path = self.path, message = result }) -- The simulation has changed nothing yet, and refuses the mode.
    end
    self:reject(version, result)
  end
  if name ~= "enabled" then -- That one runs while tuning changes, which is no time to change the schema.
    self:settle()
  end
  local good = self.current
  local hasLeft = self.kind == "mode" and name == "update" and subject.mode ~= self.name
  if good and good.guarded[name] and not hasLeft then
    return good.guarded[name](subject, ...)
  end
  return name == "enabled" and good ~= nil
end

--- A version of a checked module, whose `guarded` copy is for the simulation. Until it is accepted, an error in its
--- `enabled` is raised as `{ path, message }`.
---@param module table
---@return Version
function Versions:prepare(module)
  local version = { module = module, guarded = shallowCopy(module), entered = setmetatable({}, { __mode = "k" }) }
  local function wrap(owner, name)
    local fn = owner[name]
    owner[name] = fn and function(...)
      return self:call(version, name, fn, ...)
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
    version.previous = { module = replaced, guarded = replaced, entered = {} }
  end
  forgetOne(version)
  self.newest, self.current, self.installed = version, version, version
  self.name = self.kind == "mode" and version.module.name or nil
end

return Versions
