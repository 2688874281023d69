--- Reads and writes whole files, and spells the numbers that go in them.
local Native = require("characterController.native")

local Files = {}

local PIECE = 64 * 1024

--- The file's bytes. It stops soon after `limit`, so that the caller can refuse an endless one.
---@param path string
---@param limit integer
---@param piece? integer How many bytes to ask for at once. Each read allocates that many.
---@return string? bytes
---@return string? message
function Files.read(path, limit, piece)
  if not io then
    return nil, ("%s: cannot be read: this Lua has no io library"):format(path)
  end
  local file, problem = io.open(path, "rb")
  if not file then
    return nil, problem
  end
  local pieces, size = {}, 0
  repeat
    local bytes
    bytes, problem = file:read(piece or PIECE)
    pieces[#pieces + 1] = bytes
    size = size + (bytes and #bytes or 0)
  until not bytes or size > limit
  file:close()
  if problem then
    return nil, ("%s: %s"):format(path, problem)
  end
  return pieces[2] and table.concat(pieces) or pieces[1] or ""
end

--- The permissions come first, so that a private file's bytes are never in a public one.
---@param path string
---@param bytes string
---@param replaced string The file whose permissions it takes.
---@return string? problem
local function write(path, bytes, replaced)
  local file, problem = io.open(path, "wb")
  if not file then
    return problem
  end
  problem = Native.takePermissions(file, replaced) or select(2, file:write(bytes))
  local _, closeProblem = file:close()
  return problem or closeProblem
end

--- Windows does not rename onto a file, so there the old one steps aside, and comes back if the new one fails.
---@param from string
---@param to string
---@return string? problem
local function rename(from, to)
  local _, problem = os.rename(from, to)
  local aside = from .. ".old"
  if problem and package.config:sub(1, 1) == "\\" and os.rename(to, aside) then
    _, problem = os.rename(from, to)
    if problem then
      os.rename(aside, to)
    else
      os.remove(aside)
    end
  end
  return problem
end

--- The file that saving to `path` replaces: the one at the end of its links, which need not exist.
---@param path string
---@return string? target
---@return string? problem
function Files.findTarget(path)
  if not (io and os) then
    return nil, "this Lua lacks the io or the os library"
  elseif path == "" or path:find("\0", 1, true) then
    return nil, "that is no file's name"
  end
  return Native.findSavedPath(io.stderr, path)
end

--- Writes a temporary file beside the target and renames it, so that a failure leaves the old file whole. Links to the
--- file and its permissions stay.
---@param path string
---@param bytes string
---@return true? written
---@return string? message
function Files.replace(path, bytes)
  local target, problem = Files.findTarget(path)
  if target then
    -- An address and the time keep two writers apart without disturbing the game's random numbers.
    local temporary = ("%s.%s%x.tmp"):format(target, tostring({}):match("%x+$"), os.time())
    problem = write(temporary, bytes, target) or rename(temporary, target)
    if not problem then
      return true
    end
    os.remove(temporary)
  end
  return nil, ("%s: cannot be written: %s"):format(path, tostring(problem):match("([^:]*)$"):match("^%s*(.*)"))
end

--- A number with a decimal point, whatever the host's locale.
---@param value number
---@param format? string As for `string.format`. Without it, the text reads back as exactly `value`.
---@return string
function Files.spellNumber(value, format)
  format = format or (tonumber(("%.14g"):format(value)) == value and "%.14g" or "%.17g")
  return (format:format(value):gsub("(%d)[^%de]+(%d)", "%1.%2"))
end

return Files
