--- Finds the volumes that a character is in, resolves them into `state.modifiers`, and raises `entered` and `exited`.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Callbacks = require("characterController.internal.base.callbacks")
local Carrier = require("characterController.internal.body.carrier")
local Check = require("characterController.internal.base.check")
local Events = require("characterController.internal.body.events")
local State = require("characterController.internal.body.state")
local Support = require("characterController.internal.body.support")
local findSensors = require("characterController.native").findSensors
local isNearSensor = require("characterController.native").isNearSensor

local Volumes = {}

---@alias Depth "none"|"shallow"|"medium"|"submerged"

--- Names a volume that the character is in. `top` and `bottom` are where it ends, in metres over the feet. `met` is
--- the share of this tick's way at which it was first touched: with the depth "none", it has been passed through.
---@alias Report fun(id: string, depth: Depth, volume?: Volume, top?: number, bottom?: number, met?: number)

--- Calls `report` for each volume. Of two at one depth, the one reported first wins.
---@alias Detector fun(character: Character, report: Report)

--- Where a character's feet were when this tick began, or when they were last put down in it. From there to the next
--- `update`, a sensor that they pass through counts. It means nothing between ticks, so it is no part of the state.
---@class Way: Vec3
---@field steps integer How many the world has taken since.

local DEPTHS = { [0] = "none", "shallow", "medium", "submerged" }
local RANKS = { none = 0, shallow = 1, medium = 2, submerged = 3 }
local LEAST = { speedMultiplier = 0, accelerationMultiplier = 0, gravityMultiplier = -math.huge }
local KEYS =
  { speedMultiplier = true, accelerationMultiplier = true, gravityMultiplier = true, swim = true, climb = true }
local NONE = {}

-- Metres: past a volume's end at which the next of its stack is looked for, and of the widest gap in a ladder.
local BEYOND, LADDER_GAP = 0.01, 0.05

-- The values that the native call writes for each sensor.
local VALUES_EACH = 6

-- Scratch space, with no meaning between calls: what the detector reported, whether it asked for the world's sensors,
-- what the native call wrote, and the digest of that.
local found, count, usesSensors, sensed, probe, digest = {}, 0, false, {}, {}, 0.0

---@type Report
local function add(id, depth, volume, top, bottom, met)
  count = count + 1
  local entry = found[count] or {}
  entry.id, entry.rank, entry.top, entry.bottom, entry.met = id, RANKS[depth], top, bottom, met or 1
  entry.volume = depth ~= "none" and volume or nil
  found[count] = entry
end

---@param id string
---@return table?
local function entryOf(id)
  for i = 1, count do
    if found[i].id == id then
      return found[i]
    end
  end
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
local function checkAndAdd(id, depth, volume, top, bottom, met)
  Check.type("report: id", id, "string")
  Check.choice("report: depth", depth, RANKS)
  checkVolume(Check.default(volume, NONE))
  Check.number("report: top", Check.default(top, 0))
  Check.number("report: bottom", Check.default(bottom, 0))
  Check.number("report: met", Check.default(met, 1), 0, 1)
  if entryOf(id) then
    Check.fail('report: "%s" has been reported already', id)
  elseif depth ~= "none" or met then
    add(id, depth, volume, top, bottom, met)
  end
end

--- The eyes over the feet, inside the capsule and without the camera's smoothing.
---@param core CharacterCore
---@return number
function Volumes.eyeHeight(core)
  local settings, height = core.settings, core.state.height
  local eye = settings.eyeHeight - (settings.height - height)
  return eye > height and height or eye > 0 and eye or 0
end

---@param core CharacterCore
---@return Vec3|false|nil from
---@return integer? steps
local function wayOf(core)
  local way = core.way
  if way == true then
    return core.state.previous, core.context.newSteps
  end
  return way, --[[@as Way?]]
    way and way.steps or nil
end

--- Finds the sensors that the character is in or has met on its way.
---@param core CharacterCore
---@param into? table
---@return number digest
---@return integer sensors
local function senseWay(core, into)
  local state, from, steps = core.state, wayOf(core)
  -- stylua: ignore
  return findSensors(
    core.sim.world, core.id, core.config,
    state.position, state.radius, state.height, Volumes.eyeHeight(core), state.axes and state.axes.y, into,
    from or nil, steps, state.ride and state.ride.id
  )
end

--- The default detector: it reports the world's sensors, the smallest first. The volumes are the world's own tables,
--- so never write to one.
---@param core CharacterCore
---@param report Report
function Volumes.detectSensors(core, report)
  local sensors
  digest, sensors = senseWay(core, sensed)
  usesSensors = true
  for i = 1, VALUES_EACH * sensors, VALUES_EACH do
    report(sensed[i], DEPTHS[sensed[i + 1]], sensed[i + 2], sensed[i + 3], sensed[i + 4], sensed[i + 5])
  end
end

--- The deepest entries. `swim` and `climb` are resolved apart from the multipliers, so that a ladder works in a pool.
---@return table? active Of those that are no plain trigger.
---@return string? water Of those that say `swim`: its id, if it says true and is deep enough to swim in.
---@return table? ladder Of those that say `climb`, if it says true.
local function deepest()
  local active, water, ladder
  for i = 1, count do
    local entry = found[i]
    local volume, rank = entry.volume, entry.rank
    if volume then
      active = active and active.rank >= rank and active or entry
      if volume.swim ~= nil and not (water and water.rank >= rank) then
        water = entry
      end
      if volume.climb ~= nil and not (ladder and ladder.rank >= rank) then
        ladder = entry
      end
    end
  end
  water = water and water.volume.swim and water.rank >= RANKS.medium and water.id or nil
  return active, water, ladder and ladder.volume.climb and ladder or nil
end

--- Fills `sensed` with the sensors round the point on the character's axis at this height over the feet.
---@param core CharacterCore
---@param height number
---@return integer sensors
---@return number base The height that their ends are measured from.
local function senseAt(core, height)
  local state = core.state
  local feet, radius, base = state.position, state.radius, height - state.radius
  local x, y, z = Axes.toWorld(state, 0, base, 0)
  probe.x, probe.y, probe.z = feet.x + x, feet.y + y, feet.z + z
  if not usesSensors or math.max(math.abs(probe.x), math.abs(probe.y), math.abs(probe.z)) > State.MAX_COORDINATE then
    return 0, base
  end
  local up = state.axes and state.axes.y
  local _, sensors = findSensors(core.sim.world, core.id, core.config, probe, radius, 2 * radius, radius, up, sensed)
  return sensors, base
end

--- The surface of the water that stands on the water at this level, if there is any.
---@param core CharacterCore
---@param level number
---@return number
local function surfaceOver(core, level)
  local sensors, base = senseAt(core, level + BEYOND)
  for i = 1, VALUES_EACH * sensors, VALUES_EACH do
    if sensed[i + 1] >= RANKS.medium and sensed[i + 2] and sensed[i + 2].swim then
      level = math.max(level, base + sensed[i + 3])
    end
  end
  return level
end

--- The highest surface, as water may be built of several volumes.
---@param core CharacterCore
---@return number?
local function waterLevel(core)
  local level
  for i = 1, count do
    local entry = found[i]
    if entry.top and entry.rank >= RANKS.medium and entry.volume and entry.volume.swim then
      level = math.max(level or entry.top, entry.top)
    end
  end
  local last
  while level ~= last do
    last, level = level, surfaceOver(core, level)
  end
  return level
end

--- A ladder's end, or the same end of another piece that carries it further.
---@param edge number
---@param sign 1|-1 Upward or downward.
---@param volume? Volume
---@param top? number
---@param bottom? number
---@return number
local function joined(edge, sign, volume, top, bottom)
  if not (volume and volume.climb and top and bottom) or bottom > edge + LADDER_GAP or top < edge - LADDER_GAP then
    return edge
  end
  local far = sign > 0 and top or bottom
  -- Measuring one piece again gives the same end only to within rounding.
  return (far - edge) * sign > BEYOND / 2 and far or edge
end

--- Where a ladder ends, as it may be built of several volumes.
---@param core CharacterCore
---@param edge? number Where one of them does.
---@param sign 1|-1
---@return number?
local function ladderEnd(core, edge, sign)
  local last
  while edge and edge ~= last do
    last = edge
    local sensors, base = senseAt(core, edge + sign * BEYOND)
    for i = 1, VALUES_EACH * sensors, VALUES_EACH do
      edge = joined(edge, sign, sensed[i + 2], base + sensed[i + 3], base + sensed[i + 4])
    end
    for i = 1, count do
      edge = joined(edge, sign, found[i].volume, found[i].top, found[i].bottom)
    end
  end
  return edge
end

---@param core CharacterCore
---@param modifiers VolumeModifiers
---@param active table
---@param water? string
---@param ladder? table
local function resolve(core, modifiers, active, water, ladder)
  local volume = active.volume
  modifiers.volume, modifiers.depth = active.id, DEPTHS[active.rank]
  modifiers.speedMultiplier, modifiers.gravityMultiplier = volume.speedMultiplier, volume.gravityMultiplier
  modifiers.accelerationMultiplier = volume.accelerationMultiplier
  if water or modifiers.swim ~= false then
    modifiers.water, modifiers.swim, modifiers.waterLevel = water, water ~= nil, water and waterLevel(core)
  end
  if ladder then
    modifiers.climb, modifiers.ladder = true, ladder.id
    modifiers.ladderTop, modifiers.ladderBottom = ladderEnd(core, ladder.top, 1), ladderEnd(core, ladder.bottom, -1)
  elseif modifiers.climb ~= false then
    modifiers.climb, modifiers.ladder, modifiers.ladderTop, modifiers.ladderBottom = false, nil, nil, nil
  end
end

---@param core CharacterCore
local function detect(core)
  local detector = core.sim.detector
  count, usesSensors = 0, false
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
  return select(2, deepest()) ~= nil
end

--- Brings `state.modifiers` up to date with where the character is. It raises no events.
---@param core CharacterCore
function Volumes.sense(core)
  local state = core.state
  core.sensed, core.noSensor = false, false
  core.unaided = false -- A volume may begin or cease to change its moves.
  detect(core)
  local active, water, ladder = deepest()
  if active then
    if not (state.modifiers and state.volumes) then
      -- The list makes the next tick look again, even if the last sensor has gone by then.
      state.modifiers, state.volumes = state.modifiers or { depth = "none" }, state.volumes or {}
      State.unsettle(core)
    end
    resolve(core, state.modifiers, active, water, ladder)
  elseif state.modifiers then
    state.modifiers = nil
  end
end

---@param world World
---@param id string
---@return Volume? volume Nil if the body has none, or has gone.
local function volumeOf(world, id)
  return Support.exists(world, id) and world:getVolume(id) or nil
end

--- Whether a sensor that the character is in no longer says what `state.modifiers` took from it.
---@param core CharacterCore
---@param id string
---@return boolean
local function isOutdated(core, id)
  local modifiers, volume = core.state.modifiers, volumeOf(core.sim.world, id)
  if not modifiers then
    return volume ~= nil
  end
  local given = volume or NONE
  for key in pairs(id == modifiers.volume and LEAST or NONE) do
    if not volume or given[key] ~= modifiers[key] then
      return true
    end
  end
  return id == modifiers.water and not given.swim or id == modifiers.ladder and not given.climb
end

--- For when bodies have changed since the last tick, before the carry: whether a volume that the character is in has
--- changed, or one has been put round it. What a moving one or a detector gives may differ for other reasons.
---@param core CharacterCore
---@return boolean
function Volumes.haveChanged(core)
  local state = core.state
  if core.sim.detector or not (core.context.sensing or state.volumes) then
    return false
  end
  detect(core)
  local active = (deepest() or NONE).id
  local isNew = active ~= nil and active ~= (state.modifiers or NONE).volume
  for _, id in ipairs(state.volumes or NONE) do
    if isOutdated(core, id) then
      return true
    end
    isNew = isNew and id ~= active
  end
  return isNew and not Carrier.motionOf(core, active)
end

---@param ids string[]
---@return boolean
local function unchanged(ids)
  for i = 1, count do
    if ids[i] ~= found[i].id or found[i].rank == RANKS.none then
      return false
    end
  end
  return #ids == count
end

--- What was found, in the order of meeting it.
---@return table[]
local function inOrderMet()
  local entries = {}
  for i = 1, count do
    local place = i
    while place > 1 and entries[place - 1].met > found[i].met do
      place = place - 1
    end
    table.insert(entries, place, found[i])
  end
  return entries
end

---@param core CharacterCore
---@param before string[]
---@return string[] ids Of the volumes that it is in now.
local function announce(core, before)
  local ids, known = {}, {}
  for _, id in ipairs(before) do
    local entry = entryOf(id)
    known[id] = true
    if not entry or entry.rank == RANKS.none then
      Events.emit(core, "exited", { id = id })
    end
  end
  for _, entry in ipairs(inOrderMet()) do
    if not known[entry.id] then
      Events.emit(core, "entered", { id = entry.id })
      if entry.rank == RANKS.none then
        Events.emit(core, "exited", { id = entry.id })
      end
    end
  end
  for i = 1, count do
    ids[#ids + 1] = found[i].rank > RANKS.none and found[i].id or nil
  end
  return ids
end

--- Senses, and raises the events. The same findings would change nothing more, so `core.sensed` keeps their digest:
--- unless one was only passed through, or is water or a ladder, whose ends are measured from the feet.
---@param core CharacterCore
local function senseAndAnnounce(core)
  local state = core.state
  Volumes.sense(core)
  local ids, modifiers = state.volumes or NONE, state.modifiers or NONE
  ids = unchanged(ids) and ids or announce(core, ids)
  state.volumes = ids[1] and ids or nil
  core.sensed = #ids == count and not (core.sim.detector or modifiers.swim or modifiers.climb) and digest
end

--- Takes in what lay on the way, which the caller then ends. A volume's `entered` and `exited` always take turns.
---@param core CharacterCore
function Volumes.update(core)
  local state, sim = core.state, core.sim
  if not (state.volumes or core.way ~= true or sim.detector or isNearSensor(sim.world, core.id, state.ride)) then
    -- From now on its moves keep watch, but a game's own mode may add a sensor after its last.
    core.noSensor = not sim.registry.added[core.mode.name] and state.time
  elseif not core.sensed or core.sensed ~= senseWay(core) then
    senseAndAnnounce(core)
  end
end

--- Before the feet are put at a world point: the way so far counts, and what lies between does not.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
function Volumes.breakWay(core, x, y, z)
  if core.way and (core.sim.ticking or core.sim.predicting) then
    Volumes.update(core)
    core.way = { x = x, y = y, z = z, steps = 0 }
  end
end

--- The feet have moved this far only because the capsule has turned, which is no part of the way.
---@param core CharacterCore
---@param dx number
---@param dy number
---@param dz number
function Volumes.shiftWay(core, dx, dy, dz)
  local from, steps = wayOf(core)
  if from then
    local x, y, z = from.x + dx, from.y + dy, from.z + dz
    if math.max(math.abs(x), math.abs(y), math.abs(z)) > State.MAX_COORDINATE then
      x, y, z = from.x, from.y, from.z
    end
    ---@cast steps integer
    core.way = { x = x, y = y, z = z, steps = steps }
  end
end

return Volumes
