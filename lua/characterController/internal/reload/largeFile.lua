--- Tells when a file that may be too large to read on every frame has been saved.
---
--- It goes by the file's status, and reads the bytes when that changes. Two saves in one step of the file system's
--- clock may leave it equal, so it also reads the bytes until that step is surely over. Without times it never is.
require("characterController.noJit")()

local Files = require("characterController.internal.base.files")
local Native = require("characterController.native")

--- What a file held.
---@class FileContents
---@field digest string Equal for equal bytes. It is empty for a file that could not be read.
---@field version? string It stands for the file's identity, size and times.
---@field isTimed? boolean Whether a save of the same bytes changes `version`.
---@field size number
---@field tail string Its last few lines.

---@class LargeFile
---@field path string
---@field contents FileContents As last read.
---@field problem? string Why its status cannot be had, so that it cannot be watched.
---@field private doubtUntil? number Until then, a save might not change the status.
---@field private bytes? string Kept while that lasts, as they are much quicker to compare than to hash.
local LargeFile = {}
LargeFile.__index = LargeFile

-- Seconds: the longest step of a file's times. Kernels take 16 ms at most, exFAT 10 ms, and FAT 2 s.
local STEP_SECONDS = { fine = 0.03, seconds = 2.03, unknown = math.huge }
local TAIL = 4096
local MOST_BYTES = 1024 * 1024 * 1024 -- No level is larger, so the bytes of such a file do not matter.
local UNREADABLE = { digest = "", size = 0, tail = "" }

--- Takes in the bytes as they are now, unless another program has locked them.
---@private
---@param status FileStatus
---@return boolean taken
function LargeFile:read(status)
  local contents = { digest = status.version, size = status.size, tail = "" }
  if status.size <= MOST_BYTES then
    local bytes, _, isLocked = Files.read(self.path, MOST_BYTES, true)
    if isLocked then
      return false
    end
    local digest = bytes and (bytes == self.bytes and self.contents.digest or Native.hash(bytes)) or ""
    contents = { digest = digest, size = #(bytes or ""), tail = (bytes or ""):sub(-TAIL) }
    self.bytes = bytes
  else
    self.bytes = nil
  end
  contents.version, contents.isTimed = status.version, status.step ~= "unknown"
  self.contents = contents
  return true
end

--- Brings `contents` up to date.
---@param sparing? boolean Whether to put off a read that only a doubt of seconds or more calls for.
---@return boolean settled False while the file is being written.
function LargeFile:refresh(sparing)
  local status, problem = Files.describe(self.path)
  local now, doubtUntil = Native.getSteadySeconds(), self.doubtUntil
  self.problem = problem
  if not status then
    self.contents, self.doubtUntil, self.bytes = UNREADABLE, nil, nil
    return true
  elseif status.version ~= self.contents.version then
    doubtUntil = now + STEP_SECONDS[status.step]
  elseif not doubtUntil or sparing and status.step ~= "fine" then
    return true
  end
  if not self:read(status) then
    return false
  end
  -- A read that failed says nothing of the next, which the status may not announce.
  local isInDoubt = now < doubtUntil or self.contents.digest == ""
  self.doubtUntil, self.bytes = isInDoubt and doubtUntil or nil, isInDoubt and self.bytes or nil
  local after = Files.describe(self.path)
  return after ~= nil and after.version == status.version
end

---@param path string
---@return LargeFile
function LargeFile.new(path)
  local file = setmetatable({ path = path, contents = UNREADABLE }, LargeFile)
  file:refresh()
  return file
end

return LargeFile
