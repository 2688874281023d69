--- Finds the volumes that a character is in, resolves them into `state.modifiers`, and raises `entered` and `exited`.
local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Events = require("characterController.internal.body.events")
local findSensors = require("characterController.native").findSensors

local Volumes = {}

---@alias Depth "none"|"shallow"|"medium"|"submerged"

--- Names a volume that the character is in. `top` and `bottom` are where it ends, in metres over the feet.
---@alias Report fun(id: string, depth: Depth, volume?: Volume, top?: number, bottom?: number)

--- Calls `report` for each volume. Of two at one depth, the one reported first wins.
---@alias Detector fun(character: Character, report: Report)

local DEPTHS = { "shallow", "medium", "submerged" }
local RANKS = { none = 0, shallow = 1, medium = 2, submerged = 3 }
local LEAST = { speedMultiplier = 0, accelerationMultiplier = 0, gravityMultiplier = -math.huge }
local KEYS =
  { speedMultiplier = true, accelerationMultiplier = true, gravityMultiplier = true, swim = true, climb = true }
local NONE = {}

-- Scratch space, with no meaning between calls: what the detector reported, and what the native call wrote.
local found, count, sensed = {}, 0, {}

---@type Report
local function add(id, depth, volume, top, bottom)
  count = count + 1
  local entry = found[count] or {}
  entry.id, entry.rank, entry.volume, entry.top, entry.bottom = id, RANKS[depth], volume, top, bottom
  found[count] = entry
end

---@param id string
---@return boolean
local function isFound(id)
  for i = 1, count do
    if found[i].id == id then
      return true
    end
  end
  return false
end

---@param volume any
local function checkVolume(volume)
  Check.keys("report: volume", volume, KEYS)
  for key, value in pairs(volume) do
    if LEAST[key] then
      Check.number("report: volume." .. key, value, LEAST[key])
    else
      Check.type("report: volume." .. key, value, "boolean")
    end
  end
end

---@type Report
local function checkAndAdd(id, depth, volume, top, bottom)
  Check.type("report: id", id, "string")
  Check.choice("report: depth", depth, RANKS)
  checkVolume(Check.default(volume, NONE))
  Check.number("report: top", Check.default(top, 0))
  Check.number("report: bottom", Check.default(bottom, 0))
  if isFound(id) then
    Check.fail('report: "%s" has been reported already', id)
  elseif depth ~= "none" then
    add(id, depth, volume, top, bottom)
  end
end

--- The eyes over the feet, inside the capsule and without the camera's smoothing.
---@param core CharacterCore
---@return number
function Volumes.eyeHeight(core)
  local settings, height = core.settings, core.state.height
  return math.max(0, math.min(settings.eyeHeight - (settings.height - height), height))
end

--- The default detector: it reports the world's sensors, the smallest first. The volumes are the world's own tables,
--- so never write to one.
---@param core CharacterCore
---@param report Report
function Volumes.detectSensors(core, report)
  local state = core.state
  -- stylua: ignore
  local sensors = findSensors(
    core.sim.world, core.id, core.config,
    state.position, state.radius, state.height, Volumes.eyeHeight(core), state.axes and state.axes.y, sensed
  )
  for i = 1, 5 * sensors, 5 do
    report(sensed[i], DEPTHS[sensed[i + 1]], sensed[i + 2], sensed[i + 3], sensed[i + 4])
  end
end

--- The deepest entry that is no plain trigger, or with `key` the deepest whose volume has that key.
---@param key? string
---@return table?
local function deepest(key)
  local best
  for i = 1, count do
    local entry = found[i]
    if entry.volume and (not key or entry.volume[key] ~= nil) and not (best and best.rank >= entry.rank) then
      best = entry
    end
  end
  return best
end

--- The highest surface, as water may be built of several volumes.
---@return number?
local function waterLevel()
  local level
  for i = 1, count do
    local entry = found[i]
    if entry.top and entry.rank >= RANKS.medium and entry.volume and entry.volume.swim then
      level = math.max(level or entry.top, entry.top)
    end
  end
  return level
end

---@return boolean
local function deepEnoughToSwim()
  local water = deepest("swim")
  return water ~= nil and water.volume.swim and water.rank >= RANKS.medium
end

--- `swim` and `climb` are resolved apart from the multipliers, so that a ladder works in a pool.
---@param modifiers VolumeModifiers
---@param active table
local function resolve(modifiers, active)
  local volume, ladder = active.volume, deepest("climb")
  modifiers.volume, modifiers.depth = active.id, DEPTHS[active.rank]
  modifiers.speedMultiplier, modifiers.gravityMultiplier = volume.speedMultiplier, volume.gravityMultiplier
  modifiers.accelerationMultiplier = volume.accelerationMultiplier
  modifiers.swim = deepEnoughToSwim()
  modifiers.waterLevel = modifiers.swim and waterLevel() or nil
  modifiers.climb = ladder ~= nil and ladder.volume.climb
  ladder = modifiers.climb and ladder or NONE
  modifiers.ladder, modifiers.ladderTop, modifiers.ladderBottom = ladder.id, ladder.top, ladder.bottom
end

---@param core CharacterCore
local function detect(core)
  local detector = core.sim.detector
  count = 0
  if detector then
    detector(core.handle, checkAndAdd)
  else
    Volumes.detectSensors(core, add)
  end
end

--- Whether the character would be deep enough to swim if it were this tall. It changes nothing.
---@param core CharacterCore
---@param height number
---@return boolean
function Volumes.wouldSwim(core, height)
  local state, ownHeight = core.state, core.state.height
  -- A detector reads the size from the character.
  state.height = height
  local failure = Callbacks.try(nil, detect, core)
  state.height = ownHeight
  Callbacks.raise(failure)
  return deepEnoughToSwim()
end

--- Brings `state.modifiers` up to date with where the character is. It raises no events.
---@param core CharacterCore
function Volumes.sense(core)
  local state = core.state
  detect(core)
  local active = deepest()
  if active then
    -- The list makes the next tick look again, even if the last sensor has gone by then.
    state.modifiers, state.volumes = state.modifiers or { depth = "none" }, state.volumes or {}
    resolve(state.modifiers, active)
  else
    state.modifiers = nil
  end
end

---@param ids string[]
---@return boolean
local function unchanged(ids)
  for i = 1, count do
    if ids[i] ~= found[i].id then
      return false
    end
  end
  return #ids == count
end

---@param core CharacterCore
---@param before string[]
---@return string[] ids
local function announce(core, before)
  local ids, known = {}, {}
  for _, id in ipairs(before) do
    known[id] = true
    if not isFound(id) then
      Events.emit(core, "exited", { id = id })
    end
  end
  for i = 1, count do
    ids[i] = found[i].id
    if not known[ids[i]] then
      Events.emit(core, "entered", { id = ids[i] })
    end
  end
  return ids
end

--- Senses, and raises the events. Once a tick, so that a volume's `entered` and `exited` always take turns.
---@param core CharacterCore
function Volumes.update(core)
  Volumes.sense(core)
  local state = core.state
  local ids = state.volumes or NONE
  ids = unchanged(ids) and ids or announce(core, ids)
  state.volumes = count > 0 and ids or nil
end

return Volumes
