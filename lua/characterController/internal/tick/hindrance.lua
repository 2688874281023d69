--- Measures what the level puts in a character's way, for `explain`: walls, steps, slopes, gaps and edges.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Footing = require("characterController.internal.body.footing")
local Math = require("characterController.math")
local Plane = require("characterController.internal.body.plane")
local Probes = require("characterController.internal.body.probes")
local Support = require("characterController.internal.body.support")
local isOneWay = require("characterController.native").isOneWay
local listCrowds = require("characterController.native").listCrowds
local resolve = require("characterController.native").resolve

local Hindrance = {}

-- The resolver's own probe says whether anything is in the way; rays then measure it. Places are offsets from the feet,
-- along the character's axes.
local UP, DOWN = { x = 0, y = 1, z = 0 }, { x = 0, y = -1, z = 0 }
-- Metres: within which a wall is touched, and how far beside a face a ray runs.
local TOUCH, BESIDE = 0.005, 0.01
-- Degrees from which a face is a wall, not a slope.
local SHEER = 85
-- Degrees by which a walk may point over an edge with nothing said.
local ALONG_EDGE = 5
-- Metres under an edge within which a drop is measured.
local DEEPEST_DROP = 100

local REST = { x = 0, y = 0, z = 0 }

---@return Hit?
local function ray(core, x, y, z, direction, distance)
  return Probes.ray(core, Axes.offset(core.state, x, y, z), direction, distance)
end

---@return number degrees
local function tilt(cosine)
  return math.deg(Math.acos(math.max(-1, math.min(cosine, 1))))
end
Hindrance.tilt = tilt

local function tooSteep(core, angle, id)
  local limit = core.settings.maxSlopeAngle
  local why = ("%s degrees, maxSlopeAngle is %s"):format(Check.apart(angle, limit, 1))
  local text = "slope refused: " .. why
  return { what = "slope", reason = "tooSteep", amount = angle, limit = limit, id = id, text = text }, why
end

--- Why the ground under a sliding character gives no footing.
---@param core CharacterCore
---@return Refusal refusal
---@return string why The cause alone.
function Hindrance.footing(core)
  local id = core.state.support --[[@as string]]
  if core.surface and core.surface.slideOnly then
    local why = Support.describe(core.state) .. " is slideOnly"
    return { what = "slope", reason = "slideOnly", id = id, text = "slope refused: " .. why }, why
  end
  local refusal, why = tooSteep(core, tilt(core.state.ground.ny), id)
  return refusal, "the ground slopes " .. why
end

--- Where the foot touches the ground; the feet themselves in the air.
---@return number x
---@return number y
---@return number z
local function foothold(core)
  local state = core.state
  if not state.grounded then
    return 0, 0, 0
  end
  local ground, feet = state.ground, state.position
  return Axes.toLocal(core.state, ground.x - feet.x, ground.y - feet.y, ground.z - feet.z)
end

--- The height of the ground at the foot of a face. A pit there is stepped across, so it does not count.
---@return number
local function baseOf(core, face)
  local x, y, z = foothold(core)
  local ground = core.state.ground
  if not core.state.grounded then
    return y
  end
  local continued = y - (ground.nx * (face.x - x) + ground.nz * (face.z - z)) / ground.ny
  local from, length = face.y + BESIDE, face.y + BESIDE - continued
  local hit = length > 0 and ray(core, face.x - face.inX * TOUCH, from, face.z - face.inZ * TOUCH, DOWN, length)
  return hit and hit.distance > 0 and from - hit.distance or continued
end

--- A passage between two sides that is narrower than the capsule.
---@return Refusal?
local function narrowGap(core, face, x, z)
  local radius, narrowest = core.state.radius, math.huge
  local start = face.x * x + face.z * z + TOUCH
  if ray(core, 0, face.y, 0, { x = x, y = 0, z = z }, math.max(start, 0) + 2 * radius) then
    return nil
  end
  for sample = 0, 16 do
    local depth = start + radius * sample / 8
    local left = ray(core, x * depth, face.y, z * depth, { x = z, y = 0, z = -x }, 2 * radius)
    local right = left and ray(core, x * depth, face.y, z * depth, { x = -z, y = 0, z = x }, 2 * radius)
    narrowest = left and right and math.min(narrowest, left.distance + right.distance) or narrowest
  end
  if narrowest < 2 * radius then
    local text = ("gap refused: %s m wide, the capsule needs %s"):format(Check.apart(narrowest, 2 * radius))
    return { what = "gap", reason = "tooNarrow", amount = narrowest, limit = 2 * radius, id = face.id, text = text }
  end
end

--- The floor just past the capsule, if no more than a step leads to it.
---@return { x: number, y: number, z: number, id: string, angle: number, rise: number }?
local function floorAhead(core, face, base)
  local reach, step = core.state.radius + 2 * BESIDE, core.settings.stepHeight + TOUCH
  local x, z, from = face.inX * reach, face.inZ * reach, base + step
  local open = not ray(core, 0, from, 0, { x = face.inX, y = 0, z = face.inZ }, reach)
  local hit = open and ray(core, x, from, z, DOWN, step + reach)
  if not hit then
    return nil
  end
  local y, nx, ny, nz = from - hit.distance, Axes.normalOf(core.state, hit)
  local footX, footY, footZ = foothold(core)
  -- What its own slope does not explain; a capsule that has begun to climb has its foot on the lip already.
  local rise = y - math.min(footY, 0) + (nx * (x - footX) + nz * (z - footZ)) / math.max(ny, 0.01)
  return { x = x, y = y, z = z, id = hit.id, angle = tilt(ny), rise = rise }
end

--- Too little room between the floor ahead and what hangs over it, or over the way there.
---@return Refusal?
local function lowRoof(core, face, floor)
  local state, roof, id = core.state, face.y, face.id
  if face.y <= state.height - state.radius + TOUCH then
    local over = ray(core, floor.x, floor.y + TOUCH, floor.z, UP, state.height)
    local hit = over or floor.y > 0 and Probes.ceiling(core, floor.y)
    if not hit then
      return nil
    end
    roof, id = (over and floor.y + TOUCH or state.height) + hit.distance, hit.id
  end
  local room, what = roof - floor.y, floor.rise >= Footing.LOWEST_STEP and "step" or "gap"
  if room < state.height then
    local found, needed = Check.apart(room, state.height)
    local text = ("%s refused: %s m of headroom under %s, the capsule needs %s"):format(what, found, id, needed)
    return { what = what, reason = "headroom", amount = room, limit = state.height, id = id, text = text }
  end
end

--- A step, if its top is no higher than the character; otherwise a wall.
---@return Refusal
local function stepOrWall(core, face, base)
  local state, limit = core.state, core.settings.stepHeight
  local top = Probes.top(core, face, base, base + math.max(state.height, 2 * limit))
  if top and state.grounded and top - base > limit then
    local text = ("step refused: %s m high, stepHeight is %s"):format(Check.apart(top - base, limit))
    return { what = "step", reason = "tooHigh", amount = top - base, limit = limit, id = face.id, text = text }
  end
  local text = ("move refused: %s is in the way"):format(face.id)
  text = top and ("%s, its top %.2f m above the feet"):format(text, top) or text
  return { what = "move", reason = "wall", amount = top, id = face.id, text = text }
end

---@return Refusal
local function identify(core, face, x, z)
  local state, limit, angle = core.state, core.settings.maxSlopeAngle, tilt(face.level)
  if core.sim.byId[face.id] then
    local text = ("move refused: the character %s is in the way"):format(face.id)
    return { what = "move", reason = "character", id = face.id, text = text }
  elseif Data.set(listCrowds(core.sim.world))[face.id] then
    local text = ("move refused: a character of the crowd %s is in the way"):format(face.id)
    return { what = "move", reason = "character", id = face.id, text = text }
  elseif angle > limit and angle < SHEER then
    return (tooSteep(core, angle, face.id))
  end
  local base = baseOf(core, face)
  local floor = state.grounded and floorAhead(core, face, base)
  if floor and floor.angle > limit and floor.angle < SHEER then
    return (tooSteep(core, floor.angle, floor.id))
  end
  return narrowGap(core, face, x, z) or floor and lowRoof(core, face, floor) or stepOrWall(core, face, base)
end

--- What the character is held up by, and the way that it tried to go.
---@return LedgeFace? face
---@return number x
---@return number z
local function contact(core)
  local state = core.state
  local x, z = Axes.heading(state)
  local wishX, wishZ = Axes.direction(state)
  local tries = state.blocked or (wishX ~= 0 or wishZ ~= 0) and state.wall and not state.push
  local face = tries and Probes.face(core, x, z, TOUCH) or nil
  -- Knockback or a belt can press it against a wall on any side.
  for _ = 1, state.blocked and 3 or 0 do
    if not face then
      x, z = -z, x
      face = Probes.face(core, x, z, TOUCH)
    end
  end
  return face, Plane.align(core, x, z)
end

--- Says what the move ran into, and why the ground gives no footing.
---@param core CharacterCore
---@param refuse Refuse
function Hindrance.wall(core, refuse)
  local state = core.state
  if state.noclip or core.mode.holdsWalls then
    return
  elseif state.sliding then
    refuse((Hindrance.footing(core)))
  end
  local face, x, z = contact(core)
  if face and not (state.sliding and face.id == state.support) then
    refuse(identify(core, face, x, z))
  end
end

--- How far a short walk in a level direction gets, along the character's axes.
---@param core CharacterCore
---@param edgeGuard boolean
---@return number x
---@return number z
local function tryStep(core, x, z, edgeGuard)
  local state, config = core.state, Data.shallow(core.form) --[[@as table]]
  config.radius, config.height, config.skinWidth = state.radius, state.height, 0
  config.gravity, config.edgeGuard = 0, edgeGuard
  local input = {}
  input.x, input.y, input.z = Axes.toWorld(state, x, 0, z)
  local standing = { world = core.sim.world, grounded = true }
  local dx, _, dz = Axes.toLocal(state, resolve(state.position, REST, input, config, standing, TOUCH, core.id))
  return dx, dz
end

--- The way that the input, or else knockback and a belt, would take a character along the ground. Its length is 1 or 0.
---@param core CharacterCore
---@return number x
---@return number z
local function urge(core)
  local knockback, x, z = core.state.knockback or REST, Plane.confine(core, Axes.direction(core.state))
  if x == 0 and z == 0 then
    x, z = Support.conveyor(core)
    x, z = x + knockback.x, z + knockback.z
  end
  local length = math.max(math.sqrt(x * x + z * z), 1e-9)
  return x / length, z / length
end

--- The resolver says whether the guard holds: a walk ends elsewhere without it.
---@param core CharacterCore
---@param refuse Refuse
function Hindrance.edge(core, refuse)
  local state, guard, limit = core.state, core.settings.edgeGuard, core.settings.stepHeight
  local isOn = guard == "always" or guard == "crouching" and state.crouching
  if not (isOn and state.grounded) or core.mode.endsFlight then
    return
  end
  local x, z = urge(core)
  local freeX, freeZ = tryStep(core, x, z, false)
  local heldX, heldZ = tryStep(core, x, z, true)
  local lost = Math.length(freeX - heldX, freeZ - heldZ)
  if lost > TOUCH * Math.sin(math.rad(ALONG_EDGE)) then
    local _, edge = foothold(core)
    local out = state.radius / lost
    local below = ray(core, (freeX - heldX) * out, edge, (freeZ - heldZ) * out, DOWN, DEEPEST_DROP)
    local depth = below and below.distance > limit and below.distance or nil
    local drop = depth and ("a drop of %s m, stepHeight is %s"):format(Check.apart(depth, limit)) or "a drop"
    local text = "move refused: edgeGuard stops at " .. drop
    refuse({ what = "move", reason = "edgeGuard", amount = depth, limit = limit, id = state.support, text = text })
  end
end

--- A one-way body round the foot that a solid one would have been stood on: the character falls back through it, or
--- walks through it where it would have stepped up.
---@param core CharacterCore
---@param refuse Refuse
function Hindrance.oneWay(core, refuse)
  local state, world, filter = core.state, core.sim.world, Capsule.filter(core)
  if state.drop or state.noclip or state.motion.y > 0 then
    return
  end
  filter.oneWay = "solid"
  local reach = state.grounded and core.settings.stepHeight + TOUCH or state.height
  local from, up = Axes.offset(state, 0, reach, 0), Axes.of(state).y
  local top = world:raycast(from, { x = -up.x, y = -up.y, z = -up.z }, math.max(reach - TOUCH, 0), filter)
  if top and top.distance > 0 and isOneWay(world, top.id) then
    local what, height = state.grounded and "step" or "land", reach - top.distance
    local text = ("%s refused: %s is one-way, and its top is %.2f m above the feet"):format(what, top.id, height)
    refuse({ what = what, reason = "oneWay", amount = height, id = top.id, text = text })
  end
end

--- Says what keeps the feet from their plane.
---@param core CharacterCore
---@param refuse Refuse
function Hindrance.plane(core, refuse)
  local plane = core.settings.plane
  if not plane or core.state.noclip then
    return
  end
  local x, z = Plane.wayTo(core, plane)
  local gap = math.sqrt(x * x + z * z)
  local wall = gap > TOUCH and Probes.wall(core, x, 0, z, TOUCH)
  if wall then
    local text = ("plane not reached: %.2f m away, %s is in the way"):format(gap, wall.id)
    refuse({ what = "plane", reason = "wall", amount = gap, id = wall.id, text = text })
  end
end

return Hindrance
