--- A script's text: it is read as editors save it, watched for changes, and searched for the line of a key.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Files = require("characterController.internal.base.files")

local Source = {}

--- The most bytes that a script may have.
Source.LIMIT = 1024 * 1024

--- As `Files.read`. `Source.clean` refuses the bytes of a file that is past the limit.
---@param path string
---@param atOnce? boolean
---@param known? string
---@return string? bytes
---@return string? message
---@return boolean? isLocked
function Source.read(path, atOnce, known)
  return Files.read(path, Source.LIMIT, atOnce, known)
end

--- The text without a BOM or a `#!` line, and with plain line feeds.
---@param bytes string
---@param name string
---@return string? text
---@return string? message
function Source.clean(bytes, name)
  if #bytes > Source.LIMIT then
    return nil, name .. ":1: the script is larger than 1 MiB"
  elseif bytes:find("^\255\254") or bytes:find("^\254\255") or bytes:find("^%Z%z%Z%z") or bytes:find("^%z%Z%z%Z") then
    return nil, name .. ":1: the script is UTF-16; save it as UTF-8"
  end
  local text = bytes:gsub("^\239\187\191", ""):gsub("\r\n?", "\n"):gsub("^#[^\n]*", "")
  if text:find("^\27") then
    return nil, name .. ":1: the script is compiled; only source text is loaded"
  end
  return text
end

--- The position after the comment or string that starts at `at`, and a quoted string's contents.
---@return integer? after
---@return string? contents
local function skipLiteral(text, at)
  local level = text:match("^%-%-%[(=*)%[", at) or text:match("^%[(=*)%[", at)
  if level then
    local _, last = text:find("]" .. level .. "]", at, true)
    return (last or #text) + 1
  elseif text:find("^%-%-", at) then
    return text:find("\n", at, true) or #text + 1
  end
  local quote = text:match("^['\"]", at)
  if not quote then
    return nil
  end
  local last = text:find("[\\" .. quote .. "]", at + 1)
  while last and text:sub(last, last) == "\\" do
    last = text:find("[\\" .. quote .. "]", last + 2)
  end
  return (last or #text) + 1, text:sub(at + 1, (last or #text) - 1)
end

--- Iterates over `position, token, isLiteral`. A quoted string's token is its contents; a comment or a long string has
--- none.
---@param text string
---@return fun(): integer?, string?, boolean?
function Source.tokens(text)
  local after = 1
  return function()
    local at = text:find("%S", after)
    if not at then
      return nil
    end
    local literalEnd, contents = skipLiteral(text, at)
    local token = not literalEnd and (text:match("^[%w_]+", at) or text:match("^[=~<>]=", at) or text:sub(at, at))
    after = literalEnd or at + #token
    return at, token or contents, literalEnd ~= nil
  end
end

--- Calls `visit(position, path)` for each `a = `, `t.a = `, `["a"] = ` and `function t.a(`, with the keys of the
--- tables around it in the path. Returns the position of the last `return`.
local function scan(text, visit)
  local outer, lastReturn = { "" }, 1
  local target, targetAt, previous, namesMethod = "", 1, nil, false
  for at, token, quoted in Source.tokens(text) do
    if token and (quoted or token:find("^[%w_]")) then
      local continues = previous == "." or previous == "["
      target, targetAt = (continues and target:sub(-200) or "") .. "." .. token, at
      namesMethod = continues and namesMethod or previous == "function"
      lastReturn = token == "return" and not quoted and at or lastReturn
    elseif token == "=" or token == "(" and namesMethod and target:find("^%..*%.") then
      visit(targetAt, outer[#outer] .. target)
    elseif token == "{" then
      outer[#outer + 1] = outer[#outer]:sub(-200) .. (previous == "=" and target or "")
      target = ""
    elseif token == "}" or token == "," then
      outer[math.max(#outer, 2)] = token == "," and outer[math.max(#outer, 2)] or nil
      target = ""
    end
    previous = token and (quoted and "string" or token) or previous
  end
  return lastReturn
end

--- The position of the last assignment that best matches `path`: the shorter its own path, the better.
local function search(text, path)
  local suffix, best, shortest = "." .. path, nil, math.huge
  local lastReturn = scan(text, function(at, found)
    local _, depth = found:gsub("%.", "")
    if found:sub(-#suffix) == suffix and depth <= shortest then
      best, shortest = at, depth
    end
  end)
  return best, lastReturn
end

---@param text string
---@param position integer
---@return integer
function Source.lineAt(text, position)
  local _, breaks = text:sub(1, position):gsub("\n", "")
  return breaks + 1
end

--- The line that sets the key; failing that, the one that sets the table around it, or the last `return`.
--- Values carry no line, so it reads the text's tokens.
---@param text string
---@param path? string Such as "dash.speed".
---@return integer
function Source.lineOf(text, path)
  path = path or ""
  local at, lastReturn = search(text, path)
  for _, alternative in ipairs({ "%.([^.]+)$", "^(.+)%.", "^([^.]+)%." }) do
    local part = not at and path:match(alternative)
    at = part and search(text, part) or at
  end
  return Source.lineAt(text, at or lastReturn)
end

--- Sizes and times would miss quick saves, so it compares the bytes.
---@class Watch
---@field path string
---@field closed boolean
---@field poll fun(self: Watch): boolean?, string? Given by whoever applies the text, before a script gets the watch.
---@field private seen? string|false The bytes last read; false when the file could not be read.
local Watch = {}
Watch.__index = Watch

--- A watch that has seen nothing yet.
---@param path string
---@return Watch
function Source.watch(path)
  return setmetatable({ path = Check.type("path", path, "string"), closed = false }, Watch)
end

--- The file's cleaned text; false when its bytes are as last seen; or nil and why it cannot be read.
---@return string|false|nil text
---@return string? message
function Watch:read()
  if self.closed then
    return false
  end
  local bytes, message, isLocked = Source.read(self.path, true, self.seen or nil)
  -- The host's reader may have closed the watch. A lock is an editor's, in the middle of a save.
  if self.closed or (bytes or false) == self.seen or isLocked and self.seen then
    return false
  end
  self.seen = bytes or false
  if not bytes then
    return nil, message
  end
  return Source.clean(bytes, self.path)
end

--- Stops watching. What was applied stays.
function Watch:close()
  self.closed, self.seen = true, nil
end

Check.guardMethods(Watch, "a watch")

return Source
