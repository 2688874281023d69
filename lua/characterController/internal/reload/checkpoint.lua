--- Lets a call into a watched file be undone.
require("characterController.noJit")()

local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Form = require("characterController.internal.body.form")
local Native = require("characterController.native")
local Shape = require("characterController.internal.snapshot.shape")
local Support = require("characterController.internal.body.support")

local keepTables, dropKept, findMismatch = Native.keepTables, Native.dropKept, Shape.compile(Shape.STATE)

---@class Checkpoint
---@field isPlain? boolean Whether the state surely held only plain data.
---@field private core CharacterCore|false
---@field private keeper thread It holds each table of the state, the queued events, and the context's `runningJump`,
---@field private copies table<table, table>|false or these do, if that is too much for it.
---@field private pending Event[]|false
---@field private nextIdle? Checkpoint
local Checkpoint = {}
Checkpoint.__index = Checkpoint

---@type Checkpoint?
local idle

--- It has `runningJump` because a call that is cut short leaves that set.
---@param core CharacterCore
---@return Checkpoint
function Checkpoint.take(core)
  local self = idle or setmetatable({ keeper = coroutine.create(error) }, Checkpoint)
  local state, running, pending = core.state, core.context.runningJump, core.pending
  local kept, isPlain = keepTables(self.keeper, state, running, pending)
  idle, self.core, self.pending, self.isPlain = self.nextIdle, core, pending, isPlain
  self.copies = not kept and Data.shallowCopies({ state, running, pending })
  return self
end

--- Lets go of the character, and leaves the checkpoint to be taken again.
function Checkpoint:release()
  dropKept(self.keeper)
  self.core, self.pending, self.copies = false, false, false
  self.nextIdle, idle = idle, self
end

--- Puts the character back as it was, without the events queued since.
function Checkpoint:undo()
  local core = self.core --[[@as CharacterCore]]
  for original, copy in pairs(self.copies or Native.copyKept(self.keeper)) do
    Data.overwrite(original, copy)
  end
  core.pending = self.pending
  core.mode = core.sim.registry.modes[core.state.mode] or core.mode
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
---@return string? damage
function Checkpoint:findDamage()
  local state = self.core.state
  if not findMismatch(state) then
    return nil
  end
  -- These spread to other fields, so they are named first.
  for _, name in ipairs({ "position", "motion" }) do
    for _, axis in ipairs({ "x", "y", "z" }) do
      local value = type(state[name]) == "table" and state[name][axis] or nil
      if not Check.isFinite(value) then
        return Check.mismatch(("state.%s.%s"):format(name, axis), "a finite number", value)
      end
    end
  end
  return "state" .. Shape.problem(state, Shape.STATE)
end

return Checkpoint
