--- The moment at which a recording begins, and taking a simulation back to it.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Clock = require("characterController.internal.tick.clock")
local Context = require("characterController.internal.tick.context")
local Data = require("characterController.internal.base.data")
local Layers = require("characterController.internal.tuning.layers")
local Native = require("characterController.native")
local RELEASE = require("characterController.internal.base.release")
local Restore = require("characterController.internal.snapshot.restore")
local Sandbox = require("characterController.internal.reload.sandbox")
local Setters = require("characterController.internal.recording.setters")
local Shapes = require("characterController.internal.recording.shapes")
local Source = require("characterController.internal.reload.source")

local Start = {}

---@class Start
---@field release string The version of the library that made it.
---@field tickRate number
---@field stepWorld boolean
---@field actions table<string, true>
---@field modes table<string, true>
---@field gravity Vec3
---@field bodies? table<string, BodyDef> Nil when the recording does not carry the world.
---@field layers table<string, table> The tuning of every character, by id.
---@field recorded table<string, true> The ids of those that are recorded.
---@field snapshot string
---@field lineage? string Of the world that it was made in. A file leaves it out.

--- Refuses what is no simulation, or one that cannot be recorded or restored now.
---@param name string
---@param sim any
function Start.checkSimulation(name, sim)
  if type(sim) ~= "table" or not rawget(sim, "registry") then
    Check.fail(Check.mismatch(name, "a simulation", sim))
  elseif sim.ticking or sim.predicting then
    Check.fail("%s: the simulation is inside a tick: call this between two ticks", name)
  end
  Clock.checkReady(sim)
end

---@param world World
---@return table<string, BodyDef>
function Start.readBodies(world)
  local bodies = {}
  for _, id in ipairs(world:getIds()) do
    bodies[id] = Shapes.keep(world:getDefinition(id))
  end
  return bodies
end

--- A start with an empty snapshot.
---@param sim Simulation
---@param chosen? table<string, true> Nil for every character.
---@param bodies? table<string, BodyDef>
---@return Start
function Start.readSetting(sim, chosen, bodies)
  local start = {
    release = RELEASE,
    tickRate = sim.tickRate,
    stepWorld = sim.stepWorld,
    actions = Data.set(sim.registry.ownActions),
    modes = {},
    gravity = sim.world:getGravity(),
    bodies = bodies,
    layers = {},
    recorded = {},
    snapshot = "",
    lineage = Native.getLineage(sim.world),
  }
  for name in pairs(sim.registry.modes) do
    start.modes[name] = true
  end
  for id, character in pairs(sim.byId) do
    start.layers[id], start.recorded[id] = character._core.layers, (not chosen or chosen[id]) or nil
  end
  return start
end

-- Scratch space, with no meaning between calls.
local gravity = { x = 0, y = 0, z = 0 }

--- Whether `readSetting` would give the same again, for a simulation whose modes have not changed.
---@param start Start
---@param sim Simulation
---@param bodies? table<string, BodyDef>
---@return boolean
function Start.hasSameSetting(start, sim, bodies)
  local was, now = start.gravity, sim.world:getGravity(gravity)
  local same = start.bodies == bodies and was.x == now.x and was.y == now.y and was.z == now.z
  same = same and start.stepWorld == sim.stepWorld and start.lineage == Native.getLineage(sim.world)
  local characters = 0
  for id, layers in pairs(start.layers) do
    local character = sim.byId[id]
    same, characters = same and character ~= nil and character._core.layers == layers, characters + 1
  end
  return same and characters == #sim.everyone
end

--- Refuses a simulation that the recording cannot run in.
---@param start Start
---@param sim Simulation
function Start.checkFits(start, sim)
  for _, key in ipairs({ "tickRate", "stepWorld" }) do
    if sim[key] ~= start[key] then
      Check.fail(Check.mismatch("the simulation's " .. key, "the recording's " .. Check.describe(start[key]), sim[key]))
    end
  end
  for what, known in pairs({ mode = sim.registry.modes, action = sim.registry.actions }) do
    for _, name in ipairs(Data.sortedKeys(start[what .. "s"])) do
      if not known[name] then
        Check.fail('the recording needs the %s "%s", which the simulation lacks', what, name)
      end
    end
  end
end

---@param sim Simulation
---@param id string
---@param layers table
function Start.checkTuning(sim, id, layers)
  local settings, problem = Layers.resolve(sim.registry.schema, layers)
  if not settings then
    Check.fail('the tuning of "%s" does not fit: %s', id, problem)
  end
end

--- A checked layer from a table, or from the tuning script at a path.
---@param sim Simulation
---@param tuning any
---@return table
function Start.readTuning(sim, tuning)
  local path, text, problem = tuning, nil, nil
  if type(path) == "string" then
    text, problem = Source.read(path)
    if text then
      tuning, problem = Sandbox.load(text, path)
    end
  end
  if not problem then
    local key
    tuning, problem, key = Layers.merge(sim.registry.schema, nil, tuning, not text and "options.tuning" or nil)
    problem = problem and text and Sandbox.blame(text, path, key, problem) or problem
  end
  if problem then
    Check.fail(problem)
  end
  return tuning --[[@as table]]
end

--- Replaces all of a character's layers at once, as a mix of old and new ones need not be a valid tuning.
---@param character Character
---@param layers table
function Start.setLayers(character, layers)
  Start.checkTuning(character.sim, character.id, layers)
  local old = character._core.layers
  character._core.layers = layers
  for _, name in ipairs({ "spawn", "file", "set" }) do
    if layers[name] ~= old[name] then
      character:setTuningLayer(name, layers[name])
    end
  end
end

local REARRANGES = Data.set({ "add", "remove", "setTransform" })

--- Undoes what the recording itself does to the set of bodies, as a snapshot covers only some, and brings back
--- those that the snapshot holds.
---@param recording Recording
---@param world World
---@param replaced table<string, BodyDef|false> Gets what each id that it touches was before.
local function rewindBodies(recording, world, replaced)
  local bodies, seen = recording.start.bodies, {}
  local function replace(id, body)
    local old = world:has(id) and world:getDefinition(id)
    if world:has(id) then
      world:remove(id)
    end
    replaced[id] = old
    if body then
      Native.markReplayed(world, world:add(body))
    end
  end
  for _, entries in ipairs(recording.entries) do
    for _, entry in ipairs(entries) do
      local kind, id = entry[1], entry[2]
      if REARRANGES[kind] and not seen[id] then
        seen[id] = true
        local body = bodies and bodies[id]
        if body or kind == "add" then
          replace(id, body)
        end
      end
    end
  end
  for _, id in ipairs(Data.sortedKeys(bodies or {})) do
    if bodies and (bodies[id].motion ~= "static" or bodies[id].rollback) and not world:has(id) then
      replace(id, bodies[id])
    end
  end
end

--- Undoes the recording's changes in place.
---@param recording Recording
---@param world World
---@param changed table<string, table<string, table>> Gets the values before, by id and then by setter.
local function rewindChanges(recording, world, changed)
  local bodies = recording.start.bodies or {}
  for _, entries in ipairs(recording.entries) do
    for _, entry in ipairs(entries) do
      local kind, id, setter = entry[1], entry[2], entry[3]
      local applies = (kind == "change" or kind == "changedByMode") and bodies[id] and world:has(id)
      if applies and not (changed[id] and changed[id][setter]) then
        local before = Setters.read(world, id)
        Setters.apply(world, id, setter, bodies[id])
        changed[id] = changed[id] or {}
        changed[id][setter] = before
      end
    end
  end
end

--- Rewinds the bodies and restores the snapshot. If either is refused, the bodies are put back.
---@param recording Recording
---@param sim Simulation
local function rewind(recording, sim)
  local world, replaced, changed = sim.world, {}, {}
  local moving, furthestStep = Native.saveBodies(world, "recording")
  local bodiesChanged, stepped = Context.unseen(sim.context, world)
  local rewound, problem = pcall(function()
    rewindBodies(recording, world, replaced)
    rewindChanges(recording, world, changed)
    sim:restore(recording.start.snapshot, Restore.replaying(true, recording.start.lineage))
  end)
  if rewound then
    return
  end
  for _, id in ipairs(Data.sortedKeys(changed)) do
    for setter, before in pairs(changed[id]) do
      Setters.apply(world, id, setter, before)
    end
  end
  for _, id in ipairs(Data.sortedKeys(replaced)) do
    if world:has(id) then
      world:remove(id)
    end
    if replaced[id] then
      Native.markReplayed(world, world:add(replaced[id]))
    end
  end
  Native.loadBodies(world, assert(Native.planBodies(world, moving, nil, "replay")), furthestStep)
  Context.setUnseen(sim.context, world, bodiesChanged, stepped)
  error(problem, 0)
end

--- Takes a simulation to the recording's start.
---@param recording Recording
---@param sim Simulation
function Start.restore(recording, sim)
  local start = recording.start
  rewind(recording, sim)
  for _, character in ipairs(sim:getCharacters()) do
    local layers = start.layers[character.id]
    if layers and layers.file ~= character._core.layers.file then
      Start.setLayers(character, layers)
    end
  end
end

return Start
