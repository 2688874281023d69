--- A character's form: the size and the filter that it should have now. That is its tuning's, unless its mode asks for
--- others. A form is a table of settings with those keys replaced, so that a tick reads it as it would the tuning.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Layers = require("characterController.internal.tuning.layers")
local Memo = require("characterController.internal.base.memo")
local Probes = require("characterController.internal.body.probes")
local Schema = require("characterController.internal.tuning.schema")
local State = require("characterController.internal.body.state")
local Values = require("characterController.internal.tuning.values")
local bindResolve = require("characterController.native").bindResolve

local Form = {}

--- What is left out is the tuning's, or as near to that as makes a capsule.
---@class ModeCapsule
---@field radius? number
---@field height? number

---@class ModeFilter
---@field group? integer In place of the tuning's.
---@field mask? integer In place of the tuning's.
---@field passes? integer Groups that are taken out of the mask.
---@field ignore? table<string, boolean> Ids to pass through as well. One that is `false` is met again.

local KEYS = Schema.new().fields
local FIELDS = {
  capsule = { radius = KEYS.radius, height = KEYS.height },
  filter = { group = KEYS.group, mask = KEYS.mask, passes = KEYS.mask, ignore = KEYS.ignore },
}

-- The most bodies that a capsule is found to be in at once.
local MOST_OVERLAPS = 16

local GROUPS, NONE = 32, {}

--- A checked copy of a mode's `capsule` or `filter`.
---@param name string What an error calls the mode.
---@param key "capsule"|"filter"
---@param declared any
---@return table
local function read(name, key, declared)
  name = name .. key
  if type(declared) ~= "table" then
    Check.fail(Check.mismatch(name, "a table, or a function that returns one", declared))
  end
  local checked, problem = Values.readFields(FIELDS[key], declared)
  if not checked then
    Check.fail("%s.%s", name, problem)
  end
  ---@cast checked table
  if checked.radius and checked.height and checked.height < 2 * checked.radius then
    Check.fail("%s: height (%.10g) must be at least twice radius (%.10g)", name, checked.height, checked.radius)
  end
  return checked
end

--- Refuses a mode's bad `capsule` or `filter`. What a function returns is checked with each tuning.
---@param mode Mode
function Form.check(mode)
  for _, key in ipairs(Data.sortedKeys(FIELDS)) do
    if mode[key] ~= nil and type(mode[key]) ~= "function" then
      read("mode.", key, mode[key])
    end
  end
end

---@param mode Mode
---@param key "capsule"|"filter"
---@param settings Settings
---@return table
local function ask(mode, key, settings)
  local declared = mode[key]
  if type(declared) == "function" then
    declared = declared(settings)
  end
  return declared and read(("mode %s: "):format(Check.describe(mode.name)), key, declared) or NONE
end

--- LuaJIT has no operators for bits.
---@param mask number
---@param groups number
---@return integer
local function without(mask, groups)
  local left, value = 0, 1
  for _ = 1, GROUPS do
    left = left + (mask % (2 * value) >= value and groups % (2 * value) < value and value or 0)
    value = 2 * value
  end
  return math.floor(left)
end

--- A copy that passes through these bodies too.
---@param form Settings
---@param ids? table<string, boolean>
---@return Settings
local function ignoring(form, ids)
  form = setmetatable(Data.shallow(form), {}) -- Its config is kept in the metatable.
  if ids then
    form.ignore = Data.shallow(form.ignore or NONE)
    for id, ignored in pairs(ids) do
      form.ignore[id] = ignored or nil
    end
  end
  return form
end

--- The form of a character with this tuning in this mode; false if the mode asks for nothing.
---@param mode Mode
---@param settings Settings
---@return Settings|false
function Form.of(mode, settings)
  local capsule, filter = ask(mode, "capsule", settings), ask(mode, "filter", settings)
  if capsule == NONE and filter == NONE then
    return false
  end
  local form = ignoring(settings, filter.ignore)
  form.radius = capsule.radius or math.min(settings.radius, (capsule.height or math.huge) / 2)
  form.height = capsule.height or math.max(settings.height, 2 * form.radius)
  form.skinWidth = settings.skinWidth < form.radius and settings.skinWidth or form.radius / 2
  form.group, form.mask = filter.group or settings.group, filter.mask or settings.mask
  if filter.passes then
    form.mask = without(form.mask or -1, filter.passes)
  end
  return form
end

---@param core CharacterCore
---@return Settings
local function formOfMode(core)
  return core.sim.registry:formOf(core.settings, core.state.mode)
end

--- Gives the moves, the probes and the body in the world the form that the state calls for. It changes no state.
---@param core CharacterCore
function Form.apply(core)
  local old, passing, form = core.form, core.state.passing, formOfMode(core)
  form = passing and ignoring(form, passing) or form
  local config = Layers.configOf(form)
  core.resolve = config == core.config and core.resolve or bindResolve(core.sim.world, core.id, config)
  core.form, core.config = form, config
  State.unsettle(core)
  if form ~= old and not core.despawned and core.context == core.sim.context then -- A prediction's copy has no body.
    Capsule.refilter(core, old)
  end
end

--- The hits of the bodies that the capsule is in, of those that a form collides with.
---@param core CharacterCore
---@param form Settings
---@return table<string, Hit>
local function findOverlaps(core, form)
  local state, filter, overlaps = core.state, Capsule.filter(core, form), {}
  for _ = 1, MOST_OVERLAPS do
    local hit = core.sim.world:overlapCapsule(state.position, state.radius, state.height, filter)
    if not hit then
      break
    end
    filter.ignore[hit.id], overlaps[hit.id] = true, hit.distance > form.skinWidth and hit or nil
  end
  return overlaps
end

--- Characters part by themselves, and ground that the feet have sunk a little into is stepped onto.
---@param core CharacterCore
---@param hit Hit
---@return boolean
local function isLeftGently(core, hit)
  local settings, _, upward = core.settings, Axes.normalOf(core.state, hit)
  local isGround = upward > Memo.slopeCosine(settings.maxSlopeAngle) and hit.distance <= settings.stepHeight
  return isGround or (core.sim.byId[hit.id] or hit.index) ~= nil
end

--- As `apply`, after a change of mode or tuning. A body that a mode makes solid round the capsule, by starting or
--- ending, is passed through until the capsule is out of it, unless there would then be nothing to land on.
---@param core CharacterCore
---@param oldSettings Settings
function Form.change(core, oldSettings)
  local state, old, form = core.state, core.form, formOfMode(core)
  local passing = state.passing
  if old ~= form and (old ~= oldSettings or form ~= core.settings) and not core.despawned then
    local wasIn = findOverlaps(core, old)
    for id, hit in pairs(findOverlaps(core, form)) do
      if not (wasIn[id] or isLeftGently(core, hit)) then
        state.passing = Data.shallow(state.passing or NONE)
        state.passing[id] = true
      end
    end
  end
  Form.apply(core)
  if state.passing ~= passing and not Probes.ground(core) then
    state.passing = passing
    Form.apply(core)
  end
end

--- Makes solid again each body of `state.passing` that the capsule has left.
---@param core CharacterCore
function Form.endPassing(core)
  local state, overlaps, hasLeft = core.state, findOverlaps(core, formOfMode(core)), false
  local passing = state.passing --[[@as table]]
  for id in pairs(passing) do
    if not overlaps[id] then
      passing[id], hasLeft = nil, true
    end
  end
  if hasLeft or not next(passing) then
    state.passing = next(passing) and passing or nil
    Form.apply(core)
  end
end

return Form
