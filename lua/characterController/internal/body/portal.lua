--- Takes a character's velocity through a teleport, turned about its `up`.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Data = require("characterController.internal.base.data")
local Footing = require("characterController.internal.body.footing")
local Knockback = require("characterController.internal.body.knockback")
local Mover = require("characterController.internal.body.mover")
local Support = require("characterController.internal.body.support")
local View = require("characterController.internal.body.view")

local Portal = {}

--- What a teleport takes away. The velocities are along the character's axes.
---@class Passage: Vec3 The whole velocity, but for the knockback.
---@field knockback? { x: number, z: number }
---@field flying boolean Whether it was off the ground, or about to be.
---@field airTime number
---@field jumping boolean
---@field slopeRise? number
---@field coastUntil? number
---@field skims? true

-- m/s. A smaller rise or fall is rounding.
local LEVEL = 1e-6

--- For just before the teleport.
---@param core CharacterCore
---@return Passage
function Portal.enter(core)
  local state = core.state
  local motion, x, y, z = state.motion, Support.velocity(core)
  local knockback = state.knockback
  if knockback and not state.grounded then
    x, z = x - knockback.x, z - knockback.z -- In the air it is part of the motion.
  end
  return {
    x = motion.x + x,
    y = motion.y + y,
    z = motion.z + z,
    knockback = Data.copy(knockback),
    flying = not state.grounded or motion.y > 0,
    airTime = state.airTime,
    jumping = state.jumping,
    slopeRise = state.slopeRise,
    coastUntil = state.coastUntil,
    skims = state.skims,
  }
end

--- For just after it. One who rises or falls goes on with that flight, even right over the ground.
---@param core CharacterCore
---@param passage Passage
---@param turn number Degrees.
function Portal.leave(core, passage, turn)
  local state = core.state
  local _, lifting = Support.velocity(core)
  if state.grounded and passage.flying and math.abs(passage.y - lifting) > LEVEL then
    Footing.liftOff(core)
  end
  local motion, carriedX, carriedY, carriedZ = state.motion, Support.velocity(core)
  local x, z = Axes.turn(passage.x, -passage.z, turn)
  motion.x, motion.y, motion.z = x - carriedX, state.grounded and 0.0 or passage.y - carriedY, z - carriedZ
  if passage.knockback then
    Knockback.add(core, Axes.turn(passage.knockback.x, -passage.knockback.z, turn))
  end
  if not state.grounded then
    state.airTime, state.coastUntil, state.skims = passage.airTime, passage.coastUntil, passage.skims
    if passage.jumping then
      Footing.startJump(state, motion.y, passage.slopeRise)
    end
  end
  Mover.publish(core)
  View.cut(core)
end

return Portal
