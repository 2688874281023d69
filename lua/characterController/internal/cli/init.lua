--- The command line.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Files = require("characterController.internal.base.files")
local Outcome = require("characterController.internal.recording.outcome")
local RELEASE = require("characterController.internal.base.release")
local Recording = require("characterController.recording")
local Rig = require("characterController.internal.sheet.rig")
local Sheet = require("characterController.sheet")
local Simulation = require("characterController.simulation")
local Trace = require("characterController.internal.testing.trace")
local World = require("characterController.world")
local runFile = require("characterController.files").run
local writeSpec = require("characterController.internal.testing.spec")

local hasArgparse, argparse = pcall(require, "argparse")
if not hasArgparse then
  local hasCopy, copy = pcall(require, "characterController.internal.cli.argparse") -- Installing makes this copy.
  argparse = hasCopy and copy or error("the commands need the Lua module argparse: " .. argparse, 0)
end

---@cast argparse function

local Cli = {}

---@class Command
---@field summary string
---@field configure fun(parser: table) Declares its arguments to argparse.
---@field run fun(options: table): integer? Returns the exit status, 0 by default. An error is printed, with status 1.

local FAILED, BAD_USAGE, DIFFERS = 1, 2, 3

local function orRaise(value, problem)
  if not value then
    error(problem, 0)
  end
  return value
end

--- A place in the tools' own code says nothing to whoever ran them.
---@param problem any
---@return string
local function withoutOwnPlace(problem)
  local message = tostring(problem):gsub("^%a?:?[^\n:]*[/\\]cli[/\\]%w+%.lua:%d+: ", "")
  return (message:gsub("^[^\n]-character%-controller:%d+: ", ""))
end

local replay = { summary = "Replay a recording, and name the first tick that differs." }

local function metres(text)
  local value = tonumber(text)
  if value and value >= 0 and value < math.huge then
    return value
  end
  return nil, ("--tolerance: expected 0 or more metres, got '%s'"):format(text)
end

function replay.configure(parser)
  parser:argument("recording", "The file to replay.")
  parser:option("--tuning", "Replay under this tuning script."):argname("FILE")
  parser:option("--tolerance", "How far from the recorded path is no difference."):argname("METRES"):convert(metres)
  parser:option("--setup", "A Lua file that returns a function to add the game's modes and hooks."):argname("FILE")
  parser:option("--spec", "Write a regression spec, if nothing differs."):argname("FILE")
end

---@param path string
---@return function
local function loadSetup(path)
  local setup = runFile(path)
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
function replay.run(options)
  local recording = orRaise(Recording.load(options.recording))
  if options.spec and Files.describe(options.spec) then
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
  if recording.release ~= RELEASE then
    print(("  Release %s made it, and this is %s."):format(recording.release, RELEASE))
  end
  for _, id in ipairs(Data.sortedKeys(result.paths)) do
    print(("  %q %s"):format(id, summarise(result.paths[id])))
  end
  if result.difference then
    print("The replay differs at " .. Trace.ofDifference(result))
    if options.spec then
      print("No spec was written, as it would fail.")
    end
    return DIFFERS
  end
  print(
    result.tolerance > 0 and ("Every tick is within %g m."):format(result.tolerance) or "Every tick matches exactly."
  )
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

local sheet = { summary = "Measure what a tuning can do, and draw its jump arcs." }

---@param text string
---@return number?
---@return string? problem
local function toTickRate(text)
  local rate = tonumber(text)
  if rate and rate >= Rig.MIN_TICK_RATE and rate <= Rig.MAX_TICK_RATE then
    return rate
  end
  return nil,
    ("--tick-rate: expected a number from %d to %d, got %s"):format(Rig.MIN_TICK_RATE, Rig.MAX_TICK_RATE, text)
end

--- The table that one of the game's scripts returns.
---@param path string
---@param what string
---@return table
local function loadModule(path, what)
  local module = runFile(path)
  return orRaise(type(module) == "table" and module, Check.mismatch(path, "it to return " .. what, module))
end

--- Loads the game's jump and modes. A simulation takes each here first, so that a refusal can name its file.
---@param options table
---@return SheetOptions
local function loadSheetOptions(options)
  local world, loaded = World.new(), { tickRate = options.tick_rate, modes = {} }
  local sim = Simulation.new({ world = world })
  local function take(method, path, what)
    local module = loadModule(path, what)
    local taken, problem = pcall(sim[method], sim, module)
    return orRaise(taken and module, ("%s: %s"):format(path, withoutOwnPlace(problem)))
  end
  loaded.jump = options.jump and take("setJump", options.jump, "a jump")
  for index, path in ipairs(options.mode) do
    loaded.modes[index] = take("addMode", path, "a mode")
  end
  world:close()
  return loaded
end

--- Whether saving to `path` would replace a Lua file or one that the command reads, also through a link.
---@param path string
---@param options table
---@return boolean
local function isScript(path, options)
  local scripts = Data.set(options.mode)
  scripts[options.tuning], scripts[options.jump or options.tuning] = true, true
  return scripts[path] or path:lower():find("%.lua$") ~= nil or Files.findTarget(path):lower():find("%.lua$") ~= nil
end

function sheet.configure(parser)
  parser:argument("tuning", "A tuning script, or a preset's name.")
  parser:option("--svg", "Where the arcs go. By default NAME.sheet.svg, in the current folder."):argname("<file>")
  parser:option("--tick-rate", "Ticks a second.", "60"):argname("<rate>"):convert(toTickRate)
  parser:option("--mode", "A Lua file that returns one of the game's modes. Repeatable."):argname("<file>"):count("*")
  parser:option("--jump", "A Lua file that returns the game's own jump."):argname("<file>")
end

---@param options table
function sheet.run(options)
  local name = options.tuning:match("[^/\\]*$"):gsub("%.lua$", "")
  local path = options.svg or name .. ".sheet.svg"
  if isScript(path, options) then
    error(("--svg: %s would replace a script"):format(path), 0)
  end
  local measured = Sheet.measure(options.tuning, loadSheetOptions(options))
  local title = ("%s at %s Hz"):format(name, Files.spellNumber(measured.tickRate, "%g"))
  io.stdout:write(title, "\n\n", Sheet.toText(measured))
  orRaise(Files.replace(path, Sheet.toSvg(measured, title)))
  io.stdout:write("\nJump arcs: ", path, "\n")
end

---@type table<string, Command>
local COMMANDS = { replay = replay, sheet = sheet }

---@param program string
local function newParser(program)
  local parser = argparse(program, "Tools for tuning scripts and recordings."):command_target("command")
  function parser.error(at, message)
    io.stderr:write(at:get_usage(), "\n\nError: ", message, "\n")
    os.exit(BAD_USAGE, true)
  end
  for _, name in ipairs(Data.sortedKeys(COMMANDS)) do
    local command = COMMANDS[name]
    local own = parser:command(name, command.summary)
    own.error = parser.error
    command.configure(own)
  end
  return parser
end

--- Runs a command line, and returns its exit status.
---@param arguments string[]
---@param program? string What the usage calls the program.
---@return integer
function Cli.main(arguments, program)
  local options = newParser(program or "character-controller"):parse(arguments)
  local finished, result = pcall(COMMANDS[options.command].run, options)
  if finished then
    return result or 0
  end
  io.stderr:write(options.command, ": ", withoutOwnPlace(result), "\n")
  return FAILED
end

return Cli
