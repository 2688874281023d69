--- Looks ahead with `predict`: whether there is a gap in the way, whether a jump clears it, and when to take off.
local Pilot = require("bots.pilot")

local Gaps = {}

local LOOK_AHEAD, LONGEST_JUMP = 0.5, 3 -- Seconds.
local DROP = 0.1 -- A landing this far below the edge is a fall.
local SPACING = 2 -- Ticks between the take-offs that are tried.
local UNTIL_LANDING = { untilLanding = true }

---@param bot Character
---@param goal number[] Its x and z.
---@param takeOff? integer The tick on which to jump, counted from now.
---@return Landing?
local function tryOut(bot, goal, takeOff)
  local function steer(copy, tick)
    Pilot.steer(copy, goal[1], goal[2])
    if tick == takeOff then
      copy.input:press("jump")
    end
  end
  return bot:predict(LOOK_AHEAD + LONGEST_JUMP, steer, UNTIL_LANDING).landing
end

---@param bot Character
---@param goal number[]
---@return integer? tick The one that would carry it off the ground.
---@return Vec3 edge Its last place on the ground.
local function findEdge(bot, goal)
  local last
  local walk = bot:predict(LOOK_AHEAD, function(copy, tick)
    last = last or not copy.grounded and tick - 1 or nil
    Pilot.steer(copy, goal[1], goal[2])
  end)
  return last, walk.path[last or 1]
end

---@param landing Landing?
---@param edge Vec3
---@param goal number[]
---@return boolean
local function isAcross(landing, edge, goal)
  local at = landing and landing.position
  return at ~= nil
    and at.y > edge.y - DROP
    and (at.x - edge.x) * (goal[1] - edge.x) + (at.z - edge.z) * (goal[2] - edge.z) > 0
end

--- Of the take-offs that work it picks the middle one, which leaves the most room for error.
---@param bot Character On the ground, with the jump released.
---@param goal number[] The x and z that it heads for.
---@return "walk"|"jump"|"turn back" decision
---@return integer? takeOff For a jump: the tick to press it on, where the coming one is 1.
function Gaps.decide(bot, goal)
  local leaves, edge = findEdge(bot, goal)
  if not leaves or isAcross(tryOut(bot, goal), edge, goal) then
    return "walk"
  end
  local good = {}
  for takeOff = leaves, 1, -SPACING do
    if isAcross(tryOut(bot, goal, takeOff), edge, goal) then
      table.insert(good, takeOff)
    elseif good[1] then
      break
    end
  end
  return good[1] and "jump" or "turn back", good[math.ceil(#good / 2)]
end

return Gaps
