local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")

local vector = Character.vector

local STAGES = { "readInput", "preMovement", "grounding", "movement", "postMovement", "presentation" }

describe("in a tick,", function()
  local run, sim, hero, log
  before_each(function()
    run, log = Character.onPlain(), {}
    sim, hero = run.sim, run.hero
  end)

  local function note(text)
    return function()
      log[#log + 1] = text
    end
  end

  local function tickFails(text)
    assert.error_matches(function()
      sim:tick()
    end, text, 1, true)
  end

  describe("hooks", function()
    it("run around each stage in order, the simulation's before the character's", function()
      local wanted = {}
      for _, stage in ipairs(STAGES) do
        for _, side in ipairs({ "before", "after" }) do
          hero[side](hero, stage, note(side .. stage .. " hero"))
          sim[side](sim, stage, note(side .. stage .. " sim"))
          wanted[#wanted + 1], wanted[#wanted + 2] = side .. stage .. " sim", side .. stage .. " hero"
        end
      end
      sim:tick()
      assert.same(wanted, log)
    end)

    it("let an AI press for this very tick, and see the move after its stage", function()
      sim:before("readInput", function(character, dt)
        character.input:press("jump")
        log.dt = dt
      end)
      for _, side in ipairs({ "before", "after" }) do
        hero[side](hero, "movement", function(character)
          log[side] = character.position.y > 0.01
        end)
      end
      assert.emits(run:tick(), "jumped", 1)
      assert.same({ dt = 1 / 60, before = false, after = true }, log)
    end)

    it("can be removed, also by themselves, without skipping the next", function()
      local remove
      remove = hero:after("movement", function()
        note("once")()
        remove()
        remove()
      end)
      hero:after("movement", note("always"))
      run:tick(2)
      assert.same({ "once", "always", "always" }, log)
    end)

    it("that a hook adds for a later stage run in the same turn", function()
      local remove
      remove = hero:before("readInput", function()
        sim:after("movement", note("sim"))
        hero:after("movement", note("hero"))
        remove()
      end)
      hero:before("movement", note("before"))
      run:tick(2)
      assert.same({ "before", "sim", "hero", "before", "sim", "hero" }, log)
    end)

    it("that the simulation's hook gives a character run in the same turn", function()
      local remove
      remove = sim:before("readInput", function(character)
        remove()
        character:after("movement", note("hero"))
      end)
      run:tick()
      assert.same({ "hero" }, log)
    end)

    it("that a hook adds before the very next stage run in the same turn", function()
      local remove
      remove = hero:after("grounding", function()
        remove()
        hero:after("grounding", note("too late"))
        hero:before("movement", note("hero"))
        sim:before("movement", note("sim"))
      end)
      run:tick()
      assert.same({ "sim", "hero" }, log)
    end)

    it("of a prediction's copy are not the character's", function()
      hero:before("movement", note("hero"))
      hero:predict(1 / 60, function(copy)
        copy:after("movement", note("copy"))
      end)
      run:tick()
      assert.same({ "copy", "hero" }, log)
    end)

    it("change nothing by being there", function()
      local bare = sim:spawn({ position = vector(9, 0, -5) })
      for _, character in ipairs({ bare, hero }) do
        character.input:setMove(0, 1)
        character.input:press("jump")
        character.input:press("crouch")
      end
      for _ = 1, 60 do
        sim:tick()
        local eye, other = hero:eyePosition(), bare:eyePosition()
        assert.same({ eye.y, eye.z, hero.mode }, { other.y, other.z, bare.mode })
      end
    end)

    it("that raise an error stop neither other characters nor the next tick", function()
      local other = Testing.record(sim:spawn({ id = "other", position = vector(9, 0, -5) })):move(0, 1)
      local remove = hero:before("movement", function()
        error("bad hook")
      end)
      tickFails("bad hook")
      assert.movesAt(other, 4)
      remove()
      assert.movesAt(run:move(0, 1):tick(), 4)
    end)

    it("that despawn their character end its tick", function()
      hero:before("movement", function()
        sim:despawn("hero")
      end)
      hero:after("movement", note("moved"))
      run:move(0, 1):tick(2)
      assert.same({ -5, {} }, { hero.position.z, log })
    end)

    it("cannot run another tick", function()
      hero:after("movement", function()
        sim:tick()
      end)
      tickFails("inside a tick")
      assert.equal(1, sim.ticks)
    end)
  end)

  describe("events", function()
    it("come after everyone has moved, by id and then in a fixed order", function()
      local ally = sim:spawn({ id = "ally", position = vector(9, 0, -5) })
      for _, name in ipairs({ "crouchChanged", "supportChanged", "modeChanged", "jumped" }) do
        sim:on(name, function(event)
          log[#log + 1] = event.character.id .. " " .. event.name
          assert.is_true(hero.position.y > 0)
        end)
      end
      ally.input:press("jump")
      run:press("crouch"):press("jump"):tick()
      local wanted = "ally jumped, ally modeChanged, ally supportChanged, "
        .. "hero jumped, hero modeChanged, hero supportChanged, hero crouchChanged"
      assert.equal(wanted, table.concat(log, ", "))
    end)

    it("reach the other listeners when one raises an error", function()
      hero:on("jumped", function()
        error("bad listener")
      end)
      hero:on("jumped", note("jumped"))
      sim:on("modeChanged", note("changed"))
      run:press("jump")
      tickFails("bad listener")
      assert.same({ "jumped", "changed" }, log)
      assert.peaksAt(run:waitFor("landed"), 1.1)
    end)

    it("may despawn and spawn characters", function()
      local ally = sim:spawn({ id = "ally", position = vector(9, 0, -5) })
      local last = sim:spawn({ id = "last", position = vector(-9, 0, -5) })
      ally:on("jumped", function()
        sim:despawn("ally")
        sim:despawn("hero")
        sim:spawn({ id = "baby", position = vector(3, 1, -5) })
      end)
      hero:on("jumped", note("hero"))
      last:on("jumped", note("last"))
      ally.input:press("jump")
      last.input:press("jump")
      run:press("jump"):tick(2)
      assert.same({ "last" }, log)
      assert.near(1 - 10 / 3600, sim:get("baby").position.y, 1e-5)
    end)

    it("may launch a character again as it lands", function()
      local remove
      remove = hero:on("landed", function()
        hero:addVelocity(vector(0, 10, 0))
        remove()
      end)
      assert.peaksAt(run:tap("jump"):wait(3), 2.5)
      assert.emits(run, "landed", 2)
    end)

    it("tell of steps, walls and ground once each", function()
      local course = Testing.course():floor(1, { id = "low" }):step(0.25, 2, { id = "high" }):wall({ id = "wall" })
      run = course:run({ position = vector(0, 0, -0.4) }):move(0, 1):wait(2)
      assert.emits(run, "stepped", 1)
      assert.emits(run, "blocked", 1)
      assert.emits(run, "supportChanged", 1)
      assert.emits(run, "landed", 0)
      local change = run:events("supportChanged")[1]
      assert.same({ "low", "high", "wall" }, { change.from, change.to, run:events("blocked")[1].id })
      assert.near(0.25, run:events("stepped")[1].height, 0.002)
    end)
  end)
end)

Character.atEachRate(describe, "the stepped event", function(rate)
  it("comes once for each stair, and never on a ramp", function()
    local stairs = Testing.course():floor(1):stairs(6):floor(9)
    assert.emits(stairs:run({ tickRate = rate }):move(0, 1):wait(1.5), "stepped", 6)
    local ramps = Testing.course():floor(1):ramp(2, 40):floor(1):ramp(2, -40):floor(9)
    assert.emits(ramps:run({ tickRate = rate }):move(0, 1):wait(2), "stepped", 0)
  end)
end)

describe("a script's error", function()
  local function slip()
    error("slip")
  end
  local function callsSlip()
    slip()
  end
  local LINE = ("tick_spec.lua:%d:"):format(debug.getinfo(callsSlip, "S").linedefined + 1)

  for where, plant in pairs({
    ["a hook"] = function(hero)
      hero:after("movement", callsSlip)
    end,
    ["a mode"] = function(hero)
      hero.sim:addMode({ name = "grounded", update = callsSlip })
    end,
    ["a listener"] = function(hero)
      hero:on("jumped", callsSlip)
      hero.input:press("jump")
    end,
    ["afterTick"] = function(hero)
      hero.sim:afterTick(callsSlip)
    end,
  }) do
    it("in " .. where .. " keeps its traceback, once", function()
      local hero = Character.onPlain().hero
      plant(hero)
      local _, message = pcall(hero.sim.advance, hero.sim, 1 / 60)
      assert.matches(LINE, message, 1, true)
      assert.equal(1, select(2, message:gsub("stack traceback:", "")))
    end)
  end

  it("keeps it in the functions of predict and resimulate", function()
    local hero = Character.onPlain().hero
    assert.matches(LINE, select(2, pcall(hero.predict, hero, 1, callsSlip)), 1, true)
    assert.matches(LINE, select(2, pcall(hero.sim.resimulate, hero.sim, 1, callsSlip)), 1, true)
  end)

  for way, change in pairs({
    addMode = function(sim, mode)
      sim:addMode(mode)
    end,
    restore = function(sim, mode)
      pcall(sim.addMode, sim, mode)
      sim:restore(sim:snapshot())
    end,
  }) do
    it("in one character's resume holds up no other in " .. way, function()
      local sim, resumed = Character.among({}, { id = "a" }).sim, 0
      sim:spawn({ id = "b" })
      local mode = { name = "airborne", update = function() end }
      function mode.resume(character)
        assert(character.id == "b", "slip")
        resumed = resumed + 1
      end
      assert.matches("slip", tostring(select(2, pcall(change, sim, mode))))
      assert.equal(way == "restore" and 2 or 1, resumed)
    end)
  end

  it("that is no string comes back as it is", function()
    local hero, problem = Character.onPlain().hero, {}
    hero:after("movement", function()
      error(problem)
    end)
    assert.equal(problem, select(2, pcall(hero.sim.tick, hero.sim)))
  end)

  it("in several characters gives each its turn once, and the first is raised", function()
    local sim, turns = Character.among({}, { id = "a" }).sim, {}
    for _, id in ipairs({ "b", "c", "d" }) do
      sim:spawn({ id = id })
    end
    sim:before("movement", function(character)
      turns[#turns + 1] = character.id
      assert(character.id == "a" or character.id == "c", "slip in " .. character.id)
    end)
    assert.matches("slip in b", tostring(select(2, pcall(sim.tick, sim))))
    assert.same({ "a", "b", "c", "d" }, turns)
  end)

  it("on every tick piles up no more than maxFrame", function()
    local hero = Character.onPlain().hero
    local remove = hero:after("movement", slip)
    for _ = 1, 100 do
      assert.is_false((pcall(hero.sim.advance, hero.sim, 1 / 30)))
    end
    remove()
    assert.equal(15, (hero.sim:advance(1 / 30)))
  end)
end)
