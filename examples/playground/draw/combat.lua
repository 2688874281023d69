--- A client's rockets, shots and blasts as things to draw, and its crosshair.
local host = require("host")
local Pill = require("draw.pill")
local Rotation = require("rotation")
local Rules = require("examples.netcode.game")

local Combat = {}

--- A colour over 1 glows in the shade. What can be seen through casts no shadow.
local LOOKS = {
  rocket = { pill = { low = { -0.5, 0.11 }, high = { 0, 0.15 } }, color = { 0.85, 0.16, 0.1 } },
  flame = { pill = { low = { -2.2, 0.02 }, high = { -0.75, 0.16 } }, color = { 2, 1.3, 0.2, 0.8 } },
  tracer = { pill = { low = { 0, 0.001 }, high = { 1, 0.001 } }, color = { 2, 1.7, 0.3, 0.9 } },
  spark = { pill = { low = { 0, 1 } }, color = { 2, 1.7, 0.3, 0.9 } },
  blast = { pill = { low = { 0, 1 } }, color = { 1.8, 0.7, 0.1, 0.45 } },
}
local UPRIGHT = { x = 0, y = 0, z = 0, w = 1 }
local TRACER_RADIUS, SPARK_RADIUS, SHOT_SECONDS, BLAST_SECONDS = 0.035, 0.3, 0.3, 0.45
local MUZZLE = 0.35 -- Metres below the eyes and to their right, from where the player's own tracer can be seen.

--- The crosshair's edge and core, each as its colour and width.
local OFF_TARGET = { { { 0.07, 0.09, 0.14, 0.8 }, 4 }, { { 1, 1, 1 }, 2 } }
local ON_TARGET = { { { 1, 1, 1 }, 6 }, { { 0.95, 0.1, 0.1 }, 3 } }
local GAP, ARM = 5, 15 -- Points from the crosshair's middle.

---@alias playground.Put fun(look: string, position: Vec3, rotation: Quat, size: number, length: number?)

---@param put playground.Put
---@param shot netcode.Shot
local function putShot(put, shot)
  local left, to = 1 - shot.age / SHOT_SECONDS, shot.to
  local eyes, yaw = shot.from, math.atan(shot.from.x - to.x, shot.from.z - to.z)
  local from = { x = eyes.x + MUZZLE * math.cos(yaw), y = eyes.y - MUZZLE, z = eyes.z - MUZZLE * math.sin(yaw) }
  local x, y, z = to.x - from.x, to.y - from.y, to.z - from.z
  if left > 0 then
    local width = left * TRACER_RADIUS / LOOKS.tracer.pill.low[2]
    put("tracer", from, Rotation.upTo(x, y, z), width, math.sqrt(x * x + y * y + z * z))
    put("spark", to, UPRIGHT, left * SPARK_RADIUS)
  end
end

--- It swells at once to the reach of its push, round a core that dies away.
---@param put playground.Put
---@param blast netcode.Blast
local function putBlast(put, blast)
  local left, radius = 1 - blast.age / BLAST_SECONDS, Rules.BLAST_RADIUS
  if left > 0 then
    put("spark", blast.position, UPRIGHT, left * radius / 3)
    put("blast", blast.position, UPRIGHT, (1 - 0.8 * left ^ 4) * math.min(4 * left, 1) * radius)
  end
end

--- A rocket's first move says which way it points.
---@param put playground.Put
---@param sim Simulation
---@param id string
local function putRocket(put, sim, id)
  local way = sim.world:getVelocity(id)
  if way.x ~= 0 or way.y ~= 0 or way.z ~= 0 then
    local position, rotation = sim:renderTransform(id), Rotation.upTo(way.x, way.y, way.z)
    put("rocket", position, rotation, 1)
    put("flame", position, rotation, 1)
  end
end

---@param game playground.Online
---@return fun(models: playground.Model[]) add
function Combat.new(game)
  local meshes, scene = {}, game.client.scene
  for name, look in pairs(LOOKS) do
    meshes[name] = Pill.mesh(look.pill, Pill.FINE)
  end
  return function(models)
    local function put(look, position, rotation, size, length)
      local model = { mesh = meshes[look], color = LOOKS[look].color, position = position, rotation = rotation }
      model.scale = { x = size, y = length or size, z = size }
      table.insert(models, model)
    end
    for _, id in pairs(scene.rockets) do
      putRocket(put, game.sim, id)
    end
    for _, shot in ipairs(scene.shots) do
      putShot(put, shot)
    end
    for _, blast in ipairs(scene.blasts) do
      putBlast(put, blast)
    end
  end
end

--- It is where a shot would end, which from over the shoulder is not the middle of the screen. It is red on a player,
--- and gets a second cross when the server confirms a hit.
---@param game playground.Online
---@param lens playground.Lens
---@param unit number
function Combat.crosshair(game, lens, unit)
  local aim = game.aim
  local right, up, ahead = lens:toView(aim.point.x, aim.point.y, aim.point.z)
  local x, y = lens:toScreen(right, up, math.max(ahead, lens.NEAR))
  host.setDepth()
  for _, coat in ipairs(aim.target and ON_TARGET or OFF_TARGET) do
    host.setColor(table.unpack(coat[1]))
    for angle = 0, 359, aim.confirmed and 45 or 90 do
      local across, down = math.cos(math.rad(angle)) * unit, math.sin(math.rad(angle)) * unit
      host.line(x + across * GAP, y + down * GAP, x + across * ARM, y + down * ARM, coat[2] * unit)
    end
  end
end

return Combat
