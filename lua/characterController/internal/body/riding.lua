--- What the world's step does to a character: its support carries it, and other moving bodies push or crush it.
local Body = require("characterController.internal.body.body")
local Events = require("characterController.internal.body.events")
local Motion = require("characterController.movement.motion")
local Native = require("characterController.native")
local Support = require("characterController.movement.support")

local Riding = {}

local resolveState = {}

---@param character Character
---@param crusher? Hit
local function noteCrush(character, crusher)
  local state = character.state
  if crusher and not state.crushed then
    Events.emit(character, "crushed", { id = crusher.id, normal = crusher.normal, depth = crusher.distance })
  end
  state.crushed = crusher and true
end

--- Moves the character as `support` has moved from the given pose.
---@param character Character
---@param support? string
---@param position? Vec3
---@param rotation? Quat
---@param unpushed boolean Whether no other body pushes it.
---@return number turn
---@return Hit? crusher
local function carry(character, support, position, rotation, unpushed)
  local state, config = character.state, Body.config(character)
  resolveState.world = character.sim.world
  local dx, dy, dz, turn, crusher =
    Native.ride(state.position, support, position, rotation, config, resolveState, character.id, unpushed)
  resolveState.world = nil
  if dx ~= 0 or dy ~= 0 or dz ~= 0 then
    Motion.shift(character, dx, dy, dz)
    local ground = state.ground
    ground.x, ground.y, ground.z = ground.x + dx, ground.y + dy, ground.z + dz
  end
  return turn, crusher
end

--- Every character is carried before any moves, so that riders of one platform do not meet each other's old places.
---@param character Character
---@param bodiesChanged boolean Whether one was added, removed or teleported since the last tick.
function Riding.update(character, bodiesChanged)
  local state = character.state
  if bodiesChanged and state.support and not Support.isIntact(character) then
    Support.forget(character)
  end
  local ride = state.ride
  local support = ride and state.support or nil
  local turn, crusher = carry(character, support, ride and ride.position, ride and ride.rotation, character.sim.paused)
  if ride then
    Support.read(character)
    state.yaw = state.yaw + (Support.rule(character, "inheritRotation") == "yaw" and turn or 0)
  end
  noteCrush(character, crusher)
end

--- The lowest character of those under this one.
---@param character Character
---@return Character?
local function bottomOf(character)
  local byId, bottom = character.sim.byId, nil
  for _ = 1, #character.sim.characters do -- A bound, should two stand on each other.
    local below = byId[(bottom or character).state.support]
    if not below then
      return bottom
    end
    bottom = below
  end
  return nil
end

--- Once all have been carried, those that stand on another character follow it.
---@param characters Character[]
---@param byId table<string, Character>
function Riding.carryStacks(characters, byId)
  for i = 1, #characters do
    local character = characters[i]
    local bottom = byId[character.state.support] and bottomOf(character)
    if bottom and bottom.state.ride and not character.despawned then
      local from, to = bottom.state.previous, bottom.state.position
      local centre, rotation = character.sim.world:getTransform(bottom.id)
      centre.x, centre.y, centre.z = centre.x + from.x - to.x, centre.y + from.y - to.y, centre.z + from.z - to.z
      carry(character, bottom.id, centre, rotation, true)
    end
  end
end

return Riding
