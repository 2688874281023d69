--- A side-scrolling stretch half way round a tower. Its plane is the curve's tangent, set anew on every tick.
local Math = require("characterController.math")
local Palette = require("course.palette")
local Shapes = require("characterController.testing.shapes")
local Zones = require("course.zones")

local CENTRE, RADIUS, HALF_WIDTH = { x = 94, z = -7 }, 8, 0.9
local LANE_HEIGHT, TOWER_HEIGHT = 0.5, 8
local END, PIECE = 90, 7.5 -- Degrees from the south to each end, and of a piece's straight sides.

--- Degrees round the tower go from the south to the east, which is to the right as the camera sees it.
---@param degrees number
---@param radius number
---@return number x, number z
local function around(degrees, radius)
  return CENTRE.x + radius * Math.sin(math.rad(degrees)), CENTRE.z + radius * Math.cos(math.rad(degrees))
end

--- A piece of the lane. Its inner side is a chord, which lies within the tower.
---@param site Site
---@param color number[]
---@param id string
---@param span number[] The degrees at which it starts and ends, and the heights of its bottom and top.
---@param more? table
local function arc(site, color, id, span, more)
  local vertices, pieces = {}, math.ceil((span[2] - span[1]) / PIECE)
  for index = 0, pieces do
    for _, radius in ipairs({ RADIUS - HALF_WIDTH - 0.1, RADIUS + HALF_WIDTH }) do
      local x, z = around(span[1] + (span[2] - span[1]) * index / pieces, radius)
      table.move({ x, span[3], z, x, span[4], z }, 1, 6, #vertices + 1, vertices)
    end
  end
  site:add(color, { id = id, shape = "hull", vertices = vertices }, more)
end

---@param feet Vec3
---@return Vec3 outward Level, and of length 1.
---@return number degrees
local function bearing(feet)
  local angle = Math.atan(feet.x - CENTRE.x, feet.z - CENTRE.z)
  return { x = Math.sin(angle), y = 0, z = Math.cos(angle) }, math.deg(angle)
end

---@param feet Vec3
---@return table plane
local function tangentAt(feet)
  local normal, degrees = bearing(feet)
  local x, z = around(degrees, RADIUS)
  return { normal = normal, point = { x = x, y = 0, z = z } }
end

---@type Zone
local ZONE = {
  name = "sideScrolling",
  holds = function(feet)
    local off = Math.length(feet.x - CENTRE.x, feet.z - CENTRE.z) - RADIUS
    return math.abs(off) < HALF_WIDTH - 0.2 and feet.z > CENTRE.z and feet.y > LANE_HEIGHT / 2
  end,
  tuning = function(hero)
    return { plane = tangentAt(hero.position), facing = "move" }
  end,
  --- The view looks at the tower, so that left and right on the stick are left and right on the screen.
  steer = function(hero)
    hero:setTuning({ plane = tangentAt(hero.position) })
    hero.input:look((select(2, bearing(hero.position)) - hero.yaw + 180) % 360 - 180, 0)
  end,
}

---@param site Site
return function(site)
  local tower = { id = "keep", shape = "cylinder", radius = RADIUS - HALF_WIDTH, height = TOWER_HEIGHT }
  site:add(Palette.wall, tower, { position = { x = CENTRE.x, y = TOWER_HEIGHT / 2, z = CENTRE.z } })
  arc(site, Palette.path, "lane", { -END, END, 0, LANE_HEIGHT })
  for index, degrees in ipairs({ -END, END }) do
    local x, z = around(degrees, RADIUS)
    local ramp = { top = { x, LANE_HEIGHT, z }, height = LANE_HEIGHT, width = 2 * HALF_WIDTH, angle = 15, yaw = 180 }
    site:add(Palette.path, Shapes.ramp("laneRamp" .. index, ramp))
  end
  arc(site, Palette.handled, "laneStep", { -62, -48, LANE_HEIGHT, 1.3 })
  arc(site, Palette.lively, "laneSpring", { -32, -23, LANE_HEIGHT, 0.66 }, { surface = { bounce = 12 } })
  arc(site, Palette.moving, "lanePlank", { -24, 2, 2.85, 3 }, { oneWay = true })
  arc(site, Palette.handled, "laneWall", { 2, 14, LANE_HEIGHT, 3 })
  arc(site, Palette.moving, "laneLowPlank", { 20, 40, 2.25, 2.4 }, { oneWay = true })
  arc(site, Palette.handled, "laneLastStep", { 40, 54, LANE_HEIGHT, 1.4 })
  table.insert(site.zones, ZONE)
  function site.sideView(hero)
    return Zones.isApplied(ZONE, hero) and bearing(hero:renderPosition()) or nil
  end
  local x, z = around(-80, RADIUS)
  local hint = "Move left and right, and jump. Either end lets you off."
  site:station("sideScroll", "Side-scroller", "^lane", { x, z, -80, LANE_HEIGHT }, hint)
end
