--- The shared shapes of a recording's bodies. Its file holds each once, and a body there has the number of its shape.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Native = require("characterController.native")

local Shapes = {}

---@class ShapeTable
---@field list table[] As the file holds them.
---@field numbers table<Shape, integer> Their places in that.

-- The most bytes in a file of: a coordinate, an index, a material's name, a surface with its name, and the other keys.
local COORDINATE, INDEX, NAME, SURFACE, REST = 9, 5, 258, 600, 400

--- The body's shape, if that is a shared one.
---@param body BodyDef
---@return Shape?
function Shapes.of(body)
  return type(body.shape) == "userdata" and body.shape --[[@as Shape]] or nil
end

--- Makes a new definition fit to be kept: its shape then lasts, even if the game releases it.
---@param body? BodyDef
---@return BodyDef?
function Shapes.keep(body)
  local shape = body and Shapes.of(body)
  if body and shape then
    body.shape = Native.keepShape(shape)
  end
  return body
end

--- The most bytes that a shape takes in a file. It copies no triangles, as a streamed chunk is sized within a frame.
---@param shape Shape
---@return number
function Shapes.sizeOf(shape)
  local coordinates, indices, names, surfaces = Native.countShape(shape)
  return coordinates * COORDINATE + indices * INDEX + names * NAME + surfaces * SURFACE + REST
end

--- Each material is named once, in `materialNames`, and a triangle has its number.
---@param shape Shape
---@return table
local function store(shape)
  local stored = shape:getDefinition() --[[@as table]]
  local materials, names, numbers = stored.materials, {}, {}
  for triangle, name in ipairs(materials or {}) do
    if name and not numbers[name] then
      names[#names + 1], numbers[name] = name, #names + 1
    end
    materials[triangle] = name and numbers[name]
  end
  stored.materialNames = materials and names
  return stored
end

--- The body as a file holds it. A shape that the table lacks is added.
---@param shapes ShapeTable
---@param body BodyDef
---@return table
function Shapes.pack(shapes, body)
  local shape = Shapes.of(body)
  if not shape then
    return body
  elseif not shapes.numbers[shape] then
    table.insert(shapes.list, store(shape))
    shapes.numbers[shape] = #shapes.list
  end
  local packed = Data.shallow(body) --[[@as table]]
  packed.shape = shapes.numbers[shape]
  return packed
end

--- Builds a shape that a file held. It raises an error for a damaged one.
---@param stored table
---@return Shape
function Shapes.build(stored)
  local materials, names = stored.materials, stored.materialNames
  if type(materials) == "table" and type(names) == "table" then
    for triangle, number in ipairs(materials) do
      if number and not names[number] then
        error(Check.mismatch("a triangle's material", "the number of a name", number), 0)
      end
      materials[triangle] = number and names[number]
    end
  end
  stored.materialNames = nil
  local built, shape = pcall(Native.Shape.new, stored)
  if not built then
    error(shape, 0) -- Without this file's name and line.
  end
  local kept = Native.keepShape(shape)
  shape:release()
  return kept
end

return Shapes
