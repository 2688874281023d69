--- Plays one attempt: a run-up at full tilt, then a jump and the abilities of a plan.
local Jump = require("characterController.movement.jump")

---@class Plan
---@field runUp RunUp
---@field jump? "tapped"|"held"|"late" At the end of the run-up, or on the last tick of coyote time.
---@field lateBy? number Seconds off the edge after which a late jump waits no longer.
---@field airJumpBelow? number Jumps again when it falls under this height.
---@field dashAfter? integer Ticks from the jump until it dashes, which it then does whenever it can.
---@field mantle? boolean

---@class Flight
---@field verdict? any What the judge said; nil if patience ran out.
---@field path { x: number, y: number }[] Distance and height from the end of the run-up on, a point for each tick.
---@field cues Cue[] The input, as the testing kit plays it.

local Pilot = {}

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

--- Whether the next tick is the last on which a jump off the ground works.
---@param hero Character
---@param lateBy? number
---@return boolean
local function lastChance(hero, lateBy)
  local state, dt = hero.state, hero.sim.dt
  local window = math.min(hero.settings.coyoteTime, lateBy or math.huge)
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
end

---@param flight Piloting
local function steer(flight)
  local hero, plan = flight.hero, flight.plan
  if flight.jumpedAt then
    fly(flight)
  elseif plan.jump and (plan.jump ~= "late" or lastChance(hero, plan.lateBy)) then
    flight.jumpedAt = hero.sim.ticks
    use(flight, plan.jump == "tapped" and "tap" or "press", "jump")
  end
  if plan.mantle and hero.state.mode ~= "mantling" then
    use(flight, "tap", "traverse")
  end
end

--- Flies a plan among these bodies until `judge`, which is asked after each tick, gives anything but nil.
---@param rig Rig
---@param bodies table[]
---@param plan Plan
---@param judge fun(state: CharacterState, hero: Character): any
---@return Flight
function Pilot.attempt(rig, bodies, plan, judge)
  return rig:trial(bodies, function(hero)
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
    while flight.verdict == nil and #flight.path <= rig.patience do
      steer(flight)
      hero.sim:tick()
      flight.path[#flight.path + 1] = { x = -position.z - runUp.distance, y = position.y }
      flight.verdict = judge(hero.state, hero)
    end
    flight.cues[#flight.cues + 1] = { at = hero.sim.ticks / rig.tickRate }
    return { verdict = flight.verdict, path = flight.path, cues = flight.cues }
  end)
end

return Pilot
