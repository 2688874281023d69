---@meta

---@class CrowdOptions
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

--- Ends the threads and frees the arrays. Collecting the crowd does so too.
function Crowd:close() end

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

return Crowd
