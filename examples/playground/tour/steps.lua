--- What the tour does at each station, by its name.
local Pilot = require("bots.pilot")
local Routes = require("bots.routes")

local PAUSE = { seconds = 0.5 }
local HOP = { hold = { "jump" }, seconds = 0.7 }
local RUN, JUMP, LEAP = { "run" }, { "jump" }, { "run", "jump" }

---@param hero Character
---@return boolean
local function liftIsDown(hero)
  return hero.sim.world:getTransform("lift").y < -1.999
end

---@param height number
---@return fun(hero: Character): boolean
local function standsAbove(height)
  return function(hero)
    return hero.grounded and hero.position.y > height
  end
end

--- Crosses the shaft, and kicks off each wall as it gets there.
---@param hero Character
local function kickAcross(hero)
  local side = hero.velocity.x < -0.01 and -1 or hero.velocity.x > 0.01 and 1 or hero.position.x < -13 and -1 or 1
  Pilot.steer(hero, -13 + 3 * side, -12.5)
  local belowRim, atWall = hero.position.y < 3.5, (hero.position.x + 13) * side > 0.95 - hero.radius
  if belowRim and (hero.grounded or atWall) then
    hero.input:release("jump")
    hero.input:press("jump")
  end
end

---@param action string
---@param to number[]?
---@return Step
local function tap(action, to)
  return { to = to, hold = { action }, seconds = 0.05 }
end

---@param mode string
---@return fun(hero: Character): boolean
local function isIn(mode)
  return function(hero)
    return hero.mode == mode
  end
end

---@param hero Character
---@return boolean
local function hasLanded(hero)
  return hero.grounded and hero.stats.timeGrounded < 0.05
end

---@param z number
---@return fun(hero: Character): boolean
local function isNorthOf(z)
  return function(hero)
    return hero.position.z < z
  end
end

--- Goes right along the side-scrolling stretch, as far as an x.
---@param x number
---@param hold string[]?
---@return Step
local function rightTo(x, hold)
  return {
    hold = hold,
    seconds = 3,
    act = function(hero)
      hero.input:setMove(1, 0)
    end,
    done = function(hero)
      return hero.position.x > x
    end,
  }
end

---@type table<string, Route>
return {
  lowKerb = { { to = { -3.5, 2.5 } } },
  highKerb = { { to = { -6.5, 2.5 }, seconds = 1.2 } },
  sphere = { { to = { -3.9, -1 } }, { to = { -6, -1 }, hold = { "jump" } }, PAUSE, { to = { -9, -1 } } },
  ramp30 = { { to = { -4.5, -12 } }, PAUSE },
  ramp60 = { { to = { 4.5, -12 }, seconds = 1.4 }, { to = { 4.5, -12 }, hold = { "jump" }, seconds = 1.4 } },
  stairs = { { to = { 0, -12 } }, PAUSE },
  tunnel = { { to = { -11.2, 2 } }, { to = { -16.6, 2 }, hold = { "crouch" } }, PAUSE },
  wedge = { { to = { -17, 8 }, seconds = 2 }, { to = { -11, 8 } } },
  gaps = Routes.gaps(-20),
  crates = { { to = { -7, 11 }, seconds = 2.5 }, { to = { -5, 11.8 } }, { to = { -5, 16 }, seconds = 1 } },
  conveyor = { { to = { 13.2, 3 } }, { seconds = 2 } },
  ice = { { to = { 13, 10 } }, { seconds = 1.5 } },
  turntable = { { to = { 13.5, -3 } }, { seconds = 3 } },
  lift = { { done = liftIsDown }, { to = { 11, -10.5 } }, { done = standsAbove(3.99) }, { to = { 11, -13.5 } }, PAUSE },
  pool = {
    { to = { 5, 3 }, hold = { "ascend" } },
    { seconds = 1.5 },
    { to = { 5, 0 } },
    { to = { 5, -2.2 }, hold = { "jump", "ascend" }, seconds = 4 },
    PAUSE,
  },
  ladder = { { to = { 15, -13.5 }, seconds = 6 }, PAUSE },
  ledge = {
    { to = { -11.65, -4.5 } },
    { to = { -14, -4.5 }, hold = { "traverse" }, seconds = 2 },
    PAUSE,
  },
  shaft = {
    { to = { -13, -12.5 } },
    { act = kickAcross, hold = { "jump" }, done = standsAbove(3.99), seconds = 6 },
    PAUSE,
  },
  park = { { to = { 27, 14 }, hold = RUN, seconds = 4 } },
  wallRun = {
    view = -25,
    { to = { 30.2, 1.2 }, hold = RUN, seconds = 3 },
    { to = { 33, -6 }, hold = LEAP, done = isIn("wallRunning"), seconds = 1 },
    { to = { 31, -11 }, hold = RUN, done = hasLanded, seconds = 2 },
    PAUSE,
  },
  hang = {
    view = -30,
    { to = { 37, 1.6 }, seconds = 3 },
    { to = { 37, -2 }, hold = JUMP, done = isIn("hanging"), seconds = 1.5 },
    PAUSE,
    { to = { 40, 1.3 }, seconds = 3 },
    tap("traverse"),
    { done = hasLanded, seconds = 2 },
    PAUSE,
  },
  slide = {
    view = -130,
    { to = { 47, -13 }, hold = RUN, seconds = 2 },
    { to = { 47, 6 }, hold = { "run", "crouch" }, seconds = 4 },
    PAUSE,
  },
  swing = {
    view = -28,
    { to = { 56, 2.2 }, hold = RUN, seconds = 3 },
    { to = { 56, -12 }, hold = LEAP, seconds = 0.3 },
    tap("grab", { 56, -12 }),
    { to = { 56, -12 }, done = isNorthOf(-6), seconds = 3 },
    { to = { 56, -12 }, hold = JUMP, done = hasLanded, seconds = 2 },
    PAUSE,
  },
  grind = {
    view = -138,
    { to = { 64, 3.2 }, seconds = 3 },
    { to = { 64, -4 }, hold = JUMP, done = isIn("grinding"), seconds = 1.5 },
    { done = hasLanded, seconds = 4 },
    PAUSE,
  },
  rampLaunch = { view = -50, { to = { 72, -7 }, hold = RUN, seconds = 4 }, PAUSE },
  springs = {
    view = -35,
    { to = { 29, 27 }, seconds = 2 },
    { seconds = 0.3 },
    { to = { 29, 23.5 }, seconds = 3 },
    PAUSE,
  },
  launch = {
    view = -50,
    { to = { 37, 30 }, done = isIn("airborne"), seconds = 2 },
    { done = hasLanded, seconds = 3 },
    PAUSE,
  },
  oneWay = {
    view = -20,
    { to = { 45, 26 }, seconds = 2 },
    HOP,
    HOP,
    HOP,
    { to = { 43.5, 26 }, seconds = 1 },
    tap("crouch"),
    { seconds = 0.7 },
  },
  edgeGuard = {
    view = -30,
    { to = { 53, 26 }, seconds = 3 },
    { to = { 53, 20 }, seconds = 1.2 },
    { to = { 58, 20 }, seconds = 2 },
    PAUSE,
  },
  portal = {
    view = -25,
    {
      to = { 63, 20 },
      hold = RUN,
      done = function(hero)
        return hero.position.y > 2
      end,
      seconds = 3,
    },
    { done = hasLanded, seconds = 2 },
    PAUSE,
  },
  bumper = { view = -20, { to = { 74, 26.5 }, seconds = 2 }, { done = hasLanded, seconds = 5 }, PAUSE },
  pound = {
    view = -140,
    { to = { 83, 27 }, seconds = 2 },
    { hold = JUMP, seconds = 0.33 },
    tap("pound"),
    { seconds = 1.5 },
  },
  roll = {
    view = -55,
    { to = { 90, 27.5 }, seconds = 2 },
    tap("roll", { 90, 20 }),
    { to = { 90, 22 }, seconds = 2 },
    PAUSE,
  },
  lunge = {
    view = -30,
    { to = { 97, 31 }, seconds = 1 },
    tap("lunge", { 97, 25 }),
    { seconds = 0.8 },
    tap("lunge", { 101, 21 }),
    { seconds = 1 },
  },
  sideScroll = {
    rightTo(86.2),
    rightTo(88, JUMP),
    rightTo(89.6),
    rightTo(95),
    rightTo(101.9),
    PAUSE,
  },
}
