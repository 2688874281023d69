--- The velocity that a character takes from a body on leaving it. That goes on carrying the character while something
--- beneath moves with it, and for `detachGrace` more. Then it becomes part of the character's own.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Carrier = require("characterController.internal.body.carrier")
local Math = require("characterController.math")
local Probes = require("characterController.internal.body.probes")
local State = require("characterController.internal.body.state")
local Support = require("characterController.internal.body.support")
local poseInStep = require("characterController.native").poseInStep
local sweepDown = require("characterController.native").sweepDown

local Departure = {}

---@class Departure
---@field velocity Vec3 In world space.
---@field level boolean Whether the vertical part was left behind.
---@field alone number Seconds for which nothing beneath has moved with it.
---@field body? string What it keeps pace with: the body that was left, or the last beneath that moved like it.
---@field material? string That body's, where it was left or found.
---@field loose? true Whether that is a dynamic one.

-- No limit here is a share of a speed, as that would depend on how fast the vehicle around it all is going.

-- m/s within which two bodies move together. Smaller: the cars of a train on a bend do not. Larger: a slow deck moves
-- with the ground.
local TOGETHER = 0.1

-- m/s^2. Smaller: a vehicle that brakes or turns loses its jumpers. Larger: a deck that stops dead steers them.
local HARDEST_CHANGE = 30

-- How far to look down and up, in metres, and through how many bodies.
local REACH, MOST_BODIES = 100, 8

local UP = { x = 0, y = 1, z = 0 }

-- Scratch space, with no meaning between calls: two points, and the ids that a look down passes through.
local ahead, middle, passed = {}, {}, {}

--- How a body's top moves at the feet, belt included.
---@param core CharacterCore
---@param id string
---@param material? string
---@return number x
---@return number y
---@return number z
local function groundVelocity(core, id, material)
  local x, y, z, _, beltX, beltY, beltZ = Carrier.velocitiesOf(core, id, material)
  if beltX then
    beltX, _, beltZ = Axes.toLocal(core.state, beltX, beltY, beltZ)
  end
  return x + (beltX or 0.0), y, z + (beltZ or 0.0)
end

--- Whether two velocities differ by no more than `within`. Without `y`, only their level parts count.
---@param within number
---@param x number
---@param y? number
---@param z number
---@return boolean
local function areAlike(within, x, y, z, itsX, itsY, itsZ)
  return Math.length(itsX - x, y and itsY - y or 0, itsZ - z) <= within
end

--- The first body beneath the character that moves at a velocity. What lies in between, such as a hurdle that the deck
--- passes under, hides nothing.
---@param core CharacterCore
---@param feet Vec3
---@param x number
---@param y? number
---@param z number
---@param except? string
---@return string? id
---@return string? material
local function findBeneath(core, feet, x, y, z, except)
  local state, world = core.state, core.sim.world
  local radius, height, up = state.radius, state.height, state.axes and state.axes.y
  Capsule.listIgnored(core.form, core.id, passed)[except or core.id] = true
  for _ = 1, MOST_BODIES do
    local id, material, isCharacter = sweepDown(world, core.config, feet, radius, height, up, REACH, passed)
    if not id or not isCharacter and areAlike(TOGETHER, x, y, z, groundVelocity(core, id, material)) then
      return id, material
    end
    passed[id] = true
  end
  return nil
end

--- What is beneath the character and moves with a kinematic body, whatever the belt on that body does.
---@param core CharacterCore
---@param feet Vec3
---@param id? string
---@return string? id
---@return string? material
local function floorOf(core, feet, id)
  if not (id and Carrier.motionOf(core, id) == "kinematic") then
    return nil
  end
  local x, y, z = Carrier.velocityOf(core, id)
  return findBeneath(core, feet, x, y, z)
end

---@param state CharacterState
---@param departure Departure
local function setVelocity(state, departure, x, y, z)
  local velocity = departure.velocity
  velocity.x, velocity.y, velocity.z = Axes.toWorld(state, x, departure.level and 0.0 or y, z)
end

--- Takes what `inheritVelocity` says of a body's velocity, for a character that now has no support and holds nothing.
---@param core CharacterCore
---@param id string
---@param material? string
---@param x number Along the character's axes.
---@param y number
---@param z number
function Departure.start(core, id, material, x, y, z)
  local state, rule = core.state, Support.rule(core, Support.surfaceOf(core, id, material), "inheritVelocity")
  state.departure = nil
  if rule ~= "none" then
    local loose = Carrier.motionOf(core, id) == "dynamic"
    -- A loose body's bounces are never taken, but the rise of a lift that it lies in is.
    local beneath = loose and findBeneath(core, state.position, x, y, z, id)
    local lift, liftMaterial = floorOf(core, state.position, beneath or nil)
    if lift then
      id, material, loose = lift, liftMaterial, false
      x, y, z = groundVelocity(core, id, material)
    end
    local velocity, level = { x = 0.0, y = 0.0, z = 0.0 }, loose or rule ~= "full"
    state.departure =
      { velocity = velocity, level = level, alone = 0.0, body = id, material = material, loose = loose or nil }
    State.unsettle(core)
    setVelocity(state, state.departure, x, y, z)
  end
  Carrier.announce(core)
end

---@param core CharacterCore
---@param floor? string
---@param material? string
local function restOver(core, floor, material)
  if floor then
    Departure.start(core, floor, material, groundVelocity(core, floor, material))
  else
    core.state.departure = nil
    Carrier.announce(core)
  end
end

--- The floor of the vehicle that a character is inside: one that moves with the roof.
---@param core CharacterCore
---@param feet Vec3
---@return string? id
---@return string? material
local function vehicleAround(core, feet)
  local roof = Probes.ray(core, Axes.offset(core.state, 0, core.state.height / 2, 0, feet, middle), UP, REACH)
  return floorOf(core, feet, roof and roof.id)
end

--- What is at rest for a character in the air who has no body to keep pace with: the vehicle that its belt is on, or
--- the one around it. Nil stands for the world.
---@param core CharacterCore
---@param feet Vec3
---@return string? id
---@return string? material
local function surroundings(core, feet)
  local departure = core.state.departure
  local left = departure and departure.body
  if departure and left and select(5, Carrier.velocitiesOf(core, left, departure.material)) then
    local floor, material = floorOf(core, feet, left)
    if floor then
      return floor, material
    end
  end
  return vehicleAround(core, feet)
end

--- A character in the air loses the velocity, and goes with its surroundings.
---@param core CharacterCore
function Departure.drop(core)
  core.state.deflection = nil
  restOver(core, surroundings(core, core.state.position))
end

--- Leaves a body that the character only touches, such as a wall. What it does not take counts as standing still.
---@param core CharacterCore
---@param id string
---@param material? string Where it is touched.
function Departure.pushOff(core, id, material)
  local oldX, oldY, oldZ = Carrier.velocity(core.state)
  local x, y, z, dynamic = Carrier.velocityOf(core, id)
  if dynamic == nil then
    restOver(core, nil)
  else
    Departure.start(core, id, material, x, y, z)
  end
  Carrier.rebase(core.state, oldX, oldY, oldZ)
end

--- Looks for a body beneath that moves with the one that was left, and keeps to its pace. So air control and walls
--- are those of the vehicle even while it speeds up or turns.
---@param core CharacterCore
---@param departure Departure
---@param feet Vec3
---@param dt number
---@return boolean found
local function keepPace(core, departure, feet, dt)
  local body, x, y, z = departure.body, Carrier.velocity(core.state)
  if body then
    local itsX, itsY, itsZ = groundVelocity(core, body, departure.material)
    if areAlike(HARDEST_CHANGE * dt, x, not departure.level and y or nil, z, itsX, itsY, itsZ) then
      x, y, z = itsX, itsY, itsZ
    end
  end
  local floor, material = findBeneath(core, feet, x, not departure.level and y or nil, z)
  if not floor then
    return false
  end
  setVelocity(core.state, departure, x, y, z)
  if floor ~= body and Carrier.motionOf(core, floor) == "kinematic" then
    departure.body, departure.material, departure.loose = floor, material, nil
    Carrier.announce(core)
  end
  return true
end

--- Gives up the level part for that of a floor, or of the world. The rise waits for the end of the jump, as letting go
--- of the button must not cut a lift's.
---@param core CharacterCore
---@param departure Departure
---@param rise number
---@param floor? string
---@param material? string
local function keepOnlyRise(core, departure, rise, floor, material)
  local x, _, z = 0.0, 0.0, 0.0
  if floor then
    x, _, z = groundVelocity(core, floor, material)
  end
  setVelocity(core.state, departure, x, rise, z)
end

--- The body whose time a character in the air keeps. A prediction over an open deck keeps its own, so that it shows
--- where the flight goes in the world.
---@param core CharacterCore
---@param departure Departure
---@return string?
local function timekeeper(core, departure)
  local isBeneath = departure.alone == 0 and not (departure.loose or core.sim.predicting)
  local id = isBeneath and departure.body or vehicleAround(core, core.state.position)
  return id and Carrier.motionOf(core, id) == "kinematic" and id or nil
end

--- How much further than in a tick the world's steps have moved a body, along the character's axes.
---@param core CharacterCore
---@param id string
---@param dt number
---@return number x
---@return number y
---@return number z
local function leadOf(core, id, dt)
  if core.context.paused then
    local x, y, z = Carrier.velocityOf(core, id)
    return -x * dt, -y * dt, -z * dt
  end
  local world = core.sim.world
  local from, to, velocity = poseInStep(world, id, 0), world:getTransform(id), world:getVelocity(id)
  local x, y, z = velocity.x, velocity.y, velocity.z
  local along = (to.x - from.x) * x + (to.y - from.y) * y + (to.z - from.z) * z
  local seconds = along > 0 and core.context.newSteps * along / (x * x + y * y + z * z) - dt or 0
  seconds = math.abs(seconds) > State.ROUNDING and seconds or 0
  return Axes.toLocal(core.state, x * seconds, y * seconds, z * seconds)
end

--- How far the velocity carries the character in this tick, in world space. A deck that the host has stepped for more
--- or less than a tick, or not at all, has gone that much more or less far, and so does its jumper.
---@param core CharacterCore
---@param departure Departure
---@param dt number
---@return number x
---@return number y
---@return number z
function Departure.drift(core, departure, dt)
  local velocity, x, y, z = departure.velocity, 0, 0, 0
  local deck = (core.context.paused or not core.sim.stepWorld) and timekeeper(core, departure)
  if deck then
    x, y, z = leadOf(core, deck, dt)
    x, y, z = Axes.toWorld(core.state, x, departure.level and 0 or y, z)
  end
  return x + velocity.x * dt, y + velocity.y * dt, z + velocity.z * dt
end

--- Once a tick, before the carry. The character's whole velocity stays as it is.
---@param core CharacterCore
---@param departure Departure
---@param dt number
function Departure.update(core, departure, dt)
  local state, grace = core.state, core.settings.detachGrace + State.ROUNDING
  local x, y, z = Carrier.velocity(state)
  -- The world has stepped, so it is looked at from where the carry is about to take the feet.
  local dx, dy, dz = Axes.toLocal(state, Departure.drift(core, departure, dt))
  local feet = Axes.offset(state, dx, dy, dz, nil, ahead)
  departure.alone = departure.alone <= grace and keepPace(core, departure, feet, dt) and 0.0 or departure.alone + dt
  if departure.alone > grace then
    if state.jumping then
      keepOnlyRise(core, departure, y, surroundings(core, feet))
    else
      restOver(core, surroundings(core, feet))
    end
  end
  Carrier.rebase(state, x, y, z)
end

return Departure
