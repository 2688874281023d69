--- Keeps a mode equal to its file.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Guard = require("characterController.internal.reload.guard")
local Sandbox = require("characterController.internal.reload.sandbox")
local Versions = require("characterController.internal.reload.versions")
local Watch = require("characterController.internal.reload.watch")

--- Words the simulation's refusal, with the line of the field that it names in place of the caller's.
local function locateRefusal(text, path, problem)
  if type(problem) == "table" and problem.located then
    return problem.located
  end
  local message = tostring(problem):gsub("^.-:%d+: ", "", 1)
  local field = message:match('unknown key "([%w_]+)"') or message:match("([%w_.]+): [^:]*$")
  return Sandbox.blame(text, path, field, message)
end

---@param versions ModeVersions
---@return true? applied
---@return string? message
local function apply(versions, text, path)
  local loaded, mode = Guard.load(text, path)
  if not loaded then
    return nil, mode
  elseif type(mode) ~= "table" then
    return nil, Sandbox.blame(text, path, nil, "expected the script to return a mode, got " .. Check.describe(mode))
  elseif versions.name and mode.name ~= versions.name then
    local wanted = Check.describe(versions.name) .. ", as a reload cannot rename a mode"
    return nil, Sandbox.blame(text, path, "name", Check.mismatch("name", wanted, mode.name))
  end
  local added, problem = versions:add(mode)
  if not added then
    return nil, locateRefusal(text, path, problem)
  end
  return true
end

--- What the simulation polls: it turns the watch's outcomes into reports.
local function reporter(sim, watch, versions)
  local entry = { modeWatch = watch }
  function entry.poll()
    if watch.closed then
      sim.watches = Data.without(sim.watches, entry)
      return
    end
    versions:settle()
    local reloaded, message = watch:poll()
    if reloaded ~= false then
      sim:report(reloaded and "reloaded" or "reloadFailed", { path = watch.path, message = message })
    end
  end
  return entry
end

local ModeReload = {}

--- Registers the file's mode now and whenever the file changes. Raises an error if it is unusable now.
---@param sim Simulation
---@param path string
---@return Watch
function ModeReload.watch(sim, path)
  local versions = Versions.new(sim, path)
  local watch = Watch.new(path, function(text)
    return apply(versions, text, path)
  end)
  local loaded, message = watch:poll()
  if not loaded then
    Check.fail(message --[[@as string]])
  end
  for _, entry in ipairs(sim.watches) do
    local other = rawget(entry, "modeWatch")
    if other and other.path == path then
      other:close()
    end
  end
  table.insert(sim.watches, reporter(sim, watch, versions))
  return watch
end

return ModeReload
