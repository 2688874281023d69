--- Moves a character, and takes it over for a mode. Every mode moves through this.
require("characterController.noJit")()

local Capsule = require("characterController.internal.body.capsule")
local Check = require("characterController.internal.base.check")
local Footing = require("characterController.internal.body.footing")
local Machine = require("characterController.internal.tick.machine")
local Mover = require("characterController.internal.body.mover")
local Moves = require("characterController.internal.body.moves")
local Plane = require("characterController.internal.body.plane")
local State = require("characterController.internal.body.state")
local Support = require("characterController.internal.body.support")

local Motion = {}

local move = Mover.move

---@class MoveOptions
---@field gravityScale? number 1 by default.
---@field airControl? number If given, in the air the velocity only blends toward `x, z`, by this factor.
---@field flatBase? boolean Moves with a flat base, whatever the tuning says.

---@class TakeOverOptions
---@field hold? boolean The mode sets the whole velocity: knockback is dropped, and a hold is taken against new pushes.
---@field refill? boolean Gives back the air jumps and other air uses, as a landing does.
---@field keepGround? boolean Leaves what the character has from the ground: its coyote time, and a skid.
---@field support? string It leaves the ground and comes to rest on this body, which then carries it.
---@field material? string Where it is on that body, which decides its surface until the next move.

local MOVE_OPTIONS = { gravityScale = "number", airControl = "number", flatBase = "boolean" }
local TAKE_OVER_OPTIONS =
  { hold = "boolean", refill = "boolean", keepGround = "boolean", support = "string", material = "string" }
local NONE = {}

--- Moves by one tick under gravity, from `state.motion`, and raises the events of what it meets.
---@param character Character
---@param dt number
---@param x number The horizontal velocity to move at, along the character's axes and relative to its carrier.
---@param z number
---@param options? MoveOptions|number A number is the `gravityScale`, and the other two options may then follow it.
---@param airControl? number
---@param flatBase? boolean
---@return boolean metWall
---@return boolean metCeiling
function Motion.advance(character, dt, x, z, options, airControl, flatBase)
  local gravityScale = options --[[@as number?]]
  if options and type(options) ~= "number" then
    Check.fields("options", options, MOVE_OPTIONS)
    gravityScale, airControl, flatBase = options.gravityScale, options.airControl, options.flatBase
  end
  local wall, ceiling = move(character._core, dt, x, z, gravityScale, airControl, flatBase)
  return wall ~= nil, ceiling ~= nil
end

--- The hits of the move that the character has just made, as new objects that may be kept.
---@param character Character
---@return Hit? groundHit
---@return Hit? wallHit
---@return Hit? ceilHit
function Motion.hits(character)
  return Mover.hits(character._core)
end

--- `advance`, and then `hits`.
---@param character Character
---@param dt number
---@param x number
---@param z number
---@param options? MoveOptions|number
---@param airControl? number
---@param flatBase? boolean
---@return Hit? groundHit
---@return Hit? wallHit
---@return Hit? ceilHit
function Motion.move(character, dt, x, z, options, airControl, flatBase)
  Motion.advance(character, dt, x, z, options, airControl, flatBase)
  return Mover.hits(character._core)
end

--- The `mix` of the layered move that replaces the mode's own move, or nil if none does.
---@param character Character
---@return "replace"|"replaceHorizontal"|nil
function Motion.replaced(character)
  local replacing = Moves.replacing(character.state)
  return replacing and replacing.mix --[[@as "replace"|"replaceHorizontal"]]
end

--- Moves the feet with no test for collision, but not across their plane. The move is in world space.
---@param character Character
---@param dx number
---@param dy number
---@param dz number
function Motion.shift(character, dx, dy, dz)
  local core = character._core
  dx, dy, dz = Check.number("dx", dx), Check.number("dy", dy), Check.number("dz", dz)
  Capsule.shift(core, Plane.confineInWorld(core, dx, dy, dz))
end

--- Puts the feet at a world point, at rest: standing, if there is ground right under them.
---@param character Character
---@param x number
---@param y number
---@param z number
function Motion.place(character, x, y, z)
  Mover.place(character._core, Check.vector("position", { x = x, y = y, z = z }, State.MAX_COORDINATE))
end

--- Takes away `state.motion` and knockback, and the velocity of a platform unless that is still beneath.
---@param character Character
function Motion.stop(character)
  Mover.stop(character._core)
end

--- Leaves the ground with no coyote time, as a launch does.
---@param character Character
function Motion.liftOff(character)
  Footing.liftOff(character._core)
end

--- Rises at this speed, as from a jump that can still be cut. It uses up coyote time.
---@param character Character
---@param speed number
---@param slopeRise? number The part of it that only keeps up with a slope. It is kept as `state.slopeRise`.
function Motion.startJump(character, speed, slopeRise)
  speed, slopeRise = Check.number("speed", speed), slopeRise ~= nil and Check.number("slopeRise", slopeRise) or nil
  Footing.startJump(character.state, speed, slopeRise)
end

--- From now on the rise cannot be cut.
---@param character Character
function Motion.endJump(character)
  Footing.endJump(character.state)
end

--- While it is on, moving bodies neither push nor crush the character. Move it with `shift` meanwhile.
---@param character Character
---@param on boolean
function Motion.setNoclip(character, on)
  character.state.noclip = Check.type("on", on, "boolean") or nil
end

--- Ends what the character was doing, for a mode's `enter`: its jump, its coyote time, and what the options name.
---@param character Character
---@param options? TakeOverOptions
function Motion.takeOver(character, options)
  options = Check.default(options, NONE)
  Check.fields("options", options, TAKE_OVER_OPTIONS)
  local core, state = character._core, character.state
  if options.support then
    Support.checkBody(core.sim.world, "options.support", options.support)
    Footing.liftOff(core)
    Support.change(core, options.support, nil, options.material)
    Mover.stop(core)
  end
  Footing.endJump(state)
  if not options.keepGround then
    Footing.endCoyoteTime(state)
  end
  if options.refill then
    Footing.refill(state)
  end
  if options.hold then
    state.knockback = options.keepGround and state.grounded and state.knockback or nil
    Machine.takeHold(core)
  end
end

return Motion
