--- Walks a character towards a point and prints what it meets on the way.
local Math = require("characterController.math")

local SPEED = 4
local MAX_SECONDS = 5
local STUCK_TICKS = 30

---@param point table
---@return string
local function place(point)
  return (("(%.2f, %.2f, %.2f)"):format(point.x, point.y, point.z):gsub("%-0%.00", "0.00"))
end

--- Many files are one object with no name, whose made-up id would say nothing.
---@param hit table
---@return string
local function nameOf(hit)
  return hit.id == "node#1" and "level" or hit.id
end

---@param hit table
---@return string
local function surface(hit)
  return ("%s, %.0f degrees"):format(nameOf(hit), math.deg(Math.acos(math.min(1, hit.normal.y))))
end

--- Returns a function to give each tick's hits to. It prints a contact when it begins, not for as long as it lasts.
---@param character walk.Character
---@return fun(ground: table?, wall: table?, ceiling: table?)
local function newNarrator(character)
  local lastFooting, walls = nil, {}
  local function tell(text)
    print(("  %-38s at %s"):format(text, place(character.pos)))
  end
  return function(ground, wall, ceiling)
    local verb = ground and (ground._sliding and "slid on " or "stood on ")
    local footing = ground and verb .. ground.id or "left the ground"
    if footing ~= lastFooting then
      tell(ground and verb .. surface(ground) or footing)
    end
    lastFooting = footing
    local wallVerb = wall and (wall._blocked and "blocked by " or "brushed ")
    if wall and not walls[wallVerb .. wall.id] then
      walls[wallVerb .. wall.id] = true
      tell(wallVerb .. nameOf(wall))
    end
    if ceiling then
      tell("bumped its head on " .. nameOf(ceiling))
    end
  end
end

---@param character walk.Character
---@param leg { x: number, z: number, jump: boolean? }
---@param lowestY number
---@return string outcome
local function steer(character, leg, lowestY)
  local pos, narrate = character.pos, newNarrator(character)
  local nearest, ticksNoNearer = math.huge, 0
  if leg.jump then
    character:jump()
  end
  for _ = 1, MAX_SECONDS / character.DT do
    local dx, dz = leg.x - pos.x, leg.z - pos.z
    local distance = math.sqrt(dx * dx + dz * dz)
    ticksNoNearer = distance < nearest - 1e-3 and 0 or ticksNoNearer + 1
    nearest = math.min(nearest, distance)
    if pos.y < lowestY then
      return "fell out"
    elseif character.state.grounded and distance < 1e-3 then
      return "arrived"
    elseif character.state.grounded and ticksNoNearer > STUCK_TICKS then
      return "stopped"
    end
    local rate = math.min(SPEED / distance, 1 / character.DT) -- The last tick ends on the point.
    narrate(character:tick({ x = dx * rate, z = dz * rate }))
  end
  return "ran out of time"
end

---@param character walk.Character
---@param leg { title: string, x: number, z: number, jump: boolean? }
---@param lowestY number Below this the character has left the level.
return function(character, leg, lowestY)
  print(leg.title)
  local outcome = steer(character, leg, lowestY)
  print(("  %-38s at %s"):format(outcome, place(character.pos)))
end
