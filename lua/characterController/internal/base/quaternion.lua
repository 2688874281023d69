--- Rotations, as quaternions of length 1. Nothing here makes garbage, unless it is given no table to fill.
require("characterController.noJit")()

local Math = require("characterController.math")

local Quaternion = {}

---@param q Quat
---@param x number
---@param y number
---@param z number
---@param sign? 1|-1 -1 turns the vector back.
---@return number x
---@return number y
---@return number z
function Quaternion.rotate(q, x, y, z, sign)
  local tx, ty, tz, w = 2 * (q.y * z - q.z * y), 2 * (q.z * x - q.x * z), 2 * (q.x * y - q.y * x), q.w * (sign or 1)
  return x + w * tx + q.y * tz - q.z * ty, y + w * ty + q.z * tx - q.x * tz, z + w * tz + q.x * ty - q.y * tx
end

---@return Quat
local function unit(into, x, y, z, w)
  local length = math.sqrt(x * x + y * y + z * z + w * w)
  into = into or {}
  into.x, into.y, into.z, into.w = x / length, y / length, z / length, w / length
  return into
end

--- The rotation `b` and then `a`.
---@param a Quat
---@param b Quat
---@param sign? 1|-1 -1 undoes `b`.
---@param into? Quat
---@return Quat
function Quaternion.multiply(a, b, sign, into)
  local w = b.w * (sign or 1)
  return unit(
    into,
    a.w * b.x + a.x * w + a.y * b.z - a.z * b.y,
    a.w * b.y + a.y * w + a.z * b.x - a.x * b.z,
    a.w * b.z + a.z * w + a.x * b.y - a.y * b.x,
    a.w * w - a.x * b.x - a.y * b.y - a.z * b.z
  )
end

--- The rotation that takes the world's axes to these. It is worked out from its largest part, for precision.
---@param axes Axes
---@param into? Quat
---@return Quat
function Quaternion.ofAxes(axes, into)
  local a, b, c = axes.x, axes.y, axes.z
  if a.x + b.y + c.z > 0 then
    return unit(into, b.z - c.y, c.x - a.z, a.y - b.x, 1 + a.x + b.y + c.z)
  elseif a.x >= b.y and a.x >= c.z then
    return unit(into, 1 + a.x - b.y - c.z, a.y + b.x, c.x + a.z, b.z - c.y)
  elseif b.y >= c.z then
    return unit(into, a.y + b.x, 1 + b.y - a.x - c.z, b.z + c.y, c.x - a.z)
  end
  return unit(into, c.x + a.z, b.z + c.y, 1 + c.z - a.x - b.y, a.y - b.x)
end

--- The rotation a share of the way from one to another, at an even rate and the short way round.
---@param from Quat
---@param to Quat
---@param share number
---@param into? Quat
---@return Quat
function Quaternion.between(from, to, share, into)
  local cosine = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w
  local angle, a, b = Math.acos(math.min(math.abs(cosine), 1)), 1 - share, share
  if angle > 1e-6 then
    a, b = Math.sin(a * angle), Math.sin(b * angle)
  end
  b = cosine < 0 and -b or b
  return unit(into, a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z, a * from.w + b * to.w)
end

return Quaternion
