--- Runs characters at a fixed tick rate, whatever the frame rate.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Clock = require("characterController.internal.tick.clock")
local Contacts = require("characterController.internal.body.contacts")
local Context = require("characterController.internal.tick.context")
local Correction = require("characterController.internal.body.correction")
local Events = require("characterController.internal.body.events")
local Hooks = require("characterController.internal.tick.hooks")
local Jump = require("characterController.movement.jump")
local JumpSlot = require("characterController.internal.tick.jumpSlot")
local LevelWatch = require("characterController.internal.reload.levelWatch")
local Past = require("characterController.internal.tick.past")
local Registry = require("characterController.internal.tick.registry")
local Reloader = require("characterController.internal.reload.reloader")
local Rescue = require("characterController.internal.reload.rescue")
local Restore = require("characterController.internal.snapshot.restore")
local Retune = require("characterController.internal.tick.retune")
local Roster = require("characterController.internal.tick.roster")
local Save = require("characterController.internal.snapshot.save")
local Spawn = require("characterController.internal.tick.spawn")
local State = require("characterController.internal.body.state")
local States = require("characterController.internal.snapshot.states")
local View = require("characterController.internal.body.view")
local World = require("characterController.world")

---@class SimulationOptions
---@field world? World The active world by default.
---@field tickRate? number Ticks a second. 60 by default.
---@field maxFrame? number The most seconds that one `advance` runs. 0.25 by default.
---@field stepWorld? boolean False when the host steps the world.
---@field actions? string[] The game's own input actions.
---@field rewind? number Seconds of the past to keep, for `rewind` and a character's `resimulate`. 0 by default.

--- Scripts use the fields down to `predicting`. The rest are the library's.
---@class Simulation: Listened
---@field world World
---@field tickRate number
---@field dt number
---@field maxFrame number
---@field stepWorld boolean
---@field ticks integer How many have run.
---@field muted boolean While true, the characters' events are dropped.
---@field resimulating boolean True inside `resimulate`.
---@field predicting boolean True inside a character's `predict`.
---@field context TickContext
---@field ticking boolean
---@field past Past|false
---@field rewound boolean True inside `rewind`.
---@field replayed CharacterCore|false The character whose `resimulate` is running.
---@field aroundTick Callbacks|false The functions of `beforeTick` and `afterTick`.
---@field busy boolean True from before the first of those until after the last.
---@field owed number Ticks that are due and have not run; under 1 between frames.
---@field alpha number Where the frame lies between the last two ticks, from 0 to 1.
---@field liveTicks integer How many have run outside a replay. Frames are timed by these.
---@field dueTick integer The same, but counted before the functions of `beforeTick`.
---@field frames integer How often `advance` has been called.
---@field frameBegan integer `liveTicks` at the start of the last of them.
---@field loadedAt integer `liveTicks` at the last load or restore.
---@field registry Registry
---@field proofread Registry The last one that was searched for misspelt names.
---@field warned table<string, true> The warnings so far.
---@field detector Detector|false False for the default one.
---@field jumpSlot JumpSlot|false False for the built-in jump logic.
---@field everyone CharacterCore[] In order of id, as the next two are.
---@field cores CharacterCore[] Those that a tick runs.
---@field proxies CharacterCore[] The rest.
---@field news Event[] Spawns and despawns that no listener has heard of yet.
---@field newsHeld boolean
---@field byId table<string, Character>
---@field departed CharacterCore[] Despawned, and kept for a restore.
---@field spawned integer The number in the last id that was made up.
---@field restored boolean Whether no live tick has run since a restore.
---@field drivers table<InputDriver, table> Those of the attached input mappers, each with its router.
---@field reloader Reloader
---@field states States
---@field watches { poll: function }[] Those of levels, and of the attached input mappers.
local Simulation = {}
Simulation.__index = Simulation

--- The modes that a simulation starts with. They use only what a game's own can.
---@type Mode[]
Simulation.BUILT_IN_MODES = {
  (require("characterController.modes.grounded")),
  (require("characterController.modes.airborne")),
  (require("characterController.modes.sliding")),
  (require("characterController.modes.dashing")),
  (require("characterController.modes.mantling")),
  (require("characterController.modes.wallKick")),
  (require("characterController.modes.flying")),
  (require("characterController.modes.swimming")),
  (require("characterController.modes.climbing")),
}

Simulation.builtInJump = Jump

local OPTIONS = { world = true, tickRate = true, maxFrame = true, stepWorld = true, actions = true, rewind = true }

---@param world any
---@return World
local function checkWorld(world)
  if type(world) ~= "userdata" or not pcall(World.getGravity, world) then
    Check.fail(Check.mismatch("options.world", "an open world, or an active one", world))
  end
  return world
end

---@param options? SimulationOptions
---@return Simulation
function Simulation.new(options)
  options = Check.default(options, {})
  Check.keys("options", options, OPTIONS)
  local world = checkWorld(options.world == nil and World.active() or options.world)
  local tickRate = Check.number("options.tickRate", Check.default(options.tickRate, 60), 1, 10000)
  local registry = Registry.new(Simulation.BUILT_IN_MODES, Check.default(options.actions, {}))
  local sim = setmetatable({
    world = world,
    tickRate = tickRate,
    dt = 1 / tickRate,
    maxFrame = Check.number("options.maxFrame", Check.default(options.maxFrame, math.max(0.25, 1 / tickRate)), 0),
    stepWorld = Check.type("options.stepWorld", Check.default(options.stepWorld, true), "boolean"),
    ticks = 0,
    muted = false,
    resimulating = false,
    predicting = false,
    context = Context.new(world, 1 / tickRate),
    ticking = false,
    past = Past.new(Check.default(options.rewind, 0), tickRate),
    rewound = false,
    replayed = false,
    aroundTick = false,
    busy = false,
    owed = 0,
    alpha = 1,
    liveTicks = 0,
    dueTick = 0,
    frames = 0,
    frameBegan = 0,
    loadedAt = -1,
    registry = registry,
    proofread = registry,
    warned = {},
    detector = false,
    jumpSlot = false,
    everyone = {},
    cores = {},
    proxies = {},
    news = {},
    newsHeld = false,
    byId = {},
    departed = {},
    spawned = 0,
    restored = false,
    states = States.new(Simulation.BUILT_IN_MODES),
    drivers = {},
    watches = {},
    listeners = false,
  }, Simulation)
  sim.reloader = Reloader.new(sim)
  Rescue.enlist(sim)
  return sim
end

--- Runs one tick. If a script raises an error in it, the other characters and scripts still finish the tick, and then
--- the first error is raised again.
function Simulation:tick()
  Clock.tick(self)
end

--- Calls `fn(sim)` before every tick, muted ones too. It runs outside the tick, so it may take a snapshot. Returns a
--- function that removes it.
---@param fn fun(sim: Simulation)
---@return fun()
function Simulation:beforeTick(fn)
  return Callbacks.add(self, "aroundTick", "before", Check.type("fn", fn, "function"))
end

--- The same after every tick, once its events have been delivered.
---@param fn fun(sim: Simulation)
---@return fun()
function Simulation:afterTick(fn)
  return Callbacks.add(self, "aroundTick", "after", Check.type("fn", fn, "function"))
end

--- Polls the watched files, then runs the whole ticks that are due.
---@param seconds number Since the last call.
---@return integer ticks How many ran.
---@return number dropped The seconds of a long frame that were not run.
function Simulation:advance(seconds)
  return Clock.advance(self, seconds)
end

--- All that changes as the simulation runs, as a string that can be stored or sent.
---@return string
function Simulation:snapshot()
  Clock.checkReady(self, "take a snapshot")
  return Save.snapshot(self)
end

--- Goes back to a snapshot. One that does not fit raises an error and changes nothing.
---@param snapshot string
---@param options? RestoreOptions
function Simulation:restore(snapshot, options)
  Clock.checkReady(self, "restore a snapshot")
  Roster.change(self, Correction.around, self.everyone, function()
    Context.call(self.context, "restore", Restore.run, self, snapshot, options)
  end)
end

--- 16 hex digits, equal for simulations in the same state.
Simulation.hash = Save.hash

--- Runs ticks with their events muted and input mappers ignored.
---@param ticks integer
---@param beforeEachTick? fun(tick: integer) Given the number of the tick to come, it writes that tick's input.
function Simulation:resimulate(ticks, beforeEachTick)
  Clock.resimulate(self, ticks, beforeEachTick)
end

--- Calls `fn` while the world's queries see moving bodies and characters as they were after a tick, and returns what it
--- does. It must change nothing.
---@param tick number From `oldestTick()` to `ticks`. A fraction lies between two.
---@param fn function
---@return any ...
function Simulation:rewind(tick, fn)
  return Past.rewind(self, tick, fn)
end

--- The earliest tick that `rewind` can go to.
---@return integer
function Simulation:oldestTick()
  return Past.oldestTick(self)
end

---@param sim Simulation
local function checkNotPredicting(sim)
  if sim.predicting then
    Check.fail("a prediction cannot spawn or despawn: ask character.sim.predicting first")
  end
end

---@param options? SpawnOptions
---@return Character
function Simulation:spawn(options)
  checkNotPredicting(self)
  Past.checkMayChange(self, "spawn")
  return Roster.change(self, Context.call, self.context, "spawn", Spawn.run, self, Check.default(options, {})).handle
end

--- Removes a character. Its handle can still be read.
---@param id string
function Simulation:despawn(id)
  checkNotPredicting(self)
  if not Past.mayChange(self) then
    return
  end
  Check.choice("id", id, self.byId)
  Roster.change(self, Context.call, self.context, "despawn", Roster.remove, self, self.byId[id]._core)
end

---@param id string
---@return Character?
function Simulation:get(id)
  return self.byId[id]
end

--- A new list, proxies included, in order of id, which is the order that they move in.
---@return Character[]
function Simulation:getCharacters()
  local characters = {}
  for i, core in ipairs(self.everyone) do
    characters[i] = core.handle
  end
  return characters
end

--- A body's pose between the last two ticks, in step with a character's `renderPosition`.
---@param id string
---@return Vec3 position
---@return Quat rotation
function Simulation:renderTransform(id)
  return View.renderTransform(self, id, Context.unseenSteps(self.context, self.world))
end

--- Registers a mode, or replaces the one of that name. Characters keep their state.
---@param mode Mode
function Simulation:addMode(mode)
  Past.checkMayChange(self, "add a mode")
  Retune.planModes(self, self.registry:with({ mode }))()
end

--- A character that is in the mode leaves it.
---@param name string
function Simulation:removeMode(name)
  Past.checkMayChange(self, "remove a mode")
  Retune.planModes(self, self.registry:without(name))()
end

---@param name string
---@return Mode?
function Simulation:getMode(name)
  return self.registry.modes[name]
end

--- Replaces the jump logic, for every mode.
---@param module? JumpLogic A table like `movement.jump`. Nil gives that one back.
function Simulation:setJump(module)
  Past.checkMayChange(self, "replace the jump logic")
  self.jumpSlot = module ~= nil and JumpSlot.new(module)
end

--- Replaces what finds the volumes that a character is in.
---@param detector? Detector Nil gives the default back.
function Simulation:setDetector(detector)
  Past.checkMayChange(self, "replace the detector")
  self.detector = detector ~= nil and Check.type("detector", detector, "function")
  for _, core in ipairs(self.cores) do
    State.unsettle(core) -- The volumes that it is in may be the old detector's.
  end
end

--- Registers the mode that a file returns, and again whenever the file is saved.
---@param path string
---@return FileWatch
function Simulation:watchMode(path)
  Past.checkMayChange(self, "watch a file")
  return self.reloader:watchCode("mode", path)
end

--- Replaces the jump logic by what a file returns, and again whenever the file is saved.
---@param path string
---@return FileWatch
function Simulation:watchJump(path)
  Past.checkMayChange(self, "watch a file")
  return self.reloader:watchCode("jump", path)
end

--- Adds a level as `world:addLevel` does, and swaps what has changed whenever its file is saved.
---@param path string
---@param options? table Those of `addLevel`.
---@return LevelWatch
function Simulation:watchLevel(path, options)
  Past.checkMayChange(self, "watch a file")
  return LevelWatch.start(self, path, options)
end

--- Listens to an event of every character, or of the simulation. Returns a function that stops listening.
---@param name EventName|string
---@param listener fun(event: Event)
---@return fun()
function Simulation:on(name, listener)
  local remove = Events.listen(self, self.registry.simulationEvents, name, listener)
  Contacts.noteListener(self, self.cores, name)
  return remove
end

--- Delivers an event of the simulation at once.
---@param name string
---@param fields table
function Simulation:report(name, fields)
  Check.choice("event", name, self.registry.simulationEvents)
  Events.report(self, name, Check.type("fields", fields, "table"))
end

--- Runs `hook` before a stage of every character's tick. Returns a function that removes it.
---@param stage StageName
---@param hook Hook
---@return fun()
function Simulation:before(stage, hook)
  return Hooks.add(self.context, "before", stage, hook)
end

--- Runs `hook` after a stage of every character's tick. Returns a function that removes it.
---@param stage StageName
---@param hook Hook
---@return fun()
function Simulation:after(stage, hook)
  return Hooks.add(self.context, "after", stage, hook)
end

Check.guardMethods(Simulation, "a simulation")

return Simulation
