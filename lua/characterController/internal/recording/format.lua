--- A recording's file: a line with the version, the length and the checksum of the rest, which is encoded plain data.
local Codec = require("characterController.internal.base.codec")
local Packing = require("characterController.internal.recording.packing")

local Format = { VERSION = 1, MOST_BYTES = 64 * 1024 * 1024, MOST_ENTRIES = Packing.MOST_ENTRIES }

--- LuaJIT has one kind of number, so nothing is lost when it writes the whole ones short.
local HAS_INTEGERS = rawget(math, "type") ~= nil

local MAGIC = "characterController recording "
local LONGEST_HEADER = #MAGIC + 40
local TOO_LARGE = "the recording is too large: the limit is 64 MiB"

---@param start Start
---@param entries Entry[][]
---@return string? bytes
---@return string? message
function Format.encode(start, entries)
  local encoded, body = pcall(function()
    return Codec.encode(Packing.pack(start, entries), "recording", HAS_INTEGERS)
  end)
  if not encoded then
    return nil, "the recording cannot be stored: " .. tostring(body)
  end
  local bytes = ("%s%d %d %s\n"):format(MAGIC, Format.VERSION, #body, Codec.hash(body)) .. body
  if #bytes > Format.MOST_BYTES then
    return nil, TOO_LARGE
  end
  return bytes
end

--- What follows the first line, if that vouches for it.
---@param bytes string
---@return string? body
---@return string? message
local function unwrap(bytes)
  if bytes == "" then
    return nil, "the recording is empty"
  elseif bytes:sub(1, #MAGIC) ~= MAGIC:sub(1, #bytes) then
    return nil, "this is not a recording"
  end
  local header = bytes:sub(#MAGIC + 1, LONGEST_HEADER)
  local version = header:match("^([1-9]%d*) ")
  if version and tonumber(version) > Format.VERSION then
    return nil, ("the recording has version %s, newer than this release's %d"):format(version, Format.VERSION)
  elseif #bytes > Format.MOST_BYTES then
    return nil, TOO_LARGE
  elseif #bytes < LONGEST_HEADER and header:find("^[%x ]*$") then
    return nil, "the recording is truncated: it ends in its first line"
  end
  local length, checksum, after = header:match("^[1-9]%d* (%d+) (%x+)\n()")
  if not length then
    return nil, "the recording is corrupt: its first line is damaged"
  end
  local body = bytes:sub(#MAGIC + after)
  if Codec.hash(body) == checksum then
    return #body == tonumber(length) and body or nil, "the recording is corrupt: its first line is damaged"
  elseif #body < tonumber(length) then
    return nil, ("the recording is truncated: it has %d of %s bytes of data"):format(#body, length)
  end
  return nil, "the recording is corrupt: its checksum does not match"
end

---@param bytes string
---@return Start? start
---@return any entriesOrMessage
function Format.decode(bytes)
  local body, problem = unwrap(bytes)
  if not body then
    return nil, problem
  end
  local data, fault = Codec.decode(body)
  if not fault then
    local unpacked, start, entries = pcall(Packing.unpack, data)
    if unpacked then
      return start, entries
    end
    fault = tostring(start)
  end
  return nil, "the recording is corrupt: " .. fault
end

return Format
