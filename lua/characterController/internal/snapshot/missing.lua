--- Frees restored characters from the bodies that are not where their snapshot had them, as after an update of the
--- game. Such a body hands on no velocity.
require("characterController.noJit")()

local Capsule = require("characterController.internal.body.capsule")
local Carrier = require("characterController.internal.body.carrier")
local Footing = require("characterController.internal.body.footing")
local Mover = require("characterController.internal.body.mover")
local Native = require("characterController.native")
local Probes = require("characterController.internal.body.probes")
local SavedCharacter = require("characterController.internal.snapshot.character")
local Support = require("characterController.internal.body.support")

local Missing = {}

--- What a restore does with a body that it does not simply put back. One that is `lost` is in the snapshot, and the
--- world lacks it or has another under its id. One that is `left` moves, and is not in the snapshot.
---@alias Fate "added"|"removed"|"lost"|"left"

-- Metres from the last contact within which a support is still underfoot, and among how many bodies it is looked for.
local NEAR, MOST_BODIES = 0.1, 8

--- Whether a body is not the one, or not in the pose, that the character last rode.
---@param core CharacterCore
---@param id string
---@param fate Fate?
---@return boolean
local function isElsewhere(core, id, fate)
  if fate ~= "left" then
    return fate == "lost"
  end
  local ride, position, rotation = core.state.ride, core.sim.world:getTransform(id)
  if not (ride and ride.id == id) then
    return true
  end
  for key, value in pairs(rotation) do
    if value ~= ride.rotation[key] or position[key] ~= ride.position[key] then
      return true
    end
  end
  return false
end

--- A snapshot does not say where a static body was, or whose a made-up id was. That matters if it has a surface.
---@param core CharacterCore
---@return boolean
local function hasFalseSurface(core)
  local state = core.state
  if not (core.surface and state.grounded) or state.ride then
    return false
  end
  local filter, feet = { ignore = {} }, { x = state.ground.x, y = state.ground.y - NEAR, z = state.ground.z }
  for _ = 1, MOST_BODIES do
    local hit = core.sim.world:overlapCapsule(feet, NEAR, 2 * NEAR, filter)
    if not hit or hit.id == state.support then
      return not hit
    end
    filter.ignore[hit.id] = true
  end
  return false
end

---@param core CharacterCore
---@param saved SavedCharacter
---@param plan RestorePlan
---@return boolean
local function lacksSupport(core, saved, plan)
  local id = core.state.support
  if not (id and saved.intact) or saved.absent then
    return false
  end
  local fate, isSavedGame = plan.fates[id], not plan.own and plan.mode == "usual"
  return SavedCharacter.hasLostSupport(core)
    or fate ~= nil and isElsewhere(core, id, fate)
    or isSavedGame and hasFalseSurface(core)
end

--- The character stands on whatever is under its feet, as on a floor that was only renamed. Otherwise it falls.
---@param core CharacterCore
local function findFooting(core)
  local state = core.state
  Support.forget(core)
  local ground = (state.grounded or state.sliding) and Probes.ground(core)
  if ground and ground.distance <= Footing.LOWEST_STEP then
    state.grounded = false
    Footing.touch(core, ground)
  else
    Footing.walkOff(core)
  end
end

--- Forgets what the state knows of the shapes and the places of lost bodies.
---@param core CharacterCore
---@param saved SavedCharacter
---@param fates table<string, Fate>
local function forgetLost(core, saved, fates)
  local state = core.state
  for _, key in ipairs({ "weight", "drop", "wall" }) do
    state[key] = state[key] and fates[state[key].id] ~= "lost" and state[key] or nil
  end
  for _, squeeze in ipairs(state.squeezes or {}) do
    if fates[squeeze.id] == "lost" then
      state.squeezes, state.crushed = nil, nil
    end
  end
  local departure = state.departure
  if departure and fates[departure.body] == "lost" then
    departure.body, departure.material, departure.loose = nil, nil, nil
  end
  if fates[saved.pushed] == "lost" then
    Native.setPushed(core.sim.world, core.id, nil)
  end
  Capsule.burden(core)
  Carrier.announce(core)
end

---@param core CharacterCore
---@param plan RestorePlan
---@return boolean changed
local function release(core, plan)
  local state, saved, fates = core.state, plan.characters[core.id], plan.fates
  local held = state.held
  local losesHold = held and fates[held] == "lost"
  local holdHasMoved = held and fates[held] == "left" and not state.support and isElsewhere(core, held, "left")
  local losesSupport = lacksSupport(core, saved, plan)
  if plan.hasLost then
    forgetLost(core, saved, fates)
  end
  if losesHold then
    state.ride = state.ride and state.ride.id ~= held and state.ride or nil
    Footing.letGo(core)
  elseif holdHasMoved then
    Carrier.read(core)
  end
  if losesSupport then
    findFooting(core)
  end
  return losesHold or holdHasMoved or losesSupport
end

---@param core CharacterCore
---@return boolean
local function lacksVolume(core)
  if core.state.volumes and not core.sim.detector then
    for _, id in ipairs(core.state.volumes) do
      if not Support.exists(core.sim.world, id) then
        return true
      end
    end
  end
  return false
end

--- For when every body and every character is back. It changes nothing if all are as the snapshot had them.
---@param sim Simulation
---@param plan RestorePlan
---@return boolean bodiesChanged Whether the next tick must look at the bodies afresh.
function Missing.release(sim, plan)
  local released, changed = {}, plan.hasLost or plan.bodiesChanged
  for _, core in ipairs(sim.cores) do
    released[core] = release(core, plan) or nil
    changed = changed or released[core] or lacksVolume(core) or Support.hasOutdatedTriangle(core)
  end
  -- One who stands on another rides what that one does.
  for _, core in ipairs(next(released) and sim.cores or {}) do
    local below = sim.byId[core.state.support]
    if released[core] or below and released[below._core] then
      Carrier.read(core)
      Mover.publish(core)
    end
  end
  return changed
end

return Missing
