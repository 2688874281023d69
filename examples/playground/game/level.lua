--- A level file in place of the course. It is watched. Its stations are its marker `Spawn`, and places
--- with room to stand.
local Places = require("examples.walk.places")
local Wander = require("game.wander")

---@class playground.Level
---@field spawn Place
---@field bodies { id: string }[] Each is drawn as its definition says.
---@field signs table[]
---@field stations Station[]
---@field lowestY number
---@field indoors boolean Whether the spawn is under a roof.
---@field wander fun(level: table, hero: Character): playground.Wander Starts its tour.
---@field resync? fun() Takes the bodies back to the file's, after a replay has changed them.
---@field settle? fun(hero: Character) Takes the spawn from where the hero is.
local Level = {}

local STATIONS, HIGHEST_ROOF = 8, 100

---@param world World
---@param feet Vec3
---@param ignore? table<string, true>
---@return boolean
function Level.isRoofed(world, feet, ignore)
  local overhead = { x = feet.x, y = feet.y + 1, z = feet.z }
  return world:raycast(overhead, { x = 0, y = 1, z = 0 }, HIGHEST_ROOF, { ignore = ignore }) ~= nil
end

--- A list of the world's bodies, which grows as a reload or a recording adds more.
---@param sim Simulation
---@return { id: string }[]
function Level.listBodies(sim)
  local world, bodies, listed, revision = sim.world, {}, {}, nil
  local function listNew()
    for _, id in ipairs(world:getRevision() ~= revision and world:getIds() or {}) do
      if not (listed[id] or sim:get(id)) then
        table.insert(bodies, { id = id })
        listed[id] = true
      end
    end
    revision = world:getRevision()
  end
  listNew()
  sim:afterTick(listNew)
  sim:on("reloaded", listNew)
  return bodies
end

--- Finds the stations in the level as it is now. It raises an error if there are none.
---@param stage playground.Level
---@param sim Simulation
---@param level Level
local function survey(stage, sim, level)
  local world, characters = sim.world, {}
  for _, character in ipairs(sim:getCharacters()) do
    characters[character.id] = true
  end
  stage.stations, stage.lowestY = Places.findStations(world, level, STATIONS)
  for _, station in ipairs(stage.stations) do
    station.yaw = station.yaw or Wander.openYaw(world, station.position, 0)
  end
  stage.spawn = stage.stations[1]
  stage.indoors = Level.isRoofed(world, stage.spawn.position, characters)
end

--- Takes every body out of the world, but for the characters.
---@param sim Simulation
---@return table[] definitions
local function takeBodies(sim)
  local taken = {}
  for _, id in ipairs(sim.world:getIds()) do
    if not sim:get(id) then
      table.insert(taken, sim.world:getDefinition(id))
      sim.world:remove(id)
    end
  end
  return taken
end

---@param sim Simulation
---@param options playground.Options
---@return playground.Level
function Level.build(sim, options)
  local reading = { scale = options.scale, up = options.up }
  local watch, isStale = sim:watchLevel(options.level, reading), false
  local stage = { bodies = Level.listBodies(sim), signs = {}, wander = Wander.new }
  survey(stage, sim, watch.level)

  --- While the file is faulty the replay's bodies stay, until the next good save.
  function stage.resync()
    local taken = takeBodies(sim)
    local started, fresh = pcall(sim.watchLevel, sim, options.level, reading)
    isStale = not started
    if started then
      watch:close()
      watch = fresh
    end
    for _, definition in ipairs(isStale and taken or {}) do
      sim.world:add(definition)
    end
  end

  sim:on("reloaded", function(event)
    if event.path == options.level then
      if isStale then
        stage.resync()
      end
      pcall(survey, stage, sim, watch.level) -- A save with nowhere to stand keeps the stations of the last.
    end
  end)
  return stage
end

return Level
