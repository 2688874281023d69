--- Camera rigs for any renderer. They only read the character.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Frame = require("characterController.movement.frame")
local Math = require("characterController.math")
local Quaternion = require("characterController.internal.base.quaternion")
local View = require("characterController.internal.body.view")
local unpackHit = require("characterController.native").unpackHit

--- In world space. The three axes are of unit length and at right angles.
---@class CameraView
---@field position Vec3
---@field forward Vec3
---@field up Vec3
---@field right Vec3

---@return CameraView
local function newView()
  return {
    position = { x = 0.0, y = 0.0, z = 0.0 },
    forward = { x = 0.0, y = 0.0, z = -1.0 },
    up = { x = 0.0, y = 1.0, z = 0.0 },
    right = { x = 1.0, y = 0.0, z = 0.0 },
  }
end

-- Scratch space for a character's `renderTilt`.
local tilt = { x = 0.0, y = 0.0, z = 0.0, w = 1.0 }

--- Puts the view at the character's eyes, looking where it looks.
---@param view CameraView
---@param character Character
local function aimFromEyes(view, character)
  local yaw, pitch = character:renderLook()
  local x, z = Frame.turn(0, 1, yaw)
  local rise, level = Math.sin(math.rad(pitch)), Math.cos(math.rad(pitch))
  local forward, up, right = view.forward, view.up, view.right
  character:renderTilt(tilt)
  forward.x, forward.y, forward.z = Quaternion.rotate(tilt, x * level, rise, z * level)
  up.x, up.y, up.z = Quaternion.rotate(tilt, -x * rise, level, -z * rise)
  right.x, right.y, right.z = Quaternion.rotate(tilt, -z, 0.0, x)
  character:eyePosition(view.position)
end

--- The view from a character's eyes.
---@class FirstPersonRig
---@field private character Character
---@field private view CameraView
local FirstPerson = {}
FirstPerson.__index = FirstPerson

---@param character Character
---@param options? table It has no keys: the tuning's `eyeHeight` and `eyeSmoothing` place the eyes.
---@return FirstPersonRig
function FirstPerson.new(character, options)
  Check.character(character)
  Check.keys("options", Check.default(options, {}), {})
  return setmetatable({ character = character, view = newView() }, FirstPerson)
end

---@param seconds number Since the last call.
---@return CameraView view The same table each time.
function FirstPerson:update(seconds)
  Check.number("frameSeconds", seconds, 0)
  aimFromEyes(self.view, self.character)
  return self.view
end

--- There is nothing to forget. It is here so that a game can treat both rigs alike.
function FirstPerson.reset() end

Check.guardMethods(FirstPerson, "a camera rig", "reset")

--- The sphere that keeps a camera out of walls.
---@class Boom
---@field private character Character
---@field private mask? integer
---@field private filter QueryFilter
---@field private from Vec3
---@field private direction Vec3
local Boom = {}
Boom.__index = Boom

-- Metres left before a wall, so that the next sweep starts clear of it.
local GAP = 0.001
local SHORTEST = 1e-6
local NONE = {}

---@param character Character
---@param mask? integer
---@return Boom
function Boom.new(character, mask)
  local from, direction = { x = 0, y = 0, z = 0 }, { x = 0, y = 0, z = 0 }
  local filter = { ignore = {}, oneWay = "none" } -- The eyes pass through those, and would pull the camera in.
  local boom = { character = character, mask = mask, filter = filter, from = from, direction = direction }
  return setmetatable(boom, Boom)
end

--- Sees what the character collides with now. The tables are reused, to make no garbage.
---@private
function Boom:refreshFilter()
  local form, filter = self.character._core.form, self.filter
  local ignore = filter.ignore --[[@as table<string, boolean>]]
  for id in pairs(ignore) do
    ignore[id] = nil
  end
  for id, ignored in pairs(form.ignore or NONE) do
    ignore[id] = ignored
  end
  ignore[self.character.id], filter.group, filter.mask = true, form.group or 1, self.mask or form.mask
end

--- The share of a move, from 0 to 1, that a sphere can make. It passes through characters.
---@param centre Vec3
---@param radius number
---@param x number The move.
---@param y number
---@param z number
---@return number
function Boom:reach(centre, radius, x, y, z)
  local length = math.sqrt(x * x + y * y + z * z)
  if length < SHORTEST then
    return 1
  end
  local sim, from, direction = self.character.sim, self.from, self.direction
  from.x, from.y, from.z, direction.x, direction.y, direction.z = centre.x, centre.y - radius, centre.z, x, y, z
  self:refreshFilter()
  while true do
    local hit = sim.world:sweepCapsule(from, radius, 2 * radius, direction, length + GAP, self.filter)
    if not hit then
      return 1
    end
    local id = unpackHit(hit)
    if not (sim.byId[id] or hit.index) then
      return math.max(0, math.min((hit.distance - GAP) / length, 1))
    end
    self.filter.ignore[id] = true
  end
end

---@class ThirdPersonOptions
---@field distance? number Metres behind the eyes.
---@field minDistance? number The limits of `zoom`.
---@field maxDistance? number
---@field shoulder? number Metres to the right; negative is left.
---@field height? number Metres above the eyes, of the point that it orbits.
---@field radius? number Of the sphere that is kept clear round the camera.
---@field easing? number How fast it goes back out, and zooms: a rate per second. 0 is at once.
---@field followLag? number Seconds by which it trails the character. 0 follows rigidly.
---@field mask? integer The groups that pull it in. The character's own mask by default.

--- A camera that orbits a character by its own yaw and pitch, and is pulled in by walls.
---@class ThirdPersonRig
---@field distance number What `zoom` has asked for. Read-only.
---@field length number Metres from the point that it orbits, as of the last update. Read-only.
---@field private character Character
---@field private options table<string, number>
---@field private view CameraView
---@field private boom Boom
---@field private pivot Vec3
---@field private trail Vec3 From the pivot to the point that lags behind it.
---@field private cuts? integer The character's count of teleports at the last update.
---@field private feet Vec3 At the last update.
---@field private speed number At the last update.
---@field private zoomed number The distance, eased.
---@field private share? number How much of the way out it is. Nil when there is nothing to ease from.
local ThirdPerson = {}
ThirdPerson.__index = ThirdPerson

local FARTHEST = 500

-- Metres beyond what its velocity explains at which a character counts as teleported.
local CUT = 1

-- The share of its distance by which it trails at most, so that a fast character neither leaves nor passes it.
local MOST_TRAIL = 0.5

--- Each option's default, least and greatest value.
local NUMBERS = {
  distance = { 4, 0, FARTHEST },
  minDistance = { 1, 0, FARTHEST },
  maxDistance = { 12, 0, FARTHEST },
  shoulder = { 0, -100, 100 },
  height = { 0, -100, 100 },
  radius = { 0.2, 0.01, 100 },
  easing = { 6, 0 },
  followLag = { 0, 0, 100 },
  mask = { nil, -0x80000000, 0xffffffff },
}

---@param given any
---@return table<string, number>
local function readOptions(given)
  Check.keys("options", given, NUMBERS)
  local options = {}
  for key, rule in pairs(NUMBERS) do
    options[key] = given[key] == nil and rule[1] or nil
    if given[key] ~= nil then
      options[key] = Check.number("options." .. key, given[key], rule[2], rule[3])
    end
  end
  if options.mask and options.mask % 1 ~= 0 then
    Check.fail(Check.mismatch("options.mask", "a whole number", options.mask))
  end
  -- What is left out gives way to what is given.
  local low, high = given.minDistance or 0, given.maxDistance or FARTHEST
  Check.number("options.maxDistance", high, low, FARTHEST)
  local distance = given.distance or math.max(low, math.min(options.distance, high))
  options.distance = Check.number("options.distance", distance, low, high)
  options.minDistance = math.min(options.minDistance, distance)
  options.maxDistance = math.max(options.maxDistance, distance)
  return options
end

---@param character Character
---@param options? ThirdPersonOptions
---@return ThirdPersonRig
function ThirdPerson.new(character, options)
  Check.character(character)
  local read = readOptions(Check.default(options, {}))
  return setmetatable({
    character = character,
    options = read,
    view = newView(),
    boom = Boom.new(character, read.mask --[[@as integer?]]),
    pivot = character:renderPosition(),
    trail = { x = 0.0, y = 0.0, z = 0.0 },
    feet = character:renderPosition(),
    speed = 0,
    distance = read.distance,
    zoomed = read.distance,
    length = read.distance,
  }, ThirdPerson)
end

--- Moves the camera out by this much, or in if it is negative, within the limits.
---@param metres number
function ThirdPerson:zoom(metres)
  local distance = self.distance + Check.number("metres", metres)
  self.distance = math.max(self.options.minDistance, math.min(distance, self.options.maxDistance))
end

--- The next update eases from nothing.
function ThirdPerson:reset()
  self.share = nil
end

---@private
---@param seconds number
function ThirdPerson:noticeTeleport(seconds)
  local feet, speed = self.feet, self.character.stats.speed -- Unlike the velocity, it has root motion's.
  local x, y, z = feet.x, feet.y, feet.z
  self.character:renderPosition(feet)
  local moved = Math.length(feet.x - x, feet.y - y, feet.z - z)
  if moved > CUT + math.max(speed, self.speed) * seconds then
    self:reset()
  end
  self.speed = speed
end

--- The point to orbit is reached from the capsule's middle, as the eyes may lie too near a ceiling for the sphere.
---@private
---@param radius number
function ThirdPerson:placePivot(radius)
  local character, pivot, eye = self.character, self.pivot, self.view.position
  View.renderMiddle(character._core, pivot)
  local x, y, z = Quaternion.rotate(character:renderTilt(tilt), 0, self.options.height, 0)
  x, y, z = eye.x + x - pivot.x, eye.y + y - pivot.y, eye.z + z - pivot.z
  local share = self.boom:reach(pivot, radius, x, y, z)
  pivot.x, pivot.y, pivot.z = pivot.x + x * share, pivot.y + y * share, pivot.z + z * share
end

--- Lets the trail follow the pivot, which has just moved this far. This is the exact answer for a steady move, so the
--- frame rate does not matter.
---@private
---@param seconds number
---@param dx number
---@param dy number
---@param dz number
function ThirdPerson:follow(seconds, dx, dy, dz)
  local trail, lag, cuts = self.trail, self.options.followLag, self.character._core.cuts
  local x, y, z = 0.0, 0.0, 0.0
  if lag > 0 and self.share and cuts == self.cuts then
    local left = Math.exp(-seconds / lag)
    local missed = seconds > SHORTEST * lag and (1 - left) * lag / seconds or 1
    x, y, z = trail.x * left - dx * missed, trail.y * left - dy * missed, trail.z * left - dz * missed
  end
  local length, most = math.sqrt(x * x + y * y + z * z), MOST_TRAIL * self.zoomed
  local share = length > most and most / length or 1
  self.cuts, trail.x, trail.y, trail.z = cuts, x * share, y * share, z * share
end

---@param seconds number Since the last call.
---@return CameraView view The same table each time.
function ThirdPerson:update(seconds)
  Check.number("frameSeconds", seconds, 0)
  local view, options, pivot = self.view, self.options, self.pivot
  -- A sphere wider than the character would start inside the wall beside it.
  local radius = math.min(options.radius, self.character.radius)
  aimFromEyes(view, self.character)
  self:noticeTeleport(seconds)
  local fromX, fromY, fromZ = pivot.x, pivot.y, pivot.z
  self:placePivot(radius)

  local lag = self.share and options.easing > 0 and Math.exp(-options.easing * seconds) or 0
  self.zoomed = self.distance + (self.zoomed - self.distance) * lag
  self:follow(seconds, pivot.x - fromX, pivot.y - fromY, pivot.z - fromZ)
  -- The trail is part of the boom, so that no wall can come between the camera and the character.
  local back, side, forward, right, trail = self.zoomed, options.shoulder, view.forward, view.right, self.trail
  local x = trail.x + right.x * side - forward.x * back
  local y = trail.y + right.y * side - forward.y * back
  local z = trail.z + right.z * side - forward.z * back
  local free = self.boom:reach(pivot, radius, x, y, z)
  local share = free - math.max(free - (self.share or free), 0) * lag
  self.share, self.length = share, share * math.sqrt(x * x + y * y + z * z)
  view.position.x, view.position.y, view.position.z = pivot.x + x * share, pivot.y + y * share, pivot.z + z * share
  return view
end

Check.guardMethods(ThirdPerson, "a camera rig")

return { firstPerson = FirstPerson.new, thirdPerson = ThirdPerson.new }
