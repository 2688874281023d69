--- Measuring that several parts share. What the system does not tell reads NaN.
local native = require("bench.native")

local Gauges = {}

local UNKNOWN = math.abs(0 / 0)
local REFERENCE_MICROSECONDS = 19.5

---@param values number[] Sorted in place.
---@return number
function Gauges.median(values)
  table.sort(values)
  local middle = (#values + 1) / 2
  return (values[math.floor(middle)] + values[math.ceil(middle)]) / 2
end

--- The CPU microseconds that one call takes: the median of the runs.
---@param runs integer
---@param calls integer In a run.
---@param call fun(index: integer)
---@return number
function Gauges.perCall(runs, calls, call)
  local times = {}
  for run = 1, runs do
    collectgarbage()
    local start = os.clock()
    for index = 1, calls do
      call(index)
    end
    times[run] = (os.clock() - start) * 1e6 / calls
  end
  return Gauges.median(times)
end

--- A time as it would be on the machine that the targets were set on.
---@param time number
---@param baseline number The microseconds that a step of Bullet's controller takes here, on the terrain.
---@return number
function Gauges.scaled(time, baseline)
  return time * REFERENCE_MICROSECONDS / baseline
end

--- Collects all garbage first.
---@return number all, number lua
function Gauges.heapBytes()
  repeat -- Finalizers and the shrinking of Lua's string table take several cycles.
    local before = collectgarbage("count")
    collectgarbage()
  until collectgarbage("count") >= before
  return native.heapBytes() or UNKNOWN, collectgarbage("count") * 1024
end

---@return number wall, number cpu Milliseconds. The CPU time is the calling thread's alone.
function Gauges.clocks()
  return native.wallClock() * 1000, (native.threadClock() or UNKNOWN) * 1000
end

return Gauges
