--- The floor, the low wall round it, and the pool that is sunk into it.
local Palette = require("course.palette")

local WEST, EAST, NORTH, SOUTH = -26, 22, -19, 19
local WALL_HEIGHT, WALL_THICKNESS = 0.6, 0.5
local BOTTOM = -3
local GATE = { north = 12, south = 16 } -- To the park.
local POOL = { west = 3, east = 9, north = -1, south = 6, bed = -2.4, surface = -0.2 }
local POOL_STEPS, POOL_RISE, POOL_TREAD = 9, 0.24, 0.4

---@param site Site
local function floor(site)
  site:block(Palette.floor, "floorWest", { WEST, BOTTOM, NORTH }, { POOL.west, 0, SOUTH })
  site:block(Palette.floor, "floorEast", { POOL.east, BOTTOM, NORTH }, { EAST, 0, SOUTH })
  site:block(Palette.floor, "floorNorth", { POOL.west, BOTTOM, NORTH }, { POOL.east, 0, POOL.north })
  site:block(Palette.floor, "floorSouth", { POOL.west, BOTTOM, POOL.south }, { POOL.east, 0, SOUTH })
end

---@param site Site
local function border(site)
  local west, east = WEST - WALL_THICKNESS, EAST + WALL_THICKNESS
  site:block(Palette.wall, "borderWest", { west, BOTTOM, NORTH }, { WEST, WALL_HEIGHT, SOUTH })
  site:block(Palette.wall, "borderEast", { EAST, BOTTOM, NORTH }, { east, WALL_HEIGHT, GATE.north })
  site:block(Palette.path, "gate", { EAST, BOTTOM, GATE.north }, { east, 0, GATE.south })
  site:block(Palette.wall, "borderPastGate", { EAST, BOTTOM, GATE.south }, { east, WALL_HEIGHT, SOUTH })
  site:block(Palette.wall, "borderNorth", { west, BOTTOM, NORTH - WALL_THICKNESS }, { east, WALL_HEIGHT, NORTH })
  site:block(Palette.wall, "borderSouth", { west, BOTTOM, SOUTH }, { east, WALL_HEIGHT, SOUTH + WALL_THICKNESS })
end

--- The steps let a character that cannot swim out again.
---@param site Site
local function pool(site)
  site:block(Palette.ice, "poolBed", { POOL.west, BOTTOM, POOL.north }, { POOL.east, POOL.bed, POOL.south })
  for step = 1, POOL_STEPS do
    local z = POOL.south - step * POOL_TREAD
    local low, high = { POOL.east - 1.5, POOL.bed, z }, { POOL.east, -step * POOL_RISE, z + POOL_TREAD }
    site:block(Palette.stone, "poolStep" .. step, low, high)
  end
  local low, high = { POOL.west, POOL.bed, POOL.north }, { POOL.east, POOL.surface, POOL.south }
  site:block(Palette.water, "water", low, high, { sensor = true, volume = { swim = true } })
  site:station("pool", "Pool", "^water", { 5, 8, 0 })
end

---@param site Site
return function(site)
  floor(site)
  border(site)
  pool(site)
end
