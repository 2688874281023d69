--- One player's end: it joins, runs ahead of the server on the player's input, and leaves.
local Clock = require("examples.netcode.clock")
local Game = require("examples.netcode.game")
local Prediction = require("examples.netcode.prediction")
local Protocol = require("examples.netcode.protocol")
local Scene = require("examples.netcode.scene")

---@class netcode.ClientStats
---@field updates integer The server's states that were compared with a prediction.
---@field updatesLost integer Those that never came, or came after a newer one.
---@field corrections integer The updates that differed.
---@field knocks integer Those that were the first to tell of a knock.
---@field surprises integer The corrections that no knock explains: a touch of another player, or a late command.
---@field bytesReceived integer With the headers of IP and UDP.
---@field bytesSent integer

--- The fields from `slot` on are set when the status becomes "playing".
---@class netcode.Client
---@field status "joining"|"playing"|"ended"
---@field reason? string Why it ended.
---@field stats netcode.ClientStats
---@field showsOthers boolean Clear it to drop the scenes, as a bot that is only there for the load may.
---@field link netcode.Link
---@field clock netcode.Clock
---@field token string
---@field invited boolean
---@field silence number The seconds since the server last had news.
---@field slot integer
---@field roundTrip number The seconds to the server and back, smoothed.
---@field sim Simulation
---@field hero Character Write the player's input to it.
---@field prediction netcode.Prediction
---@field scene netcode.Scene
---@field newest netcode.State
---@field knocksKnown integer The count in the last state that was compared.
---@field reached number The server's tick that the simulation has been advanced to, with a fraction.
local Client = {}
Client.__index = Client

local CORRECTION_TIME = 0.1
local SMOOTHING = 0.1 -- The share that each state has in the round trip.
local GOODBYES = 3 -- If all are lost, the server's time-out frees the slot.

local REASONS = {
  [Protocol.FULL] = "the server is full",
  [Protocol.SILENT] = "the server stopped hearing this client",
  [Protocol.CLOSED] = "the server has closed",
}

---@param link netcode.Link
---@return netcode.Client
function Client.new(link)
  return setmetatable({
    status = "joining",
    stats = {
      updates = 0,
      updatesLost = 0,
      corrections = 0,
      knocks = 0,
      surprises = 0,
      bytesReceived = 0,
      bytesSent = 0,
    },
    showsOthers = true,
    link = link,
    clock = Clock.new(),
    token = Protocol.newToken(),
    invited = false,
    silence = 0,
  }, Client)
end

---@param kind string
---@param message table
function Client:send(kind, message)
  local packet = self.token .. Protocol.encode(kind, message)
  self.stats.bytesSent = self.stats.bytesSent + #packet + Protocol.HEADERS
  self.link:send(packet)
end

--- Says goodbye and closes the link. The simulation stays, to be drawn.
---@param reason? string
function Client:leave(reason)
  if self.status ~= "ended" then
    self.status, self.reason = "ended", reason or "the player has left"
    for _ = 1, GOODBYES do
      self.link:sendNow(self.token .. Protocol.encode("goodbye", { reason = Protocol.LEFT }))
    end
    self.link:close()
  end
end

--- Builds the level as it was at the first state's tick.
---@param state netcode.State
function Client:start(state)
  local sim = Game.newSimulation(state.tick, Protocol.HISTORY / Game.TICK_RATE)
  local hero = sim:spawn({ id = Game.playerId(state.slot), tuning = Game.TUNING })
  local prediction, scene = Prediction.new(hero, state), Scene.new(sim, state.slot, state.tick)
  if not prediction then
    return self:leave("the server runs another version of the game")
  end
  hero:setTuning({ correctionTime = CORRECTION_TIME })
  sim:beforeTick(function()
    local tick = prediction:tick() + 1
    scene:show(tick)
    prediction:captureCommand(tick - scene.view)
  end)
  sim:afterTick(function()
    prediction:keepState(prediction:tick())
    self:reconcile()
  end)
  self.status, self.slot, self.reached, self.knocksKnown = "playing", state.slot, state.tick, state.knocks
  self.sim, self.hero, self.prediction, self.scene = sim, hero, prediction, scene
end

---@param state netcode.State Newer than any before it.
function Client:receiveState(state)
  local missed = self.newest and math.floor((state.tick - self.newest.tick) / Game.TICKS_PER_UPDATE) - 1 or 0
  self.newest, self.silence, self.stats.updatesLost = state, 0, self.stats.updatesLost + missed
  self.clock:report(state.lateness)
  local roundTrip = math.max(self.clock.now - state.echo, 0) / Game.TICK_RATE
  self.roundTrip = (self.roundTrip or roundTrip) * (1 - SMOOTHING) + roundTrip * SMOOTHING
  if self.status == "joining" then
    self:start(state)
  end
end

---@param packet string
function Client:receive(packet)
  self.stats.bytesReceived = self.stats.bytesReceived + #packet + Protocol.HEADERS
  local kind, message, token = Protocol.decode(packet)
  if token ~= self.token then
    return
  elseif kind == "invite" then
    self.token, self.invited = message.token, true
  elseif kind == "state" and message.tick > (self.newest and self.newest.tick or 0) then
    self:receiveState(message)
  elseif kind == "scene" and self.scene and self.showsOthers then
    self.scene:receive(message)
  elseif kind == "goodbye" then
    self:leave(REASONS[message.reason] or REASONS[Protocol.CLOSED])
  end
end

--- Runs the ticks up to the clock's, but none that a correction could not go back over.
function Client:runTicks()
  local due = math.min(self.clock:tick(), self.newest.tick + Protocol.HISTORY) - self.reached
  if due > 0 then
    local _, dropped = self.sim:advance(due / Game.TICK_RATE)
    self.reached = self.reached + due - dropped * Game.TICK_RATE
  end
end

function Client:reconcile()
  local state, stats, confirmed = self.newest, self.stats, self.prediction.confirmed
  local outcome = state.tick > confirmed and state.tick <= self.prediction:tick() and self.prediction:reconcile(state)
  if outcome == "exact" or outcome == "corrected" then
    local knocked, corrected = state.knocks ~= self.knocksKnown, outcome == "corrected"
    self.knocksKnown = state.knocks
    stats.updates = stats.updates + 1
    stats.knocks = stats.knocks + (knocked and 1 or 0)
    stats.corrections = stats.corrections + (corrected and 1 or 0)
    stats.surprises = stats.surprises + (corrected and not knocked and 1 or 0)
  end
end

---@param stamp integer
function Client:sendInput(stamp)
  local prediction = self.prediction
  self:send("input", {
    stamp = stamp,
    confirmed = prediction and prediction.confirmed or 0,
    tick = prediction and prediction:tick() or 0,
    commands = prediction and prediction:latestCommands() or {},
  })
end

--- Call it once a frame, in place of `sim:advance`.
---@param seconds number Since the last call.
function Client:update(seconds)
  self.silence = self.silence + seconds
  if self.silence > Protocol.TIMEOUT then
    self:leave("the server does not answer")
  end
  if self.status == "ended" then
    return
  end
  local lastStamp = math.floor(self.clock.now)
  self.clock:advance(seconds)
  self.link:advance(seconds)
  for packet in self.link.receive, self.link do
    self:receive(packet)
    if self.status == "ended" then
      return
    end
  end
  if self.status == "playing" then
    self:runTicks()
  end
  local stamp = math.floor(self.clock.now)
  if stamp > lastStamp and self.invited then
    self:sendInput(stamp)
  elseif stamp > lastStamp then
    self:send("hello", {})
  end
end

--- How far the player is ahead of the newest state from the server: the round trip and the clock's margin.
---@return integer
function Client:ticksAhead()
  return self.prediction and self.prediction:tick() - self.newest.tick or 0
end

return Client
