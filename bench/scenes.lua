--- The benchmark's scenes, as plain data that each subject builds its own world from.
local World = require("characterController.world")
local Places = require("examples.walk.places")

---@class bench.Scene
---@field bodies table[] Boxes and meshes, in the form that `world:add` takes.
---@field starts table[] The feet of each character.
---@field lowestY number Whoever falls below this has left the scene.

local Scenes = { names = { "flat", "boxes", "terrain", "dense" } }

local GRID_SIDE = 16
local BOX_HEIGHTS = { 0.15, 0.25, 0.6, 2.5 }

---@param bodies table[]
---@param pitch number
---@param heightAt fun(x: number, z: number): number
---@param side integer? Starts in a row.
---@return bench.Scene
local function withGridOfStarts(bodies, pitch, heightAt, side)
  side = side or GRID_SIDE
  local starts, middle = {}, (side - 1) / 2
  for i = 0, side * side - 1 do
    local x, z = (i % side - middle) * pitch, (math.floor(i / side) - middle) * pitch
    starts[i + 1] = { x = x, y = heightAt(x, z), z = z }
  end
  return { bodies = bodies, starts = starts, lowestY = -10 }
end

---@param x number
---@param z number
---@return number
local function terrainHeight(x, z)
  return 2 * math.sin(0.15 * x) * math.cos(0.13 * z) + 0.3 * math.sin(0.9 * x + 0.7 * z)
end

---@param cells integer Along each side.
---@param cellSize number
---@param pitch number Between starts.
---@param side integer? Starts in a row.
---@return bench.Scene
function Scenes.rolling(cells, cellSize, pitch, side)
  local vertices, indices = {}, {}
  for row = 0, cells do
    for column = 0, cells do
      local x, z = (column - cells / 2) * cellSize, (row - cells / 2) * cellSize
      table.move({ x, terrainHeight(x, z), z }, 1, 3, #vertices + 1, vertices)
      if row < cells and column < cells then
        local near = row * (cells + 1) + column + 1
        local far = near + cells + 1
        table.move({ near, far, near + 1, near + 1, far, far + 1 }, 1, 6, #indices + 1, indices)
      end
    end
  end
  return withGridOfStarts({ { shape = "mesh", vertices = vertices, indices = indices } }, pitch, function(x, z)
    return terrainHeight(x, z) + 0.5
  end, side)
end

--- The same ground as a heightfield's definition.
---@param cells integer Along each side, of 1 m.
---@return table
function Scenes.heightfield(cells)
  local vertices, heights = Scenes.rolling(cells, 1, 1).bodies[1].vertices, {}
  for index = 1, #vertices / 3 do
    heights[index] = vertices[3 * index - 1]
  end
  return { shape = "heightfield", heights = heights, columns = cells + 1, cellSize = 1 }
end

---@param side integer? Starts in a row.
---@return bench.Scene
function Scenes.flat(side)
  local floor = { shape = "box", size = { x = 400, y = 1, z = 400 }, position = { x = 0, y = -0.5, z = 0 } }
  return withGridOfStarts({ floor }, 4, function()
    return 0
  end, side)
end

--- However many there are, the middle 40 by 40 are the same.
---@param side integer? Boxes in a row.
---@param starts integer? Starts in a row.
---@return bench.Scene
function Scenes.boxes(side, starts)
  side = side or 40
  local scene, half = Scenes.flat(starts), math.floor(side / 2)
  for i = 0, side * side - 1 do
    local a, b = math.floor(i / side) - half, i % side - half
    local k = 40 * (a + 20) + b + 20
    local height, yaw = BOX_HEIGHTS[k % 4 + 1], 0.37 * k
    table.insert(scene.bodies, {
      shape = "box",
      size = { x = 1.5, y = height, z = 1.5 },
      position = { x = a * 4, y = height / 2, z = b * 4 },
      rotation = { x = 0, y = math.sin(yaw / 2), z = 0, w = math.cos(yaw / 2) },
    })
  end
  return scene
end

---@return bench.Scene
function Scenes.terrain()
  return Scenes.rolling(256, 1, 4)
end

---@return bench.Scene
function Scenes.dense()
  return Scenes.rolling(512, 0.25, 2)
end

---@param options { level: string, scale: number?, up: string? }
---@return bench.Scene
function Scenes.level(options)
  local world = World.new()
  local id = world:add({ shape = "mesh", file = options.level, scale = options.scale, up = options.up })
  local vertices, indices = world:getTriangles(id)
  local starts, lowestY = Places.find(world, id, GRID_SIDE * GRID_SIDE)
  world:close()
  return { bodies = { { shape = "mesh", vertices = vertices, indices = indices } }, starts = starts, lowestY = lowestY }
end

return Scenes
