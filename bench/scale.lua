--- The scale part: how time and memory grow with the world, and what a character weighs.
local Files = require("bench.files")
local Gauges = require("bench.gauges")
local Scenes = require("bench.scenes")
local Simulation = require("characterController.simulation")
local World = require("characterController.world")
local measure = require("bench.measure")
local native = require("bench.native")

local MILLION_CELLS, CHARACTERS = 708, 1000
local CELL_SIZES, FINE_WIDTH, FINE_PITCH, FINE_TICKS = { 1, 0.25, 0.1, 0.05, 0.025 }, 16, 0.3, 60

local heapBytes = Gauges.heapBytes

---@param what string
---@param format string
---@param ... any
local function printRow(what, format, ...)
  print(("%-30s  " .. format):format(what, ...))
  io.stdout:flush()
end

--- Both worlds take turns under the same walkers.
---@param what string
---@param small bench.Scene
---@param large bench.Scene
---@param subject bench.Subject
---@param options { runs: integer, ticks: integer }
local function compare(what, small, large, subject, options)
  local function openLarge()
    local stage = subject.open(large.bodies)
    large.bodies = {}
    return stage
  end
  local results = measure({ subject, { name = "large", title = what, order = 0, open = openLarge } }, small, options)
  local before, after = results[subject.name].microseconds, results.large.microseconds
  printRow(what, "%.2fx a step (%.3f to %.3f us)", after / before, before, after)
end

---@param what string
---@param body table
---@param triangles number
local function load(what, body, triangles)
  local world = World.new()
  local before, start, cpuStart = heapBytes(), native.wallClock(), os.clock()
  world:add(body)
  local seconds, cpu = native.wallClock() - start, os.clock() - cpuStart
  printRow(what, "%.2f s (%.2f of CPU), %.1f bytes each", seconds, cpu, (heapBytes() - before) / triangles)
  world:close()
end

local function loadMillion()
  local mesh = Scenes.rolling(MILLION_CELLS, 1, 4).bodies[1]
  local triangles = #mesh.indices / 3
  load("a million triangles, tables", mesh, triangles)
  Files.withTemporary(".obj", function(path)
    Files.writeObj(path, mesh)
    load("a million triangles, OBJ", { shape = "mesh", file = path }, triangles)
  end)
  load("the same as a heightfield", Scenes.heightfield(MILLION_CELLS), triangles)
end

--- The walk is cut short, so that nobody reaches the edge of the finest ground.
---@param subject bench.Subject
---@param options { runs: integer, ticks: integer }
local function refine(subject, options)
  local short = { runs = options.runs, ticks = math.min(options.ticks, FINE_TICKS) }
  for _, size in ipairs(CELL_SIZES) do
    local scene = Scenes.rolling(math.ceil(FINE_WIDTH / size), size, FINE_PITCH)
    printRow(
      ("cells of %g m"):format(size),
      "%.2f us a step",
      measure({ subject }, scene, short)[subject.name].microseconds
    )
  end
end

local function weighCharacters()
  local world = World.new()
  world:add(Scenes.flat().bodies[1])
  local sim = Simulation.new({ world = world })
  local allBefore, luaBefore = heapBytes()
  for i = 0, CHARACTERS - 1 do
    sim:spawn({ position = { x = i % 32 * 2, y = 0, z = math.floor(i / 32) * 2 } }).input:setMove(0, 1)
  end
  for _ = 1, 10 do
    sim:tick()
  end
  local all, lua = heapBytes()
  all, lua = (all - allBefore) / CHARACTERS, (lua - luaBefore) / CHARACTERS
  printRow("a spawned character", "%.0f bytes (%.0f Lua, %.0f C and malloc's own)", all, lua, all - lua)
  world:close()
end

---@param options { runs: integer, ticks: integer }
---@param subjects table<string, bench.Subject>
return function(options, subjects)
  print(("Scale; runs: %d, ticks: %d\n"):format(options.runs, options.ticks))
  compare("ten times the triangles", Scenes.terrain(), Scenes.rolling(810, 1, 4), subjects.c, options)
  compare("ten times the bodies", Scenes.boxes(), Scenes.boxes(127), subjects.c, options)
  refine(subjects.c, options)
  loadMillion()
  weighCharacters()
end
