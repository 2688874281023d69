--- What a tick knows of the world around its characters, and who watches it. A simulation has one context, and each
--- prediction has its own.
require("characterController.noJit")()

local surveyWorld = require("characterController.native").surveyWorld

local Context = {}

--- The seam through which a recording sees, and a replay steers, what scripts do. It is told of a character's first
--- stage and its last, and of those on either side of a hook. A despawned character's turn ends at `beforeStage`, or at
--- `afterStage` if the stage despawned it.
---@class Observer
---@field player? table While it has one, it is told of every stage.
---@field call fun(self, name: string, run: function, subject: table, ...): any A script calls a method, which is `run`.
---@field afterCarry fun(self, cores: CharacterCore[], anyCarried: boolean) The world has stepped, and no hook has run.
---@field beforeStage fun(self, core: CharacterCore, stage: Stage): boolean? After its hooks. True ends the turn.
---@field afterStage fun(self, core: CharacterCore, stage: Stage) Before the hooks that follow it.
---@field afterTurns fun(self, cores: CharacterCore[]) In place of those two, in a tick whose turns can run no script.
---@field afterError fun(self, core: CharacterCore) An error has ended the character's turn.

---@class TickContext: Hooked
---@field dt number
---@field moving integer How many kinematic and dynamic bodies the world has.
---@field dynamic integer How many of them can be pushed.
---@field sensing boolean Whether there may be volumes to find.
---@field revision integer It changes when a body is added, removed, teleported or changed in place.
---@field lastRevision integer What the survey before this one found.
---@field charactersRemoved? integer From the world, as of the carry's last survey.
---@field steps integer How many the world has taken.
---@field bodiesChanged boolean Since the last tick.
---@field newSteps integer How many of them came since the last tick.
---@field paused boolean Whether none did.
---@field followsContacts? boolean Whether anybody may listen to `touched` or `untouched`.
---@field observer Observer|false
---@field observed "ticks"|"turns"|"stages"|false How closely the observer follows. "ticks" needs no stops.
---@field stopsAll boolean Whether its hooks or its observer give every character a stop.
---@field hooked table<CharacterCore, true?> The characters that have `stops`.
---@field pass Pass
---@field carried CharacterCore[] Those of this tick's carry.
---@field runningJump table<string, true?> Which functions of a replaced jump logic are running now.

--- No world has this revision or count of steps, so the next survey finds a change.
Context.OUTDATED = -1

--- Takes in the world as it is now.
---@param context TickContext
---@param sim Simulation
function Context.survey(context, sim)
  local moving, dynamic, sensors, revision, steps = surveyWorld(sim.world)
  context.newSteps = context.steps == Context.OUTDATED and 1 or steps - context.steps
  context.lastRevision = context.revision
  context.bodiesChanged, context.paused = revision ~= context.revision, context.newSteps == 0
  context.moving, context.dynamic, context.revision, context.steps = moving, dynamic, revision, steps
  context.sensing = sensors > 0 or sim.detector ~= false
end

--- Copies what a survey has found, between contexts or plain tables.
---@param to table
---@param from table
---@return table to
function Context.copySurvey(to, from)
  to.newSteps, to.bodiesChanged, to.paused, to.sensing = from.newSteps, from.bodiesChanged, from.paused, from.sensing
  to.moving, to.dynamic, to.revision, to.steps = from.moving, from.dynamic, from.revision, from.steps
  return to
end

--- What has happened to the world that no survey has seen yet.
---@param context TickContext
---@param world World
---@return boolean bodiesChanged
---@return boolean stepped
function Context.unseen(context, world)
  local _, _, _, revision, steps = surveyWorld(world)
  return revision ~= context.revision, steps ~= context.steps
end

--- How many steps the world has taken since the last survey; none if that is not known.
---@param context TickContext
---@param world World
---@return integer
function Context.unseenSteps(context, world)
  local _, _, _, _, steps = surveyWorld(world)
  return context.steps == Context.OUTDATED and 0 or steps - context.steps
end

--- Makes `unseen` give these two answers.
---@param context TickContext
---@param world World
---@param bodiesChanged boolean
---@param stepped boolean
function Context.setUnseen(context, world, bodiesChanged, stepped)
  local _, _, _, revision, steps = surveyWorld(world)
  context.revision, context.steps =
    bodiesChanged and Context.OUTDATED or revision, stepped and Context.OUTDATED or steps
end

--- One with no hooks and no observer.
---@param world World
---@param dt number
---@return TickContext
function Context.new(world, dt)
  local context = { dt = dt, moving = 0, dynamic = 0, carried = {}, hooks = false, stopsAll = false }
  context.observer, context.observed, context.hooked = false, false, setmetatable({}, { __mode = "k" })
  context.newSteps, context.pass, context.runningJump = 1, { cores = {}, turn = 0 }, {}
  Context.setUnseen(context, world, true, false)
  return context
end

--- Runs a method that a script has called: through the observer, if there is one.
---@param context TickContext
---@param name string
---@param run function
---@param subject CharacterCore|Simulation
---@param ... any
---@return any ...
function Context.call(context, name, run, subject, ...)
  if context.observer then
    return context.observer:call(name, run, subject, ...)
  end
  return run(subject, ...)
end

return Context
