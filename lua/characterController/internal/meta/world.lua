---@meta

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

--- A copy of a body's `surface`.
---@param id string
---@return Surface?
function World:getSurface(id) end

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

return World
