--- A ledge hang. Fall past a lip with the stick toward it. Sideways shimmies, jump mantles, and crouch lets go.
local Bodies = require("characterController.movement.bodies")
local Clamber = require("characterController.movement.clamber")
local Declare = require("characterController.movement.declare")
local Ledge = require("characterController.movement.ledge")
local Locomotion = require("characterController.movement.locomotion")
local Math = require("characterController.math")
local Motion = require("characterController.movement.motion")
local Timer = require("characterController.movement.timer")

local REACH, ARM, PULL = 0.3, 0.6, 12 -- Metres to the wall and over the shoulders, and the 1/s of settling in.

local mode = { name = "hanging", holdsWalls = true, endsFlight = true, exit = Timer.noteExit } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("hang", {
  shimmySpeed = Declare.number(1.5, 0, 20, "m/s", "The speed along the ledge."),
  regrabDelay = Declare.number(0.4, 0, 10, "s", "How long after letting go no ledge is caught."),
})

--- A lip within arm's reach of the shoulders, or one that they would fall past in the next tick.
local function catch(character)
  local state, x, z = character.state, Locomotion.heading(character)
  local shoulders, fall = state.height - state.radius, -state.motion.y * character.sim.dt
  local wanted = fall >= 0 and not state.support and (state.input.right ~= 0 or state.input.forward ~= 0)
  local ready = wanted and not Timer.waitAfter(character, mode.name, character.settings.hang.regrabDelay)
  return ready and Ledge.findGrip(character, x, z, REACH, shoulders - fall, shoulders + ARM) or nil
end

function mode.enter(character)
  character:setModeData(mode.name, { grip = catch(character) })
  Motion.takeOver(character, { hold = true, refill = true })
end

local function shimmy(character, grip, dt)
  local x, z = Locomotion.direction(character)
  local side = (z * grip.x - x * grip.z) * character.settings.hang.shimmySpeed -- To the right.
  local pull = (1 - Math.exp(-PULL * dt)) / dt
  local hand = side < 0 and -character.radius or character.radius -- The leading hand needs a grip too.
  side = Ledge.findGrip(character, grip.x, grip.z, REACH, grip.height - REACH, grip.height + REACH, hand) and side or 0
  Bodies.hold(character, grip.id)
  Locomotion.face(character, grip.x, grip.z)
  character.state.motion.y = (grip.height - character.height + character.radius) * pull
  Motion.move(character, dt, grip.x * grip.gap * pull - grip.z * side, grip.z * grip.gap * pull + grip.x * side, 0)
end

function mode.update(character, dt)
  local data, input = character:modeData(mode.name), character.input
  local last = not (data.path or character.grounded or input:wasPressed("crouch")) and data.grip
  local grip = last and Ledge.findGrip(character, last.x, last.z, REACH, last.height - ARM, last.height + ARM) or nil
  data.grip, data.tried = grip, nil -- Each press searches anew, as what was in the way may have gone.
  if grip and (input:wasPressed("jump") or input:wasPressed("traverse")) then
    input:consume("traverse")
    Clamber.tryExit(character, data, grip.x, grip.z, grip.height - REACH, grip.height + REACH)
  end
  if data.path then
    Locomotion.holdFacing(character)
    Clamber.followExit(character, data, dt)
  elseif grip then
    shimmy(character, grip, dt)
  else
    character:setMode("auto")
    Locomotion.fall(character, dt)
  end
end

mode.transitions = { { from = "airborne", when = catch, priority = 30 } }
return mode
