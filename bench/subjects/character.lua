local Simulation = require("characterController.simulation")
local World = require("characterController.world")

---@class bench.CharacterStage: bench.Stage
---@field world World
---@field workload bench.Workload
---@field sim Simulation
---@field heroes Character[]
local Stage = {}
Stage.__index = Stage

---@param workload bench.Workload
function Stage:spawn(workload)
  for _, hero in ipairs(self.heroes) do
    self.sim:despawn(hero.id)
  end
  self.workload, self.heroes = workload, {}
  for index, walker in ipairs(workload.walkers) do
    local tuning = { walkSpeed = workload.speed, jumpSpeed = workload.jumpSpeed, jumpBuffer = 0, coyoteTime = 0 }
    self.heroes[index] = self.sim:spawn({ position = walker.start, tuning = tuning, group = 2, mask = 1 })
  end
end

---@return number
function Stage:walk()
  local workload, heroes, distance = self.workload, self.heroes, 0
  for tick = 0, workload.ticks - 1 do
    local leg, jumpPhase = math.floor(tick / workload.legTicks) + 1, tick % workload.jumpTicks
    for index = 1, #heroes do
      local hero, walker = heroes[index], workload.walkers[index]
      local position, previous = hero.state.position, hero.state.previous
      local dx, dz = position.x - previous.x, position.z - previous.z
      distance = distance + math.sqrt(dx * dx + dz * dz)
      local move = walker.moves[leg]
      hero.input:setMove(move.x / workload.speed, -move.z / workload.speed)
      if jumpPhase == walker.firstJump then
        hero.input:press("jump")
        hero.input:release("jump")
      end
      if position.y < workload.lowestY then
        hero:teleport(walker.start)
      end
    end
    self.sim:tick()
  end
  return distance
end

function Stage:close()
  self.world:close()
end

---@type bench.Subject
return {
  title = "A whole character tick in Lua: input, modes, resolve, events",
  order = 4,
  open = function(bodies)
    local world = World.new()
    for _, body in ipairs(bodies) do
      world:add(body)
    end
    return setmetatable({ world = world, sim = Simulation.new({ world = world }), heroes = {} }, Stage)
  end,
}
