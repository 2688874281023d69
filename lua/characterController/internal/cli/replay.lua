--- Replays a recording, and says whether it still goes as it did.
local Data = require("characterController.internal.base.data")
local Files = require("characterController.internal.base.files")
local Outcome = require("characterController.internal.recording.outcome")
local Recording = require("characterController.recording")
local Replay = require("characterController.internal.recording.replay")
local writeSpec = require("characterController.internal.testing.spec")

local Command = { summary = "Replay a recording, and name the first tick that differs." }

local DIFFERS = 3

local function metres(text)
  local value = tonumber(text)
  if value and value >= 0 and value < math.huge then
    return value
  end
  return nil, ("--tolerance: expected 0 or more metres, got '%s'"):format(text)
end

function Command.configure(parser)
  parser:argument("recording", "The file to replay.")
  parser:option("--tuning", "Replay under this tuning script."):argname("FILE")
  parser:option("--tolerance", "How far from the recorded path is no difference."):argname("METRES"):convert(metres)
  parser:option("--setup", "A Lua file that returns a function to add the game's modes and hooks."):argname("FILE")
  parser:option("--spec", "Write a regression spec, if nothing differs."):argname("FILE")
end

local function orRaise(value, problem)
  if not value then
    error(problem, 0)
  end
  return value
end

---@param path string
---@return function
local function loadSetup(path)
  local setup = dofile(path)
  orRaise(type(setup) == "function", path .. ": expected it to return a function, got " .. type(setup))
  return setup
end

---@param path ReplayedPath
---@return string
local function summarise(path)
  local travelled, counts, events = 0, {}, {}
  for index, frame in ipairs(path.frames) do
    travelled = travelled + Outcome.distance(frame.position, path.new[index - 1] or frame.position)
    for _, event in ipairs(frame.events) do
      counts[event.name] = (counts[event.name] or 0) + 1
    end
  end
  for _, name in ipairs(Data.sortedKeys(counts)) do
    events[#events + 1] = ("%s %d"):format(name, counts[name])
  end
  local text = ("went %.2f m and ended %s"):format(travelled, Outcome.describe(path.frames[#path.frames]))
  text = path.furthest > 0 and ("%s, at most %.3g m off its recorded path"):format(text, path.furthest) or text
  return events[1] and text .. "; " .. table.concat(events, ", ") or text
end

---@param options table
---@return integer?
function Command.run(options)
  local recording = orRaise(Recording.load(options.recording))
  if options.spec and Files.read(options.spec, 0, 1) then
    error(options.spec .. ": the file exists: remove it, or name another", 0)
  end
  local result = recording:replay({
    setup = options.setup and loadSetup(options.setup),
    tuning = options.tuning,
    tolerance = options.tolerance,
  })
  print(
    ("%s: %d ticks at %g Hz, %.2f s"):format(options.recording, result.ticks, recording.tickRate, recording.seconds)
  )
  for _, id in ipairs(Data.sortedKeys(result.paths)) do
    print(("  %q %s"):format(id, summarise(result.paths[id])))
  end
  if result.difference then
    print("The replay differs at " .. Replay.describeDifference(result))
    if options.spec then
      print("No spec was written, as it would fail.")
    end
    return DIFFERS
  end
  print(options.tolerance and ("Every tick is within %g m."):format(options.tolerance) or "Every tick matches exactly.")
  if options.spec then
    orRaise(writeSpec(options.spec, {
      recording = options.recording,
      tuning = options.tuning,
      setup = options.setup,
      tolerance = options.tolerance,
    }))
    print("Wrote " .. options.spec)
  end
end

return Command
