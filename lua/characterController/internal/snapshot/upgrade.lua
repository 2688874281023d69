--- Brings a snapshot from an earlier release up to this one's.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Native = require("characterController.native")
local Presets = require("characterController.internal.tuning.presets")

local Upgrade = {}

--- Format 1 had a list of numbers for each moving body, and beside them the origins of those whose ids were made up.
---@param data table
function Upgrade.packBodies(data)
  local bodies = data.bodies --[[@as any]]
  if type(bodies) == "table" then
    for id in pairs(bodies) do
      Check.type("an id of snapshot.bodies", id, "string")
    end
    local packed, problem = Native.upgradeBodies(Data.sortedKeys(bodies), bodies, data.origins or {})
    data.bodies = packed or Check.fail("snapshot.bodies%s", problem)
  end
end

--- Adds the fields that a state lacks, from a fresh one.
---@param state table
---@param fresh table
local function fill(state, fresh)
  for key, value in pairs(fresh) do
    if state[key] == nil then
      state[key] = value
    elseif type(value) == "table" and type(state[key]) == "table" then
      fill(state[key], value)
    end
  end
end

--- Gives a state, which may be of any shape yet, the fields that have been added since.
---@param state table
---@param fresh CharacterState
function Upgrade.addFields(state, fresh)
  if state.airTime == nil and not state.grounded then
    state.airTime = type(state.time) == "number"
        and type(state.groundSince) == "number"
        and state.time - state.groundSince
      or nil
  end
  if type(state.ride) == "table" and state.ride.id == nil then
    state.ride.id = state.support
  end
  state.past = state.past or { facing = state.yaw }
  fill(state, fresh)
end

--- Release 0.1 had no facing, which shows in its states. Its presets all faced the view.
---@param saved SavedCharacter
function Upgrade.keepFacing(saved)
  if saved.state.past ~= nil then
    return
  end
  for _, name in ipairs({ "spawn", "set" }) do
    local layer = Data.decode(saved[name] --[[@as string]])
    if type(layer) == "table" then
      Presets.upgradeLayer(layer)
      saved[name] = Data.encode(layer, "tuning", true)
    end
  end
end

--- Release 0.1 kept the velocity from a support inside `motion`, and noted its level part in `inherited`.
---@param state table One that has been checked.
function Upgrade.splitInherited(state)
  local inherited, motion = state.inherited, state.motion
  state.inherited = nil
  if inherited and not state.support then
    local x, y, z = Axes.toWorld(state, inherited.x, 0.0, inherited.z)
    motion.x, motion.z = motion.x - inherited.x, motion.z - inherited.z
    state.departure = { velocity = { x = x, y = y, z = z }, level = true, alone = 0.0 }
  end
end

return Upgrade
