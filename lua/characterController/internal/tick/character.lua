--- A character's methods. Scripts get one from `Simulation:spawn`.
require("characterController.noJit")()

local Callbacks = require("characterController.internal.base.callbacks")
local Check = require("characterController.internal.base.check")
local Commands = require("characterController.internal.tick.commands")
local Contacts = require("characterController.internal.body.contacts")
local Context = require("characterController.internal.tick.context")
local Data = require("characterController.internal.base.data")
local Events = require("characterController.internal.body.events")
local Explain = require("characterController.internal.tick.explain")
local Hooks = require("characterController.internal.tick.hooks")
local Machine = require("characterController.internal.tick.machine")
local Moves = require("characterController.internal.body.moves")
local Past = require("characterController.internal.tick.past")
local Support = require("characterController.internal.body.support")
local View = require("characterController.internal.body.view")
local predict = require("characterController.internal.tick.predict")

---@class Character
---@field id string
---@field sim Simulation
---@field input InputBuffer
---@field position Vec3 The feet. Live and read-only.
---@field velocity Vec3 Live and read-only.
---@field yaw number The view's.
---@field facing number The body's yaw.
---@field pitch number
---@field mode string
---@field grounded boolean
---@field crouching boolean
---@field support string? The id of what it stands or slides on.
---@field ground Hit? The hit under the feet.
---@field wall Hit? The wall that its move last met in this tick.
---@field depth Depth How deep it is in `volume`.
---@field volume string? The id of the volume whose multipliers apply.
---@field radius number The capsule's size now.
---@field height number
---@field stats Stats
---@field tuning Settings Read-only.
---@field despawned boolean
---@field proxy boolean Whether it moves somewhere else, and is only placed here.
---@field state CharacterState For modes and hooks.
---@field settings Settings The tuning without its guard, for modes. Characters share it: never write to it.
---@field _core CharacterCore The library's own.
local Character = {}

---@param character Character
---@return CharacterCore
local function alive(character)
  local core = character._core
  if core.despawned then
    Check.fail('the character "%s" has been despawned', core.id)
  end
  return core
end

--- For the calls that need a character that moves itself.
---@param character Character
---@param name string
---@return CharacterCore
local function selfMoving(character, name)
  local core = alive(character)
  if core.proxy then
    Check.fail('%s: "%s" is a proxy, which runs no modes: use place, teleport or loadState', name, core.id)
  end
  return core
end

local FOR_PROXIES = Data.set({ "place", "teleport", "setFacing", "setTuning", "setTuningLayer" })

---@param character Character
---@param name string
---@param ... any
local function command(character, name, ...)
  local core = FOR_PROXIES[name] and alive(character) or selfMoving(character, name)
  if not Past.mayChange(core.sim, core) then
    return nil
  end
  core.asleep = false
  -- A restored character has the surface as it is now, and one that was never saved must act the same.
  if core.state.support and not core.proxy and Context.unseen(core.context, core.sim.world) then
    Support.readSurface(core)
  end
  return Context.call(core.context, name, Commands[name], core, ...)
end

--- Puts the feet somewhere, with no interpolation from the old place. The character is at rest, unless it keeps its
--- velocity, which then turns as the yaw does.
---@param position Vec3
---@param yaw? number Kept if left out.
---@param options? { keepVelocity?: boolean }
function Character:teleport(position, yaw, options)
  command(self, "teleport", position, yaw, options)
end

--- Moves a proxy, with no test for collision. It is drawn gliding there.
---@param position Vec3 The feet.
---@param facing? number Kept if left out.
---@param height? number The capsule's. Kept if left out.
function Character:place(position, facing, height)
  command(self, "place", position, facing, height)
end

--- Turns the body to this yaw at once. Under `facing = "view"` that turns the view.
---@param degrees number
function Character:setFacing(degrees)
  command(self, "setFacing", degrees)
end

--- Knockback. An upward one leaves the ground; on the ground the rest fades by `externalDamping`.
---@param velocity Vec3
function Character:addVelocity(velocity)
  command(self, "addVelocity", velocity)
end

--- Sets the velocity, relative to the support, and leaves the ground.
---@param velocity Vec3
---@param options? LaunchOptions
function Character:launch(velocity, options)
  command(self, "launch", velocity, options)
end

--- Root motion: moves this far in the next tick, through collisions. Calls add up.
---@param displacement Vec3
---@param options? RootMotionOptions
function Character:move(displacement, options)
  command(self, "move", displacement, options)
end

--- Lays a move over whatever the mode does, for its duration.
---@param move MoveDefinition
---@return integer id
function Character:addMove(move)
  return (command(self, "addMove", move)) --[[@as integer]]
end

--- Ends a layered move now.
---@param id integer
---@return boolean removed False if it had ended already.
function Character:removeMove(id)
  return command(self, "removeMove", id) or false
end

--- Whether a layered move still runs.
---@param id integer?
---@return boolean
function Character:hasMove(id)
  return id ~= nil and Moves.has(self._core.state, Check.number("id", id))
end

--- Falls through the one-way body that it stands on. Anywhere else it does nothing.
---@return boolean dropped
function Character:dropThrough()
  return command(self, "dropThrough") or false
end

--- Every solid that it touches now: a new list with one hit for each, in order of id.
---@return Hit[]
function Character:getContacts()
  return Contacts.list(alive(self))
end

--- Switches to a mode now, whatever the transitions say.
---@param name string
function Character:setMode(name)
  command(self, "setMode", name)
end

--- Changes keys of the tuning, over every other layer.
---@param changes table
function Character:setTuning(changes)
  command(self, "setTuning", changes)
end

--- Replaces a whole layer, for a host that loads tuning scripts itself.
---@param name "spawn"|"file"|"set"
---@param tuning? table Nil empties the layer.
---@return true? done
---@return string? problem
---@return string? key The key at fault.
function Character:setTuningLayer(name, tuning)
  return command(self, "setTuningLayer", name, tuning)
end

--- Applies a tuning script, and again whenever it is saved.
---@param path string
---@return FileWatch
function Character:watchTuning(path)
  Past.checkMayChange(self.sim, "watch a file")
  return self.sim.reloader:watchTuning(alive(self), path)
end

--- The whole state without the tuning, as a short string. Equal states give equal strings.
---@param base? string An earlier `saveState()`. Only the difference from it is saved.
---@return string
function Character:saveState(base)
  return self.sim.states:save(alive(self), base)
end

---@param core CharacterCore
---@param bytes string
---@param base? string
local function loadState(core, bytes, base)
  core.sim.states:load(core, bytes, base)
end

--- Takes the state that `saveState` gave. One that does not fit raises an error and changes nothing.
---@param bytes string
---@param base? string The one that it was saved with.
function Character:loadState(bytes, base)
  local core = alive(self)
  if core.sim.ticking or core.sim.predicting then
    Check.fail("the simulation is inside a tick: a hook or a listener cannot load a state")
  elseif Past.mayChange(core.sim, core) then
    Context.call(core.context, "loadState", loadState, core, bytes, base)
  end
end

---@param core CharacterCore
---@return Failure?
local function resimulate(core, ticks, beforeEachTick)
  return core.sim.states:resimulate(core, ticks, beforeEachTick)
end

--- Runs this character alone through the last ticks, in the world as each of them had it. Nothing else changes.
---@param ticks integer At most as many as the simulation's `rewind` has kept.
---@param beforeEachTick? fun(tick: integer) Given the number of the tick to come, it writes that tick's input.
function Character:resimulate(ticks, beforeEachTick)
  local core = selfMoving(self, "resimulate")
  -- A recording needs only the state that it ends in.
  Callbacks.raise(Context.call(core.context, "loadState", resimulate, core, ticks, beforeEachTick))
end

--- Runs a copy forward, and changes nothing.
---@param seconds number
---@param input? PredictedInput|fun(copy: Character, tick: integer) What is held now, by default.
---@param options? PredictOptions
---@return Prediction
function Character:predict(seconds, input, options)
  return predict(selfMoving(self, "predict"), seconds, input, options)
end

--- What the last tick refused and by how much: a line for each, and the same as records.
---@return string text
---@return Refusal[] refusals
function Character:explain()
  return Explain.lastTick(selfMoving(self, "explain"))
end

--- Returns a function that stops listening.
---@param name EventName|string
---@param listener fun(event: Event)
---@return fun()
function Character:on(name, listener)
  local remove = Events.listen(self._core, self.sim.registry.events, name, listener)
  Contacts.noteListener(self.sim, { self._core }, name)
  return remove
end

--- Queues an event for the end of the tick.
---@param name EventName|string A built-in event, or one that a mode declares.
---@param fields? table It becomes the event.
function Character:emit(name, fields)
  if self._core.proxy then
    selfMoving(self, "emit")
  end
  Check.choice("event", name, self.sim.registry.events)
  fields = Check.type("fields", fields == nil and {} or fields, "table")
  if Past.mayChange(self.sim, self._core) then
    Events.emit(self._core, name, fields --[[@as table]])
  end
end

--- Runs `hook` before a stage of every tick. Returns a function that removes it.
---@param stage StageName
---@param hook Hook
---@return fun()
function Character:before(stage, hook)
  return Hooks.add(self._core, "before", stage, hook)
end

--- Runs `hook` after a stage of every tick. Returns a function that removes it.
---@param stage StageName
---@param hook Hook
---@return fun()
function Character:after(stage, hook)
  return Hooks.add(self._core, "after", stage, hook)
end

--- A mode's own table in the character's state. Keep only plain data in it.
---@param name string
---@param defaults? table The table gets each of these fields that it lacks, or has with another type.
---@return table
function Character:modeData(name, defaults)
  if defaults ~= nil then
    local problem = Data.problem(Check.type("defaults", defaults, "table"), "defaults")
    Check.orFail(not problem, problem)
  end
  local data = self.state.modeData[name] or Machine.dataOf(self._core, Check.type("name", name, "string"))
  if defaults ~= nil then
    Data.fill(data, defaults)
  end
  return data
end

--- Replaces a mode's table.
---@param name string
---@param data? table Nil leaves the mode none.
function Character:setModeData(name, data)
  Check.type("name", name, "string")
  data = data ~= nil and Check.type("data", data, "table") or nil
  if Past.mayChange(self.sim, self._core) then
    self.state.modeData[name] = data
  end
end

--- Whether the character's mode is one of these, or is `like` one of them.
---@param modes string|string[]
---@return boolean
function Character:isLike(modes)
  local kin = self.sim.registry.kin[self._core.state.mode] or {}
  for _, name in ipairs(type(modes) == "string" and { modes } or Check.names("modes", modes)) do
    if kin[name] then
      return true
    end
  end
  return false
end

--- The feet, between the last two ticks as the frame is.
---@param into? Vec3 A table to fill in place of a new one.
---@return Vec3
function Character:renderPosition(into)
  return View.renderPosition(self._core, into)
end

--- The same with stairs eased, for drawing the body.
---@param into? Vec3 A table to fill in place of a new one.
---@return Vec3
function Character:modelPosition(into)
  return View.modelPosition(self._core, into)
end

--- The body's yaw, between the last two ticks as the frame is.
---@return number
function Character:renderFacing()
  return View.renderFacing(self._core)
end

--- The eyes, interpolated as the feet are, with stairs and crouching smoothed.
---@param into? Vec3 A table to fill in place of a new one.
---@return Vec3
function Character:eyePosition(into)
  return View.eyePosition(self._core, into)
end

--- The view for this frame: the game's own turns at once, and a platform's or a stick's between the last two ticks.
---@return number yaw
---@return number pitch
function Character:renderLook()
  return View.renderLook(self._core)
end

--- The rotation from the character's axes to the world's, between the last two ticks. It leaves out the look.
---@param into? Quat A table to fill in place of a new one.
---@return Quat
function Character:renderTilt(into)
  return View.renderTilt(self._core, into)
end

Check.guardMethods(Character, "a character")

return Character
