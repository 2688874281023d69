--- The extra velocity of a move. A belt, knockback and layered moves all go on top of the character's own velocity for
--- one resolve, and are taken out of it again, so that they work in every mode and model and leave nothing behind.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Footing = require("characterController.internal.body.footing")
local Knockback = require("characterController.internal.body.knockback")
local Math = require("characterController.math")
local MoveOptions = require("characterController.internal.body.moveOptions")
local Moves = require("characterController.internal.body.moves")
local Plane = require("characterController.internal.body.plane")
local Support = require("characterController.internal.body.support")

local Extra = {}

-- m/s away from the ground under which a layered move does not lift a weightless character off it.
local PARTING = 1e-3

-- Every move fills these, so that a tick makes no garbage. They are along the character's axes.
local own = { x = 0.0, y = 0.0, z = 0.0 } -- The velocity that the extra one goes on top of.
local layered = { x = 0.0, y = 0.0, z = 0.0 } -- The part of the layered moves,
local shoved = { x = 0.0, z = 0.0 } -- and that of the belt and the knockback.
local extra = { x = 0.0, y = 0.0, z = 0.0 } -- Their sum, which the resolve changes into what obstacles left of it.

--- Takes away the character's own velocity, or its level part, for a layered move that replaces it.
---@param state CharacterState
---@param mix Mix
function Extra.dropOwnVelocity(state, mix)
  local motion = state.motion
  motion.x, motion.y, motion.z = 0.0, mix == "replace" and 0.0 or motion.y, 0.0
  state.knockback = state.grounded and state.knockback or nil
end

--- Plays the layered moves. The ground takes a rise that only keeps up with it, or that gravity undoes. A move that
--- lifts the character off the ground bears its weight in the ground's place, until it has a rise or fall of its own.
---@param core CharacterCore
---@param dt number
---@param gravityScale number
---@return boolean aloft
local function playMoves(core, dt, gravityScale)
  local state, x, y, z = core.state, Moves.play(core, dt, shoved)
  local ground, moves = state.ground, state.moves
  ---@cast moves Moves
  local lifts = Moves.anyLifts(moves)
  local aloft = lifts and moves.aloft and state.motion.y == 0 and not state.support
  y, x, z = y / dt, Plane.confine(core, x / dt, z / dt)
  if state.grounded and state.motion.y <= 0 then
    local parting = math.min(y, y + (x * ground.nx + z * ground.nz) / ground.ny)
    local parts = parting > (lifts and 0 or Footing.tickOfGravity(core, gravityScale)) + PARTING
    y, aloft = parts and y or 0.0, lifts and parts
  end
  layered.x, layered.y, layered.z, moves.aloft = x, y, z, aloft or nil
  return aloft or false
end

--- Sums the extra velocity of a move, and returns that move's arguments as a replacing layered move leaves them.
---@param core CharacterCore
---@param dt number
---@param x number
---@param z number
---@param options FullMoveOptions
---@return Vec3 extra
---@return number x
---@return number z
---@return FullMoveOptions options
function Extra.gather(core, dt, x, z, options)
  local state = core.state
  dt, x, z = Check.number("dt", dt, 0), Plane.confine(core, Check.number("x", x), Check.number("z", z))
  local replacing = Moves.replacing(state)
  if replacing then
    Extra.dropOwnVelocity(state, replacing.mix)
    x, z, options = 0.0, 0.0, replacing.mix == "replace" and MoveOptions.weightless(core) or options
  end
  own.x, own.y, own.z, layered.x, layered.y, layered.z = x, state.motion.y, z, 0.0, 0.0, 0.0
  local beltX, beltZ = Support.conveyor(core)
  local knockX, knockZ = Knockback.fade(core, dt)
  shoved.x, shoved.z = Plane.confine(core, beltX + knockX, beltZ + knockZ)
  if state.moves and dt > 0 and playMoves(core, dt, options.gravityScale) then
    options = MoveOptions.weightless(core, options.airControl)
  end
  extra.x, extra.y, extra.z = shoved.x + layered.x, layered.y, shoved.z + layered.z
  return extra, x, z, options
end

--- Takes in what the resolve made of it.
---@param core CharacterCore
---@param wall? Hit
---@param dt number
---@param dx number How far the character went.
---@param dz number
---@return number walked How far it went by its own doing or by layers. One whom a belt holds to a wall walks none.
---@return number x The whole velocity that was asked for.
---@return number y
---@return number z
function Extra.settle(core, wall, dt, dx, dz)
  local state = core.state
  if wall and state.knockback then
    local nx, _, nz = Axes.normalOf(state, wall)
    Knockback.meetWall(state.knockback, Plane.align(core, nx, nz))
  end
  if state.moves then
    local velocity = state.moves.velocity
    velocity.x, velocity.y, velocity.z = extra.x - shoved.x, extra.y, extra.z - shoved.z
  end
  local x, z = own.x + layered.x, own.z + layered.z
  local wentX, wentZ = dx - shoved.x * dt, dz - shoved.z * dt
  local walked = math.sqrt(math.min(wentX * wentX + wentZ * wentZ, (x * x + z * z) * dt * dt))
  return walked, x + shoved.x, own.y + layered.y, z + shoved.z
end

--- The level speed that the last move was asked for, without the layered moves', which no ramp may turn into a flight.
---@return number
function Extra.unlayeredSpeed()
  return Math.length(own.x + shoved.x, own.z + shoved.z)
end

return Extra
