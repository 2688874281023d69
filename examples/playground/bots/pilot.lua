--- Plays a list of steps on a character's input buffer, as a player would. Its progress is in the character's state.
local Math = require("characterController.math")

local Pilot = {}

--- A step ends on reaching `to`, when `done` holds, or after `seconds`, whichever comes first.
---@class Step
---@field to? number[] The x and z to head for. Without it the character stands.
---@field hold? string[] Actions that are down for the step.
---@field act? fun(character: Character) Runs on each tick, after the steering.
---@field done? fun(character: Character): boolean
---@field seconds? number

---@class Route
---@field [integer] Step
---@field view? number A yaw to watch it along. Without it, the view follows the way.

local ARRIVED = 0.15
local PATIENCE = 12
local TURN_RATE = 300
local NONE = {}

--- Moves straight toward a point, and turns to face it meanwhile.
---@param character Character
---@param x number
---@param z number
---@param view number? A yaw to turn the view to instead, unless the body faces the view.
function Pilot.steer(character, x, z, view)
  local heading = math.deg(Math.atan(character.position.x - x, character.position.z - z))
  local wanted, most = character.tuning.facing == "move" and view or heading, TURN_RATE * character.sim.dt
  character.input:look(math.max(-most, math.min((wanted - character.yaw + 180) % 360 - 180, most)), 0)
  local off = math.rad(heading - character.yaw)
  character.input:setMove(-Math.sin(off), Math.cos(off))
end

---@param character Character
---@param step Step
---@param ticks integer How many it has had.
---@return boolean
local function isOver(character, step, ticks)
  local position, velocity, dt = character.position, character.velocity, character.sim.dt
  if step.to then
    local reach = math.max(ARRIVED, Math.length(velocity.x, velocity.z) * dt)
    if Math.length(position.x - step.to[1], position.z - step.to[2]) < reach then
      return true
    end
  end
  return ticks * dt >= (step.seconds or PATIENCE) or (step.done ~= nil and step.done(character))
end

--- Lets go of all that a step holds.
---@param character Character
---@param step? Step
function Pilot.letGo(character, step)
  character.input:setMove(0, 0)
  for _, action in ipairs(step and step.hold or NONE) do
    character.input:release(action)
  end
end

--- Writes one tick's input. Call it before `readInput`.
---@param character Character
---@param steps Route
---@param progress { step?: integer, ticks?: integer } Empty at the start, and again at the end.
---@return boolean finished
function Pilot.play(character, steps, progress)
  local index, ticks = progress.step or 1, progress.ticks or 0
  while steps[index] and isOver(character, steps[index], ticks) do
    Pilot.letGo(character, steps[index])
    index, ticks = index + 1, 0
  end
  local step = steps[index]
  if not step then
    progress.step, progress.ticks = nil, nil
    return true
  end
  progress.step, progress.ticks = index, ticks + 1
  for _, action in ipairs(step.hold or NONE) do
    character.input:press(action)
  end
  if step.to then
    Pilot.steer(character, step.to[1], step.to[2], steps.view)
  end
  if step.act then
    step.act(character)
  end
  return false
end

return Pilot
