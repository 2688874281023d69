--- The messages between a client and the server. A packet is a token, a checksum, a kind and that kind's fields.
---
---   client                        server
---   hello    ------------------>            under a token that the client made up
---            <------------------  invite    with the token for all that follows
---   input    ------------------>            every tick; the first one joins the game
---            <------------------  state     20 times a second: the client's own character
---            <------------------  scene     20 times a second: everything else
---   goodbye  <----------------->  goodbye
---
--- Nothing is sent again on request. Each packet makes the earlier ones of its kind needless, so any may be lost.
local Codec = require("examples.netcode.codec")
local Game = require("examples.netcode.game")

local Protocol = {
  --- The most bytes in a packet. This passes any real network whole.
  MAX_PACKET = 1200,
  --- The bytes that IPv4 and UDP add to each.
  HEADERS = 28,
  --- The seconds of silence after which either end gives up.
  TIMEOUT = 5,
  --- The ticks for which states and commands are kept, and so the most that a client can be ahead.
  HISTORY = 120,
  --- The longest run of lost inputs that a client's clock allows for, in ticks.
  MAX_GAP = 8,
  --- The ticks that a client stays ahead on top of that.
  MARGIN = 4,
  MAX_ROCKETS = 32,
  -- The reasons for a goodbye.
  LEFT = 0,
  FULL = 1,
  SILENT = 2,
  CLOSED = 3,
}

--- The commands in an input. Any older one would come too late.
Protocol.REDUNDANCY = Protocol.MAX_GAP + Protocol.MARGIN

-- It seeds the checksum, so raising it makes strangers of all older programs.
local VERSION = 1
local TOKEN_SIZE = 8

-- The shots or blasts in a scene, so that it fits in a packet. Any more take effect but are not drawn.
local MAX_EFFECTS = 16

local number, list, record = Codec.number, Codec.list, Codec.record
local BYTE, WORD = number(1), number(4)
local METRES = number(2, 1 / 256, -128)
local POINT = record({ { "x", METRES }, { "y", METRES }, { "z", METRES } })

---@class netcode.Command
---@field input string From `input:capture`.
---@field viewDelay number How many ticks in the past the player saw the others.

local COMMAND = record({ { "input", Codec.STRING }, { "viewDelay", number(2, 1 / 64) } })

---@class netcode.Input
---@field stamp integer The client's own time, in ticks.
---@field confirmed integer The tick of the newest state that it has, or 0.
---@field tick integer That of the first command. Each of the others is a tick older.
---@field commands netcode.Command[]

local INPUT = record({
  { "stamp", WORD },
  { "confirmed", WORD },
  { "tick", WORD },
  { "commands", list(COMMAND, Protocol.REDUNDANCY) },
})

---@class netcode.State
---@field tick integer
---@field slot integer
---@field lateness integer The most that the server's tick has lately been past the newest `stamp`.
---@field echo integer The newest `stamp`, plus the ticks that the server has had it for.
---@field knocks integer How often the server has thrown the player about, modulo 256.
---@field checksum integer Of the whole state.
---@field base integer The tick of the state that `bytes` is a difference from, or 0.
---@field bytes string From `saveState`.

local STATE = record({
  { "tick", WORD },
  { "slot", BYTE },
  { "lateness", number(4, 1, -2147483648) },
  { "echo", WORD },
  { "knocks", BYTE },
  { "checksum", WORD },
  { "base", WORD },
  { "bytes", Codec.STRING },
})

---@class netcode.Pose
---@field slot integer
---@field position Vec3
---@field facing number From 0 to 360.
---@field height number

local POSE = record({
  { "slot", BYTE },
  { "position", POINT },
  { "facing", number(1, 360 / 255) },
  { "height", number(1, 1 / 100) },
})

---@class netcode.Shot
---@field shooter integer
---@field victim? integer 0 on the wire for a miss.
---@field from Vec3
---@field to Vec3
---@field age? number On a client, the seconds since it came.

local SHOT = record({ { "shooter", BYTE }, { "victim", BYTE }, { "from", POINT }, { "to", POINT } })

---@class netcode.Blast
---@field position Vec3
---@field age? number

local BLAST = record({ { "position", POINT } })

---@class netcode.SceneMessage
---@field tick integer
---@field players netcode.Pose[]
---@field rockets { serial: integer, position: Vec3 }[]
---@field shots netcode.Shot[] Those since the last scene.
---@field blasts netcode.Blast[]

local SCENE = record({
  { "tick", WORD },
  { "players", list(POSE, Game.MAX_PLAYERS) },
  { "rockets", list(record({ { "serial", number(2) }, { "position", POINT } }), Protocol.MAX_ROCKETS) },
  { "shots", list(SHOT, MAX_EFFECTS) },
  { "blasts", list(BLAST, MAX_EFFECTS) },
})

local KINDS = {
  { name = "hello", codec = record({}) },
  { name = "invite", codec = record({ { "token", Codec.STRING } }) },
  { name = "input", codec = INPUT },
  { name = "state", codec = STATE },
  { name = "scene", codec = SCENE },
  { name = "goodbye", codec = record({ { "reason", BYTE } }) },
}

local NUMBERS = {}
for index, kind in ipairs(KINDS) do
  NUMBERS[kind.name] = index
end

--- A token that others cannot guess, where the system has a source of those.
---@return string
function Protocol.newToken()
  local source = io.open("/dev/urandom", "rb")
  if source then
    source:setvbuf("no")
    local token = source:read(TOKEN_SIZE)
    source:close()
    return token
  end
  return (("."):rep(TOKEN_SIZE):gsub(".", function()
    return string.char(math.random(0, 255))
  end))
end

--- A packet without its token, so that one scene serves every client. Send `token .. encode(...)`.
---@param kind string
---@param message table
---@return string
function Protocol.encode(kind, message)
  local parts, checksum = { string.char(NUMBERS[kind]) }, {}
  KINDS[NUMBERS[kind]].codec.write(parts, message)
  local body = table.concat(parts)
  WORD.write(checksum, Codec.checksum(body, VERSION))
  local packet = table.concat(checksum) .. body
  assert(TOKEN_SIZE + #packet <= Protocol.MAX_PACKET, "the message does not fit in a packet")
  return packet
end

---@param packet string
local function decode(packet)
  assert(#packet <= Protocol.MAX_PACKET, "too long")
  local checksum, first = WORD.read(packet, TOKEN_SIZE + 1)
  local body = packet:sub(first)
  assert(checksum == Codec.checksum(body, VERSION), "damaged")
  local kind = assert(KINDS[body:byte()], "of no known kind")
  local message, after = kind.codec.read(body, 2)
  assert(after == #body + 1, "too long")
  return kind.name, message
end

--- Returns nothing for a packet that is short, damaged or another program's.
---@param packet string
---@return string? kind
---@return any message
---@return string? token
function Protocol.decode(packet)
  local valid, kind, message = pcall(decode, packet)
  if valid then
    return kind, message, packet:sub(1, TOKEN_SIZE)
  end
end

--- Drops the entries of a table by tick that are older than `tick`.
---@param byTick table<integer, any>
---@param tick number
function Protocol.forgetBefore(byTick, tick)
  for key in pairs(byTick) do
    if key < tick then
      byTick[key] = nil
    end
  end
end

return Protocol
