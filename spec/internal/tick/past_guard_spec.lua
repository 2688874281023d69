local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Recording = require("characterController.recording")
local Simulation = require("characterController.simulation")
local Worlds = require("spec.fixtures.worlds")

local vector, refuses = Character.vector, Character.refuses

describe("while the world shows its past,", function()
  local sim, hero, others, command

  before_each(function()
    sim = Simulation.new({ world = Worlds.of({ Bodies.floor() }), rewind = 0.5 })
    hero = sim:spawn({ id = "hero" })
    local second = Simulation.new({ world = sim.world })
    others = { sim:spawn({ id = "bot", position = vector(5, 0, 0) }), second:spawn({ position = vector(9, 0, 0) }) }
    hero.input:setLook(70)
    command = hero.input:capture()
    for _, other in ipairs(others) do
      other.input:press("run")
      other.input:setLook(12.3456)
    end
    sim:advance(0.1)
    second:tick()
  end)

  -- stylua: ignore
  local CHANGES = {
    setMove = function(other) other.input:setMove(1, 0) end,
    setWorldMove = function(other) other.input:setWorldMove(1, 0) end,
    press = function(other) other.input:press("jump") end,
    release = function(other) other.input:release("run") end,
    setLook = function(other) other.input:setLook(90) end,
    look = function(other) other.input:look(90) end,
    consume = function(other) other.input:consume("run") end,
    apply = function(other) other.input:apply(command) end,
    capture = function(other) assert.is_string(other.input:capture()) end,
    setModeData = function(other) other:setModeData("score", { points = 1 }) end,
    addVelocity = function(other) other:addVelocity(vector(0, 5, 0)) end,
  }

  for name, change in pairs(CHANGES) do
    it(name .. " is refused by rewind, and dropped by another's replay, in any simulation", function()
      for _, other in ipairs(others) do
        local state = other:saveState()
        local function run()
          change(other)
        end
        refuses(function()
          sim:rewind(3, run)
        end, "rewound")
        hero:resimulate(2, run)
        assert.equal(state, other:saveState())
        run()
        assert.not_equal(state, other:saveState())
      end
    end)
  end

  it("input can be read, and a prediction's written", function()
    sim:rewind(3, function()
      assert.is_true(others[1].input:isDown("run"))
      assert.is_true(hero:predict(0.2, { worldMove = { 1, 0 } }).position.x > 0)
    end)
  end)

  -- stylua: ignore
  local SET_UP = {
    setJump = function() sim:setJump(nil) end,
    setDetector = function() sim:setDetector(nil) end,
    watchMode = function() sim:watchMode("examples/moves/rolling.lua") end,
    watchJump = function() sim:watchJump("lua/characterController/movement/jump.lua") end,
    watchLevel = function() sim:watchLevel("level.obj") end,
    watchTuning = function() hero:watchTuning("tuning.lua") end,
    record = function() Recording.record(sim) end,
  }

  for name, call in pairs(SET_UP) do
    it(name .. " is refused", function()
      refuses(function()
        sim:rewind(3, call)
      end, "rewind")
      refuses(function()
        hero:resimulate(1, call)
      end, "resimulate")
    end)
  end
end)
