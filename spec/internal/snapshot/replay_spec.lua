local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local ScriptedGame = require("spec.fixtures.scripted_game")
local Shell = require("spec.fixtures.shell")

local vector = Character.vector

local function read(path)
  local file = assert(io.open(path, "rb"))
  local bytes = file:read("a")
  file:close()
  return bytes
end

describe("a replay", function()
  it("gives the same hashes in any order of adding bodies and characters", function()
    local function trail(order)
      local sim, hashes = ScriptedGame.new(order), {}
      for i = 1, 6 do
        hashes[i] = ScriptedGame.run(sim, 500):hash()
      end
      return hashes
    end
    local wanted = trail()
    for order = 1, 4 do
      assert.same(wanted, trail(order))
    end
  end)

  it("goes on from a snapshot in another process, which has spawned nobody", function()
    local sim = ScriptedGame.run(ScriptedGame.new(), 700)
    local folder, remove = Shell.folder({ saved = sim:snapshot() })
    finally(remove)
    local run = Shell.lua("spec/internal/snapshot/golden.lua", folder .. "/saved")
    assert.equal(ScriptedGame.run(sim, 500):hash(), run.output, run.errors)
  end)

  it("is bit-exact after each of 10,000 random rollbacks", function()
    local sim, snapshots, hashes, seen, TICKS = ScriptedGame.new(), {}, {}, {}, 4000
    -- Snapshots are taken both before and after a tick's input, so that queued presses and courses are in some.
    for tick = 1, TICKS do
      snapshots[tick] = tick % 2 == 0 and sim:snapshot()
      ScriptedGame.drive(sim, tick)
      snapshots[tick] = snapshots[tick] or sim:snapshot()
      sim:tick()
      hashes[tick] = sim:hash()
      for _, hero in ipairs(sim:getCharacters()) do
        seen[hero.mode], seen[hero.support or ""] = true, true
      end
    end
    for name in ("dashing mantling swimming climbing sliding lift turntable belt"):gmatch("%S+") do
      assert.is_true(seen[name], "the game never reached " .. name)
    end
    for rollback = 1, 10000 do
      local first = 1 + math.floor(ScriptedGame.noise(rollback, 1) * (TICKS - 8))
      sim:restore(snapshots[first])
      for tick = first, first + math.floor(ScriptedGame.noise(rollback, 2) * 8) do
        if tick > first or tick % 2 == 0 then
          ScriptedGame.drive(sim, tick)
        end
        sim:tick()
      end
      if sim:hash() ~= hashes[sim.ticks] then
        error(("rollback %d, to before tick %d, differs at tick %d"):format(rollback, first, sim.ticks))
      end
    end
  end)

  it("starts from a stored snapshot of version 1", function()
    local sim = ScriptedGame.empty()
    sim:restore(read("spec/internal/snapshot/version1.snapshot"))
    assert.same({ 700, 4 }, { sim.ticks, #sim:getCharacters() })
    assert.same({ 7, "toggle" }, { sim:get("ann").tuning.wallKick.pushSpeed, sim:get("Bob").tuning.crouchMode })
    assert.near(1.5575097471, sim:get("ann").position.x, 1e-9)
    assert.equal(760, ScriptedGame.run(sim, 60).ticks)
  end)

  it("goes on from the bodies of version 1 as the release that stored them did", function()
    local function crate(id, z)
      return Bodies.box(id, vector(1, 1, 1), vector(-9, 0.5, z), { motion = "dynamic" })
    end
    local deck = Bodies.box(nil, vector(4, 1, 4), vector(0, 2, 0), { motion = "kinematic" })
    local hero = Character.among({ Bodies.floor(), deck, crate("sleeper", 0), crate("slider", 9) }, { id = "hero" })
    local sim, world = hero.sim, hero.sim.world
    sim:restore(read("spec/internal/snapshot/version1_bodies.snapshot"))
    sim:resimulate(20)
    assert.equal("#1", hero.support)
    assert.near(0.5, world:getTransform("sleeper").y, 1e-6)
    assert.near(2.1000000000000001, hero.position.x, 1e-9)
    assert.near(-7.784722222219405, world:getTransform("slider").x, 0.01)
  end)
end)

describe("a hash", function()
  local function hashWith(zero, nan)
    local surface, user = { conveyor = vector(zero, 0, 1) }, { zero }
    local deck = Bodies.box("deck", vector(4, 1, 4), vector(zero, -0.5, 0), { surface = surface, user = user })
    deck.motion, deck.rotation = "kinematic", { x = zero, y = 0, z = 0, w = 1 }
    local hero = Character.among({ deck }, { id = "hero", tuning = { user = user } })
    hero.sim.world:setVelocity("deck", vector(zero, 0, 0), vector(0, zero, 0))
    hero:setModeData("game", { zero, nan })
    return hero.sim:hash()
  end

  it("leaves out the signs of zeros and NaNs, which differ between Luas and processors", function()
    local nan = math.huge - math.huge
    assert.equal(hashWith(0, nan), hashWith(1 / -math.huge, -nan))
    assert.not_equal(hashWith(0, nan), hashWith(5e-324, nan))
    assert.not_equal(hashWith(0, nan), hashWith(0, math.huge))
  end)
end)

describe("a replay with dynamic bodies", function()
  local IDS = { "a", "b", "c", "top" }

  --- A character that pushes a row of crates, the last with another on it.
  local function pushing(reversed)
    local sim = ScriptedGame.empty()
    for n = 1, #IDS do
      local i = reversed and #IDS + 1 - n or n
      local position = vector(20, i == 4 and 1.5 or 0.5, -1.2 * math.min(i, 3))
      sim.world:add(Bodies.box(IDS[i], vector(1, 1, 1), position, { motion = "dynamic", mass = 5 }))
    end
    sim:spawn({ id = "hero", position = vector(20, 0, 0) }).input:setMove(0, 1)
    sim:resimulate(40)
    return sim
  end

  local function after(sim, ticks, snapshot)
    if snapshot then
      sim:restore(snapshot)
    end
    sim:resimulate(ticks)
    return sim:hash(), (sim.world:getTransform("c"))
  end

  it("is the same after every restore of one snapshot, in any world", function()
    local sim = pushing()
    local snapshot = sim:snapshot()
    local hash = after(sim, 120, snapshot)
    assert.equal(hash, (after(sim, 120, snapshot)))
    assert.equal(hash, (after(pushing(true), 120, snapshot)))
  end)

  it("stays near the run that was never restored", function()
    for ticks, tolerance in pairs({ [8] = 0.001, [60] = 0.01 }) do
      local sim = pushing()
      local snapshot, start = sim:snapshot(), sim.world:getTransform("c")
      local _, first = after(sim, ticks)
      local _, second = after(sim, ticks, snapshot)
      local gap = math.sqrt((first.x - second.x) ^ 2 + (first.y - second.y) ^ 2 + (first.z - second.z) ^ 2)
      assert.is_true(start.z - first.z > 0.05)
      assert.near(0, gap, tolerance)
    end
  end)

  it("is not disturbed by snapshots, hashes or predictions", function()
    local sim = pushing()
    sim:resimulate(60, function()
      sim:snapshot()
      sim:hash()
      sim:get("hero"):predict(0.3, { press = "crouch" })
    end)
    assert.equal(after(pushing(), 60), sim:hash())
  end)
end)
