local Velocity = require("characterController.movement.velocity")
local World = require("characterController.world")

---@class bench.LuaStage: bench.Stage
---@field world table
---@field workload bench.Workload
---@field characters table[]
local Stage = {}
Stage.__index = Stage

--- Every documented key, at its default, in a plain table that the resolver must read anew on each call.
---@return table
local function filledConfig()
  return {
    height = 1.8,
    radius = 0.3,
    skinWidth = 0.01,
    maxSlopeAngle = 45,
    stepHeight = 0.3,
    groundSnapDistance = 0.3,
    gravity = 20,
    airControlFactor = 0.3,
    up = { x = 0, y = 1, z = 0 },
    flatBase = false,
    slopeSpeed = "horizontal",
    cornerCorrection = 0,
    plane = false,
    edgeGuard = false,
    group = 0xFFFFFFFF,
    mask = 0xFFFFFFFF,
    ignore = {},
  }
end

---@param walker bench.Walker
---@return table
local function newCharacter(walker)
  return {
    pos = { x = walker.start.x, y = walker.start.y, z = walker.start.z },
    vel = { x = 0, y = 0, z = 0 },
    state = { grounded = false },
    moves = walker.moves,
    firstJump = walker.firstJump,
  }
end

---@param workload bench.Workload
function Stage:spawn(workload)
  self.world:activate()
  self.workload, self.characters = workload, {}
  for index, walker in ipairs(workload.walkers) do
    self.characters[index] = newCharacter(walker)
  end
end

---@return number
function Stage:walk()
  local resolve, sqrt = Velocity.resolve, math.sqrt
  local workload, characters = self.workload, self.characters
  local config, dt, lowestY, distance = filledConfig(), workload.dt, workload.lowestY, 0
  for tick = 0, workload.ticks - 1 do
    local leg, jumpPhase = math.floor(tick / workload.legTicks) + 1, tick % workload.jumpTicks
    for index = 1, #characters do
      local character = characters[index]
      local pos, vel, state = character.pos, character.vel, character.state
      if jumpPhase == character.firstJump and state.grounded then
        vel.y = workload.jumpSpeed
      end
      local dx, dy, dz, vx, vy, vz, ground = resolve(pos, vel, character.moves[leg], config, state, dt)
      pos.x, pos.y, pos.z = pos.x + dx, pos.y + dy, pos.z + dz
      vel.x, vel.y, vel.z = vx, vy, vz
      state.grounded = ground ~= nil and not ground._sliding
      distance = distance + sqrt(dx * dx + dz * dz)
      if pos.y < lowestY then
        characters[index] = newCharacter(workload.walkers[index])
      end
    end
  end
  return distance
end

function Stage:close()
  self.world:close()
end

---@type bench.Subject
return {
  title = "Velocity.resolve from Lua",
  order = 2,
  open = function(bodies)
    local world = World.new()
    for _, body in ipairs(bodies) do
      world:add(body)
    end
    return setmetatable({ world = world }, Stage)
  end,
}
