-- The main.lua of a game that has an archive unzipped beside it, for LuaJIT or LÖVE. It plays each file in levels/.
local love = package.loaded.love
if love then
  function love.errorhandler(message) -- LÖVE's own shows a screen and waits.
    print(message)
    os.exit(1)
  end
end

local cc = require("characterController")
cc.Files.setReader(love and love.filesystem)

local FILES = { "floor.obj", "plain.gltf", "draco.gltf", "meshopt.gltf" }

for _, file in ipairs(FILES) do
  local sim = cc.Simulation.new({ world = cc.World.new() })
  sim:watchLevel("levels/" .. file, { up = "z" })
  local hero = sim:spawn({ position = { x = 0.5, y = 1, z = -0.5 } })
  local landings = 0
  hero:on("landed", function()
    landings = landings + 1
  end)
  for tick = 1, 180 do
    if tick == 60 then
      hero.input:press("jump")
    end
    sim:advance(1 / 60)
  end
  assert(landings == 2 and hero.support == "floor", file .. ": the hero does not jump on the floor")
end

-- The decoder throws an exception here, which the C++ runtime that is linked in has to unwind.
local text = love and love.filesystem.read("levels/draco.gltf") or assert(io.open("levels/draco.gltf")):read("*a")
local world = cc.World.new()
local _, message = pcall(world.addLevel, world, "wrong.gltf", { data = (text:gsub('"count": 6', '"count": 9')) })
assert(tostring(message):find("but its accessors have", 1, true), message)

print(("played %d levels"):format(#FILES))
if love then
  love.event.quit()
end
