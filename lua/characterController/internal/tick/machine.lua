--- The state machine: which mode a character is in.
local Events = require("characterController.internal.body.events")

local Machine = {}

--- Stands for grounded, sliding or airborne, whichever the character is.
Machine.AUTO = "auto"

--- Any of the three may have been removed.
---@param character Character
---@return string
local function naturalMode(character)
  local state, available = character.state, character.transitions
  local name = state.grounded and "grounded" or state.sliding and "sliding" or "airborne"
  name = available[name] and name or "airborne"
  if available[name] then
    return name
  end
  for _, mode in ipairs(character.sim.registry.list) do
    name = not available[name] and mode.name or name
  end
  return name
end

---@param character Character
---@param name string
---@param from? string
local function enter(character, name, from)
  local state, mode = character.state, character.sim.registry.modes[name]
  state.mode, state.modeSince, character.currentMode = name, state.time, mode
  if from then
    Events.emit(character, "modeChanged", { from = from, to = name })
  end
  if mode.enter then
    mode.enter(character, from)
  end
end

---@param character Character
function Machine.start(character)
  enter(character, naturalMode(character))
end

--- The mode that the state names. `currentMode` only caches it, and outlives a mode that has been removed.
---@param character Character
---@return Mode
local function current(character)
  local mode, name = character.currentMode, character.state.mode
  return mode.name == name and mode or character.sim.registry.modes[name] or mode
end

--- Where each character whose `exit` is running will go.
---@type table<Character, string>
local destinations = setmetatable({}, { __mode = "k" })

---@param character Character
---@param name string
function Machine.switch(character, name)
  if destinations[character] then
    -- Asked for by the `exit` that is running, which must not run again.
    destinations[character] = name
    return
  end
  local old, to = current(character), name == Machine.AUTO and naturalMode(character) or name
  if to == character.state.mode then
    return
  end
  local finished, problem = true, nil
  if old.exit then
    destinations[character] = name
    -- A mode whose exit fails is left all the same, or the character would be stuck in it.
    finished, problem = pcall(old.exit, character, to)
    name, destinations[character] = destinations[character], nil
    to = character.transitions[name] and name or naturalMode(character)
  end
  enter(character, to, old.name)
  if not finished then
    error(problem, 0)
  end
end

--- Takes the first transition that holds, if any does. One that only acts lets the rest be asked too.
---@param character Character
function Machine.choose(character)
  local first = character.transitions[character.state.mode]
  local link = first
  repeat
    if link.when(character) then
      if not link.run then
        return Machine.switch(character, link.to)
      end
      link.run(character)
      if character.transitions[character.state.mode] ~= first then
        return
      end
    end
    link = link.next
  until not link
end

--- After a teleport, a move that belonged to the old place ends.
---@param character Character
function Machine.interrupt(character)
  if not current(character).outlastsTeleport then
    Machine.switch(character, Machine.AUTO)
  end
end

--- After the modes, the tuning or the state changed: takes up a replaced mode, and leaves one that is gone or off.
---@param character Character
function Machine.refresh(character)
  local name = character.state.mode
  if character.transitions[name] then
    character.currentMode = character.sim.registry.modes[name]
  else
    Machine.switch(character, Machine.AUTO)
  end
end

return Machine
