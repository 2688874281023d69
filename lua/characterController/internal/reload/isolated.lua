--- The inside of the sandbox. Its functions are copied into a Lua state of their own, so they have no upvalues.
require("characterController.noJit")()

local Isolated = {}

--- A data script's globals. No limit can stop a library function that loops in C, so those that can be made to loop
--- for long (patterns, `table.sort`, `table.move`, ...) are left out or wrapped.
---@return table
function Isolated.environment()
  local function pick(source, names)
    local picked = {}
    for name in string.gmatch(names, "%S+") do
      picked[name] = source[name]
    end
    return picked
  end

  local globals = pick(_G, "assert error ipairs next pairs select tonumber tostring type")
  globals.math = pick(
    math, -- This state's has those of `characterController.math`.
    "abs acos asin atan atan2 ceil cos deg exp floor fmod huge hypot log max min modf pi pow rad sin sqrt tan"
  )
  globals.string = pick(string, "byte char format len lower reverse sub upper")
  globals.table = pick(table, "concat")
  globals.table.unpack = rawget(table, "unpack") or rawget(_G, "unpack")
  getmetatable("").__index = globals.string

  function globals.string.rep(text, count, separator)
    return text == "" and (separator or "") == "" and "" or string.rep(text, count, separator or "")
  end
  for name, shift in pairs(pick(table, "insert remove")) do
    globals.table[name] = function(list, ...)
      if #list >= 1e6 then -- A few sparse keys can make a length of billions.
        error("the list is too long", 0)
      end
      -- LuaJIT takes any position, and would shift billions of slots to reach it.
      local position = select("#", ...) == (name == "insert" and 2 or 1) and tonumber((...))
      if
        position
        and not (position >= 1 and position <= #list + 1)
        and not (name == "remove" and position == #list)
      then
        error("bad argument #2 to '" .. name .. "' (position out of bounds)", 0)
      end
      return shift(list, ...)
    end
  end

  -- `Sandbox.load` writes `a ^ b` as `a ^ _POWER ^ b`. That groups from the right, so `b` is boxed and then meets `a`.
  local pow = globals.math.pow
  local function operand(value)
    return tonumber(value) or error("attempt to perform arithmetic on a " .. type(value) .. " value", 3)
  end
  local box = {
    __pow = function(base, boxed)
      return pow(operand(base), boxed.power)
    end,
  }
  globals._POWER = setmetatable({}, {
    __pow = function(_, power)
      return setmetatable({ power = operand(power) }, box)
    end,
  })

  -- A slip such as `crouchMode = toggle` would read as nil and drop its key. Names withheld from Lua's own still do.
  local withheld = " _G _VERSION collectgarbage coroutine debug dofile getmetatable io jit load loadfile loadstring os"
    .. " package pcall print rawequal rawget rawlen rawset require setmetatable unpack utf8 xpcall "
  return setmetatable(globals, {
    __index = function(_, name)
      if not string.find(withheld, " " .. tostring(name) .. " ", 1, true) then
        error(string.format("unknown name %s; text needs straight quotes", tostring(name)), 2)
      end
    end,
  })
end

--- Words a script's failure as `name:line: cause`.
---@param name string The script's chunk is named "@" .. name.
---@param thread thread The coroutine that failed.
---@param problem any Its error value, whose metamethods are not run.
---@param outOfTime boolean
---@param fallbackLine? integer For when the script is not on the thread's stack.
---@return string
function Isolated.explain(name, thread, problem, outOfTime, fallbackLine)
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
  elseif (tonumber(cause:match("near '<\\(%d+)>'$")) or 0) > 127 or cause:find("near '[%w_.]*[\128-\255]") then
    cause = cause .. "; is there a no-break space, a curly quote or a long dash?"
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

--- Returns `{ value = }` or `{ message = }`.
---@param newLimit fun(seconds: number, bytes: number): CallLimited
---@param text string
---@param name string
---@param environmentCode string
---@param explainCode string
---@return table
function Isolated.run(newLimit, text, name, environmentCode, explainCode)
  local SECONDS, BYTES, PIECE = 0.2, 8 * 1024 * 1024, 256
  local globals, offset = assert(load(environmentCode))(), 0

  -- Some texts take quadratic time to compile. Feeding the compiler from Lua lets the time limit see that.
  local function nextPiece()
    offset = offset + PIECE
    return string.sub(text, offset - PIECE + 1, offset)
  end
  local function run()
    local chunk, problem = load(nextPiece, "@" .. name, "t", globals)
    if not chunk then
      error(problem, 0)
    end
    return (chunk())
  end

  local succeeded, result, thread, outOfTime = newLimit(SECONDS, BYTES)(run)
  if succeeded then
    return { value = result }
  end
  getmetatable("").__index = string
  return { message = assert(load(explainCode))(name, thread, result, outOfTime) }
end

return Isolated
