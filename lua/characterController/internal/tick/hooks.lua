--- Scripts that run before and after the stages of a tick.
local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")

local Hooks = {}

---@alias Stage "readInput"|"preMovement"|"grounding"|"movement"|"postMovement"|"presentation"
---@alias Hook fun(character: Character, dt: number)

---@class Hooked
---@field hooks Callbacks|false

---@type Stage[]
Hooks.STAGES = { "readInput", "preMovement", "grounding", "movement", "postMovement", "presentation" }

--- By stage, the keys under which its hooks are kept.
Hooks.BEFORE, Hooks.AFTER = {}, {}
local NEXT = {}
for index, stage in ipairs(Hooks.STAGES) do
  Hooks.BEFORE[stage], Hooks.AFTER[stage], NEXT[stage] = "before " .. stage, "after " .. stage, Hooks.STAGES[index + 1]
end

---@param owner Hooked
---@param keys table<Stage, string>
---@param stage Stage
---@param hook Hook
---@return fun()
local function add(owner, keys, stage, hook)
  Check.choice("stage", stage, keys)
  return Callbacks.add(owner, "hooks", keys[stage], Check.type("hook", hook, "function"))
end

--- Runs `hook` before a stage of every tick. Returns a function that removes it.
---@param self Hooked
---@param stage Stage
---@param hook Hook
---@return fun()
function Hooks.before(self, stage, hook)
  return add(self, Hooks.BEFORE, stage, hook)
end

--- Runs `hook` after a stage of every tick. Returns a function that removes it.
---@param self Hooked
---@param stage Stage
---@param hook Hook
---@return fun()
function Hooks.after(self, stage, hook)
  return add(self, Hooks.AFTER, stage, hook)
end

---@param owner Hooked
---@param key string
---@param character Character
---@param dt number
local function runOwn(owner, key, character, dt)
  local entries = owner.hooks and owner.hooks[key] or Callbacks.NONE
  for i = 1, #entries do
    local hook = entries[i].callback
    if hook and not character.despawned then
      hook(character, dt)
    end
  end
end

--- The simulation's hooks, then the character's.
---@param key string
---@param character Character
---@param dt number
function Hooks.run(key, character, dt)
  runOwn(character.sim, key, character, dt)
  runOwn(character, key, character, dt)
end

--- Whether the character's next stage follows this one with no hook between.
---@param character Character
---@param stage Stage
---@return boolean
function Hooks.runsOn(character, stage)
  local after, before = Hooks.AFTER[stage], Hooks.BEFORE[NEXT[stage]]
  local shared, own = character.sim.hooks or Callbacks.NONE, character.hooks or Callbacks.NONE
  return before ~= nil and not (shared[after] or shared[before] or own[after] or own[before])
end

return Hooks
