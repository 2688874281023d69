--- Which handle a snapshot's character is. An id can be used again, so one is known by its id and its first tick.
local Handles = {}

--- Despawned characters are kept for a restore, with their hooks and listeners, until this many more have gone.
local MOST_KEPT = 1024

---@type table<Character, number>
local births = setmetatable({}, { __mode = "k" })

--- The tick in which it was spawned. Only characters that this has been asked of are kept.
---@param character Character
---@return number
function Handles.birth(character)
  local sim = character.sim
  births[character] = births[character] or sim.ticks - math.floor(character.state.time * sim.tickRate + 0.5)
  return births[character]
end

---@param character Character
function Handles.keep(character)
  if births[character] then
    local departed = character.sim.departed
    departed[#departed + 1] = character
    if #departed > MOST_KEPT then
      table.remove(departed, 1)
    end
  end
end

--- The very character if it is known, or else whichever has its id.
---@param sim Simulation
---@param id string
---@param birth number
---@return Character?
function Handles.find(sim, id, birth)
  local found = sim.byId[id]
  if found and births[found] == birth then
    return found
  end
  for i = #sim.departed, 1, -1 do
    local character = sim.departed[i]
    if character.id == id and births[character] == birth then
      return character
    end
    found = found or (character.id == id and character or nil)
  end
  return found
end

--- Notes that a handle now stands for the character of that birth.
---@param character Character
---@param birth number
function Handles.claim(character, birth)
  births[character] = birth
  local departed = character.sim.departed
  for i = character.despawned and #departed or 0, 1, -1 do
    if departed[i] == character then
      table.remove(departed, i)
    end
  end
end

return Handles
