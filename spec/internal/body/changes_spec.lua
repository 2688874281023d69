local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Marks = require("characterController.movement.marks")
local Materials = require("spec.fixtures.materials")
local Recordings = require("spec.fixtures.recordings")
local Scenario = require("spec.fixtures.resolver.scenario")
local cc = require("characterController")

local vector, wait = Character.vector, Character.wait

--- Each takes a body out of a character's way, or with `on` puts it back.
local SWITCHES = {
  setEnabled = function(world, id, on)
    world:setEnabled(id, on)
  end,
  setFilter = function(world, id, on)
    world:setFilter(id, 1, on and 0xffffffff or 0)
  end,
}

--- Each has `change` made, between ticks or in one that it runs.
local CALLERS = {
  ["between ticks"] = function(_, change)
    change()
  end,
  ["from a hook"] = function(hero, change)
    local remove = hero:after("presentation", change)
    hero.sim:tick()
    remove()
  end,
  ["from a listener"] = function(hero, change)
    local remove = hero:on("blocked", change)
    hero:emit("blocked", {})
    hero.sim:tick()
    remove()
  end,
  ["from a mode"] = function(hero, change)
    local due = true
    local function run()
      due = false
      change()
    end
    local function when()
      return due
    end
    hero.sim:addMode({ name = "switching", transitions = { { from = "grounded", when = when, run = run } } })
    hero.sim:tick()
  end,
}

local function log(events)
  local lines = {}
  for i, event in ipairs(events) do
    lines[i] = event.name .. " " .. event.id
  end
  return lines
end

local function pool(volume)
  return Bodies.sensor("pool", { -9, -1, -9 }, { 9, 9, 9 }, volume)
end

for up, frame in pairs(Materials.FRAMES) do
  local function settled(bodies)
    local hero = Materials.heroAmong(bodies, frame, { tuning = { swim = {} } })
    wait(hero, 0.3)
    return hero, hero.sim.world
  end

  local function feet(hero)
    return frame:inverse():apply(hero.position)
  end

  describe(("with %s up, one who stands still"):format(up), function()
    for caller, call in pairs(CALLERS) do
      it("is moved by a belt that is set " .. caller, function()
        local hero, world = settled({ Bodies.floor() })
        call(hero, function()
          world:setSurface("floor", { conveyor = vector(3, 0, 0) })
        end)
        hero.sim:tick()
        assert.near(0.05, hero.position.x, 1e-6)
        world:setSurface("floor", nil)
        hero.sim:tick()
        assert.near(0.05, hero.position.x, 1e-6)
      end)

      it("swims in a sensor that is made water " .. caller, function()
        local hero, world = settled({ Bodies.floor(), pool() })
        local heard = Materials.listen(hero, "entered", "exited")
        call(hero, function()
          world:setVolume("pool", { swim = true })
        end)
        hero.sim:tick()
        assert.equal("swimming", hero.mode)
        world:setVolume("pool", nil)
        hero.sim:tick()
        assert.not_equal("swimming", hero.mode)
        assert.same({}, heard)
      end)

      for setter, switch in pairs(SWITCHES) do
        it(("falls through a floor after %s %s"):format(setter, caller), function()
          local hero, world = settled({ Bodies.floor() })
          local heard = Materials.listen(hero, "untouched")
          call(hero, function()
            switch(world, "floor", false)
          end)
          hero.sim:tick()
          assert.same({ "airborne", { "untouched floor" } }, { hero.mode, log(heard) })
          Expect.atMost("height", feet(hero).y, -0.001)
        end)
      end
    end

    it("is launched by a bounce, and loses its footing to slideOnly", function()
      local hero, world = settled({ Bodies.floor() })
      world:setSurface("floor", { slideOnly = true })
      hero.sim:tick()
      assert.equal("sliding", hero.mode)
      world:setSurface("floor", { bounce = 5 })
      hero.sim:tick()
      assert.near(5, frame:inverse():apply(hero.velocity).y, 1e-6)
    end)

    for setter, switch in pairs(SWITCHES) do
      it(("is freed from a body that %s brings back round it"):format(setter), function()
        for _, case in ipairs({ { 0.1 }, { 3 }, { 0.1, "mesh" }, { 0.5, "mesh" } }) do
          local gate = Bodies.block("gate", { 4.96, 0, -3 }, { 4.96 + case[1], 3, 3 })
          local hero, world = settled({ Bodies.floor(), case[2] and Bodies.toMesh(gate) or gate })
          switch(world, "gate", false)
          hero:teleport(vector(5, 0, 0))
          wait(hero, 0.2)
          assert.near(5, hero.position.x, 1e-6)
          switch(world, "gate", true)
          wait(hero, 0.2)
          assert.near(4.61, hero.position.x, 0.06)
          assert.equal("grounded", hero.mode)
        end
      end)

      it(("leaves and enters water with %s"):format(setter), function()
        local hero, world = settled({ Bodies.floor(), pool({ swim = true }) })
        local heard = Materials.listen(hero, "entered", "exited")
        switch(world, "pool", false)
        hero.sim:tick()
        assert.not_equal("swimming", hero.mode)
        switch(world, "pool", true)
        hero.sim:tick()
        assert.same({ "swimming", { "exited pool", "entered pool" } }, { hero.mode, log(heard) })
      end)
    end
  end)
end

describe("a change in place", function()
  local function rider()
    local hero = Character.among({ Bodies.floor(100, { motion = "kinematic" }) })
    hero.sim.world:setVelocity("floor", vector(6, 3, 0))
    wait(hero, 0.5)
    return hero, hero.sim.world
  end

  it("that leaves a platform solid takes no step from its rider", function()
    local hero, world = rider()
    local heard = Materials.listen(hero, "supportChanged", "landed")
    for tick = 1, 30 do
      world:setSurface("floor", { traction = 1 + tick })
      world:setFilter("floor", tick, 0xffffffff)
      world:setEnabled("floor", true)
      hero.sim:tick()
    end
    Expect.vector(hero.position, { x = 6, y = 3 })
    assert.same({}, heard)
  end)

  it("that disables a platform drops its rider as a removal does", function()
    local hero, world = rider()
    local other, otherWorld = rider()
    world:setEnabled("floor", false)
    otherWorld:remove("floor")
    wait(hero, 0.5)
    wait(other, 0.5)
    assert.same(other.position, hero.position)
  end)

  for setter, switch in pairs(SWITCHES) do
    it(("by %s ends a climb"):format(setter), function()
      local ladder = Bodies.sensor("ladder", { -1, 0, -1 }, { 1, 9, 0.5 }, { climb = true })
      local hero = Character.among(
        { Bodies.floor(), ladder, Bodies.block("wall", { -2, 0, -2 }, { 2, 9, -0.4 }) },
        { tuning = { climb = {} } }
      )
      hero.input:setMove(0, 1)
      wait(hero, 1)
      hero.input:setMove(0, 0)
      wait(hero, 0.2)
      assert.equal("climbing", hero.mode)
      switch(hero.sim.world, "ladder", false)
      hero.sim:tick()
      assert.equal("airborne", hero.mode)
    end)

    it(("by %s ends a mantle"):format(setter), function()
      local ledge = Bodies.block("ledge", { -2, 0, -3 }, { 2, 1, -0.5 })
      local hero = Character.among({ Bodies.floor(), ledge }, { tuning = { mantle = {} } })
      hero.input:press("traverse")
      wait(hero, 0.2)
      assert.equal("mantling", hero.mode)
      switch(hero.sim.world, "ledge", false)
      hero.sim:tick()
      assert.equal("airborne", hero.mode)
    end)

    it(("by %s ends a squeeze"):format(setter), function()
      local press = Bodies.block("press", { -9, 2, -9 }, { 9, 3, 9 }, { motion = "kinematic" })
      local hero = Character.among({ Bodies.floor(), press })
      hero.sim.world:setVelocity("press", vector(0, -1, 0))
      wait(hero, 1)
      assert.is_true(hero.state.crushed)
      switch(hero.sim.world, "press", false)
      hero.sim:tick()
      assert.is_nil(hero.state.crushed)
    end)

    it(("by %s lets a crouched character stand"):format(setter), function()
      local hero = Character.among({ Bodies.floor(), Bodies.block("roof", { -9, 1.4, -9 }, { 9, 2, -1 }) })
      hero.input:press("crouch")
      hero.input:setMove(0, 1)
      wait(hero, 1.5)
      hero.input:setMove(0, 0)
      hero.input:release("crouch")
      wait(hero, 0.5)
      assert.is_true(hero.state.crouching)
      switch(hero.sim.world, "roof", false)
      wait(hero, 0.5)
      assert.is_false(hero.state.crouching)
    end)

    it(("by %s drops one who stands on a loose body"):format(setter), function()
      local crate = Bodies.block("crate", { -1, 0, -1 }, { 1, 1, 1 }, { motion = "dynamic", mass = 50 })
      local hero = Character.among({ Bodies.floor(), crate }, { position = vector(0, 1, 0) })
      wait(hero, 2)
      switch(hero.sim.world, "crate", false)
      wait(hero, 1)
      assert.equal("floor", hero.support)
    end)

    it(("by %s drops a crowd that stands still"):format(setter), function()
      local world = Character.among({ Bodies.floor() }, { position = vector(9, 0, 9) }).sim.world
      local crowd = cc.Crowd.new({ world = world, config = Scenario.configOf("default"), threads = 1, blocking = true })
      crowd:add(0, 0, 0)
      crowd:step(1 / 60)
      assert.is_true((crowd:getFlags(1)))
      switch(world, "floor", false)
      crowd:step(1 / 60)
      assert.is_false((crowd:getFlags(1)))
    end)

    it(("by %s of a static body stays when an earlier snapshot is restored"):format(setter), function()
      local hero = Character.among({ Bodies.floor() })
      local world = hero.sim.world
      world:add(pool({ speedMultiplier = 0.5 }))
      hero.sim:tick()
      local snapshot, heard = hero.sim:snapshot(), Materials.listen(hero, "exited")
      switch(world, "floor", false)
      switch(world, "pool", false)
      wait(hero, 0.1)
      hero.sim:restore(snapshot)
      hero.sim:tick()
      assert.same({ "airborne", { "exited pool", "exited pool" } }, { hero.mode, log(heard) })
    end)
  end

  it("is seen by a prediction before any tick, which leaves it for the character to see too", function()
    local hero = Character.among({ Bodies.floor() })
    wait(hero, 0.1)
    hero.sim.world:setSurface("floor", { conveyor = vector(3, 0, 0) })
    local predicted = hero:predict(1).position
    wait(hero, 1)
    assert.near(3, predicted.x, 1e-4)
    assert.same(predicted, hero.position)
  end)

  it("just before a snapshot and a launch gives the flight that a restore does", function()
    local hero = Character.among({ Bodies.floor() })
    wait(hero, 0.1)
    hero.sim.world:setSurface("floor", { conveyor = vector(3, 0, 0) })
    local recorder = cc.Recording.record(hero.sim)
    hero:launch(vector(0, 5, 0))
    wait(hero, 0.3)
    Recordings.replayExactly(recorder:stop(), hero.sim)
  end)

  it("that disables a mark takes it out of sight", function()
    local hero = Character.among({ Bodies.floor(), Bodies.ball({ id = "anchor", position = vector(0, 5, 0) }) })
    assert.is_table(Marks.sight(hero, "anchor"))
    hero.sim.world:setEnabled("anchor", false)
    assert.is_nil(Marks.sight(hero, "anchor"))
  end)
end)
