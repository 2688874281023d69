--- The capsule's size: crouching, standing up, and taking a new form's. It only grows into room that is free, and the
--- feet move only under `airCrouch = "feet"`.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Form = require("characterController.internal.body.form")
local Probes = require("characterController.internal.body.probes")
local Push = require("characterController.internal.body.push")
local Volumes = require("characterController.internal.body.volumes")

local Crouch = {}

--- A character that overlapped another from the side would part from it, and then have room to stand. Nobody parts from
--- a proxy, so only one that is over the head keeps a character down.
---@param core CharacterCore
---@param id string
---@return boolean
local function isProxyBeside(core, id)
  local state, other = core.state, core.sim.byId[id]
  if not (other and other.proxy) then
    return false
  end
  local from, to = state.position, other.state.position
  local _, rise = Axes.toLocal(state, to.x - from.x, to.y - from.y, to.z - from.z)
  return rise < state.height - state.radius
end

--- What a capsule of this size has no room for. A wider foot needs a little more height on a slope, which the
--- next move gives it.
---@param core CharacterCore
---@param radius number
---@param height number
---@param lift? number How far over the feet it would be.
---@return Hit?
function Crouch.obstacle(core, radius, height, lift)
  local state = core.state
  if radius <= state.radius and height <= state.height then
    return nil
  elseif state.support then
    lift = math.max(radius - state.radius, 0) * (1 / math.max(state.ground.ny, 0.5) - 1)
  end
  local world, at, filter = core.sim.world, Axes.offset(state, 0, lift or 0, 0), Capsule.filter(core)
  local hit = world:overlapCapsule(at, radius, height, filter)
  while hit and radius <= state.radius and isProxyBeside(core, hit.id) do
    filter.ignore[hit.id] = true
    hit = world:overlapCapsule(at, radius, height, filter)
  end
  return hit
end

--- How far the feet rise for the head to stay where it is. They go no lower than the ground, and then the head makes
--- up the rest. What they could not give back counts against the next crouch, so a flight gains one crouch at most.
---@param core CharacterCore
---@param height number
---@return number
local function liftOfFeet(core, height)
  local state = core.state
  local shrink = state.height - height
  if shrink >= 0 then
    return math.max(shrink - math.max(state.tucked or 0, 0), 0)
  end
  local below = Probes.ground(core)
  return math.max(shrink, below and -below.distance or shrink)
end

--- Moves the feet within the capsule's own place. The eyes stay where they are, in the frames between ticks too.
---@param core CharacterCore
---@param lift number
local function tuck(core, lift)
  local state, dx, dy, dz = core.state, Axes.toWorld(core.state, 0, lift, 0)
  Capsule.shift(core, dx, dy, dz)
  Volumes.shiftWay(core, dx, dy, dz)
  Data.overwrite(state.previous, Axes.offset(state, 0, lift, 0, state.previous))
  state.eye, state.previousEye, state.tucked = state.eye - lift, state.previousEye - lift, (state.tucked or 0) + lift
end

---@param core CharacterCore
---@param radius number
---@param height number
---@param byFeet boolean
---@return boolean resized
local function resize(core, radius, height, byFeet)
  local state = core.state
  height = math.max(height, 2 * radius)
  local lift = byFeet and liftOfFeet(core, height) or 0
  if Crouch.obstacle(core, radius, height, lift) then
    Push.toss(core, radius, height)
    return false
  end
  if radius ~= state.radius or height ~= state.height then
    state.radius, state.height = radius, height
    Capsule.place(core)
  end
  if lift ~= 0 then
    tuck(core, lift)
  end
  return true
end

--- Takes the form's radius with this height, or else the height alone.
---@param core CharacterCore
---@param height number
---@param byFeet boolean
---@return boolean resized
local function resizeTo(core, height, byFeet)
  local radius, now = core.form.radius, core.state.radius
  return resize(core, radius, height, byFeet) or (radius > now and resize(core, now, height, byFeet))
end

---@param core CharacterCore
---@param byFeet boolean
---@return boolean standing
local function stand(core, byFeet)
  local state, wanted = core.state, core.form.height
  if resizeTo(core, wanted, byFeet) then
    state.standingHeight = wanted == core.settings.height and wanted or state.standingHeight
    return true
  end
  return resizeTo(core, math.min(state.standingHeight, wanted), byFeet)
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
---@param wasLow boolean Whether it counts as crouching if it has no room to stand.
---@param byFeet boolean
---@return boolean crouching
local function changeSize(core, crouch, wasLow, byFeet)
  local state = core.state
  if not crouch and (stand(core, byFeet) or not wasLow) then
    return false
  end
  local height = math.min(core.settings.crouchHeight, core.form.height, state.standingHeight)
  if crouch or height > state.height then
    resizeTo(core, height, byFeet)
  end
  return true
end

---@param core CharacterCore
---@param crouching boolean
local function setCrouching(core, crouching)
  if crouching ~= core.state.crouching then
    core.state.crouching = crouching
    Events.emit(core, "crouchChanged", { crouching = crouching })
  end
end

--- Follows the crouch action and the form. It has nothing to do while `core.fitted` holds.
---@param core CharacterCore
function Crouch.update(core)
  local state = core.state
  if state.passing then
    Form.endPassing(core)
  end
  core.fitted = false
  local form, crouching = core.form, false
  if state.wantsCrouch or state.input.down.crouch then
    crouching = wantsCrouch(core)
    state.wantsCrouch = crouching
  end
  if crouching or state.height ~= form.height or state.radius ~= form.radius then
    local inAir = (crouching or state.crouching) and not (state.support or state.held or state.noclip)
    if not core.mode.keepsSize then
      setCrouching(core, changeSize(core, crouching, state.crouching, inAir and form.airCrouch == "feet"))
    end
  else
    setCrouching(core, false)
    core.fitted = not (state.passing or state.input.down.crouch)
  end
end

--- Takes the size of a mode that has just begun, before its first move. One that cannot grow back comes out crouching.
---@param core CharacterCore
---@param old Settings The last mode's form.
function Crouch.refit(core, old)
  local state, mode, form = core.state, core.mode, core.form
  if old.height == form.height and old.radius == form.radius then
    return
  elseif mode.keepsSize and not mode.capsule then
    return setCrouching(core, state.crouching or state.height < state.standingHeight)
  end
  local crouch = state.wantsCrouch or form.crouchMode == "hold" and state.input.down.crouch
  setCrouching(core, changeSize(core, mode.crouches and crouch or false, true, false))
end

return Crouch
