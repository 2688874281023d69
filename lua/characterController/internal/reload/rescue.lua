--- Frees the characters that a new version of a level has covered, or a mesh that a setter has made solid.
---
--- The resolver takes a capsule out of an overlap by the near side. But a mesh has no inside to it, and the near side
--- of a floor that has risen past the waist is the underside. Nor does a level alone say whether a closed mesh is a
--- rock or a room. So this compares each character's surroundings before and after the change.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Data = require("characterController.internal.base.data")
local Math = require("characterController.math")
local Native = require("characterController.native")
local Plane = require("characterController.internal.body.plane")
local Probes = require("characterController.internal.body.probes")
local State = require("characterController.internal.body.state")

local Rescue = {}

local WEAK_KEYS = { __mode = "k" }

---@type table<World, table<Simulation, true>>
local simulationsOf = setmetatable({}, WEAK_KEYS)
local suspended = false

--- A character's surroundings before the change.
---@class Surroundings
---@field core CharacterCore
---@field filter QueryFilter What it collides with, but for characters. They may move too, and part by themselves.
---@field windings integer[] Along each of `OUTLOOKS`.
---@field headroom number From the feet to the first thing over them.
---@field drop number From the feet to the ground.
---@field ground? string The id of that.
---@field layersOver integer How many surfaces lay over the feet,
---@field layersUnder integer and under them.
---@field fitted boolean Whether it had room.

local UP, DOWN = { x = 0, y = 1, z = 0 }, { x = 0, y = -1, z = 0 }
local SIDEWAYS = {}
for _, way in ipairs({ { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } }) do
  local length = Math.length(way[1], way[2])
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
local MOST_TRIES, MOST_PUSHES = 128, 6

-- Metres over a floor at which one in the air is put. Less, and a teleport would stand it there.
local HOVER = 0.005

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

--- One-way bodies count, as such a floor may have risen too.
---@param core CharacterCore
---@param filter QueryFilter
---@param from Vec3
---@param way Vec3
---@return number distance To the first surface; infinite when there is none.
---@return string? id Of its body.
local function see(core, filter, from, way)
  local solid = { group = filter.group, mask = filter.mask, ignore = filter.ignore }
  local hit = core.sim.world:raycast(from, inWorld(core.state, way), State.MOST_TRAVEL, solid)
  return hit and hit.distance or math.huge, hit and hit.id
end

--- Steps along a line grow with the distance.
---@param state CharacterState
---@param gone number
---@return number
local function strideAt(state, gone)
  return math.max(state.radius, gone / 4)
end

--- How far along a line to look from next: just past the surface that was seen. A ray that starts in a solid sees
--- nothing, so there it goes by strides.
---@param state CharacterState
---@param gone number
---@param clear number
---@return number
local function stepPast(state, gone, clear)
  return gone + TOUCH + (clear > 0 and clear or strideAt(state, gone))
end

---@param core CharacterCore
---@param filter QueryFilter
---@return number
local function measureHeadroom(core, filter)
  return (see(core, filter, along(core.state, core.state.position, UP, HOVER), UP))
end

---@param core CharacterCore
---@param feet Vec3
---@return number distance Infinite when there is no ground.
---@return string? id
local function measureDrop(core, feet)
  local ground = Probes.ground(core, feet)
  return ground and ground.distance or math.huge, ground and ground.id
end

--- The body of each surface that lies straight over or under the feet.
---@param core CharacterCore
---@param filter QueryFilter
---@param way Vec3 `UP` or `DOWN`.
---@return string[] ids
local function listLayers(core, filter, way)
  local state, ids, gone = core.state, {}, way.y * HOVER
  for _ = 1, MOST_TRIES do
    local clear, id = see(core, filter, along(state, state.position, way, gone), way)
    if not id or gone > State.MOST_TRAVEL then
      break
    end
    ids[#ids + 1], gone = clear > 0 and id or nil, stepPast(state, gone, clear)
  end
  return ids
end

---@param core CharacterCore
---@param filter QueryFilter
---@param feet Vec3
---@return integer[]
local function measureWindings(core, filter, feet)
  local state, windings = core.state, {}
  local middle = along(state, feet, UP, state.height / 2)
  for index, way in ipairs(OUTLOOKS) do
    windings[index] = Native.countWinding(core.sim.world, middle, inWorld(state, way), filter)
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
    furthest = math.max(furthest, (see(core, before.filter, middle, OUTLOOKS[index])))
  end
  return facesOut or furthest < SMALLEST_ROOM * core.state.height
end

--- Whether the ground has risen past the feet. Once it is over the head it might be a new roof, so it counts only if
--- nothing is left below, or if the body that was the ground is overhead and a layer is missing below.
---@param before Surroundings
---@return boolean
local function isUnderFloor(before)
  local core, filter = before.core, before.filter
  local drop = measureDrop(core, core.state.position)
  if drop <= before.drop + TOUCH then
    return false
  end
  local headroom, over = measureHeadroom(core, filter), listLayers(core, filter, UP)
  if headroom >= before.headroom - TOUCH and #over <= before.layersOver then
    return false
  end
  return headroom < core.state.height
    or drop == math.huge
    or Data.set(over)[before.ground] ~= nil and #listLayers(core, filter, DOWN) < before.layersUnder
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

--- One who stood is put down standing, and one who had ground to land on is not put out over the void.
---@param before Surroundings
---@param feet Vec3
---@return Vec3?
local function settle(before, feet)
  local core, drop = before.core, measureDrop(before.core, feet)
  if core.state.support then
    return drop <= core.settings.stepHeight and along(core.state, feet, UP, -drop) or nil
  end
  return (drop < math.huge or before.drop == math.huge) and along(core.state, feet, UP, HOVER) or nil
end

--- The first place with room in one direction, if that is nearer than `limit`. It tries just past each surface, and
--- between them at steps that grow with the distance.
---@param before Surroundings
---@param way Vec3
---@param limit number
---@return Vec3? feet
---@return number distance
local function findPlaceAlong(before, way, limit)
  local core, isUp = before.core, way == UP
  local state = core.state
  local start, gone = along(state, state.position, UP, isUp and 0 or state.height / 2), 0
  for _ = 1, MOST_TRIES do
    local clear = see(core, before.filter, along(state, start, way, gone + TOUCH), way)
    gone = stepPast(state, gone, math.min(clear, strideAt(state, gone)))
    local distance = isUp and gone or gone + state.radius
    if distance >= limit then
      break
    end
    local feet = fit(before, along(state, state.position, way, distance))
    feet = feet and settle(before, feet)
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

---@param core CharacterCore
---@param characters table<string, true> The ids of them all.
---@return Surroundings
local function survey(core, characters)
  local filter, feet = Capsule.filter(core), core.state.position
  if core.form.ignore then
    for id in pairs(characters) do
      filter.ignore[id] = true
    end
  else
    filter.ignore = characters
  end
  local before = { core = core, filter = filter, windings = measureWindings(core, filter, feet) }
  before.headroom, before.drop, before.ground = measureHeadroom(core, filter), measureDrop(core, feet)
  before.layersOver, before.layersUnder = #listLayers(core, filter, UP), #listLayers(core, filter, DOWN)
  before.fitted = fit(before, feet) ~= nil
  return before
end

--- An overlap that a few pushes end is left to the resolver.
---@param before Surroundings
---@param feet Vec3
---@return boolean
local function isCovered(before, feet)
  return isUnderFloor(before) or before.fitted and not fit(before, feet) or isSwallowed(before, feet)
end

--- Whether the middle of a character is within these bounds.
---@param state CharacterState
---@param low Vec3
---@param high Vec3
---@return boolean
local function isWithin(state, low, high)
  local at = along(state, state.position, UP, state.height / 2)
  return at.x >= low.x and at.y >= low.y and at.z >= low.z and at.x <= high.x and at.y <= high.y and at.z <= high.z
end

--- The characters that a change may cover, and the ids of all the characters and crowds in the world.
---@param world World
---@param low? Vec3
---@param high? Vec3
---@return CharacterCore[]
---@return table<string, true>
local function findExposed(world, low, high)
  local exposed, characters = {}, Data.set(Native.listCrowds(world))
  for sim in pairs(simulationsOf[world]) do
    for _, core in ipairs(sim.everyone) do
      characters[core.id] = true
      local isExempt = sim.predicting or core.proxy or core.state.noclip
      if not isExempt and (not (low and high) or isWithin(core.state, low, high)) then
        table.insert(exposed, core)
      end
    end
  end
  return exposed, characters
end

--- Notes what is round each character. The function that it returns frees those that have been covered since. A mesh
--- that only appears is like any body that is added, so the resolver sees to all but those whom it encloses.
---@param world World
---@param low? Vec3 With `high`, the bounds of such a mesh.
---@param high? Vec3
---@return fun()?
local function prepare(world, low, high)
  if suspended then
    return nil
  end
  local noted, exposed, characters = {}, findExposed(world, low, high)
  for index, core in ipairs(exposed) do
    noted[index] = survey(core, characters)
  end
  return function()
    for _, before in ipairs(noted) do
      if not before.core.despawned and (low and isSwallowed or isCovered)(before, before.core.state.position) then
        free(before)
      end
    end
  end
end

--- From now on the simulation's characters are freed.
---@param sim Simulation
function Rescue.enlist(sim)
  local simulations = simulationsOf[sim.world] or setmetatable({}, WEAK_KEYS)
  simulationsOf[sim.world], simulations[sim] = simulations, true
  Native.setRescuer(sim.world, prepare)
end

--- Makes a change to a world that frees nobody.
---@param change function
---@param ... any
function Rescue.without(change, ...)
  suspended = true
  local changed, problem = pcall(change, ...)
  suspended = false
  if not changed then
    error(problem, 0)
  end
end

return Rescue
