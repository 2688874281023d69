--- Saves, checks and loads one character, for a snapshot and for a character's own state alike.
require("characterController.noJit")()

local Capsule = require("characterController.internal.body.capsule")
local Carrier = require("characterController.internal.body.carrier")
local Check = require("characterController.internal.base.check")
local Context = require("characterController.internal.tick.context")
local Data = require("characterController.internal.base.data")
local LateEvents = require("characterController.internal.body.lateEvents")
local MoveDefinition = require("characterController.internal.body.moveDefinition")
local Native = require("characterController.native")
local Spawn = require("characterController.internal.tick.spawn")
local Support = require("characterController.internal.body.support")

local SavedCharacter = {}

---@class SavedCharacter
---@field state CharacterState
---@field spawn? string|table The layers of tuning that roll back. A snapshot has them encoded.
---@field set? string|table
---@field intact boolean Whether its support is still the body, in the place, that it stepped on.
---@field stale boolean Whether that or another ride has been teleported or removed, and no tick has seen it yet.
---@field pushed? string
---@field proxy? Leg|true The hash has only that it is one.
---@field birth? number This and the rest are not hashed.
---@field absent? true Whether the world lacked its intact support already.
---@field up? Vec3 The tuning's, which the state's axes follow.
---@field turned? number
---@field lookLeft? { yaw: number, pitch: number } What rounding for commands has left over.
---@field pending? table[]
---@field touching? string[] Only while somebody listens.

-- The world's limits.
local MIN_RADIUS, MAX_HEIGHT = 0.01, 100

local BURDENS, NONE = { "weight", "drop" }, {}

-- The `placement` of a support that was intact when it was saved, and that the world lacks. No body has it.
local ABSENT = -2

--- The state, which is shared and not copied, and what the core and the world hold beside it. The tuning is left out.
---@param core CharacterCore
---@param into? SavedCharacter An earlier description, to be used again.
---@return SavedCharacter
function SavedCharacter.describe(core, into)
  local placed = core.placement ~= false and core.state.support ~= false
  local intact = placed and (core.placement == ABSENT or Support.isIntact(core))
  local absentPush = core.absentPush and core.absentPush.time == core.state.time and core.absentPush.id or nil
  local saved = into or {}
  saved.state, saved.intact = core.state, intact
  saved.stale = placed and not intact or core.ridePlacement ~= ABSENT and Carrier.hasLeapt(core)
  saved.pushed = Native.getPushed(core.sim.world, core.id) or absentPush
  return saved
end

---@param v Vec3|Quat
---@param w number
---@return boolean
local function isUnit(v, w)
  return math.abs(v.x * v.x + v.y * v.y + v.z * v.z + w * w - 1) <= 1e-6
end

--- The world is told of these, and raises an error for a bad one.
---@param state CharacterState
---@return string?
local function findBadBurden(state)
  for i = 1, #BURDENS do
    local key = BURDENS[i]
    if state[key] and not Spawn.isId(state[key].id) then
      return Check.mismatch("." .. key .. ".id", "a body's id", state[key].id)
    end
  end
  local count = 0
  for _ in next, state.squeezes or NONE do
    count = count + 1
    local squeeze = state.squeezes[count]
    if not (squeeze and Spawn.isId(squeeze.id)) then
      return ".squeezes: expected a list, each of which has a body's id"
    end
  end
  for id in next, state.passing or NONE do
    if not Spawn.isId(id) then
      return Check.mismatch(".passing", "ids of bodies", id)
    end
  end
end

--- What is wrong with a state of the right shape, in itself or for this simulation. It follows the state's name.
---@param sim Simulation
---@param state CharacterState
---@return string?
function SavedCharacter.findConflict(sim, state)
  local mode, up = sim.registry.modes[state.mode], state.axes and state.axes.y
  local problem = state.moves and MoveDefinition.problem(state.moves, sim.dt)
  if problem then
    return ".moves" .. problem
  elseif not (mode and mode.update) then
    return ".mode: the simulation has no mode " .. Check.describe(state.mode)
  elseif state.support ~= false and type(state.support) ~= "string" then
    return Check.mismatch(".support", "an id or false", state.support)
  elseif state.radius < MIN_RADIUS or state.radius > state.height / 2 or state.height > MAX_HEIGHT then
    return (": no capsule has a radius of %g and a height of %g"):format(state.radius, state.height)
  elseif up and not isUnit(up, 0) then
    return ".axes.y: expected a vector of length 1"
  elseif state.grounded and math.abs(state.ground.ny) < 1e-9 then
    return ".ground.ny: nobody stands on a wall"
  elseif state.ride and not isUnit(state.ride.rotation, state.ride.rotation.w) then
    return ".ride.rotation: expected a quaternion of length 1"
  end
  return findBadBurden(state)
end

--- The state keeps the tables that views and scripts hold on to, and takes the saved ones for the rest.
---@param core CharacterCore
---@param saved CharacterState
function SavedCharacter.load(core, saved)
  local state = core.state
  LateEvents.beforeLoad(core)
  saved.position, saved.velocity =
    Data.overwrite(state.position, saved.position), Data.overwrite(state.velocity, saved.velocity)
  for name, data in pairs(saved.modeData) do
    saved.modeData[name] = state.modeData[name] and Data.overwrite(state.modeData[name], data) or data
  end
  Data.overwrite(state, saved)
  core.mode = core.sim.registry.modes[state.mode]
end

--- Binds a character to the bodies that its state names, as the world shows them now. A support that was intact is so
--- again, wherever it stands. The state does not change.
---@param core CharacterCore
function SavedCharacter.bindContacts(core)
  local state = core.state
  if state.support and core.placement and core.placement ~= Context.OUTDATED then
    core.placement = Native.readSupport(core.sim.world, state.support, state.position) or ABSENT
  end
  if state.ride and core.ridePlacement ~= Context.OUTDATED then
    core.ridePlacement = Native.readSupport(core.sim.world, state.ride.id, state.position) or ABSENT
  end
  Support.bindSurface(core)
end

--- For when every body is back.
---@param core CharacterCore
---@param saved SavedCharacter
function SavedCharacter.loadContacts(core, saved)
  core.placement = core.state.support and (saved.intact and ABSENT or saved.stale and Context.OUTDATED)
  core.ridePlacement = saved.stale and Context.OUTDATED or nil
  Native.setPushed(core.sim.world, core.id, saved.pushed)
  local isAbsent = saved.pushed and not Native.getPushed(core.sim.world, core.id)
  core.absentPush = isAbsent and { id = saved.pushed, time = core.state.time } or nil
  SavedCharacter.bindContacts(core)
  Carrier.announce(core)
  Capsule.burden(core)
end

--- Whether it has been loaded onto a support that is stale, or that the world lacks.
---@param core CharacterCore
---@return boolean
function SavedCharacter.hasLostSupport(core)
  return core.placement == ABSENT or core.placement == Context.OUTDATED
end

return SavedCharacter
