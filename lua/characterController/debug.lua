--- Draws what a character is doing, as lines for any renderer.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Frame = require("characterController.movement.frame")
local Math = require("characterController.math")
local Probe = require("characterController.movement.probe")
local Support = require("characterController.movement.support")

--- It gets x1, y1, z1, x2, y2, z2, r, g, b and the kind.
---@alias LineCallback fun(...: any)

--- Turns shapes into the lines of one kind.
---@class Pen
---@field character Character
---@field feet Vec3 Where the character is drawn.
---@field emit LineCallback
---@field kind string
---@field color number[]
local Pen = {}
Pen.__index = Pen

local SEGMENT = math.pi / 12
local LONGEST_BARB, SHORTEST_ARROW = 0.1, 1e-4

---@param character Character
---@return Pen
function Pen.new(character)
  return setmetatable({ character = character, feet = character:renderPosition() }, Pen)
end

--- In world space.
function Pen:line(x1, y1, z1, x2, y2, z2)
  local color = self.color
  self.emit(x1, y1, z1, x2, y2, z2, color[1], color[2], color[3], self.kind)
end

--- The world point at this offset from the feet, along the character's axes.
---@return number x
---@return number y
---@return number z
function Pen:at(x, y, z)
  x, y, z = Frame.toWorld(self.character, x, y, z)
  return self.feet.x + x, self.feet.y + y, self.feet.z + z
end

--- Between two offsets from the feet.
function Pen:offsetLine(x1, y1, z1, x2, y2, z2)
  x1, y1, z1 = self:at(x1, y1, z1)
  self:line(x1, y1, z1, self:at(x2, y2, z2))
end

--- From a world point along a vector: the shaft, then two barbs.
function Pen:arrow(x, y, z, dx, dy, dz)
  local length, level = math.sqrt(dx * dx + dy * dy + dz * dz), math.sqrt(dx * dx + dz * dz)
  if length < SHORTEST_ARROW then
    return
  end
  local tipX, tipY, tipZ, barb = x + dx, y + dy, z + dz, math.min(length / 3, LONGEST_BARB)
  self:line(x, y, z, tipX, tipY, tipZ)
  local sideX, sideZ, back = barb / 2, 0, barb / length
  if level > SHORTEST_ARROW then
    sideX, sideZ = -dz / level * barb / 2, dx / level * barb / 2
  end
  for side = -1, 1, 2 do
    self:line(tipX, tipY, tipZ, tipX - dx * back + sideX * side, tipY - dy * back, tipZ - dz * back + sideZ * side)
  end
end

--- A level circle round the character's axis.
---@param height number
---@param radius number
function Pen:ring(height, radius)
  for step = 1, 24 do
    local a, b = (step - 1) * SEGMENT, step * SEGMENT
    self:offsetLine(
      radius * Math.cos(a),
      height,
      radius * Math.sin(a),
      radius * Math.cos(b),
      height,
      radius * Math.sin(b)
    )
  end
end

--- Two crossed half circles round a point on the character's axis.
---@param height number
---@param radius number Negative for a dome that hangs down.
function Pen:dome(height, radius)
  for step = 1, 12 do
    local a, b = (step - 1) * SEGMENT, step * SEGMENT
    local fromSide, toSide = radius * Math.cos(a), radius * Math.cos(b)
    local fromY, toY = height + radius * Math.sin(a), height + radius * Math.sin(b)
    self:offsetLine(fromSide, fromY, 0, toSide, toY, 0)
    self:offsetLine(0, fromY, fromSide, 0, toY, toSide)
  end
end

-- Velocities are drawn as the way that they cover in this many seconds.
local VELOCITY_SECONDS = 0.25
local NORMAL_LENGTH = 0.6
local PROBE_REACH, PROBE_MARK = 1, 0.08

---@alias DrawKind fun(pen: Pen, character: Character, record: DebugRecord)

---@type DrawKind
local function capsule(pen, character)
  local radius = character.radius
  local top = character.height - radius
  pen:dome(radius, -radius)
  pen:dome(top, radius)
  pen:ring(radius, radius)
  pen:ring(top, radius)
  for side = -radius, radius * 1.5, 2 * radius do
    pen:offsetLine(side, radius, 0, side, top, 0)
    pen:offsetLine(0, radius, side, 0, top, side)
  end
end

---@type DrawKind
local function velocity(pen, character)
  local v, x, y, z = character.state.velocity, pen:at(0, character.height / 2, 0)
  pen:arrow(x, y, z, v.x * VELOCITY_SECONDS, v.y * VELOCITY_SECONDS, v.z * VELOCITY_SECONDS)
end

---@type DrawKind
local function groundNormal(pen, character)
  local ground = character.state.ground
  if character.support then
    local x, y, z = Frame.toWorld(character, ground.nx, ground.ny, ground.nz)
    pen:arrow(ground.x, ground.y, ground.z, x * NORMAL_LENGTH, y * NORMAL_LENGTH, z * NORMAL_LENGTH)
  end
end

---@param pen Pen
---@param hit? Hit
local function hitNormal(pen, hit)
  if hit then
    local _, x, y, z, nx, ny, nz = hit:unpack()
    pen:arrow(x, y, z, nx * NORMAL_LENGTH, ny * NORMAL_LENGTH, nz * NORMAL_LENGTH)
  end
end

---@type DrawKind
local function contacts(pen, character, record)
  if record.contactTick == character.sim.ticks then
    hitNormal(pen, record.wall)
    hitNormal(pen, record.ceiling)
  end
end

---@type DrawKind
local function supportVelocity(pen, character)
  if character.support then
    local x, y, z = pen:at(0, 0.02, 0)
    local vx, vy, vz = Frame.toWorld(character, Support.velocity(character))
    pen:arrow(x, y, z, vx * VELOCITY_SECONDS, vy * VELOCITY_SECONDS, vz * VELOCITY_SECONDS)
  end
end

--- A cross on the point that a probe found.
---@param pen Pen
---@param hit? Hit
---@return number distance How far the probe went.
local function mark(pen, hit)
  if not hit then
    return PROBE_REACH
  end
  local _, x, y, z = hit:unpack()
  pen:line(x - PROBE_MARK, y, z, x + PROBE_MARK, y, z)
  pen:line(x, y - PROBE_MARK, z, x, y + PROBE_MARK, z)
  pen:line(x, y, z - PROBE_MARK, x, y, z + PROBE_MARK)
  return hit.distance
end

---@type DrawKind
local function probes(pen, character)
  local height, radius = character.height, character.radius
  local x, z = Frame.turn(0, 1, character.facing)
  pen:offsetLine(0, 0, 0, 0, -mark(pen, Probe.ground(character)), 0)
  pen:offsetLine(0, height, 0, 0, height + mark(pen, Probe.ceiling(character, PROBE_REACH)), 0)
  local ahead = radius + mark(pen, Probe.wall(character, { x = x, z = z }, PROBE_REACH))
  pen:offsetLine(x * radius, height / 2, z * radius, x * ahead, height / 2, z * ahead)
end

---@type DrawKind
local function path(pen, character, record)
  local now = character.sim.ticks
  for tick = math.max(now - record.pathTicks + 1, 1), now do
    local move = record.path[tick % record.pathTicks]
    if move and move[1] == tick and (move[2] ~= move[5] or move[3] ~= move[6] or move[4] ~= move[7]) then
      pen:line(move[2], move[3], move[4], move[5], move[6], move[7])
    end
  end
end

--- In the order that they are drawn.
---@type { name: string, color: number[], draw: DrawKind }[]
local KINDS = {
  { name = "capsule", color = { 1, 1, 1 }, draw = capsule },
  { name = "velocity", color = { 1, 0.85, 0.1 }, draw = velocity },
  { name = "groundNormal", color = { 0.2, 0.9, 0.3 }, draw = groundNormal },
  { name = "contacts", color = { 1, 0.2, 0.2 }, draw = contacts },
  { name = "supportVelocity", color = { 0.1, 0.9, 0.9 }, draw = supportVelocity },
  { name = "probes", color = { 0.9, 0.3, 0.9 }, draw = probes },
  { name = "path", color = { 0.2, 0.4, 1 }, draw = path },
}

--- What a drawer remembers of past ticks. It is kept by tick number, so a simulation that goes back shows no future.
---@class DebugRecord
---@field path table<integer, number[]> A ring. Each entry is a tick's number, then where its move began and ended.
---@field pathTicks integer
---@field contactTick? integer
---@field wall? Hit
---@field ceiling? Hit
---@field stop fun()

--- Calls `note` in each tick, with where its move began. Returns a function that stops that.
---@param character Character
---@param note fun(from: Vec3)
---@return fun()
local function followMoves(character, note)
  local core, state = character._core, character.state
  if not core.proxy then
    return character:after("presentation", function()
      note(state.previous)
    end)
  end
  local last, cuts = Data.shallow(state.position), core.cuts
  return character.sim:afterTick(function()
    note(cuts == core.cuts and last or state.position)
    last, cuts = Data.overwrite(last, state.position), core.cuts
  end)
end

---@param character Character
---@param pathTicks integer
---@return DebugRecord
local function startRecord(character, pathTicks)
  local record, sim = { path = {}, pathTicks = pathTicks }, character.sim
  local stopContacts = Callbacks.add(character._core, "contactWatchers", "contact", function(wall, ceiling)
    -- A mode may move more than once in a tick.
    if record.contactTick == sim.ticks then
      wall, ceiling = wall or record.wall, ceiling or record.ceiling
    end
    record.contactTick, record.wall, record.ceiling = sim.ticks, wall, ceiling
  end)
  local stopPath = followMoves(character, function(from)
    local to, slot = character.state.position, sim.ticks % pathTicks
    local move = record.path[slot] or {}
    move[1], move[2], move[3], move[4], move[5], move[6], move[7] = sim.ticks, from.x, from.y, from.z, to.x, to.y, to.z
    record.path[slot] = move
  end)
  function record.stop()
    stopContacts()
    stopPath()
  end
  return record
end

--- Every kind is shown unless it is false here.
---@class DebugOptions
---@field capsule? boolean
---@field velocity? boolean
---@field groundNormal? boolean
---@field contacts? boolean
---@field supportVelocity? boolean
---@field probes? boolean
---@field path? boolean
---@field pathSeconds? number 3 by default.

---@class DebugDrawer
---@field private character Character
---@field private shown table<string, boolean>
---@field private pen Pen
---@field private record? DebugRecord Nil once closed.
local Debug = {}
Debug.__index = Debug

local LONGEST_PATH = 600
local OPTIONS = { pathSeconds = true }
for _, kind in ipairs(KINDS) do
  OPTIONS[kind.name] = true
end

---@param character Character
---@param options? DebugOptions
---@return DebugDrawer
function Debug.new(character, options)
  Check.character(character)
  options = Check.default(options, {})
  Check.keys("options", options, OPTIONS)
  local shown = {}
  for _, kind in ipairs(KINDS) do
    shown[kind.name] = Check.type("options." .. kind.name, Check.default(options[kind.name], true), "boolean")
  end
  local seconds = Check.number("options.pathSeconds", Check.default(options.pathSeconds, 3), 0, LONGEST_PATH)
  local record = startRecord(character, math.max(math.floor(seconds * character.sim.tickRate + 0.5), 1))
  return setmetatable({ character = character, shown = shown, pen = Pen.new(character), record = record }, Debug)
end

---@param kind string
---@param shown boolean
function Debug:show(kind, shown)
  Check.choice("kind", kind, self.shown)
  self.shown[kind] = Check.type("shown", shown, "boolean")
end

---@param kind string
---@return boolean
function Debug:isShown(kind)
  Check.choice("kind", kind, self.shown)
  return self.shown[kind]
end

--- Calls `emit` for each line of this frame. A despawned character has none.
---@param emit LineCallback
function Debug:lines(emit)
  Check.type("callback", emit, "function")
  local character, pen, record = self.character, self.pen, self.record
  if not record then
    Check.fail("the drawer has been closed")
  end
  pen.emit = emit
  character:renderPosition(pen.feet)
  for _, kind in ipairs(KINDS) do
    if self.shown[kind.name] and not character.despawned then
      pen.kind, pen.color = kind.name, kind.color
      kind.draw(pen, character, record --[[@as DebugRecord]])
    end
  end
end

--- Stops recording, after which the character's ticks cost what they did before.
function Debug:close()
  if self.record then
    self.record.stop()
    self.record = nil
  end
end

Debug.__close = Debug.close

Check.guardMethods(Debug, "a debug drawer")

return Debug
