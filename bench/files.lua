--- The level files that the benchmark loads.
local Files = {}

---@alias bench.Mesh { vertices: number[], indices: integer[] }

--- Calls `use` with the path of a file that it may write, and removes the file afterwards.
---@param extension string
---@param use fun(path: string)
function Files.withTemporary(extension, use)
  local reserved = os.tmpname()
  local succeeded, problem = pcall(use, reserved .. extension)
  os.remove(reserved .. extension)
  os.remove(reserved)
  assert(succeeded, problem)
end

---@param path string
---@param mesh bench.Mesh
function Files.writeObj(path, mesh)
  local file = assert(io.open(path, "w"))
  for i = 1, #mesh.vertices, 3 do
    assert(file:write(("v %.6f %.6f %.6f\n"):format(table.unpack(mesh.vertices, i, i + 2))))
  end
  for i = 1, #mesh.indices, 3 do
    assert(file:write(("f %d %d %d\n"):format(table.unpack(mesh.indices, i, i + 2))))
  end
  assert(file:close())
end

---@param format string
---@param numbers number[]
---@param offset integer Added to each.
---@return string
local function pack(format, numbers, offset)
  local packed = {}
  for i, number in ipairs(numbers) do
    packed[i] = string.pack(format, number + offset)
  end
  return table.concat(packed)
end

local GLTF = '{"asset":{"version":"2.0"},"scenes":[{"nodes":[%s]}],"nodes":[%s],"meshes":[%s],'
  .. '"accessors":[%s],"bufferViews":[%s],"buffers":[{"byteLength":%d}]}'

--- The nodes are named "node1" and so on.
---@param path string
---@param meshes bench.Mesh[]
---@param nodes { mesh: integer, position: table }[]
function Files.writeGlb(path, meshes, nodes)
  local roots, nodeTexts, meshTexts, accessors, views, blocks, length = {}, {}, {}, {}, {}, {}, 0
  local function addAccessor(bytes, count, componentType, kind)
    local accessor = '{"bufferView":%d,"count":%d,"componentType":%d,"type":"%s"}'
    table.insert(accessors, accessor:format(#views, count, componentType, kind))
    table.insert(views, ('{"buffer":0,"byteOffset":%d,"byteLength":%d}'):format(length, #bytes))
    table.insert(blocks, bytes)
    length = length + #bytes
    return #accessors - 1
  end
  for i, mesh in ipairs(meshes) do
    local positions = addAccessor(pack("<f", mesh.vertices, 0), #mesh.vertices / 3, 5126, "VEC3")
    local indices = addAccessor(pack("<I4", mesh.indices, -1), #mesh.indices, 5125, "SCALAR")
    meshTexts[i] = ('{"primitives":[{"attributes":{"POSITION":%d},"indices":%d}]}'):format(positions, indices)
  end
  for i, node in ipairs(nodes) do
    local at = node.position
    roots[i] = i - 1
    nodeTexts[i] = ('{"name":"node%d","mesh":%d,"translation":[%g,%g,%g]}'):format(i, node.mesh - 1, at.x, at.y, at.z)
  end
  local function list(items)
    return table.concat(items, ",")
  end
  local json = GLTF:format(list(roots), list(nodeTexts), list(meshTexts), list(accessors), list(views), length)
  json = json .. (" "):rep(-#json % 4)
  local chunks = string.pack("<I4", #json) .. "JSON" .. json .. string.pack("<I4", length) .. "BIN\0"
  local file = assert(io.open(path, "wb"))
  assert(file:write("glTF", string.pack("<I4I4", 2, 12 + #chunks + length), chunks, table.concat(blocks)))
  assert(file:close())
end

return Files
