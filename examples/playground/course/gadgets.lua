--- The things south of the park's path. Most answer to an event of the hero's.
local Math = require("characterController.math")
local Moves = require("moves")
local Palette = require("course.palette")
local Shapes = require("characterController.testing.shapes")
local Zones = require("course.zones")

local PAD_HEIGHT = 0.16
local THROW = { x = 0, y = 13, z = -7 }
local BUMPER = { x = 75, z = 26, reach = 2.2, seconds = 4, speed = 7, lift = 6 }
local DRUM, CRATE_HOP = { x = 83, z = 27 }, { x = 0, y = 7, z = 0 }

--- One who faces a doorway's front has its `yaw`.
local DOORWAYS = {
  { id = "portalLow", x = 63, y = 0, z = 25, yaw = 0 },
  { id = "portalHigh", x = 67, y = 2.5, z = 21, yaw = 90 },
}

---@param site Site
---@param color number[]
---@param id string
---@param at { x: number, z: number }
---@param radius number
---@param more? table
local function pad(site, color, id, at, radius, more)
  local position = { x = at.x, y = PAD_HEIGHT / 2, z = at.z }
  site:prop(color, { id = id, shape = "cylinder", radius = radius, height = PAD_HEIGHT, position = position }, more)
end

---@param site Site
local function springs(site)
  pad(site, Palette.lively, "spring", { x = 29, z = 27 }, 0.9, { surface = { bounce = 13 } })
  site:block(Palette.stone, "springTower", { 27.5, 0, 22 }, { 30.5, 3, 25 })
  site:station("springs", "Spring", "^spring$", { 29, 31, 0 }, "Step on the pad. Every bounce is equally high.")
end

---@param site Site
local function launch(site)
  pad(site, Palette.lively, "launchPad", { x = 37, z = 30 }, 0.7)
  site:block(Palette.stone, "launchTower", { 35, 0, 20 }, { 39, 2.5, 25 })
  site:on("touched", function(event)
    if event.id == "launchPad" then
      event.character:launch(THROW)
    end
  end)
  site:station("launch", "Launch pad", "^launchPad", { 37, 34, 0 }, "Step on the pad, and it throws you to the tower.")
end

--- Crouching drops through these, and through any other one-way body.
---@param site Site
local function oneWay(site)
  for level = 1, 3 do
    local top, west = 0.95 * level, level % 2 == 1 and 42.5 or 44.5
    site:block(Palette.moving, "plank" .. level, { west, top - 0.12, 25 }, { west + 3, top, 27 }, { oneWay = true })
  end
  for index, x in ipairs({ 42.4, 47.6 }) do
    site:pole(Palette.wood, "plankPost" .. index, { x, 0, 26 }, { x, 3.85 - 0.95 * index, 26 }, 0.1)
  end
  site:on("crouchChanged", function(event)
    if event.crouching then
      event.character:dropThrough()
    end
  end)
  local hint = "Jump up through the planks, and drop through one with {crouch}."
  site:station("oneWay", "One-way platforms", "^plank", { 45, 31, 0 }, hint)
end

---@param site Site
local function edgeGuard(site)
  site:add(Palette.stone, Shapes.ramp("beamRamp", { top = { 53, 1.2, 28 }, height = 1.2, width = 0.8, angle = 25 }))
  site:block(Palette.handled, "beamNorth", { 52.6, 0, 24 }, { 53.4, 1.2, 28 })
  site:block(Palette.handled, "beamEast", { 53.4, 0, 24 }, { 57, 1.2, 24.8 })
  table.insert(
    site.zones,
    Zones.between("atBeam", { 51, 22 }, { 59, 32 }, function()
      return { edgeGuard = "always" }
    end)
  )
  site:station("edgeGuard", "Edge guard", "^beam", { 53, 33, 0 }, "You cannot walk off the beam, but you can jump.")
end

--- Where a point is that lies to the right of a doorway's sill, above it, and in front of it.
---@param doorway table
---@param right number
---@param up number
---@param out number
---@return Vec3
local function atDoorway(doorway, right, up, out)
  local sin, cos = Math.sin(math.rad(doorway.yaw)), Math.cos(math.rad(doorway.yaw))
  return { x = doorway.x + right * cos + out * sin, y = doorway.y + up, z = doorway.z - right * sin + out * cos }
end

--- The frame is open at the back, so that the camera can follow the hero out of it.
---@param site Site
---@param doorway table
local function frame(site, doorway)
  local function slab(name, width, bottom, top, depth, right)
    local size, position = { x = width, y = top - bottom, z = depth }, atDoorway(doorway, right, (bottom + top) / 2, 0)
    return {
      id = doorway.id .. name,
      shape = "box",
      size = size,
      position = position,
      rotation = Shapes.yaw(doorway.yaw),
    }
  end
  site:add(Palette.wall, slab("Left", 0.25, -doorway.y, 2.8, 0.3, -1.125))
  site:add(Palette.wall, slab("Right", 0.25, -doorway.y, 2.8, 0.3, 1.125))
  site:add(Palette.wall, slab("Top", 2.5, 2.8, 3.05, 0.3, 0))
  site:prop(Palette.portal, slab("", 2, 0, 2.8, 0.1, 0), { sensor = true })
end

--- Whoever goes in at the front of one comes out at the front of the other, and so with the backs.
---@param site Site
local function portal(site)
  for index, doorway in ipairs(DOORWAYS) do
    local exit, front = DOORWAYS[#DOORWAYS + 1 - index], atDoorway(doorway, 0, 0, 1)
    frame(site, doorway)
    site:on("entered", function(event)
      local hero, velocity = event.character, event.character.velocity
      if event.id == doorway.id then
        local side = velocity.x * (front.x - doorway.x) + velocity.z * (front.z - doorway.z) > 0 and -1 or 1
        local yaw = hero.yaw + exit.yaw + 180 - doorway.yaw
        hero:teleport(atDoorway(exit, 0, 0, side * (hero.radius + 0.1)), yaw, { keepVelocity = true })
      end
    end)
  end
  site:station("portal", "Portal", "^portal", { 63, 32, 0 }, "Run into the low doorway. You keep your speed.")
end

--- It sweeps to and fro, and throws whoever it touches, even one who stands still.
---@param site Site
local function bumper(site)
  local target = { x = BUMPER.x, y = 0.6, z = BUMPER.z }
  local body = { id = "bumper", shape = "cylinder", radius = 0.7, height = 1.2, position = target }
  site:prop(Palette.lively, body, { motion = "kinematic" })
  site.sim:beforeTick(function(sim)
    target.x = BUMPER.x + BUMPER.reach * Math.sin(2 * math.pi * (sim.ticks + 1) * sim.dt / BUMPER.seconds)
    site.world:moveTo("bumper", target)
  end)
  site:on("touched", function(event)
    if event.id == "bumper" then
      event.character:launch({ x = BUMPER.speed * event.normal.x, y = BUMPER.lift, z = BUMPER.speed * event.normal.z })
    end
  end)
  site:station("bumper", "Bumper", "^bumper", { 75, 31, 0 }, "Touch it, or let it touch you.")
end

---@param site Site
local function pound(site)
  pad(site, Palette.handled, "drum", DRUM, 1.1)
  local crates = { { DRUM.x - 2.2, DRUM.z - 0.6 }, { DRUM.x + 1.6, DRUM.z - 1.4 }, { DRUM.x + 1.4, DRUM.z + 1 } }
  for index, at in ipairs(crates) do
    local box = Shapes.block("drumBox" .. index, { at[1], 0, at[2] }, { at[1] + 0.6, 0.6, at[2] + 0.6 })
    site:prop(Palette.wood, box, { motion = "dynamic", mass = 5 })
  end
  site:on("pounded", function(event)
    for index = 1, event.id == "drum" and #crates or 0 do
      site.world:setVelocity("drumBox" .. index, CRATE_HOP, { x = 130 * (index - 2), y = 90, z = 0 })
    end
  end)
  site:station("pound", "Ground pound", "^drum", { 83, 31, 0 }, "Jump over the drum, and press {pound} in the air.")
end

--- Too low even for a crouch.
---@param site Site
local function roll(site)
  site:block(Palette.handled, "hurdle", { 88.3, 0.85, 25.2 }, { 91.7, 1.5, 25.5 })
  for index, x in ipairs({ 88, 91.7 }) do
    site:block(Palette.wood, "hurdlePost" .. index, { x, 0, 25.2 }, { x + 0.3, 1.5, 25.5 })
  end
  site:station("roll", "Roll", "^hurdle", { 90, 31, 0 }, "Roll under the board with {roll}.")
end

---@param site Site
local function lunge(site)
  for index, at in ipairs({ { 97, 25 }, { 101, 21 } }) do
    local dummy = { id = "dummy" .. index, shape = "capsule", radius = 0.35, height = 1.3 }
    site:prop(Palette.lively, dummy, { position = { x = at[1], y = 1.05, z = at[2] }, group = Moves.TARGETS })
    site:pole(Palette.wood, "dummyPost" .. index, { at[1], 0, at[2] }, { at[1], 0.5, at[2] }, 0.07)
  end
  site:station("lunge", "Lunge", "^dummy", { 97, 32, 0 }, "Face a dummy, and press {lunge}.")
end

---@param site Site
return function(site)
  for _, build in ipairs({ springs, launch, oneWay, edgeGuard, portal, bumper, pound, roll, lunge }) do
    build(site)
  end
end
