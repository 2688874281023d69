--- Reads the text of a script as editors save it, and notices when it changes.
local Check = require("characterController.internal.base.check")
local Files = require("characterController.internal.base.files")

local Source = {}

--- The most bytes that a script may have.
Source.LIMIT = 1024 * 1024

--- The file's bytes. It stops one past the limit, which `Source.clean` then refuses.
---@param path string
---@return string? bytes
---@return string? message
function Source.read(path)
  -- Small pieces, because this runs every frame.
  return Files.read(path, Source.LIMIT, 1024)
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

--- Sizes and times would miss quick saves, so it compares the bytes.
---@class Watch
---@field path string
---@field closed boolean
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
  local bytes, message = Source.read(self.path)
  if (bytes or false) == self.seen then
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
