--- A rope swing. Press `grab` in the air to rope an anchor overhead. The stick pumps, and jump lets go.
local Bodies = require("characterController.movement.bodies")
local Declare = require("characterController.movement.declare")
local Drift = require("characterController.movement.drift")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Marks = require("characterController.movement.marks")
local Motion = require("characterController.movement.motion")

local grabPressed = Declare.pressed("grab")

local mode = { name = "swinging", like = "airborne", actions = { "grab" }, endsFlight = true } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("swing", {
  group = Declare.integer(0x100, 1, 0x7fffffff, "The group that anchors are in."),
  reach = Declare.number(8, 0, 100, "m", "How far away an anchor can be roped."),
  pump = Declare.number(4, 0, 100, "m/s²", "How hard the stick pushes."),
  drag = Declare.number(0.1, 0.001, 10, "1/s", "How fast the swing dies down."),
  hop = Declare.number(4, 0, 100, "m/s", "The upward speed that a jump adds."),
})

local function findAnchor(character)
  if grabPressed(character) and not character.support then
    local tuning = character.settings.swing
    local x, z = Locomotion.heading(character)
    return Marks.target(character, tuning.group, { x = x / 2, y = 1, z = z / 2 }, tuning.reach)
  end
end

function mode.enter(character)
  local anchor = findAnchor(character)
  character.input:consume("grab")
  character:setModeData(mode.name, anchor and { id = anchor.id, length = anchor.distance })
  Motion.takeOver(character, { refill = true })
  Bodies.hold(character, anchor and anchor.id)
end

function mode.update(character, dt)
  local data, tuning, motion = character:modeData(mode.name), character.settings.swing, character.state.motion
  local rope = Marks.sight(character, data.id)
  if not rope or rope.distance > data.length + 0.5 then -- The anchor has gone, or has been torn away.
    character:setMode("auto")
    return Locomotion.fall(character, dt)
  end
  local stickX, stickZ = Locomotion.direction(character)
  local topSpeed = tuning.pump / tuning.drag -- At this speed the drag would cancel the stick's push.
  Drift.steer(character, dt, tuning.drag, stickX * topSpeed, 0, stickZ * topSpeed)
  local pull = Marks.ropePull(character, rope, data.length)
  motion.y = motion.y + rope.y * pull
  Motion.move(character, dt, motion.x + rope.x * pull, motion.z + rope.z * pull)
end

local function letGo(character)
  character:setMode("auto")
  Jump.launch(character, math.max(character.state.motion.y, 0) + character.settings.swing.hop, "rope")
  Motion.endJump(character) -- Letting go of the button must not cut the swing's rise.
  Locomotion.coast(character, 0.6)
end

mode.transitions = {
  { from = "airborne", when = findAnchor, priority = 37 },
  { run = letGo, when = Declare.pressed("jump"), priority = 15 },
}
return mode
