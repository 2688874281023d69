--- Puts a simulation back as a snapshot has it, and rebuilds what follows from that.
local Callbacks = require("characterController.internal.base.callbacks")
local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Contacts = require("characterController.internal.body.contacts")
local Context = require("characterController.internal.tick.context")
local Data = require("characterController.internal.base.data")
local Layers = require("characterController.internal.tuning.layers")
local Machine = require("characterController.internal.tick.machine")
local Native = require("characterController.native")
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
  if state.support == nil or Shape.problem(state, Shape.STATE) then
    Upgrade.addFields(state, State.new(saved.settings))
  end
  local problem = SavedCharacter.problem(sim, state)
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
    elseif sim.world:has(id) then
      refuse(id, ": a body of the world has this id")
    end
  end
  saved.core = Roster.find(sim, id, saved.birth, saved.proxy ~= nil)
  Upgrade.keepFacing(saved)
  planTuning(sim, id, saved)
  checkState(sim, id, saved)
  local support = saved.state.support
  if saved.intact and not (support and (data.characters[support] or sim.world:has(support))) then
    refuse(id, ": it stands on %s, and the world has no such body", Check.describe(support))
  end
end

--- Made-up ids count up, so a level that has gained or lost a body gives them to others. That shows in the shape, or in
--- another body that has the saved one's shape and place. A place alone may differ: the restore sets it.
---@param saved table<string, Origin>
---@param present table<string, Origin>
local function checkOrigins(saved, present)
  local taken = {}
  for id, origin in pairs(present) do
    local kept = saved[id] and saved[id].shape == origin.shape and saved[id].place == origin.place
    taken[origin.place] = not kept and origin.shape or taken[origin.place]
  end
  for id, origin in pairs(saved) do
    local now = present[id]
    if now and (now.shape ~= origin.shape or now.place ~= origin.place and taken[origin.place] == origin.shape) then
      Check.fail("snapshot.bodies.%s: that id was made up, and now belongs to another body: give moving bodies ids", id)
    end
  end
end

--- Checks a snapshot against the simulation and works out what a restore needs, changing nothing.
---@param sim Simulation
---@param snapshot any
---@return RestorePlan
local function makePlan(sim, snapshot)
  local data = Save.open(snapshot)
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
  checkOrigins(data.origins or {}, Native.listOrigins(sim.world))
  for id, body in pairs(data.bodies) do
    problem = Native.checkSavedBody(sim.world, id, body)
    if problem then
      Check.fail("snapshot.bodies.%s: %s", id, problem)
    end
  end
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
  Retune.afterRestore(core)
end

---@param sim Simulation
---@param plan RestorePlan
local function loadWorld(sim, plan)
  local world = sim.world
  world:setGravity(plan.gravity)
  for id, body in pairs(plan.bodies) do
    Native.loadBody(world, id, body)
  end
  Native.finishLoad(world, plan.furthestStep)
  Context.setUnseen(sim.context, world, plan.bodiesChanged, plan.stepped)
end

---@param sim Simulation
---@param snapshot any
function Restore.run(sim, snapshot)
  local plan = makePlan(sim, snapshot)
  for _, core in ipairs(Data.without(sim.everyone)) do
    local saved = plan.characters[core.id]
    if not saved or saved.core ~= core then
      Roster.remove(sim, core)
    end
  end
  sim.ticks, sim.spawned, sim.restored = plan.ticks, plan.spawned, true
  for _, id in ipairs(Data.sortedKeys(plan.characters)) do
    loadCharacter(sim, id, plan.characters[id])
  end
  loadWorld(sim, plan)
  for _, core in ipairs(sim.everyone) do
    local saved = plan.characters[core.id]
    SavedCharacter.loadContacts(core, saved)
    Contacts.load(core, saved.touching)
  end
  -- Last, as it may run a script. One that fails holds up no other.
  local failure
  for _, core in ipairs(Data.without(sim.cores)) do
    failure = Callbacks.try(failure, Machine.resume, core)
  end
  Callbacks.raise(failure)
end

return Restore
