-- One round of each parser's fuzzer, by name: damaged copies of a good input are read, and used if they are accepted.
local Data = require("characterController.internal.base.data")
local Save = require("characterController.internal.snapshot.save")
local Compressed = require("spec.fixtures.compressed")
local Files = require("spec.fixtures.level_files")
local FirstFormat = require("spec.fixtures.first_format")
local Mutate = require("spec.fuzz.mutate")
local Scene = require("spec.fuzz.scene")
local Tables = require("spec.fixtures.tables")
local Watchdog = require("spec.fuzz.watchdog")
local cc = require("characterController")

local INPUTS = 30

local OBJ = "# a level\no a\nv 0 0 0\nv 2 0 0 1\nv 2 3 .5\nv 1 1e0 0\nv 0 3 \\\n0\nvt 0 0\nvn 0 0 1\n"
  .. "f 1/1/1 2//1 3/1 4 5\r\nf -1 -2 -3\nl 1 2\n"
local TUNING = "local g = math.max(2, 20)\nreturn { preset = 'arena', gravity = g, height = 1.8, dash = { speed = 9 },"
  .. " user = { ('a'):rep(3) } }"

local function walk(scene)
  for _ = 1, 3 do
    scene.sim:tick()
  end
end

--- `read` takes the scene and raises an error to refuse; `use` must then work, or refuse in its turn.
local function fuzzer(name, read, use)
  return function(random, log)
    local scene = Scene.new(random)
    scene.folder = Files.folder()
    for _ = 1, INPUTS do
      log.begin(name)
      local before = Scene.fingerprint(scene)
      local accepted, result, fault = Watchdog.call(read, scene, random)
      log.count(accepted)
      if accepted and use then
        fault = fault or select(3, Watchdog.call(use, scene))
      elseif not accepted and Scene.fingerprint(scene) ~= before then
        fault = fault or "it was refused, and changed the scene: " .. result
      end
      if fault then
        log.fault(name, fault)
      end
    end
    scene.folder.remove()
  end
end

local function level(name, contents)
  return fuzzer(name, function(scene, random)
    local path = scene.folder.write("level." .. name, contents(random))
    scene.world:remove(scene.world:add({ shape = "mesh", file = path }))
  end)
end

local function anyGltf(random)
  local source = random:pick({ Files.rectangle, Files.rectangle, Files.dracoRectangle, Compressed.meshoptRectangle })
  local document, buffer = source()
  document.nodes = { { children = { 1 }, scale = { 1, -1, 1 }, rotation = { 0, 0, 0, 1 } }, { mesh = 0 } }
  document.meshes[1].primitives[1].mode = 4
  if source == Files.rectangle and random:chance(0.5) then
    document.bufferViews[1].byteStride = 12
    document.accessors[1].sparse =
      { count = 2, indices = { bufferView = 1, componentType = 5123 }, values = { bufferView = 0, byteOffset = 0 } }
  end
  if source ~= Files.dracoRectangle and random:chance(0.5) then
    local primitive = document.meshes[1].primitives[1]
    local bytes = { type = "VEC4", componentType = 5121, count = 4 }
    primitive.attributes.JOINTS_0, buffer = Files.addAccessor(document, buffer, bytes, ("\1\0\1\0"):rep(4))
    primitive.attributes.WEIGHTS_0 = primitive.attributes.JOINTS_0
    primitive.targets = { { POSITION = primitive.attributes.POSITION } }
    document.skins = { { joints = { 0, 1 } } }
    document.nodes[2] = { mesh = 0, skin = 0, weights = { 0.5 }, extras = { tags = { "a", 1 } } }
  end
  return document, buffer
end

--- Damages either the data or its encoding.
local function damaged(random, data, encode)
  return random:chance(0.6) and encode(Mutate.data(random, data)) or Mutate.bytes(random, encode(data))
end

--- A script's mistake is reported in Lua's words, which here are no fault.
local function accept(result)
  assert(result, "refused")
  return result
end

local Parsers = {}

Parsers.codec = fuzzer("codec", function(scene, random)
  local value, problem = Data.decode(Mutate.bytes(random, Data.encode({ Scene.BODIES[1], -9, 0.5, "text" })))
  scene.decoded = value
  assert(not problem, problem)
end, function(scene)
  Data.encode(scene.decoded)
end)

Parsers.snapshot = fuzzer("snapshot", function(scene, random)
  local bytes = damaged(random, Save.open(scene.snapshot), Data.encode)
  local sealed = ("CCSNAP 2 %d %s\n"):format(#bytes, Data.hash(bytes)) .. bytes
  scene.sim:restore(random:chance(0.1) and Mutate.bytes(random, sealed) or sealed)
end, walk)

--- The data of a snapshot whose bodies have every part of the format, and are not all the scene's.
local function crowdedSnapshot(scene)
  local sim = cc.Simulation.new({ world = cc.World.new() })
  sim:tick()
  local instance = { shape = cc.Shape.new(Scene.PAINTED), scale = 2, user = { "a", { 0.1 } }, surface = { bounce = 1 } }
  for _, body in ipairs({ Scene.PAINTED, instance }) do
    sim.world:moveTo(sim.world:add(Tables.with({ motion = "kinematic" }, body)), Scene.vec(9, 1 / 3, 9))
  end
  for _, body in ipairs(Scene.BODIES) do
    sim.world:add(Tables.with(Tables.with({ rollback = true }, body), { id = not body.motion and body.id .. 2 or nil }))
  end
  sim.world:step(0.1)
  local data = Save.open(scene.snapshot)
  data.bodies = Save.open(sim:snapshot()).bodies
  sim.world:close()
  return data
end

Parsers.bodies = fuzzer("bodies", function(scene, random)
  scene.crowded = scene.crowded or crowdedSnapshot(scene)
  local data = Data.shallow(scene.crowded)
  if random:chance(0.1) then
    data = Save.open(FirstFormat.snapshot(scene.sim))
    data.bodies = Mutate.data(random, { data.bodies })[1]
  elseif random:chance(0.5) then
    local at = random:integer(1, #data.bodies)
    data.bodies = data.bodies:sub(1, at - 1) .. string.char(random:integer(0, 255)) .. data.bodies:sub(at + 1)
  else
    data.bodies = Mutate.bytes(random, data.bodies)
  end
  scene.sim:restore(Save.seal(data), random:chance(0.5) and { bodies = "exact" } or nil)
end, walk)

Parsers.recording = fuzzer("recording", function(scene, random)
  local bytes = damaged(random, Data.decode(scene.recording:encode():match("\n(.*)")), Data.encode)
  local sealed = ("characterController recording 2 %d %s\n"):format(#bytes, Data.hash(bytes)) .. bytes
  scene.decoded = assert(cc.Recording.decode(random:chance(0.1) and Mutate.bytes(random, sealed) or sealed))
end, function(scene)
  scene.decoded:replay()
end)

Parsers.tuning = fuzzer("tuning", function(scene, random)
  scene.hero:setTuning(accept(cc.Tuning.parse(Mutate.bytes(random, TUNING), "feel.lua")))
end, walk)

Parsers.rebinds = fuzzer("rebinds", function(scene, random)
  local mapper = cc.Input.new()
  mapper:rebind("jump", { "key:j", "pad:x" })
  mapper:rebind("move", "key:i", "up")
  accept(scene.mapper:importBindings(Mutate.bytes(random, mapper:exportBindings())))
end, function(scene)
  scene.mapper:key("j", true)
  scene.mapper:update(0.01)
  walk(scene)
end)

if Files.readerIsBuilt then
  Parsers.obj = level("obj", function(random)
    return Mutate.bytes(random, OBJ)
  end)

  Parsers.gltf = level("gltf", function(random)
    local document, buffer = anyGltf(random)
    document.buffers[1].uri = "data:application/octet-stream;base64," .. Files.base64(buffer)
    return damaged(random, document, Files.gltf)
  end)

  Parsers.glb = level("glb", function(random)
    local document, buffer = anyGltf(random)
    buffer = random:chance(0.3) and Mutate.bytes(random, buffer) or buffer
    return damaged(random, document, function(data)
      return Files.glb(data, buffer)
    end)
  end)
end

return Parsers
