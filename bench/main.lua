--- ./dev bench: see docs/benchmarks.md.
local folder = arg[0]:match("^(.*)[/\\]") or "."
package.path = folder .. "/../?.lua;" .. package.path

local argparse = require("argparse")
local lfs = require("lfs")
local Scenes = require("bench.scenes")
local measure = require("bench.measure")

local BASELINE = "bullet"
local PARTS = { "steps", "game", "queries", "crates", "crowd", "heap", "scale", "levels", "rollback", "multiplayer" }
local LUAS = { "lua5.4", "luajit", "joff" }
local ROW = "%-8s  %-9s  %9s  %7s  %9s  %7s"

---@return table<string, bench.Subject> subjects, string[] names
local function loadSubjects()
  local subjects, names = {}, {}
  for file in lfs.dir(folder .. "/subjects") do
    local name = file:match("^(%w+)%.lua$")
    if name then
      subjects[name] = require("bench.subjects." .. name)
      subjects[name].name = name
      table.insert(names, name)
    end
  end
  table.sort(names, function(a, b)
    return subjects[a].order < subjects[b].order
  end)
  return subjects, names
end

---@param text string
---@return integer? count, string? problem
local function toCount(text)
  local count = math.tointeger(tonumber(text))
  if count and count >= 1 then
    return count
  end
  return nil, ("expected a whole number of 1 or more, got '%s'"):format(text)
end

---@param subjectNames string[]
---@return table
local function parseOptions(subjectNames)
  local parser = argparse("./dev bench", "Times the resolver against Bullet's own character controller.")
  parser:argument("level", "An OBJ, glTF or GLB file, which adds the scene 'level'."):args("?")
  parser:option("--scale", "Multiplies the level's size."):convert(tonumber)
  parser:option("--up", "The level's up axis."):choices({ "y", "z" })
  parser:option("--part", "Only this part; repeatable."):count("*"):choices(PARTS)
  parser:option("--scene", "Only this scene; repeatable."):count("*"):choices({ "level", table.unpack(Scenes.names) })
  parser:option("--subject", "Only this subject; repeatable."):count("*"):choices(subjectNames)
  parser:option("--lua", "Only this Lua for the part 'game'; repeatable."):count("*"):choices(LUAS)
  parser:option("--runs", "Runs to take the median of.", "5"):convert(toCount)
  parser:option("--ticks", "Ticks in a run.", "600"):convert(toCount)
  local options = parser:parse()
  if not options.level and (options.scale or options.up) then
    parser:error("--scale and --up need a level file")
  end
  if #options.part == 0 then
    options.part = #options.scene + #options.subject > 0 and { "steps" } or PARTS
  end
  if #options.lua == 0 then
    options.lua = LUAS
  end
  if #options.subject == 0 then
    options.subject = subjectNames
  end
  if #options.scene == 0 then
    options.scene = { table.unpack(Scenes.names) }
    table.insert(options.scene, options.level and "level")
  end
  return options
end

--- Loads the level before anything is timed, so that a bad file is refused at once.
---@param options table
---@return bench.Scene?
local function loadLevel(options)
  local wanted = false
  for _, name in ipairs(options.scene) do
    wanted = wanted or name == "level"
  end
  if not wanted then
    return nil
  end
  local ok, result = false, "the scene 'level' needs a level file" ---@type boolean, any
  if options.level then
    ok, result = pcall(Scenes.level, options)
  end
  if not ok then
    io.stderr:write("bench: ", (result:gsub("^.-%.lua:%d+: ", "")), "\n")
    os.exit(1, true)
  end
  return result
end

---@param scene string
---@param subject string
---@param result bench.Result
---@param baseline bench.Result?
local function printRow(scene, subject, result, baseline)
  local time, spread = ("%.3f"):format(result.microseconds), ("%.0f%%"):format(100 * result.spread)
  local ratio = baseline and ("%.2fx"):format(baseline.microseconds / result.microseconds) or "-"
  print(ROW:format(scene, subject, time, spread, ratio, ("%.2f"):format(result.metres)))
end

local known, names = loadSubjects()
local options = parseOptions(names)
local level = loadLevel(options)

local function timeSteps()
  local subjects = {}
  for index, name in ipairs(options.subject) do
    subjects[index] = known[name]
    print(("%-9s  %s"):format(name, known[name].title))
  end
  print(("\nCPU time per character-step; runs: %d, ticks: %d\n"):format(options.runs, options.ticks))
  print(ROW:format("scene", "subject", "us/step", "spread", "speed-up", "metres"))
  for _, scene in ipairs(options.scene) do
    local results = measure(subjects, scene == "level" and level or Scenes[scene](), options)
    for _, name in ipairs(options.subject) do
      printRow(scene, name, results[name], results[BASELINE])
    end
    io.stdout:flush()
  end
end

local run = {
  steps = timeSteps,
  game = require("bench.features"),
  queries = require("bench.queries"),
  crates = require("bench.crates"),
  crowd = require("bench.crowd"),
  heap = require("bench.heap"),
  scale = require("bench.scale"),
  levels = require("bench.levels"),
  rollback = require("bench.rollback"),
  multiplayer = require("bench.multiplayer"),
}
for index, part in ipairs(options.part) do
  io.write(index > 1 and "\n" or "")
  run[part](options, known)
end
