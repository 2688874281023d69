--- Keeps a character's state in step with the ground that it has or lacks, and raises the events for it. Only this
--- module starts and ends a jump or coyote time; `movement.jump` decides when.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Carrier = require("characterController.internal.body.carrier")
local Contacts = require("characterController.internal.body.contacts")
local Departure = require("characterController.internal.body.departure")
local Events = require("characterController.internal.body.events")
local Knockback = require("characterController.internal.body.knockback")
local Support = require("characterController.internal.body.support")
local View = require("characterController.internal.body.view")
local gravityOf = require("characterController.native").gravityOf
local unpackHit = require("characterController.native").unpackHit

local Footing = {}

--- Metres. A smaller break in the ground is a seam or a crease, not a step.
local LOWEST_STEP = 0.02
Footing.LOWEST_STEP = LOWEST_STEP

--- Seconds of a coast that no time ends. It is finite, as a snapshot holds only such numbers.
Footing.UNTIL_LANDING = 1e300

--- The upward speed that gravity takes away in a tick. A slower rise does not leave the ground.
---@param core CharacterCore
---@param gravityScale number
---@return number
function Footing.tickOfGravity(core, gravityScale)
  local _, gravity = gravityOf(core.sim.world, core.config, core.state)
  return -gravity * gravityScale * core.context.dt
end

--- The character rises from a jump, which can be cut until it ends.
---@param state CharacterState
---@param speed number
---@param slopeRise? number
function Footing.startJump(state, speed, slopeRise)
  state.motion.y, state.jumping, state.slopeRise, state.coyote = speed, true, slopeRise, false
end

---@param state CharacterState
function Footing.endJump(state)
  state.jumping, state.slopeRise = false, nil
end

---@param state CharacterState
function Footing.endCoyoteTime(state)
  state.coyote = false
end

--- For a character that a mode hands back: one that stands gets coyote time at its next edge, whatever the mode took.
---@param state CharacterState
function Footing.handBack(state)
  state.coyote = state.coyote or (state.grounded and state.motion.y <= 0)
end

--- Gives back the air jumps and whatever else is counted until a landing.
---@param state CharacterState
function Footing.refill(state)
  state.airUses, state.tucked = nil, nil
end

--- For when a flight ends in something other than a landing, which may then never come.
---@param state CharacterState
function Footing.endEndlessCoast(state)
  state.coastUntil = state.coastUntil ~= Footing.UNTIL_LANDING and state.coastUntil or nil
end

---@param state CharacterState
local function loseFooting(state)
  if state.grounded then
    Knockback.takeOff(state)
    state.grounded, state.groundSince = false, state.time
  end
end

--- One that holds a body goes on with that, and any other takes the support's velocity into the air.
---@param core CharacterCore
local function leaveSupport(core)
  local state = core.state
  local moving = state.ride and state.ride.id or core.surface and core.surface.conveyor and state.support
  local handsOn = moving and Support.isIntact(core)
  local material = moving == state.support and state.ground.material or nil
  local x, y, z = Support.velocity(core)
  loseFooting(state)
  Support.change(core, false)
  if state.held then
    Carrier.rebase(state, x, y, z)
  elseif handsOn then
    Departure.start(core, moving --[[@as string]], material, x, y, z)
  end
end

--- The character is in the air from now on, and keeps its coyote time.
---@param core CharacterCore
function Footing.walkOff(core)
  local state = core.state
  if state.support then
    leaveSupport(core)
  end
  loseFooting(state)
  state.sliding = false
end

--- Lets go of the body that a mode holds, which hands on its velocity as a support does.
---@param core CharacterCore
function Footing.letGo(core)
  local state = core.state
  local ride, x, y, z = state.ride, Carrier.velocity(state)
  state.held = nil
  Carrier.read(core)
  Carrier.announce(core)
  if state.support then
    Carrier.rebase(state, x, y, z)
  elseif ride and Support.exists(core.sim.world, ride.id) then
    Departure.start(core, ride.id, nil, x, y, z)
  end
end

--- The same with no coyote time, as after a launch.
---@param core CharacterCore
function Footing.liftOff(core)
  Footing.walkOff(core)
  Footing.endCoyoteTime(core.state)
end

---@param state CharacterState
local function land(state)
  state.grounded, state.groundSince, state.coyote, state.coastUntil = true, state.time, true, nil
  state.airTime = 0.0
  Footing.endJump(state)
  Footing.refill(state)
  Knockback.land(state)
end

--- Raises `stepped` if a contact lies above the last by more than the lesser of their two slopes explains.
---@param core CharacterCore
local function noteStep(core, x, y, z, nx, ny, nz)
  local state = core.state
  local last = state.ground
  local dx, dy, dz = Axes.toLocal(state, x - last.x, y - last.y, z - last.z)
  local height = dy + math.min((nx * dx + nz * dz) / ny, (last.nx * dx + last.nz * dz) / last.ny, 0)
  if height >= LOWEST_STEP then
    local event = Events.add(core, "stepped")
    event.height, event.id, event.material = height, state.support, last.material
  end
end

--- From here on its own velocity is relative to the ground that it has come down on, belt included.
---@param core CharacterCore
---@param x number The velocity that carried it until now.
---@param y number
---@param z number
local function board(core, x, y, z)
  local beltX, beltZ = Support.conveyor(core)
  Carrier.rebase(core.state, x - beltX, y, z - beltZ)
end

--- A launch along the ground goes on as knockback, less the way that its hop has covered. So it carries equally far at
--- any tick rate.
---@param core CharacterCore
---@param airTime number
local function skid(core, airTime)
  local motion, left = core.state.motion, math.max(1 - core.settings.externalDamping * airTime, 0)
  Knockback.add(core, motion.x * left, motion.z * left)
  motion.x, motion.z = 0.0, 0.0
end

--- Makes the body that a hit is on the support, or brings that up to date.
---@param core CharacterCore
---@param id string
---@param triangle? integer
---@param material? string
---@param moved boolean Whether a move found it.
local function takeSupport(core, id, triangle, material, moved)
  local ground = core.state.ground
  if id ~= core.state.support then
    Support.change(core, id, triangle, material)
    if moved then
      Contacts.noteGround(core)
    end
  elseif not core.placement then
    ground.triangle, ground.material = triangle, material
    Support.refresh(core)
  elseif triangle and (triangle ~= ground.triangle or material ~= ground.material) then
    Support.stepOn(core, triangle, material)
  end
end

--- Decides what ground does to the character: it walks on, slides or lands.
---@param core CharacterCore
---@param id string
---@param sliding boolean
---@param triangle? integer
---@param material? string
---@param fallSpeed? number
---@return boolean walksOn
local function meetGround(core, id, sliding, triangle, material, fallSpeed)
  local state = core.state
  local wasGrounded, wasSupported = state.grounded, state.support
  local airTime, oldX, oldY, oldZ, skids
  if not (wasGrounded and wasSupported) then
    airTime, oldX, oldY, oldZ = state.airTime, Carrier.velocity(state)
  end
  takeSupport(core, id, triangle, material, fallSpeed ~= nil)
  sliding = sliding or (core.surface and core.surface.slideOnly) or false
  if sliding then
    loseFooting(state)
    Footing.endCoyoteTime(state)
    Footing.endEndlessCoast(state)
  elseif not wasGrounded then
    skids, state.skims = state.skims and state.coastUntil and fallSpeed, nil
    land(state)
  end
  if sliding ~= state.sliding then
    state.sliding, core.barredWhile = sliding, "never"
  end
  if not wasSupported then
    board(core, oldX, oldY, oldZ)
  end
  if skids then
    skid(core, airTime)
  end
  if not wasGrounded and fallSpeed and not sliding then
    local _, lifting = Carrier.velocity(state)
    local speed = math.max(fallSpeed + (lifting - oldY), 0.0)
    local event = Events.add(core, "landed")
    event.speed, event.id, event.material, event.airTime = speed, id, material, airTime
  end
  return wasGrounded and not sliding
end

--- Takes in a ground hit. The last five arguments describe the move that found it. A teleport leaves them out, and then
--- there is no `landed`.
---@param core CharacterCore
---@param hit Hit
---@param dx? number How far it moved.
---@param dy? number
---@param dz? number
---@param fallSpeed? number Its downward speed at the end.
---@param walked? number The level distance that was of its own doing.
function Footing.touch(core, hit, dx, dy, dz, fallSpeed, walked)
  local id, x, y, z, nx, ny, nz, sliding, triangle, material = unpackHit(hit)
  local state, walksOn, axes = core.state, true, nil
  local ground = state.ground
  -- More of the same plain ground leaves nothing to decide.
  if
    sliding
    or id ~= state.support
    or not (state.grounded and core.placement)
    or not core.unaided and (core.surface or state.axes)
    or triangle and (triangle ~= ground.triangle or material ~= ground.material)
  then
    walksOn, axes = meetGround(core, id, sliding, triangle, material, fallSpeed), state.axes
    if axes then
      nx, ny, nz = Axes.toLocal(state, nx, ny, nz)
    end
  end
  if walksOn then
    local past = state.past
    past.distance = past.distance + walked
    if dy ~= 0 or ny ~= 1 then
      View.noteWalk(core, dx, dy, dz, nx, ny, nz)
    end
    if y > ground.y + LOWEST_STEP or axes then
      noteStep(core, x, y, z, nx, ny, nz)
    end
  end
  ground.x, ground.y, ground.z, ground.nx, ground.ny, ground.nz = x, y, z, nx, ny, nz
end

return Footing
