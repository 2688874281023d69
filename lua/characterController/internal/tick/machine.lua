--- The state machine: which mode a character is in, and what ends it.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Crouch = require("characterController.internal.body.crouch")
local Events = require("characterController.internal.body.events")
local Footing = require("characterController.internal.body.footing")
local Form = require("characterController.internal.body.form")
local Launch = require("characterController.internal.body.launch")
local Math = require("characterController.math")
local isAsked = require("characterController.internal.tick.transitions").isAsked

local Machine = {}

--- Stands for grounded, sliding or airborne, whichever the character is.
Machine.AUTO = "auto"

--- Any of the three may have been removed.
---@param core CharacterCore
---@return string
local function naturalMode(core)
  local state, available = core.state, core.transitions
  local name = state.grounded and "grounded" or state.sliding and "sliding" or "airborne"
  name = available[name] and name or "airborne"
  if available[name] then
    return name
  end
  for _, mode in ipairs(core.sim.registry.list) do
    name = not available[name] and mode.name or name
  end
  return name
end

Machine.naturalMode = naturalMode

--- What a steady tick could skip in the last mode, it may need in this one.
---@param core CharacterCore
---@param mode Mode
local function takeUp(core, mode)
  core.mode, core.barredWhile, core.noSensor = mode, "never", false
  core.unaided = core.unaided and not mode.endsFlight
end

---@param core CharacterCore
---@param name string
---@param from? string
local function enter(core, name, from)
  local state, mode = core.state, core.sim.registry.modes[name]
  state.mode, state.modeSince = name, state.time
  takeUp(core, mode)
  state.airTime = mode.endsFlight and 0.0 or state.airTime
  if mode.endsFlight then
    Footing.endEndlessCoast(state)
  end
  local form = core.form
  if form ~= core.settings or mode.capsule or mode.filter then
    Form.change(core, core.settings)
    Crouch.refit(core, form)
  end
  if from then
    local event = Events.add(core, "modeChanged")
    event.from, event.to = from, name
  end
  if mode.enter then
    Callbacks.raise(Callbacks.try(nil, mode.enter, core.handle, from))
  end
end

---@param core CharacterCore
function Machine.start(core)
  enter(core, naturalMode(core))
end

--- The mode that the state names. `core.mode` only caches it, and outlives a mode that has been removed.
---@param core CharacterCore
---@return Mode
local function current(core)
  local mode, name = core.mode, core.state.mode
  return mode.name == name and mode or core.sim.registry.modes[name] or mode
end

---@param core CharacterCore
---@param name string
function Machine.switch(core, name)
  if core.nextMode then
    -- Asked for by the `exit` that is running, which must not run again.
    core.nextMode = name
    return
  end
  local old, to = current(core), name == Machine.AUTO and naturalMode(core) or name
  if to == core.state.mode then
    return
  end
  local failure
  if old.exit then
    core.nextMode = name
    -- A mode whose exit fails is left all the same, or the character would be stuck in it.
    failure = Callbacks.try(nil, old.exit, core.handle, to)
    name, core.nextMode = core.nextMode, nil
    to = core.transitions[name] and name or naturalMode(core)
  end
  Machine.releaseHold(core)
  if core.state.held then
    Footing.letGo(core)
  end
  Footing.handBack(core.state)
  enter(core, to, old.name)
  Callbacks.raise(failure)
end

--- Takes the first transition that holds, if any does. One that only acts lets the rest be asked too. If none is even
--- asked, none will be until the character's footing changes or it gets a press, and `core.barredWhile` says so.
---@param core CharacterCore
function Machine.choose(core)
  local state = core.state
  local transitions = core.transitions[state.mode]
  core.barredWhile = state.grounded
  for i = 1, #transitions do
    local transition = transitions[i]
    if isAsked(transition, state) then
      core.barredWhile = "never"
      if transition.when(core.handle) then
        if not transition.run then
          return Machine.switch(core, transition.to)
        end
        transition.run(core.handle)
        if core.transitions[state.mode] ~= transitions then
          return
        end
      end
    end
  end
end

--- After a teleport, a move that belonged to the old place ends.
---@param core CharacterCore
function Machine.interrupt(core)
  if not current(core).outlastsTeleport then
    Machine.switch(core, Machine.AUTO)
  end
end

--- Takes up the mode that the state names in the middle, with data that another version of it may have left.
---@param core CharacterCore
function Machine.resume(core)
  takeUp(core, core.sim.registry.modes[core.state.mode])
  if core.mode.resume then
    core.mode.resume(core.handle)
  end
end

--- After the modes, the tuning or the state changed: takes up a replaced mode, and leaves one that is gone or off. A
--- provisional character stays in one that is off, as its tuning file may yet come.
---@param core CharacterCore
function Machine.refresh(core)
  local name = core.state.mode
  local mode = core.sim.registry.modes[name]
  if not (core.transitions[name] or core.provisional and mode and mode.update) then
    Machine.switch(core, Machine.AUTO)
  elseif mode ~= core.mode then
    Machine.resume(core)
  end
end

--- A mode's own table in the state, which is made if there is none.
---@param core CharacterCore
---@param name string
---@return table
function Machine.dataOf(core, name)
  local all = core.state.modeData
  all[name] = all[name] or {}
  return all[name]
end

--- A hold is kept in the mode's data as `heldAgainst`: the sum of the pushes that came at its `time`.
---@param core CharacterCore
function Machine.takeHold(core)
  Footing.endEndlessCoast(core.state)
  Machine.dataOf(core, core.state.mode).heldAgainst = { x = 0.0, y = 0.0, z = 0.0, time = core.state.time }
end

---@param core CharacterCore
function Machine.releaseHold(core)
  local data = core.state.modeData[core.state.mode]
  if type(data) == "table" then
    data.heldAgainst = nil
  end
end

--- What comes through of a push: all of it with no hold, and else nothing until those of one tick break the hold and
--- end the mode.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Machine.resist(core, x, y, z)
  local state = core.state
  local data = state.modeData[state.mode]
  local hold = data and data.heldAgainst
  if not hold then
    return x, y, z
  elseif hold.time == state.time then
    x, y, z = x + hold.x, y + hold.y, z + hold.z
  end
  if x * x + y * y + z * z < Math.square(core.settings.interruptSpeed) then
    hold.x, hold.y, hold.z, hold.time = x, y, z, state.time
    return 0.0, 0.0, 0.0
  end
  Machine.releaseHold(core)
  Machine.switch(core, Machine.AUTO)
  return x, y, z
end

--- A launch breaks any hold, as the mode would set the velocity again. Other modes go on from the new velocity.
---@param core CharacterCore
---@param launch Launch
function Machine.launch(core, launch)
  local name = core.state.mode
  local data, wasOnGround = core.state.modeData[name], name == "grounded" or name == "sliding"
  Footing.liftOff(core)
  local failure
  if (wasOnGround or data and data.heldAgainst) and not core.nextMode then
    local motion = core.state.motion
    local x, z = motion.x, motion.z
    Machine.releaseHold(core)
    failure = Callbacks.try(nil, Machine.switch, core, Machine.AUTO)
    motion.x, motion.z = x, z -- A launch that keeps the level velocity keeps it from the mode's `exit` too.
  end
  Launch.start(core, launch)
  Callbacks.raise(failure)
end

--- Launches a character that has come onto a surface with a `bounce`.
---@param core CharacterCore
function Machine.bounce(core)
  local launch, id = Launch.ofSurface(core), core.state.support
  if launch and not core.despawned then
    Footing.refill(core.state)
    Events.emit(core, "bounced", { id = id, material = core.state.ground.material, speed = launch.y })
    Machine.launch(core, launch)
  end
end

return Machine
