--- The player's own character on a client. It acts at once, and is put right when the server turns out to disagree.
local Codec = require("examples.netcode.codec")
local Game = require("examples.netcode.game")
local Protocol = require("examples.netcode.protocol")

--- Every tick here is the server's number for it.
---@class netcode.Prediction
---@field hero Character
---@field origin integer The tick at which the client's simulation began.
---@field commands table<integer, netcode.Command> By tick.
---@field states table<integer, string> By tick: the server's up to `confirmed`, and predicted ones after it.
---@field confirmed integer The tick of the newest state from the server.
local Prediction = {}
Prediction.__index = Prediction

---@param hero Character Its simulation has run no tick yet.
---@param first netcode.State A whole state, to start from.
---@return netcode.Prediction? prediction Nil if the state is refused.
function Prediction.new(hero, first)
  if not pcall(hero.loadState, hero, first.bytes) then
    return nil
  end
  local states = { [first.tick] = first.bytes }
  local prediction = { hero = hero, origin = first.tick, commands = {}, states = states, confirmed = first.tick }
  return setmetatable(prediction, Prediction)
end

---@return integer tick The last that has run.
function Prediction:tick()
  return self.origin + self.hero.sim.ticks
end

--- Call it before each tick.
---@param viewDelay number
function Prediction:captureCommand(viewDelay)
  self.commands[self:tick() + 1] = { input = self.hero.input:capture(), viewDelay = viewDelay }
end

--- Call it after each tick. Only those that the server will report on are kept.
---@param tick integer
function Prediction:keepState(tick)
  if tick % Game.TICKS_PER_UPDATE == 0 then
    self.states[tick] = self.hero:saveState()
  end
end

--- The newest commands, newest first.
---@return netcode.Command[]
function Prediction:latestCommands()
  local commands, tick = {}, self:tick()
  for age = 0, Protocol.REDUNDANCY - 1 do
    commands[age + 1] = self.commands[tick - age]
  end
  return commands
end

--- Goes back to the server's state, and runs the commands since then again.
---@param state netcode.State
---@return boolean loaded
function Prediction:correct(state)
  local hero = self.hero
  if not pcall(hero.loadState, hero, state.bytes, self.states[state.base]) then
    return false
  end
  hero:resimulate(self:tick() - state.tick, function(ownTick)
    local tick = self.origin + ownTick
    self:keepState(tick - 1)
    hero.input:apply(self.commands[tick].input)
  end)
  self:keepState(self:tick())
  return true
end

--- Compares a state from the server with the one that was predicted for its tick. Call it straight after a tick: a
--- state holds the input too, so a correction at any other time would undo what the player has done since.
---@param state netcode.State Of a tick after `confirmed` that has run.
---@return "exact"|"corrected"|"refused"
function Prediction:reconcile(state)
  local predicted = self.states[state.tick]
  local exact = predicted and Codec.checksum(predicted) == state.checksum
  if not (exact or predicted and self:correct(state)) then
    return "refused"
  end
  self.confirmed = state.tick
  Protocol.forgetBefore(self.states, state.tick - Protocol.HISTORY)
  Protocol.forgetBefore(self.commands, state.tick - Protocol.REDUNDANCY)
  return exact and "exact" or "corrected"
end

return Prediction
