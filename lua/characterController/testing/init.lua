--- The kit for a game's own specs. Loading it adds its assertions to luassert.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Course = require("characterController.internal.testing.course")
local Data = require("characterController.internal.base.data")
local Math = require("characterController.math")
local Recording = require("characterController.recording")
local Run = require("characterController.internal.testing.run")
local Trace = require("characterController.internal.testing.trace")
local luassert = require("luassert")
local writeSpec = require("characterController.internal.testing.spec")

local AXES = { "x", "y", "z" }

--- The judgements of a run. Each returns whether it holds, the tick to show, what it claims and what it found.
---@type table<string, fun(run: Run, ...): boolean, integer, string, string>
local Assertions = {}

local function tolerance(value, default)
  return value == nil and default or Check.number("tolerance", value, 0)
end

--- The first recorded tick whose frame passes `test`.
local function firstTick(run, test)
  for tick, frame in ipairs(run.frames) do
    if test(frame) then
      return tick
    end
  end
end

local function describePlace(place)
  local parts = {}
  for _, axis in ipairs(AXES) do
    if place[axis] ~= nil then
      parts[#parts + 1] = ("%s = %.6g"):format(axis, Check.number("place." .. axis, place[axis]))
    end
  end
  return table.concat(parts, ", ")
end

local function checkPlace(place)
  if type(place) == "table" and not getmetatable(place) then
    Check.keys("place", place, Data.set(AXES))
  end
  local text = (type(place) == "table" or type(place) == "userdata") and describePlace(place) or ""
  if text == "" then
    Check.fail(Check.mismatch("place", "a body's id or a table with x, y or z", place))
  end
  return text
end

--- From `place` to the line between two positions, on the axes that `place` has.
local function distance(place, from, to)
  local along, length, squared = 0, 0, 0
  for _, axis in ipairs(AXES) do
    if place[axis] then
      along = along + (place[axis] - from[axis]) * (to[axis] - from[axis])
      length = length + Math.square(to[axis] - from[axis])
    end
  end
  local share = length > 0 and math.max(0, math.min(1, along / length)) or 0
  for _, axis in ipairs(AXES) do
    squared = squared + Math.square(place[axis] and from[axis] + (to[axis] - from[axis]) * share - place[axis] or 0)
  end
  return math.sqrt(squared)
end

local function checkBody(run, id)
  if not run.world:has(id) and not firstTick(run, function(frame)
    return frame.support == id
  end) then
    Check.fail(Check.unknown("place", "body", id, Data.set(run.world:getIds())))
  end
end

local function standsOn(frame, id)
  return frame.grounded and frame.support == id
end

function Assertions.reaches(run, place, within)
  if type(place) == "string" then
    checkBody(run, place)
    local tick = firstTick(run, function(frame)
      return standsOn(frame, place)
    end)
    return tick ~= nil, tick or #run.frames, ("reach %q"):format(place), tick and "stood on it" or "never stood on it"
  end
  local text, nearest, nearestTick = checkPlace(place), math.huge, 0
  within = tolerance(within, 0.1)
  for tick, frame in ipairs(run.frames) do
    local gap = distance(place, run.frames[tick - 1].position, frame.position)
    if gap < nearest then
      nearest, nearestTick = gap, tick
    end
  end
  local claim = ("reach %s within %g m"):format(text, within)
  return nearest <= within, nearestTick, claim, ("came within %.3f m"):format(nearest)
end

function Assertions.endsAt(run, place, within)
  local last = run.last
  local found = "ended at " .. describePlace(last.position)
  if type(place) == "string" then
    checkBody(run, place)
    return standsOn(last, place), last.tick, ("end on %q"):format(place), found
  end
  within = tolerance(within, 0.01)
  local claim = ("end at %s within %g m"):format(checkPlace(place), within)
  return distance(place, last.position, last.position) <= within, last.tick, claim, found
end

function Assertions.always(run, test, claim)
  Check.type("test", test, "function")
  local tick = firstTick(run, function(frame)
    return not test(frame)
  end)
  claim = claim == nil and "pass the test on every tick" or Check.type("claim", claim, "string")
  return tick == nil, tick or #run.frames, claim, tick and "did not" or "still did"
end

function Assertions.staysGrounded(run)
  return Assertions.always(run, function(frame)
    return frame.grounded
  end, "stay grounded")
end

function Assertions.peaksAt(run, height, within)
  within = tolerance(within, math.max(0.001, Check.number("height", height, 0) / 100))
  local top = run.frames[0]
  for _, frame in ipairs(run.frames) do
    top = frame.position.y > top.position.y and frame or top
  end
  local peak = top.position.y - run.frames[0].position.y
  local claim = ("peak at %g m within %g m"):format(height, within)
  return math.abs(peak - height) <= within, top.tick, claim, ("peaked at %.3f m"):format(peak)
end

function Assertions.movesAt(run, speed, within)
  within = tolerance(within, math.max(0.001, Check.number("speed", speed, 0) / 100))
  local last, claim = run.last, ("move at %g m/s within %g m/s"):format(speed, within)
  return math.abs(last.speed - speed) <= within, last.tick, claim, ("moved at %.3f m/s"):format(last.speed)
end

function Assertions.hasModes(run, wanted)
  for index, name in ipairs(Check.type("modes", wanted, "table")) do
    if not run.sim:getMode(Check.type(("modes[%d]"):format(index), name, "string")) then
      Check.fail("modes[%d]: unknown mode %q", index, name)
    end
  end
  local modes, fault = {}, nil
  for tick = 0, #run.frames do
    local mode = run.frames[tick].mode
    if mode ~= modes[#modes] then
      modes[#modes + 1] = mode
      fault = fault or mode ~= wanted[#modes] and tick or nil
    end
  end
  local claim, found = "go through " .. table.concat(wanted, ", "), "went through " .. table.concat(modes, ", ")
  return not fault and #modes == #wanted, fault or #run.frames, claim, found
end

function Assertions.emits(run, name, count)
  local _, ticks = run:events(Check.type("name", name, "string"))
  local claim, found = ("emit %q"):format(name), ("emitted it %d time(s)"):format(#ticks)
  if count == nil then
    return #ticks > 0, ticks[1] or #run.frames, claim, found
  end
  claim = ("%s %g time(s)"):format(claim, Check.number("count", count, 0))
  return #ticks == count, ticks[count + 1] or ticks[#ticks] or #run.frames, claim, found
end

--- Raises the message to show, unless the recording replays just when that is `wanted`.
---@param wanted boolean
---@param recording Recording|string A recording, or the path of its file.
---@param options? ReplayOptions
local function demandReplay(wanted, recording, options)
  if type(recording) == "string" then
    local loaded, problem = Recording.load(recording)
    recording = loaded or error(problem, 0)
  elseif getmetatable(recording) ~= Recording then
    Check.fail(Check.mismatch("recording", "a recording or its path", recording))
  end
  local result = recording:replay(options)
  if not result.difference and next(result.paths) == nil then
    Check.fail("recording: no character runs a tick in it, so there is nothing to judge")
  elseif wanted and result.difference then
    error("Expected the recording to replay, but it differs at " .. Trace.ofDifference(result), 0)
  elseif not wanted and not result.difference then
    error(("Expected the replay to differ from the recording, but all %d ticks match"):format(result.ticks), 0)
  end
end

local FAILURE = "Expected the character %s %s, but it %s. See tick %d (%.3f s):\n%s"

--- Raises the message to show, unless the judge's verdict is the one that is `wanted`.
local function demand(wanted, judge, run, first, second)
  if getmetatable(run) ~= Run then
    Check.fail(Check.mismatch("run", "a run", run))
  elseif #run.frames == 0 then
    Check.fail("run: no tick is recorded, so there is nothing to judge")
  end
  local holds, tick, claim, found = judge(run, first, second)
  if holds ~= wanted then
    error(FAILURE:format(wanted and "to" or "not to", claim, found, tick, run.frames[tick].time, run:trace(tick)), 0)
  end
end

--- A bad argument fails the assertion whether or not it is negated, and luassert points at the spec's line.
local function register(name, check)
  luassert:register("assertion", name, function(state, arguments)
    local passed, problem = pcall(check, state.mod, arguments[1], arguments[2], arguments[3])
    if not passed then
      state.failure_message = tostring(problem):gsub("^[^\n]-luassert[/\\]%w+%.lua:%d+: ", "")
    end
    return passed == state.mod
  end)
end

for name, judge in pairs(Assertions) do
  register(name, function(wanted, ...)
    demand(wanted, judge, ...)
  end)
end
register("replays", demandReplay)

return { course = Course.new, record = Run.new, writeSpec = writeSpec }
