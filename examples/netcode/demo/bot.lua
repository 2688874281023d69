--- Plays through a client as a person would: it sees only what the client shows, and only writes input.
local Game = require("examples.netcode.game")
local Math = require("characterController.math")
local newRandom = require("examples.netcode.random")

---@class netcode.Bot
---@field client netcode.Client
---@field style "apart"|"brawl"
---@field random fun(): number
---@field goal? Vec3 Where it is going. On the ferry that is from the middle of the deck.
---@field decidesAt integer The tick at which it next changes its mind.
---@field firesAt integer
---@field stats { jumps: integer, crouches: integer, ticksCarried: integer }
local Bot = {}
Bot.__index = Bot

local DOCK = { x = 0, y = 0, z = -31 }
local ROOM = 1.5 -- How far from its spawn point one that keeps apart aims.

--- In the style "apart" nobody touches anybody: the first player rides the ferry, where it knocks itself about with
--- rockets, and the others keep to their spawn points. In a "brawl" they roam the yard and shoot at each other.
---@param client netcode.Client
---@param style "apart"|"brawl"
---@param seed integer
---@return netcode.Bot
function Bot.new(client, style, seed)
  local bot = { client = client, style = style, random = newRandom(seed), decidesAt = 0, firesAt = 0 }
  bot.stats = { jumps = 0, crouches = 0, ticksCarried = 0 }
  return setmetatable(bot, Bot)
end

--- Turns a character's view to a point.
---@param hero Character
---@param point Vec3
function Bot.lookAt(hero, point)
  local eyes = Game.eyesOf(hero)
  local x, y, z = point.x - eyes.x, point.y - eyes.y, point.z - eyes.z
  hero.input:setLook(math.deg(Math.atan2(-x, -z)), math.deg(Math.atan2(y, math.sqrt(x * x + z * z))))
end

--- It leaves the view alone once it is there, so that the ferry turns it.
---@param point Vec3
function Bot:walkTo(point)
  local hero = self.client.hero
  local arrived = Math.square(point.x - hero.position.x) + Math.square(point.z - hero.position.z) < 0.1
  if not arrived then
    Bot.lookAt(hero, point)
  end
  hero.input:setMove(0, arrived and 0 or 1)
end

---@param action string
---@param down boolean
function Bot:hold(action, down)
  local input = self.client.hero.input
  if down then
    input:press(action)
  else
    input:release(action)
  end
end

--- Walks, jumps and crouches around a point.
---@param centre Vec3
---@param room number
---@param tick integer
function Bot:wander(centre, room, tick)
  local random = self.random
  if tick >= self.decidesAt then
    self.goal = { x = (2 * random() - 1) * room, y = 0, z = (2 * random() - 1) * room }
    self.decidesAt = tick + 15 + math.floor(random() * 10 * (room + 1))
    local choice = random()
    self:hold("jump", choice < 0.3)
    self:hold("crouch", choice > 0.7)
  end
  self:walkTo({ x = centre.x + self.goal.x, y = 1.5, z = centre.z + self.goal.z })
end

---@param action string
---@param point Vec3
function Bot:fireAt(action, point)
  Bot.lookAt(self.client.hero, point)
  self:hold(action, true)
  self:hold(action, false)
end

---@param tick integer
function Bot:rideFerry(tick)
  local hero, deck = self.client.hero, Game.ferryPose(tick)
  if not Game.isAboard(hero.position, tick) then
    local staysDocked = Game.ferryPose(tick + 20).z == deck.z and deck.z == Game.ferryPose(0).z
    self.firesAt = tick + 150
    return self:walkTo(staysDocked and deck or DOCK)
  end
  self:wander(deck, ROOM, tick)
  if tick >= self.firesAt then
    self:fireAt("rocket", hero.position)
    self.firesAt = tick + 300
  end
end

---@param tick integer
function Bot:brawl(tick)
  self:wander({ x = 0, y = 0, z = 0 }, 20, tick)
  local target = self.client.scene.proxies[math.ceil(self.random() * Game.MAX_PLAYERS)]
  if target and tick >= self.firesAt then
    local feet = target.position
    local chest = { x = feet.x, y = feet.y + target.height / 2, z = feet.z }
    self:fireAt(self.random() < 0.2 and "rocket" or "fire", chest)
    self.firesAt = tick + 60 + math.floor(self.random() * 120)
  end
end

--- Counts what the character really did, as proof of what a run has covered.
function Bot:keepCount()
  local hero, stats = self.client.hero, self.stats
  hero:on("jumped", function()
    stats.jumps = stats.jumps + 1
  end)
  hero:on("crouchChanged", function(event)
    stats.crouches = stats.crouches + (event.crouching and 1 or 0)
  end)
  hero.sim:afterTick(function(sim)
    local carried = hero.support == "ferry" and sim.world:getVelocity("ferry").z ~= 0
    stats.ticksCarried = stats.ticksCarried + (carried and 1 or 0)
  end)
end

--- Plays one frame.
---@param seconds number
function Bot:update(seconds)
  local client, joining = self.client, self.client.status == "joining"
  if client.status == "playing" then
    local tick = client.prediction:tick()
    if self.style == "brawl" then
      self:brawl(tick)
    elseif client.slot == 1 then
      self:rideFerry(tick)
    else
      self:wander(Game.spawnPoint(client.slot), ROOM, tick)
    end
  end
  client:update(seconds)
  if joining and client.status == "playing" then
    self:keepCount()
  end
end

return Bot
