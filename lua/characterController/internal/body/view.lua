--- Where to draw a character, its camera and the bodies around it between two ticks.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Frames = require("characterController.internal.body.frames")
local Memo = require("characterController.internal.base.memo")
local Probes = require("characterController.internal.body.probes")
local Quaternion = require("characterController.internal.base.quaternion")
local Support = require("characterController.internal.body.support")
local poseInStep = require("characterController.native").poseInStep

local View = {}

--- A change of `up` is drawn over the tick that it comes in, or else over the next. `state.tilt` lasts until then.
---@class Tilt
---@field from Quat The axes at the end of the last tick but one,
---@field to Quat and of the last.
---@field early Vec3 How far the change moved the feet before the last tick began,
---@field late Vec3 and since it ended.
---@field height number The capsule's when that tick began: a taller one may not fit along `from`.

local exp, min, max = Memo.newExp(), math.min, math.max

-- Metres from its place at which the eye stops easing, so that it comes to rest.
local SETTLED = 1e-4
local SETTLED_SQUARED = SETTLED * SETTLED

-- The share of the radius that the eyes keep from a ceiling, unless the tuning has them lower still.
local BROW = 1 / 3

-- The share of the character's height by which its model lags at most, so that it never vanishes into a stair.
local DEEPEST_LAG = 1 / 3

-- The most places on a tick's way at which the headroom is measured.
local MOST_LOOKS = 16

-- The share of a correction that is only the rounding of its end.
local FADED = 1e-6

local UP, NO_SHIFT, NO_TURN, NONE = { x = 0, y = 1, z = 0 }, { x = 0, y = 0, z = 0 }, { x = 0, y = 0, z = 0, w = 1 }, {}

local partTurn = {}

--- Makes the present the moment that the model's lag and a change of `up` are drawn from.
---@param state CharacterState
function View.beginEasing(state)
  local past, tilt = state.past, state.tilt
  if past.stepLag then
    local lag = past.stepLag ~= 0 and past.stepLag or nil
    past.stepLag, past.previousStepLag = lag, lag
  end
  if tilt then
    tilt.early, tilt.late, tilt.height = tilt.late, { x = 0.0, y = 0.0, z = 0.0 }, state.height
  end
end

--- A ceiling may now cut through the capsule: in a crush, or when either was put there without a sweep.
---@param core CharacterCore
function View.suspectCeiling(core)
  core.state.cramped, core.restingEye, core.asleep, core.unburied = true, false, false, false
end

--- Whether such a suspicion would come to nothing, as no solid is deep in the capsule. No sweep can change that.
---@param core CharacterCore
---@return boolean
function View.isUnburied(core)
  if not core.unburied then
    local state = core.state
    local inset = state.radius * BROW / 2
    local feet = Axes.offset(state, 0, inset, 0)
    core.unburied = not Probes.overlap(core, feet, state.radius - inset, state.height - 2 * inset)
  end
  return core.unburied
end

--- Leaves nothing to draw from, as after a teleport.
---@param core CharacterCore
function View.cut(core)
  local state, past = core.state, core.state.past
  state.tilt, past.stepLag, past.previousStepLag, past.velocityChangedAt = nil, nil, nil, nil
  core.steered, core.corrections, core.glide, core.cuts = nil, nil, nil, (core.cuts or 0) + 1
  View.suspectCeiling(core)
  Data.overwrite(state.previous, state.position)
  state.previousEye, core.turned = state.eye, 0
end

--- The feet have risen this far at a stroke, as on a step. The model stays behind, and eases after them.
---@param core CharacterCore
---@param rise number
function View.noteStep(core, rise)
  local past, most = core.state.past, core.state.height * DEEPEST_LAG
  core.restingEye, past.stepLag = false, max(-most, min((past.stepLag or 0) - rise, most))
end

--- A walk has moved the feet by `dx, dy, dz`, from `state.ground` onto ground with this normal. The eyes stay
--- behind by all the rise that this slope does not explain, which also rounds a crease off. The model must keep to a
--- slope, so for it any rise between those of the two slopes and the level is explained.
---@param core CharacterCore
function View.noteWalk(core, dx, dy, dz, nx, ny, nz)
  local state = core.state
  local last = state.ground
  local before, after = -(last.nx * dx + last.nz * dz) / last.ny, -(nx * dx + nz * dz) / ny
  state.eye = state.eye - dy + after
  if (dy - after) * (dy - after) > SETTLED_SQUARED then
    local rise = dy - max(min(before, after, 0), min(dy, max(before, after, 0)))
    if rise * rise > SETTLED_SQUARED then
      View.noteStep(core, rise)
    end
  end
end

--- The axes have just turned from `old`, which has moved the feet this far.
---@param core CharacterCore
---@param old Axes
---@param dx number
---@param dy number
---@param dz number
function View.noteUpturn(core, old, dx, dy, dz)
  local state = core.state
  core.restingEye = false
  state.tilt = state.tilt
    or {
      from = Quaternion.ofAxes(old),
      to = Quaternion.ofAxes(old),
      early = { x = 0.0, y = 0.0, z = 0.0 },
      late = { x = 0.0, y = 0.0, z = 0.0 },
      height = state.height,
    }
  local late = state.tilt.late
  late.x, late.y, late.z = late.x + dx, late.y + dy, late.z + dz
end

--- This tick's turn of the look is a steady one, such as a stick's, and so is spread over the frames.
---@param core CharacterCore
---@param yaw number
---@param pitch number
function View.spreadLook(core, yaw, pitch)
  local steered = core.steered or {}
  core.steered, steered.tick, steered.yaw, steered.pitch = steered, core.sim.ticks, yaw, pitch
end

---@param state CharacterState
---@param tilt Tilt
local function advanceTilt(state, tilt)
  local from, to, late = tilt.to, Quaternion.ofAxes(Axes.of(state), tilt.from), tilt.late
  tilt.from, tilt.to, late.x, late.y, late.z = from, to, 0.0, 0.0, 0.0
  if from.x == to.x and from.y == to.y and from.z == to.z and from.w == to.w then
    state.tilt = nil
  end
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

View.loweredEye = loweredEye

--- How far the head could have risen all along this tick's own move, up to `distance`.
---@param core CharacterCore
---@param dt number
---@param distance number
---@return number
local function headroomOnWay(core, dt, distance)
  local state = core.state
  local x, z = -state.motion.x * dt, -state.motion.z * dt
  local looks = max(min(math.ceil(math.sqrt(x * x + z * z) / state.radius), MOST_LOOKS), 1)
  for i = 0, looks - 1 do
    distance = Probes.headroom(core, x * i / looks, z * i / looks, distance)
  end
  return distance
end

--- The highest that the eyes can be under a ceiling that cuts through the capsule; nil if none does.
---@param core CharacterCore
---@return number?
local function squeezedEye(core)
  local state = core.state
  local brow = state.radius * BROW
  local hit = Probes.ray(core, Axes.offset(state, 0, brow, 0), UP, state.height - 2 * brow)
  -- A ray that starts inside a body has found no ceiling, unless that is a press which has reached the floor.
  local isBody = hit and not (core.sim.byId[hit.id] or hit.index)
  return hit and isBody and (hit.distance > 0 or state.crushed) and hit.distance or nil
end

--- Eyes that lag over the head, or whose capsule is squeezed, go no higher than the ceiling lets them. That holds for
--- the last tick's too, as the frames between are drawn from there.
---@param core CharacterCore
---@param dt number
---@param safe number The height up to which they are well inside the capsule.
local function keepUnderCeiling(core, dt, safe)
  local state = core.state
  local highest = max(state.eye, state.previousEye)
  local limit = highest > safe + SETTLED and safe + headroomOnWay(core, dt, highest - safe) or highest
  if state.cramped then
    local squeezed = not state.noclip and squeezedEye(core) or nil
    limit, state.cramped = min(squeezed or limit, limit), squeezed and true
  end
  state.eye, state.previousEye = min(state.eye, limit), min(state.previousEye, limit)
end

--- Eases the eye to its height, from which stairs and crouching move it, and the model to the feet. It also takes in a
--- change of `up`. It has nothing to do while the eye is at `core.restingEye`.
---@param core CharacterCore
---@param dt number
function View.smoothEye(core, dt)
  local state, settings = core.state, core.settings
  local past, eye, height, wanted = state.past, state.eye, state.height, settings.eyeHeight
  local stepLag = past.stepLag
  if height ~= settings.height then
    wanted = loweredEye(state, settings)
  end
  if eye ~= wanted or stepLag then
    local rate = settings.eyeSmoothing
    local left = rate > 0 and exp(-rate * dt) or 0.0
    local lag = (eye - wanted) * left
    eye = lag * lag > SETTLED_SQUARED and wanted + lag or wanted
    state.eye = eye
    if stepLag then
      lag = stepLag * left
      past.stepLag = lag * lag > SETTLED_SQUARED and lag or 0.0
    end
  end
  local safe, tilt = height - state.radius * BROW, state.tilt
  local mayMeetCeiling = eye > safe or state.previousEye > safe or state.cramped
  core.restingEye = eye == wanted and not (mayMeetCeiling or stepLag or tilt) and eye
  if mayMeetCeiling then
    keepUnderCeiling(core, dt, safe)
  end
  if tilt then
    advanceTilt(state, tilt)
  end
end

--- What this frame is drawn from.
---@param core CharacterCore
---@return CharacterState|Glide last It has `previous` and `previousEye`.
---@return number back How far back toward that the frame lies, from 0 to 1.
---@return number turned Degrees by which the body has turned since.
local function lookBack(core)
  local sim, glide = core.sim, core.glide
  if not core.proxy then
    return core.state, 1 - sim.alpha, core.turned
  elseif glide and sim.alpha < 1 and Frames.areDrawn(sim) then
    return glide, Frames.glideLeft(glide, Frames.now(sim)), glide.turned
  end
  return core.state, 0, 0
end

--- The corrections that this frame shows.
---@param core CharacterCore
---@return Correction[]
local function correctionsOf(core)
  return core.corrections and Frames.areDrawn(core.sim) and core.corrections or NONE
end

--- How much of a correction's error this frame still has.
---@param core CharacterCore
---@param correction Correction
---@return number
local function shareLeft(core, correction)
  local share = 1 - (Frames.now(core.sim) - correction.start) / correction.ticks
  return share > FADED and min(share, 1) or 0
end

---@param core CharacterCore
---@param name "yaw"|"pitch"|"facing"
---@param degrees number
---@return number
local function correctAngle(core, name, degrees)
  for _, correction in ipairs(correctionsOf(core)) do
    degrees = degrees + correction[name] * shareLeft(core, correction)
  end
  return degrees
end

--- The tilt that frames are drawn by. A game that runs whole ticks has no frames between them, and sees the present.
---@param core CharacterCore
---@return Tilt?
local function tiltOf(core)
  return core.sim.alpha < 1 and not core.proxy and core.state.tilt or nil
end

---@param into any
---@return table
local function tableToFill(into)
  if into ~= nil and type(into) ~= "table" then
    Check.vector("into", into)
  end
  return into or {}
end

--- A point on the axis, between where it was and where it is. It goes straight, as an arc could leave the room.
---@param core CharacterCore
---@param name "feet"|"model"|"middle"|"eyes"
---@param was number Its height over the feet.
---@param is number
---@param into? Vec3
---@return Vec3
local function renderPoint(core, name, was, is, into)
  local state, tilt, last, back = core.state, tiltOf(core), lookBack(core)
  local from, to, early, late = last.previous, state.position, NO_SHIFT, NO_SHIFT
  local x0, y0, z0 = Axes.toWorld(state, 0, was, 0)
  local x1, y1, z1 = Axes.toWorld(state, 0, is, 0)
  if tilt then
    early, late = tilt.early, tilt.late
    x0, y0, z0 = Quaternion.rotate(tilt.from, 0, was, 0)
    x1, y1, z1 = Quaternion.rotate(tilt.to, 0, is, 0)
  end
  x0, y0, z0 = from.x - early.x + x0, from.y - early.y + y0, from.z - early.z + z0
  x1, y1, z1 = to.x - late.x + x1, to.y - late.y + y1, to.z - late.z + z1
  into = tableToFill(into)
  into.x, into.y, into.z = x1 + (x0 - x1) * back, y1 + (y0 - y1) * back, z1 + (z0 - z1) * back
  for _, correction in ipairs(correctionsOf(core)) do
    local offset, share = correction[name], shareLeft(core, correction)
    into.x, into.y, into.z = into.x + offset.x * share, into.y + offset.y * share, into.z + offset.z * share
  end
  return into
end

--- The feet, between the last two ticks as the frame is.
---@param core CharacterCore
---@param into? Vec3 A table to fill in place of a new one.
---@return Vec3
function View.renderPosition(core, into)
  return renderPoint(core, "feet", 0, 0, into)
end

--- The same with stairs eased.
---@param core CharacterCore
---@param into? Vec3
---@return Vec3
function View.modelPosition(core, into)
  local past = core.proxy and NONE or core.state.past
  return renderPoint(core, "model", past.previousStepLag or 0, past.stepLag or 0, into)
end

--- The same for the capsule's middle.
---@param core CharacterCore
---@param into? Vec3
---@return Vec3
function View.renderMiddle(core, into)
  local state = core.state
  return renderPoint(core, "middle", (state.tilt or state).height / 2, state.height / 2, into)
end

--- The same for the eyes, with stairs and crouching smoothed.
---@param core CharacterCore
---@param into? Vec3
---@return Vec3
function View.eyePosition(core, into)
  return renderPoint(core, "eyes", lookBack(core).previousEye, core.state.eye, into)
end

--- The same for the rotation from the character's axes to the world's.
---@param core CharacterCore
---@param into? Quat
---@return Quat
function View.renderTilt(core, into)
  local tilt = tiltOf(core)
  into = tilt and Quaternion.between(tilt.from, tilt.to, core.sim.alpha, tableToFill(into))
    or Quaternion.ofAxes(Axes.of(core.state), tableToFill(into))
  for _, correction in ipairs(correctionsOf(core)) do
    local share = shareLeft(core, correction)
    if share > 0 then
      Quaternion.multiply(Quaternion.between(NO_TURN, correction.tilt, share, partTurn), into, 1, into)
    end
  end
  return into
end

--- The game's own turns show at once. A moving body's and a stick's are spread over the frames.
---@param core CharacterCore
---@return number yaw
---@return number pitch
function View.renderLook(core)
  local steered, _, back, turned = core.steered, lookBack(core)
  local yaw, pitch = core.state.yaw - (core.state.facing and 0 or turned) * back, core.state.pitch
  if steered and steered.tick == core.sim.ticks then
    yaw, pitch = yaw - steered.yaw * back, pitch - steered.pitch * back
  end
  return correctAngle(core, "yaw", yaw), max(-90.0, min(correctAngle(core, "pitch", pitch), 90.0))
end

--- The body's yaw for this frame.
---@param core CharacterCore
---@return number
function View.renderFacing(core)
  local state = core.state
  if not state.facing then
    return (View.renderLook(core))
  end
  local _, back, turned = lookBack(core)
  return correctAngle(core, "facing", state.facing - turned * back)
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
  return View.renderMiddle(character._core), View.renderTilt(character._core)
end

return View
