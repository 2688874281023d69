--- Jumps on level ground.
local Pilot = require("characterController.internal.sheet.pilot")

local Jumps = {}

---@class JumpFigures
---@field height number
---@field airTime number

--- Air jumps are made at each peak.
---@param rig Rig
---@param runUp RunUp
---@param kind "tapped"|"held"|"airJumps"
---@return JumpFigures
---@return Flight
---@return integer rise The ticks until its highest point.
function Jumps.measure(rig, runUp, kind)
  local plan = { runUp = runUp, jump = kind == "tapped" and kind or "held" }
  plan.airJumpBelow = kind == "airJumps" and math.huge or nil
  local flight = Pilot.attempt(rig, { rig:floor() }, plan, function(state)
    return state.grounded or nil
  end)
  local path, peak = flight.path, 1
  for index, point in ipairs(path) do
    peak = point.y > path[peak].y and index or peak
  end
  local figures = { height = path[peak].y - path[1].y, airTime = #path > 2 and (#path - 1) / rig.tickRate or 0 }
  if not flight.verdict then
    figures.airTime = math.huge
    figures.height = peak > #path - rig.tickRate and math.huge or figures.height
  end
  return figures, flight, peak - 1
end

return Jumps
