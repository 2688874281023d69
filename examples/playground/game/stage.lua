--- Sets up what is played on: the course, a level file, or the world that a recording carries.
local cc = require("characterController")
local Level = require("game.level")
local Wander = require("game.wander")

local Stage = {}

local LONGEST_FALL = 100

---@param world World
---@param other World
---@return boolean
local function hasAllOf(world, other)
  for _, id in ipairs(other:getIds()) do
    if not world:has(id) then
      return false
    end
  end
  return true
end

--- The hero is the character of that name, or else the first, but never a proxy. Only playing tells which those are.
---@param recording Recording
---@param sim Simulation In the recording's world.
---@return string id
local function chooseHero(recording, sim)
  local plays, player = pcall(recording.play, recording, sim) -- The deck tells of a failure.
  if plays then
    player:stop()
  end
  local chosen
  for _, id in ipairs(recording.startCharacters) do
    local character = sim:get(id)
    if not (character and character.proxy) and (id == "hero" or not chosen) then
      chosen = id
    end
  end
  return chosen or error("the recording starts with no character to follow", 0)
end

---@param recording Recording
---@param sim Simulation In the recording's world.
---@return playground.Level
---@return Character hero
local function fromRecording(recording, sim)
  local id = chooseHero(recording, sim)
  local place = { name = "start", position = { x = 0, y = 0, z = 0 }, yaw = 0 }
  local stage = { spawn = place, signs = {}, stations = { place }, wander = Wander.new }
  stage.bodies = Level.listBodies(sim)
  --- Only playing it tells where it starts.
  function stage.settle(hero)
    local feet = hero.position
    place.position, place.yaw = { x = feet.x, y = feet.y, z = feet.z }, hero.yaw
    stage.lowestY = place.position.y - LONGEST_FALL
    stage.indoors = Level.isRoofed(sim.world, place.position, { [id] = true })
  end
  return stage, sim:get(id) or sim:spawn({ id = id })
end

---@param options playground.Options
---@param recording Recording?
---@return Site|playground.Level
---@return Character hero
function Stage.build(options, recording)
  local world = cc.World.new()
  local sim = cc.Simulation.new({ world = world })
  local course = options.level and Level.build(sim, options) or require("course").build(world, sim)
  if recording and recording.hasWorld and not options.level then
    local recorded = recording:newSimulation()
    if not hasAllOf(world, recorded.world) then
      world:close()
      return fromRecording(recording, recorded)
    end
    recorded.world:close()
  end
  return course, sim:spawn({ id = "hero", position = course.spawn.position })
end

return Stage
