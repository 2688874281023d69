local Compressed = require("spec.fixtures.compressed")
local Files = require("spec.fixtures.level_files")
local Levels = require("characterController.levels")
local Mutate = require("spec.fuzz.mutate")
local Random = require("spec.fuzz.random")

if not Files.readerIsBuilt then
  pending("level files: the readers are not built")
  return
end

local document, buffer

local function load()
  return Levels.load("a.glb", { data = Files.glb(document, buffer) })
end

local function assertRefused(cause)
  local ok, message = pcall(load)
  assert.is_false(ok)
  assert.matches(cause, message, 1, true)
end

local function assertArea(expected, tolerance)
  local area, facing = Files.area(load())
  assert.near(expected, area, tolerance or 1e-6)
  assert.near(expected, facing, tolerance or 1e-6)
end

--- Runs `specs` if the build has the decoder for the example.
local function describeDecoder(name, example, specs)
  document, buffer = example()
  local ok, message = pcall(load)
  if ok or not message:find("this build has no " .. name .. " decoder") then
    describe(name, specs)
  else
    pending(name .. ": the decoder is not built")
  end
end

local function assertSurvivesDamage(seed, rounds)
  local random, whole, refused = Random.new(seed), buffer, 0
  for _ = 1, rounds do
    buffer = (Mutate.bytes(random, whole) .. ("\0"):rep(#whole)):sub(1, #whole)
    local ok, vertices, indices = pcall(load)
    if ok then
      assert.is_true(Files.area(vertices, indices) < math.huge)
    else
      assert.matches("a%.glb: nodes%[0%]: .", vertices)
      refused = refused + 1
    end
  end
  assert.is_true(refused > 0)
end

describeDecoder("Draco", Files.dracoRectangle, function()
  local function use(name)
    document, buffer = Compressed.dracoGrid(name)
    return document.meshes[1].primitives[1]
  end

  local function replace(old, new)
    local first, last = assert(buffer:find(old, 1, true))
    buffer = buffer:sub(1, first - 1) .. new .. buffer:sub(last + 1)
    document.bufferViews[1].byteLength = #buffer
  end

  for name, area in pairs({ skinned = 1, tagged = 1, textured = 9, shortNormals = 9, annotated = 9 }) do
    it("reads the grid that is " .. name, function()
      use(name)
      assertArea(area)
    end)
  end

  it("reads quantised positions as their accessor says", function()
    use("shorts")
    document.accessors[1].componentType = 5122
    assertArea(32767 * 32767)
    document.accessors[1].normalized = true
    assertArea(1)
  end)

  it("reads more than 65,536 vertices", function()
    use("large")
    document.accessors[1].componentType = 5122
    assertArea(260 * 260)
  end)

  it("reads 1,000 primitives", function()
    local primitive = use("tagged")
    for i = 1, 1000 do
      document.meshes[1].primitives[i] = primitive
    end
    assertArea(1000)
  end)

  it("refuses a file that has one small stream decoded over and over", function()
    local primitive = use("shorts")
    for i = 1, 500 do
      document.meshes[1].primitives[i] = primitive
      document.nodes[i] = { mesh = 0, weights = { i } }
    end
    document.scene, document.scenes = nil, nil
    assertRefused("limit of 200000000 steps")
  end)

  it("poses by the joints in the stream and the morph targets beside it", function()
    local primitive = use("skinned")
    local ids = primitive.extensions.KHR_draco_mesh_compression.attributes
    document.accessors[3] = { type = "VEC4", componentType = 5121, count = 4 }
    document.accessors[4] = { type = "VEC4", componentType = 5126, count = 4 }
    primitive.attributes.JOINTS_0, primitive.attributes.WEIGHTS_0, ids.JOINTS_0, ids.WEIGHTS_0 = 2, 3, 1, 2
    document.nodes = { { mesh = 0, skin = 0, children = { 1 } }, { translation = { 4, 0, 0 } } }
    document.skins = { { joints = { 0, 1 } } }
    assertArea(5)
    local accessor, target = { type = "VEC3", componentType = 5121, count = 4 }, {}
    target.POSITION, buffer = Files.addAccessor(document, buffer, accessor, "\0\0\0\0\0\0\0\2\0\0\2\0")
    primitive.targets, document.meshes[1].weights = { target }, { 1 }
    assertArea(15)
  end)

  it("refuses counts that differ from the accessors' or pass the limits", function()
    for _, case in ipairs({
      { 1, 3, "it has 4 vertices, but its accessors have 3" },
      { 1, 5, "it has 4 vertices, but its accessors have 5" },
      { 2, 9, "it has 2 triangles, but its accessors have 3" },
      { 1, 15000001, "limit of 15000000 vertices" },
      { 2, 15000003, "limit of 5000000 triangles" },
    }) do
      use("tagged")
      document.accessors[case[1]].count = case[2]
      assertRefused(case[3])
    end
  end)

  it("refuses a stream that claims gigabytes", function()
    use("tagged")
    replace("\4\2\1\2", "\4\128\128\128\128\4\1\128\128\128\128\4")
    assertRefused("it has 1073741824 triangles, but its accessors have 2")
    use("tagged")
    replace("\4\2\1\2", "\4\128\128\128\2\60\128\128\128\2")
    document.accessors[2].count = 3 * 4194304
    assertRefused("limit of 1 GiB of decoded data")
    use("tagged")
    replace("\4\2\1\2", "\4\2\255\2")
    assertRefused("limit of 64 attributes")
  end)

  it("refuses what libdraco would stall on or let through", function()
    use("textured")
    replace("\16\0\0\0\16\3", "\255\255\255\127\16\3")
    assertRefused("more orientations than texture coordinates")
    use("skinned")
    replace("\0\1\2\0\2\3", "\0\1\2\0\2\9")
    assertRefused("an index is out of range")
  end)

  it("refuses positions that are missing or have 200 components", function()
    use("tagged").extensions.KHR_draco_mesh_compression.attributes.POSITION = 7
    assertRefused("it lacks an attribute that the file names")
    document, buffer = Files.dracoRectangle()
    buffer = buffer .. ("A"):rep(3200)
    replace("\9\3", "\9\200")
    assertRefused("cannot decode the Draco data: it has 200 components")
  end)

  it("refuses a stream wherever it is cut", function()
    use("annotated")
    for length = 0, #buffer - 1 do
      document.bufferViews[1].byteLength = length
      assertRefused("cannot decode the Draco data")
    end
  end)

  for seed, name in ipairs({ "shorts", "skinned", "tagged", "textured", "annotated" }) do
    it("gives a sound mesh or an error when damage hits the grid that is " .. name, function()
      use(name)
      assertSurvivesDamage(seed, 400)
    end)
  end
end)

describeDecoder("meshopt", Compressed.meshoptRectangle, function()
  local POSITIONS, TRIANGLES = { "positions", "ATTRIBUTES", 4, 12 }, { "triangles", "TRIANGLES", 6, 2 }

  local function use(...)
    document, buffer = Compressed.meshoptRectangle({ ... })
  end

  it("reads each mode, under either name of the extension", function()
    use(POSITIONS, TRIANGLES)
    assertArea(6)
    use(POSITIONS, { "indices", "INDICES", 6, 4, "NONE" })
    document.accessors[2].componentType = 5125
    assertArea(6)
    document.extensionsRequired = { "KHR_meshopt_compression" }
    for _, view in ipairs(document.bufferViews) do
      view.extensions = { KHR_meshopt_compression = view.extensions.EXT_meshopt_compression }
    end
    assertArea(6)
  end)

  it("applies each filter", function()
    use({ "exponential", "ATTRIBUTES", 4, 12, "EXPONENTIAL" }, TRIANGLES)
    assertArea(6)

    use({ "octahedral", "ATTRIBUTES", 4, 8, "OCTAHEDRAL" }, TRIANGLES)
    document.bufferViews[1].byteStride = 8
    document.accessors[1].componentType, document.accessors[1].normalized = 5122, true
    assertArea(2)

    use(POSITIONS, TRIANGLES, { "quaternion", "ATTRIBUTES", 2, 8, "QUATERNION" })
    document.accessors[3] = { bufferView = 2, componentType = 5122, normalized = true, type = "VEC4", count = 2 }
    document.nodes[1].extensions = { EXT_mesh_gpu_instancing = { attributes = { ROTATION = 2 } } }
    local vertices = load()
    assert.same({ 2, 3, -2, -3 }, { vertices[7], vertices[8], vertices[19], vertices[20] })
  end)

  it("does not open a fallback that it does not need", function()
    use(POSITIONS, TRIANGLES)
    document.buffers[2].uri = "absent.bin"
    assertArea(6)
  end)

  for _, case in ipairs({
    { { "positions", "ATTRIBUTES", 8, 6 }, "no mode 'ATTRIBUTES' for 8 elements of 6 bytes" },
    { { "positions", "ATTRIBUTES", 1, 260 }, "no mode 'ATTRIBUTES' for 1 elements of 260 bytes" },
    { { "triangles", "TRIANGLES", 13, 4 }, "no mode 'TRIANGLES' for 13 elements" },
    { { "indices", "INDICES", 4, 12 }, "no mode 'INDICES' for 4 elements of 12 bytes" },
    { { "positions", "ZIP", 12, 4 }, "no mode 'ZIP'" },
    { { "positions", "ATTRIBUTES", 4, 12, "QUATERNION" }, "no filter 'QUATERNION' for ATTRIBUTES of 12 bytes" },
    { { "positions", "ATTRIBUTES", 400, 12 }, "bufferViews[0]: cannot decode the meshopt data" },
    { { "positions", "ATTRIBUTES", 100000000, 12 }, "limit of 1 GiB of decoded data" },
  }) do
    it("is refused with: " .. case[2], function()
      use(case[1], TRIANGLES)
      assertRefused(case[2])
    end)
  end

  it("refuses a view whose length is not that of its elements", function()
    use(POSITIONS, TRIANGLES)
    document.bufferViews[1].byteLength = 60
    assertRefused("4 meshopt elements of 12 bytes do not make its byteLength of 60")
  end)

  it("gives a sound mesh or an error when it is damaged", function()
    use({ "exponential", "ATTRIBUTES", 4, 12, "EXPONENTIAL" }, TRIANGLES)
    assertSurvivesDamage(1, 1000)
  end)
end)

describe("a compressed glTF with plain data too", function()
  it("loads with or without Draco", function()
    local plain, bytes = Files.rectangle()
    document, buffer = Files.dracoRectangle()
    document.extensionsRequired = nil
    for i, range in ipairs({ { 1, 48 }, { 49, 60 } }) do
      buffer = select(2, Files.addAccessor(document, buffer, plain.accessors[i], bytes:sub(range[1], range[2])))
    end
    document.accessors = plain.accessors
    assertArea(6)
  end)

  it("loads with or without meshopt", function()
    document, buffer = Compressed.meshoptRectangle()
    document.extensionsRequired = nil
    document.buffers[2].uri = "data:;base64," .. Files.base64(select(2, Files.rectangle()))
    assertArea(6)
  end)
end)
