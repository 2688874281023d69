--- A wall run. Jump at an upright wall at a slant, and keep the stick along it. Jump again to leap off.
local Bodies = require("characterController.movement.bodies")
local Declare = require("characterController.movement.declare")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Motion = require("characterController.movement.motion")
local Probe = require("characterController.movement.probe")
local Timer = require("characterController.movement.timer")

local PRESS, WEIGHT = 40, 0.25 -- The m/s² that keep the runner on a wall that curves away, and its share of gravity.

local mode = { name = "wallRunning", like = "airborne", holdsWalls = true } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("wallRun", {
  speed = Declare.number(8, 0, 100, "m/s", "The least speed along the wall."),
  lift = Declare.number(3, 0, 100, "m/s", "The upward speed at the start."),
  duration = Declare.number(1.2, 0, 60, "s", "The longest run."),
  pushSpeed = Declare.number(5, 0, 100, "m/s", "How fast a jump leaves the wall."),
})

local function findWall(character, length)
  local wall, stickX, stickZ = Probe.beside(character, length), Locomotion.direction(character)
  return wall and wall.speed > 2 and stickX * wall.x + stickZ * wall.z > 0.5 and wall or nil
end

local function canStart(character) -- Within one flight, each wall has to face another way than the last.
  local state, last = character.state, character.state.modeData[mode.name]
  local wall = not state.support and state.motion.y <= character.settings.wallRun.lift and findWall(character, 0.6)
  local isSameFlight = wall and last and last.flight == state.groundSince
  return wall and not (isSameFlight and wall.outX * last.wall.outX + wall.outZ * last.wall.outZ > 0.9)
end

function mode.enter(character)
  local tuning, wall, flight = character.settings.wallRun, findWall(character), character.state.groundSince
  Bodies.hold(character, wall and wall.id)
  character:setModeData(mode.name, wall and { first = wall, wall = wall, left = tuning.duration, flight = flight })
  Motion.takeOver(character, { hold = true })
  character.state.motion.y = tuning.lift
end

function mode.update(character, dt)
  local data = character:modeData(mode.name)
  local wall, speed, press = data.wall, math.max(data.first.speed, character.settings.wallRun.speed), PRESS * dt
  Locomotion.face(character, wall.x, wall.z)
  Motion.move(character, dt, wall.x * speed - wall.outX * press, wall.z * speed - wall.outZ * press, WEIGHT)
  local ahead = findWall(character)
  data.wall, data.left, data.ranAt = ahead or wall, ahead and data.left - dt or 0, character.state.time
end

local function canLeap(character) -- Also just after the run, as players turn the stick away before they jump.
  local data = character.input:wasPressed("jump") and character.state.modeData[mode.name]
  return data and Timer.within(character, data.ranAt, character.settings.coyoteTime)
end

local function leap(character)
  local data, motion, push = character:modeData(mode.name), character.state.motion, character.settings.wallRun.pushSpeed
  motion.x, motion.z = motion.x + data.wall.outX * push, motion.z + data.wall.outZ * push
  data.left, data.ranAt = 0, nil
  Jump.launch(character, Jump.speed(character), "wall")
  Locomotion.coast(character, 0.4)
end

mode.transitions = {
  { from = "airborne", when = canStart, priority = 20 },
  { from = "airborne", when = canLeap, run = leap, priority = 15 },
  { to = "auto", when = Declare.timeUp(mode.name) },
}
return mode
