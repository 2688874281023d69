--- Added velocity. On the ground it is kept apart from the character's own, so that it works in every model.
--- Adding 0.0 to a bound makes its zero the same in Lua 5.4 and LuaJIT, whose saved states must be equal.
require("characterController.noJit")()

local Memo = require("characterController.internal.base.memo")
local State = require("characterController.internal.body.state")

local Knockback = {}

local exp = Memo.newExp()

-- m/s under which it has faded.
local FADED = 1e-3

--- Fades it, and returns its mean over the tick, so that it carries equally far at any tick rate.
---@param core CharacterCore
---@param dt number
---@return number x
---@return number z
function Knockback.fade(core, dt)
  local state, rate = core.state, core.settings.externalDamping * dt
  local knockback = state.knockback
  if not (knockback and state.grounded) then
    return 0.0, 0.0
  end
  local x, z, left = knockback.x, knockback.z, exp(-rate)
  local mean = rate > 1e-9 and (1 - left) / rate or 1
  knockback.x, knockback.z = x * left, z * left
  state.knockback = (x * x + z * z) * left * left > FADED * FADED and knockback or nil
  return x * mean, z * mean
end

--- In the air it is part of `motion`, and `state.knockback` only remembers how much was added.
---@param core CharacterCore
---@param x number
---@param z number
function Knockback.add(core, x, z)
  local state = core.state
  State.unsettle(core)
  local knockback, motion = state.knockback or { x = 0.0, z = 0.0 }, state.motion
  knockback.x, knockback.z = knockback.x + x, knockback.z + z
  state.knockback = (knockback.x ~= 0 or knockback.z ~= 0) and knockback or nil
  if not state.grounded then
    motion.x, motion.z = motion.x + x, motion.z + z
  end
end

--- A wall takes what is headed into it.
---@param knockback { x: number, z: number }
---@param nx number The wall's normal, along the character's axes.
---@param nz number
function Knockback.meetWall(knockback, nx, nz)
  local into = math.min(knockback.x * nx + knockback.z * nz, 0) / math.max(nx * nx + nz * nz, 1e-12) + 0.0
  knockback.x, knockback.z = knockback.x - nx * into, knockback.z - nz * into
end

--- For a mode that wears `motion` down to a share in the air: a landing must not take its own speed for knockback.
---@param state CharacterState
---@param left number
function Knockback.wear(state, left)
  local knockback = state.knockback
  if knockback and not state.grounded then
    knockback.x, knockback.z = knockback.x * left, knockback.z * left
    state.knockback = knockback.x * knockback.x + knockback.z * knockback.z > FADED * FADED and knockback or nil
  end
end

---@param state CharacterState
function Knockback.takeOff(state)
  local knockback, motion = state.knockback, state.motion
  if knockback then
    motion.x, motion.z = motion.x + knockback.x, motion.z + knockback.z
  end
end

--- What the flight has left of it is kept apart again, so that a thrown character skids.
---@param state CharacterState
function Knockback.land(state)
  local knockback, motion = state.knockback, state.motion
  if knockback then
    local x, z = knockback.x, knockback.z
    local left = math.max(0, math.min((motion.x * x + motion.z * z) / math.max(x * x + z * z, FADED * FADED), 1)) + 0.0
    knockback.x, knockback.z, motion.x, motion.z = x * left, z * left, motion.x - x * left, motion.z - z * left
  end
end

return Knockback
