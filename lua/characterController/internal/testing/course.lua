--- A test track, laid piece by piece from the origin along -Z: the way that a character faces at yaw 0.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Math = require("characterController.math")
local Run = require("characterController.internal.testing.run")
local Simulation = require("characterController.simulation")
local World = require("characterController.world")

local THICKNESS = 1
local START_LENGTH = 2
local SMALLEST, LARGEST = 0.001, 10000
local COURSE_KEYS = Data.set({ "width" })
local RUN_KEYS = Data.set({ "tuning", "position", "yaw", "tickRate", "modes", "actions", "gravity" })

---@class PieceOptions
---@field id? string
---@field surface? table

---@class RunOptions
---@field tuning? table
---@field position? Vec3 The origin by default.
---@field yaw? number
---@field tickRate? number
---@field modes? table[] Modes to add.
---@field actions? string[] Actions to add.
---@field gravity? Vec3 The world's.

---@class Course
---@field y number The height at which the next piece starts.
---@field z number Where the next piece starts.
---@field private width number
---@field private bodies table[]
local Course = {}
Course.__index = Course

local function size(name, value)
  return Check.number(name, value, SMALLEST, LARGEST)
end

--- Checks a piece's options, which may hold the keys that follow besides those of every piece.
local function pieceOptions(name, options, ...)
  options = Check.default(options, {})
  Check.keys(name, options, Data.set({ "id", "surface", ... }))
  return options
end

--- A box across the course, from the next piece's start.
local function addSlab(course, length, bottom, top, options)
  return course:add({
    id = options.id,
    surface = options.surface,
    shape = "box",
    size = { x = course.width, y = top - bottom, z = length },
    position = { x = 0, y = (top + bottom) / 2, z = course.z - length / 2 },
  })
end

--- Level ground `rise` above the last piece, with a face that reaches down to it.
local function addGround(course, length, rise, options)
  addSlab(course, length, course.y + math.min(rise, 0) - THICKNESS, course.y + rise, options)
  course.y, course.z = course.y + rise, course.z - length
  return course
end

--- A course with only the floor "start", which ends at the origin.
---@param options? {width?: number} 20 m by default.
---@return Course
function Course.new(options)
  options = Check.default(options, {})
  Check.keys("course", options, COURSE_KEYS)
  local width = options.width == nil and 20 or size("course.width", options.width)
  local course = setmetatable({ width = width, bodies = {}, y = 0, z = START_LENGTH }, Course)
  return course:floor(START_LENGTH, { id = "start" })
end

--- Any body that `world:add` takes, in world space.
---@param body table
---@return Course
function Course:add(body)
  self.bodies[#self.bodies + 1] = Data.copy(Check.type("body", body, "table"))
  return self
end

---@param length number
---@param options? PieceOptions
---@return Course
function Course:floor(length, options)
  return addGround(self, size("floor.length", length), 0, pieceOptions("floor", options))
end

--- A sheer rise, or a drop if `height` is negative, and the floor after it.
---@param height number
---@param length number
---@param options? PieceOptions
---@return Course
function Course:step(height, length, options)
  Check.number("step.height", height, -LARGEST, LARGEST)
  return addGround(self, size("step.length", length), height, pieceOptions("step", options))
end

---@param count integer
---@param options? {rise?: number, tread?: number, id?: string, surface?: table} The id goes to the last step.
---@return Course
function Course:stairs(count, options)
  if Check.number("stairs.count", count, 1, LARGEST) % 1 ~= 0 then
    Check.fail(Check.mismatch("stairs.count", "a whole number", count))
  end
  options = pieceOptions("stairs", options, "rise", "tread")
  local rise = Check.number("stairs.rise", options.rise or 0.18, -LARGEST, LARGEST)
  local tread = size("stairs.tread", options.tread or 0.3)
  for index = 1, count do
    addGround(self, tread, rise, index == count and options or { surface = options.surface })
  end
  return self
end

---@param length number Measured level.
---@param angle number Degrees; negative leads down.
---@param options? PieceOptions
---@return Course
function Course:ramp(length, angle, options)
  local rise = size("ramp.length", length) * Math.tan(math.rad(Check.number("ramp.angle", angle, -89, 89)))
  options = pieceOptions("ramp", options)
  local bottom, vertices = math.min(rise, 0) - THICKNESS, {}
  for _, corner in ipairs({ { 0, 0 }, { rise, -length }, { bottom, 0 }, { bottom, -length } }) do
    for _, value in ipairs({ -self.width / 2, corner[1], corner[2], self.width / 2, corner[1], corner[2] }) do
      vertices[#vertices + 1] = value
    end
  end
  local position = { x = 0, y = self.y, z = self.z }
  self.y, self.z = self.y + rise, self.z - length
  return self:add({
    id = options.id,
    surface = options.surface,
    shape = "hull",
    vertices = vertices,
    position = position,
  })
end

--- Nothing to stand on.
---@param length number
---@return Course
function Course:gap(length)
  self.z = self.z - size("gap.length", length)
  return self
end

--- A wall across the course. The next piece starts behind it, at its foot.
---@param options? {height?: number, thickness?: number, id?: string, surface?: table}
---@return Course
function Course:wall(options)
  options = pieceOptions("wall", options, "height", "thickness")
  local height, thickness = size("wall.height", options.height or 4), size("wall.thickness", options.thickness or 0.5)
  return addSlab(self, thickness, self.y - THICKNESS, self.y + height, options):gap(thickness)
end

--- A roof over the pieces that follow, `height` above their start.
---@param length number
---@param height number
---@param options? PieceOptions
---@return Course
function Course:ceiling(length, height, options)
  local bottom = self.y + size("ceiling.height", height)
  return addSlab(self, size("ceiling.length", length), bottom, bottom + THICKNESS, pieceOptions("ceiling", options))
end

--- A new world that holds the course.
---@return World
function Course:build()
  local world = World.new()
  for _, body in ipairs(self.bodies) do
    world:add(body)
  end
  return world
end

--- Spawns the character "hero" in a world of its own, and records it.
---@param options? RunOptions
---@return Run
function Course:run(options)
  options = Check.default(options, {})
  Check.keys("run", options, RUN_KEYS)
  local world = self:build()
  if options.gravity ~= nil then
    world:setGravity(options.gravity)
  end
  local sim = Simulation.new({ world = world, tickRate = options.tickRate, actions = options.actions })
  for _, mode in ipairs(Check.type("run.modes", options.modes or {}, "table")) do
    sim:addMode(mode)
  end
  local position = options.position or { x = 0, y = 0, z = 0 }
  return Run.new(sim:spawn({ id = "hero", position = position, yaw = options.yaw, tuning = options.tuning }))
end

Check.guardMethods(Course, "a course")

return Course
