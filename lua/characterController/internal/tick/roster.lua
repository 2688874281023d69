--- The simulation's characters. They are kept in order of id, so the order of spawning never shows in a result.
local Body = require("characterController.internal.body.body")
local Data = require("characterController.internal.base.data")
local Handles = require("characterController.internal.snapshot.handles")

local Roster = {}

Roster.copy = Data.without

---@param characters Character[]
---@param id string
---@return integer
local function placeOf(characters, id)
  local low, high = 1, #characters + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if Data.precedes(characters[middle].id, id) then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

--- A running tick keeps the list that it began with.
---@param sim Simulation
---@return Character[]
local function editable(sim)
  sim.characters = sim.ticking and Roster.copy(sim.characters) or sim.characters
  return sim.characters
end

---@param sim Simulation
---@param character Character
local function enlist(sim, character)
  Body.settle(character)
  sim.byId[character.id] = character
  table.insert(editable(sim), placeOf(sim.characters, character.id), character)
end

--- Leaves nothing behind if it fails, as it may for want of memory.
---@param sim Simulation
---@param character Character
function Roster.add(sim, character)
  Body.add(character)
  character.despawned = false
  local enlisted, problem = pcall(enlist, sim, character)
  if not enlisted then
    character.despawned = true
    Body.remove(character)
    if sim.byId[character.id] then -- LuaJIT would make room for the nil.
      sim.byId[character.id] = nil
    end
    error(problem, 0)
  end
end

---@param sim Simulation
---@param character Character
function Roster.remove(sim, character)
  table.remove(editable(sim), placeOf(sim.characters, character.id))
  Body.remove(character)
  sim.byId[character.id], character.despawned, character.pending = nil, true, false
  Handles.keep(character)
end

return Roster
