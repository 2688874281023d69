--- The course's bodies as things to draw.
local host = require("host")
local Rotation = require("rotation")

---@class playground.Model
---@field mesh host.Mesh
---@field color number[]
---@field position Vec3
---@field rotation table
---@field gridShift? number[] Nil for a model with no grid, which is never tinted either.
---@field twoSided? boolean
---@field hidden? boolean It still casts a shadow.

local Bodies = {}

local STILL = { x = 0, y = 0, z = 0 }

--- The mesh is kept in the body's own frame. Its grid starts out lined up with the world's.
---@param world World
---@param body table Its `id` and `color`; `plain` for no grid; `faceted` for a level: sharp edges, two-sided faces.
---@return table
local function prepare(world, body)
  local vertices, indices = world:getTriangles(body.id)
  local at, rotation = world:getTransform(body.id)
  for i = 1, #vertices, 3 do
    vertices[i], vertices[i + 1], vertices[i + 2] =
      Rotation.undo(rotation, vertices[i] - at.x, vertices[i + 1] - at.y, vertices[i + 2] - at.z)
  end
  local conveyor = (world:getSurface(body.id) or {}).conveyor or STILL
  return {
    id = body.id,
    color = body.color,
    mesh = host.newMesh(vertices, indices, not body.faceted),
    twoSided = body.faceted or (body.color[4] or 1) < 1,
    home = { at.x, at.y, at.z },
    belt = { Rotation.undo(rotation, conveyor.x, conveyor.y, conveyor.z) },
    gridShift = not body.plain and {} or nil,
  }
end

--- Puts a body where it is at the moment that characters are drawn at. A conveyor's grid runs with its belt.
---@param model table
---@param game playground.Game
local function pose(model, game)
  model.position, model.rotation = game.sim:renderTransform(model.id)
  for axis = 1, model.gridShift and 3 or 0 do
    model.gridShift[axis] = (model.belt[axis] * game.clock.seconds - model.home[axis]) % 2
  end
end

---@param game playground.Game
---@return fun(models: playground.Model[]) add Adds each body to the list, as it lies now.
function Bodies.new(game)
  local bodies, prepared = game.course.bodies, {}
  return function(models)
    for index = #bodies, 1, -1 do -- The floor comes last, when much of it is already covered.
      local model = game.world:has(bodies[index].id) and (prepared[index] or prepare(game.world, bodies[index]))
      prepared[index] = model
      if model then
        pose(model, game)
        table.insert(models, model)
      end
    end
  end
end

return Bodies
