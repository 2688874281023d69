--- A character as the world and the resolver see it: its capsule, and what that collides with.
require("characterController.noJit")()

local Carrier = require("characterController.internal.body.carrier")
local Native = require("characterController.native")
local State = require("characterController.internal.body.state")

local Capsule = {}

local NONE = {}

local placeCharacter, shapeConfig = Native.placeCharacter, Native.shapeConfig

---@param core CharacterCore
local function placeBody(core)
  if not core.despawned then
    local state = core.state
    local axes = state.axes
    placeCharacter(core.sim.world, core.id, state.position, state.radius, state.height, axes and axes.y)
  end
end

--- Moves the character's body to where its state is.
---@param core CharacterCore
function Capsule.place(core)
  State.unsettle(core)
  placeBody(core)
end

---@param core CharacterCore
local function moveFeet(core, dx, dy, dz)
  local position = core.state.position
  position.x, position.y, position.z = State.withinWorld(position.x + dx, position.y + dy, position.z + dz)
  placeBody(core)
end

--- Moves the feet with no test for collision. The move is in world space.
---@param core CharacterCore
---@param dx number
---@param dy number
---@param dz number
function Capsule.shift(core, dx, dy, dz)
  State.unsettle(core)
  moveFeet(core, dx, dy, dz)
end

--- The same for a move that the carry has resolved. The contact with the ground goes along, and as after a move of the
--- character's own, all that a steady tick knows still holds.
---@param core CharacterCore
---@param dx number
---@param dy number
---@param dz number
function Capsule.carry(core, dx, dy, dz)
  local ground = core.state.ground
  ground.x, ground.y, ground.z = ground.x + dx, ground.y + dy, ground.z + dz
  moveFeet(core, dx, dy, dz)
end

---@param core CharacterCore
function Capsule.add(core)
  Native.addCharacter(core.sim.world, core.id, core.form.group, core.form.mask, core.proxy ~= nil)
end

--- A character that a light body has blocked stops kicking, and so steps over one that is jammed.
---@param core CharacterCore
---@return boolean kicks
---@return boolean isAll Whether it has no weight, squeeze or drop besides.
local function burdenOf(core)
  local state = core.state
  return core.settings.pushForce > 0 and not state.blocked, not (state.weight or state.squeezes or state.drop)
end

--- Tells the body what the state knows of its weight, squeezes and drop. A proxy weighs on nothing, whatever state it
--- has loaded.
---@param core CharacterCore
function Capsule.burden(core)
  local state, kicks, isAll = core.state, burdenOf(core)
  core.kicks = nil
  if not (core.despawned or core.proxy) then
    Native.burdenCharacter(core.sim.world, core.id, kicks, state.weight, state.squeezes, state.drop)
    if isAll then
      core.kicks = kicks
    end
  end
end

--- The same, unless the body is known to have it all.
---@param core CharacterCore
function Capsule.updateBurden(core)
  local kicks, isAll = burdenOf(core)
  if kicks ~= core.kicks or not isAll then
    Capsule.burden(core)
  end
end

--- Tells the body its mass, and the bodies that it passes through.
---@param core CharacterCore
local function brace(core)
  local ignored = {}
  for id, isIgnored in pairs(core.form.ignore or NONE) do
    ignored[#ignored + 1] = isIgnored and id or nil
  end
  Native.braceCharacter(core.sim.world, core.id, core.settings.pushMass, ignored)
end

--- Gives a body that has just been added its mass, its support and its place.
---@param core CharacterCore
function Capsule.settle(core)
  brace(core)
  Carrier.announce(core)
  Capsule.burden(core)
  Capsule.place(core)
end

---@param core CharacterCore
function Capsule.remove(core)
  if not core.sim.world:isClosed() then
    Native.removeCharacter(core.sim.world, core.id)
  end
end

--- Brings the body's filter and mass up to date. The engine knows a body's groups only from when it is added.
---@param core CharacterCore
---@param old Settings The form that the body has.
function Capsule.refilter(core, old)
  local form, world = core.form, core.sim.world
  if old.group ~= form.group or old.mask ~= form.mask then
    local pushed = Native.getPushed(world, core.id)
    Capsule.remove(core)
    Capsule.add(core)
    Capsule.settle(core)
    Native.setPushed(world, core.id, pushed)
  elseif old.ignore ~= form.ignore or old.pushMass ~= form.pushMass then
    brace(core)
  end
end

--- The character's config for the probes, as its state is now.
---@param core CharacterCore
---@return ConfigObject
function Capsule.config(core)
  local state, config = core.state, core.config
  shapeConfig(config, state.radius, state.height, Capsule.slopeLimit(core), state.axes and state.axes.y)
  return config
end

--- Nothing is walkable from a `slideOnly` surface.
---@param core CharacterCore
---@return number
function Capsule.slopeLimit(core)
  return core.surface and core.surface.slideOnly and 0 or core.settings.maxSlopeAngle
end

--- Makes a set hold just the ids that a character's queries pass through, its own among them.
---@param form Settings
---@param own string
---@param ignore table<string, boolean>
---@return table<string, boolean> ignore
function Capsule.listIgnored(form, own, ignore)
  for id in next, ignore do
    ignore[id] = nil
  end
  for id, ignored in next, form.ignore or NONE do
    ignore[id] = ignored
  end
  ignore[own] = true
  return ignore
end

--- A new filter for world queries that sees what the character collides with.
---@param core CharacterCore
---@param form? Settings Its own by default.
---@return QueryFilter
function Capsule.filter(core, form)
  local settings, axes = form or core.form, core.state.axes
  local ignore = Capsule.listIgnored(settings, core.id, {})
  return { group = settings.group or 1, mask = settings.mask, ignore = ignore, oneWay = "top", up = axes and axes.y }
end

return Capsule
