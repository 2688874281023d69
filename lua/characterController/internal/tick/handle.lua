--- What scripts hold of a character. It is an empty table, so a game may put fields of its own on it: the library's
--- names are read through the metatable and refuse a write, and the internals are in a record that no such field can
--- reach.
local Buffer = require("characterController.internal.tick.buffer")
local Check = require("characterController.internal.base.check")
local Contacts = require("characterController.internal.body.contacts")
local Data = require("characterController.internal.base.data")
local Facing = require("characterController.internal.body.facing")
local Layers = require("characterController.internal.tuning.layers")
local Stats = require("characterController.internal.tick.stats")

local Handle = {}

--- The fields that are worked out when they are read.
---@type table<string, fun(core: CharacterCore): any>
local READERS = {}

for _, key in ipairs({ "yaw", "pitch", "mode", "grounded", "crouching", "radius", "height" }) do
  READERS[key] = function(core)
    return core.state[key]
  end
end

READERS.facing, READERS.ground, READERS.wall = Facing.of, Contacts.ground, Contacts.wall

function READERS.despawned(core)
  return core.despawned
end

function READERS.proxy(core)
  return core.proxy ~= nil
end

function READERS.support(core)
  return core.state.support or nil
end

function READERS.depth(core)
  return core.state.modifiers and core.state.modifiers.depth or "none"
end

function READERS.volume(core)
  return core.state.modifiers and core.state.modifiers.volume
end

function READERS.tuning(core)
  return Layers.viewOf(core.settings)
end

--- It is hidden while the character sleeps, as whoever asks for it may write to it.
function READERS.state(core)
  core.asleep, core.shown.state = false, core.state
  return core.state
end

-- The three live views are made when first read and then kept: most characters of a crowd never need them.

function READERS.position(core)
  core.shown.position = Data.readonly(core.state.position, "use teleport")
  return core.shown.position
end

function READERS.velocity(core)
  core.shown.velocity = Data.readonly(core.state.velocity, "use addVelocity")
  return core.shown.velocity
end

function READERS.stats(core)
  core.shown.stats = Stats.new(core)
  return core.shown.stats
end

---@param value any
---@return boolean
local function isCallable(value)
  local metatable = getmetatable(value)
  return type(value) == "function" or (type(metatable) == "table" and rawget(metatable, "__call") ~= nil)
end

--- A method may give way to another function, as a spec's spy does.
local function assign(handle, key, value)
  local own = handle[key]
  if READERS[key] or (own ~= nil and not (isCallable(own) and isCallable(value))) then
    Check.fail("%s is read-only: use the character's methods or its input", key)
  end
  rawset(handle, key, value)
end

--- What handles with these methods have in common.
---@param methods table<string, function>
---@return metatable
function Handle.class(methods)
  return {
    __index = function(shown, key)
      local read = READERS[key]
      if read then
        return read(shown._core)
      end
      return methods[key]
    end,
  }
end

--- Gives a record its handle and its input buffer.
---@param core CharacterCore
---@param class metatable
function Handle.attach(core, class)
  core.input = Buffer.new(core)
  local shown = { _core = core, id = core.id, sim = core.sim, state = core.state, input = core.input }
  shown.settings = core.settings
  shown.__index, shown.__newindex = shown, assign
  core.shown, core.handle = setmetatable(shown, class), setmetatable({}, shown) --[[@as Character]]
end

return Handle
