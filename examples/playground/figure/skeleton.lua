--- Turns a pose into the places of a figure's bones. The figure is 1.8 m tall and faces -Z.
local Rotation = require("rotation")

--- Lengths are metres and angles are degrees.
---@class playground.Pose
---@field hips number[] Up from the ground, and ahead.
---@field bend number Of the torso, forward.
---@field tilt number Of the torso, to the left.
---@field twist number Of the torso, to the left.
---@field nod number Of the head, forward of the torso.
---@field pitch number Of the whole figure about its hips, forward.
---@field bank number Of the whole figure about its hips, to the left.
---@field leftFoot number[] To the right, up from the ground, ahead, and how far the toes point down.
---@field rightFoot number[]
---@field leftArm number[] Its swing forward, its spread from the side, and the bend of its elbow.
---@field rightArm number[]

--- A limb hangs along its bone's -Y, from the joint at `position`.
---@class playground.Bone
---@field position Vec3
---@field rotation Quat

local Skeleton = { HEIGHT = 1.8, LEG_BONE = 0.41, ARM_BONE = 0.27, ANKLE = 0.08, HIP_WIDTH = 0.1 }

local about, chain, place = Rotation.about, Rotation.chain, Rotation.place
local SHOULDER_WIDTH, SHOULDER_HEIGHT, NECK_HEIGHT = 0.235, 0.47, 0.56
local FEET, UPRIGHT = { x = 0, y = 0, z = 0 }, { x = 0, y = 0, z = 0, w = 1 }
local SIDES = { left = -1, right = 1 }

---@param parent playground.Bone
---@param x number
---@param y number
---@param ... Quat
---@return playground.Bone
local function joint(parent, x, y, ...)
  return { position = place(parent, x, y, 0), rotation = chain(parent.rotation, ...) }
end

--- The knee bends forward by as much as brings the ankle to the pose's foot.
---@param hips playground.Bone
---@param pose playground.Pose
---@param foot number[]
---@param side number
---@return playground.Bone thigh, playground.Bone shin, playground.Bone foot
local function leg(hips, pose, foot, side)
  local right, ahead = foot[1] - side * Skeleton.HIP_WIDTH, foot[3] - pose.hips[2]
  local down = pose.hips[1] - foot[2] - Skeleton.ANKLE
  local level = math.sqrt(down ^ 2 + ahead ^ 2)
  local knee = math.deg(math.acos(math.min(math.sqrt(level ^ 2 + right ^ 2) / (2 * Skeleton.LEG_BONE), 1)))
  local swing, spread = about("x", math.deg(math.atan(ahead, down))), about("z", math.deg(math.atan(right, level)))
  local thigh = joint(hips, side * Skeleton.HIP_WIDTH, 0, swing, spread, about("x", knee))
  local shin = joint(thigh, 0, -Skeleton.LEG_BONE, about("x", -2 * knee))
  local ankle = place(shin, 0, -Skeleton.LEG_BONE, 0)
  return thigh, shin, { position = ankle, rotation = chain(hips.rotation, about("x", -foot[4])) }
end

---@param torso playground.Bone
---@param angles number[]
---@param side number
---@return playground.Bone upperArm, playground.Bone forearm, playground.Bone hand
local function arm(torso, angles, side)
  local upper =
    joint(torso, side * SHOULDER_WIDTH, SHOULDER_HEIGHT, about("x", angles[1]), about("z", side * angles[2]))
  local forearm = joint(upper, 0, -Skeleton.ARM_BONE, about("x", angles[3]))
  return upper, forearm, joint(forearm, 0, -Skeleton.ARM_BONE)
end

--- The bones are `hips`, `torso` and `head`, and after `left` or `right`: `Thigh`, `Shin`, `Foot`, `UpperArm`,
--- `Forearm` and `Hand`. They are relative to the point between the feet.
---@param pose playground.Pose
---@param rotation Quat? Of the whole figure.
---@return table<string, playground.Bone>
function Skeleton.solve(pose, rotation)
  rotation = rotation or UPRIGHT
  local hips = {
    position = place({ position = FEET, rotation = rotation }, 0, pose.hips[1], -pose.hips[2]),
    rotation = chain(rotation, about("z", pose.bank), about("x", -pose.pitch)),
  }
  local torso = joint(hips, 0, 0, about("z", pose.tilt), about("x", -pose.bend), about("y", pose.twist))
  local head = joint(torso, 0, NECK_HEIGHT, about("y", -pose.twist), about("x", -pose.nod))
  local bones = { hips = hips, torso = torso, head = head }
  for name, side in pairs(SIDES) do
    bones[name .. "Thigh"], bones[name .. "Shin"], bones[name .. "Foot"] = leg(hips, pose, pose[name .. "Foot"], side)
    bones[name .. "UpperArm"], bones[name .. "Forearm"], bones[name .. "Hand"] = arm(torso, pose[name .. "Arm"], side)
  end
  return bones
end

return Skeleton
