--- Calls a watched file's functions for a character, so that one which fails leaves no trace in its state.
---
--- A checkpoint and a check round each call would cost several ticks. So the stages that ask modes run as one trial,
--- with one of each. A trial that goes wrong is undone and run again call by call, which shows the call that is at
--- fault and lets the version before take over just there.
local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Checkpoint = require("characterController.internal.reload.checkpoint")
local Guard = require("characterController.internal.reload.guard")
local Save = require("characterController.internal.snapshot.save")
local Source = require("characterController.internal.reload.source")
local callLimited = require("characterController.native").callLimited

local addTraceback, SECONDS, BYTES = Callbacks.addTraceback, Guard.SECONDS, Guard.BYTES

---@class WatchedFunction
---@field path string
---@field text string The file's.
---@field name string
---@field fn function
---@field givesNumber boolean Whether it must return a finite one.
---@field isUpdate boolean
---@field reject fun(sim: Simulation, message: string) Gives up its version.

---@class Fault
---@field culprit WatchedFunction
---@field call integer Which of the trial's calls it was.
---@field message string

--- A trial's second run.
---@class Retrial
---@field character Character
---@field calls integer
---@field fault? Fault The first run's, until its call has come again.
---@field failed? boolean Whether any call has.

---@class Trial
---@field character Character|false The one whose trial is running.
local Trial = { character = false }

-- Of that trial: how many calls it has made, and the one that gets the blame if nothing shows which did harm.
local calls, suspect = 0, nil

---@type Fault?, Retrial?
local fault, retrial

---@param watched WatchedFunction
---@param problem string
---@return string
local function blame(watched, problem)
  local path = watched.path
  local line = Guard.lineOf(path, watched.fn) or Source.lineOf(watched.text, watched.name) -- `Declare.jump` wraps them.
  return ("%s:%d: %s"):format(path, line, problem)
end

--- Whether a call has succeeded, given the results of `callLimited`.
---@param watched WatchedFunction
---@return boolean succeeded
---@return any resultOrMessage
local function judge(watched, ...)
  local succeeded, result = Guard.outcome(watched.path, watched.fn, ...)
  if succeeded and watched.givesNumber and not Check.isFinite(result) then
    return false, blame(watched, Check.mismatch(watched.name, "it to return a finite number", result))
  end
  return succeeded, result
end

--- Makes a call of the running trial. A failure raises an error, to end that.
---@param watched WatchedFunction
---@param character Character
---@return any result
function Trial.call(watched, character, first, second)
  local call = calls + 1
  calls = call
  if call == 1 or watched.isUpdate then
    suspect = watched
  end
  local succeeded, result, thread, outOfTime = callLimited(SECONDS, BYTES, watched.fn, character, first, second)
  if not succeeded or watched.givesNumber then
    succeeded, result = judge(watched, succeeded, result, thread, outOfTime)
    if not succeeded then
      fault = fault or { culprit = watched, call = call, message = result }
      error(result, 0)
    end
  end
  return result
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
  local outer, own, finished, result = retrial, { character = core.handle, calls = 0, fault = known }, true, true
  if not core.despawned then
    retrial = own
    finished, result = xpcall(act, addTraceback, core)
    retrial = outer
  end
  if known and not own.failed then
    known.culprit.reject(core.sim, known.message)
  end
  return finished, result, own.failed
end

--- Puts right a trial that has failed, or has left damage. Damage does not say which call did it: the retrial may. If
--- it comes again with no call to blame, it is not a watched file's. If it does not come again, the guess must do.
---@param core CharacterCore
---@param act fun(core: CharacterCore): boolean?
---@param checkpoint Checkpoint
---@param known? Fault
---@param guess? Fault
---@return boolean finished
---@return any endedOrError
local function recover(core, act, checkpoint, known, guess)
  local finished, result, failed = retry(core, act, checkpoint, known)
  if not (known or failed or checkpoint:findDamage()) then
    finished, result = retry(core, act, checkpoint, guess)
  end
  return finished, result
end

--- Runs the stages that ask modes. It is a core's `trial` for as long as they call a watched file.
---@param core CharacterCore
---@param act fun(core: CharacterCore): boolean?
---@return boolean? ended As `act` gives.
local function runTrial(core, act)
  if Trial.character then -- A mode is making a prediction.
    return act(core)
  end
  local checkpoint = Checkpoint.take(core)
  Trial.character, calls = core.handle, 0
  local finished, result = xpcall(act, addTraceback, core)
  local known, culprit = fault, suspect
  Trial.character, fault, suspect = false, nil, nil
  local damage, isPlain = checkpoint:findDamage()
  if not culprit then
    core.trial = false
  elseif known or damage then
    local guess = damage and { culprit = culprit, call = 1, message = blame(culprit, damage) }
    finished, result = recover(core, act, checkpoint, known, guess)
  elseif not isPlain then
    Save.warnIfUnsavable(core)
  end
  checkpoint:release()
  if not finished then
    error(result, 0)
  end
  return result
end

--- The message of the first run, if this is the call of a retrial that failed then.
---@param own Retrial
---@param watched WatchedFunction
---@return string?
local function recall(own, watched)
  local known = own.fault
  own.calls = own.calls + 1
  if known and known.culprit == watched and own.calls >= known.call then
    own.fault = nil
    return known.message
  end
end

--- Makes one call outside a trial, with a checkpoint of its own.
---@param watched WatchedFunction
---@param character Character
---@return boolean succeeded
---@return any resultOrMessage
---@return boolean? isPlain Whether the state is known to hold only plain data.
function Trial.attempt(watched, character, ...)
  local own = retrial and retrial.character == character and retrial
  local succeeded, result, damage, isPlain = false, own and recall(own, watched), nil, nil
  character._core.trial = runTrial
  if not result then
    local checkpoint = Checkpoint.take(character._core)
    succeeded, result = judge(watched, callLimited(SECONDS, BYTES, watched.fn, character, ...))
    if succeeded then
      damage, isPlain = checkpoint:findDamage()
    end
    if damage then
      succeeded, result = false, blame(watched, damage)
    end
    if not succeeded then
      checkpoint:undo()
    end
    checkpoint:release()
  end
  if own and not succeeded then
    own.failed = true
  end
  return succeeded, result, isPlain
end

--- Has the next turn of each character run call by call, for when there is new code, which is the likeliest to fail.
---@param sim Simulation
function Trial.distrust(sim)
  for _, core in ipairs(sim.cores) do
    core.trial = false
  end
end

return Trial
