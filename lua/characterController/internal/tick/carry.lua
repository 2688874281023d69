--- The carry: what the world's step, and the alterations since the last tick, do to the characters before any moves.
--- One that is aloof is left out until the world finds something near it. The world errs toward "near", so a carry must
--- leave alone a character that nothing has touched: otherwise a body that a client lacks would alter its tick.
require("characterController.noJit")()

local Capsule = require("characterController.internal.body.capsule")
local Impact = require("characterController.internal.body.impact")
local Native = require("characterController.native")
local Queue = require("characterController.internal.body.queue")
local Riding = require("characterController.internal.body.riding")
local View = require("characterController.internal.body.view")
local Volumes = require("characterController.internal.body.volumes")

local Carry = {}

local isNearMovingBody, surveyVicinities = Native.isNearMovingBody, Native.surveyVicinities

local disturbed = {}

--- Asks the world whom it has come near. It keeps no such account of its past, which is searched for the one who is
--- replayed, or of a prediction's copy.
---@param sim Simulation
---@param context TickContext
---@param cores CharacterCore[]
function Carry.survey(sim, context, cores)
  if sim.replayed or sim.predicting then
    local core = cores[1]
    core.aloof = core.aloof and not (sim.predicting or context.bodiesChanged or isNearMovingBody(sim.world, core.id))
    return
  end
  local byId, count, removed = sim.byId, surveyVicinities(sim.world, context.lastRevision, context.newSteps, disturbed)
  for i = 1, count do
    local character = byId[disturbed[i]]
    if character then
      character._core.aloof = false
    end
  end
  if context.bodiesChanged then
    for i = 1, #cores do
      local core = cores[i]
      core.aloof = core.aloof and View.isUnburied(core) -- In a carry, any alteration has the ceiling looked for.
    end
  end
  if removed ~= context.charactersRemoved then
    context.charactersRemoved = removed
    for _, core in ipairs(cores) do
      core.aloof = core.aloof and sim.world:has(core.id) -- If the host has taken its body, the carry says so.
    end
  end
end

--- Those that are not aloof, in a list that the context keeps.
---@param context TickContext
---@param cores CharacterCore[]
---@return CharacterCore[]
function Carry.choose(context, cores)
  local carried, count = context.carried, 0
  for i = 1, #cores do
    if not cores[i].aloof then
      count = count + 1
      carried[count] = cores[i]
    end
  end
  for i = #carried, count + 1, -1 do
    carried[i] = nil
  end
  return carried
end

--- Carries and pushes one character.
---@param core CharacterCore
function Carry.run(core)
  local bodiesChanged = core.context.bodiesChanged
  local volumesChanged = bodiesChanged and Volumes.haveChanged(core)
  Riding.update(core, bodiesChanged)
  if bodiesChanged or core.state.crushed then
    View.suspectCeiling(core)
  end
  if volumesChanged then
    Volumes.sense(core)
  end
end

--- For when all have been carried.
---@param carried CharacterCore[]
---@return boolean spreads Whether one was held back or pushed, which may move others too.
function Carry.lineUp(carried)
  for i = 1, #carried do
    if carried[i].heldBack or carried[i].pushed then
      Queue.form(carried)
      return true
    end
  end
  return false
end

--- Passes on a character's pushes, blows and weight.
---@param core CharacterCore
function Carry.finish(core)
  if not (core.aloof or core.despawned) then
    Impact.update(core)
    Capsule.updateBurden(core)
    core.aloof = not Riding.isBound(core)
  end
end

return Carry
