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

  it("is not heard in a tick, until the character or its simulation has a listener", function()
    local answers = {}
    hero:before("movement", function(character)
      answers[#answers + 1] = character:isHeard("landed")
    end)
    sim:tick()
    local stop = listen("landed")
    sim:tick()
    stop()
    sim:on("jumped", print)
    sim:tick()
    sim:on("landed", print)
    sim:tick()
    assert.are.same({ false, true, false, true }, answers)
    Character.refuses(function()
      hero:isHeard("lnaded")
    end, 'did you mean "landed"')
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
