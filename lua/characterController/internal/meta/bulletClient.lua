---@meta characterController.bulletClient

---@class BulletClientOptions
---@field onProblem? fun(message: string, body: integer, link: integer) By default problems go to standard error.
---@field group? integer Of every mirrored body.
---@field mask? integer
---@field teleportDistance? number A link that ends a tick this far beyond its speed's reach carries nobody.

--- Joins a world to a simulation that the host drives through Bullet's client C API.
---@class BulletClient
local BulletClient = {}

---@param client lightuserdata The host's b3PhysicsClientHandle.
---@param world World
---@param options? BulletClientOptions
---@return BulletClient
function BulletClient.new(client, world, options) end

--- Catches up with the simulation, and steps the world.
---@param dt number
function BulletClient:follow(dt) end

--- Shows the characters in the simulation, and hands over their pushes.
function BulletClient:send() end

---@param id string A body of the world.
---@return integer? body The unique id of the body that it mirrors.
---@return integer? link -1 for the base.
function BulletClient:getLink(id) end

---@param id string A character.
---@return integer? body The unique id of its capsule.
function BulletClient:getCapsule(id) end

--- Takes the mirrored bodies out of the world, and the capsules out of the simulation.
function BulletClient:close() end

return BulletClient
