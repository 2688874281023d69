--- Poses a figure from a character's `stats`, and from nothing else. It only remembers what easing needs, so it follows
--- a replay or a restore with no help.
local Gait = require("figure.gait")
local Poses = require("figure.poses")

--- What poses are made from: the stats, eased, for a figure of the standard height.
---@class playground.Motion
---@field seconds number A clock, for breathing and the like.
---@field inMode number Seconds in this pose.
---@field travelled number Metres in this pose.
---@field phase number Through two steps, from 0 to 1.
---@field speed number Level, in m/s.
---@field rise number In m/s.
---@field ahead number With `right`, the direction of the move along the facing.
---@field right number
---@field grade number The ground's rise for each metre of the move.
---@field climb number Degrees by which the path rises ahead.
---@field crouch number From 0 to 1.
---@field dip number Metres that the knees give after a landing.
---@field surge number Degrees of lean into a gain of speed.
---@field swerve number Degrees of lean into a turn to the left.
---@field wallSide number From -1 for a wall on the left to 1.

---@class playground.Animator
---@field pose playground.Pose
---@field private motion playground.Motion
---@field private poser playground.Poser?
---@field private fadingFrom playground.Pose
---@field private walked number
---@field private settledSpeed number
---@field private impact number The speed of the last fall.
local Animator = {}
Animator.__index = Animator

local FADE_SECONDS = 0.12
local QUICK, SLOW = 18, 7 -- Rates of easing, in 1/s.
local LONGEST_TICK = 1 / 20
local STILL = 0.05 -- m/s
local DIP_SECONDS, DIP_FOR_SPEED, DEEPEST_DIP = 0.07, 0.028, 0.4
local SURGE_FOR_SPEED, SWERVE_FOR_PULL, MOST_LEAN = 5, 1.1, 20

---@return playground.Animator
function Animator.new()
  local motion = { seconds = 0, inMode = 0, travelled = 0, phase = 0, speed = 0, rise = 0, ahead = 1, right = 0 }
  motion.grade, motion.climb, motion.crouch, motion.dip, motion.surge, motion.swerve = 0, 0, 0, 0, 0, 0
  motion.wallSide = 0
  return setmetatable({ motion = motion, pose = Gait.pose(motion), walked = 0, settledSpeed = 0, impact = 0 }, Animator)
end

---@param value number
---@param limit number
---@return number
local function within(value, limit)
  return math.max(-limit, math.min(value, limit))
end

---@param value number
---@param target number
---@param rate number
---@param seconds number
---@return number
local function ease(value, target, rate, seconds)
  return target + (value - target) * math.exp(-rate * seconds)
end

--- `distance` grows a tick at a time, so the speed fills in the frames between. Off the ground it is all there is.
---@private
---@param stats Stats
---@param speed number
---@param seconds number
---@return number metres
function Animator:stride(stats, speed, seconds)
  local before = self.walked
  self.walked = stats.distance + within(before + speed * seconds - stats.distance, speed * LONGEST_TICK)
  return stats.grounded and self.walked - before or speed * seconds
end

---@private
---@param stats Stats
---@param seconds number
---@param scale number
function Animator:followMove(stats, seconds, scale)
  local motion, forward, rise = self.motion, stats.forwardSpeed, stats.upSpeed
  local speed = math.sqrt(forward ^ 2 + stats.sideSpeed ^ 2)
  if speed > STILL then
    local onSlope = stats.grounded and stats.slopeAngle > 1
    local steepest = onSlope and math.tan(math.rad(stats.slopeAngle)) or 0
    motion.ahead = ease(motion.ahead, forward / speed, QUICK, seconds)
    motion.right = ease(motion.right, stats.sideSpeed / speed, QUICK, seconds)
    motion.grade = ease(motion.grade, within(rise / speed, steepest), QUICK, seconds)
    motion.climb = ease(motion.climb, math.deg(math.atan(rise / speed)) * forward / speed, QUICK, seconds)
  end
  motion.speed, motion.rise = ease(motion.speed, speed / scale, QUICK, seconds), rise
  motion.phase = (motion.phase + self:stride(stats, speed, seconds) / scale / Gait.cycleLength(motion)) % 1
  motion.travelled = motion.travelled + math.sqrt(speed ^ 2 + rise ^ 2) * seconds / scale
end

--- A tuning may reach its speed in one tick, so the lean goes by the speed that was gained of late.
---@private
---@param stats Stats
---@param seconds number
function Animator:lean(stats, seconds)
  local motion, forward = self.motion, stats.forwardSpeed
  self.settledSpeed = ease(self.settledSpeed, forward, SLOW, seconds)
  local surge = within(SURGE_FOR_SPEED * (forward - self.settledSpeed), MOST_LEAN)
  local swerve = within(SWERVE_FOR_PULL * math.rad(stats.turnRate) * forward, MOST_LEAN)
  motion.surge, motion.swerve = ease(motion.surge, surge, QUICK, seconds), ease(motion.swerve, swerve, SLOW, seconds)
  motion.wallSide = ease(motion.wallSide, stats.wallSide, QUICK, seconds)
  motion.crouch = ease(motion.crouch, stats.crouching and 1 or 0, QUICK, seconds)
end

--- The knees give at once, and straighten slowly.
---@private
---@param stats Stats
function Animator:absorbLanding(stats)
  if not stats.grounded then
    self.impact = math.max(-stats.upSpeed, 0)
  end
  local since = stats.grounded and stats.timeGrounded / DIP_SECONDS or 0
  self.motion.dip = math.min(DIP_FOR_SPEED * self.impact, DEEPEST_DIP) * since * math.exp(1 - since)
end

---@param stats Stats
---@param seconds number Simulated ones, since the last call.
---@param scale number The figure's height over the standard one.
function Animator:update(stats, seconds, scale)
  local motion, poser = self.motion, Poses.choose(stats)
  if poser ~= self.poser then
    self.poser, self.fadingFrom = poser, Poses.copy(self.pose)
    motion.inMode, motion.travelled = 0, 0
    self.fadingFrom.pitch = (self.pose.pitch + 180) % 360 - 180 -- A finished somersault is not unwound.
  end
  motion.seconds, motion.inMode = motion.seconds + seconds, motion.inMode + seconds
  self:followMove(stats, seconds, scale)
  self:lean(stats, seconds)
  self:absorbLanding(stats)
  self.pose = Poses.blend(self.fadingFrom, poser(motion), motion.inMode / FADE_SECONDS)
end

return Animator
