--- The course's signs. Each stands on top of the outline that its bodies have on the screen, so from no side does it
--- hide them, and it fades before it would cover the hero.
local host = require("host")
local Bots = require("bots")

--- The least and the greatest x, y and z.
---@alias playground.Bounds { low: number[], high: number[] }

---@class playground.Label
---@field text string
---@field box number[] Left, top, width and height, in pixels.
---@field size number Of its letters.
---@field alpha number
---@field ahead number Metres from the eye.

---@class playground.Signs
---@field private game playground.Play
---@field private extents table<string, playground.Bounds> Each body's, about its position.
local Signs = {}
Signs.__index = Signs

local LETTER_METRES, SMALLEST, LARGEST = 0.26, 11, 17
local NEAREST, FADE_FROM, FARTHEST = 1.5, 24, 28
local POINTER, HERO_MARGIN = 6, 12 -- Points.
local THOUGHTS, THOUGHT_SECONDS = { jump = "I can make it", ["turn back"] = "Too far" }, 1
local AT_HAND = 4 -- Metres from a station or its bodies within which its hint shows.

---@param game playground.Play
---@return playground.Signs
function Signs.new(game)
  return setmetatable({ game = game, extents = {} }, Signs)
end

---@return playground.Bounds
local function empty()
  return { low = { math.huge, math.huge, math.huge }, high = { -math.huge, -math.huge, -math.huge } }
end

---@param bounds playground.Bounds
---@param ... number A point.
local function widen(bounds, ...)
  for axis, value in ipairs({ ... }) do
    bounds.low[axis], bounds.high[axis] = math.min(bounds.low[axis], value), math.max(bounds.high[axis], value)
  end
end

---@param world World
---@param id string
---@return playground.Bounds
local function measure(world, id)
  local extent, vertices, at = empty(), world:getTriangles(id), world:getTransform(id)
  for i = 1, #vertices, 3 do
    widen(extent, vertices[i] - at.x, vertices[i + 1] - at.y, vertices[i + 2] - at.z)
  end
  return extent
end

--- Of what a sign names, where it is now.
---@private
---@param sign Sign
---@return playground.Bounds
function Signs:boundsOf(sign)
  local bounds = empty()
  for _, id in ipairs(sign.parts) do
    self.extents[id] = self.extents[id] or measure(self.game.world, id)
    local at = self.game.sim:renderTransform(id)
    for _, corner in pairs(self.extents[id]) do
      widen(bounds, at.x + corner[1], math.max(at.y + corner[2], 0), at.z + corner[3])
    end
  end
  return bounds
end

---@param character Character
---@return playground.Bounds
local function boundsOfFigure(character)
  local feet, reach = character:renderPosition(), character.radius
  local top = feet.y + character.tuning.height
  return { low = { feet.x - reach, feet.y, feet.z - reach }, high = { feet.x + reach, top, feet.z + reach } }
end

---@param bounds playground.Bounds
---@param lens playground.Lens
---@return number[]? box On the screen; nil if any of it is beside or behind the eye.
local function outline(bounds, lens)
  local flat = empty()
  for _, x in pairs(bounds) do
    for _, y in pairs(bounds) do
      for _, z in pairs(bounds) do
        local right, up, ahead = lens:toView(x[1], y[2], z[3])
        if ahead < NEAREST then
          return nil
        end
        widen(flat, lens:toScreen(right, up, ahead))
      end
    end
  end
  return { flat.low[1], flat.low[2], flat.high[1] - flat.low[1], flat.high[2] - flat.low[2] }
end

--- The pixels between two boxes; negative if they overlap.
---@param a number[]
---@param b number[]
---@return number
local function gap(a, b)
  return math.max(a[1] - b[1] - b[3], b[1] - a[1] - a[3], a[2] - b[2] - b[4], b[2] - a[2] - a[4])
end

--- Whether nothing stands between the eye and the top of the bounds.
---@param world World
---@param eye Vec3
---@param top Vec3
---@param bounds playground.Bounds
---@return boolean
local function inSight(world, eye, top, bounds)
  local way = { x = top.x - eye.x, y = top.y + LETTER_METRES - eye.y, z = top.z - eye.z }
  local reach = math.max(bounds.high[1] - top.x, bounds.high[3] - top.z)
  return not world:raycast(eye, way, math.max(math.sqrt(way.x ^ 2 + way.y ^ 2 + way.z ^ 2) - reach, 0))
end

---@private
---@param text string
---@param bounds playground.Bounds
---@param lens playground.Lens
---@param unit number
---@return playground.Label?
function Signs:labelOver(text, bounds, lens, unit)
  local top = { x = (bounds.low[1] + bounds.high[1]) / 2, y = bounds.high[2], z = (bounds.low[3] + bounds.high[3]) / 2 }
  local right, up, ahead = lens:toView(top.x, top.y, top.z)
  local range = math.sqrt(right ^ 2 + ahead ^ 2)
  local named = range < FARTHEST and outline(bounds, lens)
  if not (named and inSight(self.game.world, lens.view.position, top, bounds)) then
    return nil
  end
  local size = math.max(SMALLEST * unit, math.min(LETTER_METRES * lens.focal / ahead, LARGEST * unit))
  local width, height = host.textWidth(text, size) + size, 1.5 * size + POINTER * unit
  local box = { lens:toScreen(right, up, ahead) - width / 2, named[2] - height, width, height }
  local alpha = math.min((FARTHEST - range) / (FARTHEST - FADE_FROM), 1)
  return { text = text, box = box, size = size, alpha = alpha, ahead = ahead }
end

--- The course's signs, and over a bot what it has just decided about a gap. The nearest is first.
---@private
---@param lens playground.Lens
---@param unit number
---@return playground.Label[]
function Signs:allLabels(lens, unit)
  local game, labels = self.game, {}
  for _, sign in ipairs(game.course.signs) do
    labels[#labels + 1] = self:labelOver(sign.text, self:boundsOf(sign), lens, unit)
  end
  for _, bot in ipairs(game.course.bots or {}) do
    local mind = game.sim:get(bot.id) == bot and Bots.mindOf(bot)
    if mind and mind.decision and (game.sim.ticks - mind.decidedAt) * game.sim.dt < THOUGHT_SECONDS then
      labels[#labels + 1] = self:labelOver(THOUGHTS[mind.decision], boundsOfFigure(bot), lens, unit)
    end
  end
  table.sort(labels, function(a, b)
    return a.ahead < b.ahead
  end)
  return labels
end

--- A sign shows whole or not at all: not off the screen, and not where a nearer one is.
---@param lens playground.Lens
---@param unit number Pixels to a point of the interface.
---@param covered number[][] Boxes to keep clear.
---@return playground.Label[]
function Signs:layOut(lens, unit, covered)
  local shown, taken, hero = {}, { table.unpack(covered) }, outline(boundsOfFigure(self.game.hero), lens)
  for _, label in ipairs(self:allLabels(lens, unit)) do
    local box = label.box
    label.alpha = math.min(label.alpha, hero and gap(box, hero) / (HERO_MARGIN * unit) or 1)
    local free = label.alpha > 0 and box[1] > 0 and box[2] > 0 and box[1] + box[3] < lens.width
    for _, other in ipairs(taken) do
      free = free and gap(box, other) >= 0
    end
    if free then
      table.insert(shown, label)
      table.insert(taken, box)
    end
  end
  return shown
end

---@param lens playground.Lens
---@param unit number
---@param covered number[][]
function Signs:draw(lens, unit, covered)
  host.setDepth()
  for _, label in ipairs(self:layOut(lens, unit, covered)) do
    local left, top, width = table.unpack(label.box)
    host.setColor(0.09, 0.12, 0.18, 0.72 * label.alpha)
    host.rectangle(left, top, width, 1.5 * label.size)
    host.rectangle(left + width / 2 - unit, top + 1.5 * label.size, 2 * unit, POINTER * unit)
    host.setColor(1, 1, 1, label.alpha)
    host.text(label.text, left + label.size / 2, top + label.size / 4, label.size)
  end
end

--- The nearest sign that has a hint, if the hero is at its station.
---@return Sign?
function Signs:atHand()
  local feet, nearest, least = self.game.hero.position, nil, AT_HAND
  for _, sign in ipairs(self.game.course.signs) do
    if sign.hint then
      local area, start = self:boundsOf(sign), sign.station.position
      widen(area, start.x, start.y, start.z)
      local away = gap(
        { feet.x, feet.z, 0, 0 },
        { area.low[1], area.low[3], area.high[1] - area.low[1], area.high[3] - area.low[3] }
      )
      if away < least then
        nearest, least = sign, away
      end
    end
  end
  return nearest
end

return Signs
