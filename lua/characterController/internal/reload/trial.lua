--- Calls a watched file's functions for a character, so that one which fails leaves no trace in its state.
---
--- A call that is made alone has a checkpoint before it and a check after it, and those two cost about a tick. So the
--- stages that ask modes run as a trial, with one of each for all their calls. A trial that goes wrong is undone and
--- run again with each call alone, which shows the one at fault and lets the version before take over just there.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Checkpoint = require("characterController.internal.reload.checkpoint")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local GIVES_NUMBER = require("characterController.internal.tick.jumpSlot").GIVES_NUMBER
local Guard = require("characterController.internal.reload.guard")
local Save = require("characterController.internal.snapshot.save")
local Source = require("characterController.internal.reload.source")

local Trial = {}

local addTraceback, callLimited = Callbacks.addTraceback, Guard.callLimited

-- The functions that run on every tick. The others, such as `enter`, may well do something that must not be done twice.
local ROUTINE = Data.set({ "when", "update", "available", "speed", "gravityScale" })

--- What a trial needs of a function's version.
---@class TriedVersion
---@field path string
---@field text string The file's.
---@field rejected boolean Whether it has failed in any simulation.
---@field proven boolean Whether its `update` has ever run to its end.
---@field hasFailedIn fun(sim: Simulation): boolean?
---@field reject fun(sim: Simulation, message: string)

---@class WatchedFunction
---@field version TriedVersion
---@field name string
---@field fn function

---@class Fault
---@field culprit WatchedFunction
---@field call integer Which of the trial's calls it was.
---@field message string
---@field isCause? boolean Whether it came with no damage, which an earlier call might have done.

--- A trial's second run.
---@class Retrial
---@field character Character
---@field calls integer
---@field fault? Fault The first run's, until its call has come again.
---@field failed? boolean Whether any call has.

--- The running trial's character, the mode that it began in, and its checkpoint. There is one trial at a time.
---@type Character|false, CharacterCore|false, Mode|false, Checkpoint|false
local tried, triedCore, triedMode, triedFrom = false, false, false, false

-- How many of its calls have begun, and ended.
local calls, returns = 0, 0

--- Its first failure, and the function that is blamed for damage if nothing shows which did it.
---@type Fault?, WatchedFunction?
local fault, suspect

---@type Retrial?
local retrial

---@param watched WatchedFunction
---@param problem string
---@return string
local function blame(watched, problem)
  local path, text = watched.version.path, watched.version.text
  local line = Guard.lineOf(path, watched.fn) or Source.lineOf(text, watched.name) -- `Declare.jump` wraps them.
  return ("%s:%d: %s"):format(path, line, problem)
end

--- Whether a call has succeeded, given the results of `callLimited`.
---@param watched WatchedFunction
---@return boolean succeeded
---@return any resultOrMessage
local function judge(watched, ...)
  local succeeded, result = Guard.outcome(watched.version.path, watched.fn, ...)
  if succeeded and GIVES_NUMBER[watched.name] and not Check.isFinite(result) then
    return false, blame(watched, Check.mismatch(watched.name, "it to return a finite number", result))
  end
  return succeeded, result
end

--- Whether an unusual call is one of the running trial's. Once the turn is past its routine, the trial ends early if
--- it can, so that what follows is never run twice.
---@param watched WatchedFunction
---@param core CharacterCore
---@param checkpoint Checkpoint
---@return boolean
local function isOfTrial(watched, core, checkpoint)
  if watched.version.hasFailedIn(core.sim) then
    return false
  elseif calls > returns or ROUTINE[watched.name] and core.mode == triedMode then
    return true
  elseif suspect and (fault or checkpoint:findDamage()) then
    error("the trial has gone wrong", 0)
  end
  tried, suspect = false, nil
  return false
end

--- What the simulation calls in place of a watched function. In a trial a failure raises an error, which ends that.
---@param watched WatchedFunction
---@param callAlone function
---@return function
function Trial.guard(watched, callAlone)
  local version, fn, name = watched.version, watched.fn, watched.name
  local isRoutine, isUpdate, givesNumber = ROUTINE[name], name == "update", GIVES_NUMBER[name]
  return function(subject, first, second)
    ---@cast triedCore CharacterCore
    ---@cast triedFrom Checkpoint
    if
      subject ~= tried
      or (not isRoutine or triedCore.mode ~= triedMode or version.rejected)
        and not isOfTrial(watched, triedCore, triedFrom)
    then
      return callAlone(subject, first, second)
    end
    local call = calls + 1
    calls = call
    if call == 1 or isUpdate then
      suspect = watched
    end
    local succeeded, result, thread, outOfTime = callLimited(fn, subject, first, second)
    returns = returns + 1
    if givesNumber or not succeeded then
      succeeded, result = judge(watched, succeeded, result, thread, outOfTime)
      if not succeeded then
        fault = fault or { culprit = watched, call = call, message = result }
        error(result, 0)
      end
    end
    return result
  end
end

--- Runs the stages again from the checkpoint. The call that has failed is not made again, as it may not fail again.
---@param core CharacterCore
---@param act fun(core: CharacterCore): boolean?
---@param checkpoint Checkpoint
---@param known? Fault
---@return boolean finished
---@return any endedOrError
---@return boolean? failed Whether any call has.
local function retry(core, act, checkpoint, known)
  checkpoint:undo()
  local outer, own = retrial, { character = core.handle, calls = 0, fault = known }
  ---@type boolean, any
  local finished, result = true, true
  if not core.despawned then
    retrial = own
    finished, result = xpcall(act, addTraceback, core)
    retrial = outer
  end
  if known and not own.failed then
    known.culprit.version.reject(core.sim, known.message)
  end
  return finished, result, own.failed
end

--- Puts right a trial that has left damage. That does not say which call did it, but a second run may. If it comes
--- again with no call to blame, it is not a watched file's. If it does not come again, the suspect takes the blame.
---@param core CharacterCore
---@param act fun(core: CharacterCore): boolean?
---@param checkpoint Checkpoint
---@param guess Fault
---@return boolean finished
---@return any endedOrError
local function traceDamage(core, act, checkpoint, guess)
  local finished, result, failed = retry(core, act, checkpoint)
  if not (failed or checkpoint:findDamage()) then
    finished, result = retry(core, act, checkpoint, guess)
  end
  return finished, result
end

--- Runs the stages that ask modes. It is a core's `trial` for as long as they call a watched file.
---@param core CharacterCore
---@param act fun(core: CharacterCore): boolean?
---@return boolean? ended As `act` gives.
local function runTrial(core, act)
  if triedCore then -- A mode is making a prediction.
    return act(core)
  end
  local checkpoint = Checkpoint.take(core)
  local warning = not checkpoint.isPlain and Save.warningFor(core) -- Of what the last turn or the game has stored.
  tried, triedCore, triedMode, triedFrom, calls, returns = core.handle, core, core.mode, checkpoint, 0, 0
  local finished, result = xpcall(act, addTraceback, core)
  local known, culprit = fault, suspect
  tried, triedCore, triedMode, triedFrom, fault, suspect = false, false, false, false, nil, nil
  if culprit then
    local damage = checkpoint:findDamage()
    if known then
      known.isCause = not damage
      finished, result = retry(core, act, checkpoint, known)
    elseif damage then
      local guess = { culprit = culprit, call = 1, message = blame(culprit, damage) }
      finished, result = traceDamage(core, act, checkpoint, guess)
    else
      culprit.version.proven = culprit.version.proven or culprit.name == "update"
    end
  else
    core.trial = false
  end
  checkpoint:release()
  if warning then
    Events.warn(core.sim, warning)
  end
  if not finished then
    error(result, 0)
  end
  return result
end

--- Makes one call, which is undone if it fails.
---@param watched WatchedFunction
---@param character Character
---@return boolean succeeded
---@return any resultOrMessage
---@return boolean? isPlain Whether the state is known to hold only plain data.
local function attempt(watched, character, ...)
  local core = character._core
  local checkpoint = Checkpoint.take(core)
  local succeeded, result = judge(watched, callLimited(watched.fn, character, ...))
  local damage = succeeded and checkpoint:findDamage()
  if damage then
    succeeded, result = false, blame(watched, damage)
  end
  if not succeeded then
    checkpoint:undo()
  elseif watched.name ~= "when" then -- That only asks. Should it store anything, the next checkpoint will tell.
    checkpoint:release()
    checkpoint = Checkpoint.take(core)
  end
  local isPlain = checkpoint.isPlain
  checkpoint:release()
  return succeeded, result, isPlain
end

--- Makes a call alone, and returns as `attempt` does. The character's next turn is a trial.
---@param watched WatchedFunction
---@param character Character
---@return boolean succeeded
---@return any resultOrMessage
---@return boolean? isPlain
function Trial.callAlone(watched, character, ...)
  character._core.trial = runTrial
  local own = retrial
  if not own or own.character ~= character then
    return attempt(watched, character, ...)
  end
  local known = own.fault
  own.calls = own.calls + 1
  if known and known.culprit == watched and own.calls >= known.call then
    own.fault, own.failed = nil, true
    return false, known.message
  end
  local succeeded, result, isPlain = attempt(watched, character, ...)
  if succeeded then
    return true, result, isPlain
  end
  own.failed = true
  -- A call may fail only for being made twice, which must not hide what went wrong first.
  return false, known and known.isCause and known.culprit.version == watched.version and known.message or result
end

--- Has each call of every character's next turn made alone, for when there is new code, which is the likeliest to fail.
---@param sim Simulation
function Trial.distrust(sim)
  for _, core in ipairs(sim.cores) do
    core.trial = false
  end
end

return Trial
