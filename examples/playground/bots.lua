--- AI characters. Each goes round a route by writing to the same input buffer as a player.
local Pilot = require("bots.pilot")
local Shuttle = require("bots.shuttle")

local Bots = {}

local RUN = { "run" }

local CAST = {
  { id = "jumper", start = { x = -22.4, y = 0, z = 10 }, ends = { { -22.4, 10 }, { -22.4, -14 } } },
  {
    id = "plodder", -- Too slow for the second gap.
    start = { x = -21.3, y = 0, z = 10 },
    tuning = { walkSpeed = 2.5, runMultiplier = 1 },
    ends = { { -21.3, 10 }, { -21.3, -14 } },
  },
  {
    id = "runner",
    start = { x = 20.5, y = 0, z = 5 },
    steps = {
      { to = { 20.5, -17 }, hold = RUN },
      { to = { -17.8, -17 }, hold = RUN },
      { to = { -17.8, 17.5 }, hold = RUN },
      { to = { 20.5, 17.5 }, hold = RUN },
    },
  },
  {
    id = "stroller",
    start = { x = 1.8, y = 0, z = -2.5 },
    tuning = { walkSpeed = 1.5 },
    steps = { { to = { 1.8, 5 } }, { seconds = 1.5 }, { to = { -1.2, 2 } }, { to = { 1.8, -2.5 } }, { seconds = 1 } },
  },
}

---@param sim Simulation
---@return Character[]
function Bots.spawn(sim)
  local bots = {}
  for index, part in ipairs(CAST) do
    bots[index] = sim:spawn({ id = part.id, position = part.start, tuning = part.tuning })
    bots[index]:before("readInput", function(bot)
      if part.ends then
        Shuttle.play(bot, part.ends)
      else
        Pilot.play(bot, part.steps, bot:modeData("route"))
      end
    end)
  end
  return bots
end

--- `modeData` makes the table that it does not find, so a bot that has no mind is not asked.
---@param bot Character
---@return ShuttleMind?
function Bots.mindOf(bot)
  for _, part in ipairs(CAST) do
    if part.id == bot.id and part.ends then
      return bot:modeData("shuttle")
    end
  end
  return nil
end

return Bots
