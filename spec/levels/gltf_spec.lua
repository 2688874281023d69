local Files = require("spec.fixtures.level_files")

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

local document, buffer, primitive
before_each(function()
  document, buffer = Files.rectangle()
  primitive = document.meshes[1].primitives[1]
end)

local function loadGlb()
  return folder.load("a.glb", Files.glb(document, buffer))
end

local function assertArea(expected, vertices, indices)
  local area, facing = Files.area(vertices, indices)
  assert.near(expected, area, 1e-9)
  assert.near(expected, facing, 1e-9)
end

--- Appends bytes to the buffer and returns their view's number.
local function addView(bytes)
  table.insert(document.bufferViews, { buffer = 0, byteOffset = #buffer, byteLength = #bytes })
  buffer = buffer .. bytes
  return #document.bufferViews - 1
end

describe("glTF", function()
  it("loads the same from a GLB, a data URI and a buffer file", function()
    local expected = { { 0, 0, 0, 2, 0, 0, 2, 3, 0, 0, 3, 0 }, { 1, 2, 3, 1, 3, 4 } }
    document.images = { { uri = "absent.png" } }
    assert.same(expected, { loadGlb() })
    document.buffers[1].uri = "data:application/octet-stream;base64," .. Files.base64(buffer)
    assert.same(expected, { folder.load("a.GLTF", "\239\187\191" .. Files.gltf(document) .. "\r\n") })
    folder.write("é b.bin", buffer)
    document.buffers[1].uri = "é%20b.bin"
    assert.same(expected, { folder.load("a.gltf", (Files.gltf(document):gsub("é", "\\u00e9"))) })
  end)

  it("nests transforms in double precision", function()
    document.nodes = {
      { children = { 1 }, translation = { 900000.0001, 0, 0 }, rotation = { 0, 0, 0.5 ^ 0.5, 0.5 ^ 0.5 } },
      { mesh = 0, matrix = { 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 7, 1 } },
    }
    local vertices = loadGlb()
    for i, expected in ipairs({ 899997.0001, 5, 7 }) do
      assert.near(expected, vertices[6 + i], 1e-8)
    end
  end)

  it("repeats a shared mesh, and keeps its side when mirrored", function()
    document.nodes = { { mesh = 0, children = { 1 } }, { mesh = 0, scale = { -2, 1, 1 } } }
    assertArea(18, loadGlb())
    document.scenes = nil
    assertArea(18, loadGlb())
  end)

  it("reads only the default scene", function()
    document.nodes[2], document.scenes[2], document.scene = { mesh = 0, scale = { 2, 2, 2 } }, { nodes = { 1 } }, 1
    assertArea(24, loadGlb())
  end)

  it("takes any depth of nodes", function()
    for i = 1, 20000 do
      document.nodes[i] = { children = { i }, translation = { 1, 0, 0 } }
    end
    document.nodes[20001] = { mesh = 0 }
    assert.equal(20000, loadGlb()[1])
  end)

  it("reads GPU instances", function()
    local view = addView(Files.pack("f", { 1, 1, 1, 2, 2, 2 }))
    document.accessors[3] = { bufferView = view, componentType = 5126, type = "VEC3", count = 2 }
    document.nodes[1].extensions = { EXT_mesh_gpu_instancing = { attributes = { SCALE = 2 } } }
    assertArea(30, loadGlb())
  end)

  it("reads strips and fans, and skips lines", function()
    document.accessors[2] = { bufferView = addView("\0\1\3\2"), componentType = 5121, type = "SCALAR", count = 4 }
    primitive.mode = 5
    document.meshes[1].primitives[2] = { attributes = { POSITION = 0 }, mode = 6 }
    document.meshes[1].primitives[3] = { attributes = { POSITION = 0 }, mode = 1 }
    assertArea(12, loadGlb())
  end)

  it("reads quantised, interleaved positions", function()
    local view = addView(Files.pack("i2", { -32767, 0, 0, 9, 0, 0, 0, 9, 0, 32767, 0, 9, -32768, 32767, 0, 9 }))
    document.bufferViews[view + 1].byteStride = 8
    document.accessors[1] = { bufferView = view, componentType = 5122, normalized = true, type = "VEC3", count = 4 }
    assert.same({ -1, 0, 0, 0, 0, 0, 0, 1, 0, -1, 1, 0 }, (loadGlb()))
  end)

  it("reads sparse positions", function()
    document.accessors[1].sparse = {
      count = 2,
      indices = { bufferView = addView("\1\2\0\0"), componentType = 5121 },
      values = { bufferView = addView(Files.pack("f", { 5, 0, 0, 5, 3, 0 })) },
    }
    assertArea(15, loadGlb())
  end)

  it("reads Draco, and reports a damaged stream", function()
    document, buffer = Files.dracoRectangle()
    assertArea(6, loadGlb())
    assert.matches("cannot decode the Draco data", folder.refusal("a.glb", Files.glb(document, ("x"):rep(#buffer))))
  end)

  it("survives a Draco stream that claims more components than Assimp has room for", function()
    document, buffer = Files.dracoRectangle()
    buffer = buffer:sub(1, 30) .. "\200" .. buffer:sub(32) .. ("A"):rep(3200)
    document.bufferViews[1].byteLength = #buffer
    assert.matches("cannot decode the Draco data", folder.refusal("a.glb", Files.glb(document, buffer)))
  end)
end)

describe("a bad glTF", function()
  for _, case in ipairs({
    { "nodes", "children", { 0 }, "nodes[0] is its own ancestor or has two parents" },
    { "nodes", "children", { 7 }, "nodes[7] does not exist" },
    { "nodes", "mesh", -1, "index into meshes: expected a number from 0" },
    { "nodes", "matrix", { 1, 0 }, "matrix: expected 16 finite numbers" },
    { "nodes", "rotation", { 0, 0, 0, 0 }, "rotation: expected a quaternion of length 1" },
    { "nodes", "translation", { 0, 2e6, 0 }, "vertex.y: expected a number from -1000000 to 1000000" },
    { "accessors", "count", 4000000000, "accessors[0]: 4000000000 elements reach past the 48 bytes" },
    { "accessors", "count", 3, "vertex index 3 is out of range: there are 3 vertices" },
    { "accessors", "byteOffset", 52, "starts past the 48 bytes" },
    { "accessors", "type", "MAT4", "type: expected VEC3, got 'MAT4'" },
    { "accessors", "componentType", 1, "unknown componentType 1" },
    { "bufferViews", "byteLength", 64, "bufferViews[0]: reaches past the 60 bytes of its buffer" },
    { "bufferViews", "byteStride", 4, "byteStride 4 is less than" },
    { "buffers", "uri", "absent.bin", "buffers[0]: absent.bin: cannot open the file" },
    { "buffers", "uri", "file:a.bin", "expected a relative path or a data URI" },
    { "buffers", "uri", "data:;base64,???", "not valid base64" },
  }) do
    it("is refused with: " .. case[4], function()
      document[case[1]][1][case[2]] = case[3]
      assert.matches(case[4], folder.refusal("a.glb", Files.glb(document, buffer)), 1, true)
    end)
  end

  it("is refused for its JSON, its version or an extension", function()
    assert.matches("line 2: invalid JSON: unexpected text at column 5", folder.refusal("a.gltf", '{\n"a" 1}'))
    assert.matches("limit of 128 levels", folder.refusal("a.gltf", ("["):rep(100000)))
    assert.matches("expected glTF 2, got '1.0'", folder.refusal("a.gltf", '{"asset":{"version":"1.0"}}'))
    document.extensionsRequired = { "KHR_texture_basisu", "EXT_future_compression" }
    assert.matches("'EXT_future_compression' is not supported", folder.refusal("a.glb", Files.glb(document, buffer)))
  end)

  it("is refused past the triangle limit", function()
    local view = addView(("\0"):rep(5000003))
    document.accessors[2] = { bufferView = view, componentType = 5121, type = "SCALAR", count = 5000003 }
    primitive.mode = 5
    assert.matches("limit of 5000000 triangles", folder.refusal("a.glb", Files.glb(document, buffer)))
  end)

  it("is refused wherever it is cut", function()
    local glb, text = Files.glb(document, buffer), Files.gltf(document)
    for length = 4, #glb - 1 do
      assert.matches("cut short", folder.refusal("a.glb", glb:sub(1, length)))
    end
    for length = 1, #text - 1 do
      assert.matches("invalid JSON", folder.refusal("a.gltf", text:sub(1, length)))
    end
  end)

  it("gives a sound mesh or an error when a byte is changed", function()
    math.randomseed(1)
    local glb = Files.glb(document, buffer)
    for at = 1, #glb do
      for _, byte in ipairs({ math.random(0, 255), math.random(48, 57) }) do
        local ok, vertices, indices =
          pcall(folder.load, "a.glb", glb:sub(1, at - 1) .. string.char(byte) .. glb:sub(at + 1))
        if ok then
          assert.is_true(Files.area(vertices, indices) < math.huge)
        else
          assert.matches("a%.glb: .", vertices)
        end
      end
    end
  end)
end)
