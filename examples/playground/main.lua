--- ./dev run: the playground. The host runs this file, and exits with the number that it returns.
local folder = arg[0]:match("^(.*)[/\\]") or "."
package.path = ("%s/?.lua;%s/../../?.lua;%s"):format(folder, folder, package.path)

local options = require("game.options").parse(folder)
local host = require("host")
---@module "examples.playground.game"
local Game = require("game")
local Loop = require("game.loop")
local Screen = require("draw.screen")

local FAILED, NO_WINDOW = 1, 3
local SIZE, FRUGAL_SIZE = { 1280, 720 }, { 800, 450 }

---@param problem any
---@param status integer
---@return integer status
local function complain(problem, status)
  io.stderr:write("run: ", (tostring(problem):gsub("^.-%.lua:%d+: ", "")), "\n")
  return status
end

local game ---@type playground.Game|playground.Online|nil
local client ---@type netcode.Client?

--- The window is open by now, as opening one may take longer than a server waits for a silent player.
---@return playground.Online? game Nil if the window was closed first.
local function join()
  local Online = require("online")
  local address = Online.addressOf(options.join)
  client = Online.connect(options)
  Loop.join(client, function()
    Screen.drawNotice(("Joining %s ..."):format(address))
  end)
  if client.status == "ended" then
    error(("cannot join %s: %s"):format(address, client.reason), 0)
  end
  return client.status == "playing" and Online.new(client, options) or nil
end

---@return integer status
local function run()
  game = not options.join and Game.new(options) or nil
  local hidden = options.screenshot ~= nil or options.frames ~= nil and os.getenv("SDL_VIDEODRIVER") == "offscreen"
  local size = options.size or SIZE
  local opened, detail = host.open({ title = "Playground", width = size[1], height = size[2], hidden = hidden })
  if not opened then
    return complain("cannot open a window: " .. tostring(detail), NO_WINDOW)
  end
  if detail and not options.size then
    host.resize(FRUGAL_SIZE[1], FRUGAL_SIZE[2])
  end
  Screen.loadFont()
  game = game or join()
  if game and options.frames then
    Loop.film(game, Screen.new(game, folder, detail == true), options.frames, options.screenshot)
  elseif game then
    Loop.play(game, Screen.new(game, folder, detail == true))
  end
  return 0
end

local finished, result = pcall(run)
if client then
  client:leave() -- However the run ended, the others should not wait for this player.
end
return finished and result or complain(result, FAILED)
