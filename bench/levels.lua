--- The levels part: instances, streaming, overlaps, and loading and swapping a level.
local Files = require("bench.files")
local Gauges = require("bench.gauges")
local Scenes = require("bench.scenes")
local cc = require("characterController")

local INSTANCES, PROP_TRIANGLES, CHUNK_CELLS, WALKERS = 1000, 1000, 256, 8
local LEVEL_MESHES, HIT_COUNTS, OVERLAP_SIDE = 100, { 10, 100, 1000, 10000 }, 100
local CHUNK_PLACE = { x = CHUNK_CELLS / 2, y = 0, z = 0 }
local PATIENCE_MS = 60000

--- The longest that each kind of call held the caller, run by run.
---@class bench.Holds
---@field names string[]
---@field wall table<string, number[]>
---@field cpu table<string, number[]>
---@field run integer
local Holds = {}
Holds.__index = Holds

function Holds:note(name, wall, cpu)
  if not self.wall[name] then
    table.insert(self.names, name)
    self.wall[name], self.cpu[name] = {}, {}
  end
  self.wall[name][self.run] = math.max(wall, self.wall[name][self.run] or 0)
  self.cpu[name][self.run] = math.max(cpu, self.cpu[name][self.run] or 0)
end

---@param name string
---@param call function
---@return any result
function Holds:time(name, call, ...)
  local wallStart, cpuStart = Gauges.clocks()
  local result = call(...)
  local wall, cpu = Gauges.clocks()
  self:note(name, wall - wallStart, cpu - cpuStart)
  return result
end

---@param what string
---@param format string
local function printRow(what, format, ...)
  print(("  %-30s  " .. format):format(what, ...))
  io.stdout:flush()
end

---@param runs integer
---@param play fun(holds: bench.Holds) One run.
local function reportHolds(runs, play)
  local holds = setmetatable({ names = {}, wall = {}, cpu = {}, run = 0 }, Holds)
  for run = 1, runs do
    holds.run = run
    collectgarbage()
    play(holds)
  end
  for _, name in ipairs(holds.names) do
    local wall, cpu = Gauges.median(holds.wall[name]), Gauges.median(holds.cpu[name])
    printRow(name, "%.3f ms (%.3f of CPU, %.3f at worst)", wall, cpu, holds.wall[name][runs])
  end
end

---@param isDone fun(): boolean
local function repeatUntil(isDone)
  local deadline = Gauges.clocks() + PATIENCE_MS
  while not isDone() do
    assert(Gauges.clocks() < deadline, "the work never ended")
  end
end

---@param cellSize number
---@return table definition
local function propMesh(cellSize)
  local mesh = Scenes.rolling(math.ceil(math.sqrt(PROP_TRIANGLES / 2)), cellSize, 1).bodies[1]
  mesh.indices = table.move(mesh.indices, 1, 3 * PROP_TRIANGLES, 1, {})
  return mesh
end

---@param index integer From 1.
---@param side integer Places in a row.
---@return table position
local function onGrid(index, side)
  return { x = (index - 1) % side * 4, y = 0, z = math.floor((index - 1) / side) * 4 }
end

---@param runs integer
local function addInstances(runs)
  local mesh = propMesh(0.1)
  local function addAll(world)
    local shape = cc.Shape.new(mesh)
    for i = 1, INSTANCES do
      local rotation = { x = 0, y = math.sin(i), z = 0, w = math.cos(i) }
      world:add({ shape = shape, position = onGrid(i, 32), rotation = rotation, scale = 1 + i % 7 / 10 })
    end
  end
  print(("%d instances of %d triangles"):format(INSTANCES, #mesh.indices / 3))
  reportHolds(runs, function(holds)
    local world = cc.World.new()
    holds:time("the Shape and every add", addAll, world)
    world:close()
  end)
  local world = cc.World.new()
  local allBefore, luaBefore = Gauges.heapBytes()
  addAll(world)
  local all, lua = Gauges.heapBytes()
  printRow("the heap that they keep", "%.3f MB (%.3f of it Lua's)", (all - allBefore) / 1e6, (lua - luaBefore) / 1e6)
  world:close()
end

--- Characters on the seam between a chunk that stays and the place of the streamed one, whose mirror image it is.
---@param path string
---@return Simulation
local function onTheSeam(path)
  local world = cc.World.new()
  local shape = cc.Shape.new({ shape = "mesh", file = path })
  world:add({ shape = shape, position = { x = -CHUNK_CELLS / 2, y = 0, z = 0 }, scale = { x = -1, y = 1, z = 1 } })
  local sim = cc.Simulation.new({ world = world })
  for i = 1, WALKERS do
    local ground = assert(world:raycast({ x = -0.1, y = 10, z = 4 * i }, { x = 0, y = -1, z = 0 }, 20))
    sim:spawn({ position = { x = -0.1, y = ground.point.y + 0.1, z = 4 * i } })
  end
  local ticks = 0
  sim:beforeTick(function()
    ticks = ticks + 1
    for _, walker in ipairs(sim:getCharacters()) do
      walker.input:setWorldMove(-0.1 - walker.position.x, ticks % 120 < 60 and 0.7 or -0.7)
    end
  end)
  return sim
end

--- Finalizers run in the reverse order of their objects' making, so two of ours can time the Shape's without the rest
--- of the collection.
---@param holds bench.Holds
---@param definition table
---@return table held Has `shape`. Drop it whole.
local function startWatched(holds, definition)
  local wallStart, cpuStart
  local held = {}
  held.older = setmetatable({}, {
    __gc = function()
      local wall, cpu = Gauges.clocks()
      holds:note("collecting the Shape", wall - wallStart, cpu - cpuStart)
    end,
  })
  held.shape = holds:time("Shape.start from a file", cc.Shape.start, definition)
  held.newer = setmetatable({}, {
    __gc = function()
      wallStart, cpuStart = Gauges.clocks()
    end,
  })
  return held
end

---@param holds bench.Holds
---@param sim Simulation
---@param path string
local function streamInAndOut(holds, sim, path)
  local world, held = sim.world, startWatched(holds, { shape = "mesh", file = path })
  repeatUntil(function()
    sim:tick()
    return holds:time("isReady", held.shape.isReady, held.shape)
  end)
  local id = holds:time("add", world.add, world, { shape = held.shape, position = CHUNK_PLACE })
  holds:time("the tick after add", sim.tick, sim)
  for _ = 1, sim.tickRate do
    sim:tick()
  end
  holds:time("remove", world.remove, world, id)
  holds:time("the tick after remove", sim.tick, sim)
end

---@param runs integer
---@param path string
local function streamFromFile(runs, path)
  local sim = onTheSeam(path)
  reportHolds(runs, function(holds)
    streamInAndOut(holds, sim, path)
    collectgarbage()
    local shape = cc.Shape.start({ shape = "mesh", file = path })
    local id = sim.world:add({ shape = shape, position = CHUNK_PLACE })
    shape:release()
    holds:time("remove after shape:release", sim.world.remove, sim.world, id)
  end)
  for _, walker in ipairs(sim:getCharacters()) do
    assert(walker.position.y > -5, "a character fell through the seam")
  end
  sim.world:close()
end

---@param runs integer
local function stream(runs)
  local function chunk()
    return Scenes.rolling(CHUNK_CELLS, 1, 1).bodies[1]
  end
  print(("Streaming %d triangles under %d characters"):format(2 * CHUNK_CELLS ^ 2, WALKERS))
  Files.withTemporary(".glb", function(path)
    Files.writeGlb(path, { chunk() }, { { mesh = 1, position = onGrid(1, 1) } })
    streamFromFile(runs, path)
  end)
  local lists = chunk()
  reportHolds(runs, function(holds)
    local shape = holds:time("Shape.start from Lua lists", cc.Shape.start, lists)
    repeatUntil(function()
      return shape:isReady()
    end)
  end)
end

---@param runs integer
local function overlap(runs)
  local world, bodies = cc.World.new(), OVERLAP_SIDE * OVERLAP_SIDE
  for i = 1, bodies do
    world:add({ shape = "box", size = { x = 1, y = 1, z = 1 }, position = onGrid(i, OVERLAP_SIDE) })
  end
  print(("An overlap among %d boxes"):format(bodies))
  for _, count in ipairs(HIT_COUNTS) do
    local corner = onGrid(count, OVERLAP_SIDE)
    local box = { shape = "box", size = { x = corner.x + 2, y = 2, z = corner.z + 2 } }
    local centre, times, hits = { x = corner.x / 2, y = 0, z = corner.z / 2 }, {}, 0
    for run = 1, runs do
      collectgarbage()
      local start = os.clock()
      for _ = 1, bodies / count do
        hits = #world:overlap(box, centre)
      end
      times[run] = (os.clock() - start) * 1e6 / bodies
    end
    printRow(("%d hits"):format(hits), "%.2f us each", Gauges.median(times))
  end
  world:close()
end

---@param runs integer
local function loadAndSwap(runs)
  local meshes, nodes = {}, {}
  for i = 1, LEVEL_MESHES do
    meshes[i] = propMesh(0.1 + i / 10000)
  end
  for i = 1, INSTANCES do
    nodes[i] = { mesh = i % LEVEL_MESHES + 1, position = onGrid(i, 32) }
  end
  print(("A level of %d nodes, with %d meshes of %d triangles"):format(#nodes, #meshes, PROP_TRIANGLES))
  Files.withTemporary(".glb", function(path)
    Files.writeGlb(path, meshes, nodes)
    reportHolds(runs, function(holds)
      local world = cc.World.new()
      holds:time("addLevel", world.addLevel, world, path):remove()
      local sim = cc.Simulation.new({ world = world })
      sim:watchLevel(path)
      nodes[1].position.y = nodes[1].position.y + 1
      Files.writeGlb(path, meshes, nodes)
      repeatUntil(function()
        holds:time("the swap after one node moved", sim.advance, sim, sim.dt)
        return world:getTransform("node1").y == nodes[1].position.y
      end)
      world:close()
    end)
  end)
end

---@param options { runs: integer }
return function(options)
  print(("Levels; runs: %d"):format(options.runs))
  for _, report in ipairs({ addInstances, stream, overlap, loadAndSwap }) do
    print()
    report(options.runs)
  end
end
