--- Parts of the course that change the hero's tuning while it is in them.
local Tuning = require("characterController").Tuning

---@class Zone
---@field name string
---@field holds fun(feet: Vec3): boolean
---@field tuning fun(hero: Character): table Set on entering, and taken back on leaving.
---@field steer? fun(hero: Character) Runs before each tick inside.

local Zones = {}

--- A zone with one tuning, between two corners at any height.
---@param name string
---@param low number[] The least x and z.
---@param high number[]
---@param tuning fun(hero: Character): table
---@return Zone
function Zones.between(name, low, high, tuning)
  local function holds(feet)
    return feet.x > low[1] and feet.z > low[2] and feet.x < high[1] and feet.z < high[2]
  end
  return { name = name, holds = holds, tuning = tuning }
end

--- The tuning itself says which zones it has, so the two cannot part in a restore, a replay or a rerun.
---@param zone Zone
---@param hero Character
---@return boolean
function Zones.isApplied(zone, hero)
  return hero.tuning.user[zone.name] == true
end

---@param zone Zone
---@param hero Character
local function follow(zone, hero)
  local inside = zone.holds(hero.position)
  if inside ~= Zones.isApplied(zone, hero) then
    local changes = zone.tuning(hero)
    for key, value in pairs(changes) do
      changes[key] = inside and value or Tuning.unset
    end
    changes.user = { [zone.name] = inside }
    hero:setTuning(changes)
  end
  if inside and zone.steer then
    zone.steer(hero)
  end
end

--- Gives the hero the tuning of the zones that it is in now.
---@param zones Zone[]
---@param hero Character
function Zones.apply(zones, hero)
  for _, zone in ipairs(zones) do
    follow(zone, hero)
  end
end

---@param zones Zone[]
---@param sim Simulation
---@param id string The hero's. It need not be there yet.
function Zones.govern(zones, sim, id)
  sim:beforeTick(function()
    local hero = sim:get(id)
    if hero then
      Zones.apply(zones, hero)
    end
  end)
end

return Zones
