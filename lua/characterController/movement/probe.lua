--- Questions about a character's surroundings, asked with its own capsule, world and filter. Directions are along the
--- character's axes; points and hits are in world space.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")
local Math = require("characterController.math")
local Probes = require("characterController.internal.body.probes")

local Probe = {}

-- A face that leans more than 15 degrees is a slope or a roof: moves on walls must not climb steep ground.
local MOST_LEAN = Math.sin(math.rad(15))

-- Scratch space, with no meaning between calls.
local asked = {}

--- A script's direction, which may leave out its `y`.
---@param direction any
---@return Vec3
local function checked(direction)
  if type(direction) == "table" and direction.y == nil then
    asked.x, asked.y, asked.z = direction.x, 0, direction.z
    direction = asked
  end
  asked.x, asked.y, asked.z = Check.vector("direction", direction)
  return asked
end

--- What the capsule would land on, within 100 m.
---@param character Character
---@param from? Vec3 Its own position by default.
---@return Hit?
function Probe.ground(character, from)
  return Probes.ground(character._core, from)
end

--- The first wall within `distance` of the capsule.
---@param character Character
---@param direction Horizontal
---@param distance number
---@return Hit?
function Probe.wall(character, direction, distance)
  local heading = checked(direction)
  return Probes.wall(character._core, heading.x, heading.y, heading.z, distance)
end

--- The level direction away from a hit that is an upright wall; nil for any other, and for a character.
---@param character Character
---@param hit? Hit
---@return number? x
---@return number? z
function Probe.awayFrom(character, hit)
  if not hit or character.sim:get(hit.id) then
    return nil
  end
  local x, y, z = Frame.normalOf(character, hit)
  if math.abs(y) > MOST_LEAN then
    return nil
  end
  local length = math.sqrt(x * x + z * z)
  return x / length, z / length
end

--- An upright wall beside a character.
---@class SideWall
---@field id string
---@field x number With `z`, the level way along it in which the character goes.
---@field z number
---@field outX number With `outZ`, the level way out of it.
---@field outZ number
---@field speed number The character's own along it.

--- The upright wall that the last move touched.
---@param character Character
---@param length? number The metres for which it has to go on ahead, which a post does not.
---@return SideWall?
function Probe.beside(character, length)
  length = Check.number("length", Check.default(length, 0), 0)
  local state, hit = character.state, character.wall
  local outX, outZ = Probe.awayFrom(character, hit)
  if not (hit and outX and outZ) then
    return nil
  end
  local along = state.motion.z * outX - state.motion.x * outZ
  local way = along < 0 and -1 or 1
  local wall = { id = hit.id, x = -outZ * way, z = outX * way, outX = outX, outZ = outZ, speed = along * way }
  if length == 0 then
    return wall
  end
  local ahead = Frame.offset(character, wall.x * length, state.height / 2, wall.z * length)
  return Probe.ray(character, ahead, { x = -outX, y = 0, z = -outZ }, 2 * state.radius) and wall or nil
end

--- The first thing within `distance` over the head.
---@param character Character
---@param distance number
---@return Hit?
function Probe.ceiling(character, distance)
  return Probes.ceiling(character._core, distance)
end

--- What a capsule would overlap; nil when it fits.
---@param character Character
---@param at Vec3
---@param radius? number Its own by default.
---@param height? number
---@return Hit?
function Probe.overlap(character, at, radius, height)
  return Probes.overlap(character._core, at, radius, height)
end

--- What the capsule would run into on a straight way.
---@param character Character
---@param from Vec3
---@param direction Vec3
---@param distance number
---@return Hit?
function Probe.sweep(character, from, direction, distance)
  return Probes.sweep(character._core, from, checked(direction), distance)
end

--- What a ray meets.
---@param character Character
---@param from Vec3
---@param direction Vec3
---@param distance number
---@return Hit?
function Probe.ray(character, from, direction, distance)
  return Probes.ray(character._core, from, checked(direction), distance)
end

return Probe
