--- The body that a character stands on: its surface, and how that moves.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Carrier = require("characterController.internal.body.carrier")
local Check = require("characterController.internal.base.check")
local Events = require("characterController.internal.body.events")
local measureBody = require("characterController.native").measureBody
local readSupport = require("characterController.native").readSupport

local Support = {}

local HAS_TRIANGLES = { mesh = true, heightfield = true }

--- Whether the world has a body, and that is enabled. To a character, one that is not has gone.
---@param world World
---@param id string
---@return boolean
function Support.exists(world, id)
  return world:has(id) and world:isEnabled(id)
end

--- Any body's surface where it has this material; nil if it has none, or is gone.
---@param core CharacterCore
---@param id string
---@param material? string
---@return Surface?
function Support.surfaceOf(core, id, material)
  local world = core.sim.world
  return Support.exists(world, id) and world:getSurface(id, material) or nil
end

--- A move tells only of triangles, and not that a body without any has taken a mesh's id.
---@param core CharacterCore
---@return boolean
function Support.hasOutdatedTriangle(core)
  local world, id = core.sim.world, core.state.support
  return id and core.state.ground.triangle and world:has(id) and not HAS_TRIANGLES[measureBody(world, id) or false]
    or false
end

--- Finds the surface that the state names, and leaves the state as it is.
---@param core CharacterCore
function Support.bindSurface(core)
  local id = core.state.support
  core.surface = id and Support.surfaceOf(core, id, core.state.ground.material) or false
  if core.surface then
    core.unaided, core.unmodified = false, false
  end
end

--- Reads the surface under the feet afresh. The ride stays as it is.
---@param core CharacterCore
function Support.readSurface(core)
  if Support.hasOutdatedTriangle(core) then
    core.state.ground.triangle, core.state.ground.material = nil, nil
  end
  Support.bindSurface(core)
end

--- The feet are on this triangle of the support now.
---@param core CharacterCore
---@param triangle integer
---@param material? string
function Support.stepOn(core, triangle, material)
  local ground = core.state.ground
  ground.triangle = triangle
  if material ~= ground.material then
    ground.material = material
    Support.readSurface(core)
  end
end

--- Reads the support afresh, with its surface.
---@param core CharacterCore
function Support.refresh(core)
  local world, state = core.sim.world, core.state
  local placement = state.support and readSupport(world, state.support, state.position)
  core.placement = placement or false
  Support.readSurface(core)
  Carrier.read(core)
  Carrier.announce(core)
end

--- False once the support has been teleported, disabled, removed or replaced: it then carries nobody and hands on
--- no velocity.
---@param core CharacterCore
---@return boolean
function Support.isIntact(core)
  local state = core.state
  return readSupport(core.sim.world, state.support --[[@as string]], state.position) == core.placement
end

--- Stops riding the support, until a move finds it under the feet again.
---@param core CharacterCore
function Support.forget(core)
  Support.refresh(core)
  core.state.ride, core.placement = nil, false
end

--- Raises an error unless a script's `id` names a body.
---@param world World
---@param name string What the error calls it.
---@param id any
function Support.checkBody(world, name, id)
  if not world:has(Check.type(name, id, "string")) then
    Check.fail("%s: the world has no body %s", name, Check.describe(id))
  end
end

---@param core CharacterCore
---@param id string|false
---@param triangle? integer
---@param material? string
function Support.change(core, id, triangle, material)
  local state = core.state
  state.ground.triangle, state.ground.material = triangle, material
  local event = Events.add(core, "supportChanged")
  event.from, event.to = state.support or nil, id or nil
  state.support, state.departure, state.deflection = id, nil, nil
  core.barredWhile = "never" -- One who slides off an edge was not grounded before either.
  Support.refresh(core)
end

--- What a message calls the ground underfoot.
---@param state CharacterState
---@return string
function Support.describe(state)
  local material = state.ground.material
  return material and ("%s (%s)"):format(state.support, material) or state.support --[[@as string]]
end

--- The velocity of a surface's belt, along the character's axes.
---@param state CharacterState
---@param surface Surface|false|nil
---@return number x
---@return number z
function Support.beltOf(state, surface)
  local belt = surface and surface.conveyor
  if not belt then
    return 0.0, 0.0
  end
  local x, _, z = Axes.toLocal(state, belt.x, belt.y, belt.z)
  return x, z
end

--- The same for the belt that the character stands on.
---@param core CharacterCore
---@return number x
---@return number z
function Support.conveyor(core)
  return Support.beltOf(core.state, core.state.grounded and core.surface)
end

--- The carrier's velocity with the belt's, along the character's axes.
---@param core CharacterCore
---@return number x
---@return number y
---@return number z
function Support.velocity(core)
  local beltX, beltZ = Support.conveyor(core)
  local x, y, z = Carrier.velocity(core.state)
  return x + beltX, y, z + beltZ
end

--- `inheritVelocity` or `inheritRotation`: a body's surface's, or else the tuning's.
---@param core CharacterCore
---@param surface Surface|false|nil
---@param key string
---@return string
function Support.rule(core, surface, key)
  return surface and surface[key] or core.settings[key]
end

return Support
