--- Draws the world: shadows, solid things, the sky, and then what can be seen through.
local host = require("host")
local Batches = require("draw.batches")
local Bodies = require("draw.bodies")
local Combat = require("draw.combat")
local Figures = require("draw.figures")
local Sea = require("draw.sea")

---@class playground.Scene
---@field private game playground.Play
---@field private shaders table<string, host.Shader>
---@field private sources fun(models: playground.Model[])[]
---@field private backdrop host.Mesh
---@field private shadowReach number
---@field private mostTriangles number In each pass, before distant bodies are drawn as boxes.
local Scene = {}
Scene.__index = Scene

local RISE, BEARING = math.rad(50), math.rad(-55)
local SUN = { math.cos(RISE) * math.sin(BEARING), math.sin(RISE), math.cos(RISE) * math.cos(BEARING) }
local SUN_RIGHT = { math.cos(BEARING), 0, -math.sin(BEARING) }
local SUN_UP = { -math.sin(RISE) * math.sin(BEARING), math.cos(RISE), -math.sin(RISE) * math.cos(BEARING) }
local AS_IT_IS = { 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0 }
local RING_GAP = 0.4 -- Metres up by which the spot under the hero is a ring, so that it is no second shadow.

---@param folder string
---@param frugal boolean
---@return table<string, host.Shader>
local function loadShaders(folder, frugal)
  local function read(name)
    local file = assert(io.open(folder .. "/shaders/" .. name))
    local text = file:read("a")
    file:close()
    return text
  end
  local common = (frugal and "#define FRUGAL\n" or "") .. read("common.glsl")
  return {
    body = host.newShader(common .. read("body.vert"), common .. read("body.frag")),
    shadow = host.newShader("#define FROM_SUN\n" .. common .. read("body.vert"), read("shadow.frag")),
    sky = host.newShader(common .. read("sky.vert"), common .. read("sky.frag")),
  }
end

---@param game playground.Play
---@param folder string The playground's.
---@param frugal boolean
---@return playground.Scene
function Scene.new(game, folder, frugal)
  local sources = { Figures.new(game), Bodies.new(game) }
  if game.isOnline then
    table.insert(sources, Sea.new())
    table.insert(sources, Combat.new(game --[[@as playground.Online]]))
  end
  return setmetatable({
    game = game,
    shaders = loadShaders(folder, frugal),
    sources = sources,
    backdrop = host.newMesh({ -1, -1, 0, 3, -1, 0, -1, 3, 0 }, { 1, 2, 3 }),
    shadowReach = frugal and 26 or 44,
    mostTriangles = frugal and 4e4 or 4e6,
  }, Scene)
end

--- Shadows are cast in a box ahead of the eye. It moves by whole texels, or their edges would crawl.
---@param view CameraView
---@param reach number
---@param texel number
---@return number[] centre From the eye.
local function shadowCentre(view, reach, texel)
  local eye, forward = view.position, view.forward
  local centre = { forward.x * reach / 2, forward.y * reach / 2, forward.z * reach / 2 }
  for _, axis in ipairs({ SUN_RIGHT, SUN_UP }) do
    local along = (eye.x + centre[1]) * axis[1] + (eye.y + centre[2]) * axis[2] + (eye.z + centre[3]) * axis[3]
    for i = 1, 3 do
      centre[i] = centre[i] - axis[i] * (along % texel)
    end
  end
  return centre
end

---@private
---@param lens playground.Lens
---@param centre number[] Of the box that shadows are cast in.
---@param shadowSize integer
function Scene:light(lens, centre, shadowSize)
  for _, shader in pairs(self.shaders) do
    lens:send(shader)
    shader:set("sun", table.unpack(SUN))
    shader:set("sunRight", table.unpack(SUN_RIGHT))
    shader:set("sunUp", table.unpack(SUN_UP))
    shader:set("shadowBox", centre[1], centre[2], centre[3], self.shadowReach)
    shader:set("shadowTexel", 1 / shadowSize)
  end
  self.shaders.body:set("lamp", self.game.course.indoors and 1 or 0.15)
  local hero, eye = self.game.hero, lens.view.position
  local feet, gap = hero:renderPosition(), math.min(hero.stats.groundGap, 1e4)
  self.shaders.body:set("spot", feet.x - eye.x, feet.y - gap - eye.y, feet.z - eye.z, hero.radius * 1.15)
  self.shaders.body:set("aloft", math.min(gap / RING_GAP, 1))
end

---@private
---@param batches playground.Batch[]
---@param translucent boolean Which of them to draw.
function Scene:paint(batches, translucent)
  local shader, walkable = self.shaders.body, math.cos(math.rad(self.game.hero.tuning.maxSlopeAngle))
  for _, batch in ipairs(batches) do
    local model = batch.model
    local color = model.color
    if ((color[4] or 1) < 1) == translucent then
      shader:set("color", color[1], color[2], color[3], color[4] or 1)
      shader:set("gridStrength", model.gridShift and 1 or 0)
      shader:set("walkableCosine", model.gridShift and walkable or 0)
      batch.mesh:draw(batch.instances, batch.count, not model.twoSided)
    end
  end
end

--- The solid models that reach into the box that shadows are cast in, as the sun sees it.
---@param models playground.Model[]
---@param eye Vec3
---@param centre number[] The box's, from the eye.
---@param reach number
---@return playground.Model[]
local function castingShadows(models, eye, centre, reach)
  local casting, right, up = {}, SUN_RIGHT, SUN_UP
  for _, model in ipairs(models) do
    local at, within = model.centre or model.position, reach + (model.radius or math.huge)
    local x, y, z = at.x - eye.x - centre[1], at.y - eye.y - centre[2], at.z - eye.z - centre[3]
    local across, along = x * right[1] + z * right[3], x * up[1] + y * up[2] + z * up[3]
    if across ^ 2 < within ^ 2 and along ^ 2 < within ^ 2 and (model.color[4] or 1) == 1 then
      casting[#casting + 1] = model
    end
  end
  return casting
end

---@param models playground.Model[]
---@param lens playground.Lens
---@return playground.Model[]
local function inSight(models, lens)
  local seen, sees = {}, lens:newSight()
  for _, model in ipairs(models) do
    if not model.hidden and (not model.radius or sees(model.centre, model.radius)) then
      seen[#seen + 1] = model
    end
  end
  return seen
end

---@param lens playground.Lens
function Scene:draw(lens)
  local models, eye, reach = {}, lens.view.position, self.shadowReach
  for _, add in ipairs(self.sources) do
    add(models)
  end
  local _, _, shadowSize = host.size()
  local centre = shadowCentre(lens.view, reach, 2 * reach / shadowSize)
  self:light(lens, centre, shadowSize)
  host.beginPass("shadows")
  self.shaders.shadow:use()
  for _, batch in ipairs(Batches.of(castingShadows(models, eye, centre, reach), eye, self.mostTriangles)) do
    batch.mesh:draw(batch.instances, batch.count, not batch.model.twoSided)
  end
  local batches = Batches.of(inSight(models, lens), eye, self.mostTriangles)
  host.beginPass("solid")
  self:paint(batches, false)
  self.shaders.sky:use()
  self.backdrop:draw(AS_IT_IS, 1)
  host.beginPass("translucent")
  self:paint(batches, true)
end

return Scene
