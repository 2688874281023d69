--- The watched files, and the presets that stand in for the tuning script.
local Watch = require("characterController.internal.reload.watch")

---@class playground.Files
---@field preset string? The one in use.
---@field tuningPath string
---@field private modePath string
---@field private game playground.Game
---@field private waiting table<string, Watch> By path, for files that were faulty when their watch was to start.
local Files = {}
Files.__index = Files

---@param game playground.Game
---@param options playground.Options
---@return playground.Files
function Files.new(game, options)
  for _, path in ipairs({ options.mode, options.controls, options.tuning }) do
    assert(io.open(path)):close() -- A faulty file can be mended during play, but a wrong path cannot.
  end
  local files = setmetatable({ game = game, tuningPath = options.tuning, modePath = options.mode, waiting = {} }, Files)
  game.sim:on("reloadFailed", function(event)
    game.journal:refuse(event.path, event.message)
  end)
  game.sim:on("reloaded", function(event)
    files:accept(event.path)
  end)
  files:watch(game.sim, game.sim.watchMode, options.mode) -- First, as the tuning may have the mode's keys.
  files:watch(game.mapper, game.mapper.watchMap, options.controls)
  files:useTuning()
  return files
end

---@package
---@param path string
function Files:accept(path)
  self.game.journal:accept(path)
  if path == self.tuningPath then
    self.preset = nil
  end
  if path == self.tuningPath or path == self.modePath then
    self.game.rerun:request(path:match("[^/\\]*$"))
  end
end

--- A watch cannot start on a faulty file, so each save of that one is another try.
---@private
---@param owner table
---@param start function
---@param path string
function Files:watch(owner, start, path)
  self.waiting[path] = Watch.new(path, function()
    return pcall(start, owner, path)
  end)
  self:retry()
end

function Files:retry()
  for path, watch in pairs(self.waiting) do
    local started, problem = watch:poll()
    if started then
      self.waiting[path] = nil
      self:accept(path)
    elseif problem then
      self.game.journal:refuse(path, problem)
    end
  end
end

function Files:useTuning()
  self:watch(self.game.hero, self.game.hero.watchTuning, self.tuningPath)
end

--- The preset takes the script's layer, so the next save takes it back.
---@param name string
function Files:usePreset(name)
  local applied, problem = self.game.hero:setTuningLayer("file", { preset = name })
  if not applied then
    error(problem, 0)
  end
  self.preset = name
  self.game.rerun:request(name)
  self.game.journal:note("preset " .. name)
end

return Files
