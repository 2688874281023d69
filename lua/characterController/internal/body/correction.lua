--- Eases the jump that a load or a replay makes in what is drawn. Each leaves an error, from where the character is
--- drawn now to where it was, which `View` adds to the frames while it fades. None of this is in the state.
require("characterController.noJit")()

local Facing = require("characterController.internal.body.facing")
local Frames = require("characterController.internal.body.frames")
local Math = require("characterController.math")
local Quaternion = require("characterController.internal.base.quaternion")
local View = require("characterController.internal.body.view")

local Correction = {}

--- All that the render calls give, or the difference between two of these.
---@class Drawn
---@field feet Vec3
---@field model Vec3
---@field middle Vec3
---@field eyes Vec3
---@field yaw number
---@field pitch number
---@field facing number
---@field tilt Quat
---@field cuts? integer
---@field time number The character's,
---@field speed number and its speed then.

---@class Correction: Drawn
---@field start number On the clock of `Frames.now`.
---@field ticks number How long it takes to fade.

local POINTS = { "feet", "model", "middle", "eyes" }

-- Metres and degrees. A smaller error is the rounding that a load and its replay leave between them.
local ROUNDING = 1e-9

-- Seconds of its own way that a load may take back and still be eased, however far that is.
local LONGEST_WAY = 2

local NONE = {}

---@param core CharacterCore
---@return Drawn
local function measure(core)
  local velocity, yaw, pitch = core.state.velocity, View.renderLook(core)
  return {
    feet = View.renderPosition(core),
    model = View.modelPosition(core),
    middle = View.renderMiddle(core),
    eyes = View.eyePosition(core),
    yaw = yaw,
    pitch = pitch,
    facing = View.renderFacing(core),
    tilt = View.renderTilt(core),
    cuts = core.cuts,
    time = core.state.time,
    speed = Math.length(velocity.x, velocity.y, velocity.z),
  }
end

--- Makes `was` the error that takes `is` back to it.
---@param was Drawn
---@param is Drawn
---@return boolean shows
local function subtract(was, is)
  was.yaw, was.facing = Facing.between(is.yaw, was.yaw), Facing.between(is.facing, was.facing)
  was.pitch, was.tilt = was.pitch - is.pitch, Quaternion.multiply(was.tilt, is.tilt, -1)
  local size = Math.length(was.yaw, was.facing, was.pitch) + Math.length(was.tilt.x, was.tilt.y, was.tilt.z)
  for _, name in ipairs(POINTS) do
    local from, to = was[name], is[name]
    from.x, from.y, from.z = from.x - to.x, from.y - to.y, from.z - to.z
    size = size + Math.length(from.x, from.y, from.z)
  end
  return size > ROUNDING
end

--- Whether an error is too long to be a wrong guess. A load goes back in time as well, along the character's own way.
---@param core CharacterCore
---@param gap Drawn
---@param is Drawn
---@return boolean
local function isTeleport(core, gap, is)
  local feet, way = gap.feet, math.max(gap.speed, is.speed) * math.min(math.abs(gap.time - is.time), LONGEST_WAY)
  return Math.length(feet.x, feet.y, feet.z) > core.settings.correctionDistance + way + ROUNDING
end

--- The errors of one frame become one, so a replay takes back the way that its load went into the past. Older ones
--- keep their own time.
---@param core CharacterCore
---@param was Drawn
local function add(core, was)
  local now, ticks, kept = Frames.now(core.sim), core.settings.correctionTime * core.sim.tickRate, {}
  for _, older in ipairs(core.corrections or NONE) do
    kept[#kept + 1] = older.start < now and now < older.start + older.ticks and older or nil
  end
  core.corrections = kept
  local is = measure(core)
  local shows = ticks > 0 and subtract(was, is) and core.snappedAt ~= now
  if shows and isTeleport(core, was, is) then
    core.snappedAt, core.cuts, kept = now, (core.cuts or 0) + 1, NONE
  elseif shows then
    ---@cast was Correction
    kept[#kept + 1], was.start, was.ticks = was, now, ticks
  end
  core.corrections = kept[1] and kept or nil
end

--- Runs a load or a replay. Those of the characters that have a `correctionTime` are then drawn where they were before
--- it, unless it has teleported them or moved them further than their `correctionDistance`.
---@param cores CharacterCore[]
---@param jump function
---@param ... any
---@return any result
function Correction.around(cores, jump, ...)
  local drawn
  for i = 1, #cores do
    local core = cores[i]
    core.sim.loadedAt = core.sim.liveTicks
    if core.settings.correctionTime > 0 and Frames.areDrawn(core.sim) then
      drawn = drawn or {}
      drawn[core] = measure(core)
    end
  end
  if not drawn then
    return jump(...)
  end
  local finished, result = pcall(jump, ...)
  for core, was in pairs(drawn) do
    if was.cuts == core.cuts and not core.despawned then
      add(core, was)
    end
  end
  if not finished then
    error(result, 0)
  end
  return result
end

--- The game has said where to look, which shows at once.
---@param core CharacterCore
function Correction.endLook(core)
  for _, correction in ipairs(Frames.areDrawn(core.sim) and core.corrections or NONE) do
    correction.yaw, correction.pitch = 0, 0
  end
end

return Correction
