--- Runs a copy of a character forward through the real modes and collisions, in a world that stands still.
local Buffer = require("characterController.internal.tick.buffer")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Native = require("characterController.native")
local Stages = require("characterController.internal.tick.stages")

---@alias Actions string|string[]

--- It is written once, over what is held now.
---@class PredictedInput
---@field move? number[] Right and forward.
---@field yaw? number
---@field pitch? number
---@field release? Actions
---@field hold? Actions Pressed unless they are held already, and held to the end.
---@field press? Actions Pressed afresh, and held to the end.
---@field tap? Actions Pressed afresh, and released.

---@class Landing
---@field position Vec3
---@field time number Seconds from now.
---@field id string
---@field speed number Of the fall.

---@class Prediction
---@field path Vec3[] The feet now, and after each tick.
---@field landing? Landing The first.
---@field time number The seconds that were run.
---@field position Vec3 This and the rest are the copy's at the end.
---@field velocity Vec3
---@field mode string
---@field grounded boolean

local INPUT_KEYS = Data.set({ "move", "yaw", "pitch", "release", "hold", "press", "tap" })
---@class PredictOptions
---@field untilLanding? boolean Ends the path at the first landing.

local OPTIONS = { untilLanding = true }
local MOST_SECONDS = 600
local NONE = {}

---@param input PredictedInput
---@param key string
---@return string[]
local function actionsOf(input, key)
  local actions = Check.default(input[key], NONE)
  return type(actions) == "string" and { actions } or Check.names("input." .. key, actions)
end

---@param copy Character
---@param input PredictedInput
local function write(copy, input)
  local buffer = copy.input
  Check.keys("input", input, INPUT_KEYS)
  if input.move ~= nil then
    local move = Check.type("input.move", input.move, "table") --[[@as table]]
    buffer:setMove(Check.number("input.move[1]", move[1]), Check.number("input.move[2]", move[2]))
  end
  buffer:setLook(Check.default(input.yaw, copy.state.yaw), input.pitch)
  for _, key in ipairs({ "release", "hold", "press", "tap" }) do
    for _, action in ipairs(actionsOf(input, key)) do
      if key ~= "hold" then
        buffer:release(action)
      end
      if key ~= "release" then
        buffer:press(action)
      end
      if key == "tap" then
        buffer:release(action)
      end
    end
  end
end

local function refuseRosterChange()
  Check.fail("a prediction cannot spawn or despawn: ask character.sim.predicting first")
end

--- The simulation as the copy sees it: without hooks, and with nothing that moves or can be pushed.
---@param sim Simulation
---@return Simulation
---@return boolean bodiesChanged Since the last tick.
local function standIn(sim)
  local moving, _, sensors, revision = Native.surveyWorld(sim.world)
  local fields = {
    world = sim.world,
    registry = sim.registry,
    ticks = sim.ticks,
    gravity = sim.world:getGravity(),
    moving = moving,
    dynamic = 0,
    sensors = sensors,
    sensing = sensors > 0 or sim.detector ~= false,
    revision = revision,
    carrying = false,
    paused = true,
    ticking = true,
    predicting = true,
    alpha = 1,
    hooks = false,
    listeners = false,
    spawn = refuseRosterChange,
    despawn = refuseRosterChange,
  }
  return setmetatable(fields, { __index = sim }), revision ~= sim.revision
end

--- It has the fields that scripts gave the handle, which their modes may read, and none of its views or callbacks.
---@param character Character
---@param sim Simulation
---@return Character
local function copyOf(character, sim)
  local copy = {}
  for key, value in next, character do
    if type(key) == "string" then
      copy[key] = value
    end
  end
  copy.sim, copy.state = sim, Data.copy(character.state)
  copy.hooks, copy.listeners, copy.observers, copy.pending = false, nil, nil, false
  copy.input = Buffer.new(copy)
  return setmetatable(copy, getmetatable(character))
end

---@param vector Vec3
---@return Vec3
local function point(vector)
  return { x = vector.x, y = vector.y, z = vector.z }
end

---@param copy Character
---@param time number
---@return Landing?
local function landingOf(copy, time)
  for _, event in ipairs(copy.pending or NONE) do
    if event.name == "landed" then
      return { position = point(copy.state.position), time = time, id = event.id, speed = event.speed }
    end
  end
end

---@param character Character
---@param ticks number
---@param input PredictedInput|fun(copy: Character, tick: integer)|nil
---@param untilLanding boolean
---@return Prediction
local function run(character, ticks, input, untilLanding)
  local sim, bodiesChanged = standIn(character.sim)
  local copy, dt = copyOf(character, sim), sim.dt
  local state, steer = copy.state, type(input) == "function" and input
  if type(input) == "table" then
    write(copy, input)
  end
  local path, landing = { point(state.position) }, nil
  for tick = 1, ticks do
    if steer then
      steer(copy, tick)
    end
    sim.ticks, sim.carrying = sim.ticks + 1, bodiesChanged or sim.moving > 0
    if sim.carrying then
      Stages.carry(copy, bodiesChanged)
    end
    Stages.run(copy, dt)
    path[tick + 1], landing = point(state.position), landing or copy.pending and landingOf(copy, tick * dt) or nil
    copy.pending, bodiesChanged = false, false
    if landing and untilLanding then
      break
    end
  end
  return {
    path = path,
    landing = landing,
    time = (#path - 1) * dt,
    position = state.position,
    velocity = state.velocity,
    mode = state.mode,
    grounded = state.grounded,
  }
end

--- For `Character:predict`.
---@param character Character
---@param seconds number
---@param input? PredictedInput|fun(copy: Character, tick: integer)
---@param options? PredictOptions
---@return Prediction
return function(character, seconds, input, options)
  local ticks =
    math.ceil((Check.number("seconds", seconds, 0, MOST_SECONDS) - Buffer.ROUNDING) * character.sim.tickRate)
  if input ~= nil and type(input) ~= "table" and type(input) ~= "function" then
    Check.fail(Check.mismatch("input", "a table or a function", input))
  end
  options = Check.default(options, NONE)
  Check.keys("options", options, OPTIONS)
  local untilLanding = Check.type("options.untilLanding", Check.default(options.untilLanding, false), "boolean")
  -- The copy shares the id, so that it passes through the real capsule. That must not follow it.
  local world = character.sim.world
  local wasPinned = Native.pinCharacter(world, character.id, true)
  local finished, result = pcall(run, character, ticks, input, untilLanding)
  if not world:isClosed() and world:has(character.id) then
    Native.pinCharacter(world, character.id, wasPinned)
  end
  if not finished then
    error(result, 0)
  end
  return result
end
