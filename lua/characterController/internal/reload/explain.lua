--- Words a script's failure as `name:line: cause`. It is copied into the sandbox's state, so it has no upvalues.
---@param name string The script's chunk is named "@" .. name.
---@param thread thread The coroutine that failed.
---@param problem any Its error value, whose metamethods are not run.
---@param outOfTime boolean
---@param fallbackLine? integer For when the script is not on the thread's stack.
---@return string
return function(name, thread, problem, outOfTime, fallbackLine)
  local cause = type(problem) == "string" and problem:sub(1, 1000):gsub("\nstack traceback:.*", "")
    or type(problem) == "number" and tostring(problem)
    or ("raised an error whose value is a %s"):format(type(problem))
  -- Lua shortens a long name in its own messages.
  local prefix = debug.getinfo(assert(load("", "@" .. name)), "S").short_src .. ":"
  local line, rest = cause:match("^(%d+): (.*)", #prefix + 1)
  local located = line and cause:sub(1, #prefix) == prefix
  cause = located and rest or cause
  if outOfTime then
    cause = "it runs too long; is there an endless loop?"
  elseif cause == "not enough memory" then
    cause = "it uses too much memory"
  end
  if located then
    return ("%s:%s: %s"):format(name, line, cause)
  end
  for level = 0, 200 do
    local frame = debug.getinfo(thread, level, "Sl")
    if frame and frame.source == "@" .. name and frame.currentline > 0 then
      return ("%s:%d: %s"):format(name, frame.currentline, cause)
    end
  end
  return ("%s:%d: %s"):format(name, fallbackLine or 1, cause)
end
