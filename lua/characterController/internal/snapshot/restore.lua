--- Puts a simulation back as a snapshot has it, and rebuilds what follows from that.
require("characterController.noJit")()

local Buffer = require("characterController.internal.tick.buffer")
local Callbacks = require("characterController.internal.base.callbacks")
local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Contacts = require("characterController.internal.body.contacts")
local Context = require("characterController.internal.tick.context")
local Data = require("characterController.internal.base.data")
local LateEvents = require("characterController.internal.body.lateEvents")
local Layers = require("characterController.internal.tuning.layers")
local Machine = require("characterController.internal.tick.machine")
local Missing = require("characterController.internal.snapshot.missing")
local Native = require("characterController.native")
local Past = require("characterController.internal.tick.past")
local Retune = require("characterController.internal.tick.retune")
local Roster = require("characterController.internal.tick.roster")
local Save = require("characterController.internal.snapshot.save")
local SavedCharacter = require("characterController.internal.snapshot.character")
local Shape = require("characterController.internal.snapshot.shape")
local Spawn = require("characterController.internal.tick.spawn")
local State = require("characterController.internal.body.state")
local Upgrade = require("characterController.internal.snapshot.upgrade")

local Restore = {}

---@class PlannedCharacter: SavedCharacter
---@field core? CharacterCore
---@field layers table
---@field settings Settings

---@class RestorePlan: SavedSimulation
---@field characters table<string, PlannedCharacter>
---@field mode "usual"|"exact"|"replay"
---@field world BodyPlan
---@field fates table<string, Fate>
---@field hasLost boolean Whether any of those is "lost".
---@field own boolean Whether the snapshot is of this world.
---@field keepsPast boolean Whether the ticks that the simulation has kept may have led to it.

---@class RestoreOptions
---@field bodies? "exact" The bodies that roll back become the snapshot's, whichever world that is of.

local OPTIONS, WAYS = { bodies = true }, { exact = true }

-- The metatable of a replay's options.
local Replaying = {}

-- The world's limit.
local MAX_GRAVITY = 1e6

local function refuse(id, problem, ...)
  Check.fail("snapshot.characters.%s%s", id, problem:format(...))
end

--- The layer that the character has if that is the same, which spares resolving the tuning again.
---@return table?
local function layerOf(id, saved, name)
  local present = saved.core and saved.core.layers[name]
  if Save.layer(present) == saved[name] then
    return present
  end
  local layer = Data.decode(saved[name])
  return type(layer) == "table" and layer or refuse(id, ".%s: expected a layer of tuning", name)
end

---@param sim Simulation
---@param id string
---@param saved PlannedCharacter
local function planTuning(sim, id, saved)
  local core, spawn, set = saved.core, layerOf(id, saved, "spawn"), layerOf(id, saved, "set")
  if core and not core.despawned and spawn == core.layers.spawn and set == core.layers.set then
    saved.layers, saved.settings = core.layers, core.settings
    return
  end
  saved.layers = { spawn = spawn, file = core and core.layers.file, set = set }
  local settings, problem = Layers.resolve(sim.registry.schema, saved.layers)
  if not settings then
    refuse(id, ": its tuning does not fit: %s", problem)
  end
  saved.settings = settings --[[@as Settings]]
  sim.registry:transitionsFor(saved.settings)
end

---@param sim Simulation
---@param id string
---@param saved PlannedCharacter
local function checkState(sim, id, saved)
  local state = saved.state
  local isOlder = state.support == nil or Shape.problem(state, Shape.STATE)
  if isOlder then
    Upgrade.addFields(state, State.new(saved.settings))
  end
  local problem = isOlder and Shape.problem(state, Shape.STATE) or SavedCharacter.findConflict(sim, state)
  if problem then
    refuse(id, ".state%s", problem)
  end
  Upgrade.splitInherited(state)
end

---@param sim Simulation
---@param data RestorePlan
---@param id string
local function planCharacter(sim, data, id)
  local saved = data.characters[id]
  if not sim.byId[id] then
    if not Spawn.isId(id) then
      Check.fail(Check.mismatch("snapshot.characters", "ids of 1 to 255 bytes, none of them zero", id))
    elseif sim.world:has(id) and data.fates[id] ~= "removed" then
      refuse(id, ": a body of the world has this id")
    end
  end
  saved.core = Roster.find(sim, id, saved.birth, saved.proxy ~= nil)
  Upgrade.keepFacing(saved)
  planTuning(sim, id, saved)
  checkState(sim, id, saved)
end

--- The options for a snapshot of a recording, whose entries add and remove the bodies themselves.
---@param isStart boolean
---@param lineage? string Of the world that the recording was made in, while that may be this one.
---@return RestoreOptions
function Restore.replaying(isStart, lineage)
  return setmetatable({ isStart = isStart, lineage = lineage }, Replaying) --[[@as RestoreOptions]]
end

---@param options any
---@return "usual"|"exact"|"replay"
local function readMode(options)
  if options == nil then
    return "usual"
  elseif getmetatable(options) == Replaying then
    return "replay"
  end
  Check.keys("options", options, OPTIONS)
  if options.bodies ~= nil then
    Check.choice("options.bodies", options.bodies, WAYS)
  end
  return options.bodies or "usual"
end

---@param sim Simulation
---@param data RestorePlan
---@param options any
local function planBodies(sim, data, options)
  local replays = data.mode == "replay"
  Upgrade.packBodies(data)
  local plan, fates, own =
    Native.planBodies(sim.world, data.bodies, replays and options.lineage or data.lineage, data.mode)
  if not plan then
    Check.fail("snapshot.bodies%s", fates)
  end
  ---@cast plan BodyPlan
  data.world, data.fates, data.own, data.hasLost = plan, fates, own, false
  data.keepsPast = own or data.mode == "exact" or replays and not options.isStart
  for id, fate in pairs(data.fates) do
    data.hasLost = data.hasLost or fate == "lost"
    local stays = data.characters[id] or not sim.byId[id] and Native.isCharacter(sim.world, id)
    if fate == "added" and stays then
      Check.fail("snapshot.bodies.%s: it cannot be added: a character has its id", id)
    end
  end
end

--- Checks a snapshot against the simulation and works out what a restore needs, changing nothing.
---@param sim Simulation
---@param snapshot any
---@param options any
---@return RestorePlan
local function makePlan(sim, snapshot, options)
  local data, mode = Save.open(snapshot), readMode(options)
  local problem = Shape.problem(data, Shape.SIMULATION)
  if problem then
    Check.fail("snapshot%s", problem)
  elseif data.tickRate ~= sim.tickRate then
    Check.fail("snapshot: its tick rate is %g, and the simulation's is %g", data.tickRate, sim.tickRate)
  end
  data.ticks = math.floor(Check.number("snapshot.ticks", data.ticks, 0))
  data.spawned = math.floor(Check.number("snapshot.spawned", data.spawned, 0))
  Check.number("snapshot.furthestStep", data.furthestStep, 0)
  Check.vector("snapshot.gravity", data.gravity, MAX_GRAVITY)
  data.mode = mode
  planBodies(sim, data, options)
  for id in pairs(data.characters) do
    planCharacter(sim, data, id)
  end
  return data
end

---@param sim Simulation
---@param id string
---@param saved PlannedCharacter
local function loadCharacter(sim, id, saved)
  local core = saved.core or Spawn.blank(sim, id, saved.layers, saved.settings, saved.proxy ~= nil)
  Roster.claim(core, saved.birth)
  if core.despawned or core.layers ~= saved.layers then
    Retune.use(core, saved.layers, saved.settings)
  end
  SavedCharacter.load(core, saved.state)
  core.pending = saved.pending or false
  for i = 1, saved.pending and #saved.pending or 0 do
    saved.pending[i].character = core.handle
  end
  if core.despawned then
    Roster.add(sim, core)
  else
    Capsule.place(core)
  end
  core.up, core.turned, core.proxy = saved.up, saved.turned or 0, saved.proxy --[[@as Leg?]]
  Buffer.load(core.input, saved.lookLeft)
  Retune.afterRestore(core)
end

--- Those that come back do so in order of id, which is the order of their events.
---@param sim Simulation
---@param characters table<string, PlannedCharacter>
local function loadCharacters(sim, characters)
  local arriving = {}
  for id, saved in pairs(characters) do
    if sim.byId[id] then
      loadCharacter(sim, id, saved)
    else
      arriving[id] = saved
    end
  end
  for _, id in ipairs(Data.sortedKeys(arriving)) do
    loadCharacter(sim, id, arriving[id])
  end
end

---@param sim Simulation
---@param snapshot any
---@param options? RestoreOptions
---@param onLoaded? fun() Called once all is back, before any script runs.
function Restore.run(sim, snapshot, options, onLoaded)
  local plan = makePlan(sim, snapshot, options)
  LateEvents.beforeRestore(sim, plan.ticks)
  for _, core in ipairs(Data.without(sim.everyone)) do
    local saved = plan.characters[core.id]
    if not saved or saved.core ~= core then
      Roster.remove(sim, core)
    end
  end
  Native.loadBodies(sim.world, plan.world, plan.furthestStep)
  sim.world:setGravity(plan.gravity)
  sim.ticks, sim.spawned, sim.restored = plan.ticks, plan.spawned, true
  loadCharacters(sim, plan.characters)
  for _, core in ipairs(sim.everyone) do
    local saved = plan.characters[core.id]
    SavedCharacter.loadContacts(core, saved)
    Contacts.load(core, saved.touching)
  end
  Context.setUnseen(sim.context, sim.world, Missing.release(sim, plan), plan.stepped)
  if not plan.keepsPast then
    Past.forget(sim)
  end
  if onLoaded then
    onLoaded()
  end
  -- Last, as it may run a script. One that fails holds up no other.
  local failure
  for _, core in ipairs(Data.without(sim.cores)) do
    failure = Callbacks.try(failure, Machine.resume, core)
  end
  Callbacks.raise(failure)
end

return Restore
