--- Which way the body faces, and what turns it. Under the tuning's `facing = "view"` the body has no yaw of its own:
--- `state.facing` is nil, and the view's stands for it. No turn wraps either yaw, so both change without a jump.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Math = require("characterController.math")
local Plane = require("characterController.internal.body.plane")

local Facing = {}

-- Degrees from a half turn within which it goes left, so that rounding never chooses the side.
local TIE = 1e-6

-- A shorter direction is rounding, and points nowhere.
local SHORTEST = 1e-6

--- The body's yaw in degrees.
---@param core CharacterCore
---@return number
function Facing.of(core)
  local state = core.state
  return state.facing or state.yaw
end

--- The turn from one yaw to another by the short way.
---@param from number
---@param to number
---@return number
function Facing.between(from, to)
  local turn = (to % 360 - from % 360) % 360 + 0.0 -- Lua 5.4 may give -0 where LuaJIT gives 0.
  return turn > 180 + TIE and turn - 360 or turn
end

--- Turns the body within this tick, so that the frames show it bit by bit. Under "view" that turns the view.
---@param core CharacterCore
---@param degrees number
function Facing.turn(core, degrees)
  local state = core.state
  if state.facing then
    state.facing = state.facing + degrees
  else
    Axes.setYaw(state, state.yaw + degrees)
  end
  core.turned = core.turned + degrees
end

--- The same for a turn of what carries the character, which is none of its own.
---@param core CharacterCore
---@param degrees number
function Facing.carry(core, degrees)
  Facing.turn(core, degrees)
  core.state.past.facing = core.state.past.facing + degrees
end

--- A script's turn. One between two ticks shows at once, as a look does.
---@param core CharacterCore
---@param degrees number
function Facing.set(core, degrees)
  local state = core.state
  if state.facing then
    core.turned = core.sim.ticking and core.turned + Facing.between(state.facing, degrees) or 0
    state.facing = degrees
  else
    Axes.setYaw(state, degrees)
  end
end

--- Gives the view and the body their yaws with no turn on the way, as a spawn and a teleport do.
---@param core CharacterCore
---@param yaw number
---@param facing number
function Facing.place(core, yaw, facing)
  local state = core.state
  Axes.setYaw(state, yaw)
  state.facing = state.facing and facing
  state.past.facing, state.turnRate, core.turned = state.facing or yaw, state.facing and 0.0, 0
end

--- Whether the body has a yaw of its own just if the tuning asks for one.
---@param core CharacterCore
---@return boolean
function Facing.fitsTuning(core)
  return (core.state.facing == nil) == (core.settings.facing == "view")
end

--- A body that gets a yaw of its own starts from the view's, and one that loses it takes the view's at once.
---@param core CharacterCore
function Facing.followTuning(core)
  local state = core.state
  if not Facing.fitsTuning(core) then
    state.facing = not state.facing and state.yaw or nil
    Facing.place(core, state.yaw, state.yaw)
  end
end

--- Under "move", makes this tick's turn toward a level direction. With none, the body stays as it is.
---@param core CharacterCore
---@param x number
---@param z number
---@param rate number Degrees a second.
function Facing.steer(core, x, z, rate)
  local state = core.state
  if not state.facing or core.settings.facing ~= "move" then
    return
  end
  state.steeredAt = state.time
  if x * x + z * z > SHORTEST * SHORTEST then
    local left, most = Facing.between(state.facing, math.deg(Math.atan2(-x, -z))), rate * core.context.dt
    Facing.turn(core, math.abs(left) > TIE and math.max(-most, math.min(left, most)) or 0)
  end
end

--- The move input does not turn the body in this tick.
---@param core CharacterCore
function Facing.hold(core)
  Facing.steer(core, 0, 0, 0)
end

--- Steers toward the move input, unless the mode has steered in this tick, and measures the tick's turn. It is needed
--- only while `state.turnRate` is set: once the view has turned, and all the time for a body with a yaw of its own.
---@param core CharacterCore
---@param dt number
function Facing.update(core, dt)
  local state = core.state
  if state.facing and state.steeredAt ~= state.time then
    local x, z = Plane.confine(core, Axes.direction(state))
    Facing.steer(core, x, z, core.settings.turnRate)
  end
  local facing = Facing.of(core)
  local rate = Facing.between(state.past.facing, facing) / dt
  state.past.facing, state.turnRate, state.steeredAt = facing, (state.facing or rate ~= 0) and rate or nil, nil
end

return Facing
