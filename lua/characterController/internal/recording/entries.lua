--- The kinds of entry that a recorded tick is a list of, and what each does when it is played.
require("characterController.noJit")()

local Buffer = require("characterController.internal.tick.buffer")
local Check = require("characterController.internal.base.check")
local Native = require("characterController.native")
local Setters = require("characterController.internal.recording.setters")

--- Its kind, then its names, then its numbers, then its data if the kind has any.
---@alias Entry any[]

---@class EntryKind
---@field names integer
---@field numbers integer
---@field data? type
---@field character? fun(character: Character, ...: any) Plays it on the character that its first name is the id of.
---@field world? fun(world: World, ...: any) Plays it on the world. With neither, the player handles it.

local function vector(x, y, z)
  return { x = x, y = y, z = z }
end

---@param character Character
---@param action string
---@return InputState
local function changeButton(character, action)
  Check.choice("action", action, character.sim.registry.actions)
  character.state.input.changed = true
  return character.state.input
end

---@param method string
local function poseSetter(method)
  return function(world, id, x, y, z, qx, qy, qz, qw)
    world[method](world, id, vector(x, y, z), { x = qx, y = qy, z = qz, w = qw })
  end
end

--- Files hold these names and counts, so a kind never changes.
---@type table<string, EntryKind>
local Entries = {
  at = { names = 2, numbers = 0 }, -- What follows came just before this stage of this character.
  cutShort = { names = 1, numbers = 0 }, -- A hook's error ended the character's turn before that stage.
  position = { names = 1, numbers = 3 }, -- Where a tick left the character, if it moved.
  mode = { names = 2, numbers = 0 },
  spawn = { names = 1, numbers = 4, data = "table" },
  spawnProxy = { names = 1, numbers = 4, data = "table" },
  despawn = { names = 1, numbers = 0 },
  restore = { names = 0, numbers = 0, data = "string" },
  layer = { names = 2, numbers = 0, data = "table" },

  move = { names = 1, numbers = 2 },
  worldMove = { names = 1, numbers = 2 },
  look = { names = 1, numbers = 2 },
  hold = { names = 2, numbers = 1 },
  queue = { names = 2, numbers = 1 },
  consume = { names = 2, numbers = 0 },
  lastCommand = { names = 1, numbers = 1, data = "string" }, -- When it was applied. It is empty if it had no presses.
  teleport = { names = 1, numbers = 4 },
  relocate = { names = 1, numbers = 3 }, -- A teleport with no yaw.
  portal = { names = 1, numbers = 4 }, -- One that keeps the velocity.
  place = { names = 1, numbers = 5 },
  setFacing = { names = 1, numbers = 1 },
  addVelocity = { names = 1, numbers = 3 },
  dropThrough = { names = 1, numbers = 0 },
  setMode = { names = 2, numbers = 0 },
  launch = { names = 1, numbers = 3, data = "table" },
  rootMotion = { names = 1, numbers = 3, data = "table" },
  addMove = { names = 1, numbers = 0, data = "table" },
  removeMove = { names = 1, numbers = 1 },
  loadState = { names = 1, numbers = 0, data = "string" }, -- A whole state, also where the game gave a difference.

  add = { names = 1, numbers = 0, data = "table" },
  remove = { names = 1, numbers = 0 },
  setTransform = { names = 1, numbers = 7, world = poseSetter("setTransform") },
  moveTo = { names = 1, numbers = 7, world = poseSetter("moveTo") },
  setVelocity = { names = 1, numbers = 6 },
  change = { names = 2, numbers = 0, data = "table" }, -- A body, one of `Setters`, and the keys that it set.
  changedByMode = { names = 2, numbers = 0 }, -- A replay makes this one by itself, but must first undo it.
  setGravity = { names = 0, numbers = 3 },
  step = { names = 0, numbers = 1 },
  crowd = { names = 1, numbers = 0 }, -- The world has one with this id, which is not recorded.
}

-- Not through `setMove`, which might cut a diagonal a second time and change its last bit.
function Entries.move.character(character, right, forward)
  local input = character.state.input
  input.right = Check.number("right", right, -1, 1) + 0.0
  input.forward = Check.number("forward", forward, -1, 1) + 0.0
  input.world = nil
end

function Entries.worldMove.character(character, x, z)
  Buffer.putWorldMove(character.state, Check.number("x", x, -1, 1) + 0.0, Check.number("z", z, -1, 1) + 0.0)
end

function Entries.look.character(character, yaw, pitch)
  character.input:setLook(yaw, pitch)
end

function Entries.hold.character(character, action, held)
  changeButton(character, action).held[action] = held > 0 or nil
end

function Entries.queue.character(character, action, presses)
  changeButton(character, action).queued[action] = presses > 0 and presses or nil
end

function Entries.consume.character(character, action)
  character.input:consume(action)
end

function Entries.lastCommand.character(character, time, bytes)
  local input = character.state.input
  input.command, input.commandAt = bytes ~= "" and bytes or nil, bytes ~= "" and Check.number("time", time) + 0.0 or nil
end

function Entries.teleport.character(character, x, y, z, yaw)
  character:teleport(vector(x, y, z), yaw)
end

Entries.relocate.character = Entries.teleport.character

function Entries.portal.character(character, x, y, z, yaw)
  character:teleport(vector(x, y, z), yaw, { keepVelocity = true })
end

function Entries.place.character(character, x, y, z, facing, height)
  character:place(vector(x, y, z), facing, height)
end

function Entries.setFacing.character(character, degrees)
  character:setFacing(degrees)
end

function Entries.addVelocity.character(character, x, y, z)
  character:addVelocity(vector(x, y, z))
end

function Entries.dropThrough.character(character)
  character:dropThrough()
end

function Entries.setMode.character(character, name)
  character:setMode(name)
end

function Entries.launch.character(character, x, y, z, options)
  character:launch(vector(x, y, z), options)
end

function Entries.rootMotion.character(character, x, y, z, options)
  character:move(vector(x, y, z), options)
end

function Entries.addMove.character(character, move)
  character:addMove(move)
end

function Entries.removeMove.character(character, id)
  character:removeMove(id)
end

function Entries.loadState.character(character, bytes)
  character:loadState(bytes)
end

-- A game's own listener may have added or removed the body just before.
function Entries.add.world(world, id, definition)
  if not world:has(id) then
    Native.markReplayed(world, world:add(definition))
  end
end

function Entries.remove.world(world, id)
  if world:has(id) then
    world:remove(id)
  end
end

function Entries.setVelocity.world(world, id, x, y, z, aboutX, aboutY, aboutZ)
  world:setVelocity(id, vector(x, y, z), vector(aboutX, aboutY, aboutZ))
end

function Entries.change.world(world, id, setter, keys)
  Setters.apply(world, id, setter, keys)
end

function Entries.changedByMode.world() end

function Entries.setGravity.world(world, x, y, z)
  world:setGravity(vector(x, y, z))
end

function Entries.step.world(world, dt)
  world:step(dt)
end

return Entries
