--- What listeners are owed after a correction. A log keeps the names of recent events. Those of replayed ticks wait in
--- it, and the next unmuted tick delivers the ones that are news. None of this is part of any state.
local Data = require("characterController.internal.base.data")

local LateEvents = {}

---@class LogEntry
---@field who string The character's id, as a replay may spawn it afresh.
---@field name string
---@field id any
---@field tick integer
---@field undone? boolean Whether it was heard, but is no part of the past as that now stands.
---@field event? Event While it may be owed.

---@class EventLog
---@field entries LogEntry[]
---@field forgotten number The last tick of which entries may be missing.
---@field room integer How many entries there may be before old ones are dropped.

--- What a character's listeners have been told, as of the last unmuted tick.
---@class Told
---@field core CharacterCore
---@field entered table<string, true?> The volumes that it is in.
---@field touched? table<string, true?> The bodies that it touches, if those were followed.
---@field from? integer The earliest tick that it has gone back to.

--- It lasts from a restore, a load or a muted event until the next unmuted tick.
---@class Silence
---@field told table<string, Told> By id.
---@field horizon? integer After a restore: the last tick that had been run,
---@field from? integer and the earliest that one has gone back to.
---@field correctedAt? integer The first tick after which the state is a corrected one.

---@class Simulation
---@field eventLog? EventLog
---@field silence? Silence

-- Seconds for which the log reaches back, unless `rewind` reaches further or it would grow past the most entries.
local MEMORY, FEWEST_ENTRIES, MOST_ENTRIES = 10, 32, 16384

-- The events that take turns. Each has the one that begins its pair, and each of those the one that ends it.
local BEGINNING = { entered = "entered", exited = "entered", touched = "touched", untouched = "touched" }
local ENDING = { entered = "exited", touched = "untouched" }

local NONE = {}

---@param sim Simulation
---@return EventLog
local function logOf(sim)
  sim.eventLog = sim.eventLog or { entries = {}, forgotten = -1, room = FEWEST_ENTRIES }
  return sim.eventLog
end

---@param log EventLog
---@param keeps fun(entry: LogEntry, index: integer): any
local function filter(log, keeps)
  local kept = {}
  for index, entry in ipairs(log.entries) do
    kept[#kept + 1] = keeps(entry, index) and entry or nil
  end
  log.entries = kept
end

---@param sim Simulation
---@param log EventLog
local function forgetOld(sim, log)
  local oldest = sim.ticks - math.max(MEMORY * sim.tickRate, sim.past and sim.past.ticks or 0)
  local excess = #log.entries - MOST_ENTRIES / 2
  filter(log, function(entry, index)
    local old = entry.tick < oldest or index <= excess
    log.forgotten = old and math.max(log.forgotten, entry.tick) or log.forgotten
    return not old
  end)
  log.room = math.max(2 * #log.entries, FEWEST_ENTRIES)
  -- A simulation that stays muted would otherwise keep every character that it ever had.
  local silence = sim.silence
  for who, told in pairs(silence and sim.ticks > (silence.horizon or 0) and silence.told or NONE) do
    if silence and told.core.despawned then
      silence.told[who] = nil
    end
  end
end

--- Notes an event of this tick.
---@param core CharacterCore
---@param event Event
---@return LogEntry
function LateEvents.note(core, event)
  local sim = core.sim
  local log, entry = logOf(sim), { who = core.id, name = event.name, id = event.id, tick = sim.ticks }
  if #log.entries >= log.room then
    forgetOld(sim, log)
  end
  log.entries[#log.entries + 1] = entry
  return entry
end

--- The set that an event adds its id to or takes it from; nil if it is not one of a pair.
---@param told Told
---@param event Event|LogEntry
---@return table<string, true?>?
local function setOf(told, event)
  return type(event.id) == "string" and told[BEGINNING[event.name]] or nil
end

---@param map? table<string, any>
---@return table<string, true?>?
local function idsOf(map)
  return map and Data.set(Data.sortedKeys(map))
end

---@param sim Simulation
---@return Silence
local function silenceOf(sim)
  sim.silence = sim.silence or { told = {} }
  return sim.silence
end

--- Keeps what a character's listeners have been told, unless that is kept already.
---@param core CharacterCore
---@param unheard Event[] Those that its state already shows.
---@return Told
local function toldOf(core, unheard)
  local all = silenceOf(core.sim).told
  local told = all[core.id]
  if not told then
    local touched = idsOf(core.touching) or core.state.time == 0 and {} or nil
    told = { core = core, entered = Data.set(core.state.volumes or NONE), touched = touched }
    for i = #unheard, 1, -1 do
      local event = unheard[i]
      local set = setOf(told, event)
      if set then
        set[event.id] = not ENDING[event.name] or nil
      end
    end
    all[core.id] = told
  end
  told.core = core
  return told
end

--- Takes in the events of a muted tick. Unless that is a replay, they are dropped for good.
---@param core CharacterCore
---@param events Event[]
function LateEvents.withhold(core, events)
  local sim = core.sim
  toldOf(core, events)
  local replays = sim.replayed or sim.ticks <= (sim.silence.horizon or 0)
  for _, event in ipairs(events) do
    local entry = LateEvents.note(core, event)
    if replays then
      entry.event = Data.shallow(event) -- A script may emit one table again and again.
    end
  end
end

--- Takes the ticks after `tick` out of the past: of one character, or else of all.
---@param sim Simulation
---@param tick integer
---@param who? string
local function undoAfter(sim, tick, who)
  filter(logOf(sim), function(entry)
    if entry.tick <= tick or who and entry.who ~= who then
      return true
    end
    entry.undone = true
    return not entry.event
  end)
end

---@param known? integer
---@param tick integer
---@return integer
local function earlier(known, tick)
  return math.min(known or tick, tick)
end

--- For before a restore changes anything.
---@param sim Simulation
---@param tick integer The snapshot's.
function LateEvents.beforeRestore(sim, tick)
  local silence = silenceOf(sim)
  for _, core in ipairs(sim.cores) do
    toldOf(core, NONE)
  end
  silence.horizon, silence.from = math.max(silence.horizon or 0, sim.ticks), earlier(silence.from, tick)
  silence.correctedAt = silence.correctedAt and silence.correctedAt <= tick and silence.correctedAt or nil
  undoAfter(sim, tick)
end

--- For before a character's state is replaced, by a restore or on its own.
---@param core CharacterCore
function LateEvents.beforeLoad(core)
  if not core.sim.predicting then
    toldOf(core, NONE)
  end
end

--- What has been loaded or restored since the last unmuted tick is a correction, and not a saved game.
---@param sim Simulation
function LateEvents.noteCorrection(sim)
  local silence = sim.silence
  if silence and not sim.predicting then
    silence.correctedAt = earlier(silence.correctedAt, sim.ticks)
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
  local sim, told, touching = core.sim, toldOf(core, NONE), idsOf(core.touching)
  local entries = logOf(sim).entries
  for i = touching and #entries or 0, 1, -1 do
    local entry = entries[i]
    local counts = entry.tick > tick and entry.who == core.id and not entry.undone
    if touching and counts and BEGINNING[entry.name] == "touched" and type(entry.id) == "string" then
      touching[entry.id] = entry.name == "untouched" or nil
    end
  end
  core.touching, told.from = touching, earlier(told.from, tick)
  undoAfter(sim, tick, core.id)
  LateEvents.noteCorrection(sim)
end

--- The work of one settling of what is owed.
---@class Settlement
---@field sim Simulation
---@field silence Silence
---@field heardAt table<string, integer> By key, the last tick at which listeners have heard such an event.
---@field last table<string, LogEntry|Event> By the key of a pair, the last of its events that is still to be judged.
---@field late LogEntry[] What will be delivered.

---@param who string
---@param name string
---@param id any
---@return string
local function keyOf(who, name, id)
  return who .. "\0" .. name .. "\0" .. tostring(id)
end

--- The tick after which a character's past has been replayed.
---@param work Settlement
---@param told Told
---@return integer
local function spanStart(work, told)
  return earlier(work.silence.from, earlier(told.from, work.sim.ticks - 1))
end

--- Owes an event that no tick has raised, as it lies before the replayed ones or has been taken back.
---@param work Settlement
---@param told Told
---@param event Event
---@param tick integer
local function oweUnraised(work, told, event, tick)
  local entry = LateEvents.note(told.core, event)
  event.character, entry.tick, entry.undone, entry.event = told.core.handle, tick, true, event
  work.late[#work.late + 1] = entry
  told[BEGINNING[event.name]][event.id] = ENDING[event.name] and true or nil
end

--- Whether it is the turn of this event of a pair, which then counts as told.
---@param work Settlement
---@param told Told
---@param event Event|LogEntry
---@return boolean
local function takesTurn(work, told, event)
  local set, begins = setOf(told, event) or {}, ENDING[event.name] and true or nil
  if event.name == "exited" and not set[event.id] and not work.heardAt[keyOf(told.core.id, "exited", event.id)] then
    oweUnraised(work, told, { name = "entered", id = event.id }, spanStart(work, told))
  end
  local changes = set[event.id] ~= begins
  set[event.id] = begins
  return changes
end

--- Owes what makes listeners right about where a character is and what it touches, but for pairs with events to come.
---@param work Settlement
---@param told Told
---@param tick integer
local function reconcile(work, told, tick)
  local core = told.core
  for _, name in ipairs({ "touched", "entered" }) do
    local set, actual = told[name], name == "entered" and Data.set(core.state.volumes or NONE) or core.touching
    for _, id in ipairs(set and actual and Data.sortedKeys(set) or NONE) do
      if actual and not (actual[id] or work.last[keyOf(core.id, name, id)]) then
        oweUnraised(work, told, { name = ENDING[name], id = id }, tick)
      end
    end
    for _, id in ipairs(set and actual and Data.sortedKeys(actual) or NONE) do
      if actual and not (set[id] or work.last[keyOf(core.id, name, id)]) then
        local hit = actual[id] ~= true and actual[id] or NONE
        local event = { name = name, id = id, normal = hit.normal, point = hit.point, material = hit.material }
        oweUnraised(work, told, event, tick)
      end
    end
  end
end

--- Judges the event of a replayed tick. The last of a pair is owed even if it was heard, as it says how things stand.
---@param work Settlement
---@param told Told
---@param entry LogEntry
---@param forgotten number
local function judge(work, told, entry, forgotten)
  local heardAt = work.heardAt[keyOf(entry.who, entry.name, entry.id)]
  local owed = entry.tick > forgotten and not (heardAt and heardAt > spanStart(work, told))
  if setOf(told, entry) then
    local pair = keyOf(entry.who, BEGINNING[entry.name], entry.id)
    if work.last[pair] == entry then
      owed, work.last[pair] = true, nil
    end
    owed = owed and takesTurn(work, told, entry)
  end
  work.late[#work.late + 1] = owed and entry or nil
end

--- Drops those of this tick's own events that listeners have been told already.
---@param work Settlement
---@param told Told
local function trimPending(work, told)
  local core, kept = told.core, {}
  for _, event in ipairs(core.pending or NONE) do
    if not setOf(told, event) or takesTurn(work, told, event) then
      kept[#kept + 1] = event
    else
      LateEvents.note(core, event)
    end
  end
  core.pending = kept[1] and kept or false
end

--- Sorts the log into what has been heard and what waits, and drops what a replay has made redundant.
---@param work Settlement
---@return LogEntry[] waiting
local function survey(work)
  local log, waiting, replayedAt, now = logOf(work.sim), {}, {}, work.sim.ticks
  for _, entry in ipairs(log.entries) do
    local told = work.silence.told[entry.who]
    if entry.event and told and told.core.handle == entry.event.character and not told.core.despawned then
      waiting[#waiting + 1], replayedAt[keyOf(entry.who, entry.name, entry.id)] = entry, entry.tick
      if setOf(told, entry) then
        work.last[keyOf(entry.who, BEGINNING[entry.name], entry.id)] = entry
      end
    end
  end
  filter(log, function(entry)
    if entry.event or not (entry.undone or entry.name == "exited") then
      return true
    end
    local key = keyOf(entry.who, entry.name, entry.id)
    work.heardAt[key] = entry.tick < now and math.max(work.heardAt[key] or 0, entry.tick) or work.heardAt[key]
    return not entry.undone or entry.tick > (replayedAt[key] or -1)
  end)
  return waiting
end

--- The events in order of their ticks, and otherwise as they are.
---@param entries LogEntry[]
---@return Event[]
local function inOrder(entries)
  local places, events = {}, {}
  for place, entry in ipairs(entries) do
    local event = entry.event --[[@as Event]]
    events[place], places[event], event.tick, event.late = event, place, entry.tick, true
  end
  table.sort(events, function(a, b)
    return a.tick < b.tick or a.tick == b.tick and places[a] < places[b]
  end)
  return events
end

---@param sim Simulation
---@param silence Silence
---@return Event[]
local function findOwed(sim, silence)
  local work, everyone = { sim = sim, silence = silence, heardAt = {}, last = {}, late = {} }, {}
  local waiting, forgotten = survey(work), logOf(sim).forgotten
  for _, core in ipairs(sim.cores) do
    local told = silence.told[core.id]
    if told and told.core == core then
      everyone[#everyone + 1] = told
      for _, event in ipairs(core.pending or NONE) do
        if setOf(told, event) then
          work.last[keyOf(core.id, BEGINNING[event.name], event.id)] = event
        end
      end
      reconcile(work, told, spanStart(work, told))
    end
  end
  for _, entry in ipairs(waiting) do
    judge(work, silence.told[entry.who], entry, forgotten)
  end
  for _, told in ipairs(everyone) do
    -- A second load, or muted ticks beyond the replay, may have left it elsewhere than its last events say.
    reconcile(work, told, sim.ticks - 1)
    trimPending(work, told)
  end
  return inOrder(work.late)
end

--- For each tick of a silence, before its events go out. An unmuted one ends the silence, and gets what is owed.
---@param sim Simulation
---@return Event[]
function LateEvents.collect(sim)
  local silence, log, now =
    sim.silence, --[[@as Silence]]
    logOf(sim),
    sim.ticks
  if sim.muted then
    if now <= (silence.horizon or 0) then
      LateEvents.noteCorrection(sim)
    end
    return NONE
  end
  sim.silence = nil
  local owed = silence.correctedAt and findOwed(sim, silence) or NONE
  log.forgotten = math.min(log.forgotten, now - 1)
  filter(log, function(entry)
    entry.event = nil
    return entry.tick < now or not entry.undone
  end)
  return owed
end

return LateEvents
