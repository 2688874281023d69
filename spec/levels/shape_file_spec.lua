local Files = require("spec.fixtures.level_files")
local Levels = require("characterController.levels")
local Scenes = require("spec.fixtures.scene_files")
local cc = require("characterController")

if not Files.readerIsBuilt then
  pending("level files: the readers are not built")
  return
end

local BYTES = Scenes.glb({
  { mesh = Scenes.cube("wood"), rotation = Scenes.turn(20, 0, 0, 1) },
  { mesh = Scenes.cube("ice"), translation = { 3, 0, 0 }, extras = { sensor = "never read" } },
})

local folder, path, world
before_each(function()
  folder, world = Files.folder(), cc.World.new()
  path = folder.write("a.glb", BYTES)
end)
after_each(function()
  folder.remove()
  world:close()
end)

describe("Levels.load with data", function()
  it("gives what the file gives, and opens none", function()
    assert.same({ Levels.load(path, { scale = 2 }) }, { Levels.load("absent.glb", { scale = 2, data = BYTES }) })
  end)

  it("refuses data that is empty or no string", function()
    assert.same({ false, path .. ": the file is empty" }, { pcall(Levels.load, path, { data = "" }) })
    assert.same({ false, "data: expected a string, got 1" }, { pcall(Levels.load, path, { data = 1 }) })
  end)
end)

for name, add in pairs({
  ["a body's file"] = function(definition)
    return world:add(definition)
  end,
  ["Shape.new with a file"] = function(definition)
    return world:add({ shape = cc.Shape.new(definition) })
  end,
  ["Shape.start with a file"] = function(definition)
    return world:add({ shape = cc.Shape.start(definition) })
  end,
}) do
  describe(name, function()
    it("has the triangles of Levels.load", function()
      local id = add({ shape = "mesh", file = path, scale = 0.3, up = "z" })
      assert.same({ Levels.load(path, { scale = 0.3, up = "z" }) }, { world:getTriangles(id) })
    end)

    it("has the file's materials, and takes data, surfaces and a mirror", function()
      local surfaces, scale = { ice = { traction = 0.25 } }, { x = -1, y = 2, z = 1 }
      local id = add({ shape = "mesh", file = "absent.glb", data = BYTES, surfaces = surfaces, scale = scale })
      local hit = world:raycast({ x = -3.1, y = 5, z = 0.2 }, { x = 0, y = -1, z = 0 }, 9)
      assert.same({ "ice", 1 }, { hit.material, hit.point.y })
      assert.same(surfaces.ice, world:getSurface(id, "ice"))
    end)

    it("holds the limits after the scale", function()
      local definition = { shape = "mesh", file = "far.obj", data = "v 0 0 0\nv 5e6 0 0\nv 0 0 5e6\nf 1 2 3" }
      assert.error_matches(function()
        add(definition)
      end, "far.obj: .*expected a number from")
      definition.scale = 0.01
      assert.near(1.25e9, Files.area(world:getTriangles(add(definition))), 1e-3)
    end)

    it("names a file that cannot be read", function()
      assert.error_matches(function()
        add({ shape = "mesh", file = "absent.obj" })
      end, "absent.obj: cannot open the file")
      assert.same({}, world:getIds())
    end)
  end)
end

describe("Shape.start", function()
  it("leaves the reading to the other thread, so a bad file shows only when the shape is used", function()
    local shape = cc.Shape.start({ shape = "mesh", file = "absent.obj" })
    assert.error_matches(function()
      world:add({ shape = shape })
    end, "absent.obj")
    assert.is_true((shape:isReady()))
  end)
end)
