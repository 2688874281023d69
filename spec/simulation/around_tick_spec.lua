local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Recording = require("characterController.recording")

describe("a function of beforeTick or afterTick", function()
  local hero, sim

  before_each(function()
    hero = Character.among({ Bodies.floor() })
    sim = hero.sim
    sim:spawn({ position = Character.vector(5, 0, 0) })
  end)

  it("runs once a tick, outside its hooks and events, and in muted ticks too", function()
    local log = {}
    local function noting(what)
      return function()
        log[#log + 1] = what .. sim.ticks
      end
    end
    sim:afterTick(noting("after"))
    sim:beforeTick(noting("before"))
    hero:before("readInput", noting("hook"))
    hero:on("jumped", noting("event"))
    hero.input:press("jump")
    sim:tick()
    sim:resimulate(1)
    assert.equal("before0 hook1 event1 after1 before1 hook2 after2", table.concat(log, " "))
  end)

  it("gets the simulation, and may take a snapshot of it", function()
    local snapshots = {}
    for _, side in ipairs({ "beforeTick", "afterTick" }) do
      sim[side](sim, function(given)
        snapshots[#snapshots + 1] = given:snapshot()
      end)
    end
    local first = sim:snapshot()
    sim:tick()
    assert.same({ first, sim:snapshot() }, snapshots)
  end)

  it("can remove itself", function()
    local calls, remove = 0, nil
    remove = sim:afterTick(function()
      calls = calls + 1
      remove()
    end)
    sim:resimulate(3)
    assert.equal(1, calls)
  end)

  it("that fails holds up neither the tick nor the others", function()
    local reached = false
    sim:beforeTick(function()
      error("slip")
    end)
    sim:afterTick(function()
      reached = true
    end)
    assert.matches("slip", select(2, pcall(sim.tick, sim)))
    assert.same({ 1, true }, { sim.ticks, reached })
  end)

  it("can run neither a tick nor a replay, and is told so before anything changes", function()
    local recorder = Recording.record(sim)
    sim:resimulate(2)
    local recording = recorder:stop()
    for _, call in ipairs({
      sim.tick,
      function()
        recording:replay({ sim = sim })
      end,
    }) do
      local remove, ticks = sim:afterTick(call), sim.ticks
      assert.matches("beforeTick or afterTick cannot run", select(2, pcall(sim.tick, sim)))
      assert.equal(ticks + 1, sim.ticks)
      remove()
    end
  end)
end)
