--- Runs the simulation at full speed, slowly, or a tick at a time, and times its ticks.
local host = require("host")

---@class playground.Clock
---@field paused boolean
---@field rate number Simulated seconds to a real one.
---@field seconds number The simulated ones so far, with the part of a tick that the frame has reached.
---@field private costs number[] Seconds a tick, in the last frames.
---@field private sim Simulation
local Clock = {}
Clock.__index = Clock

local NEXT_RATE = { [1] = 0.25, [0.25] = 0.0625, [0.0625] = 1 }
local COSTS_KEPT = 61

---@param sim Simulation
---@return playground.Clock
function Clock.new(sim)
  return setmetatable({ sim = sim, paused = false, rate = 1, seconds = 0, costs = {} }, Clock)
end

---@private
---@param seconds number Simulated ones.
---@return integer ticks
function Clock:run(seconds)
  local ticks, dropped = self.sim:advance(seconds)
  self.seconds = self.seconds + seconds - dropped
  return ticks
end

--- The watched files are polled even while it is paused.
---@param seconds number
function Clock:advance(seconds)
  local sim = self.sim
  local before = host.time()
  sim:advance(0)
  local polled = host.time()
  local ticks = self.paused and 0 or self:run(seconds * self.rate)
  if ticks > 0 then
    table.insert(self.costs, 1, math.max(host.time() - polled - (polled - before), 0) / ticks) -- Less the second poll.
    self.costs[COSTS_KEPT + 1] = nil
  end
end

--- The median, as one interruption by the system would swamp a mean.
---@return number seconds
function Clock:tickCost()
  local sorted = { table.unpack(self.costs) }
  table.sort(sorted)
  return sorted[math.ceil(#sorted / 2)] or 0
end

function Clock:step()
  self.paused = true
  self:run(self.sim.dt)
end

function Clock:cycleRate()
  self.rate = NEXT_RATE[self.rate]
end

return Clock
