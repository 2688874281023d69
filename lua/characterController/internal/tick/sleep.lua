--- Spares a character that stands still all of its turn but the clock.
---
--- If its stages once leave the whole state as it was, they will do so again for as long as all that they read is the
--- same. So a character falls asleep by passing that test, and wakes when
---
--- - anybody asks for `character.state`, which the handle hides meanwhile;
--- - the library changes it: by a command, or by whatever calls `State.unsettle`;
--- - its pulse changes, which covers the world around it, its input, and a state that a script has kept hold of.
---
--- The clock goes on. Restful code does not read it, and nobody falls asleep while a press waits for a transition.
require("characterController.noJit")()

local Native = require("characterController.native")
local Transitions = require("characterController.internal.tick.transitions")

local Sleep = {}

local digest, digestWithVicinity, isNearSensor = Native.digest, Native.digestWithVicinity, Native.isNearSensor

--- How a character falls asleep. None of it is part of the state, and none of it changes a result.
---@class Sleeper
---@field wait integer Idle ticks until it next tries to.
---@field pulse number|false At its last try.
---@field testedAt number The time of its last test.
---@field reach number Metres around the capsule in which bodies count.
---@field readsData boolean Whether the modes' data, the pitch and the presses count.
---@field jumpSlot JumpSlot|false The one that it fell asleep with.

-- Idle ticks between tries, and seconds between tests. Less: one that cannot stay asleep pays more for trying. More: a
-- short rest saves less.
local PATIENCE, TEST_GAP = 8, 0.5

-- Metres beyond a step and a snap to the ground within which a move may meet a body.
local MARGIN = 0.1

--- The functions and jump modules that need no call while a character sleeps.
---@type table<function|table, { readsData: boolean }>
local restful = setmetatable({}, { __mode = "k" })

--- For `Declare.restful`.
---@param code function|table
---@param readsData boolean
function Sleep.allow(code, readsData)
  restful[code] = { readsData = readsData }
end

--- Its first try waits a tick, as a character's first is its dearest already.
---@return Sleeper
function Sleep.new()
  return { wait = 2, pulse = false, testedAt = -math.huge, reach = 0, readsData = false, jumpSlot = false }
end

--- A digest of what may change with nobody told. It is false if the stages must run whatever has changed: for a hook
--- among them, for a script's detector or new jump logic, or for a sensor that may have passed in an earlier step than
--- the last, which no stamp sees.
---@param core CharacterCore
---@param state CharacterState
---@param stops Stops|false|nil
---@return number|false
function Sleep.pulseOf(core, state, stops)
  local sim, sleeper = core.sim, core.sleeper
  if
    stops and (stops.preMovement or stops.grounding or stops.movement or stops.postMovement or stops.presentation)
    or sim.jumpSlot ~= sleeper.jumpSlot
    or core.way and (sim.detector or core.context.newSteps > 1 and isNearSensor(sim.world, core.id))
  then
    return false
  end
  local position, motion, input = state.position, state.motion, state.input
  -- stylua: ignore
  return digestWithVicinity(
    sim.world, core.id, sleeper.reach,
    position.x, position.y, position.z, motion.x, motion.y, motion.z,
    input.changed, input.right, input.forward, state.yaw,
    state.turnRate and digest(state.turnRate, state.facing, state.steeredAt),
    sleeper.readsData and digest(state.modeData, state.pitch, input.pressedAt)
  )
end

--- Water, ladders and a carrier other than the support are left out, as they may lie beyond any reach.
---@param state CharacterState
---@return boolean
local function isOnStillGround(state)
  local modifiers, ride = state.modifiers, state.ride
  local reachesFar = ride and ride.id ~= state.support or modifiers and (modifiers.swim or modifiers.climb)
  return state.grounded and not (reachesFar or state.lifted)
end

--- Whether some code is restful. It notes what that reads.
---@param sleeper Sleeper
---@param code function|table
---@return boolean
local function admit(sleeper, code)
  local declared = restful[code]
  sleeper.readsData = sleeper.readsData or declared ~= nil and declared.readsData
  return declared ~= nil
end

--- Whether all the code that the stages would call is restful.
---@param core CharacterCore
---@param sleeper Sleeper
---@return boolean
local function admitAll(core, sleeper)
  local slot, transitions = core.sim.jumpSlot, core.transitions[core.state.mode]
  sleeper.jumpSlot, sleeper.readsData = slot, false
  for i = 1, #transitions do
    local transition = transitions[i]
    if Transitions.isAsked(transition, core.state) and (transition.pressed or not admit(sleeper, transition.when)) then
      return false
    end
  end
  return admit(sleeper, core.mode.update) and (not slot or admit(sleeper, slot.calls))
end

--- The whole state, and what a move may note outside it. It is false unless that is plain data.
---@param core CharacterCore
---@return number|false
local function digestAll(core)
  return digest(core.state, core.placement, core.surface, core.bonk)
end

--- Comes before the stages of a character with no move input. A test is dear, so it is only for one whose pulse is what
--- it was at its last try.
---@param core CharacterCore
---@param stops Stops|false|nil
---@return number|false before For `Sleep.endTest`, if these stages are a test.
function Sleep.beginTest(core, stops)
  local sleeper, state, settings = core.sleeper, core.state, core.settings
  sleeper.wait = sleeper.wait - 1
  if sleeper.wait > 0 then
    return false
  end
  sleeper.wait = PATIENCE
  local isSettled = not core.provisional and state.mode == core.mode.name -- Or else this turn may change its mode.
  if not (isSettled and isOnStillGround(state) and admitAll(core, sleeper)) then
    return false
  end
  sleeper.reach = state.radius + settings.stepHeight + settings.groundSnapDistance + MARGIN
  local last = sleeper.pulse
  sleeper.pulse = Sleep.pulseOf(core, state, stops)
  if not last or sleeper.pulse ~= last or math.abs(state.time - sleeper.testedAt) < TEST_GAP then
    return false
  end
  sleeper.testedAt = state.time
  return digestAll(core)
end

--- Comes after those stages. The character falls asleep if they have changed nothing.
---@param core CharacterCore
---@param stops Stops|false|nil
---@param before number
function Sleep.endTest(core, stops, before)
  local pulse = core.sleeper.pulse
  if not core.pending and digestAll(core) == before and Sleep.pulseOf(core, core.state, stops) == pulse then
    core.asleep, core.shown.state = pulse, nil
  end
end

return Sleep
