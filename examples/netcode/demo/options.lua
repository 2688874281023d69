--- The example's command line.
local Game = require("examples.netcode.game")
local Udp = require("examples.netcode.udp")
local argparse = require("argparse")

local Options = {}

-- By name, and not as `arg[-1]` has it: a build with the sanitizers puts a launcher of that name on the PATH.
local LUA = rawget(_G, "jit") and "luajit" or "lua5.4"

--- A command has only those that it takes.
---@class netcode.Options
---@field command "match"|"serve"|"bots"
---@field seconds number
---@field port integer
---@field turns boolean
---@field capacity integer
---@field count integer
---@field seeing integer
---@field style "apart"|"brawl"
---@field latency number In milliseconds.
---@field jitter number In milliseconds.
---@field loss number In percent.
---@field seed integer
---@field real_time boolean
---@field server_lua string
---@field bots_lua string

--- Those that a match hands on to its bots.
Options.OF_BOTS = { "count", "seeing", "style", "latency", "jitter", "loss", "seed" }

local function addNumber(command, name, description, default, least, most)
  command:option(name, description, default and tostring(default)):convert(function(text)
    local value = tonumber(text)
    if value and value >= least and value <= most and value % 1 == 0 then
      return math.floor(value)
    end
    return nil, ("%s: expected a whole number from %d to %d, got '%s'"):format(name, least, most, text)
  end)
end

local function addBotOptions(command)
  addNumber(command, "--count", "How many bots.", 8, 1, 256)
  addNumber(command, "--seeing", "Only the players up to this slot see the others, which takes time.", 8, 0, 64)
  command:option("--style", "Whether they fight, or touch nobody.", "brawl"):choices({ "brawl", "apart" })
  addNumber(command, "--latency", "The least milliseconds that a packet takes, each way.", 100, 0, 800)
  addNumber(command, "--jitter", "The most milliseconds on top of that.", 20, 0, 500)
  addNumber(command, "--loss", "The percentage of packets that is lost, each way.", 10, 0, 100)
  addNumber(command, "--seed", "It decides what the bots do, and which packets are lost.", 1, 0, 1000000)
end

local function addProcessOptions(command, leastPort)
  addNumber(command, "--port", "The server's port on " .. Udp.HOST .. ".", Udp.DEFAULT_PORT, leastPort, 65535)
  addNumber(command, "--seconds", "Stop after this long, and report.", nil, 1, 1000000)
  command:flag("--turns", "Run a frame whenever a match says so, and not by the clock.")
end

--- Exits with a message if the arguments are wrong.
---@param arguments string[] The script's `arg`.
---@return netcode.Options
function Options.parse(arguments)
  local parser = argparse("main.lua", "A multiplayer game over UDP on this machine."):command_target("command")

  local match = parser:command("match", "Run a server and bots as two processes, and report. The default.")
  addBotOptions(match)
  addNumber(match, "--seconds", "How long the game lasts.", 10, 1, 1000000)
  match:flag("--real-time", "Go by the clock. Otherwise the processes take turns, as fast as they can.")
  match:option("--server-lua", "The shell command that runs Lua for the server.", LUA)
  match:option("--bots-lua", "The same for the bots.", LUA)

  local serve = parser:command("serve", "Run a server. With --port 0 the system picks the port.")
  addProcessOptions(serve, 0)
  addNumber(serve, "--capacity", "The most players.", Game.MAX_PLAYERS, 1, Game.MAX_PLAYERS)

  local bots = parser:command("bots", "Join a server with bots.")
  addProcessOptions(bots, 1)
  addBotOptions(bots)

  local first, words = arguments[1] or "--", {}
  words[1] = first:find("^%-%-") and first ~= "--help" and "match" or nil
  for _, word in ipairs(arguments) do
    words[#words + 1] = word
  end
  local options = parser:parse(words)
  options.seconds = options.seconds or math.huge
  return options
end

return Options
