-- A closed yard with something of everything. Its static solids are also known to a judge.
local Bodies = require("spec.fixtures.bodies")
local Scene = require("spec.fixtures.resolver.scene")
local Space = require("spec.fixtures.space")

local box, vector, ZERO = Bodies.box, Space.vector, Space.ZERO

local Yard = { HALF = 10, HEIGHT = 7 }
Yard.__index = Yard

local function addShell(scene)
  local half, height = Yard.HALF, Yard.HEIGHT
  local outer = half + 0.1
  scene:box(-outer, outer, -0.1, 0, -outer, outer)
  scene:box(-outer, outer, height, height + 0.1, -outer, outer)
  for _, near in ipairs({ -outer, half }) do
    scene:box(near, near + 0.1, 0, height, -outer, outer)
    scene:box(-outer, outer, 0, height, near, near + 0.1)
  end
end

local function addFixtures(scene)
  for step = 1, 5 do
    scene:box(-10, -7, 0, 0.2 * step, -4 - 0.4 * step, -3.6 - 0.4 * step)
  end
  scene:box(-10, -7, 0, 1.1, -10, -6) -- A ledge to mantle.
  scene:box(-5, -3, 0, 4, -10, -8) -- The ladder's tower.
  scene:box(7, 10, 3.5, 3.7, -10, -8.2) -- It overhangs the lift.
  scene:box(-1, 2, 1.2, 1.4, 7, 10) -- A crawlspace.
  scene:box(-5, -4.7, 0, 2, 5, 10) -- The pool's bank.
  scene:box(4, 4.03, 0, 3, -1, 1) -- The shuttle runs through this.
  scene:profile({ { 0, 0 }, { 3, 0 }, { 3, 1.5 } }, -10, -8)
  scene:profile({ { 3, 0 }, { 4, 0 }, { 3, 1.5 } }, -10, -8)
  scene:round("cylinder", vector(-2, 1.5, 3), 0.5, 3)
  scene:round("sphere", vector(3, 0, 4), 1)
end

local function addVolumes(world)
  local water = { swim = true, speedMultiplier = 0.7 }
  world:add(box("pool", vector(5, 1.9, 5), vector(-7.5, 0.95, 7.5), { sensor = true, volume = water }))
  world:add(box("ladder", vector(2, 4.2, 0.6), vector(-4, 2.1, -7.7), { sensor = true, volume = { climb = true } }))
  world:add(box("vines", vector(0.6, 5, 7), vector(9.7, 2.5, -1.5), { sensor = true, volume = { climb = true } }))
  world:add(box("moon", vector(3, 5, 3), vector(0, 2.5, 4), { sensor = true, volume = { gravityMultiplier = 0.3 } }))
end

--- What the moves need. None of it is known to the judge, as a character may be inside each.
local function addMoveProps(world)
  local anchor, rail, target = 0x100, 0x200, 0x400 -- The groups that the example moves look for.
  for storey = 1, 3 do
    world:add(box("shelf" .. storey, vector(3, 0.1, 3), vector(3, 0.9 * storey, 8.4), { oneWay = true }))
  end
  world:add({ shape = "sphere", radius = 0.2, position = vector(0, 6.5, 0), sensor = true, group = anchor })
  world:add({ shape = "sphere", radius = 0.4, position = vector(-3, 2, -5), sensor = true, group = target })
  local tilted = Space.rotation("z", 80)
  world:add({
    shape = "capsule",
    radius = 0.08,
    height = 7,
    position = vector(2, 1, -1.6),
    rotation = tilted,
    sensor = true,
    group = rail,
  })
end

local CRATES = { 5, 10, 40, 200, 2000 }

local function addLooseBodies(world)
  for i, mass in ipairs(CRATES) do
    world:add(
      box("crate" .. i, vector(0.8, 0.8, 0.8), vector(2 * i - 6, 0.4, -6.5), { motion = "dynamic", mass = mass })
    )
  end
  world:add({ id = "ball", shape = "sphere", radius = 0.5, position = vector(-4, 1, 3), motion = "dynamic", mass = 8 })
end

-- Each goes to and fro by `travel` in `period` seconds, and turns about `axis` at `spin` or rocks by `rock` degrees.
local MOVERS = {
  { id = "lift", size = vector(3, 0.3, 3), from = vector(8.4, -0.5, -7.5), travel = vector(0, 6, 0), period = 7 },
  { id = "shuttle", size = vector(2.5, 0.3, 2), from = vector(-3, 0.1, 0), travel = vector(11, 1, 0), period = 3 },
  { id = "press", size = vector(3, 4, 3), from = vector(8.5, 5, 8.5), travel = vector(0, -3, 0), period = 5 },
  { id = "ram", size = vector(2, 2.5, 2.5), from = vector(5, 1.25, 4), travel = vector(4.5, 0, 0), period = 6 },
  { id = "blade", size = vector(0.05, 2, 2), from = vector(-3, 1, 2), travel = vector(-7.5, 0, 0), period = 1 },
  { id = "turntable", size = vector(4, 0.2, 4), from = vector(-7, 0.1, -1.5), axis = "y", spin = 120 },
  {
    id = "hoist",
    size = vector(2, 0.1, 2),
    from = vector(-2, -0.3, 6),
    travel = vector(0, 4, 0),
    period = 4,
    oneWay = true,
  },
  { id = "seesaw", size = vector(4, 0.2, 2), from = vector(4, 1, -4), axis = "z", rock = 55, period = 9 },
}

local SURFACES = {
  ice = { traction = 0.1 },
  belt = { conveyor = vector(3, 0, 0), jumpMultiplier = 1.5 },
  slick = { slideOnly = true },
  spring = { bounce = 11 },
}

--- `form` is that of a scene's variant.
function Yard.new(form, rate)
  local scene = Scene.new({ form = form, rate = rate, yaw = 0, origin = ZERO })
  local world = scene.world
  addShell(scene)
  addFixtures(scene)
  if #scene.meshFaces > 0 then
    scene:addMesh()
  end
  addVolumes(world)
  addMoveProps(world)
  addLooseBodies(world)
  for _, mover in ipairs(MOVERS) do
    world:add(box(mover.id, mover.size, mover.from, { motion = "kinematic", oneWay = mover.oneWay }))
  end
  for i, id in ipairs({ "ice", "belt", "slick", "spring" }) do
    local position = id == "spring" and vector(7, 0.05, 1) or vector(2 * i - 6, 0.05, -3.5)
    world:add(box(id, vector(2, 0.1, 2), position, { motion = "kinematic", surface = SURFACES[id] }))
  end
  return setmetatable({ world = world, judge = scene.judge }, Yard)
end

--- Sends the movers to where they are at this time.
function Yard:drive(time)
  for _, mover in ipairs(MOVERS) do
    local phase = 1 - math.abs(time / (mover.period or 1) % 1 * 2 - 1)
    local angle = (mover.spin or 0) * time + (mover.rock or 0) * (2 * phase - 1)
    self.world:moveTo(mover.id, mover.from + (mover.travel or ZERO) * phase, Space.rotation(mover.axis or "y", angle))
  end
end

--- The crushers squeeze loose bodies out of the yard. They are dropped back in.
function Yard:restock()
  for i = 0, #CRATES do
    local id = i == 0 and "ball" or "crate" .. i
    if self.world:getTransform(id).y < -1 then
      self.world:setTransform(id, vector(2 * i - 6, 5, -5.5))
      self.world:setVelocity(id, ZERO)
    end
  end
end

return Yard
