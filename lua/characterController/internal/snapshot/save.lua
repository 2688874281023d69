--- A simulation as plain data, for a snapshot and for the hash.
local Codec = require("characterController.internal.base.codec")
local Envelope = require("characterController.internal.snapshot.envelope")
local Handles = require("characterController.internal.snapshot.handles")
local Native = require("characterController.native")
local Support = require("characterController.movement.support")

local Save = {}

---@class SavedCharacter
---@field state CharacterState
---@field spawn string|table The layers of tuning that roll back. A snapshot has them encoded.
---@field set string|table
---@field intact boolean Whether its support is still the body, in the place, that it stepped on.
---@field stale boolean Whether that has been teleported or removed, and no tick has seen it yet.
---@field pushed? string
---@field birth? number This and the rest are not hashed.
---@field up? Vec3 The tuning's, which the state's axes follow.
---@field pending? table[]

---@class SavedSimulation
---@field tickRate number
---@field ticks integer
---@field spawned integer
---@field gravity Vec3
---@field bodies table<string, table>
---@field furthestStep number
---@field bodiesChanged boolean Since the last tick.
---@field stepped boolean Since the last tick.
---@field characters table<string, SavedCharacter>

local EMPTY = {}

-- A layer is replaced, never edited, so its bytes can be kept.
local encodedLayers = setmetatable({}, { __mode = "k" })

---@param layer? table
---@return string
function Save.layer(layer)
  layer = layer or EMPTY
  encodedLayers[layer] = encodedLayers[layer] or Codec.encode(layer, "tuning", true)
  return encodedLayers[layer]
end

---@param character Character
---@return SavedCharacter
local function describeCharacter(character)
  local stamped = character.stamp ~= false and character.state.support ~= false
  local intact = stamped and Support.isIntact(character)
  return {
    state = character.state,
    spawn = character.layers.spawn or EMPTY,
    set = character.layers.set or EMPTY,
    intact = intact,
    stale = stamped and not intact,
    pushed = Native.getPushed(character.sim.world, character.id),
  }
end

--- It shares the live states.
---@param sim Simulation
---@return SavedSimulation
local function describe(sim)
  local characters = {}
  for _, character in ipairs(sim.characters) do
    characters[character.id] = describeCharacter(character)
  end
  local bodies, furthestStep = Native.saveBodies(sim.world)
  local _, _, _, revision, steps = Native.surveyWorld(sim.world)
  return {
    tickRate = sim.tickRate,
    ticks = sim.ticks,
    spawned = sim.spawned,
    gravity = sim.world:getGravity(),
    bodies = bodies,
    furthestStep = furthestStep,
    bodiesChanged = revision ~= sim.revision,
    stepped = steps ~= sim.steps,
    characters = characters,
  }
end

--- Each event's plain fields. Its character is put back by the restore.
---@param events Event[]
---@return table[]
local function plainEvents(events)
  local list = {}
  for i, event in ipairs(events) do
    list[i] = {}
    for key, value in pairs(event) do
      list[i][key] = Native.encode({ [key] = value }, "event") and value
    end
  end
  return list
end

---@param sim Simulation
---@return string
function Save.snapshot(sim)
  local data = describe(sim)
  for _, character in ipairs(sim.characters) do
    local saved = data.characters[character.id]
    saved.spawn, saved.set = Save.layer(character.layers.spawn), Save.layer(character.layers.set)
    saved.birth, saved.up = Handles.birth(character), character.settings.up
    saved.pending = character.pending and plainEvents(character.pending) or nil
  end
  return Envelope.seal(data)
end

---@param sim Simulation
---@return string
function Save.hash(sim)
  return Codec.hash(Codec.encode(describe(sim), "simulation"))
end

return Save
