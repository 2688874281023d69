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

--- The client learns of a loss only from the next state, so those of a long silence are counted here.
---@private
function Meter:sample()
  local client, stats = self.client, self.client.stats
  local overdue = math.max(client.silence - SAMPLE_SECONDS, 0) * Rules.TICK_RATE / Rules.TICKS_PER_UPDATE
  local sample = { seconds = self.seconds, received = stats.bytesReceived, sent = stats.bytesSent }
  sample.due, sample.lost = client.newest.tick / Rules.TICKS_PER_UPDATE + overdue, stats.updatesLost + overdue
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
  self.loss = gain("due") > 0 and gain("lost") / gain("due") or nil
  self.received, self.sent = gain("received") / gain("seconds"), gain("sent") / gain("seconds")
end

return Meter
