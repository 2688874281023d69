--- A snapshot's format: the simulation as plain data, which also gives the hash, and the line that goes before it.
require("characterController.noJit")()

local Buffer = require("characterController.internal.tick.buffer")
local Check = require("characterController.internal.base.check")
local Contacts = require("characterController.internal.body.contacts")
local Context = require("characterController.internal.tick.context")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Native = require("characterController.native")
local Past = require("characterController.internal.tick.past")
local Proxy = require("characterController.internal.tick.proxy")
local Roster = require("characterController.internal.tick.roster")
local SavedCharacter = require("characterController.internal.snapshot.character")

local Save = {}

local MAGIC, VERSION = "CCSNAP ", 2

---@param bytes string
---@return string
local function withFirstLine(bytes)
  return ("%s%d %d %s\n"):format(MAGIC, VERSION, #bytes, Data.hash(bytes)) .. bytes
end

local LONGEST_FIRST_LINE = #MAGIC + 32

--- The encoded data, after a line with the version of the format, the size and the checksum.
---@param data table
---@return string
function Save.seal(data)
  return withFirstLine(Data.encode(data, "snapshot", true))
end

---@param snapshot any
---@return any data
function Save.open(snapshot)
  Check.type("snapshot", snapshot, "string")
  local version = snapshot:match("^" .. MAGIC .. "([1-9]%d*) ")
  local size, checksum, start = snapshot:match("^" .. MAGIC .. "[1-9]%d* (%d+) (%x+)\n()")
  if snapshot:sub(1, #MAGIC) ~= MAGIC:sub(1, #snapshot) then
    Check.fail("snapshot: expected a string from sim:snapshot, got another")
  elseif version and tonumber(version) > VERSION then
    Check.fail("snapshot: it has version %s of the format, and this release reads up to %d", version:sub(1, 9), VERSION)
  elseif not start then
    Check.fail("snapshot: its first line is truncated or corrupt")
  end
  local bytes = snapshot:sub(start)
  if #bytes < tonumber(size) then
    Check.fail("snapshot: it is truncated: %d of its %s bytes are there", #bytes, size:sub(1, 20))
  elseif #bytes > tonumber(size) or Data.hash(bytes) ~= checksum then
    Check.fail("snapshot: it is corrupt: the checksum does not match")
  end
  local data, problem = Data.decode(bytes)
  if problem then
    Check.fail("snapshot: it is corrupt: %s", problem)
  end
  return data
end

---@class SavedSimulation
---@field tickRate number
---@field ticks integer
---@field spawned integer
---@field gravity Vec3
---@field bodies string Packed by the world.
---@field stepped boolean Since the last tick.
---@field characters table<string, SavedCharacter>
---@field furthestStep number This and the rest are not hashed, as bodies that do not roll back show in them.
---@field bodiesChanged boolean Since the last tick.
---@field lineage? string Which world it is of. A recording's snapshots are of none.

local EMPTY = {}

-- A layer is replaced, never edited, so its bytes can be kept.
local encodedLayers = setmetatable({}, { __mode = "k" })

---@param layer? table
---@return string
function Save.layer(layer)
  layer = layer or EMPTY
  encodedLayers[layer] = encodedLayers[layer] or Data.encode(layer, "tuning", true)
  return encodedLayers[layer]
end

--- It shares the live states.
---@param sim Simulation
---@param use "hash"|"restore"|"recording" Which bodies it has, and how much of each.
---@param into? table An earlier description of the same characters, to be used again. Its `bodies` are a blob.
---@return SavedSimulation
local function describe(sim, use, into)
  local data = into or {}
  local characters = data.characters or {}
  for _, core in ipairs(sim.everyone) do
    local saved = SavedCharacter.describe(core, characters[core.id])
    saved.spawn, saved.set = core.layers.spawn or EMPTY, core.layers.set or EMPTY
    if core.proxy and use == "hash" then
      saved.state, saved.proxy = Proxy.pose(core.state), true
    end
    characters[core.id] = saved
  end
  data.tickRate, data.ticks, data.spawned, data.characters = sim.tickRate, sim.ticks, sim.spawned, characters
  data.gravity = sim.world:getGravity(data.gravity)
  data.bodies, data.furthestStep = Native.saveBodies(sim.world, use, data.bodies --[[@as Blob?]])
  data.bodiesChanged, data.stepped = Context.unseen(sim.context, sim.world)
  return data
end

--- Why a value could not be saved in a character's state, with its path; nil if it could.
---@param id string
---@param state any
---@return string?
local function problemWith(id, state)
  return select(2, Native.encode({ characters = { [id] = { state = state } } }, "snapshot"))
end

--- A copy of a table without the fields that could not be saved as a mode's data.
---@param fields table
---@return table
local function plainFields(fields)
  local plain = {}
  for key, value in pairs(fields) do
    if not problemWith("", { modeData = { mode = { [key] = value } } }) then
      plain[key] = value
    end
  end
  return plain
end

--- The warning for a character whose state holds more than plain data.
---@param core CharacterCore
---@return string?
function Save.warningFor(core)
  local problem = problemWith(core.id, core.state)
  return problem and "this cannot be saved, so a history leaves it out and a snapshot fails: " .. problem
end

--- Gives that warning, once for each path.
---@param core CharacterCore
---@return boolean unsavable
function Save.warnIfUnsavable(core)
  local warning = Save.warningFor(core)
  if warning then
    Events.warn(core.sim, warning)
  end
  return warning ~= nil
end

---@param state CharacterState
---@return CharacterState
local function savablePart(state)
  local part = plainFields(state)
  part.modeData = {}
  for name, data in pairs(state.modeData) do
    part.modeData[name] = type(name) == "string" and type(data) == "table" and plainFields(data) or nil
  end
  return part
end

--- Each event's plain fields. Its character is put back by the restore.
---@param events Event[]
---@return table[]
local function plainEvents(events)
  local list = {}
  for i, event in ipairs(events) do
    list[i] = plainFields(event)
  end
  return list
end

---@param sim Simulation
---@param use "restore"|"recording"
---@param lenient? boolean Leaves out what cannot be saved, with a warning, rather than raise an error.
---@param into? table
---@return SavedSimulation
local function describeInFull(sim, use, lenient, into)
  local data = describe(sim, use, into)
  for _, core in ipairs(sim.everyone) do
    local saved = data.characters[core.id]
    saved.spawn, saved.set = Save.layer(core.layers.spawn), Save.layer(core.layers.set)
    saved.birth, saved.up, saved.proxy = Roster.birth(core), core.up, core.proxy
    saved.state = lenient and Save.warnIfUnsavable(core) and savablePart(core.state) or core.state
    saved.turned = core.turned ~= 0 and core.turned or nil
    saved.absent = saved.intact and SavedCharacter.hasLostSupport(core) or nil
    saved.touching, saved.lookLeft = Contacts.save(core), Buffer.save(core.input)
    saved.pending = core.pending and plainEvents(core.pending) or nil
  end
  return data
end

---@param sim Simulation
---@return string
function Save.snapshot(sim)
  local data = describeInFull(sim, "restore")
  data.lineage = Native.getLineage(sim.world)
  return Save.seal(data)
end

--- One that names no world, so that equal runs give equal recordings.
---@param sim Simulation
---@param use "restore"|"recording" With the second it also holds the moving bodies that do not roll back.
---@param lenient? boolean
---@return string
function Save.anonymous(sim, use, lenient)
  return Save.seal(describeInFull(sim, use, lenient))
end

--- What `Save.intoBlob` works in. It serves for as long as the simulation has the same characters.
---@return table
function Save.newScratch()
  return { bodies = Native.newBlob() }
end

--- Takes the snapshot of a recording's start with no garbage.
---@param sim Simulation
---@param blob Blob
---@param scratch table
---@param lenient boolean
---@return number size The most that `Save.fromBlob` gives.
function Save.intoBlob(sim, blob, scratch, lenient)
  local size, problem = Native.encodeInto(blob, describeInFull(sim, "recording", false, scratch), "snapshot")
  if problem and lenient then
    size, problem = Native.encodeInto(blob, describeInFull(sim, "recording", true), "snapshot")
  end
  return LONGEST_FIRST_LINE + Check.orFail(size, problem)
end

---@param blob Blob
---@return string snapshot
function Save.fromBlob(blob)
  return withFirstLine(Native.bytesOf(blob))
end

---@param sim Simulation
---@return string
function Save.hash(sim)
  local data = Past.inPresent(sim, describe, sim, "hash")
  data.furthestStep, data.bodiesChanged = nil, nil
  for _, saved in pairs(data.characters) do
    saved.intact, saved.stale = nil, nil
  end
  return Data.hashOf(data, "simulation")
end

return Save
