--- One frame's picture, layer by layer.
local host = require("host")
local Card = require("draw.card")
local Combat = require("draw.combat")
local Help = require("draw.help")
local Lens = require("draw.lens")
local Markers = require("draw.markers")
local Panel = require("draw.panel")
local Paths = require("draw.paths")
local Scene = require("draw.scene")
local Sea = require("draw.sea")
local Signs = require("draw.signs")

---@class playground.Screen
---@field private game playground.Game|playground.Online
---@field private scene playground.Scene
---@field private signs playground.Signs
local Screen = {}
Screen.__index = Screen

--- With none of them, the host has a plain font of its own.
local FONTS = {
  "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
  "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
  "/usr/share/fonts/TTF/DejaVuSans.ttf",
  "/System/Library/Fonts/Supplemental/Verdana.ttf",
  "C:/Windows/Fonts/verdana.ttf",
}
local ALARM = { 0.55, 0.08, 0.08, 0.92 }
local PROBLEM_LINES, NOTICE_SIZE = 4, 22

function Screen.loadFont()
  for _, path in ipairs(FONTS) do
    if host.loadFont(path) then
      break
    end
  end
end

---@param game playground.Game|playground.Online
---@param folder string The playground's.
---@param frugal boolean
---@return playground.Screen
function Screen.new(game, folder, frugal)
  return setmetatable({ game = game, scene = Scene.new(game, folder, frugal), signs = Signs.new(game) }, Screen)
end

--- The interface is laid out in points, on at least 960 by 540 of them.
---@return number width, number height, number unit Pixels to a point.
local function measure()
  local width, height = host.size()
  local unit = math.min(width / 960, height / 540, math.max(height / 720, 1))
  return width / unit, height / unit, unit
end

--- A frame with nothing but a line of text, for when there is no game yet.
---@param text string
function Screen.drawNotice(text)
  local width, height, unit = measure()
  local size = NOTICE_SIZE * unit
  host.beginPass("solid")
  host.setDepth()
  host.setColor(0.07, 0.09, 0.14)
  host.rectangle(0, 0, width * unit, height * unit)
  host.setColor(table.unpack(Card.BRIGHT))
  host.text(text, (width * unit - host.textWidth(text, size)) / 2, (height * unit - size) / 2, size)
end

function Screen:draw()
  local game = self.game
  local width, height, unit = measure()
  local lens = Lens.new(game.cameras.view, width * unit, height * unit)
  self.scene:draw(lens)
  self.signs:draw(lens, unit, game.showPanel and { Panel.box(game, unit), Help.boxes(width, height, unit) } or {})
  if game.isOnline then
    Sea.submerge(lens)
    Combat.crosshair(game --[[@as playground.Online]], lens, unit)
  else
    Paths.draw(game --[[@as playground.Game]], lens, unit)
  end
  if game.drawer then
    Markers.lines(game.drawer, lens, unit)
  end
  if game.showPanel then
    Panel.draw(game, unit)
    Help.line(game, width, height, unit)
  end
  local sign = game.showPanel and self.signs:atHand()
  if game.showHelp then
    Help.card(game, width, unit)
  elseif game.rerun and game.rerun.comparison then
    Paths.legend(game.rerun.comparison, width, unit)
  elseif sign then
    Help.hint(game, sign, width, unit)
  end
end

--- Apart from `draw`, so that an error in that can be shown too.
function Screen:drawProblems()
  local problems, rows = {}, {}
  local width, height, unit = measure()
  local room = width - 2 * Panel.MARGIN
  for _, problem in pairs(self.game.journal.problems) do
    table.insert(problems, problem)
  end
  table.sort(problems)
  for _, warning in ipairs(self.game.journal.warnings) do
    table.insert(problems, "Warning: " .. warning)
  end
  for _, problem in ipairs(problems) do
    for _, line in ipairs(Card.wrap(problem, room - 2 * Card.PADDING, Card.TEXT, PROBLEM_LINES)) do
      table.insert(rows, { line, color = Card.BRIGHT })
    end
  end
  if #rows > 0 then
    host.setDepth()
    Card.draw(rows, Panel.MARGIN, height - Help.LINE_HEIGHT - Panel.MARGIN - Card.height(rows), room, unit, ALARM)
  end
end

return Screen
