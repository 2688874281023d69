--- Writes down, tick by tick, what scripts do to a simulation and where its characters end up.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Entries = require("characterController.internal.recording.entries")
local Events = require("characterController.internal.body.events")
local Format = require("characterController.internal.recording.format")
local Input = require("characterController.internal.recording.input")
local Log = require("characterController.internal.recording.log")
local Monitor = require("characterController.internal.recording.monitor")
local Native = require("characterController.native")
local Save = require("characterController.internal.snapshot.save")
local Setters = require("characterController.internal.recording.setters")
local Start = require("characterController.internal.recording.start")

local followInput, headOf, write = Input.follow, Log.headOf, Log.write

---@class RecorderOptions
---@field characters? (Character|string)[] Handles or ids. Every character by default, also those spawned later.
---@field world? boolean False leaves the bodies' definitions out.

--- What was last seen of a recorded character. The outcome is false until one has been written in this take.
---@class RecordedTrack
---@field input SeenInput
---@field x number|false
---@field y number|false
---@field z number|false
---@field mode string|false
---@field position Head
---@field heads table The others, for `Log.headOf`.

--- What takes share, for as long as the simulation has the same characters, tuning, modes and bodies.
---@class Era
---@field setting Start The start but for its snapshot.
---@field bytes number The most that the setting takes in a file.
---@field registry Registry
---@field scratch table For snapshots.
---@field heads table Of the calls that move bodies, for `Log.noteCopy`.
---@field stageHeads table<string, table> By the id of any character, recorded or not, for `Log.headOf`.
---@field crowds string[] Their ids.
---@field over? boolean Whether a character or a crowd has come, if only for a moment.

--- Ticks with the moment that they start from. A recorder has one take. A history begins one every half second, in
--- the place of the last that it dropped.
---@class Take
---@field era Era
---@field snapshot Blob
---@field startBytes number The most that the start takes in a file.
---@field log Log It ends with what came just before the next take, which a replay from that one does not need.

---@class Recorder
---@field sim Simulation
---@field ticks integer How many it holds.
---@field active boolean False once it has stopped.
---@field monitor Monitor
---@field newRecording fun(start: Start, entries: Entry[][]): Recording
---@field takes Take[] Oldest first.
---@field keep? integer For a history: the ticks to keep.
---@field chosen? table<string, true>
---@field bodies? table<string, BodyDef> As they are now.
---@field bodiesShared boolean Whether a take holds `bodies`, which is then copied before it is changed.
---@field era Era The last take's.
---@field spare? Take One that has been dropped.
---@field log Log The last take's.
---@field closedBytes number What the logs of the others add to a file,
---@field closedEntries integer and their entries.
---@field tracks table<string, RecordedTrack> By id, of those that are recorded.
local Recorder = {}
Recorder.__index = Recorder

local ALTERS_BODY = Data.set({ "add", "remove", "setTransform", "change" })
local OPTIONS = Data.set({ "characters", "world" })

---@param sim Simulation
---@param characters any
---@return table<string, true>?
local function choose(sim, characters)
  if characters == nil then
    return nil
  elseif type(characters) ~= "table" or rawget(characters, 1) == nil then
    Check.fail(Check.mismatch("options.characters", "a list of one or more characters or ids", characters))
  end
  local chosen = {}
  for index, character in ipairs(characters) do
    local id = type(character) == "table" and character.sim == sim and character.id or character
    if type(id) ~= "string" then
      Check.fail(Check.mismatch(("options.characters[%d]"):format(index), "a character of this simulation", character))
    end
    Check.choice(("options.characters[%d]"):format(index), id, sim.byId)
    chosen[id] = true
  end
  return chosen
end

---@param id string
---@return RecordedTrack
local function newTrack(id)
  local position = Log.newHead("position", id)
  return { input = Input.new(id), x = false, y = false, z = false, mode = false, position = position, heads = {} }
end

--- Takes in a character's input as it is, if it is recorded.
---@param self Recorder
---@param core CharacterCore
---@return RecordedTrack?
local function remember(self, core)
  if self:records(core.id) then
    local track = self.tracks[core.id] or newTrack(core.id)
    self.tracks[core.id] = track
    followInput(track.input, core)
    return track
  end
end

--- The same, and has its next outcome written in full.
---@param self Recorder
---@param core CharacterCore
local function restart(self, core)
  local track = remember(self, core)
  if track then
    track.x, track.mode = false, false
  end
end

--- Another simulation's character, or a C host's, is in the way of the recorded ones and in no replay.
---@param self Recorder
---@param id string
local function warnOfStranger(self, id)
  local sim = self.sim
  if
    self.bodies
    and not sim.byId[id]
    and not sim.world:isClosed()
    and sim.world:has(id)
    and not Native.measureBody(sim.world, id)
  then
    Events.warn(sim, ('a recording leaves out "%s", a character that is not of its simulation'):format(id))
  end
end

--- A recording holds only a crowd's id, so that a replay that lacks the crowd can say why it differs.
---@param self Recorder
---@param id string
local function noteCrowd(self, id)
  Log.noteEntry(self.log, { "crowd", id })
  Events.warn(self.sim, ('a recording leaves out the crowd "%s", which its replay must load and step'):format(id))
end

---@param self Recorder
---@return Era
local function currentEra(self)
  local sim, era = self.sim, self.era
  if era and not era.over and era.registry == sim.registry and Start.hasSameSetting(era.setting, sim, self.bodies) then
    return era
  end
  local setting = Start.readSetting(sim, self.chosen, self.bodies)
  return {
    setting = setting,
    bytes = Format.sizeOfStart(setting),
    registry = sim.registry,
    scratch = Save.newScratch(),
    heads = {},
    stageHeads = {},
    crowds = Native.listCrowds(sim.world),
  }
end

--- The most bytes that a start takes in a file. A history goes on when that is too many.
---@param self Recorder
---@param bytes number
---@return number
local function checkStartSize(self, bytes)
  if bytes <= Format.MOST_BYTES then
    return bytes
  elseif not self.keep then
    Check.fail("the start of a recording is over the limit of 64 MiB: leave the bodies out with world = false")
  end
  Events.warn(self.sim, "this history can be rerun but not saved, as its world is over the limit of 64 MiB")
  return 0
end

---@param self Recorder
---@param log Log
---@param sign 1|-1
local function countAsClosed(self, log, sign)
  local bytes, entries = Log.measure(log)
  self.closedBytes, self.closedEntries = self.closedBytes + sign * bytes, self.closedEntries + sign * entries
end

--- Those of the characters that are still there.
---@param sim Simulation
---@param tracks table<string, RecordedTrack>
---@return table<string, RecordedTrack>
local function tracksOf(sim, tracks)
  local kept = {}
  for id in pairs(sim.byId) do
    kept[id] = tracks[id]
  end
  return kept
end

---@param self Recorder
local function beginTake(self)
  local sim, era, take = self.sim, currentEra(self), self.spare or { snapshot = Native.newBlob() }
  take.startBytes = checkStartSize(self, era.bytes + Save.intoBlob(sim, take.snapshot, era.scratch, self.keep ~= nil))
  take.era, take.log = era, Log.new(take.log)
  if self.log then
    countAsClosed(self, self.log, 1)
  end
  table.insert(self.takes, take)
  if era ~= self.era then
    self.tracks = tracksOf(sim, self.tracks)
  end
  self.era, self.log, self.spare, self.bodiesShared = era, take.log, nil, true
  for _, core in ipairs(sim.everyone) do
    restart(self, core)
  end
  for _, id in ipairs(era.crowds) do
    if sim.world:has(id) then
      noteCrowd(self, id)
    end
  end
end

---@param sim Simulation
---@param options? RecorderOptions
---@param newRecording fun(start: Start, entries: Entry[][]): Recording
---@param keep? integer For a history: the ticks to keep.
---@return Recorder
function Recorder.new(sim, options, newRecording, keep)
  Start.checkSimulation("sim", sim)
  options = Check.default(options, {})
  Check.keys("options", options, OPTIONS)
  local self = setmetatable({ sim = sim, ticks = 0, active = true, takes = {}, tracks = {} }, Recorder)
  self.newRecording, self.keep, self.closedBytes, self.closedEntries = newRecording, keep, 0, 0
  self.chosen = choose(sim, options.characters)
  if Check.type("options.world", Check.default(options.world, true), "boolean") then
    self.bodies = Start.readBodies(sim.world)
  end
  beginTake(self)
  self.monitor = Monitor.of(sim)
  table.insert(self.monitor.recorders, self)
  for _, id in ipairs(self.bodies and sim.world:getIds() or {}) do
    warnOfStranger(self, id)
  end
  return self
end

--- The whole ticks so far. Recording goes on.
---@return Recording
function Recorder:getRecording()
  local start, logs = Data.shallow(self.takes[1].era.setting), {}
  start.snapshot = Save.fromBlob(self.takes[1].snapshot)
  for place, take in ipairs(self.takes) do
    logs[place] = take.log
  end
  return self.newRecording(start, Log.read(logs))
end

--- Stops, and returns the whole ticks that it holds. Stopping again returns the same.
---@return Recording
function Recorder:stop()
  self.active = false
  self.monitor:release(self)
  return self:getRecording()
end

--- The rest is called by the monitor.

---@param id string
---@return boolean
function Recorder:records(id)
  return not self.chosen or self.chosen[id] == true
end

---@param core CharacterCore
function Recorder:noteInput(core)
  local track = self.tracks[core.id]
  if track and not core.despawned then
    followInput(track.input, core, self.log)
  end
end

---@param core CharacterCore
---@param entry Entry
function Recorder:noteCommand(core, entry)
  if remember(self, core) then
    Log.noteEntry(self.log, entry)
  end
end

---@param core CharacterCore
---@param recurs boolean Whether a replay does this by itself.
function Recorder:noteSpawn(core, recurs)
  local at = core.state.position
  restart(self, core)
  if not recurs then
    local kind = core.proxy and "spawnProxy" or "spawn"
    self:noteCommand(core, { kind, core.id, at.x, at.y, at.z, core.state.yaw, core.layers.spawn })
  end
end

---@param id string
function Recorder:noteDespawn(id)
  if self:records(id) then
    self.tracks[id] = nil
    Log.noteEntry(self.log, { "despawn", id })
  end
end

--- It is noted of one that is left out too, which may be in the way of the others.
---@param id string
function Recorder:noteCutShort(id)
  Log.noteEntry(self.log, { "cutShort", id })
end

---@param snapshot string
function Recorder:noteRestore(snapshot)
  Log.noteEntry(self.log, { "restore", snapshot })
  for _, core in ipairs(self.sim.everyone) do
    remember(self, core)
  end
end

--- Keeps `bodies` as the next take will need them. A snapshot has the poses of those that move.
---@param self Recorder
---@param entry Entry
local function trackBody(self, entry)
  local kind, id, bodies = entry[1], entry[2], self.bodies
  if not bodies or not ALTERS_BODY[kind] then
    return
  end
  if self.bodiesShared then
    bodies = Data.shallow(bodies)
    self.bodies, self.bodiesShared = bodies, false
  end
  if kind == "setTransform" then
    local body = Data.shallow(bodies[id])
    body.position = { x = entry[3], y = entry[4], z = entry[5] }
    body.rotation = { x = entry[6], y = entry[7], z = entry[8], w = entry[9] }
    bodies[id] = body
  elseif kind == "change" then
    bodies[id] = Data.shallow(bodies[id])
    Setters.assign(bodies[id], entry[3], entry[4])
  else
    bodies[id] = entry[3]
  end
end

---@param entry Entry
---@param recurs boolean
function Recorder:noteWorld(entry, recurs)
  if entry[1] == "addCharacter" then
    local world = self.sim.world
    self.era.over = true
    local isCrowd = not world:isClosed() and Data.set(Native.listCrowds(world))[entry[2]]
    return (isCrowd and noteCrowd or warnOfStranger)(self, entry[2])
  elseif self.keep then
    trackBody(self, entry)
  end
  if not recurs and Entries[entry[1]].numbers > 0 then
    Log.noteCopy(self.log, self.era.heads, entry)
  elseif not recurs then
    Log.noteEntry(self.log, entry)
  elseif entry[1] == "change" then
    Log.noteEntry(self.log, { "changedByMode", entry[2], entry[3] })
  end
end

--- Stops with the ticks that it has, rather than go on and be wrong.
---@param cause string
function Recorder:giveUp(cause)
  self:stop()
  Events.warn(self.sim, ("a recorder has stopped after %d ticks, as %s"):format(self.ticks, cause))
end

function Recorder:beginTick()
  local everyone, tracks, log = self.sim.everyone, self.tracks, self.log
  for i = 1, #everyone do
    local core = everyone[i]
    local track = tracks[core.id]
    if track then
      followInput(track.input, core, log)
    end
  end
  if self.keep and log.ticks >= math.min(self.keep, self.sim.tickRate / 2) then
    beginTake(self)
  end
  Log.beginTick(self.log)
end

--- What scripts have done belongs before this stage, even if its character is left out or despawned. Played any later,
--- it would let the stage run differently.
---@param core CharacterCore
---@param stage StageName
function Recorder:beforeStage(core, stage)
  local id, log = core.id, self.log
  local track = self.tracks[id]
  if track and not core.despawned then -- Its id may be another's by now.
    followInput(track.input, core, log)
  end
  if log.waiting then
    local heads = self.era.stageHeads
    heads[id] = heads[id] or {}
    write(log, headOf(heads[id], "at", id, stage))
    log.waiting = false
  end
end

---@param core CharacterCore
---@param stage? StageName None if an error has ended it.
function Recorder:afterStage(core, stage)
  local track = self.tracks[core.id]
  if not track or core.despawned then
    return
  end
  followInput(track.input, core)
  if stage == "presentation" then
    local at, mode = core.state.position, core.state.mode
    local x, y, z = at.x, at.y, at.z
    if x ~= track.x or y ~= track.y or z ~= track.z then
      track.x, track.y, track.z = x, y, z
      write(self.log, track.position, x, y, z)
    end
    if mode ~= track.mode then
      track.mode = mode
      write(self.log, headOf(track.heads, "mode", core.id, mode))
    end
  end
end

--- Whether one file would hold the takes, with the running tick.
---@param self Recorder
---@return boolean
local function fits(self)
  local bytes, entries = Log.measure(self.log)
  bytes, entries = self.takes[1].startBytes + self.closedBytes + bytes, self.closedEntries + entries
  return bytes <= Format.MOST_BYTES and entries <= Format.MOST_ENTRIES
end

---@param self Recorder
local function dropOldest(self)
  local take = table.remove(self.takes, 1)
  self.spare, self.ticks = take, self.ticks - take.log.ticks
  countAsClosed(self, take.log, -1)
end

--- It never holds more than it can save: a recorder stops at that, and a history forgets sooner.
function Recorder:endTick()
  local takes = self.takes
  while self.keep and takes[2] and not fits(self) do
    dropOldest(self)
  end
  if fits(self) then
    Log.endTick(self.log)
    self.ticks = self.ticks + 1
  elseif self.keep then
    beginTake(self)
    dropOldest(self)
  else
    self:giveUp("a file holds no more")
  end
  while self.keep and self.ticks - takes[1].log.ticks >= self.keep do
    dropOldest(self)
  end
end

Check.guardMethods(Recorder, "a recorder", "beforeStage", "afterStage")

return Recorder
