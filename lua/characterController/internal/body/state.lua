--- Everything about a character that changes, as plain data: copying it saves the character.
local Buffer = require("characterController.internal.tick.buffer")

local State = {}

--- Where the foot touches the ground, and the surface's normal there along the character's axes.
---@class GroundContact: Vec3
---@field nx number
---@field ny number
---@field nz number

---@class CharacterState
---@field time number Seconds since the spawn.
---@field position Vec3 The feet.
---@field previous Vec3 The position before this tick.
---@field motion Vec3 The character's own velocity: along its axes and relative to its support. Modes write it.
---@field knockback? { x: number, z: number } Added velocity, kept apart while on the ground.
---@field inherited? Inherited
---@field ride? Ride
---@field axes? Axes
---@field modifiers? VolumeModifiers
---@field volumes? string[] The sensors that it has `entered`.
---@field noclip? true Whether moving bodies pass through it.
---@field crushed? true
---@field push? { x: number, z: number } The velocity that a pushed body holds back.
---@field velocity Vec3 The whole velocity.
---@field yaw number
---@field pitch number
---@field mode string
---@field modeSince number The time at which the mode was entered.
---@field modeData table<string, table>
---@field grounded boolean
---@field sliding boolean
---@field blocked? true
---@field groundSince number The time at which `grounded` last changed.
---@field support string|false
---@field ground GroundContact
---@field airUses? table<string, integer> Counts that start again on landing.
---@field coastUntil? number The time until which air control is off.
---@field coyote boolean Whether it left the ground by walking off.
---@field jumping boolean Whether it is rising from a jump that can still be cut.
---@field wantsCrouch boolean
---@field crouching boolean
---@field radius number The capsule's size now.
---@field height number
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
    yaw = 0.0,
    pitch = 0.0,
    mode = "",
    modeSince = 0.0,
    modeData = {},
    grounded = false,
    sliding = false,
    groundSince = 0.0,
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
    input = Buffer.newState(),
  }
end

return State
