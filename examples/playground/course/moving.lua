--- The parts that move, or move whoever stands on them.
local Math = require("characterController.math")
local Palette = require("course.palette")

local LIFT = { x = 11, z = -10.5, low = 0.1, high = 4, length = 4.2, rest = 1.5, travel = 2.5 }

--- The height of the lift's top: it rests, eases up, rests and eases down.
---@param seconds number
---@return number
local function liftHeight(seconds)
  local leg = LIFT.rest + LIFT.travel
  local done = math.max(seconds % leg - LIFT.rest, 0) / LIFT.travel
  local share = seconds % (2 * leg) < leg and done or 1 - done
  return LIFT.low + (LIFT.high - LIFT.low) * (1 - Math.cos(share * math.pi)) / 2
end

--- A piston, so that nobody can stand under it. Its pose follows from the tick's number alone.
---@param site Site
local function lift(site)
  local size, target = { x = 3, y = LIFT.length, z = 3 }, { x = LIFT.x, y = LIFT.low - LIFT.length / 2, z = LIFT.z }
  site:add(Palette.moving, { id = "lift", shape = "box", size = size, position = target, motion = "kinematic" })
  site.sim:beforeTick(function(sim)
    target.y = liftHeight((sim.ticks + 1) * sim.dt) - LIFT.length / 2
    site.world:moveTo("lift", target)
  end)
  site:block(Palette.wall, "tower", { 9.5, 0, -15 }, { 17, LIFT.high, -12 })
  site:station("lift", "Lift", "^lift", { LIFT.x, -7, 0 })
end

--- Eight-sided, so that it can be seen to turn.
---@param site Site
local function turntable(site)
  local vertices = {}
  for corner = 0, 15 do
    local angle = corner * math.pi / 4
    table.insert(vertices, 2.5 * Math.cos(angle))
    table.insert(vertices, corner < 8 and 0 or 0.15)
    table.insert(vertices, 2.5 * Math.sin(angle))
  end
  local body = { id = "turntable", shape = "hull", vertices = vertices, position = { x = 15, y = 0, z = -3 } }
  site:add(Palette.moving, body, { motion = "kinematic" })
  site.world:setVelocity("turntable", { x = 0, y = 0, z = 0 }, { x = 0, y = 45, z = 0 })
  site:station("turntable", "Turntable", "^turntable", { 11, -3, -90 })
end

---@param site Site
local function surfaces(site)
  local belt = { surface = { conveyor = { x = 2, y = 0, z = 0 } } }
  site:block(Palette.moving, "conveyor", { 12.5, 0, 2 }, { 19, 0.1, 4 }, belt)
  site:station("conveyor", "Conveyor", "^conveyor", { 11, 3, -90 })
  site:block(Palette.ice, "ice", { 11, 0, 7 }, { 19, 0.03, 13 }, { surface = { traction = 0.05 } })
  site:station("ice", "Ice", "^ice", { 8.5, 10, -90 })
end

---@param site Site
local function crates(site)
  site:block(Palette.handled, "crate", { -4.4, 0, 10.6 }, { -3.6, 0.8, 11.4 }, { motion = "dynamic", mass = 10 })
  site:block(Palette.handled, "bigCrate", { -5.5, 0, 8.5 }, { -4.5, 1, 9.5 }, { motion = "dynamic", mass = 40 })
  site:block(Palette.heavy, "heavyCrate", { -5.6, 0, 12.9 }, { -4.4, 1.2, 14.1 }, { motion = "dynamic", mass = 2000 })
  site:station("crates", "Crates: 10, 40 and 2000 kg", "[cC]rate$", { -2, 11, 90 })
end

---@param site Site
return function(site)
  for _, build in ipairs({ crates, surfaces, turntable, lift }) do
    build(site)
  end
end
