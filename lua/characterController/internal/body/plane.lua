--- A tuning's plane, for what happens outside the resolver. Vectors are level, and along the character's axes.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")

local Plane = {}

-- The share of a direction under which its part in the plane is rounding.
local TRACE = 1e-6

--- A plane's normal, at a length of 1.
---@param state CharacterState
---@param plane PlaneLock
---@return number x
---@return number z
local function across(state, plane)
  local normal = plane.normal
  local largest = math.max(math.abs(normal.x), math.abs(normal.y), math.abs(normal.z))
  local x, _, z = Axes.toLocal(state, normal.x / largest, normal.y / largest, normal.z / largest)
  local length = math.max(math.sqrt(x * x + z * z), TRACE)
  return x / length, z / length
end

--- The part of a vector that lies in the character's plane, which is all of it if there is none.
---@param core CharacterCore
---@param x number
---@param z number
---@return number x
---@return number z
function Plane.confine(core, x, z)
  local plane = core.settings.plane
  if not plane then
    return x, z
  end
  local nx, nz = across(core.state, plane)
  local out = x * nx + z * nz
  return x - nx * out, z - nz * out
end

--- The same for a vector in world space.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Plane.confineInWorld(core, x, y, z)
  if not core.settings.plane then
    return x, y, z
  end
  x, y, z = Axes.toLocal(core.state, x, y, z)
  x, z = Plane.confine(core, x, z)
  return Axes.toWorld(core.state, x, y, z)
end

--- The way from the feet to the character's plane.
---@param core CharacterCore
---@param plane PlaneLock
---@return number x
---@return number z
function Plane.wayTo(core, plane)
  local state, point = core.state, plane.point --[[@as Vec3]]
  local feet, nx, nz = state.position, across(state, plane)
  local x, _, z = Axes.toLocal(state, point.x - feet.x, point.y - feet.y, point.z - feet.z)
  return nx * (x * nx + z * nz), nz * (x * nx + z * nz)
end

--- A vector turned into the plane, at its whole length. One that points straight across becomes zero.
---@param core CharacterCore
---@param x number
---@param z number
---@return number x
---@return number z
function Plane.align(core, x, z)
  local inX, inZ = Plane.confine(core, x, z)
  local whole, part = x * x + z * z, inX * inX + inZ * inZ
  if part <= whole * TRACE * TRACE then
    return 0.0, 0.0
  end
  local stretch = math.sqrt(whole / part)
  return inX * stretch, inZ * stretch
end

---@param vector Horizontal
---@param cosine number
---@param sine number
local function turn(vector, cosine, sine)
  vector.x, vector.z = vector.x * cosine - vector.z * sine, vector.x * sine + vector.z * cosine
end

--- Turns the character's velocity as its plane has turned, by the shorter way, so that a curve takes no speed.
---@param core CharacterCore
---@param old PlaneLock
---@param new PlaneLock
function Plane.follow(core, old, new)
  local state = core.state
  local oldX, oldZ = across(state, old)
  local newX, newZ = across(state, new)
  local cosine, sine = oldX * newX + oldZ * newZ, oldX * newZ - oldZ * newX
  if sine == 0 then
    return
  elseif cosine < 0 then
    cosine, sine = -cosine, -sine
  end
  turn(state.motion, cosine, sine)
  if state.knockback then
    turn(state.knockback, cosine, sine)
  end
end

return Plane
