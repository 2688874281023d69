--- Figures for a HUD or a script. Each is worked out when it is read, so they cost nothing otherwise.
local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")
local Probe = require("characterController.movement.probe")

---@class Stats
---@field speed number m/s.
---@field horizontalSpeed number
---@field verticalSpeed number Positive upward.
---@field timeGrounded number Seconds since landing; 0 in the air.
---@field timeAirborne number Seconds since leaving the ground; 0 on it.
---@field timeInMode number
---@field slopeAngle number Degrees, of the ground that it stands or slides on; 0 in the air.
---@field groundGap number Metres that it would fall; infinite with no ground within 100 m.

---@type table<string, fun(state: CharacterState, character: Character): number>
local FIGURES = {}

function FIGURES.speed(state)
  local v = state.velocity
  return math.sqrt(v.x * v.x + v.y * v.y + v.z * v.z)
end

function FIGURES.horizontalSpeed(state, character)
  local x, _, z = Frame.toLocal(character, state.velocity.x, state.velocity.y, state.velocity.z)
  return math.sqrt(x * x + z * z)
end

function FIGURES.verticalSpeed(state, character)
  return (select(2, Frame.toLocal(character, state.velocity.x, state.velocity.y, state.velocity.z)))
end

function FIGURES.timeGrounded(state)
  return state.grounded and state.time - state.groundSince or 0
end

function FIGURES.timeAirborne(state)
  return state.grounded and 0 or state.time - state.groundSince
end

function FIGURES.timeInMode(state)
  return state.time - state.modeSince
end

function FIGURES.slopeAngle(state)
  return state.support and math.deg(math.acos(math.min(state.ground.ny, 1))) or 0
end

function FIGURES.groundGap(state, character)
  if state.support then
    return 0
  end
  local hit = Probe.ground(character)
  return hit and hit.distance or math.huge
end

-- A key that no script can name.
local OWNER = {}

local Stats = {}

function Stats.__index(stats, name)
  Check.choice("stats", name, FIGURES)
  local character = stats[OWNER]
  return FIGURES[name](character.state, character)
end

function Stats.__newindex()
  Check.fail("stats are read-only")
end

function Stats.__pairs(stats)
  return function(_, last)
    local name = next(FIGURES, last)
    return name, name and stats[name]
  end
end

--- A live view.
---@param character Character
---@return Stats
return function(character)
  return setmetatable({ [OWNER] = character }, Stats)
end
