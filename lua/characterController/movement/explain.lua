--- Words the refusals that modes have in common, for their `explain`.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Jump = require("characterController.movement.jump")
local JumpSlot = require("characterController.internal.tick.jumpSlot")
local Support = require("characterController.internal.body.support")
local Timer = require("characterController.movement.timer")
local explainFooting = require("characterController.internal.tick.hindrance").footing

local Explain = {}

--- An amount and its limit as text, with more decimals if they would otherwise read the same.
Explain.apart = Check.apart

-- Seconds past the buffer within which a landing still recalls a press that came too early.
local NEAR_MISS = 0.5

--- Whole milliseconds; a time above zero never reads as none.
---@param seconds number
---@return string
local function ms(seconds)
  return ("%.0f ms"):format(seconds > 0 and math.max(seconds * 1000, 1) or 0)
end

---@param what string
---@param name string What the line calls it.
---@param wait number
---@param cooldown number
---@return Refusal
function Explain.cooldown(what, name, wait, cooldown)
  local text = ("%s refused: cooldown ends in %s"):format(name, ms(wait))
  return { what = what, reason = "cooldown", amount = wait, limit = cooldown, text = text }
end

---@param what string
---@param character Character
---@return Refusal
function Explain.wrongMode(what, character)
  return { what = what, reason = "mode", text = ("%s refused: not while %s"):format(what, character.state.mode) }
end

--- No wall is within an ability's `reach`.
---@param what string The ability's tuning key.
---@param name string What the line calls it.
---@param reach number
---@param id? string The nearest wall, if one is close.
---@param gap? number
---@return Refusal
function Explain.outOfReach(what, name, reach, id, gap)
  local text = ("%s refused: no wall within %.2f m"):format(name, reach)
  if id and gap then
    local found, limit = Explain.apart(gap, reach)
    text = ("%s refused: %s is %s m away, %s.reach is %s"):format(name, id, found, what, limit)
  end
  return { what = what, reason = "noWall", amount = gap, limit = reach, id = id, text = text }
end

---@return Refusal
local function refusal(reason, why, amount, limit, id)
  return { what = "jump", reason = reason, text = "jump refused: " .. why, amount = amount, limit = limit, id = id }
end

---@param character Character
---@return Refusal
local function unavailable(character)
  local state, settings = character.state, character.settings
  if state.moves and state.moves.replaced == "replace" then
    return refusal("layer", "a layered move replaces the velocity")
  elseif state.sliding then
    local footing, why = explainFooting(character._core)
    return refusal(footing.reason, why, footing.amount, footing.limit, footing.id)
  elseif state.coyote then
    local late = state.time - state.groundSince - settings.coyoteTime
    return refusal("coyoteTime", ("coyote time ended %s ago"):format(ms(late)), late, settings.coyoteTime)
  end
  return refusal("airJumps", ("no air jumps left, airJumps is %d"):format(settings.airJumps), nil, settings.airJumps)
end

---@param character Character
---@return Refusal
local function powerless(character)
  local state, settings, surface = character.state, character.settings, character._core.surface
  local id = surface and surface.jumpMultiplier == 0 and state.support
  if id then
    return refusal("surface", ("the jumpMultiplier of %s is 0"):format(Support.describe(state)), nil, nil, id)
  end
  local key = settings.jumpSpeed and "jumpSpeed" or settings.jumpHeight == 0 and "jumpHeight"
  return refusal("noSpeed", key and key .. " is 0" or "jumpHeight needs gravity that pulls down")
end

--- What the built-in jump logic would answer. The reasons above are its reasons, and may not be those of a game's own.
---@param name "available"|"speed"
---@param character Character
local function builtIn(name, character)
  return JumpSlot.callAs(name, Jump[name], character)
end

---@return Refusal
local function byOwnLogic(why)
  return refusal("jumpLogic", "the game's jump logic " .. why)
end

--- Why a press of jump has come to nothing. `Jump.available` and `Jump.speed` decide; this finds the words.
---@param character Character
---@param refuse Refuse
local function explainJump(character, refuse)
  local state, buffer = character.state, character.settings.jumpBuffer
  if not state.input.pressedAt.jump then
    return
  end
  local age = state.time - state.input.pressedAt.jump
  if not character.input:isBuffered("jump", buffer) then
    local landed = state.grounded and state.groundSince == state.time
    if Timer.within(character, state.input.pressedAt.jump, buffer + (landed and NEAR_MISS or character.sim.dt)) then
      local why = ("pressed %s ago, jumpBuffer is %s"):format(ms(age), ms(buffer))
      refuse(refusal("jumpBuffer", why, age, buffer))
    end
  elseif not Jump.available(character) then
    refuse(builtIn("available", character) and byOwnLogic("allows none now") or unavailable(character))
  elseif Jump.speed(character) <= 0 then
    refuse(builtIn("speed", character) > 0 and byOwnLogic("gives it no speed") or powerless(character))
  end
end

--- The `explain` for a mode that jumps by `Jump.update`.
---@param mode string Its name.
---@return fun(character: Character, refuse: Refuse)
function Explain.jumpDuring(mode)
  return function(character, refuse)
    if character.state.mode == mode then
      explainJump(character, refuse)
    end
  end
end

--- For a mode that takes no jumps, while the character is in it.
---@param mode string Its name.
---@param character Character
---@param refuse Refuse
function Explain.noJumpDuring(mode, character, refuse)
  if character.state.mode == mode and character.input:isBuffered("jump", character.settings.jumpBuffer) then
    refuse(Explain.wrongMode("jump", character))
  end
end

return Explain
