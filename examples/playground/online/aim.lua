--- What the player's shot would hit, and whom the server says that shots did hit.
local Math = require("characterController.math")
local Rules = require("examples.netcode.game")

---@class playground.Aim
---@field point Vec3 Where a shot would end now.
---@field target string? The player there.
---@field hits integer How many of the player's shots have hit.
---@field confirmed boolean Whether one has just hit.
---@field struck table<string, true> The players who have just been hit, by id.
---@field private client netcode.Client
---@field private journal playground.Journal
---@field private seen table<netcode.Shot, true>
local Aim = {}
Aim.__index = Aim

local FLASH_SECONDS = 0.25

---@param client netcode.Client
---@param journal playground.Journal
---@return playground.Aim
function Aim.new(client, journal)
  local aim = setmetatable({ client = client, journal = journal, hits = 0, seen = {} }, Aim)
  aim:update()
  return aim
end

---@private
function Aim:look()
  local hero = self.client.hero
  local yaw, pitch = hero:renderLook()
  local eyes, way = hero:eyePosition(), {}
  yaw, pitch = math.rad(yaw), math.rad(pitch)
  way.x, way.y, way.z = -Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)
  local filter = { mask = Rules.SCENERY + Rules.PLAYERS, ignore = { [hero.id] = true } }
  local hit = hero.sim.world:raycast(eyes, way, Rules.SHOT_RANGE, filter)
  local range = hit and hit.distance or Rules.SHOT_RANGE
  self.point = { x = eyes.x + way.x * range, y = eyes.y + way.y * range, z = eyes.z + way.z * range }
  self.target = hit and hero.sim:get(hit.id) and hit.id or nil
end

---@private
---@param shot netcode.Shot One that has hit.
function Aim:report(shot)
  if shot.shooter == self.client.slot then
    self.hits = self.hits + 1
    self.journal:note("you hit " .. Rules.playerId(shot.victim))
  elseif shot.victim == self.client.slot then
    self.journal:note(Rules.playerId(shot.shooter) .. " hit you")
  end
end

function Aim:update()
  local seen = self.seen
  self.seen, self.struck, self.confirmed = {}, {}, false
  for _, shot in ipairs(self.client.scene.shots) do
    if shot.victim and not seen[shot] then
      self:report(shot)
    end
    if shot.victim and shot.age < FLASH_SECONDS then
      self.struck[Rules.playerId(shot.victim)] = true
      self.confirmed = self.confirmed or shot.shooter == self.client.slot
    end
    self.seen[shot] = true
  end
  self:look()
end

return Aim
