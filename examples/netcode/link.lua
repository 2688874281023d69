--- A client's way to the server, made as bad as asked: in both directions packets are late, out of order or lost.
local newRandom = require("examples.netcode.random")

---@class netcode.Conditions
---@field latency? number The least seconds that a packet takes, each way.
---@field jitter? number The most seconds on top of that.
---@field loss? number The share of packets that is lost, each way.
---@field seed? integer The same seed loses the same packets.

---@alias netcode.Queue { due: number, packet: string }[] The soonest first.

---@class netcode.Link
---@field socket netcode.Socket
---@field conditions netcode.Conditions They may change at any time.
---@field random fun(): number
---@field now number
---@field outgoing netcode.Queue
---@field incoming netcode.Queue
local Link = {}
Link.__index = Link

---@param socket netcode.Socket
---@param conditions? netcode.Conditions A perfect link by default.
---@return netcode.Link
function Link.new(socket, conditions)
  conditions = conditions or {}
  local link = { socket = socket, conditions = conditions, now = 0, outgoing = {}, incoming = {} }
  link.random = newRandom(conditions.seed or 1)
  return setmetatable(link, Link)
end

---@return boolean
function Link:losesNext()
  return self.random() < (self.conditions.loss or 0)
end

---@param queue netcode.Queue
---@param packet string
function Link:delay(queue, packet)
  if self:losesNext() then
    return
  end
  local conditions = self.conditions
  local due, index = self.now + (conditions.latency or 0) + self.random() * (conditions.jitter or 0), #queue
  while index > 0 and queue[index].due > due do
    index = index - 1
  end
  table.insert(queue, index + 1, { due = due, packet = packet })
end

---@param queue netcode.Queue
---@return boolean
function Link:isDue(queue)
  return #queue > 0 and queue[1].due <= self.now
end

function Link:sendDue()
  while self:isDue(self.outgoing) do
    self.socket:send(table.remove(self.outgoing, 1).packet)
  end
end

--- Lets time pass.
---@param seconds number
function Link:advance(seconds)
  self.now = self.now + seconds
  self:sendDue()
  for packet in self.socket.receive, self.socket do
    self:delay(self.incoming, packet)
  end
end

---@param packet string
function Link:send(packet)
  self:delay(self.outgoing, packet)
  self:sendDue()
end

--- Without the latency, for the last packets before `close`.
---@param packet string
function Link:sendNow(packet)
  if not self:losesNext() then
    self.socket:send(packet)
  end
end

---@return string? packet The next that has arrived.
function Link:receive()
  return self:isDue(self.incoming) and table.remove(self.incoming, 1).packet or nil
end

--- What is still on its way is dropped.
function Link:close()
  self.socket:close()
end

return Link
