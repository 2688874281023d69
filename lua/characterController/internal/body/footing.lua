--- Keeps a character's state in step with what its moves touch, and raises the events for it.
local Events = require("characterController.internal.body.events")
local Frame = require("characterController.movement.frame")
local Knockback = require("characterController.internal.body.knockback")
local Support = require("characterController.movement.support")
local unpackHit = require("characterController.native").unpackHit

local Footing = {}

-- Metres. A smaller break in the ground is a seam or a crease, not a step.
local LOWEST_STEP = 0.02

---@param state CharacterState
local function loseFooting(state)
  if state.grounded then
    Knockback.takeOff(state)
    state.grounded, state.groundSince = false, state.time
  end
end

--- The character is in the air from now on.
---@param character Character
function Footing.leave(character)
  local state = character.state
  if state.support then
    Support.inherit(character)
    Support.change(character, false)
  end
  loseFooting(state)
  state.sliding = false
end

---@param state CharacterState
local function land(state)
  state.grounded, state.groundSince, state.coyote, state.jumping = true, state.time, true, false
  state.airUses, state.coastUntil = nil, nil
  Knockback.land(state)
end

--- How far a contact lies above the last, by the lesser of their two slopes.
---@param character Character
---@return number
local function stepTo(character, x, y, z, nx, ny, nz)
  local last = character.state.ground
  local dx, dy, dz = Frame.toLocal(character, x - last.x, y - last.y, z - last.z)
  if dy < LOWEST_STEP then
    return 0
  end
  return dy + math.min((nx * dx + nz * dz) / ny, (last.nx * dx + last.nz * dz) / last.ny, 0)
end

--- From here on its own velocity is relative to the ground that it has come down on.
---@param character Character
local function board(character)
  local state = character.state
  local x, _, z = Support.velocity(character)
  state.motion.x, state.motion.z, state.inherited = state.motion.x - x, state.motion.z - z, nil
end

--- Moves the contact on, for a character that had footing and still has.
---@param character Character
---@param dy number How far the move rose.
---@param dip number How far the slope alone would have lowered it.
function Footing.walkOn(character, dy, dip, x, y, z, nx, ny, nz)
  local state = character.state
  local ground = state.ground
  -- The eye stays behind by the rise that the slope does not explain.
  state.eye = state.eye - dy - dip
  if y > ground.y + LOWEST_STEP or state.axes then
    local height = stepTo(character, x, y, z, nx, ny, nz)
    if height >= LOWEST_STEP then
      Events.emit(character, "stepped", { height = height, id = state.support })
    end
  end
  ground.x = x
  ground.y = y
  ground.z = z
  ground.nx = nx
  ground.ny = ny
  ground.nz = nz
end

--- Takes in a ground hit.
---@param character Character
---@param hit Hit
---@param dx number The move that ended on it, along the character's axes.
---@param dy number
---@param dz number
---@return boolean landed
function Footing.touch(character, hit, dx, dy, dz)
  local state = character.state
  local ground, wasGrounded, wasSupported = state.ground, state.grounded, state.support
  local id, x, y, z, nx, ny, nz, sliding = unpackHit(hit)
  if state.axes then
    nx, ny, nz = Frame.toLocal(character, nx, ny, nz)
  end
  if id ~= wasSupported then
    Support.change(character, id)
  elseif not character.stamp then
    Support.refresh(character)
  end
  sliding = sliding or (character.surface and character.surface.slideOnly) or false
  if sliding then
    loseFooting(state)
    state.coyote = false
  elseif not wasGrounded then
    land(state)
  end
  state.sliding = sliding
  if wasGrounded and not sliding then
    Footing.walkOn(character, dy, (nx * dx + nz * dz) / ny, x, y, z, nx, ny, nz)
  else
    ground.x, ground.y, ground.z, ground.nx, ground.ny, ground.nz = x, y, z, nx, ny, nz
  end
  if not wasSupported then
    board(character)
  end
  return state.grounded and not wasGrounded
end

--- Takes in a wall hit, or the lack of one.
---@param character Character
---@param hit? Hit
---@param stalled boolean Whether the move lost nearly all its speed.
function Footing.meetWall(character, hit, stalled)
  local state = character.state
  local blocked = hit and hit._blocked
  if hit and blocked and not state.blocked then
    Events.emit(character, "blocked", { id = hit.id, normal = hit.normal })
  end
  -- A wall that trembles, as a jammed crate does, goes on blocking and is not met anew.
  state.blocked = blocked or (stalled and state.blocked) or nil
end

return Footing
