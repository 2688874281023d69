--- Free flight, with collision or without. The `fly` action switches it on and off.
require("characterController.noJit")()

local Declare = require("characterController.movement.declare")
local Drift = require("characterController.movement.drift")
local Frame = require("characterController.movement.frame")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")

-- Capsule heights over its place that a buried character is lifted at most.
local MOST_LIFTS = 1000

-- m/s away from the ground at which a flyer leaves it.
local PARTING = 1e-3

local WEIGHTLESS = { gravityScale = 0 }

---@param character Character
---@param at Vec3
---@return boolean
local function isBuried(character, at)
  local hit = Probe.overlap(character, at)
  return hit ~= nil and hit.distance > 2 * character.settings.skinWidth
end

--- The resolver takes the nearest way out of a solid. Where it finds none, the way out is up.
---@param character Character
local function becomeSolid(character)
  local state = character.state
  Motion.setNoclip(character, false)
  if character.despawned or not isBuried(character, state.position) then
    return
  end
  state.motion.y = 0.0
  Motion.advance(character, character.sim.dt, 0, 0, WEIGHTLESS)
  for lifts = 0, MOST_LIFTS do
    if not isBuried(character, Frame.offset(character, 0, lifts * state.height, 0)) then
      return Motion.shift(character, Frame.toWorld(character, 0, lifts * state.height, 0))
    end
  end
end

--- Level flight does not follow ground that falls away.
---@param character Character
---@param dt number
local function moveSolid(character, dt)
  local state = character.state
  local motion, ground = state.motion, state.ground
  if state.grounded and motion.x * ground.nx + motion.y * ground.ny + motion.z * ground.nz > PARTING then
    Motion.liftOff(character)
  end
  Motion.advance(character, dt, motion.x, motion.z, WEIGHTLESS)
end

local TUNING, isEnabled = Declare.ability("fly", {
  speed = Declare.number(8, 0, 500, "m/s", "The speed at full tilt."),
  runMultiplier = Declare.number(2, 0, 20, nil, "Scales the speed while `run` is down."),
  response = Declare.number(10, 0, 10000, "1/s", "How fast the velocity follows the input."),
  noclip = { type = "boolean", default = false, description = "Pass through everything." },
})

---@type Mode
return {
  name = "flying",
  endsFlight = true,
  outlastsTeleport = true,
  tuning = TUNING,
  actions = { "fly" },
  enabled = isEnabled,
  enter = function(character)
    character.input:consume("fly")
    Motion.takeOver(character)
  end,
  exit = function(character)
    character.input:consume("fly")
    character.input:consume("jump")
    if character.state.noclip then
      becomeSolid(character)
    end
  end,
  update = function(character, dt)
    local state, tuning = character.state, character.settings.fly
    if tuning.noclip then
      Motion.liftOff(character)
      Motion.setNoclip(character, true)
    elseif state.noclip then
      becomeSolid(character)
    end
    local speed, motion = Drift.speed(character, tuning), state.motion
    local x, y, z = Drift.direction(character, state.pitch)
    Drift.steer(character, dt, tuning.response, x * speed, y * speed, z * speed)
    if tuning.noclip then
      Motion.shift(character, Frame.toWorld(character, motion.x * dt, motion.y * dt, motion.z * dt))
    else
      moveSolid(character, dt)
    end
  end,
  transitions = { { from = "any", pressed = "fly", priority = 90 }, { to = "auto", pressed = "fly", priority = 90 } },
}
