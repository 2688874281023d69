--- Where a tick left a character, and how a replay differs from that.
require("characterController.noJit")()

local Math = require("characterController.math")

local Outcome = {}

---@class Outcome
---@field position Vec3
---@field mode string

---@class Difference
---@field tick integer Counted from the recording's start.
---@field time number
---@field id string
---@field distance number Metres; infinite when the character did not finish the tick.
---@field recorded Outcome
---@field replayed? Outcome
---@field message string

local NOWHERE = { position = { x = 0, y = 0, z = 0 }, mode = "" }

--- Takes an entry into `outcomes`, and returns true, if it is part of one. An outcome is replaced, never changed.
---@param outcomes table<string, Outcome>
---@param entry Entry
---@return boolean
function Outcome.follow(outcomes, entry)
  local kind, id = entry[1], entry[2]
  if kind == "position" then
    outcomes[id] = { position = { x = entry[3], y = entry[4], z = entry[5] }, mode = (outcomes[id] or NOWHERE).mode }
  elseif kind == "mode" then
    outcomes[id] = { position = (outcomes[id] or NOWHERE).position, mode = entry[3] }
  end
  return kind == "position" or kind == "mode"
end

---@param outcome Outcome|Frame
---@return string
function Outcome.describe(outcome)
  local at = outcome.position
  return ("%s at (%.6f, %.6f, %.6f)"):format(outcome.mode, at.x, at.y, at.z)
end

---@param a Vec3
---@param b Vec3
---@return number
function Outcome.distance(a, b)
  return Math.length(a.x - b.x, a.y - b.y, a.z - b.z)
end

--- How the character differs from the recording after this tick, if it does. With a tolerance only its position
--- counts, as a path that is a hair off may land a tick later.
---@param player Player
---@param id string
---@param character? Character Nil when it did not finish the tick.
---@return Difference?
function Outcome.compare(player, id, character)
  local recorded, replayed = player.recorded[id], nil
  local distance, found = math.huge, "it did not finish the tick"
  if character then
    local at, mode = character.state.position, character.state.mode
    distance = Outcome.distance(at, recorded.position)
    if distance <= player.tolerance and (player.tolerance > 0 or mode == recorded.mode) then
      return nil
    end
    replayed = { position = { x = at.x, y = at.y, z = at.z }, mode = mode }
    found = ("is now %s, %.3g m away"):format(Outcome.describe(replayed), distance)
  end
  local tick, time = player.tick, player.tick / player.sim.tickRate
  local message = ('tick %d (%.3f s): "%s" was %s, and %s'):format(tick, time, id, Outcome.describe(recorded), found)
  if player.missingCrowd then
    message = ('%s; it was recorded among the crowd "%s", which the replay lacks'):format(message, player.missingCrowd)
  end
  return {
    tick = tick,
    time = time,
    id = id,
    distance = distance,
    recorded = recorded,
    replayed = replayed,
    message = message,
  }
end

return Outcome
