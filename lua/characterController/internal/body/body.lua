--- A character as the world and the resolver see it: its capsule, and what that collides with.
local Native = require("characterController.native")

local Body = {}

local placeCharacter, shapeConfig = Native.placeCharacter, Native.shapeConfig

--- Moves the character's body to where its state is.
---@param character Character
function Body.place(character)
  local state = character.state
  if not character.despawned then
    local axes = state.axes
    placeCharacter(character.sim.world, character.id, state.position, state.radius, state.height, axes and axes.y)
  end
end

---@param character Character
function Body.add(character)
  Native.addCharacter(character.sim.world, character.id, character.settings.group, character.settings.mask)
end

--- Gives a body that has just been added its mass, its support and its place.
---@param character Character
function Body.settle(character)
  local ignored = {}
  for id, isIgnored in pairs(character.settings.ignore or {}) do
    ignored[#ignored + 1] = isIgnored and id or nil
  end
  Native.braceCharacter(character.sim.world, character.id, character.settings.pushMass, ignored)
  Native.supportCharacter(character.sim.world, character.id, character.state.support)
  Body.place(character)
end

---@param character Character
function Body.remove(character)
  if not character.sim.world:isClosed() then
    Native.removeCharacter(character.sim.world, character.id)
  end
end

--- The character's config for the probes, as its state is now.
---@param character Character
---@return ConfigObject
function Body.config(character)
  local state, config = character.state, character.config
  shapeConfig(config, state.radius, state.height, Body.slopeLimit(character), state.axes and state.axes.y)
  return config
end

--- Nothing is walkable from a `slideOnly` surface.
---@param character Character
---@return number
function Body.slopeLimit(character)
  return character.surface and character.surface.slideOnly and 0 or character.settings.maxSlopeAngle
end

--- A new filter for world queries that sees what the character collides with.
---@param character Character
---@return QueryFilter
function Body.filter(character)
  local settings, axes = character.settings, character.state.axes
  local ignore = { [character.id] = true }
  for id, ignored in pairs(settings.ignore or {}) do
    ignore[id] = ignore[id] or ignored
  end
  return { group = settings.group or 1, mask = settings.mask, ignore = ignore, up = axes and axes.y }
end

return Body
