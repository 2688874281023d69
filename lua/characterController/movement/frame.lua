--- A character's own axes. Modes always work in them, with +Y up; they are the world's unless the tuning has an `up`.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Plane = require("characterController.internal.body.plane")
local gravityOf = require("characterController.native").gravityOf

local Frame = {}

---@param character Character
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Frame.toWorld(character, x, y, z)
  return Axes.toWorld(character.state, x, y, z)
end

---@param character Character
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Frame.toLocal(character, x, y, z)
  return Axes.toLocal(character.state, x, y, z)
end

--- The world point at this offset from the feet, along the character's axes.
---@param character Character
---@param x number
---@param y number
---@param z number
---@return Vec3
function Frame.offset(character, x, y, z)
  return Axes.offset(character.state, x, y, z)
end

--- A hit's normal along the character's axes.
---@param character Character
---@param hit Hit
---@return number x
---@return number y
---@return number z
function Frame.normalOf(character, hit)
  return Axes.normalOf(character.state, hit)
end

--- The tuning's gravity or else the world's, along the character's axes and without multipliers.
---@param character Character
---@return number x
---@return number y
---@return number z
function Frame.gravity(character)
  local core = character._core
  return gravityOf(core.sim.world, core.config, core.state)
end

--- A level vector turned into the tuning's `plane`, at its whole length; zero if it points straight across. With no
--- plane it stays as it is.
---@param character Character
---@param x number
---@param z number
---@return number x
---@return number z
function Frame.alongPlane(character, x, z)
  return Plane.align(character._core, x, z)
end

--- The `x, z` of a level vector that is given as `right, forward` at a `yaw` in degrees.
Frame.turn = Axes.turn

return Frame
