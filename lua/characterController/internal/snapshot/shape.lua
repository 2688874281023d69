--- What a snapshot's data must look like.
---
--- A shape is a type's name, a number (the largest size of a number), a count, a record or a map. Data may have keys
--- that its record does not name: scripts keep their own in a state.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Native = require("characterController.native")
local Proxy = require("characterController.internal.tick.proxy")
local State = require("characterController.internal.body.state")

local Shape = {}

-- 2^53, up to which every Lua can count.
local MOST_WHOLE = 0x20000000000000

-- The resolver takes speeds up to 1e12, and a tick adds several together.
local NUMBER, SPEED = 1.7976931348623157e308, 1e11

-- Beyond these a tick would raise an error before it could replace the number, and so would every later one. They are
-- for a part of a direction, the eyes' height, the speed of a carrier that was left or a water level, and a volume's
-- speedMultiplier.
local HEADING, EYE, FAR, MULTIPLIER = 1.001, 500, 1e7, 1e9

--- The order of the items, here and in a map, is that of native/lua/data/shapes.h.
local function record(required, optional)
  return { required, optional or false, false, false }
end

local function mapOf(keyType, shape)
  return { false, false, keyType, shape }
end

--- A number that Lua 5.4 keeps as an integer. All others are floats.
local function count(limit)
  return -limit
end

local function vector(limit)
  return record({ x = limit, y = limit, z = limit })
end

local function shapeOf(example)
  if type(example) ~= "table" then
    return type(example) == "number" and NUMBER or type(example)
  end
  local shape = {}
  for key, value in pairs(example) do
    shape[key] = shapeOf(value)
  end
  return record(shape)
end

local FRESH = State.new({ radius = 1, height = 1, eyeHeight = 1 } --[[@as any]])
local LEVEL, UNIT = record({ x = SPEED, z = SPEED }), vector(HEADING)
local ROTATION = record({ x = 2, y = 2, z = 2, w = 2 })
local COUNT = count(NUMBER)
local ACTIONS, COUNTS = mapOf("string", "boolean"), mapOf("string", COUNT)

local MOVE = record({ mix = "string", turn = SPEED, duration = SPEED, elapsed = SPEED }, {
  displacement = vector(SPEED),
  velocity = vector(SPEED),
  to = vector(SPEED),
  pace = NUMBER,
  lifts = "boolean",
  path = mapOf("number", vector(SPEED)),
})

local HOLD = record({ x = SPEED, y = SPEED, z = SPEED, time = NUMBER })

Shape.STATE = shapeOf(FRESH)

local fields = Shape.STATE[1]
local input = fields.input[1]
fields.support = nil -- A string or false.
fields.position, fields.motion = vector(State.MAX_COORDINATE), vector(SPEED)
fields.modeData = mapOf("string", record({}, { heldAgainst = HOLD }))
input.held, input.down, input.queued, input.pressedAt = ACTIONS, ACTIONS, COUNTS, mapOf("string", NUMBER)
fields.past[2] = { velocityChangedAt = NUMBER, stepLag = SPEED, previousStepLag = SPEED }
fields.eye, fields.previousEye, input.right, input.forward = EYE, EYE, HEADING, HEADING
fields.ground[1].nx, fields.ground[1].ny, fields.ground[1].nz = HEADING, HEADING, HEADING
fields.ground[2] = { triangle = COUNT, material = "string" }
fields.input[2] = { world = record({ x = 1, z = 1 }), command = "string", commandAt = NUMBER }

Shape.STATE[2] = {
  knockback = LEVEL,
  moves = record(
    { list = mapOf("number", MOVE), played = NUMBER, velocity = vector(SPEED) },
    { spent = vector(SPEED), replaced = "string", aloft = "boolean", bonkedAt = NUMBER }
  ),
  movesAdded = count(MOST_WHOLE),
  push = LEVEL,
  lifted = SPEED,
  weight = record({ id = "string", force = vector(1e30), arm = vector(1e30) }),
  squeezes = mapOf("number", record({ id = "string", point = vector(1e30), normal = UNIT, depth = NUMBER })),
  inherited = record({ x = SPEED, z = SPEED, since = NUMBER }), -- Of release 0.1.
  departure = record(
    { velocity = vector(FAR), level = "boolean", alone = NUMBER },
    { body = "string", material = "string", loose = "boolean" }
  ),
  deflection = vector(SPEED),
  updraught = SPEED,
  slopeRise = SPEED,
  held = "string",
  ride = record({
    id = "string",
    position = vector(State.MAX_COORDINATE),
    velocity = vector(SPEED),
    rotation = ROTATION,
  }, { turn = NUMBER }),
  axes = record({ x = UNIT, y = UNIT, z = UNIT }),
  tilt = record({ from = ROTATION, to = ROTATION, early = vector(NUMBER), late = vector(NUMBER), height = NUMBER }),
  modifiers = record({ depth = "string" }, {
    volume = "string",
    speedMultiplier = MULTIPLIER,
    accelerationMultiplier = NUMBER,
    gravityMultiplier = NUMBER,
    water = "string",
    waterLevel = FAR,
    ladder = "string",
    ladderTop = NUMBER,
    ladderBottom = NUMBER,
  }),
  wall = record(
    { id = "string", point = vector(1e30), normal = UNIT, distance = NUMBER, time = NUMBER },
    { triangle = COUNT, material = "string" }
  ),
  shove = record({ from = vector(2 * State.MAX_COORDINATE), by = vector(NUMBER) }),
  drop = record({ id = "string", point = vector(1e30), normal = UNIT }),
  volumes = mapOf("number", "string"),
  airUses = COUNTS,
  coastUntil = NUMBER,
  skims = "boolean",
  tucked = NUMBER,
  passing = mapOf("string", "boolean"),
  facing = NUMBER,
  turnRate = NUMBER,
}

local PIN, REACH = vector(4 * State.MAX_COORDINATE), 1e3
local EXIT = record({ ledge = "string", x = HEADING, z = HEADING, rise = REACH, reach = REACH }, { back = REACH })

--- The fields that each built-in mode may keep. A snapshot may be older than the mode, and leaves them to its `resume`.
local MODE_DATA = {
  dashing = { x = HEADING, z = HEADING, left = 10, speed = 1000, keepSpeed = 1, endedAt = NUMBER },
  wallKick = { kickedAt = NUMBER },
  swimming = { rising = SPEED, lift = SPEED, path = EXIT, tried = PIN },
  climbing = { x = HEADING, z = HEADING, overhang = REACH, leftAt = NUMBER, path = EXIT, tried = PIN },
  mantling = {
    x = HEADING,
    z = HEADING,
    progress = 1,
    ledge = "string",
    start = PIN,
    out = PIN,
    corner = PIN,
    top = PIN,
    lean = NUMBER,
    rise = NUMBER,
    length = NUMBER,
    along = NUMBER,
  },
}

--- Notes in a shape, and in all its parts, how many fields each requires.
local function counted(shape)
  if type(shape) == "table" then
    shape[5] = 0
    for _, part in pairs(shape[1] or {}) do
      shape[5] = shape[5] + 1
      counted(part)
    end
    for _, part in pairs(shape[2] or {}) do
      counted(part)
    end
    counted(shape[4])
  end
  return shape
end

--- The shape of what `saveState` holds.
---@param modes string[] The built-in modes whose data is checked too.
---@return table
function Shape.ofSavedState(modes)
  local known, required = {}, Data.shallow(fields)
  for _, name in ipairs(modes) do
    known[name] = record({}, Data.shallow(MODE_DATA[name] or {}))
    known[name][2].heldAgainst = HOLD
  end
  required.modeData = { false, known, "string", fields.modeData[4] } -- A record and a map in one.
  local state = record(required, Shape.STATE[2])
  local beside = { pushed = "string", up = vector(NUMBER) }
  return counted(record({ state = state, tickRate = NUMBER, intact = "boolean", stale = "boolean" }, beside))
end

Shape.SIMULATION = record({
  tickRate = NUMBER,
  ticks = MOST_WHOLE,
  spawned = 1e13, -- Beyond this LuaJIT rounds the number in a made-up id, and would never find a free one.
  gravity = vector(NUMBER),
  furthestStep = NUMBER,
  bodiesChanged = "boolean",
  stepped = "boolean",
  characters = mapOf(
    "string",
    record(
      { state = "table", spawn = "string", set = "string", intact = "boolean", stale = "boolean", birth = NUMBER },
      {
        pushed = "string",
        up = vector(NUMBER),
        turned = NUMBER,
        lookLeft = record({ yaw = 1, pitch = 1 }),
        touching = mapOf("number", "string"),
        pending = mapOf("number", record({ name = "string" })),
        proxy = shapeOf(Proxy.newLeg()),
      }
    )
  ),
}, { lineage = "string", origins = mapOf("string", record({ shape = NUMBER, place = NUMBER })) })

---@param lacked string|number A type's name, or a limit.
---@param value any
local function mismatch(lacked, value)
  local wanted = "a " .. lacked
  if type(lacked) == "number" then
    local limit = math.abs(lacked)
    wanted = limit == NUMBER and "a finite number" or ("a number from %g to %g"):format(-limit, limit)
  end
  return Check.mismatch("", wanted, value)
end

-- A shape never changes once it has been used.
local compiled = setmetatable({}, { __mode = "k" })

--- A function that gives nil for a value of this shape, for a caller that cannot spare the time of `Shape.problem`.
---@param shape any
---@return FindMismatch
function Shape.compile(shape)
  compiled[shape] = compiled[shape] or Native.compileShape(shape)
  return compiled[shape]
end

--- Nil if the value has the shape. Otherwise a message, to follow the value's name.
---@param value any
---@param shape any
---@return string? problem
function Shape.problem(value, shape)
  local keys, part, lacked = Shape.compile(shape)(value)
  if not keys then
    return nil
  end
  local path = ""
  for _, key in ipairs(keys) do
    path = path .. "." .. tostring(key)
  end
  return path .. mismatch(lacked, part)
end

return Shape
