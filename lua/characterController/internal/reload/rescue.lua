--- Frees the characters that a new version of a level has covered.
---
--- The resolver takes a capsule out of an overlap by the near side. But a mesh has no inside to it, and the near side
--- of a floor that has risen past the waist is the underside. Nor does a level alone say whether a closed mesh is a
--- rock or a room. So this compares each character's surroundings before and after the change.
local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Plane = require("characterController.internal.body.plane")
local Probes = require("characterController.internal.body.probes")
local State = require("characterController.internal.body.state")
local countWinding = require("characterController.native").countWinding

local Rescue = {}

--- A character's surroundings before the change.
---@class Surroundings
---@field core CharacterCore
---@field filter QueryFilter
---@field windings integer[] Along each of `OUTLOOKS`.
---@field headroom number From the feet to the first thing over them.

local UP = { x = 0, y = 1, z = 0 }
local SIDEWAYS = {}
for _, way in ipairs({ { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } }) do
  local length = math.sqrt(way[1] ^ 2 + way[2] ^ 2)
  table.insert(SIDEWAYS, { x = way[1] / length, y = 0, z = way[2] / length })
end

-- Up and all round, but not down, as many props have no bottom. They are askew, to miss the edges of modelled shapes.
local OUTLOOKS = { { x = 0.0187, y = 1, z = 0.0233 } }
for _, way in ipairs(SIDEWAYS) do
  table.insert(OUTLOOKS, { x = way.x + 0.0713 * way.z, y = 0, z = way.z - 0.0713 * way.x })
end

-- A closed mesh that faces inward is a room, unless every wall is within this many of the character's heights. Then it
-- is a prop whose faces were flipped.
local SMALLEST_ROOM = 2

-- Metres: an overlap that is none, and the gap that a ray leaves after each surface.
local TOUCH = 0.001
local MOST_SURFACES, MOST_PUSHES = 64, 6

-- The upward part of the normal from which a surface lifts straight up, so that the character keeps its place on it.
local LIFTING = 0.5

---@param state CharacterState
---@param from Vec3
---@param way Vec3 Along the character's axes.
---@param distance number
---@return Vec3
local function along(state, from, way, distance)
  return Axes.offset(state, way.x * distance, way.y * distance, way.z * distance, from)
end

---@param state CharacterState
---@param way Vec3
---@return Vec3
local function inWorld(state, way)
  local x, y, z = Axes.toWorld(state, way.x, way.y, way.z)
  return { x = x, y = y, z = z }
end

---@param core CharacterCore
---@param filter QueryFilter
---@param from Vec3
---@param way Vec3
---@return number distance To the first surface; infinite when there is none.
local function see(core, filter, from, way)
  local hit = core.sim.world:raycast(from, inWorld(core.state, way), State.MOST_TRAVEL, filter)
  return hit and hit.distance or math.huge
end

--- It passes over the foot, which the resolver lifts out of a floor by itself.
---@param core CharacterCore
---@param filter QueryFilter
---@return number
local function measureHeadroom(core, filter)
  local state = core.state
  local foot = state.radius / 2
  return foot + see(core, filter, along(state, state.position, UP, foot), UP)
end

---@param core CharacterCore
---@param filter QueryFilter
---@param feet Vec3
---@return integer[]
local function measureWindings(core, filter, feet)
  local state, windings = core.state, {}
  local middle = along(state, feet, UP, state.height / 2)
  for index, way in ipairs(OUTLOOKS) do
    windings[index] = countWinding(core.sim.world, middle, inWorld(state, way), filter)
  end
  return windings
end

--- Whether a mesh that did not enclose the character before would do so with its feet here.
---@param before Surroundings
---@param feet Vec3
---@return boolean
local function isSwallowed(before, feet)
  local core, facesOut, furthest = before.core, false, 0
  local middle = along(core.state, feet, UP, core.state.height / 2)
  for index, winding in ipairs(measureWindings(core, before.filter, feet)) do
    if winding == before.windings[index] then
      return false
    end
    facesOut = facesOut or winding > before.windings[index]
    furthest = math.max(furthest, see(core, before.filter, middle, OUTLOOKS[index]))
  end
  return facesOut or furthest < SMALLEST_ROOM * core.state.height
end

--- Whether a new surface cuts through the character, or its floor has risen over its head and left nothing below.
---@param before Surroundings
---@return boolean
local function isUnderFloor(before)
  local core = before.core
  local state, headroom = core.state, measureHeadroom(core, before.filter)
  return headroom < before.headroom - TOUCH
    and (headroom < state.height - state.radius / 2 or state.support and not Probes.ground(core))
end

--- The feet once they are pushed clear of what they barely overlap; nil if there is no room here.
---@param before Surroundings
---@param feet Vec3
---@return Vec3?
local function fit(before, feet)
  local core = before.core
  local state = core.state
  for _ = 1, MOST_PUSHES do
    local hit = core.sim.world:overlapCapsule(feet, state.radius, state.height, before.filter)
    if not hit or hit.distance <= TOUCH then
      return not isSwallowed(before, feet) and feet or nil
    elseif hit.distance >= state.radius then
      return nil
    end
    local x, y, z = Axes.normalOf(state, hit)
    x, z = Plane.confine(core, x, z)
    feet = y > LIFTING and along(state, feet, UP, hit.distance / y)
      or along(state, feet, { x = x, y = y, z = z }, hit.distance)
  end
  return nil
end

--- One who stood is not put out over a drop.
---@param core CharacterCore
---@param feet Vec3
---@return Vec3?
local function stand(core, feet)
  if not core.state.support then
    return feet
  end
  local ground = Probes.ground(core, feet)
  return ground and ground.distance <= core.settings.stepHeight and along(core.state, feet, UP, -ground.distance) or nil
end

--- The first place with room that lies just past a surface in one direction, if that is nearer than `limit`.
---@param before Surroundings
---@param way Vec3
---@param limit number
---@return Vec3? feet
---@return number distance
local function findPlaceAlong(before, way, limit)
  local core, isUp = before.core, way == UP
  local state = core.state
  local start, gone = along(state, state.position, UP, isUp and 0 or state.height / 2), 0
  for _ = 1, MOST_SURFACES do
    gone = gone + TOUCH + see(core, before.filter, along(state, start, way, gone + TOUCH), way)
    local distance = isUp and gone or gone + state.radius
    if distance >= limit then
      break
    end
    local feet = fit(before, along(state, state.position, way, distance))
    feet = feet and not isUp and stand(core, feet) or isUp and feet or nil
    if feet then
      return feet, distance
    end
  end
  return nil, limit
end

--- A teleport, so that a recording has it. With no place to go to, the resolver does what it can.
---@param before Surroundings
local function free(before)
  local core = before.core
  for id in pairs(core.sim.byId) do
    before.filter.ignore[id] = true -- They may have to move too, and part by themselves afterwards.
  end
  local place, distance = findPlaceAlong(before, UP, State.MOST_TRAVEL)
  for _, way in ipairs(SIDEWAYS) do
    local x, z = Plane.align(core, way.x, way.z)
    if x ~= 0 or z ~= 0 then
      local nearer, nearest = findPlaceAlong(before, { x = x, y = 0, z = z }, distance)
      place, distance = nearer or place, nearest
    end
  end
  if place then
    core.handle:teleport(place, nil, { keepVelocity = true })
  end
end

--- Notes what is round each character. The function that it returns frees those that have been covered since.
---@param sim Simulation
---@return fun()
function Rescue.prepare(sim)
  local noted = {}
  for _, core in ipairs(sim.cores) do
    if not core.state.noclip then
      local filter = Capsule.filter(core)
      local windings, headroom = measureWindings(core, filter, core.state.position), measureHeadroom(core, filter)
      table.insert(noted, { core = core, filter = filter, windings = windings, headroom = headroom })
    end
  end
  return function()
    for _, before in ipairs(noted) do
      local core = before.core
      if not core.despawned and (isUnderFloor(before) or isSwallowed(before, core.state.position)) then
        free(before)
      end
    end
  end
end

return Rescue
