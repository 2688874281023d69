--- Changes to tuning and to the set of modes. Each is worked out in full before anything takes it.
local Body = require("characterController.internal.body.body")
local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")
local Layers = require("characterController.internal.tuning.layers")
local Machine = require("characterController.internal.tick.machine")
local Shared = require("characterController.internal.tuning.shared")

local Retune = {}

---@param a? Vec3
---@param b? Vec3
---@return boolean
local function sameVector(a, b)
  return a == b or (a ~= nil and b ~= nil and a.x == b.x and a.y == b.y and a.z == b.z)
end

--- Turns the character to its tuning's `up`, unless its axes already follow that.
---@param character Character
---@param followed? Vec3
function Retune.turnUp(character, followed)
  if not sameVector(followed, character.settings.up) then
    Frame.setUp(character, character.settings.up)
    Body.place(character)
  end
end

---@param character Character
---@param settings Settings
function Retune.use(character, settings)
  local old = character.settings or {}
  character.settings, character.config = settings, Shared.configOf(settings)
  character.transitions = character.sim.registry:transitionsFor(settings)
  Retune.turnUp(character, old.up)
  local filtered = old.group ~= settings.group or old.mask ~= settings.mask or old.ignore ~= settings.ignore
  if not (character.despawned or character.sim.predicting) and (filtered or old.pushMass ~= settings.pushMass) then
    Body.remove(character)
    Body.add(character)
    Body.settle(character)
  end
end

--- Replaces one layer of a character's tuning.
---@param character Character
---@param name string
---@param layer? table
---@return true? done
---@return string? problem
---@return string? key
function Retune.setLayer(character, name, layer)
  local layers = { spawn = character.layers.spawn, file = character.layers.file, set = character.layers.set }
  layers[name] = layer
  local settings, problem, key = Layers.resolve(character.sim.schema, layers)
  if not settings then
    return nil, problem, key
  end
  character.sim.registry:transitionsFor(settings)
  character.layers = layers
  Retune.use(character, settings)
  Machine.refresh(character)
  return true
end

--- Gives the simulation another set of modes, whose tuning keys every character must still fit.
---@param sim Simulation
---@param registry Registry
function Retune.useRegistry(sim, registry)
  local characters, tunings = sim:getCharacters(), {}
  for i, character in ipairs(characters) do
    local settings, problem = Layers.resolve(registry.schema, character.layers)
    if not settings then
      Check.fail('the tuning of "%s" would no longer fit: %s', character.id, problem)
    end
    registry:transitionsFor(settings --[[@as Settings]])
    tunings[i] = settings
  end
  sim.registry, sim.schema = registry, registry.schema
  for i, character in ipairs(characters) do
    Retune.use(character, tunings[i])
  end
  for _, character in ipairs(characters) do
    Machine.refresh(character)
  end
end

return Retune
