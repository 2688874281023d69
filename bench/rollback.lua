--- The rollback part: what netcode and prediction cost for 16 characters on the terrain.
local Gauges = require("bench.gauges")
local Scenes = require("bench.scenes")
local Simulation = require("characterController.simulation")
local World = require("characterController.world")

local CHARACTERS, TICKS = 16, 8

---@return Simulation
local function newSimulation()
  local scene, world = Scenes.terrain(), World.new()
  world:add(scene.bodies[1])
  local sim = Simulation.new({ world = world })
  for i = 1, CHARACTERS do
    sim:spawn({ position = scene.starts[i * 15], yaw = i * 137.5 })
  end
  return sim
end

--- Each walks in a circle, and jumps every two seconds.
---@param heroes Character[]
---@param tick integer
local function steer(heroes, tick)
  for i, hero in ipairs(heroes) do
    local angle = i + tick / 60
    hero.input:setMove(0.99 * math.sin(angle), 0.99 * math.cos(angle))
    if (tick + 7 * i) % 120 == 0 then
      hero.input:press("jump")
      hero.input:release("jump")
    end
  end
end

--- The rows, each with what it does at one moment of the walk.
---@param sim Simulation
---@return { [1]: string, [2]: fun(snapshot: string) }[]
local function rowsFor(sim)
  local heroes = sim:getCharacters()
  local function rollBack(snapshot, saving)
    sim:restore(snapshot)
    sim:resimulate(TICKS, function(tick)
      if saving then
        sim:snapshot()
      end
      steer(heroes, tick)
    end)
  end
  -- stylua: ignore
  return {
    { "restore and 8 ticks", rollBack },
    { "the same, a snapshot each tick", function(snapshot) rollBack(snapshot, true) end },
    { "restore", function(snapshot) sim:restore(snapshot) end },
    { "snapshot", function() sim:snapshot() end },
    { "hash", function() sim:hash() end },
    { "predict 1 s for one character", function() heroes[1]:predict(1, { press = "jump" }) end },
  }
end

---@param options { runs: integer, ticks: integer }
return function(options)
  local sim, snapshots = newSimulation(), {}
  for tick = 1, options.ticks do
    steer(sim:getCharacters(), tick)
    sim:tick()
    snapshots[tick] = sim:snapshot()
  end
  print(("Rollback, %d characters; runs: %d, ticks: %d\n"):format(CHARACTERS, options.runs, options.ticks))
  for _, row in ipairs(rowsFor(sim)) do
    local microseconds = Gauges.perCall(options.runs, #snapshots, function(index)
      row[2](snapshots[index])
    end)
    print(("%-30s  %.3f ms"):format(row[1], microseconds / 1000))
  end
  print(("%-30s  %d bytes"):format("a snapshot", #snapshots[#snapshots]))
  sim.world:close()
end
