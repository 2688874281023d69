--- What a character is made of: its state, which is plain data, and the private record that holds it.
require("characterController.noJit")()

local State = {}

--- Seconds. Times are sums of ticks, so a window of whole ticks must not depend on their rounding.
State.ROUNDING = 1e-7

--- The edge of the world, in metres. A character stops there, so that a long fall cannot break a tick.
State.MAX_COORDINATE = 1e6

--- Metres that what scripts add may cover in a tick: well inside what one resolve takes.
State.MOST_TRAVEL = 250

local EDGE, EDGE_SQUARED = State.MAX_COORDINATE, State.MAX_COORDINATE * State.MAX_COORDINATE

---@param value number
---@return number
local function withinEdges(value)
  return value > EDGE and EDGE or value < -EDGE and -EDGE or value
end

--- The nearest point that is inside the world.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function State.withinWorld(x, y, z)
  if x * x + y * y + z * z < EDGE_SQUARED then
    return x, y, z
  end
  return withinEdges(x), withinEdges(y), withinEdges(z)
end

--- A character's internals. The library works on this record, and scripts get its `handle`.
---@class CharacterCore: Listened, Hooked
---@field handle Character
---@field shown table What the handle shows without a call.
---@field id string
---@field sim Simulation
---@field context TickContext The simulation's, or a prediction's.
---@field state CharacterState All that a snapshot needs. The rest follows from it, or belongs to scripts.
---@field input InputBuffer
---@field despawned boolean
---@field layers table<string, table> Its tuning, by layer.
---@field settings Settings What the layers come to.
---@field form Settings The same, with the size and the filter that its mode asks for.
---@field config ConfigObject The form for the resolver.
---@field resolve CharacterResolve Moves its body by that config.
---@field fitted boolean Whether it is known to stand at its form's size, with `crouch` up.
---@field unaided boolean Whether it is known to move by its `motion` alone, with nothing for `MoveOptions` to add.
---@field unmodified boolean Whether it is known that no surface, volume or plane changes the speed that it asks for.
---@field restingEye number|false The eyes' height, while it is known that the view has nothing else to ease.
---@field unhindered boolean Whether its state is known to hold nothing of a wall or a ceiling.
---@field barredWhile boolean|"never" The `state.grounded` with which it is known that no transition need be asked.
---@field aloof boolean Whether the carry is known to do nothing to it while no moving body or alteration is near.
---@field unburied boolean Whether it is known that no solid is deep in its capsule.
---@field noSensor number|false The time of the tick in which no sensor is known to be near its way. A move renews it.
---@field sensed number|false The digest of its sensors, while finding the same is known to change nothing.
---@field kicks? boolean What its body was last told, if that was all of its burden.
---@field way? Way|boolean False while it has none. True for one from `state.previous`, over all of this tick's steps.
---@field asleep number|false Its pulse, while its stages are known to change nothing. `State.unsettle` clears it.
---@field sleeper Sleeper
---@field stops? Stops|false From its first turn that may have had one.
---@field keepsRise boolean Whether its tuning has a `rampLaunch`.
---@field up? Vec3 The tuning's `up` that the state's axes follow.
---@field mode Mode The one that the state names.
---@field transitions table<string, CompiledTransition[]> By the mode that they leave. A mode that is off has none.
---@field nextMode? string While a mode's `exit` runs, where the character will go.
---@field trial false|fun(core: CharacterCore, act: function): boolean? While a watched file runs in its turns, this
---runs the stages that call on modes, and may undo them and run them again.
---@field provisional boolean Whether a restored state needs a tuning that the character does not have yet.
---@field surface Surface|false The support's, under the feet.
---@field placement integer|false A count that changes when the support is teleported or replaced.
---@field ridePlacement? integer The same for the ride.
---@field turned number Degrees by which the body was turned in this tick.
---@field steered? { tick: integer, yaw: number, pitch: number } A stick's turn of the look, for drawing.
---@field cuts? integer How often it was teleported, for cameras.
---@field heldBack? Vec3 How far obstacles held this tick's carry back, until those behind it have been lined up.
---@field pending Event[]|false Events that wait for the end of the tick.
---@field contactWatchers? Callbacks|false Told of the walls and ceilings that a move meets, for debug drawing.
---@field bonk? { time: number, y: number, id: string, speed: number } The last, for `explain`.
---@field probeFilter? { form: Settings, filter: QueryFilter } What its probes last asked with.
---@field wallContact? WallContact The table that `state.wall` is given whenever it needs one.
---@field touching? table<string, any> By id, the bodies that listeners have last heard it to touch.
---@field touches? table<string, Hit> Those that it has touched so far in this tick, while somebody listens.
---@field placedAt? integer The tick in which it was last put somewhere.
---@field pushed? Vec3 How far this tick's step pushed it, until that has been passed on.
---@field absentPush? { id: string, time: number } What a loaded state was pushing, if the world lacks it.
---@field burdenChanged? boolean Whether this tick's step changed its squeezes.
---@field proxy? Leg Only a proxy has one.
---@field glide? Glide A proxy's way to its last place, for drawing.
---@field corrections? Correction[] The errors that loads have left in what is drawn.
---@field snappedAt? number The frame in which a load last moved it too far to ease. Its replay is not eased either.
---@field birth? number The tick of its spawn, once a snapshot has held it.

---@class InputState
---@field right number
---@field forward number
---@field world? { x: number, z: number } The move along the axes, if it was given so. The two above then follow it.
---@field held table<string, true> As last written.
---@field queued table<string, integer> Presses that no tick has seen.
---@field down table<string, true> As this tick sees them.
---@field pressedAt table<string, number> When the last press was seen, until it is consumed.
---@field changed boolean
---@field command? string The last command, if it had presses: a repeat of it must not make them again.
---@field commandAt? number When that was first applied.

--- Where the foot touches the ground, and the surface's normal there along the character's axes.
---@class GroundContact: Vec3
---@field nx number
---@field ny number
---@field nz number
---@field triangle? integer Of the support.
---@field material? string

--- What the stats and the drawn body need of earlier ticks. `x`, `y` and `z` are the velocity before its last change.
---@class Past: Vec3
---@field velocityChangedAt? number The time of the tick in which that came.
---@field distance number Metres walked.
---@field facing number The body's yaw at the end of the last tick, with its carrier's turns since.
---@field stepLag? number The model's height over the feet, while it eases after a step.
---@field previousStepLag? number

--- Everything about a character that changes: copying it saves the character.
---@class CharacterState
---@field time number Seconds since the spawn.
---@field position Vec3 The feet.
---@field previous Vec3 The position before this tick.
---@field motion Vec3 The character's own velocity: along its axes and relative to its carrier. Modes write it.
---@field knockback? { x: number, z: number } Added velocity, kept apart while on the ground.
---@field moves? Moves
---@field movesAdded? integer The id of the last layered move.
---@field updraught? number The upward pushes of this tick, while they are too weak to lift it off the ground.
---@field ride? Ride
---@field held? string The body that its mode holds.
---@field departure? Departure Only with no support and nothing held.
---@field deflection? Vec3 The velocity that obstacles added to this tick's carry through the air, in world space.
---@field axes? Axes
---@field tilt? Tilt
---@field modifiers? VolumeModifiers
---@field volumes? string[] The sensors that it has `entered`.
---@field noclip? true Whether moving bodies pass through it.
---@field crushed? true
---@field cramped? true Whether a ceiling may cut through the capsule, so that the eyes must look for it.
---@field squeezes? Squeeze[]
---@field weight? Weight
---@field lifted? number The upward speed that the bodies on its head left it in the last move.
---@field push? { x: number, z: number } The velocity that a pushed body holds back.
---@field velocity Vec3 The whole velocity.
---@field past Past
---@field yaw number The view's.
---@field pitch number
---@field facing? number The body's yaw, unless that is the view's.
---@field turnRate? number Degrees a second of its own turn in that tick; nil while a tick has none to measure.
---@field steeredAt? number The time of the tick in which a mode steered the body, until that tick is over.
---@field mode string
---@field modeSince number The time at which the mode was entered.
---@field modeData table<string, table>
---@field grounded boolean
---@field sliding boolean
---@field blocked? true
---@field wall? WallContact
---@field shove? Shove
---@field drop? Drop While it drops through a one-way body.
---@field groundSince number The time at which `grounded` last changed.
---@field airTime number Seconds of flight since it last stood.
---@field support string|false
---@field ground GroundContact
---@field airUses? table<string, integer> Counts that start again on landing.
---@field coastUntil? number The time until which air control is off.
---@field skims? true Whether the last launch went along the ground, and so skids on landing.
---@field coyote boolean Whether an edge gives coyote time: true from a landing until a jump or a launch.
---@field jumping boolean Whether it is rising from a jump that can still be cut.
---@field slopeRise? number The part of that rise that only keeps up with a slope, and is not cut.
---@field wantsCrouch boolean
---@field crouching boolean
---@field radius number The capsule's size now.
---@field height number
---@field tucked? number How far crouching has raised the feet in this flight.
---@field passing? table<string, true> The bodies that a mode left it inside, which it passes through until it is out.
---@field standingHeight number The last full height that fitted.
---@field eye number The eyes' height over the feet.
---@field previousEye number
---@field input InputState

---@return Vec3
local function zero()
  return { x = 0.0, y = 0.0, z = 0.0 }
end

---@param settings Settings
---@return CharacterState
function State.new(settings)
  return {
    time = 0.0,
    position = zero(),
    previous = zero(),
    motion = zero(),
    velocity = zero(),
    past = { x = 0.0, y = 0.0, z = 0.0, distance = 0.0, facing = 0.0 },
    yaw = 0.0,
    pitch = 0.0,
    mode = "",
    modeSince = 0.0,
    modeData = {},
    grounded = false,
    sliding = false,
    groundSince = 0.0,
    airTime = 0.0,
    support = false,
    ground = { x = 0.0, y = 0.0, z = 0.0, nx = 0.0, ny = 1.0, nz = 0.0 },
    coyote = false,
    jumping = false,
    wantsCrouch = false,
    crouching = false,
    radius = settings.radius,
    height = settings.height,
    standingHeight = settings.height,
    eye = settings.eyeHeight,
    previousEye = settings.eyeHeight,
    input = { right = 0.0, forward = 0.0, held = {}, queued = {}, down = {}, pressedAt = {}, changed = false },
  }
end

--- Forgets what a steady tick knows that it can skip. It is for whatever gives the character a carrier, a volume,
--- knockback or a layered move, and for when its capsule is placed or its form changes, as every restore does.
---@param core CharacterCore
function State.unsettle(core)
  core.fitted, core.unaided, core.unmodified, core.restingEye, core.unhindered = false, false, false, false, false
  core.aloof, core.unburied, core.noSensor, core.sensed = false, false, false, false
  core.asleep, core.barredWhile = false, "never"
end

--- The body that the world is told the character moves with. It is a loose one only if the character stands on it.
---@param state CharacterState
---@return string|false
function State.movesWith(state)
  local ride, departure = state.ride, state.departure
  if ride and ride.id == state.held and not ride.dynamic then
    return ride.id
  end
  return state.support or departure and not departure.loose and departure.body or false
end

return State
