--- Questions about a character's surroundings, asked with its own capsule, world and filter. Directions are along the
--- character's axes; points and hits are in world space.
local Body = require("characterController.internal.body.body")
local Ceiling = require("characterController.movement.ceiling")
local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")
local Ground = require("characterController.movement.ground")
local Walls = require("characterController.movement.walls")

local Probe = {}

---@param character Character
---@param grounded? boolean
---@return ResolveState
local function stateOf(character, grounded)
  return { world = character.sim.world, grounded = grounded }
end

---@param character Character
---@param direction Horizontal
---@return Vec3
local function inWorld(character, direction)
  local isLevel = type(direction) == "table" and direction.y == nil
  local whole = isLevel and { x = direction.x, y = 0, z = direction.z } or direction
  local x, y, z = Frame.toWorld(character, Check.vector("direction", whole))
  return { x = x, y = y, z = z }
end

--- What the capsule would land on, within 100 m.
---@param character Character
---@param from? Vec3 Its own position by default.
---@return Hit?
function Probe.ground(character, from)
  return Ground.cast(from or character.state.position, Body.config(character), stateOf(character), character.id)
end

--- The first wall within `distance` of the capsule.
---@param character Character
---@param direction Horizontal
---@param distance number
---@return Hit?
function Probe.wall(character, direction, distance)
  local state, heading = character.state, inWorld(character, direction)
  local config, resolveState = Body.config(character), stateOf(character, state.grounded)
  return Walls.cast(state.position, heading, distance, config, resolveState, character.id)
end

--- The first thing within `distance` over the head.
---@param character Character
---@param distance number
---@return Hit?
function Probe.ceiling(character, distance)
  return Ceiling.cast(character.state.position, distance, Body.config(character), stateOf(character), character.id)
end

--- What a capsule would overlap; nil when it fits.
---@param character Character
---@param at Vec3
---@param radius? number Its own by default.
---@param height? number
---@return Hit?
function Probe.overlap(character, at, radius, height)
  local state = character.state
  return character.sim.world:overlapCapsule(at, radius or state.radius, height or state.height, Body.filter(character))
end

--- What the capsule would run into on a straight way.
---@param character Character
---@param from Vec3
---@param direction Vec3
---@param distance number
---@return Hit?
function Probe.sweep(character, from, direction, distance)
  local state, heading, filter = character.state, inWorld(character, direction), Body.filter(character)
  return character.sim.world:sweepCapsule(from, state.radius, state.height, heading, distance, filter)
end

--- What a ray meets.
---@param character Character
---@param from Vec3
---@param direction Vec3
---@param distance number
---@return Hit?
function Probe.ray(character, from, direction, distance)
  return character.sim.world:raycast(from, inWorld(character, direction), distance, Body.filter(character))
end

return Probe
