--- What there is to tell the player: recent events, the last jump, and problems until they are mended.

---@class playground.Entry
---@field text string
---@field tick integer
---@field count integer How many times in a row.

---@class playground.Journal
---@field entries playground.Entry[] The newest first.
---@field problems table<string, string> By the file, or the part of the game, at fault.
---@field warnings string[] Slips that stop nothing. The simulation tells of each once.
---@field jumpHeight number? How far the last jump rose.
---@field private hero Character
---@field private log boolean?
---@field private sinceStatus number
---@field private takeOff number?
---@field private lastY number
local Journal = {}
Journal.__index = Journal

local KEPT = 6
local STATUS_SECONDS = 0.25

--- What each event says, and the field that goes in it. The panel has the support, so `supportChanged` is left out.
local EVENTS = {
  jumped = { "jumped (%s)", "kind" },
  landed = { "landed at %.1f m/s", "speed" },
  modeChanged = { "now %s", "to" },
  stepped = { "stepped up %.2f m", "height" },
  bonked = { "bonked on %s", "id" },
  blocked = { "blocked by %s", "id" },
  crouchChanged = { "crouching: %s", "crouching" },
  entered = { "entered %s", "id" },
  exited = { "left %s", "id" },
  bounced = { "bounced on %s", "id" },
  crushed = { "crushed by %s", "id" },
}

--- A sensor that does nothing, such as a ladder's rung, is not worth a line.
---@param event table
---@return boolean
local function isScenery(event)
  local world, isSensor = event.character.sim.world, event.name == "entered" or event.name == "exited"
  return isSensor and world:has(event.id) and not world:getVolume(event.id)
end

---@param hero Character
---@param log boolean? Whether to print it all too.
---@return playground.Journal
function Journal.new(hero, log)
  local journal = setmetatable({ hero = hero, log = log, entries = {}, problems = {}, warnings = {} }, Journal)
  journal.sinceStatus, journal.lastY = 0, hero.position.y
  for name, form in pairs(EVENTS) do
    hero:on(name, function(event)
      if not isScenery(event) then
        journal:note(form[1]:format(event[form[2]]))
      end
    end)
  end
  journal:measureJumps()
  return journal
end

---@private
function Journal:measureJumps()
  self.hero:before("movement", function(hero)
    self.lastY = hero.position.y
    if hero.mode ~= "airborne" then
      self.takeOff = nil -- The jump became something else, such as a mantle.
    elseif self.takeOff and hero.velocity.y <= 0 then
      self.jumpHeight, self.takeOff = self.lastY - self.takeOff, nil
      self:print(("rose %.2f m"):format(self.jumpHeight))
    end
  end)
  self.hero:on("jumped", function()
    self.takeOff = self.lastY
  end)
end

--- For the log alone.
---@param text string
function Journal:print(text)
  if self.log then
    io.stdout:write(("%d %s\n"):format(self.hero.sim.ticks, text)):flush()
  end
end

---@param text string
function Journal:note(text)
  self:print(text)
  local newest = self.entries[1]
  if newest and newest.text == text then
    newest.tick, newest.count = self.hero.sim.ticks, newest.count + 1
  else
    table.insert(self.entries, 1, { text = text, tick = self.hero.sim.ticks, count = 1 })
    self.entries[KEPT + 1] = nil
  end
end

---@param source string
---@param problem any
function Journal:refuse(source, problem)
  local message = tostring(problem)
  if self.problems[source] ~= message then
    self.problems[source] = message
    io.stderr:write(message, "\n")
  end
end

---@param message string
function Journal:warn(message)
  table.insert(self.warnings, message)
  io.stderr:write(message, "\n")
end

---@param path string
function Journal:accept(path)
  self.problems[path] = nil
  self:note("loaded " .. path:match("[^/\\]*$"))
end

---@param seconds number
function Journal:update(seconds)
  self.sinceStatus = self.sinceStatus + seconds
  if self.log and self.sinceStatus >= STATUS_SECONDS then
    local hero, feet = self.hero, self.hero.position
    self.sinceStatus = 0
    self:print(("%s at %.2f %.2f %.2f yaw %.1f"):format(hero.mode, feet.x, feet.y, feet.z, hero.yaw))
  end
end

return Journal
