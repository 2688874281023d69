--- One tick: the world steps, moving bodies carry the characters, each character runs its stages, and the events go
--- out.
require("characterController.noJit")()

local Buffer = require("characterController.internal.tick.buffer")
local Callbacks = require("characterController.internal.base.callbacks")
local Carry = require("characterController.internal.tick.carry")
local Contacts = require("characterController.internal.body.contacts")
local Context = require("characterController.internal.tick.context")
local Crouch = require("characterController.internal.body.crouch")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Facing = require("characterController.internal.body.facing")
local Footing = require("characterController.internal.body.footing")
local Hooks = require("characterController.internal.tick.hooks")
local Machine = require("characterController.internal.tick.machine")
local Mover = require("characterController.internal.body.mover")
local Past = require("characterController.internal.tick.past")
local Retune = require("characterController.internal.tick.retune")
local Sleep = require("characterController.internal.tick.sleep")
local View = require("characterController.internal.body.view")
local Volumes = require("characterController.internal.body.volumes")

local Tick = {}

local addTraceback, choose, publish = Callbacks.addTraceback, Machine.choose, Mover.publish
local pulseOf, stopAt = Sleep.pulseOf, Hooks.run
local reach, STEPPED, CARRIED, DONE = Past.reach, Past.STEPPED, Past.CARRIED, Past.DONE

--- The three stages that call on modes: `grounding`, `movement` and `postMovement`.
---@param core CharacterCore
---@param stops? Stops|false
---@return boolean? ended
local function act(core, stops)
  local state, context = core.state, core.context
  local dt = context.dt
  if state.grounded ~= core.barredWhile then
    choose(core)
  end
  if state.motion.y > 0 and state.grounded then
    Footing.liftOff(core) -- A script has launched it, and a ground move would replace that speed.
    choose(core)
  end

  if core.despawned then
    return Hooks.cutShort(core, "grounding")
  elseif stops and stops.movement and stopAt(core, stops.movement) then
    return true
  end
  local from = not core.unaided and state.moves and Data.shallow(state.position) or nil
  core.mode.update(core.handle, dt)
  if not core.unaided and state.moves then
    Mover.finishMoves(core, from)
  end

  if core.despawned then
    return Hooks.cutShort(core, "movement")
  elseif stops and stops.postMovement and stopAt(core, stops.postMovement) then
    return true
  end
  if state.turnRate then
    Facing.update(core, dt)
  end
  if context.sensing or state.volumes then
    if stops or core.noSensor ~= state.time then -- A hook may have put a sensor there since the move.
      Volumes.update(core)
    end
    core.way = false
  end
  if state.grounded ~= core.barredWhile then
    choose(core) -- Again, so that `mode` agrees with where the move ended.
  end
  if core.surface then
    Machine.bounce(core)
  end
  publish(core)
end

--- One character's own part of a tick: the six stages, each under the line that names it. A stage calls out only for
--- the work that it has.
---@param core CharacterCore
function Tick.runStages(core)
  local context, state = core.context, core.state
  local dt, stops = context.dt, (core.hooks or context.stopsAll) and (core.stops or Hooks.makeStops(core))

  -- The observer is told even of a turn that a despawn has cancelled, as a replay must cancel it too.
  if stops and stops.readInput and stopAt(core, stops.readInput) or core.despawned then
    return
  end
  state.time = state.time + dt
  local pulse = core.asleep
  if pulse then
    if pulseOf(core, state, stops) == pulse then
      core.way = false
      return stops and stops.finish and stopAt(core, stops.finish)
    end
    core.asleep = false
  end
  local input = state.input
  local before = input.forward == 0 and input.right == 0 and Sleep.beginTest(core, stops)
  if core.provisional or state.mode ~= core.mode.name then
    Retune.settle(core)
    if core.despawned then
      return Hooks.cutShort(core, "readInput")
    end
  end
  if input.changed then
    Buffer.latch(state)
    core.fitted, core.barredWhile = false, "never"
  end

  if stops and stops.preMovement and stopAt(core, stops.preMovement) then
    return
  end
  if not core.fitted then
    Crouch.update(core)
  end

  if stops and stops.grounding and stopAt(core, stops.grounding) then
    return
  end
  local trial = core.trial
  if trial and not (stops and (stops.movement or stops.postMovement)) then
    if trial(core, act) then
      return
    end
  elseif act(core, stops) then
    return
  end

  if stops and stops.presentation and stopAt(core, stops.presentation) then
    return
  end
  if state.eye ~= core.restingEye then
    View.smoothEye(core, dt)
  end
  if before then
    Sleep.endTest(core, stops, before)
  end

  if stops and stops.finish then
    stopAt(core, stops.finish)
  end
end

--- Opens the tick for these characters.
---@param sim Simulation
---@param context TickContext
---@param cores CharacterCore[]
---@return CharacterCore[]|false carried Those that need `Carry.run`.
function Tick.begin(sim, context, cores)
  local sensing, carrying = context.sensing, context.moving > 0 or context.bodiesChanged
  for i = 1, #cores do
    local core = cores[i]
    local state = core.state
    local position, previous = state.position, state.previous
    previous.x, previous.y, previous.z = position.x, position.y, position.z -- Frames are drawn from here.
    state.previousEye, core.turned, core.way = state.eye, 0, sensing
    if not core.restingEye then
      View.beginEasing(state)
    end
    if not (carrying or core.unaided) then
      carrying = (state.departure or state.deflection) ~= nil -- It has left a belt.
    end
  end
  if carrying or sensing then
    Carry.survey(sim, context, cores)
  end
  return carrying and Carry.choose(context, cores)
end

--- Some of the characters that a tick began with, and whose turn it is.
---@class Pass
---@field cores CharacterCore[]
---@field turn integer

---@param pass Pass
---@param run fun(core: CharacterCore)
local function continuePass(pass, run)
  local cores = pass.cores
  for i = pass.turn, #cores do
    pass.turn = i
    run(cores[i])
  end
end

--- An error in one character holds up no other: the pass starts again with the next.
---@param pass Pass
---@param cores CharacterCore[]
---@param run fun(core: CharacterCore)
---@param failure? Failure
---@param observer? Observer|false It is told whose turn an error has ended.
---@return Failure?
local function forEach(pass, cores, run, failure, observer)
  pass.cores, pass.turn = cores, 1
  while true do
    local finished, problem = xpcall(continuePass, addTraceback, pass, run)
    if finished then
      return failure
    elseif observer then
      observer:afterError(cores[pass.turn])
    end
    failure, pass.turn = failure or { problem }, pass.turn + 1
  end
end

--- Every character is carried before any moves, so that riders of one platform do not meet each other's old places.
---@param sim Simulation
---@param cores CharacterCore[]
---@return Failure?
local function runCharacters(sim, cores)
  local context, past = sim.context, sim.past
  local pass, failure = context.pass, nil
  Hooks.followObserver(sim, cores)
  if past then
    reach(sim, STEPPED)
  end
  local carried = Tick.begin(sim, context, cores)
  if carried and carried[1] then
    failure = forEach(pass, carried, Carry.run)
    failure = forEach(pass, Carry.lineUp(carried) and cores or carried, Carry.finish, failure)
  end
  if past then
    reach(sim, CARRIED)
  end
  if context.observer then
    context.observer:afterCarry(cores, carried and carried[1] ~= nil)
  end
  failure = forEach(pass, cores, Tick.runStages, failure, context.observer)
  if context.observer and context.observed == "ticks" then
    context.observer:afterTurns(cores)
  end
  if past then
    reach(sim, DONE)
  end
  if context.followsContacts then
    Contacts.update(sim)
  end
  return Events.deliver(cores, failure)
end

--- Runs these characters' part of the next tick to its end, whatever errors scripts raise.
---@param sim Simulation
---@param cores CharacterCore[]
---@return Failure? failure The first.
function Tick.runFor(sim, cores)
  sim.ticking, sim.ticks = true, sim.ticks + 1
  -- Even keeping a script's error takes memory, and running out must not leave the tick open.
  local finished, failure = pcall(runCharacters, sim, cores)
  sim.ticking = false
  if not finished then
    error(failure, 0)
  end
  return failure
end

---@param sim Simulation
function Tick.run(sim)
  if sim.past then
    Past.prepare(sim)
  end
  if sim.stepWorld then
    sim.world:step(sim.dt)
  end
  Context.survey(sim.context, sim)
  sim.alpha = 1
  Callbacks.raise(Tick.runFor(sim, sim.cores))
end

return Tick
