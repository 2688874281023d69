--- The handle of one character. Scripts get it from `Simulation:spawn`.
local Buffer = require("characterController.internal.tick.buffer")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Explain = require("characterController.internal.tick.explain")
local Hooks = require("characterController.internal.tick.hooks")
local Layers = require("characterController.internal.tuning.layers")
local Machine = require("characterController.internal.tick.machine")
local Motion = require("characterController.movement.motion")
local Retune = require("characterController.internal.tick.retune")
local Shared = require("characterController.internal.tuning.shared")
local State = require("characterController.internal.body.state")
local View = require("characterController.internal.body.view")
local Volumes = require("characterController.movement.volumes")
local guardMethods = require("characterController.internal.base.methods")
local newStats = require("characterController.internal.tick.stats")
local predict = require("characterController.internal.tick.predict")
local readonly = require("characterController.internal.base.readonly")

--- `group`, `mask` and `ignore` are short for those keys of the tuning.
---@class SpawnOptions: BodyFilter
---@field id? string Made up if left out.
---@field position? Vec3 The feet. The origin by default.
---@field yaw? number
---@field tuning? table

---@class Character: Listened, Hooked
---@field id string
---@field sim Simulation
---@field input InputBuffer
---@field position Vec3 The feet. Live and read-only.
---@field velocity Vec3 Live and read-only.
---@field yaw number
---@field pitch number
---@field mode string
---@field grounded boolean
---@field crouching boolean
---@field support string? The id of what it stands or slides on.
---@field depth Depth How deep it is in `volume`.
---@field volume string? The id of the volume whose multipliers apply.
---@field radius number The capsule's size now.
---@field height number
---@field stats Stats
---@field tuning Settings Read-only.
---@field despawned boolean
---@field state CharacterState For modes and hooks.
---@field settings Settings The tuning without its guard, for modes. Characters share it: never write to it.
---@field surface Surface|false The support's.
---@field stamp integer|false The support's, which tells a teleport from a move.
---@field config ConfigObject
---@field layers table<string, table>
---@field currentMode Mode
---@field transitions table<string, TransitionChain>
---@field observers? Callbacks|false Told of the walls and ceilings that a move meets, for debug drawing.
---@field pending Event[]|false
local Character = {}

local OPTIONS = Data.set({ "id", "position", "yaw", "tuning", "group", "mask", "ignore" })
local FROM_STATE = Data.set({ "yaw", "pitch", "mode", "grounded", "crouching", "radius", "height" })
local DERIVED = Data.set({ "support", "tuning", "depth", "volume" })
local MAX_ID_LENGTH = 255

--- Made when first read: most characters of a crowd never need them.
---@type table<string, fun(character: Character): table>
local VIEWS = {
  position = function(character)
    return readonly(character.state.position, "use teleport")
  end,
  velocity = function(character)
    return readonly(character.state.velocity, "use addVelocity")
  end,
  stats = newStats,
}

local Handle = {}

function Handle.__index(self, key)
  if FROM_STATE[key] then
    return self.state[key]
  elseif key == "support" then
    return self.state.support or nil
  elseif key == "depth" then
    return self.state.modifiers and self.state.modifiers.depth or "none"
  elseif key == "volume" then
    return self.state.modifiers and self.state.modifiers.volume
  elseif key == "tuning" then
    return Shared.viewOf(self.settings)
  elseif VIEWS[key] then
    -- Kept under another key, so that writing to this one is still refused.
    local view = rawget(self, VIEWS[key]) or VIEWS[key](self)
    rawset(self, VIEWS[key], view)
    return view
  end
  return Character[key]
end

function Handle.__newindex(self, key, value)
  if FROM_STATE[key] or VIEWS[key] or DERIVED[key] then
    Check.fail("%s is read-only: use the character's methods or its input", key)
  end
  rawset(self, key, value)
end

---@param sim Simulation
---@param id any
---@return string
---@return integer spawned The number in the last id that was made up.
local function chooseId(sim, id)
  local spawned = sim.spawned
  while id == nil do
    spawned = spawned + 1
    id = "character" .. spawned
    id = not (sim.byId[id] or sim.world:has(id)) and id or nil
  end
  if type(id) ~= "string" or #id > MAX_ID_LENGTH or not id:find("^[^%z]+$") then
    Check.fail(Check.mismatch("id", "a string of 1 to 255 bytes, none of them zero", id))
  elseif sim.byId[id] or sim.world:has(id) then
    Check.fail('id: "%s" is already in use', id)
  end
  return id, spawned
end

---@generic T
---@param value T?
---@param problem any
---@return T
local function orFail(value, problem)
  if not value then
    Check.fail(problem)
  end
  return value
end

---@param character Character
local function checkAlive(character)
  if character.despawned then
    Check.fail('the character "%s" has been despawned', character.id)
  end
end

---@param character Character
---@param position any
---@param yaw any
local function place(character, position, yaw)
  local x, y, z = Check.vector("position", position, Motion.MAX_COORDINATE)
  yaw = Check.number("yaw", Check.default(yaw, character.state.yaw))
  Motion.place(character, x, y, z)
  character.state.yaw = yaw + 0.0
  View.beginTick(character.state)
end

--- A handle with a fresh state, which is nowhere yet.
---@param sim Simulation
---@param id string
---@param layers table<string, table>
---@param settings Settings
---@return Character
function Character.blank(sim, id, layers, settings)
  local state = State.new(settings)
  -- With its views of position and velocity it has 16 fields. One more would double the table.
  local self = setmetatable({
    id = id,
    sim = sim,
    state = state,
    layers = layers,
    surface = false,
    stamp = false,
    despawned = true, -- Until the roster has it.
    currentMode = false,
    pending = false,
    hooks = false,
  }, Handle)
  self.input = Buffer.new(self)
  Retune.use(self, settings)
  return self
end

--- For `Simulation:spawn`.
---@param sim Simulation
---@param options SpawnOptions
---@return Character
---@return integer spawned What `sim.spawned` becomes once the character has joined.
function Character.new(sim, options)
  Check.keys("spawn", options, OPTIONS)
  local tuning = orFail(Layers.merge(sim.schema, nil, Check.default(options.tuning, {}), "tuning"))
  local filter = { group = options.group, mask = options.mask, ignore = options.ignore }
  local layers = { spawn = orFail(Layers.merge(sim.schema, tuning, filter, "spawn")) }
  local settings = orFail(Layers.resolve(sim.schema, layers))
  local id, spawned = chooseId(sim, options.id)
  local self = Character.blank(sim, id, Shared.layers(layers), settings)
  place(self, Check.default(options.position, self.state.position), options.yaw)
  Volumes.sense(self)
  self.pending = false
  return self, spawned
end

--- Puts the feet somewhere, at rest and with no interpolation from the old place.
---@param position Vec3
---@param yaw? number Kept if left out.
function Character:teleport(position, yaw)
  checkAlive(self)
  place(self, position, yaw)
  Machine.interrupt(self)
  Volumes.sense(self)
end

--- Knockback. An upward one leaves the ground; on the ground the rest fades by `externalDamping`.
---@param velocity Vec3
function Character:addVelocity(velocity)
  checkAlive(self)
  Motion.addVelocity(self, Check.vector("velocity", velocity))
end

--- Runs a copy forward, and changes nothing.
---@param seconds number
---@param input? PredictedInput|fun(copy: Character, tick: integer) What is held now, by default.
---@param options? PredictOptions
---@return Prediction
function Character:predict(seconds, input, options)
  checkAlive(self)
  return predict(self, seconds, input, options)
end

--- Changes keys of the tuning, over every other layer.
---@param changes table
function Character:setTuning(changes)
  checkAlive(self)
  orFail(Retune.setLayer(self, "set", orFail(Layers.merge(self.sim.schema, self.layers.set, changes, "tuning"))))
end

--- Replaces a whole layer, for a host that loads tuning scripts itself.
---@param name "spawn"|"file"|"set"
---@param tuning? table Nil empties the layer.
---@return true? done
---@return string? problem
---@return string? key The key at fault.
function Character:setTuningLayer(name, tuning)
  checkAlive(self)
  Check.choice("layer", name, { spawn = true, file = true, set = true })
  local layer, problem, key = Layers.merge(self.sim.schema, nil, Check.default(tuning, {}), "tuning")
  if not layer then
    return nil, problem, key
  end
  return Retune.setLayer(self, name, layer)
end

--- Applies a tuning script, and again whenever it is saved.
---@param path string
---@return TuningWatch
function Character:watchTuning(path)
  checkAlive(self)
  return require("characterController.internal.reload.tuning").watch(self, path)
end

--- Returns a function that stops listening.
---@param name EventName|string
---@param listener fun(event: Event)
---@return fun()
function Character:on(name, listener)
  return Events.listen(self, self.sim.registry.events, name, listener)
end

--- Queues an event for the end of the tick.
---@param name EventName|string A built-in event, or one that a mode declares.
---@param fields? table It becomes the event.
function Character:emit(name, fields)
  Check.choice("event", name, self.sim.registry.events)
  Events.emit(self, name, Check.type("fields", Check.default(fields, {}), "table"))
end

--- Switches to a mode now, whatever the transitions say.
---@param name string
function Character:setMode(name)
  checkAlive(self)
  if name ~= Machine.AUTO and not self.transitions[name] then
    Check.choice("mode", name, self.sim.registry.modes)
    local why = self.sim.registry.modes[name].update and "is switched off by the tuning" or "only acts in other modes"
    Check.fail('mode: "%s" %s', name, why)
  end
  Machine.switch(self, name)
end

--- A mode's own table in the character's state. Keep only plain data in it.
---@param name string
---@return table
function Character:modeData(name)
  local all = self.state.modeData
  local data = all[name]
  if not data then
    data = {}
    all[Check.type("name", name, "string")] = data
  end
  return data
end

--- What the last tick refused and by how much: a line for each, and the same as records.
---@return string text
---@return Refusal[] refusals
function Character:explain()
  checkAlive(self)
  return Explain.lastTick(self)
end

Character.before, Character.after = Hooks.before, Hooks.after
Character.renderPosition, Character.eyePosition = View.renderPosition, View.eyePosition

guardMethods(Character, "a character", "blank")

return Character
