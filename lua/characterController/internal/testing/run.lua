--- Drives one character with scripted input, and records each of its ticks and events.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Trace = require("characterController.internal.testing.trace")

local LONGEST_WAIT = 3600
local CUE_KEYS = Data.set({ "at", "move", "look", "press", "release", "tap", "call" })

--- A character at the end of a tick.
---@class Frame
---@field tick integer
---@field time number
---@field position Vec3
---@field velocity Vec3
---@field speed number Horizontal, from the distance really covered in the tick.
---@field yaw number
---@field mode string
---@field grounded boolean
---@field crouching boolean
---@field support? string
---@field events table[]
---@field contacts table[] The `touched` and `untouched` events, which would crowd out the others.
---@field refusals Refusal[] What `hero:explain()` gave.

---@class Cue
---@field at number Seconds from the start of `play`.
---@field move? number[] Right and forward.
---@field look? number[] Yaw and pitch.
---@field press? string
---@field release? string
---@field tap? string
---@field call? fun(hero: Character)

---@class Run
---@field hero Character
---@field sim Simulation
---@field world World
---@field frames Frame[] By tick. Frame 0 is the state before the first.
---@field last Frame
---@field package listening table<string, function>
---@field private owed number Ticks that rounding has left out of the waits so far.
local Run = {}
Run.__index = Run

local function copyVector(vector)
  return { x = vector.x, y = vector.y, z = vector.z }
end

local function sample(run)
  local hero, frame = run.hero, run.last
  frame.position, frame.velocity = copyVector(hero.position), copyVector(hero.velocity)
  frame.yaw, frame.mode, frame.support = hero.yaw, hero.mode, hero.support
  frame.grounded, frame.crouching = hero.grounded, hero.crouching
  local before = run.frames[frame.tick - 1]
  local from, to = before and before.position, frame.position
  local x, y, z = frame.velocity.x, frame.velocity.y, frame.velocity.z
  if from then
    x, y, z = (to.x - from.x) / run.sim.dt, (to.y - from.y) / run.sim.dt, (to.z - from.z) / run.sim.dt
  end
  local levelX, _, levelZ = Axes.toLocal(hero.state, x, y, z)
  frame.speed = math.sqrt(levelX * levelX + levelZ * levelZ)
end

--- The key of the frame's list that holds the events of this name.
---@param name? string
---@return string
local function listOf(name)
  return (name == "touched" or name == "untouched") and "contacts" or "events"
end

--- A mode that is added later may bring events of its own, so this is asked on every tick.
local function listen(run)
  for name in pairs(run.sim.registry.events) do
    run.listening[name] = run.listening[name]
      or run.hero:on(name, function(event)
        table.insert(run.last[listOf(name)], event)
      end)
  end
end

--- A misspelt name would otherwise pass as an event that never came.
local function checkEvent(run, name)
  listen(run)
  Check.choice("event", name, run.listening)
end

local function openFrame(run, tick)
  listen(run)
  run.last = { tick = tick, time = tick * run.sim.dt, events = {}, contacts = {}, refusals = {} }
  run.frames[tick] = run.last
  sample(run) -- Now as well as later, for a tick that an error or a despawn cuts short.
end

--- Records `hero` from now on, whoever ticks its simulation.
---@param hero Character
---@return Run
function Run.new(hero)
  if type(hero) ~= "table" or not hero.sim then
    Check.fail(Check.mismatch("hero", "a character", hero))
  end
  local run = setmetatable({ hero = hero, sim = hero.sim, world = hero.sim.world, listening = {} }, Run):clear()
  hero:before("readInput", function()
    openFrame(run, #run.frames + 1)
  end)
  hero:after("presentation", function()
    sample(run)
    run.last.refusals = select(2, hero:explain())
  end)
  return run
end

--- Forgets the record, so that assertions judge only what follows.
---@return Run
function Run:clear()
  self.frames, self.owed = {}, 0
  openFrame(self, 0)
  return self
end

--- Holds the stick until the next `move`.
---@param right number
---@param forward number
---@return Run
function Run:move(right, forward)
  self.hero.input:setMove(right, forward)
  return self
end

---@param yaw number
---@param pitch? number
---@return Run
function Run:look(yaw, pitch)
  self.hero.input:setLook(yaw, pitch or self.hero.pitch)
  return self
end

---@param action string
---@return Run
function Run:press(action)
  self.hero.input:press(action)
  return self
end

---@param action string
---@return Run
function Run:release(action)
  self.hero.input:release(action)
  return self
end

--- A press and a release before the next tick.
---@param action string
---@return Run
function Run:tap(action)
  return self:press(action):release(action)
end

---@param count? integer 1 by default.
---@return Run
function Run:tick(count)
  for _ = 1, count == nil and 1 or Check.number("count", count, 0) do
    self.sim:tick()
  end
  return self
end

--- Runs the nearest whole number of ticks. Rounding does not add up over several waits.
---@param seconds number
---@return Run
function Run:wait(seconds)
  local due = self.owed + Check.number("seconds", seconds, 0, LONGEST_WAIT) * self.sim.tickRate
  local count = math.max(0, math.floor(due + 0.5))
  self.owed = due - count
  return self:tick(count)
end

--- Ticks until the event of this name comes or the function accepts a frame. It is an error if that takes too long.
---@param goal string|fun(frame: Frame): any
---@param timeout? number 10 seconds by default.
---@return Run
function Run:waitFor(goal, timeout)
  timeout = timeout == nil and 10 or Check.number("timeout", timeout, 0, LONGEST_WAIT)
  local isMet, what = goal, "the condition"
  if type(goal) == "string" then
    checkEvent(self, goal)
    what = Check.describe(goal)
    isMet = function(frame)
      return self:events(goal, frame.tick)[1]
    end
  elseif type(goal) ~= "function" then
    Check.fail(Check.mismatch("goal", "an event's name or a function", goal))
  end
  for _ = 1, math.ceil(timeout * self.sim.tickRate) do
    if isMet(self:tick().last) then
      return self
    end
  end
  Check.fail("waited %g s for %s in vain\n%s", timeout, what, self:trace())
  return self
end

local function checkCue(name, cue, earliest)
  Check.keys(name, cue, CUE_KEYS)
  for key, kind in pairs({ move = "table", look = "table", call = "function" }) do
    if cue[key] ~= nil then
      Check.type(name .. "." .. key, cue[key], kind)
    end
  end
  return Check.number(name .. ".at", cue.at, earliest, LONGEST_WAIT)
end

local function applyCue(run, cue)
  for _, key in ipairs({ "move", "look" }) do
    if cue[key] then
      run[key](run, cue[key][1], cue[key][2])
    end
  end
  for _, key in ipairs({ "release", "press", "tap" }) do
    if cue[key] ~= nil then
      run[key](run, cue[key])
    end
  end
  if cue.call then
    cue.call(run.hero)
  end
end

--- Plays cues, given in order of time, and stops at the last.
---@param cues Cue[]
---@return Run
function Run:play(cues)
  local times = { [0] = 0 }
  for index, cue in ipairs(Check.type("cues", cues, "table")) do
    times[index] = checkCue(("cues[%d]"):format(index), cue, times[index - 1])
  end
  for index, cue in ipairs(cues) do
    applyCue(self:wait(times[index] - times[index - 1]), cue)
  end
  return self
end

--- The recorded events, in order, and the tick of each.
---@param name? string Only those of this name. Contacts are listed only by name.
---@param since? integer Only those from this tick on.
---@return table[] events
---@return integer[] ticks
function Run:events(name, since)
  if name ~= nil then
    checkEvent(self, name)
  end
  local events, ticks = {}, {}
  for tick = since or 0, #self.frames do
    for _, event in ipairs(self.frames[tick][listOf(name)]) do
      if name == nil or event.name == name then
        events[#events + 1], ticks[#ticks + 1] = event, tick
      end
    end
  end
  return events, ticks
end

--- A table of the ticks around one.
---@param tick? integer The last by default.
---@return string
function Run:trace(tick)
  return Trace.around(self, tick == nil and #self.frames or Check.number("tick", tick, 0, #self.frames))
end

Check.guardMethods(Run, "a run")

return Run
