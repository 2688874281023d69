--- When a process runs its frames: by the wall clock, or in turns that another process hands out. Turns make a run
--- the same on a machine of any speed. They come over TCP, so a process also ends when the one that leads it does.
local Game = require("examples.netcode.game")
local Udp = require("examples.netcode.udp")
local socket = require("socket")

local Pace = {}

local FRAME = 1 / Game.TICK_RATE
local LEADER_WAIT = 120 -- Seconds. It only keeps a process from staying for good if its leader has died.

--- For a `for` loop: sleeps until each frame is due, and gives the seconds since the last.
---@param duration number In seconds.
---@return fun(): number?
function Pace.realTime(duration)
  local start = socket.gettime()
  local last = start
  return function()
    socket.sleep(FRAME - (socket.gettime() - start) % FRAME)
    local now = socket.gettime()
    local seconds = math.max(now - last, 0) -- The system's clock may be set back.
    last = now
    return now - start < duration and seconds or nil
  end
end

--- The same with a frame for each turn. It prints the port on which it waits for its leader.
---@return fun(): number?
function Pace.inTurns()
  local listener = assert(socket.bind(Udp.HOST, 0))
  print("taking turns on port " .. select(2, listener:getsockname()))
  io.stdout:flush()
  listener:settimeout(LEADER_WAIT)
  local leader = assert(listener:accept())
  listener:close()
  leader:setoption("tcp-nodelay", true)
  return function()
    leader:send(".")
    return leader:receive(1) and FRAME or nil
  end
end

---@class netcode.Follower
---@field takeTurn fun(): boolean Lets it run one frame, and waits for that. False if the process has ended.
---@field dismiss fun()

--- The leader's end of `inTurns`.
---@param port integer
---@return netcode.Follower
function Pace.lead(port)
  local follower = assert(socket.connect(Udp.HOST, port))
  follower:setoption("tcp-nodelay", true)
  follower:receive(1)
  return {
    takeTurn = function()
      return follower:send(".") ~= nil and follower:receive(1) ~= nil
    end,
    dismiss = function()
      follower:shutdown("both") -- Closing is not enough: a process that was started later has a copy of the socket.
      follower:close()
    end,
  }
end

return Pace
