--- The part of the level that is made in code; yard.obj has the rest. It adds bodies and remembers their colours.
local Math = require("characterController.math")

local GRASS, STONE, SAND = { 0.42, 0.6, 0.36 }, { 0.66, 0.67, 0.72 }, { 0.86, 0.74, 0.52 }
local BLUE, WOOD = { 0.3, 0.55, 0.9 }, { 0.72, 0.48, 0.26 }

local Level = { START = { x = 0, y = 0, z = 6 } }

local function vec(x, y, z)
  return { x = x, y = y, z = z }
end

local function box(position, size, motion)
  return { shape = "box", position = position, size = size, motion = motion }
end

---@param sim Simulation
---@return table<string, number[]> colors By body id.
function Level.build(sim)
  local colors = {}
  local function add(color, body)
    local id = sim.world:add(body)
    colors[id] = color
    return id
  end

  add(GRASS, box(vec(0, -0.5, -2), vec(30, 1, 30)))
  add(STONE, box(vec(-4, 1, -9), vec(10, 2, 4)))
  for step = 1, 8 do
    add(SAND, box(vec(-7, step / 8, -2.75 - step / 2), vec(3, step / 4, 0.5)))
  end
  add(STONE, box(vec(11, 1, -9), vec(4, 2, 4)))
  for index = 1, 3 do
    local position = vec(9 + index / 2, index * 0.35, 1.5 - index * 2.2)
    add(STONE, { shape = "cylinder", position = position, radius = 0.8, height = index * 0.7 })
  end
  for _, position in ipairs({ vec(3, 0.4, 1), vec(4, 0.4, 0.6), vec(3.5, 1.2, 0.8) }) do
    local crate = box(position, vec(0.8, 0.8, 0.8), "dynamic")
    crate.mass = 15
    add(WOOD, crate)
  end

  local ferry = add(BLUE, box(vec(5, 1.85, -9), vec(2.4, 0.3, 2.4), "kinematic"))
  sim:beforeTick(function() -- By ticks, not frames, so that it moves alike at any frame rate.
    sim.world:moveTo(ferry, vec(5 + 2.7 * Math.sin(sim.ticks * sim.dt * 0.7), 1.85, -9))
  end)
  return colors
end

return Level
