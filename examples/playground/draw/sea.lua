--- The water round a server's level. It is only drawn: there is nothing in the world to swim in.
local host = require("host")
local Palette = require("course.palette")

local Sea = {}

local LEVEL, REACH = -0.45, 900

---@return fun(models: playground.Model[]) add
function Sea.new()
  local corners = { -REACH, 0, -REACH, -REACH, 0, REACH, REACH, 0, REACH, REACH, 0, -REACH }
  local model = { mesh = host.newMesh(corners, { 1, 2, 3, 1, 3, 4 }), color = Palette.sea }
  model.position, model.rotation = { x = 0, y = LEVEL, z = 0 }, { x = 0, y = 0, z = 0, w = 1 }
  return function(models)
    table.insert(models, model)
  end
end

--- Covers the picture while the camera is under the surface.
---@param lens playground.Lens
function Sea.submerge(lens)
  if lens.view.position.y < LEVEL then
    host.setDepth()
    host.setColor(table.unpack(Palette.sea))
    host.rectangle(0, 0, lens.width, lens.height)
  end
end

return Sea
