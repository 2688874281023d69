--- Writes down, tick by tick, what scripts do to a simulation and where its characters end up.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Format = require("characterController.internal.recording.format")
local Input = require("characterController.internal.recording.input")
local Monitor = require("characterController.internal.recording.monitor")
local Native = require("characterController.native")
local Setters = require("characterController.internal.recording.setters")
local Start = require("characterController.internal.recording.start")

---@class RecorderOptions
---@field characters? (Character|string)[] Handles or ids. Every character by default, also those spawned later.
---@field world? boolean False leaves the bodies' definitions out.

--- Ticks with the moment that they start from.
---@class Take
---@field start Start
---@field entries Entry[][]
---@field lead Entry[] What came just before the start. A replay from an earlier start needs it.
---@field heads table
---@field startBytes number The most that the start takes in a file,
---@field bytes number and the ticks.
---@field count integer Entries and ticks.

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
---@field pending Entry[] What has happened since the last stage or tick began.
---@field current Entry[] The running tick's.
---@field inputs table<string, InputCopy>
---@field outcomes table<string, { position: Entry?, mode: string? }> The last that were written.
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

---@param self Recorder
local function rememberAll(self)
  for _, core in ipairs(self.sim.everyone) do
    Input.remember(self.inputs, core.handle)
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
  table.insert(self.pending, { "crowd", id })
  Events.warn(self.sim, ('a recording leaves out the crowd "%s", which its replay must load and step'):format(id))
end

---@param self Recorder
local function beginTake(self)
  local start = Start.take(self.sim, self.chosen, self.bodies, self.keep ~= nil)
  local startBytes = Format.sizeOfStart(start)
  if startBytes > Format.MOST_BYTES and not self.keep then
    Check.fail("the start of a recording is over the limit of 64 MiB: leave the bodies out with world = false")
  elseif startBytes > Format.MOST_BYTES then
    Events.warn(self.sim, "this history can be rerun but not saved, as its world is over the limit of 64 MiB")
    startBytes = 0
  end
  local take = { start = start, entries = {}, lead = self.pending, heads = {}, startBytes = startBytes }
  take.bytes, take.count = Format.sizeOfTick(take.lead, take.heads), #take.lead
  table.insert(self.takes, take)
  self.bodiesShared, self.pending, self.outcomes, self.inputs = true, {}, {}, {}
  rememberAll(self)
  for _, id in ipairs(Native.listCrowds(self.sim.world)) do
    noteCrowd(self, id)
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
  local self = setmetatable({ sim = sim, ticks = 0, active = true, takes = {}, pending = {} }, Recorder)
  self.newRecording, self.keep = newRecording, keep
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

---@param first Entry[]
---@param second Entry[]
---@return Entry[]
local function joined(first, second)
  local entries = Data.without(first)
  for _, entry in ipairs(second) do
    entries[#entries + 1] = entry
  end
  return entries
end

--- The whole ticks so far. Recording goes on.
---@return Recording
function Recorder:getRecording()
  local ticks = {}
  for place, take in ipairs(self.takes) do
    for tick, entries in ipairs(take.entries) do
      ticks[#ticks + 1] = place > 1 and tick == 1 and joined(take.lead, entries) or entries
    end
  end
  return self.newRecording(self.takes[1].start, ticks)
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

---@param character Character
function Recorder:noteInput(character)
  local copy = self:records(character.id) and not character.despawned and self.inputs[character.id]
  if copy then
    Input.addChanges(self.pending, copy, character)
    Input.assign(copy, character.state)
  end
end

---@param character Character
---@param entry Entry
function Recorder:noteCommand(character, entry)
  if self:records(character.id) then
    table.insert(self.pending, entry)
    Input.remember(self.inputs, character)
  end
end

---@param character Character
---@param recurs boolean Whether a replay does this by itself.
function Recorder:noteSpawn(character, recurs)
  local id, at = character.id, character.state.position
  self.outcomes[id] = nil
  Input.remember(self.inputs, character)
  if not recurs then
    local kind = character.proxy and "spawnProxy" or "spawn"
    self:noteCommand(character, { kind, id, at.x, at.y, at.z, character.yaw, character._core.layers.spawn })
  end
end

---@param id string
function Recorder:noteDespawn(id)
  self.inputs[id], self.outcomes[id] = nil, nil
  if self:records(id) then
    table.insert(self.pending, { "despawn", id })
  end
end

---@param snapshot string
function Recorder:noteRestore(snapshot)
  table.insert(self.pending, { "restore", snapshot })
  rememberAll(self)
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
    local isCrowd = not world:isClosed() and Data.set(Native.listCrowds(world))[entry[2]]
    return (isCrowd and noteCrowd or warnOfStranger)(self, entry[2])
  elseif self.keep then
    trackBody(self, entry)
  end
  if not recurs then
    table.insert(self.pending, entry)
  elseif entry[1] == "change" then
    table.insert(self.pending, { "changedByMode", entry[2], entry[3] })
  end
end

--- Stops with the ticks that it has, rather than go on and be wrong.
---@param cause string
function Recorder:giveUp(cause)
  self:stop()
  Events.warn(self.sim, ("a recorder has stopped after %d ticks, as %s"):format(self.ticks, cause))
end

function Recorder:beginTick()
  for _, core in ipairs(self.sim.everyone) do
    self:noteInput(core.handle)
  end
  if self.keep and #self.takes[#self.takes].entries >= math.min(self.keep, self.sim.tickRate / 2) then
    beginTake(self)
  end
  self.current, self.pending = self.pending, {}
end

---@param character Character
---@param stage StageName
function Recorder:beforeStage(character, stage)
  self:noteInput(character)
  if self.pending[1] and self:records(character.id) then
    table.insert(self.current, { "at", character.id, stage })
    for _, entry in ipairs(self.pending) do
      table.insert(self.current, entry)
    end
    self.pending = {}
  end
end

---@param self Recorder
---@param character Character
local function noteOutcome(self, character)
  local id, at, mode = character.id, character.state.position, character.state.mode
  local last = self.outcomes[id] or {}
  local was = last.position
  if not was or was[3] ~= at.x or was[4] ~= at.y or was[5] ~= at.z then
    last.position = { "position", id, at.x, at.y, at.z }
    table.insert(self.current, last.position)
  end
  if last.mode ~= mode then
    table.insert(self.current, { "mode", id, mode })
  end
  self.outcomes[id], last.mode = last, mode
end

---@param character Character
---@param stage StageName
function Recorder:afterStage(character, stage)
  if self:records(character.id) then
    Input.remember(self.inputs, character)
    if stage == "presentation" then
      noteOutcome(self, character)
    end
  end
end

--- Whether one file would hold the takes and this much more.
---@param takes Take[]
---@param bytes number
---@param count integer
---@return boolean
local function fits(takes, bytes, count)
  for _, take in ipairs(takes) do
    bytes, count = bytes + take.bytes, count + take.count
  end
  return takes[1].startBytes + bytes <= Format.MOST_BYTES and count <= Format.MOST_ENTRIES
end

---@param self Recorder
local function dropOldest(self)
  self.ticks = self.ticks - #table.remove(self.takes, 1).entries
end

--- It never holds more than it can save: a recorder stops at that, and a history forgets sooner.
function Recorder:endTick()
  local takes = self.takes
  local last = takes[#takes]
  local bytes, count = Format.sizeOfTick(self.current, last.heads), #self.current + 1
  while self.keep and takes[2] and not fits(takes, bytes, count) do
    dropOldest(self)
  end
  if fits(takes, bytes, count) then
    table.insert(last.entries, self.current)
    last.bytes, last.count, self.ticks = last.bytes + bytes, last.count + count, self.ticks + 1
  elseif self.keep then
    beginTake(self)
    dropOldest(self)
  else
    self:giveUp("a file holds no more")
  end
  while self.keep and self.ticks - #takes[1].entries >= self.keep do
    dropOldest(self)
  end
end

Check.guardMethods(Recorder, "a recorder")

return Recorder
