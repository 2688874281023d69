--- A character's own axes. Modes always work in them, with +Y up; they are the world's unless the tuning has an `up`.
require("characterController.noJit")()

local limitInput = require("characterController.native").limitInput
local turnByYaw = require("characterController.native").turnByYaw
local unpackHit = require("characterController.native").unpackHit
local withinWorld = require("characterController.internal.body.state").withinWorld

local Axes = {}

--- The character's X, Y and Z, in world space.
---@class Axes
---@field x Vec3
---@field y Vec3
---@field z Vec3

---@param state CharacterState
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Axes.toWorld(state, x, y, z)
  local axes = state.axes
  if not axes then
    return x, y, z
  end
  local a, b, c = axes.x, axes.y, axes.z
  return a.x * x + b.x * y + c.x * z, a.y * x + b.y * y + c.y * z, a.z * x + b.z * y + c.z * z
end

---@param state CharacterState
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Axes.toLocal(state, x, y, z)
  local axes = state.axes
  if not axes then
    return x, y, z
  end
  local a, b, c = axes.x, axes.y, axes.z
  return a.x * x + a.y * y + a.z * z, b.x * x + b.y * y + b.z * z, c.x * x + c.y * y + c.z * z
end

--- The world point at this offset from the feet, along the character's axes. It stops at the edge of the world, beyond
--- which no query can start.
---@param state CharacterState
---@param x number
---@param y number
---@param z number
---@param from? Vec3 A world point to start from, in place of the feet.
---@param into? Vec3 A table to write it in, in place of a new one.
---@return Vec3
function Axes.offset(state, x, y, z, from, into)
  from = from or state.position
  x, y, z = Axes.toWorld(state, x, y, z)
  x, y, z = withinWorld(from.x + x, from.y + y, from.z + z)
  if not into then
    return { x = x, y = y, z = z }
  end
  into.x, into.y, into.z = x, y, z
  return into
end

--- A hit's normal along the character's axes.
---@param state CharacterState
---@param hit Hit
---@return number x
---@return number y
---@return number z
function Axes.normalOf(state, hit)
  local _, _, _, _, x, y, z = unpackHit(hit)
  return Axes.toLocal(state, x, y, z)
end

--- The one rule by which a yaw becomes a direction: `x, z` for `right, forward, yaw`.
Axes.turn = turnByYaw

--- Sets the view's yaw, and has the next tick measure the turn. A move that was given along the axes stays as it is,
--- so its `right` and `forward` change.
---@param state CharacterState
---@param yaw number
function Axes.setYaw(state, yaw)
  state.yaw, state.turnRate = yaw, state.turnRate or yaw ~= state.yaw and 0.0 or nil
  local input = state.input
  if input.world then
    local right, back = turnByYaw(input.world.x, -input.world.z, -yaw)
    local x, z = limitInput(right, -back) -- Rounding may have taken it past 1.
    input.right, input.forward = x or 0.0, z or 0.0
  end
end

--- The same, in place of every turn since the last tick: the state keeps no trace of one that this takes back.
---@param state CharacterState
---@param yaw number
function Axes.replaceYaw(state, yaw)
  Axes.setYaw(state, yaw)
  if state.turnRate == 0 and not state.facing and yaw == state.past.facing then
    state.turnRate = nil
  end
end

--- The move input turned by the yaw. Its length is 1 at most.
---@param state CharacterState
---@return number x
---@return number z
function Axes.direction(state)
  return turnByYaw(state.input.right, state.input.forward, state.yaw)
end

--- The way that the body faces, of length 1.
---@param state CharacterState
---@return number x
---@return number z
function Axes.facing(state)
  return turnByYaw(0, 1, state.facing or state.yaw)
end

--- The way of the move input, or else the facing, of length 1.
---@param state CharacterState
---@return number x
---@return number z
function Axes.heading(state)
  local x, z = Axes.direction(state)
  local length = math.sqrt(x * x + z * z)
  if length < 1e-6 then
    return Axes.facing(state)
  end
  return x / length, z / length
end

---@return Vec3
local function unit(x, y, z)
  local largest = math.max(math.abs(x), math.abs(y), math.abs(z))
  x, y, z = x / largest, y / largest, z / largest
  local length = math.sqrt(x * x + y * y + z * z)
  return { x = x / length, y = y / length, z = z / length }
end

local UPRIGHT = { x = { x = 1, y = 0, z = 0 }, y = { x = 0, y = 1, z = 0 }, z = { x = 0, y = 0, z = 1 } }

--- Never write to them.
---@param state CharacterState
---@return Axes
function Axes.of(state)
  return state.axes or UPRIGHT
end

--- The axes after the shortest turn to `up`, so that a heading carries on round a planet.
---@param axes Axes
---@param up Vec3
---@return Axes
local function turned(axes, up)
  local right, old = axes.x, axes.y
  local x, y, z = old.x + up.x, old.y + up.y, old.z + up.z
  local square = x * x + y * y + z * z
  local lean = square > 1e-12 and 2 * (right.x * up.x + right.y * up.y + right.z * up.z) / square or 0
  x, y, z = right.x - x * lean, right.y - y * lean, right.z - z * lean
  local back = unit(y * up.z - z * up.y, z * up.x - x * up.z, x * up.y - y * up.x)
  right = unit(up.y * back.z - up.z * back.y, up.z * back.x - up.x * back.z, up.x * back.y - up.y * back.x)
  return { x = right, y = up, z = back }
end

--- On the ground the velocity turns with the axes; in the air it keeps its way through the world.
---@param state CharacterState
---@param up? Vec3 Nil gives the world's axes back.
function Axes.setUp(state, up)
  local motion = state.motion
  local x, y, z = Axes.toWorld(state, motion.x, motion.y, motion.z)
  state.axes = up and turned(Axes.of(state), unit(up.x, up.y, up.z))
  if not state.grounded then
    motion.x, motion.y, motion.z = Axes.toLocal(state, x, y, z)
  end
end

return Axes
