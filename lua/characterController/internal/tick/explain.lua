--- Says what the last tick refused. It is worked out when asked, from the state and fresh probes, and changes nothing.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Crouch = require("characterController.internal.body.crouch")
local Footing = require("characterController.internal.body.footing")
local Hindrance = require("characterController.internal.tick.hindrance")
local Plane = require("characterController.internal.body.plane")
local Probes = require("characterController.internal.body.probes")
local State = require("characterController.internal.body.state")

local Explain = {}

---@class Refusal
---@field what string What was refused, such as "step" or "jump".
---@field reason string
---@field text string The whole line.
---@field amount? number What was measured, in metres, seconds or degrees.
---@field limit? number What it is held against.
---@field id? string The body in the way.

---@alias Refuse fun(refusal: Refusal)

-- Degrees by which the input may miss a plane, or the body its input, with nothing said.
local ASKEW = 5

local tilt = Hindrance.tilt

--- Why the move input does not steer, or not all of it.
---@param core CharacterCore
---@return Refusal?
local function unusedInput(core, x, z)
  local inX, inZ = Plane.confine(core, x, z)
  local angle = tilt(math.sqrt((inX * inX + inZ * inZ) / (x * x + z * z)))
  local state = core.state
  local coast = not state.grounded and state.coastUntil and state.coastUntil - state.time or 0
  if state.moves and state.moves.replaced then
    return { what = "move", reason = "layer", text = "move refused: a layered move replaces the velocity" }
  elseif coast >= Footing.UNTIL_LANDING then
    return { what = "move", reason = "launch", text = "move refused: no air control until the launch has landed" }
  elseif coast > State.ROUNDING then
    local text = ("move refused: no air control for another %.0f ms"):format(math.max(coast * 1000, 1))
    return { what = "move", reason = "coast", amount = coast, text = text }
  elseif angle > ASKEW and not core.mode.holdsWalls then
    local text = ("move refused: the input points %.0f degrees out of the plane"):format(angle)
    return { what = "move", reason = "plane", amount = angle, text = text }
  end
end

---@param core CharacterCore
---@param refuse Refuse
local function explainInput(core, refuse)
  local x, z = Axes.direction(core.state)
  local refusal = x * x + z * z > 0 and unusedInput(core, x, z)
  if refusal then
    refuse(refusal)
  end
end

--- Says how far a body that faces its move is behind the input, if it turns as fast as it may.
---@param core CharacterCore
---@param refuse Refuse
local function explainTurn(core, refuse)
  local state, limit = core.state, core.settings.turnRate
  local x, z = Plane.confine(core, Axes.direction(state))
  local length = math.sqrt(x * x + z * z)
  if core.settings.facing ~= "move" or length < 1e-6 or math.abs(state.turnRate or 0) < limit * (1 - 1e-6) then
    return
  end
  local faceX, faceZ = Axes.facing(state)
  local left = tilt((x * faceX + z * faceZ) / length)
  if left > ASKEW then
    local text = ("turn held back: %.0f degrees to go, turnRate is %.10g"):format(left, limit)
    refuse({ what = "turn", reason = "turnRate", amount = left, limit = limit, text = text })
  end
end

---@param core CharacterCore
---@param refuse Refuse
local function explainCrush(core, refuse)
  local hit = core.state.crushed and Probes.overlap(core, core.state.position)
  if hit then
    local text = ("crushed: %.2f m deep in %s"):format(hit.distance, hit.id)
    refuse({ what = "move", reason = "crushed", amount = hit.distance, id = hit.id, text = text })
  end
end

---@param core CharacterCore
---@param refuse Refuse
local function explainBonk(core, refuse)
  local bonk, state = core.bonk, core.state
  -- The place too, as a rollback can bring the same time round again.
  if bonk and bonk.time == state.time and bonk.y == state.position.y then
    local text = ("rise stopped: hit %s at %.2f m/s"):format(bonk.id, bonk.speed)
    refuse({ what = "rise", reason = "ceiling", amount = bonk.speed, id = bonk.id, text = text })
  end
end

--- Says why the capsule is smaller than it should be.
---@param core CharacterCore
---@param refuse Refuse
local function explainSize(core, refuse)
  local state, settings = core.state, core.form
  local height = state.wantsCrouch and state.height or settings.height
  local above = Crouch.obstacle(core, state.radius, height)
  if above then
    local roof = Probes.ceiling(core, height - state.height)
    local room, id = roof and state.height + roof.distance or height - above.distance, (roof or above).id
    local below = settings.airCrouch == "feet" and not state.support and Probes.ground(core)
    room = room + (below and below.distance or 0)
    local what = state.crouching and "stand" or "grow"
    local text = ("cannot %s: %s m of headroom under %s"):format(what, Check.apart(room, height), id)
    refuse({ what = what, reason = "headroom", amount = room, limit = height, id = id, text = text })
    return
  end
  local beside = Crouch.obstacle(core, settings.radius, math.max(state.height, 2 * settings.radius))
  if beside then
    local room, id = settings.radius - beside.distance, beside.id
    local found, wanted = Check.apart(room, settings.radius)
    local text = ("cannot grow: %s m of room beside %s, radius is %s"):format(found, id, wanted)
    refuse({ what = "grow", reason = "tooNarrow", amount = room, limit = settings.radius, id = id, text = text })
  end
end

--- Lets each mode that is on speak, and reports presses that only a mode that is off would take.
---@param core CharacterCore
---@param refuse Refuse
local function explainModes(core, refuse)
  local off, taken = {}, {}
  for _, mode in ipairs(core.sim.registry.list) do
    if not mode.enabled or mode.enabled(core.settings) then
      if mode.explain then
        mode.explain(core.handle, refuse)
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
      if not taken[action] and core.input:wasPressed(action) then
        local text = ("%s refused: %s is switched off by the tuning"):format(action, mode.name)
        refuse({ what = action, reason = "off", text = text })
      end
    end
  end
end

--- For `Character:explain`.
---@param core CharacterCore
---@return string text
---@return Refusal[] refusals
function Explain.lastTick(core)
  local refusals, lines = {}, {}
  local function refuse(refusal)
    Check.type("refusal", refusal, "table")
    for _, key in ipairs({ "what", "reason", "text" }) do
      Check.type("refusal." .. key, refusal[key], "string")
    end
    refusals[#refusals + 1], lines[#lines + 1] = refusal, refusal.text
  end
  explainCrush(core, refuse)
  Hindrance.wall(core, refuse)
  Hindrance.edge(core, refuse)
  Hindrance.oneWay(core, refuse)
  Hindrance.plane(core, refuse)
  explainInput(core, refuse)
  explainTurn(core, refuse)
  explainBonk(core, refuse)
  explainSize(core, refuse)
  explainModes(core, refuse)
  return lines[1] and table.concat(lines, "\n") or "nothing was refused", refusals
end

return Explain
