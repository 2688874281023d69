--- Says what the last tick refused. It is worked out when asked, from the state and fresh probes, and changes nothing.
local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Crouch = require("characterController.internal.body.crouch")
local Data = require("characterController.internal.base.data")
local Footing = require("characterController.internal.body.footing")
local Plane = require("characterController.internal.body.plane")
local Probes = require("characterController.internal.body.probes")
local Support = require("characterController.internal.body.support")
local isOneWay = require("characterController.native").isOneWay
local resolve = require("characterController.native").resolve

local Explain = {}

---@class Refusal
---@field what string What was refused, such as "step" or "jump".
---@field reason string
---@field text string The whole line.
---@field amount? number What was measured, in metres, seconds or degrees.
---@field limit? number What it is held against.
---@field id? string The body in the way.

---@alias Refuse fun(refusal: Refusal)

-- The resolver's own probe says whether anything is in the way; rays then measure it. Places are offsets from the feet,
-- along the character's axes.
local UP, DOWN = { x = 0, y = 1, z = 0 }, { x = 0, y = -1, z = 0 }
-- Metres: within which a wall is touched, and how far beside a face a ray runs.
local TOUCH, BESIDE = 0.005, 0.01
-- Degrees from which a face is a wall, not a slope.
local SHEER = 85
-- Degrees by which the input may miss a plane, or the body its input, with nothing said.
local ASKEW = 5
-- Metres under an edge within which a drop is measured.
local DEEPEST_DROP = 100

local REST = { x = 0, y = 0, z = 0 }

---@return Hit?
local function ray(core, x, y, z, direction, distance)
  return Probes.ray(core, Axes.offset(core.state, x, y, z), direction, distance)
end

---@return number degrees
local function tilt(level)
  return math.deg(math.acos(math.max(-1, math.min(level, 1))))
end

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
function Explain.footing(core)
  local id = core.state.support --[[@as string]]
  if core.surface and core.surface.slideOnly then
    local why = id .. " is slideOnly"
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

---@param core CharacterCore
---@param refuse Refuse
local function explainObstacle(core, refuse)
  local state = core.state
  if state.noclip or core.mode.holdsWalls then
    return
  elseif state.sliding then
    refuse((Explain.footing(core)))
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
local function explainEdge(core, refuse)
  local state, guard, limit = core.state, core.settings.edgeGuard, core.settings.stepHeight
  local isOn = guard == "always" or guard == "crouching" and state.crouching
  if not (isOn and state.grounded) or core.mode.endsFlight then
    return
  end
  local x, z = urge(core)
  local freeX, freeZ = tryStep(core, x, z, false)
  local heldX, heldZ = tryStep(core, x, z, true)
  local lost = math.sqrt((freeX - heldX) ^ 2 + (freeZ - heldZ) ^ 2)
  if lost > TOUCH * math.sin(math.rad(ASKEW)) then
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
local function explainOneWay(core, refuse)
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
local function explainPlane(core, refuse)
  local plane = core.settings.plane
  if not plane or core.state.noclip then
    return
  end
  local x, z = Plane.wayTo(core, plane)
  local gap = math.sqrt(x * x + z * z)
  local wall = gap > TOUCH and Probes.wall(core, { x = x, z = z }, TOUCH)
  if wall then
    local text = ("plane not reached: %.2f m away, %s is in the way"):format(gap, wall.id)
    refuse({ what = "plane", reason = "wall", amount = gap, id = wall.id, text = text })
  end
end

--- Why the move input does not steer, or not all of it.
---@param core CharacterCore
---@return Refusal?
local function unusedInput(core, x, z)
  local inX, inZ = Plane.confine(core, x, z)
  local angle = tilt(math.sqrt((inX * inX + inZ * inZ) / (x * x + z * z)))
  if core.state.moves and core.state.moves.replaced then
    return { what = "move", reason = "layer", text = "move refused: a layered move replaces the velocity" }
  elseif not core.state.grounded and (core.state.coastUntil or 0) >= Footing.UNTIL_LANDING then
    return { what = "move", reason = "launch", text = "move refused: no air control until the launch has landed" }
  elseif angle > ASKEW and not core.mode.holdsWalls then
    local text = ("move refused: the input points %.0f degrees out of the plane"):format(angle)
    return { what = "move", reason = "plane", amount = angle, text = text }
  end
end

---@param core CharacterCore
---@param refuse Refuse
local function explainInput(core, refuse)
  local x, z = Axes.direction(core.state)
  local refusal = x * x + z * z > 0 and unusedInput(core, x, z)
  if refusal then
    refuse(refusal)
  end
end

--- Says how far a body that faces its move is behind the input, if it turns as fast as it may.
---@param core CharacterCore
---@param refuse Refuse
local function explainTurn(core, refuse)
  local state, limit = core.state, core.settings.turnRate
  local x, z = Plane.confine(core, Axes.direction(state))
  local length = math.sqrt(x * x + z * z)
  if core.settings.facing ~= "move" or length < 1e-6 or math.abs(state.turnRate or 0) < limit * (1 - 1e-6) then
    return
  end
  local faceX, faceZ = Axes.facing(state)
  local left = tilt((x * faceX + z * faceZ) / length)
  if left > ASKEW then
    local text = ("turn held back: %.0f degrees to go, turnRate is %.10g"):format(left, limit)
    refuse({ what = "turn", reason = "turnRate", amount = left, limit = limit, text = text })
  end
end

---@param core CharacterCore
---@param refuse Refuse
local function explainCrush(core, refuse)
  local hit = core.state.crushed and Probes.overlap(core, core.state.position)
  if hit then
    local text = ("crushed: %.2f m deep in %s"):format(hit.distance, hit.id)
    refuse({ what = "move", reason = "crushed", amount = hit.distance, id = hit.id, text = text })
  end
end

---@param core CharacterCore
---@param refuse Refuse
local function explainBonk(core, refuse)
  local bonk, state = core.bonk, core.state
  -- The place too, as a rollback can bring the same time round again.
  if bonk and bonk.time == state.time and bonk.y == state.position.y then
    local text = ("rise stopped: hit %s at %.2f m/s"):format(bonk.id, bonk.speed)
    refuse({ what = "rise", reason = "ceiling", amount = bonk.speed, id = bonk.id, text = text })
  end
end

--- Says why the capsule is smaller than it should be.
---@param core CharacterCore
---@param refuse Refuse
local function explainSize(core, refuse)
  local state, settings = core.state, core.form
  local height = state.wantsCrouch and state.height or settings.height
  local above = Crouch.obstacle(core, state.radius, height)
  if above then
    local roof = Probes.ceiling(core, height - state.height)
    local room, id = roof and state.height + roof.distance or height - above.distance, (roof or above).id
    local below = settings.airCrouch == "feet" and not state.support and Probes.ground(core)
    room = room + (below and below.distance or 0)
    local what = state.crouching and "stand" or "grow"
    local text = ("cannot %s: %s m of headroom under %s"):format(what, Check.apart(room, height), id)
    refuse({ what = what, reason = "headroom", amount = room, limit = height, id = id, text = text })
    return
  end
  local beside = Crouch.obstacle(core, settings.radius, math.max(state.height, 2 * settings.radius))
  if beside then
    local room, id = settings.radius - beside.distance, beside.id
    local found, wanted = Check.apart(room, settings.radius)
    local text = ("cannot grow: %s m of room beside %s, radius is %s"):format(found, id, wanted)
    refuse({ what = "grow", reason = "tooNarrow", amount = room, limit = settings.radius, id = id, text = text })
  end
end

--- Lets each mode that is on speak, and reports presses that only a mode that is off would take.
---@param core CharacterCore
---@param refuse Refuse
local function explainModes(core, refuse)
  local off, taken = {}, {}
  for _, mode in ipairs(core.sim.registry.list) do
    if not mode.enabled or mode.enabled(core.settings) then
      if mode.explain then
        mode.explain(core.handle, refuse)
      end
      for _, action in ipairs(mode.actions or {}) do
        taken[action] = true
      end
    else
      off[#off + 1] = mode
    end
  end
  for _, mode in ipairs(off) do
    for _, action in ipairs(mode.actions or {}) do
      if not taken[action] and core.input:wasPressed(action) then
        local text = ("%s refused: %s is switched off by the tuning"):format(action, mode.name)
        refuse({ what = action, reason = "off", text = text })
      end
    end
  end
end

--- For `Character:explain`.
---@param core CharacterCore
---@return string text
---@return Refusal[] refusals
function Explain.lastTick(core)
  local refusals, lines = {}, {}
  local function refuse(refusal)
    Check.type("refusal", refusal, "table")
    for _, key in ipairs({ "what", "reason", "text" }) do
      Check.type("refusal." .. key, refusal[key], "string")
    end
    refusals[#refusals + 1], lines[#lines + 1] = refusal, refusal.text
  end
  explainCrush(core, refuse)
  explainObstacle(core, refuse)
  explainEdge(core, refuse)
  explainOneWay(core, refuse)
  explainPlane(core, refuse)
  explainInput(core, refuse)
  explainTurn(core, refuse)
  explainBonk(core, refuse)
  explainSize(core, refuse)
  explainModes(core, refuse)
  return lines[1] and table.concat(lines, "\n") or "nothing was refused", refusals
end

return Explain
