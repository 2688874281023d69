--- The game. The page calls the function that this returns once a frame, and shows its text.
local cc = require("characterController")

local world = cc.World.new()
world:addLevel("yard.obj")
local sim = cc.Simulation.new({ world = world })
local hero = sim:spawn({ position = { x = 0, y = 0, z = 0 }, tuning = { walkSpeed = 5, jumpHeight = 1.2 } })

---@param seconds number
---@param right number
---@param forward number
---@param jump boolean
---@return string
return function(seconds, right, forward, jump)
  hero.input:setMove(right, forward)
  if jump then
    hero.input:press("jump")
  else
    hero.input:release("jump")
  end
  sim:advance(seconds)
  local at = hero.position
  return ("%s at %.1f %.1f %.1f"):format(hero.mode, at.x, at.y, at.z)
end
