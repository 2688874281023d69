--- What the figure does in each mode. A mode that is not here walks on the ground, and jumps and falls off it.
local Gait = require("figure.gait")

local Poses = {}

-- stylua: ignore
local UPRIGHT = {
  hips = { 0.89, 0 }, bend = 0, tilt = 0, twist = 0, nod = 0, pitch = 0, bank = 0,
  leftFoot = { -0.12, 0, 0, 0 }, rightFoot = { 0.12, 0, 0, 0 }, leftArm = { 0, 8, 14 }, rightArm = { 0, 8, 14 },
}

--- Fills in what a pose leaves out: the right side mirrors the left, and the rest stands upright.
---@param pose table
---@return playground.Pose
local function whole(pose)
  local foot = pose.leftFoot
  pose.rightFoot = pose.rightFoot or foot and { -foot[1], foot[2], foot[3], foot[4] }
  pose.rightArm = pose.rightArm or pose.leftArm
  for key, value in pairs(UPRIGHT) do
    pose[key] = pose[key] or value
  end
  return pose
end

--- A new pose, `share` of the way from one to another.
---@generic T
---@param from T
---@param to T
---@param share number Kept from 0 to 1.
---@return T
function Poses.blend(from, to, share)
  share = math.max(0, math.min(share, 1))
  local blended = {}
  for key, value in pairs(from) do
    blended[key] = type(value) == "table" and Poses.blend(value, to[key], share) or value + (to[key] - value) * share
  end
  return blended
end

-- stylua: ignore start
local RISING = whole({
  bend = 6, nod = -10, twist = 10, leftFoot = { -0.12, 0.42, 0.22, 20 }, rightFoot = { 0.12, 0.1, -0.3, 60 },
  leftArm = { -45, 20, 35 }, rightArm = { 115, 15, 45 },
})
local FALLING = whole({
  bend = 8, nod = 6, leftFoot = { -0.16, 0.1, 0.2, 10 }, rightFoot = { 0.16, 0.22, -0.14, 40 },
  leftArm = { 10, 100, 30 }, rightArm = { 25, 90, 35 },
})
local TUCKED = whole({
  hips = { 0.38, -0.05 }, bend = 75, nod = 45, leftFoot = { -0.13, 0.08, 0.1, 40 }, leftArm = { 45, 12, 85 },
})
local DASHING = whole({
  hips = { 0.8, 0 }, pitch = 28, bend = 14, nod = -35, leftFoot = { -0.12, 0.3, 0.3, 10 },
  rightFoot = { 0.12, 0.02, -0.3, 50 }, leftArm = { -50, 16, 10 },
})
local SKIDDING = whole({
  hips = { 0.72, 0 }, bend = 18, nod = -5, leftFoot = { -0.22, 0.05, 0.2, 0 }, rightFoot = { 0.22, 0, -0.15, 0 },
  leftArm = { 25, 65, 30 },
})
local HANGING = whole({
  hips = { 0.55, 0 }, bend = 2, nod = -25, leftFoot = { -0.13, -0.2, 0.08, 25 }, rightFoot = { 0.13, -0.3, 0, 45 },
  leftArm = { 146, 10, 18 },
})
local PRESSING_UP = whole({
  hips = { 0.72, -0.05 }, bend = 48, nod = -30, leftFoot = { -0.15, 0.32, 0.2, 0 }, rightFoot = { 0.12, 0, -0.25, 55 },
  leftArm = { 45, 18, 20 },
})
local SLIDING_LOW = whole({
  hips = { 0.14, -0.05 }, bend = -42, nod = 38, twist = -15, leftFoot = { -0.12, 0.03, 0.72, -50 },
  rightFoot = { 0.16, 0, 0.36, 0 }, leftArm = { 50, 35, 40 }, rightArm = { -65, 30, 10 },
})
local ON_A_ROPE = whole({
  nod = -10, leftFoot = { -0.08, 0.18, 0.28, 30 }, rightFoot = { 0.08, 0.3, 0.05, 50 }, leftArm = { 168, -21, 8 },
})
local GRINDING = whole({
  hips = { 0.74, -0.03 }, bend = 16, twist = 50, nod = -15, leftFoot = { 0, 0, 0.3, 0 }, rightFoot = { 0, 0, -0.3, 0 },
  leftArm = { 10, 72, 18 }, rightArm = { 0, 82, 25 },
})
local POUNDING = whole({
  hips = { 0.5, -0.1 }, bend = 18, nod = 15, leftFoot = { -0.25, 0.08, 0.2, 0 }, leftArm = { 10, 145, 20 },
})
local LUNGING = whole({
  hips = { 0.66, 0 }, bend = 28, twist = 35, nod = -25, leftFoot = { -0.13, 0.1, 0.42, -10 },
  rightFoot = { 0.13, 0.08, -0.62, 60 }, leftArm = { -35, 20, 95 }, rightArm = { 115, 28, 0 },
})
local HOVERING = whole({
  leftFoot = { -0.1, 0.04, -0.08, 55 }, rightFoot = { 0.1, 0.16, -0.14, 65 }, leftArm = { -12, 24, 25 },
})
-- stylua: ignore end

local TAKE_OFF_SPEED, SWIM_SPEED, FLIGHT_SPEED = 5, 2, 8 -- m/s
local RUNG_CYCLE, SHIMMY_CYCLE, ROLL_LENGTH = 1.3, 0.9, 3.6 -- Metres.
local FLIP_SECONDS, SETTLING = 0.2, 0.2

--- A copy, which may be changed.
---@param pose playground.Pose
---@return playground.Pose
function Poses.copy(pose)
  return Poses.blend(pose, pose, 0)
end

---@param cycles number
---@return number
local function wave(cycles)
  return math.sin(2 * math.pi * cycles)
end

---@alias playground.Poser fun(motion: playground.Motion): playground.Pose

---@type playground.Poser
local function inTheAir(motion)
  local pose = Poses.blend(RISING, FALLING, 0.35 - motion.rise / (2 * TAKE_OFF_SPEED))
  pose.bend, pose.bank = pose.bend + motion.surge, motion.swerve / 2
  return Poses.blend(pose, TUCKED, motion.crouch)
end

---@type table<string, playground.Poser>
local MODES = {}

for mode, pose in pairs({ dashing = DASHING, sliding = SKIDDING, lunging = LUNGING, mantling = PRESSING_UP }) do
  MODES[mode] = function()
    return pose
  end
end

function MODES.flying(motion)
  local pose = Poses.copy(HOVERING)
  pose.pitch, pose.bank = 55 * math.min(motion.speed / FLIGHT_SPEED, 1) * motion.ahead, motion.swerve
  pose.nod = -0.7 * pose.pitch
  return pose
end

MODES.jetpack = MODES.flying

--- Treads water, and lies down into a crawl as it gains speed.
function MODES.swimming(motion)
  local stroke, kick = wave(0.8 * motion.seconds), 0.16 * wave(1.6 * motion.seconds)
  local legs = { leftFoot = { -0.12, 0.06, kick, 65 }, rightFoot = { 0.12, 0.06, -kick, 65 } }
  local treading, crawling = whole(legs), Poses.copy(whole(legs))
  treading.leftArm, treading.rightArm = { 35 + 20 * stroke, 55, 35 }, { 35 + 20 * stroke, 55, 35 }
  crawling.hips, crawling.pitch, crawling.nod, crawling.twist = { 1.1, 0 }, 68, -50, 15 * stroke
  crawling.leftFoot[2], crawling.rightFoot[2] = 0.24, 0.24
  crawling.leftArm, crawling.rightArm = { 100 + 75 * stroke, 20, 25 }, { 100 - 75 * stroke, 20, 25 }
  return Poses.blend(treading, crawling, motion.speed / SWIM_SPEED)
end

function MODES.climbing(motion)
  local reach = wave(motion.travelled / RUNG_CYCLE)
  return whole({
    hips = { 0.85, -0.08 },
    bend = 6,
    nod = -20,
    leftFoot = { -0.13, 0.22 - 0.2 * reach, 0.12, 0 },
    rightFoot = { 0.13, 0.22 + 0.2 * reach, 0.12, 0 },
    leftArm = { 95 + 40 * reach, 8, 65 - 35 * reach },
    rightArm = { 95 - 40 * reach, 8, 65 + 35 * reach },
  })
end

--- A shimmy goes hand over hand.
function MODES.hanging(motion)
  local pose, shift = Poses.copy(HANGING), wave(motion.travelled / SHIMMY_CYCLE) * math.min(motion.speed, 1)
  pose.leftArm[2], pose.rightArm[2], pose.bank = 12 + 12 * shift, 12 + 12 * shift, 4 * shift
  pose.leftFoot[2], pose.rightFoot[2] = pose.leftFoot[2] - 0.12 * shift, pose.rightFoot[2] + 0.12 * math.abs(shift)
  return pose
end

--- It leans away from the wall, which puts its feet on it.
function MODES.wallRunning(motion)
  local pose = Gait.pose(motion)
  pose.bank, pose.tilt = 16 * motion.wallSide, -4 * motion.wallSide
  pose[motion.wallSide > 0 and "leftArm" or "rightArm"][2] = 50
  return pose
end

function MODES.crouchSliding(motion)
  local pose = Poses.copy(SLIDING_LOW)
  pose.pitch = -motion.climb
  return pose
end

--- A rope is square to the way that its end moves.
function MODES.swinging(motion)
  local pose = Poses.copy(ON_A_ROPE)
  pose.pitch = -motion.climb
  return pose
end

function MODES.grinding(motion)
  local pose = Poses.copy(GRINDING)
  pose.pitch, pose.tilt = -motion.climb, motion.swerve + 4 * wave(1.3 * motion.seconds)
  return pose
end

--- A somersault, and then the drop.
function MODES.pounding(motion)
  local flip = motion.inMode / FLIP_SECONDS
  local pose = Poses.blend(TUCKED, POUNDING, 3 * (flip - 1))
  pose.pitch = 360 * math.min(flip, 1)
  return pose
end

function MODES.rolling(motion)
  local pose = Poses.copy(TUCKED)
  pose.pitch = 360 * math.min(motion.travelled / ROLL_LENGTH, 1)
  return pose
end

--- A hang ends with a climb over the lip, the one part of it that goes up or forward.
---@param stats Stats
---@return playground.Poser
function Poses.choose(stats)
  local climbsUp = stats.mode == "hanging"
    and stats.timeInMode > SETTLING
    and math.max(stats.upSpeed, stats.forwardSpeed) > 1
  return MODES[climbsUp and "mantling" or stats.mode] or stats.grounded and Gait.pose or inTheAir
end

return Poses
