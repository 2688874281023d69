--- Why a press of jump has come to nothing. `Jump.available` and `Jump.speed` decide; this finds the words.
local Buffer = require("characterController.internal.tick.buffer")
local Jump = require("characterController.movement.jump")
local Obstacles = require("characterController.internal.tick.obstacles")
local Words = require("characterController.movement.words")

local ExplainJump = {}

-- Seconds past the buffer within which a landing still recalls a press that came too early.
local NEAR_MISS = 0.5

---@return Refusal
local function refusal(reason, why, amount, limit, id)
  return { what = "jump", reason = reason, text = "jump refused: " .. why, amount = amount, limit = limit, id = id }
end

---@param character Character
---@return Refusal
local function unavailable(character)
  local state, settings = character.state, character.settings
  if state.sliding then
    local footing, why = Obstacles.footing(character)
    return refusal(footing.reason, why, footing.amount, footing.limit, footing.id)
  elseif state.coyote then
    local late = state.time - state.groundSince - settings.coyoteTime
    return refusal("coyoteTime", ("coyote time ended %s ago"):format(Words.ms(late)), late, settings.coyoteTime)
  end
  return refusal("airJumps", ("no air jumps left, airJumps is %d"):format(settings.airJumps), nil, settings.airJumps)
end

---@param character Character
---@return Refusal
local function powerless(character)
  local state, settings, surface = character.state, character.settings, character.surface
  local id = surface and surface.jumpMultiplier == 0 and state.support
  if id then
    return refusal("surface", ("the jumpMultiplier of %s is 0"):format(id), nil, nil, id)
  end
  local key = settings.jumpSpeed and "jumpSpeed" or settings.jumpHeight == 0 and "jumpHeight"
  return refusal("noSpeed", key and key .. " is 0" or "jumpHeight needs gravity that pulls down")
end

---@param character Character
---@param refuse Refuse
local function explain(character, refuse)
  local state, buffer = character.state, character.settings.jumpBuffer
  if not state.input.pressedAt.jump then
    return
  end
  local age = state.time - state.input.pressedAt.jump
  if not character.input:isBuffered("jump", buffer) then
    local landed = state.grounded and state.groundSince == state.time
    if age - buffer <= (landed and NEAR_MISS or character.sim.dt) + Buffer.ROUNDING then
      local why = ("pressed %s ago, jumpBuffer is %s"):format(Words.ms(age), Words.ms(buffer))
      refuse(refusal("jumpBuffer", why, age, buffer))
    end
  elseif not Jump.available(character) then
    refuse(unavailable(character))
  elseif Jump.speed(character) <= 0 then
    refuse(powerless(character))
  end
end

--- The `explain` for a mode that jumps by `Jump.update`.
---@param mode string Its name.
---@return fun(character: Character, refuse: Refuse)
function ExplainJump.during(mode)
  return function(character, refuse)
    if character.state.mode == mode then
      explain(character, refuse)
    end
  end
end

--- For a mode that takes no jumps, while the character is in it.
---@param mode string Its name.
---@param character Character
---@param refuse Refuse
function ExplainJump.barred(mode, character, refuse)
  if character.state.mode == mode and character.input:isBuffered("jump", character.settings.jumpBuffer) then
    refuse(Words.wrongMode("jump", character))
  end
end

return ExplainJump
