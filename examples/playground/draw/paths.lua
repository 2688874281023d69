--- Paths in the world: the flight to the landing marker, and a rerun's old and new path with their legend.
local host = require("host")
local Card = require("draw.card")
local Markers = require("draw.markers")

local Paths = {}

local OLD, NEW, LANDING, EDGE = { 0.3, 0.65, 1 }, { 1, 0.9, 0.15 }, { 0.3, 1, 0.45 }, { 0.07, 0.09, 0.14, 0.8 }
local RING_SIDES = 24
local TELEPORT = 1.5 -- Metres in a tick. No line is drawn across a longer step.
local WIDTH, MARGIN, PLOT_ROWS, SWATCH = 250, 12, 4, 28

---@param a Vec3
---@param b Vec3
---@return number? metres Along the ground; nil for a teleport.
local function stepBetween(a, b)
  local along = math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2)
  return along < TELEPORT and math.abs(a.y - b.y) < TELEPORT and along or nil
end

--- A dark edge keeps it clear on any ground.
---@param lens playground.Lens
---@param points Vec3[]
---@param color number[]
---@param width number In pixels.
local function trace(lens, points, color, width)
  for _, coat in ipairs({ { EDGE, width + 2 }, { color, width } }) do
    host.setColor(table.unpack(coat[1]))
    for index = 2, #points do
      local a, b = points[index - 1], points[index]
      if stepBetween(a, b) then
        Markers.segment(lens, a.x, a.y, a.z, b.x, b.y, b.z, coat[2])
      end
    end
  end
end

---@param centre Vec3
---@param radius number
---@return Vec3[]
local function ring(centre, radius)
  local points = {}
  for side = 0, RING_SIDES do
    local angle = 2 * math.pi * side / RING_SIDES
    points[side + 1] =
      { x = centre.x + radius * math.cos(angle), y = centre.y, z = centre.z + radius * math.sin(angle) }
  end
  return points
end

---@param game playground.Game
---@param lens playground.Lens
---@param unit number
function Paths.draw(game, lens, unit)
  local comparison, flight, radius = game.rerun.comparison, game.flight, game.hero.radius
  if comparison then -- The old is wider, so that both show where they agree.
    for _, path in ipairs({ { comparison.old, OLD, 6 }, { comparison.new, NEW, 2.5 } }) do
      trace(lens, path[1], path[2], path[3] * unit)
      trace(lens, ring(path[1][#path[1]], radius), path[2], path[3] * unit)
    end
  end
  if flight then
    trace(lens, flight.path, LANDING, 1.5 * unit)
    trace(lens, ring(flight.landing.position, 1.4 * radius), LANDING, 3 * unit)
  end
end

--- Height over the distance covered.
---@param points Vec3[]
---@param bounds { far: number, low: number, high: number } Widened to hold it.
---@return { along: number, y: number, joined: boolean }[]
local function profile(points, bounds)
  local samples, along = {}, 0
  for index, point in ipairs(points) do
    local step = index > 1 and stepBetween(points[index - 1], point) or nil
    along = along + (step or 0)
    samples[index] = { along = along, y = point.y, joined = step ~= nil }
    bounds.low, bounds.high = math.min(bounds.low, point.y), math.max(bounds.high, point.y)
  end
  bounds.far = math.max(bounds.far, along)
  return samples
end

---@param samples table[]
---@param bounds table
---@param box number[] Left, top, width and height, in pixels.
---@param width number
local function plot(samples, bounds, box, width)
  local across, up = box[3] / math.max(bounds.far, 1), box[4] / math.max(bounds.high - bounds.low, 0.5)
  local lastX, lastY
  for _, sample in ipairs(samples) do
    local x, y = box[1] + sample.along * across, box[2] + box[4] - (sample.y - bounds.low) * up
    if sample.joined then
      host.line(lastX, lastY, x, y, width)
    end
    lastX, lastY = x, y
  end
end

--- It has a side view too, as the last seconds mostly lie behind the camera.
---@param comparison playground.Comparison
---@param screenWidth number In points.
---@param unit number
function Paths.legend(comparison, screenWidth, unit)
  local bounds = { far = 0, low = math.huge, high = -math.huge }
  local old, new = profile(comparison.old, bounds), profile(comparison.new, bounds)
  local room, left = WIDTH - 2 * Card.PADDING, screenWidth - WIDTH - MARGIN
  local rows = {
    { ("The last %.1f s, rerun"):format(comparison.seconds), color = Card.ACCENT },
    { "Old: as played", color = OLD },
    { Card.wrap("New: " .. comparison.cause, room - SWATCH, Card.TEXT, 1)[1], color = NEW },
    { "Furthest apart", ("%.2f m"):format(comparison.furthest) },
    {},
    { "Side view", ("%.1f by %.2f m"):format(bounds.far, bounds.high - bounds.low) },
  }
  local top = MARGIN + Card.height(rows)
  for _ = 1, PLOT_ROWS do
    table.insert(rows, { "" })
  end
  Card.draw(rows, left, MARGIN, WIDTH, unit)
  local x, height = (left + Card.PADDING) * unit, (PLOT_ROWS * Card.ROW - Card.PADDING) * unit
  for row, path in ipairs({ { old, OLD, 4 }, { new, NEW, 2 } }) do
    local y = (MARGIN + Card.PADDING + (row + 0.5) * Card.ROW) * unit
    host.setColor(table.unpack(path[2]))
    host.line(x + (room - SWATCH) * unit, y, x + room * unit, y, path[3] * unit)
    plot(path[1], bounds, { x, top * unit, room * unit, height }, path[3] * unit)
  end
end

return Paths
