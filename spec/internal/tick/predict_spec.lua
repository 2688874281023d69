local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Layout = require("spec.fixtures.layout")
local ScriptedGame = require("spec.fixtures.scripted_game")
local Snapshots = require("spec.fixtures.snapshots")

local vector = Character.vector

describe("a prediction", function()
  local sim, hero

  before_each(function()
    sim = ScriptedGame.empty()
    sim.world:add(Bodies.box("table", vector(4, 0.8, 6), vector(20, 0.4, 15.5)))
    hero = sim:spawn({ id = "hero", position = vector(20, 0, 20) })
    sim:tick()
  end)

  it("is bit for bit the path and the landing that then happen", function()
    local predicted, landed = hero:predict(1, { move = { 0, 1 }, yaw = 5, press = "jump" }), nil
    hero:on("landed", function(event)
      local at = hero.position
      landed =
        { position = vector(at.x, at.y, at.z), time = (event.tick - 1) * sim.dt, id = event.id, speed = event.speed }
    end)
    hero.input:setMove(0, 1)
    hero.input:setLook(5)
    hero.input:press("jump")
    for tick = 1, 60 do
      sim:tick()
      assert.same(hero.state.position, predicted.path[tick + 1])
    end
    assert.same(landed, predicted.landing)
    assert.same({ "table", 61, "grounded" }, { landed.id, #predicted.path, predicted.mode })
  end)

  it("goes on with what is held, and stops at the landing if asked", function()
    assert.is_nil(hero:predict(1).landing)
    hero.input:press("jump")
    local predicted = hero:predict(5, nil, { untilLanding = true })
    assert.same({ predicted.time, predicted.position }, { predicted.landing.time, predicted.landing.position })
    assert.near(0.66, predicted.time, 0.05)
  end)

  it("tells hold from press when the action is held already", function()
    hero.input:press("jump")
    sim:resimulate(60)
    assert.is_nil(hero:predict(1, { hold = { "jump" } }).landing)
    assert.equal("floor", hero:predict(1, { press = { "jump" } }).landing.id)
  end)

  it("is steered by a function, which may retune its copy, and is stopped by other characters", function()
    sim:spawn({ position = vector(22, 0, 20) })
    local predicted = hero:predict(2, function(copy, tick)
      copy:setTuning({ group = 3 })
      copy.input:setMove(tick > 30 and 1 or 0, 0)
    end)
    assert.equal(20, predicted.path[31].x)
    assert.near(22 - 2 * hero.radius, predicted.position.x, 0.03)
    assert.equal("hero", sim.world:raycast(vector(20, 5, 20), vector(0, -1, 0), 9).id)
  end)

  it("changes nothing and is not heard, from hooks and listeners too", function()
    local function play(predicting)
      local game, calls = ScriptedGame.new(), 0
      local function foresee(character)
        calls = calls + 1
        if predicting then
          character:predict(0.1, { move = { 1, 0 }, tap = { "jump", "dash", "crouch" } })
        end
      end
      game:after("movement", foresee)
      game:on("jumped", function(event)
        foresee(event.character)
      end)
      return { Snapshots.contents(ScriptedGame.run(game, 400)), calls }
    end
    assert.same(play(false), play(true))
  end)

  it("names bad input, and leaves the character free to move", function()
    local function spawn(copy)
      copy.sim:spawn()
    end
    for message, arguments in pairs({
      ["seconds: expected"] = { -1 },
      ["input: expected a table or a function, got 3"] = { 1, 3 },
      ["input.move[1]: expected"] = { 1, { move = {} } },
      ['"jmup"'] = { 1, { press = "jmup" } },
      ['"untilLanded"'] = { 1, {}, { untilLanded = true } },
      ["options.position: expected a vector"] = { 1, {}, { position = 3 } },
      ["options.velocity.y: expected a finite number"] = { 1, {}, { velocity = vector(0, 0 / 0, 0) } },
      ["a prediction cannot spawn"] = { 1, spawn },
    }) do
      assert.matches(message, select(2, pcall(hero.predict, hero, table.unpack(arguments))), 1, true)
    end
    hero:teleport(vector(25, 0, 25))
    assert.equal("hero", sim.world:raycast(vector(25, 5, 25), vector(0, -1, 0), 9).id)
  end)
end)

Layout.inEachForm(describe, "a prediction from a given start", function(lay)
  it("is what a teleport there would give, and changes nothing", function()
    local scene = lay({ Bodies.floor() }, { tuning = { dash = {} } }):move(0, 1):press("dash"):wait(0.1)
    local hash, there = scene.sim:hash(), scene:vector(9, 2, 9)
    local predicted = scene.hero:predict(1, nil, { position = there })
    assert.equal(hash, scene.sim:hash())
    Expect.vector(predicted.path[1], there, 0)
    scene.hero:teleport(there)
    Expect.vector(scene:rollsBack(1).hero.position, predicted.position, 0)
  end)

  it("flies at the velocity, from the ground or the air", function()
    local scene = lay({ Bodies.floor() }, { tuning = { airModel = "momentum" } })
    for _, height in ipairs({ 0, 4 }) do
      local start = { position = scene:vector(5, height, 0), velocity = scene:vector(6, 10, 0) }
      Expect.vector(scene:seen(scene.hero:predict(0.5, nil, start).position), vector(8, height + 2.5, 0), 0.002)
    end
  end)

  it("keeps air control, and the ground under a level velocity", function()
    local scene = lay({ Bodies.floor() }, { tuning = { groundModel = "friction" } })
    local steered = scene.hero:predict(0.5, { move = { 0, 1 } }, { velocity = scene:vector(0, 10, 0) })
    Expect.atMost("steering", scene:seen(steered.velocity).z, -2)
    local slowed = scene.hero:predict(2, nil, { velocity = scene:vector(4, 0, 0) })
    assert.is_nil(slowed.landing)
    local released = scene:move(1, 0):wait(2):move(0, 0):feet()
    Expect.near("the way to a stop", scene:seen(slowed.position).x, scene:wait(2):feet().x - released.x, 0.001)
  end)
end)
