--- A launch: a velocity that is set, and so is the same whatever the character was doing.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Footing = require("characterController.internal.body.footing")
local Memo = require("characterController.internal.base.memo")
local Mover = require("characterController.internal.body.mover")
local Moves = require("characterController.internal.body.moves")
local Plane = require("characterController.internal.body.plane")
local State = require("characterController.internal.body.state")
local Support = require("characterController.internal.body.support")
local gravityOf = require("characterController.native").gravityOf

local Launch = {}

---@class LaunchOptions
---@field coast? number Seconds for which air control is off. Until the landing by default, or none with `keep`.
---@field keep? "horizontal" Sets only the part along `up`.

--- A velocity along the character's axes. Without `x` and `z`, the level part is kept.
---@class Launch
---@field x? number
---@field y number
---@field z? number
---@field coast? number
---@field skims? true Whether it goes along the ground rather than up from it.

local OPTIONS, NONE = { coast = true, keep = true }, {}

-- The share of the speed under which a rise is rounding, such as turned axes leave of a level velocity.
local TRACE = 1e-9

-- m/s away from the ground under which a launch only skims it: a hop of 2.5 cm.
local LEAST_PARTING = 1

---@return number y
local function withoutTrace(x, y, z)
  return math.abs(y) > (math.abs(x) + math.abs(z)) * TRACE and y or 0.0
end

--- Checks the arguments of `Character:launch`, and changes nothing.
---@param core CharacterCore
---@param velocity any
---@param options any
---@return Launch
function Launch.read(core, velocity, options)
  local x, y, z = Axes.toLocal(core.state, Check.vector("velocity", velocity, State.MOST_TRAVEL * core.sim.tickRate))
  options = Check.default(options, NONE)
  Check.keys("options", options, OPTIONS)
  local coast = options.coast ~= nil and Check.number("options.coast", options.coast, 0) or nil
  y = withoutTrace(x, y, z)
  if options.keep == nil then
    local ground = core.state.ground
    local skims = core.state.grounded and y + math.min((x * ground.nx + z * ground.nz) / ground.ny, 0) < LEAST_PARTING
    return { x = x, y = y, z = z, coast = coast or Footing.UNTIL_LANDING, skims = skims or nil }
  elseif options.keep ~= "horizontal" then
    Check.fail(Check.mismatch("options.keep", '"horizontal"', options.keep))
  end
  return { y = y, coast = coast }
end

--- The launch that the surface underfoot gives, if any. A face that is too steep to land on gives none.
---@param core CharacterCore
---@return Launch?
function Launch.ofSurface(core)
  local state, speed = core.state, core.surface and core.surface.bounce or 0
  local isGentle = state.sliding and state.ground.ny > Memo.slopeCosine(core.settings.maxSlopeAngle)
  return speed > 0 and (state.grounded or isGentle) and { y = speed + 0.0 } or nil
end

--- A swimmer or a flyer may never land, so its coast lasts as long as the throw would over level ground.
---@param core CharacterCore
---@param launch Launch
---@return number? seconds
local function coastOf(core, launch)
  if launch.coast ~= Footing.UNTIL_LANDING or not core.mode.endsFlight then
    return launch.coast
  end
  local _, gravity = gravityOf(core.sim.world, core.config, core.state)
  return launch.y * gravity < 0 and math.min(-2 * launch.y / gravity, launch.coast) or nil
end

--- Sets the velocity of a character that has left the ground.
---@param core CharacterCore
---@param launch Launch
function Launch.start(core, launch)
  local state, coast = core.state, coastOf(core, launch)
  local motion = state.motion
  Moves.interrupt(core, launch.x and Moves.REPLACING or Moves.WEIGHTLESS)
  if launch.x then
    Mover.stop(core)
    motion.x, motion.z = Plane.confine(core, launch.x, launch.z)
  end
  motion.y, state.updraught, state.lifted, state.push = launch.y, nil, nil, nil
  state.coastUntil, state.skims = coast and state.time + coast, launch.skims
  -- Neither letting go of the button nor an earlier press may change the flight.
  Footing.endJump(state)
  state.input.pressedAt.jump, state.input.queued.jump = nil, nil
  Mover.publish(core)
end

--- Gives the character a whole velocity in world space, as if it had come by it itself: it keeps its mode and its air
--- control, and stays on the ground unless the velocity rises from that.
---@param core CharacterCore
---@param velocity Vec3
function Launch.assume(core, velocity)
  local state, motion = core.state, core.state.motion
  local x, y, z = Axes.toLocal(state, velocity.x + 0.0, velocity.y + 0.0, velocity.z + 0.0)
  Moves.interrupt(core, Moves.REPLACING)
  Mover.stop(core)
  local _, carried = Support.velocity(core)
  if state.grounded and withoutTrace(math.abs(x) + math.abs(carried), y - carried, z) > 0 then
    Footing.liftOff(core)
    Footing.endJump(state)
  end
  local groundX, groundY, groundZ = Support.velocity(core)
  motion.x, motion.z = Plane.confine(core, x - groundX, z - groundZ)
  motion.y = state.grounded and 0.0 or y - groundY
  Mover.publish(core)
end

return Launch
