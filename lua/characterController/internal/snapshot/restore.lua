--- Puts a simulation back as a snapshot has it, and rebuilds what follows from that.
local Body = require("characterController.internal.body.body")
local Character = require("characterController.internal.tick.character")
local Handles = require("characterController.internal.snapshot.handles")
local Machine = require("characterController.internal.tick.machine")
local Native = require("characterController.native")
local Plan = require("characterController.internal.snapshot.plan")
local Retune = require("characterController.internal.tick.retune")
local Roster = require("characterController.internal.tick.roster")

local Restore = {}

-- No body has this stamp, and no world this revision or count of steps.
local OUTDATED = -1

local function overwrite(target, source)
  for key in pairs(target) do
    if source[key] == nil then
      target[key] = nil
    end
  end
  for key, value in pairs(source) do
    target[key] = value
  end
  return target
end

--- The state keeps the tables that views and scripts hold on to, and takes the snapshot's for the rest.
---@param state CharacterState
---@param saved CharacterState
local function loadState(state, saved)
  saved.position, saved.velocity = overwrite(state.position, saved.position), overwrite(state.velocity, saved.velocity)
  for name, data in pairs(saved.modeData) do
    saved.modeData[name] = state.modeData[name] and overwrite(state.modeData[name], data) or data
  end
  overwrite(state, saved)
end

---@param sim Simulation
---@param id string
---@param saved PlannedCharacter
local function loadCharacter(sim, id, saved)
  local character = saved.handle or Character.blank(sim, id, saved.layers, saved.settings)
  Handles.claim(character, saved.birth)
  if character.despawned or character.layers ~= saved.layers then
    character.layers = saved.layers
    Retune.use(character, saved.settings)
  end
  loadState(character.state, saved.state)
  character.currentMode, character.pending = sim.registry.modes[saved.state.mode], saved.pending or false
  for i = 1, saved.pending and #saved.pending or 0 do
    saved.pending[i].character = character
  end
  if character.despawned then
    Roster.add(sim, character)
  else
    Body.place(character)
  end
  -- A tuning file does not roll back, and may have another `up` by now.
  Retune.turnUp(character, saved.up)
end

--- For when every body is back.
---@param character Character
---@param saved PlannedCharacter
local function loadContacts(character, saved)
  local world, state = character.sim.world, character.state
  local stamp = state.support and Native.readSupport(world, state.support, state.position)
  character.stamp = saved.intact and stamp or saved.stale and OUTDATED
  character.surface = stamp and world:getSurface(state.support --[[@as string]]) or false
  Native.supportCharacter(world, character.id, state.support)
  Native.setPushed(world, character.id, saved.pushed)
end

---@param sim Simulation
---@param plan RestorePlan
local function loadWorld(sim, plan)
  local world = sim.world
  world:setGravity(plan.gravity)
  world:getGravity(sim.gravity)
  for id, body in pairs(plan.bodies) do
    Native.loadBody(world, id, body)
  end
  Native.finishLoad(world, plan.furthestStep)
  sim.moving, sim.dynamic, sim.sensors, sim.revision, sim.steps = Native.surveyWorld(world)
  sim.revision, sim.steps = plan.bodiesChanged and OUTDATED or sim.revision, plan.stepped and OUTDATED or sim.steps
end

---@param sim Simulation
---@param snapshot any
function Restore.run(sim, snapshot)
  local plan = Plan.make(sim, snapshot)
  for i = #sim.characters, 1, -1 do
    local character = sim.characters[i]
    local saved = plan.characters[character.id]
    if not saved or saved.handle ~= character then
      Roster.remove(sim, character)
    end
  end
  sim.ticks, sim.spawned, sim.restored = plan.ticks, plan.spawned, true
  for id, saved in pairs(plan.characters) do
    loadCharacter(sim, id, saved)
  end
  loadWorld(sim, plan)
  for _, character in ipairs(sim.characters) do
    loadContacts(character, plan.characters[character.id])
  end
  -- Last, as it may run a script: a tuning file may have switched the mode off.
  for _, character in ipairs(Roster.copy(sim.characters)) do
    Machine.refresh(character)
  end
end

return Restore
