--- The server's level in place of the course.
local Palette = require("course.palette")

---@class playground.Arena
---@field bodies { id: string, color: number[] }[]
---@field signs table[]
local Arena = {}

local HIGHEST_STEP = 1

---@param body table A definition.
---@return number[]
local function colorOf(body)
  local top = body.position.y + (body.size and body.size.y / 2 or 0)
  if body.motion ~= "static" then
    return Palette.handled
  end
  return top <= 0 and Palette.floor or top < HIGHEST_STEP and Palette.stone or Palette.wall
end

--- Players and rockets come and go, and are drawn apart from the level.
---@param client netcode.Client
---@return playground.Arena
function Arena.new(client)
  local sim, isRocket, bodies = client.sim, {}, {}
  for _, id in pairs(client.scene.rockets) do
    isRocket[id] = true
  end
  for _, id in ipairs(sim.world:getIds()) do
    if not (sim:get(id) or isRocket[id]) then
      table.insert(bodies, { id = id, color = colorOf(assert(sim.world:getDefinition(id))) })
    end
  end
  return { bodies = bodies, signs = {} }
end

return Arena
