local Bodies = require("spec.fixtures.bodies")
local Expect = require("spec.fixtures.expect")
local Moves = require("spec.fixtures.moves")
local Probe = require("characterController.movement.probe")
local Random = require("spec.fuzz.random")
local Recording = require("characterController.recording")
local Shapes = require("characterController.testing.shapes")
local Shell = require("spec.fixtures.shell")
local Space = require("spec.fixtures.space")

local vector = Space.vector

--- A walled yard with something for each move.
local YARD = {
  tuning = { preset = "platformer" },
  bodies = {
    Bodies.floor(),
    Bodies.block("north", { -12, 0, -12 }, { 12, 30, -10 }),
    Bodies.block("south", { -12, 0, 10 }, { 12, 30, 12 }),
    Bodies.block("west", { -12, 0, -12 }, { -10, 30, 12 }),
    Bodies.block("east", { 10, 0, -12 }, { 12, 30, 12 }),
    Bodies.block("ledge", { -10, 0, -10 }, { -4, 3.2, 2 }),
    Bodies.block("beam", { 2, 0.8, 5 }, { 8, 3, 6 }),
    Shapes.ramp("hill", { top = { 7, 3, -10 }, height = 3, width = 6, angle = 25 }),
    Moves.rail("rail", vector(2, 0.6, 4), vector(0, 1, -9)),
    Moves.anchor("anchor", vector(0, 7, 0)),
    Bodies.ball({ id = "dummy", position = vector(-4, 1, 6), group = Moves.TARGET }),
  },
}

local ACTIONS = { "jump", "jump", "jump", "crouch", "dash", "traverse", "grab", "pound", "roll", "lunge" }

local function playAtRandom(hero, random, rate)
  if random:chance(2 / rate) then
    local stick = Space.along(random:between(0, 360), 1)
    hero.input:setMove(stick.x, stick.z)
  end
  if random:chance(4 / rate) then
    hero.input:press(random:pick(ACTIONS))
  end
  for _, action in ipairs(ACTIONS) do
    if random:chance(2 / rate) then
      hero.input:release(action)
    end
  end
  if random:chance(0.1 / rate) then
    hero:addVelocity(Space.along(random:between(0, 360), 8))
  end
end

describe("the eight moves together", function()
  for _, rate in ipairs(Moves.RATES) do
    it(("all start and end in random play, and never enter a solid, at %d Hz"):format(rate), function()
      local hero, random, left = Moves.spawn(YARD, rate), Random.new(rate), {}
      hero:on("modeChanged", function(event)
        left[event.from] = true
      end)
      for _ = 1, 240 * rate do
        playAtRandom(hero, random, rate)
        hero.sim:tick()
        local overlap = Probe.overlap(hero, hero.position)
        Expect.atMost("the depth in a solid", overlap and overlap.id ~= "rail" and overlap.distance or 0, 0.011)
        Expect.atMost("the speed", hero.stats.speed, 80)
      end
      for mode in pairs(Moves.KEYS) do
        assert.is_true(left[mode], mode)
      end
    end)
  end

  it("replay bit for bit from a recording", function()
    local hero, random = Moves.spawn(YARD, 30), Random.new(30)
    local recorder = Recording.record(hero.sim)
    for _ = 1, 120 * 30 do
      playAtRandom(hero, random, 30)
      hero.sim:tick()
    end
    assert.is_nil(recorder:stop():replay({ setup = Moves.addTo }).difference)
  end)

  it("each get their turn in examples/moves/main.lua", function()
    local run = Shell.lua("examples/moves/main.lua")
    assert.equal(0, run.status, run.errors)
    for mode in pairs(Moves.KEYS) do
      Expect.atLeast(mode, tonumber(run.output:match(mode .. " +[%d.]+ s, +([%d.]+) m")), 3)
    end
  end)
end)
