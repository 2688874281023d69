--- The game part: what a character's tick costs with features on, in each Lua.
local Games = require("bench.games")
local Gauges = require("bench.gauges")

local FOLDER = arg[0]:match("^(.*)[/\\]") or "."

-- ./dev builds the library for LuaJIT if it has to.
local LUAJIT = ("CC_PRESET=luajit '%s/../dev' lua"):format(FOLDER)
local COMMANDS = { ["lua5.4"] = "lua5.4", luajit = LUAJIT, joff = LUAJIT .. " -joff" }

---@class bench.GameRow
---@field times table<string, number[]> By Lua.
---@field metres number
---@field flushes number

--- Adds one run of every game, in a process of its own.
---@param rows table<string, bench.GameRow>
---@param lua string
---@param ticks integer
local function playIn(rows, lua, ticks)
  local process = assert(io.popen(("%s '%s/play.lua' %d"):format(COMMANDS[lua], FOLDER, ticks)))
  for name, microseconds, metres, flushes in process:read("a"):gmatch("(%S+) (%S+) (%S+) (%S+)\n") do
    local row = rows[name]
    row.times[lua] = row.times[lua] or {}
    table.insert(row.times[lua], tonumber(microseconds))
    row.metres, row.flushes = assert(tonumber(metres)), row.flushes + tonumber(flushes)
  end
  assert(process:close(), ("the games failed in %s"):format(lua))
end

---@param options { runs: integer, ticks: integer, lua: string[] }
return function(options)
  local rows = {}
  for _, game in ipairs(Games.list) do
    rows[game.name] = { times = {}, metres = 0, flushes = 0 }
  end
  for _ = 1, options.runs do
    for _, lua in ipairs(options.lua) do
      playIn(rows, lua, options.ticks)
    end
  end
  print(("A game, CPU microseconds a character's tick; runs: %d, ticks: %d\n"):format(options.runs, options.ticks))
  local columns = ("  %7s"):rep(#options.lua):format(table.unpack(options.lua))
  print(("%-8s%s  %7s  %7s"):format("game", columns, "flushes", "metres"))
  for _, game in ipairs(Games.list) do
    local row, cells = rows[game.name], {}
    for index, lua in ipairs(options.lua) do
      cells[index] = ("  %7.2f"):format(Gauges.median(row.times[lua]))
    end
    print(("%-8s%s  %7d  %7.2f"):format(game.name, table.concat(cells), row.flushes, row.metres))
  end
end
