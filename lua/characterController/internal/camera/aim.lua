--- A view, and its axes from a character's yaw, pitch and up.
local Frame = require("characterController.movement.frame")

local Aim = {}

--- In world space. The three axes are of unit length and at right angles.
---@class CameraView
---@field position Vec3
---@field forward Vec3
---@field up Vec3
---@field right Vec3

---@return CameraView
function Aim.newView()
  return {
    position = { x = 0.0, y = 0.0, z = 0.0 },
    forward = { x = 0.0, y = 0.0, z = -1.0 },
    up = { x = 0.0, y = 1.0, z = 0.0 },
    right = { x = 1.0, y = 0.0, z = 0.0 },
  }
end

--- Puts the view at the character's eyes, looking where it looks.
---@param view CameraView
---@param character Character
function Aim.fromEyes(view, character)
  local yaw, pitch = math.rad(character.yaw), math.rad(character.pitch)
  local sin, cos, rise, level = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
  local forward, up, right = view.forward, view.up, view.right
  forward.x, forward.y, forward.z = Frame.toWorld(character, -sin * level, rise, -cos * level)
  up.x, up.y, up.z = Frame.toWorld(character, sin * rise, level, cos * rise)
  right.x, right.y, right.z = Frame.toWorld(character, cos, 0.0, -sin)
  character:eyePosition(view.position)
end

return Aim
