-- What the fuzzers work on: a small world with a body of each kind, characters, a crowd and a mapper.
local Data = require("characterController.internal.base.data")
local cc = require("characterController")

local Scene = {}

function Scene.vec(x, y, z)
  return { x = x, y = y, z = z }
end
local vec = Scene.vec

-- stylua: ignore
Scene.BODIES = {
  { id = "floor", shape = "box", size = vec(40, 1, 40), position = vec(0, -0.5, 0),
    surface = { traction = 1, speedMultiplier = 1, jumpMultiplier = 1, conveyor = vec(0.1, 0, 0) } },
  { id = "crate", shape = "box", size = vec(1, 1, 1), position = vec(0, 0.5, -1), motion = "dynamic", mass = 5 },
  { id = "lift", shape = "cylinder", radius = 1, height = 0.4, position = vec(2, 0, 0), motion = "kinematic",
    rotation = { x = 0, y = 0, z = 0, w = 1 } },
  { id = "pool", shape = "sphere", radius = 2, position = vec(-2, 0, 0), sensor = true,
    volume = { swim = true, gravityMultiplier = 0.5, speedMultiplier = 1 } },
  { id = "ladder", shape = "box", size = vec(1, 4, 1), position = vec(0, 2, 2), sensor = true,
    volume = { climb = true } },
  { id = "log", shape = "capsule", radius = 0.3, height = 2, position = vec(3, 2, 3), motion = "dynamic",
    friction = 1, group = 1, mask = 3 },
  { id = "rock", shape = "hull", vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1 }, scale = 1,
    position = vec(-3, 1, 3), motion = "dynamic" },
  { id = "ramp", shape = "mesh", vertices = { 1, 0, -2, 4, 0, -2, 1, 2, -4 }, indices = { 1, 2, 3 }, up = "y" },
  { id = "hill", shape = "heightfield", heights = { 0, 0, 0, 1 }, columns = 2, cellSize = 2, position = vec(-3, 0, 3) },
}

Scene.PAINTED = {
  shape = "mesh",
  vertices = { 0, 0, 0, 2, 0, 0, 0, 0, 2, 2, 1, 2 },
  indices = { 1, 1, 2, 1, 3, 2, 2, 3, 4 },
  materials = { "mud", "ice", false },
  surfaces = { ice = { traction = 0.1 } },
  scale = -1,
}

Scene.LEVEL = "o slope\nusemtl ice\nv 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n"

function Scene.tuning()
  return { walkSpeed = 4, dash = {}, mantle = {}, wallKick = {}, fly = {}, swim = {}, climb = {}, user = { 1 } }
end

function Scene.new(random)
  local world = cc.World.new()
  for _, body in ipairs(Scene.BODIES) do
    world:add(body)
  end
  world:setVelocity("lift", vec(0, 0.2, 0), vec(0, 20, 0))
  local hasLevel, level = pcall(world.addLevel, world, "a.obj", { data = Scene.LEVEL, position = vec(5, 0, -5) })
  local sim = cc.Simulation.new({ world = world, rewind = 0.1 })
  local hero = sim:spawn({ id = "hero", position = vec(0, 0, 0), tuning = Scene.tuning() })
  sim:spawn({ id = "rider", position = vec(2, 0.2, 0) })
  local recorder, history = cc.Recording.record(sim), cc.Recording.history(sim)
  hero.input:setMove(0, 1)
  hero:addVelocity(vec(1, 0, 0))
  sim:tick()
  hero:setTuning({ walkSpeed = 5 })
  world:remove(world:add({ shape = "sphere", radius = 1 }))
  sim:despawn(sim:spawn({ position = vec(9, 0, 9) }).id)
  sim:tick()
  local recording = recorder:getRecording()
  if random:chance(0.5) then
    recorder:stop()
    history:stop()
  end
  sim:on("warning", function() end) -- A recorder warns of the crowd.
  local crowd = cc.Crowd.new({ id = "horde", world = world, threads = 1 })
  crowd:resize(3)
  return {
    random = random,
    world = world,
    sim = sim,
    hero = hero,
    crowd = crowd,
    savedCrowd = crowd:save(),
    level = hasLevel and level or nil,
    recorder = recorder,
    history = history,
    recording = recording,
    mapper = cc.Input.new({ character = hero }),
    config = cc.Velocity.newConfig({ ignore = { crate = true } }),
    hit = world:raycast(vec(9, 1, 9), vec(0, -1, 0), 2),
    snapshot = sim:snapshot(),
  }
end

local function describe(scene)
  local world, sim = scene.world, scene.sim
  local parts = { world:getGravity(), sim:hash(), scene.crowd:save(), scene.mapper:exportBindings() }
  -- The hash leaves out the jump logic and the modes.
  parts.scripts = { tostring(sim.jumpSlot), tostring(sim.registry) }
  for _, id in ipairs(world:getIds()) do
    parts[#parts + 1] = { id, { world:getTransform(id) }, { world:getVelocity(id) } }
  end
  return Data.encode(parts)
end

--- A string that differs when the scene does. It is the error, if a part is closed.
function Scene.fingerprint(scene)
  return (select(2, pcall(describe, scene)))
end

return Scene
