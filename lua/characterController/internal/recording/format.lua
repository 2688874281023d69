--- A recording's file: a line with the version, the length and the checksum of the rest, which is encoded plain data.
---
--- The ticks are packed into one flat list. An entry's kind and names are its head, and each head is stored once.
--- The list has the head's number, the entry's numbers and its data; `true` stands for the number that the last entry
--- with that head had. A 0 ends a tick. Bodies that share a shape have its number in `shapes`, which may be left out.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Entries = require("characterController.internal.recording.entries")
local Native = require("characterController.native")
local Presets = require("characterController.internal.tuning.presets")
local Shapes = require("characterController.internal.recording.shapes")

local Format = { VERSION = 2, MOST_BYTES = 64 * 1024 * 1024, MOST_ENTRIES = 1000000 }

--- LuaJIT has one kind of number, so nothing is lost when it writes the whole ones short.
local HAS_INTEGERS = rawget(math, "type") ~= nil

local MAGIC = "characterController recording "
local LONGEST_HEADER = #MAGIC + 40
local TOO_LARGE = "the recording is too large: the limit is 64 MiB"

-- The one release whose recordings do not name it.
local FIRST_RELEASE = "0.1.0"

local END_OF_TICK, SAME = 0, true

--- Unlike `==`, it tells 0 from -0.
local function identical(a, b)
  return a == b and (a ~= 0 or 1 / a == 1 / b)
end

---@param packed { heads: string[][], stream: any[] }
---@param known table<string, { number: integer, last: Entry }>
---@param entry Entry
local function packEntry(packed, known, entry)
  local kind, stream = Entries[entry[1]], packed.stream
  local key = table.concat(entry, "\0", 1, 1 + kind.names)
  if not known[key] then
    table.insert(packed.heads, { entry[1], kind.names > 0 and entry[2] or nil, kind.names > 1 and entry[3] or nil })
    known[key] = { number = #packed.heads, last = {} }
  end
  local head = known[key]
  stream[#stream + 1] = head.number
  for i = 2 + kind.names, #entry do
    stream[#stream + 1] = type(entry[i]) == "number" and identical(entry[i], head.last[i]) and SAME or entry[i]
  end
  head.last = entry
end

---@param start Start
---@param ticks Entry[][]
---@return table
local function packTicks(start, ticks)
  local packed, known, size = { start = Data.shallow(start), heads = {}, stream = {} }, {}, 0
  local shapes = { list = {}, numbers = {} }
  packed.start.bodies, packed.start.lineage = start.bodies and {}, nil
  for _, id in ipairs(Data.sortedKeys(start.bodies or {})) do
    packed.start.bodies[id] = Shapes.pack(shapes, start.bodies[id])
  end
  for _, entries in ipairs(ticks) do
    for _, entry in ipairs(entries) do
      packEntry(packed, known, entry[1] == "add" and { "add", entry[2], Shapes.pack(shapes, entry[3]) } or entry)
    end
    table.insert(packed.stream, END_OF_TICK)
    size = size + #entries + 1
  end
  if size > Format.MOST_ENTRIES then
    error(("it has more than %d entries"):format(Format.MOST_ENTRIES), 0)
  end
  packed.shapes = shapes.list[1] and shapes.list
  return packed
end

local function demand(holds, name, wanted, value)
  if not holds then
    error(Check.mismatch(name, wanted, value), 0)
  end
end

local function typed(name, value, kind)
  demand(type(value) == kind, name, "a " .. kind, value)
  return value
end

local function checkMap(name, map, kind)
  for key, item in pairs(typed(name, map, "table")) do
    typed(name .. "." .. typed("a key of " .. name, key, "string"), item, kind)
  end
end

--- A file must not be able to make the world open another.
local function checkNoFile(name, definition)
  demand(definition.file == nil, name .. "'s file", "nothing", definition.file)
  return definition
end

---@return Shape[]
local function readShapes(stored)
  local shapes = {}
  for number, shape in ipairs(typed("shapes", Check.default(stored, {}), "table")) do
    shapes[number] = Shapes.build(checkNoFile("a shape", typed("a shape", shape, "table")))
  end
  return shapes
end

--- Gives a body its shared shape. The world checks the rest.
local function readBody(id, body, shapes)
  demand(body.id == id, "a body's id", Check.describe(id), body.id)
  checkNoFile("a body", body)
  if type(body.shape) == "number" then
    demand(shapes[body.shape], "a body's shape", "the number of a stored one", body.shape)
    body.shape = shapes[body.shape]
  end
end

--- It also fills in what an earlier release left out.
local function readStart(start, shapes)
  local rate = typed("start", start, "table").tickRate
  demand(Check.isFinite(rate) and rate >= 1 and rate <= 10000, "tickRate", "a number from 1 to 10000", rate)
  local release = typed("release", Check.default(start.release, FIRST_RELEASE), "string")
  demand(#release <= 64 and release:find("^%d[%w.+-]*$"), "release", "a version such as 0.1.0", release)
  start.release, start.lineage = release, nil
  typed("stepWorld", start.stepWorld, "boolean")
  typed("snapshot", start.snapshot, "string")
  checkMap("gravity", start.gravity, "number")
  for _, name in ipairs({ "actions", "modes", "recorded" }) do
    checkMap(name, start[name], "boolean")
  end
  checkMap("layers", start.layers, "table")
  for id, layers in pairs(start.layers) do
    checkMap("layers." .. id, layers, "table")
  end
  checkMap("bodies", Check.default(start.bodies, {}), "table")
  for id, body in pairs(start.bodies or {}) do
    readBody(id, body, shapes)
  end
end

--- The entry whose head's number is at `place`, and the place after it.
---@return Entry
---@return integer
local function unpackEntry(packed, lasts, place)
  local stream = packed.stream
  local head = typed("a head", packed.heads[stream[place]], "table")
  local kind, entry, last = Entries[head[1] or false], { head[1] }, lasts[head] or {}
  demand(kind, "an entry", "a known kind", head[1])
  for i = 2, 1 + kind.names do
    entry[i] = typed("a name", head[i], "string")
  end
  for i = 1, kind.numbers do
    local value = stream[place + i] == SAME and last[#entry + 1] or stream[place + i]
    demand(Check.isFinite(value), head[1], "a finite number", value)
    entry[#entry + 1] = value
  end
  place = place + kind.numbers + 1
  if kind.data then
    entry[#entry + 1], place = typed(head[1], stream[place], kind.data), place + 1
  end
  if head[1] == "add" then
    readBody(entry[2], entry[3], packed.shapes)
  end
  lasts[head] = entry
  return entry, place
end

--- The first release's presets all faced the view.
---@param start Start
---@param ticks Entry[][]
local function upgradeLayers(start, ticks)
  for _, layers in pairs(start.layers) do
    for _, layer in pairs(layers) do
      Presets.upgradeLayer(layer)
    end
  end
  for _, entries in ipairs(ticks) do
    for _, entry in ipairs(entries) do
      if entry[1] == "spawn" or entry[1] == "layer" then
        Presets.upgradeLayer(entry[#entry])
      end
    end
  end
end

--- Raises an error that says what is wrong, unless `packed` has the form that `packTicks` gives.
---@param packed any
---@return Start
---@return Entry[][]
local function unpackTicks(packed)
  packed.shapes = readShapes(typed("data", packed, "table").shapes)
  readStart(packed.start, packed.shapes)
  typed("heads", packed.heads, "table")
  local stream = typed("stream", packed.stream, "table")
  local ticks, entries, lasts, place, size = {}, {}, {}, 1, 0
  while stream[place] ~= nil do
    size = size + 1
    demand(size <= Format.MOST_ENTRIES, "entries", "at most " .. Format.MOST_ENTRIES, size)
    if stream[place] == END_OF_TICK then
      ticks[#ticks + 1], entries, place = entries, {}, place + 1
    else
      entries[#entries + 1], place = unpackEntry(packed, lasts, place)
    end
  end
  demand(entries[1] == nil, "the last tick", "an end", nil)
  if packed.start.release == FIRST_RELEASE then
    upgradeLayers(packed.start, ticks)
  end
  return packed.start, ticks
end

---@param start Start
---@param entries Entry[][]
---@return string? bytes
---@return string? message
function Format.encode(start, entries)
  local encoded, body = pcall(function()
    return Data.encode(packTicks(start, entries), "recording", HAS_INTEGERS)
  end)
  if not encoded then
    return nil, "the recording cannot be stored: " .. tostring(body)
  end
  local bytes = ("%s%d %d %s\n"):format(MAGIC, Format.VERSION, #body, Data.hash(body)) .. body
  if #bytes > Format.MOST_BYTES then
    return nil, TOO_LARGE
  end
  return bytes
end

-- The most bytes of a number, or of the tag and length of a string or a table; and of the first line and the outer
-- table.
local LONGEST_VALUE, FRAME = 11, 256

--- The most bytes that each body, and each set of them, takes. Neither is changed once a recording holds it.
local bodySizes = setmetatable({}, { __mode = "k" })

---@param value any
---@return number
local function sizeOf(value)
  local bytes = type(value) == "string" and value or Native.encode(value, "value", HAS_INTEGERS)
  return bytes and #bytes + LONGEST_VALUE or math.huge
end

--- The most bytes that a body takes, with its shared shape if it is the first to have that.
---@param body BodyDef
---@param paid table<Shape, true> The shapes that earlier bodies have paid for. It gains this one's.
---@return number
local function sizeOfBody(body, paid)
  local shape = Shapes.of(body)
  if not bodySizes[body] then
    local plain = Data.shallow(body) --[[@as table]]
    plain.shape = shape and Format.MOST_BYTES or body.shape -- No shape has a longer number.
    bodySizes[body] = sizeOf(plain)
  end
  if not shape or paid[shape] then
    return bodySizes[body]
  end
  paid[shape] = true
  return bodySizes[body] + Shapes.sizeOf(shape)
end

--- The most bytes that a file of no ticks takes.
---@param start Start
---@return number
function Format.sizeOfStart(start)
  local rest, bodies = Data.shallow(start), start.bodies or {}
  rest.bodies = nil
  if not bodySizes[bodies] then
    local sum, paid = 0, {}
    for id, body in pairs(bodies) do
      sum = sum + sizeOf(id) + sizeOfBody(body, paid)
    end
    bodySizes[bodies] = sum
  end
  return FRAME + sizeOf(rest) + bodySizes[bodies]
end

--- The most bytes of the end of a tick, or of an entry with up to three numbers and no data, apart from its head.
Format.ENTRY_BYTES = 4 * LONGEST_VALUE

--- The most bytes that an entry's head takes, which a file holds once.
---@param entry Entry|Head
---@return number
function Format.sizeOfHead(entry)
  local size = 4 * LONGEST_VALUE
  for i = 1, 1 + Entries[entry[1]].names do
    size = size + #entry[i]
  end
  return size
end

--- The most bytes that an entry adds to `ENTRY_BYTES`.
---@param entry Entry
---@param paid table The shapes and, as a tree of their words, the heads that are paid for. It gains this entry's.
---@return number
function Format.sizeOfEntry(entry, paid)
  local kind, known, isNew = Entries[entry[1]], paid, false
  for i = 1, 1 + kind.names do
    isNew = not known[entry[i]]
    known[entry[i]] = known[entry[i]] or {}
    known = known[entry[i]]
  end
  local data = entry[1] == "add" and sizeOfBody(entry[3], paid) or kind.data and sizeOf(entry[#entry]) or 0
  return (isNew and Format.sizeOfHead(entry) or 0) + math.max(kind.numbers - 3, 0) * LONGEST_VALUE + data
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
  if Data.hash(body) == checksum then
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
  local data, fault = Data.decode(body)
  if not fault then
    local unpacked, start, entries = pcall(unpackTicks, data)
    if unpacked then
      return start, entries
    end
    fault = tostring(start)
  end
  return nil, "the recording is corrupt: " .. fault
end

return Format
