local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local Space = require("spec.fixtures.space")
local Tables = require("spec.fixtures.tables")

local vector = Space.vector

local function wall(fields)
  return Bodies.block("wall", { -40, 0, -2 }, { 40, 3, -1 }, fields)
end

local ids = Tables.idsOf

--- A list that grows by "+id" for each `touched` and "-id" for each `untouched`.
local function listen(owner)
  local heard = {}
  for name, sign in pairs({ touched = "+", untouched = "-" }) do
    owner:on(name, function(event)
      table.insert(heard, sign .. event.id)
    end)
  end
  return heard
end

Layout.inEachForm(describe, "contacts", function(lay)
  --- A hero that has stood on the floor for a tick, and what it hears from then on.
  local function standing(bodies, options)
    table.insert(bodies, Bodies.floor())
    local run = lay(bodies, options):tick()
    return run, listen(run.hero)
  end

  it("show the ground and the wall as hits", function()
    local run = standing({ wall() })
    local hero = run.hero
    assert.equal("floor", hero.ground.id)
    Expect.vector(run:seen(hero.ground.normal), vector(0, 1, 0))
    assert.is_nil(hero.wall)
    run:move(0, 1):wait(1)
    assert.equal("wall", hero.wall.id)
    assert.is_true(hero.wall._blocked)
    Expect.vector(run:seen(hero.wall.normal), vector(0, 0, 1))
    Expect.vector(run:seen(hero.wall.point), { z = -1 }, 0.001)
    Expect.vector(run:seen(hero.ground.point), run:feet(), 0.001)
    run:move(0, -1):press("jump"):wait(0.1)
    assert.is_nil(hero.ground)
    assert.is_nil(hero.wall)
  end)

  it("show the last move's wall until the next move, and none after a teleport", function()
    local run, seen = standing({ wall() }), {}
    run:move(0, 1):wait(1):move(0, -1)
    for _, side in ipairs({ "before", "after" }) do
      run.hero[side](run.hero, "movement", function(hero)
        seen[side] = hero.wall and hero.wall.id
      end)
    end
    run:tick()
    assert.same({ before = "wall" }, seen)
    run:move(0, 1):wait(1).hero:teleport(Space.ZERO)
    assert.is_nil(run.hero.wall)
  end)

  it("list every solid once, in order of id, whoever moved", function()
    local run = standing({ Bodies.sensor("mist", { -1, 0, -1 }, { 1, 1, 1 }) })
    run:add(Bodies.block("post", { 0.3, 0, -1 }, { 1, 3, 1 }))
    run:add(Bodies.block("beam", { -1, 1.8, -1 }, { 1, 2, 1 }))
    run:add(Bodies.block("far", { -1, 0, -1 }, { -0.32, 3, 1 }))
    run:add(Bodies.block("ghost", { -1, 0, -1 }, { 1, 3, 1 }, { mask = 2 }))
    run:add(Bodies.block("shelf", { -1, 0, -1 }, { 1, 0.2, 1 }, { oneWay = true }))
    run.sim:spawn({ id = "twin", position = run:vector(0, 0, 0.6), tuning = { up = run.hero.tuning.up } })
    local contacts = run.hero:getContacts()
    assert.same({ "beam", "floor", "post", "twin" }, ids(contacts))
    Expect.vector(run:seen(contacts[1].normal), vector(0, -1, 0))
    Expect.vector(run:seen(contacts[3].normal), vector(-1, 0, 0))
  end)

  it("list any number of bodies", function()
    local run = lay({ Bodies.floor() }, { tuning = { ignore = { pane1 = true } } })
    for i = 1, 100 do
      run:add(Bodies.block("pane" .. i, { 0.3, 0, -1 }, { 1, 3, 1 }))
    end
    assert.equal(100, #run.hero:getContacts())
    assert.equal(100, #run:tick().events.touched)
  end)

  it("begin with the floor under a new character, and end and begin round a jump", function()
    local run = lay({ Bodies.floor() })
    local heard = listen(run.hero)
    run:wait(0.5):press("jump"):wait(1.5)
    assert.same({ "+floor", "-floor", "+floor" }, heard)
    assert.equal(run.events.landed[1].tick, run.events.touched[2].tick)
    assert.equal(run.events.jumped[1].tick, run.events.untouched[1].tick)
  end)

  it("last through a slide along a wall, and a rest beside it", function()
    local run, heard = standing({ wall() })
    run:move(0.7, 0.7):wait(2):move(0, 0):wait(0.5)
    assert.same({ "+wall" }, heard)
    Expect.vector(run:seen(run.events.touched[2].normal), vector(0, 0, 1))
    Expect.vector(run:seen(run.events.touched[2].point), { z = -1 }, 0.001)
    run:move(0, -1):wait(0.5)
    assert.same({ "+wall", "-wall" }, heard)
  end)

  it("last while a body shoves the character, even as that walks away", function()
    for _, case in ipairs({ { 0.1, 0 }, { 3, 0 }, { 8, -1 } }) do
      local saw = wall({ motion = "kinematic" })
      saw.position.z = -0.85
      local run, heard = standing({ saw })
      run.world:setVelocity("wall", run:vector(0, 0, case[1]))
      run:move(0, case[2]):wait(2)
      assert.same({ "+wall" }, heard)
      assert.same({ "floor", "wall" }, ids(run.hero:getContacts()))
      run.world:setVelocity("wall", run:vector(0, 0, -1))
      run:wait(0.2)
      assert.same({ "+wall", "-wall" }, heard)
    end
  end)

  it("last as the character turns to flee from a faster body", function()
    local run, heard = standing({ wall({ motion = "kinematic" }) })
    run.world:setVelocity("wall", run:vector(0, 0, 5))
    run:wait(0.5):move(0, -1):wait(0.5):press("jump"):wait(0.3)
    assert.same({ "+wall", "-floor" }, heard)
  end)

  it("last while the character pushes a crate", function()
    for _, mass in ipairs({ 10, 60 }) do
      local crate = Bodies.block("crate", { -0.5, 0, -2 }, { 0.5, 1, -1 }, { motion = "dynamic", mass = mass })
      local run, heard = standing({ crate })
      run:move(0, 1):wait(3)
      assert.same({ "+crate" }, heard)
    end
  end)

  it("last for both while one character presses on another that walks on", function()
    local run, heard = standing({})
    local tuning = { up = run.hero.tuning.up, walkSpeed = 2 }
    local other = run.sim:spawn({ id = "other", position = run:vector(0, 0, -1), tuning = tuning })
    local itHeard = listen(other)
    other.input:setMove(0, 1)
    run:move(0, 1):wait(1)
    assert.same({ "+other" }, heard)
    assert.same({ "+floor", "+hero" }, itHeard)
    run.sim:despawn("other")
    run:tick()
    assert.same({ "+other", "-other" }, heard)
  end)

  it("include a body that grazes the character within a tick", function()
    local ball = Bodies.ball({ id = "ball", radius = 0.2, position = vector(-7, 1, 0.45), motion = "kinematic" })
    local run, heard = standing({ ball })
    run.world:setVelocity("ball", run:vector(300, 0, 0))
    run:wait(0.2)
    assert.same({ "+ball", "-ball" }, heard)
  end)

  it("include a ceiling that ends a jump, and a pad that it bounces off", function()
    local run, heard = standing({ Bodies.block("roof", { -2, 2.2, -2 }, { 2, 3, 2 }) })
    run:press("jump"):wait(1)
    assert.same({ "-floor", "+roof", "-roof", "+floor" }, heard)
    run = lay({ Bodies.floor(9, { surface = { bounce = 10 } }) }, { position = vector(0, 1, 0) })
    heard = listen(run.hero)
    run:wait(0.7)
    assert.same({ "+floor", "-floor" }, heard)
  end)

  it("include a pad that is stepped onto, and left in the same tick", function()
    local run, heard = standing({ Bodies.block("pad", { -2, 0, -3 }, { 2, 0.1, -1 }, { surface = { bounce = 12 } }) }, {
      tuning = { flatBase = true },
    })
    run:move(0, 1):waitFor("bounced"):wait(0.3)
    assert.same({ "-floor", "+pad", "-pad" }, heard)
    assert.equal(run.events.bounced[1].tick, run.events.touched[2].tick)
  end)

  it("include every post that is brushed on the way to a wall", function()
    local function post(id, x, z)
      return { id = id, shape = "cylinder", radius = 0.1, height = 9, position = vector(x, 0, z) }
    end
    local run = lay({ post("a", 0.39, 2), post("b", -0.55, 0.5), wall() }, { position = vector(0, 0.5, 3) })
    local heard = listen(run.hero)
    run.hero:launch(run:vector(0, 0, -8 * run.sim.tickRate))
    run:tick():tick()
    assert.same({ "+a", "+b", "+wall", "-a", "-b" }, { heard[1], heard[2], heard[3], heard[4], heard[5] })
  end)

  it("leave out a one-way body until the feet stand on it", function()
    local run, heard = standing({ Bodies.block("shelf", { -2, 0.8, -2 }, { 2, 1, 2 }, { oneWay = true }) })
    run.hero:launch(run:vector(0, 8, 0))
    run:wait(1).hero:dropThrough()
    run:wait(1)
    assert.same({ "-floor", "+shelf", "-shelf", "+floor" }, heard)
  end)

  it("end at a teleport and at a removal, and begin with nothing on the way", function()
    local run, heard = standing({ wall(), Bodies.block("fence", { -9, 0, 2 }, { 9, 3, 3 }) })
    run:move(0, 1):wait(1):move(0, 0).hero:teleport(run:vector(0, 0, 5))
    local stop = run:tick().hero:after("movement", function(hero)
      hero:teleport(Space.ZERO)
    end)
    run:tick()
    stop()
    assert.same({ "+wall", "-wall" }, heard)
    run:move(0, 1):wait(1).world:remove("wall")
    assert.same({ "floor" }, ids(run.hero:getContacts()))
    run:tick()
    assert.same({ "+wall", "-wall", "+wall", "-wall" }, heard)
  end)

  it("go back with a restore, and play again as they did", function()
    local run, heard = standing({ wall() })
    local apart = run:move(0, 1).sim:snapshot()
    local against = run:wait(1).sim:snapshot()
    run.sim:restore(apart)
    assert.is_nil(run.hero.wall)
    run:wait(1)
    assert.same({ "+wall", "+wall" }, heard)
    run:move(0, -1):press("jump"):wait(0.2).sim:restore(against)
    assert.same({ "floor", "wall" }, { run.hero.ground.id, run.hero.wall.id })
    local count = #heard
    run:rollsBack(0.2)
    assert.equal(count, #heard)
  end)

  it("are followed in silence through muted ticks, and not at all by a prediction", function()
    local run, heard = standing({ wall() })
    run.hero:predict(1, { move = { 0, 1 } })
    run:tick():move(0, 1).sim:resimulate(run.sim.tickRate)
    run:wait(0.2):move(0, -1):wait(0.2)
    assert.same({ "-wall" }, heard)
  end)
end)

describe("a listener to contacts", function()
  local function atWall()
    local hero = Character.among({ Bodies.floor(), wall() })
    hero.input:setMove(0, 1)
    Character.wait(hero, 1)
    return hero
  end

  it("that comes late hears the end of a contact, and no beginning", function()
    local hero = atWall()
    hero:on("touched", print)()
    local heard = listen(hero)
    Character.wait(hero, 0.2)
    hero.input:setMove(0, -1)
    Character.wait(hero, 0.2)
    assert.same({ "-wall" }, heard)
  end)

  it("that comes back hears nothing of the time between", function()
    local hero = Character.among({ Bodies.floor(), wall() })
    local stop = hero:on("touched", function() end)
    hero.sim:tick()
    stop()
    hero.input:setMove(0, 1)
    Character.wait(hero, 1)
    local heard = listen(hero)
    hero.sim:tick()
    assert.same({}, heard)
  end)

  it("on the simulation hears every character, those that spawn later too", function()
    local hero = atWall()
    local heard = listen(hero.sim)
    hero.sim:spawn({ position = vector(5, 0, 5) })
    hero.input:setMove(0, -1)
    Character.wait(hero, 0.2)
    table.sort(heard)
    assert.same({ "+floor", "-wall" }, heard)
  end)

  it("takes up a snapshot that nobody listened to", function()
    local hero = Character.among({ Bodies.floor(), wall() })
    local heard = listen(hero)
    hero.sim:restore(atWall().sim:snapshot())
    hero.sim:tick()
    hero.input:setMove(0, -1)
    Character.wait(hero, 0.2)
    assert.same({ "-wall" }, heard)
  end)

  it("changes neither the play nor the hash", function()
    local function play(listens)
      local crate = Bodies.block("crate", { 0, 0, -0.9 }, { 1, 0.6, -0.4 }, { motion = "dynamic", mass = 10 })
      local hero, hashes = Character.among({ Bodies.floor(), wall({ motion = "kinematic" }), crate }), {}
      hero.sim.world:setVelocity("wall", vector(0, 0, 1))
      hero.input:setMove(0.3, 1)
      local heard = listens and listen(hero.sim)
      for tick = 1, 120 do
        hero.sim:tick()
        hashes[tick] = (not listens or hero:getContacts()) and hero.sim:hash()
      end
      return hashes, heard
    end
    local hashes, heard = play(true)
    assert.is_true(#heard >= 3)
    assert.same(play(false), hashes)
  end)
end)
