--- Keeps a character's state in step with the ground that it has or lacks, and raises the events for it. Only this
--- module starts and ends a jump or coyote time; `movement.jump` decides when.
local Axes = require("characterController.internal.body.axes")
local Events = require("characterController.internal.body.events")
local Knockback = require("characterController.internal.body.knockback")
local Support = require("characterController.internal.body.support")
local unpackHit = require("characterController.native").unpackHit

local Footing = {}

--- Metres. A smaller break in the ground is a seam or a crease, not a step.
local LOWEST_STEP = 0.02
Footing.LOWEST_STEP = LOWEST_STEP

--- The character rises from a jump, which can be cut until it ends.
---@param state CharacterState
---@param speed number
function Footing.startJump(state, speed)
  state.motion.y, state.jumping, state.coyote = speed, true, false
end

---@param state CharacterState
function Footing.endJump(state)
  state.jumping = false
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
  state.airUses = nil
end

---@param state CharacterState
local function loseFooting(state)
  if state.grounded then
    Knockback.takeOff(state)
    state.grounded, state.groundSince = false, state.time
  end
end

--- The character is in the air from now on, and keeps its coyote time.
---@param core CharacterCore
function Footing.walkOff(core)
  local state = core.state
  if state.support then
    Support.inherit(core)
    Support.change(core, false)
  end
  loseFooting(state)
  state.sliding = false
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
    Events.emit(core, "stepped", { height = height, id = state.support })
  end
end

--- From here on its own velocity is relative to the ground that it has come down on.
---@param core CharacterCore
local function board(core)
  local state = core.state
  local x, _, z = Support.velocity(core)
  state.motion.x, state.motion.z, state.inherited = state.motion.x - x, state.motion.z - z, nil
end

--- Takes in a ground hit. The last four arguments describe the move that found it. A teleport leaves them out, and then
--- there is no `landed`.
---@param core CharacterCore
---@param hit Hit
---@param dx? number How far it moved.
---@param dy? number
---@param dz? number
---@param fallSpeed? number Its downward speed at the end.
function Footing.touch(core, hit, dx, dy, dz, fallSpeed)
  local state = core.state
  local ground, wasGrounded, wasSupported, since = state.ground, state.grounded, state.support, state.groundSince
  local id, x, y, z, nx, ny, nz, sliding = unpackHit(hit)
  if state.axes then
    nx, ny, nz = Axes.toLocal(state, nx, ny, nz)
  end
  if id ~= wasSupported then
    Support.change(core, id)
  elseif not core.placement then
    Support.refresh(core)
  end
  sliding = sliding or (core.surface and core.surface.slideOnly) or false
  if sliding then
    loseFooting(state)
    Footing.endCoyoteTime(state)
  elseif wasGrounded then
    -- The eyes stay behind by the rise that the slope does not explain.
    state.eye = state.eye - dy - (nx * dx + nz * dz) / ny
    if y > ground.y + LOWEST_STEP or state.axes then
      noteStep(core, x, y, z, nx, ny, nz)
    end
  else
    land(state)
  end
  state.sliding, ground.x, ground.y, ground.z, ground.nx, ground.ny, ground.nz = sliding, x, y, z, nx, ny, nz
  if not wasSupported then
    board(core)
  end
  if fallSpeed and not (wasGrounded or sliding) then
    local _, lifting = Support.velocity(core)
    Events.emit(core, "landed", { speed = math.max(fallSpeed + lifting, 0.0), id = id, airTime = state.time - since })
  end
end

return Footing
