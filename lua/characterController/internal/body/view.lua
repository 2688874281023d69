--- Where to draw a character and its camera between two ticks.
local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")

local View = {}

local exp = math.exp

-- Metres from its place at which the eye stops easing, so that it comes to rest.
local SETTLED = 1e-4

---@param state CharacterState
function View.beginTick(state)
  local position, previous = state.position, state.previous
  previous.x = position.x
  previous.y = position.y
  previous.z = position.z
  state.previousEye = state.eye
end

--- The eyes' height in a capsule that is not the tuning's.
---@param state CharacterState
---@param settings Settings
---@return number
local function loweredEye(state, settings)
  local standing = state.standingHeight
  local eye = settings.eyeHeight - (settings.height - state.height)
  if standing < settings.height then
    -- It waits for room to grow, which is no crouch: the eyes only stay inside the head.
    eye = math.min(settings.eyeHeight, standing) - (standing - state.height)
  end
  return eye > 0 and eye or 0.0
end

--- Eases the eye to its height. Stairs and crouching are what move it from there.
---@param character Character
---@param dt number
function View.smoothEye(character, dt)
  local state, settings = character.state, character.settings
  local wanted = state.height == settings.height and settings.eyeHeight or loweredEye(state, settings)
  local lag = state.eye - wanted
  if lag ~= 0 then
    local rate = settings.eyeSmoothing
    lag = rate > 0 and lag * exp(-rate * dt) or 0
    state.eye = (lag > SETTLED or lag < -SETTLED) and wanted + lag or wanted
  end
end

--- The feet, between the last two ticks as the frame is.
---@param self Character
---@param into? Vec3 A table to fill in place of a new one.
---@return Vec3
function View.renderPosition(self, into)
  local from, to, back = self.state.previous, self.state.position, 1 - self.sim.alpha
  if into ~= nil and type(into) ~= "table" then
    Check.vector("into", into)
  end
  into = into or { x = 0, y = 0, z = 0 }
  into.x, into.y, into.z = to.x + (from.x - to.x) * back, to.y + (from.y - to.y) * back, to.z + (from.z - to.z) * back
  return into
end

--- The eyes, interpolated in the same way, with stairs and crouching smoothed.
---@param self Character
---@param into? Vec3 A table to fill in place of a new one.
---@return Vec3
function View.eyePosition(self, into)
  local state, eye = self.state, View.renderPosition(self, into)
  local x, y, z = Frame.toWorld(self, 0, state.eye + (state.previousEye - state.eye) * (1 - self.sim.alpha), 0)
  eye.x, eye.y, eye.z = eye.x + x, eye.y + y, eye.z + z
  return eye
end

return View
