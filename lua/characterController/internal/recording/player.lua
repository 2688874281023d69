--- Feeds a recording into a simulation, one recorded tick for each tick that the simulation runs.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Entries = require("characterController.internal.recording.entries")
local Monitor = require("characterController.internal.recording.monitor")
local Outcome = require("characterController.internal.recording.outcome")
local RELEASE = require("characterController.internal.base.release")
local Restore = require("characterController.internal.snapshot.restore")
local Spawn = require("characterController.internal.tick.spawn")
local Start = require("characterController.internal.recording.start")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

---@class PlayOptions
---@field tuning? table|string A tuning or the path of its script, for the recorded characters' file layer.
---@field keepTuning? boolean Whether the simulation's characters keep the tuning that they have.
---@field tolerance? number Metres from the recorded path that are no difference: 0, or 1 mm across releases.

--- Entries that came just before one stage of one character.
---@class Point
---@field [integer] Entry
---@field id string
---@field stage string

---@class Player
---@field sim Simulation
---@field recording Recording
---@field tick integer How many it has played.
---@field finished boolean
---@field difference? Difference The first.
---@field recorded table<string, Outcome> Where the recording has each character after this tick.
---@field onOutcome? fun(character: Character, recorded: Outcome) Set by a headless replay.
---@field monitor Monitor
---@field tolerance number
---@field file? table
---@field kept table<string, table> Layers that take the place of the recorded ones, by id.
---@field ownFiles table<string, table> The file layers that the game has given, to be put back.
---@field driven table<string, true> Also those to come, as the game may spawn one and steer it before the player can.
---@field inputs table<Character, InputCopy> Not by id, which a later character may have too.
---@field points Point[] Those of this tick that have yet to be played, in order.
---@field made table<string, ("spawn"|"despawn")[]> By id, the game's own calls since entries were last due.
---@field cutShort? string The id of a character whose turn the entries have just ended.
---@field missingCrowd? string The id of a crowd that the recorded world had, and this one lacks.
---@field expected table<string, true> Characters that have yet to finish this tick.
local Player = {}
Player.__index = Player

local OPTIONS = Data.set({ "tuning", "keepTuning", "tolerance" })

-- Metres. Another release rounds differently, so only this one can match bit for bit.
local TOLERANCE_ACROSS_RELEASES = 0.001

---@class InputCopy
---@field input InputState
---@field yaw number
---@field pitch number

--- Makes `to` hold the input and the view of `from`.
---@param to InputCopy|CharacterState
---@param from InputCopy|CharacterState
local function assignInput(to, from)
  Data.assign(to.input, from.input)
  to.yaw, to.pitch = from.yaw, from.pitch
end

---@param self Player
---@param character Character
local function rememberInput(self, character)
  local copy = self.inputs[character] or { input = {} }
  self.inputs[character] = copy
  assignInput(copy, character.state)
end

--- The layers that a character plays with, given those that were recorded.
---@param self Player
---@param id string
---@param layers table
---@return table
local function layersFor(self, id, layers)
  layers = self.kept[id] or layers
  return self.file and self.driven[id] and { spawn = layers.spawn, file = self.file, set = layers.set } or layers
end

--- After a spawn or a restore, which bring the recorded tuning with them.
---@param self Player
---@param character Character
local function adopt(self, character)
  local layers = layersFor(self, character.id, character._core.layers)
  if layers ~= character._core.layers then
    Start.setLayers(character, layers)
  end
  rememberInput(self, character)
end

---@param self Player
local function adoptAll(self)
  for _, character in ipairs(self.sim:getCharacters()) do
    adopt(self, character)
  end
end

---@alias OwnEntry fun(player: Player, ...: any)

--- The entries that need the player.
local OWN = {}

---@type OwnEntry
function OWN.spawn(player, id, x, y, z, yaw, tuning, proxy)
  player.driven[id] = true
  local sim, options = player.sim, { id = id, position = { x = x, y = y, z = z }, yaw = yaw, tuning = tuning }
  options.proxy = proxy
  -- An id that the simulation made up is made up again, so that its count goes on as it did.
  if id == Spawn.madeUpId(sim.spawned + 1) and not sim.world:has(id) then
    options.id = nil
  end
  local early = sim.byId[id] -- The game has spawned it, and perhaps somewhere else this time.
  if early and (Outcome.distance(early.position, options.position) > 0 or early.yaw ~= yaw) then
    early:teleport(options.position, yaw)
  end
  adopt(player, early or sim:spawn(options))
end

---@type OwnEntry
function OWN.spawnProxy(player, id, x, y, z, yaw, tuning)
  OWN.spawn(player, id, x, y, z, yaw, tuning, true)
end

---@type OwnEntry
function OWN.despawn(player, id)
  if player.sim.byId[id] then
    player.sim:despawn(id)
  end
end

---@type OwnEntry
function OWN.cutShort(player, id)
  player.cutShort = id
end

---@type OwnEntry
function OWN.restore(player, snapshot)
  player.sim:restore(snapshot, Restore.replaying(false))
  adoptAll(player)
end

---@type OwnEntry
function OWN.layer(player, id, name, layer)
  local character = player.sim.byId[id]
  if character and not player.kept[id] and not (player.file and name == "file") then
    local done, problem = character:setTuningLayer(name, layer)
    if not done then
      Check.fail(problem --[[@as string]])
    end
  end
end

--- Drops what the game has written to the character's input.
---@param self Player
---@param character Character
local function overrule(self, character)
  local copy = self.driven[character.id] and self.inputs[character]
  if copy then
    assignInput(character.state, copy)
  end
end

function OWN.crowd(player, id)
  player.missingCrowd = player.missingCrowd or not player.sim.world:has(id) and id or nil
end

---@param self Player
---@param entry Entry
local function playEntry(self, entry)
  local kind, character = Entries[entry[1]], self.sim.byId[entry[2] or false]
  if kind.world then
    return kind.world(self.sim.world, unpack(entry, 2))
  end
  -- An entry may end a mode, which may use up a press.
  if character then
    overrule(self, character)
  end
  if OWN[entry[1]] then
    OWN[entry[1]](self, unpack(entry, 2))
  elseif character then
    kind.character(character, unpack(entry, 3))
  end
  if character then
    rememberInput(self, character)
  end
end

local CALL_OF = { spawn = "spawn", spawnProxy = "spawn", despawn = "despawn" }

--- The first spawn or despawn of a character from this place on.
---@param entries Entry[]
---@param from integer
---@param id string
---@return "spawn"|"despawn"|nil
local function nextCall(entries, from, id)
  for place = from, #entries do
    if entries[place][2] == id and CALL_OF[entries[place][1]] then
      return CALL_OF[entries[place][1]]
    end
  end
  return nil
end

--- A script that also runs in the replay makes its spawns and despawns just before their entries are due, and keeps the
--- handles. So an entry is left out if the character that it is about has gone that way already.
---@param self Player
---@param entries Entry[]
---@param place integer
local function playUnlessGone(self, entries, place)
  local entry = entries[place]
  local name, id = entry[1], entry[2]
  local made = not Entries[name].world and name ~= "cutShort" and self.made[id or false]
  if made and made[1] and made[1] == nextCall(entries, place, id) then
    if CALL_OF[name] then
      table.remove(made, 1)
    end
    local isLastSpawn = CALL_OF[name] == "spawn" and not made[1]
    if not isLastSpawn then
      return
    end
  end
  playEntry(self, entry)
end

---@param self Player
---@param entries Entry[]
local function playEntries(self, entries)
  for place, entry in ipairs(entries) do
    self.monitor.playing = true
    local played, problem = pcall(playUnlessGone, self, entries, place)
    self.monitor.playing = false
    if not played then
      self:stop()
      problem = tostring(problem):gsub("^[^\n]-%.lua:%d+: ", "")
      Check.fail("tick %d of the recording cannot be played: %s: %s", self.tick, entry[1], problem)
    end
  end
end

---@param self Player
---@param options PlayOptions
local function readOptions(self, options)
  Check.keys("options", options, OPTIONS)
  local usual = self.recording.release == RELEASE and 0 or TOLERANCE_ACROSS_RELEASES
  self.tolerance = Check.number("options.tolerance", Check.default(options.tolerance, usual), 0)
  self.file = options.tuning ~= nil and Start.readTuning(self.sim, options.tuning) or nil
  if Check.type("options.keepTuning", Check.default(options.keepTuning, false), "boolean") then
    for id, character in pairs(self.sim.byId) do
      self.kept[id] = character._core.layers
    end
  end
end

--- Takes the simulation back to the recording's start.
---@param recording Recording
---@param sim Simulation
---@param options? PlayOptions
---@param kept? table<string, table> Layers to play with, by id.
---@return Player
function Player.new(recording, sim, options, kept)
  Start.checkSimulation("sim", sim)
  local start = recording.start
  local self = setmetatable({ sim = sim, recording = recording, tick = 0, finished = false }, Player)
  self.kept, self.driven, self.recorded = kept or {}, Data.set(recording.characters), {}
  self.inputs, self.made = setmetatable({}, { __mode = "k" }), {}
  readOptions(self, Check.default(options, {}))
  Start.checkFits(start, sim)
  for id, layers in pairs(start.layers) do
    Start.checkTuning(sim, id, layersFor(self, id, layers))
  end
  local observer = sim.context.observer --[[@as Monitor|false]]
  if observer and observer.player then
    observer.player:stop()
  end
  self.ownFiles = {}
  for id, character in pairs(sim.byId) do
    self.ownFiles[id] = character._core.layers.file or {}
  end
  Start.restore(recording, sim)
  adoptAll(self)
  self.monitor = Monitor.of(sim)
  self.monitor.player = self
  if recording.ticks == 0 then
    self:stop()
  end
  return self
end

---@param self Player
---@param character Character
local function handBack(self, character)
  if self.ownFiles[character.id] then
    character:setTuningLayer("file", self.ownFiles[character.id])
  end
  if self.driven[character.id] then
    character.input:setMove(0, 0)
    for action in pairs(character.state.input.held) do
      character.input:release(action)
    end
  end
end

--- Gives the characters back to the game, with their own tuning file and nothing held. The last tick calls it.
function Player:stop()
  if self.finished then
    return
  end
  self.finished = true
  self.monitor:release(self)
  -- A headless replay leaves its simulation just as the recorded one was.
  if not self.onOutcome and not self.sim.world:isClosed() then
    for _, character in ipairs(self.sim:getCharacters()) do
      handBack(self, character)
    end
    self.sim.restored = true -- So that input mappers write the keys that are down now.
  end
end

--- The rest is called by the monitor.

--- The game has changed a layer, as when a tuning script is saved.
---@param id string
---@param name string
---@param layer table
function Player:noteLayer(id, name, layer)
  self.ownFiles[id] = name == "file" and layer or self.ownFiles[id]
end

---@param self Player
---@param id string
---@param call "spawn"|"despawn"
local function noteMade(self, id, call)
  self.made[id] = self.made[id] or {}
  table.insert(self.made[id], call)
end

--- What the game makes after the entries that were due is none of theirs.
---@param self Player
local function forgetMade(self)
  if next(self.made) then
    self.made = {}
  end
end

--- The game may make a recorded spawn before the player does, and its input is dropped from that moment on.
---@param character Character
---@param byGame boolean Whether it was neither the player nor a mode.
function Player:noteSpawn(character, byGame)
  rememberInput(self, character)
  if byGame then
    noteMade(self, character.id, "spawn")
  end
end

--- The game has despawned a character.
---@param id string
function Player:noteDespawn(id)
  noteMade(self, id, "despawn")
end

---@param id string
---@return boolean
function Player:drives(id)
  return self.driven[id] == true
end

function Player:beginTick()
  self.tick = self.tick + 1
  local beforeTheTick = {}
  local list = beforeTheTick
  self.points, self.expected = {}, {}
  for _, entry in ipairs(self.recording.entries[self.tick]) do
    if entry[1] == "at" then
      list = { id = entry[2], stage = entry[3] }
      table.insert(self.points, list)
    elseif Outcome.follow(self.recorded, entry) then
      self.expected[entry[2]], self.driven[entry[2]] = true, true
    else
      list[#list + 1] = entry
    end
  end
  for _, core in ipairs(self.sim.everyone) do
    overrule(self, core.handle)
  end
  playEntries(self, beforeTheTick)
  forgetMade(self)
end

--- Characters move in order of id. So a point is also due once its turn has gone by, as for one that the replay lacks.
---@param point Point
---@param id string
---@param stage StageName
---@return boolean
local function isDue(point, id, stage)
  return point.id == id and point.stage == stage or Data.precedes(point.id, id)
end

---@param character Character
---@param stage StageName
---@return boolean isCutShort
function Player:beforeStage(character, stage)
  overrule(self, character)
  self.cutShort = nil
  local points = self.points
  while points[1] and isDue(points[1], character.id, stage) do
    playEntries(self, table.remove(points, 1))
  end
  forgetMade(self)
  return self.cutShort == character.id
end

---@param character Character
---@param stage? StageName
function Player:afterStage(character, stage)
  local id = character.id
  rememberInput(self, character)
  if stage == "presentation" and self.recorded[id] then
    self.expected[id] = nil
    self.difference = self.difference or Outcome.compare(self, id, character)
    if self.onOutcome then
      self.onOutcome(character, self.recorded[id])
    end
  end
end

function Player:endTick()
  for _, point in ipairs(self.points) do
    playEntries(self, point)
  end
  for _, id in ipairs(Data.sortedKeys(self.expected)) do
    self.difference = self.difference or Outcome.compare(self, id, nil)
  end
  if self.tick == self.recording.ticks then
    self:stop()
  end
end

Check.guardMethods(Player, "a player")

return Player
