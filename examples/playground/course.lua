--- The playground's course: a yard that tries collisions, and east of it a park for the moves of a third-person game.
local Bots = require("bots")
local Site = require("course.site")

local PARTS = { "walking", "moving", "abilities", "grounds", "park", "traversal", "gadgets", "sideScroll" }

local Course = {}

--- Adds the bodies, sets the movers going and spawns the AI characters.
---@param world World
---@param sim Simulation
---@return Site
function Course.build(world, sim)
  local site = Site.new(world, sim, { position = { x = 0, y = 0, z = 12 }, yaw = 0 })
  for _, part in ipairs(PARTS) do
    require("course." .. part)(site)
  end
  site.bots = Bots.spawn(sim)
  return site
end

return Course
