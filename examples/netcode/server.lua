--- The authority. It lets players in and out, runs every character, and never waits for anyone.
local Game = require("examples.netcode.game")
local Player = require("examples.netcode.player")
local Protocol = require("examples.netcode.protocol")
local Weapons = require("examples.netcode.weapons")

---@class netcode.ServerStats
---@field joined integer
---@field left integer
---@field timedOut integer
---@field missedCommands integer The ticks that a player ran without one.
---@field ignoredPackets integer
---@field largestPacket integer
---@field bytesSent integer With the headers of IP and UDP.
---@field playerTicks integer

---@class netcode.Server
---@field socket netcode.Socket
---@field sim Simulation
---@field weapons netcode.Weapons
---@field capacity integer
---@field players table<string, netcode.Player> By the id of the character.
---@field byAddress table<string, netcode.Player>
---@field invitations table<string, { token: string, tick: integer }> By address.
---@field invitationCount integer
---@field stats netcode.ServerStats
local Server = {}
Server.__index = Server

local TIMEOUT_TICKS = Protocol.TIMEOUT * Game.TICK_RATE
local LOWEST = -10 -- One who falls this far starts again.

-- A flood can neither fill the memory nor keep the tick from running.
local MAX_INVITATIONS, MAX_PACKETS_PER_TICK = 1024, 1024

---@param socket netcode.Socket
---@param capacity? integer The most players, up to `Game.MAX_PLAYERS`.
---@return netcode.Server
function Server.new(socket, capacity)
  local sim, players = Game.newSimulation(0, Weapons.MAX_REWIND), {}
  return setmetatable({
    socket = socket,
    sim = sim,
    weapons = Weapons.new(sim, players),
    capacity = capacity or Game.MAX_PLAYERS,
    players = players,
    byAddress = {},
    invitations = {},
    invitationCount = 0,
    stats = {
      joined = 0,
      left = 0,
      timedOut = 0,
      missedCommands = 0,
      ignoredPackets = 0,
      largestPacket = 0,
      bytesSent = 0,
      playerTicks = 0,
    },
  }, Server)
end

---@param address string
---@param packet string
function Server:send(address, packet)
  local stats = self.stats
  stats.bytesSent = stats.bytesSent + #packet + Protocol.HEADERS
  stats.largestPacket = math.max(stats.largestPacket, #packet)
  self.socket:send(packet, address)
end

--- Only one who gets this answer can join, so a forged address or a packet of an earlier visit takes no slot.
---@param address string
---@param token string The client's own.
function Server:invite(address, token)
  if not self.invitations[address] and self.invitationCount < MAX_INVITATIONS then
    self.invitations[address] = { token = Protocol.newToken(), tick = self.sim.ticks }
    self.invitationCount = self.invitationCount + 1
  end
  if self.invitations[address] then
    self:send(address, token .. Protocol.encode("invite", self.invitations[address]))
  end
end

---@param address string
function Server:endInvitation(address)
  self.invitations[address], self.invitationCount = nil, self.invitationCount - 1
end

---@param address string
---@param token string
---@param input netcode.Input
function Server:admit(address, token, input)
  for slot = 1, self.capacity do
    if not self.players[Game.playerId(slot)] then
      local player = Player.new(self.sim, slot, address, token, input.stamp)
      self.players[player.hero.id], self.byAddress[address] = player, player
      self.stats.joined = self.stats.joined + 1
      return self:endInvitation(address)
    end
  end
  self:send(address, token .. Protocol.encode("goodbye", { reason = Protocol.FULL }))
end

---@param player netcode.Player
---@param reason integer
function Server:remove(player, reason)
  self:send(player.address, player.token .. Protocol.encode("goodbye", { reason = reason }))
  self.sim:despawn(player.hero.id)
  self.players[player.hero.id], self.byAddress[player.address] = nil, nil
end

--- A packet names no player. It counts for the one whose address and token it has, so nobody can act for another.
---@param packet string
---@param address string
function Server:receive(packet, address)
  local kind, message, token = Protocol.decode(packet)
  local player, invitation = self.byAddress[address], self.invitations[address]
  local playing, invited = player and player.token == token, invitation and invitation.token == token
  if kind == "input" and playing then
    player:receive(message)
  elseif kind == "goodbye" and playing then
    self:remove(player, Protocol.LEFT)
    self.stats.left = self.stats.left + 1
  elseif kind == "input" and invited then
    self:admit(address, invitation.token, message)
  elseif kind == "goodbye" and invited then
    self:endInvitation(address)
  elseif kind == "hello" and token and not player then
    self:invite(address, token)
  else
    self.stats.ignoredPackets = self.stats.ignoredPackets + 1
  end
end

--- In order of slot, so that a run can be repeated.
---@return netcode.Player[]
function Server:getPlayers()
  local players = {}
  for index, hero in ipairs(self.sim:getCharacters()) do
    players[index] = self.players[hero.id]
  end
  return players
end

function Server:dropTheSilent()
  local oldest = self.sim.ticks - TIMEOUT_TICKS
  for _, player in ipairs(self:getPlayers()) do
    if player.heardAt < oldest then
      self:remove(player, Protocol.SILENT)
      self.stats.timedOut = self.stats.timedOut + 1
    end
  end
  for address, invitation in pairs(self.invitations) do
    if invitation.tick < oldest then
      self:endInvitation(address)
    end
  end
end

---@param players netcode.Player[]
function Server:sendUpdates(players)
  local poses, weapons = {}, self.weapons
  for index, player in ipairs(players) do
    poses[index] = player:pose()
  end
  local scene = Protocol.encode("scene", {
    tick = self.sim.ticks,
    players = poses,
    rockets = weapons.rockets,
    shots = weapons.shots,
    blasts = weapons.blasts,
  })
  weapons.shots, weapons.blasts = {}, {}
  for _, player in ipairs(players) do
    self:send(player.address, player.token .. Protocol.encode("state", player:nextState()))
    self:send(player.address, player.token .. scene)
  end
end

--- Call it `Game.TICK_RATE` times a second.
function Server:tick()
  for _ = 1, MAX_PACKETS_PER_TICK do
    local packet, address = self.socket:receive()
    if not (packet and address) then
      break
    end
    self:receive(packet, address)
  end
  self:dropTheSilent()

  local players, stats = self:getPlayers(), self.stats
  for _, player in ipairs(players) do
    stats.missedCommands = stats.missedCommands + (player:applyCommand() and 1 or 0)
  end
  self.sim:tick()
  stats.playerTicks = stats.playerTicks + #players
  self.weapons:update()
  for _, player in ipairs(players) do
    if player.hero.position.y < LOWEST then
      player:respawn()
    end
  end

  if self.sim.ticks % Game.TICKS_PER_UPDATE == 0 then
    self:sendUpdates(players)
  end
end

--- Says goodbye to everyone, and closes the socket.
function Server:close()
  for _, player in ipairs(self:getPlayers()) do
    self:remove(player, Protocol.CLOSED)
  end
  self.socket:close()
end

return Server
