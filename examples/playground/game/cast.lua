--- A figure for each character: posed on every frame, and placed in the world when it is drawn.
local Animator = require("figure.animator")
local Rotation = require("rotation")
local Skeleton = require("figure.skeleton")

---@class playground.Cast
---@field private sim Simulation
---@field private animators table<Character, playground.Animator>
local Cast = {}
Cast.__index = Cast

---@param sim Simulation
---@return playground.Cast
function Cast.new(sim)
  return setmetatable({ sim = sim, animators = setmetatable({}, { __mode = "k" }) }, Cast)
end

--- A figure is as tall as its character stands.
---@param character Character
---@return number
function Cast.scaleOf(character)
  return character.tuning.height / Skeleton.HEIGHT
end

---@private
---@param character Character
---@return playground.Animator
function Cast:animatorOf(character)
  self.animators[character] = self.animators[character] or Animator.new()
  return self.animators[character]
end

---@param seconds number Simulated ones.
function Cast:update(seconds)
  for _, character in ipairs(self.sim:getCharacters()) do
    self:animatorOf(character):update(character.stats, seconds, Cast.scaleOf(character))
  end
end

---@param character Character
---@return table<string, playground.Bone> bones In the world.
function Cast:bonesOf(character)
  local rotation = Rotation.chain(character:renderTilt(), Rotation.about("y", character:renderFacing()))
  local feet, scale = character:modelPosition(), Cast.scaleOf(character)
  local bones = Skeleton.solve(self:animatorOf(character).pose, rotation)
  for _, bone in pairs(bones) do
    local at = bone.position
    at.x, at.y, at.z = feet.x + scale * at.x, feet.y + scale * at.y, feet.z + scale * at.z
  end
  return bones
end

return Cast
