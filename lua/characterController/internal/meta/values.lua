---@meta
-- The values that the native functions take and give. Only the language server reads this folder.

--- A table, or a host's vector type that has these fields through `__index`.
---@class Vec3
---@field x number
---@field y number
---@field z number

--- A vector of which only the horizontal part is read.
---@alias Horizontal { x: number, z: number }|Vec3

--- A quaternion. It need not be of unit length.
---@class Quat: Vec3
---@field w number

---@class HitFields
---@field id string The body that was met.
---@field point Vec3
---@field normal Vec3
---@field distance number How far the probe went; for an overlap, how deep it is.
---@field _sliding? true On ground that is too steep to stand on.
---@field _blocked? true On a wall that cancelled the horizontal move.

--- The id, the point, the normal and whether `_sliding` or `_blocked` is set, with no table made.
---@alias HitUnpack fun(hit: Hit): string, number, number, number, number, number, number, boolean

--- Read-only. It stays valid after its body is removed and its world is closed.
---@class Hit: HitFields
---@field unpack HitUnpack
---@field toTable fun(self: Hit): HitFields

---@class BodyFilter
---@field group? integer Only bodies whose mask has one of these bits are seen.
---@field mask? integer Only bodies whose group has one of these bits are seen.
---@field ignore? table<string, any> A set of ids that are not seen.

---@class QueryFilter: BodyFilter
---@field sensors? boolean Whether sensors are seen too.
---@field up? Vec3 The axis of a capsule query.

---@class ResolveConfig: BodyFilter
---@field height? number 1.8
---@field radius? number 0.3
---@field skinWidth? number 0.01
---@field maxSlopeAngle? number 45
---@field stepHeight? number 0.3
---@field groundSnapDistance? number 0.3
---@field gravity? number|Vec3 20. A number of either sign pulls down.
---@field airControlFactor? number 0.3
---@field up? Vec3 The capsule's axis. +Y by default.
---@field flatBase? boolean
---@field slopeSpeed? "horizontal"|"surface"
---@field cornerCorrection? number 0

--- From `Velocity.newConfig`.
---@class ConfigObject: userdata

---@class ResolveState
---@field grounded? boolean As of the last tick.
---@field world? World The active world by default.

---@class Surface
---@field traction? number
---@field speedMultiplier? number
---@field accelerationMultiplier? number
---@field jumpMultiplier? number
---@field slideOnly? boolean
---@field conveyor? Vec3
---@field inheritVelocity? "horizontal"|"full"|"none"
---@field inheritRotation? "yaw"|"none"

---@class Volume
---@field speedMultiplier? number
---@field accelerationMultiplier? number
---@field gravityMultiplier? number
---@field swim? boolean
---@field climb? boolean

---@class BodyDef
---@field shape "box"|"sphere"|"capsule"|"cylinder"|"hull"|"mesh"|"heightfield"
---@field id? string
---@field position? Vec3 The centre.
---@field rotation? Quat
---@field size? Vec3 Box: full extents.
---@field radius? number Sphere, capsule, cylinder.
---@field height? number Capsule, cylinder: the total.
---@field vertices? number[] Hull, mesh: x, y, z, x, ...
---@field indices? integer[] Mesh: three to a triangle, from 1.
---@field file? string Mesh: in place of `vertices` and `indices`.
---@field scale? number Hull, mesh.
---@field up? "y"|"z" Hull, mesh: the model's up axis.
---@field heights? number[] Heightfield: rows along +Z of samples along +X.
---@field columns? integer Heightfield: samples to a row.
---@field cellSize? number Heightfield.
---@field group? integer
---@field mask? integer
---@field sensor? boolean
---@field surface? Surface
---@field volume? Volume Sensors only.
---@field motion? "static"|"kinematic"|"dynamic"
---@field mass? number
---@field friction? number
