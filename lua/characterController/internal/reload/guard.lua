--- Calls trusted code that may be wrong: an error, an endless loop or a memory bomb becomes a message.
require("characterController.noJit")()

local Native = require("characterController.native")
local explain = require("characterController.internal.reload.isolated").explain

local SECONDS, BYTES = 0.25, 128 * 1024 * 1024

local Guard = { callLimited = Native.newLimit(SECONDS, BYTES) }

--- The line of the file on which a function starts; nil if it comes from elsewhere.
---@param path string
---@param fn function
---@return integer?
function Guard.lineOf(path, fn)
  local definition = debug.getinfo(fn, "S")
  return definition.source == "@" .. path and math.max(definition.linedefined, 1) or nil
end

--- Turns the results of `callLimited` into those of `Guard.call`.
---@param path string
---@param fn function
---@return boolean succeeded
---@return any resultOrMessage
function Guard.outcome(path, fn, succeeded, result, thread, outOfTime)
  if succeeded then
    return true, result
  end
  return false, explain(path, thread, result, outOfTime, Guard.lineOf(path, fn))
end

--- Returns true and the first result of `fn(...)`, or false and a message with the file and a line.
---@param path string The file that `fn` comes from.
---@param fn function
---@param ... any
---@return boolean succeeded
---@return any resultOrMessage
function Guard.call(path, fn, ...)
  return Guard.outcome(path, fn, Guard.callLimited(fn, ...))
end

local function run(text, path)
  local chunk, problem = load(text, "@" .. path, "t")
  if not chunk then
    error(problem, 0)
  end
  local jit = package.loaded.jit
  if jit then
    jit.off(chunk, true) -- Compiled loops call no hook.
  end
  return (chunk())
end

--- Compiles and runs a file's text, with the host's globals. Returns as `Guard.call` does.
---@param text string
---@param path string
---@return boolean succeeded
---@return any resultOrMessage
function Guard.load(text, path)
  return Guard.call(path, run, text, path)
end

return Guard
