--- Pushes the dynamic bodies that a move ran into. While it does, `state.push` is the velocity that they hold back, and
--- `state.lifted` the upward speed that those overhead have left the character.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Carrier = require("characterController.internal.body.carrier")
local Check = require("characterController.internal.base.check")
local Native = require("characterController.native")

local Push = {}

-- Metres a second at which a body gives way. Starting takes more than keeping on, so that `blocked` cannot flicker.
local STARTS_YIELDING, KEEPS_YIELDING = 0.05, 0.01

-- Metres within which a body counts as touched.
local REACH = 0.005

-- The upward part of a normal under which a body is a ceiling, and over which it is more of the ground.
local OVERHEAD, UNDERFOOT = -0.5, 0.95

-- Metres within which a body rests on the head, and how many times as high as it must standing up tosses it.
local ON_THE_HEAD, TOSS_MARGIN = 0.03, 1.25

-- The values that `touches` has for each body: its id, and the normal's components.
local VALUES_EACH = 4

-- Scratch space, with no meaning between calls.
local normal, wanted, touches = {}, {}, {}

---@param core CharacterCore
---@param at integer Where the body is in `touches`.
---@param dt number
---@return number? x The direction of the push, in world space; nil if there was none.
---@return number y
---@return number z
---@return number speed The body's along it.
local function pushTouched(core, at, dt)
  local state, settings, id = core.state, core.settings, touches[at]
  local up, ground = state.axes and state.axes.y or nil, Carrier.frame(state)
  local mass = id == state.support and 0 or settings.pushMass
  normal.x, normal.y, normal.z = touches[at + 1], touches[at + 2], touches[at + 3]
  return Native.pushBody(core.sim.world, id, normal, up, wanted, ground, mass, settings.pushForce, dt, core.id)
end

--- The move lost all its velocity into the body. This gives back as much as the body has.
---@param state CharacterState
local function keepPace(state, dx, dz, asked, speed)
  local motion, pace = state.motion, math.max(0, math.min(speed, asked))
  -- Knockback and layered moves are kept apart from `motion`, and have been spent on the body.
  local gain = (state.knockback or state.moves) and 0 or math.max(pace - motion.x * dx - motion.z * dz, 0)
  motion.x, motion.z = motion.x + dx * gain, motion.z + dz * gain
  state.push = state.push or {}
  state.push.x, state.push.z = dx * (asked - pace), dz * (asked - pace)
end

--- Fills `touches` with the dynamic bodies that are touched with a normal whose upward part is in a range.
---@param core CharacterCore
---@param reach number
---@param lowest number
---@param highest number
---@param except? string
---@return integer free The place after the last of them.
local function listTouched(core, reach, lowest, highest, except)
  local free = 1
  for at = 1, VALUES_EACH * Native.findTouched(core.sim.world, core.id, reach, touches), VALUES_EACH do
    local id, x, y, z = touches[at], touches[at + 1], touches[at + 2], touches[at + 3]
    local _, upward = Axes.toLocal(core.state, x, y, z)
    if id ~= except and upward >= lowest and upward <= highest then
      touches[free], touches[free + 1], touches[free + 2], touches[free + 3] = id, x, y, z
      free = free + VALUES_EACH
    end
  end
  return free
end

--- The same after a move. The hit that it reported comes last, and stands for its body.
---@param core CharacterCore
---@param reported Hit
---@param lowest number
---@param highest number
---@return integer last Where that is in `touches`.
local function listMet(core, reported, lowest, highest)
  local id, _, _, _, x, y, z = Native.unpackHit(reported)
  local last = listTouched(core, REACH, lowest, highest, id)
  touches[last], touches[last + 1], touches[last + 2], touches[last + 3] = id, x, y, z
  return last
end

--- Pushes every dynamic body that a move has ended against. The one that is most in the way sets the pace.
---@param core CharacterCore
---@param wall Hit The one in `state.wall`.
---@param x number The velocity that the move was asked for, along the character's axes.
---@param z number
---@param dt number
---@return boolean yields Whether a body gives way, so that the character is not blocked.
function Push.against(core, wall, x, z, dt)
  local state = core.state
  if not Native.isNearLooseBody(core.sim.world, core.id, state.wall.id) then
    state.push = nil
    return false
  end
  local last = listMet(core, wall, OVERHEAD, UNDERFOOT)
  wanted.x, wanted.y, wanted.z = Axes.toWorld(state, x, 0.0, z)
  local asked, wayX, wayZ, pace = -math.huge, 0, 0, nil
  for at = 1, last, VALUES_EACH do
    local dx, dy, dz, speed = pushTouched(core, at, dt)
    if dx then
      local alongX, _, alongZ = Axes.toLocal(state, dx, dy, dz)
      if x * alongX + z * alongZ >= asked then
        asked, wayX, wayZ, pace = x * alongX + z * alongZ, alongX, alongZ, speed
      end
    end
  end
  if not pace then
    state.push = nil
    return false
  end
  -- Whether a first push moves the body shows only after the world's next step.
  local first = not (state.push or state.blocked)
  keepPace(state, wayX, wayZ, asked, pace)
  return first or pace > (state.blocked and STARTS_YIELDING or KEEPS_YIELDING)
end

--- The upward speed at which a move met a ceiling. A first touch loses only the rest of the tick, so that a jump keeps
--- its height; a longer one loses speed as the time passes, so that nobody hangs under a body.
---@param core CharacterCore
---@param speed number At the start of the move.
---@param rise number How far it rose.
---@param dt number
---@param gravityScale number
---@return number
local function speedAtCeiling(core, speed, rise, dt, gravityScale)
  local _, pull = Native.gravityOf(core.sim.world, core.config, core.state)
  if core.state.lifted then
    return math.max(speed + pull * gravityScale * dt, 0)
  end
  return math.sqrt(math.max(speed * math.abs(speed) + 2 * pull * gravityScale * rise, 0))
end

--- Lifts every dynamic body that the head has met, and gives the character back the speed that they leave it.
---@param core CharacterCore
---@param ceiling Hit
---@param speed number The upward speed at the start of the move.
---@param rise number How far it rose.
---@param dt number
---@param gravityScale number
---@return boolean yields Whether it keeps most of its speed, so that it has not bonked.
function Push.overhead(core, ceiling, speed, rise, dt, gravityScale)
  local state, settings = core.state, core.settings
  if not (core.context.dynamic > 0 and Native.isNearLooseBody(core.sim.world, core.id, ceiling.id)) then
    state.lifted = nil
    return false
  end
  local last = listMet(core, ceiling, -math.huge, OVERHEAD)
  local up, met = state.axes and state.axes.y or nil, speedAtCeiling(core, speed, rise, dt, gravityScale)
  local kept, lifted, mass, force = met, state.lifted or 0, settings.pushMass, settings.pushForce
  -- The reported one goes first: if that is fixed, nothing is lifted.
  for at = last, 1, -VALUES_EACH do
    if kept > 0 then
      kept = Native.liftBody(core.sim.world, touches[at], up, Carrier.frame(state), kept, lifted, mass, force, dt)
    end
  end
  state.lifted = kept > 0 and kept or nil
  state.motion.y = state.lifted and not state.grounded and kept or state.motion.y
  return kept > met / 2
end

--- Tosses up the light bodies on the head, if they are all that keeps the capsule from growing to this size. It can
--- then grow under them.
---@param core CharacterCore
---@param radius number
---@param height number
function Push.toss(core, radius, height)
  local state, settings, world = core.state, core.settings, core.sim.world
  local free = core.context.dynamic > 0
    and height > state.height
    and listTouched(core, ON_THE_HEAD, -math.huge, OVERHEAD)
  if not free or free == 1 then
    return
  end
  local filter, light, masses = Capsule.filter(core), {}, {}
  for at = 1, free - 1, VALUES_EACH do
    local id = touches[at]
    local mass = select(3, Native.measureBody(world, id))
    if mass and mass <= Native.LIGHT_SHARE * settings.pushMass then
      light[#light + 1], masses[id], filter.ignore[id] = id, mass, true
    end
  end
  if light[1] and not world:overlapCapsule(state.position, radius, height, filter) then
    local _, fall = Axes.toLocal(state, Check.vector("gravity", world:getGravity()))
    local speed, up =
      math.sqrt(2 * math.max(-fall, 1) * (height - state.height) * TOSS_MARGIN), state.axes and state.axes.y
    for _, id in ipairs(light) do
      local thrust = speed * (1 + masses[id] / settings.pushMass)
      Native.liftBody(world, id, up, Carrier.frame(state), thrust, 0, settings.pushMass, settings.pushForce, 0)
    end
  end
end

return Push
