--- Runs scripts that only describe data. Each gets a Lua state of its own, with limits on time and memory.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Commas = require("characterController.internal.reload.commas")
local Data = require("characterController.internal.base.data")
local Isolated = require("characterController.internal.reload.isolated")
local Source = require("characterController.internal.reload.source")
local isolate = require("characterController.native").isolate

local Sandbox = {}

local RUN, EXPLAIN = string.dump(Isolated.run), string.dump(Isolated.explain)
local ENVIRONMENT = string.dump(Isolated.environment, true) -- Stripped, so that errors name only the script's lines.

--- `message` behind the script's name and the line on which it sets a key.
---@param text string
---@param name string
---@param key? string A dotted path. Without it, the line is that of the script's `return`.
---@param message string
---@return string
function Sandbox.blame(text, name, key, message)
  return ("%s:%d: %s"):format(name, Source.lineOf(Source.clean(text, name) or "", key), message)
end

--- Lua hands `^` to the C library, whose last bit differs between platforms. With `_POWER` between its operands it goes
--- to a metamethod of `Isolated.environment` instead. Precedence and lines stay as they were.
---@param source string
---@return string
local function withOwnPowers(source)
  local pieces, from = {}, 1
  for at, token, isLiteral in Source.tokens(source:find("^", 1, true) and source or "") do
    if token == "^" and not isLiteral then
      pieces[#pieces + 1], from = source:sub(from, at) .. "_POWER^", at + 1
    end
  end
  return table.concat(pieces) .. source:sub(from)
end

--- The plain table that the script returns; or nil and a message with the name and a line.
---@param text string
---@param name string
---@return table? data
---@return string? message
function Sandbox.load(text, name)
  local source, message = Source.clean(text, name)
  if not source then
    return nil, message
  end
  local line, slip = Commas.find(source)
  if line then
    return nil, ("%s:%d: %s"):format(name, line, slip)
  end
  local ran, outcome = isolate(RUN, withOwnPowers(source), name, ENVIRONMENT, EXPLAIN)
  if not ran or outcome.message then
    return nil, ran and outcome.message or ("%s:1: %s"):format(name, outcome)
  elseif type(outcome.value) ~= "table" then
    message = "expected the script to return a table, got " .. Check.describe(outcome.value)
    return nil, Sandbox.blame(source, name, nil, message)
  end
  local problem, key = Data.problem(outcome.value)
  if problem then
    return nil, Sandbox.blame(source, name, key, problem)
  end
  return outcome.value
end

return Sandbox
