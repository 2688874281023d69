--- The two camera rigs, which is in use, and the side camera that takes over where the course asks for one.
local Camera = require("characterController.camera")

---@class playground.Cameras
---@field third ThirdPersonRig
---@field first FirstPersonRig
---@field rig ThirdPersonRig|FirstPersonRig
---@field view CameraView
---@field private hero Character
---@field private course Site|playground.Level|playground.Arena
---@field private side { share: number, outward: Vec3, height: number }? While the side camera has a share of the view.
local Cameras = {}
Cameras.__index = Cameras

local FOLLOW_LAG, BELOW_THE_EYES = 0.08, 0.25
local AIMING_HEIGHT, AIMING_SHOULDER = 0.45, 0.8 -- For shooting, so that the figure does not hide the target.
local SIDE_DISTANCE, SIDE_HEIGHT, SIDE_DIP = 7.5, 2.4, 0.17 -- Metres out and up, and how far it looks down in each.
local SWING_SECONDS, RISE_RATE = 0.5, 3

---@param hero Character
---@param course Site|playground.Level|playground.Arena
---@param options playground.Options
---@return playground.Cameras
function Cameras.new(hero, course, options)
  local third = { distance = options.distance, maxDistance = 40, height = -BELOW_THE_EYES, followLag = FOLLOW_LAG }
  if options.join then
    third.height, third.shoulder = AIMING_HEIGHT, AIMING_SHOULDER
  end
  local cameras = setmetatable({ hero = hero, course = course }, Cameras)
  cameras.first, cameras.third = Camera.firstPerson(hero), Camera.thirdPerson(hero, third)
  cameras.rig = options.camera == "first" and cameras.first or cameras.third
  return cameras
end

function Cameras:switch()
  self.rig = self.rig == self.first and self.third or self.first
  self.rig:reset()
end

---@return boolean
function Cameras:isFirstPerson()
  return self.rig == self.first and not self.side
end

--- In first person the body cannot be seen, so one that stands faces the view, and a dash goes where the player looks.
function Cameras:alignBody()
  local hero = self.hero
  local isFree = self:isFirstPerson() and hero.mode == "grounded" and hero.stats.speed == 0
  if isFree and hero.tuning.facing == "move" and hero.facing ~= hero.yaw then
    hero:setFacing(hero.yaw)
  end
end

---@param from Vec3
---@param to Vec3
---@param share number
---@return Vec3
local function mix(from, to, share)
  return {
    x = from.x + (to.x - from.x) * share,
    y = from.y + (to.y - from.y) * share,
    z = from.z + (to.z - from.z) * share,
  }
end

--- A level view along a direction.
---@param position Vec3
---@param way Vec3
---@return CameraView
local function looking(position, way)
  local yaw, pitch = math.atan(-way.x, -way.z), math.atan(way.y, math.sqrt(way.x ^ 2 + way.z ^ 2))
  local sin, cos, rise, level = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
  return {
    position = position,
    forward = { x = -sin * level, y = rise, z = -cos * level },
    up = { x = sin * rise, y = level, z = cos * rise },
    right = { x = cos, y = 0, z = -sin },
  }
end

--- The side camera rises slowly, so that a jump moves the figure and not the whole picture.
---@private
---@param seconds number
function Cameras:blendInSide(seconds)
  local outward, feet = self.course.sideView and self.course.sideView(self.hero), self.hero:modelPosition()
  local side = self.side or { share = 0, height = feet.y }
  side.share = math.min(side.share + (outward and seconds or -seconds) / SWING_SECONDS, 1)
  side.outward, side.height = outward or side.outward, feet.y + (side.height - feet.y) * math.exp(-RISE_RATE * seconds)
  self.side = side.share > 0 and side or nil
  if self.side then
    local x, z, share = side.outward.x, side.outward.z, side.share ^ 2 * (3 - 2 * side.share)
    local eye = { x = feet.x + x * SIDE_DISTANCE, y = side.height + SIDE_HEIGHT, z = feet.z + z * SIDE_DISTANCE }
    local way = { x = -x, y = -SIDE_DIP, z = -z }
    self.view = looking(mix(self.view.position, eye, share), mix(self.view.forward, way, share))
  end
end

---@param seconds number
function Cameras:update(seconds)
  self.view = self.rig:update(seconds)
  self:blendInSide(seconds)
end

return Cameras
