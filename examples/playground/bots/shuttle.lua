--- Runs to and fro between two places. It jumps the gaps that it can, and turns back from the others.
local Gaps = require("bots.gaps")
local Math = require("characterController.math")
local Pilot = require("bots.pilot")

local Shuttle = {}

--- It is part of the character's state, so it goes back with a snapshot.
---@class ShuttleMind
---@field returning? boolean
---@field takeOff? integer The tick of the planned jump.
---@field nextLook? integer
---@field stuck? number Seconds without headway.
---@field decision? string The last one about a gap.
---@field decidedAt? integer

local ARRIVED, LOOK_EVERY, PATIENCE, CRAWL = 0.5, 0.1, 3, 0.05

---@param bot Character
---@param mind ShuttleMind
---@param goal number[]
local function look(bot, mind, goal)
  local now = bot.sim.ticks
  local decision, takeOff = Gaps.decide(bot, goal)
  mind.nextLook = now + math.ceil(LOOK_EVERY * bot.sim.tickRate)
  if decision ~= "walk" then
    mind.decision, mind.decidedAt = decision, now
  end
  if decision == "turn back" then
    mind.returning = not mind.returning
  end
  mind.takeOff = takeOff and now + takeOff - 1
end

--- A change of tuning in mid-air can still drop it into a gap.
---@param bot Character
---@param mind ShuttleMind
---@param home number[]
local function freeIfStuck(bot, mind, home)
  mind.stuck = bot.stats.horizontalSpeed < CRAWL and (mind.stuck or 0) + bot.sim.dt or 0
  if mind.stuck > PATIENCE then
    bot:teleport({ x = home[1], y = 0, z = home[2] })
    mind.stuck, mind.returning = 0, false
  end
end

--- Writes one tick's input. Call it before `readInput`.
---@param bot Character
---@param ends number[][] The x and z of where it starts, and of where it turns.
function Shuttle.play(bot, ends)
  local mind, now = bot:modeData("shuttle"), bot.sim.ticks
  local function goal()
    return ends[mind.returning and 1 or 2]
  end
  freeIfStuck(bot, mind, ends[1])
  if Math.length(bot.position.x - goal()[1], bot.position.z - goal()[2]) < ARRIVED then
    mind.returning = not mind.returning
  end
  bot.input:press("run")
  if bot.grounded then
    bot.input:release("jump")
    if not mind.takeOff and now >= (mind.nextLook or 0) then
      look(bot, mind, goal())
    end
  end
  Pilot.steer(bot, goal()[1], goal()[2])
  if mind.takeOff and now >= mind.takeOff then
    bot.input:press("jump")
    mind.takeOff = nil
  end
end

return Shuttle
