--- What a client shows of everything but its own player: the others as proxies, rockets as bodies, shots and blasts.
--- It runs a little in the past, so that there is a scene from the server on either side to interpolate between.
local Clock = require("examples.netcode.clock")
local Game = require("examples.netcode.game")
local Math = require("characterController.math")

---@class netcode.Scene
---@field sim Simulation
---@field slot integer The client's own, which gets no proxy.
---@field messages netcode.SceneMessage[] In order of tick.
---@field view number The server's tick that is shown, with a fraction.
---@field proxies table<integer, Character> By slot.
---@field rockets table<integer, string> The ids of their bodies, by serial.
---@field shots netcode.Shot[] Those of the last moments, to draw.
---@field blasts netcode.Blast[]
local Scene = {}
Scene.__index = Scene

-- The ticks that the view is behind the newest scene, on average. It bridges a lost one.
local DELAY = 2 * Game.TICKS_PER_UPDATE
local EFFECT_SECONDS = 0.5

-- Metres a tick. One who seems to go faster has been teleported, and is not shown on the way.
local TOP_SPEED = 1

---@param sim Simulation
---@param slot integer
---@param tick integer The server's latest.
---@return netcode.Scene
function Scene.new(sim, slot, tick)
  local scene = { sim = sim, slot = slot, view = tick - DELAY, messages = {} }
  scene.proxies, scene.rockets, scene.shots, scene.blasts = {}, {}, {}, {}
  return setmetatable(scene, Scene)
end

--- Takes in a scene from the server, in any order and any number of times.
---@param message netcode.SceneMessage
function Scene:receive(message)
  local messages, index = self.messages, #self.messages
  while index > 0 and messages[index].tick > message.tick do
    index = index - 1
  end
  if message.tick <= self.view or index > 0 and messages[index].tick == message.tick then
    return
  end
  table.insert(messages, index + 1, message)
  for _, shot in ipairs(message.shots) do
    shot.victim, shot.age = shot.victim > 0 and shot.victim or nil, 0
    table.insert(self.shots, shot)
  end
  for _, blast in ipairs(message.blasts) do
    blast.age = 0
    table.insert(self.blasts, blast)
  end
end

---@param list table[]
---@param key string
---@return table<integer, table>
local function indexBy(list, key)
  local index = {}
  for _, item in ipairs(list) do
    index[item[key]] = item
  end
  return index
end

---@param a Vec3
---@param b Vec3
---@param share number
---@return Vec3
local function between(a, b, share)
  return { x = a.x + (b.x - a.x) * share, y = a.y + (b.y - a.y) * share, z = a.z + (b.z - a.z) * share }
end

---@param a Vec3
---@param b Vec3
---@return number
local function distance(a, b)
  return Math.length(b.x - a.x, b.y - a.y, b.z - a.z)
end

---@param from netcode.SceneMessage
---@param to netcode.SceneMessage
---@param share number
---@param tick integer The client's coming tick.
function Scene:placePlayers(from, to, share, tick)
  local poses, later = indexBy(from.players, "slot"), indexBy(to.players, "slot")
  poses[self.slot] = nil
  for slot = 1, Game.MAX_PLAYERS do
    local a, proxy = poses[slot], self.proxies[slot]
    if a then
      local b = later[slot]
      b = b and distance(a.position, b.position) <= TOP_SPEED * (to.tick - from.tick) and b or a
      local position, turn = between(a.position, b.position, share), 0
      -- The ferry is at the client's tick, far ahead of the view. Its riders would trail behind it.
      if Game.isAboard(position, self.view) then
        position, turn = Game.carry(position, self.view, tick)
      end
      if not proxy then
        proxy = self.sim:spawn({ id = Game.playerId(slot), proxy = true, position = position, tuning = Game.TUNING })
        self.proxies[slot] = proxy
      elseif distance(proxy.position, position) > TOP_SPEED * Game.TICKS_PER_UPDATE then
        proxy:teleport(position)
      end
      local facing = a.facing + ((b.facing - a.facing + 180) % 360 - 180) * share
      proxy:place(position, facing + turn, a.height + (b.height - a.height) * share)
    elseif proxy then
      self.sim:despawn(proxy.id)
      self.proxies[slot] = nil
    end
  end
end

---@param from netcode.SceneMessage
---@param to netcode.SceneMessage
---@param share number
function Scene:placeRockets(from, to, share)
  local world, rockets, later = self.sim.world, indexBy(from.rockets, "serial"), indexBy(to.rockets, "serial")
  for serial, id in pairs(self.rockets) do
    if not rockets[serial] then
      world:remove(id)
      self.rockets[serial] = nil
    end
  end
  for serial, rocket in pairs(rockets) do
    local position = between(rocket.position, (later[serial] or rocket).position, share)
    self.rockets[serial] = self.rockets[serial] or Game.addRocket(world, serial, position)
    world:moveTo(self.rockets[serial], position)
  end
end

---@param effects (netcode.Shot|netcode.Blast)[] The oldest first.
---@param seconds number
local function age(effects, seconds)
  for _, effect in ipairs(effects) do
    effect.age = effect.age + seconds
  end
  while effects[1] and effects[1].age > EFFECT_SECONDS do
    table.remove(effects, 1)
  end
end

--- Call it before each tick.
---@param tick integer The coming one.
function Scene:show(tick)
  local messages = self.messages
  if #messages == 0 then
    return
  end
  local newest = messages[#messages].tick
  self.view = math.min(math.max(Clock.ease(self.view + 1, newest - DELAY, 1), self.view, messages[1].tick), newest)
  while messages[2] and messages[2].tick <= self.view do
    table.remove(messages, 1)
  end
  local from, to = messages[1], messages[2] or messages[1]
  local share = (self.view - from.tick) / math.max(to.tick - from.tick, 1)
  self:placePlayers(from, to, share, tick)
  self:placeRockets(from, to, share)
  age(self.shots, self.sim.dt)
  age(self.blasts, self.sim.dt)
end

return Scene
