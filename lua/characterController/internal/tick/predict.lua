--- Runs a copy of a character forward through the real modes and collisions, in a world that stands still.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Capsule = require("characterController.internal.body.capsule")
local Carry = require("characterController.internal.tick.carry")
local Check = require("characterController.internal.base.check")
local Context = require("characterController.internal.tick.context")
local Data = require("characterController.internal.base.data")
local Handle = require("characterController.internal.tick.handle")
local Launch = require("characterController.internal.body.launch")
local Native = require("characterController.native")
local Sleep = require("characterController.internal.tick.sleep")
local State = require("characterController.internal.body.state")
local Tick = require("characterController.internal.tick.tick")

---@alias Actions string|string[]

--- It is written once, over what is held now.
---@class PredictedInput
---@field move? number[] Right and forward.
---@field worldMove? number[] X and Z, in place of `move`.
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
---@field material? string
---@field speed number Of the fall.

---@class Prediction
---@field path Vec3[] The feet now, and after each tick.
---@field landing? Landing The first.
---@field time number The seconds that were run.
---@field position Vec3 This and the rest are the copy's at the end.
---@field velocity Vec3
---@field mode string
---@field grounded boolean

local INPUT_KEYS = Data.set({ "move", "worldMove", "yaw", "pitch", "release", "hold", "press", "tap" })
---@class PredictOptions
---@field untilLanding? boolean Ends the path at the first landing.
---@field position? Vec3 Where the copy's feet start, as after a teleport.
---@field velocity? Vec3 Its whole velocity at the start.

local OPTIONS = { untilLanding = true, position = true, velocity = true }
local MOST_SECONDS = 600
local NONE = {}

---@param input PredictedInput
---@param key string
---@return string[]
local function actionsOf(input, key)
  local actions = Check.default(input[key], NONE)
  return type(actions) == "string" and { actions } or Check.names("input." .. key, actions)
end

---@param name string
---@param list any
---@return number
---@return number
local function pairOf(name, list)
  Check.type(name, list, "table")
  return Check.number(name .. "[1]", list[1]), Check.number(name .. "[2]", list[2])
end

---@param copy Character
---@param input PredictedInput
local function write(copy, input)
  local buffer = copy.input
  Check.keys("input", input, INPUT_KEYS)
  if input.move ~= nil and input.worldMove ~= nil then
    Check.fail("input: expected `move` or `worldMove`, got both")
  elseif input.move ~= nil then
    buffer:setMove(pairOf("input.move", input.move))
  elseif input.worldMove ~= nil then
    buffer:setWorldMove(pairOf("input.worldMove", input.worldMove))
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

--- The world as the copy meets it: nothing steps or can be pushed, and no hook or recorder watches.
---@param sim Simulation
---@return TickContext
local function stillContext(sim)
  local context = Context.new(sim.world, sim.dt)
  Context.setUnseen(context, sim.world, (Context.unseen(sim.context, sim.world)), false)
  return context
end

--- A deep copy that shares whatever has a metatable, such as another character that a script has stored.
---@param state CharacterState
---@return CharacterState
local function copyState(state)
  local copies = Data.shallowCopies(state)
  for _, copy in pairs(copies) do
    for key, item in pairs(copy) do
      copy[key] = copies[item] or item
    end
  end
  return copies[state]
end

--- Its handle has the fields that scripts gave the real one, which their modes may read.
---@param core CharacterCore
---@return CharacterCore
local function copyOf(core)
  local copy = Data.shallow(core)
  copy.context, copy.state, copy.way = stillContext(core.sim), copyState(core.state), false
  copy.hooks, copy.listeners, copy.contactWatchers, copy.nextMode, copy.pending = false, nil, nil, nil, false
  copy.asleep, copy.sleeper, copy.stops = false, Sleep.new(), false
  Handle.attach(copy, getmetatable(core.shown))
  for key, value in next, core.handle do
    rawset(copy.handle, key, value)
  end
  return copy
end

---@param vector Vec3
---@return Vec3
local function point(vector)
  return { x = vector.x, y = vector.y, z = vector.z }
end

---@param copy CharacterCore
---@param time number
---@return Landing?
local function landingOf(copy, time)
  for _, event in ipairs(copy.pending or NONE) do
    if event.name == "landed" then
      return {
        position = point(copy.state.position),
        time = time,
        id = event.id,
        material = event.material,
        speed = event.speed,
      }
    end
  end
end

---@param copy CharacterCore
local function runTick(copy)
  local context = copy.context
  Context.survey(context, copy.sim)
  context.dynamic, copy.sim.ticks = 0, copy.sim.ticks + 1
  if Tick.begin(copy.sim, context, { copy }) then
    Carry.run(copy)
  end
  Tick.runStages(copy)
end

---@param core CharacterCore
---@param ticks number
---@param input PredictedInput|fun(copy: Character, tick: integer)|nil
---@param options PredictOptions
---@return Prediction
local function run(core, ticks, input, options)
  local copy, dt, untilLanding = copyOf(core), core.sim.dt, options.untilLanding
  if options.position then
    copy.handle:teleport(options.position)
  end
  if options.velocity then
    Launch.assume(copy, options.velocity)
  end
  local state, steer = copy.state, type(input) == "function" and input
  if type(input) == "table" then
    write(copy.handle, input)
  end
  local path, landing = { point(state.position) }, nil
  for tick = 1, ticks do
    if steer then
      Callbacks.raise(Callbacks.try(nil, steer, copy.handle, tick))
    end
    Callbacks.raise(Callbacks.try(nil, runTick, copy))
    path[tick + 1], landing = point(state.position), landing or copy.pending and landingOf(copy, tick * dt) or nil
    copy.pending = false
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
---@param core CharacterCore
---@param seconds number
---@param input? PredictedInput|fun(copy: Character, tick: integer)
---@param options? PredictOptions
---@return Prediction
return function(core, seconds, input, options)
  local ticks = math.ceil((Check.number("seconds", seconds, 0, MOST_SECONDS) - State.ROUNDING) * core.sim.tickRate)
  if input ~= nil and type(input) ~= "table" and type(input) ~= "function" then
    Check.fail(Check.mismatch("input", "a table or a function", input))
  end
  options = Check.default(options, NONE)
  Check.keys("options", options, OPTIONS)
  Check.type("options.untilLanding", Check.default(options.untilLanding, false), "boolean")
  if options.position ~= nil then
    Check.vector("options.position", options.position, State.MAX_COORDINATE)
  end
  if options.velocity ~= nil then
    Check.vector("options.velocity", options.velocity, State.MOST_TRAVEL * core.sim.tickRate)
  end
  -- The copy shares the id, so that it passes through the real capsule. That must not follow it.
  local sim, world = core.sim, core.sim.world
  local wasPinned = Native.pinCharacter(world, core.id, true)
  local wasPredicting, now = sim.predicting, sim.ticks
  sim.predicting = true
  local finished, result = pcall(run, core, ticks, input, options)
  sim.predicting, sim.ticks = wasPredicting, now
  if not world:isClosed() and world:has(core.id) then
    Native.pinCharacter(world, core.id, wasPinned)
    Capsule.burden(core) -- The copy may have begun or ended a drop.
  end
  if not finished then
    error(result, 0)
  end
  return result
end
