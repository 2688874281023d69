--- The hero's figures, or a client's of its connection, and recent events.
local Card = require("draw.card")

local Panel = { MARGIN = 12, WIDTH = 224 }

---@param clock playground.Clock
---@return string
local function pace(clock)
  return clock.paused and "paused" or clock.rate < 1 and ("1/%d speed"):format(1 / clock.rate) or ""
end

---@param form string
---@param value number?
---@return string
local function figure(form, value)
  return value and value < math.huge and form:format(value) or "-"
end

local REFUSAL_LINES, ROOM = 3, Panel.WIDTH - 2 * Card.PADDING
local REFUSED, RECORDING = { 1, 0.9, 0.5 }, { 1, 0.5, 0.5 }

---@param rows playground.Row[]
---@param game playground.Game
local function addDeck(rows, game)
  local recorder, player, dt = game.deck.recorder, game.deck.player, game.sim.dt
  if recorder then
    table.insert(rows, 2, { "Recording", ("%.1f s"):format(recorder.ticks * dt), color = RECORDING })
  elseif player then
    local progress = ("%.1f of %.1f s"):format(player.tick * dt, game.deck.recording.seconds)
    table.insert(rows, 2, { "Replaying", progress, color = Card.ACCENT })
  end
end

---@param rows playground.Row[]
---@param game playground.Game
local function addRefusals(rows, game)
  for _, refusal in ipairs(game.refusals.lines) do
    for _, line in ipairs(Card.wrap(refusal.text, ROOM, Card.TEXT, REFUSAL_LINES)) do
      table.insert(rows, { line, color = REFUSED })
    end
    table.insert(rows, {})
  end
end

---@param game playground.Game
---@return playground.Row[]
local function heroRows(game)
  local hero, stats = game.hero, game.hero.stats
  local rows = {
    { game.files.preset or game.files.tuningPath:match("[^/\\]*$"), pace(game.clock), color = Card.ACCENT },
    {},
    { "Mode", hero.mode .. (hero.crouching and ", crouching" or "") },
    { "Speed", figure("%.2f m/s", stats.speed) },
    { "Slope", figure("%.1f°", hero.support and stats.slopeAngle) },
    { "Ground gap", figure("%.2f m", stats.groundGap) },
    { "Support", hero.support or "-" },
    { "Last jump", figure("%.2f m", game.journal.jumpHeight) },
    { "Device", game.tour and "tour: " .. game.tour.station or game.mapper:getLastDevice() or "-" },
    { "Tick + debug tools", figure("%.1f ms", game.clock:tickCost() * 1e3) },
    {},
  }
  addDeck(rows, game)
  addRefusals(rows, game)
  return rows
end

---@param game playground.Online
---@return playground.Row[]
local function connectionRows(game)
  local meter = game.meter
  return {
    { game.address, game.hero.id, color = Card.ACCENT },
    {},
    { "Players", tostring(#game.sim:getCharacters()) },
    { "Round trip", figure("%.0f ms", game.client.roundTrip * 1e3) },
    { "Loss", figure("%.0f%%", meter.loss and meter.loss * 100) },
    { "Received", figure("%.1f KB/s", meter.received and meter.received / 1e3) },
    { "Sent", figure("%.1f KB/s", meter.sent and meter.sent / 1e3) },
    { "Corrections", ("%d"):format(game.client.stats.corrections) },
    { "Hits", ("%d"):format(game.aim.hits) },
    {},
  }
end

---@param game playground.Play
---@return playground.Row[]
function Panel.rows(game)
  local rows = game.isOnline and connectionRows(game --[[@as playground.Online]])
    or heroRows(game --[[@as playground.Game]])
  for index, entry in ipairs(game.journal.entries) do
    local text = entry.count > 1 and ("%s ×%d"):format(entry.text, entry.count) or entry.text
    table.insert(rows, { Card.wrap(text, ROOM, Card.TEXT, 1)[1], color = index == 1 and Card.BRIGHT or Card.DIM })
  end
  return rows
end

---@param game playground.Play
---@param unit number
---@return number[] box The left, top, width and height in pixels, with the margin.
function Panel.box(game, unit)
  return { 0, 0, (Panel.MARGIN + Panel.WIDTH) * unit, (Panel.MARGIN + Card.height(Panel.rows(game))) * unit }
end

---@param game playground.Play
---@param unit number
function Panel.draw(game, unit)
  Card.draw(Panel.rows(game), Panel.MARGIN, Panel.MARGIN, Panel.WIDTH, unit)
end

return Panel
