--- Tells a client which tick to be at, so that its commands reach the server just before they are needed.
---
--- The client stamps its inputs with its own time, and the server reports how far its tick gets past the newest stamp.
--- That lateness takes in the latency, the jitter and the runs of lost packets. It does not depend on what the client
--- does about it, so the correction cannot overshoot.
local Game = require("examples.netcode.game")
local Protocol = require("examples.netcode.protocol")

---@class netcode.Clock
---@field now number The client's own time, in ticks.
---@field offset number From `now` to the tick to be at.
---@field goal number What `offset` is on its way to.
---@field reports integer[] The latest, oldest first.
local Clock = {}
Clock.__index = Clock

local REPORTS = 40 -- Two seconds of them.

-- The share of an error that goes in each tick, and the error in ticks that is jumped over instead.
local GAIN, JUMP = 0.02, 15

--- Takes a time toward a goal by running it a little fast or slow, which a player does not notice.
---@param time number
---@param goal number
---@param ticks number How many have passed.
---@return number
function Clock.ease(time, goal, ticks)
  return math.abs(goal - time) > JUMP and goal or time + (goal - time) * math.min(GAIN * ticks, 1)
end

---@return netcode.Clock
function Clock.new()
  return setmetatable({ now = 0, offset = 0, goal = 0, reports = {} }, Clock)
end

---@param seconds number
function Clock:advance(seconds)
  local ticks = seconds * Game.TICK_RATE
  self.now, self.offset = self.now + ticks, Clock.ease(self.offset, self.goal, ticks)
end

---@param lateness integer From a state.
function Clock:report(lateness)
  local reports = self.reports
  local first = #reports == 0
  -- One report says nothing of loss, so the worst is assumed until there are enough.
  reports[#reports + 1] = first and lateness + Protocol.MAX_GAP or lateness
  if #reports > REPORTS then
    table.remove(reports, 1)
  end
  local sorted = {}
  for index, report in ipairs(reports) do
    sorted[index] = report
  end
  table.sort(sorted)
  -- It allows for the worst, but an outage or a stall is no reason to run far ahead of the usual.
  local worst, usual = sorted[#sorted], sorted[math.ceil(#sorted / 2)]
  self.goal = math.min(worst, usual + Protocol.MAX_GAP) + Protocol.MARGIN
  self.offset = first and self.goal or self.offset
end

---@return number tick The server's tick to be at, with a fraction.
function Clock:tick()
  return self.now + self.offset
end

return Clock
