--- What the server keeps of one client: its character, the commands that wait, and the states that it was sent.
local Codec = require("examples.netcode.codec")
local Game = require("examples.netcode.game")
local Protocol = require("examples.netcode.protocol")

---@class netcode.Player
---@field slot integer
---@field address string
---@field token string
---@field hero Character
---@field commands table<integer, netcode.Command> By tick.
---@field states table<integer, string> By tick.
---@field confirmed integer The tick of the newest state that the client has.
---@field stamp integer The newest from the client.
---@field heardAt integer The tick in which that came.
---@field lateness? integer The most since the last update.
---@field viewDelay? number That of the last command that ran.
---@field knocks integer
---@field readyAt table<string, integer> The tick from which each weapon can be used again.
local Player = {}
Player.__index = Player

---@param sim Simulation
---@param slot integer
---@param address string
---@param token string
---@param stamp integer That of the input with which it joins.
---@return netcode.Player
function Player.new(sim, slot, address, token, stamp)
  return setmetatable({
    slot = slot,
    address = address,
    token = token,
    hero = sim:spawn({ id = Game.playerId(slot), position = Game.spawnPoint(slot), tuning = Game.TUNING }),
    commands = {},
    states = {},
    confirmed = 0,
    stamp = stamp,
    heardAt = sim.ticks,
    knocks = 0,
    readyAt = {},
  }, Player)
end

--- Takes in an input, in any order and any number of times. Each tick has room for one command, so a client gains no
--- speed by sending more.
---@param input netcode.Input
function Player:receive(input)
  local now = self.hero.sim.ticks
  for index, command in ipairs(input.commands) do
    local tick = input.tick - index + 1
    if tick > now and tick <= now + Protocol.HISTORY then
      self.commands[tick] = self.commands[tick] or command
    end
  end
  if input.stamp > self.stamp then
    local lateness = now - self.stamp -- Until now, the server had to make do with that one.
    self.lateness = math.max(self.lateness or lateness, lateness)
    self.stamp, self.heardAt, self.confirmed = input.stamp, now, input.confirmed
  end
end

--- Writes the input for the coming tick. Without a good command, the character goes on with what it holds.
---@return boolean missed Whether one was missing, once they had begun to come.
function Player:applyCommand()
  local tick, input = self.hero.sim.ticks + 1, self.hero.input
  local command = self.commands[tick]
  self.commands[tick] = nil
  if command and pcall(input.apply, input, command.input) then
    self.viewDelay = command.viewDelay
    return false
  end
  return self.viewDelay ~= nil
end

--- Its client cannot foresee this, and will have to correct itself.
---@param velocity Vec3
function Player:knock(velocity)
  self.hero:addVelocity(velocity)
  self.knocks = self.knocks + 1
end

function Player:respawn()
  self.hero:teleport(Game.spawnPoint(self.slot))
  self.knocks = self.knocks + 1
end

--- The character's state, as a difference from the newest that the client is known to have.
---@return netcode.State
function Player:nextState()
  local hero, tick = self.hero, self.hero.sim.ticks
  Protocol.forgetBefore(self.states, tick - Protocol.HISTORY)
  local base, whole = self.states[self.confirmed], hero:saveState()
  local state = {
    tick = tick,
    slot = self.slot,
    lateness = self.lateness or self.heardAt - self.stamp,
    echo = self.stamp + tick - self.heardAt,
    knocks = self.knocks % 256,
    checksum = Codec.checksum(whole),
    base = base and self.confirmed or 0,
    bytes = base and hero:saveState(base) or whole,
  }
  self.states[tick], self.lateness = whole, nil
  return state
end

---@return netcode.Pose
function Player:pose()
  local hero = self.hero
  return { slot = self.slot, position = hero.position, facing = hero.facing % 360, height = hero.height }
end

return Player
