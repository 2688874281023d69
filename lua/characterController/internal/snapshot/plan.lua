--- Checks a snapshot against a simulation and works out what a restore needs, changing nothing.
local Check = require("characterController.internal.base.check")
local Codec = require("characterController.internal.base.codec")
local Envelope = require("characterController.internal.snapshot.envelope")
local Handles = require("characterController.internal.snapshot.handles")
local Layers = require("characterController.internal.tuning.layers")
local Native = require("characterController.native")
local Save = require("characterController.internal.snapshot.save")
local Shape = require("characterController.internal.snapshot.shape")
local State = require("characterController.internal.body.state")

local Plan = {}

---@class PlannedCharacter: SavedCharacter
---@field handle? Character
---@field layers table
---@field settings Settings

---@class RestorePlan: SavedSimulation
---@field characters table<string, PlannedCharacter>

-- The world's limits.
local MAX_ID_LENGTH, MAX_GRAVITY, MIN_RADIUS, MAX_HEIGHT = 255, 1e6, 0.01, 100

local function refuse(id, problem, ...)
  Check.fail("snapshot.characters.%s%s", id, problem:format(...))
end

--- The layer of the handle if that is the same, which spares resolving the tuning again.
---@return table?
local function layerOf(id, saved, name)
  local present = saved.handle and saved.handle.layers[name]
  if Save.layer(present) == saved[name] then
    return present
  end
  local layer = Codec.decode(saved[name])
  return type(layer) == "table" and layer or refuse(id, ".%s: expected a layer of tuning", name)
end

---@param sim Simulation
---@param id string
---@param saved PlannedCharacter
local function planTuning(sim, id, saved)
  local handle, spawn, set = saved.handle, layerOf(id, saved, "spawn"), layerOf(id, saved, "set")
  if handle and not handle.despawned and spawn == handle.layers.spawn and set == handle.layers.set then
    saved.layers, saved.settings = handle.layers, handle.settings
    return
  end
  saved.layers = { spawn = spawn, file = handle and handle.layers.file, set = set }
  local settings, problem = Layers.resolve(sim.schema, saved.layers)
  if not settings then
    refuse(id, ": its tuning does not fit: %s", problem)
  end
  saved.settings = settings --[[@as Settings]]
  sim.registry:transitionsFor(saved.settings)
end

--- Gives a state from an earlier release the fields that have been added since.
local function fill(state, fresh)
  for key, value in pairs(fresh) do
    if state[key] == nil then
      state[key] = value
    elseif type(value) == "table" and type(state[key]) == "table" then
      fill(state[key], value)
    end
  end
end

---@param sim Simulation
---@param id string
---@param saved PlannedCharacter
local function checkState(sim, id, saved)
  local state = saved.state
  if state.support == nil or Shape.problem(state, Shape.STATE) then
    fill(state, State.new(saved.settings))
    local problem = Shape.problem(state, Shape.STATE)
    if problem then
      refuse(id, ".state%s", problem)
    end
  end
  local mode, up = sim.registry.modes[state.mode], state.axes and state.axes.y
  if not (mode and mode.update) then
    refuse(id, ".state.mode: the simulation has no mode %s", Check.describe(state.mode))
  elseif state.support ~= false and type(state.support) ~= "string" then
    refuse(id, "%s", Check.mismatch(".state.support", "an id or false", state.support))
  elseif state.radius < MIN_RADIUS or state.radius > state.height / 2 or state.height > MAX_HEIGHT then
    refuse(id, ".state: no capsule has a radius of %g and a height of %g", state.radius, state.height)
  elseif up and math.abs(up.x * up.x + up.y * up.y + up.z * up.z - 1) > 1e-6 then
    refuse(id, ".state.axes.y: expected a vector of length 1")
  end
end

---@param sim Simulation
---@param data RestorePlan
---@param id string
local function planCharacter(sim, data, id)
  local saved = data.characters[id]
  if not sim.byId[id] then
    if #id > MAX_ID_LENGTH or not id:find("^[^%z]+$") then
      Check.fail(Check.mismatch("snapshot.characters", "ids of 1 to 255 bytes, none of them zero", id))
    elseif sim.world:has(id) then
      refuse(id, ": a body of the world has this id")
    end
  end
  saved.handle = Handles.find(sim, id, saved.birth)
  planTuning(sim, id, saved)
  checkState(sim, id, saved)
  local support = saved.state.support
  if saved.intact and not (support and (data.characters[support] or sim.world:has(support))) then
    refuse(id, ": it stands on %s, and the world has no such body", Check.describe(support))
  end
end

---@param sim Simulation
---@param snapshot any
---@return RestorePlan
function Plan.make(sim, snapshot)
  local data = Envelope.open(snapshot)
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

return Plan
