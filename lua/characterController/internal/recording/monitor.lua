--- A simulation's observer while it is recorded or plays a recording. It tells the recorders and the player what
--- scripts do.
local Data = require("characterController.internal.base.data")
local MoveDefinition = require("characterController.internal.body.moveDefinition")
local Moves = require("characterController.internal.body.moves")
local Tick = require("characterController.internal.tick.tick")
local observeWorld = require("characterController.native").observeWorld

---@class Monitor: Observer
---@field sim Simulation
---@field recorders Recorder[]
---@field player? Player
---@field playing boolean Whether the player is the one that calls.
---@field inside boolean Whether the library or a mode is running. What they do recurs in a replay, so it is not noted.
---@field ticking boolean
---@field unhooked? Stage The next stage, if no script can write between the last one and it.
local Monitor = {}
Monitor.__index = Monitor

--- The monitors of each world, which several simulations may share.
---@type table<World, table<Monitor, true>>
local monitorsByWorld = setmetatable({}, { __mode = "kv" })

--- Each makes the entry for a call that has succeeded.
---@type table<string, fun(core: CharacterCore, ...): Entry>
local COMMANDS = {
  teleport = function(core, position, yaw, options)
    local kind = options and options.keepVelocity and "portal" or yaw and "teleport" or "relocate"
    return { kind, core.id, position.x, position.y, position.z, kind ~= "relocate" and core.state.yaw or nil }
  end,
  setFacing = function(core, degrees)
    return { "setFacing", core.id, degrees }
  end,
  addVelocity = function(core, velocity)
    return { "addVelocity", core.id, velocity.x, velocity.y, velocity.z }
  end,
  launch = function(core, velocity, options)
    return { "launch", core.id, velocity.x, velocity.y, velocity.z, Data.copy(options or {}) }
  end,
  dropThrough = function(core)
    return { "dropThrough", core.id }
  end,
  setMode = function(core, name)
    return { "setMode", core.id, name }
  end,
  move = function(core, displacement, options)
    return { "rootMotion", core.id, displacement.x, displacement.y, displacement.z, Data.copy(options or {}) }
  end,
  addMove = function(core, move)
    return { "addMove", core.id, MoveDefinition.read(move) }
  end,
  removeMove = function(core, id)
    return { "removeMove", core.id, id }
  end,
  setTuning = function(core)
    return { "layer", core.id, "set", core.layers.set or {} }
  end,
  setTuningLayer = function(core, name)
    return { "layer", core.id, name, core.layers[name] or {} }
  end,
}

-- The recording has every call already, so a game's listener that made any but these again would double it.
local REPEATABLE = Data.set({ "setTuning", "setTuningLayer" })

---@param monitor Monitor
---@param method string
local function tell(monitor, method, ...)
  for _, recorder in ipairs(monitor.recorders) do
    recorder[method](recorder, ...)
  end
end

---@param monitor Monitor
local function leave(monitor, wasInside, finished, ...)
  monitor.inside = wasInside
  if not finished then
    error((...), 0)
  end
  return ...
end

---@param monitor Monitor
---@param call function
local function callInside(monitor, call, ...)
  local wasInside = monitor.inside
  monitor.inside = true
  return leave(monitor, wasInside, pcall(call, ...))
end

---@param monitor Monitor
---@param name string
---@param run function
---@param core CharacterCore
local function command(monitor, name, run, core, ...)
  local player = not monitor.playing and monitor.player
  if monitor.inside then
    return run(core, ...)
  elseif not REPEATABLE[name] and player and player:drives(core.id) then
    return name == "addMove" and Moves.nextId(core.state) or nil
  end
  tell(monitor, "noteInput", core.handle)
  local done, problem, key = callInside(monitor, run, core, ...)
  if not problem then
    local entry = COMMANDS[name](core, ...)
    tell(monitor, "noteCommand", core.handle, entry)
    if entry[1] == "layer" and player then
      player:noteLayer(entry[2], entry[3], entry[4])
    end
  end
  return done, problem, key
end

--- What goes round each of the simulation's methods.
---@type table<string, fun(monitor: Monitor, run: function, sim: Simulation, ...): any>
local AROUND = {}

function AROUND.tick(monitor, run, sim)
  if monitor.inside then
    return run(sim)
  elseif monitor.player then
    monitor.player:beginTick()
  end
  tell(monitor, "beginTick")
  monitor.ticking = true
  local finished, problem = pcall(run, sim)
  monitor.ticking, monitor.inside = false, false
  tell(monitor, "endTick")
  if monitor.player then
    monitor.player:endTick()
  end
  if not finished then
    error(problem, 0)
  end
end

function AROUND.spawn(monitor, run, sim, options)
  local core = callInside(monitor, run, sim, options)
  tell(monitor, "noteSpawn", core.handle, monitor.inside)
  return core
end

function AROUND.despawn(monitor, run, sim, core)
  callInside(monitor, run, sim, core)
  if not monitor.inside then
    tell(monitor, "noteDespawn", core.id)
  end
end

function AROUND.restore(monitor, run, sim, snapshot)
  callInside(monitor, run, sim, snapshot)
  tell(monitor, "noteRestore", snapshot)
end

function Monitor:call(name, run, ...)
  if AROUND[name] then
    return AROUND[name](self, run, ...)
  end
  return command(self, name, run, ...)
end

---@param core CharacterCore
---@param stage Stage
function Monitor:beforeStage(core, stage)
  if self.ticking then
    self.inside = false
    if self.player then
      self.player:beforeStage(core.handle, stage.name)
    end
    if self.unhooked ~= stage then
      tell(self, "beforeStage", core.handle, stage.name)
    end
    self.inside = not core.despawned
  end
end

---@param core CharacterCore
---@param stage Stage
function Monitor:afterStage(core, stage)
  if self.ticking then
    self.inside = false
    -- Copying the input round every stage would cost several times the tick.
    self.unhooked = stage.next and not (self.player or Tick.hasHookAfter(core, stage)) and stage.next or nil
    if not self.unhooked then
      tell(self, "afterStage", core.handle, stage.name)
    end
    if self.player then
      self.player:afterStage(core.handle, stage.name)
    end
  end
end

---@param monitor Monitor
local function observe(monitor)
  local world = monitor.sim.world
  local monitors = monitorsByWorld[world] or {}
  monitorsByWorld[world], monitors[monitor] = monitors, true
  observeWorld(world, function(call, ...)
    for each in pairs(monitors) do
      local ownStep = call == "step" and each.ticking and not each.sim.ticking
      if not ownStep then
        tell(each, "noteWorld", { call, ... }, each.inside)
      end
    end
  end)
end

--- The simulation's monitor, which is made if it has none.
---@param sim Simulation
---@return Monitor
function Monitor.of(sim)
  if not sim.context.observer then
    local monitor =
      setmetatable({ sim = sim, recorders = {}, playing = false, inside = false, ticking = false }, Monitor)
    observe(monitor)
    sim.context.observer = monitor
  end
  return sim.context.observer --[[@as Monitor]]
end

--- Drops a client. After the last, the simulation has no observer.
---@param client Recorder|Player
function Monitor:release(client)
  self.recorders = Data.without(self.recorders, client --[[@as Recorder]])
  self.player = self.player ~= client and self.player or nil
  local sim = self.sim
  if self.player or self.recorders[1] or sim.context.observer ~= self then
    return
  end
  sim.context.observer = false
  local monitors = monitorsByWorld[sim.world]
  monitors[self] = nil
  if next(monitors) == nil then
    observeWorld(sim.world, nil)
  end
end

return Monitor
