--- A course being built: it adds bodies to the world, and lists what a renderer and the tour need.
local Rotation = require("rotation")
local Shapes = require("characterController.testing.shapes")
local Zones = require("course.zones")

---@class Place
---@field position Vec3
---@field yaw number

---@class Station: Place
---@field name string

---@class Sign
---@field text string
---@field parts string[] The ids of the bodies that it names.
---@field hint? string What to do there.
---@field station Station

---@class Site
---@field world World
---@field sim Simulation
---@field spawn Place
---@field bodies { id: string, color: number[], plain: boolean? }[]
---@field signs Sign[]
---@field stations Station[] Where to stand to see each part.
---@field bots Character[]
---@field zones Zone[]
---@field sideView? fun(hero: Character): Vec3? The way from the hero to a side camera, where one is wanted.
---@field private listeners { event: string, listener: fun(event: table) }[]
---@field private guest? Character The one that was admitted.
---@field private loose table[]
local Site = {}
Site.__index = Site

local STILL, UNTURNED = { x = 0, y = 0, z = 0 }, Shapes.yaw(0)

---@param world World
---@param sim Simulation
---@param spawn Place
---@return Site
function Site.new(world, sim, spawn)
  local site = { world = world, sim = sim, spawn = spawn, bodies = {}, signs = {}, stations = {}, loose = {} }
  site.zones, site.listeners = {}, {}
  return setmetatable(site, Site)
end

---@param color number[]? Nil for a body that is not drawn.
---@param body table
---@param more? table Further keys of the body.
function Site:add(color, body, more)
  for key, value in pairs(more or {}) do
    body[key] = value
  end
  local id = self.world:add(body)
  if color then
    table.insert(self.bodies, { id = id, color = color })
  end
  if body.motion == "dynamic" then
    table.insert(self.loose, body)
  end
end

---@param color number[]?
---@param id string
---@param low number[]
---@param high number[]
---@param more? table
function Site:block(color, id, low, high, more)
  self:add(color, Shapes.block(id, low, high), more)
end

--- Adds a body that is drawn with no grid, and is never tinted as steep.
---@param color number[]
---@param body table
---@param more? table
function Site:prop(color, body, more)
  self:add(color, body, more)
  self.bodies[#self.bodies].plain = true
end

--- A capsule from one point to another.
---@param color number[]
---@param id string
---@param from number[]
---@param to number[] It is not straight below `from`.
---@param radius number
---@param more? table
function Site:pole(color, id, from, to, radius, more)
  local x, y, z = to[1] - from[1], to[2] - from[2], to[3] - from[3]
  local body = { id = id, shape = "capsule", radius = radius, height = math.sqrt(x * x + y * y + z * z) + 2 * radius }
  body.position, body.rotation =
    { x = from[1] + x / 2, y = from[2] + y / 2, z = from[3] + z / 2 }, Rotation.upTo(x, y, z)
  self:prop(color, body, more)
end

--- Listens to an event of the hero's.
---@param event string
---@param listener fun(event: table)
function Site:on(event, listener)
  table.insert(self.listeners, { event = event, listener = listener })
end

--- Makes the course answer to a character: its zones tune it, and its gadgets hear it. Add the example moves first.
---@param hero Character
function Site:admit(hero)
  self.guest = hero
  Zones.govern(self.zones, hero.sim, hero.id)
  for _, entry in ipairs(self.listeners) do
    hero:on(entry.event, entry.listener)
  end
end

--- Retunes an admitted character for where it is, without waiting for the next tick.
---@param hero Character
function Site:followZones(hero)
  if hero == self.guest then
    Zones.apply(self.zones, hero)
  end
end

--- Names a part of the course.
---@param name string
---@param text string Its sign.
---@param pattern string Matches the ids of the bodies that the sign names, among those added so far.
---@param stand number[] The x, z and yaw from which to look at it, and the y if that is not the floor's.
---@param hint? string An action's name in braces stands for its key.
function Site:station(name, text, pattern, stand, hint)
  local station = { name = name, position = { x = stand[1], y = stand[4] or 0, z = stand[2] }, yaw = stand[3] }
  local parts = {}
  for _, body in ipairs(self.bodies) do
    parts[#parts + 1] = body.id:find(pattern) and body.id or nil
  end
  table.insert(self.signs, { text = text, parts = parts, hint = hint, station = station })
  table.insert(self.stations, station)
end

--- Puts the crates back.
function Site:tidy()
  for _, body in ipairs(self.loose) do
    self.world:setTransform(body.id, body.position, UNTURNED)
    self.world:setVelocity(body.id, STILL)
  end
end

return Site
