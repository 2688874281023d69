--- The capsule's size: crouching, standing up, and growing to a new tuning. The feet never move, and the capsule only
--- grows into room that is free.
local Body = require("characterController.internal.body.body")
local Events = require("characterController.internal.body.events")
local Frame = require("characterController.movement.frame")
local Probe = require("characterController.movement.probe")
local Words = require("characterController.movement.words")

local Crouch = {}

--- What a capsule of this size has no room for. A wider foot needs a little more height on a slope, which the
--- next move gives it.
---@param character Character
---@param radius number
---@param height number
---@return Hit?
local function obstacle(character, radius, height)
  local state = character.state
  if radius <= state.radius and height <= state.height then
    return nil
  end
  local lift = state.support and math.max(radius - state.radius, 0) * (1 / math.max(state.ground.ny, 0.5) - 1) or 0
  return Probe.overlap(character, Frame.offset(character, 0, lift, 0), radius, height)
end

---@param character Character
---@param radius number
---@param height number
---@return boolean resized
local function resize(character, radius, height)
  local state = character.state
  height = math.max(height, 2 * radius)
  if obstacle(character, radius, height) then
    return false
  end
  if radius ~= state.radius or height ~= state.height then
    state.radius, state.height = radius, height
    Body.place(character)
  end
  return true
end

--- Takes the tuning's radius with this height, or else the height alone.
---@param character Character
---@param height number
---@return boolean resized
local function resizeTo(character, height)
  local radius, now = character.settings.radius, character.state.radius
  return resize(character, radius, height) or (radius > now and resize(character, now, height))
end

---@param character Character
---@return boolean standing
local function stand(character)
  local state, wanted = character.state, character.settings.height
  if resizeTo(character, wanted) then
    state.standingHeight = wanted
    return true
  end
  return resizeTo(character, math.min(state.standingHeight, wanted))
end

---@param character Character
---@return boolean
local function wantsCrouch(character)
  local state, allowed = character.state, character.currentMode.crouches
  if character.settings.crouchMode == "toggle" and allowed then
    return state.wantsCrouch ~= (state.input.pressedAt.crouch == state.time)
  end
  return allowed == true and state.input.down.crouch == true
end

---@param character Character
---@param crouch boolean
---@return boolean crouching
local function changeSize(character, crouch)
  local state, settings = character.state, character.settings
  if character.currentMode.keepsSize then
    return state.crouching
  elseif crouch then
    resizeTo(character, math.min(settings.crouchHeight, settings.height, state.standingHeight))
    return true
  end
  return not stand(character) and state.crouching
end

---@param character Character
local function follow(character)
  local state, settings = character.state, character.settings
  local crouching = (state.wantsCrouch or state.input.down.crouch or false) and wantsCrouch(character)
  state.wantsCrouch = crouching
  if crouching or state.height ~= settings.height or state.radius ~= settings.radius then
    crouching = changeSize(character, crouching)
  end
  if crouching ~= state.crouching then
    state.crouching = crouching
    Events.emit(character, "crouchChanged", { crouching = crouching })
  end
end

--- Follows the crouch action and the tuning.
---@param character Character
function Crouch.update(character)
  local state, settings = character.state, character.settings
  if
    state.wantsCrouch
    or state.crouching
    or state.input.down.crouch
    or state.height ~= settings.height
    or state.radius ~= settings.radius
  then
    follow(character)
  end
end

--- Says why the capsule is smaller than it should be.
---@param character Character
---@param refuse Refuse
function Crouch.explain(character, refuse)
  local state, settings = character.state, character.settings
  local height = state.wantsCrouch and state.height or settings.height
  local above = obstacle(character, state.radius, height)
  if above then
    local roof = Probe.ceiling(character, height - state.height)
    local room, id = roof and state.height + roof.distance or height - above.distance, (roof or above).id
    local what = state.crouching and "stand" or "grow"
    local text = ("cannot %s: %s m of headroom under %s"):format(what, Words.apart(room, height), id)
    refuse({ what = what, reason = "headroom", amount = room, limit = height, id = id, text = text })
    return
  end
  local beside = obstacle(character, settings.radius, math.max(state.height, 2 * settings.radius))
  if beside then
    local room, id = settings.radius - beside.distance, beside.id
    local found, wanted = Words.apart(room, settings.radius)
    local text = ("cannot grow: %s m of room beside %s, radius is %s"):format(found, id, wanted)
    refuse({ what = "grow", reason = "tooNarrow", amount = room, limit = settings.radius, id = id, text = text })
  end
end

return Crouch
