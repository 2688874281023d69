--- Characters as things to draw: a jointed figure with a visor in front, and the rope that it swings on.
local host = require("host")
local Cast = require("game.cast")
local Rotation = require("rotation")
local Skeleton = require("figure.skeleton")

local Figures = {}

local HERO, BOT = { 1, 0.55, 0.12 }, { 0.25, 0.72, 0.68 }
local DARK, VISOR, WHITE, EYE = { 0.2, 0.24, 0.34 }, { 0.07, 0.09, 0.15 }, { 0.97, 0.96, 0.93 }, { 0.5, 1.2, 1.3 }
local ROPE = { 0.36, 0.24, 0.13 }
local RINGS, SIDES = 4, 16
local CLEARANCE, ROPE_RADIUS = 0.35, 0.025
local LEG, ARM = Skeleton.LEG_BONE, Skeleton.ARM_BONE

--- Two balls, one over the other, and the skin between them.
---@class playground.Pill
---@field low number[] The lower ball's y and radius.
---@field high? number[] The upper one's, if there are two.
---@field x? number
---@field z? number
---@field wide? number Stretches it along x.
---@field deep? number Stretches it along z.

--- Each is a pill on a bone. One with no colour has the character's.
-- stylua: ignore
local PARTS = {
  { bone = "hips", color = DARK, low = { 0.01, 0.125 }, wide = 1.4 },
  { bone = "torso", low = { 0.17, 0.125 }, high = { 0.39, 0.155 }, wide = 1.35, deep = 0.92 },
  { bone = "torso", color = WHITE, low = { 0.36, 0.075 }, z = -0.125, wide = 1.2, deep = 0.6 },
  { bone = "torso", color = WHITE, low = { 0.27, 0.058 }, high = { 0.44, 0.058 }, x = -0.075, z = 0.16 },
  { bone = "torso", color = WHITE, low = { 0.27, 0.058 }, high = { 0.44, 0.058 }, x = 0.075, z = 0.16 },
  { bone = "head", color = WHITE, low = { 0.165, 0.175 } },
  { bone = "head", color = VISOR, low = { 0.17, 0.098 }, z = -0.108, wide = 1.36 },
  { bone = "head", color = EYE, low = { 0.17, 0.02 }, high = { 0.195, 0.02 }, x = -0.052, z = -0.186 },
  { bone = "head", color = EYE, low = { 0.17, 0.02 }, high = { 0.195, 0.02 }, x = 0.052, z = -0.186 },
}
for _, side in ipairs({ "left", "right" }) do
  table.insert(PARTS, { bone = side .. "UpperArm", low = { -ARM, 0.052 }, high = { 0, 0.072 } })
  table.insert(PARTS, { bone = side .. "Forearm", color = DARK, low = { -ARM, 0.042 }, high = { 0, 0.05 } })
  table.insert(PARTS, { bone = side .. "Hand", color = WHITE, low = { -0.02, 0.066 } })
  table.insert(PARTS, { bone = side .. "Thigh", low = { -LEG, 0.07 }, high = { -0.03, 0.09 } })
  table.insert(PARTS, { bone = side .. "Shin", color = DARK, low = { -LEG, 0.052 }, high = { 0, 0.067 } })
  table.insert(
    PARTS,
    { bone = side .. "Foot", color = WHITE, low = { -0.015, 0.068 }, z = -0.055, wide = 1.1, deep = 2.1 }
  )
end

---@param pill playground.Pill
---@param scale number
---@return host.Mesh
local function meshOf(pill, scale)
  local vertices, indices = {}, {}
  for ring = 0, 2 * RINGS + 1 do
    local upper = ring > RINGS
    local y, radius = table.unpack(upper and pill.high or pill.low)
    local latitude = ((upper and ring - 1 or ring) / RINGS - 1) * math.pi / 2
    local across = radius * math.cos(latitude)
    for side = 0, SIDES - 1 do
      local angle = 2 * math.pi * side / SIDES
      table.insert(vertices, scale * ((pill.x or 0) + across * math.sin(angle) * (pill.wide or 1)))
      table.insert(vertices, scale * (y + radius * math.sin(latitude)))
      table.insert(vertices, scale * ((pill.z or 0) + across * math.cos(angle) * (pill.deep or 1)))
      local here, beside = ring * SIDES + side + 1, ring * SIDES + (side + 1) % SIDES + 1
      if ring > 0 then
        table.move({ here - SIDES, beside - SIDES, beside, here - SIDES, beside, here }, 1, 6, #indices + 1, indices)
      end
    end
  end
  return host.newMesh(vertices, indices, true)
end

--- Whether the camera is in the figure, or so near that it would see nothing else.
---@param eye Vec3
---@param character Character
---@return boolean
local function fillsView(eye, character)
  local feet = character:renderPosition()
  local reach, rise = character.radius + CLEARANCE, eye.y - feet.y
  local beside = (eye.x - feet.x) ^ 2 + (eye.z - feet.z) ^ 2 < reach * reach
  return beside and rise > -CLEARANCE and rise < character.height + CLEARANCE
end

---@param character Character
---@param hand Vec3
---@return playground.Model?
local function ropeOf(character, hand)
  local swing = character.mode == "swinging" and character.state.modeData.swinging
  if not (swing and swing.id and character.sim.world:has(swing.id)) then
    return nil
  end
  local anchor = character.sim:renderTransform(swing.id)
  local x, y, z = anchor.x - hand.x, anchor.y - hand.y, anchor.z - hand.z
  local mesh = meshOf({ low = { 0, ROPE_RADIUS }, high = { math.sqrt(x * x + y * y + z * z), ROPE_RADIUS } }, 1)
  return { mesh = mesh, color = ROPE, position = hand, rotation = Rotation.upTo(x, y, z) }
end

---@param game playground.Game
---@return fun(models: playground.Model[]) add Adds each character to the list, as it stands now.
function Figures.new(game)
  local meshes = setmetatable({}, { __mode = "k" })
  return function(models)
    for _, character in ipairs(game.sim:getCharacters()) do
      local scale, bones, isHero = Cast.scaleOf(character), game.cast:bonesOf(character), character == game.hero
      local own = meshes[character] and meshes[character].scale == scale and meshes[character] or { scale = scale }
      local hidden = isHero and game.cameras:isFirstPerson() or fillsView(game.cameras.view.position, character)
      meshes[character] = own
      for index, part in ipairs(PARTS) do
        local bone = bones[part.bone]
        own[index] = own[index] or meshOf(part, scale)
        local model = { mesh = own[index], position = bone.position, rotation = bone.rotation, hidden = hidden }
        model.color = part.color or isHero and HERO or BOT
        table.insert(models, model)
      end
      models[#models + 1] = ropeOf(character, bones.rightHand.position)
    end
  end
end

return Figures
