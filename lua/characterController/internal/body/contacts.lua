--- What follows from the hits of a move: landing, pushing, being blocked and bonking.
local Bonks = require("characterController.internal.tick.bonks")
local Events = require("characterController.internal.body.events")
local Footing = require("characterController.internal.body.footing")
local Push = require("characterController.internal.body.push")
local Support = require("characterController.movement.support")

local Contacts = {}

-- The share of its wanted speed under which a blocked character is still blocked.
local STALLED = 0.05

--- Takes in a ground hit, and raises `landed`.
---@param character Character
---@param hit Hit
---@param dx number The move that ended on it.
---@param dy number
---@param dz number
---@param falling number
function Contacts.meetGround(character, hit, dx, dy, dz, falling)
  local state = character.state
  local since = state.groundSince
  if Footing.touch(character, hit, dx, dy, dz) then
    local _, lifting = Support.velocity(character)
    local speed = math.max(falling + lifting, 0.0)
    Events.emit(character, "landed", { speed = speed, id = state.support, airTime = state.time - since })
  end
end

--- Takes in a wall hit, or the lack of one, and pushes what can be pushed.
---@param character Character
---@param wall? Hit
---@param dt number
---@param x number The velocity that was wanted.
---@param z number
---@param travel number The square of the way that was made.
---@return Hit? obstacle The wall, unless it yields.
function Contacts.meetWall(character, wall, dt, x, z, travel)
  local state, pushing = character.state, wall and character.sim.dynamic > 0
  state.push = pushing and state.push or nil
  local yields = wall and pushing and Push.against(character, wall, x, z, dt)
  local obstacle = not yields and wall or nil
  Footing.meetWall(character, obstacle, travel < (x ^ 2 + z ^ 2) * (STALLED * dt) ^ 2)
  return obstacle
end

--- What a move met besides the ground.
---@param character Character
---@param wall? Hit
---@param ceiling? Hit
---@param rising number
function Contacts.meetObstacles(character, wall, ceiling, rising)
  if character.observers then
    for _, observer in ipairs(character.observers.contact) do
      observer.callback(wall, ceiling)
    end
  end
  if ceiling then
    Bonks.note(character, ceiling.id, rising)
    Events.emit(character, "bonked", { speed = rising, id = ceiling.id, normal = ceiling.normal })
  end
end

return Contacts
