--- Riders of one platform do not stop each other's carry. So where something holds one back, those behind it are put
--- back behind it afterwards: seen from the platform, it has shoved them.
require("characterController.noJit")()

local Carrier = require("characterController.internal.body.carrier")
local Impact = require("characterController.internal.body.impact")
local findShoved = require("characterController.native").findShoved

local Queue = {}

---@param a Vec3
---@param b Vec3
---@return number
local function dot(a, b)
  return a.x * b.x + a.y * b.y + a.z * b.z
end

--- Takes out the one that was held back furthest, which is at the head of its queue.
---@param waiting CharacterCore[]
---@return CharacterCore
local function takeFirst(waiting)
  local best = 1
  for i, core in ipairs(waiting) do
    best = dot(core.heldBack, core.heldBack) > dot(waiting[best].heldBack, waiting[best].heldBack) and i or best
  end
  return table.remove(waiting, best)
end

---@param first CharacterCore
---@param waiting CharacterCore[] Gains those that are put back.
---@param settled table<CharacterCore, true>
local function lineUpBehind(first, waiting, settled)
  local sim, back = first.sim, first.heldBack --[[@as Vec3]]
  for _, hit in ipairs(findShoved(sim.world, first.id, back) or {}) do
    local other = sim.byId[hit.id] and sim.byId[hit.id]._core
    local frame = other and not (settled[other] or other.state.noclip) and Carrier.frame(other.state)
    if frame and dot(frame, back) < 0 then
      local moved, before = Impact.giveWay(other, hit), other.heldBack
      if before then
        moved.x, moved.y, moved.z = moved.x + before.x, moved.y + before.y, moved.z + before.z
      else
        waiting[#waiting + 1] = other
      end
      other.heldBack = moved
    end
  end
end

--- For when every character has been carried.
---@param cores CharacterCore[]
function Queue.form(cores)
  local waiting
  for _, core in ipairs(cores) do
    if core.heldBack then
      waiting = waiting or {}
      waiting[#waiting + 1] = core
    end
  end
  local settled = waiting and {}
  while waiting and #waiting > 0 do
    local first = takeFirst(waiting)
    settled[first] = true
    if not (first.despawned or first.sim.replayed) then
      lineUpBehind(first, waiting, settled)
    end
    first.heldBack = nil
  end
end

return Queue
