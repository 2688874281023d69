--- The queries part: rays, sweeps and overlaps from Lua.
local Gauges = require("bench.gauges")
local Scenes = require("bench.scenes")
local World = require("characterController.world")

local BALL = { shape = "sphere", radius = 1.5 }

-- Queries start this far over a character's feet, and sink by this share of their length.
local RAISED, SINK = 1, 0.05

---@type { [1]: string, [2]: fun(world: World, from: Vec3, way: Vec3): any }[]
-- stylua: ignore
local QUERIES = {
  { "raycast, 50 m", function(world, from, way) return world:raycast(from, way, 50) end },
  { "sweepCapsule, 20 m", function(world, from, way) return world:sweepCapsule(from, 0.3, 1.8, way, 20) end },
  { "overlap, a sphere", function(world, from) return world:overlap(BALL, from)[1] end },
}

---@param name string
---@param scene bench.Scene
---@param options { runs: integer, ticks: integer }
local function timeScene(name, scene, options)
  local world, origins, ways = World.new(), {}, {}
  for _, body in ipairs(scene.bodies) do
    world:add(body)
  end
  scene.bodies = {}
  for index, start in ipairs(scene.starts) do
    origins[index] = { x = start.x, y = start.y + RAISED, z = start.z }
    ways[index] = { x = math.cos(index), y = -SINK, z = math.sin(index) }
  end
  local calls = #origins * math.ceil(options.ticks / 10)
  for _, query in ipairs(QUERIES) do
    local ask, hits = query[2], 0
    local microseconds = Gauges.perCall(options.runs, calls, function(call)
      local index = call % #origins + 1
      hits = hits + (ask(world, origins[index], ways[index]) and 1 or 0)
    end)
    print(("%-11s  %-18s  %7.2f  %4.0f%%"):format(name, query[1], microseconds, 100 * hits / (calls * options.runs)))
  end
  world:close()
end

---@param options { runs: integer, ticks: integer }
return function(options)
  print(("Queries from Lua, CPU time; runs: %d\n"):format(options.runs))
  print(("%-11s  %-18s  %7s  %5s"):format("scene", "query", "us", "hits"))
  timeScene("boxes", Scenes.boxes(), options)
  timeScene("terrain", Scenes.terrain(), options)
  local field = Scenes.terrain()
  field.bodies = { Scenes.heightfield(256) }
  timeScene("heightfield", field, options)
  timeScene("dense", Scenes.dense(), options)
end
