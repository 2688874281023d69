--- The perspective: for the shaders, and for flat things that are drawn at a point in the world.

---@class playground.Lens
---@field view CameraView
---@field width number
---@field height number
---@field focal number Pixels across a metre that is a metre away.
local Lens = { NEAR = 0.08 }
Lens.__index = Lens

local FAR, FIELD_OF_VIEW = 1500, 60
local DEPTH_SCALE, DEPTH_SHIFT = (FAR + Lens.NEAR) / (FAR - Lens.NEAR), -2 * FAR * Lens.NEAR / (FAR - Lens.NEAR)

---@param view CameraView
---@param width number
---@param height number
---@return playground.Lens
function Lens.new(view, width, height)
  local focal = height / 2 / math.tan(math.rad(FIELD_OF_VIEW / 2))
  return setmetatable({ view = view, width = width, height = height, focal = focal }, Lens)
end

---@param shader host.Shader
function Lens:send(shader)
  local right, up, forward = self.view.right, self.view.up, self.view.forward
  shader:set("viewRight", right.x, right.y, right.z)
  shader:set("viewUp", up.x, up.y, up.z)
  shader:set("viewForward", forward.x, forward.y, forward.z)
  shader:set("lens", 2 * self.focal / self.width, 2 * self.focal / self.height, DEPTH_SCALE, DEPTH_SHIFT)
end

---@param x number
---@param y number
---@param z number
---@return number right, number up, number ahead Metres from the eye.
function Lens:toView(x, y, z)
  local eye, r, u, f = self.view.position, self.view.right, self.view.up, self.view.forward
  x, y, z = x - eye.x, y - eye.y, z - eye.z
  return x * r.x + y * r.y + z * r.z, x * u.x + y * u.y + z * u.z, x * f.x + y * f.y + z * f.z
end

--- Gives a function that tells whether any of a ball may be in the picture. A frame may ask it thousands of times.
---@return fun(centre: Vec3, radius: number): boolean
function Lens:newSight()
  local eye, r, u, f = self.view.position, self.view.right, self.view.up, self.view.forward
  local wide, high = self.width / 2 / self.focal, self.height / 2 / self.focal
  local wideSlant, highSlant = math.sqrt(1 + wide * wide), math.sqrt(1 + high * high)
  return function(centre, radius)
    local x, y, z = centre.x - eye.x, centre.y - eye.y, centre.z - eye.z
    local ahead = x * f.x + y * f.y + z * f.z
    local right, room = x * r.x + y * r.y + z * r.z, wide * ahead + radius * wideSlant
    return right < room and -right < room and math.abs(x * u.x + y * u.y + z * u.z) < high * ahead + radius * highSlant
  end
end

---@param right number
---@param up number
---@param ahead number At least `NEAR`.
---@return number x, number y, number depth
function Lens:toScreen(right, up, ahead)
  local scale = self.focal / ahead
  return self.width / 2 + right * scale, self.height / 2 - up * scale, DEPTH_SCALE + DEPTH_SHIFT / ahead
end

return Lens
