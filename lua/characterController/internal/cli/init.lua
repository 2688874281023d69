--- The command line. Each command is a module of this folder.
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

local COMMANDS = { "replay", "sheet" }

local FAILED, BAD_USAGE = 1, 2

---@param program string
local function newParser(program)
  local parser = argparse(program, "Tools for tuning scripts and recordings."):command_target("command")
  function parser.error(at, message)
    io.stderr:write(at:get_usage(), "\n\nError: ", message, "\n")
    os.exit(BAD_USAGE, true)
  end
  for _, name in ipairs(COMMANDS) do
    ---@type Command
    local command = require("characterController.internal.cli." .. name)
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
  local finished, result = pcall(require("characterController.internal.cli." .. options.command).run, options)
  if finished then
    return result or 0
  end
  -- A place in the tools' own code says nothing to whoever ran them.
  local message = tostring(result):gsub("^[^\n:]*[/\\]cli[/\\]%w+%.lua:%d+: ", "")
  message = message:gsub("^[^\n]-character%-controller:%d+: ", "")
  io.stderr:write(options.command, ": ", message, "\n")
  return FAILED
end

return Cli
