local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Garbage = require("spec.fixtures.garbage")
local Simulation = require("characterController.simulation")
local Space = require("spec.fixtures.space")
local Worlds = require("spec.fixtures.worlds")

local vector, refuses = Character.vector, Character.refuses
local DOWN, ZERO = vector(0, -1, 0), vector(0, 0, 0)

describe("rewinding", function()
  local world, sim

  local function run(ticks)
    for _ = 1, ticks do
      sim:tick()
    end
  end

  --- What a ray from above meets at that tick.
  local function hitAt(tick, x, z)
    return sim:rewind(tick, function()
      return world:raycast(vector(x, 9, z or 0), DOWN, 20)
    end)
  end

  local function positionAt(tick, id)
    return sim:rewind(tick, function()
      return (world:getTransform(id))
    end)
  end

  -- The cart goes along +x at a metre a tick.
  before_each(function()
    local cart = Bodies.box("cart", vector(0.4, 1, 1), vector(0, 1, 0), { motion = "kinematic" })
    world = Worlds.of({ Bodies.floor(400), cart })
    world:setVelocity("cart", vector(60, 0, 0))
    sim = Simulation.new({ world = world, rewind = 0.5 })
  end)

  it("shows a moving body only where it was after that tick", function()
    run(20)
    for tick = 0, 20 do
      for x = 0, 20 do
        assert.equal(x == tick and "cart" or "floor", hitAt(tick, x).id)
      end
    end
    assert.equal("cart", world:raycast(vector(20, 9, 0), DOWN, 20).id)
  end)

  it("shows it to every query, and to the getters", function()
    run(10)
    local ball, above = { shape = "sphere", radius = 0.1 }, vector(3, 9, 0)
    sim:rewind(3, function()
      assert.equal("cart", world:raycastAll(above, DOWN, 20)[1].id)
      assert.equal("cart", world:sweep(ball, above, nil, DOWN, 20).id)
      assert.equal("cart", world:overlap(ball, vector(3, 1, 0))[1].id)
      assert.equal("cart", world:sweepCapsule(above, 0.1, 1, DOWN, 20).id)
      assert.equal("cart", world:overlapCapsule(vector(3, 0.5, 0), 0.1, 1).id)
      assert.equal("floor", world:raycast(above, DOWN, 20, { ignore = { cart = true } }).id)
      Expect.vector(world:getTransform("cart"), vector(3, 1, 0), 1e-9)
    end)
  end)

  it("gives the very hits that each tick gave, among many characters and loose bodies", function()
    local heroes, wanted = {}, {}
    for i = 1, 30 do
      heroes[i] = sim:spawn({ position = vector(i % 6 * 1.5, 0, 3 + math.floor(i / 6) * 1.5), yaw = i * 77 })
      heroes[i].input:setMove(0, 1)
      world:add(Bodies.box(nil, vector(0.5, 0.5, 0.5), vector(i % 6 * 1.5 + 0.7, 1 + i / 9, 4), { motion = "dynamic" }))
    end
    local function look()
      local hits = {}
      for angle = 0, 350, 10 do
        for _, hit in ipairs(world:raycastAll(vector(4, 1, 6), Space.along(angle, 1), 30)) do
          hits[#hits + 1] = hit:toTable()
        end
      end
      return hits
    end
    for tick = 1, 30 do
      heroes[tick].input:press(tick % 2 == 0 and "crouch" or "jump")
      sim:tick()
      wanted[tick] = look()
      Expect.atLeast("hits", #wanted[tick], 10)
    end
    for tick = 1, 30 do
      assert.same(wanted[tick], sim:rewind(tick, look))
    end
  end)

  it("takes a fraction as the way between two ticks", function()
    local hero = sim:spawn({ id = "hero", position = vector(0, 0, 5) })
    hero.input:setMove(1, 0)
    run(10)
    assert.equal("cart", hitAt(4.5, 4.5).id)
    assert.equal("floor", hitAt(4.5, 4).id)
    Expect.vector(positionAt(0.25, "cart"), vector(0.25, 1, 0), 1e-9)
    local from, to = positionAt(8, "hero").x, positionAt(9, "hero").x
    Expect.atLeast("a tick's walk", to - from, 0.05)
    Expect.near("x", positionAt(8.75, "hero").x, from + 0.75 * (to - from), 1e-12)
  end)

  it("finds the end of a beam that has swung out between two ticks", function()
    local turn = Space.rotation("y", -40)
    world:add(Bodies.box("beam", vector(20, 1, 0.2), vector(0, 3, 50), { motion = "kinematic", rotation = turn }))
    world:setVelocity("beam", ZERO, vector(0, 80 * 60, 0))
    run(1)
    assert.equal("beam", hitAt(0.5, 9.9, 50).id)
  end)

  it("shows a character at the height that it had, with its feet on the ground", function()
    local hero = sim:spawn({ id = "hero", position = vector(0, 0, 5) })
    run(5)
    local standing = hero.height
    hero.input:press("crouch")
    run(1)
    Expect.near("the top", hitAt(5, 0, 5).point.y, standing, 0.02)
    Expect.near("the top", hitAt(5.5, 0, 5).point.y, (standing + hero.height) / 2, 0.02)
    Expect.near("the top", hitAt(6, 0, 5).point.y, hero.height, 0.02)
  end)

  it("shows nothing on the line of a teleport", function()
    local hero = sim:spawn({ id = "hero", position = vector(0, 0, 5) })
    run(2)
    hero:teleport(vector(40, 0, 5))
    world:setTransform("cart", vector(40, 1, 0))
    run(1)
    assert.equal("hero", hitAt(2, 0, 5).id)
    Expect.near("the hero", positionAt(2.5, "hero").x, 40, 1e-9)
    Expect.near("the cart", positionAt(2.5, "cart").x, 41, 1e-9)
  end)

  it("has what has gone since, with its traits, and lacks what has come", function()
    local fields = { motion = "kinematic", user = { cargo = "tea" }, surface = { traction = 0.5 }, oneWay = true }
    world:add(Bodies.toMesh(Bodies.box("raft", vector(1, 1, 1), vector(0, 1, 9), fields)))
    sim:spawn({ id = "leaver", position = vector(0, 0, 5) })
    run(2)
    world:setSurface("raft", { traction = 2 })
    run(1)
    world:remove("raft")
    sim:despawn("leaver")
    sim:spawn({ id = "joiner", position = vector(3, 0, 5) })
    run(2)
    assert.same({ "raft", "leaver", "floor" }, { hitAt(2, 0, 9).id, hitAt(2, 0, 5).id, hitAt(2, 3, 5).id })
    assert.same({ "floor", "floor", "joiner" }, { hitAt(4, 0, 9).id, hitAt(4, 0, 5).id, hitAt(4, 3, 5).id })
    sim:rewind(2, function()
      assert.same({ 0.5, "tea" }, { world:getSurface("raft").traction, world:getUser("raft").cargo })
      assert.is_false(world:has("joiner"))
    end)
  end)

  it("shows a static body as it was only if it rolls back", function()
    world:add(Bodies.box("door", vector(1, 1, 1), vector(0, 1, 5), { rollback = true }))
    world:add(Bodies.box("wall", vector(1, 1, 1), vector(0, 1, 9)))
    run(2)
    world:setEnabled("door", false)
    world:setEnabled("wall", false)
    run(1)
    assert.same({ "door", "floor", "floor" }, { hitAt(2, 0, 5).id, hitAt(3, 0, 5).id, hitAt(2, 0, 9).id })
  end)

  it("returns all that the function does, and may nest", function()
    run(9)
    local function nested()
      return positionAt(7, "cart").x, nil, world:getTransform("cart").x, nil
    end
    assert.equal(4, select("#", sim:rewind(2, nested)))
    local inner, _, outer = sim:rewind(2, nested)
    Expect.near("inner", inner, 7, 1e-9)
    Expect.near("outer", outer, 2, 1e-9)
  end)

  it("leaves the hash and a saved state those of the present", function()
    run(3)
    world:setGravity(vector(0, -5, 0))
    world:add(Bodies.box("raft", vector(4, 1, 4), vector(0, 0, 9), { motion = "kinematic" }))
    local hero = sim:spawn({ position = vector(0, 0.5, 9) })
    run(3)
    local function describe()
      return { sim:hash(), hero:saveState(), world:has("raft") }
    end
    assert.same({ sim:hash(), hero:saveState(), false }, sim:rewind(2, describe))
  end)

  it("works in a hook, where the tick that is under way is the present", function()
    local hero, seen = sim:spawn({ position = vector(0, 0, 5) }), nil
    run(5)
    hero:before("movement", function()
      seen = { positionAt(sim.ticks - 2, "cart").x, positionAt(sim.ticks, "cart").x }
    end)
    run(1)
    Expect.near("two ticks ago", seen[1], 4, 1e-9)
    Expect.near("now", seen[2], 6, 1e-9)
  end)

  it("comes back to the present after an error, a yield or the world's closing", function()
    run(5)
    local problem, hash = {}, sim:hash()
    assert.equal(
      problem,
      select(
        2,
        pcall(sim.rewind, sim, 1, function()
          error(problem)
        end)
      )
    )
    assert.is_false(coroutine.resume(coroutine.create(sim.rewind), sim, 1, coroutine.yield))
    assert.equal(hash, sim:hash())
    assert.equal("cart", world:raycast(vector(5, 9, 0), DOWN, 20).id)
    sim:rewind(1, function()
      world:close()
    end)
    assert.is_true(world:isClosed())
  end)

  it("refuses every change inside, and makes none", function()
    local hero, other = sim:spawn({ id = "hero", position = vector(0, 0, 5) }), Simulation.new({ world = world })
    run(5)
    local snapshot, hash = sim:snapshot(), sim:hash()
    local changes = {
      { world.add, world, Bodies.ball() },
      { world.remove, world, "cart" },
      { world.setTransform, world, "floor", ZERO },
      { world.moveTo, world, "cart", ZERO },
      { world.setVelocity, world, "cart", ZERO },
      { world.setSurface, world, "cart", {} },
      { world.setFilter, world, "cart", 2, 2 },
      { world.setEnabled, world, "cart", false },
      { world.setGravity, world, ZERO },
      { world.step, world, 1 },
      { sim.tick, sim },
      { sim.spawn, sim },
      { sim.despawn, sim, "hero" },
      { sim.restore, sim, snapshot },
      { hero.teleport, hero, ZERO },
      { hero.addVelocity, hero, DOWN },
      { hero.loadState, hero, hero:saveState() },
      { hero.resimulate, hero, 1 },
      { other.tick, other },
      { other.restore, other, snapshot },
    }
    for _, tick in ipairs({ 2, 5 }) do
      for i, change in ipairs(changes) do
        local done, problem = pcall(sim.rewind, sim, tick, function()
          change[1]((table.unpack or unpack)(change, 2)) -- luacheck: ignore 113 143
        end)
        assert(not done and problem:find("sim:rewind", 1, true), ("change %d: %s"):format(i, tostring(problem)))
      end
    end
    assert.equal(hash, sim:hash())
  end)

  it("changes no tick by being kept or used", function()
    local function play(rewind)
      local crate = Bodies.box("crate", vector(1, 1, 1), vector(0, 0.5, -2), { motion = "dynamic" })
      world = Worlds.of({ Bodies.floor(), crate })
      sim = Simulation.new({ world = world, rewind = rewind })
      sim:spawn().input:setMove(0, 1)
      for tick = 1, 60 do
        sim:tick()
        assert(not rewind or hitAt(tick / 2, 0))
      end
      return sim:hash()
    end
    assert.equal(play(nil), play(1))
  end)

  it("reaches back as far as was asked, and names a tick that it lacks", function()
    assert.equal("cart", hitAt(0, 0).id)
    run(100)
    assert.equal(70, sim:oldestTick())
    assert.equal("cart", hitAt(70, 70).id)
    for _, tick in ipairs({ 69.9, 100.1, 0 / 0, "80" }) do
      refuses(function()
        sim:rewind(tick, print)
      end, "tick")
    end
    refuses(function()
      sim:rewind(80)
    end, "fn")
    refuses(function()
      Simulation.new({ world = world }):rewind(0, print)
    end, "`rewind`")
    refuses(function()
      Simulation.new({ world = world, rewind = -1 })
    end, "options.rewind")
  end)

  it("starts afresh after a restore to the one tick after those that it has kept", function()
    run(5)
    local server = Simulation.new({ world = Worlds.of({ Bodies.floor(400) }) })
    server:resimulate(6)
    sim:restore(server:snapshot(), { bodies = "exact" })
    run(1)
    assert.equal(6, sim:oldestTick())
  end)

  it("follows a restore, back or forward", function()
    run(10)
    local early = sim:snapshot()
    run(10)
    local late = sim:snapshot()
    sim:restore(early)
    assert.has_error(function()
      hitAt(11, 11)
    end)
    world:setVelocity("cart", vector(-60, 0, 0))
    run(2)
    assert.same({ "cart", "cart" }, { hitAt(5, 5).id, hitAt(12, 8).id })
    sim:restore(late)
    assert.equal(20, sim:oldestTick())
    run(1)
    assert.equal("cart", hitAt(20.5, 20.5).id)
  end)

  it("has no past from before another world's snapshot", function()
    run(5)
    local saved = sim:snapshot()
    sim = Simulation.new({ world = Worlds.of({ Bodies.floor() }), rewind = 1 })
    run(9)
    sim:restore(saved)
    assert.equal(5, sim:oldestTick())
  end)

  it("is kept with no garbage", function()
    run(40)
    assert.equal(0, Garbage.perTick(sim))
  end)
end)
