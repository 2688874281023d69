--- Shots and rockets. Only the server runs them, so a client learns of a hit as a correction.
local Game = require("examples.netcode.game")
local Math = require("characterController.math")
local Protocol = require("examples.netcode.protocol")

---@class netcode.Rocket
---@field id string
---@field serial integer
---@field owner string
---@field position Vec3
---@field direction Vec3
---@field endsAt integer

---@class netcode.Weapons
---@field sim Simulation
---@field players table<string, netcode.Player> By the id of the character.
---@field rockets netcode.Rocket[]
---@field shots netcode.Shot[] Those that the clients have yet to be told of.
---@field blasts netcode.Blast[] The same.
---@field stats { shots: integer, hits: integer, rockets: integer }
local Weapons = {}
Weapons.__index = Weapons

--- The most seconds that a shot goes back, whatever a client claims. A victim can be hit this long after taking cover.
Weapons.MAX_REWIND = 0.6

local RELOAD_TICKS = { fire = 12, rocket = 60 }
local SHOT_PUSH, BLAST_PUSH = 3, 8
local ROCKET_SPEED, ROCKET_TICKS = 25, 180
local BLAST = { shape = "sphere", radius = Game.BLAST_RADIUS }
local ZERO, SCENERY, PLAYERS = { x = 0, y = 0, z = 0 }, { mask = Game.SCENERY }, { mask = Game.PLAYERS }

---@param sim Simulation
---@param players table<string, netcode.Player>
---@return netcode.Weapons
function Weapons.new(sim, players)
  local stats = { shots = 0, hits = 0, rockets = 0 }
  return setmetatable({ sim = sim, players = players, rockets = {}, shots = {}, blasts = {}, stats = stats }, Weapons)
end

---@param point Vec3
---@param direction Vec3
---@param distance number
---@return Vec3
local function along(point, direction, distance)
  local x, y, z = direction.x * distance, direction.y * distance, direction.z * distance
  return { x = point.x + x, y = point.y + y, z = point.z + z }
end

---@param hero Character
---@param turn? number Degrees to add to its yaw.
---@return Vec3
local function aimOf(hero, turn)
  local yaw, pitch = math.rad(hero.yaw + (turn or 0)), math.rad(hero.pitch)
  return { x = -Math.sin(yaw) * Math.cos(pitch), y = Math.sin(pitch), z = -Math.cos(yaw) * Math.cos(pitch) }
end

--- The first player on a shooter's line of sight, among the others as its client showed them.
---@param shooter netcode.Player
---@param range number
---@return netcode.Player? victim
---@return number distance
function Weapons:findVictim(shooter, range)
  local sim, hero, victim = self.sim, shooter.hero, nil
  local view = math.max(sim.ticks - math.min(shooter.viewDelay, Weapons.MAX_REWIND * sim.tickRate), sim:oldestTick())

  local function cast(origin, direction, aboard)
    for _, hit in ipairs(sim.world:raycastAll(origin, direction, range, PLAYERS)) do
      if hit.id ~= hero.id and Game.isAboard(sim.world:getTransform(hit.id), view) == aboard then
        victim, range = self.players[hit.id], hit.distance
        return
      end
    end
  end

  -- A client shows riders on the ferry as it is now, so for them the ray goes back with the ferry.
  local eyes, aim = Game.eyesOf(hero), aimOf(hero)
  local carriedEyes, turn = Game.carry(eyes, sim.ticks, view)
  local carriedAim = aimOf(hero, turn)
  sim:rewind(view, function()
    cast(eyes, aim, false)
    cast(carriedEyes, carriedAim, true)
  end)
  return victim, range
end

---@param shooter netcode.Player
function Weapons:shoot(shooter)
  local eyes, aim = Game.eyesOf(shooter.hero), aimOf(shooter.hero)
  local wall = self.sim.world:raycast(eyes, aim, Game.SHOT_RANGE, SCENERY)
  local victim, distance = self:findVictim(shooter, wall and wall.distance or Game.SHOT_RANGE)
  if victim then
    victim:knock(along(ZERO, aim, SHOT_PUSH))
  end
  local shot = { shooter = shooter.slot, victim = victim and victim.slot or 0, from = eyes }
  shot.to = along(eyes, aim, distance)
  self.shots[#self.shots + 1] = shot
  self.stats.shots, self.stats.hits = self.stats.shots + 1, self.stats.hits + (victim and 1 or 0)
end

---@param hero Character
function Weapons:launch(hero)
  self.stats.rockets = self.stats.rockets + 1
  local serial, position, direction = self.stats.rockets % 65536, Game.eyesOf(hero), aimOf(hero)
  self.rockets[#self.rockets + 1] = {
    id = Game.addRocket(self.sim.world, serial, position),
    serial = serial,
    owner = hero.id,
    position = position,
    direction = direction,
    endsAt = self.sim.ticks + ROCKET_TICKS,
  }
end

--- Throws everyone near up and away.
---@param centre Vec3
function Weapons:explode(centre)
  self.blasts[#self.blasts + 1] = { position = centre }
  for _, hit in ipairs(self.sim.world:overlap(BLAST, centre, nil, PLAYERS)) do
    local player = self.players[hit.id]
    local feet = player.hero.position
    local away = { x = (feet.x - centre.x) / BLAST.radius, y = 1, z = (feet.z - centre.z) / BLAST.radius }
    player:knock(along(ZERO, away, BLAST_PUSH))
  end
end

--- Sets a rocket's course for the next tick, or ends it if something is in the way.
---@param rocket netcode.Rocket
---@return boolean flying
function Weapons:steer(rocket)
  local world, step = self.sim.world, ROCKET_SPEED * self.sim.dt
  rocket.position = world:getTransform(rocket.id)
  local filter = { mask = Game.SCENERY + Game.PLAYERS, ignore = { [rocket.owner] = true } }
  local hit = world:raycast(rocket.position, rocket.direction, step, filter)
  if hit or self.sim.ticks >= rocket.endsAt then
    world:remove(rocket.id)
    self:explode(hit and hit.point or rocket.position)
    return false
  end
  world:moveTo(rocket.id, along(rocket.position, rocket.direction, step))
  return true
end

---@param player netcode.Player
---@param action string
---@return boolean
local function pullsTrigger(player, action)
  local tick = player.hero.sim.ticks
  if not player.hero.input:wasPressed(action) or tick < (player.readyAt[action] or 0) then
    return false
  end
  player.readyAt[action] = tick + RELOAD_TICKS[action]
  return true
end

--- Call it after each tick.
function Weapons:update()
  for _, hero in ipairs(self.sim:getCharacters()) do
    local player = self.players[hero.id]
    if pullsTrigger(player, "fire") then
      self:shoot(player)
    end
    if #self.rockets < Protocol.MAX_ROCKETS and pullsTrigger(player, "rocket") then
      self:launch(hero)
    end
  end
  for index = #self.rockets, 1, -1 do
    if not self:steer(self.rockets[index]) then
      table.remove(self.rockets, index)
    end
  end
end

return Weapons
