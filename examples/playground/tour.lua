--- Plays each station of the course in turn, for ever. It cuts to each, so a tuning that fails one still sees the rest.
local Pilot = require("bots.pilot")
local STEPS = require("tour.steps")

---@class Tour
---@field station? string The name of the one being played.
---@field private hero Character
---@field private unhook? fun()
local Tour = {}
Tour.__index = Tour

local LOOK_DOWN = -15

--- The tour's progress is in the hero's state, so it goes back with it.
---@param course Site
---@param hero Character
---@return string station
local function play(course, hero)
  local progress = hero:modeData("tour")
  local station = course.stations[progress.station]
  if not station or Pilot.play(hero, STEPS[station.name], progress) then
    progress.station = (progress.station or 0) % #course.stations + 1
    station = course.stations[progress.station]
    if progress.station == 1 then
      course:tidy()
    end
    hero:teleport(station.position, station.yaw)
    hero.input:setLook(station.yaw, LOOK_DOWN)
    course:followZones(hero) -- The cut is within a tick, and the last zone's plane would pull the hero back.
  end
  return station.name
end

---@param course Site
---@param hero Character To pass every station it needs `mantle`, `wallKick`, `swim` and `climb`, and to be admitted.
---@return Tour
function Tour.new(course, hero)
  local tour = setmetatable({ hero = hero, station = course.stations[1].name }, Tour)
  tour.unhook = hero:before("readInput", function()
    tour.station = play(course, hero)
  end)
  return tour
end

--- Hands the hero back, with nothing held.
function Tour:stop()
  if self.unhook then
    self.unhook()
    Pilot.letGo(self.hero, STEPS[self.station][self.hero:modeData("tour").step])
    self.hero:setModeData("tour", nil)
    self.station, self.unhook = nil, nil
  end
end

return Tour
