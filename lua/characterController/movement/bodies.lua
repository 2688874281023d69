--- Follows a body that a character holds or kicks, and does not stand on. Velocities are along the character's axes.
local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Riding = require("characterController.internal.body.riding")
local Support = require("characterController.internal.body.support")

local Bodies = {}

local RULES = { inheritVelocity = true, inheritRotation = true }

--- `inheritVelocity` or `inheritRotation`: the body's surface's, or else the tuning's.
---@param character Character
---@param id string
---@param key string
---@return string
function Bodies.rule(character, id, key)
  Check.choice("key", key, RULES)
  return Support.rule(character._core, character.sim.world:getSurface(id), key)
end

--- The body's velocity at the feet. It is zero while the world is paused.
---@param character Character
---@param id string
---@return number x
---@return number y
---@return number z
---@return boolean? dynamic
function Bodies.velocity(character, id)
  return Riding.velocityOf(character._core, id)
end

--- What a character that leaves the body takes of that velocity, by the rules for leaving a support.
---@param character Character
---@param id string
---@return number x
---@return number y
---@return number z
function Bodies.inherited(character, id)
  local x, y, z, dynamic = Bodies.velocity(character, id)
  return Support.inheritable(Bodies.rule(character, id, "inheritVelocity"), dynamic, x, y, z)
end

--- The velocity that keeps the feet with the body through this tick, and the body's turn about up.
---@param character Character
---@param id? string
---@param dt number
---@return number x
---@return number y
---@return number z
---@return number turn Degrees.
function Bodies.carry(character, id, dt)
  return Riding.follow(character._core, id, dt)
end

--- Turns a level direction with the body, and the character too if `inheritRotation` says so.
---@param character Character
---@param id string
---@param turn number Degrees.
---@param direction { x?: number, z: number } Left alone if it has no `x`.
function Bodies.turn(character, id, turn, direction)
  if Check.number("turn", turn) == 0 then
    return
  elseif Check.type("direction", direction, "table").x then
    direction.x, direction.z = Axes.turn(direction.x, -direction.z, turn)
  end
  Riding.turnView(character._core, character.sim.world:getSurface(id), turn)
end

--- A world point in the body's own frame, where it stays however the body moves.
---@param character Character
---@param id string
---@param point Vec3
---@return Vec3 pin
function Bodies.pin(character, id, point)
  Support.checkBody(character.sim.world, "id", id)
  Check.vector("point", point)
  return Riding.pin(character.sim.world, id, point)
end

--- Where such a pin is in the world now.
---@param character Character
---@param id string
---@param pin Vec3
---@return Vec3
function Bodies.locate(character, id, pin)
  Support.checkBody(character.sim.world, "id", id)
  Check.vector("pin", pin)
  return Riding.locate(character.sim.world, id, pin)
end

return Bodies
