--- The little quaternion arithmetic that drawing needs.
local Rotation = {}

---@param yaw number Degrees.
---@return Quat
function Rotation.ofYaw(yaw)
  return { x = 0, y = math.sin(math.rad(yaw) / 2), z = 0, w = math.cos(math.rad(yaw) / 2) }
end

--- Turns a vector by the opposite of a rotation.
---@param q table
---@param x number
---@param y number
---@param z number
---@return number x, number y, number z
function Rotation.undo(q, x, y, z)
  local tx, ty, tz = 2 * (q.z * y - q.y * z), 2 * (q.x * z - q.z * x), 2 * (q.y * x - q.x * y)
  return x + q.w * tx + q.z * ty - q.y * tz, y + q.w * ty + q.x * tz - q.z * tx, z + q.w * tz + q.y * tx - q.x * ty
end

return Rotation
