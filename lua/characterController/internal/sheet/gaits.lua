--- Speeds up and stops on level ground.
local Gaits = {}

---@class Gait
---@field speed number
---@field timeToSpeed number Until 95% of it.
---@field stopDistance number

--- How a gait reaches its top speed.
---@class RunUp
---@field action? string What is held for it.
---@field ticks integer
---@field distance number

-- Metres a second squared under which a speed has settled, and metres a second under which a character has stopped.
local SETTLED, STOPPED = 1e-3, 1e-3
local NEARLY = 0.95

---@param hero Character
---@return number speed From the distance that the tick really covered.
local function tick(hero)
  local position = hero.state.position
  local before = position.z
  hero.sim:tick()
  return (before - position.z) * hero.sim.tickRate
end

---@return number[] speeds
local function speedUp(rig, hero)
  local speeds = { [0] = 0 }
  hero.input:setMove(0, 1)
  repeat
    speeds[#speeds + 1] = tick(hero)
  until math.abs(speeds[#speeds] - speeds[#speeds - 1]) * rig.tickRate < SETTLED or #speeds >= rig.patience
  return speeds
end

---@return number distance
local function stop(rig, hero)
  local from = hero.state.position.z
  hero.input:setMove(0, 0)
  for _ = 1, rig.patience do
    if math.abs(tick(hero)) < STOPPED then
      return from - hero.state.position.z
    end
  end
  return math.huge
end

---@param rig Rig
---@param action? "run"|"crouch"
---@return Gait
---@return RunUp
function Gaits.measure(rig, action)
  local runUp = { action = action }
  local gait = rig:trial({ rig:floor() }, function(hero)
    if action then
      hero.input:press(action)
    end
    local speeds, ticks = speedUp(rig, hero), 0
    local speed = math.max(speeds[#speeds], 0)
    while speeds[ticks] < NEARLY * speed do
      ticks = ticks + 1
    end
    runUp.ticks, runUp.distance = #speeds, math.max(-hero.state.position.z, 0)
    return { speed = speed, timeToSpeed = ticks / rig.tickRate, stopDistance = stop(rig, hero) }
  end)
  return gait, runUp
end

return Gaits
