local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")

local vector = Character.vector

describe("an event that nobody listens to", function()
  local hero, sim, heard
  local function listen(name)
    return hero:on(name, function(event)
      heard[#heard + 1] = event
    end)
  end
  before_each(function()
    hero, heard = Character.among({ Bodies.floor() }), {}
    sim = hero.sim
    sim:tick()
  end)

  it("yet is heard by a listener that a hook adds later in its tick", function()
    hero:after("presentation", function()
      listen("supportChanged")
    end)
    hero.input:press("jump")
    sim:tick()
    assert.are.same({ "floor", sim.ticks, hero }, { heard[1].from, heard[1].tick, heard[1].character })
  end)

  it("yet is heard by a listener that an earlier event's listener adds", function()
    hero:on("jumped", function()
      listen("modeChanged")
    end)
    hero.input:press("jump")
    sim:tick()
    assert.equal("airborne", heard[1].to)
  end)

  it("leaves nothing in a later one, and never takes back one that was heard", function()
    local function jump()
      hero.input:press("jump")
      Character.wait(hero, 2)
      hero.input:release("jump")
    end
    jump()
    local stop = listen("supportChanged")
    jump()
    stop()
    jump()
    assert.are.same({ { from = "floor" }, { to = "floor" } }, {
      { from = heard[1].from, to = heard[1].to },
      { from = heard[2].from, to = heard[2].to },
    })
    assert.are.same({ hero, hero }, { heard[1].character, heard[2].character })
  end)

  it("still waits for the next tick if it comes between two", function()
    hero:teleport(vector(0, 5, 0))
    listen("supportChanged")
    sim:tick()
    assert.equal("floor", heard[1].from)
  end)

  it("is still seen by a prediction that a hook makes", function()
    local landing
    hero:after("presentation", function(character)
      landing = character:predict(2, { tap = "jump" }).landing
    end)
    sim:tick()
    assert.equal("floor", landing.id)
  end)

  it("is no news to a later listener when it is replayed, but a new one is", function()
    local snapshot = sim:snapshot()
    local function jumpAndRun()
      hero.input:press("jump")
      sim:resimulate(5)
    end
    sim:restore(snapshot)
    hero.input:press("jump")
    sim:advance(5 / 60)
    listen("jumped")
    sim:restore(snapshot)
    jumpAndRun()
    sim:tick()
    assert.equal(0, #heard)

    hero.input:release("jump")
    Character.wait(hero, 2)
    snapshot = sim:snapshot()
    sim:advance(5 / 60)
    sim:restore(snapshot)
    jumpAndRun()
    sim:tick()
    assert.are.same({ 1, true }, { #heard, heard[1].late })
  end)
end)
