--- Characters as things to draw: a jointed figure with a visor in front, and the rope that it swings on.
local Cast = require("game.cast")
local Pill = require("draw.pill")
local Rotation = require("rotation")
local Skeleton = require("figure.skeleton")

local Figures = {}

local HERO, BOT, STRUCK = { 1, 0.55, 0.12 }, { 0.25, 0.72, 0.68 }, { 1.2, 0.15, 0.15 }
local DARK, VISOR, WHITE, EYE = { 0.2, 0.24, 0.34 }, { 0.07, 0.09, 0.15 }, { 0.97, 0.96, 0.93 }, { 0.5, 1.2, 1.3 }
local ROPE = { 0.36, 0.24, 0.13 }
local FINE_WITHIN = 15 -- Metres from the eye.
local CLEARANCE, ROPE_RADIUS = 0.35, 0.025
local LEG, ARM = Skeleton.LEG_BONE, Skeleton.ARM_BONE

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
  local mesh =
    Pill.mesh({ low = { 0, ROPE_RADIUS }, high = { math.sqrt(x * x + y * y + z * z), ROPE_RADIUS } }, Pill.FINE)
  return { mesh = mesh, color = ROPE, position = hand, rotation = Rotation.upTo(x, y, z) }
end

--- Figures of one colour and fineness share their meshes, so that a crowd takes no more calls to draw than one does.
---@return fun(color: number[], rings: integer): host.Mesh[] For each of the parts.
local function newWardrobe()
  local suits = { [Pill.FINE] = {}, [Pill.COARSE] = {} }
  return function(color, rings)
    if not suits[rings][color] then
      suits[rings][color] = {}
      for index, part in ipairs(PARTS) do
        suits[rings][color][index] = Pill.mesh(part, rings)
      end
    end
    return suits[rings][color]
  end
end

---@param game playground.Play|playground.Online
---@return fun(models: playground.Model[]) add Adds each character to the list, as it stands now.
function Figures.new(game)
  local suitOf = newWardrobe()
  return function(models)
    local eye = game.cameras.view.position
    for _, character in ipairs(game.sim:getCharacters()) do
      local size, bones, isHero = Cast.scaleOf(character), game.cast:bonesOf(character), character == game.hero
      local hidden = isHero and game.cameras:isFirstPerson() or fillsView(eye, character)
      local color = game.aim and game.aim.struck[character.id] and STRUCK or isHero and HERO or BOT
      local hips, scale = bones.hips.position, { x = size, y = size, z = size }
      local isNear = (hips.x - eye.x) ^ 2 + (hips.y - eye.y) ^ 2 + (hips.z - eye.z) ^ 2 < (size * FINE_WITHIN) ^ 2
      local meshes = suitOf(color, isNear and Pill.FINE or Pill.COARSE)
      for index, part in ipairs(PARTS) do
        local bone = bones[part.bone]
        models[#models + 1] = {
          mesh = meshes[index],
          color = part.color or color,
          position = bone.position,
          rotation = bone.rotation,
          scale = scale,
          centre = hips,
          radius = size * Skeleton.HEIGHT,
          hidden = hidden,
        }
      end
      models[#models + 1] = ropeOf(character, bones.rightHand.position)
    end
  end
end

return Figures
