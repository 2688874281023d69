--- Finds the bodies that a level marks for a move by putting them in a group: anchors, targets and rails. They may be
--- sensors. Directions are along the character's axes.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")
local Locomotion = require("characterController.movement.locomotion")
local Modifiers = require("characterController.movement.modifiers")
local Probe = require("characterController.movement.probe")
local Quaternion = require("characterController.internal.base.quaternion")
local Support = require("characterController.internal.body.support")
local measureBody = require("characterController.native").measureBody

local Marks = {}

--- The way from the middle of a character to the origin of a body. `x, y, z` has length 1.
---@class Sight: Vec3
---@field id string
---@field distance number
---@field gap number From the capsule's side to the body's surface, or to its origin if the line does not meet it.
---@field hidden boolean Whether another solid is on the line.

--- A rail's axis. `x, y, z` has length 1, and points the way that the character goes or else heads.
---@class Rail: Vec3
---@field id string
---@field offset Vec3 From the feet to the nearest place on top of the rail, taken as endless.

-- Metres. A shorter line has no direction.
local SHORTEST = 1e-6

-- In m/s: what the heading counts for beside the velocity, and how fast a rope that is too long is reeled in.
local HEADING_SPEED, REEL_SPEED = 0.01, 1

--- The first answer that `describe` has for a body of the group within a ball, going outward from its centre.
---@generic T
---@param character Character
---@param group integer
---@param centre Vec3
---@param radius number
---@param describe fun(character: Character, id: string): T?
---@return T?
local function nearest(character, group, centre, radius, describe)
  local world = character.sim.world
  local filter = { mask = Check.number("group", group), sensors = true, ignore = { [character.id] = true } }
  local bottom = { x = centre.x, y = centre.y - radius, z = centre.z }
  while true do
    local hit = world:overlapCapsule(bottom, radius, 2 * radius, filter)
    local answer = hit and describe(character, hit.id)
    if answer or not hit then
      return answer
    end
    filter.ignore[hit.id] = true
  end
end

--- The way to a body; nil when it is gone or disabled.
---@param character Character
---@param id? string
---@return Sight?
function Marks.sight(character, id)
  local world, state = character.sim.world, character.state
  if id == nil or not Support.exists(world, Check.type("id", id, "string")) then
    return nil
  end
  local from, other = Frame.offset(character, 0, state.height / 2, 0), character.sim:get(id)
  local to = other and Frame.offset(other, 0, other.state.height / 2, 0) or world:getTransform(id)
  local x, y, z = Frame.toLocal(character, to.x - from.x, to.y - from.y, to.z - from.z)
  local distance = math.sqrt(x * x + y * y + z * z)
  local sight = { id = id, x = 0.0, y = 1.0, z = 0.0, distance = distance }
  if distance > SHORTEST then
    sight.x, sight.y, sight.z = x / distance, y / distance, z / distance
  end
  local hit = Probe.ray(character, from, sight, distance)
  sight.hidden = hit ~= nil and hit.id ~= id
  sight.gap = (hit and hit.id == id and hit.distance or distance) - state.radius
  return sight
end

--- The way to the body of a group that is in sight and most nearly in a direction. It looks in the ball that spans
--- `reach` metres that way from the character's middle, so it sees furthest straight ahead and nothing behind.
---@param character Character
---@param group integer
---@param direction Horizontal
---@param reach number
---@return Sight?
function Marks.target(character, group, direction, reach)
  Check.type("direction", direction, "table")
  local x, y, z = Check.vector("direction", { x = direction.x, y = Check.default(direction.y, 0), z = direction.z })
  local radius = Check.number("reach", reach, 0) / 2
  local scale = radius / math.max(math.sqrt(x * x + y * y + z * z), SHORTEST)
  local centre = Frame.offset(character, x * scale, y * scale + character.state.height / 2, z * scale)
  return nearest(character, group, centre, radius, function(_, id)
    local sight = Marks.sight(character, id)
    return sight and not sight.hidden and sight or nil
  end)
end

--- The speed toward a body that a rope has to add, so that this tick's move under gravity ends within its length.
---@param character Character
---@param sight Sight Of the body.
---@param length number
---@return number speed 0 while the rope is slack.
function Marks.ropePull(character, sight, length)
  local x, y, z = Check.vector("sight", sight)
  local distance, dt, motion = Check.number("sight.distance", sight.distance), character.sim.dt, character.state.motion
  local _, gravity = Frame.gravity(character)
  local rise = motion.y + gravity * Modifiers.gravity(character) * dt / 2
  local inward = motion.x * x + rise * y + motion.z * z
  local acrossSquared = (motion.x * motion.x + rise * rise + motion.z * motion.z - inward * inward) * dt * dt
  local allowed = math.max(Check.number("length", length, 0), distance - REEL_SPEED * dt)
  local leftAlongRope = math.sqrt(math.max(allowed * allowed - acrossSquared, 0))
  return math.max((distance - leftAlongRope) / dt - inward, 0)
end

---@param character Character
---@param id string
---@return Rail?
local function asRail(character, id)
  local shape, radius = measureBody(character.sim.world, id)
  if shape ~= "capsule" and shape ~= "cylinder" then
    return nil
  end
  local origin, rotation = character.sim.world:getTransform(id)
  local feet = character.state.position
  local x, y, z = Frame.toLocal(character, Quaternion.rotate(rotation, 0, 1, 0))
  local dx, dy, dz = Frame.toLocal(character, origin.x - feet.x, origin.y - feet.y, origin.z - feet.z)
  dy = dy + radius
  local along = dx * x + dy * y + dz * z
  local offset = { x = dx - x * along, y = dy - y * along, z = dz - z * along }
  local motion = character.state.motion
  local headX, headZ = Locomotion.heading(character)
  local way = (motion.x + headX * HEADING_SPEED) * x + (motion.z + headZ * HEADING_SPEED) * z < 0 and -1 or 1
  return { id = id, x = x * way, y = y * way, z = z * way, offset = offset }
end

--- The nearest capsule or cylinder of a group within `reach` of the feet.
---@param character Character
---@param group integer
---@param reach number
---@return Rail?
function Marks.rail(character, group, reach)
  return nearest(character, group, character.state.position, Check.number("reach", reach, 0), asRail)
end

return Marks
