--- Draws the world's own triangles, so what you see is what the character collides with.
local cc = require("characterController")

local SKY, COAT, VISOR = { 0.62, 0.78, 0.94 }, { 0.95, 0.42, 0.22 }, { 0.12, 0.14, 0.2 }
local BRICK = { 0.8, 0.56, 0.46 }
local FIELD_OF_VIEW, NEAR, FAR = math.rad(60), 0.1, 200
local FORMAT = { { "VertexPosition", "float", 3 }, { "VertexNormal", "float", 3 } }
local DOWN, ORIGIN, UNTURNED = { x = 0, y = -1, z = 0 }, { x = 0, y = 0, z = 0 }, { x = 0, y = 0, z = 0, w = 1 }

local Scene = {}
Scene.__index = Scene

local function normalOf(a, b, c)
  local ux, uy, uz, vx, vy, vz = b[1] - a[1], b[2] - a[2], b[3] - a[3], c[1] - a[1], c[2] - a[2], c[3] - a[3]
  local x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
  local length = math.max(math.sqrt(x * x + y * y + z * z), 1e-12)
  return x / length, y / length, z / length
end

--- A flat-shaded mesh of a body as it is turned now, about `centre`.
local function meshOf(world, id, centre)
  local vertices, indices = world:getTriangles(id)
  local corners = {}
  for i, index in ipairs(indices) do
    local x, y, z = vertices[3 * index - 2], vertices[3 * index - 1], vertices[3 * index]
    corners[i] = { x - centre.x, y - centre.y, z - centre.z }
  end
  for i = 1, #corners, 3 do
    local x, y, z = normalOf(corners[i], corners[i + 1], corners[i + 2])
    for j = i, i + 2 do
      corners[j][4], corners[j][5], corners[j][6] = x, y, z
    end
  end
  return love.graphics.newMesh(FORMAT, corners, "triangles", "static")
end

local function meshOfShape(body)
  local world = cc.World.new()
  local mesh = meshOf(world, world:add(body), ORIGIN)
  world:close()
  return mesh
end

--- A turn by `yaw` degrees about Y, and then the rotation `q`.
local function withYaw(q, yaw)
  local sin, cos = math.sin(math.rad(yaw) / 2), math.cos(math.rad(yaw) / 2)
  return { x = q.x * cos - q.z * sin, y = q.y * cos + q.w * sin, z = q.z * cos + q.x * sin, w = q.w * cos - q.y * sin }
end

local function viewMatrix(view)
  local function row(axis, sign)
    local x, y, z, eye = sign * axis.x, sign * axis.y, sign * axis.z, view.position
    return { x, y, z, -(x * eye.x + y * eye.y + z * eye.z) }
  end
  return { row(view.right, 1), row(view.up, 1), row(view.forward, -1), { 0, 0, 0, 1 } }
end

local function lensMatrix(width, height)
  local zoom = 1 / math.tan(FIELD_OF_VIEW / 2)
  return {
    { zoom * height / width, 0, 0, 0 },
    { 0, zoom, 0, 0 },
    { 0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR) },
    { 0, 0, -1, 0 },
  }
end

---@param sim Simulation
---@param colors table<string, number[]> By body id.
function Scene.new(sim, colors)
  local scene = setmetatable({ sim = sim, colors = colors, meshes = {}, levelMeshes = {} }, Scene)
  scene.shader = love.graphics.newShader("scene.glsl")
  for id in pairs(colors) do
    scene.meshes[id] = meshOf(sim.world, id, (sim.world:getTransform(id)))
  end
  return scene
end

--- Takes the bodies of a level file, which stay where they are.
---@param level Level
function Scene:setLevel(level)
  self.levelMeshes = {}
  for index, id in ipairs(level.ids) do
    self.levelMeshes[index] = meshOf(self.sim.world, id, ORIGIN)
  end
end

function Scene:drawMesh(mesh, color, position, rotation)
  self.shader:send("offset", { position.x, position.y, position.z })
  self.shader:send("rotation", { rotation.x, rotation.y, rotation.z, rotation.w })
  love.graphics.setColor(color)
  love.graphics.draw(mesh)
end

function Scene:drawHero(hero)
  if self.radius ~= hero.radius or self.height ~= hero.height then -- It crouched, or the tuning changed.
    self.radius, self.height = hero.radius, hero.height
    self.capsule = meshOfShape({ shape = "capsule", radius = hero.radius, height = hero.height })
    local face = { x = 0, y = hero.height / 2 - 0.35, z = 0.06 - hero.radius }
    self.visor = meshOfShape({ shape = "box", size = { x = 0.4, y = 0.14, z = 0.2 }, position = face })
  end
  local centre, tilt = self.sim:renderTransform(hero.id)
  local rotation = withYaw(tilt, hero:renderFacing())
  self.shader:send("checks", 0)
  self:drawMesh(self.capsule, COAT, centre, rotation)
  self:drawMesh(self.visor, VISOR, centre, rotation)
end

function Scene:placeShadow(hero)
  local feet = hero:renderPosition()
  local hit = self.sim.world:raycast(
    { x = feet.x, y = feet.y + 0.1, z = feet.z },
    DOWN,
    50,
    { ignore = { [hero.id] = true } }
  )
  self.shader:send("shadow", { feet.x, hit and hit.point.y or -FAR, feet.z })
end

---@param view CameraView
---@param hero Character
---@param showHero boolean
function Scene:draw(view, hero, showHero)
  love.graphics.push("all")
  love.graphics.clear(SKY[1], SKY[2], SKY[3])
  love.graphics.setDepthMode("less", true)
  love.graphics.setShader(self.shader)
  self.shader:send("view", viewMatrix(view))
  self.shader:send("lens", lensMatrix(love.graphics.getDimensions()))
  self.shader:send("sky", SKY)
  self.shader:send("checks", 1)
  self:placeShadow(hero)
  for id, mesh in pairs(self.meshes) do
    self:drawMesh(mesh, self.colors[id], self.sim:renderTransform(id))
  end
  for _, mesh in ipairs(self.levelMeshes) do
    self:drawMesh(mesh, BRICK, ORIGIN, UNTURNED)
  end
  if showHero then
    self:drawHero(hero)
  end
  love.graphics.pop()
end

return Scene
