local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local vector, with, refuses = Character.vector, Tables.with, Character.refuses
local DOWN, TURN = vector(0, -1, 0), { x = 0.1, y = 0.7, z = 0.2, w = 0.6 }

--- A wedge that is alike in no mirror.
local POINTS = { 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 3, 1, 0.75, 1 }
local GEOMETRY = {
  box = { shape = "box", size = vector(1, 2, 3) },
  hull = { shape = "hull", vertices = POINTS },
  mesh = { shape = "mesh", vertices = POINTS, indices = { 1, 3, 2, 1, 2, 4, 1, 4, 3, 2, 3, 5, 3, 4, 5, 4, 2, 5 } },
  sphere = Bodies.ball(),
  capsule = { shape = "capsule", radius = 0.5, height = 2 },
  cylinder = { shape = "cylinder", radius = 0.5, height = 2 },
  heightfield = { shape = "heightfield", heights = { 0, 1, 0, 2 }, columns = 2, cellSize = 2 },
}

local function geometry(kind, more)
  return with(with({}, GEOMETRY[kind]), more)
end

local function baked(kind, scale)
  if kind == "box" then
    return geometry(kind, { size = vector(math.abs(scale.x), 2 * math.abs(scale.y), 3 * math.abs(scale.z)) })
  end
  local vertices = {}
  for i, value in ipairs(POINTS) do
    vertices[i] = value * scale[({ "z", "x", "y" })[i % 3 + 1]]
  end
  return geometry(kind, { vertices = vertices })
end

local function signedVolume(vertices, indices)
  local sum = 0
  for i = 1, #indices, 3 do
    local a, b, c = 3 * indices[i] - 3, 3 * indices[i + 1] - 3, 3 * indices[i + 2] - 3
    for axis = 0, 2 do
      local u, v = (axis + 1) % 3 + 1, (axis + 2) % 3 + 1
      sum = sum + vertices[a + axis + 1] * (vertices[b + u] * vertices[c + v] - vertices[b + v] * vertices[c + u])
    end
  end
  return sum / 6
end

--- Casts the same rays and capsules at two worlds, and returns how many of the rays hit.
local function assertAlike(expected, actual)
  local hits = 0
  for i = 1, 200 do
    local from = vector(9 * math.sin(i), 9 * math.cos(i * 1.7), 9 * math.sin(i * 2.3))
    local way = vector(math.sin(i * 5) - from.x, math.cos(i * 7) - from.y, math.sin(i * 11) - from.z)
    local wanted, got = expected:raycast(from, way, 30), actual:raycast(from, way, 30)
    assert.equal(wanted == nil, got == nil)
    if wanted then
      hits = hits + 1
      assert.near(wanted.distance, got.distance, 1e-9)
      assert.near(wanted.normal.y, got.normal.y, 1e-9)
      assert.equal(wanted.triangle, got.triangle)
    end
    wanted, got = expected:sweepCapsule(from, 0.3, 1, way, 30), actual:sweepCapsule(from, 0.3, 1, way, 30)
    assert.near(wanted and wanted.distance or -1, got and got.distance or -1, 1e-4)
  end
  return hits
end

local function grid(cells)
  local heights = {}
  for i = 1, cells * cells do
    heights[i] = i % 7 / 10
  end
  return { shape = "heightfield", heights = heights, columns = cells, cellSize = 1 }
end

describe("Shape", function()
  for _, make in ipairs({ "new", "start" }) do
    for kind in pairs(GEOMETRY) do
      it(("%s makes a %s for bodies of several worlds"):format(make, kind), function()
        local shape = cc.Shape[make](geometry(kind))
        for _, position in ipairs({ vector(0, 0, 0), vector(0.5, -0.25, 0) }) do
          local pose = { position = position, rotation = TURN }
          local own, shared = Worlds.of({ geometry(kind, pose) }), Worlds.of({ with({ shape = shape }, pose) })
          assert.is_true(assertAlike(own, shared) > 10)
        end
        assert.is_true(shape:isReady())
        assert.same(geometry(kind), shape:getDefinition())
      end)
    end

    it(make .. " copies what it is given", function()
      local definition = grid(200)
      local shape = cc.Shape[make](definition)
      for i = 1, #definition.heights do
        definition.heights[i] = 9
      end
      assert.same(grid(200), shape:getDefinition())
    end)

    for problem, definition in pairs({
      ['definition: unknown key "position"'] = geometry("box", { position = vector(0, 0, 0) }),
      ['definition: unknown key "radius" for a box'] = geometry("box", { radius = 1 }),
      ["shape: expected the name of a kind of shape"] = { shape = cc.Shape.new(geometry("box")) },
      ["indices: expected from 1 to"] = geometry("mesh", { indices = {} }),
      ["surfaces.ice.traction: expected 0 or more"] = geometry("mesh", { surfaces = { ice = { traction = -1 } } }),
      ["definition: expected a table"] = "box",
    }) do
      it(make .. " refuses with " .. problem, function()
        refuses(function()
          cc.Shape[make](definition)
        end, problem)
      end)
    end
  end

  it("tells of a fault that the other thread found, and adds nothing", function()
    local world, shape = cc.World.new(), cc.Shape.start(geometry("mesh", { indices = { 1, 1, 2 } }))
    refuses(function()
      world:add({ shape = shape })
    end, "indices: expected a triangle with area")
    assert.same({ true, "indices: expected a triangle with area, got none among 1" }, { shape:isReady() })
    assert.same({}, world:getIds())
  end)

  it("becomes ready without being added", function()
    local shape = cc.Shape.start(grid(100))
    repeat
    until shape:isReady()
    assert.equal("#1", Worlds.of({ { shape = shape } }):raycast(vector(0, 5, 0), DOWN, 9).id)
  end)

  it("may be dropped or released while it is being built", function()
    cc.Shape.start(grid(300))
    collectgarbage()
    local shape = cc.Shape.start(grid(300))
    shape:release()
    assert.matches("released", tostring(shape))
  end)

  it("is collected once it is dropped, though it was started and never asked", function()
    local seen = setmetatable({}, { __mode = "v" })
    seen.shape = cc.Shape.start(grid(20))
    collectgarbage()
    assert.is_nil(seen.shape)
  end)

  it("lasts for its bodies once it is released, and is refused from then on", function()
    local shape = cc.Shape.new(geometry("box"))
    local world = Worlds.of({ { id = "a", shape = shape } })
    shape:release()
    shape:release()
    collectgarbage()
    assert.equal(4, world:raycast(vector(0, 5, 0), DOWN, 9).distance)
    assert.same(geometry("box"), world:getDefinition("a").shape:getDefinition())
    refuses(function()
      world:add({ shape = shape })
    end, "shape: expected a shape, got one that was released")
  end)

  it("does not pile up when a script drops large ones and makes no other garbage", function()
    local definition, alive = grid(501), setmetatable({}, { __mode = "k" })
    collectgarbage()
    local function setPause(pause)
      return _VERSION == "Lua 5.5" and collectgarbage("param", "pause", pause) or collectgarbage("setpause", pause)
    end
    local pause = setPause(1000)
    finally(function()
      setPause(pause)
    end)
    collectgarbage()
    for _ = 1, 10 do
      alive[cc.Shape.new(definition)] = true
    end
    collectgarbage("stop")
    local kept = 0
    for shape in pairs(alive) do
      kept = kept + (tostring(shape):find("released") and 0 or 1)
    end
    collectgarbage("restart")
    assert.is_true(kept < 10)
  end)

  it("is what the definition of its bodies names", function()
    local shape = cc.Shape.new(geometry("mesh"))
    local world = Worlds.of({ { id = "a", shape = shape, scale = vector(1, -2, 3), rotation = TURN } })
    local body = world:getDefinition("a")
    assert.equal(shape, body.shape)
    assert.same(vector(1, -2, 3), body.scale)
    assert.same({ world:getTriangles("a") }, { Worlds.of({ body }):getTriangles("a") })
  end)
end)

describe("a body's scale", function()
  for _, kind in ipairs({ "box", "hull", "mesh" }) do
    for _, scale in ipairs({ vector(2, 0.5, 1.5), vector(-1, 1, 1), vector(-2, -0.7, 1), vector(-1.5, -1.5, -1.5) }) do
      it(("of (%g, %g, %g) makes a %s as if it were baked in"):format(scale.x, scale.y, scale.z, kind), function()
        local expected = Worlds.of({ with(baked(kind, scale), { rotation = TURN }) })
        local volume = signedVolume(Worlds.of({ geometry(kind) }):getTriangles("#1"))
        for _, body in ipairs({
          geometry(kind, { scale = scale }),
          { shape = cc.Shape.new(geometry(kind)), scale = scale },
          { shape = cc.Shape.new(geometry(kind, { scale = scale })) },
          {
            shape = cc.Shape.new(geometry(kind, { scale = -2 })),
            scale = vector(-scale.x / 2, -scale.y / 2, -scale.z / 2),
          },
        }) do
          local world = Worlds.of({ with(body, { rotation = TURN }) })
          assert.is_true(assertAlike(expected, world) > 10)
          assert.is_true(assertAlike(expected, Worlds.of({ world:getDefinition("#1") })) > 10)
          -- Its triangles still face outward.
          assert.near(volume * math.abs(scale.x * scale.y * scale.z), signedVolume(world:getTriangles("#1")), 1e-9)
        end
      end)
    end
  end

  for kind, case in pairs({
    sphere = { -2, { radius = 2 } },
    capsule = { 2, { radius = 1, height = 4 } },
    cylinder = { vector(3, -0.5, 3), { radius = 1.5, height = 1 } },
    heightfield = { vector(2, -1, 2), { heights = { 0, -1, 0, -2 }, cellSize = 4 } },
  }) do
    it("resizes a shared " .. kind, function()
      local expected = Worlds.of({ geometry(kind, case[2]) })
      local world = Worlds.of({ { shape = cc.Shape.new(geometry(kind)), scale = case[1] } })
      assert.is_true(assertAlike(expected, world) > 10)
      assert.near(signedVolume(expected:getTriangles("#1")), signedVolume(world:getTriangles("#1")), 1e-9)
    end)
  end

  it("is along the body's axes, after up", function()
    local world = Worlds.of({
      {
        shape = "mesh",
        vertices = { 0, 0, 1, 1, 0, 1, 0, 1, 1 },
        indices = { 1, 2, 3 },
        up = "z",
        scale = vector(2, 3, 4),
      },
    })
    assert.same({ 0, 3, 0, 2, 3, 0, 0, 3, -4 }, (world:getTriangles("#1")))
  end)

  for _, scale in ipairs({ 1e-6, 1e5 }) do
    it("of " .. scale .. " loses no triangle far from the origin", function()
      local size = scale < 1 and 1e5 or 1e-5
      local sheet =
        { shape = "mesh", vertices = { -size, 0, -size, size, 0, -size, 0, 0, size }, indices = { 1, 2, 3 } }
      local world = Worlds.of({ { shape = cc.Shape.new(sheet), scale = scale, position = vector(9e5, 9e5, 9e5) } })
      assert.near(1, world:raycast(vector(9e5, 9e5 + 1, 9e5), DOWN, 2).distance, 1e-9)
      assert.near(1, world:sweepCapsule(vector(9e5, 9e5 + 1, 9e5), 0.3, 1, DOWN, 2).distance, 1e-3)
    end)
  end

  for problem, body in pairs({
    ["scale: expected no part that is 0"] = geometry("box", { scale = vector(1, 0, 1) }),
    ["scale.y: expected a finite number"] = geometry("mesh", { scale = vector(1, 0 / 0, 1) }),
    ['scale: expected a vector or a finite number other than 0, got "2"'] = geometry("hull", { scale = "2" }),
    ['unknown key "scale" for a sphere'] = geometry("sphere", { scale = 2 }),
    ["scale: expected the same size along each axis for a sphere"] = {
      shape = cc.Shape.new(Bodies.ball()),
      scale = vector(1, 2, 1),
    },
    ["scale: expected parts of a size from"] = { shape = cc.Shape.new(geometry("mesh")), scale = 1e-7 },
    ["scale: it takes the shape out of the limits"] = { shape = cc.Shape.new(geometry("hull")), scale = 5e5 },
    ['unknown key "up" for a shared shape'] = { shape = cc.Shape.new(geometry("mesh")), up = "z" },
    ["motion: a mesh cannot be dynamic"] = { shape = cc.Shape.new(geometry("mesh")), motion = "dynamic" },
    ["surfaces: expected a mesh, got a box"] = { shape = cc.Shape.new(geometry("box")), surfaces = { ice = {} } },
  }) do
    it("or its shape is refused with " .. problem, function()
      local world = cc.World.new()
      refuses(function()
        world:add(body)
      end, problem)
      assert.same({}, world:getIds())
    end)
  end
end)
