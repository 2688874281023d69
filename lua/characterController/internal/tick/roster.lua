--- The simulation's characters. They are kept in order of id, so the order of spawning never shows in a result.
---
--- An id can be used again, so a snapshot knows a character by its id and the tick of its birth.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Capsule = require("characterController.internal.body.capsule")
local Context = require("characterController.internal.tick.context")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")

local Roster = {}

-- Despawned characters are kept for a restore, with their hooks and listeners, until this many more have gone.
local MOST_KEPT = 1024

---@param cores CharacterCore[]
---@param id string
---@return integer
local function placeOf(cores, id)
  local low, high = 1, #cores + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if Data.precedes(cores[middle].id, id) then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

--- The list that a character is in, beside `sim.everyone`. A running tick keeps the one that it began with.
---@param sim Simulation
---@param core CharacterCore
---@return CharacterCore[]
local function listFor(sim, core)
  if core.proxy then
    return sim.proxies
  end
  sim.cores = sim.ticking and Data.without(sim.cores) or sim.cores
  return sim.cores
end

---@param cores CharacterCore[]
---@param core CharacterCore
local function drop(cores, core)
  local place = placeOf(cores, core.id)
  if cores[place] == core then
    table.remove(cores, place)
  end
end

--- Queues an event for `Roster.announce`.
---@param name "spawned"|"despawned"
---@param core CharacterCore
local function note(name, core)
  local sim = core.sim
  if sim.listeners and sim.listeners[name] then
    table.insert(sim.news, { name = name, character = core.handle, id = core.id })
  end
end

---@param sim Simulation
---@param core CharacterCore
local function enlist(sim, core)
  Capsule.settle(core)
  sim.byId[core.id] = core.handle
  for _, cores in ipairs({ sim.everyone, listFor(sim, core) }) do
    table.insert(cores, placeOf(cores, core.id), core)
  end
  note("spawned", core)
end

---@param sim Simulation
---@param core CharacterCore
local function unlist(sim, core)
  drop(listFor(sim, core), core)
  drop(sim.everyone, core)
  Capsule.remove(core)
  core.despawned, core.pending, core.corrections, core.glide = true, false, nil, nil
  if sim.byId[core.id] then -- LuaJIT would make room for the nil.
    sim.byId[core.id] = nil
  end
end

--- Leaves nothing behind if it fails, as it may for want of memory.
---@param sim Simulation
---@param core CharacterCore
function Roster.add(sim, core)
  Capsule.add(core)
  core.despawned = false
  local enlisted, problem = pcall(enlist, sim, core)
  if not enlisted then
    unlist(sim, core)
    error(problem, 0)
  end
end

--- One that has been in a snapshot is kept.
---@param sim Simulation
---@param core CharacterCore
function Roster.remove(sim, core)
  unlist(sim, core)
  note("despawned", core)
  if core.birth then
    table.insert(sim.departed, core)
    if #sim.departed > MOST_KEPT then
      table.remove(sim.departed, 1)
    end
  end
end

--- Takes back a spawn that has failed. No listener hears of it.
---@param sim Simulation
---@param core CharacterCore
function Roster.withdraw(sim, core)
  if not core.despawned then
    unlist(sim, core)
  end
  for i = #sim.news, 1, -1 do
    if sim.news[i].character == core.handle then
      table.remove(sim.news, i)
    end
  end
end

---@param sim Simulation
local function deliver(sim)
  local failure
  while sim.news[1] do
    local event = table.remove(sim.news, 1)
    failure = Callbacks.try(failure, function()
      Events.report(sim, event.name, event)
    end)
  end
  Callbacks.raise(failure)
end

--- Delivers who has come and gone, in the order that it happened, muted or not. What a listener spawns or despawns
--- joins the end of the queue. A running tick and `sim.newsHeld` put it off.
---@param sim Simulation
---@param failure? Failure The first so far.
---@return Failure?
function Roster.announce(sim, failure)
  if not sim.news[1] or sim.newsHeld or sim.ticking then
    return failure
  end
  sim.newsHeld = true
  local finished, problem = pcall(Context.call, sim.context, "announce", deliver, sim)
  sim.newsHeld = false
  return failure or not finished and { problem } or nil
end

--- Runs what may change who is in the simulation. The listeners hear of that once it is whole again.
---@param sim Simulation
---@param change function
---@param ... any
---@return any result
function Roster.change(sim, change, ...)
  local held = sim.newsHeld
  sim.newsHeld = true
  local finished, result = pcall(change, ...)
  sim.newsHeld = held
  Callbacks.raise(Roster.announce(sim, not finished and { result } or nil))
  return result
end

--- The tick in which a character was spawned, for a snapshot.
---@param core CharacterCore
---@return number
function Roster.birth(core)
  core.birth = core.birth or core.sim.ticks - math.floor(core.state.time * core.sim.tickRate + 0.5)
  return core.birth
end

--- The very character of a snapshot if it is known, or else whichever of its kind has its id.
---@param sim Simulation
---@param id string
---@param birth number
---@param isProxy? boolean
---@return CharacterCore?
function Roster.find(sim, id, birth, isProxy)
  local function fits(core)
    return core.id == id and not core.proxy == not isProxy
  end
  local found = sim.byId[id] and fits(sim.byId[id]._core) and sim.byId[id]._core or nil
  if found and found.birth == birth then
    return found
  end
  for i = #sim.departed, 1, -1 do
    local core = sim.departed[i]
    if fits(core) and core.birth == birth then
      return core
    end
    found = found or (fits(core) and core or nil)
  end
  return found
end

--- Notes that a record now stands for the character of that birth.
---@param core CharacterCore
---@param birth number
function Roster.claim(core, birth)
  core.birth = birth
  local departed = core.sim.departed
  for i = core.despawned and #departed or 0, 1, -1 do
    if departed[i] == core then
      table.remove(departed, i)
    end
  end
end

return Roster
