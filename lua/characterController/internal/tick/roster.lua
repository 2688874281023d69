--- The simulation's characters. They are kept in order of id, so the order of spawning never shows in a result.
---
--- An id can be used again, so a snapshot knows a character by its id and the tick of its birth.
local Capsule = require("characterController.internal.body.capsule")
local Data = require("characterController.internal.base.data")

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

--- A running tick keeps the list that it began with.
---@param sim Simulation
---@return CharacterCore[]
local function editable(sim)
  sim.cores = sim.ticking and Data.without(sim.cores) or sim.cores
  return sim.cores
end

---@param sim Simulation
---@param core CharacterCore
local function enlist(sim, core)
  Capsule.settle(core)
  sim.byId[core.id] = core.handle
  table.insert(editable(sim), placeOf(sim.cores, core.id), core)
end

--- Leaves nothing behind if it fails, as it may for want of memory.
---@param sim Simulation
---@param core CharacterCore
function Roster.add(sim, core)
  Capsule.add(core)
  core.despawned = false
  local enlisted, problem = pcall(enlist, sim, core)
  if not enlisted then
    core.despawned = true
    Capsule.remove(core)
    if sim.byId[core.id] then -- LuaJIT would make room for the nil.
      sim.byId[core.id] = nil
    end
    error(problem, 0)
  end
end

--- One that has been in a snapshot is kept.
---@param sim Simulation
---@param core CharacterCore
function Roster.remove(sim, core)
  table.remove(editable(sim), placeOf(sim.cores, core.id))
  Capsule.remove(core)
  sim.byId[core.id], core.despawned, core.pending = nil, true, false
  if core.birth then
    table.insert(sim.departed, core)
    if #sim.departed > MOST_KEPT then
      table.remove(sim.departed, 1)
    end
  end
end

--- The tick in which a character was spawned, for a snapshot.
---@param core CharacterCore
---@return number
function Roster.birth(core)
  core.birth = core.birth or core.sim.ticks - math.floor(core.state.time * core.sim.tickRate + 0.5)
  return core.birth
end

--- The very character of a snapshot if it is known, or else whichever has its id.
---@param sim Simulation
---@param id string
---@param birth number
---@return CharacterCore?
function Roster.find(sim, id, birth)
  local found = sim.byId[id] and sim.byId[id]._core
  if found and found.birth == birth then
    return found
  end
  for i = #sim.departed, 1, -1 do
    local core = sim.departed[i]
    if core.id == id and core.birth == birth then
      return core
    end
    found = found or (core.id == id and core or nil)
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
