--- A simulation's observer while it is recorded or plays a recording. It tells the recorders and the player what
--- scripts do.
require("characterController.noJit")()

local Data = require("characterController.internal.base.data")
local Hooks = require("characterController.internal.tick.hooks")
local MoveDefinition = require("characterController.internal.body.moveDefinition")
local Moves = require("characterController.internal.body.moves")
local Native = require("characterController.native")
local Save = require("characterController.internal.snapshot.save")
local Shapes = require("characterController.internal.recording.shapes")

local takeNote = Native.takeNote

---@class Monitor: Observer
---@field sim Simulation
---@field journal Journal The calls that have changed the world, and that the recorders have yet to hear of.
---@field spare Entry|false What the journal's entries with numbers are written in, so that nobody may keep one.
---@field recorders Recorder[]
---@field player? Player
---@field playing boolean Whether the player is the one that calls.
---@field inside boolean Whether the library or a mode is running. What they do recurs in a replay, so it is not noted.
---@field ticking boolean
---@field turn CharacterCore|false The last that has ended a stage in this tick,
---@field stage Stage|false and that stage.
local Monitor = {}
Monitor.__index = Monitor

--- Each makes the entry for a call that has succeeded.
---@type table<string, fun(core: CharacterCore, ...): Entry>
local COMMANDS = {
  teleport = function(core, position, yaw, options)
    local kind = options and options.keepVelocity and "portal" or yaw and "teleport" or "relocate"
    return { kind, core.id, position.x, position.y, position.z, kind ~= "relocate" and core.state.yaw or nil }
  end,
  place = function(core, position)
    return { "place", core.id, position.x, position.y, position.z, core.handle.facing, core.state.height }
  end,
  setFacing = function(core, degrees)
    return { "setFacing", core.id, degrees }
  end,
  addVelocity = function(core, velocity)
    return { "addVelocity", core.id, velocity.x, velocity.y, velocity.z }
  end,
  launch = function(core, velocity, options)
    return { "launch", core.id, velocity.x, velocity.y, velocity.z, Data.copy(options or {}) }
  end,
  dropThrough = function(core)
    return { "dropThrough", core.id }
  end,
  setMode = function(core, name)
    return { "setMode", core.id, name }
  end,
  move = function(core, displacement, options)
    return { "rootMotion", core.id, displacement.x, displacement.y, displacement.z, Data.copy(options or {}) }
  end,
  addMove = function(core, move)
    return { "addMove", core.id, MoveDefinition.read(move) }
  end,
  removeMove = function(core, id)
    return { "removeMove", core.id, id }
  end,
  loadState = function(core)
    return { "loadState", core.id, core.sim.states:save(core) }
  end,
  setTuning = function(core)
    return { "layer", core.id, "set", core.layers.set or {} }
  end,
  setTuningLayer = function(core, name)
    return { "layer", core.id, name, core.layers[name] or {} }
  end,
}

-- The recording has every call already, so a game's listener that made any but these again would double it.
local REPEATABLE = Data.set({ "setTuning", "setTuningLayer" })

---@param monitor Monitor
---@param method string
local function tell(monitor, method, ...)
  for _, recorder in ipairs(monitor.recorders) do
    recorder[method](recorder, ...)
  end
end

--- Tells the recorders what has been done to the world. It is called wherever control passes between the
--- library and a script, so that all of it is the doing of one of them.
---@param monitor Monitor
---@param byLibrary? boolean Whether it was the library or a mode, if `inside` no longer says so.
local function catchUp(monitor, byLibrary)
  local spare = monitor.spare
  local entry, incomplete = takeNote(monitor.journal, spare)
  while entry do
    monitor.spare = false -- A listener or a finalizer may catch up meanwhile.
    Shapes.keep(entry[1] == "add" and entry[3] or nil)
    tell(monitor, "noteWorld", entry, byLibrary or monitor.inside)
    monitor.spare = spare
    entry, incomplete = takeNote(monitor.journal, spare)
  end
  if incomplete then
    tell(monitor, "giveUp", "memory ran out")
  end
end

---@param monitor Monitor
local function leave(monitor, wasInside, finished, ...)
  monitor.inside = wasInside
  catchUp(monitor, true)
  if not finished then
    error((...), 0)
  end
  return ...
end

---@param monitor Monitor
---@param call function
local function callInside(monitor, call, ...)
  local wasInside = monitor.inside
  catchUp(monitor)
  monitor.inside = true
  return leave(monitor, wasInside, pcall(call, ...))
end

---@param monitor Monitor
---@param name string
---@param run function
---@param core CharacterCore
local function command(monitor, name, run, core, ...)
  local player = not monitor.playing and monitor.player
  if monitor.inside then
    return run(core, ...)
  elseif not REPEATABLE[name] and player and player:drives(core.id) then
    return name == "addMove" and Moves.nextId(core.state) or nil
  end
  tell(monitor, "noteInput", core)
  local done, problem, key = callInside(monitor, run, core, ...)
  if not problem then
    local entry = COMMANDS[name](core, ...)
    tell(monitor, "noteCommand", core, entry)
    if entry[1] == "layer" and player then
      player:noteLayer(entry[2], entry[3], entry[4])
    end
  end
  return done, problem, key
end

--- What goes round each of the simulation's methods.
---@type table<string, fun(monitor: Monitor, run: function, sim: Simulation, ...): any>
local AROUND = {}

function AROUND.tick(monitor, run, sim)
  if monitor.inside then
    return run(sim)
  elseif monitor.player then
    monitor.player:beginTick()
  end
  catchUp(monitor)
  tell(monitor, "beginTick")
  monitor.ticking, monitor.inside = true, true
  local finished, problem = pcall(run, sim)
  local wasInside = monitor.inside
  monitor.ticking, monitor.inside = false, false
  catchUp(monitor, wasInside)
  tell(monitor, "endTick")
  if monitor.player then
    monitor.player:endTick()
  end
  if not finished then
    error(problem, 0)
  end
end

function AROUND.spawn(monitor, run, sim, options)
  local core = callInside(monitor, run, sim, options)
  tell(monitor, "noteSpawn", core, monitor.inside)
  if monitor.player then
    monitor.player:noteSpawn(core.handle, not (monitor.playing or monitor.inside))
  end
  return core
end

function AROUND.despawn(monitor, run, sim, core)
  callInside(monitor, run, sim, core)
  if not monitor.inside then
    tell(monitor, "noteDespawn", core.id)
    if monitor.player and not monitor.playing then
      monitor.player:noteDespawn(core.id)
    end
  end
end

--- What a restore does depends on the world's own history, which a replay lacks. So a recording has its outcome: the
--- changes to the bodies, as if a script had made them, and then a snapshot of all that it left.
function AROUND.restore(monitor, run, sim, snapshot, options)
  local wasInside = monitor.inside
  callInside(monitor, run, sim, snapshot, options, function()
    monitor.inside = wasInside
    catchUp(monitor)
    monitor.inside = true
    tell(monitor, "noteRestore", monitor.recorders[1] and Save.anonymous(sim, "restore", true))
  end)
end

-- The listeners of `spawned` and `despawned` are the game's, even when the player has made the spawn.
function AROUND.announce(monitor, run, sim)
  local wasPlaying = monitor.playing
  monitor.playing = false
  local finished, problem = pcall(run, sim)
  monitor.playing = wasPlaying
  if not finished then
    error(problem, 0)
  end
end

function Monitor:call(name, run, ...)
  if AROUND[name] then
    return AROUND[name](self, run, ...)
  end
  return command(self, name, run, ...)
end

--- Tells the recorders of one stage of all these characters at once.
---@param monitor Monitor
---@param method "beforeStage"|"afterStage"
---@param cores CharacterCore[]
---@param stage StageName
local function tellOfAll(monitor, method, cores, stage)
  for _, recorder in ipairs(monitor.recorders) do
    local hear = recorder[method]
    for i = 1, #cores do
      hear(recorder, cores[i], stage)
    end
  end
end

---@param cores CharacterCore[]
---@param anyCarried boolean
function Monitor:afterCarry(cores, anyCarried)
  if self.ticking then
    catchUp(self)
    self.turn = false
    self.inside = self.sim.context.observed == "ticks" -- Then no script gets control until `afterTurns`.
    if self.inside and anyCarried then
      tellOfAll(self, "beforeStage", cores, "readInput") -- A carrier turns the view, which a replay takes as input.
    end
  end
end

--- The library's own turn moves no other character, so each is still as its last stage left it.
---@param cores CharacterCore[]
function Monitor:afterTurns(cores)
  if self.ticking then
    catchUp(self)
    tellOfAll(self, "afterStage", cores, "presentation")
    self.inside = false
  end
end

---@param core CharacterCore
---@param stage Stage
---@param isCutShort? boolean Whether a hook's error has ended the turn here.
---@return boolean? isCutShort Also if one did when the turn was recorded.
function Monitor:beforeStage(core, stage, isCutShort)
  if not self.ticking then
    return nil
  end
  catchUp(self)
  self.inside = false
  if self.player then
    isCutShort = self.player:beforeStage(core.handle, stage.name) or isCutShort
    catchUp(self)
  end
  if isCutShort then
    tell(self, "noteCutShort", core.id)
  end
  local recorders = self.recorders
  for i = 1, #recorders do
    recorders[i]:beforeStage(core, stage.name)
  end
  self.inside = not (core.despawned or isCutShort)
  return isCutShort
end

---@param core CharacterCore
---@param stage? Stage None if an error has ended it.
function Monitor:afterStage(core, stage)
  if self.ticking then
    catchUp(self)
    local recorders, name = self.recorders, stage and stage.name
    for i = 1, #recorders do
      recorders[i]:afterStage(core, name)
    end
    self.inside, self.turn, self.stage = false, core, stage or false
    if self.player then
      self.player:afterStage(core.handle, name)
    end
  end
end

--- A mode's error recurs in a replay. A hook's does not, as the hook may be left out.
---@param core CharacterCore
function Monitor:afterError(core)
  if self.sim.context.observed == "ticks" then
    return
  elseif self.inside then
    return self:afterStage(core)
  end
  local coming = Hooks.stageAfter(self.turn == core and self.stage)
  if coming then
    self:beforeStage(core, coming, true)
  end
end

--- The simulation's monitor, which is made if it has none. A recorder that joins it hears of nothing earlier.
---@param sim Simulation
---@return Monitor
function Monitor.of(sim)
  if not sim.context.observer then
    local monitor = { sim = sim, recorders = {}, spare = {}, playing = false, inside = false, ticking = false }
    monitor.turn, monitor.stage = false, false
    monitor.journal = Native.openJournal(sim.world)
    sim.context.observer = setmetatable(monitor, Monitor)
  end
  local monitor = sim.context.observer --[[@as Monitor]]
  catchUp(monitor)
  return monitor
end

--- Drops a client. After the last, the simulation has no observer.
---@param client Recorder|Player
function Monitor:release(client)
  self.recorders = Data.without(self.recorders, client --[[@as Recorder]])
  self.player = self.player ~= client and self.player or nil
  local sim = self.sim
  if self.player or self.recorders[1] or sim.context.observer ~= self then
    return
  end
  sim.context.observer = false
  Native.closeJournal(self.journal)
end

return Monitor
