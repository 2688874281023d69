local Character = require("spec.fixtures.character")
local Crowd = require("characterController.crowd")
local Debug = require("characterController.debug")
local Expect = require("spec.fixtures.expect")
local Garbage = require("spec.fixtures.garbage")
local Motion = require("characterController.movement.motion")
local Recording = require("characterController.recording")
local Simulation = require("characterController.simulation")
local Tables = require("spec.fixtures.tables")
local Worlds = require("spec.fixtures.worlds")

local vector, wait, refuses = Character.vector, Character.wait, Character.refuses

local function copy(v)
  return vector(v.x, v.y, v.z)
end

local function box(id, size, position, extra)
  return Tables.with({ id = id, shape = "box", size = size, position = position }, extra)
end

local function floor(extra)
  return box("floor", vector(200, 1, 200), vector(0, -0.5, 0), extra)
end

--- A hero at the origin and a proxy at `at`. A body may have a `velocity`.
local function pair(at, bodies, options)
  local velocities = {}
  for _, body in ipairs(bodies or {}) do
    velocities[body.id], body.velocity = body.velocity, nil
  end
  local hero = Character.among(bodies or { floor() }, Tables.with({ id = "hero" }, options))
  for id, velocity in pairs(velocities) do
    hero.sim.world:setVelocity(id, velocity)
  end
  return hero, hero.sim:spawn({ id = "other", proxy = true, position = at or vector(0, 0, -2) }), hero.sim
end

local function ferry(speed)
  return floor({ motion = "kinematic", velocity = vector(0, 0, speed) })
end

describe("a proxy", function()
  describe("blocks", function()
    local function path(isProxy, rate, start, zUp, script)
      local among = zUp and Character.amongZUp or Character.among
      local hero = among({ floor() }, { id = "hero", tickRate = rate, position = start })
      local at = zUp and vector(0.1, 2, 0) or vector(0.1, 0, -2)
      hero.sim:spawn({ id = "other", proxy = isProxy, position = at, tuning = { up = zUp and vector(0, 0, 1) or nil } })
      local points = {}
      script(hero)
      for tick = 1, rate do
        hero.sim:tick()
        points[tick] = { copy(hero.position), hero.support, hero.wall and hero.wall.id }
      end
      return points
    end

    local function walk(hero)
      hero.input:setMove(0, 1)
    end

    Character.atEachRate(describe, "as a character does, bit for bit", function(rate)
      for _, zUp in ipairs({ false, true }) do
        it(zUp and "with +Z up" or "with +Y up", function()
          local points = path(true, rate, vector(0, 0, 0), zUp, walk)
          assert.same(path(false, rate, vector(0, 0, 0), zUp, walk), points)
          assert.equal("other", points[rate * 2 / 5][3])
        end)
      end

      it("under one who lands on its head", function()
        local points = path(true, rate, vector(0.1, 2.5, -2), false, function() end)
        assert.same(path(false, rate, vector(0.1, 2.5, -2), false, function() end), points)
        assert.equal("other", points[rate][2])
      end)
    end)

    it("rays at once, at the height that it was given", function()
      local _, proxy, sim = pair()
      local function hitAt(y)
        local hit = sim.world:raycast(vector(5, y, 3), vector(0, 0, -1), 10)
        return hit and hit.id
      end
      proxy:place(vector(5, 0, 0))
      assert.equal("other", hitAt(1.5))
      proxy:place(vector(5, 0, 0), nil, 1)
      assert.same({ nil, "other", true }, { hitAt(1.5), hitAt(0.8), proxy.crouching })
      proxy:place(vector(5, 0, 0), 30)
      assert.same({ 1, 30 }, { proxy.height, proxy.facing })
    end)

    it("only those whom its filter meets, and still pushes nobody after a change of that", function()
      local hero, proxy = pair(nil, nil, { mask = 1 })
      proxy:setTuning({ group = 2 })
      hero.input:setMove(0, 1)
      wait(hero, 0.5)
      Expect.near("z", hero.position.z, -2, 0.01)
      hero.input:setMove(0, 0)
      proxy:setTuning({ group = 1 })
      wait(hero, 0.2)
      Expect.near("z", hero.position.z, -2, 0.01)
    end)

    it("a ball that rolls at it", function()
      local ball = { id = "ball", shape = "sphere", radius = 0.3, motion = "dynamic", mass = 1 }
      ball.position, ball.velocity = vector(5, 0.3, 2), vector(0, 0, -3)
      local hero, _, sim = pair(vector(5, 0, 0), { floor(), ball })
      wait(hero, 1.5)
      Expect.atLeast("z", sim.world:getTransform("ball").z, 0.55)
    end)

    it("a rider whose platform takes it past", function()
      local deck =
        box("deck", vector(1, 1, 20), vector(0, -0.5, 0), { motion = "kinematic", velocity = vector(0, 0, -3) })
      local hero = pair(vector(0, 0.5, -2), { deck })
      wait(hero, 1)
      Expect.near("z", hero.position.z, -1.4, 1e-3)
    end)

    it("no fellow rider's carry, on the deck or in a jump", function()
      local hero, proxy, sim = pair(vector(0, 0, -0.62), { ferry(-6) })
      sim:afterTick(function()
        proxy:place(vector(0, math.max(math.sin(sim.ticks / 5), 0), -0.62 - 6 * sim.ticks * sim.dt))
      end)
      wait(hero, 1)
      Expect.near("z", hero.position.z, -6, 1e-4)
      Expect.near("its own speed", proxy.stats.forwardSpeed, 0, 1e-6)
    end)
  end)

  describe("never pushes", function()
    local function sweep(proxy, from, to, ticks)
      for tick = 0, ticks do
        local share = tick / ticks
        local function between(axis)
          return from[axis] + (to[axis] - from[axis]) * share
        end
        proxy:place(vector(between("x"), between("y"), between("z")))
        proxy.sim:tick()
      end
    end

    local WAYS = {
      ["through the middle"] = { vector(0, 0, -1), vector(0, 0, 1) },
      ["past the side"] = { vector(0.5, 0, -1), vector(0.5, 0, 1) },
      ["from above"] = { vector(0.1, 2.5, 0), vector(0.1, 0, 0) },
      ["from below"] = { vector(0.1, -2.5, 0), vector(0.1, 0, 0) },
    }
    for name, way in pairs(WAYS) do
      it("a character " .. name, function()
        for _, ticks in ipairs({ 7, 300 }) do
          local hero, proxy = pair(way[1])
          sweep(proxy, way[1], way[2], ticks)
          Expect.vector(hero.position, vector(0, 0, 0), 1e-5)
          assert.is_true(hero.grounded)
        end
      end)
    end

    it("a rider", function()
      local hero, proxy = pair(nil, { ferry(-3) })
      sweep(proxy, vector(0.1, 0, -1), vector(0.1, 0, -2), 60)
      Expect.vector(hero.position, vector(0, 0, -3 * 61 / 60), 1e-4)
    end)

    it("a rider that it is put into from off the deck", function()
      local hero, proxy = pair(vector(0, 9, 0), { ferry(-3) })
      sweep(proxy, vector(0, 0.5, -0.3), vector(0, 0.5, -3.3), 60)
      Expect.vector(hero.position, vector(0, 0, -3 * 61 / 60), 1e-4)
    end)

    it("a loose body", function()
      local crate = box("crate", vector(0.8, 0.8, 0.8), vector(5, 0.4, 0), { motion = "dynamic", mass = 5 })
      local hero, proxy, sim = pair(nil, { floor(), crate })
      wait(hero, 0.5)
      local before = sim.world:getTransform("crate")
      sweep(proxy, vector(5.1, 0, -2), vector(5.1, 0, 2), 90)
      Expect.vector(sim.world:getTransform("crate"), before, 1e-3)
    end)

    it("a crowd's member", function()
      local _, proxy, sim = pair()
      local crowd = Crowd.new({ world = sim.world })
      local member = crowd:add(5, 0, 0)
      sim:afterTick(function()
        crowd:step(sim.dt)
      end)
      sweep(proxy, vector(5.1, 0, -1), vector(5.1, 0, 1), 60)
      Expect.vector(vector(crowd:getPosition(member)), vector(5, 0, 0), 1e-4)
    end)

    it("and lets one whom it overlaps walk out", function()
      for _, offset in ipairs({ 0, 0.2, 0.45, 0.58 }) do
        for _, yaw in ipairs({ 90, 135, 180, 270 }) do
          local hero = pair(vector(0, 0, -offset), nil, { yaw = yaw })
          hero.input:setMove(0, 1)
          wait(hero, 0.25)
          Expect.near("way", math.sqrt(hero.position.x ^ 2 + hero.position.z ^ 2), 1, 0.01)
        end
      end
    end)

    it("and keeps a crouching character down only from above", function()
      for at, height in pairs({ [vector(0, 0, -0.3)] = 1.8, [vector(0, 1, 0)] = 1 }) do
        local hero, proxy = pair()
        hero.input:press("crouch")
        wait(hero, 0.1)
        proxy:place(at)
        hero.input:release("crouch")
        wait(hero, 0.1)
        assert.equal(height, hero.height)
      end
    end)

    it("nor lets one on its head sink when it rises a little", function()
      local hero, proxy = pair(vector(0, 0, 0), nil, { position = vector(0, 1.9, 0) })
      wait(hero, 0.5)
      local y = hero.position.y
      proxy:place(vector(0, 0.03, 0))
      wait(hero, 3)
      Expect.near("y", hero.position.y, y, 1e-3)
      assert.equal("other", hero.support)
    end)
  end)

  describe("runs no modes", function()
    it("so it neither falls nor obeys input, and no hook runs for it", function()
      local hero, proxy, sim = pair(vector(3, 5, 0))
      local hooked = {}
      sim:before("movement", function(character)
        hooked[character.id] = true
      end)
      proxy.input:setMove(0, 1)
      wait(hero, 0.5)
      assert.same({ vector(3, 5, 0), { hero = true } }, { copy(proxy.position), hooked })
    end)

    it("and is neither carried, nor shoved by a wall or by one whom that pushes", function()
      local wall = box("wall", vector(4, 4, 1), vector(0, 2, 1), { motion = "kinematic", velocity = vector(0, 0, -3) })
      local hero, proxy = pair(vector(0, 0, -1), { ferry(-0.5), wall })
      wait(hero, 1.5)
      assert.same(vector(0, 0, -1), copy(proxy.position))
    end)

    it("and outlives the mode that it is named after", function()
      local _, proxy, sim = pair()
      sim:removeMode("grounded")
      sim:restore(sim:snapshot())
      assert.equal("airborne", proxy.mode)
    end)
  end)

  it("is listed with the characters, and follows its tuning's size", function()
    local hero, proxy, sim = pair()
    assert.same({ "hero", "other" }, { sim:getCharacters()[1].id, sim:getCharacters()[2].id })
    assert.same({ false, true }, { hero.proxy, sim:get("other").proxy })
    proxy:setTuning({ radius = 0.5, height = 2.4, up = vector(1, 0, 0) })
    Expect.near("distance", sim.world:raycast(vector(5, 0.01, -2), vector(-1, 0, 0), 9).distance, 2.6, 1e-3)
    assert.same(vector(0, 0, -2), copy(proxy.position))
  end)

  it("refuses what needs a mode, and bad places, and changes nothing", function()
    local hero, proxy, sim = pair()
    local hash, up = sim:hash(), vector(0, 1, 0)
    local calls = { addVelocity = up, launch = up, move = up, addMove = {}, removeMove = 1, dropThrough = true }
    calls.setMode, calls.predict, calls.explain, calls.resimulate, calls.emit = "flying", 1, true, 0, "landed"
    for name, argument in pairs(calls) do
      refuses(function()
        proxy[name](proxy, argument)
      end, name .. ': "other" is a proxy')
    end
    refuses(function()
      Motion.move(proxy, sim.dt, 1, 0)
    end, '"other" is a proxy')
    local bad = {
      position = { vector(0 / 0, 0, 0) },
      facing = { up, "north" },
      height = { up, 0, 0.5 },
    }
    for name, arguments in pairs(bad) do
      refuses(function()
        proxy:place(arguments[1], arguments[2], arguments[3])
      end, name)
    end
    refuses(function()
      hero:place(up)
    end, '"hero" is no proxy')
    refuses(function()
      sim:spawn({ proxy = "yes" })
    end, "proxy: expected a boolean")
    assert.equal(hash, sim:hash())
  end)

  describe("is drawn at an even pace, and measured, when it is placed", function()
    local SPEED, TURN = 3, 120

    local function placeAt(proxy, seconds)
      proxy:place(vector(5 + SPEED * seconds, 0, 0), (300 + TURN * seconds) % 360)
    end

    local function onTick(proxy)
      return function(sim)
        placeAt(proxy, sim.ticks * sim.dt)
      end
    end

    local DRIVERS = {
      ["before each tick"] = function(proxy)
        proxy.sim:beforeTick(onTick(proxy))
        return proxy.sim.advance
      end,
      ["after each tick"] = function(proxy)
        proxy.sim:afterTick(onTick(proxy))
        return proxy.sim.advance
      end,
      ["after each frame that ran a tick"] = function(proxy, fps)
        return fps > 60
          and function(sim, seconds)
            if sim:advance(seconds) > 0 then
              onTick(proxy)(sim)
            end
          end
      end,
      ["before each frame"] = function(proxy)
        return function(sim, seconds, now)
          placeAt(proxy, now)
          sim:advance(seconds)
        end
      end,
      ["after each frame"] = function(proxy)
        return function(sim, seconds, now)
          sim:advance(seconds)
          placeAt(proxy, now)
        end
      end,
    }
    for name, drive in pairs(DRIVERS) do
      it(name, function()
        for _, fps in ipairs({ 24, 45, 60, 75, 144 }) do
          local _, proxy, sim = pair(vector(5, 0, 0))
          local frame, x, facing = drive(proxy, fps), 0, 0
          for count = 1, frame and fps or 0 do
            frame(sim, 1 / fps, count / fps)
            local lastX, lastFacing = x, facing
            x, facing = proxy:renderPosition().x, proxy:renderFacing()
            if count > fps / 4 then
              Expect.near("speed drawn at " .. fps, (x - lastX) * fps, SPEED, 1e-3)
              Expect.near("turn drawn", (facing - lastFacing) % 360 * fps, TURN, 1e-2)
              Expect.near("velocity", proxy.velocity.x, SPEED, 1e-3)
              Expect.near("turnRate", proxy.stats.turnRate, TURN, 1e-2)
            end
          end
        end
      end)
    end
  end)

  it("rests where it was last placed, and its figures with it", function()
    local _, proxy, sim = pair(vector(5, 0, 0))
    for step = 1, 10 do
      sim:advance(3 * sim.dt)
      sim:advance(0)
      proxy:place(vector(5, 0, -0.2 * step))
    end
    sim:advance(2.5 * sim.dt)
    Expect.near("forwardSpeed", proxy.stats.forwardSpeed, 4, 1e-6)
    Expect.near("distance", proxy.stats.distance, 2, 1e-6)
    assert.same({ true, "grounded", "floor" }, { proxy.grounded, proxy.mode, proxy.support })
    sim:advance(0.2)
    assert.same({ vector(5, 0, -2), 0 }, { proxy:renderPosition(), proxy.stats.speed })
    proxy:place(vector(5, 1, -2))
    sim:advance(0.1)
    assert.same({ false, "airborne" }, { proxy.grounded, proxy.mode })
    Expect.near("timeAirborne", proxy.stats.timeAirborne, 0.1, 1e-6)
  end)

  it("glides to a crouch, and is cut by a teleport", function()
    local _, proxy, sim = pair(vector(5, 0, 0))
    sim:advance(1.5 * sim.dt)
    sim:beforeTick(function()
      proxy:place(vector(6, 0, 0), 0, 1)
    end)
    sim:advance(sim.dt)
    Expect.vector(proxy:eyePosition(), vector(5.5, 1.25, 0))
    proxy:teleport(vector(20, 0, 0), 90, { keepVelocity = true })
    assert.same({ vector(20, 0, 0), 90 }, { proxy:renderPosition(), proxy:renderFacing() })
    Expect.vector(proxy.velocity, vector(0, 0, -60))
    proxy:teleport(vector(30, 0, 0))
    assert.equal(0, proxy.stats.speed)
  end)

  it("is in the hash and in snapshots, and goes on from one bit for bit", function()
    local _, proxy, sim = pair()
    local hash = sim:hash()
    proxy:place(vector(1, 0, -2))
    assert.are_not.equal(hash, sim:hash())
    local function run(s)
      for _ = 1, 5 do
        s:get("other"):place(vector(s.ticks / 10, 0, -2), s.ticks, 1.2)
        s:tick()
      end
      return s:snapshot()
    end
    local middle, other = run(sim), Simulation.new({ world = Worlds.of({ floor() }) })
    run(sim)
    other:spawn({ id = "other" })
    other:restore(middle)
    run(other)
    assert.is_true(other:get("other").proxy)
    assert.equal(sim:hash(), other:hash())
    assert.same(proxy.state, other:get("other").state)
  end)

  it("makes no garbage in a tick", function()
    local _, proxy, sim = pair()
    sim:despawn("hero")
    proxy:place(vector(1, 0, -2))
    wait(proxy, 0.1)
    assert.equal(0, Garbage.perTick(sim))
  end)

  it("comes back from a snapshot with a support that the world never had", function()
    local source = Character.among({ box("ledge", vector(4, 1, 4), vector(0, 4.5, 0)) }, { position = vector(0, 5, 0) })
    local _, proxy, sim = pair()
    proxy:loadState(source:saveState())
    sim:restore(sim:snapshot())
    assert.same(vector(0, 5, 0), copy(proxy.position))
  end)

  it("is recorded", function()
    local hero = Character.among({ floor() }, { id = "hero" })
    local sim = hero.sim
    local recorder = Recording.record(sim)
    local proxy = sim:spawn({ id = "other", proxy = true, position = vector(0, 0, -2) })
    hero.input:setMove(0, 1)
    for frame = 1, 90 do
      proxy:place(vector(0, 0, -2 - frame / 200), frame, frame > 40 and 1.2 or nil)
      proxy.input:setLook(frame, 10)
      sim:advance(1 / 100)
    end
    sim:tick()
    Expect.atLeast("z", hero.position.z, -2)
    local result = Recording.decode(recorder:stop():encode()):replay()
    assert.is_nil(result.difference)
    assert.equal(sim:hash(), result.sim:hash())
  end)

  it("loads a character's whole state, and keeps it as it is", function()
    local source = Character.among({ floor() }, { position = vector(5, 0, 0) })
    source.input:setMove(0, 1)
    source.input:press("crouch")
    wait(source, 0.3)
    local hero, proxy, sim = pair()
    proxy:loadState(source:saveState())
    assert.equal(source:saveState(), proxy:saveState())
    wait(hero, 0.1)
    sim:advance(0.5 * sim.dt)
    assert.same({ copy(source.position), true, true }, { proxy:renderPosition(), proxy.proxy, proxy.crouching })
    assert.equal(source.stats.forwardSpeed, proxy.stats.forwardSpeed)
    assert.equal("other", sim.world:raycast(vector(5, 0.5, 5), vector(0, 0, -1), 10).id)
    hero:loadState(proxy:saveState())
    wait(hero, 0.5)
    Expect.near("z", hero.position.z, source.position.z - 1, 0.01)
  end)

  it("is met where it was by a rewind and by a replay, which cannot place it", function()
    local sim = Simulation.new({ world = Worlds.of({ floor() }), rewind = 1 })
    local hero, proxy =
      sim:spawn({ id = "hero" }), sim:spawn({ id = "other", proxy = true, position = vector(0, 0, -1) })
    hero.input:setMove(0, 1)
    local start = hero:saveState()
    for tick = 1, 30 do
      proxy:place(vector(0, 0, -1 - tick / 50))
      sim:tick()
    end
    local truth = hero:saveState()
    hero:loadState(start)
    hero:resimulate(30, function()
      proxy:place(vector(9, 0, 9))
    end)
    assert.same({ truth, vector(0, 0, -1.6) }, { hero:saveState(), copy(proxy.position) })
    local hit = sim:rewind(10, function()
      return sim.world:raycast(vector(0, 1, -5), vector(0, 0, 1), 9)
    end)
    Expect.near("distance", hit.distance, 3.5, 1e-4)
  end)

  it("has its capsule and its path drawn", function()
    local _, proxy, sim = pair()
    local drawer, counts = Debug.new(proxy), {}
    for step = 1, 3 do
      proxy:place(vector(step, 0, -2))
      sim:tick()
    end
    proxy:teleport(vector(9, 0, 9))
    sim:tick()
    drawer:lines(function(...)
      local kind = select(10, ...)
      counts[kind] = (counts[kind] or 0) + 1
    end)
    assert.same({ 3, true }, { counts.path, counts.capsule > 0 })
  end)
end)
