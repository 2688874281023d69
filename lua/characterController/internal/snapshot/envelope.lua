--- A snapshot's outside: a line with the format's version, the size and the checksum, and then the encoded data.
local Check = require("characterController.internal.base.check")
local Codec = require("characterController.internal.base.codec")

local Envelope = {}

local MAGIC, VERSION = "CCSNAP ", 1

---@param data table
---@return string
function Envelope.seal(data)
  local bytes = Codec.encode(data, "snapshot", true)
  return ("%s%d %d %s\n"):format(MAGIC, VERSION, #bytes, Codec.hash(bytes)) .. bytes
end

---@param snapshot any
---@return any data
function Envelope.open(snapshot)
  Check.type("snapshot", snapshot, "string")
  local version = snapshot:match("^" .. MAGIC .. "([1-9]%d*) ")
  local size, checksum, start = snapshot:match("^" .. MAGIC .. "[1-9]%d* (%d+) (%x+)\n()")
  if snapshot:sub(1, #MAGIC) ~= MAGIC:sub(1, #snapshot) then
    Check.fail("snapshot: expected a string from sim:snapshot, got another")
  elseif version and tonumber(version) > VERSION then
    Check.fail("snapshot: it has version %s of the format, and this release reads up to %d", version:sub(1, 9), VERSION)
  elseif not start then
    Check.fail("snapshot: its first line is truncated or corrupt")
  end
  local bytes = snapshot:sub(start)
  if #bytes < tonumber(size) then
    Check.fail("snapshot: it is truncated: %d of its %s bytes are there", #bytes, size:sub(1, 20))
  elseif #bytes > tonumber(size) or Codec.hash(bytes) ~= checksum then
    Check.fail("snapshot: it is corrupt: the checksum does not match")
  end
  local data, problem = Codec.decode(bytes)
  if problem then
    Check.fail("snapshot: it is corrupt: %s", problem)
  end
  return data
end

return Envelope
