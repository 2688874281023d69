--- The heap part: a hundred characters spawned on one spot, against the same hundred spread out. All stay awake.
local Scenes = require("bench.scenes")
local Simulation = require("characterController.simulation")
local World = require("characterController.world")

local COUNT, SECONDS, PARTED = 100, 2, 0.59

---@param sim Simulation
---@return boolean
local function areApart(sim)
  local feet = {}
  for i, character in ipairs(sim:getCharacters()) do
    feet[i] = character.position
    for j = 1, i - 1 do
      if (feet[i].x - feet[j].x) ^ 2 + (feet[i].z - feet[j].z) ^ 2 < PARTED ^ 2 then
        return false
      end
    end
  end
  return true
end

--- Every run plays the same ticks, so a tick's least time is its cost without the machine's interruptions.
---@param spacing number
---@param runs integer
---@return number[] milliseconds Of each tick, in rising order.
---@return number? seconds Until all are apart.
local function timeTicks(spacing, runs)
  local times, parted = {}, nil
  for run = 1, runs do
    local world = World.new()
    world:add(Scenes.flat().bodies[1])
    local sim = Simulation.new({ world = world })
    for i = 0, COUNT - 1 do
      sim:spawn({ position = { x = i % 10 * spacing, y = 0, z = math.floor(i / 10) * spacing } })
    end
    local characters = sim:getCharacters()
    collectgarbage()
    for tick = 1, SECONDS * sim.tickRate do
      for _, character in ipairs(characters) do
        character.input:setLook(tick) -- So that nobody sleeps.
      end
      local start = os.clock()
      sim:tick()
      times[tick] = math.min(times[tick] or math.huge, (os.clock() - start) * 1000)
      parted = parted or run == 1 and areApart(sim) and tick * sim.dt or nil
    end
    world:close()
  end
  table.sort(times)
  return times, parted
end

---@param options { runs: integer }
return function(options)
  local spread = timeTicks(2, options.runs)
  local heap, parted = timeTicks(0, options.runs)
  local usual, worst = spread[math.ceil(#spread / 2)], heap[#heap]
  print(("A heap of %d characters; runs: %d\n"):format(COUNT, options.runs))
  print(("%-30s  %.3f ms"):format("spread out, the median tick", usual))
  print(("%-30s  %.3f ms (%.1fx)"):format("on one spot, the worst tick", worst, worst / usual))
  print(("%-30s  %s"):format("all apart after", parted and ("%.2f s"):format(parted) or ("over %d s"):format(SECONDS)))
end
