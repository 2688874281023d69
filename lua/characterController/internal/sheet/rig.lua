--- Runs trials of one tuning, each in a world of its own. The character starts at the origin and heads along -Z.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Frame = require("characterController.movement.frame")
local Jump = require("characterController.movement.jump")
local Shapes = require("characterController.testing.shapes")
local Simulation = require("characterController.simulation")
local Source = require("characterController.internal.reload.source")
local Tuning = require("characterController.tuning")
local World = require("characterController.world")

---@class SheetOptions
---@field tickRate? number 60 by default.
---@field gravity? Vec3 The world's, for a tuning that has none. By default, a new world's strength against `up`.
---@field modes? Mode[] The game's own, so that their tuning keys are known.
---@field jump? table The game's own jump, as `sim:setJump` takes it.

---@class Rig
---@field tuning table
---@field settings Settings
---@field tickRate number
---@field patience integer The ticks after which a trial is given up.
---@field far number Metres that no trial covers.
---@field private modes Mode[]
---@field private jump? table
local Rig = {}
Rig.__index = Rig

Rig.MIN_TICK_RATE, Rig.MAX_TICK_RATE = 10, 1000

local OPTIONS = Data.set({ "tickRate", "gravity", "modes", "jump" })
local PATIENCE_SECONDS = 30

--- Calls `use` with a simulation, whose world is closed afterwards whatever happens.
---@private
function Rig:withSimulation(use)
  local world = World.new()
  local finished, result = pcall(function()
    local sim = Simulation.new({ world = world, tickRate = self.tickRate })
    if self.jump then
      sim:setJump(self.jump)
    end
    for _, mode in ipairs(self.modes) do
      sim:addMode(mode)
    end
    return use(sim)
  end)
  world:close()
  if not finished then
    error(result, 0)
  end
  return result
end

---@param tuning table|string A table, a preset's name or a script's path.
---@param sim Simulation
---@return table
local function load(tuning, sim)
  if type(tuning) == "table" then
    return tuning
  elseif type(tuning) ~= "string" then
    Check.fail(Check.mismatch("tuning", "a table, a preset's name or a script's path", tuning))
  end
  local presets = Data.set(Tuning.getPresetNames())
  if presets[tuning] then
    return { preset = tuning }
  end
  local text, problem = Source.read(tuning)
  if not text then
    local nearest = not tuning:find("[./\\]") and Check.nearest(tuning, presets)
    Check.fail("cannot read %s%s", problem, nearest and ('; did you mean the preset "%s"?'):format(nearest) or "")
  end
  local parsed, message = Tuning.parse(text --[[@as string]], tuning, { sim = sim })
  if not parsed then
    error(message, 0)
  end
  return parsed
end

--- The same tuning for a character that stands along +Y, collides with everything and is free to follow the track.
---@param hero Character
---@param worldGravity? Vec3
---@return table
local function upright(hero, worldGravity)
  local tuning = Data.copy(hero._core.layers.spawn)
  if hero.settings.gravity or worldGravity then
    local x, y, z = Frame.gravity(hero)
    tuning.gravity = { x = x, y = y, z = z }
  end
  tuning.up, tuning.group, tuning.mask, tuning.ignore = false, false, false, false
  tuning.plane = false
  return tuning
end

---@param tuning table|string
---@param options SheetOptions
---@return Rig
function Rig.new(tuning, options)
  Check.keys("options", options, OPTIONS)
  local self = setmetatable({
    tickRate = Check.number(
      "options.tickRate",
      Check.default(options.tickRate, 60),
      Rig.MIN_TICK_RATE,
      Rig.MAX_TICK_RATE
    ),
    modes = Check.type("options.modes", Check.default(options.modes, {}), "table"),
    jump = options.jump ~= nil and Check.type("options.jump", options.jump, "table") or nil,
  }, Rig)
  self:withSimulation(function(sim)
    if options.gravity ~= nil then
      Check.vector("options.gravity", options.gravity, 1000)
      sim.world:setGravity(options.gravity)
    end
    local hero = sim:spawn({ tuning = load(tuning, sim) })
    self.tuning, self.settings = upright(hero, options.gravity), hero.settings
  end)
  local settings = self.settings
  local gait = math.max(1, settings.runMultiplier, settings.crouchMultiplier)
  local fastest = math.max(settings.walkSpeed * gait, settings.dash and settings.dash.speed or 0)
  self.patience, self.far = math.ceil(PATIENCE_SECONDS * self.tickRate), 100 + math.min(fastest * 100, 9e5)
  return self
end

--- A block across the track, between two distances along it.
---@param id string
---@param from number
---@param to number
---@param bottom number
---@param top number
---@return table body
function Rig:block(id, from, to, bottom, top)
  local side = 100 + self.settings.radius
  return Shapes.block(id, { -side, bottom, -to }, { side, top, -from })
end

--- Level ground from behind the start.
---@param to? number Where it ends; out of reach by default.
---@return table body
function Rig:floor(to)
  return self:block("floor", -100, to or self.far, -1, 0)
end

--- Returns what `drive` does, given a fresh character among these bodies.
---@generic T
---@param bodies table[]
---@param drive fun(hero: Character): T
---@return T
function Rig:trial(bodies, drive)
  return self:withSimulation(function(sim)
    for _, body in ipairs(bodies) do
      sim.world:add(body)
    end
    return drive(sim:spawn({ tuning = self.tuning }))
  end)
end

--- One attempt: a run-up at full tilt, then a jump and abilities.
---@class Plan
---@field runUp RunUp
---@field jump? "tapped"|"held"|"late" At the end of the run-up, or on the last tick of coyote time.
---@field lateBy? number Seconds off the edge after which a late jump waits no longer.
---@field airJumpBelow? number Jumps again when it falls under this height.
---@field dashAfter? integer Ticks from the jump until it dashes, which it then does whenever it can.
---@field mantle? boolean
---@field tuckBelow? number Crouches when it falls under this height with no air jump left.

---@class Flight
---@field verdict? any What the judge said; nil if patience ran out.
---@field path { x: number, y: number }[] Distance and height from the end of the run-up on, a point for each tick.
---@field cues Cue[] The input, as the testing kit plays it.

---@class Piloting: Flight
---@field hero Character
---@field plan Plan
---@field jumpedAt? integer

---@param flight Piloting
---@param how "press"|"release"|"tap"
---@param action string
local function use(flight, how, action)
  local hero = flight.hero
  if how ~= "release" then
    hero.input:press(action)
  end
  if how ~= "press" then
    hero.input:release(action)
  end
  flight.cues[#flight.cues + 1] = { at = hero.sim.ticks / hero.sim.tickRate, [how] = action }
end

--- Whether the next tick is the last on which a jump off the ground works, or an edge guard lets it get no further.
---@param flight Piloting
---@return boolean
local function lastChance(flight)
  local hero = flight.hero
  if hero.settings.edgeGuard == "always" then
    return flight.path[#flight.path].x > 0
  end
  local state, dt = hero.state, hero.sim.dt
  local window = math.min(hero.settings.coyoteTime, flight.plan.lateBy or math.huge)
  return not state.grounded and state.time + 2 * dt - state.groundSince > window + dt / 1000
end

---@param flight Piloting
local function fly(flight)
  local hero, plan, state = flight.hero, flight.plan, flight.hero.state
  local falling = state.mode == "airborne" and state.motion.y <= 0
  if plan.airJumpBelow and falling and state.position.y < plan.airJumpBelow and Jump.available(hero) == "air" then
    use(flight, "release", "jump")
    use(flight, "press", "jump")
  elseif plan.dashAfter and hero.sim.ticks - flight.jumpedAt >= plan.dashAfter and state.mode == "airborne" then
    use(flight, "tap", "dash")
  end
  local isLastFall = falling and not (plan.airJumpBelow and Jump.available(hero) == "air")
  if plan.tuckBelow and isLastFall and state.position.y < plan.tuckBelow and not hero.input:isDown("crouch") then
    use(flight, "press", "crouch")
  end
end

---@param flight Piloting
local function steer(flight)
  local hero, plan = flight.hero, flight.plan
  if flight.jumpedAt then
    fly(flight)
  elseif plan.jump and (plan.jump ~= "late" or lastChance(flight)) then
    flight.jumpedAt = hero.sim.ticks
    use(flight, plan.jump == "tapped" and "tap" or "press", "jump")
  end
  if plan.mantle and hero.state.mode ~= "mantling" then
    use(flight, "tap", "traverse")
  end
end

--- Flies a plan among these bodies until `judge`, which is asked after each tick, gives anything but nil.
---@param bodies table[]
---@param plan Plan
---@param judge fun(state: CharacterState, hero: Character): any
---@return Flight
function Rig:attempt(bodies, plan, judge)
  return self:trial(bodies, function(hero)
    local flight = { hero = hero, plan = plan, path = {}, cues = { { at = 0, move = { 0, 1 } } } }
    local position, runUp = hero.state.position, plan.runUp
    hero.input:setMove(0, 1)
    if runUp.action then
      use(flight, "press", runUp.action)
    end
    for _ = 1, runUp.ticks do
      hero.sim:tick()
    end
    flight.path[1] = { x = -position.z - runUp.distance, y = position.y }
    while flight.verdict == nil and #flight.path <= self.patience do
      steer(flight)
      hero.sim:tick()
      flight.path[#flight.path + 1] = { x = -position.z - runUp.distance, y = position.y }
      flight.verdict = judge(hero.state, hero)
    end
    flight.cues[#flight.cues + 1] = { at = hero.sim.ticks / self.tickRate }
    return { verdict = flight.verdict, path = flight.path, cues = flight.cues }
  end)
end

return Rig
