--- The one shape that figures, ropes, rockets and shots are made of.
local host = require("host")

--- Two balls, one over the other, and the skin between them.
---@class playground.Pill
---@field low number[] The lower ball's y and radius.
---@field high? number[] The upper one's, if there are two.
---@field x? number
---@field z? number
---@field wide? number Stretches it along x.
---@field deep? number Stretches it along z.
local Pill = { FINE = 4, COARSE = 2 }

---@param pill playground.Pill
---@param rings integer From a pole to the equator.
---@return host.Mesh
function Pill.mesh(pill, rings)
  local vertices, indices, sides = {}, {}, 4 * rings
  for ring = 0, 2 * rings + 1 do
    local upper = ring > rings
    local y, radius = table.unpack(upper and pill.high or pill.low)
    local latitude = ((upper and ring - 1 or ring) / rings - 1) * math.pi / 2
    local across = radius * math.cos(latitude)
    for side = 0, sides - 1 do
      local angle = 2 * math.pi * side / sides
      table.insert(vertices, (pill.x or 0) + across * math.sin(angle) * (pill.wide or 1))
      table.insert(vertices, y + radius * math.sin(latitude))
      table.insert(vertices, (pill.z or 0) + across * math.cos(angle) * (pill.deep or 1))
      local here, beside = ring * sides + side + 1, ring * sides + (side + 1) % sides + 1
      if ring > 0 then
        table.move({ here - sides, beside - sides, beside, here - sides, beside, here }, 1, 6, #indices + 1, indices)
      end
    end
  end
  return host.newMesh(vertices, indices, true)
end

return Pill
