--- Records play to a file, and plays a recording back.
local cc = require("characterController")
local Names = require("game.names")

---@class playground.Deck
---@field recorder Recorder? While it records.
---@field player Player? While it plays.
---@field recording Recording? The last one made or loaded.
---@field private unsaved boolean?
---@field private revision integer? The world's, before the replay.
---@field private game playground.Game
local Deck = {}
Deck.__index = Deck

---@param game playground.Game
---@param recording Recording?
---@return playground.Deck
function Deck.new(game, recording)
  return setmetatable({ game = game, recording = recording }, Deck)
end

---@private
function Deck:save()
  local path, journal = Names.free("rec"), self.game.journal
  local saved, problem = self.recording:save(path)
  self.unsaved, journal.problems.recording = not saved, nil
  if saved then
    journal:note("saved " .. path)
  else
    journal:refuse("recording", ("%s; the recording is kept, and its key tries again"):format(problem))
  end
end

--- Stops and saves, if it is recording.
function Deck:finish()
  if self.recorder then
    -- A recording holds no code, so one that asked for the watched mode would need `--setup` even if it never ran.
    self.recording = self.recorder:stop():withoutUnusedModes(self.game.sim)
    self.recorder, self.unsaved = nil, true
  end
  if self.unsaved then
    self:save()
  end
end

function Deck:toggleRecording()
  if self.recorder or self.unsaved then
    return self:finish()
  end
  self:stop()
  local sim = self.game.sim
  sim:restore(sim:snapshot()) -- Drops the crates' contacts, which a replay will start without.
  self.recorder = cc.Recording.record(sim)
  self.game.journal:note("recording")
end

--- Plays the last recording from its start.
function Deck:play()
  local game = self.game
  self:finish()
  if not self.recording then
    return game.journal:note("nothing is recorded")
  end
  game:stopTour()
  game.journal.problems.replay = nil
  self.revision = self.player and self.revision or game.world:getRevision()
  self.player = self.recording:play(game.sim)
  game.hero:setModeData("tour", nil) -- A recorded tour is only input now.
  game.cameras.rig:reset()
  game.journal:note("replaying")
end

--- Hands the hero back, if a recording is playing. It may have brought back an older version of a level.
function Deck:stop()
  local course = self.game.course
  if self.player then
    self.player:stop()
    self.player = nil
    if course.resync and self.game.world:getRevision() ~= self.revision then
      course.resync()
    end
  end
end

function Deck:update()
  local player, journal = self.player, self.game.journal
  if self.recorder and not self.recorder.active then
    self:finish() -- It is full.
  end
  if player and player.difference then
    journal:refuse("replay", "the replay differs at " .. player.difference.message)
  end
  if player and player.finished then
    self:stop()
    journal:note(player.difference and "the replay differed" or "the replay matched")
  end
end

return Deck
