--- A ground pound. Press `pound` in the air to stop, and then drop straight down. A jump just after it is higher.
local Declare = require("characterController.movement.declare")
local Jump = require("characterController.movement.jump")
local Motion = require("characterController.movement.motion")
local Timer = require("characterController.movement.timer")

local mode = { name = "pounding", like = "airborne", actions = { "pound" }, events = { "pounded" } } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("pound", {
  windUp = Declare.number(0.2, 0, 10, "s", "How long the character hangs in the air first."),
  speed = Declare.number(25, 0.1, 1000, "m/s", "The speed of the drop."),
  jumpWindow = Declare.number(0.25, 0, 10, "s", "How long after the impact a jump is higher."),
  jumpMultiplier = Declare.number(1.3, 0, 10, nil, "Scales that jump's take-off speed."),
})

function mode.enter(character)
  character.input:consume("pound")
  character:setModeData(mode.name, { wait = character.settings.pound.windUp })
  Motion.takeOver(character, { hold = true })
  Motion.stop(character)
end

function mode.update(character, dt)
  local data = character:modeData(mode.name)
  -- The tick in which the wind-up ends drops only for the rest of its time, so the drop is the same at any tick rate.
  local dropTime = math.max(dt - data.wait, 0)
  data.wait = math.max(data.wait - dt, 0)
  character.state.motion.y = -character.settings.pound.speed * dropTime / dt
  local ground = Motion.move(character, dt, 0, 0, 0)
  if ground then
    data.hitAt = character.state.time
    character:emit("pounded", { id = ground.id })
  end
end

--- A spring or a wall kick has sent the character up again.
local function isRising(character)
  return character.state.motion.y > 0
end

local function canJumpHigh(character)
  local data, settings = character.state.modeData[mode.name], character.settings
  local wanted = character.grounded and character.input:isBuffered("jump", settings.jumpBuffer)
  return wanted and Timer.within(character, data and data.hitAt, settings.pound.jumpWindow)
end

local function jumpHigh(character)
  character:setModeData(mode.name, nil)
  Jump.launch(character, Jump.speed(character) * character.settings.pound.jumpMultiplier, "pound")
end

mode.transitions = {
  { from = "airborne", when = Declare.pressed("pound"), priority = 38 },
  { to = "auto", when = isRising },
  { from = "grounded", when = canJumpHigh, run = jumpHigh },
}
return mode
