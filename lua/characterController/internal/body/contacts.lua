--- What a character touches. Its state has the wall of its last move and the last push, and the rest is found when it
--- is asked for. Only while somebody listens is it followed from tick to tick, and that is kept outside the state.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local LateEvents = require("characterController.internal.body.lateEvents")
local Native = require("characterController.native")
local State = require("characterController.internal.body.state")
local Support = require("characterController.internal.body.support")

local Contacts = {}

local lastHits, unpackHit = Native.lastHits, Native.unpackHit

--- The hit of a move with a wall, as plain data.
---@class WallContact
---@field id string
---@field point Vec3
---@field normal Vec3
---@field distance number
---@field triangle? integer
---@field material? string
---@field blocked boolean
---@field time number

--- Where the last step would have left the feet, and by how much bodies pushed them from there.
---@class Shove
---@field from Vec3
---@field by Vec3

-- Metres within which a body is touched. Loose bodies and characters tremble, so they stay touched within the second.
local REACH, LOOSE_REACH = 0.005, 0.03

local NONE, resolveState = {}, {}

--- The hit under the feet.
---@param core CharacterCore
---@return Hit?
function Contacts.ground(core)
  local state = core.state
  if not (state.support and (state.grounded or state.sliding)) then
    return nil
  end
  local ground = state.ground
  local x, y, z = Axes.toWorld(state, ground.nx, ground.ny, ground.nz)
  return Native.newHit(
    state.support,
    ground,
    { x = x, y = y, z = z },
    0,
    state.sliding,
    false,
    ground.triangle,
    ground.material,
    (Native.findMember(core.sim.world, state.support, ground))
  )
end

--- The wall that the last move met. In a tick it lasts until the move, so that a mode can ask before it makes that.
---@param core CharacterCore
---@return Hit?
function Contacts.wall(core)
  local wall, sim = core.state.wall, core.sim
  local oldest = core.state.time - ((sim.ticking or sim.predicting) and sim.dt or 0) - State.ROUNDING
  if wall and wall.time >= oldest then
    return Native.newHit(
      wall.id,
      wall.point,
      wall.normal,
      wall.distance,
      false,
      wall.blocked,
      wall.triangle,
      wall.material,
      (Native.findMember(sim.world, wall.id, wall.point))
    )
  end
  return nil
end

--- The bodies within `reach` of the capsule at `position`, and those that it met on its way there.
---@param core CharacterCore
---@param position Vec3
---@param reach number
---@param from? Vec3 Where this tick began.
---@param stepped boolean Whether bodies have moved since.
---@return Hit[]
local function findNear(core, position, reach, from, stepped)
  local state = core.state
  if state.noclip or core.despawned then
    return {}
  end
  resolveState.world, resolveState.grounded = core.sim.world, state.grounded or state.sliding
  local hits = Native.findContacts(position, reach, from, stepped, Capsule.config(core), resolveState, core.id)
  resolveState.world = nil
  return hits
end

--- Adds a hit to a set, unless its body is in that already or has gone.
---@param core CharacterCore
---@param hits table<string, Hit>
---@param hit? Hit
local function add(core, hits, hit)
  local id = hit and hit.id
  if id and not hits[id] and Support.exists(core.sim.world, id) then
    hits[id] = hit
  end
end

--- Adds the bodies that pushed the character in this tick, which it may have walked away from since.
---@param core CharacterCore
---@param hits table<string, Hit>
---@param shove Shove
local function addPushers(core, hits, shove)
  local by = shove.by
  for _, hit in ipairs(findNear(core, shove.from, 0, core.state.previous, true)) do
    local normal = hit.normal
    add(core, hits, normal.x * by.x + normal.y * by.y + normal.z * by.z > 0 and hit or nil)
  end
end

--- What the character touches, by id.
---@param core CharacterCore
---@param from? Vec3
---@param known? table<string, any> The bodies that it touched a tick ago.
---@return table<string, Hit>
local function touchedBy(core, from, known)
  local hits, state, world = {}, core.state, core.sim.world
  add(core, hits, Contacts.ground(core))
  add(core, hits, state.wall and state.wall.time == state.time and Contacts.wall(core) or nil)
  for _, hit in ipairs(findNear(core, state.position, known and LOOSE_REACH or REACH, from, not core.context.paused)) do
    if hit.distance <= REACH or known and known[hit.id] and Native.isLoose(world, hit.id) then
      add(core, hits, hit)
    end
  end
  if state.shove then
    addPushers(core, hits, state.shove)
  end
  return hits
end

--- Adds a hit for each member of a crowd that the character touches, in the order of their indices.
---@param core CharacterCore
---@param list Hit[]
---@param known Hit One of them.
local function addMembers(core, list, known)
  local members = {}
  for _, hit in ipairs(findNear(core, core.state.position, REACH, nil, false)) do
    if hit.id == known.id and hit.index ~= known.index then
      table.insert(members, hit)
    end
  end
  table.insert(members, known)
  table.sort(members, function(a, b)
    return a.index < b.index
  end)
  for _, hit in ipairs(members) do
    table.insert(list, hit)
  end
end

--- For `Character:getContacts`.
---@param core CharacterCore
---@return Hit[]
function Contacts.list(core)
  local hits, list = touchedBy(core), {}
  for _, id in ipairs(Data.sortedKeys(hits)) do
    if hits[id].index then
      addMembers(core, list, hits[id])
    else
      table.insert(list, hits[id])
    end
  end
  return list
end

---@param owner Listened
---@return boolean
local function listens(owner)
  local listeners = owner.listeners
  return listeners and (listeners.touched or listeners.untouched) and true or false
end

---@param core CharacterCore
---@return boolean
local function isFollowed(core)
  return not core.despawned and (listens(core) or listens(core.sim))
end

--- Notes a body that was touched in this tick, and may not be at its end.
---@param core CharacterCore
---@param hit? Hit
local function note(core, hit)
  if hit and isFollowed(core) then
    core.touches = core.touches or {}
    add(core, core.touches, hit)
  end
end

--- One character's hit on another is a touch for both.
---@param core CharacterCore
---@param hit? Hit
local function noteForBoth(core, hit)
  local other = hit and core.sim.byId[hit.id]
  note(core, hit)
  if hit and other and not core.sim.replayed then
    local normal = hit.normal
    local back = { x = -normal.x, y = -normal.y, z = -normal.z }
    note(other._core, Native.newHit(core.id, hit.point, back, 0, false, false))
  end
end

--- With all its fields, as a table that grows is made over several times.
---@return WallContact
local function newWallContact()
  local point, normal = { x = 0.0, y = 0.0, z = 0.0 }, { x = 0.0, y = 0.0, z = 0.0 }
  return { id = "", point = point, normal = normal, distance = 0.0, blocked = false, time = 0.0 }
end

--- A character that brushes along a rough wall fills the same one again and again. A prediction's copy must not.
---@param core CharacterCore
---@return WallContact
local function spareWallContact(core)
  if core.sim.predicting then
    return newWallContact()
  end
  core.wallContact = core.wallContact or newWallContact()
  return core.wallContact
end

--- Takes in the wall of the move that has just been made. Whoever follows contacts gets its other hits too.
---@param core CharacterCore
---@param hit? Hit
function Contacts.noteMove(core, hit)
  local state = core.state
  local wall = state.wall
  if hit then
    wall = wall or spareWallContact(core)
    local point, normal = wall.point, wall.normal
    wall.id, point.x, point.y, point.z, normal.x, normal.y, normal.z, wall.blocked, wall.triangle, wall.material =
      unpackHit(hit)
    state.wall, wall.distance, wall.time = wall, hit.distance, state.time
  elseif wall and wall.time < state.time then
    state.wall = nil
  end
  if core.context.followsContacts then
    local _, last, ceiling, brushed = lastHits()
    noteForBoth(core, last)
    noteForBoth(core, ceiling)
    for _, earlier in ipairs(brushed or NONE) do
      noteForBoth(core, earlier)
    end
  end
end

--- Takes in the ground that a move has just come onto, as a bounce may leave it again within the tick.
---@param core CharacterCore
function Contacts.noteGround(core)
  if core.context.followsContacts then
    noteForBoth(core, (lastHits()))
  end
end

--- Takes in how far the world's step has pushed the character. Which bodies did is found when somebody asks.
---@param state CharacterState
---@param push Vec3
function Contacts.notePush(state, push)
  -- A deflection begins no contact: the move gives it back, and meets the body itself if the two do touch.
  if state.deflection and not state.shove then
    return
  end
  local shove, position = state.shove or { from = {} }, state.position
  shove.from.x, shove.from.y, shove.from.z = position.x - push.x, position.y - push.y, position.z - push.z
  state.shove, shove.by = shove, push
end

--- For a character that has been put somewhere else, and has met nothing on the way.
---@param core CharacterCore
function Contacts.breakWay(core)
  core.state.wall, core.state.shove, core.placedAt = nil, nil, core.sim.ticks
end

--- Starts to follow a character's contacts if somebody listens. Those that it has already raise no `touched`, unless it
--- has yet to run its first tick.
---@param core CharacterCore
local function follow(core)
  if isFollowed(core) then
    core.context.followsContacts = true
    core.touching = core.touching or core.state.time > 0 and touchedBy(core) or {}
  end
end

--- For when a listener has been added to one of these characters, or to their simulation.
---@param sim Simulation
---@param cores CharacterCore[]
---@param name string The event's.
function Contacts.noteListener(sim, cores, name)
  if (name == "touched" or name == "untouched") and not sim.world:isClosed() then
    sim.context.followsContacts = true
    for _, core in ipairs(cores) do
      follow(core)
    end
  end
end

--- The ids of what a character was last heard to touch, for a snapshot; nil if nobody listens.
---@param core CharacterCore
---@return string[]?
function Contacts.save(core)
  return core.touching and Data.sortedKeys(core.touching)
end

--- For when a restore has put every body back.
---@param core CharacterCore
---@param ids? string[]
function Contacts.load(core, ids)
  core.touching, core.touches, core.placedAt = ids and isFollowed(core) and Data.set(ids) or nil, nil, nil
  follow(core)
end

---@param core CharacterCore
local function report(core)
  local known, from = core.touching or {}, core.placedAt ~= core.sim.ticks and core.state.previous or nil
  local hits = touchedBy(core, from, known)
  for _, hit in pairs(core.touches or {}) do
    add(core, hits, hit)
  end
  core.touching, core.touches = hits, nil
  for _, id in ipairs(Data.sortedKeys(known)) do
    if not hits[id] then
      Events.emit(core, "untouched", { id = id })
    end
  end
  for _, id in ipairs(Data.sortedKeys(hits)) do
    if not known[id] then
      Events.emit(core, "touched", LateEvents.fieldsOf(id, hits[id]))
    end
  end
end

--- Raises the events of a tick in which every character has moved.
---@param sim Simulation
function Contacts.update(sim)
  local anyone = listens(sim) or sim.replayed and true or false
  ---@type CharacterCore[]
  local cores = sim.replayed and { sim.replayed } or sim.cores
  for _, core in ipairs(cores) do
    if isFollowed(core) then
      anyone = true
      report(core)
    else
      core.touching, core.touches = nil, nil
    end
  end
  sim.context.followsContacts = anyone
end

return Contacts
