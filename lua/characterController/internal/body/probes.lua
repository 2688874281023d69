--- Questions about a character's surroundings, asked with its own capsule, world and filter. Directions are along the
--- character's axes; points and hits are in world space.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Native = require("characterController.native")
local Plane = require("characterController.internal.body.plane")

local Probes = {}

--- A wall that is touched at `x, y, z` from the feet, along the character's axes.
---@class LedgeFace: Vec3
---@field id string
---@field inX number The level way into it.
---@field inZ number
---@field level number The upward part of its normal.
---@field gap number From the capsule.

local DOWN = { x = 0, y = -1, z = 0 }

-- Metres: by which a ledge may exceed a limit, so that one of exactly that height counts; that a route keeps from a
-- wall and its top; and behind a face at which its top is first looked for.
local TOLERANCE, CLEARANCE, LIP = 0.002, 0.005, 0.02
Probes.TOLERANCE, Probes.CLEARANCE, Probes.LIP = TOLERANCE, CLEARANCE, LIP

-- Scratch space, with no meaning between calls. It keeps no world alive.
local way, resolveState = {}, setmetatable({}, { __mode = "v" })

---@param core CharacterCore
---@return ResolveState
local function stateOf(core)
  resolveState.world = core.sim.world
  return resolveState
end

--- The character's filter, which is kept for as long as its form is.
---@param core CharacterCore
---@return QueryFilter
local function filterOf(core)
  local kept, axes = core.probeFilter, core.state.axes
  if not kept or kept.form ~= core.form then
    kept = { form = core.form, filter = Capsule.filter(core) }
    core.probeFilter = kept
  end
  kept.filter.up = axes and axes.y
  return kept.filter
end

---@param core CharacterCore
---@param direction Vec3
---@return Vec3
local function inWorld(core, direction)
  way.x, way.y, way.z = Axes.toWorld(core.state, direction.x, direction.y, direction.z)
  return way
end

--- What the capsule would land on, within 100 m.
---@param core CharacterCore
---@param from? Vec3 Its own position by default.
---@return Hit?
function Probes.ground(core, from)
  return Native.castGround(from or core.state.position, Capsule.config(core), stateOf(core), core.id)
end

--- The first wall within `distance` of the capsule.
---@param core CharacterCore
---@param x number The direction.
---@param y number
---@param z number
---@param distance number
---@return Hit?
function Probes.wall(core, x, y, z, distance)
  local state, slopeLimit = core.state, core.surface and Capsule.slopeLimit(core)
  x, y, z = Axes.toWorld(state, x, y, z)
  return Native.probeWall(core.sim.world, core.config, core.id, state, slopeLimit, x, y, z, distance)
end

--- The first thing within `distance` over the head.
---@param core CharacterCore
---@param distance number
---@return Hit?
function Probes.ceiling(core, distance)
  return Native.castCeiling(core.state.position, distance, Capsule.config(core), stateOf(core), core.id)
end

--- How far the head could rise, up to `distance`, were the feet `x, z` from where they are along the character's axes.
---@param core CharacterCore
---@param x number
---@param z number
---@param distance number
---@return number
function Probes.headroom(core, x, z, distance)
  local state = core.state
  local from, across = Axes.offset(state, x, state.height - 2 * state.radius, z, nil, way), 2 * state.radius
  local hit = core.sim.world:sweepCapsule(from, state.radius, across, Axes.of(state).y, distance, filterOf(core))
  return hit and hit.distance or distance
end

--- What a capsule would overlap; nil when it fits.
---@param core CharacterCore
---@param at Vec3
---@param radius? number Its own by default.
---@param height? number
---@return Hit?
function Probes.overlap(core, at, radius, height)
  local state = core.state
  return core.sim.world:overlapCapsule(at, radius or state.radius, height or state.height, filterOf(core))
end

--- What the capsule would run into on a straight way.
---@param core CharacterCore
---@param from Vec3
---@param direction Vec3
---@param distance number
---@return Hit?
function Probes.sweep(core, from, direction, distance)
  local state, heading = core.state, inWorld(core, direction)
  return core.sim.world:sweepCapsule(from, state.radius, state.height, heading, distance, filterOf(core))
end

--- Whether the capsule can go straight from one place to another.
---@param core CharacterCore
---@param from Vec3
---@param to Vec3
---@return boolean
function Probes.isFree(core, from, to)
  local x, y, z = Axes.toLocal(core.state, to.x - from.x, to.y - from.y, to.z - from.z)
  local length = math.sqrt(x * x + y * y + z * z)
  way.x, way.y, way.z = x, y, z
  return length < 1e-9 or not Probes.sweep(core, from, way, length)
end

--- What a ray meets.
---@param core CharacterCore
---@param from Vec3
---@param direction Vec3
---@param distance number
---@return Hit?
function Probes.ray(core, from, direction, distance)
  return core.sim.world:raycast(from, inWorld(core, direction), distance, filterOf(core))
end

--- The same face where the character's plane cuts it, which is where a character in that plane crosses it.
---@param face LedgeFace
---@param x number The way to it in the plane.
---@param z number
---@return LedgeFace
local function alongPlane(face, x, z)
  local slant = math.max(face.inX * x + face.inZ * z, 1e-3)
  local distance = (face.x * face.inX + face.z * face.inZ) / slant
  face.x, face.z, face.inX, face.inZ, face.gap = x * distance, z * distance, x, z, face.gap / slant
  return face
end

--- The wall that lies in a level direction, within the character's plane if it has one.
---@param core CharacterCore
---@param x number
---@param z number
---@param reach number
---@return LedgeFace?
function Probes.face(core, x, z, reach)
  local plane, wayX, wayZ = core.settings.plane, x, z
  if plane then
    wayX, wayZ = Plane.align(core, x, z)
  end
  local hit = not (plane and wayX == 0 and wayZ == 0) and Probes.wall(core, wayX, 0.0, wayZ, reach)
  if not hit then
    return nil
  end
  local feet, id, hitX, hitY, hitZ, nx, ny, nz = core.state.position, Native.unpackHit(hit)
  local px, py, pz = Axes.toLocal(core.state, hitX - feet.x, hitY - feet.y, hitZ - feet.z)
  nx, ny, nz = Axes.toLocal(core.state, nx, ny, nz)
  local length = math.sqrt(nx * nx + nz * nz)
  if length > 1e-3 then
    x, z = -nx / length, -nz / length
  end
  local gap = math.max(px * x + pz * z - core.state.radius - CLEARANCE, 0)
  local face = { id = id, x = px, y = py, z = pz, inX = x, inZ = z, level = ny, gap = gap }
  return plane and alongPlane(face, wayX, wayZ) or face
end

--- The height over the feet of a face's lowest open top, whether or not that gives footing.
---@param core CharacterCore
---@param face LedgeFace
---@param lowest number
---@param highest number
---@return number?
function Probes.top(core, face, lowest, highest)
  local band, inward = core.state.radius / 2, { x = face.inX, y = 0, z = face.inZ }
  local x, z = face.x + face.inX * CLEARANCE, face.z + face.inZ * CLEARANCE
  for bottom = math.max(lowest + TOLERANCE, face.y - LIP), highest, band do
    local hit = Probes.ray(core, Axes.offset(core.state, x, bottom + band, z), DOWN, band)
    local height = hit and hit.distance > 0 and bottom + band - hit.distance
    -- A face inside a stack of meshes is no top.
    local before = height and Axes.offset(core.state, x - face.inX * LIP, height + LIP, z - face.inZ * LIP)
    if before and not Probes.ray(core, before, inward, LIP) then
      return height or nil
    end
  end
end

return Probes
