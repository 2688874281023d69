--- Lists of functions by name, which may be added to and removed from while they are being called. One that
--- fails holds up no other.
require("characterController.noJit")()

local Data = require("characterController.internal.base.data")

local Callbacks = {}

--- An entry that has been removed has no callback.
---@alias Callbacks table<string, { callback: function? }[]>

Callbacks.NONE = {}

--- Adds to `owner[field]`, which is false while it is empty. Returns a function that removes the callback.
---@param owner table
---@param field string
---@param name string
---@param callback function
---@return fun()
function Callbacks.add(owner, field, name, callback)
  local entry = { callback = callback }
  local lists = owner[field] or {}
  lists[name] = Data.without(lists[name] or {})
  table.insert(lists[name], entry)
  owner[field] = lists
  return function()
    if entry.callback then
      entry.callback = nil
      lists[name] = #lists[name] > 1 and Data.without(lists[name], entry) or nil
      owner[field] = next(lists) ~= nil and lists
    end
  end
end

--- An error that has been caught and will be raised again. It is in a list, as the error may be nil or false.
---@alias Failure any[]

local TRACEBACK = "\nstack traceback:"

--- By the time that an error is raised again its stack is gone, so the traceback goes into the message.
---@param problem any
---@return any
function Callbacks.addTraceback(problem)
  if type(problem) == "string" and not problem:find(TRACEBACK, 1, true) then
    return debug.traceback(problem, 2)
  end
  return problem
end

--- Calls `fn`, and gives the first failure: the one that was passed in, or else its own.
---@param failure? Failure
---@param fn function
---@param first? any
---@param second? any
---@return Failure?
function Callbacks.try(failure, fn, first, second)
  local finished, problem = xpcall(fn, Callbacks.addTraceback, first, second)
  return failure or (not finished and { problem } or nil)
end

---@param failure? Failure
function Callbacks.raise(failure)
  if failure then
    error(failure[1], 0)
  end
end

--- Tries each function under a name.
---@param lists Callbacks|false|nil
---@param name string
---@param argument any
---@param failure? Failure
---@return Failure?
function Callbacks.callAll(lists, name, argument, failure)
  local entries = lists and lists[name] or Callbacks.NONE
  for i = 1, #entries do
    local callback = entries[i].callback
    if callback then
      failure = Callbacks.try(failure, callback, argument)
    end
  end
  return failure
end

return Callbacks
