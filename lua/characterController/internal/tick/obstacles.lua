--- Names what stands in a character's way. The resolver's own probe says whether anything does; rays then measure it.
--- Places are offsets from the feet, along the character's axes.
local Frame = require("characterController.movement.frame")
local Ledge = require("characterController.movement.ledge")
local Locomotion = require("characterController.movement.locomotion")
local Probe = require("characterController.movement.probe")
local Words = require("characterController.movement.words")

local Obstacles = {}

local UP, DOWN = { x = 0, y = 1, z = 0 }, { x = 0, y = -1, z = 0 }
-- Metres: within which a wall is touched, and how far beside a face a ray runs.
local TOUCH, BESIDE = 0.005, 0.01
-- Metres. A smaller break in the ground is no step.
local LOWEST_STEP = 0.02
-- Degrees from which a face is a wall, not a slope.
local SHEER = 85
-- In these modes a character presses against a wall on purpose.
local HOLDS_WALLS = { mantling = true, climbing = true }

---@return Hit?
local function ray(character, x, y, z, direction, distance)
  return Probe.ray(character, Frame.offset(character, x, y, z), direction, distance)
end

---@return number degrees
local function tilt(level)
  return math.deg(math.acos(math.max(-1, math.min(level, 1))))
end

local function tooSteep(character, angle, id)
  local limit = character.settings.maxSlopeAngle
  local why = ("%s degrees, maxSlopeAngle is %s"):format(Words.apart(angle, limit, 1))
  local text = "slope refused: " .. why
  return { what = "slope", reason = "tooSteep", amount = angle, limit = limit, id = id, text = text }, why
end

--- Why the ground under a sliding character gives no footing.
---@param character Character
---@return Refusal refusal
---@return string why The cause alone.
function Obstacles.footing(character)
  local id = character.state.support --[[@as string]]
  if character.surface and character.surface.slideOnly then
    local why = id .. " is slideOnly"
    return { what = "slope", reason = "slideOnly", id = id, text = "slope refused: " .. why }, why
  end
  local refusal, why = tooSteep(character, tilt(character.state.ground.ny), id)
  return refusal, "the ground slopes " .. why
end

--- Where the foot touches the ground; the feet themselves in the air.
---@return number x
---@return number y
---@return number z
local function foothold(character)
  local state = character.state
  if not state.grounded then
    return 0, 0, 0
  end
  local ground, feet = state.ground, state.position
  return Frame.toLocal(character, ground.x - feet.x, ground.y - feet.y, ground.z - feet.z)
end

--- The height of the ground at the foot of a face. A pit there is stepped across, so it does not count.
---@return number
local function baseOf(character, face)
  local x, y, z = foothold(character)
  local ground = character.state.ground
  if not character.state.grounded then
    return y
  end
  local continued = y - (ground.nx * (face.x - x) + ground.nz * (face.z - z)) / ground.ny
  local from, length = face.y + BESIDE, face.y + BESIDE - continued
  local hit = length > 0 and ray(character, face.x - face.inX * TOUCH, from, face.z - face.inZ * TOUCH, DOWN, length)
  return hit and hit.distance > 0 and from - hit.distance or continued
end

--- A passage between two sides that is narrower than the capsule.
---@return Refusal?
local function narrowGap(character, face, x, z)
  local radius, narrowest = character.state.radius, math.huge
  local start = face.x * x + face.z * z + TOUCH
  if ray(character, 0, face.y, 0, { x = x, y = 0, z = z }, math.max(start, 0) + 2 * radius) then
    return nil
  end
  for sample = 0, 16 do
    local depth = start + radius * sample / 8
    local left = ray(character, x * depth, face.y, z * depth, { x = z, y = 0, z = -x }, 2 * radius)
    local right = left and ray(character, x * depth, face.y, z * depth, { x = -z, y = 0, z = x }, 2 * radius)
    narrowest = left and right and math.min(narrowest, left.distance + right.distance) or narrowest
  end
  if narrowest < 2 * radius then
    local text = ("gap refused: %s m wide, the capsule needs %s"):format(Words.apart(narrowest, 2 * radius))
    return { what = "gap", reason = "tooNarrow", amount = narrowest, limit = 2 * radius, id = face.id, text = text }
  end
end

--- The floor just past the capsule, if no more than a step leads to it.
---@return { x: number, y: number, z: number, id: string, angle: number, rise: number }?
local function floorAhead(character, face, base)
  local reach, step = character.state.radius + 2 * BESIDE, character.settings.stepHeight + TOUCH
  local x, z, from = face.inX * reach, face.inZ * reach, base + step
  local open = not ray(character, 0, from, 0, { x = face.inX, y = 0, z = face.inZ }, reach)
  local hit = open and ray(character, x, from, z, DOWN, step + reach)
  if not hit then
    return nil
  end
  local normal, y = hit.normal, from - hit.distance
  local nx, ny, nz = Frame.toLocal(character, normal.x, normal.y, normal.z)
  local footX, footY, footZ = foothold(character)
  -- What its own slope does not explain; a capsule that has begun to climb has its foot on the lip already.
  local rise = y - math.min(footY, 0) + (nx * (x - footX) + nz * (z - footZ)) / math.max(ny, 0.01)
  return { x = x, y = y, z = z, id = hit.id, angle = tilt(ny), rise = rise }
end

--- Too little room between the floor ahead and what hangs over it, or over the way there.
---@return Refusal?
local function lowRoof(character, face, floor)
  local state, roof, id = character.state, face.y, face.id
  if face.y <= state.height - state.radius + TOUCH then
    local over = ray(character, floor.x, floor.y + TOUCH, floor.z, UP, state.height)
    local hit = over or floor.y > 0 and Probe.ceiling(character, floor.y)
    if not hit then
      return nil
    end
    roof, id = (over and floor.y + TOUCH or state.height) + hit.distance, hit.id
  end
  local room, what = roof - floor.y, floor.rise >= LOWEST_STEP and "step" or "gap"
  if room < state.height then
    local found, needed = Words.apart(room, state.height)
    local text = ("%s refused: %s m of headroom under %s, the capsule needs %s"):format(what, found, id, needed)
    return { what = what, reason = "headroom", amount = room, limit = state.height, id = id, text = text }
  end
end

--- A step, if its top is no higher than the character; otherwise a wall.
---@return Refusal
local function stepOrWall(character, face, base)
  local state, limit = character.state, character.settings.stepHeight
  local top = Ledge.top(character, face, base, base + math.max(state.height, 2 * limit))
  if top and state.grounded and top - base > limit then
    local text = ("step refused: %s m high, stepHeight is %s"):format(Words.apart(top - base, limit))
    return { what = "step", reason = "tooHigh", amount = top - base, limit = limit, id = face.id, text = text }
  end
  local text = ("move refused: %s is in the way"):format(face.id)
  text = top and ("%s, its top %.2f m above the feet"):format(text, top) or text
  return { what = "move", reason = "wall", amount = top, id = face.id, text = text }
end

---@return Refusal
local function identify(character, face, x, z)
  local state, limit, angle = character.state, character.settings.maxSlopeAngle, tilt(face.level)
  if character.sim.byId[face.id] then
    local text = ("move refused: the character %s is in the way"):format(face.id)
    return { what = "move", reason = "character", id = face.id, text = text }
  elseif angle > limit and angle < SHEER then
    return (tooSteep(character, angle, face.id))
  end
  local base = baseOf(character, face)
  local floor = state.grounded and floorAhead(character, face, base)
  if floor and floor.angle > limit and floor.angle < SHEER then
    return (tooSteep(character, floor.angle, floor.id))
  end
  return narrowGap(character, face, x, z)
    or floor and lowRoof(character, face, floor)
    or stepOrWall(character, face, base)
end

--- What the character is held up by, and the way that it tried to go.
---@return LedgeFace? face
---@return number x
---@return number z
local function contact(character)
  local state = character.state
  local x, z = Locomotion.heading(character)
  local wishX, wishZ = Locomotion.wish(character)
  local tries = state.blocked or (wishX ~= 0 or wishZ ~= 0) and not state.push
  local face = tries and Ledge.face(character, x, z, TOUCH) or nil
  -- Knockback or a belt can press it against a wall on any side.
  for _ = 1, state.blocked and 3 or 0 do
    if not face then
      x, z = -z, x
      face = Ledge.face(character, x, z, TOUCH)
    end
  end
  return face, x, z
end

---@param character Character
---@param refuse Refuse
function Obstacles.explain(character, refuse)
  local state = character.state
  if state.noclip or HOLDS_WALLS[state.mode] then
    return
  elseif state.sliding then
    refuse((Obstacles.footing(character)))
  end
  local face, x, z = contact(character)
  if face and not (state.sliding and face.id == state.support) then
    refuse(identify(character, face, x, z))
  end
end

return Obstacles
