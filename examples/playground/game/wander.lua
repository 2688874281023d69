--- The tour of a level, which has no route: from each station in turn, walk where there is most room.
local Math = require("characterController.math")

---@class playground.Wander
---@field station? string
---@field private hero Character
---@field private unhook fun()
local Wander = {}
Wander.__index = Wander

local LEG_TICKS, STATION_TICKS = 90, 360
local SIGHT, WAIST, DROP = 12, 0.9, 3
local LOOK_DOWN = -15
local DOWN = { x = 0, y = -1, z = 0 }

--- How many metres there are with no wall in the way and ground below.
---@param world World
---@param feet Vec3
---@param yaw number
---@return number
local function room(world, feet, yaw)
  local way = { x = -Math.sin(math.rad(yaw)), y = 0, z = -Math.cos(math.rad(yaw)) }
  local function along(metres)
    return { x = feet.x + way.x * metres, y = feet.y + WAIST, z = feet.z + way.z * metres }
  end
  local wall = world:raycast(along(0.5), way, SIGHT)
  local clear = wall and wall.distance or SIGHT
  for metres = 1, clear do
    if not world:raycast(along(metres), DOWN, DROP) then
      return metres - 1
    end
  end
  return clear
end

--- The direction with the most room, and of those the nearest to `yaw`.
---@param world World
---@param feet Vec3
---@param yaw number
---@return number yaw
function Wander.openYaw(world, feet, yaw)
  local best, most = yaw, -math.huge
  for turn = -165, 180, 15 do
    local score = room(world, feet, yaw + turn) - math.abs(turn) / 180
    if score > most then
      best, most = yaw + turn, score
    end
  end
  return best
end

---@param level playground.Level
---@param hero Character
---@return playground.Wander
function Wander.new(level, hero)
  local wander, firstTick = setmetatable({ hero = hero }, Wander), hero.sim.ticks + 1
  wander.unhook = hero:before("readInput", function()
    local tick = hero.sim.ticks - firstTick
    local station = level.stations[math.floor(tick / STATION_TICKS) % #level.stations + 1]
    wander.station = station.name
    if tick % STATION_TICKS == 0 then
      hero:teleport(station.position)
      hero.input:setLook(station.yaw, LOOK_DOWN)
    elseif tick % LEG_TICKS == 0 then
      hero.input:setLook(Wander.openYaw(hero.sim.world, hero.position, hero.yaw), LOOK_DOWN)
    end
    hero.input:setMove(0, 1)
  end)
  return wander
end

function Wander:stop()
  self.unhook()
  self.hero.input:setMove(0, 0)
end

return Wander
