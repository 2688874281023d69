local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")

local vector, ball, with, refusesAtCall = Character.vector, Bodies.ball, Tables.with, Character.refusesAtCall

local function sheet(more)
  return with({ shape = "mesh", vertices = { -4, 2, -4, 4, 2, -4, 0, 2, 4 }, indices = { 1, 2, 3 } }, more)
end

local function terrain(more)
  return with({ shape = "heightfield", heights = { 2, 2, 2, 2, 2, 2 }, columns = 3, cellSize = 1 }, more)
end

local function listOfLength(length)
  return setmetatable({}, {
    __len = function()
      return length
    end,
  })
end

describe("World:add", function()
  local world
  before_each(function()
    world = Worlds.activeFloor()
  end)
  after_each(function()
    world:close()
  end)

  local function top()
    return world:raycast(vector(0, 10, 0), vector(0, -1, 0), 20)
  end

  for _, body in ipairs({
    { shape = "box", size = vector(1, 4, 1) },
    ball({ radius = 2 }),
    { shape = "capsule", radius = 0.5, height = 4 },
    { shape = "cylinder", radius = 0.5, height = 4 },
    { shape = "hull", vertices = { -2, 1, -2, 2, 1, -2, 0, 1, 2, 0, -1, 0 }, scale = 2 },
    sheet(),
    terrain(),
  }) do
    it("makes a " .. body.shape .. " that can be hit at once", function()
      assert.equal(world:add(body), top().id)
      assert.near(2, top().point.y, 1e-4)
    end)
  end

  it("applies scale and up to vertices, and gives triangles back in world space", function()
    local id =
      world:add(sheet({ vertices = { 0, 0, 1, 1, 0, 1, 0, 1, 1 }, scale = 2, up = "z", position = vector(5, 0, 0) }))
    assert.same({ { 5, 2, 0, 7, 2, 0, 5, 2, -2 }, { 1, 2, 3 } }, { world:getTriangles(id) })
  end)

  it("keeps copies of surface and volume for as long as the body", function()
    local surface = { traction = 0, slideOnly = false, conveyor = vector(1, 0, 0), inheritVelocity = "full" }
    world:add(ball({ id = "belt", surface = surface }))
    world:add(ball({ id = "pool", sensor = true, volume = { swim = true, gravityMultiplier = -0.5 } }))
    assert.same(surface, world:getSurface("belt"))
    surface.conveyor.x, world:getSurface("belt").conveyor.x = 8, 9
    assert.equal(1, world:getSurface("belt").conveyor.x)
    assert.same({ swim = true, gravityMultiplier = -0.5 }, world:getVolume("pool"))
    assert.is_nil(world:getVolume("belt"))
    world:remove("belt")
    assert.is_nil(world:getSurface(world:add(ball({ id = "belt" }))))
  end)

  for message, body in pairs({
    ['body: expected a table, got "box"'] = "box",
    ["body: expected keys that are strings, got 1"] = { "box" },
    ['body: unknown key "shap"; did you mean "shape"?'] = { shap = "box" },
    ['body: unknown key "pos"; did you mean "position"?'] = ball({ pos = 1 }),
    ['unknown key "height" for a heightfield; did you mean "heights"?'] = terrain({ height = 1 }),
    ['"mesh" or "heightfield", got "cube"'] = { shape = "cube" },
    ["size: expected a vector with x, y and z, got nil"] = { shape = "box" },
    ["size.y: expected a number from"] = { shape = "box", size = vector(1, -1, 1) },
    ['radius: expected a finite number, got "1"'] = ball({ radius = "1" }),
    ["position.z: expected a finite number, got nan"] = ball({ position = vector(0, 0, 0 / 0) }),
    ['duplicate id "floor"'] = ball({ id = "floor", surface = { traction = 1 } }),
    ["id: expected a non-empty string, got 5"] = ball({ id = 5 }),
    ["id: expected a string without zero bytes"] = ball({ id = "a\0b" }),
    ["id: expected from 1 to 255 bytes, got 256"] = ball({ id = ("x"):rep(256) }),
    ["group: expected an integer of 32 bits, got 1.5"] = ball({ group = 1.5 }),
    ["mask: expected an integer of 32 bits, got 4294967296"] = ball({ mask = 2 ^ 32 }),
    ["sensor: expected true or false, got 1"] = ball({ sensor = 1 }),
    ['motion: expected "static", "kinematic" or "dynamic", got "fixed"'] = ball({ motion = "fixed" }),
    ["vertices: expected a list (or a file), got nil"] = { shape = "mesh" },
    ["vertices: expected a length that is a multiple of 3, got 2"] = sheet({ vertices = { 1, 2 } }),
    ["vertices: expected a length of at most 45000000, got 3e+15"] = sheet({ vertices = listOfLength(3e15) }),
    ["vertices[1]: expected a finite number, got nil"] = sheet({ vertices = listOfLength(3000) }),
    ["indices[3]: expected an integer from 1 to 3, got 4"] = sheet({ indices = { 1, 2, 4 } }),
    ["indices[1]: expected an integer from 1 to 3, got 0"] = sheet({ indices = { 0, 1, 2 } }),
    ["scale: expected a vector or a finite number other than 0, got 0"] = sheet({ scale = 0 }),
    ['up: expected "y" or "z", got "x"'] = sheet({ up = "x" }),
    ["file: expected either a file or vertices and indices, got both"] = sheet({ file = "a.obj" }),
    ["heights: expected a length that is a multiple of 4, got 6"] = terrain({ columns = 4 }),
    ["columns: expected an integer from 2"] = terrain({ columns = 0 }),
    ['surface: unknown key "tracton"; did you mean "traction"?'] = ball({ surface = { tracton = 1 } }),
    ["surface.traction: expected 0 or more, got -1"] = ball({ surface = { traction = -1 } }),
    ["surface.conveyor.y: expected a finite number, got nil"] = ball({ surface = { conveyor = { x = 1 } } }),
    ["volume: expected a body with sensor = true"] = ball({ volume = { swim = true } }),
  }) do
    it("refuses with " .. message, function()
      refusesAtCall(function()
        world:add(body)
      end, message)
      assert.same({ "floor" }, world:getIds())
      assert.is_nil(world:getSurface("floor"))
    end)
  end

  describe("with a file", function()
    local path
    before_each(function()
      local stem = os.tmpname()
      os.remove(stem)
      path = stem .. ".obj"
    end)
    after_each(function()
      os.remove(path)
    end)

    it("applies scale and up once", function()
      local file = assert(io.open(path, "w"))
      file:write("v -1 -1 1\nv 1 -1 1\nv 0 1 1\nf 1 2 3\n")
      file:close()
      assert.equal(world:add({ shape = "mesh", file = path, scale = 3, up = "z" }), top().id)
      assert.near(3, top().point.y, 1e-4)
    end)

    it("names a file that it cannot read", function()
      refusesAtCall(function()
        world:add({ shape = "mesh", file = path })
      end, "file: " .. path)
    end)
  end)
end)
