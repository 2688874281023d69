local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local FirstFormat = require("spec.fixtures.first_format")
local Tables = require("spec.fixtures.tables")

local vector, wait = Character.vector, Character.wait

local FAST, ABLE = vector(9, 0, 0), { swim = {}, climb = {} }

local function deck(id, fields)
  return Bodies.block(id, { -3, 2, -3 }, { 3, 3, 3 }, Tables.with({ motion = "kinematic" }, fields))
end

--- A hero who rides a body that has set out to the right.
local function riding(body, velocity, options)
  local hero = Character.among({ Bodies.floor() }, Tables.with({ id = "hero", position = vector(0, 9, 0) }, options))
  local id = hero.sim.world:add(body)
  if velocity then
    hero.sim.world:setVelocity(id, velocity)
  end
  hero:teleport(vector(0, 3, 0))
  wait(hero, 0.1)
  return hero
end

--- The hero of a saved game, in an update whose level has these bodies over its floor.
local function loaded(snapshot, bodies)
  local sim = Character.among({ Bodies.floor() }, { id = "hero" }).sim
  for _, body in ipairs(bodies) do
    local id = sim.world:add(body)
    if body.motion == "kinematic" and not body.sensor then
      sim.world:setVelocity(id, vector(0, 0, 1))
    end
  end
  sim:restore(snapshot)
  return sim:get("hero")
end

local function fallsStraight(hero)
  local x, z = hero.position.x, hero.position.z
  assert.is_nil(hero.support or nil)
  assert.same({ 0, 0 }, { hero.velocity.x, hero.velocity.z })
  wait(hero, 1.5)
  assert.equal("floor", hero.support)
  Expect.vector(hero.position, vector(x, 0, z), 1e-3)
end

describe("a saved game", function()
  local FAR = { position = vector(-30, 2.5, 0) }

  for format, save in pairs({
    FirstFormat.snapshot,
    function(sim)
      return sim:snapshot()
    end,
  }) do
    for what, bodies in pairs({
      ["was removed"] = {},
      ["was renamed, and is elsewhere"] = { deck("ferry", FAR) },
      ["is static now, and elsewhere"] = { deck("deck", Tables.with({ motion = "static" }, FAR)) },
      ["no longer rolls back"] = { deck("deck", Tables.with({ rollback = false }, FAR)) },
    }) do
      it(("of format %d drops the rider of a deck that %s"):format(format, what), function()
        fallsStraight(loaded(save(riding(deck("deck"), FAST).sim), bodies))
      end)
    end
  end

  it("drops the rider of a body whose made-up id has gone to another", function()
    local other = deck(nil, Tables.with({ size = vector(1, 3, 1) }, FAR))
    local hero = loaded(riding(deck(nil), FAST).sim:snapshot(), { other })
    assert.equal(-30, hero.sim.world:getTransform("#1").x)
    fallsStraight(hero)
  end)

  it("gives no velocity from a belt that has gone, or that has taken the support's id", function()
    local belt = { motion = "static", surface = { conveyor = FAST } }
    fallsStraight(loaded(riding(deck("belt", belt)).sim:snapshot(), {}))
    fallsStraight(
      loaded(riding(deck(nil, { motion = "static" })).sim:snapshot(), { deck(nil, Tables.with(belt, FAR)) })
    )
  end)

  it("stands a character on what is under its feet now, with no landing", function()
    for id, motion in pairs({ renamed = "static", ferry = "kinematic", deck = "kinematic" }) do
      local hero = loaded(riding(deck("deck", { motion = "static" })).sim:snapshot(), { deck(id, { motion = motion }) })
      hero:on("landed", error)
      assert.same({ id, true }, { hero.support, hero.grounded })
      wait(hero, 1)
      Expect.vector(hero.position, vector(0, 3, motion == "static" and 0 or 1), 1e-3)
    end
  end)

  it("drops one who stands on the rider too", function()
    local sim = riding(deck("deck"), FAST).sim
    local below = sim:get("hero")
    local above = sim:spawn({ id = "above", position = vector(below.position.x, 3 + below.state.height, 0) })
    wait(above, 0.05)
    assert.equal("hero", above.support)
    above = loaded(sim:snapshot(), {}).sim:get("above")
    wait(above, 0.2)
    assert.near(sim:get("above").position.x, above.position.x, 0.05)
  end)

  it("drops a swimmer whose moving water has gone, and one whose ladder has", function()
    for mode, volume in pairs({ swimming = { swim = true }, climbing = { climb = true } }) do
      for _, velocity in ipairs({ FAST, false }) do
        local fields = { sensor = true, volume = volume, motion = velocity and "kinematic" or "static" }
        local hero = riding(Bodies.block("it", { -3, 1, -3 }, { 3, 9, 3 }, fields), velocity, { tuning = ABLE })
        hero:setMode(mode)
        wait(hero, 0.1)
        assert.equal(mode, hero.mode)
        fallsStraight(loaded(hero.sim:snapshot(), {}))
      end
    end
  end)

  it("ends a mantle onto a ledge that has gone", function()
    local ledge = Bodies.block("ledge", { -3, 0, -4 }, { 3, 1.2, -0.6 }, { motion = "kinematic" })
    local hero = Character.among({ Bodies.floor(), ledge }, { id = "hero", tuning = { mantle = {} } })
    hero.input:press("traverse")
    wait(hero, 0.2)
    assert.equal("mantling", hero.mode)
    hero = loaded(hero.sim:snapshot(), {})
    wait(hero, 1.5)
    assert.same({ "grounded", "floor" }, { hero.mode, hero.support })
    assert.is_true(hero.position.z > -2)
  end)

  it("keeps the velocity of a jump from a deck that has gone", function()
    local hero = riding(deck("deck"), FAST)
    hero.input:press("jump")
    wait(hero, 0.1)
    local copy = loaded(hero.sim:snapshot(), { deck("deck", Tables.with({ motion = "static" }, FAR)) })
    assert.is_nil(copy.state.departure.body)
    copy.sim:tick()
    hero.sim:tick()
    Expect.vector(copy.position, hero.position, 1e-9)
  end)

  it("forgets the weight on a loose body that is another's now", function()
    local hero = riding(Bodies.block("crate", { -1, 0, -1 }, { 1, 3, 1 }, { motion = "dynamic", mass = 50 }))
    assert.equal("crate", hero.state.weight.id)
    hero = loaded(hero.sim:snapshot(), { deck("crate", FAR) })
    assert.is_nil(hero.state.weight)
    fallsStraight(hero)
  end)
end)

describe("a deck that does not roll back", function()
  it("goes on, and takes no restored rider along to where it is", function()
    local hero = riding(deck("deck", { rollback = false }), FAST)
    local snapshot, x = hero.sim:snapshot(), hero.position.x
    wait(hero, 0.1)
    hero.sim:restore(snapshot)
    hero.sim:tick()
    assert.near(x + 9 / 60, hero.position.x, 1e-6)
    wait(hero, 1)
    hero.sim:restore(snapshot)
    fallsStraight(hero)
  end)
end)
