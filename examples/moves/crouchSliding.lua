--- A crouch slide. Crouch at a run to slide on, slower on the level and faster downhill. A jump keeps the speed.
local Declare = require("characterController.movement.declare")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")

local mode = { name = "crouchSliding", like = "grounded", crouches = true } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("crouchSlide", {
  startSpeed = Declare.number(5, 0, 100, "m/s", "The least speed at which a crouch slides."),
  stopSpeed = Declare.number(2, 0, 100, "m/s", "The speed under which the slide ends."),
  maxSpeed = Declare.number(20, 0, 100, "m/s", "The top speed."),
  friction = Declare.number(4, 0, 100, "m/s²", "How fast it slows on level ground."),
  steering = Declare.number(6, 0, 100, "m/s²", "How hard the stick bends it."),
})

local function speedOf(x, z)
  return math.max(math.sqrt(x * x + z * z), 1e-6) -- Never 0, so it can be divided by.
end

--- A crouching walk is no slide, however fast the tuning makes it.
local function isFaster(character, least)
  local speed = character.crouching and speedOf(Locomotion.velocity(character))
  return speed and speed > math.max(least, speedOf(Locomotion.wish(character)) + 0.1)
end

--- The level velocity after `seconds` of gravity along the ground, steering and friction.
local function accelerate(character, seconds)
  local tuning, ground = character.settings.crouchSlide, character.state.ground
  local x, z = Locomotion.velocity(character)
  local stickX, stickZ = Locomotion.direction(character)
  local _, gravity = Frame.gravity(character)
  local downhill = -gravity * ground.ny * seconds
  local bend = (stickZ * x - stickX * z) / (x * x + z * z) * tuning.steering * seconds -- Radians to the right.
  x, z = x + ground.nx * downhill - z * bend, z + ground.nz * downhill + x * bend
  local speed, loss = speedOf(x, z), tuning.friction * Modifiers.acceleration(character) * seconds
  local share = math.min(math.max(speed - loss, 0), tuning.maxSpeed) / speed
  return x * share, z * share
end

function mode.update(character, dt)
  local state = character.state
  -- It moves at the velocity of the middle of each tick, so it goes equally far at any tick rate.
  local x, z = accelerate(character, state.time > state.modeSince and dt or dt / 2)
  Jump.update(character)
  Locomotion.face(character, x, z)
  Motion.move(character, dt, x, z)
  if not state.grounded then
    Locomotion.coast(character, 0.6)
  end
end

local function canStart(character)
  return character.grounded and isFaster(character, character.settings.crouchSlide.startSpeed)
end

local function isOver(character)
  return not (isFaster(character, character.settings.crouchSlide.stopSpeed) or canStart(character))
end

mode.transitions = { { from = "grounded", when = canStart, priority = 5 }, { to = "auto", when = isOver } }
return mode
