--- One tick of one character, as its stages.
local Buffer = require("characterController.internal.tick.buffer")
local Crouch = require("characterController.internal.body.crouch")
local Hooks = require("characterController.internal.tick.hooks")
local Machine = require("characterController.internal.tick.machine")
local Motion = require("characterController.movement.motion")
local Riding = require("characterController.internal.body.riding")
local View = require("characterController.internal.body.view")
local Volumes = require("characterController.movement.volumes")

local Stages = {}

---@type Hook
local function readInput(character, dt)
  local state = character.state
  state.time = state.time + dt
  if not character.sim.carrying then
    View.beginTick(state)
  end
  if state.mode ~= character.currentMode.name then
    Machine.refresh(character)
  end
  if state.input.changed then
    Buffer.latch(state)
  end
end

local preMovement = Crouch.update
local grounding = Machine.choose

---@type Hook
local function movement(character, dt)
  character.currentMode.update(character, dt)
end

--- Choosing again lets `mode` agree with where the move ended.
---@type Hook
local function postMovement(character)
  if character.sim.sensing or character.state.volumes then
    Volumes.update(character)
  end
  Machine.choose(character)
  Motion.publish(character)
end

local presentation = View.smoothEye

local BY_NAME = {
  readInput = readInput,
  preMovement = preMovement,
  grounding = grounding,
  movement = movement,
  postMovement = postMovement,
  presentation = presentation,
}

---@type Hook
local function runHooked(character, dt)
  for _, stage in ipairs(Hooks.STAGES) do
    Hooks.run(Hooks.BEFORE[stage], character, dt)
    local tap = character.sim.tap
    if tap then
      tap:beforeStage(character, stage)
    end
    if character.despawned then
      return
    end
    BY_NAME[stage](character, dt)
    if tap then
      tap:afterStage(character, stage)
    end
    Hooks.run(Hooks.AFTER[stage], character, dt)
  end
end

--- What the world's step did to a character. It runs for all of them before the first stage of any.
---@param character Character
---@param bodiesChanged boolean
function Stages.carry(character, bodiesChanged)
  View.beginTick(character.state)
  if not character.state.noclip then
    Riding.update(character, bodiesChanged)
  end
  if bodiesChanged and (character.sim.sensing or character.state.volumes) then
    Volumes.sense(character)
  end
end

---@type Hook
function Stages.run(character, dt)
  if character.hooks or character.sim.hooks or character.despawned then
    return runHooked(character, dt)
  end
  readInput(character, dt)
  preMovement(character)
  grounding(character)
  character.currentMode.update(character, dt)
  postMovement(character, dt)
  presentation(character, dt)
end

return Stages
