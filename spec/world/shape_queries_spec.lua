local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Garbage = require("spec.fixtures.garbage")
local Random = require("spec.fuzz.random")
local Space = require("spec.fixtures.space")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local vector, block, refusesAtCall = Space.vector, Bodies.block, Character.refusesAtCall
local ZERO, UP, DOWN, EAST = Space.ZERO, vector(0, 1, 0), vector(0, -1, 0), vector(1, 0, 0)

-- Each reaches 0.5 below its centre.
local BALL = { shape = "sphere", radius = 0.5 }
local CUBE = { shape = "box", size = vector(1, 1, 1) }
local SHAPES = { sphere = BALL, box = CUBE, capsule = { shape = "capsule", radius = 0.25, height = 1 } }

local idsOf = Tables.idsOf

local FORMS = {
  box = function(box)
    return box
  end,
  mesh = Bodies.toMesh,
  hull = function(box)
    local hull = Bodies.toMesh(box)
    hull.shape, hull.indices = "hull", nil
    return hull
  end,
  ["mirrored instance"] = function(box)
    local unit = cc.Shape.new(Bodies.toMesh({ size = vector(1, 1, 1) }))
    box.shape, box.scale, box.size = unit, vector(box.size.x, -box.size.y, box.size.z), nil
    return box
  end,
}

describe("World:raycastAll", function()
  it("lists one hit for each body, nearest first, and starts with raycast's", function()
    local world = Worlds.of({
      Bodies.floor(),
      Bodies.toMesh(block("crate", { -1, 1, -1 }, { 1, 2, 1 })),
      Bodies.ball({ id = "moon", position = vector(0, 5, 0) }),
    })
    local from = vector(0, 9, 0)
    local hits = world:raycastAll(from, DOWN, 20)
    assert.same({ "moon", "crate", "floor" }, idsOf(hits))
    assert.same({ 3, 7, 9 }, { hits[1].distance, hits[2].distance, hits[3].distance })
    assert.same(world:raycast(from, DOWN, 20):toTable(), hits[1]:toTable())
    assert.same({ "moon", "crate" }, idsOf(world:raycastAll(from, DOWN, 8)))
    assert.same({}, world:raycastAll(from, UP, 20))
  end)
end)

for name, shape in pairs(SHAPES) do
  for form, make in pairs(FORMS) do
    describe(("A %s against a %s"):format(name, form), function()
      local world
      before_each(function()
        world = Worlds.of({ make(Bodies.floor(20)) })
      end)

      it("overlaps by its depth, but not where it touches", function()
        local hits = world:overlap(shape, vector(1, 0.4, 2))
        assert.same({ "floor" }, idsOf(hits))
        assert.near(0.1, hits[1].distance, 1e-12)
        Expect.vector(hits[1].normal, UP, 1e-12)
        Expect.vector(hits[1].point, { x = 1, z = 2 }, 0.5)
        assert.near(0, hits[1].point.y, 1e-12)
        assert.same({}, world:overlap(shape, vector(1, 0.5, 2)))
      end)

      it("sweeps to the first touch", function()
        local hit = world:sweep(shape, vector(1, 3, 2), nil, DOWN * 7, 9)
        assert.equal("floor", hit.id)
        assert.near(2.5, hit.distance, 1e-12)
        Expect.vector(hit.normal, UP, 1e-12)
        assert.is_nil(world:sweep(shape, vector(1, 3, 2), nil, DOWN, 2.4))
      end)

      it("does not hit what it slides along or leaves", function()
        assert.is_nil(world:sweep(shape, vector(-15, 0.5, 0), nil, EAST, 30))
        assert.is_nil(world:sweep(shape, vector(0, 0.5, 0), nil, UP, 9))
        assert.is_nil(world:sweep(shape, vector(0, 0.4, 0), nil, UP, 9))
        assert.equal(0, world:sweep(shape, vector(0, 0.5, 0), nil, DOWN, 9).distance)
        assert.equal(0, world:sweep(shape, vector(0, 0.4, 0), nil, DOWN, 1e-4).distance)
        assert.is_nil(world:sweep(shape, vector(0, 0.4, 0), nil, DOWN, 0))
      end)

      it("hits at once from inside, with the way out", function()
        for _, distance in ipairs({ 0, 9 }) do
          local hit = world:sweep(shape, ZERO, nil, UP, distance)
          assert.equal(0, hit.distance)
          Expect.vector(hit.normal, UP, 1e-12)
        end
      end)

      it("overlaps a sensor that it is wholly inside, with the way out", function()
        local turn = Space.rotation("x", 130) * Space.rotation("y", 20)
        world = Worlds.of({ make(Bodies.box("pool", vector(20, 6, 20), ZERO, { sensor = true, rotation = turn })) })
        local hits = world:overlap(shape, turn:apply(vector(3, -1, 2)), turn, { sensors = true })
        assert.same({ "pool" }, idsOf(hits))
        assert.near(2.5, hits[1].distance, 1e-9)
        Expect.vector(hits[1].normal, turn:apply(DOWN), 1e-9)
        Expect.vector(hits[1].point, turn:apply(vector(3, -3, 2)), 1e-6)
        assert.same({}, world:overlap(shape, turn:apply(vector(3, -4, 2)), turn, { sensors = true }))
      end)

      it("meets a one-way one as the filter says, with any up", function()
        for _, turn in ipairs({ Space.UNTURNED, Space.rotation("x", 130) * Space.rotation("y", 20) }) do
          world = Worlds.of({ make(Bodies.box("shelf", vector(8, 2, 8), ZERO, { oneWay = true, rotation = turn })) })
          local function meets(oneWay)
            local filter = { oneWay = oneWay, up = turn:apply(UP) }
            local function sweeps(from, way)
              return world:sweep(shape, turn:apply(from), turn, turn:apply(way), 20, filter) ~= nil
            end
            return {
              sweeps(vector(0, 5, 0), DOWN),
              sweeps(vector(0, 1.5, 0), DOWN),
              sweeps(vector(4.1, 5, 0), DOWN),
              #world:raycastAll(turn:apply(UP * 5), turn:apply(DOWN), 20, filter) > 0,
              sweeps(vector(0, -5, 0), UP),
              sweeps(vector(-9, 0.9, 0), EAST),
              sweeps(vector(0, 0.2, 0), DOWN),
              sweeps(vector(-3, 1.4, -1), vector(1, -0.01, 0)),
              #world:overlap(shape, turn:apply(UP), turn, filter) > 0,
            }
          end
          assert.same({ true, true, true, true, true, true, true, true, true }, meets("solid"))
          assert.same({ true, true, true, true, false, false, false, false, false }, meets("top"))
          assert.same({ false, false, false, false, false, false, false, false, false }, meets("none"))
        end
      end)
    end)
  end
end

describe("World:overlap and World:sweep", function()
  local world
  before_each(function()
    world = Worlds.of({ Bodies.floor() })
  end)

  local function drop(shape, rotation, filter)
    return world:sweep(shape, vector(0, 9, 0), rotation, DOWN, 20, filter)
  end

  it("turn the shape about its centre", function()
    assert.near(9 - math.sqrt(0.5), drop(CUBE, Space.rotation("z", 45)).distance, 1e-12)
    assert.near(8.75, drop(SHAPES.capsule, { x = 3, y = 0, z = 0, w = 3 }).distance, 1e-12)
    assert.near(math.sqrt(0.5) - 0.6, world:overlap(CUBE, UP * 0.6, Space.rotation("z", 45))[1].distance, 1e-12)
  end)

  it("take a Shape, a scaled box and a body's definition", function()
    for _, shape in pairs(SHAPES) do
      assert.same(drop(shape):toTable(), drop(cc.Shape.new(shape)):toTable())
      assert.same(drop(shape):toTable(), drop(cc.Shape.start(shape)):toTable())
    end
    assert.equal(8, drop({ shape = "box", size = CUBE.size, scale = 2 }).distance)
    assert.equal(8, drop({ shape = cc.Shape.new(SHAPES.capsule), scale = -2 }).distance)
    assert.equal(7.5, drop({ shape = cc.Shape.new(CUBE), scale = vector(1, -3, 1) }).distance)
    world:add(Bodies.box("plank", vector(4, 1, 1), EAST * 20, { rotation = Space.rotation("z", 90) }))
    assert.near(7, drop(world:getDefinition("plank")).distance, 1e-12)
    assert.equal(8.5, drop(world:getDefinition("plank"), Space.UNTURNED).distance)
  end)

  it("put the point in the middle of a face that lies flat", function()
    world:add(block("table", { 0.25, 0, -5 }, { 5, 1, 5 }))
    Expect.vector(drop(CUBE).point, vector(0.375, 1, 0), 1e-12)
  end)

  it("meet an edge with an edge", function()
    world:add(Bodies.box("ridge", vector(1, 1, 9), UP * 2, { rotation = Space.rotation("z", 45) }))
    local hit = drop(CUBE, Space.rotation("x", 45))
    assert.near(7 - math.sqrt(2), hit.distance, 1e-12)
    Expect.vector(hit.point, UP * (2 + math.sqrt(0.5)), 1e-12)
    Expect.vector(hit.normal, UP, 1e-12)
  end)

  it("find the way out of the very middle", function()
    world = Worlds.of({
      Bodies.ball({ id = "ball" }),
      Bodies.box("box", vector(2, 2, 2), ZERO),
      { id = "can", shape = "cylinder", radius = 1, height = 6 },
      { id = "pill", shape = "capsule", radius = 1, height = 6 },
    })
    for _, shape in ipairs({ BALL, CUBE }) do
      local hits = world:overlap(shape, ZERO)
      assert.same({ "ball", "box", "can", "pill" }, idsOf(hits))
      for _, hit in ipairs(hits) do
        assert.near(1.5, hit.distance, 1e-12)
        assert.same({}, Worlds.of({ world:getDefinition(hit.id) }):overlap(shape, Space.copy(hit.normal) * 1.5))
      end
    end
  end)

  it("find no inside to a solid mesh, nor to a sensor that is open", function()
    local tent = { shape = "mesh", vertices = { -9, 0, -9, 9, 0, -9, 0, 9, 0, 0, 0, 9 }, sensor = true }
    tent.indices = { 1, 2, 3, 2, 4, 3, 4, 1, 3 }
    world = Worlds.of({ Bodies.toMesh(Bodies.box("room", vector(20, 20, 20), ZERO)), tent })
    assert.same({}, world:overlap(BALL, UP * 2, nil, { sensors = true }))
  end)

  it("name the triangle that is landed on, and its material", function()
    local crate = Bodies.toMesh(block("crate", { 0, 0, -1 }, { 2, 1, 1 }))
    crate.materials = {}
    for i = 1, 12 do
      crate.materials[i] = (i == 7 or i == 8) and "lid" or "side"
    end
    world:add(crate)
    local shot = world:raycastAll(vector(1, 9, 0), DOWN, 9)
    for _, hit in ipairs({ drop(CUBE), world:overlap(CUBE, UP * 1.4)[1], shot[1] }) do
      assert.equal("lid", hit.material)
      assert.equal("lid", crate.materials[hit.triangle])
    end
    assert.is_nil(drop(CUBE, nil, { ignore = { crate = true } }).triangle)
  end)

  it("obey the filter, and see characters but no disabled body", function()
    world:add(block("shelf", { -5, 2, -5 }, { 5, 3, 5 }, { group = 2, mask = 4 }))
    world:add(block("mist", { -5, 4, -5 }, { 5, 5, 5 }, { sensor = true }))
    world:add(block("ghost", { -5, 6, -5 }, { 5, 7, 5 }, { enabled = false }))
    cc.Simulation.new({ world = world }):spawn({ id = "hero" })
    for filter, seen in pairs({
      [{}] = { "shelf", "hero", "floor" },
      [{ sensors = true }] = { "mist", "shelf", "hero", "floor" },
      [{ mask = -3, ignore = { hero = true } }] = { "floor" },
      [{ group = 1, ignore = { floor = true } }] = { "hero" },
    }) do
      assert.equal(seen[1], drop(BALL, nil, filter).id)
      assert.same(seen, idsOf(world:raycastAll(UP * 9, DOWN, 20, filter)))
      table.sort(seen)
      assert.same(seen, idsOf(world:overlap({ shape = "sphere", radius = 9 }, ZERO, nil, filter)))
    end
  end)

  it("break ties the same way whatever the order of adding", function()
    local forward, backward = Worlds.of({}), Worlds.of({})
    for i = 1, 20 do
      forward:add(block("twin" .. i, { -1, -1, -1 }, { 1, 0, 1 }))
      backward:add(block("twin" .. 21 - i, { -1, -1, -1 }, { 1, 0, 1 }))
    end
    assert.equal(forward:sweep(CUBE, UP, nil, DOWN, 9).id, backward:sweep(CUBE, UP, nil, DOWN, 9).id)
    assert.same(idsOf(forward:raycastAll(UP, DOWN, 9)), idsOf(backward:raycastAll(UP, DOWN, 9)))
  end)

  it("list every ball that a sum of radii says they reach", function()
    local random, balls = Random.new(3), {}
    local function anywhere()
      return vector(random:between(-9, 9), random:between(-9, 9), random:between(-9, 9))
    end
    world = Worlds.of({})
    for _ = 1, 2000 do
      local position = anywhere()
      balls[world:add(Bodies.ball({ position = position }))] = position
    end
    for radius = 1, 19, 3 do
      local centre, reached = anywhere(), {}
      local hits = world:overlap({ shape = "sphere", radius = radius }, centre)
      for _, id in ipairs(world:getIds()) do
        local depth = radius + 1 - (balls[id] - centre):length()
        if depth > 6e-4 then
          reached[#reached + 1] = id
          Expect.near("depth", hits[#reached].distance, depth, 1e-9)
        end
      end
      assert.same(reached, idsOf(hits))
    end
  end)

  it("give whole hits while finalizers remove the bodies", function()
    local ids = {}
    local function removeOne()
      local id = table.remove(ids)
      return id and world:remove(id)
    end
    for i = 1, 400 do
      ids[i] = world:add(Bodies.ball({ id = ("ball %03d"):format(i), position = UP * 5 }))
    end
    while #ids > 0 do
      for _ = 1, 20 do
        Garbage.onCollection(removeOne)
      end
      for i, hit in ipairs(world:overlap(BALL, UP * 5)) do
        Expect.that(hit.id == ("ball %03d"):format(i), "hit %d is %s", i, hit.id)
      end
    end
  end)

  it("refuse bad arguments by name", function()
    local released = cc.Shape.new(BALL)
    released:release()
    for message, arguments in pairs({
      ["shape: expected a definition or a Shape, got nil"] = { nil, ZERO },
      ["shape: expected a sphere, a box or a capsule, got a mesh"] = { { shape = "mesh", file = "absent.glb" }, ZERO },
      ["a capsule, got a cylinder"] = { cc.Shape.new({ shape = "cylinder", radius = 1, height = 1 }), ZERO },
      ["released"] = { released, ZERO },
      ['did you mean "radius"?'] = { { shape = "sphere", raduis = 1 }, ZERO },
      ["radius: expected"] = { { shape = "sphere", radius = -1 }, ZERO },
      ["height: expected at least twice"] = { { shape = "capsule", radius = 1, height = 1 }, ZERO },
      ["scale: expected"] = { { shape = cc.Shape.new(BALL), scale = vector(1, 2, 1) }, ZERO },
      ["position: expected"] = { BALL },
      ["position.x: expected"] = { BALL, EAST * 2e6 },
      ["rotation: expected"] = { BALL, ZERO, { x = 0, y = 0, z = 0, w = 0 } },
      ['filter: unknown key "masks"'] = { BALL, ZERO, nil, { masks = 1 } },
    }) do
      refusesAtCall(function()
        world:overlap(arguments[1], arguments[2], arguments[3], arguments[4])
      end, message)
      refusesAtCall(function()
        world:sweep(arguments[1], arguments[2], arguments[3], DOWN, 1, arguments[4])
      end, message)
    end
    refusesAtCall(function()
      world:sweep(BALL, ZERO, nil, ZERO, 1)
    end, "direction: expected")
    refusesAtCall(function()
      world:raycastAll(ZERO, DOWN, -1)
    end, "distance: expected")
  end)
end)
