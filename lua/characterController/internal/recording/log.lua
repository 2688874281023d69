--- What a recorder notes, in the order in which it happens, and how that is read back as ticks of entries.
---
--- It is rows of four numbers outside Lua's heap, so that writing makes no garbage: the number of a head, which is an
--- entry's kind and names, and the entry's own numbers, of which a second row has any past the third. An entry of a
--- rarer kind is kept whole, as its own head.
require("characterController.noJit")()

local Entries = require("characterController.internal.recording.entries")
local Format = require("characterController.internal.recording.format")
local Native = require("characterController.native")

local putRow = Native.putRow

--- An entry without its numbers.
---@class Head
---@field [integer] string
---@field log integer The serial of the last log that gave it a number.
---@field number integer

---@class Log
---@field serial integer
---@field blob Blob
---@field rows integer
---@field secondRows integer How many of them go on with an entry.
---@field heads (Head|Entry|false)[]
---@field headCount integer Those past it are an earlier use's.
---@field ticks integer The whole ones.
---@field waiting boolean Whether something has been noted since the last tick or stage began.
---@field extraBytes number The most that heads and data take in a file.
---@field paid? table For `Format.sizeOfEntry`.
local Log = {}

-- In place of a head's number.
local TICK_BEGINS, TICK_ENDS = -1, -2

-- Files have these as integers.
local COUNTS = { hold = true, queue = true }

local serials = 0

--- An empty log.
---@param old? Log One that is not needed any more, to be used again.
---@return Log
function Log.new(old)
  local log = old or { blob = Native.newBlob(), heads = {}, headCount = 0 }
  for i = 1, log.headCount do
    log.heads[i] = false
  end
  serials = serials + 1
  log.serial, log.rows, log.headCount, log.ticks = serials, 0, 0, 0
  log.secondRows, log.waiting, log.extraBytes, log.paid = 0, false, 0, nil
  return log
end

---@param kind string
---@param id? string
---@param name? string
---@return Head
function Log.newHead(kind, id, name)
  return { kind, id, name, log = 0, number = 0 }
end

--- The head of a kind with two names, which is made when it is first asked for.
---@param known table<string, table<string, Head>> One character's, by kind and name.
---@param kind string
---@param id string
---@param name string
---@return Head
function Log.headOf(known, kind, id, name)
  local heads = known[kind] or {}
  known[kind], heads[name] = heads, heads[name] or Log.newHead(kind, id, name)
  return heads[name]
end

---@param log Log
---@param head Head|Entry
---@param bytes number
---@return integer number
local function enlist(log, head, bytes)
  local number = log.headCount + 1
  log.heads[number] = head
  log.headCount, log.extraBytes = number, log.extraBytes + bytes
  return number
end

--- Writes an outcome, or the stage that everything noted so far came before.
---@param log Log
---@param head Head
---@param x? number
---@param y? number
---@param z? number
local function write(log, head, x, y, z)
  if head.log ~= log.serial then
    head.number, head.log = enlist(log, head, Format.sizeOfHead(head)), log.serial
  end
  log.rows = putRow(log.blob, log.rows, head.number, x, y, z)
end

Log.write = write

--- Notes what a script has done, which belongs before the next stage or tick.
---@param log Log
---@param head Head
---@param first? number
---@param second? number
function Log.note(log, head, first, second)
  write(log, head, first, second)
  log.waiting = true
end

--- The same for a whole entry.
---@param log Log
---@param entry Entry
function Log.noteEntry(log, entry)
  log.paid = log.paid or {}
  log.rows = putRow(log.blob, log.rows, enlist(log, entry, Format.sizeOfEntry(entry, log.paid)))
  log.waiting = true
end

--- The same for an entry that cannot be kept, with at most one name, up to seven numbers and no data.
---@param log Log
---@param known table<string, table<string, Head>> By kind and name. It gains this entry's head.
---@param entry Entry
function Log.noteCopy(log, known, entry)
  local kind = Entries[entry[1]]
  local heads, name, first = known[entry[1]] or {}, kind.names > 0 and entry[2] or nil, kind.names + 2
  local head = heads[name or ""] or Log.newHead(entry[1], name)
  known[entry[1]], heads[name or ""] = heads, head
  write(log, head, entry[first], entry[first + 1], entry[first + 2])
  if kind.numbers > 3 then
    log.rows = putRow(log.blob, log.rows, entry[first + 3], entry[first + 4], entry[first + 5], entry[first + 6])
    log.secondRows = log.secondRows + 1
  end
  log.waiting = true
end

---@param log Log
function Log.beginTick(log)
  log.rows = putRow(log.blob, log.rows, TICK_BEGINS)
  log.waiting = false
end

---@param log Log
function Log.endTick(log)
  log.rows = putRow(log.blob, log.rows, TICK_ENDS)
  log.ticks = log.ticks + 1
end

--- What it adds to a file at the most, if its running tick is ended.
---@param log Log
---@return number bytes
---@return integer entries A tick counts as one.
function Log.measure(log)
  local rows = log.rows - log.ticks -- A file has no mark where a tick begins.
  return rows * Format.ENTRY_BYTES + log.extraBytes, rows - log.secondRows
end

--- The entry or the mark that starts at a row, and the row after it.
---@param log Log
---@param row integer
---@return any entryOrMark
---@return integer
local function readAt(log, row)
  local number, x, y, z = Native.getRow(log.blob, row)
  local head = log.heads[number] --[[@as Head?]]
  if not (head and head.number) then
    return head or number, row + 1
  end
  local count = Entries[head[1]].numbers
  ---@type any[]
  local entry = { head[1], head[2], head[3] }
  local numbers = count > 3 and { x, y, z, Native.getRow(log.blob, row + 1) } or { x, y, z }
  for i = 1, count do
    entry[#entry + 1] = COUNTS[head[1]] and math.floor(numbers[i]) or numbers[i]
  end
  return entry, row + (count > 3 and 2 or 1)
end

--- The entries of each whole tick.
---@param logs Log[] Each goes on where the last one stopped.
---@return Entry[][]
function Log.read(logs)
  local ticks, running, waiting = {}, {}, {}
  for _, log in ipairs(logs) do
    local row = 1
    while row <= log.rows do
      local entry, after = readAt(log, row)
      row = after
      if entry == TICK_BEGINS then
        running, waiting = waiting, {}
      elseif type(entry) == "number" then
        ticks[#ticks + 1] = running
      elseif entry[1] == "position" or entry[1] == "mode" then
        running[#running + 1] = entry
      elseif entry[1] == "at" then
        running[#running + 1] = entry
        for _, noted in ipairs(waiting) do
          running[#running + 1] = noted
        end
        waiting = {}
      else
        waiting[#waiting + 1] = entry
      end
    end
  end
  return ticks
end

return Log
