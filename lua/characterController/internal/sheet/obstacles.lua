--- Finds the largest obstacle of each kind that is passed, by building it and trying ways of jumping.
local Shapes = require("characterController.testing.shapes")

local Obstacles = {}

---@class Passed
---@field size number
---@field approach? number Metres from the start to the obstacle.
---@field flight? Flight

-- Sizes are whole numbers of these parts of a metre and of a degree.
local PER_METRE, PER_DEGREE = 100, 10
local HIGHEST_LEDGE, STEEPEST = 5000, 89

--- The greatest whole number from `low` to `high` that passes, with its result; nil if `low` does not.
---@param try fun(size: integer): any
---@param low integer
---@param high integer
---@return integer?
---@return any
local function greatest(try, low, high)
  local best, leap = low <= high and try(low), 1
  if not best then
    return nil
  end
  while low < high do
    local size = math.min(low + leap, math.ceil((low + high) / 2))
    local result = try(size)
    if result then
      low, best, leap = size, result, leap * 8
    else
      high = size - 1
    end
  end
  return low, best
end

--- The flight, if it passes.
---@return Flight?
local function passing(rig, bodies, plan, judge)
  local flight = rig:attempt(bodies, plan, judge)
  return flight.verdict and flight or nil
end

--- A judge that passes a character once `isPast` holds, and fails one that has got nowhere for a second.
local function untilStuck(rig, isPast)
  local furthest, since = -math.huge, 0
  return function(state, hero)
    if -state.position.z > furthest + 1e-4 or not state.support or state.mode == "mantling" then
      furthest, since = math.max(furthest, -state.position.z), hero.sim.ticks
    end
    if isPast(state) then
      return true
    elseif hero.sim.ticks - since > rig.tickRate then
      return false
    end
  end
end

--- A judge for a gap whose edge is at the end of the run-up.
local function crossing(rig, plan)
  local settings = rig.settings
  local depth = settings.height + (plan.mantle and settings.mantle.maxHeight or 0) - (plan.airJumpBelow or 0)
  return function(state)
    if state.grounded and state.support == "goal" then
      return true
    elseif state.position.y < -depth and state.motion.y < 0 then
      return false
    end
  end
end

--- The widest gap that any of the plans crosses.
---@param rig Rig
---@param plans Plan[]
---@return Passed
function Obstacles.gap(rig, plans)
  local best, parts = { size = 0 }, 0
  for _, plan in ipairs(plans) do
    local edge, judge = plan.runUp.distance, crossing(rig, plan)
    local fall = edge > 0 and rig:attempt({ rig:floor(edge) }, plan, judge)
    if fall and fall.verdict == nil and fall.path[#fall.path].x > rig.settings.radius then
      return { size = math.huge }
    end
    local size, flight = greatest(function(width)
      local goal = rig:block("goal", edge + width / PER_METRE, edge + width / PER_METRE + rig.far, -200, 0)
      return passing(rig, { rig:floor(edge), goal }, plan, judge)
    end, parts + 1, fall and math.floor(math.min(rig.far, 4e4) * PER_METRE) or 0)
    if size then
      best, parts = { size = size / PER_METRE, approach = edge, flight = flight }, size
    end
  end
  return best
end

--- The highest ledge that any of the plans gets onto, from any of the distances between the capsule and its face.
---@param rig Rig
---@param tries { plan: Plan, lead: number }[]
---@return Passed
function Obstacles.ledge(rig, tries)
  local best, parts = { size = 0 }, 0
  for _, try in ipairs(tries) do
    local face = try.plan.runUp.distance + rig.settings.radius + try.lead
    local size, flight = greatest(function(height)
      local judge = untilStuck(rig, function(state)
        local onTop = state.grounded and state.support == "goal" or state.position.y >= height / PER_METRE
        return onTop and -state.position.z >= face
      end)
      local goal = rig:block("goal", face, face + rig.far, -1, height / PER_METRE)
      return passing(rig, { rig:floor(), goal }, try.plan, judge)
    end, parts + 1, HIGHEST_LEDGE * PER_METRE)
    if size then
      best, parts = { size = size / PER_METRE, approach = face, flight = flight }, size
    end
  end
  return best
end

--- The lowest tunnel that a gait gets into. Its size is infinite if the character gets into none.
---@param rig Rig
---@param runUp RunUp
---@return Passed
function Obstacles.tunnel(rig, runUp)
  local radius, roomy = rig.settings.radius, math.ceil(rig.settings.height * PER_METRE) + 10
  local mouth = runUp.distance + radius
  local lowered, flight = greatest(function(by)
    local height = (roomy - by) / PER_METRE
    local judge = untilStuck(rig, function(state)
      return -state.position.z > mouth + radius and state.position.y < height
    end)
    local roof = rig:block("roof", mouth, mouth + rig.far, height, height + 200)
    return passing(rig, { rig:floor(), roof }, { runUp = runUp }, judge)
  end, 0, roomy - 1)
  return lowered and { size = (roomy - lowered) / PER_METRE, approach = mouth, flight = flight } or { size = math.huge }
end

--- The steepest ramp that a gait walks up, from 1 to 89 degrees.
---@param rig Rig
---@param runUp RunUp
---@return Passed
function Obstacles.slope(rig, runUp)
  local settings = rig.settings
  local foot, clear = runUp.distance + settings.radius, settings.stepHeight + 2 * settings.radius
  local size, flight = greatest(function(parts)
    local angle = parts / PER_DEGREE
    local gradient = math.tan(math.rad(angle))
    local height = 2 * clear + gradient * (2 * clear + runUp.distance)
    local top = { 0, height, -foot - height / gradient }
    local ramp = Shapes.ramp("goal", { top = top, height = height, width = 4 * clear, angle = angle })
    local judge = untilStuck(rig, function(state)
      local position = state.position
      return state.grounded and state.support == "goal" and math.max(position.y, -position.z - foot) > clear
    end)
    return passing(rig, { rig:floor(), ramp }, { runUp = runUp }, judge)
  end, PER_DEGREE, STEEPEST * PER_DEGREE)
  return size and { size = size / PER_DEGREE, approach = foot, flight = flight } or { size = 0 }
end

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
function Obstacles.plansOffEdge(rig, runUp)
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
function Obstacles.plansAcrossGap(settings, runUp, rise)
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
function Obstacles.plansOntoLedge(flights, settings)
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

return Obstacles
