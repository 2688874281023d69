--- The crates part: a step of the world with a thousand loose boxes, awake and asleep.
local Gauges = require("bench.gauges")
local Scenes = require("bench.scenes")
local World = require("characterController.world")

local COUNT, SIDE, PITCH, DROP = 1000, 32, 2, 0.1

-- All are awake through the first steps, in which they land, and asleep long before the last.
local AWAKE_STEPS, SETTLING_STEPS = 20, 180

---@param options { runs: integer, ticks: integer }
return function(options)
  local awake, asleep = {}, {}
  for run = 1, options.runs do
    local world = World.new()
    world:add(Scenes.flat().bodies[1])
    for i = 0, COUNT - 1 do
      local position = { x = i % SIDE * PITCH, y = 0.5 + DROP, z = math.floor(i / SIDE) * PITCH }
      world:add({ shape = "box", size = { x = 1, y = 1, z = 1 }, position = position, motion = "dynamic" })
    end
    local function step()
      world:step(1 / 60)
    end
    awake[run] = Gauges.perCall(1, AWAKE_STEPS, step)
    Gauges.perCall(1, SETTLING_STEPS, step)
    asleep[run] = Gauges.perCall(1, options.ticks, step)
    world:close()
  end
  print(("A step of %d crates, CPU time; runs: %d\n"):format(COUNT, options.runs))
  print(("awake   %9.2f us\nasleep  %9.2f us"):format(Gauges.median(awake), Gauges.median(asleep)))
end
