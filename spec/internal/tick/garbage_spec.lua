local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Garbage = require("spec.fixtures.garbage")

local block, floor, vector = Bodies.block, Bodies.floor, Character.vector

local WALL = block("wall", { 0.4, 0, -50 }, { 1, 3, 50 })

-- The log of events grows for 10 seconds, and for as long again until it has room to spare.
local UNTIL_LOG_IS_FULL = 2400

local function idle() end

local function tiles(drop)
  local list = {}
  for i = 0, 40 do
    list[i + 1] = block("tile" .. i, { -2, -1, -i - 0.5 }, { 2, -drop * (i % 2), 0.5 - i })
  end
  return list
end

local function belt()
  return floor(100, { surface = { conveyor = vector(1, 0, 0) } })
end

local function fly(hero)
  hero:setMode("flying")
end

-- By default the character runs to and fro on a wide floor. A `mode` is the one that it must end in.
local CASES = {
  walking = { mode = "grounded" },
  standing = { move = { 0, 0 } },
  crouching = { hold = "crouch", tuning = { groundModel = "friction" } },
  ["turning its view and its body"] = {
    tuning = { facing = "move" },
    each = function(hero)
      hero.input:look(1)
    end,
  },
  falling = { y = 900, tuning = { airModel = "strafe" }, mode = "airborne" },
  ["running along a wall"] = { bodies = { floor(), WALL }, move = { 0.5, 0.5 } },
  ["running into a corner"] = {
    bodies = { floor(), WALL, block("end", { -9, 0, -2 }, { 9, 3, -1 }) },
    move = { 0.5, 0.5 },
  },
  ["on a mesh"] = { bodies = { Bodies.toMesh(floor()) } },
  ["crossing from body to body"] = { bodies = tiles(0), warmUps = UNTIL_LOG_IS_FULL },
  ["going up and down steps"] = { bodies = tiles(0.2), warmUps = UNTIL_LOG_IS_FULL },
  ["on a belt"] = { bodies = { belt() } },
  ["on a platform"] = {
    bodies = { floor(100, { motion = "kinematic" }) },
    start = function(hero)
      hero.sim.world:setVelocity("floor", vector(1, 0.2, 0))
    end,
  },
  ["in a volume"] = {
    bodies = { floor(), Bodies.sensor("mud", { -50, -1, -50 }, { 50, 5, 50 }, { speedMultiplier = 0.5 }) },
  },
  swimming = {
    bodies = { Bodies.sensor("pool", { -50, -50, -50 }, { 50, 5, 50 }, { swim = true }) },
    tuning = { swim = {} },
    mode = "swimming",
  },
  ["swimming along a wall and the bottom"] = {
    bodies = { floor(), WALL, Bodies.sensor("pool", { -50, -50, -50 }, { 50, 5, 50 }, { swim = true }) },
    tuning = { swim = {} },
    move = { 0.5, 0.5 },
    hold = "crouch",
    mode = "swimming",
  },
  climbing = {
    bodies = {
      floor(),
      block("tower", { 0.4, 0, -2 }, { 1, 50, 2 }),
      Bodies.sensor("ladder", { -0.2, 0, -1 }, { 0.4, 50, 1 }, { climb = true }),
    },
    tuning = { climb = {} },
    move = { 1, 0 },
    mode = "climbing",
  },
  mantling = {
    bodies = { floor(), block("ledge", { 0.4, 0, -2 }, { 3, 1, 2 }) },
    tuning = { mantle = { duration = 10 } },
    move = { 1, 0 },
    hold = "traverse",
    mode = "mantling",
  },
  flying = { y = 5, tuning = { fly = {} }, start = fly, mode = "flying" },
  ["flying along a ceiling"] = {
    bodies = { block("roof", { -50, 7, -50 }, { 50, 8, 50 }) },
    y = 5,
    tuning = { fly = {} },
    hold = "ascend",
    warmUps = UNTIL_LOG_IS_FULL,
    start = fly,
  },
  ["with abilities that nobody presses"] = { tuning = { dash = {}, mantle = {}, wallKick = {} } },
  ["with hooks, and a listener for another event"] = {
    bodies = tiles(0.2),
    warmUps = UNTIL_LOG_IS_FULL,
    start = function(hero)
      hero:before("readInput", idle)
      hero.sim:after("movement", idle)
      hero.sim:afterTick(idle)
      hero.sim:on("bonked", idle)
    end,
  },
}

describe("a steady tick makes no garbage", function()
  for what, case in pairs(CASES) do
    it(what, function()
      local hero =
        Character.among(case.bodies or { floor() }, { position = vector(0, case.y or 0, 0), tuning = case.tuning })
      local move, each = case.move or { 0, 1 }, case.each or idle
      local start = case.start or idle
      start(hero)
      if case.hold then
        hero.input:press(case.hold)
      end
      local bytes = Garbage.perCall(function()
        local way = hero.sim.ticks % 480 < 240 and 1 or -1
        hero.input:setMove(move[1], way * move[2])
        each(hero)
        hero.sim:advance(1 / 60)
      end, case.warmUps or 120, 110)
      assert.equal(0, bytes)
      assert.equal(case.mode or hero.mode, hero.mode)
    end)
  end
end)
