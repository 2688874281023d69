--- Draws what a character is doing, as lines for any renderer.
local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Lines = require("characterController.internal.debug.lines")

--- What a drawer remembers of past ticks. It is kept by tick number, so a simulation that goes back shows no future.
---@class DebugRecord
---@field path table<integer, number[]> A ring. Each entry is a tick's number, then where its move began and ended.
---@field pathTicks integer
---@field contactTick? integer
---@field wall? Hit
---@field ceiling? Hit
---@field stop fun()

---@param character Character
---@param pathTicks integer
---@return DebugRecord
local function startRecord(character, pathTicks)
  local record, sim = { path = {}, pathTicks = pathTicks }, character.sim
  local stopContacts = Callbacks.add(character._core, "contactWatchers", "contact", function(wall, ceiling)
    -- A mode may move more than once in a tick.
    if record.contactTick == sim.ticks then
      wall, ceiling = wall or record.wall, ceiling or record.ceiling
    end
    record.contactTick, record.wall, record.ceiling = sim.ticks, wall, ceiling
  end)
  local stopPath = character:after("presentation", function()
    local from, to, slot = character.state.previous, character.state.position, sim.ticks % pathTicks
    local move = record.path[slot] or {}
    move[1], move[2], move[3], move[4], move[5], move[6], move[7] = sim.ticks, from.x, from.y, from.z, to.x, to.y, to.z
    record.path[slot] = move
  end)
  function record.stop()
    stopContacts()
    stopPath()
  end
  return record
end

--- Every kind is shown unless it is false here.
---@class DebugOptions
---@field capsule? boolean
---@field velocity? boolean
---@field groundNormal? boolean
---@field contacts? boolean
---@field supportVelocity? boolean
---@field probes? boolean
---@field path? boolean
---@field pathSeconds? number 3 by default.

---@class DebugDrawer
---@field private character Character
---@field private shown table<string, boolean>
---@field private pen Pen
---@field private record? DebugRecord Nil once closed.
local Debug = {}
Debug.__index = Debug

local LONGEST_PATH = 600
local OPTIONS = { pathSeconds = true }
for _, kind in ipairs(Lines.KINDS) do
  OPTIONS[kind.name] = true
end

---@param character Character
---@param options? DebugOptions
---@return DebugDrawer
function Debug.new(character, options)
  Check.character(character)
  options = Check.default(options, {})
  Check.keys("options", options, OPTIONS)
  local shown = {}
  for _, kind in ipairs(Lines.KINDS) do
    shown[kind.name] = Check.type("options." .. kind.name, Check.default(options[kind.name], true), "boolean")
  end
  local seconds = Check.number("options.pathSeconds", Check.default(options.pathSeconds, 3), 0, LONGEST_PATH)
  local record = startRecord(character, math.max(math.floor(seconds * character.sim.tickRate + 0.5), 1))
  return setmetatable({ character = character, shown = shown, pen = Lines.newPen(character), record = record }, Debug)
end

---@param kind string
---@param shown boolean
function Debug:show(kind, shown)
  Check.choice("kind", kind, self.shown)
  self.shown[kind] = Check.type("shown", shown, "boolean")
end

---@param kind string
---@return boolean
function Debug:isShown(kind)
  Check.choice("kind", kind, self.shown)
  return self.shown[kind]
end

--- Calls `emit` for each line of this frame. A despawned character has none.
---@param emit LineCallback
function Debug:lines(emit)
  Check.type("callback", emit, "function")
  local character, pen, record = self.character, self.pen, self.record
  if not record then
    Check.fail("the drawer has been closed")
  end
  pen.emit = emit
  character:renderPosition(pen.feet)
  for _, kind in ipairs(Lines.KINDS) do
    if self.shown[kind.name] and not character.despawned then
      pen.kind, pen.color = kind.name, kind.color
      kind.draw(pen, character, record --[[@as DebugRecord]])
    end
  end
end

--- Stops recording, after which the character's ticks cost what they did before.
function Debug:close()
  if self.record then
    self.record.stop()
    self.record = nil
  end
end

Debug.__close = Debug.close

Check.guardMethods(Debug, "a debug drawer")

return Debug
