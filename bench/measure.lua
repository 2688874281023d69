--- Times subjects on a scene.
local Gauges = require("bench.gauges")
local Workload = require("bench.workload")

--- Something to time. Each file in bench/subjects/ returns one.
---@class bench.Subject
---@field title string
---@field order number Its place in the report.
---@field open fun(bodies: table[]): bench.Stage
---@field name string? Its file's name, filled in on loading.

--- A subject's world.
---@class bench.Stage
---@field spawn fun(self, workload: bench.Workload) Replaces all characters by new ones at their starts.
---@field walk fun(self): number The timed part. Runs every tick and returns the sum of the horizontal metres covered.
---@field close fun(self)

---@class bench.Result
---@field microseconds number CPU time per character-step: the median of the runs.
---@field spread number The range of the runs over their median.
---@field metres number The mean distance that a character covered.

---@param stage bench.Stage
---@param workload bench.Workload
---@return number microseconds, number metres
local function timeOneRun(stage, workload)
  stage:spawn(workload)
  collectgarbage() -- Nobody pays for another's garbage.
  local start = os.clock()
  local distance = stage:walk()
  local seconds = os.clock() - start
  return seconds * 1e6 / (#workload.walkers * workload.ticks), distance / #workload.walkers
end

---@param times number[]
---@param metres number
---@return bench.Result
local function summarise(times, metres)
  local median = Gauges.median(times)
  return { microseconds = median, spread = (times[#times] - times[1]) / median, metres = metres }
end

--- The subjects take turns run by run, so that a change in the machine's speed touches them alike.
---@param subjects bench.Subject[]
---@param scene bench.Scene Loses its bodies, so that the collector does not walk them during a run.
---@param options { runs: integer, ticks: integer }
---@return table<string, bench.Result> results By subject name.
return function(subjects, scene, options)
  local workload = Workload.new(scene, options.ticks)
  local trials, results = {}, {}
  for index, subject in ipairs(subjects) do
    trials[index] = { name = subject.name, stage = subject.open(scene.bodies), times = {}, metres = 0 }
  end
  scene.bodies = {}
  for run = 1, options.runs do
    for _, trial in ipairs(trials) do
      local microseconds, metres = timeOneRun(trial.stage, workload)
      trial.times[run], trial.metres = microseconds, trial.metres + metres / options.runs
    end
  end
  for _, trial in ipairs(trials) do
    trial.stage:close()
    results[trial.name] = summarise(trial.times, trial.metres)
  end
  return results
end
