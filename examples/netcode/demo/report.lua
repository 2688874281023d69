--- Prints what a server or a group of bots has counted.
local Game = require("examples.netcode.game")

local Report = {}

local jit = rawget(_G, "jit")
local LUA = jit and "LuaJIT" or _VERSION

---@param label string
---@param value number
---@param format? string
local function row(label, value, format)
  print(("  %-40s" .. (format or "%9d")):format(label, value))
end

---@param label string
---@param bytes number
---@param ticks number
local function rateRow(label, bytes, ticks)
  row(label, bytes / 1000 / math.max(ticks, 1) * Game.TICK_RATE, "%9.1f")
end

---@param server netcode.Server
function Report.server(server)
  local stats, weapons = server.stats, server.weapons.stats
  print(("The server, in %s:"):format(LUA))
  row("ticks", server.sim.ticks)
  row("players who joined", stats.joined)
  row("players who left", stats.left)
  row("players who timed out", stats.timedOut)
  row("commands that came too late", stats.missedCommands)
  row("shots", weapons.shots)
  row("shots that hit", weapons.hits)
  row("rockets", weapons.rockets)
  row("bytes in the largest packet", stats.largestPacket)
  rateRow("KB a second sent to a client", stats.bytesSent, stats.playerTicks)
end

---@param totals table<string, number>
---@param stats table<string, number>
local function add(totals, stats)
  for key, value in pairs(stats) do
    totals[key] = totals[key] + value
  end
end

--- Raises an error if none of them has played.
---@param bots netcode.Bot[]
function Report.bots(bots)
  local totals = setmetatable({}, {
    __index = function()
      return 0
    end,
  })
  print(("The bots, in %s:"):format(LUA))
  for index, bot in ipairs(bots) do
    local client = bot.client
    if client.reason then
      print(("  Bot %d stopped: %s."):format(index, client.reason))
    end
    if client.sim then
      add(totals, client.stats)
      add(totals, bot.stats)
      add(totals, { played = 1, ticks = client.sim.ticks, ahead = client:ticksAhead() })
    end
  end
  if totals.played == 0 then
    error("no bot could join", 0)
  end
  row("bots that played", totals.played)
  row("jumps", totals.jumps)
  row("crouches", totals.crouches)
  row("ticks carried by the ferry", totals.ticksCarried)
  row("updates", totals.updates)
  row("updates lost", totals.updatesLost)
  row("updates that told of a knock", totals.knocks)
  row("corrections for a knock", totals.corrections - totals.surprises)
  row("other corrections", totals.surprises)
  row("ticks ahead of the newest update", totals.ahead / math.max(totals.played, 1), "%9.1f")
  rateRow("KB a second received by a client", totals.bytesReceived, totals.ticks)
  rateRow("KB a second sent by a client", totals.bytesSent, totals.ticks)
end

return Report
