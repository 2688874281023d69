--- The crowd part: wall-clock time for a step of 10,000 characters on the terrain.
local Crowd = require("characterController.crowd")
local Scenes = require("bench.scenes")
local Workload = require("bench.workload")
local World = require("characterController.world")
local measure = require("bench.measure")
local native = require("bench.native")

local SIDE, PITCH = 100, 2
local REFERENCE_MICROSECONDS = 19.5
local ROW = "%-8s  %7s  %8s  %8s  %9s  %7s"

---@class bench.CrowdTrial
---@field crowd Crowd
---@field threads integer
---@field world World
---@field kind string
---@field seconds number
---@field metres number
---@field feet number[]

---@param world World
---@param workload bench.Workload
---@param threads integer
---@param kind "passing"|"blocking"|"seen" The last blocks, and has an id.
---@return bench.CrowdTrial
local function newTrial(world, workload, threads, kind)
  local id = kind == "seen" and "horde" or nil
  local crowd = Crowd.new({ id = id, world = world, threads = threads, blocking = kind ~= "passing" })
  for _, walker in ipairs(workload.walkers) do
    crowd:add(walker.start.x, walker.start.y, walker.start.z)
  end
  local feet = crowd:getPositions()
  return { crowd = crowd, world = world, threads = threads, kind = kind, seconds = 0, metres = 0, feet = feet }
end

--- Only the step is timed.
---@param trial bench.CrowdTrial
---@param workload bench.Workload
---@param tick integer
local function runTick(trial, workload, tick)
  local crowd, feet = trial.crowd, trial.feet
  local leg = tick % workload.legTicks == 0 and math.floor(tick / workload.legTicks) + 1
  for index, walker in ipairs(workload.walkers) do
    if leg then
      crowd:setMoveInput(index, walker.moves[leg].x, 0, walker.moves[leg].z)
    end
    if tick % workload.jumpTicks == walker.firstJump then
      crowd:jump(index, workload.jumpSpeed)
    end
  end
  local start = native.wallClock()
  crowd:step(workload.dt)
  trial.seconds = trial.seconds + (native.wallClock() - start)
  for index = 1, #workload.walkers do
    local x, _, z = crowd:getPosition(index)
    local dx, dz = x - feet[3 * index - 2], z - feet[3 * index]
    trial.metres = trial.metres + math.sqrt(dx * dx + dz * dz)
    feet[3 * index - 2], feet[3 * index] = x, z
  end
end

--- Shots of 100 m from over one member's head after another, a little downward, in all directions.
---@param trial bench.CrowdTrial
---@return number microseconds
local function timeRays(trial)
  local feet, from, way = trial.feet, {}, { y = -0.02 }
  local start = native.wallClock()
  for index = 1, #trial.crowd do
    from.x, from.y, from.z = feet[3 * index - 2], select(2, trial.crowd:getPosition(index)) + 2, feet[3 * index]
    way.x, way.z = math.sin(index), math.cos(index)
    trial.world:raycast(from, way, 100)
  end
  return (native.wallClock() - start) * 1e6 / #trial.crowd
end

---@param ticks integer
---@return bench.CrowdTrial[] trials In pairs: one thread, then two.
local function runTrials(ticks)
  local scene, trials = Scenes.rolling(256, 1, PITCH, SIDE), {}
  local workload = Workload.new(scene, ticks)
  for _, kind in ipairs({ "passing", "blocking", "seen" }) do
    for threads = 1, 2 do
      local world = World.new()
      world:add(scene.bodies[1])
      table.insert(trials, newTrial(world, workload, threads, kind))
    end
  end
  for first = 0, ticks - 1, workload.legTicks do
    for _, trial in ipairs(trials) do
      for tick = first, math.min(first + workload.legTicks, ticks) - 1 do
        runTick(trial, workload, tick)
      end
    end
  end
  return trials
end

---@param options { ticks: integer }
---@param subjects table<string, bench.Subject>
return function(options, subjects)
  local baseline = measure({ subjects.bullet }, Scenes.terrain(), { runs = 1, ticks = options.ticks }).bullet
  print(("Wall-clock time per step of %d characters; ticks: %d"):format(SIDE * SIDE, options.ticks))
  print(("The baseline takes %.2f us on terrain\n"):format(baseline.microseconds))
  print(ROW:format("crowd", "threads", "ms/step", "scaled", "speed-up", "metres"))
  local trials = runTrials(options.ticks)
  for index, trial in ipairs(trials) do
    local milliseconds = trial.seconds * 1e3 / options.ticks
    print(
      ROW:format(
        trial.kind,
        trial.threads,
        ("%.2f"):format(milliseconds),
        ("%.2f"):format(milliseconds * REFERENCE_MICROSECONDS / baseline.microseconds),
        ("%.2fx"):format(trials[index - trial.threads + 1].seconds / trial.seconds),
        ("%.2f"):format(trial.metres / SIDE ^ 2)
      )
    )
  end
  print(
    ("\nA ray takes %.1f us among the seen, and %.1f us without them"):format(timeRays(trials[5]), timeRays(trials[3]))
  )
  for _, trial in ipairs(trials) do
    trial.crowd:close()
    trial.world:close()
  end
end
