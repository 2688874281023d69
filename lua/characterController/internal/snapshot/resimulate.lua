--- Runs one character alone through the last ticks, in the world as each of them had it.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Context = require("characterController.internal.tick.context")
local LateEvents = require("characterController.internal.body.lateEvents")
local Past = require("characterController.internal.tick.past")
local SavedCharacter = require("characterController.internal.snapshot.character")
local Tick = require("characterController.internal.tick.tick")

---@param sim Simulation
---@param ticks any
local function checkTicks(sim, ticks)
  if sim.ticking or sim.predicting or sim.replayed then
    Check.fail("the simulation is inside a tick: a hook, a listener or a replay cannot resimulate a character")
  elseif Check.count("ticks", ticks) > 0 and not sim.past then
    Check.fail("ticks: the simulation keeps none to run again: give Simulation.new a `rewind`, in seconds")
  end
  local kept = sim.ticks - Past.oldestTick(sim)
  if ticks > kept then
    Check.fail(Check.mismatch("ticks", ("at most the %d that `rewind` has kept"):format(kept), ticks))
  end
end

--- An error in one tick holds up no other, so that the character does reach the present.
---@param core CharacterCore
---@param first integer
---@param prepare? fun(tick: integer)
---@return Failure?
local function replay(core, first, prepare)
  local sim, cores, failure = core.sim, { core }, nil
  local last = sim.ticks
  sim.ticks, sim.muted, sim.resimulating, sim.replayed, sim.alpha = first, true, true, core, 1
  SavedCharacter.bindContacts(core)
  for tick = first + 1, last do
    failure = prepare and Callbacks.try(failure, prepare, tick) or failure
    local own = Tick.runFor(sim, cores)
    failure = failure or own
  end
  return failure
end

--- For `Character:resimulate`.
---@param core CharacterCore
---@param ticks integer
---@param beforeEachTick? fun(tick: integer)
---@return Failure? failure A script's. The character has changed all the same, so a recording must hear of it first.
return function(core, ticks, beforeEachTick)
  local sim, context = core.sim, core.context
  Past.checkPresent(sim)
  checkTicks(sim, ticks)
  local prepare = beforeEachTick ~= nil and Check.type("beforeEachTick", beforeEachTick, "function") or nil
  if ticks == 0 then
    return nil
  end
  local now, muted, resimulating, alpha = sim.ticks, sim.muted, sim.resimulating, sim.alpha
  local first, survey = now - math.floor(ticks), Context.copySurvey(sim.past.present, context)
  LateEvents.beforeReplay(core, first)
  local finished, failure = Past.try(sim, first, core.id, replay, core, first, prepare)
  sim.ticks, sim.muted, sim.resimulating, sim.replayed, sim.alpha = now, muted, resimulating, false, alpha
  Context.copySurvey(context, survey)
  return not finished and { failure } or failure
end
