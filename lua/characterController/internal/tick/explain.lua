--- Says what the last tick refused. It is worked out when asked, from the state and fresh probes, and changes nothing.
local Bonks = require("characterController.internal.tick.bonks")
local Check = require("characterController.internal.base.check")
local Crouch = require("characterController.internal.body.crouch")
local Obstacles = require("characterController.internal.tick.obstacles")
local Probe = require("characterController.movement.probe")

local Explain = {}

---@class Refusal
---@field what string What was refused, such as "step" or "jump".
---@field reason string
---@field text string The whole line.
---@field amount? number What was measured, in metres, seconds or degrees.
---@field limit? number What it is held against.
---@field id? string The body in the way.

---@alias Refuse fun(refusal: Refusal)

---@param character Character
---@param refuse Refuse
local function explainCrush(character, refuse)
  local hit = character.state.crushed and Probe.overlap(character, character.state.position)
  if hit then
    local text = ("crushed: %.2f m deep in %s"):format(hit.distance, hit.id)
    refuse({ what = "move", reason = "crushed", amount = hit.distance, id = hit.id, text = text })
  end
end

--- Lets each mode that is on speak, and reports presses that only a mode that is off would take.
---@param character Character
---@param refuse Refuse
local function explainModes(character, refuse)
  local off, taken = {}, {}
  for _, mode in ipairs(character.sim.registry.list) do
    if not mode.enabled or mode.enabled(character.settings) then
      if mode.explain then
        mode.explain(character, refuse)
      end
      for _, action in ipairs(mode.actions or {}) do
        taken[action] = true
      end
    else
      off[#off + 1] = mode
    end
  end
  for _, mode in ipairs(off) do
    for _, action in ipairs(mode.actions or {}) do
      if not taken[action] and character.input:wasPressed(action) then
        local text = ("%s refused: %s is switched off by the tuning"):format(action, mode.name)
        refuse({ what = action, reason = "off", text = text })
      end
    end
  end
end

--- For `Character:explain`.
---@param character Character
---@return string text
---@return Refusal[] refusals
function Explain.lastTick(character)
  local refusals, lines = {}, {}
  local function refuse(refusal)
    Check.type("refusal", refusal, "table")
    for _, key in ipairs({ "what", "reason", "text" }) do
      Check.type("refusal." .. key, refusal[key], "string")
    end
    refusals[#refusals + 1], lines[#lines + 1] = refusal, refusal.text
  end
  explainCrush(character, refuse)
  Obstacles.explain(character, refuse)
  Bonks.explain(character, refuse)
  Crouch.explain(character, refuse)
  explainModes(character, refuse)
  return lines[1] and table.concat(lines, "\n") or "nothing was refused", refusals
end

return Explain
