--- Jump feel: the buffer, coyote time, air jumps, the cut on release and the faster fall. To change it, copy this
--- file into your game and pass it to `sim:setJump` or `sim:watchJump`.
require("characterController.noJit")()

local AirUses = require("characterController.movement.airUses")
local Declare = require("characterController.movement.declare")
local Frame = require("characterController.movement.frame")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Ramp = require("characterController.movement.ramp")
local Timer = require("characterController.movement.timer")

local Jump = {}

-- The share of its speed at which a jump leaves a slope at least. Half the speed clears a quarter of the height.
local LEAST_PARTING = 0.5

--- The take-off speed: `jumpSpeed`, or what peaks at `jumpHeight` under the character's gravity.
---@param character Character
---@return number
function Jump.speed(character)
  local settings = character.settings
  local _, gravity = Frame.gravity(character)
  local pull = gravity < 0 and -gravity or 0 -- Of -0 and 0, `math.max` gives Lua 5.4 one and LuaJIT the other.
  return (settings.jumpSpeed or math.sqrt(2 * pull * settings.jumpHeight)) * Modifiers.jump(character)
end

--- Takes off now, and uses up the press. A run up a slope adds `slopeJump` of its rise, or more if the slope would
--- swallow the jump.
---@param character Character
---@param speed number
---@param kind string What the `jumped` event calls it.
function Jump.launch(character, speed, kind)
  local share, grounded = character.settings.slopeJump, character.state.grounded
  local rise = (share > 0 or not grounded) and Ramp.rise(character) or 0
  Motion.startJump(character, speed)
  local climb = grounded and Locomotion.climbRate(character) or rise
  local added, isSteep = share * math.max(climb, rise), speed - climb < speed * LEAST_PARTING
  if speed > 0 and (isSteep or added > 0) then
    speed = math.max(speed + added, climb + speed * LEAST_PARTING)
    Motion.startJump(character, speed, isSteep and math.max(climb, added) or added)
  end
  character.input:consume("jump")
  character:emit("jumped", { speed = speed, kind = kind })
end

--- Whether the ground is about to launch the character, as after a spawn or a teleport onto it.
---@param character Character
---@return boolean
local function isOnBounce(character)
  local world, id = character.sim.world, character.state.support
  local surface = id and world:has(id) and world:getSurface(id, character.state.ground.material)
  return (surface and surface.bounce or 0) > 0
end

--- The kind of jump that the character could make now.
---@param character Character
---@return "ground"|"coyote"|"air"|nil
function Jump.available(character)
  local state, settings = character.state, character.settings
  if state.moves and Motion.replaced(character) == "replace" then
    return nil -- That layered move would swallow the jump.
  elseif state.grounded then
    return not isOnBounce(character) and "ground" or nil
  elseif state.sliding then
    return nil
  elseif state.coyote and Timer.within(character, state.groundSince, settings.coyoteTime) then
    return "coyote"
  end
  return AirUses.count(character, "jump") < settings.airJumps and "air" or nil
end

---@param character Character
local function jumpIfAble(character)
  local kind, speed = Jump.available(character), Jump.speed(character)
  if kind and speed > 0 then
    if kind == "air" then
      AirUses.spend(character, "jump")
    end
    Jump.launch(character, speed, kind)
  end
end

--- Cuts a jump whose button is up, and starts one that is asked for. Call it before the move.
---@param character Character
function Jump.update(character)
  local state = character.state
  local input = state.input
  if state.jumping and (state.motion.y <= 0 or not input.down.jump) then
    local motion, kept = state.motion, state.slopeRise or 0
    Motion.endJump(character)
    motion.y = motion.y > kept and kept + (motion.y - kept) * character.settings.jumpCutMultiplier or motion.y
  end
  if input.pressedAt.jump and Timer.within(character, input.pressedAt.jump, character.settings.jumpBuffer) then
    jumpIfAble(character)
  end
end

--- What multiplies gravity in this tick: `fallMultiplier` on the way down.
---@param character Character
---@return number
function Jump.gravityScale(character)
  return character.state.motion.y <= 0 and character.settings.fallMultiplier or 1
end

-- This wraps the functions above, so that a call of one goes to the simulation's own jump logic, if it has one.
Declare.jump(Jump)

return Jump
