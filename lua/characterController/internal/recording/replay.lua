--- Plays a whole recording at once, and keeps each character's path then and now.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Outcome = require("characterController.internal.recording.outcome")
local Player = require("characterController.internal.recording.player")

local Replay = {}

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
---@field difference? Difference The first.
---@field paths table<string, ReplayedPath> By id.
---@field sim? Simulation As the replay left it.

---@param paths table<string, ReplayedPath>
---@param player Player
---@param character Character
---@param recorded Outcome
local function extend(paths, player, character, recorded)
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

---@param recording Recording
---@param sim Simulation
---@param options ReplayOptions
---@param kept? table<string, table> Layers to play with, by id.
---@return ReplayResult
function Replay.run(recording, sim, options, kept)
  if options.setup ~= nil then
    Check.type("options.setup", options.setup, "function")(sim)
  end
  local playOptions = { tuning = options.tuning, keepTuning = options.keepTuning, tolerance = options.tolerance }
  local player, paths = Player.new(recording, sim, playOptions, kept), {}
  function player.onOutcome(character, recorded)
    extend(paths, player, character, recorded)
  end
  while not player.finished do
    local ticked, problem = pcall(sim.tick, sim)
    if not ticked then
      player:stop()
      error(problem, 0)
    end
  end
  return { ticks = player.tick, difference = player.difference, paths = paths, sim = sim }
end

return Replay
