--- The velocity that a character takes from a body on leaving it. That goes on carrying the character while something
--- beneath moves with it, and for `detachGrace` more. Then it becomes part of the character's own.
local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Carrier = require("characterController.internal.body.carrier")
local State = require("characterController.internal.body.state")
local Support = require("characterController.internal.body.support")

local Departure = {}

---@class Departure
---@field velocity Vec3 In world space.
---@field level boolean Whether the vertical part was left behind.
---@field alone number Seconds for which nothing beneath has moved with it.
---@field body? string The last kinematic body that did.

-- A body moves with a velocity that it misses by no more than these m/s plus this share. Smaller: a vehicle that speeds
-- up or turns loses its jumpers. Larger: a deck that stops dead, or the next one, takes them along.
local SLACK, SLACK_SHARE = 0.5, 0.1

-- How far down to look, in metres, and through how many bodies.
local DEPTH, MOST_BODIES = 100, 8

--- How a body's top moves at the feet, belt included; nothing for one that can never move.
---@param core CharacterCore
---@param id string
---@return number? x
---@return number y
---@return number z
---@return boolean? dynamic
local function groundVelocity(core, id)
  local x, y, z, dynamic = Carrier.velocityOf(core, id)
  local surface = core.sim.world:getSurface(id)
  local belt = surface and surface.conveyor
  if not belt then
    return dynamic ~= nil and x or nil, y, z, dynamic
  end
  local beltX, _, beltZ = Axes.toLocal(core.state, belt.x, belt.y, belt.z)
  return x + beltX, y, z + beltZ, dynamic
end

--- The first body beneath the character that moves with a velocity. What lies in between, such as a hurdle that the
--- deck passes under, hides nothing.
---@param core CharacterCore
---@param x number Along the character's axes.
---@param y? number Nil to compare only the level part.
---@param z number
---@param except? string
---@return string? id
local function findBeneath(core, x, y, z, except)
  local state, filter = core.state, Capsule.filter(core)
  local downX, downY, downZ = Axes.toWorld(state, 0, -1, 0)
  local down, slack = { x = downX, y = downY, z = downZ }, SLACK + SLACK_SHARE * math.sqrt(x ^ 2 + (y or 0) ^ 2 + z ^ 2)
  filter.ignore[except or core.id] = true
  for _ = 1, MOST_BODIES do
    local hit = core.sim.world:sweepCapsule(state.position, state.radius, state.height, down, DEPTH, filter)
    if not hit then
      return nil
    end
    local itsX, itsY, itsZ = groundVelocity(core, hit.id)
    if itsX and (itsX - x) ^ 2 + (y and itsY - y or 0) ^ 2 + (itsZ - z) ^ 2 <= slack ^ 2 then
      return hit.id
    end
    filter.ignore[hit.id] = true
  end
  return nil
end

---@param state CharacterState
---@param departure Departure
local function setVelocity(state, departure, x, y, z)
  local velocity = departure.velocity
  velocity.x, velocity.y, velocity.z = Axes.toWorld(state, x, departure.level and 0.0 or y, z)
end

--- A loose body's bounces are never taken, but the rise of a lift that it lies in is.
---@param core CharacterCore
---@param id string
---@return string? lift
---@return number rise
local function liftUnder(core, id, x, y, z)
  local lift = findBeneath(core, x, y, z, id)
  if not lift then
    return nil, 0.0
  end
  local _, rise, _, dynamic = Carrier.velocityOf(core, lift)
  return dynamic == false and lift or nil, rise
end

--- Takes what `inheritVelocity` says of a body's velocity, for a character that now has no support and holds nothing.
---@param core CharacterCore
---@param id string
---@param x number Along the character's axes.
---@param y number
---@param z number
function Departure.start(core, id, x, y, z)
  local state, rule = core.state, Support.rule(core, core.sim.world:getSurface(id), "inheritVelocity")
  state.departure = nil
  if rule ~= "none" then
    local _, _, _, dynamic = Carrier.velocityOf(core, id)
    local body = dynamic == false and id or nil
    if dynamic then
      body, y = liftUnder(core, id, x, y, z)
    end
    state.departure = { velocity = {}, level = rule ~= "full" or not body, alone = 0.0, body = body }
    setVelocity(state, state.departure, x, y, z)
  end
  Carrier.announce(core)
end

--- Leaves a body that the character only touches, such as a wall. What it does not take counts as standing still.
---@param core CharacterCore
---@param id string
function Departure.pushOff(core, id)
  local state = core.state
  local oldX, oldY, oldZ = Carrier.velocity(state)
  local x, y, z, dynamic = Carrier.velocityOf(core, id)
  if dynamic == nil then
    Departure.drop(core)
  else
    Departure.start(core, id, x, y, z)
  end
  Carrier.rebase(state, oldX, oldY, oldZ)
end

--- The character loses the velocity.
---@param core CharacterCore
function Departure.drop(core)
  local state = core.state
  state.deflection = nil
  if state.departure then
    state.departure = nil
    Carrier.announce(core)
  end
end

--- Keeps to the pace of what is beneath, so that air control and walls are those of a vehicle that speeds up or turns.
---@param core CharacterCore
---@param departure Departure
---@param id string
local function keepPace(core, departure, id)
  local x, y, z, dynamic = groundVelocity(core, id)
  departure.alone = 0.0
  if not dynamic then
    setVelocity(core.state, departure, x, y, z)
  end
  if dynamic == false and departure.body ~= id then
    departure.body = id
    Carrier.announce(core)
  end
end

--- Once a tick, before the carry. The character's whole velocity stays as it is.
---@param core CharacterCore
---@param departure Departure
---@param dt number
function Departure.update(core, departure, dt)
  local state, grace = core.state, core.settings.detachGrace + State.ROUNDING
  local x, y, z = Carrier.velocity(state)
  local id = departure.alone <= grace and findBeneath(core, x, not departure.level and y or nil, z)
  if id then
    keepPace(core, departure, id)
  else
    departure.alone = departure.alone + dt
  end
  if departure.alone > grace and state.jumping then
    -- Letting go of the button must not cut a lift's rise.
    setVelocity(state, departure, 0.0, y, 0.0)
  elseif departure.alone > grace then
    Departure.drop(core)
  end
  Carrier.rebase(state, x, y, z)
end

return Departure
