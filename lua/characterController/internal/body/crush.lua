--- Takes in what the bodies that moved in a step did to a character: how far they pushed it, and which squeeze it.
require("characterController.noJit")()

local Capsule = require("characterController.internal.body.capsule")
local Contacts = require("characterController.internal.body.contacts")
local Events = require("characterController.internal.body.events")

local Crush = {}

--- A body that is in the character, with the plane that it presses with in its own frame.
---@class Squeeze
---@field id string
---@field point Vec3
---@field normal Vec3
---@field depth number

--- The arguments are the last results of `Native.ride`. The character's body gets the squeezes as the carry ends.
---@param core CharacterCore
---@param crusher? Hit
---@param squeezes? Squeeze[]
---@param push? Vec3
function Crush.note(core, crusher, squeezes, push)
  local state = core.state
  if not (crusher or squeezes or push or state.squeezes or state.crushed or state.shove) then
    return
  end
  if crusher and not state.crushed then
    Events.emit(core, "crushed", { id = crusher.id, normal = crusher.normal, depth = crusher.distance })
  end
  -- A squeeze that eases and tightens again is still the same one.
  state.crushed = (crusher or squeezes and state.crushed) and true or nil
  state.squeezes, core.pushed = squeezes, push
  if push then
    Contacts.notePush(state, push)
  elseif state.shove then
    state.shove = nil
  end
end

--- For a character that has been put somewhere else.
---@param core CharacterCore
function Crush.forget(core)
  core.state.crushed, core.state.squeezes, core.state.weight = nil, nil, nil
  Capsule.burden(core)
end

return Crush
