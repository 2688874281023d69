--- Where to draw a character, its camera and the bodies around it between two ticks.
local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Support = require("characterController.internal.body.support")
local poseInStep = require("characterController.native").poseInStep

local View = {}

local exp = math.exp

-- Metres from its place at which the eye stops easing, so that it comes to rest.
local SETTLED = 1e-4

--- Makes the present the moment that frames are drawn from.
---@param core CharacterCore
function View.beginTick(core)
  local state = core.state
  local position, previous = state.position, state.previous
  previous.x, previous.y, previous.z = position.x, position.y, position.z
  state.previousEye, core.turned = state.eye, 0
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
---@param core CharacterCore
---@param dt number
function View.smoothEye(core, dt)
  local state, settings = core.state, core.settings
  local wanted = state.height == settings.height and settings.eyeHeight or loweredEye(state, settings)
  local lag = state.eye - wanted
  if lag ~= 0 then
    local rate = settings.eyeSmoothing
    lag = rate > 0 and lag * exp(-rate * dt) or 0
    state.eye = (lag > SETTLED or lag < -SETTLED) and wanted + lag or wanted
  end
end

--- The feet, between the last two ticks as the frame is.
---@param core CharacterCore
---@param into? Vec3 A table to fill in place of a new one.
---@return Vec3
function View.renderPosition(core, into)
  local from, to, back = core.state.previous, core.state.position, 1 - core.sim.alpha
  if into ~= nil and type(into) ~= "table" then
    Check.vector("into", into)
  end
  into = into or { x = 0, y = 0, z = 0 }
  into.x, into.y, into.z = to.x + (from.x - to.x) * back, to.y + (from.y - to.y) * back, to.z + (from.z - to.z) * back
  return into
end

--- The eyes, interpolated in the same way, with stairs and crouching smoothed.
---@param core CharacterCore
---@param into? Vec3 A table to fill in place of a new one.
---@return Vec3
function View.eyePosition(core, into)
  local state, eye = core.state, View.renderPosition(core, into)
  local x, y, z = Axes.toWorld(core.state, 0, state.eye + (state.previousEye - state.eye) * (1 - core.sim.alpha), 0)
  eye.x, eye.y, eye.z = eye.x + x, eye.y + y, eye.z + z
  return eye
end

--- The player's own turns show at once, and only a moving body's are spread over the frames.
---@param core CharacterCore
---@return number yaw
---@return number pitch
function View.renderLook(core)
  return core.state.yaw - core.turned * (1 - core.sim.alpha), core.state.pitch
end

--- A body's pose at the same moment as `renderPosition`.
---@param sim Simulation
---@param id string
---@param stepsSinceTick integer Of the world.
---@return Vec3 position
---@return Quat rotation
function View.renderTransform(sim, id, stepsSinceTick)
  local character = sim.byId[id]
  if not character then
    Support.checkBody(sim.world, "id", id)
    -- A host that steps the world itself may take several steps in a tick or none, and more since the last one.
    return poseInStep(sim.world, id, 1 - stepsSinceTick - (1 - sim.alpha) * sim.context.newSteps)
  end
  local now, drawn, centre, rotation = character.state.position, character:renderPosition(), sim.world:getTransform(id)
  centre.x, centre.y, centre.z = centre.x + drawn.x - now.x, centre.y + drawn.y - now.y, centre.z + drawn.z - now.z
  return centre, rotation
end

return View
