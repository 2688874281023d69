--- The park's lawns, its path and its trees. The example moves are on in the park alone, so that a recording of the
--- yard replays without their code.
local Moves = require("moves")
local Palette = require("course.palette")
local Zones = require("course.zones")

local WEST, EAST, NORTH, SOUTH, BOTTOM = 22.5, 110, -22, 40, -3
local PATH = { north = 12, south = 16 }
local HEDGE_HEIGHT, HEDGE_THICKNESS = 0.9, 1
-- stylua: ignore
local TREES = {
  { 25, -19 }, { 36, -15 }, { 40, -19 }, { 53, -19 }, { 61, -20 }, { 70, -18 }, { 77, -15 }, { 83, -19 }, { 106, -17 },
  { 107, 9 }, { 107, 20 }, { 106, 30 }, { 25, 37 }, { 107, 37 },
}

---@param site Site
local function lawns(site)
  site:block(Palette.grass, "lawnNorth", { WEST, BOTTOM, NORTH }, { EAST, 0, PATH.north })
  site:block(Palette.path, "path", { WEST, BOTTOM, PATH.north }, { EAST, 0, PATH.south })
  site:block(Palette.grass, "lawnSouth", { WEST, BOTTOM, PATH.south }, { EAST, 0, SOUTH })
  local west, east, north, south =
    WEST - HEDGE_THICKNESS, EAST + HEDGE_THICKNESS, NORTH - HEDGE_THICKNESS, SOUTH + HEDGE_THICKNESS
  site:block(Palette.leaves, "hedgeNorth", { west, BOTTOM, north }, { east, HEDGE_HEIGHT, NORTH })
  site:block(Palette.leaves, "hedgeSouth", { west, BOTTOM, SOUTH }, { east, HEDGE_HEIGHT, south })
  site:block(Palette.leaves, "hedgeEast", { EAST, BOTTOM, NORTH }, { east, HEDGE_HEIGHT, SOUTH })
  site:block(Palette.leaves, "hedgeNorthWest", { west, BOTTOM, NORTH }, { WEST, HEDGE_HEIGHT, -19.5 })
  site:block(Palette.leaves, "hedgeSouthWest", { west, BOTTOM, 19.5 }, { WEST, HEDGE_HEIGHT, SOUTH })
end

---@param site Site
local function trees(site)
  for index, at in ipairs(TREES) do
    local radius = 1.6 + 0.3 * (index % 3)
    local crown = { x = at[1], y = 2.2 + radius, z = at[2] }
    site:pole(Palette.wood, "trunk" .. index, { at[1], 0, at[2] }, { at[1], crown.y, at[2] }, 0.25)
    site:prop(Palette.leaves, { id = "crown" .. index, shape = "sphere", radius = radius, position = crown })
  end
end

---@param site Site
local function arch(site)
  local x, north, south = WEST - 0.25, PATH.north - 0.2, PATH.south + 0.2
  site:pole(Palette.wood, "archNorth", { x, 0.6, north }, { x, 3.6, north }, 0.18)
  site:pole(Palette.wood, "archSouth", { x, 0.6, south }, { x, 3.6, south }, 0.18)
  site:pole(Palette.lively, "archTop", { x, 3.6, north - 0.4 }, { x, 3.6, south + 0.4 }, 0.22)
  site:station("park", "To the park", "^arch", { 17, 14, -90 })
end

--- Keys that the tuning script gives a move still apply.
---@return table
local function switchOnMoves()
  local tuning = {}
  for _, move in ipairs(Moves.LIST) do
    tuning[move.key] = {}
  end
  return tuning
end

---@param site Site
return function(site)
  lawns(site)
  trees(site)
  arch(site)
  table.insert(site.zones, Zones.between("inPark", { WEST, NORTH }, { EAST, SOUTH }, switchOnMoves))
end
