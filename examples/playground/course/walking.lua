--- The parts that stand still, and need only walking, crouching and jumping.
local Palette = require("course.palette")
local Shapes = require("characterController.testing.shapes")

local PLATEAU_HEIGHT, PLATEAU_EDGE = 2, -10
local STAIR_COUNT, STAIR_TREAD = 10, 0.35
local PLATFORM_HEIGHT = 0.8

---@param site Site
local function ramps(site)
  site:block(Palette.wall, "plateau", { -7, 0, -15 }, { 7, PLATEAU_HEIGHT, PLATEAU_EDGE })
  for _, ramp in ipairs({ { angle = 30, x = -4.5 }, { angle = 60, x = 4.5 } }) do
    local name, top = "ramp" .. ramp.angle, { ramp.x, PLATEAU_HEIGHT, PLATEAU_EDGE }
    site:add(Palette.stone, Shapes.ramp(name, { top = top, height = PLATEAU_HEIGHT, width = 3, angle = ramp.angle }))
    site:station(name, ramp.angle .. " degree ramp", name, { ramp.x, -4.5, 0 })
  end
end

---@param site Site
local function stairs(site)
  for stair = 1, STAIR_COUNT - 1 do
    local z, top = PLATEAU_EDGE + (STAIR_COUNT - stair) * STAIR_TREAD, stair * PLATEAU_HEIGHT / STAIR_COUNT
    site:block(Palette.stone, "stair" .. stair, { -1.5, 0, z - STAIR_TREAD }, { 1.5, top, z })
  end
  site:station("stairs", "Stairs", "^stair", { 0, -4.5, 0 })
end

--- Either side of the default `stepHeight`, 0.3 m.
---@param site Site
local function kerbs(site)
  site:block(Palette.stone, "lowKerb", { -4.5, 0, 3.5 }, { -2.5, 0.28, 5 })
  site:station("lowKerb", "28 cm kerb", "^lowKerb", { -3.5, 7, 0 })
  site:block(Palette.wall, "highKerb", { -7.5, 0, 3.5 }, { -5.5, 0.32, 5 })
  site:station("highKerb", "32 cm kerb", "^highKerb", { -6.5, 7, 0 })
end

---@param site Site
local function sphere(site)
  site:add(Palette.stone, { id = "sphere", shape = "sphere", radius = 2.5, position = { x = -6, y = -1.8, z = -1 } })
  site:station("sphere", "Sphere", "^sphere", { -2.5, -1, 90 })
end

---@param site Site
local function tunnel(site)
  site:block(Palette.wall, "tunnelNorth", { -16, 0, 0.6 }, { -12, 1.2, 1 })
  site:block(Palette.wall, "tunnelSouth", { -16, 0, 3 }, { -12, 1.2, 3.4 })
  site:block(Palette.stone, "tunnelRoof", { -16, 1.2, 0.6 }, { -12, 1.5, 3.4 })
  site:station("tunnel", "Crouch tunnel", "^tunnel", { -9.5, 2, 90 })
end

---@param site Site
local function wedge(site)
  for _, wall in ipairs({ { id = "wedgeNorth", side = -1 }, { id = "wedgeSouth", side = 1 } }) do
    local z, turn = 8 + 0.7 * wall.side, { rotation = Shapes.yaw(-20 * wall.side) }
    site:block(Palette.wall, wall.id, { -16, 0, z - 0.1 }, { -12, 2, z + 0.1 }, turn)
  end
  site:station("wedge", "Wedge", "^wedge", { -10, 8.6, 90 })
end

--- Three platforms in a row: a gap that a walk clears, then one that needs a run.
---@param site Site
local function gaps(site)
  for index, z in ipairs({ 6, 0.8, -5.8 }) do
    site:block(Palette.wall, "platform" .. index, { -23, 0, z - 4 }, { -19, PLATFORM_HEIGHT, z })
  end
  for _, ramp in ipairs({ { id = "gapsUp", z = 6, yaw = 0 }, { id = "gapsDown", z = -9.8, yaw = 180 } }) do
    local shape = { top = { -21, PLATFORM_HEIGHT, ramp.z }, height = PLATFORM_HEIGHT, width = 4, angle = 20 }
    shape.yaw = ramp.yaw
    site:add(Palette.stone, Shapes.ramp(ramp.id, shape))
  end
  site:station("gaps", "Gaps", "^platform[12]", { -20, 10, 0 })
end

---@param site Site
return function(site)
  for _, build in ipairs({ kerbs, sphere, ramps, stairs, tunnel, wedge, gaps }) do
    build(site)
  end
end
