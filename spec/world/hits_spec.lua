local Bodies = require("spec.fixtures.bodies")
local Ceiling = require("characterController.movement.ceiling")
local Character = require("spec.fixtures.character")
local Ground = require("characterController.movement.ground")
local Materials = require("spec.fixtures.materials")
local Random = require("spec.fuzz.random")
local Scenario = require("spec.fixtures.resolver.scenario")
local Velocity = require("characterController.movement.velocity")
local Walls = require("characterController.movement.walls")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local vector = Character.vector
local DOWN, AHEAD = vector(0, -1, 0), vector(0, 0, -1)
local CONFIG = Scenario.configOf("default")

local function named(hit)
  return { hit.triangle, hit.material }
end

--- The first strip has no area, so the world drops its triangles.
local function room()
  return Materials.strips({
    { "none", 9, 9 },
    { "stone", 2, -2 },
    { "brick", -2, -2, 0, 2.2 },
    { "plaster", -2, 2, 2.2, 2.2 },
    { "scree", 2, 4, 0, 5 },
  })
end

describe("the triangle and the material of a hit", function()
  local world, state, at
  before_each(function()
    world, at = Worlds.of({ room() }), vector(-19, 0, 0)
    state = { world = world, grounded = true }
  end)

  it("are in those of a resolve", function()
    local ground, wall =
      select(7, Velocity.resolve(vector(-19, 0, -1.6), vector(0, 0, 0), vector(0, 0, -9), CONFIG, state, 0.1))
    assert.same({ { 3, "stone" }, { 5, "brick" } }, { named(ground), named(wall) })
    local ceiling = select(9, Velocity.resolve(at, vector(0, 9, 0), vector(0, 0, 0), CONFIG, state, 0.1))
    assert.same({ 7, "plaster" }, named(ceiling))
  end)

  it("are in those of the probes", function()
    assert.same({ 3, "stone" }, named(Ground.cast(at, CONFIG, state)))
    assert.same({ 4, "stone" }, named(Ground.cast(vector(15, 0, 0), CONFIG, state)))
    assert.same({ 5, "brick" }, named(Walls.cast(at, AHEAD, 5, CONFIG, state)))
    assert.same({ 7, "plaster" }, named(Ceiling.cast(at, 1, CONFIG, state)))
  end)

  it("are in those of a capsule's sweep and overlap", function()
    assert.same({ 5, "brick" }, named(world:sweepCapsule(vector(-15, 0.1, 0), 0.3, 1, AHEAD, 5)))
    assert.same({ 4, "stone" }, named(world:overlapCapsule(vector(15, -0.1, 0), 0.3, 1)))
  end)

  it("are in a character's ground, wall and contacts, and come back with a snapshot", function()
    local sim = cc.Simulation.new({ world = world })
    local hero = sim:spawn({ position = at })
    assert.same({ 3, "stone" }, named(hero.ground))
    hero.input:setMove(0, 1)
    Character.wait(hero, 1)
    local snapshot = sim:snapshot()
    hero:teleport(vector(15, 0, 0))
    assert.same({ 4, "stone" }, named(hero.ground))
    sim:restore(snapshot)
    assert.same(
      { { 3, "stone" }, { 5, "brick" }, { 3, "stone" } },
      { named(hero.ground), named(hero.wall), named(hero:getContacts()[1]) }
    )
  end)

  it("are in the ground of one who slides", function()
    local hero = cc.Simulation.new({ world = world }):spawn({ position = vector(-15, 4, 3.2) })
    repeat
      hero.sim:tick()
    until hero.ground
    assert.same({ "sliding", 9, "scree" }, { hero.mode, hero.ground.triangle, hero.ground.material })
  end)

  it("are in the touch of a mesh that moves into a character", function()
    local door = Materials.strips({ { "oak", -1, -1, -1, 9 } }, { id = "door", motion = "kinematic" })
    local hero = Character.among({ Bodies.floor(), door })
    local heard = Materials.listen(hero, "touched")
    hero.sim.world:setVelocity("door", vector(0, 0, 2))
    Character.wait(hero, 0.5)
    assert.same({ "door", "oak" }, { heard[2].id, heard[2].material })
    assert.same({ 1, "oak" }, named(hero:getContacts()[1]))
  end)

  it("show in toTable, pairs and tostring, outlive the world, and leave unpack as it is", function()
    local hit, seen = Ground.cast(at, CONFIG, state), {}
    world:close()
    for key, value in cc.pairs(hit) do
      seen[key] = value
    end
    assert.same({ { 3, "stone" }, { 3, "stone" } }, { named(hit:toTable()), named(seen) })
    assert.matches('distance 0, triangle 3, material "stone"$', tostring(hit))
    assert.equal(8, select("#", hit:unpack()))
  end)

  it("have room for the longest id and name", function()
    local id, name = ("i"):rep(255), ("m"):rep(255)
    local hit = Worlds.of({ Materials.strips({ { name, 1, -1 } }, { id = id }) }):raycast(vector(9, 1, 0), DOWN, 2)
    assert.same({ id, name }, { hit.id, hit.material })
    assert.matches(id .. '".*"' .. name .. '"$', tostring(hit))
  end)

  it("are nil on a box and a hull, and the material is on a triangle that has none", function()
    local hull = { shape = "hull", vertices = { -9, 0, -9, 9, 0, -9, 0, 0, 9, 0, -1, 0 } }
    assert.same({}, named(Character.among({ Bodies.floor() }).ground))
    assert.same({}, named(Character.among({ hull }).ground))
    local bare = Character.among({ Materials.strips({ { false, 1, -2 }, { "stone", -2, -3 } }) }).ground
    assert.same({ 1 }, named(bare))
    assert.matches("triangle 1$", tostring(bare))
  end)
end)

describe("the triangle under a character", function()
  it("is the one that holds its point of contact, in motion and at rest, all over a heightfield", function()
    local random, heights = Random.new(7), {}
    for i = 1, 41 * 41 do
      heights[i] = random:between(0, 0.1)
    end
    local hero = Character.among(
      { { shape = "heightfield", heights = heights, columns = 41, cellSize = 0.5 } },
      { position = vector(0, 0.2, 0) }
    )
    Character.wait(hero, 0.5)
    local compared = 0
    for step = 1, 200 do
      hero.input:setLook(step * 9, 0)
      hero.input:setMove(0, 1)
      Character.wait(hero, 3 / 60)
      local moving = hero.ground
      hero.input:setMove(0, 0)
      hero.sim:tick()
      assert.equal(moving.triangle, hero.ground.triangle)
      local point, around = moving.point, {}
      for turn = 0, 35 do
        local from = vector(point.x + 1e-3 * math.cos(turn), 1, point.z + 1e-3 * math.sin(turn))
        around[hero.sim.world:raycast(from, DOWN, 2, { ignore = { [hero.id] = true } }).triangle] = true
      end
      compared = compared + (around[moving.triangle] and 1 or 0)
    end
    assert.equal(200, compared)
  end)

  for name, drop in pairs({ seam = 0, ridge = 2 }) do
    it("stays the same all along a sloping " .. name, function()
      local vertices = { 0, 0, 3, 0, 4, -20, -9, -drop, 3, 9, -drop, 3 }
      local mesh =
        { shape = "mesh", vertices = vertices, indices = { 1, 2, 3, 1, 4, 2 }, materials = { "left", "right" } }
      mesh.rotation = { x = 0, y = math.sin(math.rad(15)), z = 0, w = math.cos(math.rad(15)) }
      local hero = Character.among({ mesh }, { position = vector(0, 0.6, 0), yaw = 30 })
      Character.wait(hero, 0.5)
      hero.input:setMove(0, 1)
      for _ = 1, 60 do
        hero.sim:tick()
        assert.equal("left", hero.ground.material)
      end
    end)
  end

  it("is the one that its hit is on, in a gully where the foot touches two", function()
    local gully = Materials.strips({ { "near", 3, 0, 1, 0 }, { "far", 0, -3, 0, 1 } })
    local hero = Character.among({ gully }, { position = vector(0, 0.1, 0) })
    Character.wait(hero, 0.3)
    for tick = 1, 60 do
      hero.input:setMove(1, tick % 20 < 10 and 1e-6 or -1e-6)
      hero.sim:tick()
      assert.equal(hero.ground.point.z > 0 and "near" or "far", hero.ground.material)
    end
  end)

  it("is the one beneath its axis a tenth of a millimetre from a seam", function()
    local hero = Character.among({ Materials.strips({ { "near", 5, 0 }, { "far", 0, -5 } }) })
    for z, material in pairs({ [1e-4] = "near", [-1e-4] = "far" }) do
      hero:teleport(vector(0, 0, z))
      hero.sim:tick()
      assert.equal(material, hero.ground.material)
    end
  end)

  it("is the first of many that lie on one another, which are more than one gathering holds", function()
    local layers = {}
    for i = 1, 300 do
      layers[i] = { "layer" .. i, 5, -5, 0, 1 }
    end
    local hero = Character.among({ Materials.strips(layers) }, { position = vector(-9, 0.6, 0) })
    Character.wait(hero, 0.3)
    assert.same({ 1, "layer1" }, named(hero.ground))
  end)
end)
