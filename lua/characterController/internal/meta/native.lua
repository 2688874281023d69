---@meta characterController.native

--- The functions of `characterController.math` that are in C. Angles are radians.
---@class NativeMath
---@field sin fun(angle: number): number
---@field cos fun(angle: number): number
---@field tan fun(angle: number): number
---@field asin fun(sine: number): number
---@field acos fun(cosine: number): number
---@field atan fun(y: number, x?: number): number
---@field atan2 fun(y: number, x: number): number
---@field exp fun(x: number): number
---@field log fun(x: number, base?: number): number
---@field pow fun(x: number, power: number): number
---@field hypot fun(x: number, y: number): number

--- The C module. It is private: scripts use the modules that re-export it.
---@class Native
---@field World World
---@field Crowd Crowd
---@field Shape Shape
---@field Math NativeMath
---@field LIGHT_SHARE number The share of a character's mass up to which a body is light.
local Native = {}

--- Runs one tick and changes nothing: the caller adds the delta and keeps the velocity.
---@param pos Vec3 The feet.
---@param vel Vec3 Last tick's. An upward one is a jump.
---@param moveInput Horizontal The wanted velocity.
---@param config ResolveConfig|ConfigObject
---@param state ResolveState
---@param dt number
---@param selfId? string The caller's own body, which is never hit.
---@return number dx
---@return number dy
---@return number dz
---@return number vx
---@return number vy
---@return number vz
---@return Hit? groundHit
---@return Hit? wallHit
---@return Hit? ceilHit
function Native.resolve(pos, vel, moveInput, config, state, dt, selfId) end

--- Lowers the capsule: by `groundSnapDistance` when grounded, and by 100 m when not.
---@param pos Vec3 The feet.
---@param config ResolveConfig|ConfigObject
---@param state ResolveState
---@param selfId? string The caller's own body, which is never hit.
---@return Hit?
function Native.castGround(pos, config, state, selfId) end

--- Walks the capsule to the first wall. When grounded, slopes and steps are no walls.
---@param pos Vec3 The feet.
---@param direction Horizontal
---@param distance number
---@param config ResolveConfig|ConfigObject
---@param state ResolveState
---@param selfId? string The caller's own body, which is never hit.
---@return Hit?
function Native.castWalls(pos, direction, distance, config, state, selfId) end

--- Raises the capsule until its head meets something.
---@param pos Vec3 The feet.
---@param distance number
---@param config ResolveConfig|ConfigObject
---@param state ResolveState
---@param selfId? string The caller's own body, which is never hit.
---@return Hit?
function Native.castCeiling(pos, distance, config, state, selfId) end

--- Gains the wished velocity, and loses any other to friction.
---@param vx number
---@param vz number
---@param wishX number The velocity that the input asks for.
---@param wishZ number
---@param acceleration number m/s2
---@param friction number A rate a second.
---@param dt number
---@return number vx
---@return number vz
function Native.steerFriction(vx, vz, wishX, wishZ, acceleration, friction, dt) end

--- Keeps the velocity, and steers it toward the wish.
---@param vx number
---@param vz number
---@param wishX number The velocity that the input asks for.
---@param wishZ number
---@param control number The most change a second, in wished speeds.
---@param dt number
---@return number vx
---@return number vz
function Native.steerMomentum(vx, vz, wishX, wishZ, control, dt) end

--- Accelerates along the wish, up to a speed along it.
---@param vx number
---@param vz number
---@param wishX number The velocity that the input asks for.
---@param wishZ number
---@param acceleration number m/s2
---@param limit number m/s
---@param dt number
---@return number vx
---@return number vz
function Native.steerStrafe(vx, vz, wishX, wishZ, acceleration, limit, dt) end

--- A level vector turned by a yaw. One call into C, where `Math.cos` and `Math.sin` would be two.
---@param right number
---@param forward number
---@param yaw number Degrees.
---@return number x
---@return number z
function Native.turnByYaw(right, forward, yaw) end

--- `Hit.unpack` without the look-up, and then the triangle and the material.
---@type fun(hit: Hit): string, number, number, number, number, number, number, boolean, integer?, string?
Native.unpackHit = nil

--- A few keys of a body, with no geometry copied. A character gives nothing.
---@param world World
---@param id string
---@return string? shape Its kind, also for a shared one.
---@return number radius
---@return number mass
function Native.measureBody(world, id) end

--- Whether there is such a body, and it is solid to a spawned character.
---@param world World
---@param selfId string
---@param config ConfigObject
---@param id string
---@return boolean
function Native.collidesWith(world, selfId, config, id) end

--- Checks a config once, for `resolve` and the probes to take in place of the table. Later edits of the table do not
--- reach it, but for those of its `ignore` set.
---@param config ResolveConfig
---@return ConfigObject
function Native.newConfig(config) end

--- The same for a spawned character, with its tuning's `gravity` and `maxFallSpeed`.
---@param settings Settings
---@return ConfigObject
function Native.newCharacterConfig(settings) end

--- Gives a spawned character's config its capsule of the moment.
---@param config ConfigObject
---@param radius number
---@param height number
---@param maxSlopeAngle number
---@param up? Vec3
function Native.shapeConfig(config, radius, height, maxSlopeAngle, up) end

--- A move input cut to a length of 1, or nothing unless both parts are finite numbers.
---@param right any
---@param forward any
---@return number? right
---@return number? forward
function Native.limitInput(right, forward) end

--- How a move differs from a plain one.
---@class FullMoveOptions
---@field gravityScale number
---@field airControl number|false False for full control.
---@field slopeLimit number Degrees.
---@field flatBase boolean Whether it has a flat base even if the config has none.
---@field unguarded? boolean Lifts the edge guard: for one who cannot fall, or who goes over the edge onto a ladder.
---@field frame? Vec3|false The velocity of what carries the character, in world space.
---@field deflection? Vec3|false
---@field extra? Vec3|false A velocity on top of the motion, for this move alone. It becomes what obstacles left of it.

--- Resolves a move from the state's position, motion, capsule and `grounded`. It writes the new position and motion to
--- the state, and puts the character's body there. Vectors are along the character's axes. The hits are only lent: the
--- next move of any character overwrites them.
---@param state CharacterState
---@param dt number
---@param x number The wanted velocity.
---@param z number
---@param gravityScale? number
---@param airControl? number|false
---@param options? FullMoveOptions Only a move that has them follows `state.axes`.
---@return Hit? groundHit
---@return Hit? wallHit
---@return Hit? ceilHit
---@return number dx How far it moved.
---@return number dy
---@return number dz
---@return number length Of the level part of that.
---@return number fallSpeed The downward speed at the end, had it not landed.
---@return boolean nearsSensor False if `isNearSensor` would be.
local function resolve(state, dt, x, z, gravityScale, airControl, options) end

---@alias CharacterResolve function One such as `resolve` above.

--- The function that moves this character by this config.
---@param world World
---@param id string
---@param config ConfigObject
function Native.bindResolve(world, id, config)
  return resolve
end

--- Whether the last move was made from this state.
---@param state CharacterState
---@return boolean
function Native.hasMovedLast(state) end

--- Copies of the last move's hits, which may be kept.
---@return Hit? groundHit
---@return Hit? wallHit
---@return Hit? ceilHit
---@return Hit[]? brushed The walls that it met before the last, if any.
function Native.lastHits() end

--- The gravity that a move would scale, along the state's axes.
---@param world World
---@param config ConfigObject
---@param state CharacterState
---@return number x
---@return number y
---@return number z
function Native.gravityOf(world, config, state) end

---@param world World
---@param id string
---@param group? integer
---@param mask? integer
---@param isProxy? boolean
function Native.addCharacter(world, id, group, mask, isProxy) end

---@param world World
---@param id string
function Native.removeCharacter(world, id) end

---@param world World
---@param id string
---@param feet Vec3
---@param radius number
---@param height number
---@param up? Vec3
function Native.placeCharacter(world, id, feet, radius, height, up) end

--- Writes six values to `into` for each sensor that the capsule is in or has passed since `from`: id, depth (0 to 3),
--- volume, top, bottom, and the share of the way at which it was met.
---@param world World
---@param id string
---@param config ConfigObject
---@param feet Vec3
---@param radius number
---@param height number
---@param eyeHeight number
---@param up? Vec3
---@param into? any[] Nil asks only for the digest and the count.
---@param from? Vec3
---@param steps? integer
---@param carrier? string
---@return number digest Of the sensors, their volumes and the depths in them.
---@return integer count
function Native.findSensors(world, id, config, feet, radius, height, eyeHeight, up, into, from, steps, carrier) end

--- Makes a character stop the dynamic bodies of up to `mass`.
---@param world World
---@param id string
---@param mass number
---@param ignored string[]
function Native.braceCharacter(world, id, mass, ignored) end

---@param world World
---@param id string
---@param support string|false|nil
function Native.supportCharacter(world, id, support) end

---@param world World
---@param id string
---@param normal Vec3
---@param up? Vec3
---@param velocity Vec3
---@param groundVelocity? Vec3
---@param mass number
---@param force number
---@param dt number
---@param pusherId string
---@return number? x The direction of the push; nil if there was none.
---@return number y
---@return number z
---@return number speed The body's along it, before the push.
function Native.pushBody(world, id, normal, up, velocity, groundVelocity, mass, force, dt, pusherId) end

--- Shares a rising character's momentum with the body on its head.
---@param world World
---@param id string
---@param up? Vec3
---@param groundVelocity? Vec3
---@param speed number The character's.
---@param lifted number What the last tick's lift left of it, or 0.
---@param mass number
---@param force number
---@param dt number
---@return number speed What the character keeps.
function Native.liftBody(world, id, up, groundVelocity, speed, lifted, mass, force, dt) end

--- The dynamic bodies within `reach` of a character, but for its support.
---@param world World
---@param id string
---@param reach number
---@param into any[] Gets four values for each: its id, and the normal's components.
---@return integer count
function Native.findTouched(world, id, reach, into) end

--- The characters that one was pushed into. Each hit's normal and distance are the move that makes way.
---@param world World
---@param id string
---@param push Vec3
---@return Hit[]?
function Native.findShoved(world, id, push) end

--- How far a capsule goes when another character shoves it.
---@param pos Vec3
---@param move Vec3
---@param config ResolveConfig|ConfigObject
---@param state ResolveState
---@param selfId? string
---@return number dx
---@return number dy
---@return number dz
function Native.shove(pos, move, config, state, selfId) end

--- Shares out the momentum of the bodies that ran into a character, and returns the velocity that it gains.
---@param world World
---@param id string
---@param groundVelocity Vec3
---@param velocity Vec3 Relative to that, with the knockback.
---@param knockback Vec3
---@param push? Vec3 How far the step pushed it.
---@param grounded boolean
---@param dt number
---@param squeezes? Squeeze[]
---@return number x
---@return number y
---@return number z
function Native.takeBlows(world, id, groundVelocity, velocity, knockback, push, grounded, dt, squeezes) end

--- Has a character's weight act on its support in the steps to come.
---@param world World
---@param id string
---@param point Vec3
---@param gravity Vec3
---@param dt number
---@return number? x The force; nil if none acts.
---@return number y
---@return number z
---@return number armX From the support's position to where it acts.
---@return number armY
---@return number armZ
function Native.weighCharacter(world, id, point, gravity, dt) end

---@param world World
---@param id string
---@param kicks boolean
---@param weight? Weight
---@param squeezes? Squeeze[]
---@param drop? Drop
function Native.burdenCharacter(world, id, kicks, weight, squeezes, drop) end

--- One hit for each body within `reach` of the capsule, or met on the way from `from`. `state.grounded` counts sliding.
---@param pos Vec3
---@param reach number
---@param from? Vec3 Where the feet were before the world's last step.
---@param stepped boolean Whether bodies moved meanwhile.
---@param config ResolveConfig|ConfigObject
---@param state ResolveState
---@param selfId? string
---@return Hit[]
function Native.findContacts(pos, reach, from, stepped, config, state, selfId) end

---@param id string
---@param point Vec3
---@param normal Vec3
---@param distance number
---@param sliding boolean
---@param blocked boolean
---@param triangle? integer
---@param material? string
---@param index? integer
---@return Hit
function Native.newHit(id, point, normal, distance, sliding, blocked, triangle, material, index) end

--- The member that is at a point, if the id is a crowd's.
---@param world World
---@param id string
---@param point Vec3
---@return integer? index
---@return string? carrier The id of the body that carries it.
function Native.findMember(world, id, point) end

---@param world World
---@return string[] ids
function Native.listCrowds(world) end

---@param world World
---@param id string
---@return boolean
function Native.isOneWay(world, id) end

--- Whether a body is dynamic or a character.
---@param world World
---@param id string
---@return boolean
function Native.isLoose(world, id) end

--- Fits in the config's capsule where one stood along `oldUp`: how far the feet move, and the height that has room.
---@param pos Vec3
---@param oldUp Vec3
---@param config ConfigObject
---@param state ResolveState
---@param selfId string
---@return number dx
---@return number dy
---@return number dz
---@return number height
function Native.turnUp(pos, oldUp, config, state, selfId) end

--- What the world holds besides characters.
---@param world World
---@return integer moving
---@return integer dynamic
---@return integer sensors
---@return integer revision It changes when a body is added, removed or teleported.
---@return integer steps
function Native.surveyWorld(world) end

--- Says that a replay has added this body, so that the level which had one with its id and shape owns it.
---@param world World
---@param id string
function Native.markReplayed(world, id) end

--- The rescuer is called before a level is reloaded, and with its bounds before a setter may make a mesh solid. What it
--- returns is called after the change.
---@param world World
---@param rescuer fun(world: World, low?: Vec3, high?: Vec3): fun()?
function Native.setRescuer(world, rescuer) end

--- The native half of `Levels.load`.
---@param path string
---@param scale number
---@param zUp boolean
---@param data? string
---@return number[]? vertices
---@return integer[]|string indicesOrCause
function Native.loadLevel(path, scale, zUp, data) end

--- False if no moving body can have come to the character in the last step.
---@param world World
---@param id string
---@return boolean
function Native.isNearMovingBody(world, id) end

--- False if the character cannot be touching a dynamic body, and the one that it has `met` is none.
---@param world World
---@param id string
---@param met? string
---@return boolean
function Native.isNearLooseBody(world, id, met) end

--- Begins every character's way, and lists those that are near a moving body, or one altered since a revision.
---@param world World
---@param revision integer
---@param steps integer How many the world has taken for this tick.
---@param into string[] Gets their ids.
---@return integer count
---@return integer removed How many characters have left the world so far.
function Native.surveyVicinities(world, revision, steps, into) end

--- False if the character is in no sensor, and has met none on a straight way since that survey.
---@param world World
---@param id string
---@param isCarried any
---@return boolean
function Native.isNearSensor(world, id, isCarried) end

--- Copies of a world's changeable bodies, in each phase of its last ticks.
---@class WorldPast: userdata

---@param ticks integer
---@return WorldPast
function Native.newPast(ticks) end

--- Keeps the world as it is in this phase of a tick. Inside `inPast`, it shows what was kept.
---@param world World
---@param past WorldPast
---@param tick integer
---@param phase Phase
function Native.reachPhase(world, past, tick, phase) end

--- Forgets every tick.
---@param world World
---@param past WorldPast
function Native.forgetPast(world, past) end

---@param world World
---@param past WorldPast
---@return integer? first
---@return integer last
function Native.spanOfPast(world, past) end

--- Calls `fn` with the world as it was after a tick, but for the character that is replayed.
---@param world World
---@param past WorldPast
---@param tick? number|false With none, the world stays as it is. False is the present.
---@param replayer? string
---@param fn function
---@param ... any
---@return any ...
function Native.inPast(world, past, tick, replayer, fn, ...) end

--- A character has been put somewhere, so its past is not blended across this.
---@param world World
---@param id string
function Native.noteLeap(world, id) end

--- Why the world cannot run a tick, if it cannot.
---@param world World
---@return string?
function Native.worldProblem(world) end

--- The calls that have changed a world since this was opened, from Lua or from C.
---@class Journal: userdata

---@param world World
---@return Journal
function Native.openJournal(world) end

---@param journal Journal
function Native.closeJournal(journal) end

--- Takes out the oldest call.
---@param journal Journal
---@param spare? table|false An entry with numbers is written over its start, and is not a new table.
---@return Entry?
---@return boolean? incomplete With no entry left: whether calls are missing, as memory ran out.
function Native.takeNote(journal, spare) end

--- The same shape under a handle that no script has, and so none can release.
---@param shape Shape
---@return Shape
function Native.keepShape(shape) end

--- How much a shape's definition holds.
---@param shape Shape
---@return number coordinates
---@return number indices With one for the material of each triangle, if it has materials.
---@return number materials
---@return number surfaces
function Native.countShape(shape) end

---@param world World
---@param id string
---@param point Vec3
---@return integer? placement It changes when the body is teleported. Nil if there is no such body.
---@return any ... Unless it is static: its position, rotation and velocity at the point, and whether it is dynamic.
function Native.readSupport(world, id, point) end

--- How a body moves at a point. It gives nothing for one that is gone or disabled.
---@param world World
---@param id string
---@param point Vec3
---@param material? string
---@return number? x This and the next three are nil for a static body and for a character.
---@return number y
---@return number z
---@return boolean? dynamic
---@return number? beltX This and the rest are nil if it has no belt where it has that material.
---@return number beltY
---@return number beltZ
function Native.readMotion(world, id, point, material) end

--- What a capsule would come down on. One-way bodies have only their tops.
---@param world World
---@param config ConfigObject It gives the group and the mask.
---@param feet Vec3
---@param radius number
---@param height number
---@param up? Vec3
---@param distance number
---@param ignore table<string, boolean>
---@return string? id
---@return string? material
---@return boolean? isCharacter
function Native.sweepDown(world, config, feet, radius, height, up, distance, ignore) end

--- `castWalls` for a character.
---@param world World
---@param config ConfigObject
---@param id string
---@param state CharacterState
---@param slopeLimit number|false False for the config's.
---@param x number The direction.
---@param y number
---@param z number
---@param distance number
---@return Hit?
function Native.probeWall(world, config, id, state, slopeLimit, x, y, z, distance) end

--- A world point in a body's own frame, where it stays however the body moves.
---@param world World
---@param id string
---@param point Vec3
---@return Vec3 pin
function Native.pinPoint(world, id, point) end

--- Where a pin is in the world now.
---@param world World
---@param id string
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Native.locatePin(world, id, x, y, z) end

--- A body's pose this far through the world's last step.
---@param world World
---@param id string
---@param share number 0 at its start and 1 at its end.
---@return Vec3 position
---@return Quat rotation
function Native.poseInStep(world, id, share) end

--- Carries and pushes a character by the world's last step. It changes nothing.
---@param world World
---@param id string
---@param config ConfigObject
---@param state CharacterState
---@param slopeLimit number|false False for the config's.
---@param ride? Ride
---@param holds? boolean It holds the ride, which then carries it whatever its filter is.
---@param drift? Vec3 Metres to carry one that is in the air.
---@param paused? boolean The world has not stepped since the last call.
---@param lastPush? Vec3 A table to give the push in.
---@return number dx
---@return number dy
---@return number dz
---@return number turn Degrees about up.
---@return Hit? crusher
---@return Squeeze[]? squeezes
---@return Vec3? push The part of the move that was no carry.
---@return Vec3? deflection Metres by which obstacles changed a `drift`.
---@return Vec3? heldBack Metres by which obstacles held the carry back.
function Native.ride(world, id, config, state, slopeLimit, ride, holds, drift, paused, lastPush) end

--- The known key that `key` is the nearest miss of; nil if none is near.
---@param key string
---@param known string[]
---@return string?
function Native.nearestKey(key, known) end

--- Calls a dumped function in a new Lua state, with `newLimit` and these strings, and copies its result out.
---@param code string
---@param ... string
---@return boolean succeeded
---@return any resultOrError
function Native.isolate(code, ...) end

--- Returns true and the first result. Or false, the error, the coroutine that it failed in, and whether time ran out.
---@alias CallLimited fun(fn: function, ...: any): boolean, any, thread, boolean

--- Makes a function that calls `fn(...)` in a coroutine, within limits on processor time and added memory. Inside
--- another such call, the limits are four fifths of that one's.
---@param seconds number
---@param bytes number
---@return CallLimited
function Native.newLimit(seconds, bytes) end

--- Has a coroutine that never runs hold the fields of these tables, and of every table in them that has no metatable,
--- in place of what it held.
---@param keeper thread
---@param first table
---@param second? table|false
---@param third? table|false
---@return boolean? kept Nil if they are too many, as they are with a cycle.
---@return boolean? isPlain Whether the first is surely plain data.
function Native.keepTables(keeper, first, second, third) end

--- Has it hold nothing.
---@param keeper thread
function Native.dropKept(keeper) end

--- By each of those tables, a copy of what it held.
---@param keeper thread
---@return table<table, table>
function Native.copyKept(keeper) end

---@param value any
---@param name string
---@param keepFloats? boolean
---@param forHash? boolean Writes -0 as 0, and every NaN alike.
---@return string? bytes
---@return string? problem
function Native.encode(value, name, keepFloats, forHash) end

---@param bytes string
---@return any value
---@return string? problem
function Native.decode(bytes) end

---@param bytes string
---@return string
function Native.hash(bytes) end

--- The bodies that roll back, packed. Those for a recording include all that move.
---@param world World
---@param use "hash"|"restore"|"recording"
---@param blob? Blob To be filled and returned, in place of a string.
---@return any bodies
---@return number furthestStep
function Native.saveBodies(world, use, blob) end

--- What tells the world's own snapshots from those of any other.
---@param world World
---@return string
function Native.getLineage(world) end

--- The bodies of a snapshot of format 1, packed.
---@param ids string[] In order.
---@param bodies table<string, table>
---@param origins table<string, table>
---@return string?
---@return string? problem
function Native.upgradeBodies(ids, bodies, origins) end

---@class BodyPlan: userdata

--- Works out how to put packed bodies back, and changes nothing.
---@param world World
---@param bodies string
---@param lineage? string
---@param mode "usual"|"exact"|"replay"
---@return BodyPlan?
---@return any fatesOrProblem By id, the `Fate` of each body that is not simply put back.
---@return boolean own Whether the lineage is this world's.
function Native.planBodies(world, bodies, lineage, mode) end

---@param world World
---@param plan BodyPlan
---@param furthestStep number
function Native.loadBodies(world, plan, furthestStep) end

--- Whether a character or a crowd has the id.
---@param world World
---@param id string
---@return boolean
function Native.isCharacter(world, id) end

--- What a character has pushed since the world's last step.
---@param world World
---@param id string
---@return string?
function Native.getPushed(world, id) end

---@param world World
---@param id string
---@param pushed? string
function Native.setPushed(world, id, pushed) end

--- A pinned character's body keeps its place and its support.
---@param world World
---@param id string
---@param pinned boolean
---@return boolean wasPinned
function Native.pinCharacter(world, id, pinned) end

--- Bytes outside Lua's heap, which can be replaced with no garbage. `encode` writes one as the string that it holds.
---@class Blob: userdata

---@return Blob
function Native.newBlob() end

---@param blob Blob
---@return string
function Native.bytesOf(blob) end

--- Keeps the first of a blob's rows, and adds one of four numbers. What is no number is stored as 0.
---@param blob Blob
---@param rows integer
---@param ... number?
---@return integer rows
function Native.putRow(blob, rows, ...) end

---@param blob Blob
---@param row integer From 1.
---@return number, number, number, number
function Native.getRow(blob, row) end

--- As `encode` with `keepFloats`. A failure leaves the blob as it was.
---@param blob Blob
---@param value any
---@param name string
---@return number? size
---@return string? message
function Native.encodeInto(blob, value, name) end

--- Finds the first part of `value` that lacks its shape, if any does. `lacked` is a type's name, or a limit.
---@alias FindMismatch fun(value: any): (keys: any[]?, part: any, lacked: string|number)

---@param shape any One of internal/snapshot/shape.lua.
---@return FindMismatch
function Native.compileShape(shape) end

--- A tick's input as the bytes of a command, and the degrees that rounding has left of its angles.
---@param names string Of the actions that are not built in.
---@param count integer Of all actions.
---@param digits integer[] From 0 to 11, one for each.
---@param serial integer From 0 to 7.
---@param world boolean
---@param x number
---@param z number
---@param yaw number
---@param pitch number
---@return string bytes
---@return number yawLeft
---@return number pitchLeft
function Native.packCommand(names, count, digits, serial, world, x, z, yaw, pitch) end

--- The reverse, or only a problem.
---@param names string
---@param count integer
---@param digits integer[] It is filled in.
---@param bytes any
---@return string? problem
---@return boolean world
---@return number x
---@return number z
---@return number yaw
---@return number pitch
---@return integer serial
---@return boolean idle Whether every digit is 0.
function Native.unpackCommand(names, count, digits, bytes) end

--- Gives `target` the fields of `source`, and no others. It calls no metamethod.
---@generic T: table
---@param target T
---@param source table
---@return T
function Native.overwrite(target, source) end

--- A number that changes when any of the values does, at any depth. It is false unless they are plain data, and not
--- too much of it. Equal tables may give different numbers.
---@param ... any
---@return number|false
function Native.digest(...) end

--- The same, and it also changes when anything within `reach` of the character comes, goes, moves or changes, its own
--- capsule included, or gravity does.
---@param world World
---@param id string
---@param reach number The same at each call.
---@param ... any
---@return number|false
function Native.digestWithVicinity(world, id, reach, ...) end

--- A table as the bytes of a state. If it is not plain data, there is no `problem` either.
---@param saved table
---@param base? string
---@param dt number
---@param words table
---@return string? bytes
---@return string? problem
---@return string? culprit What the problem is about.
function Native.packState(saved, base, dt, words) end

--- The table in a state's bytes. `present` only tells Lua 5.4's integers from its floats.
---@param bytes string
---@param base? string
---@param dt number
---@param words table
---@param shape? table
---@param present? table
---@return table? saved
---@return boolean? fits Whether it has the shape.
---@return string? problem
---@return string? culprit What the problem is about.
function Native.unpackState(bytes, base, dt, words, shape, present) end

--- The system's files, by UTF-8 paths. A function that fails gives nil and the cause.
---@class SystemFiles
---@field read fun(path: string, limit: number, mayWait: boolean): string?, string?, boolean? The last tells a lock.
---@field holds fun(path: string, bytes: string): boolean Whether a regular file has just these.
---@field describe fun(path: string): string?, number, boolean A regular file's version, size, and if times are seconds.
---@field hasWriter fun(path: string): boolean
---@field findTarget fun(path: string): string?, string?
---@field replace fun(path: string, bytes: string): true?, string?

---@param proof? file* The null device, open to read and write, which shows that the host allows any file. It is closed.
---@return SystemFiles?
function Native.getSystemFiles(proof) end

--- The path of a file that can always be opened.
---@return string
function Native.getNullDevice() end

---@return number
function Native.getSteadySeconds() end

--- Keeps the Lua state's reader, whose `read` the level calls then use.
---@param reader? GuardedReader
function Native.setFileReader(reader) end

---@return GuardedReader?
function Native.getFileReader() end

--- How many triangles of meshes an endless ray crosses from behind, less those that it crosses from the front.
---@param world World
---@param origin Vec3
---@param direction Vec3
---@param filter? QueryFilter
---@return integer
function Native.countWinding(world, origin, direction, filter) end

return Native
