--- What scripts hold of a character. It is an empty table, so a game may put fields of its own on it: the library's
--- names are read through the metatable and refuse a write, and the internals are in a record that no such field can
--- reach.
local Axes = require("characterController.internal.body.axes")
local Buffer = require("characterController.internal.tick.buffer")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Layers = require("characterController.internal.tuning.layers")
local Probes = require("characterController.internal.body.probes")

local Handle = {}

--- Figures for a HUD or a script. Each is worked out when it is read, so they cost nothing otherwise.
---@class Stats
---@field speed number m/s.
---@field horizontalSpeed number
---@field verticalSpeed number Positive upward.
---@field timeGrounded number Seconds since landing; 0 in the air.
---@field timeAirborne number Seconds of this flight; 0 on the ground.
---@field timeInMode number
---@field slopeAngle number Degrees, of the ground that it stands or slides on; 0 in the air.
---@field groundGap number Metres that it would fall; infinite with no ground within 100 m.

---@type table<string, fun(state: CharacterState, core: CharacterCore): number>
local FIGURES = {}

function FIGURES.speed(state)
  local v = state.velocity
  return math.sqrt(v.x * v.x + v.y * v.y + v.z * v.z)
end

function FIGURES.horizontalSpeed(state)
  local x, _, z = Axes.toLocal(state, state.velocity.x, state.velocity.y, state.velocity.z)
  return math.sqrt(x * x + z * z)
end

function FIGURES.verticalSpeed(state)
  return (select(2, Axes.toLocal(state, state.velocity.x, state.velocity.y, state.velocity.z)))
end

function FIGURES.timeGrounded(state)
  return state.grounded and state.time - state.groundSince or 0
end

function FIGURES.timeAirborne(state)
  return state.airTime
end

function FIGURES.timeInMode(state)
  return state.time - state.modeSince
end

function FIGURES.slopeAngle(state)
  return state.support and math.deg(math.acos(math.min(state.ground.ny, 1))) or 0
end

function FIGURES.groundGap(state, core)
  if state.support then
    return 0
  end
  local hit = Probes.ground(core)
  return hit and hit.distance or math.huge
end

-- A key that no script can name.
local OWNER = {}

local Stats = {}

function Stats.__index(stats, name)
  Check.choice("stats", name, FIGURES)
  local core = stats[OWNER]
  return FIGURES[name](core.state, core)
end

function Stats.__newindex()
  Check.fail("stats are read-only")
end

function Stats.__pairs(stats)
  return function(_, last)
    local name = next(FIGURES, last)
    return name, name and stats[name]
  end
end

--- The fields that are worked out when they are read.
---@type table<string, fun(core: CharacterCore): any>
local READERS = {}

for _, key in ipairs({ "yaw", "pitch", "mode", "grounded", "crouching", "radius", "height" }) do
  READERS[key] = function(core)
    return core.state[key]
  end
end

function READERS.despawned(core)
  return core.despawned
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
  core.shown.stats = setmetatable({ [OWNER] = core }, Stats)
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
