--- A wall run. Jump at an upright wall at a slant, and keep the stick along it. Jump again to leap off.
local Bodies = require("characterController.movement.bodies")
local Declare = require("characterController.movement.declare")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")

local PRESS, WEIGHT = 40, 0.25 -- The m/s² that keep the runner on a wall that curves away, and its share of gravity.

local mode = { name = "wallRunning", like = "airborne", holdsWalls = true } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("wallRun", {
  speed = Declare.number(8, 0, 100, "m/s", "The least speed along the wall."),
  lift = Declare.number(3, 0, 100, "m/s", "The upward speed at the start."),
  duration = Declare.number(1.2, 0, 60, "s", "The longest run."),
  pushSpeed = Declare.number(5, 0, 100, "m/s", "How fast a jump leaves the wall."),
})

--- The way out of the touched wall and the speed along it, if the character and the stick both go along it.
local function findWall(character)
  local motion, x, z = character.state.motion, Probe.awayFrom(character, character.wall)
  local stickX, stickZ = Locomotion.direction(character)
  local along, stick = x and motion.z * x - motion.x * z or 0, x and stickZ * x - stickX * z or 0
  return math.abs(along) > 2 and math.abs(stick) > 0.5 and along * stick > 0 and { x = x, z = z, along = along } or nil
end

--- The wall has to go on for a tenth of a second, and within one flight to face another way than the last.
local function canStart(character)
  local state, last = character.state, character.state.modeData[mode.name]
  local wall = not state.support and state.motion.y <= character.settings.wallRun.lift and findWall(character)
  local isNew = wall and not (last and last.flight == state.groundSince and wall.x * last.x + wall.z * last.z > 0.9)
  local ahead = isNew and Frame.offset(character, state.motion.x / 10, state.height / 2, state.motion.z / 10)
  return wall and ahead and Probe.ray(character, ahead, { x = -wall.x, y = 0, z = -wall.z }, 2 * state.radius)
end

function mode.enter(character)
  local tuning, data = character.settings.wallRun, findWall(character) or { x = 0, z = 0, along = 0 }
  Bodies.hold(character, character.wall and character.wall.id)
  data.speed = math.max(math.abs(data.along), tuning.speed) * (data.along < 0 and -1 or 1)
  data.left, data.flight, character.state.motion.y = tuning.duration, character.state.groundSince, tuning.lift
  character:setModeData(mode.name, data)
  Motion.takeOver(character, { hold = true })
end

function mode.update(character, dt)
  local data = character:modeData(mode.name)
  local x, z = -data.z * data.speed, data.x * data.speed
  Locomotion.face(character, x, z)
  Motion.move(character, dt, x - data.x * PRESS * dt, z - data.z * PRESS * dt, WEIGHT)
  local wall = findWall(character)
  data.x, data.z, data.left = (wall or data).x, (wall or data).z, wall and data.left - dt or 0
end

local function leap(character)
  local data, motion, push = character:modeData(mode.name), character.state.motion, character.settings.wallRun.pushSpeed
  motion.x, motion.z, data.left = motion.x + data.x * push, motion.z + data.z * push, 0
  Jump.launch(character, Jump.speed(character), "wall")
  Locomotion.coast(character, 0.4)
end

mode.transitions = {
  { from = "airborne", when = canStart, priority = 20 },
  { run = leap, when = Declare.pressed("jump"), priority = 15 },
  { to = "auto", when = Declare.timeUp(mode.name) },
}
return mode
