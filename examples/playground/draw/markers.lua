--- Flat things that stand in the world: signs and debug lines.
local host = require("host")
local Bots = require("bots")

local Markers = {}

local LETTER_METRES, SMALLEST, LARGEST = 0.34, 12, 24
local NEAREST, FADE_FROM, FARTHEST = 1.5, 30, 34
local DOWN, LONGEST_POST = { x = 0, y = -1, z = 0 }, 4
local THOUGHTS, THOUGHT_SECONDS = { jump = "I can make it", ["turn back"] = "Too far" }, 1
local FORWARD = 0.5 -- A sign is hidden only by what is this much nearer, so the wall it hangs on does not cut it.

---@param a number[] Left, top, width and height.
---@param b number[]
---@return boolean
local function overlap(a, b)
  return a[1] < b[1] + b[3] and b[1] < a[1] + a[3] and a[2] < b[2] + b[4] and b[2] < a[2] + a[4]
end

---@param sign { text: string, position: Vec3 }
---@param lens playground.Lens
---@param unit number
---@param nearest number
---@return table? label
local function layOut(sign, lens, unit, nearest)
  local right, up, ahead = lens:toView(sign.position.x, sign.position.y, sign.position.z)
  local alpha = math.min(ahead - nearest, (FARTHEST - ahead) / (FARTHEST - FADE_FROM), 1)
  if alpha <= 0 then
    return nil
  end
  local size = math.max(SMALLEST * unit, math.min(LETTER_METRES * lens.focal / ahead, LARGEST * unit))
  local width, height = host.textWidth(sign.text, size) + size, 1.5 * size
  local x, y = lens:toScreen(right, up, ahead)
  local box = { x - width / 2, y - height / 2, width, height }
  return { text = sign.text, position = sign.position, ahead = ahead, alpha = alpha, size = size, box = box }
end

---@param world World
---@param eye Vec3
---@param point Vec3
---@return boolean
local function inSight(world, eye, point)
  local way = { x = point.x - eye.x, y = point.y - eye.y, z = point.z - eye.z }
  return not world:raycast(eye, way, math.sqrt(way.x ^ 2 + way.y ^ 2 + way.z ^ 2) - FORWARD)
end

--- A thin post joins a sign to what it names.
---@param game playground.Game
---@param label table
---@param lens playground.Lens
---@param unit number
local function drawPost(game, label, lens, unit)
  local top, characters = label.position, {}
  for _, character in ipairs(game.sim:getCharacters()) do
    characters[character.id] = true
  end
  local below = game.world:raycast(top, DOWN, LONGEST_POST, { ignore = characters, sensors = true })
  local right, up, ahead = lens:toView(top.x, top.y - (below and below.distance or 0), top.z)
  if below and ahead > NEAREST then
    local x, y, depth = lens:toScreen(right, up, ahead)
    local box = label.box
    host.setDepth(depth)
    host.setColor(0.09, 0.12, 0.18, 0.45 * label.alpha)
    host.line(box[1] + box[3] / 2, box[2] + box[4], x, math.max(y, box[2] + box[4]), 1.5 * unit)
  end
end

--- The course's signs, and over a bot what it has just decided about a gap.
---@param game playground.Game
---@return table[]
local function allSigns(game)
  local signs = { table.unpack(game.course.signs) }
  for _, bot in ipairs(game.course.bots or {}) do
    local mind = game.sim:get(bot.id) == bot and Bots.mindOf(bot)
    if mind and mind.decision and (game.sim.ticks - mind.decidedAt) * game.sim.dt < THOUGHT_SECONDS then
      local feet = bot:renderPosition()
      local position = { x = feet.x, y = feet.y + bot.height + LETTER_METRES, z = feet.z }
      table.insert(signs, { text = THOUGHTS[mind.decision], position = position })
    end
  end
  return signs
end

--- A sign is drawn whole or not at all: not behind a body, and not where a nearer one is.
---@param game playground.Game
---@param lens playground.Lens
---@param unit number Pixels to a point of the interface.
---@param covered number[]? A box to keep clear.
function Markers.signs(game, lens, unit, covered)
  local labels, drawn, feet = {}, { covered }, game.hero.position
  local _, _, toHero = lens:toView(feet.x, feet.y + game.hero.height, feet.z)
  local nearest = math.max(NEAREST, toHero - NEAREST) -- Those behind the hero would only be in the way.
  for _, sign in ipairs(allSigns(game)) do
    local label = layOut(sign, lens, unit, nearest)
    labels[#labels + 1] = label and inSight(game.world, lens.view.position, sign.position) and label or nil
  end
  table.sort(labels, function(a, b)
    return a.ahead < b.ahead
  end)
  for _, label in ipairs(labels) do
    local box, free = label.box, true
    for _, other in ipairs(drawn) do
      free = free and not overlap(box, other)
    end
    if free then
      table.insert(drawn, box)
      drawPost(game, label, lens, unit)
      host.setDepth((select(3, lens:toScreen(0, 0, label.ahead / 2))))
      host.setColor(0.09, 0.12, 0.18, 0.78 * label.alpha)
      host.rectangle(table.unpack(box))
      host.setColor(1, 1, 1, label.alpha)
      host.text(label.text, box[1] + label.size / 2, box[2] + label.size / 4, label.size)
    end
  end
  host.setDepth()
end

--- A line in the world, drawn over everything, and cut off where it passes behind the eye.
---@param lens playground.Lens
---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@param width number In pixels.
function Markers.segment(lens, x1, y1, z1, x2, y2, z2, width)
  local near = lens.NEAR
  x1, y1, z1 = lens:toView(x1, y1, z1)
  x2, y2, z2 = lens:toView(x2, y2, z2)
  if z1 < z2 then
    x1, y1, z1, x2, y2, z2 = x2, y2, z2, x1, y1, z1
  end
  if z1 > near then
    local share = z2 < near and (z1 - near) / (z1 - z2) or 1
    local fromX, fromY = lens:toScreen(x1, y1, z1)
    local toX, toY = lens:toScreen(x1 + (x2 - x1) * share, y1 + (y2 - y1) * share, z1 + (z2 - z1) * share)
    host.line(fromX, fromY, toX, toY, width)
  end
end

---@param drawer DebugDrawer
---@param lens playground.Lens
---@param unit number
function Markers.lines(drawer, lens, unit)
  drawer:lines(function(x1, y1, z1, x2, y2, z2, r, g, b)
    host.setColor(r, g, b)
    Markers.segment(lens, x1, y1, z1, x2, y2, z2, 2 * unit)
  end)
end

return Markers
