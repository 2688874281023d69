--- Finds places to stand in a level: at its marker `Spawn`, and wherever else there is room.
local Character = require("examples.walk.character")
local Geometry = require("examples.walk.geometry")
local Math = require("characterController.math")

local Places = {}

local FLAT_ENOUGH = Math.cos(math.rad(30))
local HEADROOM, DROP, SETTLE_TICKS = 2, 0.1, 15
local TRIES_PER_PLACE = 200
local FALL_MARGIN = 5
local NO_GROUND = "found no level ground with room to stand; does the level need --scale or --up?"
local MOST_TRIANGLES = 100000 -- Once the bodies that are searched have this many, the smaller ones are left out.

--- Lists the faces that are near level and whose front, or back for a `side` of -1, looks up.
---@param vertices number[]
---@param indices integer[]
---@param side number
---@return { corners: integer[], areaSoFar: number }[]
local function upwardFaces(vertices, indices, side)
  local faces, area = {}, 0
  for i = 1, #indices, 3 do
    local a, b, c = 3 * indices[i] - 2, 3 * indices[i + 1] - 2, 3 * indices[i + 2] - 2
    local ux, uy, uz = vertices[b] - vertices[a], vertices[b + 1] - vertices[a + 1], vertices[b + 2] - vertices[a + 2]
    local vx, vy, vz = vertices[c] - vertices[a], vertices[c + 1] - vertices[a + 1], vertices[c + 2] - vertices[a + 2]
    local nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    local length = math.sqrt(nx * nx + ny * ny + nz * nz)
    if side * ny > FLAT_ENOUGH * length then
      area = area + length / 2
      table.insert(faces, { corners = { a, b, c }, areaSoFar = area })
    end
  end
  return faces
end

---@param faces table[]
---@param fraction number Of the faces' total area.
---@return table face
local function faceAt(faces, fraction)
  local area, low, high = fraction * faces[#faces].areaSoFar, 1, #faces
  while low < high do
    local middle = math.floor((low + high) / 2)
    if faces[middle].areaSoFar < area then
      low = middle + 1
    else
      high = middle
    end
  end
  return faces[low]
end

--- The nth of a sequence of points that covers the faces evenly: multiples of irrational numbers never repeat.
---@param faces table[]
---@param vertices number[]
---@param n integer
---@return table point
local function nthPoint(faces, vertices, n)
  local corners = faceAt(faces, n * 0.6180339887 % 1).corners
  local a, b, c = corners[1], corners[2], corners[3]
  local u, v = n * 0.4142135624 % 1, n * 0.7320508076 % 1
  if u + v > 1 then
    u, v = 1 - u, 1 - v
  end
  local function blend(axis)
    return (1 - u - v) * vertices[a + axis] + u * vertices[b + axis] + v * vertices[c + axis]
  end
  return { x = blend(0), y = blend(1), z = blend(2) }
end

--- Drops a character on the point, and gives its feet if it has room there and is not pushed aside.
---@param world table
---@param point table
---@return table? feet
local function standOn(world, point)
  local above = { x = point.x, y = point.y + DROP, z = point.z }
  if world:raycast(above, { x = 0, y = 1, z = 0 }, HEADROOM) then
    return nil
  end
  local character = Character.new(world, above)
  for _ = 1, SETTLE_TICKS do
    character:tick({ x = 0, z = 0 })
  end
  local feet = character.pos
  local stayed = math.abs(feet.x - point.x) + math.abs(feet.z - point.z) < 1e-3 and math.abs(feet.y - point.y) < DROP
  return stayed and character.state.grounded and feet or nil
end

---@param world table
---@param faces table[]
---@param vertices number[]
---@param count integer
---@return table[]? places
local function findOnFaces(world, faces, vertices, count)
  local places = {}
  for n = 1, #faces > 0 and count * TRIES_PER_PLACE or 0 do
    places[#places + 1] = standOn(world, nthPoint(faces, vertices, n))
    if #places == count then
      return places
    end
  end
  return nil
end

--- The level's solid bodies, the largest first.
---@param world table
---@param ids string[]
---@return { id: string, radius: number, lowestY: number }[]
local function listSolids(world, ids)
  local solids = {}
  for _, id in ipairs(ids) do
    local body = world:getDefinition(id)
    if not body.sensor and world:isEnabled(id) then
      local geometry, scale = Geometry.of(body)
      local radius, x, y, z = Geometry.bound(geometry, scale)
      local lowestY = body.position.y - math.sqrt(x * x + y * y + z * z) - radius
      table.insert(solids, { id = id, order = #solids, geometry = geometry, radius = radius, lowestY = lowestY })
    end
  end
  table.sort(solids, function(a, b)
    return a.radius > b.radius or a.radius == b.radius and a.order < b.order
  end)
  return solids
end

--- The triangles to search, as one mesh in world space.
---@param world table
---@param ids string[]
---@return number[] vertices
---@return integer[] indices
---@return number lowestY Of every body.
local function gather(world, ids)
  local vertices, indices, lowestY = {}, {}, math.huge
  for _, solid in ipairs(listSolids(world, ids)) do
    if #indices < 3 * MOST_TRIANGLES then
      local before, ownVertices, ownIndices = math.floor(#vertices / 3), world:getTriangles(solid.id)
      for i, value in ipairs(ownVertices) do
        vertices[3 * before + i], lowestY = value, i % 3 == 2 and math.min(lowestY, value) or lowestY
      end
      for _, index in ipairs(ownIndices) do
        indices[#indices + 1] = before + index
      end
    else
      lowestY = math.min(lowestY, solid.lowestY)
    end
  end
  return vertices, indices, lowestY
end

---@param world table
---@param ids string[]
---@param count integer
---@return table[]? places
---@return number lowestY
local function search(world, ids, count)
  local vertices, indices, lowestY = gather(world, ids)
  -- Triangles are solid from both sides, so a level that is wound the other way can be walked too.
  local places = findOnFaces(world, upwardFaces(vertices, indices, 1), vertices, count)
    or findOnFaces(world, upwardFaces(vertices, indices, -1), vertices, count)
  return places, lowestY - FALL_MARGIN
end

--- Places on one body. The same body always gives the same ones.
---@param world table
---@param id string
---@param count integer
---@return table[] places The feet of a character standing at each.
---@return number lowestY Whoever falls below this has left the level.
function Places.find(world, id, count)
  local places, lowestY = search(world, { id }, count)
  return places or error(NO_GROUND, 0), lowestY
end

--- The same for a whole level, after its marker.
---@param world table
---@param level table From `world:addLevel`.
---@param count integer How many to find besides the marker. There are that many, or none.
---@return { name: string, position: table, yaw: number? }[] stations Only the marker has a yaw.
---@return number lowestY
function Places.findStations(world, level, count)
  local marker, stations, places, lowestY = level.markers.Spawn, {}, search(world, level.ids, count)
  if marker then
    stations[1] = { name = "Spawn", position = marker.position, yaw = marker.yaw }
    lowestY = math.min(lowestY, marker.position.y - FALL_MARGIN)
  end
  for index, feet in ipairs(places or {}) do
    table.insert(stations, { name = "place" .. index, position = feet })
  end
  return stations[1] and stations or error(NO_GROUND, 0), lowestY
end

return Places
