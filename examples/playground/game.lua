--- A game of one's own: everything that is played, and nothing that is drawn.
local cc = require("characterController")
local Clock = require("game.clock")
local Deck = require("game.deck")
local Files = require("game.files")
local Landing = require("game.landing")
local Moves = require("moves")
local Play = require("game.play")
local Refusals = require("game.refusals")
local Rerun = require("game.rerun")
local Stage = require("game.stage")
local Stations = require("game.stations")

---@class playground.Game: playground.Play
---@field course Site|playground.Level
---@field clock playground.Clock
---@field files playground.Files
---@field refusals playground.Refusals
---@field rerun playground.Rerun
---@field deck playground.Deck
---@field flight Prediction? The way to the landing, while the hero is in the air.
---@field tour Tour|playground.Wander|nil
---@field start Place|Station Where the hero respawns.
---@field station integer The last one visited; 0 for none.
---@field private posedAt number The clock's seconds when the figures were last posed.
local Game = Play.newKind()

local LOOK_DOWN = -15
local BELOW_THE_COURSE = -30

---@param options playground.Options
---@return playground.Game
function Game.new(options)
  local recording, problem
  if options.replay then
    recording, problem = cc.Recording.load(options.replay)
  end
  if problem then
    error(problem, 0)
  end
  local course, hero = Stage.build(options, recording)
  local sim = hero.sim
  Moves.addTo(sim)
  local game = Play.new(Game, hero, course, options) --[[@as playground.Game]]
  game.clock, game.start, game.station, game.posedAt = Clock.new(sim), course.spawn, 0, 0
  game.refusals, game.rerun, game.deck = Refusals.new(hero, game.journal), Rerun.new(game), Deck.new(game, recording)
  game.files = Files.new(game, options)
  sim:on("reloaded", function(event)
    if event.path == options.level then
      game:findStartAgain()
    end
  end)
  if course.admit then
    course:admit(hero)
  end
  game:begin(options)
  return game
end

---@private
---@param options playground.Options
function Game:begin(options)
  self:respawn()
  if options.preset then
    self.files:usePreset(options.preset)
  end
  if options.station then
    Stations.putFirst(self.course.stations, options.station)
    self:visit(1)
  end
  if options.debug then
    self:toggleDebug()
  end
  if options.replay then
    self:beginReplay(options.replay)
  elseif options.tour or options.frames then
    self:toggleTour()
  end
end

---@private
---@param path string
function Game:beginReplay(path)
  local playing, problem = pcall(self.deck.play, self.deck)
  if not playing then
    error(("%s: %s"):format(path, (tostring(problem):gsub("^.-%.lua:%d+: ", ""))), 0)
  elseif self.sim:get(self.hero.id) ~= self.hero then
    error(("%s: the recording has no character called %q to follow"):format(path, self.hero.id), 0)
  elseif self.course.settle then
    self.course.settle(self.hero)
  end
end

--- A level has new stations after each save.
---@package
function Game:findStartAgain()
  local visited = self.station > 0 and self.start.name
  self.start, self.station = self.course.spawn, 0
  for index, station in ipairs(self.course.stations) do
    if station.name == visited then
      self.start, self.station = station, index
    end
  end
end

function Game:respawn()
  self.deck:stop()
  self.hero:teleport(self.start.position, self.start.yaw)
  self.hero.input:setLook(self.start.yaw, LOOK_DOWN)
end

--- Goes to another station, and respawns there from now on.
---@param step integer 1 for the next, -1 for the one before.
function Game:visit(step)
  local stations = self.course.stations
  self.station = (math.max(self.station, -step) + step - 1) % #stations + 1
  self.start = stations[self.station]
  self:respawn()
  self.journal:note("at " .. stations[self.station].name)
end

function Game:stopTour()
  if self.tour then
    self.tour:stop()
    self.tour = nil
  end
end

function Game:toggleTour()
  if self.tour then
    self:stopTour()
  else
    self.deck:stop()
    self.tour = (self.course.wander or require("tour").new)(self.course, self.hero)
  end
end

---@param seconds number The frame's.
function Game:update(seconds)
  self.files:retry()
  self.journal:update(seconds)
  self.clock:advance(seconds)
  self.cast:update(self.clock.seconds - self.posedAt)
  self.posedAt = self.clock.seconds
  self.deck:update()
  if not self.deck.player then
    self.cameras:alignBody()
  end
  if not self.deck.player and self.hero.position.y < (self.course.lowestY or BELOW_THE_COURSE) then
    self:respawn()
  end
  self.rerun:update()
  self.flight = Landing.predict(self.hero)
end

return Game
