--- Runs characters at a fixed tick rate, whatever the frame rate.
local Character = require("characterController.internal.tick.character")
local Check = require("characterController.internal.base.check")
local Driver = require("characterController.internal.input.driver")
local Events = require("characterController.internal.body.events")
local Hooks = require("characterController.internal.tick.hooks")
local Machine = require("characterController.internal.tick.machine")
local Registry = require("characterController.internal.tick.registry")
local Retune = require("characterController.internal.tick.retune")
local Restore = require("characterController.internal.snapshot.restore")
local Riding = require("characterController.internal.body.riding")
local Roster = require("characterController.internal.tick.roster")
local Save = require("characterController.internal.snapshot.save")
local Stages = require("characterController.internal.tick.stages")
local World = require("characterController.world")
local builtInModes = require("characterController.modes")
local surveyWorld = require("characterController.native").surveyWorld
local guardMethods = require("characterController.internal.base.methods")

---@class SimulationOptions
---@field world? World The active world by default.
---@field tickRate? number Ticks a second. 60 by default.
---@field maxFrame? number The most seconds that one `advance` runs. 0.25 by default.
---@field stepWorld? boolean False when the host steps the world.
---@field actions? string[] The game's own input actions.

---@class Simulation: Listened, Hooked
---@field world World
---@field tickRate number
---@field dt number
---@field maxFrame number
---@field stepWorld boolean
---@field ticks integer How many have run.
---@field owed number Ticks that are due and have not run; under 1 between frames.
---@field alpha number Where the frame lies between the last two ticks, from 0 to 1.
---@field ticking boolean
---@field turn integer Inside a tick, the place in `characters` of the one that is running.
---@field gravity Vec3 The world's, as of this tick.
---@field moving integer How many kinematic and dynamic bodies the world has, as of this tick.
---@field dynamic integer
---@field sensors integer
---@field detector Detector|false False for the default one.
---@field sensing boolean Whether this tick looks for volumes.
---@field revision integer It changes when a body is added, removed or teleported.
---@field steps integer How many the world has taken.
---@field paused boolean Whether it has taken none since the last tick.
---@field carrying boolean Whether this tick began by carrying and pushing the characters.
---@field characters Character[] In order of id.
---@field byId table<string, Character>
---@field departed Character[] Despawned, and kept for a restore.
---@field muted boolean While true, the characters' events are dropped.
---@field resimulating boolean True inside `resimulate`.
---@field predicting boolean True in the `sim` of a prediction's copy.
---@field restored boolean Whether no live tick has run since a restore.
---@field drivers table<InputDriver, table> Those of the attached input mappers, each with its router.
---@field spawned integer
---@field registry Registry
---@field schema Schema
---@field tap? Tap While it is recorded, or plays a recording.
---@field watches { poll: function }[]
local Simulation = {}
Simulation.__index = Simulation

local OPTIONS = { world = true, tickRate = true, maxFrame = true, stepWorld = true, actions = true }

-- A share of a tick. Frame times that add up to whole ticks must not lose one to rounding.
local ROUNDING = 1e-6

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
  local registry = Registry.new(builtInModes, Check.default(options.actions, {}))
  return setmetatable({
    world = world,
    tickRate = tickRate,
    dt = 1 / tickRate,
    maxFrame = Check.number("options.maxFrame", Check.default(options.maxFrame, math.max(0.25, 1 / tickRate)), 0),
    stepWorld = Check.type("options.stepWorld", Check.default(options.stepWorld, true), "boolean"),
    ticks = 0,
    owed = 0,
    alpha = 1,
    ticking = false,
    turn = 0,
    gravity = world:getGravity(),
    moving = 0,
    dynamic = 0,
    sensors = 0,
    detector = false,
    sensing = false,
    revision = -1,
    steps = select(5, surveyWorld(world)),
    paused = false,
    carrying = false,
    characters = {},
    byId = {},
    departed = {},
    muted = false,
    resimulating = false,
    predicting = false,
    restored = false,
    drivers = {},
    spawned = 0,
    registry = registry,
    schema = registry.schema,
    watches = {},
    listeners = false,
    hooks = false,
  }, Simulation)
end

---@param sim Simulation
---@param deed? string
local function checkReady(sim, deed)
  if sim.ticking then
    Check.fail("the simulation is inside a tick: a hook or a listener cannot %s", deed or "run another")
  elseif sim.world:isClosed() then
    Check.fail("world: expected an open world, got a closed one")
  end
end

---@alias CharacterTask fun(character: Character, argument: any)

---@param sim Simulation
---@param characters Character[]
---@param run CharacterTask
---@param argument any
local function runTheRest(sim, characters, run, argument)
  for i = sim.turn + 1, #characters do
    sim.turn = i
    run(characters[i], argument)
  end
end

--- After an error it goes on with the next character. A `pcall` for each would cost more.
---@param sim Simulation
---@param characters Character[]
---@param run CharacterTask
---@param argument any
---@param failure? table|false The first error so far, in a list.
---@return table|false|nil failure
local function runEach(sim, characters, run, argument, failure)
  sim.turn = 0
  while sim.turn < #characters do
    local turn = sim.turn
    local finished, problem = pcall(runTheRest, sim, characters, run, argument)
    sim.turn = math.max(sim.turn, turn + 1) -- Out of stack or memory, it may not even have begun.
    failure = failure or (not finished and { problem })
  end
  return failure
end

---@param sim Simulation
---@param rearranged boolean
---@return table|false|nil failure
local function runCharacters(sim, rearranged)
  local characters = sim.characters
  local failure = sim.carrying and runEach(sim, characters, Stages.carry, rearranged)
  if sim.carrying then
    Riding.carryStacks(characters, sim.byId)
  end
  failure = runEach(sim, characters, Stages.run, sim.dt, failure)
  return Events.deliver(characters, failure)
end

--- Runs one tick. If a script raises an error in it, the other characters still finish the tick, and then the first
--- error is raised again.
function Simulation:tick()
  checkReady(self)
  if self.restored then
    Driver.resyncAll(self)
  end
  if self.stepWorld then
    self.world:step(self.dt)
  end
  local revision, steps = self.revision, self.steps
  self.world:getGravity(self.gravity)
  self.moving, self.dynamic, self.sensors, self.revision, self.steps = surveyWorld(self.world)
  self.paused = self.steps == steps
  self.sensing = self.sensors > 0 or self.detector ~= false
  self.carrying = self.moving > 0 or self.revision ~= revision
  self.ticking, self.alpha, self.ticks = true, 1, self.ticks + 1
  -- Even keeping a script's error takes memory, and running out must not leave the tick open.
  local finished, failure = pcall(runCharacters, self, self.revision ~= revision)
  self.ticking = false
  if not finished then
    error(failure, 0)
  elseif failure then
    error(failure[1], 0)
  end
end

---@param sim Simulation
local function pollWatches(sim)
  -- Backwards, as a watch may leave the list when it is polled.
  for i = #sim.watches, 1, -1 do
    local watch = sim.watches[i]
    if watch then
      watch:poll()
    end
  end
end

--- Polls the watched files, then runs the whole ticks that are due.
---@param seconds number Since the last call.
---@return integer ticks How many ran.
---@return number dropped The seconds of a long frame that were not run.
function Simulation:advance(seconds)
  Check.number("frameSeconds", seconds, 0)
  checkReady(self)
  pollWatches(self)
  local dropped = math.max(seconds - self.maxFrame, 0)
  local ticks = 0
  self.owed = self.owed + math.min(seconds, self.maxFrame) * self.tickRate
  while self.owed >= 1 - ROUNDING do
    self.owed, ticks = self.owed - 1, ticks + 1
    self:tick()
  end
  self.alpha = math.max(self.owed, 0)
  if dropped > 0 then
    self:report("longFrame", { dropped = dropped })
  end
  return ticks, dropped
end

--- All that changes as the simulation runs, as a string that can be stored or sent.
---@return string
function Simulation:snapshot()
  checkReady(self, "take a snapshot")
  return Save.snapshot(self)
end

--- Goes back to a snapshot. One that does not fit raises an error and changes nothing.
---@param snapshot string
function Simulation:restore(snapshot)
  checkReady(self, "restore a snapshot")
  Restore.run(self, snapshot)
end

--- 16 hex digits, equal for simulations in the same state.
Simulation.hash = Save.hash

--- Runs ticks with their events muted and input mappers ignored.
---@param ticks integer
---@param beforeEachTick? fun(tick: integer) Given the number of the tick to come, it writes that tick's input.
function Simulation:resimulate(ticks, beforeEachTick)
  checkReady(self)
  if Check.number("ticks", ticks, 0) % 1 ~= 0 then
    Check.fail(Check.mismatch("ticks", "a whole number", ticks))
  end
  local prepare = beforeEachTick ~= nil and Check.type("beforeEachTick", beforeEachTick, "function")
  local muted, resimulating = self.muted, self.resimulating
  self.muted, self.resimulating = true, true
  local finished, problem = pcall(function()
    for _ = 1, ticks do
      if prepare then
        prepare(self.ticks + 1)
      end
      self:tick()
    end
  end)
  self.muted, self.resimulating = muted, resimulating
  if not finished then
    error(problem, 0)
  end
end

---@param options? SpawnOptions
---@return Character
function Simulation:spawn(options)
  local character, spawned = Character.new(self, Check.default(options, {}))
  Roster.add(self, character)
  self.spawned = spawned
  local entered, problem = pcall(Machine.start, character)
  if not entered then
    Roster.remove(self, character)
    error(problem, 0)
  end
  return character
end

--- Removes a character. Its handle can still be read.
---@param id string
function Simulation:despawn(id)
  Check.choice("id", id, self.byId)
  Roster.remove(self, self.byId[id])
end

---@param id string
---@return Character?
function Simulation:get(id)
  return self.byId[id]
end

--- A new list, in order of id, which is the order that they move in.
---@return Character[]
function Simulation:getCharacters()
  return Roster.copy(self.characters)
end

--- Registers a mode, or replaces the one of that name. Characters keep their state.
---@param mode Mode
function Simulation:addMode(mode)
  Retune.useRegistry(self, self.registry:with(mode))
end

--- A character that is in the mode leaves it.
---@param name string
function Simulation:removeMode(name)
  Retune.useRegistry(self, self.registry:without(name))
end

---@param name string
---@return Mode?
function Simulation:getMode(name)
  return self.registry.modes[name]
end

--- Replaces what finds the volumes that a character is in.
---@param detector? Detector Nil gives the default back.
function Simulation:setDetector(detector)
  self.detector = detector ~= nil and Check.type("detector", detector, "function")
end

--- Registers the mode that a file returns, and again whenever the file is saved.
---@param path string
---@return Watch
function Simulation:watchMode(path)
  return require("characterController.internal.reload.modes").watch(self, path)
end

--- Listens to an event of every character, or of the simulation. Returns a function that stops listening.
---@param name EventName|string
---@param listener fun(event: Event)
---@return fun()
function Simulation:on(name, listener)
  return Events.listen(self, self.registry.simulationEvents, name, listener)
end

--- Delivers an event of the simulation at once.
---@param name string
---@param fields table
function Simulation:report(name, fields)
  Check.choice("event", name, self.registry.simulationEvents)
  Events.report(self, name, Check.type("fields", fields, "table"))
end

Simulation.before, Simulation.after = Hooks.before, Hooks.after

guardMethods(Simulation, "a simulation")

return Simulation
