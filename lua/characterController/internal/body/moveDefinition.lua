--- Checks what a script asks of a layered move or of root motion, and what a snapshot holds of them.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Math = require("characterController.math")
local State = require("characterController.internal.body.state")

local MoveDefinition = {}

---@alias Mix "add"|"replace"|"replaceHorizontal"

---@class RootMotionOptions
---@field mix? Mix "add" by default.
---@field space? "world"|"body" "world" by default. In the body's, -Z is the facing.
---@field turn? number Degrees to turn the body by.

--- It has one of `displacement`, `velocity`, `to` and `path`.
---@class MoveDefinition: RootMotionOptions
---@field duration number Seconds.
---@field displacement? Vec3
---@field velocity? Vec3
---@field to? Vec3 A world point. Such a move always replaces the mode's, as it would not arrive otherwise.
---@field path? Vec3[] Displacements from the start, at even times.

local MOST_POINTS, LONGEST, MOST_TURN = 10000, 1e9, 1e9

local SOURCES = { "displacement", "velocity", "to", "path" }
local MIXES, SPACES = Data.set({ "add", "replace", "replaceHorizontal" }), Data.set({ "world", "body" })
local OPTION_KEYS = Data.set({ "mix", "space", "turn" })
local MOVE_KEYS = Data.set({ "mix", "space", "turn", "duration", "displacement", "velocity", "to", "path" })
local NONE = {}

MoveDefinition.MIXES, MoveDefinition.MOST_TURN = MIXES, MOST_TURN

---@param name string
---@param value any
---@param limit? number
---@return Vec3
local function readVector(name, value, limit)
  local x, y, z = Check.vector(name, value, limit)
  return { x = x, y = y, z = z }
end

---@param name string
---@param options RootMotionOptions
---@return MoveDefinition
local function readOptions(name, options)
  local mix, space = Check.default(options.mix, "add"), Check.default(options.space, "world")
  Check.choice(name .. ".mix", mix, MIXES)
  Check.choice(name .. ".space", space, SPACES)
  local turn = Check.number(name .. ".turn", Check.default(options.turn, 0), -MOST_TURN, MOST_TURN) + 0.0
  return { mix = mix, space = space, turn = turn }
end

--- Unlike `#`, it counts what lies beyond a hole.
---@param list table
---@return integer
local function countOf(list)
  local count = 0
  for _ in pairs(list) do
    count = count + 1
  end
  return count
end

--- The points with the start before them, unless the first is that already.
---@param name string
---@param points any
---@return Vec3[]
local function readPath(name, points)
  local count, path = countOf(Check.type(name, points, "table")), { { x = 0.0, y = 0.0, z = 0.0 } }
  if count == 0 or count > MOST_POINTS then
    Check.fail("%s: expected a list of 1 to %d points, got %d", name, MOST_POINTS, count)
  end
  for i = 1, count do
    local point = readVector(("%s[%d]"):format(name, i), points[i], State.MAX_COORDINATE)
    local isStart = i == 1 and count > 1 and point.x == 0 and point.y == 0 and point.z == 0
    path[#path + 1] = not isStart and point or nil
  end
  return path
end

---@param move MoveDefinition
---@return string
local function sourceOf(move)
  local found = {}
  for _, key in ipairs(SOURCES) do
    found[#found + 1] = move[key] ~= nil and key or nil
  end
  if #found ~= 1 then
    local got = found[1] and table.concat(found, " and ") or "none"
    Check.fail("move: expected one of displacement, velocity, to and path, got %s", got)
  end
  return found[1]
end

--- A script's definition as plain data, with its defaults.
---@param given any
---@return MoveDefinition
function MoveDefinition.read(given)
  Check.keys("move", given, MOVE_KEYS)
  local move, source = readOptions("move", given), sourceOf(given)
  move.duration = Check.number("move.duration", given.duration, 0, LONGEST) + 0.0
  if move.duration == 0 then
    Check.fail(Check.mismatch("move.duration", "a number above 0", 0))
  elseif source == "to" and move.space == "body" then
    Check.fail('move.space: expected "world", as `to` is a world point')
  end
  -- A way that went on top of the mode's own would end anywhere but at the point.
  move.mix = source == "to" and move.mix == "add" and "replace" or move.mix
  local name = "move." .. source
  move[source] = source == "path" and readPath(name, given.path)
    or readVector(name, given[source], State.MAX_COORDINATE)
  return move
end

--- The same for root motion, which has no duration.
---@param displacement any
---@param options any
---@return MoveDefinition
function MoveDefinition.readRootMotion(displacement, options)
  options = Check.default(options, NONE)
  Check.keys("options", options, OPTION_KEYS)
  local move = readOptions("options", options)
  move.displacement = readVector("displacement", displacement, State.MOST_TRAVEL)
  return move
end

---@param from Vec3
---@param to Vec3
---@return number
local function distance(from, to)
  return Math.length(to.x - from.x, to.y - from.y, to.z - from.z)
end

local ORIGIN = { x = 0, y = 0, z = 0 }

--- A move's top speed from where the character is. One that a tick could not hold is refused, as it would fall short.
---@param core CharacterCore
---@param move MoveDefinition
---@return number
function MoveDefinition.topSpeed(core, move)
  local path = move.path or NONE
  local whole = move.to and distance(core.state.position, move.to) or distance(ORIGIN, move.displacement or ORIGIN)
  for i = 2, #path do
    whole = math.max(whole, distance(path[i - 1], path[i]) * (#path - 1))
  end
  whole = move.velocity and distance(ORIGIN, move.velocity) * move.duration or whole
  local travel = whole * math.min(core.context.dt / move.duration, 1)
  if travel > State.MOST_TRAVEL then
    Check.fail("move.%s: it would go %.4g m in a tick, and the limit is %d", sourceOf(move), travel, State.MOST_TRAVEL)
  end
  return math.min(whole / move.duration, State.MAX_COORDINATE * core.sim.tickRate)
end

---@param move LayeredMove?
---@return any
local function isPlayable(move)
  if not (move and MIXES[move.mix] and move.duration > 0 and move.elapsed >= 0 and move.elapsed <= move.duration) then
    return false
  end
  local path = move.path or NONE
  for i = 1, countOf(path) do
    if not path[i] then
      return false
    end
  end
  return (move.pace or not move.to) and (path[2] or not move.path)
end

--- What is wrong with the moves of a snapshot, whose fields have the right types.
---@param moves Moves
---@param dt number
---@return string?
function MoveDefinition.problem(moves, dt)
  if moves.played < 0 or moves.played > dt + State.ROUNDING then
    return Check.mismatch(".played", "a part of a tick", moves.played)
  end
  for i = 1, countOf(moves.list) do
    if not isPlayable(moves.list[i]) then
      return (".list.%d: expected a layered move"):format(i)
    end
  end
end

return MoveDefinition
