--- Finds the line on which a script's text sets a key. Values carry no line, so it reads the text's tokens.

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

--- Iterates over `position, token, quoted`.
local function tokens(text)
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

--- Calls `visit(position, path)` for each `a = `, `t.a = ` and `["a"] = `, with the keys of the tables around it in
--- the path. Returns the position of the last `return`.
local function scan(text, visit)
  local outer, lastReturn = { "" }, 1
  local target, targetAt, previous = "", 1, nil
  for at, token, quoted in tokens(text) do
    if token and (quoted or token:find("^[%w_]")) then
      local continues = previous == "." or previous == "["
      target, targetAt = (continues and target:sub(-200) or "") .. "." .. token, at
      lastReturn = token == "return" and not quoted and at or lastReturn
    elseif token == "=" then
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

--- The line that sets the key; failing that, the one that sets the table around it, or the last `return`.
---@param text string
---@param path? string Such as "dash.speed".
---@return integer
return function(text, path)
  path = path or ""
  local at, lastReturn = search(text, path)
  for _, alternative in ipairs({ "%.([^.]+)$", "^(.+)%.", "^([^.]+)%." }) do
    local part = not at and path:match(alternative)
    at = part and search(text, part) or at
  end
  local _, breaks = text:sub(1, at or lastReturn):gsub("\n", "")
  return breaks + 1
end
