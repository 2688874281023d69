--- What the playground's own actions do. live/controls.lua binds them.
local host = require("host")

local Commands = {}

--- In the order of their keys.
Commands.PRESETS = { "first-person", "platformer", "explorer", "arena" }

---@param game playground.Game
---@param captured boolean
function Commands.captureMouse(game, captured)
  game.mouseCaptured = captured
  host.captureMouse(captured)
end

---@type table<string, fun(game: playground.Game)>
local ACTIONS = {}

function ACTIONS.camera(game)
  game.cameras:switch()
end

function ACTIONS.respawn(game)
  game:stopTour()
  game:respawn()
  game.journal.problems.game, game.journal.problems.replay, game.rerun.comparison = nil, nil, nil
  game.journal.warnings = {}
  if game.course.tidy then
    game.course:tidy()
  end
end

function ACTIONS.nextStation(game)
  game:stopTour()
  game:visit(1)
end

function ACTIONS.previousStation(game)
  game:stopTour()
  game:visit(-1)
end

function ACTIONS.tour(game)
  game:toggleTour()
end

function ACTIONS.pause(game)
  game.clock.paused = not game.clock.paused
  game.journal:note(game.clock.paused and "paused" or "resumed")
end

function ACTIONS.step(game)
  game.clock:step()
end

function ACTIONS.slow(game)
  game.clock:cycleRate()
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

function ACTIONS.tuningScript(game)
  game.files:useTuning()
end

function ACTIONS.screenshot(game)
  game.wantsScreenshot = true
end

function ACTIONS.record(game)
  game.deck:toggleRecording()
end

function ACTIONS.replay(game)
  game.deck:play()
end

function ACTIONS.leave(game)
  game.over = not game.mouseCaptured
  Commands.captureMouse(game, false)
end

for index, name in ipairs(Commands.PRESETS) do
  ACTIONS["preset" .. index] = function(game)
    game.files:usePreset(name)
  end
end

--- Carries out the actions as they are pressed. Moving takes over from the tour.
---@param game playground.Game
function Commands.listen(game)
  game.mapper:on("pressed", function(event)
    if ACTIONS[event.action] then
      ACTIONS[event.action](game)
    elseif event.action == "jump" then
      game:stopTour()
    end
  end)
end

--- Follows the actions that have a value, after the frame's events.
---@param game playground.Game
function Commands.update(game)
  local mapper = game.mapper
  local right, forward = mapper:getValue("move")
  if game.tour and (right ~= 0 or forward ~= 0) then
    game:stopTour()
    game.hero.input:setMove(right, forward)
  end
  local bound, _, zoom = pcall(mapper.getDelta, mapper, "zoom") -- The player's map may leave it out.
  if bound then
    game.cameras.third:zoom(-zoom)
  end
end

return Commands
