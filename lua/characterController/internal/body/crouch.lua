--- The capsule's size: crouching, standing up, and growing to a new tuning. The feet never move, and the capsule only
--- grows into room that is free.
local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Events = require("characterController.internal.body.events")
local Probes = require("characterController.internal.body.probes")
local Push = require("characterController.internal.body.push")

local Crouch = {}

--- What a capsule of this size has no room for. A wider foot needs a little more height on a slope, which the
--- next move gives it.
---@param core CharacterCore
---@param radius number
---@param height number
---@return Hit?
function Crouch.obstacle(core, radius, height)
  local state = core.state
  if radius <= state.radius and height <= state.height then
    return nil
  end
  local lift = state.support and math.max(radius - state.radius, 0) * (1 / math.max(state.ground.ny, 0.5) - 1) or 0
  return Probes.overlap(core, Axes.offset(core.state, 0, lift, 0), radius, height)
end

---@param core CharacterCore
---@param radius number
---@param height number
---@return boolean resized
local function resize(core, radius, height)
  local state = core.state
  height = math.max(height, 2 * radius)
  if Crouch.obstacle(core, radius, height) then
    Push.toss(core, radius, height)
    return false
  end
  if radius ~= state.radius or height ~= state.height then
    state.radius, state.height = radius, height
    Capsule.place(core)
  end
  return true
end

--- Takes the tuning's radius with this height, or else the height alone.
---@param core CharacterCore
---@param height number
---@return boolean resized
local function resizeTo(core, height)
  local radius, now = core.settings.radius, core.state.radius
  return resize(core, radius, height) or (radius > now and resize(core, now, height))
end

---@param core CharacterCore
---@return boolean standing
local function stand(core)
  local state, wanted = core.state, core.settings.height
  if resizeTo(core, wanted) then
    state.standingHeight = wanted
    return true
  end
  return resizeTo(core, math.min(state.standingHeight, wanted))
end

---@param core CharacterCore
---@return boolean
local function wantsCrouch(core)
  local state, allowed = core.state, core.mode.crouches
  if core.settings.crouchMode == "toggle" and allowed then
    return state.wantsCrouch ~= (state.input.pressedAt.crouch == state.time)
  end
  return allowed == true and state.input.down.crouch == true
end

---@param core CharacterCore
---@param crouch boolean
---@return boolean crouching
local function changeSize(core, crouch)
  local state, settings = core.state, core.settings
  if core.mode.keepsSize then
    return state.crouching
  elseif crouch then
    resizeTo(core, math.min(settings.crouchHeight, settings.height, state.standingHeight))
    return true
  end
  return not stand(core) and state.crouching
end

--- Follows the crouch action and the tuning.
---@param core CharacterCore
function Crouch.update(core)
  local state, settings = core.state, core.settings
  local crouching = (state.wantsCrouch or state.input.down.crouch or false) and wantsCrouch(core)
  state.wantsCrouch = crouching
  if crouching or state.height ~= settings.height or state.radius ~= settings.radius then
    crouching = changeSize(core, crouching)
  end
  if crouching ~= state.crouching then
    state.crouching = crouching
    Events.emit(core, "crouchChanged", { crouching = crouching })
  end
end

return Crouch
