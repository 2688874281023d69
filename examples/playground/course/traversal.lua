--- The lanes north of the park's path, each for a move that covers ground.
local Math = require("characterController.math")
local Moves = require("moves")
local Palette = require("course.palette")
local Shapes = require("characterController.testing.shapes")
local Zones = require("course.zones")

local DECK_WIDTH, RAMP_ANGLE = 4, 25

---@param site Site
---@param id string
---@param x number Of its middle.
---@param north number
---@param south number
---@param height number
local function deck(site, id, x, north, south, height)
  site:block(Palette.stone, id, { x - DECK_WIDTH / 2, 0, north }, { x + DECK_WIDTH / 2, height, south })
end

--- It rises toward the north.
---@param site Site
---@param id string
---@param top number[]
---@param angle number?
local function ramp(site, id, top, angle)
  site:add(
    Palette.stone,
    Shapes.ramp(id, { top = top, height = top[2], width = DECK_WIDTH, angle = angle or RAMP_ANGLE })
  )
end

---@param site Site
local function wallRun(site)
  ramp(site, "runRamp", { 29, 1.2, 5 })
  deck(site, "runStart", 29, 1, 5, 1.2)
  deck(site, "runEnd", 29, -14, -7, 1.2)
  site:block(Palette.gripped, "runWall", { 31, 0, -12 }, { 31.6, 5, 2 })
  local hint = "Run with {run}, jump at the wall at a slant, and keep going along it."
  site:station("wallRun", "Wall run", "^runWall", { 28.5, 10, 0 }, hint)
end

--- A block on the lip leaves no room to climb up but at the east end.
---@param site Site
local function hang(site)
  site:block(Palette.gripped, "hangWall", { 35.5, 0, -3 }, { 41.5, 2.8, 1 })
  site:block(Palette.wall, "hangBlock", { 35.5, 2.8, -3 }, { 39, 4.4, 0.75 })
  local hint = "Jump at the lip, shimmy to the right, and climb up with {jump}. {crouch} lets go."
  site:station("hang", "Ledge hang", "^hang", { 37, 6, 0 }, hint)
end

--- The bar at the foot is too low to stand under.
---@param site Site
local function slide(site)
  deck(site, "slideTop", 47, -20, -13, 4)
  ramp(site, "slideHill", { 47, 4, -13 }, 18)
  site:block(Palette.handled, "slideBar", { 44.7, 1.25, 2 }, { 49.3, 1.6, 2.3 })
  for index, x in ipairs({ 44.7, 49 }) do
    site:block(Palette.wood, "slidePost" .. index, { x, 0, 2 }, { x + 0.3, 1.25, 2.3 })
  end
  local hint = "Run down the hill with {run}, and hold {crouch}."
  site:station("slide", "Crouch slide", "^slideHill", { 47, -16, 180, 4 }, hint)
end

---@param site Site
local function swing(site)
  ramp(site, "swingRamp", { 56, 2, 5 })
  deck(site, "swingStart", 56, 2, 5, 2)
  deck(site, "swingEnd", 56, -15, -8, 2)
  for index, x in ipairs({ 52.5, 59.5 }) do
    site:pole(Palette.wood, "swingPost" .. index, { x, 0, -3 }, { x, 8.5, -3 }, 0.16)
  end
  site:pole(Palette.wood, "swingBeam", { 52.5, 8.5, -3 }, { 59.5, 8.5, -3 }, 0.16)
  local anchor = { id = "swingAnchor", shape = "sphere", radius = 0.3, position = { x = 56, y = 8.05, z = -3 } }
  site:prop(Palette.lively, anchor, { sensor = true, group = Moves.ANCHORS })
  local hint = "Jump off the deck, rope the ball with {grab}, and let go with {jump}."
  site:station("swing", "Rope swing", "^swingBeam", { 56, 11, 0 }, hint)
end

--- The rail falls away from the deck in an S.
---@param site Site
local function grind(site)
  ramp(site, "grindRamp", { 64, 2, 5 })
  deck(site, "grindStart", 64, 2, 5, 2)
  local pieces = 12
  local function point(index)
    local share = index / pieces
    return { 64 + 1.6 * (1 - Math.cos(2 * math.pi * share)) * share, 2.1 - 1.3 * share, 1.9 - 15 * share }
  end
  for index = 1, pieces do
    local to = point(index)
    site:pole(Palette.lively, "grindRail" .. index, point(index - 1), to, 0.08, { group = Moves.RAILS })
    if index % 3 == 0 then
      site:pole(Palette.heavy, "grindPost" .. index, { to[1], 0, to[3] }, { to[1], to[2] - 0.1, to[3] }, 0.05)
    end
  end
  site:station("grind", "Rail grind", "^grindRail", { 64, 11, 0 }, "Jump onto the rail. {jump} leaves it.")
end

---@param site Site
local function rampLaunch(site)
  ramp(site, "kicker", { 72, 1.6, 0 }, 35)
  deck(site, "kickerEnd", 72, -9, -3, 1.6)
  table.insert(
    site.zones,
    Zones.between("atKicker", { 69, -10 }, { 75, 12 }, function()
      return { rampLaunch = 1, slopeJump = 1 }
    end)
  )
  site:station("rampLaunch", "Ramp launch", "^kicker$", { 72, 8, 0 }, "Run off the lip with {run}. It needs no jump.")
end

---@param site Site
return function(site)
  for _, build in ipairs({ wallRun, hang, slide, swing, grind, rampLaunch }) do
    build(site)
  end
end
