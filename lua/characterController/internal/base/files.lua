--- Reads and writes whole files, and spells the numbers that go in them.
---
--- Every path goes to the host's reader if it has given one, and else to the system.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Native = require("characterController.native")

local Files = {}

--- A host's functions, made safe to call. Each gives nil and a cause for any fault of the host's.
---@class GuardedReader
---@field read fun(path: string): string?, string?
---@field describe fun(path: string): FileStatus?, string?
---@field replace fun(path: string, bytes: string): true?, string?
---@field thread? thread The one that the host's function last ran in.

--- What is known of a file without reading it.
---@class FileStatus
---@field version string A save changes it, unless that comes within `step` of the last.
---@field size number 0 if it is unknown.
---@field step "fine"|"seconds"|"unknown" That of the file's times.

local NO_NAME, NO_IO = "that is no file's name", "this Lua has no io library"
local RESTRICTED = "this Lua's io.open is restricted: give the library a reader with Files.setReader"

---@type SystemFiles?
local system

--- The system's files, unless the host has kept its scripts from opening any.
---@return SystemFiles?
---@return string? cause
local function getSystem()
  if not (io and io.open) then
    return nil, NO_IO
  end
  if not system then
    local opened, proof = pcall(io.open, Native.getNullDevice(), "r+b") -- A host's own may raise its refusal.
    system = opened and Native.getSystemFiles(proof) or nil
  end
  return system, not system and RESTRICTED or nil
end

--- Raises an error inside the host's reader, which would otherwise call itself without end.
---@return GuardedReader?
local function getReader()
  local reader = Native.getFileReader()
  local status = reader and reader.thread and coroutine.status(reader.thread)
  if status == "running" or status == "normal" then
    Check.fail("the file reader cannot make a call that uses files")
  end
  return reader
end

---@param problem any
---@return string
local function describeProblem(problem)
  return type(problem) == "string" and problem or Check.describe(problem)
end

--- Calls a function of the host's in a coroutine of its own, where a yield cannot leave the library half way.
---@param reader GuardedReader
---@param fn function
---@return string? fault
---@return any ... Its first two results.
local function callHost(reader, fn, ...)
  local thread = coroutine.create(fn)
  reader.thread = thread
  local resumed, first, second = coroutine.resume(thread, ...)
  local yielded = coroutine.status(thread) == "suspended"
  reader.thread = nil
  local close = rawget(coroutine, "close") -- LuaJIT has nothing to close.
  if close then
    close(thread)
  end
  if not resumed then
    return "the file reader failed: " .. describeProblem(first)
  end
  return yielded and "the file reader cannot yield" or nil, first, second
end

---@param info table
---@return FileStatus
local function statusOf(info)
  local size, time = rawget(info, "size"), rawget(info, "modtime")
  size, time = Check.isFinite(size) and size or 0, Check.isFinite(time) and time > 0 and time
  return { version = ("%.17g %.17g"):format(size, time or 0), size = size, step = time and "seconds" or "unknown" }
end

---@param read function
---@param getInfo? function
---@param write? function
---@return GuardedReader
local function guard(read, getInfo, write)
  local reader = {}

  function reader.read(path)
    getReader() -- The level code comes straight here.
    local fault, bytes, cause = callHost(reader, read, path)
    if fault then
      return nil, fault
    elseif type(bytes) == "string" then
      return bytes
    elseif bytes then
      return nil, Check.mismatch("the file reader", "it to return a string, or nil and a message", bytes)
    end
    return nil, cause == nil and "the file reader has no such file" or describeProblem(cause)
  end

  function reader.describe(path)
    local fault, info
    if getInfo then
      fault, info = callHost(reader, getInfo, path)
    end
    if fault or info and type(info) ~= "table" then
      return nil, fault or Check.mismatch("the file reader's getInfo", "it to return a table or nil", info)
    end
    return statusOf(info or {})
  end

  function reader.replace(path, bytes)
    if not write then
      return nil, "the file reader has no write function"
    end
    local fault, written, cause = callHost(reader, write, path, bytes)
    if fault or written == false or written == nil and cause ~= nil then
      return nil, fault or cause == nil and "the file reader refused it" or describeProblem(cause)
    end
    return true
  end

  return reader
end

--- Takes the host's functions, or with none goes back to the system.
---@param read? function
---@param getInfo? function
---@param write? function
function Files.setReader(read, getInfo, write)
  getReader()
  Native.setFileReader(read and guard(read, getInfo, write))
end

--- What has the file at `path`, or nil and why nothing can.
---@param path string
---@return (GuardedReader|SystemFiles)?
---@return string? cause
local function findOwner(path)
  if path == "" or path:find("\0", 1, true) then
    return nil, NO_NAME
  end
  local reader = getReader()
  if reader then
    return reader
  end
  return getSystem()
end

--- The file's bytes. It may stop soon after `limit`, so that the caller can refuse an endless one.
---@param path string
---@param limit integer
---@param atOnce? boolean Whether to refuse a pipe or a device, which may keep it waiting.
---@param known? string What it held last time. If one of the system's still does, no new string is made.
---@return string? bytes
---@return string? message
---@return boolean? isLocked Whether it failed only as another program keeps readers out for now.
function Files.read(path, limit, atOnce, known)
  local owner, cause = findOwner(path)
  if not owner then
    return nil, ("%s: cannot be read: %s"):format(path, cause)
  elseif known and system and owner == system and system.holds(path, known) then
    return known
  end
  local bytes, problem, isLocked = owner.read(path, limit, not atOnce)
  if bytes then
    return bytes
  end
  return nil, ("%s: %s"):format(path, problem), isLocked
end

--- Gives nothing for what is surely no regular file, and nil and a cause if it cannot tell.
---@param path string
---@return FileStatus?
---@return string? cause
function Files.describe(path)
  local owner, cause = findOwner(path)
  if not owner then
    return nil, cause
  elseif owner ~= system then
    ---@cast owner GuardedReader
    return owner.describe(path)
  end
  ---@cast owner SystemFiles
  local version, size, isCoarse = owner.describe(path)
  return version and { version = version, size = size, step = isCoarse and "seconds" or "fine" }
end

--- Whether a program has the file open for writing, as far as the system tells.
---@param path string
---@return boolean
function Files.hasWriter(path)
  return system ~= nil and findOwner(path) == system and system.hasWriter(path)
end

--- The file that saving to `path` replaces: the one at the end of its links, which need not exist.
---@param path string
---@return string
function Files.findTarget(path)
  return findOwner(path) == system and system and system.findTarget(path) or path
end

--- On the system's files, a failure leaves the old file whole, and links to the file and its permissions stay.
---@param path string
---@param bytes string
---@return true? written
---@return string? message
function Files.replace(path, bytes)
  local owner, cause = findOwner(path)
  if cause == NO_IO or owner and owner == system and not (os and os.rename) then
    cause = "this Lua lacks the io or the os library"
  elseif owner then
    cause = select(2, owner.replace(path, bytes))
  end
  if cause then
    return nil, ("%s: cannot be written: %s"):format(path, cause)
  end
  return true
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
