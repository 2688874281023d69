--- The view from a character's eyes.
local Aim = require("characterController.internal.camera.aim")
local Check = require("characterController.internal.base.check")
local checkCharacter = require("characterController.internal.base.checkCharacter")
local guardMethods = require("characterController.internal.base.methods")

---@class FirstPersonRig
---@field private character Character
---@field private view CameraView
local Rig = {}
Rig.__index = Rig

---@param character Character
---@param options? table It has no keys: the tuning's `eyeHeight` and `eyeSmoothing` place the eyes.
---@return FirstPersonRig
function Rig.new(character, options)
  checkCharacter(character)
  Check.keys("options", Check.default(options, {}), {})
  return setmetatable({ character = character, view = Aim.newView() }, Rig)
end

---@param seconds number Since the last call.
---@return CameraView view The same table each time.
function Rig:update(seconds)
  Check.number("frameSeconds", seconds, 0)
  Aim.fromEyes(self.view, self.character)
  return self.view
end

--- There is nothing to forget. It is here so that a game can treat both rigs alike.
function Rig.reset() end

guardMethods(Rig, "a camera rig", "reset")

return Rig
