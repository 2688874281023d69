--- One tick: the world steps, moving bodies carry the characters, each character runs its stages, and the events go
--- out.
local Buffer = require("characterController.internal.tick.buffer")
local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Contacts = require("characterController.internal.body.contacts")
local Context = require("characterController.internal.tick.context")
local Crouch = require("characterController.internal.body.crouch")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Facing = require("characterController.internal.body.facing")
local Footing = require("characterController.internal.body.footing")
local Impact = require("characterController.internal.body.impact")
local Machine = require("characterController.internal.tick.machine")
local Mover = require("characterController.internal.body.mover")
local Past = require("characterController.internal.tick.past")
local Queue = require("characterController.internal.body.queue")
local Retune = require("characterController.internal.tick.retune")
local Riding = require("characterController.internal.body.riding")
local View = require("characterController.internal.body.view")
local Volumes = require("characterController.internal.body.volumes")

local Tick = {}

local addTraceback, beginTick, choose, publish = Callbacks.addTraceback, View.beginTick, Machine.choose, Mover.publish
local reach, STEPPED, CARRIED, DONE = Past.reach, Past.STEPPED, Past.CARRIED, Past.DONE

---@alias StageName "readInput"|"preMovement"|"grounding"|"movement"|"postMovement"|"presentation"
---@alias Hook fun(character: Character, dt: number)

---@class Hooked
---@field hooks Callbacks|false

---@class Stage
---@field name StageName
---@field run fun(core: CharacterCore, dt: number)
---@field before string The key under which the hooks before it are kept,
---@field after string and those after it.
---@field next? Stage

---@param core CharacterCore
---@param dt number
local function readInput(core, dt)
  local state = core.state
  state.time = state.time + dt
  if core.provisional or state.mode ~= core.mode.name then
    Retune.settle(core)
  end
  if state.input.changed then
    Buffer.latch(state)
  end
end

--- A character that a script has launched leaves the ground now, or a ground move would replace its speed.
---@param core CharacterCore
local function grounding(core)
  choose(core)
  local state = core.state
  if state.motion.y > 0 and state.grounded then
    Footing.liftOff(core)
    choose(core)
  end
end

---@param core CharacterCore
---@param dt number
local function movement(core, dt)
  local from = not core.unaided and core.state.moves and Data.shallow(core.state.position) or nil
  core.mode.update(core.handle, dt)
  if not core.unaided and core.state.moves then
    Mover.finishMoves(core, from)
  end
end

--- Choosing again lets `mode` agree with where the move ended.
---@param core CharacterCore
---@param dt number
local function postMovement(core, dt)
  local state = core.state
  if state.turnRate then
    Facing.update(core, dt)
  end
  if core.context.sensing or state.volumes then
    Volumes.update(core)
  end
  choose(core)
  if core.surface then
    Machine.bounce(core)
  end
  publish(core)
end

---@return Stage
local function newStage(name, run)
  return { name = name, run = run, before = "before " .. name, after = "after " .. name }
end

local STAGES = {
  newStage("readInput", readInput),
  newStage("preMovement", Crouch.update),
  newStage("grounding", grounding),
  newStage("movement", movement),
  newStage("postMovement", postMovement),
  newStage("presentation", View.smoothEye),
}

local BY_NAME = {}
for index, stage in ipairs(STAGES) do
  BY_NAME[stage.name], stage.next = stage, STAGES[index + 1]
end

--- Returns a function that removes the hook.
---@param owner Hooked A character's record or a simulation's context.
---@param side "before"|"after"
---@param stage StageName
---@param hook Hook
---@return fun()
function Tick.addHook(owner, side, stage, hook)
  Check.choice("stage", stage, BY_NAME)
  return Callbacks.add(owner, "hooks", BY_NAME[stage][side], Check.type("hook", hook, "function"))
end

--- Whether a hook, of the character or of its simulation, runs between this stage and the next.
---@param core CharacterCore
---@param stage Stage One that has a next.
---@return boolean
function Tick.hasHookAfter(core, stage)
  local after, before = stage.after, stage.next.before
  local shared, own = core.context.hooks or Callbacks.NONE, core.hooks or Callbacks.NONE
  return (shared[after] or shared[before] or own[after] or own[before]) ~= nil
end

---@param core CharacterCore
---@param owner Hooked
---@param key string
local function runHooks(core, owner, key)
  local entries = owner.hooks and owner.hooks[key] or Callbacks.NONE
  for i = 1, #entries do
    local hook = entries[i].callback
    if hook and not core.despawned then
      hook(core.handle, core.context.dt)
    end
  end
end

---@param core CharacterCore
---@param stage Stage
local function beforeStage(core, stage)
  local context = core.context
  runHooks(core, context, stage.before)
  runHooks(core, core, stage.before)
  if context.observer then
    context.observer:beforeStage(core, stage)
  end
end

---@param core CharacterCore
---@param stage Stage
local function afterStage(core, stage)
  local context = core.context
  if context.observer then
    context.observer:afterStage(core, stage)
  end
  runHooks(core, context, stage.after)
  runHooks(core, core, stage.after)
end

--- The same stage between its hooks, any of which may despawn the character.
---@param stage Stage
---@return fun(core: CharacterCore, dt: number)
local function withHooks(stage)
  return function(core, dt)
    if not core.despawned then
      beforeStage(core, stage)
    end
    if not core.despawned then
      stage.run(core, dt)
      afterStage(core, stage)
    end
  end
end

---@type table<string, fun(core: CharacterCore, dt: number)>, table<string, fun(core: CharacterCore, dt: number)>
local PLAIN, WITH_HOOKS = {}, {}
for _, stage in ipairs(STAGES) do
  PLAIN[stage.name], WITH_HOOKS[stage.name] = stage.run, withHooks(stage)
end

--- One character's own part of a tick. A mode may despawn it, and is not called again after that.
---@param core CharacterCore
function Tick.runStages(core)
  local context = core.context
  local dt, run = context.dt, (core.hooks or context.hooks or context.observer) and WITH_HOOKS or PLAIN
  if core.despawned then
    return
  end
  run.readInput(core, dt)
  run.preMovement(core, dt)
  if not core.despawned then
    run.grounding(core, dt)
  end
  if not core.despawned then
    run.movement(core, dt)
  end
  if not core.despawned then
    run.postMovement(core, dt)
  end
  run.presentation(core, dt)
end

--- Opens the tick for these characters. Any character may be carried when one is, so a carry must leave alone one that
--- nothing has touched: otherwise a body that is far away, and that a client lacks, would alter its tick.
---@param context TickContext
---@param cores CharacterCore[]
---@return boolean carrying Whether any may need `carry`. One who has left a belt does, even where no body moves.
function Tick.begin(context, cores)
  local sensing, moving, carrying = context.sensing, context.moving > 0, context.dynamic > 0 or context.bodiesChanged
  for i = 1, #cores do
    local core = cores[i]
    beginTick(core)
    if sensing then
      Volumes.beginWay(core)
    end
    if not carrying and (moving or not core.unaided and (core.state.departure or core.state.deflection)) then
      carrying = Riding.isInReach(core)
    end
  end
  return carrying
end

--- What the world's step did to a character.
---@param core CharacterCore
function Tick.carry(core)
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

--- The characters that a tick began with, and whose turn it is.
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
---@param run fun(core: CharacterCore)
---@param failure? Failure
---@return Failure?
local function forEach(pass, run, failure)
  pass.turn = 1
  while true do
    local finished, problem = xpcall(continuePass, addTraceback, pass, run)
    if finished then
      return failure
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
  pass.cores = cores
  if past then
    reach(sim, STEPPED)
  end
  if Tick.begin(context, cores) then
    failure = forEach(pass, Tick.carry)
    Queue.form(cores)
    failure = forEach(pass, Impact.update, failure)
  end
  if past then
    reach(sim, CARRIED)
  end
  if context.observer then
    context.observer:afterCarry()
  end
  failure = forEach(pass, Tick.runStages, failure)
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
