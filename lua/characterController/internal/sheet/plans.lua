--- The ways of jumping that the sheet tries.
local Plans = {}

-- How many timings of a dash or a take-off are tried, and how many heights for an air jump.
local TIMINGS, DEPTHS = 24, 4

--- Whole numbers spread from 0 to `last`.
---@param last integer
---@return integer[]
local function spread(last)
  local list, count = {}, math.max(math.min(last, TIMINGS), 1)
  for index = 0, count do
    list[index + 1] = math.floor(last * index / count + 0.5)
  end
  return list
end

--- Running jumps from the edge to the end of coyote time, which may be long enough to fall too far in.
---@param rig Rig
---@param runUp RunUp
---@return Plan[]
function Plans.offEdge(rig, runUp)
  local plans = { { runUp = runUp, jump = "late" }, { runUp = runUp, jump = "held" } }
  for _, ticks in ipairs(spread(math.floor(math.min(rig.settings.coyoteTime, 1) * rig.tickRate))) do
    plans[#plans + 1] = { runUp = runUp, jump = "late", lateBy = ticks / rig.tickRate }
  end
  return plans
end

--- Running jumps that use every ability that the tuning has.
---@param settings Settings
---@param runUp RunUp
---@param rise integer The ticks that a jump with all its air jumps rises for.
---@return Plan[]
function Plans.acrossGap(settings, runUp, rise)
  local plans, mantle = {}, settings.mantle ~= nil
  local deepest = (settings.height / 2 + (mantle and settings.mantle.maxHeight or 0)) / 2
  local dashes = settings.dash and spread(rise) or {}
  for _, jump in ipairs({ "late", "held" }) do
    for depth = 0, settings.airJumps > 0 and DEPTHS or 0 do
      for dash = #dashes, 0, -1 do
        plans[#plans + 1] = {
          runUp = runUp,
          jump = jump,
          airJumpBelow = settings.airJumps > 0 and -deepest * depth / DEPTHS or nil,
          dashAfter = dashes[dash],
          mantle = mantle,
        }
      end
    end
  end
  return plans
end

--- Held jumps at a ledge, from against its face to as far off as the rise lasts.
---@param flights { runUp: RunUp, flight: Flight, rise: integer }[] The same jumps on level ground.
---@param settings? Settings If given, air jumps and the mantle are used.
---@return { plan: Plan, lead: number }[]
function Plans.ontoLedge(flights, settings)
  local tries = {}
  for _, level in ipairs(flights) do
    local plan = { runUp = level.runUp, jump = "held" }
    if settings then
      plan.airJumpBelow, plan.mantle = math.huge, settings.mantle ~= nil
    end
    local ticks = spread(level.rise)
    for index = #ticks, 1, -1 do
      tries[#tries + 1] = { plan = plan, lead = math.max(level.flight.path[ticks[index] + 1].x, 0) }
    end
  end
  return tries
end

return Plans
