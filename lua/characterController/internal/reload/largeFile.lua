--- Tells when a file that is too large to read on every frame has been saved.
---
--- It goes by the file's identity, size and times, and reads the bytes only when those change. Two saves in one step
--- of the file system's clock may leave them all equal, so it also reads the bytes until that step is surely over.
local Native = require("characterController.native")

--- What a file held.
---@class FileContents
---@field digest string Equal for equal bytes. It is empty for a file that could not be read.
---@field status? string It stands for the file's identity, size and times.
---@field size integer
---@field tail string Its last few lines.

---@class LargeFile
---@field path string
---@field contents FileContents As last read.
---@field private doubtUntil? number Until then, a save might not change the status.
local LargeFile = {}
LargeFile.__index = LargeFile

-- Seconds: the longest step of a file's times. Kernels take 16 ms at most, exFAT 10 ms, and FAT 2 s.
local FINE_STEP, COARSE_STEP = 0.03, 2.03
local PIECE, TAIL = 256 * 1024, 4096
local MOST_BYTES = 2 ^ 30 -- No level is larger, so the bytes of such a file do not matter.
local UNREADABLE = { digest = "", size = 0, tail = "" }

---@param file file*
---@param status string
---@return FileContents
local function read(file, status)
  local size = file:seek("end") or 0
  file:seek("set")
  if size > MOST_BYTES then
    return { digest = status, status = status, size = size, tail = "" }
  end
  local digest, tail, piece = Native.hash(""), "", file:read(PIECE)
  while piece do
    digest, tail = Native.hash(digest .. Native.hash(piece)), (tail .. piece:sub(-TAIL)):sub(-TAIL)
    piece = file:read(PIECE)
  end
  return { digest = digest, status = status, size = size, tail = tail }
end

--- Takes in the file as it is now.
---@private
---@param file? file*
---@return boolean settled False if it was written while it was read.
function LargeFile:look(file)
  local status, isCoarse, now = Native.describeFile(file)
  if not status then
    self.contents, self.doubtUntil = UNREADABLE, nil
    return true
  elseif status ~= self.contents.status then
    self.doubtUntil = now + (isCoarse and COARSE_STEP or FINE_STEP)
  elseif not self.doubtUntil then
    return true
  end
  self.contents = read(file --[[@as file*]], status)
  self.doubtUntil = now < self.doubtUntil and self.doubtUntil or nil
  return Native.describeFile(file) == status
end

---@param path string
---@return file*?
local function open(path)
  local isRegular = Native.findSavedPath(io.stderr, path) -- Opening a pipe would wait for its writer.
  return isRegular and io.open(path, "rb") or nil
end

--- Whether a program has it open for writing, as far as the system tells.
---@return boolean
function LargeFile:hasWriter()
  local file = open(self.path)
  local hasWriter = file ~= nil and Native.hasWriter(file)
  if file then
    file:close()
  end
  return hasWriter
end

--- Brings `contents` up to date.
---@return boolean settled False while the file is being written.
function LargeFile:refresh()
  local file = open(self.path)
  local settled = self:look(file)
  if file then
    file:close()
  end
  return settled
end

---@param path string
---@return LargeFile
function LargeFile.new(path)
  local file = setmetatable({ path = path, contents = UNREADABLE }, LargeFile)
  file:refresh()
  return file
end

return LargeFile
