--- Calls trusted code that may be wrong: an error, an endless loop or a memory bomb becomes a message.
local explain = require("characterController.internal.reload.isolated").explain
local resumeLimited = require("characterController.native").resumeLimited

local Guard = {}

local SECONDS, BYTES = 0.25, 128 * 1024 * 1024

-- A call inside another gets this share of its limits, so that it fails first and the outer one has room to go on.
local INNER_SHARE = 0.8

local DONE = {}
local idleThreads, share = {}, 1

--- Calls run in coroutines, which have hooks of their own and keep their stack after an error. This one is reused.
local function serve(fn, ...)
  return serve(coroutine.yield(DONE, (fn(...))))
end

--- The line of the file on which a function starts; nil if it comes from elsewhere.
---@param path string
---@param fn function
---@return integer?
function Guard.lineOf(path, fn)
  local definition = debug.getinfo(fn, "S")
  return definition.source == "@" .. path and math.max(definition.linedefined, 1) or nil
end

--- Returns true and the first result of `fn(...)`, or false and a message with the file and a line.
---@param path string The file that `fn` comes from.
---@param fn function
---@param ... any
---@return boolean succeeded
---@return any resultOrMessage
function Guard.call(path, fn, ...)
  local thread = table.remove(idleThreads) or coroutine.create(serve)
  local own = share
  share = own * INNER_SHARE
  local outOfTime, resumed, signal, result =
    resumeLimited(SECONDS * own, BYTES * own, coroutine.resume, thread, fn, ...)
  share = own
  if resumed and rawequal(signal, DONE) then
    idleThreads[#idleThreads + 1] = thread
    return true, result
  end
  return false, explain(path, thread, resumed and "a mode cannot yield" or signal, outOfTime, Guard.lineOf(path, fn))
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
