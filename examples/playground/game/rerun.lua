--- Edit, then replay: the hero's last seconds of input, run again under the tuning that it has now.
local cc = require("characterController")
local Zones = require("course.zones")

---@class playground.Comparison: ReplayedPath
---@field cause string The file or the preset that changed.
---@field seconds number

---@class playground.Rerun
---@field comparison playground.Comparison? While there is one to show.
---@field private game playground.Game
---@field private history History
---@field private actions table<string, true> Those that count as input.
---@field private held Recording? The seconds before the hero came to rest.
---@field private idle number Seconds without input.
---@field private played number Seconds of input since the comparison was made.
---@field private job thread? The rerun that is under way.
local Rerun = {}
Rerun.__index = Rerun

local SECONDS, AT_REST, SHOWN_FOR = 5, 0.5, 10
local TICKS_A_FRAME = 15

--- A rerun is spread over frames, so that play does not stutter.
---@param sim Simulation The rerun's own.
local function takeBreaks(sim)
  local ticks = 0
  sim:beforeTick(function()
    ticks = ticks + 1
    if ticks % TICKS_A_FRAME == 1 then
      coroutine.yield()
    end
  end)
end

---@param game playground.Game
---@return playground.Rerun
function Rerun.new(game)
  local function setup(sim)
    takeBreaks(sim)
    Zones.govern(game.course.zones or {}, sim, game.hero.id) -- A rerun skips the recorded changes of tuning.
  end
  local history = cc.Recording.history(game.sim, { seconds = SECONDS, setup = setup })
  local rerun = setmetatable({ game = game, history = history, idle = math.huge, played = 0 }, Rerun)
  rerun.actions = { jump = true, run = true, crouch = true, dash = true, traverse = true, fly = true, ascend = true }
  game.mapper:on("pressed", function(event)
    rerun:learn(event.action)
  end)
  game.hero:after("presentation", function(hero)
    rerun:follow(hero)
  end)
  return rerun
end

--- The watched mode may have any action. The playground's own, such as the pause, are unknown to the hero.
---@package
---@param action string
function Rerun:learn(action)
  self.actions[action] = self.game.hero.input:knows(action) or nil
end

---@private
---@return boolean
function Rerun:hasInput()
  local input = self.game.hero.input
  for action in pairs(self.actions) do
    if not input:knows(action) then
      self.actions[action] = nil -- A save took it out of the mode.
    elseif input:isDown(action) then
      return true
    end
  end
  local right, forward = input:getMove()
  return right ~= 0 or forward ~= 0
end

--- Editing takes longer than a history lasts, so what it has is put by when the hero comes to rest.
---@package
---@param hero Character
function Rerun:follow(hero)
  if self:hasInput() or self.idle == 0 and hero.mode == "airborne" then
    self.idle, self.held, self.played = 0, nil, self.played + hero.sim.dt
    self.comparison = self.played < SHOWN_FOR and self.comparison or nil
  elseif self.idle < AT_REST then
    self.idle = self.idle + hero.sim.dt
    self.held = self.idle >= AT_REST and self.history:getRecording() or nil
  end
end

---@private
---@param cause string
function Rerun:compare(cause)
  local game = self.game
  local path = self.history:rerun(self.held).paths[game.hero.id] --[[@as playground.Comparison?]]
  if path then
    path.cause, path.seconds = cause, #path.old * game.sim.dt
    game.journal:print(("reran %.1f s: up to %.2f m apart"):format(path.seconds, path.furthest))
  end
  self.comparison, self.played = path, 0
end

--- Starts a rerun, in place of one that is under way.
---@param cause string
function Rerun:request(cause)
  if self.held or self.idle < AT_REST then
    self.job = coroutine.create(function()
      self:compare(cause)
    end)
  end
end

function Rerun:update()
  if not self.job then
    return
  end
  local resumed, problem = coroutine.resume(self.job)
  if coroutine.status(self.job) == "dead" then
    self.job = nil
  end
  if not resumed then
    error(problem, 0)
  end
end

return Rerun
