--- Plays the games of games.lua in the Lua that runs this file, and prints a line for each: its name, the CPU
--- microseconds of a character's tick, the metres that a character walked, and how often LuaJIT flushed its traces.
--- Usage: play.lua TICKS [GAME]
package.path = (arg[0]:match("^(.*)[/\\]") or ".") .. "/../?.lua;" .. package.path

local Games = require("bench.games")

local ticks, only = assert(tonumber(arg[1]), "usage: play.lua TICKS [GAME]"), arg[2]
---@cast ticks integer

local flushes, jit = 0, package.loaded.jit
if jit then
  jit.attach(function(event)
    flushes = flushes + (event == "flush" and 1 or 0)
  end, "trace")
end

for _, game in ipairs(Games.list) do
  if not only or game.name == only then
    local play, players = Games.open(game, ticks)
    collectgarbage()
    flushes = 0
    local start = os.clock()
    for tick = 0, ticks - 1 do
      play(tick)
    end
    local seconds, metres = os.clock() - start, 0
    for _, player in ipairs(players) do
      metres = metres + player.stats.distance / #players
    end
    print(("%s %.4f %.3f %d"):format(game.name, seconds * 1e6 / (ticks * #players), metres, flushes))
  end
end
