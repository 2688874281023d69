--- Lets a call into a watched file be undone.
local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Form = require("characterController.internal.body.form")
local Shape = require("characterController.internal.snapshot.shape")
local Support = require("characterController.internal.body.support")

---@class Checkpoint
---@field private core CharacterCore
---@field private copies table<table, table> Of each table in the state.
---@field private pending Event[]|false
---@field private running table<string, true?> The context's `runningJump`, which a call that is cut short leaves set.
local Checkpoint = {}
Checkpoint.__index = Checkpoint

---@param core CharacterCore
---@return Checkpoint
function Checkpoint.take(core)
  local pending = core.pending and Data.without(core.pending --[[@as table]])
  local running = Data.shallow(core.context.runningJump)
  return setmetatable(
    { core = core, copies = Data.shallowCopies(core.state), pending = pending, running = running },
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
  Data.overwrite(core.context.runningJump, self.running)
  Form.apply(core)
  Support.refresh(core)
  Capsule.place(core)
end

---@param target table
---@param source table
---@param copies table<table, table> What each table of `source` held. Those that have been visited are taken out.
local function fill(target, source, copies)
  local fields = copies[source]
  copies[source] = nil
  for key, value in next, fields do
    if type(target[key]) ~= type(value) then
      target[key] = value
    elseif copies[value] and getmetatable(target[key]) == nil then
      fill(target[key], value, copies)
    end
  end
end

--- As `undo`, but the modes' data keeps each field that it would lack, or have with another type.
function Checkpoint:undoButNewData()
  local state = self.core.state
  local data = state.modeData
  local copies = Data.shallowCopies(data)
  self:undo()
  fill(state.modeData, data, copies)
end

--- What a call left in the state that would break later ticks, if anything.
---@return string?
function Checkpoint:findDamage()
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
  return problem and "state" .. problem
end

return Checkpoint
