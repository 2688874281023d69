--- Bodies for `world:add`, described by their corners, as a level is easiest to lay out.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Math = require("characterController.math")

local Shapes = {}

---@param name string
---@param corner any
---@return Vec3
local function checkCorner(name, corner)
  Check.type(name, corner, "table")
  local x, y = Check.number(name .. "[1]", corner[1]), Check.number(name .. "[2]", corner[2])
  return { x = x, y = y, z = Check.number(name .. "[3]", corner[3]) }
end

--- The rotation that turns left by this much.
---@param degrees number
---@return Quat
function Shapes.yaw(degrees)
  local half = math.rad(Check.number("degrees", degrees)) / 2
  return { x = 0, y = Math.sin(half), z = 0, w = Math.cos(half) }
end

---@param id string?
---@param low number[] The least x, y and z.
---@param high number[] The greatest.
---@return table body
function Shapes.block(id, low, high)
  local a, b = checkCorner("low", low), checkCorner("high", high)
  return {
    id = id,
    shape = "box",
    size = { x = b.x - a.x, y = b.y - a.y, z = b.z - a.z },
    position = { x = (a.x + b.x) / 2, y = (a.y + b.y) / 2, z = (a.z + b.z) / 2 },
  }
end

--- A ramp that a character with this `yaw` walks up. `top` is the middle of its top edge.
---@param id string?
---@param ramp { top: number[], height: number, width: number, angle: number, yaw?: number }
---@return table body
function Shapes.ramp(id, ramp)
  Check.keys("ramp", ramp, { top = true, height = true, width = true, angle = true, yaw = true })
  local side, height = Check.number("ramp.width", ramp.width, 0) / 2, Check.number("ramp.height", ramp.height, 0)
  local run = height / Math.tan(math.rad(Check.number("ramp.angle", ramp.angle, 1, 89)))
  return {
    id = id,
    shape = "hull",
    -- stylua: ignore
    vertices = {
      -side, 0, 0, -side, -height, 0, -side, -height, run,
      side, 0, 0, side, -height, 0, side, -height, run,
    },
    position = checkCorner("ramp.top", ramp.top),
    rotation = Shapes.yaw(Check.number("ramp.yaw", Check.default(ramp.yaw, 0))),
  }
end

return Shapes
