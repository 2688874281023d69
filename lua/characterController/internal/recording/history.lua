--- The last seconds of a running simulation, to be rerun under the tuning that it has now.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Recorder = require("characterController.internal.recording.recorder")
local Recording = require("characterController.internal.recording.recording")
local Replay = require("characterController.internal.recording.replay")
local Start = require("characterController.internal.recording.start")
local guardMethods = require("characterController.internal.base.methods")

---@class HistoryOptions
---@field seconds? number 5 by default.
---@field characters? (Character|string)[]
---@field setup? fun(sim: Simulation) Called on the simulation of each rerun, to add hooks to it.

---@class History: Recorder
---@field setup? fun(sim: Simulation)
local History = setmetatable({}, Recorder)
History.__index = History

local OPTIONS = Data.set({ "seconds", "characters", "setup" })
local LONGEST = 600

---@param sim Simulation
---@param options? HistoryOptions
---@return History
function History.new(sim, options)
  options = Check.default(options, {})
  Check.keys("options", options, OPTIONS)
  local seconds = Check.number("options.seconds", Check.default(options.seconds, 5), 0, LONGEST)
  local setup = options.setup ~= nil and Check.type("options.setup", options.setup, "function") or nil
  local self = setmetatable(Recorder.new(sim, { characters = options.characters }), History) --[[@as History]]
  self.keep, self.setup = math.max(1, math.ceil(seconds * sim.tickRate)), setup
  return self
end

--- Reruns what it holds, muted, with the modes and the tuning that the simulation has now. It does so in a world of
--- its own, as no snapshot could put the rigid bodies' contacts back.
---@param earlier? Recording What `getRecording` gave before, to rerun in place of what it holds now.
---@return ReplayResult
function History:rerun(earlier)
  if earlier ~= nil and getmetatable(earlier) ~= Recording then
    Check.fail(Check.mismatch("recording", "a recording", earlier))
  end
  local live, recording = self.sim, earlier and Recording.new(earlier.start, earlier.entries) or self:getRecording()
  local sim = Start.build(recording.start)
  sim.registry, sim.schema, sim.detector, sim.muted = live.registry, live.schema, live.detector, true
  -- A mode that has been removed since is one more edit to try.
  recording.start = Data.shallow(recording.start)
  recording.start.modes = {}
  local layers = {}
  for id, character in pairs(live.byId) do
    layers[id] = character.layers
  end
  local result = Replay.runIn(recording, sim, { setup = self.setup }, layers)
  sim.world:close()
  result.sim = nil
  return result
end

guardMethods(History, "a history")

return History
