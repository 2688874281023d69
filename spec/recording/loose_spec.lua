local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Data = require("characterController.internal.base.data")
local Loose = require("spec.fixtures.loose")
local Random = require("spec.fuzz.random")
local Recordings = require("spec.fixtures.recordings")
local FirstFormat = require("spec.fixtures.first_format")
local Worlds = require("spec.fixtures.worlds")
local cc = require("characterController")

local body, position, vec = Loose.body, Loose.position, Loose.vec

--- One character is about to push a row of crates into a stack, and another stands on a plank that lies on two more.
--- Every shape rains on them, and a deck carries a barrel away.
local function yard(rate, reversed)
  local bodies = {
    Loose.grid(20, 2),
    Bodies.box("deck", vec(3, 0.2, 3), vec(8, 0.2, 0), { motion = "kinematic" }),
    body("barrel", { id = "cargo", position = vec(8, 0.75, 0), linearDamping = 0.1, rollingFriction = 0.05 }),
    body("plank", { id = "bridge", position = vec(-5, 1.015, 0) }),
  }
  for i = 1, 2 do
    table.insert(bodies, body("crate", { id = "pier" .. i, position = vec(-7.4 + 1.6 * i, 0.5, 0) }))
  end
  for i = 1, 5 do
    local at = vec(0.05 * i, 0.5 + math.max(i - 3, 0), -1.2 * math.min(i, 3))
    table.insert(bodies, body("crate", { id = "crate" .. i, mass = 5, position = at }))
  end
  for i, shape in ipairs(Data.sortedKeys(Loose.SHAPES)) do
    local at = vec(2 * math.sin(i), 3 + i, -4 + 2 * math.cos(3 * i))
    table.insert(bodies, body(shape, { id = shape, position = at, rotation = Loose.turn("x", 20 * i) }))
  end
  local world = Worlds.of({})
  for i = 1, #bodies do
    world:add(bodies[reversed and #bodies + 1 - i or i])
  end
  world:setVelocity("deck", vec(0.5, 0, 0), vec(0, 10, 0))
  local sim = cc.Simulation.new({ world = world, tickRate = rate })
  sim:spawn({ id = "pusher" }).input:setMove(0, 1)
  sim:spawn({ id = "stander", position = vec(-5, 1.03, 0) })
  return sim
end

local function after(sim, seconds)
  sim:resimulate(math.floor(seconds * sim.tickRate + 0.5))
  return sim
end

for _, rate in ipairs(Character.RATES) do
  describe("loose bodies at " .. rate .. " Hz", function()
    it("go on from any restore as if there had been none", function()
      local sim, random, hashes, snapshots = yard(rate), Random.new(rate), {}, {}
      for tick = 1, 4 * rate do
        sim:tick()
        hashes[tick], snapshots[tick] = sim:hash(), sim:snapshot()
      end
      assert.is_true(position(sim.world, "crate1").z < -2)
      for _, other in ipairs({ sim, yard(rate, true) }) do
        for _ = 1, 20 do
          local tick = random:integer(1, 4 * rate - 8)
          other:restore(snapshots[tick])
          other:resimulate(8)
          assert.equal(hashes[tick + 8], other:hash(), tick)
        end
      end
    end)

    it("replay exactly from a recording that begins in mid-push", function()
      local sim = after(yard(rate), 0.7)
      local recorder = cc.Recording.record(sim)
      after(sim, 1).world:add(body("ball", { angularDamping = 1, position = vec(-5, 4, 0.1) }))
      after(sim, 1)
      local recording = recorder:stop()
      Recordings.replayExactly(recording, sim)
      local hash = sim:hash()
      assert.equal(hash, recording:replay({ sim = sim }).sim:hash())
    end)

    it("replay exactly from a history", function()
      local sim = yard(rate)
      local history = cc.Recording.history(sim, { seconds = 1 })
      Recordings.run(sim, math.floor(2.7 * rate))
      assert.is_nil(history:rerun().difference)
      Recordings.replayExactly(history:getRecording(), sim)
    end)
  end)
end

describe("a sleeping stack", function()
  local sim, world, snapshot

  local function poses()
    return { { world:getTransform("low") }, { world:getTransform("it") }, { world:getVelocity("it") } }
  end

  before_each(function()
    local low = body("crate", { id = "low", position = vec(9, 0.5, 0) })
    world = Worlds.of({ Bodies.floor(), low, body("barrel", { position = vec(9.1, 1.5, 0) }) })
    sim = cc.Simulation.new({ world = world })
    snapshot = after(sim, 2):snapshot()
  end)

  it("is put back asleep and unchanged, also after it was knocked over", function()
    local before, hash = poses(), after(sim, 0.5):hash()
    world:setVelocity("low", vec(9, 0, 0))
    after(sim, 1):restore(snapshot)
    assert.equal(hash, after(sim, 0.5):hash())
    assert.same(before, poses())
  end)

  it("wakes after a restore if its floor has gone since", function()
    world:remove("floor")
    after(sim, 1):restore(snapshot)
    assert.near(1.45 - 10, position(after(sim, 1).world).y, 0.2)
  end)

  it("lets a body fall that was put on it after the snapshot, and does not roll back", function()
    world:setTransform("it", vec(20, 0.45, 0))
    world:add(body("can", { id = "late", position = vec(20, 0.96, 0), rollback = false }))
    after(sim, 2):restore(snapshot)
    assert.near(0.05, position(after(sim, 2).world, "late").y, 0.02)
  end)

  it("falls asleep under a character, and stays so", function()
    sim:spawn({ position = vec(9.1, 1.9, 0) })
    after(sim, 3)
    local before = poses()
    after(sim, 2)
    assert.same(before, poses())
  end)

  local function withMemory(memory)
    return FirstFormat.snapshot(sim, function(saved)
      for i, number in ipairs(memory) do
        saved[41 + i] = number
      end
    end)
  end

  it("stands after a snapshot without the engine's memory, as the first release made them", function()
    sim:restore(withMemory({}))
    assert.near(1.45, position(after(sim, 2).world).y, 0.001)
  end)

  it("takes any finite memory, and refuses another or too much", function()
    local memory = {}
    for i = 1, 327 do
      memory[i] = (-1) ^ i * 1e300
    end
    sim:restore(withMemory(memory))
    assert.near(1.45, position(after(sim, 2).world).y, 0.001)
    memory[328] = 0
    for message, bad in pairs({ ["memory: expected a finite number"] = { "x" }, ["length of its memory"] = memory }) do
      assert.error_matches(function()
        sim:restore(withMemory(bad))
      end, message)
    end
  end)
end)
