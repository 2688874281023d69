--- What `hero:explain()` has said of late. Many of its lines hold for one tick, which is too short to read.

---@class playground.Refusals
---@field lines { key: string, what: string, text: string, tick: integer }[] The oldest first.
---@field private journal playground.Journal
local Refusals = {}
Refusals.__index = Refusals

local SECONDS, KEPT = 3, 3

--- The reasons that hold while a move works as it is meant to. A player would take them for faults.
local AS_MEANT = { turnRate = true, layer = true, launch = true, oneWay = true }

--- The seconds are simulated ones, so a pause keeps the lines.
---@param hero Character
---@param journal playground.Journal
---@return playground.Refusals
function Refusals.new(hero, journal)
  local refusals = setmetatable({ lines = {}, journal = journal }, Refusals)
  local mode = hero.mode
  hero:after("presentation", function()
    refusals:forget(hero.sim, hero.mode ~= mode)
    mode = hero.mode
    for _, refusal in ipairs((select(2, hero:explain()))) do
      if not AS_MEANT[refusal.reason] then
        refusals:keep(refusal, hero.sim.ticks)
      end
    end
  end)
  return refusals
end

--- A replay may have put the clock back. What was in the way of one mode may be what the next holds on to.
---@package
---@param sim Simulation
---@param modeChanged boolean
function Refusals:forget(sim, modeChanged)
  for index = #self.lines, 1, -1 do
    local line = self.lines[index]
    if math.abs(sim.ticks - line.tick) * sim.dt > SECONDS or modeChanged and line.what == "move" then
      table.remove(self.lines, index)
    end
  end
end

--- A refusal that goes on keeps its place and its first figures: those of the press, for a buffered one.
---@package
---@param refusal Refusal
---@param tick integer
function Refusals:keep(refusal, tick)
  local key = ("%s %s %s"):format(refusal.what, refusal.reason, refusal.id)
  for index, line in ipairs(self.lines) do
    if line.key == key and line.tick == tick - 1 then
      line.tick = tick
      return
    elseif line.key == key or line.text == refusal.text then
      table.remove(self.lines, index)
      break
    end
  end
  self.journal:print(refusal.text)
  table.insert(self.lines, { key = key, what = refusal.what, text = refusal.text, tick = tick })
  if #self.lines > KEPT then
    table.remove(self.lines, 1)
  end
end

return Refusals
