local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local vector, with, refuses = Character.vector, Tables.with, Character.refuses
local DOWN = vector(0, -1, 0)

local function under(world, x, filter)
  return world:raycast(vector(x, 5, 0.1), DOWN, 9, filter)
end

--- Triangles at x = 0, 2 and 4, after one that has no area.
local function strip(more)
  local vertices = { 0, 0, 0, 1, 0, 0, 0, 0, 1, 2, 0, 0, 3, 0, 0, 2, 0, 1, 4, 0, 0, 5, 0, 0, 4, 0, 1 }
  local indices, materials = { 1, 1, 2, 1, 2, 3, 4, 5, 6, 7, 8, 9 }, { "lost", "ice", false, "mud" }
  return with({ shape = "mesh", vertices = vertices, indices = indices, materials = materials }, more)
end

describe("a body's user", function()
  it("comes back as a copy, of any plain data", function()
    local function data()
      return { worth = 5, share = 0.5, name = "a\0b", on = false, { 1, { 2 } }, [2.5] = {}, [true] = 1 / 0 }
    end
    local given = data()
    local world =
      Worlds.of({ Bodies.ball({ user = given }), Bodies.ball({ user = "coin" }), Bodies.ball({ user = false }) })
    given.worth, world:getUser("#1")[1][2] = 6, nil
    assert.same({ data(), "coin", false }, { world:getUser("#1"), world:getUser("#2"), world:getUser("#3") })
    assert.equal("5", tostring(world:getUser("#1").worth))
    assert.same(data(), world:getDefinition("#1").user)
    assert.is_nil(world:getUser(world:add(Bodies.ball())))
  end)

  local loop, wide = {}, { 1 }
  loop.self = loop
  for _ = 1, 30 do
    wide = { wide, wide }
  end
  for problem, user in pairs({
    ["user.doors[2]: expected plain data"] = { doors = { 1, print } },
    ["user: expected keys that are strings, numbers or booleans, got table"] = { [{}] = 1 },
    ["none inside itself"] = loop,
    ["expected at most 100000 entries in all"] = wide,
    ["user: expected less than 16777216 bytes"] = { ("x"):rep(2 ^ 23), ("y"):rep(2 ^ 23) },
  }) do
    it("is refused with " .. problem, function()
      local world = cc.World.new()
      refuses(function()
        world:add(Bodies.ball({ user = user }))
      end, problem)
      assert.same({}, world:getIds())
    end)
  end
end)

describe("a mesh's materials", function()
  it("name the triangles as they were given, also through a definition", function()
    local first = Worlds.of({ strip() })
    for _, world in ipairs({
      first,
      Worlds.of({ first:getDefinition("#1") }),
      Worlds.of({ { shape = cc.Shape.new(strip()) } }),
    }) do
      local seen = {}
      for _, x in ipairs({ 0.1, 2.1, 4.1 }) do
        seen[#seen + 1] = { under(world, x).triangle, under(world, x).material }
      end
      assert.same({ { 2, "ice" }, { 3 }, { 4, "mud" } }, seen)
    end
    assert.same(strip().materials, first:getDefinition("#1").materials)
  end)

  it("take their surface from the body, then from its shape, and else have the body's own", function()
    local shape = cc.Shape.new(strip({ surfaces = { ice = { traction = 0.1 }, mud = { traction = 0.2 } } }))
    local world = Worlds.of({ { shape = shape, surfaces = { mud = { bounce = 3 } }, surface = { traction = 4 } } })
    assert.same({ traction = 0.1 }, world:getSurface("#1", "ice"))
    assert.same({ bounce = 3 }, world:getSurface("#1", "mud"))
    assert.same({ traction = 4 }, world:getSurface("#1", "lava"))
    assert.same({ traction = 4 }, world:getSurface("#1"))
    assert.same({ mud = { bounce = 3 } }, world:getDefinition("#1").surfaces)
  end)

  for problem, change in pairs({
    ["materials: expected one for each of the 4 triangles, got 1"] = { materials = { "ice" } },
    ["materials[2]: expected a name, or false for none, got 3"] = { materials = { "a", 3, "a", "a" } },
    ["materials: expected a non-empty string"] = { materials = { "a", "", "a", "a" } },
    ["materials: expected a material's name of 1 to 255 bytes, got 256"] = {
      materials = { "a", ("a"):rep(256), "a", "a" },
    },
    ['surfaces.ice: unknown key "tracton"; did you mean "traction"?'] = { surfaces = { ice = { tracton = 1 } } },
    ["surfaces: a material: expected a non-empty string, got 1"] = { surfaces = { {} } },
  }) do
    it("are refused with " .. problem, function()
      refuses(function()
        cc.World.new():add(strip(change))
      end, problem)
    end)
  end
end)

describe("changing a body in place", function()
  local world
  before_each(function()
    world = Worlds.of({ Bodies.floor(), Bodies.sensor("pool", { 9, 0, 9 }, { 11, 1, 11 }, { swim = true }) })
  end)

  local function dropCrate(height)
    return world:add(Bodies.box("crate", vector(1, 1, 1), vector(0, height, 0), { motion = "dynamic" }))
  end

  it("replaces a surface or a volume whole, or takes it away", function()
    world:setSurface("floor", { traction = 0.5 })
    world:setSurface("floor", { conveyor = vector(1, 0, 0) })
    world:setVolume("pool", { climb = true })
    assert.same({ conveyor = vector(1, 0, 0) }, world:getSurface("floor"))
    assert.same({ climb = true }, world:getDefinition("pool").volume)
    world:setSurface("floor", nil)
    world:setVolume("pool", nil)
    assert.is_nil(world:getSurface("floor"))
    assert.is_nil(world:getVolume("pool"))
  end)

  it("gives queries a new filter at once, and keeps the part that is left out", function()
    world:setFilter("floor", 4, 2)
    assert.is_nil(under(world, 0, { mask = 1 }))
    assert.is_nil(under(world, 0, { group = 1 }))
    assert.equal("floor", under(world, 0, { mask = 4, group = 2 }).id)
    world:setFilter("floor", nil, 3)
    assert.same({ 4, 3 }, { world:getFilter("floor") })
  end)

  it("hides a disabled body from queries, and keeps it in the world", function()
    world:setEnabled("floor", false)
    assert.is_nil(under(world, 0, { sensors = true }))
    assert.is_nil(world:overlapCapsule(vector(0, -0.5, 0), 0.3, 1))
    assert.is_true(world:has("floor"))
    assert.is_false(world:isEnabled("floor"))
    local copy = Worlds.of({ world:getDefinition("floor") })
    assert.is_nil(under(copy, 0))
    copy:setEnabled("floor", true)
    assert.equal("floor", under(copy, 0).id)
  end)

  it("holds a disabled loose body where it is, with its velocity for later", function()
    dropCrate(9)
    world:setVelocity("crate", vector(2, 0, 0))
    world:setEnabled("crate", false)
    world:step(1)
    assert.same(vector(0, 9, 0), (world:getTransform("crate")))
    world:setEnabled("crate", true)
    world:step(0.5)
    assert.near(1, world:getTransform("crate").x, 1e-6)
    assert.near(6.5, world:getTransform("crate").y, 0.1)
  end)

  it("lets a disabled kinematic body go on along its course, pushing nothing", function()
    dropCrate(0.5)
    world:add(Bodies.box("ram", vector(1, 1, 1), vector(-2, 0.5, 0), { motion = "kinematic", enabled = false }))
    world:setVelocity("ram", vector(4, 0, 0))
    world:step(1)
    assert.near(2, world:getTransform("ram").x, 1e-9)
    assert.near(0, world:getTransform("crate").x, 1e-3)
  end)

  it("shows in the world's revision, and in the body's only when it comes or goes", function()
    local all, own = world:getRevision(), world:getRevision("floor")
    world:setEnabled("floor", true)
    assert.equal(all, world:getRevision())
    world:setSurface("floor", {})
    world:setFilter("floor", 2)
    assert.not_equal(all, world:getRevision())
    assert.equal(own, world:getRevision("floor"))
    world:setEnabled("floor", false)
    assert.not_equal(own, world:getRevision("floor"))
  end)

  for problem, call in pairs({
    ["surface.traction: expected 0 or more"] = { "setSurface", "floor", { traction = -1 } },
    ["surface.bounce: expected a number from 0 to 1000"] = {
      "setSurface",
      "floor",
      { bounce = -1.7976931348623157e308 },
    },
    ["volume: expected a body with sensor = true"] = { "setVolume", "floor", {} },
    ["volume.swim: expected true or false"] = { "setVolume", "pool", { swim = 1 } },
    ["mask: expected an integer of 32 bits"] = { "setFilter", "floor", 2, 0.5 },
    ["on: expected true or false, got nil"] = { "setEnabled", "floor" },
    ["id: expected the id of a body"] = { "setEnabled", "nobody", true },
    ['"hero" is a character'] = { "setEnabled", "hero", false },
  }) do
    it("is refused with " .. problem .. ", and changes nothing", function()
      cc.Simulation.new({ world = world }):spawn({ id = "hero" })
      local before = { world:getDefinition("floor"), world:getDefinition("pool"), world:getRevision() }
      refuses(function()
        world[call[1]](world, call[2], call[3], call[4])
      end, problem)
      assert.same(before, { world:getDefinition("floor"), world:getDefinition("pool"), world:getRevision() })
    end)
  end
end)
