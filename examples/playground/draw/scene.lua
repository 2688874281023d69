--- Draws the world: shadows, solid things, the sky, and then what can be seen through.
local host = require("host")
local Bodies = require("draw.bodies")
local Figures = require("draw.figures")

---@class playground.Scene
---@field private game playground.Game
---@field private shaders table<string, host.Shader>
---@field private sources fun(models: playground.Model[])[]
---@field private backdrop host.Mesh
---@field private shadowReach number
local Scene = {}
Scene.__index = Scene

local RISE, BEARING = math.rad(50), math.rad(-55)
local SUN = { math.cos(RISE) * math.sin(BEARING), math.sin(RISE), math.cos(RISE) * math.cos(BEARING) }
local SUN_RIGHT = { math.cos(BEARING), 0, -math.sin(BEARING) }
local SUN_UP = { -math.sin(RISE) * math.sin(BEARING), math.cos(RISE), -math.sin(RISE) * math.cos(BEARING) }
local NO_SHIFT = { 0, 0, 0 }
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

---@param game playground.Game
---@param folder string The playground's.
---@param frugal boolean
---@return playground.Scene
function Scene.new(game, folder, frugal)
  return setmetatable({
    game = game,
    shaders = loadShaders(folder, frugal),
    sources = { Figures.new(game), Bodies.new(game) },
    backdrop = host.newMesh({ -1, -1, 0, 3, -1, 0, -1, 3, 0 }, { 1, 2, 3 }),
    shadowReach = frugal and 26 or 44,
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
function Scene:light(lens)
  local _, _, shadowSize = host.size()
  local centre = shadowCentre(lens.view, self.shadowReach, 2 * self.shadowReach / shadowSize)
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

---@param shader host.Shader
---@param model playground.Model
---@param eye Vec3
local function drawModel(shader, model, eye)
  local at, turn = model.position, model.rotation
  shader:set("place", at.x - eye.x, at.y - eye.y, at.z - eye.z)
  shader:set("rotation", turn.x, turn.y, turn.z, turn.w)
  model.mesh:draw(not model.twoSided)
end

---@private
---@param models playground.Model[]
---@param eye Vec3
function Scene:paint(models, eye)
  local shader, walkable = self.shaders.body, math.cos(math.rad(self.game.hero.tuning.maxSlopeAngle))
  for _, model in ipairs(models) do
    if not model.hidden then
      local color = model.color
      shader:set("color", color[1], color[2], color[3], color[4] or 1)
      shader:set("gridStrength", model.gridShift and 1 or 0)
      shader:set("gridShift", table.unpack(model.gridShift or NO_SHIFT))
      shader:set("walkableCosine", model.gridShift and walkable or 0)
      drawModel(shader, model, eye)
    end
  end
end

---@param lens playground.Lens
function Scene:draw(lens)
  local models, solid, translucent, eye = {}, {}, {}, lens.view.position
  for _, add in ipairs(self.sources) do
    add(models)
  end
  for _, model in ipairs(models) do
    table.insert((model.color[4] or 1) < 1 and translucent or solid, model)
  end
  self:light(lens)
  host.beginPass("shadows")
  for _, model in ipairs(solid) do
    drawModel(self.shaders.shadow, model, eye)
  end
  host.beginPass("solid")
  self:paint(solid, eye)
  self.shaders.sky:use()
  self.backdrop:draw()
  host.beginPass("translucent")
  self:paint(translucent, eye)
end

return Scene
