local Files = require("spec.fixtures.level_files")

if not Files.readerIsBuilt then
  pending("level files: the readers are not built")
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

local function refusal()
  return folder.refusal("a.glb", Files.glb(document, buffer))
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

  it("looks for the buffer files of `data` beside its path", function()
    folder.write("b.bin", buffer)
    document.buffers[1].uri = "b.bin"
    local Levels = require("characterController.levels")
    assertArea(6, Levels.load(folder.path .. "/absent.gltf", { data = Files.gltf(document) }))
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
end)

local function addAccessor(type, componentType, count, bytes, normalized)
  local accessor = { type = type, componentType = componentType, count = count, normalized = normalized }
  local number, longer = Files.addAccessor(document, buffer, accessor, bytes)
  buffer = longer
  return number
end

describe("a glTF mesh with morph targets", function()
  local mesh
  before_each(function()
    mesh = document.meshes[1]
    primitive.targets = {
      { POSITION = addAccessor("VEC3", 5126, 4, Files.pack("f", { 0, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 0 })) },
      { POSITION = addAccessor("VEC3", 5120, 4, "\0\129\0\0\129\0\0\0\0\0\0\0", true) },
    }
  end)

  it("adds each by the mesh's weight, quantised or not", function()
    assertArea(6, loadGlb())
    mesh.weights = { 0.5, 2 }
    assert.same({ 0, -2, 0, 3, -2, 0, 3, 3, 0, 0, 3, 0 }, (loadGlb()))
  end)

  it("takes a node's own weights for that node alone", function()
    mesh.weights = { 1, 0 }
    document.nodes = {
      { mesh = 0, weights = { 0, 0 }, children = { 1, 2, 3 } },
      { mesh = 0 },
      { mesh = 0, weights = { 0, 1 } },
      { mesh = 0, weights = { 0, 1 } },
    }
    assertArea(6 + 12 + 8 + 8, loadGlb())
  end)

  it("reads targets that are sparse, empty or without positions", function()
    local sparse = {
      count = 2,
      indices = { bufferView = addView("\1\2\0\0"), componentType = 5121 },
      values = { bufferView = addView(Files.pack("f", { 3, 0, 0, 3, 0, 0 })) },
    }
    document.accessors[3] = { componentType = 5126, type = "VEC3", count = 4, sparse = sparse }
    document.accessors[4].bufferView = nil
    primitive.targets[3], mesh.weights = { NORMAL = 0 }, { 1, 1, 1 }
    assertArea(15, loadGlb())
  end)

  it("is refused for a short target or a weight that is no number", function()
    mesh.weights, document.accessors[3].count = { 1 }, 3
    assert.matches("targets[0]: POSITION: expected 4 elements, got 3", refusal(), 1, true)
    mesh.weights = { "full" }
    assert.matches("weights: expected finite numbers", refusal())
  end)

  it("is refused before it spends minutes on one target named over and over", function()
    document.accessors = { { componentType = 5126, type = "VEC3", count = 300000 } }
    primitive.attributes.POSITION, primitive.indices = addAccessor("VEC3", 5120, 300000, ("\0"):rep(900000)), nil
    mesh.weights = {}
    for i = 1, 1000 do
      primitive.targets[i], mesh.weights[i] = { POSITION = 0 }, 1
    end
    assert.matches("limit of 200000000 steps", refusal())
  end)
end)

describe("a skinned glTF mesh", function()
  local function addWeights(...)
    return addAccessor("VEC4", 5121, 4, string.char(...), true)
  end

  -- The corners at x = 0 follow the first joint, and those at x = 2 its child.
  before_each(function()
    document.nodes = { { mesh = 0, skin = 0, scale = { 9, 9, 9 } }, { children = { 2 } }, { name = "tip" } }
    document.scenes[1].nodes = { 0, 1 }
    document.skins = { { joints = { 1, 2 } } }
    primitive.attributes.JOINTS_0 = addAccessor("VEC4", 5121, 4, "\0\1\7\7\1\0\7\7\1\0\7\7\0\1\7\7")
    primitive.attributes.WEIGHTS_0 = addAccessor("VEC4", 5121, 4, ("\255\0\0\0"):rep(4), true)
  end)

  it("follows its joints, and not its node", function()
    document.nodes[2].translation, document.nodes[3].translation = { 0, 0, 5 }, { 1, 0, 0 }
    local expected = { 0, 0, 5, 3, 0, 5, 3, 3, 5, 0, 3, 5 }
    assert.same(expected, (loadGlb()))
    document.scenes[1].nodes = { 0 }
    assert.same(expected, (loadGlb()))
  end)

  it("applies the inverse bind matrices first, and morph targets before them", function()
    local halve = { 0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 1, 1 }
    document.skins[1].inverseBindMatrices = addAccessor("MAT4", 5126, 2, Files.pack("f", halve):rep(2))
    document.nodes[2].scale = { 1, 1, 4 }
    primitive.targets, document.meshes[1].weights = { { POSITION = 0 } }, { 3 }
    assert.same({ 0, 0, 4, 4, 0, 4, 4, 6, 4, 0, 6, 4 }, (loadGlb()))
  end)

  it("blends every set of joints, by weights that need not add up to 1", function()
    document.nodes[3].translation = { 0, 0, 8 }
    primitive.attributes.WEIGHTS_0 = addWeights(60, 0, 0, 0, 60, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    primitive.attributes.JOINTS_1 = primitive.attributes.JOINTS_0
    primitive.attributes.WEIGHTS_1 = addWeights(0, 20, 0, 0, 0, 60, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0)
    local vertices = loadGlb()
    for corner, z in ipairs({ 2, 4, 8, 8 }) do
      assert.near(z, vertices[3 * corner], 1e-12)
    end
  end)

  it("keeps its side under joints that mirror it", function()
    document.nodes[2].scale = { -1, 1, 1 }
    assertArea(6, loadGlb())
  end)

  it("is posed for each skin that uses it", function()
    document.nodes[4], document.nodes[5] = { mesh = 0, skin = 1 }, { scale = { 2, 2, 2 } }
    document.skins[2], document.scenes[1].nodes = { joints = { 4, 4 } }, { 0, 1, 3, 4 }
    assertArea(6 + 24, loadGlb())
  end)

  it("is refused for joints, weights or matrices that are missing", function()
    document.skins[1].inverseBindMatrices = addAccessor("MAT4", 5126, 1, ("\0"):rep(64))
    assert.matches("skins[0]: inverseBindMatrices: expected 2, got 1", refusal(), 1, true)
    document.skins[1] = { joints = { 1 } }
    assert.matches("joint 1 is out of range: the skin has 1 joints", refusal())
    primitive.attributes.WEIGHTS_0 = nil
    assert.matches("WEIGHTS_0 is missing", refusal())
    document.nodes[3].children, document.scenes[1].nodes = { 1 }, { 0 }
    assert.matches("joints[0]: nodes[1] has no root", refusal(), 1, true)
  end)
end)

describe("a glTF's JSON", function()
  --- The rectangle, with these members in its node.
  local function withMembers(members)
    document.buffers[1].uri = "data:;base64," .. Files.base64(buffer)
    return (Files.gltf(document):gsub('"mesh":0', function(mesh)
      return mesh .. "," .. members
    end))
  end

  local function addLevel(members)
    local world = require("characterController.world").new()
    return world, world:addLevel(folder.write("a.gltf", withMembers(members)))
  end

  for _, case in ipairs({
    { "bytes that are not UTF-8", "caf\233", "caf\233" },
    { "a surrogate pair", "\\ud83d\\ude00", "\240\159\152\128" },
    { "a zero", "a\\u0000b", "a" },
    { "quotes, brackets and numbers", '\\"[1.5\\\\u0000\\\\', '"[1.5\\u0000\\' },
  }) do
    it("may have a name with " .. case[1], function()
      assert.same({ case[3] }, select(2, addLevel('"name":"' .. case[2] .. '"')).ids)
    end)
  end

  it("gives extras without their nulls, with the last of a repeated key and every digit of an integer", function()
    local world = addLevel('"name":"a","extras":{"k":1,"n":null,"k":[true,null,{"x":-2.5e1}],"id":9007199254740993}')
    assert.same({ k = { true, nil, { x = -25 } }, id = 9007199254740993 }, world:getUser("a"))
  end)

  it("ignores extras that are no object", function()
    assert.is_nil(addLevel('"name":"a","extras":[1]'):getUser("a"))
  end)

  it("loads as triangles whatever its extras hold", function()
    for _, value in ipairs({ ("["):rep(100) .. ("]"):rep(100), "[" .. ("0,"):rep(100000) .. "0]" }) do
      local members = '"extras":{"a":' .. value .. "}"
      assertArea(6, folder.load("a.gltf", withMembers(members)))
      assert.error_matches(function()
        addLevel(members)
      end, "a%.gltf.*extras")
    end
    assertArea(6, folder.load("a.gltf", withMembers('"extras":{"a":1e-2147483649,"b":123456789012345678901234567890}')))
  end)

  it("is refused for a damaged number or escape", function()
    for value in ([=[1-2 1.2.3 1e - 1,5 0x10 NaN 1e999 "\u12g4" "\q" "\ud83d" [1,]]=]):gmatch("%S+") do
      assert.matches("^line 1: invalid JSON", folder.refusal("a.gltf", withMembers('"a":' .. value)))
    end
  end)

  it("is refused past the limit of values", function()
    assert.matches("20000000 values", folder.refusal("a.gltf", "[" .. ("0,"):rep(20000000) .. "0]"))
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
      assert.matches(case[4], refusal(), 1, true)
    end)
  end

  it("is refused for its JSON, its version or an extension", function()
    assert.matches("line 2: invalid JSON: Missing a colon", folder.refusal("a.gltf", '{\n"a\\n" 1}'))
    assert.matches("limit of 128 levels", folder.refusal("a.gltf", ("["):rep(100000)))
    assert.matches("expected glTF 2, got '1.0'", folder.refusal("a.gltf", '{"asset":{"version":"1.0"}}'))
    document.extensionsRequired = { "KHR_texture_basisu", "EXT_future_compression" }
    assert.matches("'EXT_future_compression' is not supported", refusal())
  end)

  it("is refused past the triangle limit", function()
    local view = addView(("\0"):rep(5000003))
    document.accessors[2] = { bufferView = view, componentType = 5121, type = "SCALAR", count = 5000003 }
    primitive.mode = 5
    assert.matches("limit of 5000000 triangles", refusal())
  end)

  it("is refused past the limit of instances", function()
    document.accessors[3] = { componentType = 5126, type = "VEC3", count = 4000000000 }
    document.nodes[1].extensions = { EXT_mesh_gpu_instancing = { attributes = { TRANSLATION = 2 } } }
    assert.matches("limit of 1000000 nodes and instances", refusal())
  end)

  it("is refused for positions without data", function()
    document.accessors[1].bufferView = nil
    assert.matches("POSITION: its accessor has no bufferView", refusal())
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
