--- The sphere that keeps a camera out of walls.
local unpackHit = require("characterController.native").unpackHit

---@class Boom
---@field private character Character
---@field private mask? integer
---@field private filter QueryFilter
---@field private from Vec3
---@field private direction Vec3
local Boom = {}
Boom.__index = Boom

-- Metres left before a wall, so that the next sweep starts clear of it.
local GAP = 0.001
local SHORTEST = 1e-6
local NONE = {}

---@param character Character
---@param mask? integer
---@return Boom
function Boom.new(character, mask)
  local from, direction = { x = 0, y = 0, z = 0 }, { x = 0, y = 0, z = 0 }
  local boom = { character = character, mask = mask, filter = { ignore = {} }, from = from, direction = direction }
  return setmetatable(boom, Boom)
end

--- Sees what the character collides with now. The tables are reused, to make no garbage.
---@private
function Boom:refreshFilter()
  local settings, filter = self.character.settings, self.filter
  local ignore = filter.ignore --[[@as table<string, boolean>]]
  for id in pairs(ignore) do
    ignore[id] = nil
  end
  for id, ignored in pairs(settings.ignore or NONE) do
    ignore[id] = ignored
  end
  ignore[self.character.id], filter.group, filter.mask = true, settings.group or 1, self.mask or settings.mask
end

--- The share of a move, from 0 to 1, that a sphere can make. It passes through characters.
---@param centre Vec3
---@param radius number
---@param x number The move.
---@param y number
---@param z number
---@return number
function Boom:reach(centre, radius, x, y, z)
  local length = math.sqrt(x * x + y * y + z * z)
  if length < SHORTEST then
    return 1
  end
  local sim, from, direction = self.character.sim, self.from, self.direction
  from.x, from.y, from.z, direction.x, direction.y, direction.z = centre.x, centre.y - radius, centre.z, x, y, z
  self:refreshFilter()
  while true do
    local hit = sim.world:sweepCapsule(from, radius, 2 * radius, direction, length + GAP, self.filter)
    if not hit then
      return 1
    end
    local id = unpackHit(hit)
    if not sim.byId[id] then
      return math.max(0, math.min((hit.distance - GAP) / length, 1))
    end
    self.filter.ignore[id] = true
  end
end

return Boom
