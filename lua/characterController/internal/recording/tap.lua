--- Shows recorders and a player what scripts do to a simulation. It shadows methods on the simulation and its
--- characters while it has a client, so that one without a client pays nothing.
local Callbacks = require("characterController.internal.base.callbacks")
local Data = require("characterController.internal.base.data")
local Hooks = require("characterController.internal.tick.hooks")
local observeWorld = require("characterController.native").observeWorld

---@class Tap
---@field sim Simulation
---@field recorders Recorder[]
---@field player? Player
---@field playing boolean Whether the player is the one that calls.
---@field inside boolean Whether the library or a mode is running. What they do recurs in a replay, so it is not noted.
---@field ticking boolean
---@field runsOn? boolean Whether no script can write between the last stage and the next.
---@field unhook fun()
local Tap = {}
Tap.__index = Tap

--- The taps of each world, which several simulations may share.
---@type table<World, table<Tap, true>>
local tapsByWorld = setmetatable({}, { __mode = "kv" })

--- Each makes the entry for a call that has succeeded.
---@type table<string, fun(character: Character, ...): Entry>
local COMMANDS = {
  teleport = function(character, position)
    return { "teleport", character.id, position.x, position.y, position.z, character.yaw }
  end,
  addVelocity = function(character, velocity)
    return { "addVelocity", character.id, velocity.x, velocity.y, velocity.z }
  end,
  setMode = function(character, name)
    return { "setMode", character.id, name }
  end,
  setTuning = function(character)
    return { "layer", character.id, "set", character.layers.set or {} }
  end,
  setTuningLayer = function(character, name)
    return { "layer", character.id, name, character.layers[name] or {} }
  end,
}

-- The recording has these calls already, so a game's listener that made them again would double them.
local PLAYER_ONLY = Data.set({ "teleport", "addVelocity", "setMode" })

---@param tap Tap
---@param method string
local function tell(tap, method, ...)
  for _, recorder in ipairs(tap.recorders) do
    recorder[method](recorder, ...)
  end
end

---@param tap Tap
local function leave(tap, wasInside, finished, ...)
  tap.inside = wasInside
  if not finished then
    error((...), 0)
  end
  return ...
end

---@param tap Tap
---@param call function
local function callInside(tap, call, ...)
  local wasInside = tap.inside
  tap.inside = true
  return leave(tap, wasInside, pcall(call, ...))
end

---@param tap Tap
---@param character Character
local function shadowCharacter(tap, character)
  for name, describe in pairs(COMMANDS) do
    rawset(character, name, nil)
    local method = character[name]
    rawset(character, name, function(self, ...)
      if tap.inside or self ~= character or self.despawned then
        return method(self, ...)
      elseif PLAYER_ONLY[name] and tap.player and not tap.playing and tap.player:drives(self.id) then
        return
      end
      tell(tap, "noteInput", self)
      local done, problem, key = callInside(tap, method, self, ...)
      if not problem then
        local entry = describe(self, ...)
        tell(tap, "noteCommand", self, entry)
        if entry[1] == "layer" and tap.player and not tap.playing then
          tap.player:noteLayer(entry[2], entry[3], entry[4])
        end
      end
      return done, problem, key
    end)
  end
end

--- What takes the place of each of the simulation's methods.
---@type table<string, fun(tap: Tap, method: function, ...): any>
local SHADOWS = {}

function SHADOWS.tick(tap, tick)
  local sim = tap.sim
  if sim.ticking or tap.inside or sim.world:isClosed() then
    return tick(sim)
  end
  if tap.player then
    tap.player:beginTick()
  end
  tell(tap, "beginTick")
  tap.ticking = true
  local finished, problem = pcall(tick, sim)
  tap.ticking, tap.inside = false, false
  tell(tap, "endTick")
  if tap.player then
    tap.player:endTick()
  end
  if not finished then
    error(problem, 0)
  end
end

function SHADOWS.spawn(tap, spawn, options)
  local character = callInside(tap, spawn, tap.sim, options)
  shadowCharacter(tap, character)
  tell(tap, "noteSpawn", character, tap.inside)
  return character
end

function SHADOWS.despawn(tap, despawn, id)
  callInside(tap, despawn, tap.sim, id)
  if not tap.inside then
    tell(tap, "noteDespawn", id)
  end
end

function SHADOWS.restore(tap, restore, snapshot)
  callInside(tap, restore, tap.sim, snapshot)
  for _, character in ipairs(tap.sim.characters) do
    shadowCharacter(tap, character)
  end
  tell(tap, "noteRestore", snapshot)
end

---@param tap Tap
local function observe(tap)
  local world = tap.sim.world
  local taps = tapsByWorld[world] or {}
  tapsByWorld[world], taps[tap] = taps, true
  observeWorld(world, function(call, ...)
    for each in pairs(taps) do
      local ownStep = call == "step" and each.ticking and not each.sim.ticking
      if not ownStep then
        tell(each, "noteWorld", { call, ... }, each.inside)
      end
    end
  end)
end

--- The simulation's tap, which is made if it has none.
---@param sim Simulation
---@return Tap
function Tap.of(sim)
  if sim.tap then
    return sim.tap
  end
  local tap = setmetatable({ sim = sim, recorders = {}, playing = false, inside = false, ticking = false }, Tap)
  -- Any hook puts a tick on the path that tells the tap of each stage.
  sim.tap, tap.unhook = tap, Callbacks.add(sim, "hooks", "tap", function() end)
  for name, shadow in pairs(SHADOWS) do
    local method = getmetatable(sim)[name]
    sim[name] = function(self, ...)
      if self ~= sim then -- A prediction's stand-in inherits these.
        return method(self, ...)
      end
      return shadow(tap, method, ...)
    end
  end
  for _, character in ipairs(sim.characters) do
    shadowCharacter(tap, character)
  end
  observe(tap)
  return tap
end

--- Drops a client. After the last, the simulation is as it was without a tap.
---@param client Recorder|Player
function Tap:release(client)
  self.recorders = Data.without(self.recorders, client --[[@as Recorder]])
  self.player = self.player ~= client and self.player or nil
  local sim = self.sim
  if self.player or self.recorders[1] or sim.tap ~= self then
    return
  end
  sim.tap = nil
  self.unhook()
  for name in pairs(SHADOWS) do
    sim[name] = nil
  end
  for _, character in ipairs(sim.characters) do
    for name in pairs(COMMANDS) do
      rawset(character, name, nil)
    end
  end
  local taps = tapsByWorld[sim.world]
  taps[self] = nil
  if next(taps) == nil then
    observeWorld(sim.world, nil)
  end
end

--- Comes after the hooks that precede a stage.
---@param character Character
---@param stage Stage
function Tap:beforeStage(character, stage)
  if self.ticking then
    self.inside = false
    if self.player then
      self.player:beforeStage(character, stage)
    end
    if not self.runsOn or stage == Hooks.STAGES[1] then
      tell(self, "beforeStage", character, stage)
    end
    self.inside = not character.despawned
  end
end

---@param character Character
---@param stage Stage
function Tap:afterStage(character, stage)
  if self.ticking then
    self.inside = false
    -- Copying the input round every stage would cost several times the tick.
    self.runsOn = not self.player and Hooks.runsOn(character, stage)
    if not self.runsOn then
      tell(self, "afterStage", character, stage)
    end
    if self.player then
      self.player:afterStage(character, stage)
    end
  end
end

return Tap
