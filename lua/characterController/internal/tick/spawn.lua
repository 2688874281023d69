--- Makes a character's record and its id, and starts it.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Character = require("characterController.internal.tick.character")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Handle = require("characterController.internal.tick.handle")
local Layers = require("characterController.internal.tuning.layers")
local Machine = require("characterController.internal.tick.machine")
local Placing = require("characterController.internal.tick.placing")
local Proxy = require("characterController.internal.tick.proxy")
local Retune = require("characterController.internal.tick.retune")
local Roster = require("characterController.internal.tick.roster")
local Sleep = require("characterController.internal.tick.sleep")
local State = require("characterController.internal.body.state")

--- `group`, `mask` and `ignore` are short for those keys of the tuning.
---@class SpawnOptions: BodyFilter
---@field id? string Made up if left out.
---@field position? Vec3 The feet. The origin by default.
---@field yaw? number
---@field tuning? table
---@field proxy? boolean Whether it moves somewhere else, and is only placed here.

local Spawn = {}

local CLASS = Handle.class(Character)

local OPTIONS = Data.set({ "id", "position", "yaw", "tuning", "group", "mask", "ignore", "proxy" })
local MAX_ID_LENGTH = 255

---@param id any
---@return boolean
function Spawn.isId(id)
  return type(id) == "string" and #id <= MAX_ID_LENGTH and id:find("^[^%z]+$") ~= nil
end

--- The id that a simulation makes up from this number.
---@param number integer
---@return string
function Spawn.madeUpId(number)
  return "character" .. number
end

---@param sim Simulation
---@param id any
---@return string
---@return integer spawned The number in the last id that was made up.
local function chooseId(sim, id)
  local spawned = sim.spawned
  while id == nil do
    spawned = spawned + 1
    id = Spawn.madeUpId(spawned)
    id = not (sim.byId[id] or sim.world:has(id)) and id or nil
  end
  if not Spawn.isId(id) then
    Check.fail(Check.mismatch("id", "a string of 1 to 255 bytes, none of them zero", id))
  elseif sim.byId[id] or sim.world:has(id) then
    Check.fail('id: "%s" is already in use', id)
  end
  return id, spawned
end

--- A character with a fresh state, which is nowhere yet.
---@param sim Simulation
---@param id string
---@param layers table<string, table>
---@param settings Settings
---@param isProxy? boolean
---@return CharacterCore
function Spawn.blank(sim, id, layers, settings, isProxy)
  local core = {
    id = id,
    sim = sim,
    context = sim.context,
    state = State.new(settings),
    despawned = true, -- Until the roster has it.
    provisional = false,
    surface = false,
    placement = false,
    turned = 0,
    pending = false,
    hooks = false,
    trial = false,
    sleeper = Sleep.new(),
    proxy = isProxy and Proxy.newLeg() or nil,
  }
  Handle.attach(core, CLASS)
  Retune.use(core, layers, settings)
  return core
end

--- For `Simulation:spawn`.
---@param sim Simulation
---@param options SpawnOptions
---@return CharacterCore
function Spawn.run(sim, options)
  Check.keys("spawn", options, OPTIONS)
  local schema = sim.registry.schema
  local tuning = Check.orFail(Layers.merge(schema, nil, Check.default(options.tuning, {}), "tuning"))
  local filter = { group = options.group, mask = options.mask, ignore = options.ignore }
  local layers = { spawn = Check.orFail(Layers.merge(schema, tuning, filter, "spawn")) }
  local settings = Check.orFail(Layers.resolve(schema, layers))
  local id, spawned = chooseId(sim, options.id)
  local isProxy = Check.type("proxy", Check.default(options.proxy, false), "boolean")
  local core = Spawn.blank(sim, id, Layers.share(layers), settings, isProxy)
  Placing.put(core, Check.default(options.position, core.state.position), options.yaw)
  if not isProxy then
    Placing.arrive(core)
  end
  core.pending = false
  Roster.add(sim, core)
  sim.spawned = spawned
  local failure = not isProxy and Callbacks.try(nil, Machine.start, core) or nil
  if failure then
    Roster.withdraw(sim, core)
  end
  Callbacks.raise(failure)
  return core
end

return Spawn
