--- A character's figures, for a HUD, a script or an animation. Each is worked out from the state when it is read.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Contacts = require("characterController.internal.body.contacts")
local Math = require("characterController.math")
local Probes = require("characterController.internal.body.probes")
local Support = require("characterController.internal.body.support")

local Stats = {}

local sqrt = math.sqrt

---@class Stats
---@field speed number m/s.
---@field horizontalSpeed number
---@field verticalSpeed number Positive upward.
---@field timeGrounded number Seconds since landing; 0 in the air.
---@field timeAirborne number Seconds of this flight; 0 on the ground.
---@field timeInMode number
---@field slopeAngle number Degrees, of the ground that it stands or slides on; 0 in the air.
---@field groundGap number Metres that it would fall; infinite with no ground within 100 m.
---@field forwardSpeed number This and the next two are relative to what carries the character, and along its facing.
---@field sideSpeed number Positive to the right.
---@field upSpeed number
---@field acceleration number m/s²: the size of the last tick's change of the whole velocity.
---@field forwardAcceleration number
---@field sideAcceleration number
---@field turnRate number Degrees a second of the body's own turning; positive to the left.
---@field distance number Metres that it has walked since the spawn.
---@field wallSide number Where the wall that it touches is: from -1 on its left to 1 on its right, and 0 with none.
---@field mode string
---@field grounded boolean
---@field crouching boolean

local REST = { x = 0.0, y = 0.0, z = 0.0 }

---@type table<string, fun(state: CharacterState, core: CharacterCore): number>
local FIGURES = {}

--- The last tick's velocity along the character's axes. Unlike `state.velocity`, it has that of root motion.
---@param state CharacterState
---@return number x
---@return number y
---@return number z
local function velocityOf(state)
  local velocity, spent = state.velocity, state.moves and state.moves.spent or REST
  return Axes.toLocal(state, velocity.x + spent.x, velocity.y + spent.y, velocity.z + spent.z)
end

function FIGURES.speed(state)
  local x, y, z = velocityOf(state)
  return sqrt(x * x + y * y + z * z)
end

function FIGURES.horizontalSpeed(state)
  local x, _, z = velocityOf(state)
  return sqrt(x * x + z * z)
end

function FIGURES.verticalSpeed(state)
  return (select(2, velocityOf(state)))
end

function FIGURES.timeGrounded(state)
  return state.grounded and state.time - state.groundSince or 0
end

function FIGURES.timeAirborne(state)
  return state.airTime
end

function FIGURES.timeInMode(state)
  return state.time - state.modeSince
end

function FIGURES.slopeAngle(state)
  return state.support and math.deg(Math.acos(math.min(state.ground.ny, 1))) or 0
end

function FIGURES.groundGap(state, core)
  if state.support then
    return 0
  end
  local hit = Probes.ground(core)
  return hit and hit.distance or math.huge
end

--- The velocity relative to what carries the character, belt included, along its axes.
---@param core CharacterCore
---@return number x
---@return number y
---@return number z
local function ownVelocity(core)
  local carriedX, carriedY, carriedZ = Support.velocity(core)
  local x, y, z = velocityOf(core.state)
  return x - carriedX, y - carriedY, z - carriedZ
end

--- The last tick's, along the character's axes.
---@param core CharacterCore
---@return number x
---@return number y
---@return number z
local function acceleration(core)
  local state, dt = core.state, core.context.dt
  if state.past.velocityChangedAt ~= state.time then
    return 0.0, 0.0, 0.0
  end
  local before, x, y, z = state.past, velocityOf(state)
  local beforeX, beforeY, beforeZ = Axes.toLocal(state, before.x, before.y, before.z)
  return (x - beforeX) / dt, (y - beforeY) / dt, (z - beforeZ) / dt
end

--- The level part of a vector, as the body has it.
---@param state CharacterState
---@return number forward
---@return number right
local function alongFacing(state, x, _, z)
  local faceX, faceZ = Axes.facing(state)
  return x * faceX + z * faceZ + 0.0, z * faceX - x * faceZ + 0.0
end

function FIGURES.forwardSpeed(state, core)
  return (alongFacing(state, ownVelocity(core)))
end

function FIGURES.sideSpeed(state, core)
  return (select(2, alongFacing(state, ownVelocity(core))))
end

function FIGURES.upSpeed(_, core)
  return (select(2, ownVelocity(core)))
end

function FIGURES.acceleration(_, core)
  local x, y, z = acceleration(core)
  return sqrt(x * x + y * y + z * z)
end

function FIGURES.forwardAcceleration(state, core)
  return (alongFacing(state, acceleration(core)))
end

function FIGURES.sideAcceleration(state, core)
  return (select(2, alongFacing(state, acceleration(core))))
end

function FIGURES.turnRate(state)
  return state.turnRate or 0
end

function FIGURES.distance(state)
  return state.past.distance
end

function FIGURES.wallSide(state, core)
  local wall = Contacts.wall(core)
  return wall and 0 - select(2, alongFacing(state, Axes.normalOf(state, wall))) or 0
end

--- What an animation needs to choose a pose. They are no numbers, so `pairs` leaves them out for a HUD's sake.
local STATES = { mode = true, grounded = true, crouching = true }

-- A key that no script can name.
local OWNER = {}

local Figures = {}

function Figures.__index(stats, name)
  local core = stats[OWNER]
  if STATES[name] then
    return core.state[name]
  end
  Check.choice("stats", name, FIGURES)
  return FIGURES[name](core.state, core)
end

function Figures.__newindex()
  Check.fail("stats are read-only")
end

function Figures.__pairs(stats)
  return function(_, last)
    local name = next(FIGURES, last)
    return name, name and stats[name]
  end
end

---@param core CharacterCore
---@return Stats
function Stats.new(core)
  return setmetatable({ [OWNER] = core }, Figures)
end

return Stats
