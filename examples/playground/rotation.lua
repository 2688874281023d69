--- The little quaternion arithmetic that the figures and the course need.
local Math = require("characterController.math")

local Rotation = {}

---@param axis "x"|"y"|"z"
---@param degrees number
---@return Quat
function Rotation.about(axis, degrees)
  local half = math.rad(degrees) / 2
  local rotation = { x = 0, y = 0, z = 0, w = Math.cos(half) }
  rotation[axis] = Math.sin(half)
  return rotation
end

--- Each rotation is about the axes that those before it have left.
---@param a Quat
---@param b Quat?
---@param ... Quat
---@return Quat
function Rotation.chain(a, b, ...)
  if not b then
    return a
  end
  return Rotation.chain({
    x = a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    y = a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
    z = a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
    w = a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  }, ...)
end

--- The shortest turn that takes +Y along a direction, which may have any length.
---@param x number
---@param y number
---@param z number
---@return Quat
function Rotation.upTo(x, y, z)
  local w = math.sqrt(x * x + y * y + z * z) + y
  local length = math.sqrt(x * x + z * z + w * w)
  if length == 0 then
    return Rotation.about("x", 180) -- Straight down, any half turn is as short as another.
  end
  return { x = z / length, y = 0, z = -x / length, w = w / length }
end

--- Turns a vector by a rotation, or with the sign of its `w` changed by the opposite one.
---@param q table
---@param w number
---@param x number
---@param y number
---@param z number
---@return number x, number y, number z
local function turn(q, w, x, y, z)
  local tx, ty, tz = 2 * (q.y * z - q.z * y), 2 * (q.z * x - q.x * z), 2 * (q.x * y - q.y * x)
  return x + w * tx + q.y * tz - q.z * ty, y + w * ty + q.z * tx - q.x * tz, z + w * tz + q.x * ty - q.y * tx
end

--- Turns a vector by the opposite of a rotation.
---@param q table
---@param x number
---@param y number
---@param z number
---@return number x, number y, number z
function Rotation.undo(q, x, y, z)
  return turn(q, -q.w, x, y, z)
end

--- Where a point in a frame of its own is.
---@param frame { position: Vec3, rotation: Quat }
---@param x number
---@param y number
---@param z number
---@return Vec3
function Rotation.place(frame, x, y, z)
  local q, at = frame.rotation, frame.position
  x, y, z = turn(q, q.w, x, y, z)
  return { x = at.x + x, y = at.y + y, z = at.z + z }
end

return Rotation
