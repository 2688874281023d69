--- What the world's step does to a character: its carrier takes it along, and other bodies push or crush it.
require("characterController.noJit")()

local Capsule = require("characterController.internal.body.capsule")
local Carrier = require("characterController.internal.body.carrier")
local Crush = require("characterController.internal.body.crush")
local Departure = require("characterController.internal.body.departure")
local Facing = require("characterController.internal.body.facing")
local Native = require("characterController.native")
local State = require("characterController.internal.body.state")
local Support = require("characterController.internal.body.support")
local isNearMovingBody = require("characterController.native").isNearMovingBody

local Riding = {}

local STILL = { x = 0, y = 0, z = 0 }

local drift = {}

--- Turns the character with a body, if `inheritRotation` says so.
---@param core CharacterCore
---@param surface Surface|false|nil The body's.
---@param turn number Degrees.
local function turnWith(core, surface, turn)
  if Support.rule(core, surface, "inheritRotation") == "yaw" then
    Facing.carry(core, turn)
  end
end

--- Moves the character as its ride has moved, or else by `drift`.
---@param core CharacterCore
---@param free boolean Whether it is in the air and holds nothing.
local function carry(core, free)
  local state = core.state
  local ride, shove = state.ride, state.shove
  -- stylua: ignore
  local dx, dy, dz, turn, crusher, squeezes, push, deflection, heldBack = Native.ride(
    core.sim.world, core.id, core.config, state, core.surface and Capsule.slopeLimit(core),
    ride, ride and ride.id == state.held, free and drift or nil, core.context.paused, shove and shove.by
  )
  if dx ~= 0 or dy ~= 0 or dz ~= 0 then
    Capsule.carry(core, dx, dy, dz)
  end
  if ride then
    ride.turn = turn
    turnWith(core, ride.id ~= state.support and Support.surfaceOf(core, ride.id) or core.surface, turn)
  end
  if heldBack then
    core.heldBack = heldBack
  end
  if deflection then
    local dt = core.context.dt
    state.deflection = { x = deflection.x / dt, y = deflection.y / dt, z = deflection.z / dt }
    State.unsettle(core)
  end
  Crush.note(core, crusher, squeezes, push)
end

--- A body that has been teleported, disabled, removed or replaced takes nobody along to its new place.
---@param core CharacterCore
local function allowForTeleports(core)
  local state, world = core.state, core.sim.world
  if state.support and not Support.isIntact(core) then
    Support.forget(core)
  elseif Carrier.hasLeapt(core) then
    -- No move finds such a body again, so it is followed from its new place through its last step.
    Carrier.read(core)
    local ride = state.ride
    if ride and not core.context.paused then
      ride.position, ride.rotation = Native.poseInStep(world, ride.id, 0)
    end
  end
end

--- Whether a step can do or undo anything to the character even with no moving body near it.
---@param core CharacterCore
---@return boolean
function Riding.isBound(core)
  local state = core.state
  local isCarried = state.ride or state.departure or state.held or state.deflection or core.sim.byId[state.support]
  return (isCarried or state.squeezes or state.crushed or state.shove or state.weight) ~= nil
end

--- Carries and pushes the character by the world's last step.
---@param core CharacterCore
---@param bodiesChanged boolean Whether one was added, removed, teleported or changed in place since the last tick.
function Riding.update(core, bodiesChanged)
  local state, sim = core.state, core.sim
  -- A prediction's copy has no body of its own to ask by.
  if not (bodiesChanged or sim.predicting or Riding.isBound(core) or isNearMovingBody(sim.world, core.id)) then
    return
  end
  if state.deflection then
    state.deflection = nil
  end
  local free, dt = not (state.support or state.held), core.context.dt
  if state.departure then
    Departure.update(core, state.departure, dt)
  elseif bodiesChanged and not free then
    allowForTeleports(core)
    Support.readSurface(core)
  end
  if state.departure then
    drift.x, drift.y, drift.z = Departure.drift(core, state.departure, dt)
  elseif free or state.noclip then
    local frame = Carrier.frame(state) or STILL
    drift.x, drift.y, drift.z = frame.x * dt, frame.y * dt, frame.z * dt
  end
  if state.noclip then
    Capsule.shift(core, drift.x, drift.y, drift.z)
  else
    carry(core, free)
  end
  if state.ride or state.held or sim.byId[state.support] then
    Carrier.read(core)
  end
end

return Riding
