--- The kinds of line, in the order that they are drawn.
local Frame = require("characterController.movement.frame")
local Probe = require("characterController.movement.probe")
local Support = require("characterController.movement.support")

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
  local height, radius, yaw = character.height, character.radius, math.rad(character.yaw)
  local x, z = -math.sin(yaw), -math.cos(yaw)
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

---@type { name: string, color: number[], draw: DrawKind }[]
return {
  { name = "capsule", color = { 1, 1, 1 }, draw = capsule },
  { name = "velocity", color = { 1, 0.85, 0.1 }, draw = velocity },
  { name = "groundNormal", color = { 0.2, 0.9, 0.3 }, draw = groundNormal },
  { name = "contacts", color = { 1, 0.2, 0.2 }, draw = contacts },
  { name = "supportVelocity", color = { 0.1, 0.9, 0.9 }, draw = supportVelocity },
  { name = "probes", color = { 0.9, 0.3, 0.9 }, draw = probes },
  { name = "path", color = { 0.2, 0.4, 1 }, draw = path },
}
