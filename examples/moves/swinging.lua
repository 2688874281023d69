--- A rope swing. Press `grab` in the air to rope an anchor overhead. The stick pumps, and jump lets go.
local Bodies = require("characterController.movement.bodies")
local Declare = require("characterController.movement.declare")
local Drift = require("characterController.movement.drift")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Marks = require("characterController.movement.marks")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")

local mode = { name = "swinging", like = "airborne", actions = { "grab" }, endsFlight = true } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("swing", {
  group = Declare.integer(0x100, 1, 0x7fffffff, "The group that anchors are in."),
  reach = Declare.number(8, 0, 100, "m", "How far away an anchor can be roped."),
  pump = Declare.number(4, 0, 100, "m/s²", "How hard the stick pushes."),
  drag = Declare.number(0.1, 0.001, 10, "1/s", "How fast the swing dies down."),
  hop = Declare.number(4, 0, 100, "m/s", "The upward speed that a jump adds."),
})

local function findAnchor(character)
  local tuning, x, z = character.settings.swing, Locomotion.heading(character)
  local wanted = not character.support and character.input:isBuffered("grab", character.settings.jumpBuffer)
  return wanted and Marks.target(character, tuning.group, { x = x / 2, y = 1, z = z / 2 }, tuning.reach) or nil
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
  local rope, x, z = Marks.sight(character, data.id), Locomotion.direction(character)
  if not rope or rope.distance > data.length + 0.5 then -- The anchor has gone, or has been torn away.
    character:setMode("auto")
    return Locomotion.fall(character, dt)
  end
  Drift.steer(character, dt, tuning.drag, x * tuning.pump / tuning.drag, 0, z * tuning.pump / tuning.drag)
  -- The rope pulls just so hard that this tick's move, gravity included, ends within its length. Reeling in is slow.
  local rise = motion.y + select(2, Frame.gravity(character)) * Modifiers.gravity(character) * dt / 2
  local inward = motion.x * rope.x + rise * rope.y + motion.z * rope.z
  local length, across = math.max(data.length, rope.distance - dt), motion.x ^ 2 + rise ^ 2 + motion.z ^ 2 - inward ^ 2
  local pull = math.max((rope.distance - math.sqrt(math.max(length ^ 2 - across * dt ^ 2, 0))) / dt - inward, 0)
  motion.y = motion.y + rope.y * pull
  Motion.move(character, dt, motion.x + rope.x * pull, motion.z + rope.z * pull)
end

local function letGo(character)
  character:setMode("auto")
  Jump.launch(character, math.max(character.state.motion.y, 0) + character.settings.swing.hop, "rope")
  Locomotion.coast(character, 0.6)
end

mode.transitions = {
  { from = "airborne", when = findAnchor, priority = 37 },
  { run = letGo, when = Declare.pressed("jump"), priority = 15 },
}
return mode
