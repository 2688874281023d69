--- Takes a character onto a ledge that `movement.ledge` has found, and follows the ledge if it moves. What is left of
--- the way is kept in a table of the mode's, so that it is saved with the character.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Bodies = require("characterController.movement.bodies")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Frame = require("characterController.movement.frame")
local Ledge = require("characterController.movement.ledge")
local Math = require("characterController.math")
local Modifiers = require("characterController.movement.modifiers")
local Motion = require("characterController.movement.motion")
local Mover = require("characterController.internal.body.mover")
local Plane = require("characterController.internal.body.plane")
local Probes = require("characterController.internal.body.probes")
local collidesWith = require("characterController.native").collidesWith
local locatePin = require("characterController.native").locatePin

local Clamber = {}

--- The part of a mode's data that this module uses. The first group is for a route, the second for an exit.
---@class Clambering
---@field ledge? string
---@field start Vec3 This and the next three are pinned to the ledge.
---@field out Vec3 The start again, unless the ledge overhangs.
---@field corner Vec3
---@field top Vec3
---@field lean number Metres from the start to `out`,
---@field rise number to the corner,
---@field length number to the top,
---@field along number and to the feet.
---@field phase "rise"|"over"
---@field path? LedgeExit What is left of the exit.
---@field refusal? string Why the last search found none.
---@field tried? Vec3 Where that search was made, pinned to the body that the character holds.

-- Seconds. Speeds are distances divided by `dt`.
local SHORTEST_DT = 1e-9

local ORIGIN = { x = 0, y = 0, z = 0 }
local PINS, BENDS = { "start", "out", "corner", "top" }, { "lean", "rise" }
local WEIGHTLESS = { gravityScale = 0 }

-- Metres off its route at which the character loses its hold: the ledge was teleported, or something held it back.
local MOST_ASTRAY = 0.05

-- Metres. No ledge has a longer route, and a sweep along one from a damaged state would raise an error.
local LONGEST = 900

-- The m/s of an exit, the metres by which its last move sets the feet down, and the move after which a search that was
-- refused is made again.
local EXIT_SPEED, SET_DOWN, RETRY = 3, 0.004, 0.05

-- Scratch space, with no meaning between calls: the places of a tick's part of a route.
local due, place, vias = {}, {}, { {}, {} }

---@return number
local function distance(a, b)
  return Math.length(a.x - b.x, a.y - b.y, a.z - b.z)
end

---@param data Clambering
local function measure(data)
  data.lean = distance(data.start, data.out)
  data.rise = data.lean + distance(data.out, data.corner)
  data.length = data.rise + distance(data.corner, data.top)
end

--- Starts on a route from `Ledge.find`. Its ledge must be the character's support from here on.
---@param character Character
---@param data Clambering
---@param route LedgeRoute
function Clamber.startRoute(character, data, route)
  data.ledge, data.phase, data.along = route.id, "rise", 0.0
  data.start = Bodies.pin(character, route.id, character.state.position)
  data.out = Bodies.pin(character, route.id, route.out or character.state.position)
  data.corner, data.top = Bodies.pin(character, route.id, route.corner), Bodies.pin(character, route.id, route.top)
  measure(data)
end

--- The world point that lies `along` metres down the route, with the ledge where it is now. A character in a plane
--- takes the nearest point of that.
---@param core CharacterCore
---@param data Clambering
---@param along number
---@param into Vec3
---@return Vec3 into
local function pointAt(core, data, along, into)
  local from, to, first, last = data.out, data.corner, data.lean, data.rise
  if along > data.rise then
    from, to, first, last = data.corner, data.top, data.rise, data.length
  elseif along < data.lean then
    from, to, first, last = data.start, data.out, 0, data.lean
  end
  local share = last > first and (along - first) / (last - first) or 0
  local x, y, z = from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, from.z + (to.z - from.z) * share
  x, y, z = locatePin(core.sim.world, data.ledge, x, y, z)
  if core.settings.plane then
    local feet = core.state.position
    x, y, z = Plane.confineInWorld(core, x - feet.x, y - feet.y, z - feet.z)
    x, y, z = feet.x + x, feet.y + y, feet.z + z
  end
  into.x, into.y, into.z = x, y, z
  return into
end

--- Puts the end of this tick's part of the route in `place`.
---@param core CharacterCore
---@param data Clambering
---@param along number
---@return boolean found False when the ledge is gone or the way is not free.
local function findPlace(core, data, along)
  local from = core.state.position
  local holds = core.state.support == data.ledge
    and data.length <= LONGEST
    and collidesWith(core.sim.world, core.id, core.config, data.ledge)
  if not (holds and distance(from, pointAt(core, data, data.along, due)) <= MOST_ASTRAY) then
    return false
  end
  -- A tick that spans a bend goes round the lip, not through it.
  for i = 1, #BENDS do
    local bend = data[BENDS[i]]
    if data.along < bend and along > bend then
      if not Probes.isFree(core, from, pointAt(core, data, bend, vias[i])) then
        return false
      end
      from = vias[i]
    end
  end
  if not Probes.isFree(core, from, pointAt(core, data, along, place)) then
    return false
  end
  local overlap = Probes.overlap(core, place)
  return not (overlap and overlap.distance > core.settings.skinWidth)
end

--- Layered moves that add take the route along with the character, so that a wind does not end every mantle.
--- The ledge takes what presses into it or down onto it.
---@param character Character
---@param data Clambering
---@param dt number
local function drift(character, data, dt)
  local from, to = Bodies.locate(character, data.ledge, data.corner), Bodies.locate(character, data.ledge, data.top)
  local inX, _, inZ = Frame.toLocal(character, to.x - from.x, to.y - from.y, to.z - from.z)
  local x, y, z = Mover.shiftByMoves(character._core, dt, function(x, y, z)
    local into = math.max(x * inX + z * inZ, 0) / math.max(inX * inX + inZ * inZ, 1e-12)
    return x - inX * into, math.max(y, 0), z - inZ * into
  end)
  for _, key in ipairs(PINS) do
    local point = Bodies.locate(character, data.ledge, data[key])
    data[key] = Bodies.pin(character, data.ledge, { x = point.x + x, y = point.y + y, z = point.z + z })
  end
  measure(data) -- As a restore does, so that both round alike.
end

--- Moves to the place `along` metres down the route. It returns false, and does not move, if the way is lost.
---@param character Character
---@param data Clambering
---@param along number
---@param dt number
---@return boolean moved
function Clamber.followRoute(character, data, along, dt)
  Check.number("dt", dt, SHORTEST_DT)
  local core, state = character._core, character.state
  if not findPlace(core, data, Check.number("along", along)) then
    return false
  end
  local feet, motion = state.position, state.motion
  local dx, dy, dz = place.x - feet.x, place.y - feet.y, place.z - feet.z
  Motion.shift(character, dx, dy, dz)
  motion.x, motion.y, motion.z = Axes.toLocal(state, dx / dt, dy / dt, dz / dt)
  data.along, data.phase = along, along < data.rise and "rise" or "over"
  if state.moves and not Motion.replaced(character) then
    drift(character, data, dt)
  end
  return true
end

--- Starts on an exit, as `data.path`, if `Ledge.findExit` finds one, and holds its ledge. Where one was just refused,
--- it looks no more until `data.tried` is cleared.
---@param character Character
---@param data Clambering
---@param x number A unit direction.
---@param z number
---@param lowest number The ledge's height over the feet, at least
---@param highest number and at most.
function Clamber.tryExit(character, data, x, z, lowest, highest)
  local held, ahead = character.state.held, Frame.offset(character, Check.number("x", x), 0, Check.number("z", z))
  ahead = held and character.sim.world:has(held) and Bodies.pin(character, held, ahead) or ahead
  if data.tried and distance(ahead, data.tried) <= RETRY then
    return
  end
  data.path, data.refusal = Ledge.findExit(character, x, z, lowest, highest)
  data.tried = not data.path and ahead or nil
  if data.path then
    Bodies.hold(character, data.path.ledge)
  end
end

--- Moves one tick along `data.path`, which is nil once it has arrived. It collides all the way, and ends after the
--- exit's distance whatever it meets.
---@param character Character
---@param data Clambering
---@param dt number
function Clamber.followExit(character, data, dt)
  Check.number("dt", dt, SHORTEST_DT)
  local path = Check.type("data.path", data.path, "table") --[[@as LedgeExit]]
  Bodies.turn(character, path)
  Bodies.hold(character, path.ledge)
  local step = EXIT_SPEED * Modifiers.progress(character) * dt
  local up, across = 0, 0
  if path.back then
    across, path.back = -math.min(path.back, step), path.back > step and path.back - step or nil
  elseif path.rise > 0 then
    up = math.min(path.rise, step)
  else
    across = math.min(path.reach, step)
  end
  path.rise, path.reach = path.rise - up, path.reach - math.max(across, 0)
  if path.reach <= 0 then
    up, data.path = -SET_DOWN, nil
  end
  character.state.motion.y = up / dt
  Motion.advance(character, dt, path.x * across / dt, path.z * across / dt, WEIGHTLESS)
end

--- For a mode's `resume`. A route or an exit that lacks a part gets one that ends it.
---@param data Clambering
function Clamber.resume(data)
  if data.ledge then
    Data.fill(data, { start = ORIGIN, corner = ORIGIN, top = ORIGIN, along = 0.0, phase = "rise" })
    Data.fill(data, { out = data.start })
    measure(data)
  end
  if data.path then
    Data.fill(data, { path = { ledge = "", x = 0, z = 0, rise = 0, reach = 0 } })
    data.path.back = type(data.path.back) == "number" and data.path.back or nil
  end
  if data.tried then
    Data.fill(data, { tried = ORIGIN })
  end
end

return Clamber
