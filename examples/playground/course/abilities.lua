--- The parts that need an ability: `climb`, `mantle` and `wallKick`.
local Palette = require("course.palette")

local LADDER = { west = 14.6, east = 15.4, wall = -12, height = 4, rungs = 12 }
local SHAFT_HEIGHT = 4

--- On the lift's tower. The rails and rungs are sensors with no volume, so they are only for show.
---@param site Site
local function ladder(site)
  local west, east, wall, show = LADDER.west, LADDER.east, LADDER.wall, { sensor = true }
  for index, x in ipairs({ west - 0.06, east }) do
    site:block(Palette.handled, "rail" .. index, { x, 0, wall }, { x + 0.06, LADDER.height, wall + 0.1 }, show)
  end
  for rung = 1, LADDER.rungs do
    local y = rung * LADDER.height / (LADDER.rungs + 1)
    site:block(Palette.handled, "rung" .. rung, { west, y, wall + 0.03 }, { east, y + 0.05, wall + 0.08 }, show)
  end
  local volume = { sensor = true, volume = { climb = true } }
  site:block(nil, "ladder", { west, 0, wall }, { east, LADDER.height, wall + 0.5 }, volume)
  site:station("ladder", "Ladder", "^rail%d", { 15, -8, 0 })
end

--- Above the default jump, and within the default mantle.
---@param site Site
local function ledge(site)
  site:block(Palette.handled, "ledge", { -16, 0, -6 }, { -12, 1.18, -3 })
  site:station("ledge", "Mantle ledge", "^ledge", { -9.5, -4.5, 90 })
end

---@param site Site
local function shaft(site)
  site:block(Palette.wall, "shaftWest", { -16.5, 0, -15 }, { -14, SHAFT_HEIGHT, -11 })
  site:block(Palette.wall, "shaftEast", { -12, 0, -15 }, { -9.5, SHAFT_HEIGHT, -11 })
  site:block(Palette.handled, "shaftBack", { -14, 0, -15 }, { -12, SHAFT_HEIGHT, -14.5 })
  site:station("shaft", "Wall-kick shaft", "^shaft", { -13, -8, 0 })
end

---@param site Site
return function(site)
  ladder(site)
  ledge(site)
  shaft(site)
end
