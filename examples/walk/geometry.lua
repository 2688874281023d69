--- A body's triangles in its own frame. The bodies of one shape share them, so a thousand instances cost one reading.
local World = require("characterController.world")

---@class walk.Geometry
---@field vertices number[]
---@field indices integer[]
---@field shape? Shape Whoever holds the geometry keeps it in the cache by this.
---@field isMesh boolean False for a solid and a heightfield.
---@field materials? (string|false)[] For each triangle.
---@field low number[] The least x, y and z,
---@field high number[] and the greatest.

local Geometry = {}

local UNSCALED = { x = 1, y = 1, z = 1 }

---@type table<Shape, walk.Geometry>
local ofShapes = setmetatable({}, { __mode = "k" })

---@param vertices number[]
---@param indices integer[]
---@return walk.Geometry
local function new(vertices, indices)
  local low, high = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }
  for i = 1, #vertices do
    local axis = (i - 1) % 3 + 1
    low[axis], high[axis] = math.min(low[axis], vertices[i]), math.max(high[axis], vertices[i])
  end
  return { vertices = vertices, indices = indices, isMesh = false, low = low, high = high }
end

---@param definition table A new one, which this may change.
---@return walk.Geometry
local function ofMesh(definition)
  local vertices, scale = definition.vertices, definition.scale
  for i = 1, scale and #vertices or 0, 3 do
    vertices[i], vertices[i + 1], vertices[i + 2] =
      vertices[i] * scale.x, vertices[i + 1] * scale.y, vertices[i + 2] * scale.z
  end
  local geometry = new(vertices, definition.indices)
  geometry.isMesh, geometry.materials = true, definition.materials
  return geometry
end

--- Only a world cuts the other shapes into triangles.
---@param definition table
---@return walk.Geometry
local function ofSolid(definition)
  local world, unplaced = World.new(), {}
  for key, value in pairs(definition) do
    unplaced[key] = key ~= "position" and key ~= "rotation" and value or nil
  end
  local vertices, indices = world:getTriangles(world:add(unplaced))
  world:close()
  return new(vertices, indices)
end

---@param definition table A new one from `world:getDefinition`.
---@return walk.Geometry
---@return Vec3 scale What the body multiplies the vertices by.
function Geometry.of(definition)
  local shape = definition.shape
  if type(shape) == "string" then
    return shape == "mesh" and ofMesh(definition) or ofSolid(definition), UNSCALED
  elseif ofShapes[shape] == nil then
    local own = shape:getDefinition()
    ofShapes[shape] = own.shape == "mesh" and ofMesh(own) or ofSolid(own)
    ofShapes[shape].shape = shape
  end
  return ofShapes[shape], definition.scale or UNSCALED
end

--- The ball that holds a body.
---@param geometry walk.Geometry
---@param scale Vec3
---@return number radius
---@return number x, number y, number z Its centre, in the body's frame.
function Geometry.bound(geometry, scale)
  local low, high = geometry.low, geometry.high
  local x, y, z = scale.x * (high[1] - low[1]), scale.y * (high[2] - low[2]), scale.z * (high[3] - low[3])
  local radius = math.sqrt(x * x + y * y + z * z) / 2
  return radius, scale.x * low[1] + x / 2, scale.y * low[2] + y / 2, scale.z * low[3] + z / 2
end

return Geometry
