--- Sets up what is played on: the course, a level file, or the world that a recording carries.
local cc = require("characterController")
local Data = require("characterController.internal.base.data")
local Level = require("game.level")
local Palette = require("course.palette")
local Start = require("characterController.internal.recording.start")
local Wander = require("game.wander")

local Stage = {}

local LONGEST_FALL = 100

---@param recording Recording
---@param world World
---@return boolean
local function wasMadeIn(recording, world)
  for id in pairs(recording.start.bodies or {}) do
    if not world:has(id) then
      return false
    end
  end
  return true
end

--- Those of the start, and those that the recording adds.
---@param recording Recording
---@return table[]
local function bodiesToDraw(recording)
  local all, drawn = Data.shallow(recording.start.bodies or {}), {}
  for _, entries in ipairs(recording.entries) do
    for _, entry in ipairs(entries) do
      if entry[1] == "add" then
        all[entry[2]] = entry[3]
      end
    end
  end
  for _, id in ipairs(Data.sortedKeys(all)) do
    local body = all[id]
    local color = body.sensor and Palette.water or body.motion == "static" and Palette.stone or Palette.moving
    table.insert(drawn, { id = id, color = color, faceted = body.shape == "mesh" })
  end
  return drawn
end

--- The hero is the character of that name, or else the first.
---@param recording Recording
---@return playground.Level
---@return Character hero
local function fromRecording(recording)
  local start = recording.start
  local sim = Start.build(start)
  local id = start.recorded.hero and "hero" or Data.sortedKeys(start.recorded)[1]
  if not id then
    error("the recording starts with no character to follow", 0)
  end
  local place = { name = "start", position = { x = 0, y = 0, z = 0 }, yaw = 0 }
  local stage =
    { spawn = place, bodies = bodiesToDraw(recording), signs = {}, stations = { place }, wander = Wander.new }
  --- Only playing it tells where it starts.
  function stage.settle(hero)
    place.position, place.yaw = Data.copy(hero.state.position), hero.yaw
    stage.lowestY = place.position.y - LONGEST_FALL
    stage.indoors = Level.isRoofed(sim.world, place.position, { [id] = true })
  end
  return stage, sim:spawn({ id = id })
end

---@param options playground.Options
---@param recording Recording?
---@return Site|playground.Level
---@return Character hero
function Stage.build(options, recording)
  local world = cc.World.new()
  local sim = cc.Simulation.new({ world = world })
  local course = options.level and Level.build(world, options) or require("course").build(world, sim)
  if recording and not options.level and not wasMadeIn(recording, world) then
    world:close()
    return fromRecording(recording)
  end
  return course, sim:spawn({ id = "hero", position = course.spawn.position })
end

return Stage
