--- Reads, checks and describes tuning without a character.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Layers = require("characterController.internal.tuning.layers")
local Presets = require("characterController.internal.tuning.presets")
local Sandbox = require("characterController.internal.reload.sandbox")
local Schema = require("characterController.internal.tuning.schema")
local Simulation = require("characterController.simulation")
local Values = require("characterController.internal.tuning.values")

---@class TuningOptions
---@field sim? Simulation Its modes' keys are known. Without it, those of the built-in modes are.
---@field base? table The tuning underneath, for the rules between keys. Without it, the defaults.

---@class TuningKey: TuningDeclaration
---@field key string The dotted path, such as "dash.speed".
---@field mode? string The mode that declares it; nil for the core's keys.

local Tuning = {}

--- As a value in `setTuning`, it takes back what `setTuning` gave that key.
Tuning.unset = Values.UNSET

local OPTIONS = Data.set({ "sim", "base" })
local builtInSchema

---@param options? TuningOptions
---@return Schema
local function schemaFor(options)
  Check.keys("options", options or {}, OPTIONS)
  if options and options.sim ~= nil then
    if type(options.sim) ~= "table" or not options.sim.registry then
      Check.fail(Check.mismatch("options.sim", "a simulation", options.sim))
    end
    return options.sim.registry.schema
  end
  builtInSchema = builtInSchema or Schema.new(Simulation.BUILT_IN_MODES)
  return builtInSchema
end

---@return table? settings
---@return any viewOrMessage
---@return string? key
local function resolve(tuning, options)
  local schema = schemaFor(options)
  local base, problem = Layers.merge(schema, nil, options and options.base or {}, "options.base")
  if not base then
    Check.fail(problem --[[@as string]])
  end
  local layer, message, key = Layers.merge(schema, nil, tuning)
  if not layer then
    return nil, message, key
  end
  return Layers.resolve(schema, { spawn = base, file = layer })
end

--- True when a character could take this tuning; otherwise nil, a message and the dotted path of the key at fault.
---@param tuning any
---@param options? TuningOptions
---@return true? valid
---@return string? message
---@return string? key
function Tuning.check(tuning, options)
  local settings, message, key = resolve(tuning, options)
  if not settings then
    return nil, message, key
  end
  return true
end

--- Runs a tuning script in the sandbox. Returns its checked table, or nil and a message with the name and a line.
---@param text string
---@param name? string What messages call the script.
---@param options? TuningOptions
---@return table? tuning
---@return string? message
function Tuning.parse(text, name, options)
  Check.type("text", text, "string")
  name = Check.type("name", Check.default(name, "tuning"), "string") --[[@as string]]
  local tuning, problem = Sandbox.load(text, name)
  if not tuning then
    return nil, problem
  end
  local _, message, key = Tuning.check(tuning, options)
  if message then
    return nil, Sandbox.blame(text, name, key, message)
  end
  return tuning
end

--- A new table of every key that has a default. With `options.base`, of what that tuning resolves to.
---@param options? TuningOptions
---@return table
function Tuning.defaults(options)
  local settings, message = resolve({}, options)
  if not settings then
    Check.fail("options.base: %s", message)
  end
  return Data.copy(settings --[[@as table]])
end

local function listKeys(list, fields, prefix, owners, mode)
  for name, declaration in pairs(fields) do
    local entry = Data.copy(declaration)
    entry.key, entry.mode, entry.fields = prefix .. name, mode or owners[name], nil
    list[#list + 1] = entry
    listKeys(list, declaration.fields or {}, entry.key .. ".", owners, entry.mode)
  end
  return list
end

--- Every key's declaration, sorted by path, for editors and sliders.
---@param options? TuningOptions
---@return TuningKey[]
function Tuning.describe(options)
  local schema = schemaFor(options)
  local list = listKeys({}, schema.fields, "", schema.owners)
  table.sort(list, function(a, b)
    return a.key < b.key
  end)
  return list
end

--- Names a tuning for `preset = name`, in this Lua state. A character that uses a preset of that name already gets
--- the new one when its tuning next changes.
---@param name string
---@param tuning table
---@param options? TuningOptions
function Tuning.registerPreset(name, tuning, options)
  Check.type("name", name, "string")
  local schema, previous = schemaFor(options), Presets.get(name)
  local layer, message = Layers.merge(schema, nil, tuning, "preset " .. Check.describe(name))
  if not layer then
    Check.fail(message --[[@as string]])
  end
  Presets.register(name, layer)
  local settings, problem = Layers.resolve(schema, { spawn = { preset = name } })
  if not settings then
    Presets.register(name, previous)
    Check.fail(problem)
  end
end

--- A copy of a preset's table.
---@param name string
---@return table
function Tuning.getPreset(name)
  if not Presets.get(name) then
    Check.choice("preset", name, Presets.names())
  end
  return Data.copy(Presets.get(name) --[[@as table]])
end

--- The presets' names, sorted.
---@return string[]
function Tuning.getPresetNames()
  local names = {}
  for name in pairs(Presets.names()) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

return Tuning
