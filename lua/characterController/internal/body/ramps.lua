--- Ramps and their lips. The ground is measured with rays under the capsule's axis, so where a flight starts depends on
--- the level alone, and not on where the ticks happen to fall.
---
---                  . - ~ ~ - .
---         lip  . '             ' .
---           ./'''''''|
---        ./'  ^      |        a ramp rises all along the stretch behind the lip, and the ground beyond is flatter
---   __./'  beyond    |
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Footing = require("characterController.internal.body.footing")
local Math = require("characterController.math")
local Memo = require("characterController.internal.base.memo")
local Probes = require("characterController.internal.body.probes")
local gravityOf = require("characterController.native").gravityOf

local Ramps = {}

--- A straight, level line through the feet, along the character's axes.
---@class Track
---@field core CharacterCore
---@field x number Its direction.
---@field z number

--- The ground under a track.
---@class Spot
---@field along number Metres ahead of the feet.
---@field height number Over the feet.
---@field slope number Its rise for each metre along the track.

-- In radii: the shortest ramp, under which it is a pebble or a bevel; the spacing of looks past a lip, which bridge a
-- seam or a pebble; that of looks along a move; and how far over and under its expected height ground is seen.
local SHORTEST, BEYOND, SPACING, WINDOW = 1.5, 1, 0.5, 1

-- Slopes, and heights in metres, that differ by less are the same.
local SAME_SLOPE, SAME_HEIGHT = 0.01, 0.002

-- Slopes that differ by less are one face's. Larger: short ticks see no lip on a finely made hill.
local SAME_FACE = 1e-4

local LOOKS_BEHIND, LOOKS_BEYOND, MOST_LOOKS, BISECTIONS = 3, 2, 64, 10

local DOWN = { x = 0, y = -1, z = 0 }

--- The ground near a height, if it is gentle enough to walk on; and whether anything solid is there at all.
---@param track Track
---@param higher? number How much higher than that it may also be.
---@return Spot?
---@return boolean solid
local function look(track, along, height, higher)
  local core, window = track.core, track.core.state.radius * WINDOW
  local top = height + window + (higher or 0)
  local from = Axes.offset(core.state, track.x * along, top, track.z * along)
  local hit = Probes.ray(core, from, DOWN, top - height + window)
  if not hit or hit.distance == 0 then
    return nil, hit ~= nil
  end
  local nx, ny, nz = Axes.normalOf(core.state, hit)
  local slope = -(nx * track.x + nz * track.z) / math.max(ny, SAME_SLOPE)
  if ny < Memo.slopeCosine(Capsule.slopeLimit(core)) - SAME_SLOPE then
    return nil, slope > 0
  end
  return { along = along, height = top - hit.distance, slope = slope }, true
end

--- The height of a spot's plane at another place on the track.
---@param spot Spot
---@return number
local function planeAt(spot, along)
  return spot.height + spot.slope * (along - spot.along)
end

--- The ground that follows on from a spot, ahead of it or behind.
---@param track Track
---@param spot Spot
---@return Spot?
---@return boolean solid
local function lookFrom(track, spot, along)
  return look(track, along, planeAt(spot, along))
end

--- The slope of the ramp that leads up to a spot; 0 if none does. It goes by the ground behind the spot too, so that
--- neither the foot nor the crown of a bump counts as steeper than the ramp that it lies on.
---@param track Track
---@param spot Spot
---@return number
local function rampSlope(track, spot)
  local step, last, gaps = track.core.state.radius * SHORTEST / LOOKS_BEHIND, spot, 0
  local steepest, gentlest = 0, spot.slope
  for i = 1, LOOKS_BEHIND do
    local behind = lookFrom(track, last, spot.along - i * step)
    if behind and behind.slope > SAME_SLOPE then
      steepest, gentlest, last = math.max(steepest, behind.slope), math.min(gentlest, behind.slope), behind
    elseif behind or gaps > 0 then
      return 0
    else
      gaps = 1 -- One look may fall into a seam.
    end
  end
  return math.max(steepest > spot.slope + SAME_SLOPE and gentlest or math.min(spot.slope, steepest), 0)
end

--- Whether the ground goes on rising as it does at a spot, or faster.
---@param spot Spot
---@param ahead? Spot
---@return boolean
local function keepsRising(spot, ahead)
  return ahead ~= nil
    and ahead.slope > spot.slope - SAME_FACE
    and ahead.height > planeAt(spot, ahead.along) - SAME_HEIGHT
end

--- The last spot before `along` up to which the ground keeps rising.
---@param track Track
---@param spot Spot
---@return Spot
local function findLip(track, spot, along)
  local lip = spot
  for _ = 1, BISECTIONS do
    local middle = (lip.along + along) / 2
    local ahead = lookFrom(track, lip, middle)
    if keepsRising(spot, ahead) then
      lip = ahead --[[@as Spot]]
    else
      along = middle
    end
  end
  return lip
end

--- The slope of the ground beyond a lip, if a flight would clear that by more than a crease. A drop has a slope of
--- minus infinity, unless an edge guard forbids it.
---@param track Track
---@param lip Spot
---@param slope number The ramp's.
---@param speed number Level.
---@param rise number The flight's upward speed.
---@param gravity number Its strength.
---@return number?
local function slopeCleared(track, lip, slope, speed, rise, gravity)
  local state, guard, steepest = track.core.state, track.core.settings.edgeGuard, -math.huge
  local mayDrop = guard == "never" or guard == "crouching" and not state.crouching
  for i = 1, LOOKS_BEYOND do
    local distance = i * state.radius * BEYOND
    local beyond, solid = look(track, lip.along + distance, lip.height, slope * distance)
    if beyond then
      local parting = math.max(rise - beyond.slope * speed, 0)
      local clearance = parting * parting / (2 * gravity) - math.max(planeAt(beyond, lip.along) - lip.height, 0)
      if beyond.slope > slope - SAME_SLOPE or clearance < Footing.LOWEST_STEP then
        return nil
      end
      steepest = math.max(steepest, beyond.slope)
    elseif solid or not mayDrop then
      return nil
    end
  end
  return steepest
end

--- The height of the feet as they pass a spot. A round foot is held over an edge that slants, or ground that rises on.
---@param track Track
---@param spot Spot
---@return number
local function feetAt(track, spot)
  local core = track.core
  local above = spot.height + core.state.radius / 2
  local ground = Probes.ground(core, Axes.offset(core.state, track.x * spot.along, above, track.z * spot.along))
  return ground and ground.distance > 0 and math.max(above - ground.distance, spot.height) or spot.height
end

--- Takes off from a lip that the feet passed in this move, unless the flight would be no flight or is over already.
---@param track Track
---@param lip Spot
---@param asked number The level speed that the move was asked for,
---@param made number and that it made.
---@param gravity number
---@return boolean
local function flyFrom(track, lip, asked, made, gravity)
  local core, slope = track.core, rampSlope(track, lip)
  local keepsSurfaceSpeed = core.settings.slopeSpeed == "surface"
  local speed = math.min(keepsSurfaceSpeed and asked / math.sqrt(1 + slope * slope) or asked, made)
  local rise, time = core.settings.rampLaunch * slope * speed, -lip.along / made
  local beyond = rise > 0 and slopeCleared(track, lip, slope, speed, rise, gravity)
  if not beyond then
    return false
  end
  local lift = feetAt(track, lip) + (rise - gravity * time / 2) * time
  if lift < 0 and rise - gravity * time <= beyond * speed then
    return false
  end
  local motion, roof = core.state.motion, lift > 0 and Probes.ceiling(core, lift)
  Capsule.shift(core, Axes.toWorld(core.state, 0, roof and roof.distance or math.max(lift, 0), 0))
  motion.y = roof and 0.0 or rise - gravity * time
  if keepsSurfaceSpeed then
    local share = math.min(speed / Math.length(motion.x, motion.z), 1)
    motion.x, motion.z = motion.x * share, motion.z * share
  end
  return true
end

--- For a move that began on the ground, before its ground hit is taken in. If it ran off a ramp's lip, this puts the
--- character where the flight from there has got to.
---@param core CharacterCore
---@param dt number
---@param asked number The level speed that the move was asked for.
---@param dx number How far it went, along the character's axes.
---@param dy number
---@param dz number
---@param gravityScale number
---@return boolean tookOff
function Ramps.takeOff(core, dt, asked, dx, dy, dz, gravityScale)
  local state, length = core.state, math.sqrt(dx * dx + dz * dz)
  local _, pull = gravityOf(core.sim.world, core.config, state)
  -- A flat base is level with the top before the axis has left the ramp.
  local stayedLevel = math.abs(dy) < 1e-6 and state.ground.ny > 1 - 1e-6 and not core.settings.flatBase
  if stayedLevel or length < 1e-6 or pull * gravityScale >= 0 then
    return false
  end
  local track, looks = { core = core, x = dx / length, z = dz / length }, math.ceil(length / (state.radius * SPACING))
  local spot = look(track, -length, -dy)
  looks = math.min(looks, MOST_LOOKS)
  for left = looks - 1, 0, -1 do
    local along = -length * left / looks
    local ahead = look(track, along, spot and planeAt(spot, along) or -dy * left / looks)
    if spot and spot.slope > SAME_SLOPE and not keepsRising(spot, ahead) then
      if flyFrom(track, findLip(track, spot, along), asked, length / dt, -pull * gravityScale) then
        return true
      end
    end
    spot = ahead
  end
  return false
end

--- How fast the ramp under the feet lifts a level velocity; 0 on anything but a ramp.
---@param core CharacterCore
---@param x number Along the character's axes.
---@param z number
---@return number
function Ramps.riseAt(core, x, z)
  local speed = math.sqrt(x * x + z * z)
  local track = { core = core, x = x / speed, z = z / speed }
  local spot = speed > 0 and look(track, 0, 0)
  return spot and rampSlope(track, spot) * speed or 0.0
end

return Ramps
