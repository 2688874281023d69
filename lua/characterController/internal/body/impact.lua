--- What passes between a character and the bodies round it once a step has carried and pushed everyone: it shoves the
--- characters that it was pushed into, takes the blows of loose bodies, and puts its weight on its support.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Mover = require("characterController.internal.body.mover")
local Native = require("characterController.native")
local Support = require("characterController.internal.body.support")

local Impact = {}

--- A character's weight on a dynamic body.
---@class Weight
---@field id string
---@field force Vec3
---@field arm Vec3 From the body's position to where it acts.

local NO_KNOCKBACK = { x = 0.0, z = 0.0 }

local carried, own, knocked, gravity, resolveState = {}, {}, {}, {}, {}

--- Moves a character as far as another's shove can take it.
---@param core CharacterCore
---@param hit Hit The way and the distance.
---@return Vec3 moved
function Impact.giveWay(core, hit)
  local _, _, _, _, x, y, z = Native.unpackHit(hit)
  local state, move = core.state, { x = x * hit.distance, y = y * hit.distance, z = z * hit.distance }
  resolveState.world = core.sim.world
  x, y, z = Native.shove(state.position, move, Capsule.config(core), resolveState, core.id)
  resolveState.world = nil
  Capsule.carry(core, x, y, z)
  core.aloof = false
  move.x, move.y, move.z = x, y, z
  return move
end

--- A push goes down a whole row within the tick, whatever the order of the ids. It moves each character once, and
--- leaves one that is crushed where it is.
---@param first CharacterCore
---@param push Vec3
local function shoveRow(first, push)
  local sim, row, moves = first.sim, { first }, { [first] = push }
  for _, core in ipairs(row) do
    for _, hit in ipairs(Native.findShoved(sim.world, core.id, moves[core]) or {}) do
      local other = sim.byId[hit.id] and sim.byId[hit.id]._core
      if other and not (moves[other] or other.state.noclip or other.state.crushed) then
        row[#row + 1], moves[other], other.pushed = other, Impact.giveWay(other, hit), nil
      end
    end
  end
end

---@param core CharacterCore
---@param push? Vec3
local function takeBlows(core, push)
  local state, motion = core.state, core.state.motion
  local knockback = state.knockback or NO_KNOCKBACK
  local apart = state.grounded and knockback or NO_KNOCKBACK
  carried.x, carried.y, carried.z = Axes.toWorld(state, Support.velocity(core))
  own.x, own.y, own.z = Axes.toWorld(state, motion.x + apart.x, motion.y, motion.z + apart.z)
  knocked.x, knocked.y, knocked.z = Axes.toWorld(state, knockback.x, 0.0, knockback.z)
  local world, dt = core.sim.world, core.context.dt
  local x, y, z = Native.takeBlows(world, core.id, carried, own, knocked, push, state.grounded, dt, state.squeezes)
  if x ~= 0 or y ~= 0 or z ~= 0 then
    Mover.addVelocity(core, x, y, z)
  end
end

--- Ground that is stood on bears all of the character's gravity, and ground that is slid down the part across it.
---@param core CharacterCore
---@return number x
---@return number y
---@return number z
local function gravityBorne(core)
  local state, ground = core.state, core.state.ground
  local x, y, z = Native.gravityOf(core.sim.world, core.config, state)
  if state.grounded then
    return Axes.toWorld(state, x, y, z)
  end
  local across = state.sliding and math.min(x * ground.nx + y * ground.ny + z * ground.nz, 0) or 0
  return Axes.toWorld(state, ground.nx * across, ground.ny * across, ground.nz * across)
end

---@param core CharacterCore
local function weigh(core)
  local state = core.state
  gravity.x, gravity.y, gravity.z = gravityBorne(core)
  local x, y, z, armX, armY, armZ =
    Native.weighCharacter(core.sim.world, core.id, state.ground, gravity, core.context.dt)
  if not x then
    state.weight = nil
    return
  end
  local weight = state.weight or { force = {}, arm = {} }
  local force, arm = weight.force, weight.arm
  force.x, force.y, force.z, arm.x, arm.y, arm.z = x, y, z, armX, armY, armZ
  state.weight, weight.id = weight, state.support --[[@as string]]
end

---@param core CharacterCore
function Impact.update(core)
  local state, context, push = core.state, core.context, core.pushed
  if push then
    core.pushed = nil
    if not core.sim.replayed and Native.findShoved(core.sim.world, core.id, push) then
      shoveRow(core, push)
    end
  end
  if
    context.dynamic > 0
    and not (context.paused or state.noclip)
    and Native.isNearLooseBody(core.sim.world, core.id)
  then
    takeBlows(core, push)
  end
  if not context.paused and (state.weight or state.ride and state.ride.dynamic) then
    weigh(core)
  end
end

return Impact
