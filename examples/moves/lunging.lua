--- A lunge. Press `lunge` with a target ahead, and root motion takes the character to it, wherever it goes meanwhile.
local Declare = require("characterController.movement.declare")
local Frame = require("characterController.movement.frame")
local Locomotion = require("characterController.movement.locomotion")
local Marks = require("characterController.movement.marks")
local Math = require("characterController.math")
local Motion = require("characterController.movement.motion")
local Timer = require("characterController.movement.timer")

local REPLACE, CLOSE = { mix = "replace" }, 0.25 -- The metres by which a lunge may fall short and still arrive.
local lungePressed = Declare.pressed("lunge")

local mode = { name = "lunging", actions = { "lunge" }, events = { "lunged" }, exit = Timer.noteExit } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("lunge", {
  group = Declare.integer(0x400, 1, 0x7fffffff, "The group that targets are in."),
  reach = Declare.number(8, 0, 50, "m", "How far away a target may be."),
  gap = Declare.number(0.3, 0, 10, "m", "How far short of the target the capsule stops."),
  duration = Declare.number(0.3, 0.05, 10, "s", "How long a lunge takes."),
  cooldown = Declare.number(0.3, 0, 3600, "s", "The wait from the end of one lunge to the next."),
})

local function findTarget(character)
  local tuning = character.settings.lunge
  if lungePressed(character) and not Timer.waitAfter(character, mode.name, tuning.cooldown) then
    local x, z = Locomotion.heading(character)
    return Marks.target(character, tuning.group, { x = x, z = z }, tuning.reach)
  end
end

function mode.enter(character)
  local target, duration = findTarget(character), character.settings.lunge.duration
  character.input:consume("lunge")
  character:setModeData(mode.name, target and { id = target.id, gap = target.gap, left = duration })
  Motion.takeOver(character, { hold = true })
end

function mode.update(character, dt)
  local data, tuning = character:modeData(mode.name), character.settings.lunge
  local target = Marks.sight(character, data.id)
  if not target or target.hidden or target.gap > data.gap + 2 then -- It has gone, or got away.
    character:setMode("auto")
    return Locomotion.fall(character, dt)
  end
  -- What is left of the way shrinks with the square of the time that is left. An animation's own curve would go here.
  local left = math.max(data.left - dt, 0)
  local step = math.max(target.gap - tuning.gap, 0) * (1 - Math.square(left / math.max(data.left, dt)))
  local x, y, z = Frame.toWorld(character, target.x * step, target.y * step, target.z * step)
  data.left, data.gap = left, target.gap
  Locomotion.face(character, target.x, target.z, math.huge)
  character:move({ x = x, y = y, z = z }, REPLACE)
  Motion.move(character, dt, 0, 0)
  if Timer.isOver(left) and Marks.sight(character, data.id).gap < tuning.gap + CLOSE then
    character:emit("lunged", { id = data.id })
  end
end

mode.transitions = {
  { from = { "grounded", "airborne", "sliding" }, when = findTarget, priority = 39 },
  { to = "auto", when = Declare.timeUp(mode.name) },
}
return mode
