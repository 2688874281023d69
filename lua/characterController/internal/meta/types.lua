---@meta
-- The values and the objects that the native module takes and gives. Only the language server reads this folder.

--- A table, or a host's vector type that has these fields through `__index`.
---@class Vec3
---@field x number
---@field y number
---@field z number

--- A vector of which only the horizontal part is read.
---@alias Horizontal { x: number, z: number }|Vec3

--- An upright plane that the feet stay in.
---@class PlaneLock
---@field normal Vec3
---@field point? Vec3 The origin by default.

--- A quaternion. It need not be of unit length.
---@class Quat: Vec3
---@field w number

---@class HitFields
---@field id string The body that was met.
---@field point Vec3
---@field normal Vec3
---@field distance number How far the probe went; for an overlap, how deep it is.
---@field triangle? integer Of a mesh or a heightfield, from 1.
---@field material? string That triangle's.
---@field index? integer Of a crowd's member, from 1. The `id` is then the crowd's.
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
---@field oneWay? "solid"|"top"|"none" What one-way bodies are to the query. "solid" by default.
---@field up? Vec3 The axis of a capsule query, and what is above for `oneWay = "top"`.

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
---@field edgeGuard? boolean|"never"|"crouching"|"always"
---@field plane? PlaneLock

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
---@field bounce? number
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

---@class ShapeDef
---@field shape "box"|"sphere"|"capsule"|"cylinder"|"hull"|"mesh"|"heightfield"|Shape
---@field size? Vec3 Box: full extents.
---@field radius? number Sphere, capsule, cylinder.
---@field height? number Capsule, cylinder: the total.
---@field vertices? number[] Hull, mesh: x, y, z, x, ...
---@field indices? integer[] Mesh: three to a triangle, from 1.
---@field materials? (string|false)[] Mesh: one for each triangle.
---@field surfaces? table<string, Surface> Mesh: by material.
---@field file? string Mesh: in place of `vertices`, `indices` and `materials`.
---@field data? string The bytes of `file`.
---@field scale? number|Vec3 Box, hull, mesh.
---@field up? "y"|"z" Hull, mesh: the model's up axis.
---@field heights? number[] Heightfield: rows along +Z of samples along +X.
---@field columns? integer Heightfield: samples to a row.
---@field cellSize? number Heightfield.

--- Geometry that any number of bodies share.
---@class Shape
local Shape = {}

---@param definition ShapeDef
---@return Shape
function Shape.new(definition) end

--- The same, but it is built on another thread.
---@param definition ShapeDef
---@return Shape
function Shape.start(definition) end

--- Whether the building has ended.
---@return boolean
---@return string? problem Why it failed, if it did.
function Shape:isReady() end

--- A new table from which `new` makes the same shape.
---@return ShapeDef
function Shape:getDefinition() end

--- Lets go of the shape now, rather than when it is collected. Its bodies keep it.
function Shape:release() end

---@class BodyDef: ShapeDef
---@field id? string
---@field position? Vec3 The centre.
---@field rotation? Quat
---@field user? any The game's plain data.
---@field enabled? boolean
---@field group? integer
---@field mask? integer
---@field sensor? boolean
---@field rollback? boolean Whether a restore puts it back. True by default, unless it is static.
---@field oneWay? boolean To characters, solid only to feet that come from above.
---@field surface? Surface
---@field volume? Volume Sensors only.
---@field motion? "static"|"kinematic"|"dynamic"
---@field mass? number
---@field friction? number
---@field rollingFriction? number
---@field linearDamping? number
---@field angularDamping? number

--- A whole tuning. docs/tuning.md describes the keys; modes add their own.
---@class Settings: ResolveConfig
---@field height number
---@field radius number
---@field skinWidth number
---@field maxSlopeAngle number
---@field stepHeight number
---@field groundSnapDistance number
---@field gravity? number|Vec3
---@field walkSpeed number
---@field runMultiplier number
---@field groundModel "direct"|"friction"
---@field acceleration number
---@field friction number
---@field externalDamping number
---@field interruptSpeed number
---@field airModel "blend"|"momentum"|"strafe"
---@field airControlFactor number
---@field airAcceleration number
---@field airSpeedLimit? number
---@field maxFallSpeed number
---@field fallMultiplier number
---@field jumpHeight? number
---@field jumpSpeed? number
---@field coyoteTime number
---@field jumpBuffer number
---@field airJumps integer
---@field jumpCutMultiplier number
---@field slopeJump number
---@field rampLaunch number
---@field airCrouch "head"|"feet"
---@field crouchMode "hold"|"toggle"
---@field crouchHeight number
---@field crouchMultiplier number
---@field eyeHeight number
---@field eyeSmoothing number
---@field correctionTime number
---@field correctionDistance number
---@field inheritVelocity "horizontal"|"full"|"none"
---@field inheritRotation "yaw"|"none"
---@field detachGrace number
---@field pushMass number
---@field pushForce number
---@field up? Vec3
---@field flatBase boolean
---@field slopeSpeed "horizontal"|"surface"
---@field cornerCorrection number
---@field edgeGuard "never"|"crouching"|"always"
---@field plane? PlaneLock
---@field group? integer
---@field mask? integer
---@field ignore? table<string, boolean>
---@field preset? string
---@field user table
---@field [string] any

---@class World
local World = {}

--- Makes an empty world.
---@param options? { gravity?: Vec3 }
---@return World
function World.new(options) end

--- The active world, unless there is none or it is closed.
---@return World?
function World.active() end

--- Makes this the world of calls whose `state` names none.
function World:activate() end

--- Frees the world. Closing it again does nothing.
function World:close() end

--- Whether `close` has run.
---@return boolean
function World:isClosed() end

--- What pulls the dynamic bodies.
---@param into? table A table to fill in place of a new one.
---@return Vec3
function World:getGravity(into) end

--- Changes what pulls the dynamic bodies.
---@param gravity Vec3
function World:setGravity(gravity) end

--- Advances the kinematic and dynamic bodies.
---@param dt number
function World:step(dt) end

--- Adds a body, which can be hit at once.
---@param body BodyDef
---@return string id
function World:add(body) end

--- A node of a level file that is about to become a body.
---@class LevelNode
---@field name string As the file has it. Empty when it has none.
---@field id string
---@field position Vec3
---@field rotation Quat
---@field scale Vec3
---@field user any What the body would get.
---@field extras any All of them.
---@field materials string[] Those that its mesh uses.
---@field triangleCount integer

---@class AddLevelOptions: LevelOptions
---@field position? Vec3
---@field rotation? Quat
---@field prefix? string Goes before each id.
---@field surfaces? table<string, Surface> By material.
---@field body? fun(node: LevelNode): table|boolean|nil Gives keys to override, or false to leave the node out.
---@field onFile? fun(path: string) Is told of each file just before it is opened.

--- A node without a mesh.
---@class LevelMarker
---@field position Vec3
---@field rotation Quat
---@field yaw number Of its -Z, in degrees.
---@field user any Its extras.

---@class LevelChanges
---@field added string[]
---@field changed string[]
---@field removed string[]

--- Its functions may be called with a dot or a colon.
---@class Level
---@field ids string[] Sorted.
---@field markers table<string, LevelMarker>
---@field removed boolean
---@field remove fun(self?: Level)
---@field reload fun(selfOrData?: Level|string, data?: string): LevelChanges

--- Adds a body for each node of a level file that has a mesh: all of them, or none.
---@param path string
---@param options? AddLevelOptions
---@return Level
function World:addLevel(path, options) end

--- Removes a body, which must exist.
---@param id string
function World:remove(id) end

--- Whether a body has this id.
---@param id string
---@return boolean
function World:has(id) end

--- Every id, in byte order.
---@return string[]
function World:getIds() end

--- A body's pose.
---@param id string
---@return Vec3 position
---@return Quat rotation
function World:getTransform(id) end

--- Teleports a body and carries nobody.
---@param id string
---@param position Vec3
---@param rotation? Quat The present one by default.
function World:setTransform(id, position, rotation) end

--- Takes a kinematic body to a pose in the next step.
---@param id string
---@param position Vec3
---@param rotation? Quat The present one by default.
function World:moveTo(id, position, rotation) end

--- A body's velocity.
---@param id string
---@return Vec3 linear
---@return Vec3 angular Degrees a second.
function World:getVelocity(id) end

--- Sets the velocity of a kinematic body, which keeps it, or of a dynamic one.
---@param id string
---@param linear Vec3
---@param angular? Vec3 Degrees a second; zero by default.
function World:setVelocity(id, linear, angular) end

--- A copy of a body's `surface`, or of the one that applies where it has this material.
---@param id string
---@param material? string|false
---@return Surface?
function World:getSurface(id, material) end

---@param id string
---@param surface? Surface Nil takes it away.
function World:setSurface(id, surface) end

---@param id string A sensor's.
---@param volume? Volume Nil takes it away.
function World:setVolume(id, volume) end

---@param id string
---@return integer group
---@return integer mask
function World:getFilter(id) end

--- One that is left out stays as it is.
---@param id string
---@param group? integer
---@param mask? integer
function World:setFilter(id, group, mask) end

---@param id string
---@return boolean
function World:isEnabled(id) end

---@param id string
---@param on boolean
function World:setEnabled(id, on) end

--- A copy of a body's `user`.
---@param id string
---@return any
function World:getUser(id) end

--- A number that changes when any body does or, with an id, when that one is replaced, teleported, enabled or disabled.
---@param id? string
---@return integer
function World:getRevision(id) end

--- A copy of a sensor's `volume`.
---@param id string
---@return Volume?
function World:getVolume(id) end

--- A new table from which `add` makes the same body, where it is now. Nil for a character.
---@param id string
---@return BodyDef?
function World:getDefinition(id) end

--- A body's triangles in world space, in the form that `add` takes.
---@param id string
---@return number[] vertices
---@return integer[] indices
function World:getTriangles(id) end

--- The first surface along a ray.
---@param origin Vec3
---@param direction Vec3
---@param distance number
---@param filter? QueryFilter
---@return Hit?
function World:raycast(origin, direction, distance, filter) end

--- A hit for each body along a ray, nearest first.
---@param origin Vec3
---@param direction Vec3
---@param distance number
---@param filter? QueryFilter
---@return Hit[]
function World:raycastAll(origin, direction, distance, filter) end

--- A hit for each body that a sphere, box or capsule overlaps, in order of id.
---@param shape Shape|BodyDef
---@param position Vec3 The centre.
---@param rotation? Quat
---@param filter? QueryFilter
---@return Hit[]
function World:overlap(shape, position, rotation, filter) end

--- The first body that a sphere, box or capsule runs into.
---@param shape Shape|BodyDef
---@param position Vec3 The centre.
---@param rotation Quat?
---@param direction Vec3
---@param distance number
---@param filter? QueryFilter
---@return Hit?
function World:sweep(shape, position, rotation, direction, distance, filter) end

--- The first body that an upright capsule runs into.
---@param pos Vec3 The feet.
---@param radius number
---@param height number
---@param direction Vec3
---@param distance number
---@param filter? QueryFilter
---@return Hit?
function World:sweepCapsule(pos, radius, height, direction, distance, filter) end

--- The body that an upright capsule reaches deepest into.
---@param pos Vec3 The feet.
---@param radius number
---@param height number
---@param filter? QueryFilter
---@return Hit?
function World:overlapCapsule(pos, radius, height, filter) end

---@class CrowdOptions
---@field id? string With one, the world's queries and characters meet the members.
---@field world? World The active one by default.
---@field config? ResolveConfig|ConfigObject Shared by all. A table is read on every step.
---@field threads? integer Counting the caller's. One for each processor by default.
---@field blocking? boolean Whether the characters are solid to each other. True by default.

--- Characters in packed arrays, numbered from 1. A flat list holds x, y and z of each in turn.
---@class Crowd
---@operator len: integer
local Crowd = {}

---@param options? CrowdOptions
---@return Crowd
function Crowd.new(options) end

--- Moves every character by one tick.
---@param dt number
function Crowd:step(dt) end

--- Ends the threads, frees the arrays and takes the members out of the world. Collecting the crowd does so too.
function Crowd:close() end

--- All its characters, bit for bit.
---@return string bytes
function Crowd:save() end

--- Replaces all its characters.
---@param bytes string From `save`.
function Crowd:load(bytes) end

---@param config ResolveConfig|ConfigObject
function Crowd:setConfig(config) end

---@param blocking boolean
function Crowd:setBlocking(blocking) end

---@return integer
function Crowd:count() end

--- Adds a character at rest, with its feet here.
---@param x number
---@param y number
---@param z number
---@return integer index
function Crowd:add(x, y, z) end

--- Removes a character, and gives its index to the last one.
---@param index integer
---@return integer? moved The index that the last one had; nil when it is the one removed.
function Crowd:remove(index) end

--- Drops characters from the end, or adds them at rest at the origin.
---@param count integer
function Crowd:resize(count) end

--- Sets the upward speed of a character that is grounded.
---@param index integer
---@param speed number
---@return boolean jumped
function Crowd:jump(index, speed) end

--- What the last step did.
---@param index integer
---@return boolean grounded, boolean sliding, boolean blocked, boolean bonked
function Crowd:getFlags(index) end

---@param into? boolean[]
---@return boolean[]
function Crowd:getGrounded(into) end

---@param index integer
---@return number x, number y, number z
function Crowd:getPosition(index) end

---@param index integer
---@param x number
---@param y number
---@param z number
function Crowd:setPosition(index, x, y, z) end

---@param into? number[]
---@return number[]
function Crowd:getPositions(into) end

---@param positions number[]
function Crowd:setPositions(positions) end

---@param index integer
---@return number x, number y, number z
function Crowd:getVelocity(index) end

---@param index integer
---@param x number
---@param y number
---@param z number
function Crowd:setVelocity(index, x, y, z) end

---@param into? number[]
---@return number[]
function Crowd:getVelocities(into) end

---@param velocities number[]
function Crowd:setVelocities(velocities) end

---@param index integer
---@return number x, number y, number z
function Crowd:getMoveInput(index) end

---@param index integer
---@param x number
---@param y number
---@param z number
function Crowd:setMoveInput(index, x, y, z) end

---@param into? number[]
---@return number[]
function Crowd:getMoveInputs(into) end

---@param moveInputs number[]
function Crowd:setMoveInputs(moveInputs) end

return { World = World, Shape = Shape, Crowd = Crowd }
