--- What the server and every client must agree on: the level, the ferry and the tuning.
local Math = require("characterController.math")
local Simulation = require("characterController.simulation")
local World = require("characterController.world")

local Game = {
  TICK_RATE = 60,
  TICKS_PER_UPDATE = 3,
  MAX_PLAYERS = 64,
  SHOT_RANGE = 80,
  BLAST_RADIUS = 2.5,
  -- The groups of bodies. Scenery is in the default one.
  SCENERY = 1,
  PLAYERS = 2,
  ROCKETS = 4,
}

--- A state holds no tuning, so both ends must spawn a player with the same.
Game.TUNING = { walkSpeed = 5, group = Game.PLAYERS, mask = Game.SCENERY + Game.PLAYERS }

---@return Vec3
local function vector(x, y, z)
  return { x = x, y = y, z = z }
end

--- A yard and an island, with the ferry's channel between them. Each box is its id, its centre and its size.
local BOXES = {
  { "yard", vector(0, -1, 0), vector(64, 2, 64) },
  { "island", vector(0, -1, -62), vector(24, 2, 12) },
  { "eastWall", vector(32.5, 1, 0), vector(1, 6, 64) },
  { "westWall", vector(-32.5, 1, 0), vector(1, 6, 64) },
  { "southWall", vector(0, 1, 32.5), vector(66, 6, 1) },
  { "lowStep", vector(0, 0.1, 29), vector(16, 0.2, 6) },
  { "highStep", vector(0, 0.3, 30), vector(12, 0.2, 4) },
  { "eastPillar", vector(12, 2, 0), vector(1.5, 4, 1.5) },
  { "westPillar", vector(-12, 2, 0), vector(1.5, 4, 1.5) },
  { "tower", vector(0, 3, -65), vector(3, 6, 3) },
}

local DECK = vector(8, 0.5, 8)
local DOCK_Z, CROSSING = -36, -16
local DOCKED_TICKS, CROSSING_TICKS = 240, 240
local EYES_BELOW_TOP = 0.15

--- How far across the ferry is, from 0 to 1. It uses no sine, whose last bit differs between C libraries.
---@param tick number
---@return number
local function progress(tick)
  local leg = DOCKED_TICKS + CROSSING_TICKS
  local share = math.max(tick % leg - DOCKED_TICKS, 0) / CROSSING_TICKS
  local eased = share * share * (3 - 2 * share)
  return tick % (2 * leg) < leg and eased or 1 - eased
end

--- The ferry makes a quarter turn as it crosses. Its pose follows from the tick, so it is never sent.
---@param tick number
---@return Vec3 position
---@return Quat rotation
function Game.ferryPose(tick)
  local across = progress(tick)
  return vector(0, -DECK.y / 2, DOCK_Z + CROSSING * across), { x = 0, y = across, z = 0, w = 1 }
end

--- Turns about Y as the quaternion (0, tangent, 0, 1) does.
---@return number x
---@return number z
local function turn(x, z, tangent)
  local cos, sin = (1 - tangent * tangent) / (1 + tangent * tangent), 2 * tangent / (1 + tangent * tangent)
  return x * cos + z * sin, z * cos - x * sin
end

--- Where a point is from the middle of the deck, along the ferry's own axes.
---@return number x
---@return number z
local function onDeck(point, tick)
  local position, rotation = Game.ferryPose(tick)
  return turn(point.x - position.x, point.z - position.z, -rotation.y)
end

--- Whether a point is on or above the deck.
---@param point Vec3
---@param tick number
---@return boolean
function Game.isAboard(point, tick)
  local x, z = onDeck(point, tick)
  return math.abs(x) <= DECK.x / 2 and math.abs(z) <= DECK.z / 2 and point.y > -DECK.y
end

--- Where the ferry takes a point between two ticks, which may be in either order.
---@param point Vec3
---@param from number
---@param to number
---@return Vec3 point
---@return number degrees How far it turns.
function Game.carry(point, from, to)
  local position, rotation = Game.ferryPose(to)
  local x, z = onDeck(point, from)
  x, z = turn(x, z, rotation.y)
  local degrees = math.deg(2 * (Math.atan(rotation.y) - Math.atan(progress(from))))
  return vector(position.x + x, point.y, position.z + z), degrees
end

--- Places in a grid, 6 m apart. The first is in front of the ferry's dock.
---@param slot integer From 1 to `MAX_PLAYERS`.
---@return Vec3
function Game.spawnPoint(slot)
  return vector((slot + 3) % 8 * 6 - 21, 0, math.floor((slot - 1) / 8) * 6 - 21)
end

---@param slot integer
---@return string
function Game.playerId(slot)
  return ("player%02d"):format(slot)
end

--- Where shots start. Unlike `eyePosition` it is not eased for drawing.
---@param hero Character
---@return Vec3
function Game.eyesOf(hero)
  local feet = hero.position
  return vector(feet.x, feet.y + hero.height - EYES_BELOW_TOP, feet.z)
end

--- A rocket's body, which nobody collides with.
---@param world World
---@param serial integer
---@param position Vec3
---@return string id
function Game.addRocket(world, serial, position)
  return world:add({
    id = "rocket" .. serial,
    shape = "sphere",
    radius = 0.15,
    position = position,
    motion = "kinematic",
    group = Game.ROCKETS,
  })
end

--- A simulation of the level, with nobody in it.
---@param origin integer The server's tick at which it starts: that is `origin + sim.ticks` from then on.
---@param rewind number The seconds of the past to keep, and the most to catch up on in one frame.
---@return Simulation
function Game.newSimulation(origin, rewind)
  local world = World.new()
  for _, box in ipairs(BOXES) do
    world:add({ id = box[1], shape = "box", position = box[2], size = box[3] })
  end
  world:add({ id = "ferry", shape = "box", size = DECK, motion = "kinematic" })
  world:setTransform("ferry", Game.ferryPose(origin))

  local sim = Simulation.new({
    world = world,
    tickRate = Game.TICK_RATE,
    actions = { "fire", "rocket" },
    rewind = rewind,
    maxFrame = rewind,
  })
  sim:beforeTick(function()
    world:moveTo("ferry", Game.ferryPose(origin + sim.ticks + 1))
  end)
  return sim
end

return Game
