--- Pushes the dynamic body that a move ran into. While it does, `state.push` is the velocity that the body holds back.
local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Native = require("characterController.native")

local Push = {}

-- Metres a second at which a body gives way. Starting takes more than keeping on, so that `blocked` cannot flicker.
local STARTS_YIELDING, KEEPS_YIELDING = 0.05, 0.01

-- Metres within which a body counts as touched.
local REACH = 0.005

local normal, wanted, heading, resolveState = {}, {}, {}, {}

---@param core CharacterCore
---@param hit Hit
---@param dt number
---@return number? x The direction of the push, in world space; nil if there was none.
---@return number y
---@return number z
---@return number speed The body's along it.
local function pushHit(core, hit, dt)
  local state, settings = core.state, core.settings
  local id, _, _, _, nx, ny, nz = Native.unpackHit(hit)
  local up, ground = state.axes and state.axes.y or nil, state.ride and state.ride.velocity or nil
  local mass = id == state.support and 0 or settings.pushMass
  normal.x, normal.y, normal.z = nx, ny, nz
  return Native.pushBody(core.sim.world, id, normal, up, wanted, ground, mass, settings.pushForce, dt, core.id)
end

--- A move reports one wall. This finds what stands in the way along that one, such as a crate in a corridor.
---@param core CharacterCore
---@param wall Hit
---@return Hit?
local function alongside(core, wall, x, z)
  local nx, _, nz = Axes.normalOf(core.state, wall)
  local along = z * nx - x * nz
  if math.abs(along) < STARTS_YIELDING then
    return nil
  end
  heading.x, heading.y, heading.z = Axes.toWorld(core.state, -nz * along, 0.0, nx * along)
  resolveState.world, resolveState.grounded = core.sim.world, core.state.grounded
  local hit = Native.castWalls(core.state.position, heading, REACH, Capsule.config(core), resolveState, core.id)
  resolveState.world = nil
  return hit
end

--- The move lost all its velocity into the body. This gives back as much as the body has.
---@param state CharacterState
local function keepPace(state, dx, dz, asked, speed)
  local motion, pace = state.motion, math.max(0, math.min(speed, asked))
  -- Knockback is kept apart from `motion`, and has been spent on the body.
  local gain = state.knockback and 0 or math.max(pace - motion.x * dx - motion.z * dz, 0)
  motion.x, motion.z = motion.x + dx * gain, motion.z + dz * gain
  state.push = state.push or {}
  state.push.x, state.push.z = dx * (asked - pace), dz * (asked - pace)
end

--- Pushes what stopped a move, if that is dynamic.
---@param core CharacterCore
---@param wall Hit
---@param x number The velocity that the move was asked for, along the character's axes.
---@param z number
---@param dt number
---@return boolean yields Whether a body gives way, so that the character is not blocked.
function Push.against(core, wall, x, z, dt)
  local state = core.state
  wanted.x, wanted.y, wanted.z = Axes.toWorld(core.state, x, 0.0, z)
  local dx, dy, dz, speed = pushHit(core, wall, dt)
  local other = not dx and alongside(core, wall, x, z)
  if other then
    dx, dy, dz, speed = pushHit(core, other, dt)
  end
  if not dx then
    state.push = nil
    return false
  end
  -- Whether a first push moves the body shows only after the world's next step.
  local first = not (state.push or state.blocked)
  local alongX, _, alongZ = Axes.toLocal(core.state, dx, dy, dz)
  keepPace(state, alongX, alongZ, x * alongX + z * alongZ, speed)
  return first or speed > (state.blocked and STARTS_YIELDING or KEEPS_YIELDING)
end

return Push
