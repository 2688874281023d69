--- The watched files, and the presets that stand in for the tuning script.

--- A file that was faulty when its watch was to start.
---@class playground.WaitingFile
---@field path string
---@field start fun(): boolean, any Tries again, as `pcall` does.
---@field tried? string|false The bytes of the last try; false if there were none to read.

---@class playground.Files
---@field preset string? The one in use.
---@field tuningPath string
---@field private modePath string
---@field private game playground.Game
---@field private waiting playground.WaitingFile[]
local Files = {}
Files.__index = Files

local MOST_BYTES = 1024 * 1024 + 1 -- The library refuses a script that is this long.

--- A client has only its controls, as the server says how characters move.
---@param game playground.Play
---@param options { controls: string, mode: string?, tuning: string? }
---@return playground.Files
function Files.new(game, options)
  for _, path in ipairs({ options.controls, options.mode, options.tuning }) do
    assert(io.open(path)):close() -- A faulty file can be mended during play, but a wrong path cannot.
  end
  local files = setmetatable({ game = game, tuningPath = options.tuning, modePath = options.mode, waiting = {} }, Files)
  game.sim:on("reloadFailed", function(event)
    game.journal:refuse(event.path, event.message)
  end)
  game.sim:on("reloaded", function(event)
    files:accept(event.path)
  end)
  game.sim:on("warning", function(event)
    game.journal:warn(event.message)
  end)
  if options.mode then
    files:watch(game.sim, game.sim.watchMode, options.mode) -- First, as the tuning may have the mode's keys.
  end
  files:watch(game.mapper, game.mapper.watchMap, options.controls)
  if options.tuning then
    files:useTuning()
  end
  return files
end

---@package
---@param path string
function Files:accept(path)
  self.game.journal:accept(path)
  for _, file in ipairs(self.waiting) do
    file.tried = nil -- This one may have brought the keys that it lacked.
  end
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
  self:forget(path)
  table.insert(self.waiting, {
    path = path,
    start = function()
      return pcall(start, owner, path)
    end,
  })
  self:retry()
end

---@private
---@param path string
function Files:forget(path)
  for index, file in ipairs(self.waiting) do
    if file.path == path then
      table.remove(self.waiting, index)
      return
    end
  end
end

---@param path string
---@return string|false
local function read(path)
  local file = io.open(path, "rb")
  if not file then
    return false
  end
  local bytes = file:read(MOST_BYTES)
  file:close()
  return bytes or false
end

function Files:retry()
  for _, file in ipairs({ table.unpack(self.waiting) }) do
    local bytes = read(file.path)
    if bytes ~= file.tried then
      file.tried = bytes
      local started, problem = file.start()
      if started then
        self:forget(file.path)
        self:accept(file.path)
      else
        self.game.journal:refuse(file.path, problem)
      end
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
