-- Plays both parts: the game, which only calls `advance`, and the scripter, who saves files while it runs.
-- Run it with: ./dev lua examples/hot_reload/main.lua
local Simulation = require("characterController.simulation")
local World = require("characterController.world")

local function save(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

local function conveyor(speed, more)
  return ([[
local Motion = require("characterController.movement.motion")
return {
  name = "conveyed",
  update = function(character, dt) Motion.move(character, dt, %s, 0) end,
  %s
}]]):format(speed, more or "")
end

local tuningPath, modePath = os.tmpname(), os.tmpname()
local names = { [tuningPath] = "tuning.lua", [modePath] = "conveyed.lua" }
save(tuningPath, "return { walkSpeed = 2 }")
save(modePath, conveyor("1"))

local world = World.new()
world:add({ shape = "box", size = { x = 200, y = 1, z = 200 }, position = { x = 0, y = -0.5, z = 0 } })
local sim = Simulation.new({ world = world })
local hero = sim:spawn({ tuning = { walkSpeed = 3 } })
hero:watchTuning(tuningPath)
sim:watchMode(modePath)
hero.input:setMove(1, 0)

sim:on("reloaded", function(event)
  print("  reloaded " .. names[event.path])
end)
sim:on("reloadFailed", function(event)
  print("  refused " .. names[event.path] .. event.message:sub(#event.path + 1))
end)
sim:on("warning", function(event)
  print("  warning: " .. event.message)
end)

--- Saves a file, if one is given, and plays for a second.
local function play(title, path, text)
  print(title)
  if path then
    save(path, text)
  end
  local start = hero.position.x
  for _ = 1, 60 do
    sim:advance(1 / 60)
  end
  print(("  moved %.2f m, to x = %.2f"):format(hero.position.x - start, hero.position.x))
end

play("The file as it was at the start")
play("A faster walk", tuningPath, "return { walkSpeed = 6 }")
play("A misspelt key", tuningPath, "return {\n  jumpHeight = 2,\n  walkspeed = 9,\n}")
play("An endless loop", tuningPath, "while true do end")
play("The key removed: the spawn's value is back", tuningPath, "return {}")
hero:setMode("conveyed")
play("A mode from a file")
play("The mode made faster, with a misspelt name in it", modePath, conveyor("5", 'like = "airborn",'))
play("A mode that raises an error", modePath, conveyor("character.belt.speed"))

os.remove(tuningPath)
os.remove(modePath)
