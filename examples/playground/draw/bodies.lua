--- The bodies of the course or the level as things to draw.
local host = require("host")
local Geometry = require("examples.walk.geometry")
local Palette = require("course.palette")
local Rotation = require("rotation")

--- Models that share a mesh must have one colour.
---@class playground.Model
---@field mesh host.Mesh
---@field color number[] It multiplies the tints of the mesh's triangles.
---@field position Vec3
---@field rotation table
---@field scale? Vec3
---@field centre? Vec3 With `radius`, a ball that holds it. A model without one is always drawn.
---@field radius? number
---@field box? host.Mesh Stands in for it in the distance, in a crowded scene.
---@field triangles? integer Of a model that has a box.
---@field gridShift? number[] Nil for a model with no grid, which is never tinted red either.
---@field twoSided? boolean
---@field hidden? boolean It still casts a shadow.

local Bodies = {}

local STILL, WHITE = { x = 0, y = 0, z = 0 }, { 1, 1, 1 }
local BOX_INDICES =
  { 1, 3, 4, 1, 4, 2, 5, 6, 8, 5, 8, 7, 1, 2, 6, 1, 6, 5, 3, 7, 8, 3, 8, 4, 1, 5, 7, 1, 7, 3, 2, 4, 8, 2, 8, 6 }

-- Shares of the colour wheel. Red is kept for steep ground and violet for sensors. Steps of the golden ratio stay
-- furthest apart.
local FIRST_HUE, HUES, HUE_STEP = 0.08, 0.6, 0.6180339887

--- Gives each material a colour when it is first seen, which it keeps through reloads.
---@return fun(material: string): number[]
local function newPainter()
  local colors, count = {}, 0
  return function(material)
    if not colors[material] then
      local hue = FIRST_HUE + HUES * ((0.25 + count * HUE_STEP) % 1)
      local function part(peak)
        return 0.68 - 0.07 * (count % 3) + 0.17 * math.cos(2 * math.pi * (hue - peak))
      end
      colors[material], count = { part(0), part(1 / 3), part(2 / 3) }, count + 1
    end
    return colors[material]
  end
end

--- The colour of a body's triangles that have no material, and of all of a sensor's.
---@param definition table
---@return number[]
local function colorOf(definition)
  local volume = definition.volume or {}
  if definition.sensor then
    return volume.swim and Palette.water or volume.climb and Palette.ladder or Palette.sensor
  end
  return definition.motion == "static" and Palette.stone or Palette.moving
end

---@param geometry walk.Geometry
---@param tint number[]
---@return host.Mesh
local function boxRound(geometry, tint)
  local vertices, tints = {}, {}
  for corner = 0, 7 do
    for axis = 1, 3 do
      table.insert(vertices, math.floor(corner / 2 ^ (axis - 1)) % 2 == 1 and geometry.high[axis] or geometry.low[axis])
    end
  end
  for triangle = 1, #BOX_INDICES / 3 do
    tints[triangle] = tint
  end
  return host.newMesh(vertices, BOX_INDICES, false, tints)
end

--- What the models of one geometry and one colour share.
---@param geometry walk.Geometry
---@param color number[]
---@param smooth boolean
---@param paint? fun(material: string): number[] Without it, materials do not show.
---@return table
local function newLook(geometry, color, smooth, paint)
  local triangles, tints = math.floor(#geometry.indices / 3), nil
  if paint and geometry.materials then
    tints = {}
    for triangle, material in ipairs(geometry.materials) do
      tints[triangle] = material and paint(material) or color
    end
  end
  return {
    mesh = host.newMesh(geometry.vertices, geometry.indices, smooth, tints),
    box = triangles > #BOX_INDICES and boxRound(geometry, tints and tints[1] or WHITE) or nil,
    color = tints and WHITE or color,
    triangles = triangles,
  }
end

--- Gives a function that makes a body's model. One of the course has a `color`, and `plain` for no grid. Any other is
--- coloured by what it is, and its meshes have sharp edges and two-sided faces.
---@param world World
---@return fun(body: table): table
local function newModeller(world)
  local looks, paint = setmetatable({}, { __mode = "k" }), newPainter()
  return function(body)
    local definition = assert(world:getDefinition(body.id))
    local geometry, scale = Geometry.of(definition)
    local color, at = body.color or colorOf(definition), world:getTransform(body.id)
    local faceted = not body.color and geometry.isMesh
    looks[geometry] = looks[geometry] or {}
    local look = looks[geometry][color] or newLook(geometry, color, not faceted, not definition.sensor and paint or nil)
    looks[geometry][color] = look
    local radius, x, y, z = Geometry.bound(geometry, scale)
    local conveyor = (definition.surface or {}).conveyor or STILL
    return {
      id = body.id,
      geometry = geometry, -- Its look lasts as long.
      mesh = look.mesh,
      box = look.box,
      triangles = look.triangles,
      color = look.color,
      scale = scale,
      radius = radius,
      middle = { x, y, z },
      twoSided = faceted or (color[4] or 1) < 1 or scale.x * scale.y * scale.z < 0,
      home = { at.x, at.y, at.z }, -- Its grid starts out lined up with the world's.
      belt = { Rotation.undo(definition.rotation, conveyor.x, conveyor.y, conveyor.z) },
      gridShift = not (body.plain or definition.sensor and not body.color) and {} or nil,
      moves = definition.motion ~= "static" or conveyor ~= STILL,
    }
  end
end

--- Puts a body where it is at the moment that characters are drawn at. A conveyor's grid runs with its belt.
---@param model table
---@param game playground.Play
local function pose(model, game)
  model.position, model.rotation = game.sim:renderTransform(model.id)
  model.centre = Rotation.place(model, table.unpack(model.middle))
  for axis = 1, model.gridShift and 3 or 0 do
    model.gridShift[axis] = (model.belt[axis] * game.clock.seconds - model.home[axis]) % 2
  end
end

---@param game playground.Play
---@return fun(models: playground.Model[]) add Adds each enabled body to the list, as it lies now.
function Bodies.new(game)
  local world, bodies, newModel = game.world, game.course.bodies, newModeller(game.world)
  local shown, byId, revision, listed = {}, {}, nil, 0

  --- Makes models for the bodies that are new, or were replaced under the same id.
  local function refresh()
    local old = byId
    shown, byId, revision, listed = {}, {}, world:getRevision(), #bodies
    for index = #bodies, 1, -1 do -- The floor comes last, when much of it is already covered.
      local id = bodies[index].id
      if world:has(id) and world:isEnabled(id) then
        local model = old[id]
        if not model or model.revision ~= world:getRevision(id) then
          model = newModel(bodies[index])
          model.revision = world:getRevision(id)
          pose(model, game)
        end
        shown[#shown + 1], byId[id] = model, model
      end
    end
  end

  return function(models)
    if world:getRevision() ~= revision or #bodies ~= listed then
      refresh()
    end
    for _, model in ipairs(shown) do
      if model.moves then
        pose(model, game)
      end
      models[#models + 1] = model
    end
  end
end

return Bodies
