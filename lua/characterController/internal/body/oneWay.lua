--- Dropping through a one-way body. The resolver lets the feet through every top in the plane of `state.drop`, which
--- moves with the body that they stood on. Once they are well under it, the rule for one-way bodies does the rest.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Carrier = require("characterController.internal.body.carrier")
local Contacts = require("characterController.internal.body.contacts")
local Footing = require("characterController.internal.body.footing")
local Probes = require("characterController.internal.body.probes")
local Quaternion = require("characterController.internal.base.quaternion")
local Support = require("characterController.internal.body.support")
local isOneWay = require("characterController.native").isOneWay
local pinPoint = require("characterController.native").pinPoint

local OneWay = {}

--- The plane that a character drops through, in the frame of a body.
---@class Drop
---@field id string
---@field point Vec3
---@field normal Vec3

-- Metres. Other ground that is nearer than this holds the character too.
local HELD = 0.0005

---@param core CharacterCore
---@param drop? Drop
local function setDrop(core, drop)
  core.state.drop = drop
  Capsule.burden(core)
end

--- For `Character:dropThrough`.
---@param core CharacterCore
---@return boolean dropped
function OneWay.drop(core)
  local state, world = core.state, core.sim.world
  local ground, before = Contacts.ground(core), state.drop
  if not (ground and isOneWay(world, ground.id)) then
    return false
  end
  -- The state's contact is that of the last move, and the body may have tilted since.
  local fresh = Probes.ground(core)
  ground = fresh and fresh.id == ground.id and fresh or ground
  local id, normal = ground.id, ground.normal
  local _, rotation = world:getTransform(id)
  local x, y, z = Quaternion.rotate(rotation, normal.x, normal.y, normal.z, -1)
  setDrop(core, { id = id, point = pinPoint(world, id, ground.point), normal = { x = x, y = y, z = z } })
  local below = Probes.ground(core)
  if below and below.distance < HELD and not below._sliding then
    setDrop(core, before)
    return false
  end
  Footing.liftOff(core)
  return true
end

--- For a character that is put somewhere else.
---@param core CharacterCore
function OneWay.endDrop(core)
  if core.state.drop then
    setDrop(core, nil)
  end
end

--- Whether the centre of the foot is under the plane, or its body is gone. The body makes its next step before the
--- character does, and that must not take its top back under the foot.
---@param core CharacterCore
---@param drop Drop
---@return boolean
local function isThrough(core, drop)
  local state, world = core.state, core.sim.world
  if not Support.exists(world, drop.id) then
    return true
  end
  local centre = pinPoint(world, drop.id, Axes.offset(state, 0, state.radius, 0))
  local point, normal, x, y, z = drop.point, drop.normal, Carrier.velocityOf(core, drop.id)
  local depth = (point.x - centre.x) * normal.x + (point.y - centre.y) * normal.y + (point.z - centre.z) * normal.z
  return depth > math.sqrt(x * x + y * y + z * z) * core.context.dt
end

--- Ends the drop of a character that has just moved, if it is through, has landed or is on its way up again.
---@param core CharacterCore
---@param ground? Hit
function OneWay.follow(core, ground)
  local state = core.state
  if ground or state.motion.y > 0 or isThrough(core, state.drop) then
    setDrop(core, nil)
  end
end

return OneWay
