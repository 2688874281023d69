--- Turns the client's running totals into the panel's figures, over the last few seconds.
local Rules = require("examples.netcode.game")

--- Each figure is nil until there is something to measure.
---@class playground.Meter
---@field loss number? The share of the server's updates that did not come in time.
---@field received number? Bytes a second.
---@field sent number?
---@field private client netcode.Client
---@field private seconds number
---@field private samples table<string, number>[] The totals at even times, the oldest first.
local Meter = {}
Meter.__index = Meter

local SAMPLE_SECONDS, SAMPLES_KEPT = 0.5, 11

---@param client netcode.Client
---@return playground.Meter
function Meter.new(client)
  local meter = setmetatable({ client = client, seconds = 0, samples = {} }, Meter)
  meter:sample()
  return meter
end

---@private
function Meter:sample()
  local sample = { seconds = self.seconds, tick = self.client.newest.tick }
  for name, total in pairs(self.client.stats) do
    sample[name] = total
  end
  table.insert(self.samples, sample)
  if #self.samples > SAMPLES_KEPT then
    table.remove(self.samples, 1)
  end
end

---@param seconds number
function Meter:update(seconds)
  local samples = self.samples
  self.seconds = self.seconds + seconds
  if self.seconds - samples[#samples].seconds < SAMPLE_SECONDS then
    return
  end
  self:sample()
  local function gain(name)
    return samples[#samples][name] - samples[1][name]
  end
  local due = gain("tick") / Rules.TICKS_PER_UPDATE
  self.loss = due > 0 and gain("updatesLost") / due or nil
  self.received, self.sent = gain("bytesReceived") / gain("seconds"), gain("bytesSent") / gain("seconds")
end

return Meter
