--- Lets a call into a watched file be undone.
local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Save = require("characterController.internal.snapshot.save")
local Shape = require("characterController.internal.snapshot.shape")
local Support = require("characterController.internal.body.support")

---@class Checkpoint
---@field private core CharacterCore
---@field private copies table<table, table> Of each table in the state.
---@field private pending Event[]|false
---@field private savable boolean Whether the state held only plain data.
local Checkpoint = {}
Checkpoint.__index = Checkpoint

---@param core CharacterCore
---@return Checkpoint
function Checkpoint.take(core)
  local pending = core.pending and Data.without(core.pending --[[@as table]])
  local savable = Save.isSavable(core)
  return setmetatable(
    { core = core, copies = Data.shallowCopies(core.state), pending = pending, savable = savable },
    Checkpoint
  )
end

--- Puts the character back as it was, without the events queued since.
function Checkpoint:undo()
  local core = self.core
  for original, copy in pairs(self.copies) do
    Data.overwrite(original, copy)
  end
  core.pending = self.pending and Data.without(self.pending --[[@as table]])
  core.mode = core.sim.registry.modes[core.state.mode] or core.mode
  Support.refresh(core)
  Capsule.place(core)
end

--- What a call left in the state that would break later ticks, if anything. What the game had put there is not its
--- fault.
---@param modeName? string
---@return string?
function Checkpoint:findDamage(modeName)
  local state = self.core.state
  for _, name in ipairs({ "position", "motion" }) do
    for _, axis in ipairs({ "x", "y", "z" }) do
      local value = type(state[name]) == "table" and state[name][axis] or nil
      if not Check.isFinite(value) then
        return Check.mismatch(("state.%s.%s"):format(name, axis), "a finite number", value)
      end
    end
  end
  local problem = Shape.problem(state, Shape.STATE)
  if problem then
    return "state" .. problem
  end
  local data = self.savable and state.modeData[modeName or false]
  return data and (Data.problem(data, "modeData")) or nil
end

return Checkpoint
