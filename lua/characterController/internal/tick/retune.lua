--- Changes to tuning and to the set of modes. Each is worked out in full before anything takes it.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Facing = require("characterController.internal.body.facing")
local Form = require("characterController.internal.body.form")
local Layers = require("characterController.internal.tuning.layers")
local Machine = require("characterController.internal.tick.machine")
local Plane = require("characterController.internal.body.plane")
local Proxy = require("characterController.internal.tick.proxy")
local Upturn = require("characterController.internal.body.upturn")

local Retune = {}

---@param a? Vec3
---@param b? Vec3
---@return boolean
local function sameVector(a, b)
  return a == b or (a ~= nil and b ~= nil and a.x == b.x and a.y == b.y and a.z == b.z)
end

---@param core CharacterCore
local function refreshMode(core)
  local refresh = core.proxy and Proxy.refreshMode or Machine.refresh
  refresh(core)
end

--- Turns the character to its tuning's `up`, unless its axes already follow that.
---@param core CharacterCore
local function followUp(core)
  local up = core.settings.up
  if not sameVector(core.up, up) then
    core.up = up
    if core.proxy then
      Axes.setUp(core.state, up)
    else
      Upturn.turn(core, up)
    end
  end
end

---@param core CharacterCore
---@param layers table<string, table>
---@param settings Settings What they come to.
function Retune.use(core, layers, settings)
  local old = core.settings or {}
  core.layers, core.settings, core.shown.settings = layers, settings, settings
  core.transitions, core.keepsRise = core.sim.registry:transitionsFor(settings), settings.rampLaunch > 0
  Form.change(core, old)
  if not sameVector(old.up, settings.up) then
    followUp(core)
  end
  if old.facing ~= settings.facing then
    Facing.followTuning(core)
  end
  if core.proxy then
    Proxy.followTuning(core, old)
  elseif old.plane and settings.plane then
    Plane.follow(core, old.plane, settings.plane)
  end
end

--- A snapshot has no tuning file, and a game that loads one may watch the file only afterwards. So a restored state
--- that does not agree with the tuning is left as it is until the next tick.
---@param core CharacterCore
function Retune.afterRestore(core)
  Form.apply(core)
  local fits = core.transitions[core.state.mode] and sameVector(core.up, core.settings.up)
  core.provisional = not (fits and Facing.fitsTuning(core))
end

--- Makes the state agree with the tuning.
---@param core CharacterCore
function Retune.settle(core)
  core.provisional = false
  followUp(core)
  Facing.followTuning(core)
  Machine.refresh(core)
end

--- A copy of a character's layers with one replaced.
---@param core CharacterCore
---@param name string
---@param layer? table
---@return table<string, table>
function Retune.layersWith(core, name, layer)
  local layers = { spawn = core.layers.spawn, file = core.layers.file, set = core.layers.set }
  layers[name] = layer
  return layers
end

--- Replaces one layer of a character's tuning.
---@param core CharacterCore
---@param name string
---@param layer? table
---@return true? done
---@return string? problem
---@return string? key
function Retune.setLayer(core, name, layer)
  local layers = Retune.layersWith(core, name, layer)
  local moved = name == "set" and Layers.movePlane(core.settings, core.layers.set, layer)
  if moved then
    core.sim.registry:shareTransitions(moved, core.settings)
    Retune.use(core, layers, moved)
    return true
  end
  local settings, problem, key = Layers.resolve(core.sim.registry.schema, layers)
  if not settings then
    return nil, problem, key
  end
  core.sim.registry:transitionsFor(settings)
  Retune.use(core, layers, settings)
  refreshMode(core)
  return true
end

--- Works out what another set of modes means for every character, and raises an error if one would no longer fit.
---@param sim Simulation
---@param registry Registry
---@param newLayers? table<CharacterCore, table> Tuning that changes together with the modes.
---@return fun() apply
function Retune.planModes(sim, registry, newLayers)
  local plans = {}
  for i, core in ipairs(sim.everyone) do
    local layers = newLayers and newLayers[core] or core.layers
    local settings, problem = Layers.resolve(registry.schema, layers)
    if not settings then
      Check.fail('the tuning of "%s" would no longer fit: %s', core.id, problem)
    end
    registry:transitionsFor(settings --[[@as Settings]])
    plans[i] = { core = core, layers = layers, settings = settings }
  end
  return function()
    sim.registry = registry
    for _, plan in ipairs(plans) do
      Retune.use(plan.core, plan.layers, plan.settings)
    end
    local failure
    for _, plan in ipairs(plans) do
      failure = Callbacks.try(failure, refreshMode, plan.core)
    end
    Callbacks.raise(failure)
  end
end

return Retune
