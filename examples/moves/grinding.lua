--- A rail grind. Come down on a rail to ride it, faster downhill. Rails that lie end to end make a curve.
local Bodies = require("characterController.movement.bodies")
local Declare = require("characterController.movement.declare")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Marks = require("characterController.movement.marks")
local Math = require("characterController.math")
local Motion = require("characterController.movement.motion")
local Timer = require("characterController.movement.timer")

local REACH, PULL = 0.4, 20 -- Metres from the feet to a rail, and the 1/s at which they are drawn onto it.

local mode = { name = "grinding", like = "airborne", endsFlight = true, exit = Timer.noteExit } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("grind", {
  group = Declare.integer(0x200, 1, 0x7fffffff, "The group that rails are in."),
  speed = Declare.number(8, 0.1, 100, "m/s", "The least speed along a rail."),
  maxSpeed = Declare.number(20, 0.1, 100, "m/s", "The top speed."),
  regrabDelay = Declare.number(0.3, 0, 10, "s", "How long after being thrown off no rail is caught."),
})

function mode.filter(tuning)
  return { passes = tuning.grind.group }
end

local function canStart(character)
  local tuning = character.settings.grind
  local ready = character.state.motion.y <= 0 and not Timer.waitAfter(character, mode.name, tuning.regrabDelay)
  return ready and Marks.rail(character, tuning.group, REACH)
end

function mode.enter(character)
  Motion.liftOff(character)
  Motion.takeOver(character, { hold = true, refill = true })
end

function mode.update(character, dt)
  local data, tuning, motion = character:modeData(mode.name), character.settings.grind, character.state.motion
  local rail = Marks.rail(character, tuning.group, REACH)
  if not rail or data.speed and character.state.blocked then
    character:setMode("auto")
    character:setModeData(mode.name, rail and { leftAt = character.state.time }) -- Past an end there is no delay.
    return Locomotion.fall(character, dt)
  end
  Bodies.hold(character, rail.id)
  local _, gravity = Frame.gravity(character)
  local before = math.max(data.speed or motion.x * rail.x + motion.z * rail.z, tuning.speed)
  data.speed = math.min(math.max(before + gravity * rail.y * dt, tuning.speed), tuning.maxSpeed)
  local mean, pull = (before + data.speed) / 2, (1 - Math.exp(-PULL * dt)) / dt
  Locomotion.face(character, rail.x, rail.z)
  Locomotion.coast(character, 0.3) -- However the grind ends, the flight after it keeps its speed for a moment.
  motion.y = rail.y * mean + rail.offset.y * pull
  Motion.move(character, dt, rail.x * mean + rail.offset.x * pull, rail.z * mean + rail.offset.z * pull, 0)
end

local function hop(character)
  character:setMode("auto")
  local rise = math.max(character.state.motion.y, 0)
  Jump.launch(character, Jump.speed(character) + rise, "rail")
  Motion.startJump(character, character.state.motion.y, rise) -- A short press cuts the hop, and not the rail's rise.
end

mode.transitions = {
  { from = "airborne", when = canStart, priority = 35 },
  { run = hop, when = Declare.pressed("jump"), priority = 15 },
}
return mode
