--- A character that moves somewhere else, such as another player's. It is in the world as any other, but runs no
--- stages: its state follows from the places that it is given.
require("characterController.noJit")()

local Axes = require("characterController.internal.body.axes")
local Capsule = require("characterController.internal.body.capsule")
local Carrier = require("characterController.internal.body.carrier")
local Check = require("characterController.internal.base.check")
local Facing = require("characterController.internal.body.facing")
local Form = require("characterController.internal.body.form")
local Frames = require("characterController.internal.body.frames")
local Machine = require("characterController.internal.tick.machine")
local Native = require("characterController.native")
local State = require("characterController.internal.body.state")
local Support = require("characterController.internal.body.support")
local View = require("characterController.internal.body.view")

local Proxy = {}

--- The way to a proxy's last place, over which its velocity is measured. `x`, `y` and `z` are where that began.
---@class Leg: Vec3
---@field turn number Degrees by which the body turns on it.
---@field distance number The metres that had been walked at its start.
---@field seconds number How long it took; 0 when there is none.
---@field endedAt number On the state's clock.

-- Seconds. Places that are further apart than this are not one move.
local LONGEST_LEG = 0.25

-- The share of the radius by which feet may miss the ground and still stand, as a pose comes rounded and late.
local SLACK = 1 / 3

-- Radii that it goes on level ground before it looks for that again. Larger: it is late to notice a platform.
local STRIDE = 2

local MAX_HEIGHT = 100

local sqrt = math.sqrt

local from, probeState = {}, { grounded = true }

---@return Leg
function Proxy.newLeg()
  return { x = 0.0, y = 0.0, z = 0.0, turn = 0.0, distance = 0.0, seconds = 0.0, endedAt = 0.0 }
end

--- What of a proxy can show in a tick, for the hash. Its figures for animation may follow the frames.
---@param state CharacterState
---@return table
function Proxy.pose(state)
  return {
    position = state.position,
    yaw = state.yaw,
    pitch = state.pitch,
    facing = state.facing,
    radius = state.radius,
    height = state.height,
    axes = state.axes,
    support = state.support,
  }
end

---@param core CharacterCore
---@return Hit?
local function groundUnder(core)
  local state = core.state
  local slack, position = state.radius * SLACK, state.position
  local x, y, z = Axes.toWorld(state, 0, slack, 0)
  from.x, from.y, from.z = State.withinWorld(position.x + x, position.y + y, position.z + z)
  probeState.world = core.sim.world
  local hit = Native.castGround(from, Capsule.config(core), probeState, core.id)
  probeState.world = nil
  return hit and hit.distance <= 2 * slack and hit or nil
end

--- The mode never runs. It is named for animations, and gives the filter that it would give a character.
---@param core CharacterCore
local function nameMode(core)
  local state, mode = core.state, Machine.naturalMode(core)
  if mode ~= state.mode then
    state.mode, state.modeSince, state.passing = mode, state.time, nil
    Form.apply(core)
  end
end

--- Finds what it stands on. That carries it nowhere, but those who ride with it must know that it moves along,
--- in a jump too.
---@param core CharacterCore
local function findFooting(core)
  local state, hit, support, sliding = core.state, groundUnder(core), nil, false
  if hit then
    local ground = state.ground
    local nx, ny, nz
    support, ground.x, ground.y, ground.z, nx, ny, nz, sliding, ground.triangle, ground.material = Native.unpackHit(hit)
    ground.nx, ground.ny, ground.nz = Axes.toLocal(state, nx, ny, nz)
  end
  local grounded = hit ~= nil and not sliding
  if grounded ~= state.grounded then
    state.grounded, state.groundSince, state.airTime = grounded, state.time, 0.0
  end
  local ride = not hit and state.ride
  state.departure = ride
      and { velocity = ride.velocity, level = false, alone = 0.0, body = ride.id, loose = ride.dynamic or nil }
    or not hit and state.departure
    or nil
  state.support, state.sliding, state.held, state.moves = support or false, sliding, nil, nil
  core.placement = false
  Support.readSurface(core)
  Carrier.read(core)
  Carrier.announce(core)
  nameMode(core)
end

--- Whether it is still so near where it last found still ground that looking again would only cost time.
---@param state CharacterState
---@return boolean
local function keepsFooting(state)
  if state.mode ~= "grounded" or state.ride or state.moves then
    return false
  end
  local feet, ground, radius = state.position, state.ground, state.radius
  local x, y, z = Axes.toLocal(state, feet.x - ground.x, feet.y - ground.y, feet.z - ground.z)
  return (x * x + z * z) / (STRIDE * STRIDE) + y * y / (SLACK * SLACK) < radius * radius
end

---@param core CharacterCore
---@param height number
local function resize(core, height)
  local state, settings = core.state, core.settings
  state.height, state.standingHeight = height, settings.height
  state.crouching = height < (settings.height + math.min(settings.crouchHeight, settings.height)) / 2
  state.eye = View.loweredEye(state, settings)
  state.previousEye = state.eye
end

---@param core CharacterCore
---@param x number
---@param y number
---@param z number
local function moveTo(core, x, y, z)
  local position, previous = core.state.position, core.state.previous
  position.x, position.y, position.z, previous.x, previous.y, previous.z = x, y, z, x, y, z
  Capsule.place(core)
end

---@param core CharacterCore
local function stop(core)
  local state, velocity = core.state, core.state.velocity
  velocity.x, velocity.y, velocity.z, core.proxy.seconds = 0.0, 0.0, 0.0, 0.0
  state.turnRate, state.past.velocityChangedAt = nil, nil
end

--- Makes up the leg that gives a state's velocity, which then lasts for as long as the next place may take to come.
---@param core CharacterCore
---@param state CharacterState
local function coast(core, state)
  local position, velocity, leg = state.position, state.velocity, core.proxy --[[@as Leg]]
  leg.x, leg.y = position.x - velocity.x * LONGEST_LEG, position.y - velocity.y * LONGEST_LEG
  leg.z, leg.turn, leg.distance = position.z - velocity.z * LONGEST_LEG, 0.0, state.past.distance
  leg.seconds, leg.endedAt = LONGEST_LEG, state.time
end

--- Writes the figures that an animation reads, for a move that is about to be made. A second place at one time only
--- moves the end of the first's leg.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
---@param turn number
---@param time number
local function measure(core, x, y, z, turn, time)
  local state, dt, leg = core.state, core.sim.dt, core.proxy --[[@as Leg]]
  local position, velocity, past, seconds = state.position, state.velocity, state.past, time - leg.endedAt
  if seconds > State.ROUNDING then
    leg.x, leg.y, leg.z, leg.turn, leg.distance = position.x, position.y, position.z, 0.0, past.distance
    leg.seconds, leg.endedAt = seconds < LONGEST_LEG + dt and seconds or LONGEST_LEG + dt, time
  end
  seconds = leg.seconds
  if seconds < State.ROUNDING then
    return
  end
  x, y, z, leg.turn = (x - leg.x) / seconds, (y - leg.y) / seconds, (z - leg.z) / seconds, leg.turn + turn
  -- The stats take the change of velocity to be one tick's.
  local share = dt / seconds
  past.x, past.y, past.z = x - (x - velocity.x) * share, y - (y - velocity.y) * share, z - (z - velocity.z) * share
  velocity.x, velocity.y, velocity.z, past.velocityChangedAt, state.turnRate = x, y, z, state.time, leg.turn / seconds
  if state.grounded then
    local right, _, back = Axes.toLocal(state, x, y, z)
    if state.ride or core.surface then
      local carriedX, _, carriedZ = Support.velocity(core)
      right, back = right - carriedX, back - carriedZ
    end
    past.distance = leg.distance + sqrt(right * right + back * back) * seconds
  end
end

---@param core CharacterCore
---@param position any
---@param facing any
---@param height any
function Proxy.place(core, position, facing, height)
  local state = core.state
  if not core.proxy then
    Check.fail('place: "%s" is no proxy: use teleport, or spawn it with proxy = true', core.id)
  end
  local x, y, z = Check.vector("position", position, State.MAX_COORDINATE)
  local faced = Facing.of(core)
  local turn = (facing == nil or facing == faced) and 0.0 or Facing.between(faced, Check.number("facing", facing))
  local resizes = height ~= nil and height ~= state.height
  if resizes then
    Check.number("height", height, 2 * state.radius, MAX_HEIGHT)
  end
  measure(core, x, y, z, turn, state.time + Frames.beginGlide(core, turn) * core.sim.dt)
  facing = (facing or faced) + 0.0
  state[state.facing and "facing" or "yaw"], state.past.facing = facing, facing
  if resizes then
    resize(core, height + 0.0)
  end
  moveTo(core, x, y, z)
  if not keepsFooting(state) then
    findFooting(core)
  end
end

--- For a spawn and a teleport, which leave no way to measure.
---@param core CharacterCore
---@param x number
---@param y number
---@param z number
function Proxy.put(core, x, y, z)
  moveTo(core, x, y, z)
  findFooting(core)
  stop(core)
  core.proxy.endedAt = core.state.time
end

--- Gives a proxy that has been teleported the velocity that it had, turned as it was.
---@param core CharacterCore
---@param old Vec3
---@param turn number
function Proxy.keepVelocity(core, old, turn)
  local state, velocity = core.state, core.state.velocity
  local x, y, z = Axes.toLocal(state, old.x, old.y, old.z)
  x, z = Axes.turn(x, -z, turn)
  velocity.x, velocity.y, velocity.z = Axes.toWorld(state, x, y, z)
  coast(core, state)
end

--- Takes the tuning's radius, and its height unless the proxy crouches.
---@param core CharacterCore
---@param old Settings
function Proxy.followTuning(core, old)
  local state, settings = core.state, core.settings
  if old.radius ~= settings.radius or old.height ~= settings.height or old.eyeHeight ~= settings.eyeHeight then
    local height = state.crouching and math.min(state.height, settings.height) or settings.height
    state.radius = settings.radius
    resize(core, math.max(height, 2 * state.radius))
  end
  Capsule.place(core)
end

--- After the modes or the tuning changed: gives up the name of a mode that is gone or off.
---@param core CharacterCore
function Proxy.refreshMode(core)
  if not core.transitions[core.state.mode] then
    nameMode(core)
  end
end

--- For just before it loads a character's whole state. It glides there as to a place, unless it eases corrections.
---@param core CharacterCore
---@param state CharacterState
function Proxy.prepareFor(core, state)
  if core.settings.correctionTime == 0 then
    Frames.beginGlide(core, Facing.between(Facing.of(core), state.facing or state.yaw))
  end
  coast(core, state)
end

--- All that a tick does for the proxies: their clocks run, and one whose next place is overdue comes to rest.
---@param proxies CharacterCore[]
---@param dt number
function Proxy.age(proxies, dt)
  for i = 1, #proxies do
    local core = proxies[i]
    local state, leg = core.state, core.proxy --[[@as Leg]]
    local time, seconds = state.time + dt, leg.seconds
    if seconds > 0 and time - leg.endedAt > 2 * seconds + dt + State.ROUNDING then
      stop(core)
    elseif state.past.velocityChangedAt == state.time then
      state.past.velocityChangedAt = time
    end
    state.time = time
    if not state.support then
      state.airTime = state.airTime + dt
    end
  end
end

return Proxy
