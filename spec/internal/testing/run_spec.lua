local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Shell = require("spec.fixtures.shell")
local Testing = require("characterController.testing")

describe("a run", function()
  local run
  before_each(function()
    run = Character.onPlain()
  end)

  it("keeps a copy of every tick, and the start as frame 0", function()
    run:move(0, 1):wait(0.5)
    assert.same({ 30, -5, 0.5 }, { #run.frames, run.frames[0].position.z, run.last.time })
    assert.near(-6, run.frames[15].position.z, 1e-4)
  end)

  it("does not let the rounding of waits add up", function()
    for _ = 1, 100 do
      run:wait(0.01)
    end
    assert.equal(60, #run.frames)
  end)

  it("plays cues at their times, and files events under their ticks", function()
    run:play({
      { at = 0, look = { 90, 10 }, move = { 0, 1 } },
      { at = 0.5, tap = "jump" },
      {
        at = 0.6,
        call = function(hero)
          hero:setTuning({ walkSpeed = 1 })
        end,
      },
      { at = 2 },
    })
    assert.same({ 31 }, select(2, run:events("jumped")))
    assert.same({ 120, 90, 10 }, { #run.frames, run.last.yaw, run.hero.pitch })
    assert.movesAt(run, 1)
  end)

  it("records the ticks that the game runs", function()
    local other = Testing.record(run.sim:spawn({ position = { x = 5, y = 1, z = -5 } }))
    for _ = 1, 5 do
      run.sim:advance(0.1)
    end
    assert.equal(30, #other.frames)
    assert.emits(other, "landed", 1)
    assert.emits(run, "landed", 0)
  end)

  it("waits for the next such event, not one already seen", function()
    run:tap("jump"):waitFor("landed")
    Character.refuses(function()
      run:waitFor("landed", 1)
    end, 'waited 1 s for "landed" in vain', "grounded")
  end)

  it("measures the level speed about the character's up", function()
    local turned = Testing.record(Character.amongZUp({ Bodies.floor() }))
    assert.movesAt(turned:move(0, 1):wait(0.5):tap("jump"):tick(), 4)
  end)

  it("refuses cues out of order before it plays any", function()
    Character.refuses(function()
      run:play({ { at = 1 }, { at = 0.5 } })
    end, "cues[2].at: expected a number from 1")
    assert.equal(0, #run.frames)
  end)
end)

describe("the library without the kit", function()
  it("does not load luassert", function()
    local result = Shell.lua("-e", Shell.quote("require('characterController') print(package.loaded.luassert)"))
    assert.equal("nil\n", result.output)
  end)
end)

describe("a run's contacts", function()
  it("are listed only by name, as every landing makes some", function()
    local run = Character.onPlain():wait(0.1):tap("jump"):waitFor("untouched"):waitFor("touched")
    assert.same({ 2, 1 }, { #run:events("touched"), #run:events("untouched") })
    for _, event in ipairs((run:events())) do
      assert.not_matches("touched", event.name)
    end
  end)
end)
