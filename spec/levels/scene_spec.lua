local Files = require("spec.fixtures.level_files")
local Levels = require("characterController.levels")
local Random = require("spec.fuzz.random")
local Scenes = require("spec.fixtures.scene_files")
local cc = require("characterController")

if not Files.readerIsBuilt then
  pending("level files: the readers are not built")
  return
end

local CUBE, WEDGE = Scenes.cube("wood"), Scenes.wedge()
local turn = Scenes.turn

local function vec(x, y, z)
  return { x = x, y = y, z = z }
end

local function assertNear(expected, actual)
  for key, value in pairs(expected) do
    assert.near(value, actual[key], 1e-6, key)
  end
end

local world
before_each(function()
  world = cc.World.new()
end)
after_each(function()
  world:close()
end)

local function add(nodes, options)
  return Scenes.add(world, nodes, options)
end

local function refusal(nodes, options)
  local before = world:getIds()
  local ok, message = pcall(add, nodes, options)
  assert.is_false(ok)
  assert.same(before, world:getIds())
  return message
end

local function below(x, z)
  return world:raycast(vec(x, 50, z), vec(0, -1, 0), 100)
end

describe("World:addLevel", function()
  it("adds a body for each node with a mesh, and lists their ids", function()
    local level = add({
      {
        name = "b",
        mesh = CUBE,
        translation = { 3, 0, 0 },
        children = { { name = "a", mesh = CUBE, scale = { 1, 4, 1 } } },
      },
      { name = "spawn" },
    })
    assert.same({ "a", "b" }, level.ids)
    assert.same({ "a", "b" }, world:getIds())
    assert.equal("a", below(3.1, 0.2).id)
    assert.near(2, below(3.1, 0.2).point.y, 1e-9)
    assert.equal("wood", below(3.1, 0.2).material)
  end)

  it("adds a body for each object of an OBJ on disk", function()
    local folder = Files.folder()
    finally(folder.remove)
    local text = "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 1 0\no floor\nusemtl ice\nf 1 2 3\no wall\nf 1 2 4\n"
    local path, opened = folder.write("a.obj", text), {}
    local level = world:addLevel(path, {
      onFile = function(name)
        opened[#opened + 1] = name
      end,
    })
    assert.same({ "floor", "wall" }, level.ids)
    assert.same({ path }, opened)
    assert.equal("ice", below(0.2, 0.2).material)
  end)

  it("shares a shape between equal meshes, and only those", function()
    add({
      { name = "one", mesh = CUBE },
      { name = "mirrored", mesh = CUBE, scale = { -2, 1, 3 }, rotation = turn(30, 1, 2, 3) },
      { name = "copy", mesh = Scenes.cube("wood") },
      { name = "repainted", mesh = Scenes.cube("ice") },
    })
    local shape = world:getDefinition("one").shape
    assert.equal("userdata", type(shape))
    assert.equal(shape, world:getDefinition("mirrored").shape)
    assert.equal(shape, world:getDefinition("copy").shape)
    assert.not_equal(shape, world:getDefinition("repainted").shape)
  end)

  it("keeps a mirrored body upright", function()
    add({ { name = "a", mesh = WEDGE, rotation = { 1, 0, 0, 0 }, scale = { -2, -3, -1 } } })
    assertNear({ x = 0, y = 0, z = 0, w = 1 }, world:getDefinition("a").rotation)
    assertNear(vec(-2, 3, 1), world:getDefinition("a").scale)
  end)

  it("makes no body of a node that has no area", function()
    local line = { vertices = { 0, 0, 0, 1, 0, 0, 2, 0, 0 }, indices = { 0, 1, 2 } }
    local level = add({
      { name = "hidden", mesh = CUBE, scale = { 0, 0, 0 } },
      { name = "needle", mesh = CUBE, scale = { 0, 1, 0 } },
      { name = "line", mesh = line },
      { name = "sheet", mesh = CUBE, scale = { 1, 0, 1 } },
    })
    assert.same({ "sheet" }, level.ids)
    assert.same({}, level.markers)
  end)

  it("takes markers alone, but not a file with nothing", function()
    local level = add({ { name = "spawn" } })
    assert.same({}, level.ids)
    assert.is_table(level.markers.spawn)
    assert.matches("scene.glb: the file has no faces", refusal({ { translation = { 1, 0, 0 } } }))
    assert.error_matches(function()
      world:addLevel("a.obj", { data = "o line\nv 0 0 0\nv 1 0 0\nl 1 2" })
    end, "^a.obj: the file has no faces")
  end)

  it("adds nothing when one id is taken", function()
    world:add({ id = "z", shape = "sphere", radius = 1 })
    local message = refusal({ { name = "a", mesh = CUBE }, { name = "z", mesh = CUBE } })
    assert.matches('scene.glb: node "z": id: duplicate id "z"', message)
  end)

  it("refuses a node beyond the world's edge", function()
    local message = refusal({ { name = "far", mesh = CUBE, translation = { 2e6, 0, 0 } } })
    assert.matches('node "far": vertex.x: expected a number from', message)
  end)

  it("refuses extras past the limits of a body's user, which plain triangles ignore", function()
    local nested = {}
    for _ = 1, 33 do
      nested = { inner = nested }
    end
    local nodes = { { name = "deep", mesh = CUBE, extras = nested } }
    assert.matches('node "deep": extras: .*32 tables', refusal(nodes))
    assert.equal(36, #select(2, Levels.load("scene.glb", { data = Scenes.glb(nodes) })))
  end)

  it("refuses nodes whose extras together would fill the memory", function()
    local node = '{"extras":{"list":[' .. ("0,"):rep(99000) .. "0]}}"
    local data = '{"asset":{"version":"2.0"},"nodes":[' .. node:rep(40, ",") .. "]}"
    assert.error_matches(function()
      world:addLevel("wordy.gltf", { data = data })
    end, "more than the limit of 256 MiB in names and extras")
  end)

  describe("with GPU instances", function()
    --- The node once at each vertex of its own mesh.
    local function instanced(node, count)
      node.mesh = { vertices = { 0, 0, 0, 1, 0, 0, 0, 0, 1 }, indices = { 0, 1, 2 } }
      for i = 10, 3 * count do
        node.mesh.vertices[i] = 0
      end
      node.extensions = { EXT_mesh_gpu_instancing = { attributes = { TRANSLATION = 0 } } }
      return { node }
    end

    it("adds a body for each", function()
      local level = add(instanced({ name = "tree", extras = { age = 9 } }, 3))
      assert.same({ "tree", "tree#2", "tree#3" }, level.ids)
      assert.same({ age = 9 }, world:getUser("tree#3"))
      assert.same(vec(0, 0, 1), (world:getTransform("tree#3")))
    end)

    it("counts every instance of a one-way mesh against the limit of triangles", function()
      local nodes = instanced({ extras = { oneWay = 1 } }, 5001)
      for i = 4, 3000 do
        nodes[1].mesh.indices[i] = (i - 1) % 3
      end
      assert.matches('node "node#5001": oneWay: more than the limit of 5000000 triangles', refusal(nodes))
    end)

    it("refuses more bodies than a world holds, and extras that would fill the memory", function()
      assert.matches("more than the limit of 100000 bodies", refusal(instanced({}, 100001)))
      local wordy = { extras = { text = ("a"):rep(100000) } }
      assert.matches("more than the limit of 256 MiB", refusal(instanced(wordy, 3000)))
    end)
  end)

  it("names a bad option", function()
    for message, options in pairs({
      ['options: unknown key "prefx"'] = { prefx = "a" },
      ["scale: expected a finite number above 0, got 0"] = { scale = 0 },
      ['up: expected "y" or "z", got "x"'] = { up = "x" },
      ["position.x: expected"] = { position = vec(2e6, 0, 0) },
      ["rotation"] = { rotation = { x = 0, y = 0, z = 0, w = 0 } },
      ["prefix: expected"] = { prefix = 1 },
      ["data: expected a string"] = { data = {} },
      ["body: expected a function"] = { body = {} },
      ["traction: expected"] = { surfaces = { unused = { traction = -1 } } },
    }) do
      assert.matches(message, refusal({ { name = "a", mesh = CUBE } }, options), 1, true)
    end
    assert.error_matches(function()
      world:addLevel()
    end, "path: expected")
  end)

  it("gives materials their surfaces, and a node's own come first", function()
    add({
      { name = "plain", mesh = CUBE },
      { name = "waxed", mesh = CUBE, extras = { surfaces = { wood = { traction = 0.25 } } } },
    }, { surfaces = { wood = { traction = 2 }, unused = { bounce = 1 } } })
    assert.same({ traction = 2 }, world:getSurface("plain", "wood"))
    assert.same({ traction = 0.25 }, world:getSurface("waxed", "wood"))
  end)
end)

describe("a level's triangles", function()
  local function corner(vertices, index)
    return vertices[3 * index - 2], vertices[3 * index - 1], vertices[3 * index]
  end

  --- The middle of each triangle, and the cross product of its edges, which tells its size and its outer side.
  local function appendFaces(faces, vertices, indices)
    for i = 1, #indices, 3 do
      local ax, ay, az = corner(vertices, indices[i])
      local bx, by, bz = corner(vertices, indices[i + 1])
      local cx, cy, cz = corner(vertices, indices[i + 2])
      local ux, uy, uz, vx, vy, vz = bx - ax, by - ay, bz - az, cx - ax, cy - ay, cz - az
      local nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
      if nx * nx + ny * ny + nz * nz > 1e-20 then
        faces[#faces + 1] = { ax + bx + cx, ay + by + cy, az + bz + cz, nx, ny, nz }
      end
    end
    return faces
  end

  local function assertSameAsLoaded(nodes, options)
    options.data = Scenes.glb(nodes)
    local level = world:addLevel("a.glb", options)
    local faces = {}
    for _, id in ipairs(level.ids) do
      appendFaces(faces, world:getTriangles(id))
    end
    level.remove()
    local loaded = appendFaces({}, Levels.load("a.glb", options))
    assert.equal(#loaded, #faces)
    for i, face in ipairs(loaded) do
      assertNear(face, faces[i])
    end
  end

  it("are those of Levels.load under any turn, mirror and shear", function()
    local random = Random.new(15)
    local function anyNode(name, children)
      local function factor()
        return random:pick({ 1, -1, random:between(0.2, 3), -random:between(0.2, 3) })
      end
      return {
        name = name,
        mesh = WEDGE,
        children = children,
        translation = { random:between(-9, 9), random:between(-9, 9), random:between(-9, 9) },
        rotation = turn(random:pick({ 0, 90, 180, random:between(0, 360) }), factor(), factor(), factor()),
        scale = { factor(), factor(), factor() },
      }
    end
    for _ = 1, 100 do
      local options = { scale = random:pick({ 1, 0.3 }), up = random:pick({ "y", "z" }) }
      assertSameAsLoaded({ anyNode("a", { anyNode("b", { anyNode("c") }) }) }, options)
    end
  end)

  it("are those too beyond what a shared shape takes", function()
    local huge = { vertices = { 0, 0, 0, 4e7, 0, 0, 0, 0, 4e7 }, indices = { 0, 1, 2 } }
    local tiny = { vertices = { 0, 0, 0, 1e-7, 0, 0, 0, 0, 1e-7 }, indices = { 0, 1, 2 } }
    local offset = { vertices = { -3e6, 0, 0, -3e6, 1, 0, -3e6, 0, 1 }, indices = { 0, 1, 2 } }
    assertSameAsLoaded({ { mesh = huge } }, { scale = 1e-7 })
    assertSameAsLoaded({ { mesh = huge, scale = { 1e-5, 1e-5, 1e-5 } } }, {})
    assertSameAsLoaded({ { mesh = tiny, scale = { 1e7, 1e7, 1e7 } } }, {})
    assertSameAsLoaded({ { mesh = offset, translation = { 3e6, 0, 0 } } }, {})
    assertSameAsLoaded({ { mesh = WEDGE, scale = { 1, 0, 2 }, rotation = turn(40, 1, 2, 3) } }, {})
  end)
end)

describe("a level's ids", function()
  local function idsInFileOrder(names)
    local nodes, ids = {}, {}
    for i, name in ipairs(names) do
      nodes[i] = { name = name or nil, mesh = CUBE, translation = { 2 * i, 0, 0 } }
    end
    local level = add(nodes)
    for i in ipairs(names) do
      ids[i] = below(2 * i, 0).id
    end
    level.remove()
    return ids
  end

  it("number a name that repeats, whatever else is in the file", function()
    assert.same({ "rock", "rock#2", "rock#3" }, idsInFileOrder({ "rock", "rock", "rock" }))
    assert.same({ "a", "rock", "node#1", "rock#2" }, idsInFileOrder({ "a", "rock", false, "rock" }))
  end)

  it("never take the name of another node", function()
    assert.same({ "rock", "rock#3", "rock#2" }, idsInFileOrder({ "rock", "rock", "rock#2" }))
    assert.same({ "node#2", "node#1", "node#3" }, idsInFileOrder({ false, "node#1", false }))
  end)

  it("do not count markers, but do count nodes that are left out", function()
    local level =
      add({ { name = "a" }, { name = "a", mesh = CUBE, extras = { collide = 0 } }, { name = "a", mesh = CUBE } })
    assert.same({ "a#2" }, level.ids)
    assert.is_table(level.markers.a)
  end)

  it("cut long names between characters, and keep them apart", function()
    local long = "a" .. ("é"):rep(200)
    local ids = idsInFileOrder({ long .. "x", long .. "y", long .. "y" })
    assert.matches("é~%x+$", ids[1])
    assert.is_true(#ids[1] <= 255 and ids[1] ~= ids[2] and ids[2] ~= ids[3])
    assert.equal(ids[2], idsInFileOrder({ long .. "y" })[1])
  end)

  it("take a prefix, so that a world can hold a level twice", function()
    local nodes = { { name = "a", mesh = CUBE }, { mesh = CUBE }, { name = "spawn" } }
    add(nodes, { prefix = "" })
    local second = add(nodes, { prefix = "2/" })
    assert.same({ "2/a", "2/node#1" }, second.ids)
    assert.is_table(second.markers.spawn)
  end)
end)

describe("a marker", function()
  it("has a pose, a yaw and all of its extras", function()
    local extras = { team = "red", mass = 3 }
    local node = { name = "spawn", translation = { 1, 2, 3 }, rotation = turn(90, 0, 1, 0), extras = extras }
    local markers = add({ node, { name = "spawn" } }).markers
    assert.same(vec(1, 2, 3), markers.spawn.position)
    assertNear({ x = 0, y = math.sqrt(0.5), z = 0, w = math.sqrt(0.5) }, markers.spawn.rotation)
    assert.near(90, markers.spawn.yaw, 1e-9)
    assert.same(extras, markers.spawn.user)
    assert.same({ position = vec(0, 0, 0), rotation = { x = 0, y = 0, z = 0, w = 1 }, yaw = 0 }, markers["spawn#2"])
  end)

  it("starts a character that walks along its -Z", function()
    local level = add({
      { name = "floor", mesh = CUBE, scale = { 40, 1, 40 }, translation = { 0, -0.5, 0 } },
      { name = "spawn", rotation = turn(135, 0, 1, 0) },
    })
    local sim = cc.Simulation.new({ world = world })
    local hero = sim:spawn({ position = level.markers.spawn.position, yaw = level.markers.spawn.yaw })
    hero.input:setMove(0, 1)
    for _ = 1, 30 do
      sim:tick()
    end
    assert.is_true(hero.position.z > 0.5)
    assert.near(-hero.position.z, hero.position.x, 1e-3)
  end)

  it("moves with the level as its bodies do", function()
    local pose = { translation = { 1, 2, 3 }, rotation = turn(30, 0, 0, 1) }
    local level = add({
      { name = "m", translation = pose.translation, rotation = pose.rotation },
      { name = "b", translation = pose.translation, rotation = pose.rotation, mesh = CUBE },
    }, { scale = 2, up = "z", position = vec(10, 0, 0), rotation = { x = 0, y = 1, z = 0, w = 1 } })
    assertNear(vec(6, 6, -2), level.markers.m.position)
    assert.near(120, level.markers.m.yaw, 1e-9)
    local position, rotation = world:getTransform("b")
    assertNear(level.markers.m.position, position)
    assertNear(level.markers.m.rotation, rotation)
  end)

  it("follows a mirror, and has a yaw when it points up or down", function()
    local markers = add({
      { name = "back", scale = { 1, 1, -1 } },
      { name = "aside", scale = { -1, 1, 1 }, children = { { name = "child", rotation = turn(30, 0, 1, 0) } } },
      {
        name = "left",
        rotation = turn(40, 0, 1, 0),
        children = { { name = "up", rotation = turn(90, 1, 0, 0) }, { name = "down", rotation = turn(-90, 1, 0, 0) } },
      },
    }).markers
    for name, yaw in pairs({ back = 180, aside = 0, child = -30, up = 40, down = 40 }) do
      assert.near(yaw, markers[name].yaw, 1e-6, name)
    end
  end)
end)

describe("a node's extras", function()
  local function bodyOf(extras, mesh)
    add({ { name = "a", mesh = mesh or CUBE, extras = extras, scale = { 1, 2, 1 } } })
    return world:getDefinition("a")
  end

  it("apply as Blender writes them", function()
    local body = bodyOf({
      motion = "kinematic",
      oneWay = 1,
      sensor = 0,
      group = 2,
      mask = -2,
      friction = 0.25,
      surface = { conveyor = { 1, 0, 2 }, slideOnly = 1, inheritRotation = "none" },
    })
    assert.same({ "kinematic", true, false }, { body.motion, body.oneWay, body.sensor })
    assert.same({ 2, 0xFFFFFFFE, 0.25 }, { body.group, body.mask, body.friction })
    assert.same({ conveyor = vec(1, 0, 2), slideOnly = true, inheritRotation = "none" }, body.surface)
    assert.is_nil(world:getUser("a"))
  end)

  it("make a volume that a character inside it obeys", function()
    add({ { name = "pool", mesh = CUBE, scale = { 9, 9, 9 }, extras = { sensor = true, volume = { swim = 1 } } } })
    local sim = cc.Simulation.new({ world = world })
    local hero = sim:spawn({ tuning = { swim = {} } })
    sim:tick()
    sim:tick()
    assert.equal("swimming", hero.mode)
  end)

  it("leave the rest to the game, with the id, the shape and the transform", function()
    local rest = { id = "b", shape = "box", position = { 1, 2, 3 }, scale = 4, radius = 1, loot = { gold = 5 } }
    assert.same(vec(0, 0, 0), bodyOf(rest).position)
    assert.same(rest, world:getUser("a"))
  end)

  for name, case in pairs({
    ["alone"] = { { user = "bob", mass = 2 }, "bob" },
    ["as a table"] = { { user = { a = 1, b = 2 }, b = 3, c = 4 }, { a = 1, b = 2, c = 4 } },
    ["beside others"] = { { user = "bob", c = 4 }, { user = "bob", c = 4 } },
  }) do
    it("may give the key user " .. name, function()
      assert.same(case[2], bodyOf(case[1]).user)
    end)
  end

  it("leave a node out with collide", function()
    local level = add({
      { name = "a", mesh = CUBE, extras = { collide = false }, children = { { name = "child", mesh = CUBE } } },
      { name = "b", mesh = CUBE, extras = { collide = 0 } },
      { name = "c", mesh = CUBE, extras = { collide = 1 } },
    })
    assert.same({ "c", "child" }, level.ids)
    assert.is_nil(world:getUser("c"))
  end)

  it("make a dynamic node its convex hull, with its material's surface", function()
    add({
      { name = "floor", mesh = CUBE, scale = { 9, 1, 9 }, translation = { 0, -0.5, 0 } },
      { name = "crate", mesh = CUBE, scale = { -2, 1, 2 }, translation = { 0, 2, 0 }, extras = { motion = "dynamic" } },
    }, { surfaces = { wood = { traction = 2 } } })
    world:step(3)
    assert.equal("hull", world:getDefinition("crate").shape:getDefinition().shape)
    assert.near(0.5, world:getTransform("crate").y, 0.02)
    assert.same({ traction = 2 }, world:getSurface("crate"))
  end)

  it("cannot make a flat node dynamic", function()
    local sheet = { name = "a", mesh = CUBE, scale = { 1, 0, 1 }, extras = { motion = "dynamic" } }
    assert.matches('node "a": motion: it needs the convex hull', refusal({ sheet }))
  end)

  it("make a hull of more points than one takes", function()
    local random, cloud = Random.new(3), Scenes.cube()
    for i = 8, 5000 do
      for _ = 1, 3 do
        table.insert(cloud.vertices, random:between(-0.4, 0.4))
      end
      for back = 0, 2 do
        table.insert(cloud.indices, i - back)
      end
    end
    bodyOf({ motion = "dynamic" }, cloud)
    assert.near(10, Files.area(world:getTriangles("a")), 1e-9)
  end)

  for message, extras in pairs({
    ["sensor: expected true, false, 1 or 0, got 2"] = { sensor = 2 },
    ['collide: expected true, false, 1 or 0, got "no"'] = { collide = "no" },
    ['motion: expected "static", "kinematic" or "dynamic", got "fast"'] = { motion = "fast" },
    ['mass: expected a number, got "5"'] = { mass = "5" },
    ["friction: expected a number from 0"] = { friction = -1 },
    ["group: expected an integer of 32 bits, got 1.5"] = { group = 1.5 },
    ['surface: expected a table, got "ice"'] = { surface = "ice" },
    ['surface: unknown key "grip"'] = { surface = { grip = 1 } },
    ["surface.traction: expected 0 or more"] = { surface = { traction = -1 } },
    ["surface.conveyor: expected a list of three numbers"] = { surface = { conveyor = { 1, 2 } } },
    ["surfaces.wood.bounce: expected a number, got true"] = { surfaces = { wood = { bounce = true } } },
    ["volume: "] = { volume = { climb = 1 } },
    ["oneWay: expected a solid body"] = { oneWay = 1, sensor = 1 },
  }) do
    it("are refused with " .. message, function()
      local nodes = { { name = "a", mesh = CUBE }, { name = "bad", mesh = CUBE, extras = extras } }
      assert.matches('scene.glb: node "bad": ' .. message, refusal(nodes), 1, true)
    end)
  end
end)

describe("the option body", function()
  local NODES = {
    { name = "a", mesh = CUBE, translation = { 1, 0, 0 }, scale = { 2, 2, 2 }, extras = { group = 4, worth = 5 } },
    { name = "b", mesh = WEDGE, translation = { 9, 0, 0 } },
    { name = "spawn" },
  }

  local function giving(keys)
    return {
      body = function(node)
        return node.name == "a" and keys
      end,
    }
  end

  it("sees each node that would be a body", function()
    local seen = {}
    local level = add(NODES, {
      prefix = "x/",
      body = function(node)
        seen[#seen + 1] = node
      end,
    })
    assert.same({ "x/a", "x/b" }, level.ids)
    assert.equal(2, #seen)
    assert.same({
      name = "a",
      id = "x/a",
      position = vec(1, 0, 0),
      rotation = { x = 0, y = 0, z = 0, w = 1 },
      scale = vec(2, 2, 2),
      user = { worth = 5 },
      extras = { group = 4, worth = 5 },
      materials = { "wood" },
      triangleCount = 12,
    }, seen[1])
  end)

  it("overrides the keys that it gives, or leaves the node out", function()
    local level = add(NODES, giving({ id = "coin", sensor = true, user = "mine", position = vec(0, 3, 0) }))
    local body = world:getDefinition("coin")
    assert.same({ "coin" }, level.ids)
    assert.same({ true, "mine", vec(0, 3, 0) }, { body.sensor, body.user, body.position })
    assert.same({ 4, vec(2, 2, 2) }, { body.group, body.scale })
  end)

  for name, case in pairs({
    ["a sphere"] = { { shape = "sphere", radius = 0.25 }, 0.25 },
    ["a box, in metres"] = { { shape = "box", size = vec(1, 3, 1) }, 1.5 },
    ["a Shape with a scale"] = { { shape = cc.Shape.new({ shape = "box", size = vec(1, 1, 1) }), scale = 4 }, 2 },
    ["another mesh"] = { { vertices = { -1, 3, -1, 1, 3, -1, 0, 3, 1 }, indices = { 1, 2, 3 } }, 3 },
    ["the node's hull"] = { { shape = "hull" }, 1 },
    ["a dynamic motion"] = { { motion = "dynamic" }, 1 },
  }) do
    it("may give " .. name, function()
      add(NODES, giving(case[1]))
      assert.near(case[2], below(1, 0).point.y, 1e-9)
    end)
  end

  it("may give the node's triangles other materials", function()
    local materials = {}
    for i = 1, 12 do
      materials[i] = "ice"
    end
    local options = giving({ materials = materials })
    options.surfaces = { ice = { traction = 0.5 } }
    add(NODES, options)
    assert.equal("ice", below(1.1, 0.2).material)
    assert.same({ traction = 0.5 }, world:getSurface("a", "ice"))
  end)

  it("is told what is wrong with what it gave", function()
    for message, keys in pairs({
      ['body: unknown key "senser"'] = { senser = true },
      ['body: unknown key "radius"'] = { radius = 1 },
      ["radius: expected"] = { shape = "sphere", radius = -1 },
      ["mass: expected"] = { mass = -1 },
      ["body: expected it to return a table, false or nil, got 3"] = 3,
    }) do
      assert.matches('scene.glb: node "a": ' .. message, refusal(NODES, giving(keys)), 1, true)
    end
    local function same()
      return { id = "same" }
    end
    assert.matches('duplicate id "same"', refusal(NODES, { body = same }))
  end)

  it("may raise anything, as may onFile", function()
    local problem = {}
    local function raise()
      error(problem)
    end
    assert.equal(problem, refusal(NODES, { body = raise }))
    assert.same({ false, problem }, { pcall(world.addLevel, world, "absent.obj", { onFile = raise }) })
  end)

  it("may change the world, or close it", function()
    add(NODES, {
      body = function(node)
        add({ { name = node.name, mesh = CUBE } }, { prefix = "inner/" })
        collectgarbage()
      end,
    })
    assert.same({ "a", "b", "inner/a", "inner/b" }, world:getIds())
    assert.error_matches(function()
      add(NODES, {
        body = function()
          world:close()
        end,
      })
    end, "expected an open world")
  end)
end)

describe("level.remove", function()
  local NODES = { { name = "a", mesh = CUBE }, { name = "b", mesh = CUBE } }

  it("removes the level's bodies, wherever they are, with a dot or a colon", function()
    world:add({ id = "mine", shape = "sphere", radius = 1 })
    local first, second = add(NODES), add(NODES, { prefix = "2" })
    world:setTransform("a", vec(5, 0, 0))
    first.ids[1] = "mine"
    first.remove()
    assert.same({ "2a", "2b", "mine" }, world:getIds())
    assert.same({ true, false }, { first.removed, second.removed })
    second:remove()
    assert.same({ "mine" }, world:getIds())
  end)

  it("leaves what has taken one of its ids", function()
    local level = add(NODES)
    local copy = world:getDefinition("a")
    world:remove("a")
    world:add(copy)
    level.remove()
    assert.same({ "a" }, world:getIds())
  end)

  it("is harmless twice, and after the world has closed", function()
    local first = add(NODES)
    first.remove()
    local second = add(NODES)
    first.remove()
    assert.same({ "a", "b" }, world:getIds())
    world:close()
    second.remove()
    assert.is_true(second.removed)
  end)

  it("is not done by the collector", function()
    add(NODES)
    collectgarbage()
    collectgarbage()
    assert.equal("a", below(0.1, 0.2).id)
  end)
end)
