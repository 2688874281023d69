--- Standing, walking and running, upright or crouched, as one pose. A foot on the ground goes back exactly as fast as
--- the body goes on, so it does not skate.
local Skeleton = require("figure.skeleton")

local Gait = {}

local SWEEP, CROUCHED_SWEEP = 0.8, 0.55 -- The most metres that the body passes over a planted foot.
local LONGEST_STANCE = 0.6 -- Of a cycle. Over a half, both feet are down for a moment, as in a walk.
local FULL_STEPS, JOG, SPRINT = 0.4, 2, 6 -- m/s
local STANDING_HIPS, CROUCHED_HIPS = 0.89, 0.36
local REACH = 2 * Skeleton.LEG_BONE - 0.005

---@param from number
---@param to number
---@param share number
---@return number
local function mix(from, to, share)
  return from + (to - from) * math.max(0, math.min(share, 1))
end

--- The metres that two steps cover.
---@param motion playground.Motion
---@return number
function Gait.cycleLength(motion)
  return mix(0.85 + 0.4 * motion.speed, 0.7 + 0.3 * motion.speed, motion.crouch)
end

---@param phase number From 0 to 1. The foot comes down at 0.
---@param stance number The share of the cycle that it stays down for.
---@return number along From 0.5 ahead to -0.5 behind.
---@return number swung From 0 to 1 through the air, and 0 on the ground.
local function step(phase, stance)
  if phase < stance then
    return 0.5 - phase / stance, 0
  end
  local swung = (phase - stance) / (1 - stance)
  local followThrough = 0.3 * (1 - stance) * math.sin(2 * math.pi * swung)
  return -0.5 * math.cos(math.pi * swung) - followThrough, swung
end

---@param motion playground.Motion
---@return playground.Pose
function Gait.pose(motion)
  local cycle, crouch = Gait.cycleLength(motion), motion.crouch
  local size, run = mix(0, 1, motion.speed / FULL_STEPS), mix(0, 1, (motion.speed - JOG) / (SPRINT - JOG))
  local stance = math.min(LONGEST_STANCE, mix(SWEEP, CROUCHED_SWEEP, crouch) / cycle)
  local lift = size * mix(mix(0.12, 0.42, math.sqrt(run)), 0.07, crouch)
  local beat = size * math.cos(2 * math.pi * (motion.phase + 0.08))
  local bounce = -0.04 * math.sqrt(run) * math.cos(4 * math.pi * (motion.phase - stance / 2))
  local breath = (1 - size) * math.sin(2.2 * motion.seconds)
  local hips = mix(STANDING_HIPS - 0.06 * math.sqrt(run) + bounce - motion.dip, CROUCHED_HIPS, crouch)
  local behind = mix(0.4 * motion.dip, 0.2, crouch)
  local bend = mix(3 * size + 13 * run * motion.ahead + motion.surge + 90 * motion.dip + breath, 62, crouch)
  local pose = {} ---@type table<string, any>
  pose.bend, pose.nod, pose.tilt, pose.twist = bend, -0.7 * bend, motion.swerve, mix(5, 14, run) * beat
  for name, side in pairs({ left = -1, right = 1 }) do
    local along, swung = step((motion.phase + (side + 1) / 4) % 1, stance)
    local metres, raised = along * size * stance * cycle, lift * math.sin(math.pi * swung ^ 0.75)
    local right, ahead = metres * motion.right, metres * motion.ahead
    local up, toes = raised + metres * motion.grade, size * mix(25, 70, run) * math.sin(math.pi * swung ^ 0.6)
    local slope = math.deg(math.atan(motion.grade * motion.ahead))
    pose[name .. "Foot"] = { side * mix(0.12, 0.18, crouch) + right, up, ahead, toes * (1 - crouch) - slope }
    hips = math.min(hips, up + Skeleton.ANKLE + math.sqrt(math.max(REACH ^ 2 - (ahead + behind) ^ 2 - right ^ 2, 0.2)))
    local swing = side * beat * mix(mix(24, 58, run), 12, crouch)
    local elbow = mix(mix(14, 88, 2.5 * run) + 0.3 * swing + 120 * motion.dip, 75, crouch)
    pose[name .. "Arm"] = { swing + 40 * crouch + 110 * motion.dip, 8 + breath + 60 * motion.dip, elbow }
  end
  pose.hips, pose.pitch, pose.bank = { hips, -behind }, 0, 0
  return pose
end

return Gait
