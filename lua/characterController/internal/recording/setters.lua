--- The calls that change a body in place, each by the keys of a body's definition that it sets.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Rescue = require("characterController.internal.reload.rescue")

local Setters = {}

local KEYS = {
  setSurface = { "surface" },
  setVolume = { "volume" },
  setFilter = { "group", "mask" },
  setEnabled = { "enabled" },
}

--- Makes the call with the values that a definition has. One that does not say is enabled. It frees nobody, as a
--- recording has the teleports of those who were.
---@param world World
---@param id string
---@param setter string
---@param body table
function Setters.apply(world, id, setter, body)
  Check.choice("the call", setter, KEYS)
  local keys = KEYS[setter]
  if setter == "setEnabled" then
    Rescue.without(world.setEnabled, world, id, body.enabled ~= false)
  else
    Rescue.without(world[setter], world, id, body[keys[1]], keys[2] and body[keys[2]])
  end
end

--- Writes the call's values into a definition.
---@param body table
---@param setter string
---@param values table
function Setters.assign(body, setter, values)
  for _, key in ipairs(KEYS[setter]) do
    body[key] = values[key]
  end
end

--- The values of all those keys that a body has now.
---@param world World
---@param id string
---@return table
function Setters.read(world, id)
  local body = { surface = world:getSurface(id), volume = world:getVolume(id), enabled = world:isEnabled(id) }
  body.group, body.mask = world:getFilter(id)
  return body
end

return Setters
