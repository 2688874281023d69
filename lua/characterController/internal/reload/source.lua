--- Reads the text of a script as editors save it.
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

return Source
