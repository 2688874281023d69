local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Data = require("characterController.internal.base.data")
local Declare = require("characterController.movement.declare")
local Garbage = require("spec.fixtures.garbage")
local Jump = require("characterController.movement.jump")
local Sleepers = require("spec.fixtures.sleepers")
local cc = require("characterController")
local digest = require("characterController.native").digest

local refuses, vector = Character.refuses, Character.vector

local function nothing() end

describe("a sleeping character is as one that cannot sleep", function()
  local moments, homes, tunings = Data.sortedKeys(Sleepers.MOMENTS), Sleepers.HOMES, Sleepers.TUNINGS
  for i, name in ipairs(Data.sortedKeys(Sleepers.DISTURBANCES)) do
    it("after " .. name, function()
      local pair = Sleepers.pair(i, { rate = 30, home = homes[i % 9 + 1], tuning = tunings[i % 7 + 1] })
      pair:run(36)
      assert.is_true(pair:isAsleep())
      pair:disturb(name, moments[i % #moments + 1], 25)
      pair:run(56)
    end)
  end

  for _, moment in ipairs(moments) do
    it("after writes to a state that a script has kept, " .. moment, function()
      local pair = Sleepers.pair(1, { rate = 30, home = homes[1] })
      for _, name in ipairs({ "a write to the motion", "a write to the position" }) do
        pair:run(40)
        assert.is_true(pair:isAsleep())
        pair:disturb(name, moment, 1)
      end
      pair:run(5)
    end)
  end

  for _, home in ipairs({ homes[10], homes[11] }) do
    it("on a body that sets off at z = " .. home.z, function()
      local pair = Sleepers.pair(2, { rate = 30, home = home })
      pair:run(100)
      assert.is_true(pair:isAsleep())
      pair:disturb("ground that sets off", "before its turn", 10)
      pair:run(40)
    end)
  end

  it("after the kit has turned its body", function()
    local pair = Sleepers.pair(1, { rate = 30, home = homes[1], tuning = { facing = "move" } })
    pair:run(36)
    assert.is_true(pair:isAsleep())
    pair:disturb("a turn by the kit", "between ticks", 1)
    pair:run(3)
  end)

  it("after the kit has moved it against a wall that it touched already", function()
    local pair = Sleepers.pair(1, { rate = 30, home = homes[7] })
    for _ = 1, 3 do
      pair:run(40)
      assert.is_true(pair:isAsleep())
      pair:disturb("a move by the kit into a wall", "between ticks", 1)
    end
    pair:run(3)
  end)

  it("after a sensor has passed in the second of a tick's three steps", function()
    local pair = Sleepers.pair(1, { rate = 30, home = homes[1], steps = 3 })
    pair:run(36)
    assert.is_true(pair:isAsleep())
    pair:disturb("a sensor that is through in a step", "between ticks", 9)
    pair:run(7)
  end)

  it("after a write to a field that only the kit should change", function()
    local pair = Sleepers.pair(1, { rate = 30, home = homes[1] })
    pair:run(36)
    assert.is_true(pair:isAsleep())
    pair:disturb("a write to the velocity", "between ticks", 1)
    pair:run(2)
  end)

  it("through random games", function()
    local slept, woken = 0, 0
    for seed = 1, 4 do
      local ticks, times = Sleepers.play(seed, 12)
      slept, woken = slept + ticks, woken + times
    end
    assert.is_true(slept > 300 and woken > 10, ("slept %d ticks, and was disturbed %d times"):format(slept, woken))
  end)
end)

describe("an idle character", function()
  local hero, sim, calls
  local function count()
    calls = calls + 1
  end
  local function sleepsOn()
    sim:resimulate(60)
    for _ = 1, 10 do
      sim:tick()
      if not hero._core.asleep then
        return false
      end
    end
    return true
  end
  local function ask(when)
    sim:addMode({ name = "mine", transitions = { { from = "grounded", when = when, run = nothing } } })
  end
  before_each(function()
    hero = Character.among({ Bodies.floor(50) }, { tuning = { dash = {}, mantle = {}, wallKick = {}, swim = {} } })
    sim, calls = hero.sim, 0
  end)

  for name, prepare in pairs({
    ["beside far platforms, sensors, crates and walkers"] = function()
      local size = vector(1, 1, 1)
      sim.world:add(Bodies.box("lift", size, vector(4, 1, 0), { motion = "kinematic" }))
      sim.world:setVelocity("lift", vector(0, 1, 0))
      sim.world:add(Bodies.box("zone", size, vector(-4, 1, 0), { sensor = true }))
      sim.world:add(Bodies.box("crate", size, vector(0, 20, 4), { motion = "dynamic" }))
      sim:spawn({ position = vector(3, 0, -3) }).input:setMove(0, 1)
    end,
    ["while far bodies come and go"] = function()
      sim:afterTick(function()
        sim.world:remove(sim.world:add(Bodies.box(nil, vector(1, 1, 1), vector(9, 1, 9))))
      end)
    end,
    ["beside another"] = function()
      sim:spawn({ position = vector(0.7, 0, 0) })
    end,
    ["in a volume"] = function()
      sim.world:add(Bodies.sensor("mud", { -1, 0, -1 }, { 1, 2, 1 }, { speedMultiplier = 0.5 }))
    end,
    ["while it crouches"] = function()
      hero.input:press("crouch")
    end,
    ["long after a press that nothing took"] = function()
      hero.input:press("traverse")
    end,
    ["under a history"] = function()
      cc.Recording.history(sim)
    end,
    ["while a mapper drives it"] = function()
      cc.Input.new({ character = hero })
    end,
    ["while it gets its input and is drawn on every tick"] = function()
      hero:before("readInput", function()
        hero.input:setMove(0, 0)
        hero.input:setLook(30, 0)
      end)
      hero:after("presentation", function()
        return hero:renderPosition(), hero.grounded, hero.stats.speed
      end)
    end,
    ["with a restful jump logic"] = function()
      sim:setJump(Declare.restful(setmetatable({}, { __index = Jump })))
    end,
  }) do
    it("sleeps " .. name, function()
      prepare()
      assert.is_true(sleepsOn())
    end)
  end

  it("calls a restful function only until it sleeps, and any other on every tick", function()
    ask(count)
    assert.is_false(sleepsOn())
    calls = 0
    sim:resimulate(5)
    assert.equal(10, calls)
    ask(Declare.restful(count))
    assert.is_true(sleepsOn())
    calls = 0
    sim:resimulate(5)
    assert.equal(0, calls)
  end)

  it("stays awake in a restful mode that changes its data", function()
    local function update(character)
      local data = character:modeData("grounded", { ticks = 0 })
      data.ticks = data.ticks + 1
    end
    sim:addMode({ name = "grounded", update = Declare.restful(update, { readsData = false }) })
    sim:resimulate(70)
    assert.equal(70, hero:modeData("grounded").ticks)
  end)

  it("makes no garbage as it falls asleep, sleeps and wakes", function()
    local function nap()
      sim:resimulate(40)
      assert(hero._core.asleep and hero.state)
    end
    local function idle()
      sim:resimulate(40)
    end
    local asleep, napping = Garbage.perCall(idle, 2, 3), Garbage.perCall(nap, 2, 3)
    assert.equal(asleep, napping)
    idle()
    assert.equal(0, Garbage.perTick(sim))
  end)

  it("cannot be told that a mode's table or a number is restful", function()
    refuses(function()
      Declare.restful({ name = "mine", update = nothing })
    end, "code: expected a function or a jump module, got table")
    refuses(function()
      Declare.restful(nothing, { readData = false })
    end, 'did you mean "readsData"')
  end)
end)

describe("a digest", function()
  it("differs for values that differ in any way", function()
    local seen, zero = {}, 0.0
    -- stylua: ignore
    for i, value in ipairs({
      zero, -zero, 5e-324, 1.5, "1.5", true, false, "", "\0", "a", "a\0", "12345678", "12345679", "123456789", {},
      { {} }, { 1.5 }, { a = 1.5 }, { b = 1.5 }, { a = { 1.5 } }, { a = { 2.5 } },
    }) do
      assert.equal(digest(value), digest(value))
      assert.is_nil(seen[digest(value)])
      seen[digest(value)] = i
    end
    assert.not_equal(digest(1.5, 2.5), digest(2.5, 1.5))
    assert.not_equal(digest(1.5, 2.5), digest(-1.5, -2.5))
    assert.not_equal(digest(nil, true), digest(true, nil))
  end)

  it("is false for what is not plain data, or is too much", function()
    local loop, long = {}, {}
    loop.a, loop.b = loop, loop
    for i = 1, 2000 do
      long[i] = i
    end
    for _, value in ipairs({ loop, long, nothing, { setmetatable({}, {}) }, io.stdout }) do
      assert.is_false(digest(1, value))
    end
  end)
end)
