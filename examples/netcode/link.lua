--- One direction of a bad network: packets are late, out of order or lost. Time is counted in ticks.

---@class netcode.Link
---@field lag integer
---@field jitter integer
---@field loss number
---@field seed integer
---@field now integer
---@field arrivals table<integer, table[]>
---@field lost integer
local Link = {}
Link.__index = Link

---@param lag integer The least ticks on the way, from 1.
---@param jitter integer The most ticks on top of that.
---@param loss number The share that is lost.
---@param seed integer
---@return netcode.Link
function Link.new(lag, jitter, loss, seed)
  return setmetatable({ lag = lag, jitter = jitter, loss = loss, seed = seed, now = 0, arrivals = {}, lost = 0 }, Link)
end

--- Its own generator, so that every run and every Lua loses the same packets.
---@return number
function Link:random()
  self.seed = self.seed * 48271 % 2147483647
  return self.seed / 2147483647
end

--- It stands in for a game's own encoding: what the sender changes later is not in the packet.
---@param message table
---@return table
local function copy(message)
  local packet = {}
  for key, value in pairs(message) do
    packet[key] = type(value) == "table" and copy(value) or value
  end
  return packet
end

---@param message table
function Link:send(message)
  if self:random() < self.loss then
    self.lost = self.lost + 1
    return
  end
  local due = self.now + self.lag + math.floor(self:random() * (self.jitter + 1))
  self.arrivals[due] = self.arrivals[due] or {}
  table.insert(self.arrivals[due], copy(message))
end

--- Lets a tick pass, and returns the messages that arrive in it.
---@return table[]
function Link:receive()
  self.now = self.now + 1
  local messages = self.arrivals[self.now] or {}
  self.arrivals[self.now] = nil
  return messages
end

return Link
