--- Finds a decimal comma in a script. Lua takes `6,5` for two values and mostly drops the second without a word, so
--- only the text shows the slip: a comma between two numbers, at a place that has room for one value.
require("characterController.noJit")()

local Data = require("characterController.internal.base.data")
local Source = require("characterController.internal.reload.source")

local Commas = {}

local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return Data.set(list)
end

local OPENS, CLOSES = words("( [ { function do if repeat"), words(") ] } end until")
local BEFORE_A_VALUE = words("and or not in for return if elseif while until")
local TAKES_ONE = words("abs acos asin ceil cos deg exp floor modf rad sin sqrt tan")

--- A pair of brackets or a block.
---@class Nesting
---@field opener string
---@field single boolean Whether there is room for only one value at this point.

---@param token string
---@return boolean
local function endsValue(token)
  return token:find('^[%w_)%]}"]') ~= nil and not BEFORE_A_VALUE[token]
end

---@param opener string
---@param previous string
---@return Nesting
local function open(opener, previous)
  local isCall = opener == "(" and endsValue(previous) and not TAKES_ONE[previous]
  return { opener = opener, single = opener ~= "{" and not isCall }
end

--- In a table, a field has one value once it has a key. Elsewhere a statement has, until it turns out to be a list.
---@param nesting Nesting
---@param token string
---@param previous string
local function follow(nesting, token, previous)
  if nesting.opener == "{" then
    nesting.single = token == "=" or nesting.single and token ~= "," and token ~= ";"
  elseif token == "," or token == "for" or token == "return" then
    nesting.single = false
  elseif nesting.opener ~= "(" and (previous == ";" or endsValue(previous)) then
    nesting.single = nesting.single or token:find("^[%a_]") ~= nil and not BEFORE_A_VALUE[token]
  end
end

--- The digits after the comma at `at`, if they are a fraction. A table may have a list after a field, as in
--- `{ size = 2, 4, 8 }` or `{ size = 2,4,8 }`.
---@param text string
---@param at integer
---@param nesting Nesting
---@return string?
local function fractionAfter(text, at, nesting)
  if nesting.opener ~= "{" then
    return text:match("^, *(%d+)", at)
  end
  return not text:find("^,%d+,%d", at) and text:match("^,(%d+)", at) or nil
end

--- The line of the first decimal comma and a message, if there is one.
---@param text string As `Source.clean` gives it.
---@return integer? line
---@return string? message
function Commas.find(text)
  local stack, previous = { open("do", "") }, ""
  for at, token, isLiteral in Source.tokens(text:find("%d, *%d") and text or "") do
    if token or not text:find("^%-%-", at) then
      token = isLiteral and '"' or token
      local nesting = stack[#stack]
      local fraction = token == "," and nesting.single and previous:find("^%d+$") and fractionAfter(text, at, nesting)
      if fraction then
        local message = "%s,%s has a decimal comma; write numbers with a point, as in %s.%s"
        return Source.lineAt(text, at), message:format(previous, fraction, previous, fraction)
      elseif OPENS[token] then
        stack[#stack + 1] = open(token, previous)
      elseif CLOSES[token] then
        stack[math.max(#stack, 2)] = nil
      else
        follow(nesting, token, previous)
      end
      previous = token
    end
  end
end

return Commas
