--- Gives a simulation new versions of watched files: all of those that it is handed, or none.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Guard = require("characterController.internal.reload.guard")
local JumpSlot = require("characterController.internal.tick.jumpSlot")
local Layers = require("characterController.internal.tuning.layers")
local Registry = require("characterController.internal.tick.registry")
local Retune = require("characterController.internal.tick.retune")
local Sandbox = require("characterController.internal.reload.sandbox")

local Transaction = {}

--- Words the simulation's refusal of a file of code, with the line of the field that it names in place of the caller's.
---@param file WatchedFile
---@param problem any
---@return string
local function locate(file, problem)
  local message = tostring(problem):gsub("^.-:%d+: ", "", 1)
  local field = message:match('unknown key "([%w_]+)"') or message:match("([%w_.]+): [^:]*$")
  return Sandbox.blame(file.text, file.path, field, message)
end

--- What a file of code returns, if that is valid by itself.
---@param file WatchedFile
---@return table? module
---@return string? message
local function loadCode(file)
  local loaded, module = Guard.load(file.text, file.path)
  local name = file.versions.name
  if not loaded then
    return nil, module
  elseif type(module) ~= "table" then
    local wanted = file.kind == "mode" and "a mode" or "the jump logic"
    local message = ("expected the script to return %s, got %s"):format(wanted, Check.describe(module))
    return nil, Sandbox.blame(file.text, file.path, nil, message)
  end
  local valid, problem = pcall(file.kind == "mode" and Registry.checkMode or JumpSlot.new, module)
  if not valid then
    return nil, locate(file, problem)
  elseif name and module.name ~= name then
    local wanted = Check.describe(name) .. ", as a reload cannot rename a mode"
    return nil, Sandbox.blame(file.text, file.path, "name", Check.mismatch("name", wanted, module.name))
  end
  return module
end

--- Runs the file's text, and keeps what it gives as `loaded`, or else its `problem`.
---@param file WatchedFile
function Transaction.load(file)
  local loaded
  if file.kind == "tuning" then
    loaded, file.problem = Sandbox.load(file.text, file.path)
  else
    loaded, file.problem = loadCode(file)
  end
  file.loaded = loaded or {}
end

--- The layers that a character would have with a tuning file; or nil and why it refuses the file.
---@param file WatchedFile
---@param core CharacterCore
---@param schema Schema
---@return table? layers
---@return string? message
function Transaction.layersFor(file, core, schema)
  if file.problem then
    return nil, file.problem
  end
  local layer, message, key = Layers.merge(schema, nil, file.loaded)
  if layer then
    local layers = Retune.layersWith(core, "file", layer)
    local settings
    settings, message, key = Layers.resolve(schema, layers)
    if settings then
      return layers
    end
  end
  ---@cast message string
  -- Finding a line takes time, and many characters may share the file.
  file.located[message] = file.located[message] or Sandbox.blame(file.text, file.path, key, message)
  return nil, file.located[message]
end

--- The file of code that a refusal is about: the one that it names, or else the first.
---@param codeFiles WatchedFile[]
---@param problem any
---@return WatchedFile
---@return string message
local function blame(codeFiles, problem)
  for _, file in ipairs(codeFiles) do
    if type(problem) == "table" and problem.path == file.path then
      return file, problem.message
    elseif
      type(problem) == "string" and problem:find(("mode %s:"):format(Check.describe(file.loaded.name)), 1, true)
    then
      return file, locate(file, problem)
    end
  end
  return codeFiles[1], locate(codeFiles[1], problem)
end

--- The layers of every character that watches one of the tuning files; or nil, the file at fault and why.
---@param files WatchedFile[]
---@param schema Schema
---@return table<CharacterCore, table>? newLayers
---@return WatchedFile? culprit
---@return string? message
local function planTuning(files, schema)
  local newLayers = {}
  for _, file in ipairs(files) do
    for _, watch in ipairs(file.kind == "tuning" and file.watches or {}) do
      local layers, message = Transaction.layersFor(file, watch.core, schema)
      if not layers then
        return nil, file, message
      end
      newLayers[watch.core] = layers
    end
  end
  return newLayers
end

--- Gives the simulation its jump logic at once. A mode comes with the others, in the new registry.
---@param sim Simulation
---@param file WatchedFile
---@param version Version
local function accept(sim, file, version)
  if file.kind == "jump" then
    file.versions:accept(version, sim.jumpSlot and sim.jumpSlot.calls or sim.builtInJump)
    sim.jumpSlot = JumpSlot.new(version.module, version.guarded)
  else
    file.versions:accept(version, sim.registry.modes[version.module.name])
  end
end

--- Works out all that files of code would change, with the tuning files that go with them.
---@param sim Simulation
---@param files WatchedFile[] Those of code first.
---@return fun()? apply
---@return WatchedFile? culprit
---@return string? message
function Transaction.plan(sim, files)
  local codeFiles, versions, modes = {}, {}, {}
  for i, file in ipairs(files) do
    if file.problem then
      return nil, file, file.problem
    elseif file.kind ~= "tuning" then
      codeFiles[i], versions[i] = file, file.versions:prepare(file.loaded, file.text)
      modes[#modes + 1] = file.kind == "mode" and versions[i].guarded or nil
    end
  end
  local registered, registry = pcall(sim.registry.with, sim.registry, modes)
  if not registered then
    return nil, blame(codeFiles, registry)
  end
  local newLayers, culprit, message = planTuning(files, registry.schema)
  if not newLayers then
    return nil, culprit, message
  end
  local planned, apply = pcall(Retune.planModes, sim, registry, newLayers)
  if not planned then
    return nil, blame(codeFiles, apply)
  end
  return function()
    for i, file in ipairs(codeFiles) do
      accept(sim, file, versions[i])
    end
    apply()
    -- They have these already. Giving them again lets a recording know.
    for core, layers in pairs(newLayers) do
      if not core.despawned then
        core.handle:setTuningLayer("file", layers.file)
      end
    end
  end
end

return Transaction
