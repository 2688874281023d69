--- Turns shapes into the lines of one kind.
local Frame = require("characterController.movement.frame")

--- It gets x1, y1, z1, x2, y2, z2, r, g, b and the kind.
---@alias LineCallback fun(...: any)

---@class Pen
---@field character Character
---@field feet Vec3 Where the character is drawn.
---@field emit LineCallback
---@field kind string
---@field color number[]
local Pen = {}
Pen.__index = Pen

local SEGMENT = math.pi / 12
local LONGEST_BARB, SHORTEST_ARROW = 0.1, 1e-4

---@param character Character
---@return Pen
function Pen.new(character)
  return setmetatable({ character = character, feet = character:renderPosition() }, Pen)
end

--- In world space.
function Pen:line(x1, y1, z1, x2, y2, z2)
  local color = self.color
  self.emit(x1, y1, z1, x2, y2, z2, color[1], color[2], color[3], self.kind)
end

--- The world point at this offset from the feet, along the character's axes.
---@return number x
---@return number y
---@return number z
function Pen:at(x, y, z)
  x, y, z = Frame.toWorld(self.character, x, y, z)
  return self.feet.x + x, self.feet.y + y, self.feet.z + z
end

--- Between two offsets from the feet.
function Pen:offsetLine(x1, y1, z1, x2, y2, z2)
  x1, y1, z1 = self:at(x1, y1, z1)
  self:line(x1, y1, z1, self:at(x2, y2, z2))
end

--- From a world point along a vector: the shaft, then two barbs.
function Pen:arrow(x, y, z, dx, dy, dz)
  local length, level = math.sqrt(dx * dx + dy * dy + dz * dz), math.sqrt(dx * dx + dz * dz)
  if length < SHORTEST_ARROW then
    return
  end
  local tipX, tipY, tipZ, barb = x + dx, y + dy, z + dz, math.min(length / 3, LONGEST_BARB)
  self:line(x, y, z, tipX, tipY, tipZ)
  local sideX, sideZ, back = barb / 2, 0, barb / length
  if level > SHORTEST_ARROW then
    sideX, sideZ = -dz / level * barb / 2, dx / level * barb / 2
  end
  for side = -1, 1, 2 do
    self:line(tipX, tipY, tipZ, tipX - dx * back + sideX * side, tipY - dy * back, tipZ - dz * back + sideZ * side)
  end
end

--- A level circle round the character's axis.
---@param height number
---@param radius number
function Pen:ring(height, radius)
  for step = 1, 24 do
    local a, b = (step - 1) * SEGMENT, step * SEGMENT
    self:offsetLine(
      radius * math.cos(a),
      height,
      radius * math.sin(a),
      radius * math.cos(b),
      height,
      radius * math.sin(b)
    )
  end
end

--- Two crossed half circles round a point on the character's axis.
---@param height number
---@param radius number Negative for a dome that hangs down.
function Pen:dome(height, radius)
  for step = 1, 12 do
    local a, b = (step - 1) * SEGMENT, step * SEGMENT
    local fromSide, toSide = radius * math.cos(a), radius * math.cos(b)
    local fromY, toY = height + radius * math.sin(a), height + radius * math.sin(b)
    self:offsetLine(fromSide, fromY, 0, toSide, toY, 0)
    self:offsetLine(0, fromY, fromSide, 0, toY, toSide)
  end
end

return Pen
