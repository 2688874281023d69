-- Runs after the LÖVE example's main.lua. It walks the hero up the level file's ramp by the keyboard's callbacks, and
-- then lists the files that the process has mapped.
-- luacheck: std luajit+love
local Simulation = require("characterController.simulation")

local hero

local spawn = Simulation.spawn
function Simulation.spawn(...)
  hero = spawn(...)
  return hero
end

local function walkUpRamp()
  hero:teleport({ x = -2.5, y = 0, z = 2 })
  love.keypressed("w", "w")
  for _ = 1, 300 do
    love.update(1 / 60)
    if hero.position.y > 1 then
      print("walked up " .. tostring(hero.support))
      return
    end
  end
end

local function listMappedFiles()
  local listed = {}
  for line in io.lines("/proc/self/maps") do
    local file = line:match("/.*")
    if file and not listed[file] then
      listed[file] = true
      print(file)
    end
  end
end

-- A main loop that waits for no clock.
function love.run()
  love.load()
  walkUpRamp()
  love.draw()
  love.graphics.present()
  listMappedFiles()
  return function()
    return 0
  end
end
