local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Recording = require("characterController.recording")
local Simulation = require("characterController.simulation")
local Worlds = require("spec.fixtures.worlds")

describe("the events spawned and despawned", function()
  local sim, heard

  before_each(function()
    sim, heard = Simulation.new({ world = Worlds.of({ Bodies.floor() }) }), {}
    for name, sign in pairs({ spawned = "+", despawned = "-" }) do
      sim:on(name, function(event)
        assert.equal(event.id, event.character.id)
        heard[#heard + 1] = sign .. event.id
      end)
    end
  end)

  local function take()
    local text = table.concat(heard, " ")
    heard = {}
    return text
  end

  it("come at once outside a tick, muted or not", function()
    sim:spawn({ id = "a" })
    sim.muted = true
    sim:spawn({ id = "b", proxy = true })
    sim:despawn("a")
    assert.equal("+a +b -a", take())
  end)

  it("come at the end of a tick, even of one that fails", function()
    local hero = sim:spawn({ id = "hero" })
    hero:before("movement", function()
      sim:spawn({ id = "a" })
      sim:despawn("a")
      heard[#heard + 1] = "hook"
      error("boom")
    end)
    sim:afterTick(function()
      heard[#heard + 1] = "after"
    end)
    assert.has_error(function()
      sim:tick()
    end)
    assert.equal("+hero hook +a -a after", take())
  end)

  it("keep their order when a listener despawns", function()
    local order = {}
    sim:on("spawned", function(event)
      sim:despawn(event.id)
    end)
    for _, name in ipairs({ "spawned", "despawned" }) do
      sim:on(name, function()
        order[#order + 1] = name
      end)
    end
    assert.is_true(sim:spawn({ id = "a" }).despawned)
    assert.same({ "spawned", "despawned" }, order)
  end)

  it("do not come for a spawn that fails", function()
    sim:addMode({ name = "grounded", update = function() end, enter = error })
    assert.has_error(function()
      sim:spawn({ id = "a" })
    end)
    assert.same({ "", {} }, { take(), sim:getCharacters() })
  end)

  it("come from a restore once it is whole, and an error in one holds up no other", function()
    for _, id in ipairs({ "d", "c", "kept" }) do
      sim:spawn({ id = id, proxy = id == "d" })
    end
    local snapshot, hash, hashes = sim:snapshot(), sim:hash(), {}
    sim:despawn("c")
    sim:despawn("d")
    sim:spawn({ id = "b" })
    sim:spawn({ id = "d" })
    take()
    sim:on("despawned", function()
      hashes[#hashes + 1] = sim:hash()
      error("boom")
    end)
    Character.refuses(function()
      sim:restore(snapshot)
    end, "boom")
    assert.same({ "-b -d +c +d", { hash, hash } }, { take(), hashes })
  end)

  it("keep a game's models right through rollbacks", function()
    local models, snapshots = {}, {}
    sim:on("spawned", function(event)
      assert.is_nil(models[event.id])
      models[event.id] = event.character
    end)
    sim:on("despawned", function(event)
      assert.equal(models[event.id], event.character)
      models[event.id] = nil
    end)
    sim:beforeTick(function()
      snapshots[sim.ticks] = sim:snapshot()
      local id = "c" .. sim.ticks * 7 % 5
      if sim:get(id) then
        sim:despawn(id)
      else
        sim:spawn({ id = id, proxy = sim.ticks % 3 == 0 })
      end
    end)
    for round = 1, 40 do
      sim:tick()
      local back = math.min(round % 13, sim.ticks - 1) + 1
      sim:restore(snapshots[sim.ticks - back])
      sim:resimulate(back)
      local present = {}
      for _, character in ipairs(sim:getCharacters()) do
        present[character.id] = character
        assert.equal(character, models[character.id])
      end
      for id in pairs(models) do
        assert.truthy(present[id])
      end
    end
  end)

  it("let a listener's calls be recorded, and played once", function()
    sim:on("spawned", function(event)
      event.character:addVelocity(Character.vector(3, 0, 0))
    end)
    local recorder = Recording.record(sim)
    Character.wait(sim:spawn({ id = "a" }), 0.2)
    local recording = recorder:stop()
    assert.is_nil(recording:replay().difference)
    take()
    assert.is_nil(recording:replay({ sim = sim }).difference)
    assert.equal("-a +a", take())
  end)
end)
