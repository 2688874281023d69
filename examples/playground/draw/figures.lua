--- Characters as things to draw: each one's own capsule, with a visor where it faces and a pack behind.
local host = require("host")
local Rotation = require("draw.rotation")

local Figures = {}

local HERO, BOT, VISOR, PACK = { 1, 0.55, 0.12 }, { 0.25, 0.72, 0.68 }, { 0.1, 0.13, 0.2 }, { 0.96, 0.95, 0.92 }
local RINGS, SIDES = 8, 24
local CLEARANCE = 0.35

--- An upright capsule round a centre.
---@param radius number
---@param height number
---@param centre number[]
---@param stretch number Along x.
---@return host.Mesh
local function capsule(radius, height, centre, stretch)
  local vertices, indices = {}, {}
  for ring = 0, 2 * RINGS + 1 do
    local upper = ring > RINGS
    local latitude = ((upper and ring - 1 or ring) / RINGS - 1) * math.pi / 2
    local across, y = radius * math.cos(latitude), radius * math.sin(latitude)
    for side = 0, SIDES - 1 do
      local angle = 2 * math.pi * side / SIDES
      table.insert(vertices, centre[1] + across * math.sin(angle) * stretch)
      table.insert(vertices, centre[2] + y + (height / 2 - radius) * (upper and 1 or -1))
      table.insert(vertices, centre[3] + across * math.cos(angle))
      local here, beside = ring * SIDES + side + 1, ring * SIDES + (side + 1) % SIDES + 1
      if ring > 0 then
        table.move({ here - SIDES, beside - SIDES, beside, here - SIDES, beside, here }, 1, 6, #indices + 1, indices)
      end
    end
  end
  return host.newMesh(vertices, indices, true)
end

---@param radius number
---@param height number
---@return table
local function build(radius, height)
  local tank = math.max(0.36 * height, 0.8 * radius)
  return {
    radius = radius,
    height = height,
    { mesh = capsule(radius, height, { 0, height / 2, 0 }, 1) },
    { mesh = capsule(0.45 * radius, 0.9 * radius, { 0, height - 1.1 * radius, -0.7 * radius }, 1.7), color = VISOR },
    { mesh = capsule(0.36 * radius, tank, { -0.36 * radius, 0.58 * height, 0.9 * radius }, 1), color = PACK },
    { mesh = capsule(0.36 * radius, tank, { 0.36 * radius, 0.58 * height, 0.9 * radius }, 1), color = PACK },
  }
end

--- Whether the camera is in the figure, or so near that it would see nothing else.
---@param eye Vec3
---@param feet Vec3
---@param character Character
---@return boolean
local function fillsView(eye, feet, character)
  local reach, rise = character.radius + CLEARANCE, eye.y - feet.y
  local beside = (eye.x - feet.x) ^ 2 + (eye.z - feet.z) ^ 2 < reach * reach
  return beside and rise > -CLEARANCE and rise < character.height + CLEARANCE
end

---@param game playground.Game
---@return fun(models: playground.Model[]) add Adds each character to the list, as it stands now.
function Figures.new(game)
  local figures = setmetatable({}, { __mode = "k" })
  return function(models)
    for _, character in ipairs(game.sim:getCharacters()) do
      local figure = figures[character]
      if not figure or figure.radius ~= character.radius or figure.height ~= character.height then
        figure = build(character.radius, character.height)
        figures[character] = figure
      end
      local feet, rotation = character:renderPosition(), Rotation.ofYaw((character:renderLook()))
      local isHero = character == game.hero
      local hidden = isHero and game.cameras.rig == game.cameras.first
        or fillsView(game.cameras.view.position, feet, character)
      figure[1].color = isHero and HERO or BOT
      for _, part in ipairs(figure) do
        part.position, part.rotation, part.hidden = feet, rotation, hidden
        table.insert(models, part)
      end
    end
  end
end

return Figures
