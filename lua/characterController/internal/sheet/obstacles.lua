--- Finds the largest obstacle of each kind that is passed, by building it and trying ways of jumping.
require("characterController.noJit")()

local Data = require("characterController.internal.base.data")
local Math = require("characterController.math")
local Shapes = require("characterController.testing.shapes")

local Obstacles = {}

---@class Passed
---@field size number
---@field approach? number Metres from the start to the obstacle.
---@field flight? Flight

-- Sizes are whole numbers of these parts of a metre and of a degree.
local PER_METRE, PER_DEGREE = 100, 10
local HIGHEST_LEDGE, STEEPEST, RAMP_ANGLE = 5000, 89, 30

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
    local gradient = Math.tan(math.rad(angle))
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

--- The deepest drop that a gait walks off. It is infinite unless an edge guard holds the character.
---@param rig Rig
---@param runUp RunUp
---@return number
function Obstacles.drop(rig, runUp)
  local edge, deepest = runUp.distance + rig.settings.radius, math.ceil(rig.settings.stepHeight * PER_METRE) + PER_METRE
  local size = greatest(function(depth)
    local judge = untilStuck(rig, function(state)
      return -state.position.z > edge + rig.settings.radius
    end)
    local below = rig:block("goal", edge, edge + rig.far, -depth / PER_METRE - 1, -depth / PER_METRE)
    return passing(rig, { rig:floor(edge), below }, { runUp = runUp }, judge)
  end, 0, deepest)
  return size == deepest and math.huge or (size or 0) / PER_METRE
end

--- The highest one-way platform that a plan lands on from beneath.
---@param rig Rig
---@param plan Plan
---@return number
function Obstacles.oneWay(rig, plan)
  local size = greatest(function(height)
    local platform = rig:block("goal", -100, rig.far, (height - 1) / PER_METRE, height / PER_METRE)
    platform.oneWay = true
    return passing(rig, { rig:floor(), platform }, plan, function(state)
      if state.grounded then
        return state.support == "goal"
      end
    end)
  end, 1, HIGHEST_LEDGE * PER_METRE)
  return (size or 0) / PER_METRE
end

--- How high a character gets over the lip of a ramp that it runs up, with or without a held jump there.
---@param rig Rig
---@param runUp RunUp
---@param jumps boolean
---@return number
function Obstacles.ramp(rig, runUp, jumps)
  local angle, radius = math.min(RAMP_ANGLE, rig.settings.maxSlopeAngle), rig.settings.radius
  local length = 2 * runUp.distance + 10 * radius
  local lip, height = runUp.distance + radius + length, length * Math.tan(math.rad(angle))
  if height <= 0 then
    return 0
  end
  local ramp = Shapes.ramp("ramp", { top = { 0, height, -lip }, height = height, width = 10 * radius, angle = angle })
  return rig:trial({ rig:floor(), ramp }, function(hero)
    local state, highest = hero.state, height
    hero.input:setMove(0, 1)
    hero.input:press(runUp.action)
    for _ = 1, rig.patience do
      if jumps and -state.position.z - 2 * state.velocity.z * hero.sim.dt >= lip then
        hero.input:press("jump")
        jumps, height = false, state.position.y
      end
      hero.sim:tick()
      highest = math.max(highest, state.position.y)
      if -state.position.z > lip and state.velocity.y < 0 then
        break
      end
    end
    return highest - height
  end)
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
  for index = 1, settings.airCrouch == "feet" and #plans or 0 do
    plans[#plans + 1] = Data.shallow(plans[index])
    plans[#plans].tuckBelow = 0
  end
  return plans
end

--- Held jumps at a ledge, from against its face to as far off as the rise lasts.
---@param flights { runUp: RunUp, flight: Flight, rise: integer }[] The same jumps on level ground.
---@param uses table The fields of a plan that say what it does in the air.
---@return { plan: Plan, lead: number }[]
function Obstacles.plansOntoLedge(flights, uses)
  local tries = {}
  for _, level in ipairs(flights) do
    local plan = Data.shallow(uses)
    plan.runUp, plan.jump = level.runUp, "held"
    local ticks = spread(level.rise)
    for index = #ticks, 1, -1 do
      tries[#tries + 1] = { plan = plan, lead = math.max(level.flight.path[ticks[index] + 1].x, 0) }
    end
  end
  return tries
end

return Obstacles
