--- What listeners are owed after a correction. Each character has a log of its recent events. Those of replayed ticks
--- wait in it, and the next unmuted tick delivers the ones that are news. None of this is part of any state.
require("characterController.noJit")()

local Data = require("characterController.internal.base.data")

local LateEvents = {}

---@class LogEntry
---@field name string
---@field id any
---@field tick integer
---@field undone? boolean Whether it was heard, but is no part of the past as that now stands.
---@field event? Event While it may be owed.

---@class EventLog
---@field entries LogEntry[]
---@field latest integer No entry has a later tick, unless it is undone and cannot be owed.
---@field forgotten integer The last tick of which entries may be missing.
---@field room integer How many entries there may be before old ones are dropped.

--- It lasts from a restore, a load or a muted event until the next unmuted tick.
---@class Silence
---@field horizon? integer After a restore: the last tick that had been run,
---@field before? table<string, CharacterCore> and the characters that there were, as a replay may spawn one afresh.
---@field correctedAt? integer The first tick after which the state is a corrected one.

--- What a character's listeners had been told when a silence began.
---@class Told
---@field silence Silence
---@field entered table<string, true?> The volumes that it is in.
---@field touched? table<string, true?> The bodies that it touches, if those were followed.
---@field from integer The earliest tick that it has gone back to since.

---@class Simulation
---@field silence? Silence

---@class CharacterCore
---@field eventLog? EventLog
---@field told? Told

-- Seconds for which a log reaches back, unless `rewind` reaches further or it would grow past the most entries.
local MEMORY, FEWEST_ENTRIES, MOST_ENTRIES = 10, 16, 2048

-- The events that take turns. Each has the one that begins its pair, and each of those the one that ends it.
local BEGINNING = { entered = "entered", exited = "entered", touched = "touched", untouched = "touched" }
local ENDING = { entered = "exited", touched = "untouched" }

local NONE = {}

---@type LogEntry[]
local spareEntries = {}

---@param core CharacterCore
---@return EventLog
local function logOf(core)
  core.eventLog = core.eventLog or { entries = {}, latest = -1, forgotten = -1, room = FEWEST_ENTRIES }
  return core.eventLog
end

---@param log EventLog
---@param keeps fun(entry: LogEntry, index: integer): any
local function filter(log, keeps)
  local kept, latest = {}, -1
  for index, entry in ipairs(log.entries) do
    if keeps(entry, index) then
      kept[#kept + 1] = entry
      latest = entry.tick > latest and (entry.event or not entry.undone) and entry.tick or latest
    end
  end
  log.entries, log.latest = kept, latest
end

--- It works in place and keeps what it drops for `note`, as every tick's events pass through here.
---@param sim Simulation
---@param log EventLog
local function forgetOld(sim, log)
  local entries, kept = log.entries, 0
  local oldest = sim.ticks - math.max(MEMORY * sim.tickRate, sim.past and sim.past.ticks or 0)
  local excess = #entries - MOST_ENTRIES / 2
  for index = 1, #entries do
    local entry = entries[index]
    entries[index] = nil
    if entry.tick >= oldest and index > excess then
      kept = kept + 1
      entries[kept] = entry
    else
      log.forgotten = math.max(log.forgotten, entry.tick)
      spareEntries[#spareEntries + 1] = not entry.event and entry or nil -- A settlement may hold one that waits.
    end
  end
  log.room = math.max(2 * kept, FEWEST_ENTRIES)
end

--- Notes an event of this tick.
---@param core CharacterCore
---@param event Event
---@return LogEntry
function LateEvents.note(core, event)
  local log = logOf(core)
  if #log.entries >= log.room then
    forgetOld(core.sim, log)
  end
  local entry = table.remove(spareEntries) or { name = "", id = false, tick = 0, undone = false }
  entry.name, entry.id, entry.tick, entry.undone = event.name, event.id, core.sim.ticks, false
  log.entries[#log.entries + 1], log.latest = entry, math.max(log.latest, entry.tick)
  return entry
end

--- The set that an event adds its id to or takes it from; nil if it is not one of a pair.
---@param told Told
---@param event Event|LogEntry
---@return table<string, true?>?
local function setOf(told, event)
  return type(event.id) == "string" and told[BEGINNING[event.name]] or nil
end

---@param map table<string, any>
---@return table<string, true?>
local function idsOf(map)
  local ids = {}
  for id in pairs(map) do
    ids[id] = true
  end
  return ids
end

---@param sim Simulation
---@return Silence
local function silenceOf(sim)
  sim.silence = sim.silence or {}
  return sim.silence
end

--- Keeps what a character's listeners have been told, unless this silence has that already.
---@param core CharacterCore
---@param unheard Event[] Those that its state already shows.
---@return Told
local function toldOf(core, unheard)
  local silence = silenceOf(core.sim)
  if core.told and core.told.silence == silence then
    return core.told
  end
  local former = silence.before and silence.before[core.id]
  if former and former.told then
    core.told, core.eventLog = former.told, core.eventLog or former.eventLog
    return core.told
  end
  local told = { silence = silence, entered = Data.set(core.state.volumes or NONE), from = core.sim.ticks }
  told.touched = core.touching and idsOf(core.touching) or core.state.time == 0 and {} or nil
  for i = #unheard, 1, -1 do
    local event = unheard[i]
    local set = setOf(told, event)
    if set then
      set[event.id] = not ENDING[event.name] or nil
    end
  end
  told.from, core.told = unheard[1] and told.from - 1 or told.from, told
  return told
end

--- Takes in the events of a muted tick. Unless that is a replay, they are dropped for good.
---@param core CharacterCore
---@param events Event[]
function LateEvents.withhold(core, events)
  local sim, silence = core.sim, toldOf(core, events).silence
  local replays = sim.replayed or sim.ticks <= (silence.horizon or 0)
  for _, event in ipairs(events) do
    local entry = LateEvents.note(core, event)
    if replays then
      entry.event = Data.shallow(event) -- A script may emit one table again and again.
    end
  end
end

--- Takes the ticks after `tick` out of a character's past.
---@param core CharacterCore
---@param tick integer
local function goBack(core, tick)
  local told, log = toldOf(core, NONE), core.eventLog
  told.from = math.min(told.from, tick)
  if log and log.latest > tick then
    filter(log, function(entry)
      entry.undone = entry.undone or entry.tick > tick
      return entry.tick <= tick or not entry.event
    end)
  end
end

--- For before a restore changes anything.
---@param sim Simulation
---@param tick integer The snapshot's.
function LateEvents.beforeRestore(sim, tick)
  local silence = silenceOf(sim)
  silence.horizon, silence.before = math.max(silence.horizon or 0, sim.ticks), silence.before or {}
  silence.correctedAt = silence.correctedAt and silence.correctedAt <= tick and silence.correctedAt or nil
  for _, core in ipairs(sim.cores) do
    goBack(core, tick)
    silence.before[core.id] = core
  end
end

--- For before a character's state is replaced: on its own, or by a restore that has set the simulation's tick.
---@param core CharacterCore
function LateEvents.beforeLoad(core)
  if not core.sim.predicting then
    goBack(core, core.sim.ticks)
  end
end

--- What has been loaded or restored since the last unmuted tick is a correction, and not a saved game.
---@param sim Simulation
function LateEvents.noteCorrection(sim)
  local silence = sim.silence
  if silence and not sim.predicting then
    silence.correctedAt = math.min(silence.correctedAt or sim.ticks, sim.ticks)
  end
end

--- The same for a resimulation, of however few ticks, if it follows a restore.
---@param sim Simulation
function LateEvents.noteResimulation(sim)
  if sim.silence and sim.silence.horizon then
    LateEvents.noteCorrection(sim)
  end
end

--- For before a character is replayed alone. No state holds its contacts, so the log takes them back.
---@param core CharacterCore
---@param tick integer The one that it goes back to.
function LateEvents.beforeReplay(core, tick)
  toldOf(core, NONE)
  local log = logOf(core)
  if core.touching and log.latest > tick then
    local touching = idsOf(core.touching)
    for i = #log.entries, 1, -1 do
      local entry = log.entries[i]
      if
        entry.tick > tick
        and not entry.undone
        and BEGINNING[entry.name] == "touched"
        and type(entry.id) == "string"
      then
        touching[entry.id] = entry.name == "untouched" or nil
      end
    end
    core.touching = touching
  end
  goBack(core, tick)
  LateEvents.noteCorrection(core.sim)
end

--- The work of finding what one character's listeners are owed.
---@class Settlement
---@field core CharacterCore
---@field told Told
---@field from integer The tick after which its past has been replayed.
---@field heardAt table<string, integer> By key, the last tick at which listeners have heard such an event.
---@field last table<string, LogEntry|Event> By the key of a pair, the last of its events that is still to be judged.
---@field left table<string, true> The volumes that listeners have lately heard it leave.
---@field owed Event[]

---@param name string
---@param id any
---@return string
local function keyOf(name, id)
  return id == nil and name or name .. "\0" .. tostring(id)
end

--- The fields of an event that begins a pair, on time or late.
---@param id string
---@param hit Hit Empty for a volume.
---@return table
function LateEvents.fieldsOf(id, hit)
  return { id = id, normal = hit.normal, point = hit.point, material = hit.material, index = hit.index }
end

---@param work Settlement
---@param event Event
---@param tick integer
local function owe(work, event, tick)
  event.character, event.tick, event.late = work.core.handle, tick, true
  work.owed[#work.owed + 1] = event
end

--- Owes an event of a pair that no tick has raised, as it lies before the replayed ones or has been taken back.
---@param work Settlement
---@param name string
---@param event table
---@param tick integer
local function oweUnraised(work, name, event, tick)
  event.name, work.told[BEGINNING[name]][event.id] = name, ENDING[name] and true or nil
  local entry = LateEvents.note(work.core, event)
  entry.tick, entry.undone = tick, true
  owe(work, event, tick)
end

--- Whether it is the turn of this event of a pair, which then counts as told. A visit that listeners know nothing of
--- gets its beginning.
---@param work Settlement
---@param set table<string, true?>
---@param event Event|LogEntry
---@return boolean
local function takesTurn(work, set, event)
  if event.name == "exited" then
    if not (set[event.id] or work.left[event.id]) then
      oweUnraised(work, "entered", { id = event.id }, math.min(work.from, event.tick or work.from))
    end
    work.left[event.id] = true
  end
  local was = set[event.id]
  set[event.id] = ENDING[event.name] and true or nil
  return set[event.id] ~= was
end

--- Owes what brings listeners from `set` to `actual`, but for the ids that have events to come.
---@param work Settlement
---@param name "entered"|"touched"
---@param actual table<string, any> By id, true or a hit.
---@param tick integer
local function reconcilePair(work, name, actual, tick)
  local set = work.told[name]
  for _, id in ipairs(Data.sortedKeys(set)) do
    if not (actual[id] or work.last[keyOf(name, id)]) then
      oweUnraised(work, ENDING[name], { id = id }, tick)
    end
  end
  for _, id in ipairs(Data.sortedKeys(actual)) do
    if not (set[id] or work.last[keyOf(name, id)]) then
      oweUnraised(work, name, LateEvents.fieldsOf(id, actual[id] ~= true and actual[id] or NONE), tick)
    end
  end
end

--- Owes what makes listeners right about what the character touches and where it is.
---@param work Settlement
---@param tick integer
local function reconcile(work, tick)
  local core = work.core
  if work.told.touched and core.touching then
    reconcilePair(work, "touched", core.touching, tick)
  end
  reconcilePair(work, "entered", Data.set(core.state.volumes or NONE), tick)
end

--- Judges the event of a replayed tick. The last of a pair is owed even if it was heard, as it says how things stand.
---@param work Settlement
---@param entry LogEntry
local function judge(work, entry)
  local heardAt, set = work.heardAt[keyOf(entry.name, entry.id)], setOf(work.told, entry)
  local isNews = entry.tick > logOf(work.core).forgotten and not (heardAt and heardAt > work.from)
  if set then
    local pair = keyOf(BEGINNING[entry.name], entry.id)
    if work.last[pair] == entry then
      isNews, work.last[pair] = true, nil
    end
    isNews = isNews and takesTurn(work, set, entry)
  end
  if isNews then
    owe(work, entry.event --[[@as Event]], entry.tick)
  end
end

--- Drops those of this tick's own events that listeners have been told already.
---@param work Settlement
local function trimPending(work)
  local core, kept = work.core, {}
  for _, event in ipairs(core.pending or NONE) do
    local set = setOf(work.told, event)
    if not set or takesTurn(work, set, event) then
      kept[#kept + 1] = event
    else
      LateEvents.note(core, event)
    end
  end
  core.pending = kept[1] and kept or false
end

---@param work Settlement
---@param event Event|LogEntry
local function expect(work, event)
  if setOf(work.told, event) then
    work.last[keyOf(BEGINNING[event.name], event.id)] = event
  end
end

--- Sorts the log into what has been heard and what waits. An undone entry goes if the replay has the like no earlier,
--- so that corrections on every tick do not pile them up.
---@param work Settlement
---@return LogEntry[] waiting
local function survey(work)
  local log, waiting, replayedAt, now = logOf(work.core), {}, {}, work.core.sim.ticks
  for _, entry in ipairs(log.entries) do
    if entry.event then
      waiting[#waiting + 1], replayedAt[keyOf(entry.name, entry.id)] = entry, entry.tick
      expect(work, entry)
    end
  end
  filter(log, function(entry)
    if entry.name == "exited" and not entry.event and setOf(work.told, entry) then
      work.left[entry.id] = true
    end
    if entry.event or entry.tick >= now or entry.tick <= work.from then
      return true
    end
    local key = keyOf(entry.name, entry.id)
    work.heardAt[key] = math.max(work.heardAt[key] or 0, entry.tick)
    return not entry.undone or entry.tick > (replayedAt[key] or -1)
  end)
  return waiting
end

--- Adds what a character's listeners are owed to a list.
---@param core CharacterCore
---@param told Told
---@param owed Event[]
local function settle(core, told, owed)
  local last = core.sim.ticks - 1
  local from = math.min(told.from, last)
  local work = { core = core, told = told, from = from, heardAt = {}, last = {}, left = {}, owed = owed }
  local waiting = survey(work)
  for _, event in ipairs(core.pending or NONE) do
    expect(work, event)
  end
  reconcile(work, work.from)
  for _, entry in ipairs(waiting) do
    judge(work, entry)
  end
  -- A second load, or muted ticks beyond the replay, may have left it elsewhere than its last events say.
  reconcile(work, last)
  trimPending(work)
end

--- Leaves a log with nothing that waits, and nothing of ticks that are yet to be run again.
---@param log EventLog
---@param now integer
local function close(log, now)
  log.forgotten = math.min(log.forgotten, now - 1)
  filter(log, function(entry)
    entry.event = nil
    return entry.tick < now or not entry.undone
  end)
end

--- By tick, and otherwise as they are.
---@param events Event[]
local function sortByTick(events)
  local places = {}
  for place, event in ipairs(events) do
    places[event] = place
  end
  table.sort(events, function(a, b)
    return a.tick < b.tick or a.tick == b.tick and places[a] < places[b]
  end)
end

--- For each tick of a silence, before its events go out. An unmuted one ends the silence, and gets what is owed.
---@param sim Simulation
---@return Event[]
function LateEvents.collect(sim)
  local silence = sim.silence --[[@as Silence]]
  if sim.muted then
    if silence.horizon and sim.ticks <= silence.horizon then
      LateEvents.noteCorrection(sim)
    end
    return NONE
  end
  local owed = {}
  for _, core in ipairs(sim.cores) do
    local told = core.told
    if told then
      if told.silence == silence and silence.correctedAt then
        settle(core, told, owed)
      end
      close(logOf(core), sim.ticks)
      core.told = nil
    end
  end
  sim.silence, silence.before = nil, nil
  sortByTick(owed)
  return owed
end

return LateEvents
