-- What allocation_test.c runs short of memory. A case builds a scene and returns what to try on it.

-- LuaJIT crashes on a failed allocation in any code that it has compiled. Its interpreter does not. This comes before
-- the first require, because code that is already compiled goes on running.
if package.loaded.jit then
  package.loaded.jit.off()
end

local Files = require("spec.fixtures.level_files")
local Scene = require("spec.fuzz.scene")
local Scenes = require("spec.fixtures.scene_files")
local cc = require("characterController")

assert(not (package.loaded.jit and require("jit.util").traceinfo(1)), "LuaJIT has compiled some code")

local vec = Scene.vec
local cases = {}

local function furnished()
  local world = cc.World.new()
  for _, body in ipairs(Scene.BODIES) do
    world:add(body)
  end
  return world
end

--- `build` may also return a check that a failure changed nothing.
local function add(name, build)
  cases[#cases + 1] = { name = name, build = build }
end

local function addBody(name, body)
  add(name, function()
    local world = cc.World.new()
    world:add({ id = "first", shape = "sphere", radius = 1 })
    return function()
      world:add(body)
    end, function()
      assert(#world:getIds() == 1, "the body stayed")
    end
  end)
end

add("a world", function()
  return cc.World.new
end)

for _, body in ipairs(Scene.BODIES) do
  addBody("adding " .. body.id, body)
end

addBody("a mesh with materials", Scene.PAINTED)
addBody("an instance", { shape = cc.Shape.new(Scene.PAINTED), scale = 2, user = { worth = 5, { "a" } } })

add("a shape and its definitions", function()
  local world = cc.World.new()
  return function()
    local shape = cc.Shape.new(Scene.PAINTED)
    local id = world:add({ shape = shape, user = { "a" } })
    return world:getDefinition(id), shape:getDefinition(), world:getUser(id)
  end
end)

add("changes in place", function()
  local world = furnished()
  return function()
    world:setSurface("floor", { traction = 2 })
    world:setVolume("pool", { climb = true })
    world:setFilter("crate", 3)
    world:setEnabled("crate", false)
    world:setEnabled("crate", true)
    world:step(0.01)
  end
end)

add("queries", function()
  local world = furnished()
  return function()
    return world:getIds(), world:getTriangles("log"), world:getDefinition("ramp"), world:getSurface("floor")
  end
end)

add("lists of hits", function()
  local world = furnished()
  for _ = 1, 40 do
    world:add({ shape = "sphere", radius = 1 })
  end
  local ball, down = cc.Shape.new({ shape = "sphere", radius = 1 }), vec(0, -1, 0)
  return function()
    return world:raycastAll(down, down, 9), world:overlap(ball, down), world:sweep(ball, down, nil, down, 9)
  end
end)

add("a step", function()
  local world = furnished()
  return function()
    world:step(1)
  end
end)

add("a pile's step", function()
  local world = furnished()
  for i = 1, 12 do
    world:add({ shape = "box", size = vec(1, 1, 1), position = vec(9 + i % 3, i / 3, 9), motion = "dynamic" })
  end
  return function()
    world:step(0.05)
  end
end)

add("a spawn", function()
  local sim = cc.Simulation.new({ world = furnished() })
  return function()
    sim:spawn({ id = "hero" })
  end, function()
    assert(not sim.world:has("hero") and not sim:get("hero") and #sim:getCharacters() == 0, "the character stayed")
  end
end)

add("a tick and a rollback", function()
  local sim = cc.Simulation.new({ world = furnished() })
  sim:spawn({ id = "hero" }).input:setMove(0, 1)
  local snapshot = sim:snapshot()
  return function()
    sim:tick()
    sim:restore(snapshot)
  end
end)

add("a restore that adds and removes bodies", function()
  local sim, other = cc.Simulation.new({ world = furnished() }), cc.Simulation.new({ world = cc.World.new() })
  sim.world:add({ shape = cc.Shape.new(Scene.PAINTED), motion = "kinematic", user = { worth = 5, { "a" } } })
  other.world:add({ id = "stray", shape = "sphere", radius = 1, motion = "dynamic" })
  return function()
    other:restore(sim:snapshot(), { bodies = "exact" })
  end, function()
    local ids = table.concat(other.world:getIds(), " ")
    assert(ids == "stray" or ids == "#1 crate lift log rock", "only some bodies were exchanged")
  end
end)

add("a rewind and a character's replay", function()
  local sim = cc.Simulation.new({ world = furnished(), rewind = 0.1 })
  local hero = sim:spawn({ id = "hero" })
  return function()
    local state = hero:saveState()
    sim:tick()
    sim:rewind(sim:oldestTick(), function()
      sim.world:raycastAll(vec(0, 9, 0), vec(0, -1, 0), 20)
    end)
    hero:loadState(hero:saveState(state), state)
    hero:resimulate(sim.ticks - sim:oldestTick())
  end, function()
    sim.world:setGravity(vec(0, -20, 0)) -- Refused if the world still shows its past.
  end
end)

add("a crowd", function()
  local world = furnished()
  return function()
    local crowd = cc.Crowd.new({ world = world, threads = 2 })
    crowd:resize(20)
    crowd:step(0.01)
    crowd:getPositions()
  end
end)

add("a crowd with an id, in a world that keeps its past", function()
  local world = furnished()
  local sim = cc.Simulation.new({ world = world, rewind = 0.1 })
  local last
  return function()
    if last then
      last:close()
    end
    last = cc.Crowd.new({ id = "horde", world = world, threads = 1 })
    last:resize(20)
    local bytes = last:save()
    sim:tick()
    last:resize(0)
    last:load(bytes)
  end
end)

add("a tuning script", function()
  return function()
    assert(cc.Tuning.parse("return { walkSpeed = 2 }"))
  end
end)

addBody(
  "a one-way mesh",
  { shape = "mesh", vertices = { 0, 0, 0, 1, 0, 0, 0, 0, 1 }, indices = { 1, 2, 3 }, oneWay = true }
)

local folder = Files.folder()
if Files.readerIsBuilt then
  local document, buffer = Files.rectangle()
  local obj = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\nf 1 2 3 4 5"
  addBody("an OBJ file", { shape = "mesh", file = folder.write("a.obj", obj) })
  addBody("a GLB file", { shape = "mesh", file = folder.write("a.glb", Files.glb(document, buffer)) })
  document.buffers[1].uri = "a.bin"
  folder.write("a.bin", buffer)
  addBody("a glTF file", { shape = "mesh", file = folder.write("a.gltf", Files.gltf(document)) })
end

if Files.readerIsBuilt then
  local cube = Scenes.cube("wood")
  local lift = { name = "lift", mesh = cube, extras = { motion = "kinematic", worth = 1, surfaces = { wood = {} } } }
  local older = Scenes.glb({ lift, { name = "a", mesh = cube }, { name = "a", mesh = cube }, { extras = { 1 } } })
  local newer = Scenes.glb({
    lift,
    { name = "a", mesh = cube, extras = { motion = "dynamic" } },
    { name = "sheet", mesh = Scenes.wedge(), scale = { 1, 0, 1 } },
  })
  local function body(node)
    return { user = node.user or { 1 } }
  end
  local function addLevel(world)
    return world:addLevel("a.glb", { data = older, body = body, surfaces = { wood = { traction = 2 } } })
  end

  add("a level", function()
    local world = cc.World.new()
    return function()
      addLevel(world)
    end, function()
      assert(#world:getIds() == 0, "a body stayed")
    end
  end)

  add("a level's reload", function()
    local world = cc.World.new()
    local level = addLevel(world)
    return function()
      level.reload(newer)
    end, function()
      assert(table.concat(world:getIds(), " ") == "a a#2 lift" and level.ids[2] == "a#2", "the level changed")
      assert(#level.reload(older).changed == 0, "the level lost track of a body")
    end
  end)
end

cases.cleanUp = folder.remove
return cases
