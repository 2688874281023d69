local Files = require("spec.fixtures.level_files")
local Levels = require("characterController.levels")
local Shell = require("spec.fixtures.shell")

if not Files.readerIsBuilt then
  pending("level files: the optional module is not built")
  return
end

local folder
setup(function()
  folder = Files.folder()
end)
teardown(function()
  folder.remove()
end)

local TRIANGLE = "v 0 0 0\nv 1.5 0 0\nv 0 2 3\nf 1 2 3\n"
local LOADED = { { 0, 0, 0, 1.5, 0, 0, 0, 2, 3 }, { 1, 2, 3 } }

describe("Levels.load", function()
  it("scales, and turns Z up into Y up", function()
    local vertices = folder.load("a.obj", TRIANGLE, { scale = 2, up = "z" })
    assert.same({ 0, 0, 0, 3, 0, 0, 0, 6, -4 }, vertices)
  end)

  it("limits the coordinates after the scale", function()
    local far = "v 0 0 0\nv 0 3e6 0\nv 1 0 0\nf 1 2 3"
    assert.equal(3e4, folder.load("a.obj", far, { scale = 0.01 })[5])
    assert.matches("^line 2: vertex.z: .* got %-1500000", folder.refusal("a.obj", far, { scale = 0.5, up = "z" }))
  end)

  it("joins the objects of a file, without the vertices that no face uses", function()
    local text = "o a\n" .. TRIANGLE .. "o b\nv 7 7 7\nv 0 0 9\nf 5 1 2"
    local vertices, indices = folder.load("a.obj", text)
    assert.same({ 0, 0, 0, 1.5, 0, 0, 0, 2, 3, 0, 0, 0, 1.5, 0, 0, 0, 0, 9 }, vertices)
    assert.same({ 1, 2, 3, 6, 4, 5 }, indices)
  end)

  it("does not wait for a pipe", function()
    assert.equal(0, Shell.run("mkfifo " .. Shell.quote(folder.path .. "/pipe.obj")).status)
    for _, path in ipairs({ folder.path .. "/pipe.obj", "/dev/zero" }) do
      assert.same({ false, path .. ": expected a file, got a device or a pipe" }, { pcall(Levels.load, path) })
    end
  end)

  it("takes any name", function()
    assert.same(LOADED, { folder.load("Höhle 洞.OBJ", TRIANGLE) })
  end)

  it("raises at the caller's line", function()
    local _, message = pcall(function()
      Levels.load(folder.path .. "/absent.obj")
    end)
    assert.matches("levels_spec.lua:%d+: .*absent.obj: cannot open the file: No such file", message)
  end)

  it("names a bad argument", function()
    for message, arguments in pairs({
      ["path: expected a file name, got nil"] = {},
      ['path: expected a file name, got "a\\0.obj"'] = { "a\0.obj" },
      ["options: expected a table, got 2"] = { "a.obj", 2 },
      ['options: expected the key "scale" or "up", got "size"'] = { "a.obj", { size = 1 } },
      ["scale: expected a finite number above 0, got 0"] = { "a.obj", { scale = 0 } },
      ["scale: expected a finite number above 0, got nan"] = { "a.obj", { scale = 0 / 0 } },
      ['up: expected "y" or "z", got "x"'] = { "a.obj", { up = "x" } },
    }) do
      assert.same({ false, message }, { pcall(Levels.load, arguments[1], arguments[2]) })
    end
  end)

  it("says why something is not a level", function()
    assert.equal(folder.path .. ": expected a file, got a directory", select(2, pcall(Levels.load, folder.path)))
    assert.equal("the file is empty", folder.refusal("a.glb", ""))
    assert.matches("unknown format", folder.refusal("a.fbx", TRIANGLE))
    assert.matches("got binary data", folder.refusal("a.obj", "abc\0def"))
    assert.matches("Git LFS pointer", folder.refusal("a.glb", "version https://git-lfs.github.com/spec/v1\n"))
  end)
end)

describe("OBJ text", function()
  for name, text in pairs({
    ["a BOM"] = "\239\187\191" .. TRIANGLE,
    ["CRLF"] = TRIANGLE:gsub("\n", "\r\n"),
    ["CR"] = TRIANGLE:gsub("\n", "\r"),
    ["no last line break"] = TRIANGLE:sub(1, -2),
    ["UTF-16LE"] = "\255\254" .. TRIANGLE:gsub(".", "%0\0"),
    ["UTF-16BE"] = "\254\255" .. TRIANGLE:gsub(".", "\0%0"),
    ["UTF-16 without a BOM"] = TRIANGLE:gsub(".", "%0\0"),
    ["UTF-16BE without a BOM"] = TRIANGLE:gsub(".", "\0%0"),
    ["Latin-1 names"] = "o H\246hle\nusemtl gr\252n\n" .. TRIANGLE,
    ["tabs and no-break spaces"] = TRIANGLE:gsub(" ", "\194\160\t"),
    ["continued lines"] = TRIANGLE:gsub(" ", " \\\r\n"),
    ["comments"] = TRIANGLE:gsub("\n", " # C:\\levels\\\n"),
    ["a missing material library"] = "mtllib absent.mtl\nusemtl\n" .. TRIANGLE,
    ["every spelling of a number"] = "v -0 .0 0.\nv +.15e1 0 0 1\nv 0 20E-1 003 .5 .5 .5\nf 1/1 2//1 3/1/1",
    ["negative indices"] = "v 0 0 0\nv 1.5 0 0\nv 0 2 3\nf -3 -2 -1",
    ["a face before its vertices"] = "f 1 2 3\nv 0 0 0\nv 1.5 0 0\nv 0 2 3",
  }) do
    it("loads the same with " .. name, function()
      assert.same(LOADED, { folder.load("a.obj", text) })
    end)
  end

  it("keeps every digit far from the origin", function()
    assert.equal(999999.0001, folder.load("a.obj", "v 999999.0001 0 0\n" .. TRIANGLE)[1])
  end)

  for line, message in pairs({
    ["v 1 2"] = "expected 3 coordinates in a vertex, got 2",
    ["v 1,5 2 3"] = "expected a finite number such as -1.5, got '1,5'",
    ["v nan 2 3"] = "expected a finite number such as -1.5, got 'nan'",
    ["v +-1 2 3"] = "expected a finite number such as -1.5, got '+-1'",
    ["v 1e 2 3"] = "expected a finite number such as -1.5, got '1e'",
    ["v 1e999 2 3"] = "expected a finite number such as -1.5, got '1e999'",
    ["v 2e6 0 0"] = "vertex.x: expected a number from -1000000 to 1000000, got 2000000",
    ["f 1 2"] = "expected 3 or more corners in a face, got 2",
    ["f 1 2 x"] = "expected a vertex index, got 'x'",
    ["f 0 1 2"] = "vertex index 0 is out of range: there are 3 vertices",
    ["f 1 2 4"] = "vertex index 4 is out of range: there are 3 vertices",
    ["f 1 2 -4"] = "vertex index -4 is out of range: there are 3 vertices",
    ["surf 0 1 0 1 1 2 3"] = "free-form surfaces are not supported: export the level as polygons",
    ["f" .. (" 1"):rep(100001)] = "more than the limit of 100000 corners in a face",
  }) do
    it("names the line of " .. line:sub(1, 20), function()
      assert.equal("line 5: " .. message, folder.refusal("a.obj", TRIANGLE .. line))
    end)
  end

  it("needs a face", function()
    assert.equal("the file has no faces", folder.refusal("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n"))
  end)
end)

describe("an OBJ polygon", function()
  --- Loads the outline from every corner, both ways round, flat and tilted.
  local function assertCovered(points)
    local area = 0
    for i, a in ipairs(points) do
      local b = points[i % #points + 1]
      area = area + (a[1] * b[2] - a[2] * b[1]) / 2
    end
    for _, tilt in ipairs({ 0, 1.1 }) do
      for _, way in ipairs({ 1, -1 }) do
        local lines = {}
        for start, point in ipairs(points) do
          local x, y =
            point[1] * math.cos(tilt) - point[2] * math.sin(tilt), point[1] * math.sin(tilt) + point[2] * math.cos(tilt)
          lines[#lines + 1] = ("v %.17g %.17g %.17g\nf"):format(x + 5000, y * math.cos(tilt), y * math.sin(tilt))
          for i = 1, #points do
            lines[#lines + 1] = " " .. (start + way * i) % #points + 1
          end
          lines[#lines + 1] = "\n"
        end
        local vertices, indices = folder.load("a.obj", table.concat(lines))
        local covered, facing = Files.area(vertices, indices)
        assert.equal(3 * (#points - 2) * #points, #indices)
        assert.near(math.abs(area) * #points, covered, 1e-6)
        assert.near(way * area * math.cos(tilt) * #points, facing, 1e-6)
      end
    end
  end

  local function outline(text)
    local points = {}
    for x, y in text:gmatch("(%d)(%d)") do
      points[#points + 1] = { tonumber(x), tonumber(y) }
    end
    return points
  end

  for name, corners in pairs({
    ["a dart"] = "00 21 40 24",
    ["a staircase"] = "00 40 44 34 33 23 22 12 11 01",
    ["straight and repeated corners"] = "00 10 20 20 30 31 21 11 12 02 01",
    ["a spike"] = "00 40 42 72 42 44 04",
    ["a keyhole"] = "00 60 66 06 00 22 24 44 42 22",
    ["two holes"] = "00 90 95 73 72 62 63 73 95 05 00 22 23 33 32 22",
    ["a bent slit"] = "00 90 99 09 00 31 44 46 66 64 44 31",
    ["two parts that touch"] = "00 20 22 42 44 24 22 02",
  }) do
    it("is covered exactly: " .. name, function()
      assertCovered(outline(corners))
    end)
  end

  it("is covered exactly: random rings and skylines", function()
    math.randomseed(1)
    for _ = 1, 40 do
      local ring, hole, count = {}, {}, math.random(7, 12)
      for i = 1, count do
        local angle, outer, inner = 2 * math.pi * i / count, 5 + 5 * math.random(), 1 + 3 * math.random()
        ring[i] = { outer * math.cos(angle), outer * math.sin(angle) }
        hole[i] = { inner * math.cos(angle), inner * math.sin(angle) }
      end
      ring[count + 1] = ring[1]
      for i = count, 0, -1 do
        ring[#ring + 1] = hole[i % count + 1]
      end
      assertCovered(ring)

      local skyline = { { count, 0 }, { 0, 0 } }
      for x = 1, count do
        local height = math.random(3)
        skyline[2 * x + 1], skyline[2 * x + 2] = { x - 1, height }, { x, height }
      end
      assertCovered(skyline)
    end
  end)
end)
