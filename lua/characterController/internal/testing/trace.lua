--- Prints the ticks of a run as a table.
require("characterController.noJit")()

local Trace = {}

local CONTEXT = 4 -- Ticks on each side of the marked one.
local HEADER = "   tick    time         x        y        z        vx      vy      vz  mode       support    events"
local ROW = "%s %5d %7.3f  %8.3f %8.3f %8.3f  %8.2f%8.2f%8.2f  %-10s %-10s %s"

local function row(frame, marked)
  local names = {}
  for index, event in ipairs(frame.events) do
    names[index] = event.name
  end
  local p, v, mark, events = frame.position, frame.velocity, marked and ">" or " ", table.concat(names, ", ")
  local text =
    ROW:format(mark, frame.tick, frame.time, p.x, p.y, p.z, v.x, v.y, v.z, frame.mode, frame.support or "-", events)
  return (text:gsub("%s+$", ""))
end

--- The ticks around `tick`, which is marked. Under each is what it refused, unless the one before refused the same.
---@param run Run
---@param tick integer
---@return string
function Trace.around(run, tick)
  local lines = { HEADER }
  local before = {}
  for index = math.max(0, tick - CONTEXT), math.min(#run.frames, tick + CONTEXT) do
    lines[#lines + 1] = row(run.frames[index], index == tick)
    local texts = {}
    for _, refusal in ipairs(run.frames[index].refusals) do
      texts[refusal.text] = true
      if index == tick or not before[refusal.text] then
        lines[#lines + 1] = "        ^ " .. refusal.text
      end
    end
    before = texts
  end
  return table.concat(lines, "\n")
end

--- The first difference in words, over a table of the replayed ticks around it.
---@param result ReplayResult
---@return string
function Trace.ofDifference(result)
  local difference = result.difference --[[@as Difference]]
  local path, frames, marked = result.paths[difference.id], {}, nil
  for index, frame in ipairs(path and path.frames or {}) do
    frames[index - 1], marked = frame, frame.tick <= difference.tick and index - 1 or marked
  end
  local run = { frames = frames } --[[@as any]]
  return marked and difference.message .. "\n" .. Trace.around(run, marked) or difference.message
end

return Trace
