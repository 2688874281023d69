--- Records what scripts do to a simulation, and plays it again.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Files = require("characterController.internal.base.files")
local Format = require("characterController.internal.recording.format")
local Outcome = require("characterController.internal.recording.outcome")
local Player = require("characterController.internal.recording.player")
local Presets = require("characterController.internal.tuning.presets")
local Recorder = require("characterController.internal.recording.recorder")
local Simulation = require("characterController.simulation")
local Start = require("characterController.internal.recording.start")
local Tuning = require("characterController.tuning")
local World = require("characterController.world")

--- Recorded ticks. A recording never changes.
---@class Recording
---@field release string The version of the library that made it.
---@field ticks integer
---@field tickRate number
---@field seconds number
---@field characters string[] The ids of those that it records, sorted.
---@field startCharacters string[] Those of them that are there before its first tick.
---@field hasWorld boolean Whether it can be replayed by itself.
---@field start Start
---@field entries Entry[][] By tick.
local Recording = {}
Recording.__index = Recording

---@class ReplayOptions: PlayOptions
---@field sim? Simulation To replay in, in place of a new one in the recorded world.
---@field setup? fun(sim: Simulation) Called first, to add the game's modes and hooks.

---@class ReplayedPath
---@field old Vec3[] The feet after each tick that the character ran, as recorded.
---@field new Vec3[] As replayed.
---@field frames Frame[] One for each of those.
---@field furthest number The greatest distance between the two paths at one tick.

---@class ReplayResult
---@field ticks integer
---@field tolerance number The one that it was judged by.
---@field difference? Difference The first.
---@field paths table<string, ReplayedPath> By id.
---@field sim? Simulation As the replay left it.

---@param paths table<string, ReplayedPath>
---@param player Player
---@param character Character
---@param recorded Outcome
local function extendPath(paths, player, character, recorded)
  local tick, differs = player.tick, player.difference and player.difference.tick == player.tick
  local path, state = paths[character.id] or { old = {}, new = {}, frames = {}, furthest = 0 }, character.state
  local position = Data.copy(state.position)
  paths[character.id] = path
  path.furthest = math.max(path.furthest, Outcome.distance(position, recorded.position))
  table.insert(path.old, Data.copy(recorded.position))
  table.insert(path.new, position)
  table.insert(path.frames, {
    tick = tick,
    time = tick * character.sim.dt,
    position = position,
    velocity = Data.copy(state.velocity),
    mode = state.mode,
    support = character.support,
    events = Data.without(character._core.pending or {}),
    refusals = differs and select(2, character:explain()) or {},
  })
end

--- Plays a whole recording at once, and keeps each character's path then and now.
---@param recording Recording
---@param sim Simulation
---@param options ReplayOptions
---@param kept? table<string, table> Layers to play with, by id.
---@return ReplayResult
local function playToEnd(recording, sim, options, kept)
  if options.setup ~= nil then
    Check.type("options.setup", options.setup, "function")(sim)
  end
  local playOptions = { tuning = options.tuning, keepTuning = options.keepTuning, tolerance = options.tolerance }
  local player, paths = Player.new(recording, sim, playOptions, kept), {}
  function player.onOutcome(character, recorded)
    extendPath(paths, player, character, recorded)
  end
  while not player.finished do
    local ticked, problem = pcall(sim.tick, sim)
    if not ticked then
      player:stop()
      error(problem, 0)
    end
  end
  return { ticks = player.tick, tolerance = player.tolerance, difference = player.difference, paths = paths, sim = sim }
end

local REPLAY_OPTIONS = Data.set({ "sim", "setup", "tuning", "keepTuning", "tolerance" })

---@param start Start
---@param entries Entry[][]
---@return Recording
local function newRecording(start, entries)
  local ids = Data.copy(start.recorded)
  for _, list in ipairs(entries) do
    for _, entry in ipairs(list) do
      if entry[1] == "mode" or entry[1] == "spawnProxy" then
        ids[entry[2]] = true
      end
    end
  end
  return setmetatable({
    release = start.release,
    ticks = #entries,
    tickRate = start.tickRate,
    seconds = #entries / start.tickRate,
    characters = Data.sortedKeys(ids),
    startCharacters = Data.sortedKeys(start.recorded),
    hasWorld = start.bodies ~= nil,
    start = start,
    entries = entries,
  }, Recording)
end

--- Starts a recorder, between two ticks.
---@param sim Simulation
---@param options? RecorderOptions
---@return Recorder
function Recording.record(sim, options)
  return Recorder.new(sim, options, newRecording)
end

--- Reads what `encode` gave. It runs no code.
---@param bytes string
---@param name? string What messages call it.
---@return Recording?
---@return string? message
function Recording.decode(bytes, name)
  name = Check.type("name", Check.default(name, "recording"), "string")
  local start, entries = Format.decode(Check.type("bytes", bytes, "string"))
  if not start then
    return nil, ("%s: %s"):format(name, entries)
  end
  return newRecording(start, entries), nil
end

---@param path string
---@return Recording?
---@return string? message
function Recording.load(path)
  local bytes, problem = Files.read(Check.type("path", path, "string"), Format.MOST_BYTES)
  if not bytes then
    return nil, problem
  end
  return Recording.decode(bytes, path)
end

--- The bytes of its file; or nil and a message, if it is too large for one.
---@return string? bytes
---@return string? message
function Recording:encode()
  return Format.encode(self.start, self.entries)
end

--- Writes its file. If that fails, a file that was at the path is left as it was.
---@param path string
---@return true? saved
---@return string? message
function Recording:save(path)
  Check.type("path", path, "string")
  local bytes, problem = self:encode()
  if not bytes then
    return nil, ("%s: %s"):format(path, problem)
  end
  return Files.replace(path, bytes)
end

--- The modes that its characters were put in, and the keys that their tuning sets.
---@param recording Recording
---@return table<string, true> modes
---@return table<string, true> keys
local function findUses(recording)
  local modes, keys, presets = {}, {}, {}
  local function noteKeys(layer)
    for key in pairs(layer or {}) do
      keys[key] = true
    end
    if layer and layer.preset and not presets[layer.preset] then
      presets[layer.preset] = true
      noteKeys(Presets.get(layer.preset))
    end
  end
  for _, layers in pairs(recording.start.layers) do
    for _, layer in pairs(layers) do
      noteKeys(layer)
    end
  end
  for _, entries in ipairs(recording.entries) do
    for _, entry in ipairs(entries) do
      local kind = entry[1]
      if kind == "mode" or kind == "setMode" and entry[3] ~= "auto" then
        modes[entry[3]] = true
      elseif kind == "layer" then
        noteKeys(entry[4])
      elseif kind == "spawn" or kind == "spawnProxy" then
        noteKeys(entry[7])
      end
    end
  end
  return modes, keys
end

--- Whether the mode is off by default, and decides that by no key that the tuning sets.
---@param mode Mode
---@param keys table<string, true>
---@param defaults table
---@return boolean
local function staysOff(mode, keys, defaults)
  local readsSetKey = false
  local function read(_, key)
    readsSetKey = readsSetKey or keys[key]
    return defaults[key]
  end
  return mode.enabled ~= nil and not mode.enabled(setmetatable({}, { __index = read })) and not readsSetKey
end

--- Whether a replay needs a mode that no character was in. One that acts in other modes leaves no trace of having run.
---@param mode Mode
---@param keys table<string, true> Those that the tuning sets.
---@param defaults table The tuning's.
---@return boolean
local function mattersAnyway(mode, keys, defaults)
  for key in pairs(mode.tuning or {}) do
    if keys[key] then
      return true
    end
  end
  for _, transition in ipairs(mode.transitions or {}) do
    if transition.run then
      return not staysOff(mode, keys, defaults)
    end
  end
  return false
end

--- A copy that does not ask for the modes that played no part in it, so that it replays without their code.
---@param sim Simulation The one that it was made in. The actions of its modes become the recording's own.
---@return Recording
function Recording:withoutUnusedModes(sim)
  Start.checkSimulation("sim", sim)
  local start, modes, keys = Data.shallow(self.start), findUses(self)
  local defaults = Tuning.defaults({ sim = sim })
  for name in pairs(start.modes) do
    local mode = sim:getMode(name)
    modes[name] = modes[name] or mode and mattersAnyway(mode, keys, defaults) or nil
  end
  start.modes, start.actions = modes, Data.shallow(start.actions)
  for action in pairs(sim.registry.actions) do
    start.actions[action] = true
  end
  return newRecording(start, self.entries)
end

--- A new simulation in a new world that holds the recorded bodies, as they were at the start.
---@return Simulation
function Recording:newSimulation()
  local start = self.start
  if not start.bodies then
    Check.fail("the recording does not carry its world: give a simulation to replay it in")
  end
  local world = World.new({ gravity = start.gravity })
  for _, id in ipairs(Data.sortedKeys(start.bodies)) do
    world:add(start.bodies[id])
  end
  local actions = Data.sortedKeys(start.actions)
  return Simulation.new({ world = world, tickRate = start.tickRate, stepWorld = start.stepWorld, actions = actions })
end

--- Runs it from end to end.
---@param options? ReplayOptions
---@return ReplayResult
function Recording:replay(options)
  options = Check.default(options, {})
  Check.keys("options", options, REPLAY_OPTIONS)
  if options.sim ~= nil then
    Start.checkSimulation("options.sim", options.sim)
    if options.sim.busy then
      Check.fail("options.sim: a function of beforeTick or afterTick cannot run a replay in its simulation")
    end
  end
  return playToEnd(self, options.sim or self:newSimulation(), options)
end

--- Takes a simulation back to the start, and drives it through its next ticks.
---@param sim Simulation
---@param options? PlayOptions
---@return Player
function Recording:play(sim, options)
  return Player.new(self, sim, options)
end

---@class HistoryOptions
---@field seconds? number 5 by default.
---@field characters? (Character|string)[]
---@field setup? fun(sim: Simulation) Called on the simulation of each rerun, to add hooks to it.

--- The last seconds of a running simulation, to be rerun under the tuning that it has now.
---@class History: Recorder
---@field setup? fun(sim: Simulation)
local History = setmetatable({}, Recorder)
History.__index = History

local HISTORY_OPTIONS = Data.set({ "seconds", "characters", "setup" })
local LONGEST = 600

---@param sim Simulation
---@param options? HistoryOptions
---@return History
function Recording.history(sim, options)
  options = Check.default(options, {})
  Check.keys("options", options, HISTORY_OPTIONS)
  local seconds = Check.number("options.seconds", Check.default(options.seconds, 5), 0, LONGEST)
  local setup = options.setup ~= nil and Check.type("options.setup", options.setup, "function") or nil
  Start.checkSimulation("sim", sim)
  local keep = math.max(1, math.ceil(seconds * sim.tickRate))
  local recorder = Recorder.new(sim, { characters = options.characters }, newRecording, keep)
  local self = setmetatable(recorder, History) --[[@as History]]
  self.setup = setup
  return self
end

--- Reruns what it holds, muted, with the modes, jump and tuning that the simulation has now. It does so in a world of
--- its own, so that the live simulation stays as it is.
---@param earlier? Recording What `getRecording` gave before, to rerun in place of what it holds now.
---@return ReplayResult
function History:rerun(earlier)
  if earlier ~= nil and getmetatable(earlier) ~= Recording then
    Check.fail(Check.mismatch("recording", "a recording", earlier))
  end
  local live, recording = self.sim, earlier and newRecording(earlier.start, earlier.entries) or self:getRecording()
  local sim = recording:newSimulation()
  sim.registry, sim.detector, sim.muted = live.registry, live.detector, true
  sim.jumpSlot, sim.proofread = live.jumpSlot, live.registry -- The live one warns of misspelt modes.
  -- A mode that has been removed since is one more edit to try.
  recording.start = Data.shallow(recording.start)
  recording.start.modes = {}
  local layers = {}
  for id, character in pairs(live.byId) do
    layers[id] = character._core.layers
  end
  local result = playToEnd(recording, sim, { setup = self.setup }, layers)
  sim.world:close()
  result.sim = nil
  return result
end

Check.guardMethods(History, "a history")

Check.guardMethods(Recording, "a recording", "record", "history", "decode", "load")

return Recording
