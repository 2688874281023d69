--- One character's state as a short string for a network: `saveState` and `loadState`. The bits are made in C.
require("characterController.noJit")()

local Buffer = require("characterController.internal.tick.buffer")
local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Context = require("characterController.internal.tick.context")
local Correction = require("characterController.internal.body.correction")
local LateEvents = require("characterController.internal.body.lateEvents")
local Machine = require("characterController.internal.tick.machine")
local Native = require("characterController.native")
local Past = require("characterController.internal.tick.past")
local Proxy = require("characterController.internal.tick.proxy")
local Retune = require("characterController.internal.tick.retune")
local SavedCharacter = require("characterController.internal.snapshot.character")
local Shape = require("characterController.internal.snapshot.shape")
local Support = require("characterController.internal.body.support")
local WORDS = require("characterController.internal.snapshot.words")
local resimulate = require("characterController.internal.snapshot.resimulate")

--- A simulation's, through which its characters reach this module.
---@class States
---@field builtInModes Mode[]
---@field registry? Registry The one that the shape was made for.
---@field shape table That of a `SavedState`.
local States = {}
States.__index = States

---@class SavedState: SavedCharacter
---@field tickRate number

-- A press that nothing has consumed stays in `pressedAt` for good, and may outlive its action.
local BUTTONS = { "held", "queued", "down" }

---@param builtInModes Mode[]
---@return States
function States.new(builtInModes)
  return setmetatable({ builtInModes = builtInModes }, States)
end

--- A game's own mode may have a built-in one's name and other data.
---@param self States
---@param registry Registry
---@return table
local function shapeFor(self, registry)
  if self.registry ~= registry then
    local names = {}
    for _, mode in ipairs(self.builtInModes) do
      names[#names + 1] = (registry.modes[mode.name] or mode) == mode and mode.name or nil
    end
    self.registry, self.shape = registry, Shape.ofSavedState(names)
  end
  return self.shape
end

---@param core CharacterCore
---@param base? string
---@return string
function States.save(_, core, base)
  Check.type("base", Check.default(base, ""), "string")
  -- Only one that is replayed lives in the past.
  local sim, describe = core.sim, SavedCharacter.describe
  local saved = core == sim.replayed and describe(core) or Past.inPresent(sim, describe, core) --[[@as SavedState]]
  saved.tickRate, saved.up = core.sim.tickRate, core.up
  local bytes, problem, culprit = Native.packState(saved, base, core.sim.dt, WORDS)
  if problem then
    Check.fail("%s: %s", culprit, problem)
  elseif not bytes then
    -- What is not plain stops the snapshot's encoder too, and that knows its path.
    Check.fail("%s", (select(2, Native.encode(saved, core.id))))
  end
  return bytes --[[@as string]]
end

---@param sim Simulation
---@param input InputState
---@return string?
local function findUnknownAction(sim, input)
  for i = 1, #BUTTONS do
    local key = BUTTONS[i]
    for action in next, input[key] do
      if not sim.registry.actions[action] then
        return (".input.%s: the simulation has no action %s"):format(key, Check.describe(action))
      end
    end
  end
end

--- Reads and checks a string, and changes nothing.
---@param self States
---@param core CharacterCore
---@param bytes any
---@param base any
---@return SavedState
local function open(self, core, bytes, base)
  local sim = core.sim
  local shape = shapeFor(self, sim.registry)
  Check.type("bytes", bytes, "string")
  Check.type("base", Check.default(base, ""), "string")
  local saved, fits, problem, culprit = Native.unpackState(bytes, base, sim.dt, WORDS, shape, core)
  if not saved then
    Check.fail("%s: %s", culprit, problem)
  end
  ---@cast saved SavedState
  -- This comes first, as the other numbers read wrongly at another rate.
  if saved.tickRate ~= sim.tickRate then
    Check.fail("bytes: its tick rate is %s, and the simulation's is %g", Check.describe(saved.tickRate), sim.tickRate)
  elseif not fits then
    Check.fail("bytes%s", Shape.problem(saved, shape))
  end
  problem = SavedCharacter.findConflict(sim, saved.state) or findUnknownAction(sim, saved.state.input)
  if problem then
    Check.fail("bytes.state%s", problem)
  end
  return saved
end

--- The state stays bit for bit, as a replay may yet find its support as it was. Where that has changed, the next live
--- tick is made to look at it again.
---@param core CharacterCore
---@param saved SavedState
local function loadContacts(core, saved)
  SavedCharacter.loadContacts(core, saved)
  if saved.stale or Support.hasOutdatedTriangle(core) or SavedCharacter.hasLostSupport(core) then
    core.context.revision = Context.OUTDATED
  end
end

--- The state has the keys of its own time, so a mapper must write those that are down now before the next live tick.
---@param core CharacterCore
local function remindMappers(core)
  for driver in next, core.sim.drivers do
    core.sim.restored = core.sim.restored or driver.character == core.handle
  end
end

---@param core CharacterCore
---@param saved SavedState
local function take(core, saved)
  if core.proxy then
    Proxy.prepareFor(core, saved.state)
  end
  SavedCharacter.load(core, saved.state)
  LateEvents.noteCorrection(core.sim)
  Buffer.load(core.input, Buffer.save(core.input))
  Capsule.place(core)
  core.up, core.turned = saved.up, 0
  Retune.afterRestore(core)
  loadContacts(core, saved)
  remindMappers(core)
  if not core.proxy then
    Machine.resume(core)
  end
end

---@param core CharacterCore
---@param bytes string
---@param base? string
function States:load(core, bytes, base)
  Correction.around({ core }, take, core, open(self, core, bytes, base))
end

---@param core CharacterCore
---@param ticks integer
---@param beforeEachTick? fun(tick: integer)
---@return Failure?
function States.resimulate(_, core, ticks, beforeEachTick)
  local failure = Correction.around({ core }, resimulate, core, ticks, beforeEachTick)
  remindMappers(core)
  return failure
end

return States
