--- The calls by which a script changes a character. A recording notes each under its name here, with its arguments.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Facing = require("characterController.internal.body.facing")
local Launch = require("characterController.internal.body.launch")
local Layers = require("characterController.internal.tuning.layers")
local Machine = require("characterController.internal.tick.machine")
local Math = require("characterController.math")
local Mover = require("characterController.internal.body.mover")
local Moves = require("characterController.internal.body.moves")
local OneWay = require("characterController.internal.body.oneWay")
local Placing = require("characterController.internal.tick.placing")
local Portal = require("characterController.internal.body.portal")
local Proxy = require("characterController.internal.tick.proxy")
local Retune = require("characterController.internal.tick.retune")
local State = require("characterController.internal.body.state")

local Commands = {}

local TELEPORT_OPTIONS = { keepVelocity = true }
local LAYERS = Data.set({ "spawn", "file", "set" })

---@param core CharacterCore
function Commands.teleport(core, position, yaw, options)
  options = Check.default(options, {})
  Check.keys("options", options, TELEPORT_OPTIONS)
  local keeps = Check.type("options.keepVelocity", Check.default(options.keepVelocity, false), "boolean")
  if core.proxy then
    return Placing.teleportProxy(core, position, yaw, keeps)
  end
  local passage = keeps and Portal.enter(core)
  local turn = Placing.put(core, position, yaw, keeps)
  Moves.interrupt(core, Moves.ALL)
  Mover.publish(core)
  Machine.interrupt(core)
  Placing.arrive(core)
  if passage then
    Portal.leave(core, passage, turn)
  end
end

Commands.place = Proxy.place

---@param core CharacterCore
function Commands.setFacing(core, degrees)
  Facing.set(core, Check.number("degrees", degrees) + 0.0)
end

---@param core CharacterCore
function Commands.addVelocity(core, added)
  local velocity, x, y, z = core.state.velocity, Check.vector("velocity", added)
  local sum = { x = velocity.x + x, y = velocity.y + y, z = velocity.z + z }
  Check.vector("the resulting velocity", sum, State.MOST_TRAVEL * core.sim.tickRate)
  if x * x + y * y + z * z >= Math.square(core.settings.interruptSpeed) then
    Moves.interrupt(core, Moves.REPLACING)
  end
  Mover.addVelocity(core, Machine.resist(core, x, y, z))
end

---@param core CharacterCore
function Commands.launch(core, velocity, options)
  Machine.launch(core, Launch.read(core, velocity, options))
end

Commands.move, Commands.addMove = Moves.addRootMotion, Moves.add

---@param core CharacterCore
function Commands.removeMove(core, id)
  local removed = Moves.remove(core, Check.number("id", id))
  Mover.publish(core)
  return removed
end

Commands.dropThrough = OneWay.drop

---@param core CharacterCore
function Commands.setMode(core, name)
  local modes = core.sim.registry.modes
  if name ~= Machine.AUTO and not core.transitions[name] then
    Check.choice("mode", name, modes)
    Check.fail(
      'mode: "%s" %s',
      name,
      modes[name].update and "is switched off by the tuning" or "only acts in other modes"
    )
  end
  Machine.switch(core, name)
end

---@param core CharacterCore
function Commands.setTuning(core, changes)
  local layer = Check.orFail(Layers.merge(core.sim.registry.schema, core.layers.set, changes, "tuning"))
  Check.orFail(Retune.setLayer(core, "set", layer))
end

---@param core CharacterCore
function Commands.setTuningLayer(core, name, tuning)
  Check.choice("layer", name, LAYERS)
  local layer, problem, key = Layers.merge(core.sim.registry.schema, nil, Check.default(tuning, {}), "tuning")
  if not layer then
    return nil, problem, key
  end
  return Retune.setLayer(core, name, layer)
end

return Commands
