--- Swimming, from medium depth in a `swim` volume.
require("characterController.noJit")()

local Bodies = require("characterController.movement.bodies")
local Clamber = require("characterController.movement.clamber")
local Declare = require("characterController.movement.declare")
local Drift = require("characterController.movement.drift")
local Frame = require("characterController.movement.frame")
local Hold = require("characterController.movement.hold")
local Locomotion = require("characterController.movement.locomotion")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")
local Volumes = require("characterController.movement.volumes")

---@class Swim: Clambering
---@field rising? number The upward speed after the last move.
---@field lift? number What is left of the upward speed that has been added.

-- 1/s. Near the surface the rise is at most this times what is left, so it never overshoots and bobs.
local SETTLING = 5

-- Metres: from its floating height at which a swimmer rests, and to a bank that `jump` still reaches.
local AT_REST, BANK_REACH = 1e-4, 0.5

local WEIGHTLESS = { gravityScale = 0 }

---@param character Character
---@return boolean?
local function inWater(character)
  local modifiers = character.state.modifiers
  return modifiers and modifiers.swim
end

--- A swimmer stands up, so a crouched character only starts where that leaves it in the water.
---@param character Character
---@return boolean?
local function startsSwimming(character)
  return inWater(character)
    and (not character.state.crouching or Volumes.wouldSwim(character, character.settings.height))
end

-- Out of water it reads only the volumes, so a sleeping character need not ask it.
Declare.restful(startsSwimming, { readsData = false })

--- The water carries the swimmer. What that changes of its own speed is no added lift.
---@param character Character
---@param data? Swim
local function holdWater(character, data)
  local state = character.state
  local rising = state.motion.y
  Bodies.hold(character, state.modifiers and state.modifiers.water)
  if data and data.rising then
    data.rising = data.rising + (state.motion.y - rising)
  end
end

--- How far the swimmer is under its floating height, at which the eyes are out and the centre is well in.
---@param character Character
---@return number draught
---@return boolean eyesOut
local function draught(character)
  local state, eyes = character.state, Volumes.eyeHeight(character)
  local modifiers = state.modifiers
  if not (modifiers and modifiers.waterLevel) then
    local under = modifiers ~= nil and modifiers.depth == "submerged"
    return under and math.huge or 0, not under
  end
  local waterline = math.max(eyes - character.settings.swim.freeboard, 0.55 * state.height)
  return modifiers.waterLevel - waterline, modifiers.waterLevel < math.max(eyes, waterline + AT_REST)
end

--- Whether it rises faster than it could swim.
---@param character Character
---@return boolean
local function isThrown(character)
  local tuning = character.settings.swim
  local fastest = math.max(tuning.speed * tuning.runMultiplier, Drift.speed(character, tuning), tuning.floatSpeed)
  return character.state.motion.y > fastest
end

--- The upward speed from `addVelocity`, faded by drag. The surface holds back only the swimmer's own.
---@param character Character
---@param data Swim
---@param dt number
---@return number
local function addedLift(character, data, dt)
  local rising = character.state.motion.y
  local lift = math.max((data.lift or 0) + rising - (data.rising or rising), 0)
  return lift > AT_REST and lift * Drift.remainder(character, dt, character.settings.swim.drag) or 0
end

---@param character Character
---@param data Swim
---@param dt number
---@return boolean metWall
local function swim(character, data, dt)
  local state, tuning = character.state, character.settings.swim
  local under, eyesOut = draught(character)
  local dives = state.pitch * state.input.forward < 0 and math.abs(state.pitch) >= tuning.diveAngle
  local x, y, z = Drift.direction(character, (dives or not eyesOut) and state.pitch or 0)
  local speed, motion = Drift.speed(character, tuning), state.motion
  local floats = y == 0 and (eyesOut or (x == 0 and z == 0))
  local thrown, lift = isThrown(character), addedLift(character, data, dt)
  Drift.steer(character, dt, tuning.drag, x * speed, floats and tuning.floatSpeed or y * speed, z * speed)
  if not thrown then
    motion.y = math.min(motion.y, lift + (math.abs(under) < AT_REST and 0 or under * math.min(SETTLING, 1 / dt)))
  end
  local metWall = Motion.advance(character, dt, motion.x, motion.z, WEIGHTLESS)
  data.rising, data.lift = motion.y, lift
  return metWall
end

--- How much of the direction `x, z` heads into the wall that the last move met.
---@param character Character
---@return number
local function intoWall(character, x, z)
  local _, wall = Motion.hits(character)
  ---@cast wall Hit
  local nx, _, nz = Frame.normalOf(character, wall)
  return -(nx * x + nz * z)
end

--- At the surface, pushing at a bank or pressing jump beside one climbs out.
---@param character Character
---@param data Clambering
---@param metWall boolean
local function seekBank(character, data, metWall)
  local state, under, eyesOut = character.state, draught(character)
  local x, z = Locomotion.direction(character)
  local length, jumped = math.sqrt(x * x + z * z), character.input:wasPressed("jump")
  if not (eyesOut and (jumped or (metWall and intoWall(character, x, z) > 0.5 * length))) then
    data.tried = nil
    return
  elseif length > 0 then
    x, z = x / length, z / length
  else
    x, z = Locomotion.facing(character)
  end
  if jumped then
    data.tried = nil
  end
  if metWall or Probe.wall(character, { x = x, z = z }, BANK_REACH) then
    local level = state.modifiers and state.modifiers.waterLevel or Volumes.eyeHeight(character) + under
    Clamber.tryExit(character, data, x, z, 0, level + character.settings.swim.exitHeight)
  end
end

---@param character Character
---@param dt number
local function update(character, dt)
  local data = character:modeData("swimming") --[[@as Swim]]
  if data.path then
    Locomotion.face(character, data.path.x, data.path.z)
    Clamber.followExit(character, data, dt)
    if not data.path then
      Hold.release(character)
    end
    return
  end
  holdWater(character, data)
  local metWall = swim(character, data, dt)
  if not isThrown(character) then
    seekBank(character, data, metWall)
  end
  if data.path then
    data.rising, data.lift = nil, nil
    Hold.take(character)
  end
end

---@param character Character
---@return boolean
local function isOut(character)
  return not (inWater(character) or character:modeData("swimming").path)
end

local TUNING, isEnabled = Declare.ability("swim", {
  speed = Declare.number(3, 0, 500, "m/s", "The speed at full tilt."),
  runMultiplier = Declare.number(1.5, 0, 20, nil, "Scales the speed while `run` is down."),
  drag = Declare.number(4, 0, 10000, "1/s", "How fast the velocity follows the input, and a plunge is slowed."),
  floatSpeed = Declare.number(1, 0, 100, "m/s", "How fast an idle swimmer rises; 0 keeps its depth."),
  freeboard = Declare.number(0.25, 0, 100, "m", "The eyes over the surface when floating."),
  diveAngle = Declare.number(30, 0, 90, "degrees", "How far down to look to dive from the surface."),
  exitHeight = Declare.number(0.6, 0, 100, "m", "The highest bank to climb out on, over the surface."),
})

---@type Mode
return {
  name = "swimming",
  endsFlight = true,
  tuning = TUNING,
  enabled = isEnabled,
  enter = function(character)
    Motion.takeOver(character, { refill = true })
    holdWater(character)
  end,
  resume = function(character)
    Clamber.resume(character.state.modeData.swimming or {})
  end,
  exit = function(character)
    character.input:consume("jump")
    character:setModeData("swimming", nil)
  end,
  update = update,
  transitions = {
    { from = { "grounded", "airborne", "sliding", "dashing" }, when = startsSwimming, priority = 50 },
    { to = "auto", when = isOut, priority = 50 },
  },
}
