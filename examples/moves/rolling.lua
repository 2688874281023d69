--- A roll. Press `roll` on the ground to tumble along the stick, under low things and through foes. Jump cuts it short.
local Declare = require("characterController.movement.declare")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")

local CLIP = { 0.5, 0.8, 1 } -- The share of the way after each third of the time, as an animation would have it.

local mode = { name = "rolling", actions = { "roll" } } ---@type Mode
mode.tuning, mode.enabled = Declare.ability("roll", {
  distance = Declare.number(4, 0, 50, "m", "How far a roll goes."),
  duration = Declare.number(0.5, 0.05, 10, "s", "How long it takes."),
  height = Declare.number(0.7, 0.02, 100, "m", "The capsule's height meanwhile."),
  passes = Declare.integer(0x400, 0, 0x7fffffff, "The groups that it passes through."),
})

function mode.capsule(tuning)
  return { height = tuning.roll.height }
end

function mode.filter(tuning)
  return { passes = tuning.roll.passes }
end

function mode.enter(character)
  local tuning, path = character.settings.roll, {}
  local x, z = Frame.alongPlane(character, Locomotion.heading(character))
  for i, share in ipairs(CLIP) do
    local along = share * tuning.distance * Modifiers.speed(character)
    path[i] = {}
    path[i].x, path[i].y, path[i].z = Frame.toWorld(character, x * along, 0, z * along)
  end
  local layer = character:addMove({ path = path, duration = tuning.duration, mix = "replaceHorizontal" })
  character.input:consume("roll")
  character:setModeData(mode.name, { layer = layer, x = x, z = z })
  Motion.takeOver(character, { hold = true, keepGround = true })
end

function mode.update(character, dt)
  local data = character:modeData(mode.name)
  Locomotion.face(character, data.x, data.z, math.huge)
  Jump.update(character)
  Motion.move(character, dt, 0, 0, Jump.gravityScale(character))
end

function mode.exit(character)
  character:removeMove(character:modeData(mode.name).layer)
end

local function isOver(character)
  return character.state.jumping or not character:hasMove(character.state.modeData[mode.name].layer)
end

--- A layer leaves no velocity behind, so the character would stop dead between the roll and its run.
local function runOn(character)
  character:setMode("auto")
  character.state.motion.x, character.state.motion.z = Locomotion.wish(character)
end

mode.transitions = {
  { from = "grounded", when = Declare.pressed("roll"), priority = 39 },
  { run = runOn, when = isOver },
}
return mode
