--- Lines that stand in the world.
local host = require("host")

local Markers = {}

--- A line in the world, drawn over everything, and cut off where it passes behind the eye.
---@param lens playground.Lens
---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@param width number In pixels.
function Markers.segment(lens, x1, y1, z1, x2, y2, z2, width)
  local near = lens.NEAR
  x1, y1, z1 = lens:toView(x1, y1, z1)
  x2, y2, z2 = lens:toView(x2, y2, z2)
  if z1 < z2 then
    x1, y1, z1, x2, y2, z2 = x2, y2, z2, x1, y1, z1
  end
  if z1 > near then
    local share = z2 < near and (z1 - near) / (z1 - z2) or 1
    local fromX, fromY = lens:toScreen(x1, y1, z1)
    local toX, toY = lens:toScreen(x1 + (x2 - x1) * share, y1 + (y2 - y1) * share, z1 + (z2 - z1) * share)
    host.line(fromX, fromY, toX, toY, width)
  end
end

---@param drawer DebugDrawer
---@param lens playground.Lens
---@param unit number
function Markers.lines(drawer, lens, unit)
  drawer:lines(function(x1, y1, z1, x2, y2, z2, r, g, b)
    host.setColor(r, g, b)
    Markers.segment(lens, x1, y1, z1, x2, y2, z2, 2 * unit)
  end)
end

return Markers
