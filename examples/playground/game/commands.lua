--- What the playground's own actions do. live/controls.lua binds them.
local host = require("host")

local Commands = {}

--- In the order of their keys.
Commands.PRESETS = { "first-person", "platformer", "explorer", "arena" }

---@param game playground.Play
---@param captured boolean
function Commands.captureMouse(game, captured)
  game.mouseCaptured = captured
  host.captureMouse(captured)
end

--- Those of any game.
---@type table<string, fun(game: playground.Play)>
local ACTIONS = {}

function ACTIONS.camera(game)
  game.cameras:switch()
end

function ACTIONS.debug(game)
  game:toggleDebug()
end

function ACTIONS.panel(game)
  game.showPanel = not game.showPanel
end

function ACTIONS.help(game)
  game.showHelp = not game.showHelp
end

function ACTIONS.screenshot(game)
  game.wantsScreenshot = true
end

function ACTIONS.leave(game)
  game.over = not game.mouseCaptured
  Commands.captureMouse(game, false)
end

--- These move the hero, change its tuning or bend time, which a server does not let a client do.
---@type table<string, fun(game: playground.Game)>
local OFFLINE = {}

function OFFLINE.respawn(game)
  game:stopTour()
  game:respawn()
  game.journal.problems.game, game.journal.problems.replay, game.rerun.comparison = nil, nil, nil
  game.journal.warnings = {}
  if game.course.tidy then
    game.course:tidy()
  end
end

function OFFLINE.nextStation(game)
  game:stopTour()
  game:visit(1)
end

function OFFLINE.previousStation(game)
  game:stopTour()
  game:visit(-1)
end

function OFFLINE.tour(game)
  game:toggleTour()
end

function OFFLINE.pause(game)
  game.clock.paused = not game.clock.paused
  game.journal:note(game.clock.paused and "paused" or "resumed")
end

function OFFLINE.step(game)
  game.clock:step()
end

function OFFLINE.slow(game)
  game.clock:cycleRate()
end

function OFFLINE.tuningScript(game)
  game.files:useTuning()
end

function OFFLINE.record(game)
  game.deck:toggleRecording()
end

function OFFLINE.replay(game)
  game.deck:play()
end

for index, name in ipairs(Commands.PRESETS) do
  OFFLINE["preset" .. index] = function(game)
    game.files:usePreset(name)
  end
end

---@param game playground.Play
---@param action string
---@return function?
function Commands.find(game, action)
  return ACTIONS[action] or not game.isOnline and OFFLINE[action] or nil
end

--- Carries out the actions as they are pressed. Moving takes over from the tour.
---@param game playground.Game|playground.Online
function Commands.listen(game)
  game.mapper:on("pressed", function(event)
    local command = Commands.find(game, event.action)
    if command then
      command(game)
    elseif event.action == "jump" and game.tour then
      ---@cast game playground.Game
      game:stopTour()
    end
  end)
end

--- Follows the actions that have a value, after the frame's events.
---@param game playground.Game|playground.Online
function Commands.update(game)
  local mapper = game.mapper
  local right, forward = mapper:getValue("move")
  if game.tour and (right ~= 0 or forward ~= 0) then
    ---@cast game playground.Game
    game:stopTour()
    game.hero.input:setMove(right, forward)
  end
  local bound, _, zoom = pcall(mapper.getDelta, mapper, "zoom") -- The player's map may leave it out.
  if bound then
    game.cameras.third:zoom(-zoom)
  end
end

return Commands
