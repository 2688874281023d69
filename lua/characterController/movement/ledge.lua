--- Finds a ledge that a character can get onto, and a free way there.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")
local Memo = require("characterController.internal.base.memo")
local Probes = require("characterController.internal.body.probes")

local Ledge = {}

--- A way onto a ledge, as places of the feet in world space.
---@class LedgeRoute
---@field id string The body to stand on.
---@field material? string
---@field out? Vec3 Where it leans back to first, if the ledge overhangs.
---@field corner Vec3 In front of the lip and level with it.
---@field top Vec3

--- A way out of water or off a ladder: back from any overhang, straight up, and then across.
---@class LedgeExit
---@field ledge string The body to get onto.
---@field x number The direction across.
---@field z number
---@field back? number Metres.
---@field rise number
---@field reach number

--- A lip to hang from. `x, z` is the level way into its wall.
---@class LedgeGrip
---@field id string The body whose top it is.
---@field x number
---@field z number
---@field gap number From the capsule to the wall.
---@field height number Over the feet.

---@alias LedgeRefusal "noWall"|"noTop"|"noRoom"|"blocked"

local UP, DOWN = { x = 0, y = 1, z = 0 }, { x = 0, y = -1, z = 0 }
local TOLERANCE, CLEARANCE, LIP = Probes.TOLERANCE, Probes.CLEARANCE, Probes.LIP

-- Metres that the feet pass over the ledge of an exit, and of gap before it that are tried in turn.
local EXIT_CLEARANCE, EXIT_GAPS = 0.002, { 0, 0.4, 0.8 }

-- In radii: how much further in to look for the top of a bevelled face, and how far onto the top to go.
local LIP_DEPTHS, STAND_DEPTHS = { 0, 0.25, 0.5, 1 }, { 1, 0.5, 0 }

-- The widest overhang is a radius. The way round one is looked for in this many steps back from the wall.
local OVERHANG_STEPS = 6

-- The cosine of the widest angle at which a wall gives a grip. It is a little over 45 degrees, so that a key for a
-- diagonal counts. At a ledge's end the round capsule meets the corner at a wider one, so the grip ends there.
local LEAST_SQUARENESS = 0.7

-- Scratch space, with no meaning between calls.
local overTop = {}

--- Whether the capsule can go straight from one place to another.
---@param character Character
---@param from Vec3
---@param to Vec3
---@return boolean
function Ledge.isFree(character, from, to)
  Check.vector("from", from)
  Check.vector("to", to)
  return Probes.isFree(character._core, from, to)
end

---@class LedgeTop
---@field id string
---@field material? string
---@field height number
---@field rest number The height of feet that stand on it.

--- Footing between two heights over the feet, at a level offset from them.
---@param character Character
---@return LedgeTop?
local function topAt(character, x, z, lowest, highest)
  local core = character._core
  local hit = Probes.ray(core, Axes.offset(core.state, x, highest, z, nil, overTop), DOWN, highest - lowest)
  if not hit or hit.distance <= 0 or character.sim.byId[hit.id] or hit.index then
    return nil
  end
  local surface = character.sim.world:getSurface(hit.id, hit.material)
  local _, level = Frame.normalOf(character, hit)
  local steepest = Memo.slopeCosine(math.min(character.settings.maxSlopeAngle, 89))
  if level < steepest - 1e-6 or (surface and surface.slideOnly) then
    return nil
  end
  local height = highest - hit.distance
  return {
    id = hit.id,
    material = hit.material,
    height = height,
    rest = height + character.state.radius * (1 / level - 1),
  }
end

--- The footing just behind a face, between two heights over the feet.
---@param character Character
---@param face { x: number, z: number, inX: number, inZ: number }
---@return LedgeTop? lip
---@return number depth How far behind the face it is.
local function findLip(character, face, lowest, highest)
  for i = 1, #LIP_DEPTHS do
    local depth = LIP + LIP_DEPTHS[i] * character.state.radius
    local lip = topAt(character, face.x + face.inX * depth, face.z + face.inZ * depth, lowest, highest + TOLERANCE)
    if lip and lip.height > TOLERANCE then
      return lip, depth
    end
  end
  return nil, 0
end

--- The height over the feet of a face's lowest open top, whether or not that gives footing.
---@param character Character
---@param face LedgeFace
---@param lowest number
---@param highest number
---@return number?
function Ledge.top(character, face, lowest, highest)
  lowest, highest = Check.number("lowest", lowest), Check.number("highest", highest)
  return Probes.top(character._core, Check.type("face", face, "table"), lowest, highest)
end

--- How far back from the wall one of those steps is.
---@param character Character
---@param step integer
---@return number
local function stepBack(character, step)
  return character.state.radius * step / OVERHANG_STEPS + CLEARANCE
end

--- The way up round what overhangs a face: back from it, as the head nears the overhang, and then straight up.
---@param character Character
---@param face LedgeFace
---@param height number Of the top over the feet.
---@param top Vec3
---@return Vec3? out
---@return Vec3? corner
local function roundOverhang(character, face, height, top)
  local feet = character.state.position
  local roof = Probes.sweep(character._core, feet, UP, height)
  if not roof then
    return nil
  end
  local lift = math.max(roof.distance - CLEARANCE, 0)
  for step = 1, OVERHANG_STEPS do
    local back = stepBack(character, step)
    local x, z = -face.inX * back, -face.inZ * back
    local out, corner = Frame.offset(character, x, lift, z), Frame.offset(character, x, height, z)
    local rises = Probes.isFree(character._core, feet, out) and Probes.isFree(character._core, out, corner)
    if rises and Probes.isFree(character._core, corner, top) then
      return out, corner
    end
  end
end

--- The route to the place `depth` metres behind the face. It nears the wall as it rises, or else rises straight, or
--- else goes round an overhang.
---@param character Character
---@return LedgeRoute?
---@return LedgeRefusal?
local function routeTo(character, face, lip, depth)
  local state = character.state
  local x, z, band = face.x + face.inX * depth, face.z + face.inZ * depth, state.radius + TOLERANCE
  local stand = topAt(character, x, z, lip.height - band, lip.height + band)
  local height = math.max((stand or lip).rest, lip.rest) + CLEARANCE
  local top = Frame.offset(character, x, height, z)
  if not stand or Probes.overlap(character._core, top) then
    return nil, "noRoom"
  end
  for _, gap in ipairs({ face.gap, 0 }) do
    local corner = Frame.offset(character, face.inX * gap, height, face.inZ * gap)
    if Probes.isFree(character._core, state.position, corner) and Probes.isFree(character._core, corner, top) then
      return { id = stand.id, material = stand.material, corner = corner, top = top }
    end
  end
  local out, corner = roundOverhang(character, face, height, top)
  if corner then
    return { id = stand.id, material = stand.material, out = out, corner = corner, top = top }
  end
  return nil, "blocked"
end

--- The way onto the ledge that lies in a level direction, or why there is none.
---@param character Character
---@param x number The direction, of length 1 and along the character's axes.
---@param z number
---@param reach number The widest gap between the capsule and the wall.
---@param maxHeight number From the feet to the lip.
---@return LedgeRoute?
---@return LedgeRefusal?
---@return LedgeFace? face The wall, if there is one.
function Ledge.find(character, x, z, reach, maxHeight)
  x, z = Check.number("x", x), Check.number("z", z)
  reach, maxHeight = Check.number("reach", reach), Check.number("maxHeight", maxHeight)
  local face = Probes.face(character._core, x, z, reach)
  if not face then
    return nil, "noWall"
  end
  local lip, depth = findLip(character, face, 0, maxHeight)
  if not lip then
    return nil, "noTop", face
  end
  local reason
  for _, standDepth in ipairs(STAND_DEPTHS) do
    local route, why = routeTo(character, face, lip, depth + standDepth * character.state.radius)
    if route then
      return route, nil, face
    end
    -- Once a place with room is found, what is wrong is the way there.
    reason = reason == "blocked" and reason or why
  end
  return nil, reason, face
end

--- A lip to hang from, on a wall that lies squarely enough in a level direction. There need be no room on top.
---@param character Character
---@param x number The direction, of length 1 and along the character's axes.
---@param z number
---@param reach number The widest gap between the capsule and the wall.
---@param lowest number The lip's height over the feet, at least
---@param highest number and at most.
---@param side? number Looks from this many metres to the right.
---@return LedgeGrip?
function Ledge.findGrip(character, x, z, reach, lowest, highest, side)
  x, z, side = Check.number("x", x), Check.number("z", z), Check.number("side", Check.default(side, 0))
  highest = Check.number("highest", highest, Check.number("lowest", lowest))
  local feet, from = character.state.position, Frame.offset(character, -z * side, 0, x * side)
  local wall = Probes.sweep(character._core, from, { x = x, y = 0, z = z }, Check.number("reach", reach, 0))
  if not wall then
    return nil
  end
  local point, nx, _, nz = wall.point, Frame.normalOf(character, wall)
  local length, squareness = math.sqrt(nx * nx + nz * nz), -(nx * x + nz * z)
  if squareness < LEAST_SQUARENESS then
    return nil
  end
  local faceX, _, faceZ = Frame.toLocal(character, point.x - feet.x, point.y - feet.y, point.z - feet.z)
  local face = { x = faceX, z = faceZ, inX = -nx / length, inZ = -nz / length }
  local lip = findLip(character, face, lowest, highest)
  if not lip then
    return nil
  end
  -- A face inside a stack of meshes is no lip.
  local before = Frame.offset(character, faceX - face.inX * LIP, lip.height + LIP, faceZ - face.inZ * LIP)
  if Probes.ray(character._core, before, { x = face.inX, y = 0, z = face.inZ }, LIP + CLEARANCE) then
    return nil
  end
  return { id = lip.id, x = face.inX, z = face.inZ, gap = wall.distance * squareness / length, height = lip.height }
end

--- The exit that rises `back` metres behind the feet, or why there is none.
---@param character Character
---@return LedgeExit?
---@return string? refusal
local function exitFrom(character, x, z, back, lowest, highest)
  local heading, most = { x = x, y = 0, z = z }, math.max(highest, 0) + EXIT_CLEARANCE
  local roof = Probes.sweep(character._core, Frame.offset(character, -x * back, 0, -z * back), UP, most)
  local lift = roof and roof.distance or most
  for _, gap in ipairs(EXIT_GAPS) do
    local reach = 2 * character.state.radius + gap
    if Probes.sweep(character._core, Frame.offset(character, -x * back, lift, -z * back), heading, back + reach) then
      return nil, roof and "no headroom" or "too high"
    end
    local ground = Probes.ground(character._core, Frame.offset(character, x * reach, lift, z * reach))
    if ground and not ground._sliding and lift - ground.distance > lowest then
      local rise = math.min(lift - ground.distance + EXIT_CLEARANCE, lift)
      return { ledge = ground.id, x = x, z = z, back = back > 0 and back or nil, reach = back + reach, rise = rise }
    end
  end
  return nil, "no footing"
end

--- The way onto footing that lies in a level direction, or why there is none. Unlike `find` it needs no wall, so it
--- serves a rope or a bank that overhangs.
---@param character Character
---@param x number The direction, of length 1 and along the character's axes.
---@param z number
---@param lowest number The footing's height over the feet, at least
---@param highest number and at most.
---@return LedgeExit?
---@return string? refusal
function Ledge.findExit(character, x, z, lowest, highest)
  x, z = Check.number("x", x), Check.number("z", z)
  lowest, highest = Check.number("lowest", lowest), Check.number("highest", highest)
  x, z = Frame.alongPlane(character, x, z)
  if x == 0 and z == 0 then
    return nil, "no footing"
  end
  local exit, refusal = exitFrom(character, x, z, 0, lowest, highest)
  for step = 1, refusal == "no headroom" and OVERHANG_STEPS or 0 do
    local back = stepBack(character, step)
    local isFree =
      Probes.isFree(character._core, character.state.position, Frame.offset(character, -x * back, 0, -z * back))
    exit = isFree and exitFrom(character, x, z, back, lowest, highest) or nil
    if exit then
      return exit
    end
  end
  return exit, refusal
end

return Ledge
