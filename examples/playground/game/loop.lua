--- The frame loops: one that waits for a server, one for a player, and one that plays the tour the same way every time.
local host = require("host")
local Commands = require("game.commands")
local Names = require("game.names")

local Loop = {}

local FILM_FRAME = 1 / 60
local SHORTEST_FRAME = 1 / 250 -- Where presenting does not wait for the display.

--- The host's events are named after the mapper's methods. The mouse looks round only once it is captured.
---@param game playground.Game|playground.Online
---@param name string
---@param ... any
local function dispatch(game, name, ...)
  local mapper = game.mapper
  if name == "quit" then
    game.over = true
  elseif name == "focusLost" then
    mapper:releaseAll()
    Commands.captureMouse(game, false)
  elseif name == "padAdded" then
    game.journal:note("gamepad plugged in")
  elseif name == "mouseButton" and not game.mouseCaptured then
    Commands.captureMouse(game, select(2, ...))
  elseif name ~= "mouseMotion" or game.mouseCaptured and not (game.deck and game.deck.player) then
    mapper[name](mapper, ...)
  end
end

--- Into the current folder, under the first free name.
---@param game playground.Play
local function saveScreenshot(game)
  if not game.wantsScreenshot then
    return
  end
  game.wantsScreenshot = false
  local path = Names.free("png")
  assert(host.screenshot(path))
  game.journal:note("saved " .. path)
end

--- Drops every other event.
---@return boolean
local function wasClosed()
  for name in host.poll do
    if name == "quit" then
      return true
    end
  end
  return false
end

--- An error goes on screen, and play goes on.
---@param game playground.Play
---@param run function
---@param ... any
local function guard(game, run, ...)
  local finished, problem = pcall(run, ...)
  if not finished then
    game.journal:refuse("game", problem)
  end
end

--- Runs a client until the server has let it in or turned it away, or the window is closed.
---@param client netcode.Client
---@param draw fun()
function Loop.join(client, draw)
  local last = host.time()
  while client.status == "joining" and not wasClosed() do
    draw()
    host.present()
    host.sleep(last + FILM_FRAME - host.time())
    local now = host.time()
    client:update(now - last)
    last = now
  end
end

---@param game playground.Game|playground.Online
---@param screen playground.Screen
function Loop.play(game, screen)
  Commands.listen(game)
  local last = host.time()
  while not game.over do
    host.sleep(last + SHORTEST_FRAME - host.time())
    local now = host.time()
    local seconds = now - last
    last = now
    for name, a, b, c in host.poll do
      guard(game, dispatch, game, name, a, b, c)
    end
    guard(game, game.mapper.update, game.mapper, seconds)
    guard(game, Commands.update, game)
    guard(game, game.update, game, seconds)
    guard(game, game.cameras.update, game.cameras, seconds)
    guard(game, screen.draw, screen)
    guard(game, screen.drawProblems, screen)
    guard(game, saveScreenshot, game)
    host.present()
  end
  if game.deck then
    game.deck:finish()
  end
end

--- For a screenshot only the last frame is drawn. Any error or refused file ends the film. A client keeps
--- to the server's pace.
---@param game playground.Game|playground.Online
---@param screen playground.Screen
---@param frames integer
---@param screenshot string?
function Loop.film(game, screen, frames, screenshot)
  local start = host.time()
  for frame = 1, frames do
    game:update(FILM_FRAME)
    game.cameras:update(FILM_FRAME)
    local refused = next(game.journal.problems)
    if refused == "replay" then
      error("the recording does not replay as it was made", 0)
    elseif refused == "server" then
      error("stopped before the last frame", 0)
    elseif refused then
      error("cannot play the tour without " .. refused, 0)
    end
    if wasClosed() then
      error("stopped before the last frame", 0)
    end
    local early = start + frame * FILM_FRAME - host.time()
    if not screenshot and (early > 0 or frame == frames) then
      screen:draw()
      host.present()
    end
    if game.isOnline or not screenshot then
      host.sleep(start + frame * FILM_FRAME - host.time())
    end
  end
  if screenshot then
    screen:draw()
    assert(host.screenshot(screenshot))
  end
end

return Loop
